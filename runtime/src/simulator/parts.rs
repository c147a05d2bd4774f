//! Answers the calls that change one field: its tags, its items, or an action.

use serde_json::{Value, json};

use super::call::{Answer, Reply};
use super::cloud::{Cloud, Key, uuid};
use super::exchange::Exchange;
use super::fields;
use super::resource::{Part, Resource};
use crate::field_path::FieldPath;
use crate::rest::form::text;
use crate::rest::{Action, ActionCall, ChangeList, Items};

pub(super) fn tags(it: &mut Exchange<'_>, field: &str) -> Answer {
    let body = it.body().clone();
    it.change(|fields| fields[field] = body["tags"].clone())?;
    Ok(Reply::ok(body))
}

pub(super) fn add(it: &mut Exchange<'_>, field: &str, calls: &Items) -> Answer {
    let mut item = item_in_body(it)?;
    if let Some((table, owner)) = apart(it.resource, calls) {
        it.select(item[owner].clone());
        it.get()?;
        let id = uuid();
        item["id"] = id.clone().into();
        it.cloud
            .insert(&table, Key::of(id), it.resource, item.clone());
    } else {
        let is_map = it.resource.maps.contains(&field);
        it.change(|fields| match item.as_object() {
            Some(entries) if is_map => {
                (entries.iter()).for_each(|(key, value)| fields[field][key] = value.clone());
            }
            _ => {
                fields[field] = fields::items(&fields[field])
                    .iter()
                    .chain([&item])
                    .cloned()
                    .collect()
            }
        })?;
    }
    Ok(Reply::ok(it.operation.request.wrap(item)))
}

pub(super) fn remove(it: &mut Exchange<'_>, field: &str, calls: &Items) -> Answer {
    let missing = || Reply::error(404, format!("that item of {field} could not be found"));
    if let Some((table, _)) = apart(it.resource, calls) {
        let key = Key::of(it.name("item.id"));
        it.cloud.table(&table).remove(&key).ok_or_else(missing)?;
        return Ok(Reply::empty());
    }
    let named = it.names.iter();
    let named =
        named.filter_map(|(name, value)| Some((name.strip_prefix("item.")?, value.clone())));
    let wanted = match it.names.get("item") {
        _ if !it.body().is_null() => item_in_body(it)?,
        Some(item) => item.clone(),
        None => named.collect(),
    };
    let mut rest = it.get()?[field].take();
    let before = rest.clone();
    match &mut rest {
        Value::Object(entries) => drop(entries.remove(&text(&wanted))),
        Value::Array(items) => items.retain(|item| !has_all(item, &wanted)),
        _ => {}
    }
    if rest == before {
        return Err(missing());
    }
    it.change(|fields| fields[field] = rest)?;
    Ok(Reply::empty())
}

pub(super) fn changes(it: &mut Exchange<'_>, field: &str, list: &ChangeList) -> Answer {
    let sent = item_in_body(it)?;
    it.change(|fields| {
        let mut items = fields::items(&fields[field]).to_vec();
        for change in fields::items(&sent[list.field]) {
            items.retain(|item| list.key.iter().any(|key| item[key] != change[key]));
            let mut item = change.clone();
            FieldPath::new(list.action).remove(&mut item);
            items.extend((change[list.action] == list.put).then_some(item));
        }
        fields[field] = items.into();
    })?;
    Ok(Reply::empty())
}

pub(super) fn act(
    it: &mut Exchange<'_>,
    field: &str,
    action: &Action,
    call: &ActionCall,
) -> Answer {
    let resource = it.resource;
    let state = FieldPath::new(action.state_field);
    let now = state.get(&it.get()?).map(text).unwrap_or_default();
    if !action.from.is_empty() && !action.from.contains(&now.as_str()) {
        let message = format!("cannot {} a {} that is {now}", action.name, resource.kind);
        return Err(Reply::error(409, message));
    }
    let value = call.only_for.map(|(_, shown)| shown.into());
    let value = value.or_else(|| it.names.get("value").cloned());
    it.change(|fields| {
        fields::take_in(resource, fields, json!({ field: value }));
        if let Some((waiting, _)) = action.confirm {
            fields[FORMER_STATE] = now.into();
            state.put(fields, waiting.into());
        }
    })?;
    Ok(Reply::json(202, json!({})))
}

/// Where a resource that waits for a confirmation has the state that it goes back to.
const FORMER_STATE: &str = "simulator:former_state";

pub(super) fn confirm(it: &mut Exchange<'_>, action: &Action) -> Answer {
    let former = it.get()?[FORMER_STATE].take();
    if former.is_null() {
        let message = format!("there is no {} to confirm", action.name);
        return Err(Reply::error(409, message));
    }
    it.change(|fields| {
        FieldPath::new(FORMER_STATE).remove(fields);
        FieldPath::new(action.state_field).put(fields, former);
    })?;
    Ok(Reply::empty())
}

/// Gives an ID to each item that is removed by its ID.
pub(super) fn identify(resource: &Resource, fields: &mut Value) {
    for (field, calls) in item_fields(resource) {
        let items = fields.get_mut(field).and_then(Value::as_array_mut);
        let needs_ids = calls
            .remove
            .operation
            .path
            .to_string()
            .contains("{item.id}");
        for item in items
            .into_iter()
            .flatten()
            .filter(|it| needs_ids && it.is_object())
        {
            fields::fill(item, "id", || uuid().into());
        }
    }
}

/// Puts into `fields` the items that are kept apart.
pub(super) fn gather(cloud: &Cloud, resource: &Resource, fields: &mut Value) {
    let id = resource.collection.id_of(fields).unwrap_or_default();
    for (field, table, owner) in kept_apart(resource) {
        let items = cloud.rows(&table).map(|(_, item)| &item.fields);
        fields[field] = items.filter(|it| text(&it[owner]) == id).cloned().collect();
    }
}

/// Each field whose items are resources of their own: their table, and their field for the owner.
pub(super) fn kept_apart(resource: &Resource) -> impl Iterator<Item = (&str, String, &str)> {
    item_fields(resource).filter_map(|(field, calls)| {
        let (table, owner) = apart(resource, calls)?;
        Some((field, table, owner))
    })
}

fn apart(resource: &Resource, calls: &Items) -> Option<(String, &'static str)> {
    let (service, add) = (resource.collection.service.name, calls.add.operation);
    let owner = calls.add.owner_field.filter(|_| !add.has_id())?;
    Some((format!("{service}/{}", add.path), owner))
}

fn item_fields(resource: &Resource) -> impl Iterator<Item = (&'static str, &Items)> {
    resource
        .parts
        .iter()
        .filter_map(|(field, part)| match part {
            Part::Items(calls) => Some((*field, calls)),
            _ => None,
        })
}

fn item_in_body(it: &Exchange<'_>) -> Answer<Value> {
    let item = it.operation.request.unwrap(it.body().clone());
    item.map_err(|_| Reply::error(400, "the body does not have the item where it belongs"))
}

/// Whether `item` is `wanted`, or has all of its fields.
fn has_all(item: &Value, wanted: &Value) -> bool {
    match wanted.as_object() {
        Some(fields) => (fields.iter()).all(|(name, value)| text(&item[name]) == text(value)),
        None => text(item) == text(wanted),
    }
}
