//! Finds the plain collections: those whose items can be listed, created, read and deleted at the
//! usual paths. OpenStack's catalog and a document's first edition are made of these.

use heck::ToSnakeCase;
use indexmap::IndexMap;

use super::endpoint::Endpoint;
use crate::naming::parameter;
use crate::stages::config::Method::{self, Delete, Get, Patch, Post, Put};

/// A path's segments, with `None` for a parameter: documents spell one parameter in several ways.
type Shape<'d> = Vec<Option<&'d str>>;

/// Every operation of a document, by path and method.
pub struct Routes<'d>(IndexMap<Shape<'d>, Vec<Endpoint<'d>>>);

/// The endpoints that manage one kind of item.
#[derive(Debug, Clone)]
pub struct Collection<E> {
    pub list: E,
    /// `GET <path>/detail`
    pub detail: Option<E>,
    pub get: E,
    pub delete: E,
    /// A `POST` to the collection, or a `PUT` to the item.
    pub create: E,
    pub put: Option<E>,
    pub patch: Option<E>,
    /// Whether there is a `PUT <item>/tags`.
    pub tags: bool,
}

impl<E> Collection<E> {
    /// The same collection, with each endpoint in another form.
    pub fn try_map<'a, F, X>(
        &'a self,
        convert: impl Fn(&'a E) -> Result<F, X>,
    ) -> Result<Collection<F>, X> {
        let optional = |it: &'a Option<E>| it.as_ref().map(&convert).transpose();
        Ok(Collection {
            list: convert(&self.list)?,
            detail: optional(&self.detail)?,
            get: convert(&self.get)?,
            delete: convert(&self.delete)?,
            create: convert(&self.create)?,
            put: optional(&self.put)?,
            patch: optional(&self.patch)?,
            tags: self.tags,
        })
    }
}

impl<'d> Routes<'d> {
    pub fn new(endpoints: &[Endpoint<'d>]) -> Self {
        let mut routes = IndexMap::<_, Vec<_>>::new();
        for &endpoint in endpoints {
            let methods = routes.entry(shape(endpoint.path)).or_default();
            if methods.iter().all(|other: &Endpoint<'_>| other.method != endpoint.method) {
                methods.push(endpoint);
            }
        }
        Self(routes)
    }

    /// The collections whose items can be listed, created, read and deleted.
    pub fn collections(&self) -> Vec<Collection<Endpoint<'d>>> {
        let shapes = self.0.keys().filter(|shape| !self.is_alias(shape));
        shapes.filter_map(|shape| self.collection(shape)).collect()
    }

    fn collection(&self, shape: &[Option<&'d str>]) -> Option<Collection<Endpoint<'d>>> {
        let list = self.find(Get, shape)?;
        let (item, get) = self.item(shape)?;
        let put = self.find(Put, &item);
        let is_tags = shape.last() == Some(&Some("tags")) && self.find(Put, shape).is_some();
        Some(Collection {
            list,
            detail: self.find(Get, &below(shape, Some("detail"))),
            get,
            delete: self.find(Delete, &item)?,
            create: self.find(Post, shape).or(put.filter(|_| !is_tags))?,
            put,
            patch: self.find(Patch, &item),
            tags: self.find(Put, &below(&item, Some("tags"))).is_some(),
        })
    }

    /// Where the items of a collection are read and deleted, and the endpoint that reads them.
    fn item(&self, shape: &[Option<&'d str>]) -> Option<(Shape<'d>, Endpoint<'d>)> {
        let manageable = |item: Shape<'d>| {
            self.find(Delete, &item)?;
            self.find(Get, &item).map(|get| (item, get))
        };
        let name = Some((*shape.last()?)?);
        if let Some(found) = manageable(below(shape, None)) {
            return Some(found);
        }
        // Items may live outside their parent: `/shops/{shop}/toys` makes `/toys/{id}`. That both
        // reply with the same named schema shows it.
        let post = self.find(Post, shape)?;
        let parent = shape.iter().position(Option::is_none)?;
        let root = &shape[..parent.saturating_sub(1)];
        let (item, get) = manageable([root, &[name, None]].concat())?;
        let (made, read) = (post.reply().ok()??, get.reply().ok()??);
        let same = made.schema["$ref"].is_string() && made.schema["$ref"] == read.schema["$ref"];
        same.then_some((item, get))
    }

    /// Whether this is another path again with an optional scope put in, as `/v1/{tenant}/toys`
    /// is `/v1/toys`. A scope, unlike a parent, cannot be deleted.
    fn is_alias(&self, shape: &[Option<&'d str>]) -> bool {
        let mut parameters = (0..shape.len()).filter(|&at| shape[at].is_none());
        parameters.any(|at| {
            self.find(Delete, &shape[..=at]).is_none()
                && self.find(Get, &[&shape[..at], &shape[at + 1..]].concat()).is_some()
        })
    }

    fn find(&self, method: Method, shape: &[Option<&'d str>]) -> Option<Endpoint<'d>> {
        self.0.get(shape)?.iter().find(|endpoint| endpoint.method == method).copied()
    }
}

impl<'d> Collection<Endpoint<'d>> {
    /// The endpoints that a controller calls, the listing first.
    pub fn endpoints(&self) -> impl Iterator<Item = Endpoint<'d>> {
        [self.list, self.create, self.get, self.delete].into_iter().chain(self.patch.or(self.put))
    }

    /// The collection's path. No parent is called `{id}`, which is kept for the item.
    pub fn path(&self) -> String {
        let mut previous = "parent";
        let segments = self.list.path.split('/').map(|segment| {
            let owner = std::mem::replace(&mut previous, segment);
            match segment {
                "{id}" => format!("{{{}_id}}", owner.trim_end_matches('s').to_snake_case()),
                _ => segment.to_owned(),
            }
        });
        segments.collect::<Vec<_>>().join("/")
    }

    /// An item's path, with its parents spelt as in [`Collection::path`].
    pub fn item_path(&self) -> String {
        let path = self.path();
        let mut names: Vec<_> =
            path.split('/').filter(|segment| parameter(segment).is_some()).collect();
        names.push("{id}");
        // From the end, because an item that lives outside its parent has only its own parameter.
        let mut segments: Vec<_> = self.get.path.split('/').collect();
        let parameters = segments.iter_mut().filter(|segment| parameter(segment).is_some());
        for (segment, name) in parameters.rev().zip(names.into_iter().rev()) {
            *segment = name;
        }
        segments.join("/")
    }

    /// The document's name for the parameter that picks an item.
    pub fn id_parameter(&self) -> &str {
        self.get.path.rsplit('/').find_map(parameter).unwrap_or_default()
    }
}

fn shape(path: &str) -> Shape<'_> {
    let segments = path.split('/').filter(|segment| !segment.is_empty());
    segments.map(|segment| parameter(segment).is_none().then_some(segment)).collect()
}

fn below<'d>(shape: &[Option<&'d str>], segment: Option<&'d str>) -> Shape<'d> {
    [shape, &[segment]].concat()
}
