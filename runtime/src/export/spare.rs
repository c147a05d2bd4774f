//! Takes the drafts of resources that are not the export's to adopt.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Notes;
use super::link::Linker;
use super::table::top;
use crate::cluster::{Key, Record};
use crate::dependency::{Dependency, Source};

/// A resource whose reply names no project is that of whatever it cannot be without. An
/// administrator's listing has every project's.
pub(super) fn others_children(linker: &mut Linker<'_>) {
    for index in 0..linker.survey.found.len() {
        let export = linker.controller(index).and_then(|it| it.export);
        let found = &linker.survey.found;
        let is_others = |(dependency, value): (&Dependency, String)| {
            let target = linker.target(index, dependency, &value);
            export.is_some_and(|it| !it.is_cloud_wide && it.requires(top(dependency.path)))
                && target.is_some_and(|it| found[it].is_others == Some(true))
        };
        if found[index].is_others.is_none() && linker.references(index).into_iter().any(is_others) {
            linker.survey.found[index].draft = None;
        }
    }
}

/// A resource that an object manages gets no second one. In this namespace it is referred to by
/// the name that it has.
pub(super) fn what_is_managed(
    linker: &mut Linker<'_>,
    stored: &HashMap<Key, Record>,
    notes: &mut Notes,
) {
    let mut objects = Vec::from_iter(stored.iter().filter(|(_, it)| !it.is_terminating()));
    objects.sort_by_key(|(key, _)| *key);
    let mut imports = Vec::new();
    for (key, record) in objects {
        let controller = linker.survey.engine.controller(key.kind);
        let spec: Value = record.spec().unwrap_or_default();
        let status: Value = record.status().unwrap_or_default();
        let wanted = [&status["id"], &spec["adopt"]["id"], &spec["import"]["id"]];
        let wanted = wanted
            .into_iter()
            .find_map(Value::as_str)
            .map(str::to_owned);
        let Some(id) = controller.and_then(|it| it.id_in(record)).or(wanted) else {
            continue;
        };
        let is_here = key.namespace == linker.survey.namespace;
        let credentials = &spec["cloudCredentialsRef"];
        // A name or a number may be another cloud's. The plan finds out if it is not.
        let is_sure =
            is_here && (credentials.is_null() || *credentials == json!(linker.credentials));
        let places = linker
            .index
            .get(&(key.kind, Source::Id, id))
            .filter(|_| is_sure);
        for &index in places.into_iter().flatten() {
            let found = &mut linker.survey.found[index];
            let parents = &status["parentIDs"];
            if !parents.is_null() && *parents != json!(found.place.parents) {
                continue;
            }
            if spec["managementPolicy"] == "unmanaged" {
                imports.push((index, key.name.to_string()));
            } else {
                notes.managed_already += usize::from(found.draft.take().is_some());
                linker.served.insert(index, key.name.to_string());
            }
        }
    }
    for (index, name) in imports {
        if linker.survey.found[index].draft.is_none() {
            linker.served.entry(index).or_insert(name);
        }
    }
}
