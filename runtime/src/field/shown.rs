//! Values as they are compared, and as messages show them.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::cloud::Sensitive;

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
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_secret {
            return f.write_str("a secret");
        }
        let text = self.value.to_string();
        match text.char_indices().nth(SHOWN_LENGTH) {
            Some((end, _)) => write!(f, "{}...", &text[..end]),
            None => f.write_str(&text),
        }
    }
}
