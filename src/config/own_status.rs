//! What a kind's own code shows in the status and in columns, and what wakes that code.

use serde::{Deserialize, Serialize};

use super::FieldType;

/// A field directly under `status`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// Its type.
    #[serde(rename = "type")]
    pub ty: FieldType,
    /// What it means.
    pub doc: String,
}

/// A condition beside `Available` and `Progressing`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// What it means.
    pub doc: String,
}

/// A column of `kubectl get`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "WrittenColumn"))]
#[serde(try_from = "WrittenColumn")]
pub struct Column {
    /// Its heading.
    pub name: String,
    /// What it shows.
    pub shows: Shown,
}

/// What a column shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shown {
    /// A field of replies, by its dotted wire path.
    Field(String),
    /// One of the kind's `notes`.
    Note(String),
    /// Whether one of its `conditions` holds.
    Condition(String),
}

/// A kind of object that hooks may read and be woken by. Secrets need no setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Watched {
    ConfigMap,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct WrittenColumn {
    name: String,
    field: Option<String>,
    note: Option<String>,
    condition: Option<String>,
}

impl TryFrom<WrittenColumn> for Column {
    type Error = &'static str;

    fn try_from(written: WrittenColumn) -> Result<Self, Self::Error> {
        let shows = match (written.field, written.note, written.condition) {
            (Some(field), None, None) => Shown::Field(field),
            (None, Some(note), None) => Shown::Note(note),
            (None, None, Some(condition)) => Shown::Condition(condition),
            _ => return Err("a column needs one of `field`, `note` and `condition`, and no more"),
        };
        Ok(Self { name: written.name, shows })
    }
}
