//! Wraps fields into a collection's request bodies, and unwraps its replies.

use serde_json::{Value, json};

use super::collection::{Collection, UpdateFormat};
use super::kubernetes;
use super::operation::Operation;
use super::place::text_at;
use crate::cloud::Request;
use crate::field_path::FieldPath;

impl Collection {
    /// The ID of a resource, which the API may give as a number.
    pub(crate) fn id_of(&self, resource: &Value) -> Option<String> {
        text_at(FieldPath::new(self.id_field), resource)
    }

    /// The JSON body of `operation` that carries a resource's `fields`.
    pub(super) fn body(&self, operation: &Operation, fields: Value) -> Value {
        match self.kubernetes {
            Some(object) => object.nest(fields),
            None => operation.request.wrap(fields),
        }
    }

    /// A resource of a reply, as an actuator sees it.
    pub(super) fn flattened(&self, resource: Value) -> Value {
        match self.habits.lift {
            _ if self.kubernetes.is_some() => kubernetes::flatten(resource),
            Some(key) => lifted(resource, key),
            None => resource,
        }
    }

    /// The bare `request` of an update, with the changed `fields`.
    pub(super) fn update_request(
        &self,
        update: &Operation,
        request: Request,
        fields: Value,
    ) -> Request {
        match self.update_format {
            UpdateFormat::Fields => update
                .encoding
                .apply(request.body(self.body(update, fields))),
            UpdateFormat::MergePatch => {
                let mut request = request.body(self.body(update, fields));
                request.content_type = "application/merge-patch+json";
                request
            }
            UpdateFormat::JsonPatch(content_type) => {
                let op = if self.patch_replaces {
                    "replace"
                } else {
                    "add"
                };
                let mut request = request.body(json_patch(fields, op));
                request.content_type = content_type;
                request
            }
        }
    }
}

/// `resource` with the fields of the object under `key` among its own.
fn lifted(mut resource: Value, key: &str) -> Value {
    if resource[key].is_object()
        && let Some(outer) = resource.as_object_mut()
        && let Some(Value::Object(inner)) = outer.remove(key)
    {
        for (name, value) in inner {
            let own = outer.entry(name).or_insert(Value::Null);
            if own.is_null() {
                *own = value;
            }
        }
    }
    resource
}

/// Makes a part of a merge patch replace `old`: the keys that only that has are set to null.
pub(super) fn replace_objects(patch: &mut Value, old: &Value) {
    if let (Value::Object(patch), Value::Object(old)) = (patch, old) {
        for (key, old) in old {
            replace_objects(patch.entry(key).or_insert(Value::Null), old);
        }
    }
}

/// Adds to an object that will replace the `current` one those keys which were never `stated`.
pub(super) fn keep_others(sent: &mut Value, current: &Value, stated: &Value) {
    let (Value::Object(sent), Value::Object(current)) = (sent, current) else {
        return;
    };
    for (key, value) in current.iter().filter(|(_, value)| !value.is_null()) {
        match sent.get_mut(key) {
            Some(inner) => keep_others(inner, value, &stated[key]),
            None if stated.get(key).is_none() => _ = sent.insert(key.clone(), value.clone()),
            None => {}
        }
    }
}

/// By the RFC `add` also replaces, while `replace` fails on a field that is not there yet.
fn json_patch(fields: Value, op: &str) -> Value {
    let Value::Object(mut fields) = fields else {
        return fields;
    };
    // The same order whether or not some crate switches on serde_json's `preserve_order`.
    fields.sort_keys();
    let operation = |(name, value): (String, Value)| {
        let path = format!("/{}", name.replace('~', "~0").replace('/', "~1"));
        match value {
            Value::Null => json!({"op": "remove", "path": path}),
            value => json!({"op": op, "path": path, "value": value}),
        }
    };
    fields.into_iter().map(operation).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_update_drops_only_the_keys_that_were_stated() {
        let current = json!({"cpu": 1, "mem": 9, "env": {"a": 1, "b": 2, "theirs": 3}});
        let stated = json!({"cpu": 2, "env": {"a": 1, "b": 2}});
        let wanted = json!({"cpu": 2, "env": {"a": 1}});
        let (mut whole, mut patch) = (wanted.clone(), wanted);
        keep_others(&mut whole, &current, &stated);
        assert_eq!(
            whole,
            json!({"cpu": 2, "mem": 9, "env": {"a": 1, "theirs": 3}})
        );
        replace_objects(&mut patch, &stated);
        assert_eq!(patch, json!({"cpu": 2, "env": {"a": 1, "b": null}}));
    }
}
