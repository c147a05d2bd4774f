//! A subject's resource, read and written directly with the object's own rights.

use orc_faults::{Call, Reply, eventually_within};
use serde_json::{Value, json};

use crate::knowledge::{self, Request};
use crate::meaning::{Likeness, likeness};
use crate::model::{Field, Route, text};
use crate::stage::patience;
use crate::stranger::{Line, Names, find};
use crate::subject::Subject;

pub struct Remote<'a> {
    subject: &'a Subject<'a>,
    pub line: Line<'a>,
    names: Names,
}

impl<'a> Remote<'a> {
    /// The resource that the object had when it was last seen.
    pub fn of(subject: &'a Subject<'a>) -> Self {
        let (stage, api) = (subject.stage, &subject.kind.collection);
        let mut line =
            stage.line(if subject.is_admin() { &stage.admin } else { &stage.member }, &api.client);
        line.missing = knowledge::neighbours(&subject.kind.name).missing.as_deref();
        let header = knowledge::neighbours(&subject.kind.name).header.as_ref();
        line.header = header.map(|(name, value)| (name.as_str(), value.as_str()));
        (line.microversion, line.patch_type) =
            (api.microversion.as_deref(), api.json_patch.as_deref());
        Self { subject, line, names: subject.names() }
    }

    pub fn id(&self) -> String {
        self.names.fill("{id}")
    }

    pub fn path(&self) -> String {
        let kind = self.subject.kind;
        self.names.fill(
            knowledge::neighbours(&kind.name).item.as_ref().unwrap_or(&kind.collection.item_path),
        )
    }

    /// Its fields, with those that have calls of their own, and without the server's own items.
    /// `None` if it is gone.
    pub async fn try_read(&self) -> Option<Value> {
        let kind = self.subject.kind;
        if let Some(listing) = &knowledge::neighbours(&kind.name).listed {
            let body = self.line.at_rest(&self.names.fill(listing)).await?;
            let mut items = body.as_object()?.values().filter_map(Value::as_array).flatten();
            return items.find(|it| it[&kind.collection.id_field] == self.id()).cloned();
        }
        let mut body = self.line.at_rest(&self.path()).await?;
        let envelope = knowledge::neighbours(&kind.name).envelope.as_deref().or(kind.reply_key());
        let mut resource = envelope.map_or(body.clone(), |key| body[key].take());
        for (key, path) in &knowledge::neighbours(&kind.name).reads {
            let (path, pointer) =
                path.split_once('#').map_or((&**path, None), |(a, b)| (a, Some(b)));
            let reply =
                self.line.call(&format!("GET {}", self.names.fill(path)), Value::Null).await.ok();
            let first = || reply.as_object()?.values().next();
            let found = pointer.map_or_else(first, |pointer| reply.pointer(pointer));
            resource[key] = found.cloned().unwrap_or_default();
        }
        for (key, own) in &knowledge::neighbours(&kind.name).own {
            let items = resource[key].as_array_mut().expect("a list");
            for pattern in own {
                let at = items.iter().position(|it| likeness(pattern, it) == Likeness::Same);
                items.remove(at.unwrap_or_else(|| panic!("the server's own {pattern} has gone")));
            }
        }
        Some(resource)
    }

    pub async fn read(&self) -> Value {
        self.try_read().await.unwrap_or_else(|| panic!("the cloud has no {}", self.path()))
    }

    /// What the cloud shows for `field`, or null.
    pub async fn shown(&self, field: &Field) -> Value {
        field.read(&self.read().await).unwrap_or_default()
    }

    /// Sends an update with this body.
    pub async fn update(&self, body: Value) -> Reply {
        let (method, path) = self.subject.kind.update_call();
        let path = path.map_or_else(|| self.path(), |path| self.names.fill(path));
        self.line.call(&format!("{method} {path}"), body).await
    }

    /// Sets one field to a value in the API's terms. `None` if that takes more than a plain update.
    pub async fn write(&self, field: &Field, value: Value) -> Option<Reply> {
        let api = &self.subject.kind.collection;
        let reply = if field.route == Some(Route::Tags) {
            self.line.call(&format!("PUT {}/tags", self.path()), json!({"tags": value})).await
        } else if api.json_patch.is_some() {
            let path = format!("/{}", field.update_wire.as_ref()?);
            let op = if api.patch_replaces { "replace" } else { "add" };
            self.update(json!([{"op": op, "path": path, "value": value}])).await
        } else {
            let name = field.update_wire.as_ref()?;
            let current =
                if api.update_repeats.is_empty() { Value::Null } else { self.read().await };
            let repeats = api.update_repeats.iter().filter(|key| !current[key].is_null());
            let mut body: Value = repeats.map(|key| (key, current[key].clone())).collect();
            body[name] = value.clone();
            self.update(
                self.subject.kind.request_key().map_or(body.clone(), |key| json!({key: body})),
            )
            .await
        };
        self.subject.stage.note(&format!("  directly, {} = {value}: {}", field.wire, reply.status));
        Some(reply)
    }

    pub async fn delete(&self) -> Reply {
        let Request { call, body } = match &knowledge::neighbours(&self.subject.kind.name).delete {
            Some(delete) => self.names.request(&delete.call, &delete.body),
            None => Request { call: format!("DELETE {}", self.path()), body: Value::Null },
        };
        self.line.call(&call, body).await
    }

    /// Sends a create, and deletes what that makes.
    pub async fn create_with(mut self, create: &Call) -> Reply {
        let reply = self.create(create).await;
        if reply.status < 300 {
            self.remove().await;
        }
        reply
    }

    /// Sends a create, and from then on stands for what that has made.
    pub async fn create(&mut self, create: &Call) -> Reply {
        let request = format!("{} {}", create.method, create.path);
        let reply = self.line.call(&request, create.body.clone()).await;
        if reply.status < 300 {
            let location = reply.headers.get("location").and_then(|it| it.to_str().ok());
            let in_path = || {
                location.unwrap_or(&create.path).rsplit('/').next().unwrap_or_default().to_owned()
            };
            let in_reply = find(&reply.body, &self.subject.kind.collection.id_field);
            self.names.set("id", in_reply.map_or_else(in_path, text));
        }
        reply
    }

    /// Deletes it, and waits until it has gone.
    pub async fn remove(&self) {
        let is_gone = async || match self.try_read().await {
            Some(_) => Err(self.delete().await.body.to_string()),
            None => Ok(()),
        };
        eventually_within(patience(), &format!("{} to go", self.path()), is_gone).await;
    }
}
