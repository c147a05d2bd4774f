//! A document's endpoints by the shapes of their paths, and one spelling for those of a resource.

use indexmap::IndexMap;

use super::super::endpoint::Endpoint;
use super::lexicon::usual_singular;
use crate::naming::{self, parameter};
use crate::stages::config::Method;

/// A parent's parameter must not have a name that the resource's own fields are likely to have.
const OWN_NAMES: &[&str] = &["id", "key", "name", "pk", "slug", "uid", "uuid"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Segment<'d> {
    Word(&'d str),
    /// A parameter. Documents spell one in several ways, so its name does not count.
    Any,
    /// A parameter that has a default, and so stands for that word.
    Usually(&'d str),
}

pub type Shape<'d> = Vec<Segment<'d>>;

pub struct Paths<'d>(IndexMap<Shape<'d>, Vec<Endpoint<'d>>>);

impl<'d> Segment<'d> {
    pub fn word(self) -> Option<&'d str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Any | Self::Usually(_) => None,
        }
    }
}

impl<'d> Paths<'d> {
    pub fn new(endpoints: &[Endpoint<'d>]) -> Self {
        let mut paths = IndexMap::<_, Vec<_>>::new();
        for &endpoint in endpoints.iter().filter(|it| !it.path.contains(['?', '#'])) {
            paths.entry(shape(endpoint)).or_default().push(endpoint);
        }
        // Of two spellings of a path, the one that needs a parameter is a special use of it.
        let is_special = |endpoint: &Endpoint<'_>| {
            endpoint
                .parameters("query")
                .is_ok_and(|all| all.values().any(|it| it["required"] == true))
        };
        paths.values_mut().for_each(|endpoints| endpoints.sort_by_cached_key(is_special));
        Self(paths)
    }

    pub fn shapes(&self) -> impl Iterator<Item = &Shape<'d>> {
        self.0.keys()
    }

    pub fn has(&self, shape: &[Segment<'d>]) -> bool {
        self.0.contains_key(shape)
    }

    pub fn all(&self, shape: &[Segment<'d>]) -> &[Endpoint<'d>] {
        self.0.get(shape).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, method: Method, shape: &[Segment<'d>]) -> Option<Endpoint<'d>> {
        self.0.get(shape)?.iter().find(|endpoint| endpoint.method == method).copied()
    }

    /// The endpoint at the first of `words` below `shape` that has one.
    pub fn below(
        &self,
        method: Method,
        shape: &[Segment<'d>],
        words: &[&'d str],
    ) -> Option<Endpoint<'d>> {
        words.iter().find_map(|word| self.find(method, &with(shape, Segment::Word(word))))
    }
}

pub fn with<'d>(shape: &[Segment<'d>], segment: Segment<'d>) -> Shape<'d> {
    [shape, &[segment]].concat()
}

pub fn shape(endpoint: Endpoint<'_>) -> Shape<'_> {
    let parameters = endpoint.parameters("path").unwrap_or_default();
    let last = segments(endpoint.path).count().saturating_sub(1);
    let default = |name| {
        let parameter = parameters.get(name)?;
        parameter["schema"].get("default").or(parameter.get("default"))?.as_str()
    };
    let one = |(at, segment)| match parameter(segment) {
        Some(name) => default(name).filter(|_| at < last).map_or(Segment::Any, Segment::Usually),
        None => Segment::Word(segment),
    };
    segments(endpoint.path).enumerate().map(one).collect()
}

/// The segments of `path`, without a suffix.
pub fn segments(path: &str) -> impl Iterator<Item = &str> {
    naming::without_format(path).split('/').filter(|segment| !segment.is_empty())
}

/// The names of the parameters of `path`, in order.
pub fn parameters(path: &str) -> impl Iterator<Item = &str> {
    segments(path).filter_map(parameter)
}

/// A name for each parameter of `path`, fit for a parent.
pub fn parent_names(path: &str) -> Vec<String> {
    let (mut names, mut owner) = (Vec::<String>::new(), "parent");
    for segment in segments(path) {
        let Some(name) = parameter(segment) else {
            owner = segment;
            continue;
        };
        let is_taken =
            OWN_NAMES.contains(&name.to_lowercase().as_str()) || names.iter().any(|it| it == name);
        let longer = || naming::snake(&format!("{}_{name}", usual_singular(&naming::snake(owner))));
        names.push(if is_taken { longer() } else { name.to_owned() });
    }
    names
}

/// `path` with its parameters called by `names`, in order.
pub fn spelt<S: AsRef<str>>(path: &str, names: impl IntoIterator<Item = S>) -> String {
    let (path, suffix) = path.split_at(naming::without_format(path).len());
    let mut names = names.into_iter();
    let segments =
        path.split('/').map(|segment| match parameter(segment).and_then(|_| names.next()) {
            Some(name) => format!("{{{}}}", name.as_ref()),
            None => segment.to_owned(),
        });
    Vec::from_iter(segments).join("/") + suffix
}
