//! What secrets change about the replies, statuses and updates that tests expect.

use serde_json::{Value, json};

use super::values::{self, Values};
use super::wire;
use crate::stages::model::kind::{Input, Kind, Output, Source, WHOLE};

mod screening {
    include!("../../../embedded/runtime-src/secret_entries.rs");
}

/// Gives `remote` a value for each key of the output Secret, and returns that Secret's content.
pub fn put_into(kind: &Kind, remote: &mut Values) -> Values {
    let kept = Output::kept(&kind.outputs).into_iter().map(|(way, key)| {
        let secret = format!("the-{key}");
        put(remote, &way, &secret);
        (key.to_owned(), secret.into())
    });
    kept.collect()
}

/// Puts `text` into a reply, at the end of `way`.
pub fn put(reply: &mut Values, way: &[&Output], text: &str) {
    match way {
        [] => {}
        [last] => drop(reply.insert(last.wire.clone(), text.into())),
        [outer, rest @ ..] => {
            if let Value::Object(inner) = reply.entry(&outer.wire).or_insert_with(|| json!({})) {
                put(inner, rest, text);
            }
        }
    }
}

/// The part of an input's value on the wire that replies show.
pub fn compared(kind: &Kind, input: &Input, sent: &Value) -> Value {
    let mut value = sent.clone();
    kind.secrecy.unshown(&input.wire).iter().for_each(|path| remove(&mut value, path));
    value
}

/// Whether a controller that has no record of the `old` value sends the `new` one.
pub fn is_a_change(kind: &Kind, input: &Input, old: Option<Value>, new: &Value) -> bool {
    if kind.secrecy.unshown(&input.wire).is_empty() {
        return old.as_ref() != Some(new);
    }
    let seen = |value: &Value| compared(kind, input, &wire::value(input, value));
    let mut spec = Values::new();
    values::put(&mut spec, &input.name, new.clone());
    let mut set = values::set_inputs(std::slice::from_ref(input), &spec).into_iter();
    set.any(|(input, _)| matches!(input.source, Source::Secret { .. }))
        || (keep(&mut seen(new)) && old.as_ref().map(seen) != Some(seen(new)))
}

/// A `status.resource` of a document's kind without what is never filled, or is left empty.
pub fn filled(kind: &Kind, status: Values) -> Values {
    if !kind.conventions.are_inferred() {
        return status;
    }
    let mut status = Value::Object(status);
    kind.secrecy.unfilled.iter().for_each(|path| remove(&mut status, path));
    kind.secrecy.screened.iter().for_each(|path| screen(&mut status, path));
    let Value::Object(mut fields) = status else { return Values::new() };
    fields.retain(|_, field| field.is_string() || keep(field));
    fields
}

fn screen(value: &mut Value, path: &str) {
    let (outer, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        _ if path.is_empty() => screening::entries(value),
        Value::Array(items) => items.iter_mut().for_each(|item| screen(item, path)),
        _ => value.get_mut(outer).into_iter().for_each(|inner| screen(inner, rest)),
    }
}

fn remove(value: &mut Value, path: &str) {
    match (value, path.split_once('.')) {
        (value, _) if path == WHOLE => *value = Value::Null,
        (Value::Array(items), _) => items.iter_mut().for_each(|item| remove(item, path)),
        (Value::Object(fields), Some((outer, rest))) if !fields.contains_key(path) => {
            fields.get_mut(outer).into_iter().for_each(|inner| remove(inner, rest));
        }
        (Value::Object(fields), _) => drop(fields.shift_remove(path)),
        _ => {}
    }
}

/// Takes what is empty out of `value`, and says whether anything is left.
fn keep(value: &mut Value) -> bool {
    match value {
        Value::Array(items) => items.retain_mut(keep),
        Value::Object(fields) => fields.retain(|_, field| keep(field)),
        _ => {}
    }
    ![Value::Null, json!(""), json!([]), json!({})].contains(value)
}
