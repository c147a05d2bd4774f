//! Gives a kind back what its view cannot hold.
//!
//! No setting of 0.1 gives a quirk, an operation, an action or a rule for exports, so a kind has
//! those of its entry in the built-in catalog.

use crate::naming;
use crate::stages::catalog::{Catalog, Entry, Service};
use crate::stages::model::kind::{Collection, Input, Kind, Quirks, Route, Secrecy, Target};
use crate::stages::model::lower::{secrecy, sourced, updates};
use crate::stages::model::preview;

pub(super) fn restored(kind: Kind) -> Kind {
    let Some((service, entry)) = entry_of(&kind) else { return kind };
    let (settings, fields) = (&entry.settings, &entry.settings.fields);
    let secrecy = Secrecy { unsure: secrecy::untested_keys(fields), ..kind.secrecy };
    let kind = Kind { secrecy, ..kind };

    let by_code = kind.inputs.iter().filter(|input| input.route() == Some(&Route::Code));
    let action =
        |input: &Input| Some((input.wire.clone(), fields.get(&input.wire)?.action.clone()?));
    let target = |name: &str| {
        let plural = naming::plural(&name.to_lowercase());
        Some(Target { name: name.to_owned(), group: kind.target.group.clone(), plural })
    };
    let sourced =
        fields.iter().filter_map(|(wire, it)| sourced::of(&kind, wire, it, target).ok()?);
    Kind {
        actions: by_code.filter_map(action).collect(),
        sourced: sourced.collect(),
        mutual: sourced::mutual(&kind, fields),
        waivers: kind.waivers_of(fields),
        simulated: entry.simulated(),
        newest_by: settings.newest_by.as_ref().and_then(|wire| kind.order_by(wire)),
        padded: updates::padded(fields),
        export: settings.export.clone().over(&service.defaults.export),
        collection: with_calls(kind.collection, service, entry),
        ..kind
    }
}

/// The entry with the kind's name, or else with its path.
fn entry_of(kind: &Kind) -> Option<(&'static Service, &'static Entry)> {
    let service = Catalog::builtin().service(&kind.collection.client);
    let service = service.filter(|_| !kind.conventions.are_inferred())?;
    let entries = || service.entries.iter().filter(|it| !(kind.custom && it.came_later()));
    let has_its_path = |entry: &&Entry| {
        let path = entry.settings.api.path.as_ref().unwrap_or(&entry.resource);
        service.relative(path) == kind.collection.path
    };
    let by_name = entries().find(|entry| entry.kind == kind.target.name);
    Some((service, by_name.or_else(|| entries().find(has_its_path))?))
}

/// `collection` with the operations that `entry` states, and with its quirks.
fn with_calls(collection: Collection, service: &Service, entry: &Entry) -> Collection {
    if !entry.settings.operations.is_empty()
        && let Ok(own) = preview(Catalog::builtin(), &entry.into(), None)
    {
        let Collection { stated, quirks, .. } = own.kind.collection;
        return Collection { stated, quirks, ..collection };
    }
    let api = entry.settings.api.clone().over(&service.defaults.api);
    Collection { quirks: Quirks::new(&api, service), ..collection }
}
