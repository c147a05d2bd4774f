//! The reasons not to apply a plan.

use std::borrow::Cow;

use semver::Version;

use super::branches::Branches;
use super::folder::Found;
use super::lock::GENERATOR;
use super::{Action, Folder, Plan, State, Step, breaking};
use crate::output::Files;
use crate::problem::{Problem, quoted};

/// A crate works without these, and a folder may well have had its own before we rendered any.
const OPTIONAL: [&str; 4] = [".gitattributes", ".github/", "Dockerfile.dockerignore", "types/"];

impl Folder {
    /// What keeps files from being written, even by force.
    pub(super) fn obstacles(&self, plan: &Plan) -> Vec<Problem> {
        let obstacle = |step: &Step| match &step.found {
            Found::Other(why) if step.action != Action::Keep || is_newly_foreign(step, plan) => {
                Some(Problem::new(format!("cannot write: {why}")).help(
                    "orc-scaffold writes only plain text files and follows no links; move it away",
                ))
            }
            Found::Text(input) if step.action != Action::Keep && input.permissions.readonly() => {
                let path = self.path(&step.path);
                let problem =
                    Problem::new(format!("cannot write: `{}` is read-only", path.display()));
                Some(problem.help("make it writable"))
            }
            _ => None,
        };
        let mut obstacles: Vec<_> = plan.steps().filter_map(obstacle).collect();
        obstacles.dedup();
        obstacles
    }

    pub(super) fn foreign_files(&self, plan: &Plan) -> Option<Problem> {
        let is_in_the_way =
            |step: &&Step| is_newly_foreign(step, plan) && matches!(step.found, Found::Text(_));
        let steps = plan.files.iter().filter(is_in_the_way);
        let paths: Vec<_> = steps.map(|step| self.path(&step.path).display().to_string()).collect();
        (!paths.is_empty()).then(|| {
            Problem::new(format!(
                "orc-scaffold did not write {}, and will not overwrite what it did not write",
                quoted(&paths, "or")
            ))
            .help("move them away, choose another `--out`, or pass `--force` to keep them in place of the generated ones")
        })
    }
}

pub fn breaking_changes(plan: &Plan, branches: &Branches, files: &Files) -> Vec<Problem> {
    let changed = || {
        plan.files
            .iter()
            .filter(|step| step.action != Action::Keep || step.state == State::Orphaned)
            .filter(|step| step.path.ends_with(".yaml"))
    };
    let before = changed().flat_map(|step| {
        let Some(entry) = plan.old.0.get(&step.path) else {
            return Vec::new();
        };
        let hashes = entry.hash().into_iter().chain(branches.rivals(&step.path).iter().copied());
        let bases: Vec<_> = hashes.filter_map(|it| plan.bases.text(it)).map(Cow::Owned).collect();
        if bases.is_empty() { Vec::from_iter(step.before().map(Cow::Borrowed)) } else { bases }
    });
    let after = changed().filter_map(|step| Some(files.get(&step.path)?.text.as_str()));
    breaking::changes(before, after)
}

pub fn downgrade(later: Version) -> Problem {
    Problem::new(format!("this would take the crate from orc-scaffold {later} back to {GENERATOR}"))
        .help("upgrade orc-scaffold, or pass `--force`")
}

fn is_newly_foreign(step: &Step, plan: &Plan) -> bool {
    step.state == State::Foreign
        && !plan.old.0.contains_key(&step.path)
        && !OPTIONAL.iter().any(|start| step.path.starts_with(start))
}
