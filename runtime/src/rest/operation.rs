//! A sort of resource as the calls that an API has for it.

use std::fmt;

use serde_json::Value;

use super::form::Encoding;
use super::job::Job;
use super::place::Place;
use crate::cloud::{CloudError, Method, Request};

/// The calls that an API has for one sort of resource. What is not given does not exist.
///
/// | Without | The runtime |
/// |---|---|
/// | `read` | Looks for the resource in the listing |
/// | `list` | Takes the read's 404 for proof of absence, and can search only by ID |
/// | `create` | Takes charge of the singleton that is there |
/// | `delete` | Leaves the resource as it is |
///
/// A read whose path has no `{id}` makes the resource a singleton: there is one under each parent,
/// and that path is its ID.
///
/// ```
/// use orc_runtime::{Collection, Operation, Operations, Service};
///
/// const SHOP: Service = Service { name: "shop", types: &["shop"], version: "v1" };
/// const CALLS: Operations = Operations::new()
///     .create(Operation::post("toys/create").request("toy").reply("toy"))
///     .list(Operation::get("toys").reply("data.toys[]"))
///     .delete(Operation::post("toys/{id}/remove"));
/// const TOYS: Collection = Collection::new(SHOP, "toys").operations(&CALLS);
/// ```
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct Operations {
    pub(crate) create: Option<Operation>,
    pub(crate) read: Option<Operation>,
    pub(crate) list: Option<Operation>,
    pub(crate) update: Option<Operation>,
    pub(crate) delete: Option<Operation>,
    /// Nothing is known of what a create does to a lookalike.
    pub(super) may_overwrite: bool,
}

/// One call: its method and path, where its fields and its result sit, and when it is complete.
///
/// The path is relative to the service's versioned root. `{id}` stands for the resource's ID, and
/// any other `{name}` for the ID of a parent. Either may be a part of a segment, or in the query.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Operation {
    pub(crate) method: &'static str,
    pub(crate) path: Template,
    pub(crate) query: &'static [(&'static str, &'static str)],
    pub(crate) headers: &'static [(&'static str, &'static str)],
    pub(crate) body: Option<&'static str>,
    pub(crate) request: Place,
    pub(crate) encoding: Encoding,
    pub(crate) id_in_body: bool,
    pub(crate) reply: Place,
    pub(crate) missing: Option<&'static str>,
    pub(crate) defaults: Option<&'static str>,
    pub(crate) job: Option<&'static Job>,
}

/// A path whose parameters are not filled in yet.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Template {
    Whole(&'static str),
    /// `<collection>/{id}`, which a constant cannot join.
    ItemOf(&'static str),
}

impl Operations {
    /// No call at all.
    pub const fn new() -> Self {
        Self {
            create: None,
            read: None,
            list: None,
            update: None,
            delete: None,
            may_overwrite: false,
        }
    }

    /// Makes a resource. With `{id}` in its path, the ID moves there from the request's ID field.
    /// Any other field moves to a `{.field}` in the path.
    pub const fn create(mut self, operation: Operation) -> Self {
        self.create = Some(operation);
        self
    }

    /// Gives one resource.
    pub const fn read(mut self, operation: Operation) -> Self {
        self.read = Some(operation);
        self
    }

    /// Gives a page of resources.
    pub const fn list(mut self, operation: Operation) -> Self {
        self.list = Some(operation);
        self
    }

    /// Changes some fields of a resource.
    pub const fn update(mut self, operation: Operation) -> Self {
        self.update = Some(operation);
        self
    }

    /// Removes a resource, or resets one that has no create.
    pub const fn delete(mut self, operation: Operation) -> Self {
        self.delete = Some(operation);
        self
    }

    /// The read of a singleton, if the resource is one.
    pub(crate) fn singleton(&self) -> Option<Operation> {
        self.read.filter(|read| !read.has_id())
    }

    /// Whether a create may overwrite what has its ID: it names the resource in its path, or the
    /// API has no list, and so finds resources by nothing else.
    pub(crate) fn create_overwrites(&self) -> bool {
        let is_addressed = |create: Operation| create.has_id() || self.singleton().is_some();
        self.may_overwrite || self.create.is_some_and(is_addressed) || self.list.is_none()
    }

    /// The job that a create answers with, if it does.
    pub(crate) fn create_job(&self) -> Option<&'static Job> {
        self.create?.job
    }
}

impl Operation {
    /// A `GET` of `path`.
    pub const fn get(path: &'static str) -> Self {
        Self::new("GET", Template::Whole(path))
    }

    /// A `HEAD` of `path`.
    pub const fn head(path: &'static str) -> Self {
        Self::new("HEAD", Template::Whole(path))
    }

    /// A `POST` to `path`.
    pub const fn post(path: &'static str) -> Self {
        Self::new("POST", Template::Whole(path))
    }

    /// A `PUT` to `path`.
    pub const fn put(path: &'static str) -> Self {
        Self::new("PUT", Template::Whole(path))
    }

    /// A `PATCH` of `path`.
    pub const fn patch(path: &'static str) -> Self {
        Self::new("PATCH", Template::Whole(path))
    }

    /// A `DELETE` of `path`.
    pub const fn delete(path: &'static str) -> Self {
        Self::new("DELETE", Template::Whole(path))
    }

    /// Query parameters that go with the call. A search may override those of a list.
    ///
    /// A value may have `{id}` and the parents' parameters, as a path may. In an update or a delete
    /// it may also be `{.field}`: what a read just before the call has at that dotted path.
    pub const fn query(mut self, query: &'static [(&'static str, &'static str)]) -> Self {
        self.query = query;
        self
    }

    /// Headers that go with the call.
    pub const fn headers(mut self, headers: &'static [(&'static str, &'static str)]) -> Self {
        self.headers = headers;
        self
    }

    /// For a create or a delete: its whole body, as JSON. A text in it may have `{id}` and the
    /// parents' parameters: `{"remove": {"member": "{id}"}}`.
    pub const fn body(mut self, json: &'static str) -> Self {
        self.body = Some(json);
        self
    }

    /// For an update: where the API shows its defaults, as the read shows the resource. A field that
    /// would be sent as `null` gets its value from there.
    pub const fn defaults(mut self, path: &'static str) -> Self {
        self.defaults = Some(path);
        self
    }

    /// Where the fields sit in the request, if they are not the whole body.
    ///
    /// Dots lead into objects, and `[]` stands for a list: `toy`, `data.toy`, `toys[]`.
    pub const fn request(mut self, place: &'static str) -> Self {
        self.request = Place::parse(place);
        self
    }

    /// The fields go as a form, in which a list repeats its key and an object is JSON text.
    pub const fn form(mut self) -> Self {
        self.encoding = Encoding::Form;
        self
    }

    /// The fields go as a form with brackets in its keys: `size[width]`, `parts[0][name]`. What is
    /// null or empty has an empty value.
    pub const fn deep_form(mut self) -> Self {
        self.encoding = Encoding::DeepForm;
        self
    }

    /// For a create with `{id}`: the ID also stays in the body.
    pub const fn id_in_body(mut self) -> Self {
        self.id_in_body = true;
        self
    }

    /// Where the resource sits in the reply, or each resource in a listing's.
    ///
    /// As in [`Self::request`]. `{}` stands for an object that has each resource under its ID, and
    /// a path may go on inside the items: `toys{}`, `toys[].toy`.
    pub const fn reply(mut self, place: &'static str) -> Self {
        self.reply = Place::parse(place);
        self
    }

    /// For a read with no list beside it: text that a 404 holds if the resource does not exist.
    ///
    /// Every body holds `""`. Without this, a 404 counts if its body is a JSON object.
    ///
    /// For a list or a delete: text that a 404 holds if there is nothing to list, or to delete.
    pub const fn missing(mut self, text: &'static str) -> Self {
        self.missing = Some(text);
        self
    }

    /// For a create: it answers with a job, and not with the resource.
    pub const fn job(mut self, job: &'static Job) -> Self {
        self.job = Some(job);
        self
    }

    pub(super) const fn new(method: &'static str, path: Template) -> Self {
        Self {
            method,
            path,
            query: &[],
            headers: &[],
            body: None,
            request: Place::WHOLE,
            encoding: Encoding::Json,
            id_in_body: false,
            reply: Place::WHOLE,
            missing: None,
            defaults: None,
            job: None,
        }
    }

    /// The request without a body, to the filled-in `path`.
    pub(super) fn bare(&self, path: String) -> Request {
        let request = Request::new(self.method.parse().unwrap_or(Method::POST), path);
        let headers = self.headers.iter();
        let request = headers.fold(request, |request, (name, value)| {
            request.header(*name, *value)
        });
        let query = self.query.iter();
        query.fold(request, |request, (name, value)| {
            request.query(*name, *value)
        })
    }

    /// The request that carries `fields` to the filled-in `path`, as JSON.
    pub(super) fn carrying(&self, path: String, fields: Value) -> Request {
        self.bare(path).body(self.request.wrap(fields))
    }

    /// Whether it names one resource by its ID.
    pub(crate) fn has_id(&self) -> bool {
        self.path.has_id()
            || self.is_in_query("{id}")
            || self.body.is_some_and(|body| body.contains("{id}"))
    }

    /// Whether `error` is how this API answers when there is nothing for the call to act on.
    pub(super) fn finds_nothing(&self, error: &CloudError) -> bool {
        error.status() == Some(404) && self.missing.is_some_and(|text| error.body().contains(text))
    }

    /// Whether its path or its query has the `{parameter}`.
    pub(super) fn has(&self, parameter: &str) -> bool {
        self.path.to_string().contains(parameter) || self.is_in_query(parameter)
    }

    fn is_in_query(&self, parameter: &str) -> bool {
        self.query.iter().any(|(_, it)| it.contains(parameter))
    }
}

impl Template {
    pub(crate) fn has_id(self) -> bool {
        match self {
            Self::Whole(path) => path.contains("{id}"),
            Self::ItemOf(_) => true,
        }
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(path) => f.write_str(path),
            Self::ItemOf(path) => write!(f, "{}/{{id}}", path.trim_end_matches('/')),
        }
    }
}
