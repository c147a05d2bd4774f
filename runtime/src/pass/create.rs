//! Creates exactly one resource for an object, whichever reply or write is lost.
//!
//! Nothing marks a resource as ours in the cloud. So before a create, the resources that already
//! look like the new one are noted in `status.pendingCreate`. If the result is never learnt, ours
//! is the one lookalike that is new and that no other object has.

use std::mem;

use super::gate::{Gate, Writes};
use super::ledger::Ledger;
use super::recover::{self, LastCreate};
use super::references::{self, Purpose};
use super::remote::{self, Action};
use super::status::Status;
use super::{Desired, Findings, Pass, rings, sources, twins};
use super::{adopt, foresight, job, output, rivals, secrets, share, singleton, takeover, traces};
use crate::adapter::{Plan, Remote};
use crate::cloud::{CloudError, Outcome};
use crate::context::Context;
use crate::engine::Mode;
use crate::error::{Error, Problem, Result};
use crate::object::PendingCreate;
use crate::rest::Search;
use crate::stated::{Progress, Stated};

const ADOPTION_HINT: &str = "A matching resource exists that this object did not create: \
    import it, or run the manager with --adopt-by-name";

/// Finds the resource of an earlier create, or else adopts or creates one. The caller binds it.
pub(super) async fn create<'a>(
    pass: Pass<'a>,
    cx: &mut Context,
    desired: &Desired,
    ledger: &mut Ledger<'a>,
    findings: &mut Findings,
    last: &mut LastCreate,
) -> Result<Box<dyn Remote>> {
    if let Some(remote) = recover::recover(pass, cx, desired, &mut ledger.draft, last).await? {
        return Ok(remote);
    }
    if let Some(id) = desired.adopted_id() {
        return takeover::take_over(pass, cx, desired, id, ledger, findings).await;
    }
    if cx.collection.calls().create.is_none() {
        return singleton::claim(pass, cx, desired, ledger, findings).await;
    }
    let secret_versions = secrets::versions(pass, desired);
    let plan = plan(pass, cx, desired).await?;
    output::check(pass, desired).await?;
    job::check_crd(pass, cx).await?;
    let likeness = lookalikes_of(cx, &*plan);
    let search = in_the_way(cx, likeness.clone());
    let search_text = serde_json::to_string(&search)
        .map_err(|error| Error::transient(format!("recording the create: {error}")))?;
    let request = twins::request_digest(pass, cx, desired, &*plan, &search);
    let mut lookalikes = Vec::new();
    if cx.api().can_search(&search) && !foresight::is_about_the_future(pass, cx, &search_text) {
        ledger.hold(rivals::take_create_turn(pass, cx, &search_text, request.as_deref()).await?);
        lookalikes = remote::list(pass, cx, &search).await?;
    }
    let known_ids: Vec<_> = lookalikes.iter().map(|remote| remote.id()).collect();
    if search != likeness && !lookalikes.is_empty() {
        lookalikes = remote::list(pass, cx, &likeness).await?;
    }
    if let Some(remote) = share::join(pass, cx, desired, &mut lookalikes, &mut ledger.draft).await?
    {
        return Ok(remote);
    }
    if let Some(remote) = adopt::adopt(pass, cx, desired, &likeness, lookalikes)? {
        return Ok(remote);
    }
    if cx.collection.calls().create_overwrites() && !known_ids.is_empty() {
        return Err(met_a_stranger());
    }
    if pass.mode != Mode::Act {
        return Err(foresight::of_create(pass, cx, Some(&*plan), findings).await);
    }
    let pending = PendingCreate {
        search: search_text,
        known_ids,
        started_at: pass.now(),
    };
    let mut stated = Stated::of(&desired.json, pass.generation(), Some(Progress::Creating));
    cx.fields
        .claims()
        .into_iter()
        .for_each(|key| stated.claim(key));
    stated.secret_versions = secret_versions;
    stated.prepared = cx.fields.prepared();
    stated.taken = sources::all_taken(desired);
    stated.request = request;
    ledger.draft.added.stated = Some(stated);
    store_pending(pass, cx, pending.clone(), ledger, last).await?;
    sources::check_staying(pass, desired).inspect_err(|_| ledger.draft.drop_create())?;
    if ledger.draft.request().is_some() {
        ledger.hold(rivals::join_senders(pass, cx, &pending.search).await);
    }
    send(pass, cx, desired, &*plan, &pending, &mut ledger.draft, last).await
}

/// With `--adopt-by-name`, the resource that a create would have adopted.
pub(super) async fn find_adoptable(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
) -> Result<Option<Box<dyn Remote>>> {
    // A spec that never got as far as a request cannot have a resource.
    let Ok(plan) = plan(pass, cx, desired).await else {
        return Ok(None);
    };
    let search = lookalikes_of(cx, &*plan);
    if !cx.api().can_search(&search) {
        return Ok(None);
    }
    let lookalikes = remote::list(pass, cx, &search).await?;
    adopt::adopt(pass, cx, desired, &search, lookalikes)
}

/// What to report when a create leads to a resource that was there before it.
pub(super) fn met_a_stranger() -> Error {
    Error::terminal(hint())
}

fn hint() -> String {
    format!("{ADOPTION_HINT}. To take over only this one, set spec.adopt.id")
}

/// The request that would make the resource.
pub(super) async fn plan(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
) -> Result<Box<dyn Plan>> {
    references::resolve(pass, cx, desired, Purpose::Create).await?;
    let resource = rings::for_a_create(pass, desired.resource()?);
    pass.controller.driver.plan(cx, &resource).await
}

/// Only a current copy of the object can store `pending`, so a stale pass gets no further.
async fn store_pending(
    pass: Pass<'_>,
    cx: &Context,
    pending: PendingCreate,
    ledger: &mut Ledger<'_>,
    last: &mut LastCreate,
) -> Result<()> {
    ledger.draft.open_create(cx, pending);
    // What cannot be written is reported when the pass ends.
    let _ = traces::take_notes(pass, &mut ledger.draft);
    let before = mem::replace(last, LastCreate::Void);
    if let Err(error) = ledger.store_if_current(pass).await.map_err(Error::from) {
        if matches!(error.0, Problem::Stale) {
            *last = before;
        }
        ledger.draft.drop_create();
        return Err(error);
    }
    Ok(())
}

/// Sends the create that the stored `pending` announces.
async fn send(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
    plan: &dyn Plan,
    pending: &PendingCreate,
    status: &mut Status,
    last: &mut LastCreate,
) -> Result<Box<dyn Remote>> {
    *last = LastCreate::Unknown;
    let gate = Gate::put_on(cx);
    gate.open();
    let sent = plan.send(cx).await;
    let writes = gate.take_off(cx);
    // An API may answer equal requests with one resource, which only one twin can have.
    let claim = match &sent {
        Ok(remote) if status.request().is_some() => {
            Some(rivals::take_claim_turn(pass, &remote.id()).await)
        }
        _ => None,
    };
    let is_not_new = |remote: &dyn Remote| {
        pending.known_ids.contains(&remote.id())
            || claim.is_some() && rivals::is_taken(pass, cx, remote)
    };
    match sent {
        Ok(remote) if is_not_new(&*remote) => {
            *last = LastCreate::Void;
            status.drop_create();
            Err(met_a_stranger())
        }
        Ok(remote) => {
            *last = LastCreate::Over;
            output::write(pass, desired, &*remote, pending.started_at).await?;
            recover::note_made(pass, status, remote.id(), last);
            status.note_applied(pass.controller.dependencies, desired);
            Ok(remote)
        }
        Err(error) => Err(match error.cloud().and_then(CloudError::job) {
            Some(id) => job::started(pass, id, status, last),
            None => {
                let is_conflict = error.cloud().and_then(CloudError::status) == Some(409);
                let error = failed(pass, cx, error, writes, pending, status, last);
                // The value may be passing from another object's resource to this one.
                match is_conflict && !desired.followed.is_empty() && error.is_terminal() {
                    true => Error::transient(error.to_string()),
                    false => error,
                }
            }
        }),
    }
}

/// Closes the create if `error` and its `writes` show that it has made nothing. Returns what to report.
fn failed(
    pass: Pass<'_>,
    cx: &Context,
    error: Error,
    writes: Writes,
    pending: &PendingCreate,
    status: &mut Status,
    last: &mut LastCreate,
) -> Error {
    let code = error.cloud().and_then(CloudError::status);
    let outcome = error.cloud().map_or(Outcome::Unknown, CloudError::outcome);
    // Code that makes several calls may fail in one after the one that made the resource.
    match writes.max(Writes::after(outcome, code)) {
        Writes::None => {
            *last = LastCreate::Void;
            status.drop_create();
        }
        // Otherwise a twin may take our resource, and leave us the one that it still waits for.
        Writes::Over if rivals::may_yet_land(pass, cx, &pending.search).is_empty() => {
            *last = LastCreate::Over;
            keep_window_open(pass, status);
        }
        Writes::Over | Writes::Open => keep_window_open(pass, status),
    }
    match remote::classify(pass, cx, Action::Create, error) {
        Error(Problem::Invalid(message)) if code == Some(409) && !pending.known_ids.is_empty() => {
            Error::terminal(format!("{message}\n{}", hint()))
        }
        error => error,
    }
}

/// Leaves half of the window at least, since a login or the rate limit may have held the
/// request back for most of it.
fn keep_window_open(pass: Pass<'_>, status: &mut Status) {
    let half = pass.engine.settings.late_create_window / 2;
    if let Some(pending) = &mut status.core.pending_create
        && let Ok(earliest) = pass.now().checked_sub(half)
    {
        pending.started_at = pending.started_at.max(earliest);
    }
}

/// What `plan` would make, in the project where it would make it.
fn lookalikes_of(cx: &Context, plan: &dyn Plan) -> Search {
    let search = plan.lookalikes();
    match cx.collection.project_field {
        Some(field) => search.narrowed(field, cx.session.scope().project),
        None => search,
    }
}

/// What a create could meet. One that overwrites meets whatever has its ID, however unlike it that is.
fn in_the_way(cx: &Context, likeness: Search) -> Search {
    let (calls, id_field) = (cx.collection.calls(), cx.collection.id_field);
    if calls.singleton().is_some() {
        Search::new()
    } else if calls.create_overwrites() && likeness.looks_at(id_field) {
        likeness.only(id_field)
    } else {
        likeness
    }
}
