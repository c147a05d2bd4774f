//! A pass over an object that is not being deleted.

use std::time::Duration;

use super::connect::{self, CloudTurn};
use super::ledger::Ledger;
use super::recover::LastCreate;
use super::status::Status;
use super::{Desired, Ending, Findings, Memory, Next, Pace, Pass};
use super::{create, import, output, pace, readiness, references, remote, report, update};
use crate::actuator::Availability;
use crate::cluster::Severity;
use crate::duration;
use crate::error::{Error, Poll, Problem, Result};
use crate::object::{Condition, ConditionStatus};
use crate::rest::Change;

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
    if let Some(next) = rest(pass, ledger.stored(), period) {
        let kept = keep_protected(pass, desired, ledger).await;
        let retry = kept
            .err()
            .map(|error| retry_protecting(&error, &mut memory.pace));
        return Ok(Ending::Skip(retry.unwrap_or(next)));
    }

    let mut cx = connect::connect(pass, desired, &mut ledger.draft, turn).await?;
    ledger.add_finalizer(pass).await?;
    let remote = if let Some(id) = &ledger.draft.core.id {
        let remote = remote::read_ours(pass, &cx, &ledger.draft, id).await?;
        remote.ok_or_else(|| vanished(pass, desired, &mut ledger.draft, &mut memory.create))?
    } else {
        let remote = if desired.is_managed() {
            create::create(pass, &mut cx, desired, ledger, &mut memory.create).await?
        } else {
            import::import(pass, &mut cx, desired, &ledger.draft).await?
        };
        ledger.draft.bind(&cx, remote.id());
        memory.pace.progressed();
        remote
    };

    let state = findings.add(readiness::observe(pass, &cx, &*remote, &mut ledger.draft));
    if desired.is_managed() {
        // A pass that has made the resource has written the Secret too.
        if !ledger.is_creating() {
            let kept = output::keep(pass, desired, &*remote).await;
            findings.problems.extend(kept.err());
        }
        if state == Availability::Ready && !remote.is_complete(desired.resource()?) {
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
    if desired.is_managed() && takes_changes {
        let change = update::update(pass, cx, desired, &*remote, ledger, findings).await?;
        if change == Change::Sent {
            memory.pace.progressed();
        }
    }
    let wait = readiness::wait_for(pass, &ledger.draft, &state);
    findings.problems.extend(wait);
    Ok(Ending::Report(period))
}

fn resync_period(pass: Pass<'_>, desired: &Desired) -> Result<Duration> {
    let Some(text) = &desired.envelope.resync_period else {
        return Ok(pass.engine.settings.default_resync);
    };
    duration::parse(text).map_err(|error| Error::terminal(format!("invalid resyncPeriod: {error}")))
}

/// When to come back, if the last pass finished with this generation and no resync is due.
fn rest(pass: Pass<'_>, stored: &Status, period: Duration) -> Option<Next> {
    let progressing = stored.core.condition(Condition::PROGRESSING)?;
    let current = progressing.observed_generation == pass.generation();
    let outdated = pass.engine.take_outdated(pass.key) && stored.core.id.is_some();
    if !current || outdated || progressing.status != ConditionStatus::False {
        return None;
    }
    if period.is_zero() || progressing.reason != report::SUCCESS {
        return Some(Next::WhenWoken);
    }
    let elapsed = pass.since(stored.core.last_sync_time?);
    (elapsed < period).then(|| pace::resync(period, elapsed))
}

/// Puts back the finalizer and guards that `kubectl replace` wipes, with no cloud call.
async fn keep_protected(pass: Pass<'_>, desired: &Desired, ledger: &mut Ledger<'_>) -> Result<()> {
    if ledger.stored().core.id.is_none() {
        return Ok(());
    }
    ledger.add_finalizer(pass).await?;
    references::restore_guards(pass, desired).await
}

fn retry_protecting(error: &Error, pace: &mut Pace) -> Next {
    if matches!(error.0, Problem::Stale) {
        return pace.again();
    }
    tracing::warn!(%error, "cannot restore a finalizer; will retry");
    pace.after_failure(None)
}

/// Forgets a resource that someone else has deleted. Returns what to report.
fn vanished(
    pass: Pass<'_>,
    desired: &Desired,
    status: &mut Status,
    last: &mut LastCreate,
) -> Error {
    let cloud = pass.cloud();
    status.clear_observed();
    if !desired.is_managed() {
        return Problem::Unrecoverable(format!("resource has been deleted from {cloud}")).into();
    }
    let id = status.unbind().unwrap_or_default();
    *last = LastCreate::Unknown;
    let note = format!("{cloud} resource {id} no longer exists");
    pass.publish(Severity::Warning, "DeletedExternally", note);
    let message =
        format!("{cloud} resource was deleted externally; will recreate on next reconcile");
    Error::waiting(message, Poll::Now)
}
