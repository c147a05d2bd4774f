//! What a spec's values become in requests, worked out from the model alone.

use serde_json::{Value, json};

use super::values::{self, Values};
use crate::stages::api::Verb;
use crate::stages::config::Form;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Kind, Route, Source};

/// An input's value as replies would show it. An object `x` has the ID `x-id`.
pub fn value(input: &Input, in_spec: &Value) -> Value {
    converted(input, &values::out_of_form(input.form, in_spec))
}

fn converted(input: &Input, given: &Value) -> Value {
    match (&input.source, given) {
        (_, Value::Array(items)) => items.iter().map(|item| converted(input, item)).collect(),
        (Source::Reference(_), Value::String(name)) => format!("{name}-id").into(),
        (Source::Secret { key, .. }, Value::String(name)) => format!("{name}-{key}").into(),
        (_, Value::Number(number)) if holds_fractions(&input.shape) => number.as_f64().into(),
        (_, Value::Object(spec)) if input.shape.object().is_some() => {
            let fields = input.shape.fields().iter();
            fields
                .filter_map(|field| {
                    Some((&field.wire, value(field, values::get(spec, &field.name)?)))
                })
                .collect()
        }
        (_, Value::Object(map)) => {
            map.iter().map(|(key, value)| (key, converted(input, value))).collect()
        }
        _ => given.clone(),
    }
}

fn holds_fractions(shape: &Shape<Input>) -> bool {
    match shape {
        Shape::List(list) => holds_fractions(&list.item),
        Shape::Map(value) => holds_fractions(value),
        shape => matches!(shape, Shape::Number(_)),
    }
}

/// Puts a [`value`] into a request's fields.
pub fn put(body: &mut Values, name: &str, input: &Input, value: Value) {
    match value {
        Value::Object(entries) if input.flatten => body.extend(entries),
        Value::Array(ids) if input.form == Some(Form::IdObjects) => {
            body.insert(name.to_owned(), ids.iter().map(|id| json!({ "id": id })).collect());
        }
        value => drop(body.insert(name.to_owned(), value)),
    }
}

/// The body of a create, if it has one.
pub fn create_body(kind: &Kind, mut fields: Values) -> Option<Value> {
    let collection = &kind.collection;
    if collection.create_verb == Verb::Put {
        fields.shift_remove(&collection.id_field);
        return Some(request(kind, fields)).filter(|body| *body != json!({}));
    }
    Some(match collection.create_in_list {
        true => wrapped(&collection.list_key, json!([fields])),
        false => request(kind, fields),
    })
}

/// The body of an update that makes `changes`. `current` gives the fields that it must repeat.
pub fn update_body(kind: &Kind, changes: &[(&Input, Value)], current: &Values) -> Option<Value> {
    let mut body = Values::new();
    for (input, new) in changes {
        if let Some(Route::Body(name)) = input.route() {
            put(&mut body, name, input, value(input, new));
        }
    }
    if body.is_empty() {
        return None;
    }
    for field in &kind.collection.update_repeats {
        if let Some(value) = current.get(field) {
            body.entry(field).or_insert_with(|| value.clone());
        }
    }
    for (field, place) in &kind.collection.update_echoes {
        if let Some(value) =
            place.split_once('.').and_then(|(outer, inner)| current.get(outer)?.get(inner))
        {
            body.entry(field).or_insert_with(|| value.clone());
        }
    }
    if kind.collection.json_patch.is_none() {
        return Some(request(kind, body));
    }
    body.sort_keys();
    let pointer = |name: &str| format!("/{}", name.replace('~', "~0").replace('/', "~1"));
    Some(
        body.into_iter()
            .map(|(name, value)| json!({ "op": "add", "path": pointer(&name), "value": value }))
            .collect(),
    )
}

/// The body that carries `fields`.
fn request(kind: &Kind, fields: Values) -> Value {
    let collection = &kind.collection;
    let Some(object) = &collection.object_type else {
        return if collection.bare_requests {
            fields.into()
        } else {
            wrapped(&collection.envelope, fields.into())
        };
    };
    let mut body = json!({ "apiVersion": object.api_version, "kind": object.kind, "spec": {} });
    for (name, value) in fields {
        let part = if ["name", "labels"].contains(&name.as_str()) { "metadata" } else { "spec" };
        body[part][name.trim_start_matches("spec:")] = value;
    }
    body
}

/// `value` under a dotted key, if there is one.
pub fn wrapped(key: &Option<String>, value: Value) -> Value {
    key.iter().flat_map(|key| key.rsplit('.')).fold(value, |value, key| json!({ key: value }))
}
