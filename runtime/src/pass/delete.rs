//! A pass over an object that is being deleted.

use std::time::Duration;

use tokio::time::Instant;

use super::connect::{self, CloudTurn};
use super::ledger::Ledger;
use super::readiness::{self, not_deleted};
use super::remote::{self, Action};
use super::status::Status;
use super::{Desired, Ending, Findings, Memory, Next, Pass, create, recover};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cloud::CloudError;
use crate::cluster::Severity;
use crate::context::Context;
use crate::error::{Error, Poll, Result};
use crate::object::OnDelete;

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
    if !pass.object.has_finalizer(&ours) {
        return Ok(Ending::Skip(Next::WhenWoken));
    }
    let status = &mut ledger.draft;
    if pass.object.finalizers().iter().any(|found| *found != ours) {
        return wait_for_finalizers(pass, desired, &ours, status, findings, turn).await;
    }

    let options = desired.envelope.managed_options.unwrap_or_default();
    let may_exist = status.core.id.is_some()
        || status.core.pending_create.is_some()
        || pass.engine.settings.adopt_by_name;
    let can_delete = pass.controller.collection.calls().delete.is_some();
    if desired.is_managed() && options.on_delete == OnDelete::Delete && may_exist && can_delete {
        let mut cx = connect::connect(pass, desired, status, turn).await?;
        if let Some(remote) = find_leftover(pass, &mut cx, desired, status, memory).await? {
            let accepted = &mut memory.delete_accepted;
            delete_resource(pass, &cx, &*remote, status, findings, accepted).await?;
        }
    }
    ledger.remove_finalizer(pass).await?;
    Ok(Ending::Released)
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
    if let Some(id) = status.core.id.clone() {
        let cx = connect::connect(pass, desired, status, turn).await?;
        if let Some(remote) = remote::read(pass, &cx, status, &id).await? {
            let state = findings.add(readiness::observe(pass, &cx, &*remote, status));
            let wait = readiness::wait_for(pass, status, &state);
            findings.problems.extend(wait);
        }
    }
    Ok(Ending::Report(Duration::ZERO))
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
        memory.pace.progressed();
    }
    Ok(found)
}

/// Succeeds only once the resource is gone, or reset if it is always there. `accepted` is when the
/// cloud last agreed to delete it.
async fn delete_resource(
    pass: Pass<'_>,
    cx: &Context,
    remote: &dyn Remote,
    status: &mut Status,
    findings: &mut Findings,
    accepted: &mut Option<Instant>,
) -> Result<()> {
    let recently_sent = accepted.is_some_and(|at| at.elapsed() < RESEND_AFTER);
    match findings.add(readiness::observe(pass, cx, remote, status)) {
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
    let children = cx.api().children(&id).await?;
    if !children.is_empty() {
        return Err(Error::transient(format!(
            "not deleting the {} resource, because these would be deleted with it: {}. \
             Delete them, or set managedOptions.onDelete to detach",
            pass.cloud(),
            children.join(", ")
        )));
    }
    if let Err(error) = remote.delete(cx).await
        && !error.cloud().is_some_and(CloudError::is_gone)
    {
        return Err(remote::classify(pass, cx, Action::Delete, error));
    }
    let note = format!("Asked {} to delete resource {id}", pass.cloud());
    pass.publish(Severity::Normal, "Deleting", note);
    if cx.collection.calls().create.is_none() {
        return Ok(());
    }
    *accepted = Some(Instant::now());
    status.core.unavailable = None;
    // These credentials have just shown that they see the resource, so their 404 counts.
    status.core.scope = Some(cx.session.scope());

    let Some(remaining) = remote::read(pass, cx, status, &id).await? else {
        return Ok(());
    };
    findings.add(readiness::observe(pass, cx, &*remaining, status));
    status.core.unavailable = None;
    Err(not_deleted(pass))
}
