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

    /// The request of `operation` that carries a resource's `fields` to `path`.
    pub(super) fn request(&self, operation: &Operation, path: String, fields: Value) -> Request {
        match self.kubernetes {
            Some(object) => operation.bare(path).body(object.nest(fields)),
            None => operation.carrying(path, fields),
        }
    }

    /// A resource of a reply, as an actuator sees it.
    pub(super) fn flattened(&self, resource: Value) -> Value {
        if self.kubernetes.is_some() {
            kubernetes::flatten(resource)
        } else {
            resource
        }
    }

    /// The request that sends the changed `fields` to `path`.
    pub(super) fn update_request(
        &self,
        update: &Operation,
        path: String,
        fields: Value,
    ) -> Request {
        match self.update_format {
            UpdateFormat::Fields => self.request(update, path, fields),
            UpdateFormat::MergePatch => {
                let mut request = self.request(update, path, fields);
                request.content_type = "application/merge-patch+json";
                request
            }
            UpdateFormat::JsonPatch(content_type) => {
                let op = if self.patch_replaces {
                    "replace"
                } else {
                    "add"
                };
                let mut request = update.bare(path).body(json_patch(fields, op));
                request.content_type = content_type;
                request
            }
        }
    }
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
