//! The calls on one collection.

mod as_read;
mod children;
mod create;
mod list;
mod read;
mod reply;
mod update;

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::as_read::AsRead;
pub(crate) use self::update::FromSpec;
use super::collection::Collection;
use super::lenient::decode;
use super::listings::Listings;
use super::operation::Operation;
use super::path::{fill, fill_text};
use super::search::Search;
use crate::cloud::{CloudError, Method, Request, Response, Sensitive, Session};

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
    from_spec: Option<&'a Mutex<FromSpec>>,
    listings: Option<&'a Listings>,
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
        Self::written_by(&|| serde_json::to_value(body))
    }

    /// The part that need not be compiled for each kind.
    fn written_by(write: &dyn Fn() -> serde_json::Result<Value>) -> Result<Self, CloudError> {
        match Sensitive::watch(write) {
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
            from_spec: None,
            listings: None,
        }
    }

    pub(crate) fn keeping(mut self, last_reply: &'a LastReply) -> Self {
        self.last_reply = Some(last_reply);
        self
    }

    /// An update takes what `from_spec` has when it is sent.
    pub(crate) fn knowing(mut self, from_spec: &'a Mutex<FromSpec>) -> Self {
        self.from_spec = Some(from_spec);
        self
    }

    /// A read that has to go through the listing may use one that was made before.
    pub(crate) fn sharing(mut self, listings: Option<&'a Listings>) -> Self {
        self.listings = listings;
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

    /// Takes `resource` for the reply to a read, where code has put that together itself. Immutable
    /// fields are checked against it.
    pub fn as_read<T: DeserializeOwned>(&self, resource: Value) -> Result<T, CloudError> {
        decode(self.kept(resource))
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
        let mut read = AsRead::new(self, id);
        match self.call(read.request(&delete).await?).await {
            Ok(_) => Ok(()),
            Err(error) if delete.finds_nothing(&error) => Ok(()),
            Err(error) => Err(read.judged(error).await),
        }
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
