//! A pass over an object that is not being deleted.

use std::time::Duration;

use super::connect::{self, CloudTurn};
use super::ledger::Ledger;
use super::recover::LastCreate;
use super::status::Status;
use super::{Desired, Ending, Findings, Foresight, Memory, Next, Pace, Pass};
use super::{create, foresight, import, output, pace, parting, readiness, references, remote};
use super::{publish, replace, report, restore, secrets, sources, steering, takeover, update};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::additions::OnMissing;
use crate::cluster::Severity;
use crate::context::Context;
use crate::duration;
use crate::engine::Mode;
use crate::error::{Error, Poll, Problem, Result};
use crate::hooks::Fate;
use crate::object::{Condition, ConditionStatus};
use crate::rest::Change;
use crate::stated::{Progress, Stated};

/// Finds, creates or imports the resource, and brings it into line with the spec.
pub(super) async fn live<'a>(
    pass: Pass<'a>,
    desired: &Desired,
    ledger: &mut Ledger<'a>,
    findings: &mut Findings,
    memory: &mut Memory,
    turn: &mut Option<CloudTurn<'a>>,
) -> Result<Ending> {
    let period = resync_period(pass, desired).unwrap_or_else(|error| {
        findings.problems.push(error);
        Duration::ZERO
    });
    findings.resync = period;
    // A ConfigMap is mended with no cloud call. Only a whole pass can report that it cannot be.
    if let Some(next) = rest(pass, desired, ledger, period)
        && let Ok(()) = publish::keep(pass, desired, ledger, findings, &mut memory.published).await
    {
        let kept = keep_protected(pass, desired, ledger).await;
        let retry = kept
            .err()
            .map(|error| retry_protecting(&error, &mut memory.pace));
        return Ok(Ending::Skip(retry.unwrap_or(next)));
    }

    sources::take_in(desired, &mut ledger.draft);
    if import::is_edited(desired, &ledger.draft) {
        parting::part(pass, desired, &mut ledger.draft, turn, Fate::Kept).await?;
    }
    let mut cx = connect::connect(pass, desired, &mut ledger.draft, turn).await?;
    ledger.add_finalizer(pass).await?;
    let remote = if let Some(id) = &ledger.draft.core.id {
        takeover::check_unchanged(pass, desired, id)?;
        let remote = match ledger.draft.is_gone() {
            true => None,
            false => remote::read_ours(pass, &cx, &ledger.draft, id).await?,
        };
        let Some(remote) = remote else {
            findings.available = Some(false);
            let status = &mut ledger.draft;
            if pass.mode == Mode::Observe && desired.is_managed() {
                status.clear_observed();
                return Err(foresight::of_create(pass, &cx, None, findings).await);
            }
            if replace::is_under_way(status) {
                return Err(replace::finish(pass, desired, status, findings, memory, turn).await);
            }
            let last = &mut memory.create;
            return Err(vanished(pass, desired, status, last, turn).await);
        };
        remote
    } else {
        obtain(pass, &mut cx, desired, ledger, findings, memory).await?
    };

    let state = findings.add(readiness::observe(pass, &cx, &*remote, &mut ledger.draft));
    findings.problems.extend(remote.observe(&cx).await.err());
    if let Some(cause) = replace::cause(pass, &cx, desired, &*remote, &mut ledger.draft, findings) {
        let removal = cause.remove(pass, cx, desired, &*remote, ledger, findings, memory);
        removal.await?;
        let status = &mut ledger.draft;
        return Err(replace::finish(pass, desired, status, findings, memory, turn).await);
    } else if state == Availability::Ready {
        replace::call_off(&mut ledger.draft, memory);
    }
    if desired.is_managed() {
        // A pass that has made the resource has written the Secret too.
        if !ledger.is_creating() && pass.mode == Mode::Act {
            if cx.fields.is_restored() {
                let reclaimed = output::reclaim(pass, desired).await;
                findings.problems.extend(reclaimed.err());
            }
            let kept = output::keep(pass, desired, &*remote).await;
            findings.problems.extend(kept.err());
        }
        let heeded = || ledger.draft.tracker(pass.controller, desired).heeded();
        let is_complete = remote.is_complete(desired.resource()?) || remote.is_complete(&heeded());
        if state == Availability::Ready && !is_complete {
            let wait = readiness::not_ready(pass, &ledger.draft);
            findings.available = Some(false);
            findings.problems.push(wait);
        }
    }
    // A spec edit may be what mends a failed resource.
    let takes_changes = matches!(
        state,
        Availability::Ready | Availability::Pending(_) | Availability::Failed(_)
    );
    if !desired.is_managed() {
        findings.foresight = Some(Foresight::default());
    } else if pass.mode != Mode::Act {
        foresight::compare(pass, &cx, desired, &*remote, &ledger.draft, findings).await?;
        references::restore_guards(pass, desired).await?;
    } else if takes_changes {
        let repeats = &mut memory.repeats;
        let change = update::update(pass, cx, desired, &*remote, ledger, findings, repeats).await?;
        if change == Change::Sent {
            memory.pace.progressed();
        }
    }
    let wait = readiness::wait_for(pass, &ledger.draft, &state);
    findings.problems.extend(wait);
    Ok(Ending::Report)
}

/// Creates, finds or imports a resource, and binds it to the object.
async fn obtain<'a>(
    pass: Pass<'a>,
    cx: &mut Context,
    desired: &Desired,
    ledger: &mut Ledger<'a>,
    findings: &mut Findings,
    memory: &mut Memory,
) -> Result<Box<dyn Remote>> {
    let remote = if desired.is_managed() {
        create::create(pass, cx, desired, ledger, findings, &mut memory.create).await?
    } else {
        import::import(pass, cx, desired, &ledger.draft).await?
    };
    let (status, id) = (&mut ledger.draft, remote.id());
    status.bind(cx, id.clone());
    cx.reach.resource_id = Some(id.clone());
    // A resource that no create of ours has made has been sent nothing.
    let unsent = || Stated::of(&desired.json, pass.generation(), Some(Progress::Edited));
    let stated = status.added.stated.get_or_insert_with(unsent);
    stated.prepared.extend(cx.fields.prepared());
    memory.pace.progressed();
    memory.repeats = Default::default();

    // Immutable fields are checked against a read, and this one may come from a list.
    let is_read = cx
        .collection
        .id_of(&cx.last_reply.lock())
        .is_some_and(|read| read == id);
    if is_read || ledger.is_creating() || !desired.is_managed() || !pass.controller.has_fixed_fields
    {
        return Ok(remote);
    }
    Ok(remote::read(pass, cx, &ledger.draft, &id)
        .await?
        .unwrap_or(remote))
}

fn resync_period(pass: Pass<'_>, desired: &Desired) -> Result<Duration> {
    let Some(text) = &desired.envelope.resync_period else {
        return Ok(pass.engine.settings.default_resync);
    };
    duration::parse(text).map_err(|error| Error::terminal(format!("invalid resyncPeriod: {error}")))
}

/// When to come back, if the last pass finished with this generation and no resync is due.
fn rest(pass: Pass<'_>, desired: &Desired, ledger: &Ledger<'_>, period: Duration) -> Option<Next> {
    let stored = &ledger.draft;
    let progressing = stored.core.condition(Condition::PROGRESSING)?;
    let current = progressing.observed_generation == pass.generation();
    let outdated = pass.engine.take_outdated(pass.key) && stored.core.id.is_some();
    if !current || outdated || progressing.status != ConditionStatus::False {
        return None;
    }
    if steering::is_due(pass, ledger.stored()) || restore::is_restored(pass) {
        return None;
    }
    if stored.core.id.is_some() && secrets::are_due(pass, desired, stored) {
        return None;
    }
    if sources::are_due(pass, desired, stored) {
        return None;
    }
    let version = |kind, name: &str| pass.engine.secret_version(&pass.key.sibling(kind, name));
    if stored.watched.is_outdated(&pass.object.metadata, version) {
        return None;
    }
    if period.is_zero() || progressing.reason != report::SUCCESS {
        return Some(Next::WhenWoken);
    }
    let elapsed = pass.since(stored.core.last_sync_time?);
    (elapsed < period).then(|| pace::resync(period, elapsed))
}

/// Puts back what `kubectl replace` wipes, and adds what an earlier manager did not write, with no
/// cloud call.
async fn keep_protected(pass: Pass<'_>, desired: &Desired, ledger: &mut Ledger<'_>) -> Result<()> {
    keep_finalizers(pass, desired, ledger).await?;
    report::complete(pass, ledger).await
}

/// For an object that has a resource: its own finalizer, and its guards on what it refers to.
pub(super) async fn keep_finalizers(
    pass: Pass<'_>,
    desired: &Desired,
    ledger: &mut Ledger<'_>,
) -> Result<()> {
    if ledger.draft.has_resource() && !ledger.is_terminating() {
        ledger.add_finalizer(pass).await?;
        references::restore_guards(pass, desired).await?;
    }
    Ok(())
}

fn retry_protecting(error: &Error, pace: &mut Pace) -> Next {
    if matches!(error.0, Problem::Stale) {
        return pace.again();
    }
    tracing::warn!(%error, "cannot write to an object at rest; will retry");
    pace.after_failure(None)
}

/// Forgets a resource that someone else has deleted. Returns what to report.
async fn vanished<'a>(
    pass: Pass<'a>,
    desired: &Desired,
    status: &mut Status,
    last: &mut LastCreate,
    turn: &mut Option<CloudTurn<'a>>,
) -> Error {
    let cloud = pass.cloud();
    status.clear_observed();
    let message = format!("resource has been deleted from {cloud}");
    if !desired.is_managed() {
        return Problem::Unrecoverable(message).into();
    }
    if desired.adopt.is_some() {
        let remedy = "To make a new one, remove spec.adopt";
        return Problem::Unrecoverable(format!("{message}. {remedy}")).into();
    }
    if desired.options.on_missing == Some(OnMissing::Report) {
        let remedy = "To make it again, set managedOptions.onMissing to recreate";
        return Problem::Unrecoverable(format!("{message}. {remedy}")).into();
    }
    let id = match parting::part(pass, desired, status, turn, Fate::Gone).await {
        Ok(id) => id.unwrap_or_default(),
        Err(error) => return error,
    };
    *last = LastCreate::Unknown;
    let note = format!("{cloud} resource {id} no longer exists");
    pass.publish(Severity::Warning, "DeletedExternally", note);
    let message =
        format!("{cloud} resource was deleted externally; will recreate on next reconcile");
    Error::waiting(message, Poll::Now)
}
