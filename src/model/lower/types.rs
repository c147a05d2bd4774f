//! Reduces a description's schemas to what a structural schema accepts.

use serde_json::Value;

use crate::naming::{self, Scope};
use crate::stages::api::{Limits, Schema, Type};
use crate::stages::model::kind::shape::{Enum, Shape};

/// The string formats that the API server checks. Its `hostname` refuses names such as `web-1`.
const FORMATS: &[&str] = &[
    "byte",
    "cidr",
    "date",
    "date-time",
    "duration",
    "email",
    "ipv4",
    "ipv6",
    "mac",
    "uri",
    "uuid",
];

/// What Go's regular expressions lack and Rust's have.
const NOT_RE2: &[&str] = &["\\u", "\\U"];

/// Longer patterns are tables of characters, and useless in an error message.
const MAX_PATTERN: usize = 200;

/// The shape of a value in a spec, unless it is a list or an object with known keys.
pub fn written<F>(schema: &Schema, type_name: impl FnOnce() -> String) -> Shape<F> {
    let limits = &schema.limits;
    match &schema.ty {
        Type::String if limits.values.iter().any(Value::is_string) => {
            let mut names = Scope::default();
            let mut values: Vec<_> = limits.values.iter().filter_map(Value::as_str).collect();
            values.dedup();
            let variant = |value: &str| (value.to_owned(), names.claim(naming::rust_type(value)));
            Shape::Enum(Enum {
                type_name: type_name(),
                variants: values.into_iter().map(variant).collect(),
            })
        }
        Type::String => Shape::String(Limits {
            format: limits.format.clone().filter(|format| FORMATS.contains(&format.as_str())),
            pattern: limits.pattern.clone().filter(|pattern| is_usable(pattern)),
            min_length: limits.min_length.filter(|length| *length > 0),
            max_length: limits.max_length,
            ..Limits::default()
        }),
        Type::Integer => {
            Shape::Integer(Limits { format: Some(width(limits)), ..numeric(limits, Value::is_i64) })
        }
        Type::Number => Shape::Number(numeric(limits, Value::is_number)),
        _ => plain(schema),
    }
}

/// The shape of a value with no limits and no named types. A status is never tighter than this.
pub fn plain<F>(schema: &Schema) -> Shape<F> {
    match &schema.ty {
        Type::String => Shape::String(Limits::default()),
        Type::Integer => {
            Shape::Integer(Limits { format: Some(width(&schema.limits)), ..Limits::default() })
        }
        Type::Number => Shape::Number(Limits::default()),
        Type::Boolean => Shape::Boolean,
        Type::List(item) => crate::stages::model::kind::shape::list(plain(item)),
        Type::Map(value) => Shape::Map(Box::new(plain(value))),
        Type::Object(_) => Shape::Map(Box::new(Shape::Any)),
        Type::Any => Shape::Any,
    }
}

/// The shape of an object's name.
pub fn object_name<F>() -> Shape<F> {
    Shape::String(Limits { min_length: Some(1), max_length: Some(253), ..Limits::default() })
}

/// Whether `value` has this shape, as far as types and enums go.
pub fn admits<F>(shape: &Shape<F>, value: &Value) -> bool {
    match (shape, value) {
        (Shape::Enum(choices), Value::String(text)) => {
            choices.variants.iter().any(|(v, _)| v == text)
        }
        (Shape::Integer(limits), Value::Number(number)) => number
            .as_i64()
            .is_some_and(|n| limits.format.as_deref() != Some("int32") || i32::try_from(n).is_ok()),
        (Shape::List(list), Value::Array(items)) => {
            items.iter().all(|item| admits(&list.item, item))
        }
        (Shape::Map(inner), Value::Object(map)) => map.values().all(|value| admits(inner, value)),
        (Shape::String(_), Value::String(_))
        | (Shape::Number(_), Value::Number(_))
        | (Shape::Boolean, Value::Bool(_))
        | (Shape::Object(_), Value::Object(_))
        | (Shape::Any, _) => true,
        _ => false,
    }
}

fn numeric(limits: &Limits, is_valid: fn(&Value) -> bool) -> Limits {
    Limits {
        values: limits.values.iter().filter(|value| is_valid(value)).cloned().collect(),
        minimum: limits.minimum.clone(),
        maximum: limits.maximum.clone(),
        ..Limits::default()
    }
}

fn width(limits: &Limits) -> String {
    let fits =
        |number: &serde_json::Number| number.as_i64().is_some_and(|n| i32::try_from(n).is_ok());
    let bounded =
        limits.maximum.as_ref().is_some_and(fits) && limits.minimum.as_ref().is_none_or(fits);
    let listed =
        !limits.values.is_empty() && limits.values.iter().all(|v| v.as_number().is_some_and(fits));
    match limits.format.as_deref() {
        Some(format @ ("int32" | "int64")) => format,
        _ if bounded || listed => "int32",
        _ => "int64",
    }
    .to_owned()
}

/// Whether the API server can check `pattern`.
pub fn is_usable(pattern: &str) -> bool {
    pattern.len() <= MAX_PATTERN
        && !NOT_RE2.iter().any(|syntax| pattern.contains(syntax))
        && regex_lite::Regex::new(pattern).is_ok()
}

/// Whether `value` keeps to the bounds, lengths and pattern of this shape.
pub fn is_within_limits<F>(shape: &Shape<F>, value: &Value) -> bool {
    fn between<T: PartialOrd>(least: Option<T>, size: T, most: Option<T>) -> bool {
        least.is_none_or(|least| least <= size) && most.is_none_or(|most| size <= most)
    }
    match (shape, value) {
        (Shape::String(limits), Value::String(text)) => {
            let pattern = limits.pattern.as_ref().and_then(|p| regex_lite::Regex::new(p).ok());
            between(limits.min_length, text.chars().count() as u64, limits.max_length)
                && pattern.is_none_or(|pattern| pattern.is_match(text))
        }
        (Shape::Integer(limits) | Shape::Number(limits), Value::Number(number)) => {
            let bound = |n: &Option<serde_json::Number>| n.as_ref().map(serde_json::Number::as_f64);
            between(bound(&limits.minimum), number.as_f64(), bound(&limits.maximum))
                && (limits.values.is_empty()
                    || limits.values.iter().any(|v| v.as_f64() == number.as_f64()))
        }
        (Shape::List(list), Value::Array(items)) => {
            between(list.min_items, items.len() as u64, list.max_items)
                && items.iter().all(|item| is_within_limits(&list.item, item))
        }
        _ => true,
    }
}
