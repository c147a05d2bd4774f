//! Deletes a resource whose value from another object no longer holds, so that another is made.
//!
//! The old one has gone before the object forgets it, and the new one is an ordinary create. So an
//! object never has two, and each pass finds the cause afresh.

use serde_json::Value;

use super::connect::CloudTurn;
use super::ledger::Ledger;
use super::recover::LastCreate;
use super::references::{self, Purpose};
use super::sources::{self, Followed};
use super::status::Status;
use super::{Desired, Findings, Memory, Pass, create, delete, foresight, parting, report};
use crate::adapter::Remote;
use crate::cluster::{Key, Severity};
use crate::context::Context;
use crate::engine::Mode;
use crate::error::{Error, Poll, Result};
use crate::field::FieldChange;
use crate::hooks::Fate;
use crate::preview::Pretence;

/// Why a resource has to go.
pub(super) struct Cause {
    change: FieldChange,
    /// The source that is being deleted, unless the value has changed.
    leaving: Option<Key>,
}

/// The cause, if there is one that the object may act on. Records the values that `remote` has.
pub(super) fn cause(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    remote: &dyn Remote,
    status: &mut Status,
    findings: &mut Findings,
) -> Option<Cause> {
    let heeded = desired.followed.iter().filter(|it| !it.is_ignored);
    for followed in heeded.filter(|it| it.sourced.replaces) {
        let field = followed.sourced.field;
        let change = |old, new| FieldChange {
            field,
            old,
            new,
            is_of_items: false,
            is_editable: false,
        };
        if let Some(leaving) = followed.leaving(pass, status) {
            let old = sources::taken(status, field).map(|it| it.value.clone());
            return Some(Cause {
                change: change(old.unwrap_or_default(), Value::Null),
                leaving: Some(leaving),
            });
        }
        let Some(now) = followed.taken().filter(|_| !followed.is_mutable) else {
            continue;
        };
        let Some(old) = other_value(pass, cx, desired, followed, remote, status) else {
            let stated = status.added.stated.get_or_insert_default();
            stated.take_value(field, now);
            continue;
        };
        let change = change(old, now.value);
        if followed.may_replace {
            return Some(Cause {
                change,
                leaving: None,
            });
        }
        findings.problems.push(Error::transient(format!(
            "{}. That takes a new resource, and one is not replaced while the object has \
             spec.adopt or managedOptions.onDelete: detach",
            change.as_mismatch()
        )));
    }
    None
}

/// The value that the resource has, if that is not the one in `desired`.
fn other_value(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    followed: &Followed,
    remote: &dyn Remote,
    status: &Status,
) -> Option<Value> {
    let (field, spec) = (followed.sourced.field, &desired.json["resource"]);
    // The record goes first, or a server that respells the value would have it replaced for ever.
    if let Some(taken) = sources::taken(status, field) {
        return (taken.value != spec[field]).then(|| taken.value.clone());
    }
    let (mut cx, _) = cx.for_a_preview(Pretence::Reading);
    cx.fields = status.tracker(pass.controller, desired);
    remote.check_fixed(&cx, spec);
    let mut mismatches = cx.fields.outcome(false).mismatches.into_iter();
    Some(mismatches.find(|it| it.field == field)?.old)
}

impl Cause {
    /// Succeeds once `remote` has gone.
    #[allow(
        clippy::too_many_arguments,
        reason = "it is a delete within a live pass"
    )]
    pub async fn remove(
        self,
        pass: Pass<'_>,
        cx: Context,
        desired: &Desired,
        remote: &dyn Remote,
        ledger: &mut Ledger<'_>,
        findings: &mut Findings,
        memory: &mut Memory,
    ) -> Result<()> {
        if pass.mode != Mode::Act {
            let mut next = cx.for_a_preview(Pretence::Reading).0;
            let plan = create::plan(pass, &mut next, desired).await;
            let plan = match self.leaving {
                Some(_) => plan.ok(),
                None => Some(plan?),
            };
            let (plan, change) = (plan.as_deref(), self.change);
            return Err(
                foresight::of_replacement(pass, &next, remote, plan, change, findings).await,
            );
        }
        if self.leaving.is_none() {
            // The old one stays for as long as no new one could be asked for.
            references::resolve(pass, &mut cx.for_a_dry_run(), desired, Purpose::Create).await?;
        }
        let stated = ledger.draft.added.stated.get_or_insert_default();
        if !std::mem::replace(&mut stated.is_replaced, true) {
            report::store(pass, ledger, findings).await?;
            let why = match &self.leaving {
                Some(source) => format!("{source} is being deleted"),
                None => self.change.as_mismatch(),
            };
            let note = format!("Replacing {} resource {}: {why}", pass.cloud(), remote.id());
            pass.publish(Severity::Normal, "Replacing", note);
        }
        let status = &mut ledger.draft;
        delete::delete_resource(pass, cx, desired, remote, status, findings, memory).await
    }
}

/// Whether the object has set out to delete its resource, whose loss is then no news.
pub(super) fn is_under_way(status: &Status) -> bool {
    let stated = status.added.stated.as_ref();
    stated.is_some_and(|it| it.is_replaced)
}

/// For a resource that is in good order and has no cause to go any longer.
pub(super) fn call_off(status: &mut Status, memory: &mut Memory) {
    if let Some(stated) = &mut status.added.stated
        && memory.delete_accepted.is_none()
    {
        stated.is_replaced = false;
    }
}

/// Forgets the resource that has gone. Returns what to report.
pub(super) async fn finish<'a>(
    pass: Pass<'a>,
    desired: &Desired,
    status: &mut Status,
    findings: &mut Findings,
    memory: &mut Memory,
    turn: &mut Option<CloudTurn<'a>>,
) -> Error {
    findings.available = Some(false);
    if let Err(error) = parting::part(pass, desired, status, turn, Fate::Gone).await {
        return error;
    }
    (memory.create, memory.delete_accepted) = (LastCreate::Unknown, None);
    let message = format!("{} resource has been deleted, to be replaced", pass.cloud());
    Error::waiting(message, Poll::Now)
}
