//! Reduces a description's schemas to what a structural schema accepts.

use indexmap::IndexSet;
use serde_json::Value;

use super::limits::text;
use crate::naming::{self, Scope};
use crate::stages::api::{Limits, Schema, Type};
use crate::stages::config::Form;
use crate::stages::model::kind::Input;
use crate::stages::model::kind::shape::{self, Enum, Shape};

/// The shape of a value in a spec, unless it is a list or an object with known keys. Its limits
/// are still all of the description's: [`super::limits`] reduces them.
pub fn written<F>(schema: &Schema, type_name: impl FnOnce() -> String) -> Shape<F> {
    let limits = &schema.limits;
    match &schema.ty {
        Type::String if limits.values.iter().any(Value::is_string) => {
            let mut names = Scope::default();
            let values: IndexSet<_> = limits.values.iter().filter_map(Value::as_str).collect();
            let variant = |value: &str| (value.to_owned(), names.claim(naming::rust_type(value)));
            Shape::Enum(Enum {
                type_name: type_name(),
                variants: values.into_iter().map(variant).collect(),
            })
        }
        Type::String => Shape::String(Limits {
            format: limits.format.clone(),
            pattern: limits.pattern.clone(),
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
        Type::List(item) => shape::list(plain(item)),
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
    let stated = limits.minimum.iter().chain(&limits.maximum);
    let mut stated = stated.chain(limits.values.iter().filter_map(Value::as_number));
    let narrow = f64::from(i32::MIN)..=f64::from(i32::MAX);
    match limits.format.as_deref() {
        _ if !stated.all(|n| n.as_f64().is_some_and(|n| narrow.contains(&n))) => "int64",
        Some(format @ ("int32" | "int64")) => format,
        _ if bounded || listed => "int32",
        _ => "int64",
    }
    .to_owned()
}

/// Whether `value` keeps to the limits of this shape.
pub fn is_within_limits<F>(shape: &Shape<F>, value: &Value) -> bool {
    fn between<T: PartialOrd>(least: Option<T>, size: T, most: Option<T>) -> bool {
        least.is_none_or(|least| least <= size) && most.is_none_or(|most| size <= most)
    }
    match (shape, value) {
        (Shape::String(limits), Value::String(given)) => text::fits(limits, given),
        (Shape::Integer(limits) | Shape::Number(limits), Value::Number(number)) => {
            let bound = |n: &Option<serde_json::Number>| n.as_ref().map(serde_json::Number::as_f64);
            between(bound(&limits.minimum), number.as_f64(), bound(&limits.maximum))
                && (limits.values.is_empty()
                    || limits.values.iter().any(|v| v.as_f64() == number.as_f64()))
        }
        (Shape::List(list), Value::Array(items)) => {
            between(list.min_items, items.len() as u64, list.max_items)
                && items.iter().all(|item| is_within_limits(&list.item, item))
                && (!list.set || items.iter().collect::<IndexSet<_>>().len() == items.len())
        }
        _ => true,
    }
}

/// Whether a CRD takes `value` for a field of this shape, down to the fields of its objects. Limits
/// count only for the values that `is_final` picks.
pub fn is_valid(shape: &Shape<Input>, value: &Value, is_final: &dyn Fn(&Value) -> bool) -> bool {
    let fields = shape.fields();
    let is_field_valid = |object: &Value, field: &Input| match field
        .name
        .keys()
        .try_fold(object, |value, key| value.get(key))
    {
        Some(_) if field.form.is_some_and(Form::is_of_crd) => true,
        Some(value) => is_valid(&field.shape, value, is_final),
        None => !field.required,
    };
    let is_known = |key: &String| fields.iter().any(|field| field.name.keys().next() == Some(key));
    let is_object_valid = |object: &Value| {
        object.as_object().is_some_and(|object| object.keys().all(is_known))
            && fields.iter().all(|field| is_field_valid(object, field))
    };
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let is_number = matches!(shape, Shape::Integer(_)) && *value == "{number}" && !is_final(value);
    (is_number || admits(shape, value))
        && (!is_final(value) || is_within_limits(shape, value))
        && (fields.is_empty() || items.iter().all(is_object_valid))
}
