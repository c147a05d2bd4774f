//! Which values of an example may be copied into `orc.toml`, and from there into tests and samples.
//!
//! An example may come from a live cloud, so a value stays out unless it is plainly harmless.

use serde::Serialize;
use serde_json::Value;

use crate::naming;
use crate::secret_names::hints_at_a_secret;

/// The longest text that is copied. Choices, addresses and sizes are shorter.
const MAX_LENGTH: usize = 48;

/// Whether `value`, at the dotted `path`, says something, is no secret, and suits any other cloud.
pub fn is_fit(path: &str, value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(_) => true,
        Value::Number(_) => !is_telling(path),
        Value::String(text) => !is_telling(path) && is_plain(text),
        Value::Array(items) => !items.is_empty() && items.iter().all(|item| is_fit(path, item)),
        Value::Object(fields) => {
            let mut given = fields.iter().filter(|(_, value)| !value.is_null()).peekable();
            given.peek().is_some() && given.all(|(key, it)| is_fit(&format!("{path}.{key}"), it))
        }
    }
}

pub fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    let mut text = String::new();
    value.serialize(toml::ser::ValueSerializer::new(&mut text)).ok()?;
    text.parse().ok()
}

fn is_telling(name: &str) -> bool {
    hints_at_a_secret(name) || naming::words(name).iter().any(|word| word == "pin")
}

/// Whether `text` is like a choice, a name or an address, and unlike an ID or a token.
fn is_plain(text: &str) -> bool {
    let is_random = |run: &str| run.len() >= 16 && run.contains(|c: char| c.is_ascii_digit());
    let hex_digits = text.chars().filter(char::is_ascii_hexdigit).count();
    (1..=MAX_LENGTH).contains(&text.len())
        && text.chars().all(|c| c.is_alphanumeric() || " .,:/_-+*".contains(c))
        && !text.split(|c: char| !c.is_alphanumeric()).any(is_random)
        && !text.contains("://")
        && hex_digits < 32
        // As in `{"name": "DB_PASSWORD", "value": …}`, where all of the list is left out.
        && !is_telling(text)
}
