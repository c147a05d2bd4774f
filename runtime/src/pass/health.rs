//! The conditions that an object has only if someone has asked for them.

use super::foresight::Foresight;
use super::report::{SUCCESS, condition};
use super::status::Status;
use super::{Findings, Pass};
use crate::engine::Mode;
use crate::object::{Condition, ConditionStatus};

/// The reason of an object for which no call is made.
pub(super) const PAUSED: &str = "Paused";
/// The condition of an object that is only observed, and its reason while the cloud differs.
pub(super) const DRIFTED: &str = "Drifted";
const KSTATUS: [&str; 3] = ["Ready", "Reconciling", "Stalled"];

/// Whether a condition is one of these.
pub(super) fn has_type(type_: &str) -> bool {
    type_ == DRIFTED || KSTATUS.contains(&type_)
}

/// Whether it is one of these, and the kind's own code has none of that name.
pub(super) fn is_ours(pass: Pass<'_>, type_: &str) -> bool {
    has_type(type_) && !pass.controller.conditions.contains(&type_)
}

/// `Drifted`, if the object is only observed.
pub(super) fn drifted(pass: Pass<'_>, stored: &Status, findings: &Findings) -> Option<Condition> {
    if pass.mode != Mode::Observe || !is_ours(pass, DRIFTED) {
        return None;
    }
    let cloud = pass.cloud();
    let foresight = findings.foresight.as_ref();
    let verdict = match foresight.and_then(|it| it.drift(cloud)) {
        Some(drift) => (ConditionStatus::True, DRIFTED, drift),
        None if foresight.is_some_and(Foresight::is_whole) => {
            let message = format!("{cloud} resource matches the spec");
            (ConditionStatus::False, SUCCESS, message)
        }
        None => {
            let message = format!("{cloud} resource could not be compared with the spec");
            (ConditionStatus::Unknown, "NotCompared", message)
        }
    };
    Some(condition(pass, stored, DRIFTED, verdict))
}

/// Brings the conditions that kstatus reads into line with the others, and with `--kstatus`.
pub(super) fn add_kstatus(pass: Pass<'_>, stored: &Status, conditions: &mut Vec<Condition>) {
    conditions.retain(|it| !(KSTATUS.contains(&&*it.type_) && is_ours(pass, &it.type_)));
    let find = |type_| conditions.iter().find(|it| it.type_ == type_).cloned();
    let usual = find(Condition::AVAILABLE).zip(find(Condition::PROGRESSING));
    let Some((available, progressing)) = usual.filter(|_| pass.engine.settings.kstatus) else {
        return;
    };
    let is_at_work = progressing.status == ConditionStatus::True;
    let reason = progressing.reason.as_str();
    let is_ready = available.status == ConditionStatus::True && reason == SUCCESS;
    let is_stalled = !is_at_work && ![SUCCESS, PAUSED].contains(&reason);
    for (type_, holds) in KSTATUS.into_iter().zip([is_ready, is_at_work, is_stalled]) {
        let status = match holds {
            true => ConditionStatus::True,
            false => ConditionStatus::False,
        };
        if is_ours(pass, type_) {
            let verdict = (status, reason, progressing.message.clone());
            conditions.push(condition(pass, stored, type_, verdict));
        }
    }
}
