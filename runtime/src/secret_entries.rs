// Screens values whose names a server chooses. The generator includes this file too, so that its
// tests expect the status that the runtime gives.

use serde_json::{Map, Value};

use crate::secret_names::names_a_secret;

/// Removes from `value`, at any depth, the entries whose names tell of a secret.
pub(crate) fn entries(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(entries),
        Value::Object(fields) => {
            let (is_pair, is_secret_pair) = (fields.contains_key("value"), is_secret_pair(fields));
            fields.retain(|name, value| {
                let is_secret = match name.as_str() {
                    "key" => !is_pair && value.is_string(),
                    "value" => is_secret_pair,
                    name => names_a_secret(name) && !value.is_boolean(),
                };
                entries(value);
                !is_secret
            });
        }
        _ => {}
    }
}

/// As in `{"name": "DB_PASSWORD", "value": …}` and `{"type": "secret", "value": …}`.
fn is_secret_pair(fields: &Map<String, Value>) -> bool {
    fields.iter().any(|(name, value)| match value {
        Value::String(text) => ["key", "name", "type"].contains(&&**name) && names_a_secret(text),
        Value::Bool(true) => {
            let name = name.to_ascii_lowercase();
            name.ends_with("secret") || name.ends_with("sensitive")
        }
        _ => false,
    })
}
