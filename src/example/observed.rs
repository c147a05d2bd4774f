//! The type that all the values of one field have in common.

use std::fmt;

use indexmap::IndexMap;
use serde_json::Value;

/// Objects further down than this are left untyped.
const MAX_DEPTH: usize = 6;

/// Fields whose keys are the user's to choose, by the last word of their names.
const FREE_FORM: [&str; 11] = [
    "config",
    "extra",
    "headers",
    "info",
    "labels",
    "meta",
    "metadata",
    "options",
    "parameters",
    "properties",
    "specs",
];

/// A type, as far as values show it.
#[derive(Debug, Clone, PartialEq)]
pub enum Observed {
    /// There were only nulls, or no values at all.
    Nothing,
    String,
    Integer,
    Number,
    Boolean,
    List(Box<Self>),
    /// An object whose keys look like fields.
    Object(IndexMap<String, Self>),
    /// An object with keys of any sort.
    Map,
    /// The values have different types.
    Any,
}

impl Observed {
    /// The type of the field `name`, which has `value`.
    pub fn of(name: &str, value: &Value, depth: usize) -> Self {
        match value {
            Value::Null => Self::Nothing,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_i64() => Self::Integer,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) | Value::Object(_) if depth >= MAX_DEPTH => Self::Any,
            Value::Array(items) => {
                let items = items.iter().map(|item| match Self::of(name, item, depth + 1) {
                    Self::List(_) => Self::Any,
                    other => other,
                });
                Self::List(Box::new(items.fold(Self::Nothing, Self::and)))
            }
            Value::Object(fields) => {
                let is_free = crate::naming::words(name)
                    .last()
                    .is_some_and(|it| FREE_FORM.contains(&it.as_str()));
                if is_free || !fields.keys().all(|key| is_field(key)) {
                    return Self::Map;
                }
                let field =
                    |(key, value): (&String, _)| (key.clone(), Self::of(key, value, depth + 1));
                Self::Object(fields.iter().map(field).collect())
            }
        }
    }

    /// The type that admits the values of both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, known) | (known, Self::Nothing) => known,
            (Self::Integer, Self::Number) | (Self::Number, Self::Integer) => Self::Number,
            (Self::List(a), Self::List(b)) => Self::List(Box::new(a.and(*b))),
            (Self::Object(mut fields), Self::Object(more)) => {
                for (key, ty) in more {
                    let known = fields.entry(key).or_insert(Self::Nothing);
                    *known = std::mem::replace(known, Self::Nothing).and(ty);
                }
                Self::Object(fields)
            }
            (Self::Map, Self::Object(_)) | (Self::Object(_), Self::Map) => Self::Map,
            (a, b) if a == b => a,
            _ => Self::Any,
        }
    }

    /// Whether it has room for the values of `other`, whatever those turn out to be.
    pub fn admits(&self, other: &Self) -> bool {
        self.clone().and(other.clone()) == *self
    }

    /// Whether its name is a guess.
    pub fn is_unknown(&self) -> bool {
        match self {
            Self::List(item) => item.is_unknown(),
            other => *other == Self::Nothing,
        }
    }

    /// The fields of this object, or of the objects in this list.
    pub fn fields(&self) -> Option<&IndexMap<String, Self>> {
        match self {
            Self::Object(fields) => Some(fields),
            Self::List(item) => item.fields(),
            _ => None,
        }
    }
}

/// Whether `key` could name a field, both in a dotted path and in a CRD.
pub fn is_field(key: &str) -> bool {
    key.len() <= 64
        && key.trim_start_matches(['_', '@']).starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-:@".contains(c))
}

/// Its name in `orc.toml`.
impl fmt::Display for Observed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nothing | Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::List(item) => return write!(f, "list of {item}"),
            Self::Object(_) | Self::Map => "object",
            Self::Any => "any",
        })
    }
}
