//! What `status.resource` shows of a resource.

use serde_json::Value;

use crate::actuator::Actuator;
use crate::error::{Error, Result};
use crate::rest::Collection;

/// The value of `status.resource`.
pub(crate) fn of<A: Actuator>(remote: A::Remote) -> Result<Value> {
    cleaned(serde_json::to_value(A::status(remote)), &A::COLLECTION)
}

/// The part that need not be compiled for each kind.
fn cleaned(status: serde_json::Result<Value>, collection: &Collection) -> Result<Value> {
    let mut status =
        status.map_err(|error| Error::transient(format!("writing status.resource: {error}")))?;
    collection.secrecy.clean(&mut status);
    // Replies are read so that an empty text is no text. One that is here is a default.
    if let Some(fields) = status.as_object_mut() {
        fields.retain(|_, field| field.is_string() || prune(field));
    }
    Ok(status)
}

/// Removes nulls and empty strings, lists and objects. Returns whether `value` itself should stay.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(_) | Value::Number(_) => true,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => {
            items.retain_mut(prune);
            !items.is_empty()
        }
        Value::Object(fields) => {
            fields.retain(|_, field| prune(field));
            !fields.is_empty()
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn pruning_keeps_false_and_zero_and_drops_what_is_empty() {
        let mut status = json!({
            "off": false, "count": 0, "name": "", "none": null, "tags": [],
            "nested": {"inner": {"text": ""}}, "items": [{"id": "a", "note": null}, {}],
        });
        super::prune(&mut status);
        let expected = json!({"off": false, "count": 0, "items": [{"id": "a"}]});
        assert_eq!(status, expected);
    }
}
