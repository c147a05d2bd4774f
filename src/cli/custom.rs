//! `scaffold --custom` and `--client-crate`: puts a kind that nothing describes into `orc.toml`.

use super::args::Scaffold;
use super::run::Run;
use crate::naming;
use crate::problem::Problems;
use crate::stages::catalog::{Catalog, Habits};
use crate::stages::config::Outline;

/// Adds or updates the kind if it is such a one, and then gives its name.
///
/// The catalog follows from these settings, so they go in before it is made.
pub fn add_kind(run: &mut Run, args: &Scaffold) -> Result<Option<String>, Problems> {
    let Some(typed) = &args.kind else { return Ok(None) };
    let mut listed = run.before.iter().flat_map(|config| &config.kinds);
    let listed = listed.find(|(key, _)| naming::folded(key) == naming::folded(typed));
    let was_custom = listed.is_some_and(|(_, settings)| settings.is_custom());
    if !(was_custom || args.custom || args.client_crate.is_some()) {
        return Ok(None);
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
    Ok(Some(kind))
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
