//! The calls on one collection.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::collection::{fill, replace_objects, take, unwrap, wrap};
use super::paging::{Page, Pager};
use super::{Collection, Search, UpdateFormat, decode};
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
}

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
        }
    }

    /// Creates a resource, and returns it.
    pub async fn create<T: DeserializeOwned>(
        &self,
        body: &impl Serialize,
    ) -> Result<T, CloudError> {
        decode(self.create_value(Body::of(body)?).await?)
    }

    /// Reads a resource.
    pub async fn get<T: DeserializeOwned>(&self, id: &str) -> Result<T, CloudError> {
        decode(self.get_value(id).await?)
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
        let request = Request::new(Method::DELETE, self.item_path(id)?);
        self.call(request)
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

    /// Whether the resource `id` is certainly not in the collection: a whole list lacks it, or
    /// the service says that a parent does not exist.
    ///
    /// This settles a failed read that is not [gone](CloudError::is_gone) by itself.
    pub async fn lacks(&self, id: &str) -> Result<bool, CloudError> {
        // No filter: a server may answer one that it does not know with an empty list.
        let resources = match self.list_values(&Search::new()).await {
            Err(error) if self.parents.values().any(|id| error.says_missing(id)) => {
                return Ok(true);
            }
            listed => listed?,
        };
        for resource in &resources {
            if self.id_of(resource)? == id {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The children that would be deleted along with the resource `id`, as `<field> <ID>`.
    pub(crate) async fn children(&self, id: &str) -> Result<Vec<String>, CloudError> {
        let fields = self.collection.cascades_to;
        if fields.is_empty() {
            return Ok(Vec::new());
        }
        let resource = self.get_value(id).await?;
        let mut found = Vec::new();
        for field in fields {
            let children = match &resource[field] {
                Value::Array(children) => children.as_slice(),
                child => std::slice::from_ref(child),
            };
            let ids = children.iter().map(|it| it.get("id").unwrap_or(it));
            found.extend(ids.filter_map(|id| match id {
                Value::Null => None,
                Value::String(id) => (!id.is_empty()).then(|| format!("{field} {id}")),
                other => Some(format!("{field} {other}")),
            }));
        }
        Ok(found)
    }

    /// Sends any request to the collection's service, by default at the collection's microversion.
    pub async fn call(&self, mut request: Request) -> Result<Response, CloudError> {
        request.microversion = request.microversion.or(self.collection.microversion);
        self.session.send(&self.collection.service, request).await
    }

    /// The collection's path, from which to build a [`call`](Self::call).
    pub fn collection_path(&self) -> Result<String, CloudError> {
        fill(self.collection.path, self.parents, None)
    }

    /// The path of the resource `id`, from which to build a [`call`](Self::call).
    pub fn item_path(&self, id: &str) -> Result<String, CloudError> {
        let Collection {
            path, item_path, ..
        } = self.collection;
        let default = || format!("{}/{{id}}", path.trim_end_matches('/'));
        fill(
            &item_path.map_or_else(default, str::to_owned),
            self.parents,
            Some(id),
        )
    }

    async fn create_value(&self, body: Body) -> Result<Value, CloudError> {
        let Collection {
            envelope, list_key, ..
        } = *self.collection;
        let (request, chosen_id) = self.create_request(body.fields)?;
        let response = self
            .call(request)
            .await
            .map_err(|error| error.hiding(&body.secrets))?;
        let is_blank = response.body.trim_ascii().is_empty();
        let mut created = match chosen_id.or_else(|| located(&response).filter(|_| is_blank)) {
            Some(id) if self.collection.read_by_list || is_blank => {
                return self.read_new(&id).await;
            }
            _ if self.collection.create_in_list => {
                let listed = unwrap(list_key, response.value()?)?;
                listed.get(0).cloned().unwrap_or_default()
            }
            _ => self.collection.resource_in(envelope, response.value()?)?,
        };
        let id = self.id_of(&created)?;
        if self.collection.read_after_create
            && let (Value::Object(whole), Value::Object(summary)) =
                (self.read_new(&id).await?, &mut created)
        {
            summary.extend(whole);
        }
        Ok(created)
    }

    /// The request, and the ID that it asks for.
    fn create_request(&self, mut fields: Value) -> Result<(Request, Option<String>), CloudError> {
        let Collection {
            list_key, id_field, ..
        } = *self.collection;
        let id = self.collection.id_of(&fields);
        if !self.collection.create_by_put {
            let mut beside = serde_json::Map::new();
            for field in self.collection.beside_envelope {
                beside.extend(
                    fields
                        .as_object_mut()
                        .and_then(|all| all.remove_entry(*field)),
                );
            }
            let mut body = match self.collection.create_in_list {
                true => wrap(list_key, json!([fields])),
                false => self.collection.request_body(fields),
            };
            beside
                .into_iter()
                .for_each(|(field, value)| body[field] = value);
            return Ok((
                Request::new(Method::POST, self.collection_path()?).body(body),
                id,
            ));
        }
        let missing = || {
            CloudError::not_sent(format!(
                "the request has no {id_field:?} to create it under"
            ))
        };
        let mut request = Request::new(
            Method::PUT,
            self.item_path(id.as_ref().ok_or_else(missing)?)?,
        );
        if let Some(fields) = fields.as_object_mut() {
            fields.remove(id_field);
        }
        request.body = Some(self.collection.request_body(fields)).filter(|body| *body != json!({}));
        Ok((request, id))
    }

    /// The resource exists by now, so a refused read must not pass for a refused create.
    async fn read_new(&self, id: &str) -> Result<Value, CloudError> {
        self.get_value(id).await.map_err(|error| {
            CloudError::unknown_outcome(error.to_string()).context("reading the new resource")
        })
    }

    async fn get_value(&self, id: &str) -> Result<Value, CloudError> {
        if self.collection.read_by_list {
            let mut listed = self.list_values(&Search::new()).await?.into_iter();
            let found =
                listed.find(|resource| self.collection.id_of(resource).as_deref() == Some(id));
            return found.ok_or_else(|| CloudError::not_listed(id));
        }
        let request = Request::new(Method::GET, self.item_path(id)?);
        self.resource_in(&self.call(request).await.map_err(|error| error.about(id))?)
    }

    async fn update_value(&self, id: &str, mut body: Body) -> Result<(), CloudError> {
        let plain = self
            .collection
            .update_repeats
            .iter()
            .map(|field| (*field, *field));
        let repeated: Vec<_> = plain
            .chain(self.collection.update_echoes.iter().copied())
            .collect();
        let merges = self.collection.update_format == UpdateFormat::MergePatch;
        let needs_current = body.fields.as_object().is_some_and(|fields| {
            repeated
                .iter()
                .any(|(field, _)| !fields.contains_key(*field))
                || (merges && fields.values().any(Value::is_object))
        });
        if needs_current {
            let current = self.get_value(id).await?;
            if merges {
                replace_objects(&mut body.fields, &current);
            }
            for (field, place) in repeated {
                let value = current
                    .get(place)
                    .unwrap_or_else(|| place.split('.').fold(&current, |value, key| &value[key]));
                if body.fields.get(field).is_none() && !value.is_null() {
                    body.fields[field] = value.clone();
                }
            }
        }
        let request = self
            .collection
            .update_request(self.item_path(id)?, body.fields);
        let sent = self.call(request).await;
        sent.map(drop)
            .map_err(|error| error.about(id).hiding(&body.secrets))
    }

    async fn search_values(&self, search: &Search) -> Result<Vec<Value>, CloudError> {
        if !self.collection.read_listed {
            return self.list_values(search).await;
        }
        let mut found = Vec::new();
        for summary in self.list_values(&Search::new()).await? {
            let id = self.id_of(&summary)?;
            match self.get_value(&id).await {
                Err(error) if error.status() == Some(404) && self.lacks(&id).await? => {}
                read => found.extend(Some(read?).filter(|resource| search.matches(resource))),
            }
        }
        Ok(found)
    }

    async fn list_values(&self, search: &Search) -> Result<Vec<Value>, CloudError> {
        let path = fill(self.collection.list_path, self.parents, None)?;
        let mut query = search.parameters();
        for (name, value) in self.collection.list_query {
            if query.iter().all(|(asked, _)| asked != name) {
                query.push(((*name).to_owned(), (*value).to_owned()));
            }
        }
        let mut pager = Pager::new(self.collection.paging, query.clone());
        let mut next = Some(query);
        let (mut seen, mut taken) = (HashSet::new(), HashSet::new());
        let mut found = Vec::new();
        while let Some(query) = next {
            let mut request = Request::new(Method::GET, &path);
            request.query = query;
            let response = self.call(request).await?;
            let mut body = response.value()?;
            let resources = self.take_resources(&mut body)?;
            let (items, known) = (resources.len(), seen.len());
            for resource in resources {
                let id = self.collection.id_of(&resource);
                seen.extend(id.clone());
                // Pages overlap when the collection changes while it is read.
                if search.matches(&resource) && id.is_none_or(|id| taken.insert(id)) {
                    found.push(resource);
                }
            }
            next = pager.next(&Page {
                response: &response,
                body: &body,
                items,
                has_news: seen.len() > known,
            })?;
        }
        Ok(found)
    }

    fn resource_in(&self, response: &Response) -> Result<Value, CloudError> {
        let resource = self
            .collection
            .resource_in(self.collection.envelope, response.value()?)?;
        self.id_of(&resource)?;
        Ok(resource)
    }

    /// A reply of another shape is an error. Read as an empty list, it would lead to a create.
    fn take_resources(&self, reply: &mut Value) -> Result<Vec<Value>, CloudError> {
        let Collection {
            list_key,
            list_item_envelope,
            id_field,
            ..
        } = *self.collection;
        let resource = |item| match item {
            Value::String(_) => Ok(wrap(Some(id_field), item)),
            Value::Number(_) if self.collection.read_listed => Ok(wrap(Some(id_field), item)),
            item => self.collection.resource_in(list_item_envelope, item),
        };
        let keyed = |(id, mut item): (String, Value)| {
            item[id_field] = id.into();
            item
        };
        match take(list_key, reply)? {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => items
                .into_iter()
                .filter(|item| !item.is_null())
                .map(resource)
                .collect(),
            Value::Object(by_id)
                if self.collection.list_by_id && by_id.values().all(Value::is_object) =>
            {
                Ok(by_id.into_iter().map(keyed).collect())
            }
            _ => Err(CloudError::unknown_outcome("the reply is not a list")),
        }
    }

    fn id_of(&self, resource: &Value) -> Result<String, CloudError> {
        self.collection.id_of(resource).ok_or_else(|| {
            let field = self.collection.id_field;
            CloudError::unknown_outcome(format!("the resource in the reply has no {field:?}"))
        })
    }
}

/// The ID at the end of the `Location` of a reply that says a resource was created.
fn located(response: &Response) -> Option<String> {
    let location = response
        .header("location")
        .filter(|_| response.status == 201)?;
    let segment = location
        .split('?')
        .next()?
        .trim_end_matches('/')
        .rsplit('/')
        .next()?;
    Some(
        percent_encoding::percent_decode_str(segment)
            .decode_utf8()
            .ok()?
            .into_owned(),
    )
}
