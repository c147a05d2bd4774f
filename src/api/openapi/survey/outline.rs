//! A resource as far as it is known without its schemas.

use super::super::endpoint::{Address, Endpoint};
use super::super::resource;
use super::super::routes::Collection;
use super::finder::Group;
use super::glance::Glance;
use super::paths::{self, Segment};
use crate::naming;
use crate::stages::api::Calls;
use crate::stages::config::Method;

#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// The path of its collection, or of a singleton itself.
    pub path: String,
    /// The document's name for the parameter that picks an item. A singleton has none.
    pub id_parameter: Option<String>,
    /// The fixed words of the path, each with whether a parameter follows it.
    pub words: Vec<(String, bool)>,
    /// The name of the schema that describes one.
    pub schema_name: Option<String>,
    /// The field that lists the items, if the list is their parent's read.
    pub in_parent: Option<String>,
    /// Whether nothing but its place says that the create is one.
    pub is_create_guessed: bool,
    /// What the first edition names it by, if it is a plain collection.
    pub plain_name: Option<PlainName>,
    pub calls: Calls<Spelt>,
    /// Its endpoints, if it is to be described as a plain collection.
    pub plain: Option<Collection<Address>>,
}

/// What the first edition makes the name of a plain collection's kind from.
#[derive(Debug, Clone)]
pub struct PlainName {
    pub path: String,
    /// The name of its objects' kind, or else of its schema.
    pub schema: Option<String>,
    pub is_made_by_post: bool,
}

/// An endpoint, and its path in the resource's own spelling.
#[derive(Debug, Clone)]
pub struct Spelt {
    pub address: Address,
    pub path: String,
}

impl Outline {
    pub(super) fn of(group: &Group<'_>) -> Self {
        Self::near(group, "")
    }

    /// A `group` that has few calls takes the spelling of its path from `path`, which starts with it.
    pub(super) fn near(group: &Group<'_>, path: &str) -> Self {
        let calls = &group.calls;
        let has_shape = |it: &&Endpoint<'_>| paths::shape(**it) == group.shape;
        let on_item = calls.read.or(calls.delete);
        let written = match calls.iter().find(has_shape) {
            Some(endpoint) => endpoint.path.to_owned(),
            None => {
                let source = calls.create.or(on_item).map_or(path, |it| it.path);
                paths::segments(source).take(group.shape.len()).flat_map(|it| ["/", it]).collect()
            }
        };
        let parents = paths::parent_names(&written);
        let id_parameter = on_item
            .filter(|_| group.item.is_some())
            .and_then(|it| paths::parameters(it.path).last());
        let spell = |endpoint: &Endpoint<'_>| {
            let path = if calls.job.is_some_and(|job| job.path == endpoint.path) {
                let scope = paths::parameters(endpoint.path).count().saturating_sub(1);
                let parents = parents.iter().map(String::as_str).take(scope);
                paths::spelt(endpoint.path, parents.chain(["job"]))
            } else {
                paths::spelt(endpoint.path, names(*endpoint, group, &parents, id_parameter))
            };
            Ok::<_, std::convert::Infallible>(Spelt { address: endpoint.address(), path })
        };
        let Ok(spelt) = calls.try_map(spell);
        let listed = || {
            calls
                .list
                .filter(|_| group.in_parent.is_none())
                .and_then(|it| Glance::reply(it).listed())
        };
        let read = calls.read.map(|read| Glance::reply(read).unwrapped());
        let kind = calls.read.and_then(Endpoint::object_type).map(|it| it.kind);
        let name = read.and_then(|it| it.name()).or_else(|| listed()?.name());
        Self {
            path: paths::spelt(&written, &parents),
            id_parameter: id_parameter.map(str::to_owned),
            words: words(&group.shape),
            schema_name: kind.or(name.map(str::to_owned)),
            in_parent: group.in_parent.map(str::to_owned),
            is_create_guessed: group.is_create_guessed,
            calls: spelt,
            ..Self::default()
        }
    }

    /// A plain collection, with the endpoints and the spelling of the first edition.
    pub(super) fn plain(collection: &Collection<Endpoint<'_>>) -> Self {
        let Ok(addresses) =
            collection.try_map(|it| Ok::<_, std::convert::Infallible>(it.address()));
        let name = PlainName::of(collection);
        Self {
            path: collection.path(),
            id_parameter: Some(collection.id_parameter().to_owned()),
            words: words(&paths::shape(collection.list)),
            schema_name: name.schema.clone(),
            plain_name: Some(name),
            plain: Some(addresses),
            ..Self::default()
        }
    }

    /// Whether its items are made by a request to their collection, and so are no mere links.
    pub fn is_made_by_post(&self) -> bool {
        let create = self.calls.create.as_ref();
        self.id_parameter.is_some() && create.is_none_or(|it| !it.path.contains("{id}"))
    }
}

impl PlainName {
    pub(super) fn of(collection: &Collection<Endpoint<'_>>) -> Self {
        let replies = [collection.get, collection.create].map(Glance::reply);
        let is_bare = |reply: &Glance<'_>| {
            reply.keys().into_iter().filter(|it| super::super::body::is_payload(it)).count() > 1
        };
        let of_request = || {
            Glance::request(collection.create).wrapper().filter(|_| !replies.iter().any(is_bare))
        };
        let envelope = replies.iter().find_map(Glance::wrapper).or_else(of_request);
        let kind = collection.get.object_type().map(|it| it.kind);
        Self {
            path: collection.path(),
            schema: kind.or_else(|| resource::schema_name(collection.get, envelope).ok()?),
            is_made_by_post: collection.create.method == Method::Post,
        }
    }
}

/// What each parameter of `endpoint` is called: a parent by its place in the collection's path.
fn names(
    endpoint: Endpoint<'_>,
    group: &Group<'_>,
    parents: &[String],
    id: Option<&str>,
) -> Vec<String> {
    let shape = paths::shape(endpoint);
    let mut names = paths::parent_names(endpoint.path);
    // In `/toys/{toy}/toys`, the parameter is the parent's.
    let is_on_item =
        shape != group.shape && group.item.as_ref().is_some_and(|item| shape.starts_with(item));
    let own = if is_on_item { names.pop() } else { None };
    let common = shape.iter().zip(&group.shape).take_while(|(a, b)| a == b);
    let common = common.filter(|(it, _)| it.word().is_none()).count().min(names.len());
    names.splice(..common, parents[..common].iter().cloned());
    // An item that lives elsewhere may have its owner in its path, under any name.
    if let (Some(owner), Some(parent)) =
        (names.get_mut(common), parents.get(common..).and_then(<[_]>::last))
    {
        owner.clone_from(parent);
    }
    // A create may take a name in the place where a read takes an ID.
    let last = paths::parameters(endpoint.path).last().unwrap_or_default();
    let ends_in = |name: &str, word: &str| naming::words(name).last().is_some_and(|it| it == word);
    let is_create = group.calls.create.is_some_and(|it| it.address() == endpoint.address());
    let takes_name = is_create && ends_in(last, "name") && id.is_some_and(|id| ends_in(id, "id"));
    names.extend(own.map(|_| if takes_name { last } else { "id" }.to_owned()));
    names
}

fn words(shape: &[Segment<'_>]) -> Vec<(String, bool)> {
    let word = |(at, segment): (usize, &Segment<'_>)| match *segment {
        Segment::Word(word) => Some((word.to_owned(), shape.get(at + 1) == Some(&Segment::Any))),
        Segment::Usually(word) => Some((word.to_owned(), true)),
        Segment::Any => None,
    };
    shape.iter().enumerate().filter_map(word).collect()
}
