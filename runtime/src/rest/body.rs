//! Wraps fields into a collection's request bodies, and unwraps its replies.

use serde_json::{Value, json};

use super::{Collection, UpdateFormat, Verb, kubernetes};
use crate::cloud::{CloudError, Method, Request};

impl Collection {
    /// The ID of a resource, which the API may give as a number.
    pub(crate) fn id_of(&self, resource: &Value) -> Option<String> {
        match self
            .id_field
            .split('.')
            .try_fold(resource, |value, key| value.get(key))?
        {
            Value::String(id) if !id.is_empty() => Some(id.clone()),
            Value::Number(id) => Some(id.to_string()),
            _ => None,
        }
    }

    /// The body that carries a resource's `fields`.
    pub(super) fn request_body(&self, fields: Value) -> Value {
        match self.kubernetes {
            Some(object) => object.nest(fields),
            None => wrap(self.envelope.filter(|_| !self.bare_requests), fields),
        }
    }

    /// The resource in a reply or in an item of a list, which `envelope` wraps.
    pub(super) fn resource_in(
        &self,
        envelope: Option<&str>,
        value: Value,
    ) -> Result<Value, CloudError> {
        let resource = unwrap(envelope, value)?;
        Ok(if self.kubernetes.is_some() {
            kubernetes::flatten(resource)
        } else {
            resource
        })
    }

    /// The request that sends the changed `fields` to `path`.
    pub(super) fn update_request(&self, path: String, fields: Value) -> Request {
        let method = match self.update_verb {
            Verb::Post => Method::POST,
            Verb::Put => Method::PUT,
            Verb::Patch => Method::PATCH,
        };
        let mut request = Request::new(method, path);
        match self.update_format {
            UpdateFormat::Fields => request.body(self.request_body(fields)),
            UpdateFormat::MergePatch => {
                request.content_type = "application/merge-patch+json";
                request.body(self.request_body(fields))
            }
            UpdateFormat::JsonPatch(content_type) => {
                request.content_type = content_type;
                request.body(json_patch(fields))
            }
        }
    }
}

/// Puts `value` under `key`, if there is one. Dots make it several keys deep.
pub(crate) fn wrap(key: Option<&str>, value: Value) -> Value {
    let keys = key.into_iter().flat_map(|key| key.rsplit('.'));
    keys.fold(value, |value, key| json!({ key: value }))
}

/// The reverse of [`wrap`].
pub(super) fn unwrap(key: Option<&str>, mut value: Value) -> Result<Value, CloudError> {
    take(key, &mut value)
}

/// Like [`unwrap`], but leaves the rest of `value` in place.
pub(super) fn take(key: Option<&str>, value: &mut Value) -> Result<Value, CloudError> {
    let mut keys = key.into_iter().flat_map(|key| key.split('.'));
    let inner = keys.try_fold(value, |value, key| {
        let missing = || CloudError::unknown_outcome(format!("the reply has no {key:?} field"));
        value.get_mut(key).ok_or_else(missing)
    });
    inner.map(Value::take)
}

/// Makes a merge patch replace the objects in it: what only `current` has in them is set to null.
pub(super) fn replace_objects(patch: &mut Value, current: &Value) {
    for (name, wanted) in patch.as_object_mut().into_iter().flatten() {
        replace_objects(wanted, &current[name]);
        if let (Value::Object(wanted), Value::Object(found)) = (wanted, &current[name]) {
            found
                .keys()
                .for_each(|key| _ = wanted.entry(key).or_insert(Value::Null));
        }
    }
}

/// `add` also replaces, while `replace` fails on a field that is not there yet.
fn json_patch(fields: Value) -> Value {
    let Value::Object(mut fields) = fields else {
        return fields;
    };
    // The same order whether or not some crate switches on serde_json's `preserve_order`.
    fields.sort_keys();
    let operation = |(name, value): (String, Value)| {
        let path = format!("/{}", name.replace('~', "~0").replace('/', "~1"));
        match value {
            Value::Null => json!({"op": "remove", "path": path}),
            value => json!({"op": "add", "path": path, "value": value}),
        }
    };
    fields.into_iter().map(operation).collect()
}
