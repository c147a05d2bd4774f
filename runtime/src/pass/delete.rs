//! A pass over an object that is being deleted.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::connect::{self, CloudTurn};
use super::ledger::Ledger;
use super::readiness::{self, not_deleted};
use super::remote::{self, Action};
use super::status::Status;
use super::{
    Desired, Ending, Findings, Memory, Pace, Pass, create, obstacles, owners, parting, recover,
    rings, share, update,
};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cloud::{CloudError, Outcome};
use crate::cluster::Severity;
use crate::context::Context;
use crate::engine::Mode;
use crate::error::{Error, Poll, Result};
use crate::hooks::Fate;
use crate::rest::Change;
use crate::stated::Stated;

/// How long an accepted delete may show no effect before it is sent again.
const RESEND_AFTER: Duration = Duration::from_secs(30);

/// Deletes the resource if the object owns one, and then lets the object go.
pub(super) async fn delete<'a>(
    pass: Pass<'a>,
    desired: &Desired,
    ledger: &mut Ledger<'_>,
    findings: &mut Findings,
    memory: &mut Memory,
    turn: &mut Option<CloudTurn<'a>>,
) -> Result<Ending> {
    let ours = pass.key.kind.finalizer();
    let status = &mut ledger.draft;
    if pass.object.finalizers().iter().any(|found| *found != ours) {
        return wait_for_finalizers(pass, desired, &ours, status, findings, turn).await;
    }

    let is_bound = status.has_resource();
    if is_bound {
        owners::check_unpaused(pass, desired)?;
    }
    let adopts_by_name = pass.engine.settings.adopt_by_name && desired.adopt.is_none();
    let may_exist = is_bound || (adopts_by_name && pass.mode == Mode::Act);
    let mut fate = if is_bound { Fate::Kept } else { Fate::Gone };
    if status.is_gone() {
        (fate, findings.available) = (Fate::Gone, Some(false));
    } else if may_exist && takes_its_resource(pass, desired, status) {
        let mut cx = connect::connect(pass, desired, status, turn).await?;
        if let Some(remote) = find_leftover(pass, &mut cx, desired, status, memory).await? {
            delete_resource(pass, cx, desired, &*remote, status, findings, memory).await?;
        }
        fate = Fate::Gone;
        status.clear_observed();
        findings.available = Some(false);
    }
    parting::clean_up(pass, desired, status, turn, fate).await?;
    ledger.remove_finalizer(pass).await?;
    Ok(Ending::Released)
}

fn takes_its_resource(pass: Pass<'_>, desired: &Desired, status: &Status) -> bool {
    desired.deletes_its_resource()
        && pass.controller.collection.calls().delete.is_some()
        && !share::is_still_wanted(pass, desired, status)
}

/// Keeps the status current meanwhile, since referrers may still be using the resource.
async fn wait_for_finalizers<'a>(
    pass: Pass<'a>,
    desired: &Desired,
    ours: &str,
    status: &mut Status,
    findings: &mut Findings,
    turn: &mut Option<CloudTurn<'a>>,
) -> Result<Ending> {
    let others = pass.object.finalizers().iter();
    let waits = others.filter(|found| *found != ours).map(|finalizer| {
        let message = format!("Waiting for finalizer {finalizer} to be removed");
        Error::waiting(message, Poll::Watch)
    });
    findings.problems.extend(waits);
    if let Some(id) = status.core.id.clone().filter(|_| !status.is_gone()) {
        let cx = connect::connect(pass, desired, status, turn).await?;
        if let Some(remote) = remote::read_ours(pass, &cx, status, &id).await? {
            let state = findings.add(readiness::observe(pass, &cx, &*remote, status));
            let wait = readiness::wait_for(pass, status, &state);
            findings.problems.extend(wait);
            if takes_its_resource(pass, desired, status)
                && let spec = desired.resource()?
                && remote.pins_referrers(&cx, spec)
            {
                return Err(unpin_referrers(pass, &cx, spec, &*remote).await);
            }
        }
    }
    Ok(Ending::Report)
}

/// Takes away what keeps the referrers from going, once they all want to. Returns what to report.
async fn unpin_referrers(pass: Pass<'_>, cx: &Context, spec: &Value, remote: &dyn Remote) -> Error {
    let is_left = pass.engine.cache().is_left_by_all(pass.key);
    if is_left && let Err(error) = remote.unpin_referrers(cx, spec).await {
        return remote::classify(pass, cx, Action::Delete, error);
    }
    Error::waiting(
        "Waiting for the objects that refer to it to be deleted",
        Poll::Soon,
    )
}

/// The object's resource, which `status` is bound to if it was not before.
async fn find_leftover(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
    status: &mut Status,
    memory: &mut Memory,
) -> Result<Option<Box<dyn Remote>>> {
    if let Some(id) = &status.core.id {
        return remote::read_ours(pass, cx, status, id).await;
    }
    let found = if status.core.pending_create.is_some() {
        recover::recover(pass, cx, desired, status, &mut memory.create).await?
    } else {
        create::find_adoptable(pass, cx, desired).await?
    };
    if let Some(remote) = &found {
        status.bind(cx, remote.id());
        cx.reach.resource_id = Some(remote.id());
        memory.pace.progressed();
    }
    Ok(found)
}

/// Succeeds only once the resource is gone, or reset if it is always there.
pub(super) async fn delete_resource(
    pass: Pass<'_>,
    cx: Context,
    desired: &Desired,
    remote: &dyn Remote,
    status: &mut Status,
    findings: &mut Findings,
    memory: &mut Memory,
) -> Result<()> {
    let recently_sent = (memory.delete_accepted).is_some_and(|at| at.elapsed() < RESEND_AFTER);
    match findings.add(readiness::observe(pass, &cx, remote, status)) {
        Availability::Deleting => return Err(not_deleted(pass)),
        _ if recently_sent => {
            status.core.unavailable = None;
            return Err(not_deleted(pass));
        }
        // For one that is stuck, asking is the only way out.
        Availability::Busy(_) if !readiness::is_stuck(pass, status) => {
            return Err(readiness::not_ready(pass, status));
        }
        _ => {}
    }

    let id = remote.id();
    obstacles::check_logins(pass, remote).await?;
    remote.before_delete(&cx).await?;
    rings::untie(pass, &cx, desired, remote, status, &mut memory.repeats).await?;
    obstacles::check_children(pass, &cx, desired, remote).await?;
    if let Err(error) = remote.delete(&cx).await
        && !error.cloud().is_some_and(CloudError::is_gone)
    {
        let is_refused = error
            .cloud()
            .is_some_and(|it| it.outcome() == Outcome::Refused);
        let error = remote::classify(pass, &cx, Action::Delete, error);
        if is_refused
            && status
                .added
                .stated
                .as_ref()
                .is_some_and(Stated::is_unconfirmed)
        {
            let repeats = &mut memory.repeats;
            let updated =
                update::update_fields(pass, cx, desired, remote, status, findings, repeats);
            if updated.await? == Change::Sent {
                return Err(not_deleted(pass));
            }
        }
        return Err(error);
    }
    let note = format!("Asked {} to delete resource {id}", pass.cloud());
    pass.publish(Severity::Normal, "Deleting", note);
    if cx.collection.calls().create.is_none() {
        return Ok(());
    }
    let is_first = memory.delete_accepted.replace(Instant::now()).is_none();
    // A resource that is only being replaced keeps its backoff, since the next may fail too.
    if is_first && pass.object.is_terminating() {
        memory.pace = Pace::default();
    }
    status.core.unavailable = None;
    // These credentials have just shown that they see the resource, so their 404 counts.
    status.set_scope(&cx);

    let Some(remaining) = remote::read(pass, &cx, status, &id).await? else {
        return Ok(());
    };
    findings.add(readiness::observe(pass, &cx, &*remaining, status));
    status.core.unavailable = None;
    Err(not_deleted(pass))
}
