//! `scaffold --set KEY=VALUE`.

use toml_edit::{Key, Value};

use super::run::Run;
use crate::problem::Problem;
use crate::stages::config::KindSettings;

/// The tables at the top of `orc.toml`.
const TABLES: [&str; 5] = ["crate", "openapi", "services", "kinds", "external"];

/// The tables whose values are all text, even `2` and `2024-01-31`.
const OF_TEXTS: [&str; 4] = ["headers", "labels", "list-query", "query"];

/// Whether the key starts at the top of the file, and not in the kind's table.
pub fn is_whole(assignment: &str) -> bool {
    assignment.split_once('.').is_some_and(|(first, _)| TABLES.contains(&first.trim()))
}

/// Writes the setting into `orc.toml`. A value that is not TOML is text.
pub fn apply(run: &mut Run, kind: Option<&str>, assignment: &str) {
    let flag = format!("--set {assignment}");
    let parsed = assignment
        .split_once('=')
        .and_then(|(key, value)| Some((Key::parse(key).ok()?, value.trim())));
    let problem = match parsed {
        None => {
            Problem::new("this is no setting").help("write `KEY=VALUE`, like `api.id-field=slug`")
        }
        Some(_) if kind.is_none() && !is_whole(assignment) => {
            Problem::new("this setting is a kind's")
                .help("pass `--kind KIND` too, or start the key with `kinds.KIND.`")
        }
        Some((keys, text)) => {
            let start = kind.into_iter().flat_map(|kind| ["kinds", kind]);
            let keys: Vec<_> = start.chain(keys.iter().map(Key::get)).collect();
            if let Some((last, tables)) = keys.split_last() {
                let is_text = tables.last().is_some_and(|table| OF_TEXTS.contains(table))
                    && !tables.contains(&"fields");
                let value = text.parse::<Value>().ok().filter(|it| !is_text || it.is_str());
                run.editor.set(tables, last, value.unwrap_or_else(|| text.into()));
            }
            return run.flags.insert(&keys, flag);
        }
    };
    run.problems.push(problem.at([flag]));
}

/// A kind's settings, with `--client` and `--resource` in place of its own.
pub fn with_flags(
    listed: Option<&KindSettings>,
    client: &Option<String>,
    resource: &Option<String>,
) -> KindSettings {
    let listed = listed.cloned().unwrap_or_default();
    KindSettings {
        client: client.clone().or(listed.client),
        resource: resource.clone().or(listed.resource),
        ..listed
    }
}
