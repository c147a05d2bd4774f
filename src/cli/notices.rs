//! Chooses what a run tells its user, so that nothing is said again on every run.

use std::collections::BTreeSet;

use super::run::Run;
use crate::output::{CRDS, KINDS};
use crate::problem::quoted;
use crate::stages::Generated;
use crate::stages::model::{Crate, Level, Notice};
use crate::writer::{Action, Plan, State};
use crate::{naming, paths};

/// The notices for a run that was `asked` about these kinds.
pub fn notices(run: &Run, generated: &Generated, plan: &Plan, asked: &[String]) -> Vec<Notice> {
    let model = &generated.model;
    let created: BTreeSet<_> = crds(plan, State::New, Action::Create).collect();
    let new = model.kinds.iter().filter(|kind| created.contains(kind.target.plural.as_str()));
    let new: BTreeSet<_> = new.map(|kind| kind.name()).collect();
    // What is assumed of a kind that only comes along matters as much.
    let is_inferred = |name: &str| {
        model.kinds.iter().any(|kind| kind.name() == name && kind.conventions.are_inferred())
    };
    let matters = |notice: &&Notice| match (&notice.kind, notice.level) {
        (None, Level::Note) => !asked.is_empty(),
        (None, Level::Warning) => !new.is_empty(),
        (Some(kind), level) => {
            asked.contains(kind)
                || (notice.text.contains("builtin.rs") && lost_code(plan, kind))
                || (new.contains(kind.as_str()) && (is_inferred(kind) || level == Level::Warning))
        }
    };
    let forced = plan.forced().iter().map(|problem| format!("with `--force`, {}", problem.message));
    let warnings = forced.chain(departed(plan)).chain(renamed(run, model)).chain(nested(run));
    let warnings = warnings.chain(generated.warnings.iter().cloned());
    let warnings = warnings.map(|text| Notice { level: Level::Warning, kind: None, text });
    model.notices.iter().filter(matters).cloned().chain(warnings).collect()
}

fn lost_code(plan: &Plan, kind: &str) -> bool {
    plan.removed().any(|path| path == format!("{KINDS}{}/builtin.rs", naming::snake(kind)))
}

/// The plurals of the CRDs whose files fare so.
fn crds<'a>(plan: &'a Plan, state: State, action: Action) -> impl Iterator<Item = &'a str> {
    let steps = plan.steps().filter(move |step| step.state == state && step.action == action);
    steps.filter_map(|step| plural(&step.path))
}

fn plural(path: &str) -> Option<&str> {
    path.strip_prefix(CRDS)?.strip_suffix(".yaml")
}

fn departed(plan: &Plan) -> Option<String> {
    let mut plurals: BTreeSet<_> = plan.removed().filter_map(plural).collect();
    // An edited CRD stays behind, so the run in which its kind leaves shows in the other files.
    if plan.removed().any(|path| path.starts_with(KINDS)) {
        plurals.extend(crds(plan, State::Orphaned, Action::Keep));
    }
    (!plurals.is_empty()).then(|| {
        format!(
            "if a cluster has {}, delete them before you deploy this: the new manager cannot remove their finalizers",
            quoted(plurals, "or")
        )
    })
}

fn renamed(run: &Run, model: &Crate) -> Option<String> {
    let before = &run.before.as_ref()?.package.name;
    (*before != model.name).then(|| {
        format!(
            "the Deployment, its namespace and the Lease get new names, so delete the Deployment of `{before}` first; `cargo build` updates Cargo.lock"
        )
    })
}

fn nested(run: &Run) -> Option<String> {
    let outer = paths::outer_crate(run.out).filter(|_| run.before.is_none())?;
    Some(format!(
        "this is a new crate inside another; `--out {}` adds to that one",
        outer.display()
    ))
}
