//! Notices that a cargo workspace lists the crate among its members.

use std::fs;
use std::path::Path;

use glob::{MatchOptions, Pattern};
use serde::Deserialize;

use super::run::Run;
use crate::{paths, text};

#[derive(Deserialize)]
struct Manifest {
    workspace: Option<Workspace>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workspace {
    members: Vec<String>,
    exclude: Vec<String>,
}

/// Records that in `orc.toml`. A crate whose owner has made it a member by hand is left as it is.
pub fn join(run: &mut Run) {
    let is_recorded = run.before.as_ref().is_some_and(|it| it.package.workspace_member.is_some());
    let is_by_hand = manifest(run.out).is_some_and(|own| own.workspace.is_none()) && !is_recorded;
    if let Some(path) = listed(run.out).filter(|_| !is_by_hand) {
        run.editor.set(&["crate"], "workspace-member", path);
    }
}

/// The crate's path in the nearest workspace around it, if that lists it.
fn listed(out: &Path) -> Option<String> {
    let dir = paths::real(out);
    let found = |root| Some((root, manifest(root)?.workspace?));
    let (root, workspace) = dir.ancestors().skip(1).find_map(found)?;
    let path = dir.strip_prefix(root).ok()?;
    let plain = |entry: &String| entry.trim_start_matches("./").trim_end_matches('/').to_owned();
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let matches =
        |it: &String| Pattern::new(it).is_ok_and(|it| it.matches_path_with(path, options));
    let members: Vec<_> = workspace.members.iter().map(plain).collect();
    // As for cargo, a member that is spelt out wins over `exclude`.
    let is_excluded = workspace.exclude.iter().any(|it| path.starts_with(plain(it)))
        && !members.iter().any(|it| path.starts_with(it));
    (members.iter().any(matches) && !is_excluded).then(|| text::slashed(path))
}

fn manifest(dir: &Path) -> Option<Manifest> {
    toml::from_str(&text::normalize(&fs::read_to_string(dir.join("Cargo.toml")).ok()?)).ok()
}
