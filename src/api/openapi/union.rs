//! Folds the forms that a value may take into the one type that a structural schema allows.

use std::cmp::{max_by, min_by};
use std::mem::discriminant;

use indexmap::IndexSet;

use super::parts::compare;
use crate::stages::api::{Fields, Limits, Schema, Type};

/// One form that a value may take.
pub enum Alternative {
    Null,
    Value(Box<Schema>),
}

/// Who writes a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// We do, so we may keep to one of the forms that the server accepts.
    Request,
    /// The server does, in any of its forms.
    Reply,
}

/// The narrowest schema that covers the `alternatives`, less strings that spell another of them.
pub fn union(alternatives: Vec<Alternative>, direction: Direction) -> Schema {
    let mut nullable = false;
    let mut groups: Vec<Vec<Schema>> = Vec::new();
    for alternative in alternatives {
        let Alternative::Value(schema) = alternative else {
            nullable = true;
            continue;
        };
        nullable |= schema.nullable;
        match groups.iter_mut().find(|group| alike(&group[0].ty, &schema.ty)) {
            Some(group) => group.push(*schema),
            None => groups.push(vec![*schema]),
        }
    }
    let mut by_type: Vec<_> = groups.into_iter().map(|group| widen_all(group, direction)).collect();
    if by_type.len() == 2 && by_type.iter().any(|schema| replaces_string(&schema.ty, direction)) {
        by_type.retain(|schema| schema.ty != Type::String);
    }
    let schema = <[Schema; 1]>::try_from(by_type).map_or_else(|_| Schema::default(), |[only]| only);
    Schema { nullable, ..schema }
}

/// Whether "this or a string" is best read as this: `"true"` and `"5"` are only spellings.
fn replaces_string(ty: &Type, direction: Direction) -> bool {
    match ty {
        Type::Boolean | Type::Integer | Type::Number => true,
        Type::List(_) | Type::Object(_) | Type::Map(_) => direction == Direction::Request,
        Type::String | Type::Any => false,
    }
}

fn alike(a: &Type, b: &Type) -> bool {
    matches!(
        (a, b),
        (Type::Integer | Type::Number, Type::Integer | Type::Number)
            | (Type::Object(_) | Type::Map(_), Type::Object(_) | Type::Map(_))
    ) || discriminant(a) == discriminant(b)
}

/// Folds by halves: one at a time, a long `oneOf` of constants would take quadratic time.
fn widen_all(mut group: Vec<Schema>, direction: Direction) -> Schema {
    if group.len() < 2 {
        return group.pop().unwrap_or_default();
    }
    let rest = group.split_off(group.len() / 2);
    widen(widen_all(group, direction), widen_all(rest, direction), direction)
}

/// Covers two schemas whose types are [`alike`].
fn widen(a: Schema, b: Schema, direction: Direction) -> Schema {
    let both =
        |a, b| Box::new(union(vec![Alternative::Value(a), Alternative::Value(b)], direction));
    let ty = match (a.ty, b.ty) {
        (Type::List(a), Type::List(b)) => Type::List(both(a, b)),
        (Type::Map(a), Type::Map(b)) => Type::Map(both(a, b)),
        (Type::Object(a), Type::Object(b)) => Type::Object(widen_fields(a, b, direction)),
        (Type::Object(_) | Type::Map(_), _) => Type::Map(Box::default()),
        (_, Type::Number) => Type::Number,
        (ty, _) => ty,
    };
    Schema {
        ty,
        required: false,
        nullable: a.nullable || b.nullable,
        read_only: a.read_only && b.read_only,
        write_only: a.write_only && b.write_only,
        default: same(a.default, b.default),
        description: a.description.or(b.description),
        example: a.example.or(b.example),
        limits: widen_limits(a.limits, b.limits),
    }
}

/// The fields of either object. Only those that both require stay required.
fn widen_fields(mut fields: Fields, others: Fields, direction: Direction) -> Fields {
    for (name, field) in &mut fields {
        field.required &= others.get(name).is_some_and(|other| other.required);
    }
    for (name, other) in others {
        match fields.get_mut(&name) {
            Some(field) => {
                let required = field.required;
                let forms =
                    [std::mem::take(field), other].map(|form| Alternative::Value(Box::new(form)));
                *field = Schema { required, ..union(forms.into(), direction) };
            }
            None => {
                fields.insert(name, Schema { required: false, ..other });
            }
        }
    }
    fields
}

fn widen_limits(a: Limits, b: Limits) -> Limits {
    let least = |a: Option<u64>, b| a.zip(b).map(|(a, b)| a.min(b));
    let most = |a: Option<u64>, b| a.zip(b).map(|(a, b)| a.max(b));
    let closed = !a.values.is_empty() && !b.values.is_empty();
    let values: IndexSet<_> = a.values.into_iter().chain(b.values).filter(|_| closed).collect();
    Limits {
        format: same(a.format, b.format),
        values: values.into_iter().collect(),
        minimum: a.minimum.zip(b.minimum).map(|(a, b)| min_by(a, b, compare)),
        maximum: a.maximum.zip(b.maximum).map(|(a, b)| max_by(a, b, compare)),
        min_length: least(a.min_length, b.min_length),
        max_length: most(a.max_length, b.max_length),
        pattern: same(a.pattern, b.pattern),
        min_items: least(a.min_items, b.min_items),
        max_items: most(a.max_items, b.max_items),
    }
}

fn same<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<T> {
    if a == b { a } else { None }
}
