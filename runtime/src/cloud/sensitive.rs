//! Strings that may go to the cloud and nowhere else.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::redact;
pub(crate) use crate::redact::HIDDEN;

/// A shorter secret is part of other words and numbers by chance.
const LEAST_UNLIKELY_LENGTH: usize = 4;

thread_local! {
    /// The secrets serialised so far, while [`Sensitive::watch`] runs on this thread.
    static SERIALISED: RefCell<Option<Vec<Sensitive>>> = const { RefCell::new(None) };
}

/// A secret string. Serialising gives the text; `Debug` hides it.
#[derive(Clone)]
pub struct Sensitive(SecretString);

/// The secrets that one pass has read, or handed to a kind's code. Clones hold the same ones.
#[derive(Clone, Default)]
pub(crate) struct HandedOut(Arc<Mutex<Vec<Sensitive>>>);

impl Sensitive {
    /// Wraps `text`.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into().into())
    }

    /// The text itself.
    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    /// Whether the text is empty.
    pub fn is_empty(&self) -> bool {
        self.expose().is_empty()
    }

    /// Runs `serialise`, and also returns the secrets that it wrote out.
    ///
    /// Servers quote invalid input in their errors, and serde has no other way to tell which
    /// strings of a request must be kept out of the message.
    pub(crate) fn watch<T>(serialise: impl FnOnce() -> T) -> (T, Vec<Self>) {
        let outer = SERIALISED.replace(Some(Vec::new()));
        let result = serialise();
        (result, SERIALISED.replace(outer).unwrap_or_default())
    }

    /// Hides this secret wherever `text` has it, as it is or escaped for JSON or a form.
    pub(crate) fn hide_in(&self, text: &str) -> String {
        let secret = self.expose();
        if secret.is_empty() {
            return text.to_owned();
        }
        if secret.len() < LEAST_UNLIKELY_LENGTH && secret.chars().all(char::is_alphanumeric) {
            let words = text.split_inclusive(|c: char| !c.is_alphanumeric());
            let hidden = words.map(|word| match word.strip_prefix(secret) {
                Some(end) if !end.starts_with(char::is_alphanumeric) => format!("{HIDDEN}{end}"),
                _ => word.to_owned(),
            });
            return hidden.collect();
        }
        let in_json = |text: &str| {
            let quoted = Value::from(text).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        };
        let in_form = |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect();
        // A form may have JSON text in it, and a reply in JSON may quote that.
        let escaped = in_json(secret);
        let spellings = [
            in_form(&escaped),
            in_form(secret),
            in_json(&escaped),
            escaped,
            secret.to_owned(),
        ];
        let mut parts = vec![text];
        for spelling in &spellings {
            parts = parts
                .into_iter()
                .flat_map(|part| part.split(spelling.as_str()))
                .collect();
        }
        parts.join(HIDDEN)
    }

    /// Hides each of `secrets`, though one may be a part of another.
    pub(crate) fn hide_all_in<'a>(
        secrets: impl IntoIterator<Item = &'a Self>,
        text: &str,
    ) -> String {
        let mut secrets = Vec::from_iter(secrets);
        secrets.sort_by_key(|secret| Reverse(secret.expose().len()));
        let hide = |text: String, secret: &Self| secret.hide_in(&text);
        secrets.into_iter().fold(text.to_owned(), hide)
    }
}

impl HandedOut {
    /// Remembers `text`, and wraps it.
    pub fn add(&self, text: String) -> Sensitive {
        let (secret, mut known) = (Sensitive::new(text), self.0.lock());
        if !known.contains(&secret) {
            known.push(secret.clone());
        }
        secret
    }

    /// Hides them in `text`, and also the secrets that show by their form.
    pub fn hide_in(&self, text: &str) -> String {
        redact::text(&Sensitive::hide_all_in(&*self.0.lock(), text)).into_owned()
    }

    /// [`Self::hide_in`] for a body, which may also have a secret as the JSON that it spells, or
    /// under a telling name.
    pub fn hide_in_json(&self, body: &mut Value) {
        let spells_it = |secret: &Sensitive| {
            (body.is_object() || body.is_array())
                && secret.expose().parse::<Value>().is_ok_and(|it| it == *body)
        };
        if self.0.lock().iter().any(spells_it) {
            *body = HIDDEN.into();
        }
        match body {
            Value::String(text) => *text = self.hide_in(text),
            Value::Array(items) => items.iter_mut().for_each(|it| self.hide_in_json(it)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|it| self.hide_in_json(it));
                redact::mask_entries(fields);
            }
            _ => {}
        }
    }
}

impl Serialize for Sensitive {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SERIALISED.with_borrow_mut(|seen| {
            if let Some(seen) = seen {
                seen.push(self.clone());
            }
        });
        serializer.serialize_str(self.expose())
    }
}

impl<'de> Deserialize<'de> for Sensitive {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::new)
    }
}

impl PartialEq for Sensitive {
    fn eq(&self, other: &Self) -> bool {
        self.expose() == other.expose()
    }
}

impl Eq for Sensitive {}

impl fmt::Debug for Sensitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_as_a_form_spells_it() {
        let text = r#"bad: pin=a+%22b%26c, {"pin": "a \"b&c"}, lock=%22a+%5C%22b%26c%22"#;
        let hidden = r#"bad: pin=[hidden], {"pin": "[hidden]"}, lock=%22[hidden]%22"#;
        assert_eq!(Sensitive::new("a \"b&c").hide_in(text), hidden);
    }

    #[test]
    fn a_short_secret_is_hidden_only_as_a_word() {
        let hidden = Sensitive::new("no").hide_in("no: not a piano, tls=no");
        assert_eq!(hidden, "[hidden]: not a piano, tls=[hidden]");
    }
}
