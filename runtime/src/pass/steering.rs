//! What the annotations `reconcile` and `reconcile-at`, and the manager's mode, ask of a pass.

use super::status::Status;
use super::{Findings, Memory, Pace, Pass, crd, health};
use crate::cluster::{Key, Record};
use crate::engine::Mode;
use crate::error::{Error, Problem, Result};
use crate::object::Condition;

/// What follows the group in the name of the annotation that holds a [`Wish`].
pub(crate) const MODE_ANNOTATION: &str = "reconcile";
const REQUEST: &str = "reconcile-at";

/// What an object's annotation asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wish<'a> {
    Paused,
    Observe,
    /// Whoever wrote it wanted less than the usual, so it pauses too.
    Unknown(&'a str),
}

impl<'a> Wish<'a> {
    pub fn of(key: &Key, object: &'a Record) -> Option<Self> {
        let value = key.kind.annotation_in(&object.metadata, MODE_ANNOTATION)?;
        match value.trim().to_ascii_lowercase().as_str() {
            "" => None,
            "paused" => Some(Self::Paused),
            "observe" => Some(Self::Observe),
            _ => Some(Self::Unknown(value)),
        }
    }

    /// Why nothing is sent for the object `key`.
    pub fn explain(self, key: &Key) -> String {
        let annotation = key.kind.annotation(MODE_ANNOTATION);
        match self {
            Self::Paused => format!("Paused by the annotation {annotation}"),
            Self::Observe => format!("Only observed, by the annotation {annotation}"),
            Self::Unknown(value) => format!(
                "Paused, since the annotation {annotation} is {value:?}. It takes paused or observe"
            ),
        }
    }
}

/// The mode of a pass over `object` by a manager that is in the mode `usual`.
pub(super) fn mode(usual: Mode, key: &Key, object: &Record) -> Mode {
    match (usual, Wish::of(key, object)) {
        (Mode::Act, Some(Wish::Observe)) => Mode::Observe,
        _ => usual,
    }
}

/// Fails if the object is paused, or is being deleted while it is only observed.
pub(super) fn check(pass: Pass<'_>, status: &Status) -> Result<()> {
    let wish = Wish::of(pass.key, pass.object);
    let is_going = pass.object.is_terminating();
    let cause = match wish {
        Some(wish @ (Wish::Paused | Wish::Unknown(_))) => wish.explain(pass.key),
        _ if !is_going || !status.has_resource() || pass.mode == Mode::Act => return Ok(()),
        Some(wish) => wish.explain(pass.key),
        None => "Only observed, by the manager's --observe".to_owned(),
    };
    let effect = if is_going { ". The delete waits" } else { "" };
    Err(Error(Problem::Paused(cause + effect)))
}

/// Whether the annotations or the mode call for a pass over an object that has settled.
pub(super) fn is_due(pass: Pass<'_>, stored: &Status) -> bool {
    let progressing = stored.core.condition(Condition::PROGRESSING);
    let was_held =
        progressing.is_some_and(|it| [health::PAUSED, health::DRIFTED].contains(&&*it.reason));
    let was_observed = stored.core.condition(health::DRIFTED).is_some();
    was_held
        || pass.mode == Mode::Plan
        || (health::is_ours(pass, health::DRIFTED) && was_observed != (pass.mode == Mode::Observe))
        || new_request(pass, stored).is_some()
}

/// Answers a new `reconcile-at`: writes that were given up on get their tries again.
pub(super) async fn take_request(
    pass: Pass<'_>,
    status: &mut Status,
    findings: &mut Findings,
    memory: &mut Memory,
) -> Result<()> {
    let Some(request) = new_request(pass, status) else {
        return Ok(());
    };
    if crd::has_records(pass).await? {
        status.added.handled = Some(request.to_owned());
        (memory.pace, memory.repeats) = (Pace::default(), Default::default());
        // One that is still under way has to be confirmed, and is not sent twice.
        let actions = status.added.stated.iter_mut().map(|it| &mut it.actions);
        for attempt in actions.flat_map(|it| it.values_mut()) {
            attempt.generation = None;
        }
    } else {
        let feature = format!("the annotation {}", pass.key.kind.annotation(REQUEST));
        let lack = crd::lacks(pass, "lastHandledReconcileAt", &feature);
        findings.problems.push(lack);
    }
    Ok(())
}

fn new_request<'a>(pass: Pass<'a>, status: &Status) -> Option<&'a str> {
    let request = pass.key.kind.annotation_in(&pass.object.metadata, REQUEST);
    request.filter(|it| status.added.handled.as_deref() != Some(it))
}
