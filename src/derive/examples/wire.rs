//! What a spec's values become in requests, worked out from the model alone.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::object::Object;
use super::values::{self, Values};
use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::config::{Encoding, Form, Holder, Method, Normalize, Place};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Kind, Operation, Route, Source};

/// A request.
#[derive(Debug, Clone)]
pub struct Call {
    /// Its method.
    pub method: Method,
    /// Its path.
    pub path: String,
    /// Its query.
    pub query: Vec<(String, String)>,
    /// The media type of its body, unless that is plain JSON.
    pub content_type: Option<String>,
    /// Its body.
    pub body: Option<Value>,
}

impl Call {
    /// `operation` on the resource `id`, with no fields. Each parent is `parent-id`.
    pub fn of(kind: &Kind, operation: &Operation, id: &str) -> Self {
        Self {
            method: operation.method,
            path: filled(kind, &operation.path, &escaped(id)),
            query: operation
                .query
                .iter()
                .map(|(name, it)| (name.clone(), filled(kind, it, id)))
                .collect(),
            content_type: None,
            body: operation.body.as_ref().and_then(|body| {
                let quoted = Value::from(id).to_string();
                filled(kind, body, &quoted[1..quoted.len() - 1]).parse().ok()
            }),
        }
    }

    /// With what the `current` resource has for each `{.field}` of its query.
    pub fn with_read(mut self, current: &Values) -> Self {
        self.query.retain_mut(|(_, value)| {
            let Some(path) = naming::field_as_read(value) else { return true };
            let found =
                FieldPath::new(path).find(current, |it, name| it.get(name), Value::as_object);
            found.map(text).map(|found| *value = found).is_some()
        });
        self
    }

    /// With its JSON body in `encoding`. A form is an object of texts, with a list for a repeated key.
    fn encoded(self, encoding: Encoding) -> Self {
        let Some(Value::Object(fields)) = self.body.as_ref().filter(|_| encoding != Encoding::Json)
        else {
            return self;
        };
        let form = fields.iter().flat_map(|(key, value)| match (encoding, value) {
            (Encoding::DeepForm, _) => bracketed(key.clone(), value),
            (_, Value::Array(items)) if items.len() < 2 => {
                vec![(key.clone(), items.first().map_or("".into(), in_form))]
            }
            (_, Value::Array(items)) => vec![(key.clone(), items.iter().map(in_form).collect())],
            _ => vec![(key.clone(), in_form(value))],
        });
        let content_type = Some("application/x-www-form-urlencoded".to_owned());
        Self { content_type, body: Some(form.collect()), ..self }
    }
}

/// The keys and texts of a deep form that has `value` under `key`.
fn bracketed(key: String, value: &Value) -> Vec<(String, Value)> {
    let inside = |name: &dyn std::fmt::Display, value| bracketed(format!("{key}[{name}]"), value);
    let pairs: Vec<_> = match value {
        Value::Object(fields) => fields.iter().flat_map(|(name, it)| inside(name, it)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(n, it)| inside(&n, it)).collect()
        }
        single => return vec![(key, in_form(single))],
    };
    if pairs.is_empty() { vec![(key, "".into())] } else { pairs }
}

fn in_form(value: &Value) -> Value {
    let mut value = value.clone();
    value.sort_all_objects();
    if value.is_null() { String::new() } else { text(&value) }.into()
}

/// `path` for the resource `id`. Each parent is `parent-id`.
pub fn filled(kind: &Kind, path: &str, id: &str) -> String {
    let parents = kind.collection.parents.iter();
    parents
        .fold(path.to_owned(), |path, parent| path.replace(&format!("{{{parent}}}"), "parent-id"))
        .replace("{id}", id)
}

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
                    let given = value(field, values::get(spec, &field.name)?);
                    Some((&field.wire, as_sent(field, given)))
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
        value => drop(body.insert(name.to_owned(), as_sent(input, value))),
    }
}

fn as_sent(input: &Input, value: Value) -> Value {
    match value {
        Value::Array(ids) if input.form == Some(Form::IdObjects) => {
            ids.iter().map(|id| json!({ "id": id })).collect()
        }
        value => value,
    }
}

/// The create that carries `fields`, and makes the resource `id`.
pub fn create(kind: &Kind, create: &Operation, mut fields: Values, id: &str) -> Call {
    let collection = &kind.collection;
    if create.has_id() && !create.id_in_body {
        fields.shift_remove(&collection.id_field);
    }
    let mut call = Call::of(kind, create, id);
    if kind.is_named_in_address() {
        let name = fields.shift_remove("name").as_ref().map(text).unwrap_or_default();
        call.path = call.path.replace("{name}", &name);
        call.query.iter_mut().for_each(|(_, value)| *value = value.replace("{name}", &name));
    }
    for field in create.fields_in_path() {
        let value = fields.shift_remove(field).as_ref().map(text).unwrap_or_default();
        call.path = call.path.replace(&format!("{{.{field}}}"), &escaped(&value));
    }
    if create.body.is_some() || create.method == Method::Get {
        return call;
    }
    let beside = collection.beside_envelope.iter().filter_map(|it| fields.shift_remove_entry(it));
    let beside: Values = beside.collect();
    let mut body = request(kind, create, fields);
    if let Value::Object(body) = &mut body {
        body.extend(beside);
    }
    let body = Some(body).filter(|body| !create.has_id() || *body != json!({}));
    Call { body, ..call }.encoded(create.encoding)
}

/// The update of the resource `id` that makes `changes`, as [`update_body`] has them.
pub fn update(
    kind: &Kind,
    changes: &[(&Input, Value)],
    current: &Values,
    id: &str,
) -> Option<Call> {
    let collection = &kind.collection;
    let merge_patch = || collection.merge_patch.then(|| "application/merge-patch+json".to_owned());
    let update = collection.operations().update?;
    let call = Call {
        content_type: collection.json_patch.clone().or_else(merge_patch),
        body: Some(update_body(kind, changes, current)?),
        ..Call::of(kind, &update, id).with_read(current)
    };
    Some(call.encoded(update.encoding))
}

/// `remote`, with what `object` has for each field that an update takes from the spec instead.
pub fn with_resent(object: &Object<'_>, mut remote: Values) -> Values {
    let kind = object.kind;
    for (field, path) in &kind.collection.quirks.update_resends {
        remote.shift_remove(field);
        let input = kind.inputs.iter().find(|input| input.name.to_string() == *path);
        if let Some((input, given)) = input.and_then(|it| Some((it, object.value(it)?))) {
            put(&mut remote, field, input, value(input, &given));
        }
    }
    remote
}

/// The body of an update that makes `changes`. `current` gives the fields that it must repeat.
pub fn update_body(kind: &Kind, changes: &[(&Input, Value)], current: &Values) -> Option<Value> {
    let mut body = Values::new();
    for (input, new) in changes {
        if let Some(Route::Body(name)) = input.route() {
            put(&mut body, name, input, normalized(input, &value(input, new)));
        }
    }
    if body.is_empty() {
        return None;
    }
    for (name, sent) in body.iter_mut().filter(|_| kind.collection.merge_patch) {
        null_removed(sent, current.get(name));
    }
    let resent = kind.collection.quirks.update_resends.iter().map(|(field, _)| field);
    for field in kind.collection.update_repeats.iter().chain(resent) {
        if let Some(value) = current.get(field) {
            body.entry(field).or_insert_with(|| value.clone());
        }
    }
    for (field, place) in &kind.collection.update_echoes {
        let inside = FieldPath::new(place).split();
        let inside = inside.and_then(|(outer, inner)| current.get(outer)?.get(inner.as_str()));
        if let Some(value) = inside.or(current.get(place)) {
            body.entry(field).or_insert_with(|| value.clone());
        }
    }
    if kind.collection.json_patch.is_none() {
        return Some(request(kind, &kind.collection.operations().update?, body));
    }
    body.sort_keys();
    let op = if kind.collection.quirks.patch_replaces { "replace" } else { "add" };
    let pointer = |name: &str| format!("/{}", name.replace('~', "~0").replace('/', "~1"));
    Some(
        body.into_iter()
            .map(|(name, value)| json!({ "op": op, "path": pointer(&name), "value": value }))
            .collect(),
    )
}

/// A merge patch removes a key by a null: sets each that only `old` has.
fn null_removed(sent: &mut Value, old: Option<&Value>) {
    if let (Value::Object(sent), Some(Value::Object(old))) = (sent, old) {
        for (key, old) in old {
            null_removed(sent.entry(key).or_insert(Value::Null), Some(old));
        }
    }
}

/// The body of `operation` that carries `fields`.
fn request(kind: &Kind, operation: &Operation, fields: Values) -> Value {
    let Some(object) = &kind.collection.object_type else {
        return placed(&operation.request, fields.into());
    };
    let mut body = json!({ "apiVersion": object.api_version, "kind": object.kind, "spec": {} });
    for (name, value) in fields {
        let part = if ["name", "labels"].contains(&name.as_str()) { "metadata" } else { "spec" };
        body[part][name.trim_start_matches("spec:")] = value;
    }
    body
}

/// The body that has `value` at `place`, and nothing else.
pub fn placed(place: &Place, value: Value) -> Value {
    let value = wrapped(&place.inner, value);
    wrapped(&place.outer, if place.holder == Holder::Itself { value } else { json!([value]) })
}

/// `value` under a dotted key. The empty key is the value itself.
pub fn wrapped(key: &str, value: Value) -> Value {
    let keys = FieldPath::new(key).segments().rev().filter(|_| !key.is_empty());
    keys.fold(value, |value, key| json!({ key: value }))
}

/// `value` once the server has done to it what `normalize` says.
pub fn normalized(input: &Input, value: &Value) -> Value {
    match (input.normalize, value) {
        (Some(Normalize::Lowercase), Value::String(text)) => text.to_lowercase().into(),
        (Some(Normalize::Uppercase), Value::String(text)) => text.to_uppercase().into(),
        (Some(_), Value::Array(items)) => items.iter().map(|it| normalized(input, it)).collect(),
        _ => value.clone(),
    }
}

/// Whether the runtime puts `id` into a path. It refuses one that could lead elsewhere.
pub fn fits_a_path(id: &str) -> bool {
    !id.split(['/', '\\']).any(|part| matches!(part, "" | "." | ".."))
}

/// `id` as a segment of a path.
fn escaped(id: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(id, ESCAPED).to_string()
}

/// A single value, as a path or a query has it.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The texts of a list's items, in order.
pub fn sorted_texts(list: &Value) -> Vec<String> {
    let mut texts: Vec<_> = values::items(list).iter().map(text).collect();
    texts.sort();
    texts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merge_patch_has_a_null_for_each_removed_key() {
        let mut sent = json!({ "new": 1, "inner": { "kept": 2 } });
        null_removed(&mut sent, Some(&json!({ "old": 1, "inner": { "kept": 1, "old": 1 } })));
        assert_eq!(sent, json!({ "new": 1, "old": null, "inner": { "kept": 2, "old": null } }));
    }
}
