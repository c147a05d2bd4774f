//! A document's paths and operations, and which of them make up a collection.

use heck::ToSnakeCase;
use indexmap::IndexMap;
use serde_json::Value;

use super::MAX_DEPTH;
use super::document::{Document, elements, entries};
use super::microversion::Microversion;
use crate::problem::Problem;
use crate::stages::api::ObjectType;

/// A path's segments, with `None` for a parameter: documents spell one parameter in several ways.
type Shape<'d> = Vec<Option<&'d str>>;

/// Every operation of a document, by path and method.
pub struct Routes<'d>(IndexMap<Shape<'d>, IndexMap<&'d str, Endpoint<'d>>>);

/// One method on one path.
#[derive(Clone, Copy)]
pub struct Endpoint<'d> {
    pub path: &'d str,
    document: &'d Document,
    path_item: &'d Value,
    operation: &'d Value,
}

/// The endpoints that manage one kind of item.
pub struct Collection<'d> {
    pub list: Endpoint<'d>,
    /// `GET <path>/detail`
    pub detail: Option<Endpoint<'d>>,
    pub get: Endpoint<'d>,
    pub delete: Endpoint<'d>,
    pub create: Create<'d>,
    pub put: Option<Endpoint<'d>>,
    pub patch: Option<Endpoint<'d>>,
    /// Whether there is a `PUT <item>/tags`.
    pub tags: bool,
}

/// How an item comes to be.
#[derive(Clone, Copy)]
pub enum Create<'d> {
    /// By a request to the collection.
    Post(Endpoint<'d>),
    /// By a request to the item.
    Put(Endpoint<'d>),
}

/// A request's or a reply's body.
#[derive(Clone, Copy)]
pub struct Content<'d> {
    pub media_type: &'d str,
    pub schema: &'d Value,
}

impl<'d> Routes<'d> {
    pub fn new(document: &'d Document) -> Result<Self, Problem> {
        let mut routes = IndexMap::<_, IndexMap<_, _>>::new();
        for (path, item) in
            entries(&document.root["paths"]).filter(|(path, _)| path.starts_with('/'))
        {
            if shape(path).len() > MAX_DEPTH {
                return Err(document.too_deep());
            }
            let path_item = document.resolve(item)?;
            let methods = routes.entry(shape(path)).or_default();
            for (method, operation) in entries(path_item) {
                methods.entry(method).or_insert(Endpoint { path, document, path_item, operation });
            }
        }
        Ok(Self(routes))
    }

    /// The collections whose items can be listed, created, read and deleted.
    pub fn collections(&self) -> Result<Vec<Collection<'d>>, Problem> {
        let mut collections = Vec::new();
        for shape in self.0.keys().filter(|shape| !self.is_alias(shape)) {
            collections.extend(self.collection(shape)?);
        }
        Ok(collections)
    }

    fn collection(&self, shape: &[Option<&'d str>]) -> Result<Option<Collection<'d>>, Problem> {
        let Some(list) = self.find("get", shape) else {
            return Ok(None);
        };
        let Some((item, get)) = self.item(shape)? else {
            return Ok(None);
        };
        let put = self.find("put", &item);
        let is_tags = shape.last() == Some(&Some("tags")) && self.find("put", shape).is_some();
        let create = match (self.find("post", shape), put) {
            (Some(post), _) => Create::Post(post),
            (None, Some(put)) if !is_tags => Create::Put(put),
            _ => return Ok(None),
        };
        Ok(Some(Collection {
            list,
            detail: self.find("get", &below(shape, Some("detail"))),
            get,
            delete: self.find("delete", &item).unwrap_or(get),
            create,
            put,
            patch: self.find("patch", &item),
            tags: self.find("put", &below(&item, Some("tags"))).is_some(),
        }))
    }

    /// Where the items of a collection are read and deleted, and the endpoint that reads them.
    fn item(
        &self,
        shape: &[Option<&'d str>],
    ) -> Result<Option<(Shape<'d>, Endpoint<'d>)>, Problem> {
        let manageable = |item: Shape<'d>| {
            self.find("delete", &item)?;
            self.find("get", &item).map(|get| (item, get))
        };
        let Some(&name @ Some(_)) = shape.last() else {
            return Ok(None);
        };
        if let Some(found) = manageable(below(shape, None)) {
            return Ok(Some(found));
        }
        // Items may live outside their parent: `/shops/{shop}/toys` makes `/toys/{id}`. That both
        // reply with the same named schema shows it.
        let Some(post) = self.find("post", shape) else {
            return Ok(None);
        };
        let Some(parent) = shape.iter().position(Option::is_none) else {
            return Ok(None);
        };
        let root = &shape[..parent.saturating_sub(1)];
        let Some((item, get)) = manageable([root, &[name, None]].concat()) else {
            return Ok(None);
        };
        let (Some(made), Some(read)) = (post.reply()?, get.reply()?) else {
            return Ok(None);
        };
        let same = made.schema["$ref"].is_string() && made.schema["$ref"] == read.schema["$ref"];
        Ok(same.then_some((item, get)))
    }

    /// Whether this is another path again with an optional scope put in, as `/v1/{tenant}/toys`
    /// is `/v1/toys`. A scope, unlike a parent, cannot be deleted.
    fn is_alias(&self, shape: &[Option<&'d str>]) -> bool {
        let mut parameters = (0..shape.len()).filter(|&at| shape[at].is_none());
        parameters.any(|at| {
            self.find("delete", &shape[..=at]).is_none()
                && self.find("get", &[&shape[..at], &shape[at + 1..]].concat()).is_some()
        })
    }

    fn find(&self, method: &str, shape: &[Option<&'d str>]) -> Option<Endpoint<'d>> {
        self.0.get(shape)?.get(method).copied()
    }
}

impl<'d> Collection<'d> {
    /// The endpoints that a controller calls, the listing first.
    pub fn endpoints(&self) -> impl Iterator<Item = Endpoint<'d>> {
        let (Create::Post(create) | Create::Put(create)) = self.create;
        [self.list, create, self.get, self.delete].into_iter().chain(self.patch.or(self.put))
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

impl<'d> Endpoint<'d> {
    pub fn microversion(self) -> Option<Microversion> {
        Microversion::of(self.operation)
    }

    /// The parameters that are sent in `place`, by name.
    pub fn parameters(self, place: &str) -> Result<IndexMap<&'d str, &'d Value>, Problem> {
        let mut found = IndexMap::new();
        for parameter in
            [self.path_item, self.operation].iter().flat_map(|o| elements(&o["parameters"]))
        {
            let parameter = self.document.resolve(parameter)?;
            if parameter["in"] == place {
                found.extend(parameter["name"].as_str().map(|name| (name, parameter)));
            }
        }
        Ok(found)
    }

    pub fn request(self) -> Result<Option<Content<'d>>, Problem> {
        if let Some(body) = self.operation.get("requestBody") {
            return Ok(content(self.document.resolve(body)?));
        }
        // Swagger 2 has the body among the parameters, and its media types apart.
        let consumes = self.operation.get("consumes").unwrap_or(&self.document.root["consumes"]);
        let media_type =
            elements(consumes).filter_map(Value::as_str).filter(is_json).min_by_key(rank);
        let media_type = media_type.unwrap_or("application/json");
        let body = self.parameters("body")?.into_values().next();
        Ok(body.map(|body| Content { media_type, schema: &body["schema"] }))
    }

    /// Whether it is sent a body of any sort.
    pub fn takes_body(self) -> Result<bool, Problem> {
        Ok(self.operation.get("requestBody").is_some()
            || !self.parameters("body")?.is_empty()
            || !self.parameters("formData")?.is_empty())
    }

    /// Whether a successful reply has this header.
    pub fn has_header(self, name: &str) -> Result<bool, Problem> {
        for (_, reply) in self.successes() {
            let mut headers = entries(&self.document.resolve(reply)?["headers"]);
            if headers.any(|(header, _)| header.eq_ignore_ascii_case(name)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The type of the Kubernetes-style objects that it is about.
    pub fn object_type(self) -> Option<ObjectType> {
        let part = |key| self.operation["x-kubernetes-group-version-kind"][key].as_str();
        let api_version =
            format!("{}/{}", part("group")?, part("version")?).trim_start_matches('/').to_owned();
        Some(ObjectType { api_version, kind: part("kind")?.to_owned() })
    }

    fn successes(self) -> impl Iterator<Item = (&'d str, &'d Value)> {
        entries(&self.operation["responses"]).filter(|(code, _)| code.starts_with('2'))
    }

    /// The first successful reply that has a body.
    pub fn reply(self) -> Result<Option<Content<'d>>, Problem> {
        for (_, reply) in self.successes() {
            let reply = self.document.resolve(reply)?;
            let swagger = reply
                .get("schema")
                .map(|schema| Content { media_type: "application/json", schema });
            if let Some(found) = content(reply).or(swagger) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

fn content(body: &Value) -> Option<Content<'_>> {
    let offered = entries(&body["content"]).filter(|(media_type, _)| is_json(media_type));
    let (media_type, media) = offered.min_by_key(|(media_type, _)| rank(media_type))?;
    Some(Content { media_type, schema: &media["schema"] })
}

fn is_json(media_type: &&str) -> bool {
    media_type.contains("json") || *media_type == "*/*"
}

/// Plain JSON is the best choice, and a JSON patch, which names no fields, the last.
fn rank(media_type: &&str) -> (bool, bool) {
    (media_type.contains("json-patch"), *media_type != "application/json")
}

fn shape(path: &str) -> Shape<'_> {
    let segments = path.split('/').filter(|segment| !segment.is_empty());
    segments.map(|segment| parameter(segment).is_none().then_some(segment)).collect()
}

fn below<'d>(shape: &[Option<&'d str>], segment: Option<&'d str>) -> Shape<'d> {
    [shape, &[segment]].concat()
}

/// The name in a segment that is one parameter and nothing else.
fn parameter(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}').filter(|name| !name.contains('}'))
}
