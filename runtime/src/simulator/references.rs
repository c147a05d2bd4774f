//! Keeps resources from naming what does not exist.

use std::collections::BTreeMap;

use serde_json::Value;

use super::call::{Answer, Reply};
use super::cloud::{Cloud, Key, Stored};
use super::login::PROJECT;
use super::resource::Resource;
use super::{fields, parts};
use crate::field_path::FieldPath;
use crate::rest::form::text;

/// Refuses a call under a parent that does not exist.
pub(super) fn check_parents(
    cloud: &Cloud,
    resource: &Resource,
    parents: &BTreeMap<String, String>,
) -> Answer<()> {
    let named = resource.references.iter();
    named
        .filter_map(|(path, kind)| Some((kind, parents.get(*path)?)))
        .try_for_each(|(kind, id)| check(cloud, kind, id, 404))
}

/// Refuses `fields` if they have come to name a resource that does not exist.
pub(super) fn check_new(
    cloud: &Cloud,
    resource: &Resource,
    before: &Value,
    fields: &Value,
) -> Answer<()> {
    // A view's own ID names the resource that is being made.
    let is_itself = |path: &str| resource.is_a_view && path == resource.collection.id_field;
    for (path, kind) in resource
        .references
        .iter()
        .filter(|(path, _)| !is_itself(path))
    {
        let known = ids_at(path, before);
        let mut new = ids_at(path, fields)
            .into_iter()
            .filter(|it| !known.contains(it));
        new.try_for_each(|id| check(cloud, kind, &id, 400))?;
    }
    Ok(())
}

/// Removes what goes along with the resource `id`, unless something else still uses it.
pub(super) fn release(cloud: &mut Cloud, resource: &Resource, id: &str) -> Answer<()> {
    let mut doomed = Vec::new();
    for (_, table, owner) in parts::kept_apart(resource) {
        let owned = cloud
            .rows(&table)
            .filter(|(_, it)| text(&it.fields[owner]) == id);
        doomed.extend(owned.map(|(key, _)| (table.clone(), key.clone())));
    }
    for user in cloud.resources {
        let uses = user
            .references
            .iter()
            .filter(|(_, kind)| *kind == resource.kind);
        let paths = Vec::from_iter(uses.map(|(path, _)| *path));
        let rows = cloud.rows(&user.table).take_while(|_| !paths.is_empty());
        for (key, _) in rows.filter(|(key, it)| names(&paths, key, it, id)) {
            let row = (user.table.clone(), key.clone());
            if goes_with(user, resource) || doomed.contains(&row) {
                doomed.push(row);
            } else if user.table != resource.table || key.id != id {
                let (kind, by) = (resource.kind, user.kind);
                let message = format!("{kind} {id} is in use by {by} {}", key.id);
                return Err(Reply::error(409, message));
            }
        }
    }
    for (table, key) in doomed {
        cloud.table(&table).remove(&key);
    }
    Ok(())
}

/// Whether a `child` is deleted with its `parent`: nobody could delete it, or the parent's kind says so.
fn goes_with(child: &Resource, parent: &Resource) -> bool {
    let calls = child.collection.calls();
    let listing = calls.list.map(|it| it.path.to_string());
    let mut children = parent.collection.children.iter();
    calls.create.is_none()
        || calls.delete.is_none()
        || children.any(|it| Some(it.list.path.to_string()) == listing)
}

fn names(paths: &[&str], key: &Key, stored: &Stored, id: &str) -> bool {
    paths.iter().any(|path| match key.parents.get(*path) {
        Some(parent) => parent == id,
        None => ids_at(path, &stored.fields).iter().any(|it| it == id),
    })
}

fn check(cloud: &Cloud, kind: &str, id: &str, status: u16) -> Answer<()> {
    match cloud.resources.iter().find(|it| it.kind == kind) {
        // The login's own project is in no table.
        _ if id == PROJECT => Ok(()),
        Some(target) if cloud.with_id(&target.table, id).next().is_none() => Err(Reply::error(
            status,
            format!("{kind} {id} could not be found"),
        )),
        _ => Ok(()),
    }
}

/// An ID may stand inside an object.
fn ids_at(path: &str, fields: &Value) -> Vec<String> {
    let found = FieldPath::new(path).all(fields).into_iter();
    let ids = found.flat_map(fields::items).map(|it| match it {
        Value::Object(_) => text(&it["id"]),
        single => text(single),
    });
    ids.filter(|id| !id.is_empty()).collect()
}
