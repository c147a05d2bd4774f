//! The objects inside a body, each with the way to it.

use super::ids::is_id_word;
use crate::naming;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::{Holder, Place};

/// Keys that are about a message, and not about what it carries.
const ABOUT_THE_MESSAGE: &[&str] = &[
    "error",
    "errors",
    "links",
    "message",
    "messages",
    "meta",
    "request_id",
    "success",
    "truncated",
    "warnings",
];

/// How many keys deep an object is looked for.
const DEPTH: usize = 2;

/// Every object of `body` that a [`Place`] leads to, the outer ones first.
pub fn objects(body: &Schema) -> Vec<(Place, &Fields)> {
    let mut found = Vec::new();
    let mut level = vec![(String::new(), body)];
    for _ in 0..=DEPTH {
        let mut next = Vec::new();
        for (outer, schema) in level {
            let place = |holder, inner| Place::new(Some(&outer), holder, inner);
            match &schema.ty {
                Type::Object(fields) => {
                    found.push((place(Holder::Itself, None), fields));
                    let below = |key: &str| {
                        if outer.is_empty() { key.to_owned() } else { format!("{outer}.{key}") }
                    };
                    next.extend(payload(fields).map(|(key, field)| (below(key), field)));
                }
                Type::List(item) => {
                    found.extend(object(item).map(|fields| match wrapped(fields) {
                        Some((key, inner)) => (place(Holder::List, Some(key)), inner),
                        None => (place(Holder::List, None), fields),
                    }))
                }
                _ => {}
            }
        }
        level = next;
    }
    found
}

/// The fields of `schema`, if it is an object that has any.
pub fn object(schema: &Schema) -> Option<&Fields> {
    match &schema.ty {
        Type::Object(fields) if !fields.is_empty() => Some(fields),
        _ => None,
    }
}

/// The fields that carry something, and whose keys can be part of a [`Place`].
pub fn payload(fields: &Fields) -> impl Iterator<Item = (&str, &Schema)> {
    fields.iter().map(|(key, field)| (key.as_str(), field)).filter(|(key, field)| {
        // The resources may be messages themselves.
        let has_id = |item: &Fields| item.keys().any(|name| is_id_word(name));
        let are_resources =
            matches!(&field.ty, Type::List(item) if object(item).is_some_and(has_id));
        (!ABOUT_THE_MESSAGE.contains(key) || (*key == "messages" && are_resources))
            && !key.ends_with("_links")
            && !key.is_empty()
            && !key.contains(['.', '[', ']', '{', '}'])
    })
}

/// The only key that carries something, if that is an object.
pub fn wrapped(fields: &Fields) -> Option<(&str, &Fields)> {
    let mut payload = payload(fields);
    let (key, field) = payload.next().filter(|_| payload.next().is_none())?;
    Some((key, object(field)?))
}

/// Whether replies may have under `key` what a request was sent bare.
pub fn wraps_a_request(key: &str) -> bool {
    ["attributes", "config", "properties", "spec"].contains(&naming::folded(key).as_str())
}

/// How many names `fields` and `others` share, in any spelling.
pub fn overlap(fields: &Fields, others: &Fields) -> usize {
    let names =
        std::collections::HashSet::<_>::from_iter(others.keys().map(|it| naming::folded(it)));
    fields.keys().filter(|name| names.contains(&naming::folded(name))).count()
}

/// The field whose name is `name` in some spelling.
pub fn spelling<'a>(fields: &'a Fields, name: &str) -> Option<(&'a String, &'a Schema)> {
    let folded = naming::folded(name);
    fields
        .get_key_value(name)
        .or_else(|| fields.iter().find(|(key, _)| naming::folded(key) == folded))
}
