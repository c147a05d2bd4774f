//! `scaffold --preset`, and what `orc.toml` keeps of the kinds that could not be generated.

use toml_edit::Value;

use super::regenerate::listed_as;
use super::run::Run;
use crate::stages::catalog::Catalog;
use crate::stages::config::{DependencySpec, Need, Outline};
use crate::stages::model::{Fallbacks, PlainValue};

/// The kinds of a preset.
#[derive(Default)]
pub struct Preset {
    pub kinds: Vec<String>,
    /// Those that the crate may do without: a document's, of which nothing else speaks.
    pub offered: Vec<String>,
}

/// Adds the preset's kinds. With a `client`, only that service's count.
pub fn add(run: &mut Run, catalog: &Catalog, preset: &str, client: Option<&str>) -> Preset {
    let flag = format!("--preset {preset}");
    let mut entries = catalog.preset(preset).unwrap_or_else(|problem| {
        run.problems.push(problem.at([&flag]));
        Vec::new()
    });
    if let Some(service) = client.and_then(|client| catalog.service(client)) {
        entries.retain(|entry| entry.client == service.name);
    }
    let stated = Outline::of(&run.editor.to_string()).kinds;
    let mut offered = Vec::new();
    for entry in &entries {
        let before = run.before.as_ref();
        if before.is_some_and(|config| listed_as(catalog, config, &entry.kind, None).is_some()) {
            continue;
        }
        if catalog.services().len() > 1 {
            run.editor.set(&["kinds", &entry.kind], "client", &entry.client);
        }
        if catalog.is_inferred(&entry.client) {
            run.editor.set(&["kinds", &entry.kind], "resource", &entry.resource);
            offered.extend((!stated.contains_key(&entry.kind)).then(|| entry.kind.clone()));
        }
        run.flags.insert(&["kinds", &entry.kind], &flag);
        let is_there = |spec: &&DependencySpec| {
            let mut at_hand = catalog.entries().filter(|it| it.orc).chain(entries.iter().copied());
            at_hand.any(|it| it.kind == spec.kind)
        };
        let usual = &entry.in_presets;
        for (need, specs) in [(Need::Optional, &usual.optional), (Need::Import, &usual.import)] {
            for spec in specs.iter().filter(is_there) {
                run.editor.add_dependency(&entry.kind, need, spec);
            }
        }
    }
    Preset { kinds: entries.into_iter().map(|entry| entry.kind.clone()).collect(), offered }
}

/// Takes the kinds that were left out from `orc.toml`, and states the plain values there. So a
/// field keeps its name when the kind that it could refer to is added, or a later release can make it.
pub fn record(run: &mut Run, catalog: &Catalog, fallbacks: &Fallbacks) {
    fallbacks.left_out().for_each(|(kind, _)| run.editor.remove_kind(kind));
    let listed = Outline::of(&run.editor.to_string()).kinds;
    for PlainValue { kind, path, reason, .. } in fallbacks.plain_values() {
        let before = run.before.as_ref();
        let key = match listed.contains_key(&kind.kind) {
            true => Some(kind.kind.as_str()),
            false => before.and_then(|config| listed_as(catalog, config, &kind.kind, None)),
        };
        if key.is_none() {
            if catalog.services().len() > 1 {
                run.editor.set(&["kinds", &kind.kind], "client", &kind.client);
            }
            run.editor.set(&["kinds", &kind.kind], "resource", &kind.resource);
        }
        let table = ["kinds", key.unwrap_or(&kind.kind), "fields", path];
        run.editor.set_with_remark(&table, "refers-to", Value::from(""), reason);
    }
}
