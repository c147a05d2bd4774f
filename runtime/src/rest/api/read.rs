//! Reads one resource, and proves that one does not exist.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Api;
use super::reply::Mark;
use crate::cloud::CloudError;
use crate::rest::listings::Source;
use crate::rest::operation::Operation;
use crate::rest::search::Search;

/// How often [`Api::reread_while`] reads at most.
const MOST_REREADS: usize = 20;

impl Api<'_> {
    /// Reads the resource `id` until it is no longer as before, a read fails, or 20 reads are made.
    ///
    /// This is for a server that answers an update before it has begun.
    pub async fn reread_while<T: DeserializeOwned>(
        &self,
        id: &str,
        is_as_before: impl Fn(T) -> bool,
    ) {
        for _ in 0..MOST_REREADS {
            if !self.get(id).await.is_ok_and(&is_as_before) {
                break;
            }
        }
    }

    /// Whether the resource `id` is certainly not in the collection: a whole list lacks it, or
    /// the service says that a parent does not exist. Without a list, only the read can prove it.
    ///
    /// This settles a failed read that is not [gone](CloudError::is_gone) by itself.
    pub async fn lacks(&self, id: &str) -> Result<bool, CloudError> {
        if self.collection.calls().list.is_none() {
            return Ok(self.find(id).await?.is_none());
        }
        // No filter: a server may answer one that it does not know with an empty list.
        let resources = match self.list_values(&Search::new()).await {
            Err(error) if self.misses_a_parent(&error) => return Ok(true),
            listed => listed?,
        };
        for resource in &resources {
            if self.id_of(resource)? == id {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `error` is the service's word that a parent does not exist. No list can confirm
    /// that, so a short ID counts if the message also says what it is the ID of: `Shelf 2`.
    pub(crate) fn misses_a_parent(&self, error: &CloudError) -> bool {
        let message = error.message().to_lowercase();
        self.parents.iter().any(|(parameter, id)| {
            let parameter = parameter.to_lowercase();
            let noun = parameter.strip_suffix("id").unwrap_or(&parameter);
            let noun = noun.split(['_', '-']).rfind(|word| !word.is_empty());
            let is_called = noun.is_some_and(|noun| message.contains(noun));
            let could_be_any = id == "404" || id.chars().all(char::is_alphabetic);
            error.says_missing(id) || (is_called && !could_be_any && error.is_404_with(id))
        })
    }

    /// The ID of the resource, if it is a singleton.
    pub(crate) fn singleton_id(&self) -> Result<Option<String>, CloudError> {
        let read = self.collection.calls().singleton();
        read.map(|read| self.path_of(&read, None)).transpose()
    }

    /// The resource `id`, or nothing if the read proves that it does not exist.
    pub(super) async fn find(&self, id: &str) -> Result<Option<Value>, CloudError> {
        match self.get_value(id).await {
            Err(error) if error.is_gone() => Ok(None),
            read => read.map(Some),
        }
    }

    pub(super) async fn get_value(&self, id: &str) -> Result<Value, CloudError> {
        let Some(read) = self.collection.calls().read else {
            let found = self.find_listed(id).await?;
            return found.ok_or_else(|| CloudError::not_listed(id));
        };
        let request = self.request(&read, Some(id))?.for_a_lookup();
        let reply = self.call(request).await;
        let response = reply.map_err(|error| match self.collection.calls().list {
            Some(_) => error.about(id),
            None => judged_alone(&read, error),
        })?;
        let may_lack_id = self.collection.habits.replies_lack_id;
        let is_known = may_lack_id || self.singleton_id()?.is_some();
        let mut resource = match response.status {
            204 if is_known => Map::new().into(),
            _ => {
                let shown = self.resource_in(&read, response.value()?, Mark::Id(id))?;
                self.collection.flattened(shown)
            }
        };
        let lacks_id = may_lack_id && self.collection.id_of(&resource).is_none();
        let known_id = self.singleton_id()?.or(lacks_id.then(|| id.to_owned()));
        if let (Some(id), Value::Object(fields)) = (known_id, &mut resource) {
            fields.insert(self.collection.id_field.to_owned(), id.into());
        }
        self.id_of(&resource)?;
        Ok(resource)
    }

    async fn find_listed(&self, id: &str) -> Result<Option<Value>, CloudError> {
        let by_id = || async {
            let listed = self.list_values(&Search::new()).await?.into_iter();
            let keyed = listed.filter_map(|it| Some((self.collection.id_of(&it)?, it)));
            Ok::<HashMap<_, _>, CloudError>(keyed.collect())
        };
        let Some((listings, list)) = self.listings.zip(self.collection.calls().list) else {
            return Ok(by_id().await?.remove(id));
        };
        let request = self.request(&list, None)?;
        let listing = listings.of(Source {
            cloud: self.session.key().to_owned(),
            user: self.session.user().map(str::to_owned),
            scope: self.session.scope(),
            service: self.collection.service,
            path: request.path,
            query: request.query,
            id_field: self.collection.id_field,
        });
        Ok(listing.get_or_try_init(by_id).await?.get(id).cloned())
    }
}

/// Decides whether a failed read proves absence, where no list can confirm it. The 404 of a proxy
/// or a web server is empty, text or HTML, and must not make us forget a resource.
fn judged_alone(read: &Operation, error: CloudError) -> CloudError {
    let is_the_apis = match read.missing {
        Some(text) => error.body().contains(text),
        None => serde_json::from_str::<Map<String, Value>>(error.body()).is_ok(),
    };
    match error.status() {
        Some(404 | 410) if is_the_apis => error.gone(),
        // Only words that were stated tell this from a request that is wrong.
        Some(400 | 422) if is_the_apis && read.missing.is_some_and(|text| !text.is_empty()) => {
            error.gone()
        }
        Some(404 | 410) => error.context(
            "cannot tell whether the resource exists, since this reply may not be the API's own \
             (see the setting operations.read.missing)",
        ),
        _ => error,
    }
}
