//! Gets a resource's fields out of a request, and into the form of a reply.

use serde_json::{Map, Value, json};
use url::form_urlencoded;

use super::call::{Answer, Reply};
use super::resource::Resource;
use crate::field_path::FieldPath;
use crate::rest::form::Encoding;
use crate::rest::{Operation, UpdateFormat, kubernetes};

/// The fields that `body` carries for `operation`.
pub(super) fn sent(resource: &Resource, operation: &Operation, body: &Value) -> Answer<Value> {
    let collection = &resource.collection;
    let body = match (operation.encoding, body) {
        (_, Value::Null) => return Ok(json!({})),
        _ if operation.body.is_some() => return Ok(json!({})),
        (Encoding::Json, _) => body.clone(),
        (encoding, _) => of_form(resource, encoding, body.as_str().unwrap_or_default()),
    };
    if collection.kubernetes.is_some() {
        return Ok(of_object(body));
    }
    let beside = collection.beside_envelope.iter();
    let beside =
        Map::from_iter(beside.filter_map(|it| Some(((*it).into(), body.get(it)?.clone()))));
    match operation.request.unwrap(body) {
        Ok(Value::Object(fields)) => Ok(fields.into_iter().chain(beside).collect()),
        _ => Err(Reply::error(
            400,
            "the body does not have the fields where they belong",
        )),
    }
}

/// The fields that an update with `body` sets, given the `current` ones.
pub(super) fn updated(
    resource: &Resource,
    operation: &Operation,
    body: &Value,
    current: &Value,
) -> Answer<Value> {
    let format = resource.collection.update_format;
    if let UpdateFormat::JsonPatch(_) = format {
        return of_json_patch(body);
    }
    let mut fields = sent(resource, operation, body)?;
    if format == UpdateFormat::MergePatch || operation.encoding == Encoding::DeepForm {
        for (name, patch) in fields.as_object_mut().into_iter().flatten() {
            *patch = merged(current[name].clone(), patch.take());
        }
    }
    Ok(fields)
}

/// Stores the fields that were `sent`, each where replies have it. A null removes one.
pub(super) fn take_in(resource: &Resource, fields: &mut Value, sent: Value) {
    let Value::Object(sent) = sent else { return };
    for (name, value) in sent {
        let place = resource.places.iter().find(|(field, _)| *field == name);
        let path = place.map_or(name.as_str(), |(_, path)| path);
        match path.split_once("[].") {
            Some((list, inner)) if place.is_some() => {
                let item = |it: &Value| match it {
                    Value::Object(_) => it.clone(),
                    single => FieldPath::new(inner).wrap(single.clone()),
                };
                fields[list] = items(&value).iter().map(item).collect();
            }
            _ if value.is_null() => FieldPath::new(path).remove(fields),
            _ if place.is_some() => FieldPath::new(path).put(fields, value),
            _ => fields[path] = value,
        }
    }
}

/// Sets what `fields` has at `path`, if that is nothing yet.
pub(super) fn fill(fields: &mut Value, path: &str, value: impl FnOnce() -> Value) {
    let path = FieldPath::new(path);
    if path.get(fields).is_none_or(Value::is_null) {
        path.put(fields, value());
    }
}

pub(super) fn as_shown(resource: &Resource, mut fields: Value) -> Value {
    let once = resource
        .collection
        .secrecy
        .once
        .iter()
        .map(|(_, path)| path);
    for path in resource.hidden.iter().chain(once) {
        FieldPath::new(path).remove(&mut fields);
    }
    let Some(object) = resource.collection.kubernetes else {
        return fields;
    };
    let state = fields.as_object_mut().and_then(|it| it.remove("readiness"));
    let mut object = object.nest(fields);
    fill(&mut object, "metadata", || json!({}));
    let is_ready = if state.as_ref().is_none_or(|it| it == "Ready") {
        "True"
    } else {
        "False"
    };
    object["status"] = json!({ "conditions": [{ "type": "Ready", "status": is_ready }] });
    if state.is_some_and(|it| it == "Deleting") {
        object["metadata"]["deletionTimestamp"] = jiff::Timestamp::now().to_string().into();
    }
    object
}

/// The items of a list, or a single value as the only one.
pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

/// The fields of a Kubernetes-style object, or of the part of one that a patch has.
fn of_object(mut object: Value) -> Value {
    let metadata = object["metadata"].take();
    object["metadata"] = json!({});
    let mut fields = kubernetes::flatten(object);
    for name in ["name", "uid", "labels", "readiness", "status"] {
        match metadata.get(name) {
            Some(value) => fields[name] = value.clone(),
            None => FieldPath::new(name).remove(&mut fields),
        }
    }
    fields
}

/// The runtime patches only whole fields.
fn of_json_patch(patch: &Value) -> Answer<Value> {
    let field = |change: &Value| {
        let name = change["path"].as_str()?.strip_prefix('/')?;
        let unescaped = name.replace("~1", "/").replace("~0", "~");
        (!name.contains('/')).then(|| (unescaped, change["value"].clone()))
    };
    let fields = patch
        .as_array()
        .and_then(|it| it.iter().map(field).collect());
    fields.ok_or_else(|| Reply::error(400, "the simulator takes only patches of whole fields"))
}

/// RFC 7386.
fn merged(target: Value, patch: Value) -> Value {
    let Value::Object(patch) = patch else {
        return patch;
    };
    let mut fields = match target {
        Value::Object(fields) => fields,
        _ => Map::new(),
    };
    for (name, patch) in patch {
        let old = fields.remove(&name).unwrap_or_default();
        fields.extend((!patch.is_null()).then(|| (name, merged(old, patch))));
    }
    fields.into()
}

/// Values stay text, which the runtime reads as the numbers and booleans that it expects.
fn of_form(resource: &Resource, encoding: Encoding, form: &str) -> Value {
    let mut fields = json!({});
    for (key, text) in form_urlencoded::parse(form.as_bytes()) {
        let value = match serde_json::from_str(&text) {
            _ if text.is_empty() => Value::Null,
            Ok(object @ Value::Object(_)) if encoding == Encoding::Form => object,
            _ => text.into(),
        };
        if encoding == Encoding::DeepForm {
            let keys = key.split('[').map(|it| it.trim_end_matches(']'));
            *keys.fold(&mut fields, enter) = value;
        } else if resource.lists.contains(&&*key) && !value.is_null() {
            fields[&*key] = items(&fields[&*key])
                .iter()
                .cloned()
                .chain([value])
                .collect();
        } else {
            fields[&*key] = value;
        }
    }
    fields
}

/// What `holder` has under `key`. Keys that count up from 0 make a list.
fn enter<'v>(holder: &'v mut Value, key: &str) -> &'v mut Value {
    if holder.is_null() && key == "0" {
        *holder = json!([]);
    }
    let length = holder.as_array().map(Vec::len);
    match (key.parse::<usize>().ok().zip(length), holder) {
        (Some((index, length)), Value::Array(items)) => {
            items.extend((index >= length).then_some(Value::Null));
            &mut items[index.min(length)]
        }
        (_, holder) => {
            if !holder.is_object() {
                *holder = json!({});
            }
            &mut holder[key]
        }
    }
}
