//! One request, with the cloud that it acts on.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::call::{Answer, Call, Reply};
use super::cloud::{Cloud, Key, Next, Stored};
use super::login::Caller;
use super::resource::Resource;
use super::template::Names;
use super::{fields, parts, references};
use crate::field_path::FieldPath;
use crate::rest::Operation;
use crate::rest::form::text;

/// What a handler is given. *The resource* is the one of its kind that the route's `{id}` names.
pub struct Exchange<'a> {
    pub(super) cloud: &'a mut Cloud,
    pub(super) resource: &'static Resource,
    pub(super) operation: Operation,
    pub(super) call: &'a Call,
    pub(super) caller: Caller,
    pub(super) names: Names,
    /// A fault asks that the work ends badly.
    pub(super) is_doomed: bool,
}

impl Exchange<'_> {
    /// What the request has for the route's `{name}`.
    pub fn name(&self, name: &str) -> String {
        self.names.get(name).map(text).unwrap_or_default()
    }

    /// From now on the resource is the one with `id`.
    pub fn select(&mut self, id: impl Into<Value>) {
        self.names.insert("id".to_owned(), id.into());
    }

    /// The request's body.
    pub fn body(&self) -> &Value {
        &self.call.body
    }

    /// The request's headers that are text.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.call.headers.iter();
        all.filter_map(|(name, value)| {
            Some((name.as_str(), str::from_utf8(value.as_bytes()).ok()?))
        })
    }

    /// The resource `id` of any collection, which is named with its service: `compute/flavors`.
    pub fn find(&self, collection: &str, id: &str) -> Option<Value> {
        let (_, stored) = self.cloud.with_id(collection, id).next()?;
        Some(stored.fields.clone())
    }

    /// All resources of such a collection.
    pub fn all(&self, collection: &str) -> impl Iterator<Item = &Value> {
        self.cloud.rows(collection).map(|(_, it)| &it.fields)
    }

    /// The resource, with its hidden fields.
    pub fn get(&self) -> Answer<Value> {
        match self.stored() {
            Some((_, stored)) => Ok(stored.fields.clone()),
            None if self.is_always_there() => Ok(json!({})),
            None => Err(self.missing()),
        }
    }

    /// The resource, as a reply has it.
    pub fn shown(&self) -> Answer<Value> {
        Ok(self.show(self.get()?))
    }

    /// Makes a resource of the fields that were `sent`. It becomes the resource.
    pub fn create(&mut self, sent: Value) -> Answer<()> {
        let resource = self.resource;
        let collection = &resource.collection;
        let mut fields = json!({});
        fields::take_in(resource, &mut fields, sent);
        let parents = self.parents();
        let own = [
            collection.project_field.zip(self.caller.project.clone()),
            Some(collection.id_field).zip(self.names.get("id").map(text)),
        ];
        let given = parents.iter().map(|(name, id)| (name.as_str(), id.clone()));
        for (field, value) in given.chain(own.into_iter().flatten()) {
            fields::fill(&mut fields, field, || value.into());
        }
        let id = self.cloud.fill_in(resource, &mut fields);
        self.select(id.clone());
        if self.stored().is_some() {
            let message = format!("{} {id} already exists", resource.kind);
            return Err(Reply::error(409, message));
        }
        self.complete(&Value::Null, &mut fields)?;

        let states = resource.states;
        let state = states.map(|it| match FieldPath::new(it.field).get(&fields) {
            _ if self.is_doomed && it.failed.is_some() => it.failed.into(),
            Some(given) => given.clone(),
            None => it.ready.into(),
        });

        let key = Key { id, parents };
        self.cloud
            .insert(&resource.table, key.clone(), resource, fields);
        if let Some((states, state)) = states.zip(state) {
            (self.cloud).pass(&resource.table, &key, states.creating, Next::State(state));
        }
        Ok(())
    }

    /// Has `change` alter the resource, unless that is busy.
    pub fn change(&mut self, change: impl FnOnce(&mut Value)) -> Answer<()> {
        if self.is_always_there() && self.stored().is_none() {
            self.create(json!({}))?;
        }
        let (key, before) = (self.idle()?, self.get()?);
        let mut fields = before.clone();
        change(&mut fields);
        self.complete(&before, &mut fields)?;
        let stored = self.cloud.table(&self.resource.table).get_mut(&key);
        stored.into_iter().for_each(|it| it.fields = fields.take());
        Ok(())
    }

    /// Changes the fields that were `sent`. The resource passes through its state for that, and
    /// comes out of it mended if it had failed.
    pub fn update(&mut self, sent: Value) -> Answer<()> {
        let resource = self.resource;
        self.change(|fields| fields::take_in(resource, fields, sent))?;
        let found = self.stored();
        let found = found.and_then(|(key, it)| Some((key.clone(), it.state()?.clone())));
        if let Some((states, (key, state))) = resource.states.zip(found) {
            let next = match states.failed {
                Some(failed) if self.is_doomed => failed.into(),
                Some(failed) if state == failed => states.ready.into(),
                _ => state,
            };
            (self.cloud).pass(&resource.table, &key, states.updating, Next::State(next));
        }
        Ok(())
    }

    /// Deletes the resource, unless it is busy or in use.
    pub fn delete(&mut self) -> Answer<()> {
        let (key, resource) = (self.idle()?, self.resource);
        let deleting = resource.states.and_then(|it| it.deleting);
        if let Some(failed) = resource.failed_state().filter(|_| self.is_doomed) {
            (self.cloud).pass(&resource.table, &key, deleting, Next::State(failed.into()));
            return Ok(());
        }
        references::release(self.cloud, resource, &key.id)?;
        self.cloud.pass(&resource.table, &key, deleting, Next::Gone);
        Ok(())
    }

    /// `fields` without those that no reply has, and with the items that are kept apart.
    pub(super) fn show(&self, mut fields: Value) -> Value {
        parts::gather(self.cloud, self.resource, &mut fields);
        fields::as_shown(self.resource, fields)
    }

    /// The IDs of the parents that the request names.
    pub(super) fn parents(&self) -> BTreeMap<String, String> {
        let is_parent = |name: &str| {
            !["id", "job", "value", "item"].contains(&name)
                && !name.starts_with('.')
                && !name.starts_with("item.")
        };
        let parents = self.names.iter().filter(|(name, _)| is_parent(name));
        parents.map(|(name, id)| (name.clone(), text(id))).collect()
    }

    /// Whether a resource has the parents that the request names. Its create may have had some in its body.
    pub(super) fn is_under_parents(&self, key: &Key, stored: &Stored) -> bool {
        self.parents().iter().all(|(name, id)| {
            let own = key.parents.get(name).cloned();
            own.or_else(|| stored.fields.get(name).map(text))
                .is_none_or(|own| own == *id)
        })
    }

    pub(super) fn stored(&self) -> Option<(&Key, &Stored)> {
        let mut namesakes = self.cloud.with_id(&self.resource.table, &self.name("id"));
        namesakes.find(|(key, stored)| self.is_under_parents(key, stored))
    }

    /// Whether it is a singleton that nobody has to create.
    pub(super) fn is_always_there(&self) -> bool {
        let calls = self.resource.collection.calls();
        calls.singleton().is_some() && calls.create.is_none()
    }

    /// The 404 for the resource, with any words that the route's operation expects.
    pub(super) fn missing(&self) -> Reply {
        let message = format!(
            "{} {} could not be found",
            self.resource.kind,
            self.name("id")
        );
        match self.operation.missing.filter(|words| !words.is_empty()) {
            Some(words) => Reply::text(404, format!("{message}: {words}")),
            None => Reply::error(404, message),
        }
    }

    fn idle(&self) -> Answer<Key> {
        let (key, stored) = self.stored().ok_or_else(|| self.missing())?;
        if stored.next.is_none() {
            return Ok(key.clone());
        }
        let (status, words) = self.resource.busy_error();
        let state = stored.state().map(text).unwrap_or_default();
        let message = format!("{} {} is {state}: {words}", self.resource.kind, key.id);
        Err(Reply::error(status, message.trim_end_matches([':', ' '])))
    }

    fn complete(&mut self, before: &Value, fields: &mut Value) -> Answer<()> {
        references::check_new(self.cloud, self.resource, before, fields)?;
        parts::identify(self.resource, fields);
        self.resource
            .finish
            .map_or(Ok(()), |finish| finish(self, fields))
    }
}
