//! The calls on one collection.

mod children;
mod create;
mod list;
mod read;

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::body::{keep_others, replace_objects};
use super::collection::{Collection, UpdateFormat};
use super::form::Encoding;
use super::lenient::decode;
use super::operation::Operation;
use super::path::{fill, fill_text};
use super::search::Search;
use crate::cloud::{CloudError, Method, Request, Response, Sensitive, Session};
use crate::field_path::FieldPath;

/// Whether an update step changed anything in the cloud.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// The resource was already as it should be.
    None,
    /// A request was sent, so the resource has to be read again.
    Sent,
}

/// One collection of one cloud, with the IDs of its parents filled in.
#[derive(Clone, Copy)]
pub struct Api<'a> {
    session: &'a dyn Session,
    collection: &'a Collection,
    pub(super) parents: &'a BTreeMap<String, String>,
    last_reply: Option<&'a LastReply>,
    stated_body: Option<&'a Mutex<Value>>,
}

/// The resource that was last created or read, as the API gave it. Its typed form cannot tell a
/// field that is absent from one that is empty.
pub(crate) type LastReply = Mutex<Value>;

/// A serialised request, and the secrets in it that an error must not quote back.
struct Body {
    fields: Value,
    secrets: Vec<Sensitive>,
}

impl Body {
    fn of(body: &impl Serialize) -> Result<Self, CloudError> {
        match Sensitive::watch(|| serde_json::to_value(body)) {
            (Ok(fields), secrets) => Ok(Self { fields, secrets }),
            (Err(error), _) => Err(CloudError::not_sent(format!("invalid request: {error}"))),
        }
    }
}

impl<'a> Api<'a> {
    /// `parents` has an ID for each `{name}` in the collection's paths.
    pub fn new(
        session: &'a dyn Session,
        collection: &'a Collection,
        parents: &'a BTreeMap<String, String>,
    ) -> Self {
        Self {
            session,
            collection,
            parents,
            last_reply: None,
            stated_body: None,
        }
    }

    pub(crate) fn keeping(mut self, last_reply: &'a LastReply) -> Self {
        self.last_reply = Some(last_reply);
        self
    }

    /// An update spares those keys of an object that the same object in `stated_body` lacks.
    pub(crate) fn sparing(mut self, stated_body: &'a Mutex<Value>) -> Self {
        self.stated_body = Some(stated_body);
        self
    }

    /// Creates a resource, and returns it.
    ///
    /// A create that answers with a [`Job`](crate::Job) gives an error of
    /// [unknown outcome](crate::Outcome::Unknown). Pass it on: the runtime finds the job in it.
    pub async fn create<T: DeserializeOwned>(
        &self,
        body: &impl Serialize,
    ) -> Result<T, CloudError> {
        decode(self.kept(self.create_value(Body::of(body)?).await?))
    }

    /// Reads a resource.
    pub async fn get<T: DeserializeOwned>(&self, id: &str) -> Result<T, CloudError> {
        decode(self.kept(self.get_value(id).await?))
    }

    /// Lists the resources that match `search`, from every page.
    pub async fn list<T: DeserializeOwned>(&self, search: &Search) -> Result<Vec<T>, CloudError> {
        self.search_values(search)
            .await?
            .into_iter()
            .map(decode)
            .collect()
    }

    /// Sends the fields of `body` as an update.
    pub async fn update(&self, id: &str, body: &impl Serialize) -> Result<(), CloudError> {
        self.update_value(id, Body::of(body)?).await
    }

    /// Asks for a resource to be deleted. It may take a while to go.
    pub async fn delete(&self, id: &str) -> Result<(), CloudError> {
        let delete = needed("delete", self.collection.calls().delete)?;
        self.call(self.request(&delete, Some(id))?)
            .await
            .map(drop)
            .map_err(|error| error.about(id))
    }

    /// Replaces a resource's tags with `PUT <item>/tags`, if the two sets differ.
    pub async fn replace_tags(
        &self,
        id: &str,
        desired: &[String],
        actual: &[String],
    ) -> Result<Change, CloudError> {
        let desired = BTreeSet::from_iter(desired);
        if desired == BTreeSet::from_iter(actual) {
            return Ok(Change::None);
        }
        let path = format!("{}/tags", self.item_path(id)?.trim_end_matches('/'));
        self.call(Request::new(Method::PUT, path).body(json!({"tags": desired})))
            .await?;
        Ok(Change::Sent)
    }

    /// Sends any request to the collection's service, by default at the collection's microversion.
    pub async fn call(&self, mut request: Request) -> Result<Response, CloudError> {
        if request.microversion.is_none() {
            request.microversion = self.collection.microversion;
            request.floor = self.collection.floor(&request);
        }
        self.session.send(&self.collection.service, request).await
    }

    /// The collection's path, from which to build a [`call`](Self::call).
    pub fn collection_path(&self) -> Result<String, CloudError> {
        fill(self.collection.path, self.parents, None)
    }

    /// The path of the resource `id`, from which to build a [`call`](Self::call).
    pub fn item_path(&self, id: &str) -> Result<String, CloudError> {
        let Collection {
            path, shorthand, ..
        } = self.collection;
        fill(&shorthand.item(path).to_string(), self.parents, Some(id))
    }

    fn kept(&self, resource: Value) -> Value {
        if let Some(last_reply) = self.last_reply {
            last_reply.lock().clone_from(&resource);
        }
        resource
    }

    fn path_of(&self, operation: &Operation, id: Option<&str>) -> Result<String, CloudError> {
        fill(&operation.path.to_string(), self.parents, id)
    }

    /// The request of `operation` on the resource `id`, without a body.
    fn request(&self, operation: &Operation, id: Option<&str>) -> Result<Request, CloudError> {
        let mut request = operation.bare(self.path_of(operation, id)?);
        // `Collection::list_query` is constant.
        if self.collection.stated.is_some() {
            for (_, value) in &mut request.query {
                *value = fill_text(value, self.parents, id)?;
            }
        }
        Ok(request)
    }

    async fn update_value(&self, id: &str, mut body: Body) -> Result<(), CloudError> {
        let update = needed("update", self.collection.calls().update)?;
        let plain = self
            .collection
            .update_repeats
            .iter()
            .map(|field| (*field, *field));
        let repeated: Vec<_> = plain
            .chain(self.collection.update_echoes.iter().copied())
            .collect();
        let merges = self.collection.update_format == UpdateFormat::MergePatch;
        let stated = self
            .stated_body
            .map(|it| it.lock().clone())
            .unwrap_or_default();
        let needs_current = body.fields.as_object().is_some_and(|fields| {
            repeated
                .iter()
                .any(|(field, _)| !fields.contains_key(*field))
                || ((merges || stated.is_object()) && fields.values().any(Value::is_object))
        });
        if needs_current {
            let current = self.get_value(id).await?;
            for (name, sent) in body.fields.as_object_mut().into_iter().flatten() {
                match (merges, stated.get(name)) {
                    // Each key of such a form stands alone, and replies have some that it refuses.
                    (_, Some(stated)) if update.encoding == Encoding::DeepForm => {
                        replace_objects(sent, stated);
                    }
                    (true, stated) => replace_objects(sent, stated.unwrap_or(&current[name])),
                    (false, Some(stated)) => keep_others(sent, &current[name], stated),
                    (false, None) => {}
                }
            }
            for (field, place) in repeated {
                let value = FieldPath::new(place).get(&current).unwrap_or(&Value::Null);
                if body.fields.get(field).is_none() && !value.is_null() {
                    body.fields[field] = value.clone();
                }
            }
        }
        let request = self.request(&update, Some(id))?;
        let request = self
            .collection
            .update_request(&update, request, body.fields);
        let sent = self.call(request).await;
        sent.map(drop)
            .map_err(|error| error.about(id).hiding(&body.secrets))
    }

    fn id_of(&self, resource: &Value) -> Result<String, CloudError> {
        self.collection.id_of(resource).ok_or_else(|| {
            let field = self.collection.id_field;
            CloudError::unknown_outcome(format!("the resource in the reply has no {field:?}"))
        })
    }
}

fn needed(name: &str, operation: Option<Operation>) -> Result<Operation, CloudError> {
    operation
        .ok_or_else(|| CloudError::not_sent(format!("the API has no {name} for this resource")))
}
