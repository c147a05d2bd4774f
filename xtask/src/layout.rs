//! Prints an [`Api`] as JSON with one field on a line, so that a change is a small diff.

use orc_scaffold::api::Api;
use serde_json::Value;

/// What a JSON value is part of, which decides where its lines break.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    /// The API, a resource or an operation: an entry on each line.
    Outline,
    /// An object's fields: one on each line.
    Fields,
    /// A field's schema: all on one line, but for the fields inside it.
    Schema,
}

/// The text of a file of facts.
pub fn print(api: &Api) -> serde_json::Result<String> {
    Ok(value(&serde_json::to_value(api)?, Level::Outline) + "\n")
}

fn value(node: &Value, level: Level) -> String {
    let (open, close, entries): (_, _, Vec<_>) = match node {
        Value::Array(items) => ('[', ']', items.iter().map(|item| value(item, level)).collect()),
        Value::Object(entries) => {
            let entry = |(key, node): (&String, _)| {
                format!("{}: {}", Value::from(key.as_str()), value(node, level.below(key)))
            };
            ('{', '}', entries.iter().map(entry).collect())
        }
        scalar => return scalar.to_string(),
    };
    if level == Level::Schema || entries.is_empty() {
        format!("{open}{}{close}", entries.join(", "))
    } else {
        format!("{open}\n  {}\n{close}", entries.join(",\n").replace('\n', "\n  "))
    }
}

impl Level {
    fn below(self, key: &str) -> Self {
        match (self, key) {
            (Self::Outline, "fields" | "response" | "filters") | (Self::Schema, "object") => {
                Self::Fields
            }
            (Self::Outline, _) => Self::Outline,
            (Self::Fields | Self::Schema, _) => Self::Schema,
        }
    }
}
