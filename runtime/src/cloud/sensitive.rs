//! Strings that may go to the cloud and nowhere else.

use std::cell::RefCell;
use std::fmt;

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What is shown in place of a secret.
pub(crate) const HIDDEN: &str = "[hidden]";

thread_local! {
    /// The secrets serialised so far, while [`Sensitive::watch`] runs on this thread.
    static SERIALISED: RefCell<Option<Vec<Sensitive>>> = const { RefCell::new(None) };
}

/// A secret string. Serialising gives the text; `Debug` hides it.
#[derive(Clone)]
pub struct Sensitive(SecretString);

impl Sensitive {
    /// Wraps `text`.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into().into())
    }

    /// The text itself.
    pub fn expose(&self) -> &str {
        self.0.expose_secret()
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

    /// Hides this secret wherever `text` has it, whether as it is or escaped for JSON.
    pub(crate) fn hide_in(&self, text: &str) -> String {
        let secret = self.expose();
        if secret.is_empty() {
            return text.to_owned();
        }
        let quoted = serde_json::Value::from(secret).to_string();
        let escaped = &quoted[1..quoted.len() - 1];
        let parts = text.split(escaped).map(|part| part.replace(secret, HIDDEN));
        parts.collect::<Vec<_>>().join(HIDDEN)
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
