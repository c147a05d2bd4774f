//! Values as they are compared, and as messages show them.

use serde::Serialize;
use serde_json::Value;

use crate::cloud::Sensitive;
use crate::secret_names::names_a_secret;
use crate::{redact, spelling};

/// The most characters of a value that a message shows.
const SHOWN_LENGTH: usize = 300;

/// A value as JSON, which a message may show unless it has a secret.
pub(super) struct Shown {
    pub value: Value,
    pub is_secret: bool,
}

impl Shown {
    /// A value that cannot be serialised gives its error, which matches nothing.
    pub fn of(value: &impl Serialize) -> Self {
        let (value, secrets) = Sensitive::watch(|| serde_json::to_value(value));
        Self {
            value: value.unwrap_or_else(|error| error.to_string().into()),
            is_secret: !secrets.is_empty(),
        }
    }

    /// Whether a message must hide it, as the value of the spec's field at `path`.
    pub fn is_hidden_at(&self, path: &str) -> bool {
        let name = path.rsplit('.').next().unwrap_or(path);
        let is_named = !name.ends_with("Ref") && (name == "key" || names_a_secret(name));
        self.is_secret || (is_named && self.value.is_string())
    }

    /// What stands in for a value that is hidden.
    pub fn hidden() -> Self {
        Self {
            value: Value::Null,
            is_secret: true,
        }
    }

    /// The value, with what is secret in it hidden.
    pub fn public(&self) -> Value {
        if self.is_secret {
            return redact::HIDDEN.into();
        }
        let mut value = without_secrets(&self.value);
        redact::texts(&mut value);
        value
    }
}

/// A [public](Shown::public) value as a message has it.
pub(super) fn abridged(value: &Value) -> String {
    if value == redact::HIDDEN {
        return "a secret".to_owned();
    }
    let text = value.to_string();
    match text.char_indices().nth(SHOWN_LENGTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// A free-form object may have a password in it, though it comes from no Secret.
fn without_secrets(value: &Value) -> Value {
    let hidden = |key: &String| (key.clone(), redact::HIDDEN.into());
    let entry = |(key, value): (&String, &Value)| match value {
        Value::String(_) if spelling::may_be_secret(key) => hidden(key),
        Value::Array(_) if names_a_secret(key) => hidden(key),
        _ => (key.clone(), without_secrets(value)),
    };
    match value {
        Value::Object(fields) => Value::Object(fields.iter().map(entry).collect()),
        Value::Array(items) => items.iter().map(without_secrets).collect(),
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::likeness::Likeness;

    #[test]
    fn a_plain_field_that_is_named_like_a_secret_is_hidden() {
        let paths = ["key", "tls.privatekey", "keyType", "passwordRef"];
        let hidden = paths.map(|path| Shown::of(&"hush").is_hidden_at(path));
        assert_eq!(hidden, [true, true, false, false]);
    }

    #[test]
    fn a_password_in_a_free_form_object_is_not_shown_and_matches_its_stars() {
        let sent = json!({"bmc": [{"host": "a", "ipmi_password": "hush"}]});
        let shown = abridged(&Shown::of(&sent).public());
        assert_eq!(
            shown,
            r#"{"bmc":[{"host":"a","ipmi_password":"[hidden]"}]}"#
        );

        let reply = |host: &str| json!({"bmc": [{"host": host, "ipmi_password": "******"}]});
        assert!(Likeness::EXACT.matches(&sent, &reply("a")));
        assert!(!Likeness::EXACT.matches(&sent, &reply("******")));
    }
}
