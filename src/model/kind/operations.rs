//! A kind's API as the calls that it has. The runtime's types of the same names mirror these.

use serde::Serialize;

use super::{Collection, Kind, Send};
use crate::naming;
use crate::stages::api::Verb;
use crate::stages::config::{Encoding, Holder, Job, Method, Place};
use crate::stages::model::NAME;

/// The calls that an API has for one sort of resource.
#[derive(Debug, Clone, Serialize)]
pub struct Operations {
    /// Without it the resource is a singleton that is always there.
    pub create: Option<Operation>,
    /// Without it the resource is looked for in the listing.
    pub read: Option<Operation>,
    /// Without it the resource is found only by its ID.
    pub list: Option<Operation>,
    /// Without it only tags and items can change.
    pub update: Option<Operation>,
    /// Without it the resource outlives its object.
    pub delete: Option<Operation>,
}

/// One call.
#[derive(Debug, Clone, Serialize)]
pub struct Operation {
    /// Its method.
    pub method: Method,
    /// Its path below the service's versioned root.
    pub path: String,
    /// Query parameters that go with it.
    pub query: Vec<(String, String)>,
    /// Headers that go with it.
    pub headers: Vec<(String, String)>,
    /// Its whole body, as JSON whose texts may have parameters.
    pub body: Option<String>,
    /// Where the fields sit in the request.
    pub request: Place,
    /// How the request writes them.
    pub encoding: Encoding,
    /// Whether a create that has the ID in its path also has it in its body.
    pub id_in_body: bool,
    /// Where the resource sits in the reply, or each resource in a listing.
    pub reply: Place,
    /// Text that a 404 holds if the resource does not exist, or if there is nothing to list or to delete.
    pub missing: Option<String>,
    /// The path that shows what an update sends in the place of a null.
    pub defaults: Option<String>,
    /// The job that it answers with. Without one it is complete at once.
    pub job: Option<Job>,
}

impl Operations {
    /// Whether there is one resource under each parent, which has no ID of its own.
    pub fn is_singleton(&self) -> bool {
        self.read.as_ref().is_some_and(|read| !read.has_id())
    }

    /// The job that a create answers with.
    pub fn job(&self) -> Option<&Job> {
        self.create.as_ref()?.job.as_ref()
    }
}

impl Operation {
    /// A call with no query, whose bodies are not wrapped.
    pub fn new(method: Method, path: &str) -> Self {
        Self {
            method,
            path: path.to_owned(),
            query: Vec::new(),
            headers: Vec::new(),
            body: None,
            request: Place::default(),
            encoding: Encoding::Json,
            id_in_body: false,
            reply: Place::default(),
            missing: None,
            defaults: None,
            job: None,
        }
    }

    /// The parameters in its path, its query and its body.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        let values = self.query.iter().map(|(_, value)| value).chain(&self.body);
        [&self.path].into_iter().chain(values).flat_map(|text| naming::parameters(text))
    }

    /// The fields that a create has in its path, each as `{.field}`, and not in its body.
    pub fn fields_in_path(&self) -> impl Iterator<Item = &str> {
        naming::parameters(&self.path).filter_map(|name| name.strip_prefix('.'))
    }

    /// Whether it names one resource by its ID.
    pub fn has_id(&self) -> bool {
        self.parameters().any(|name| name == "id")
    }
}

impl Collection {
    /// Its calls: those that are stated, or else those that its other fields stand for.
    pub fn operations(&self) -> Operations {
        self.stated.clone().unwrap_or_else(|| self.usual_operations())
    }

    /// The five calls that the description and the `api` settings stand for.
    pub fn usual_operations(&self) -> Operations {
        let envelope = Place::new(self.envelope.as_deref(), Holder::Itself, None);
        let request = if self.bare_requests { Place::default() } else { envelope.clone() };
        let on_item = |method| Operation::new(method, &self.item_path);

        let in_list = Place::new(self.list_key.as_deref(), Holder::List, None);
        let by_put = self.create_verb == Verb::Put;
        let path = if by_put { &self.item_path } else { &self.path };
        let create = Operation {
            request: if self.create_in_list && !by_put { &in_list } else { &request }.clone(),
            reply: if self.create_in_list { &in_list } else { &envelope }.clone(),
            ..Operation::new(self.create_verb.into(), path)
        };
        let holder = if self.list_by_id { Holder::ById } else { Holder::List };
        let list = Operation {
            query: self.list_query.clone(),
            reply: Place::new(self.list_key.as_deref(), holder, self.list_item_envelope.as_deref()),
            ..Operation::new(Method::Get, &self.list_path)
        };
        Operations {
            create: Some(create),
            read: (!self.read_by_list)
                .then(|| Operation { reply: envelope, ..on_item(Method::Get) }),
            list: Some(list),
            update: Some(Operation { request, ..on_item(self.update_verb.into()) }),
            delete: Some(on_item(Method::Delete)),
        }
    }
}

impl From<Verb> for Method {
    fn from(verb: Verb) -> Self {
        match verb {
            Verb::Post => Self::Post,
            Verb::Put => Self::Put,
            Verb::Patch => Self::Patch,
        }
    }
}

impl Kind {
    /// Whether a create has the resource's own name in its path or its query, and not in its body.
    pub fn is_named_in_address(&self) -> bool {
        let create = self.collection.stated.as_ref().and_then(|it| it.create.as_ref());
        create.is_some_and(|create| create.parameters().any(|it| it == NAME))
            && !self.collection.parents.iter().any(|it| it == NAME)
            && self.input(NAME).is_some_and(|it| it.create != Send::Never)
    }
}
