//! `scaffold --custom` and `--client-crate`: puts a kind that nothing describes into `orc.toml`.

use super::args::Scaffold;
use super::run::Run;
use super::settings;
use crate::example::{self, Example, Learnt};
use crate::naming;
use crate::problem::Problem;
use crate::stages::catalog::{Catalog, Habits};
use crate::stages::config::{KindSettings, Outline, Source};
use crate::stages::model::{self, Level, Notice};
use crate::writer::CONFIG;

/// Adds or updates the kind if it is such a one, and then gives its name.
///
/// The catalog follows from these settings, so they go in before it is made.
pub fn add_kind(run: &mut Run, args: &Scaffold) -> Option<String> {
    let typed = args.kind.as_ref()?;
    let mut listed = run.before.iter().flat_map(|config| &config.kinds);
    let listed = listed.find(|(key, _)| naming::folded(key) == naming::folded(typed));
    let was_custom = listed.is_some_and(|(_, settings)| settings.is_custom());
    if !(was_custom || args.custom || args.client_crate.is_some()) {
        return None;
    }
    let kind = match listed {
        Some((key, _)) => key.clone(),
        // What cannot be a kind goes in as typed, for the model to report beside all else.
        None if naming::fault_of_kind(typed).is_some() => typed.clone(),
        None => naming::canonical_kind(typed),
    };
    let table = ["kinds", kind.as_str()];
    if listed.is_none() {
        run.flags.insert(&table, format!("--kind {typed}"));
    }
    if args.custom {
        run.editor.set(&table, "custom", true);
    }
    for (key, given) in [
        ("client", &args.client),
        ("resource", &args.resource),
        ("client-crate", &args.client_crate),
    ] {
        if let Some(given) = given {
            run.editor.set(&table, key, given.trim());
            run.flags.insert(&["kinds", &kind, key], format!("--{key} {given}"));
        }
    }
    if let Some((client, path)) = args.client.as_deref().zip(args.resource.as_deref()) {
        add_service(run, client.trim(), path);
    }
    if let Some(envelope) = args.go.envelope() {
        run.editor.set(&["kinds", &kind, "api"], "envelope", envelope);
    }
    Some(kind)
}

/// Stored objects hold the IDs of one collection, which mean nothing in another.
pub fn check_move(run: &mut Run, catalog: &Catalog, kind: &str, args: &Scaffold) {
    let Some(old) = run.before.as_ref().and_then(|config| config.kinds.get(kind)) else { return };
    let new = settings::with_flags(Some(old), &args.client, &args.resource);
    let new = KindSettings { custom: new.custom || args.custom, ..new };
    let [Ok(old), Ok(new)] = [old, &new].map(|it| model::identify_listed(catalog, kind, it)) else {
        return;
    };
    if !old.same_resource(&new) && !args.writing.force {
        let message = format!(
            "{kind} manages `{}` in {}, and stored objects would lose their resources at `{}` in {}",
            old.resource, old.client, new.resource, new.client
        );
        run.problems.push(
            Problem::new(message).help("pass `--force` if none are stored").at(["--resource"]),
        );
    }
}

/// Declares the fields that `examples` have, and returns what there is to say about that.
pub fn learn(run: &mut Run, catalog: &Catalog, kind: &str, examples: &[Example]) -> Vec<Notice> {
    let text = run.editor.to_string();
    // Whatever keeps the settings from being read, or the kind from being found, is reported later.
    let config = Source { name: CONFIG, text: &text }.read().config;
    let Some(settings) = config.as_ref().and_then(|config| config.kinds.get(kind)) else {
        return Vec::new();
    };
    let Ok(identity) = model::identify_listed(catalog, kind, settings) else { return Vec::new() };
    if !settings.is_custom() {
        let message = format!("{kind} has a description, so it takes no fields from examples");
        let help = "add `--custom` to set the description aside, or add a field to it with `add`";
        run.problems.push(Problem::new(message).help(help).at(["--example"]));
        return Vec::new();
    }
    let learnt = model::assumed(catalog, &identity, settings)
        .and_then(|assumed| example::learn(examples, &assumed, settings));
    match learnt {
        Ok(Learnt { settings, notes }) => {
            for (keys, value) in settings {
                let keys: Vec<_> =
                    ["kinds", kind].into_iter().chain(keys.iter().map(String::as_str)).collect();
                if let Some((last, tables)) = keys.split_last() {
                    run.editor.set(tables, last, value);
                }
                run.flags.insert(&keys, "--example");
            }
            let note = |text| Notice { level: Level::Note, kind: Some(kind.to_owned()), text };
            notes.into_iter().map(note).collect()
        }
        Err(problem) => {
            run.problems.push(problem.at(["--example"]));
            Vec::new()
        }
    }
}

/// Records a service that nothing knows, with the version that `path` starts with.
fn add_service(run: &mut Run, name: &str, path: &str) {
    let outline = Outline::of(&run.editor.to_string());
    let is_listed = outline.services.keys().any(|key| naming::folded(key) == naming::folded(name));
    let is_known = Catalog::builtin().service(name).is_some() || Habits::find(name).is_some();
    if !is_listed && !is_known && outline.openapi.is_none() {
        let first = path.split('/').find(|segment| !segment.is_empty());
        let version = first.filter(|it| naming::is_version(it)).unwrap_or_default();
        run.editor.set(&["services", name], "version", version);
        run.flags.insert(&["services", name], format!("--client {name}"));
    }
}
