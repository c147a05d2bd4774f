//! Brings an existing resource into line with its spec.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::poll_immediate;

use super::gate::Gate;
use super::ledger::Ledger;
use super::references::{self, Purpose};
use super::remote::{self, Action};
use super::status::Status;
use super::{Desired, Findings, Pass, report, secrets, sources};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cluster::Severity;
use crate::context::Context;
use crate::error::{Error, Poll, Problem, Result};
use crate::field::{FieldChange, Repeats};
use crate::rest::Change;

/// How long a server is given to show an update that has had to be repeated.
const REPEAT_PAUSE: Duration = Duration::from_secs(3);

/// Runs every update step, and returns whether any of them sent something.
pub(super) async fn update(
    pass: Pass<'_>,
    cx: Context,
    desired: &Desired,
    remote: &dyn Remote,
    ledger: &mut Ledger<'_>,
    findings: &mut Findings,
    repeats: &mut Repeats,
) -> Result<Change> {
    let run = Run::prepare(pass, cx, desired, &ledger.draft, findings, repeats).await?;
    references::restore_guards(pass, desired).await?;
    let spec = desired.resource()?;
    if remote.availability() == Availability::Ready {
        remote.check_fixed(&run.cx, spec);
    }

    // A new ID, and what the spec newly states, are stored before any further call. Most passes make
    // none, and then those can share a write with the conditions.
    let mut steps = remote.update(&run.cx, spec);
    let results = match poll_immediate(&mut steps).await {
        Some(results) => results,
        None => {
            if ledger.has_unstored_claims() {
                report::store(pass, ledger, findings).await?;
            }
            run.gate.open();
            (&mut steps).await
        }
    };
    drop(steps);
    Ok(run.conclude(pass, desired, results, &mut ledger.draft, findings, repeats))
}

/// The update call alone, for a resource whose delete has been refused. An edit may be the remedy,
/// as for one that has to be disabled first.
pub(super) async fn update_fields(
    pass: Pass<'_>,
    cx: Context,
    desired: &Desired,
    remote: &dyn Remote,
    status: &mut Status,
    findings: &mut Findings,
    repeats: &mut Repeats,
) -> Result<Change> {
    let run = Run::prepare(pass, cx, desired, status, findings, repeats).await?;
    run.gate.open();
    let results = vec![remote.update_fields(&run.cx, desired.resource()?).await];
    Ok(run.conclude(pass, desired, results, status, findings, repeats))
}

/// Every update step for another spec than the object's, of which its status keeps no record.
pub(super) async fn aside(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    remote: &dyn Remote,
    status: &Status,
    repeats: &mut Repeats,
) -> Result<()> {
    let (copy, findings) = (cx.for_a_dry_run(), &mut Findings::default());
    *copy.last_reply.lock() = cx.last_reply.lock().clone();
    let run = Run::prepare(pass, copy, desired, status, findings, repeats).await?;
    run.gate.open();
    let results = remote.update(&run.cx, desired.resource()?).await;
    *repeats = run.cx.fields.outcome(false).repeats;
    // A step that cannot name something has nothing to send, and the cloud has the last word.
    let mut refusals = results.into_iter().filter_map(Result::err);
    refusals.find(|it| it.cloud().is_some()).map_or(Ok(()), Err)
}

/// Gives `cx` what the update steps need. Returns the wait for the references that are not ready,
/// since steps that do not need those still run.
pub(super) async fn prepare(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
    status: &Status,
    repeats: &Repeats,
) -> Result<Option<Error>> {
    cx.fields = status.tracker(pass.controller, desired);
    cx.fields.recall(repeats.clone());
    cx.fields.set_time(pass.now());
    secrets::recall(pass, cx, desired, status).await?;
    let resolved = references::resolve(pass, cx, desired, Purpose::Update).await;
    Ok(resolved.err().or(sources::lacks(desired, false).next()))
}

/// One go at the update steps.
struct Run {
    cx: Context,
    gate: Arc<Gate>,
    secret_versions: BTreeMap<String, u64>,
}

impl Run {
    async fn prepare(
        pass: Pass<'_>,
        mut cx: Context,
        desired: &Desired,
        status: &Status,
        findings: &mut Findings,
        repeats: &Repeats,
    ) -> Result<Self> {
        let secret_versions = secrets::versions(pass, desired);
        let waits = prepare(pass, &mut cx, desired, status, repeats).await?;
        findings.problems.extend(waits);
        let gate = Gate::put_on(&mut cx);
        Ok(Self {
            cx,
            gate,
            secret_versions,
        })
    }

    /// The first of the `results` is the update call's.
    fn conclude(
        self,
        pass: Pass<'_>,
        desired: &Desired,
        results: Vec<Result<Change>>,
        status: &mut Status,
        findings: &mut Findings,
        repeats: &mut Repeats,
    ) -> Change {
        let cx = &self.cx;
        let is_whole = !pass.object.is_terminating() && results.iter().all(Result::is_ok);
        let outcome = cx.fields.outcome(is_whole);
        (status.added.stated, *repeats) = (outcome.stated, outcome.repeats);
        let mismatches = outcome.mismatches.iter();
        findings
            .problems
            .extend(mismatches.map(FieldChange::beyond_mending));
        if let Some(Ok(change)) = results.first() {
            status.note_versions(self.secret_versions);
            if *change == Change::Sent {
                let dependencies = pass.controller.dependencies.iter();
                status.note_applied(
                    dependencies.filter(|it| !cx.fields.is_ignored(it.path)),
                    desired,
                );
            }
        }

        let is_sent = results.iter().any(|step| matches!(step, Ok(Change::Sent)));
        if is_sent {
            let message = "Resource status will be refreshed";
            let poll = if outcome.has_repeated {
                Poll::After(REPEAT_PAUSE)
            } else {
                Poll::Now
            };
            findings.problems.push(Error::waiting(message, poll));
            let mut note = format!("Sent an update to {}", pass.cloud());
            if !outcome.updated.is_empty() {
                let fields = Vec::from_iter(outcome.updated.iter().map(|it| it.field));
                note += &format!(": {}", fields.join(", "));
            }
            pass.publish(Severity::Normal, "Updated", note);
        }
        let actions = [Action::Update]
            .into_iter()
            .chain(std::iter::repeat(Action::Step));
        for (result, action) in results.into_iter().zip(actions) {
            if let Err(error) = result {
                findings
                    .problems
                    .push(remote::classify(pass, cx, action, error));
            }
        }
        go_on_while_waiting(&mut findings.problems);
        if is_sent { Change::Sent } else { Change::None }
    }
}

/// An action that has been given up on stops the object only once nothing else is under way.
fn go_on_while_waiting(problems: &mut [Error]) {
    if problems.iter().any(|it| matches!(it.0, Problem::Wait(..))) {
        for error in problems {
            if let Problem::Unrecoverable(message) = &error.0 {
                *error = Error::transient(message);
            }
        }
    }
}
