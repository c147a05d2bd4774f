//! Finds out what became of a create whose result was never stored.

use std::collections::HashSet;

use super::rivals::{self, Rival};
use super::status::Status;
use super::{Desired, Pass, job, output, remote, scope, twins};
use crate::adapter::Remote;
use crate::cluster::Severity;
use crate::context::Context;
use crate::error::{Error, Poll, Result};
use crate::object::PendingCreate;
use crate::rest::Search;

/// What this process knows of the create in `status.pendingCreate`.
#[derive(Debug, Default)]
pub(super) enum LastCreate {
    /// The cloud may yet carry it out.
    #[default]
    Unknown,
    /// It was never sent, or was refused.
    Void,
    /// The service has finished with it, and may have made a resource.
    Over,
    /// The job with this ID is carrying it out.
    Job(String),
    /// It made the resource with this ID.
    Made(String),
}

/// Uses an ID that an earlier pass learnt but could not store.
pub(super) fn recall(status: &mut Status, last: &LastCreate) {
    match last {
        _ if status.core.id.is_some() => status.close_create(),
        _ if status.core.pending_create.is_none() => {}
        LastCreate::Made(id) => {
            status.core.id = Some(id.clone());
            status.close_create();
        }
        LastCreate::Job(id) => status.added.job = Some(id.clone()),
        LastCreate::Unknown | LastCreate::Void | LastCreate::Over => {}
    }
}

/// Remembers that the pending create has made `id`, in case the status cannot be written.
pub(super) fn note_made(pass: Pass<'_>, status: &Status, id: String, last: &mut LastCreate) {
    if status.request().is_some() {
        pass.engine.claim(pass.key, pass.object, &id);
    }
    *last = LastCreate::Made(id);
}

/// Looks for the resource of a create whose result is not known.
///
/// `None` means that there was no such create, or that it has made nothing and no longer can.
/// `status` then has no open create.
pub(super) async fn recover(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    status: &mut Status,
    last: &mut LastCreate,
) -> Result<Option<Box<dyn Remote>>> {
    let Some(pending) = &status.core.pending_create.clone() else {
        return Ok(None);
    };
    scope::check_view(pass, cx, status)?;
    if let Some(remote) = job::follow(pass, cx, status).await? {
        return Ok(Some(remote));
    }
    let search = search_of(pending)?;
    if !cx.api().can_search(&search) {
        if !matches!(last, LastCreate::Void) {
            untraceable(pass)?;
        }
        status.drop_create();
        return Ok(None);
    }
    let mut candidates = match status.request() {
        None => {
            new_lookalikes(pass, cx, pending, &search, None)
                .await?
                .unclaimed
        }
        Some(_) => share_with_twins(pass, cx, pending, &search, status, last).await?,
    };
    let cloud = pass.cloud();
    if candidates.len() > 1 {
        let ids: Vec<_> = candidates.iter().map(|remote| remote.id()).collect();
        return Err(Error::transient(format!(
            "found more than one matching {cloud} resource during adoption: {}. The reply to a \
             create was lost, and any of these may be its result. Delete or rename the others",
            ids.join(", ")
        )));
    }
    if let Some(remote) = candidates.pop() {
        if output::is_lost(pass, desired, &*remote, pending).await? {
            // Nobody has been told of it, and nobody could ever use it.
            remote.delete(cx).await?;
            *last = LastCreate::Over;
            let message =
                format!("The secret of a new {cloud} resource was lost; will create another");
            return Err(Error::waiting(message, Poll::Soon));
        }
        if status.added.job.is_none() {
            let note = format!("Found {cloud} resource {} after a lost reply", remote.id());
            pass.publish(Severity::Normal, "Recovered", note);
        }
        return Ok(Some(remote));
    }
    if matches!(last, LastCreate::Unknown | LastCreate::Job(_)) && rivals::may_land(pass, pending) {
        let message =
            format!("Waiting to see whether an earlier request creates the {cloud} resource");
        return Err(Error::waiting(message, Poll::Soon));
    }
    status.drop_create();
    Ok(None)
}

/// A create whose resource cannot be searched for is never repeated, since only a person can tell
/// whether it has made one. Succeeds if the object is being deleted, which is the way out.
fn untraceable(pass: Pass<'_>) -> Result<()> {
    let cloud = pass.cloud();
    let cause = format!(
        "The result of a create was lost, and {cloud} cannot list such resources, so one may exist \
         that no object knows of"
    );
    if pass.object.is_terminating() {
        pass.publish(Severity::Warning, "MayHaveLeaked", cause);
        return Ok(());
    }
    Err(Error::transient(format!(
        "{cause}. Import or delete it if it does; to create another, delete this object and apply it again"
    )))
}

/// The IDs of the resources that `pending` may have made.
pub(super) async fn candidate_ids(
    pass: Pass<'_>,
    cx: &Context,
    pending: &PendingCreate,
) -> Result<Vec<String>> {
    let found = new_lookalikes(pass, cx, pending, &search_of(pending)?, None).await?;
    Ok(found.unclaimed.iter().map(|remote| remote.id()).collect())
}

/// The new lookalikes that are left for `pending` beside its twins. A single one is its own from now on.
async fn share_with_twins(
    pass: Pass<'_>,
    cx: &Context,
    pending: &PendingCreate,
    search: &Search,
    status: &mut Status,
    last: &mut LastCreate,
) -> Result<Vec<Box<dyn Remote>>> {
    let _turn = rivals::take_turn(pass, cx, &pending.search).await;
    let found = new_lookalikes(pass, cx, pending, search, status.request()).await?;
    // Their objects may let go of them while we wait.
    if let Some(pending) = &mut status.core.pending_create {
        pending.known_ids.extend(found.taken);
    }
    let ours = twins::share_out(pass, pending, &found.twins, found.unclaimed)?;
    if let [remote] = &ours[..] {
        // A twin may have had it, and deleted it since the listing.
        if remote::read(pass, cx, status, &remote.id())
            .await?
            .is_none()
        {
            return Err(rivals::unfinished(pass));
        }
        note_made(pass, status, remote.id(), last);
    }
    Ok(ours)
}

/// What has come to match the search of a create since it was sent.
#[derive(Default)]
struct NewLookalikes {
    /// Those that it may have made.
    unclaimed: Vec<Box<dyn Remote>>,
    /// The IDs of those that other objects have.
    taken: Vec<String>,
    /// The creates with the same request, which may have made some of the former.
    twins: Vec<Rival>,
}

/// Looks for those of `pending`, which has this `search` and `request` digest. Waits for any other
/// create that has a better right to one of them.
async fn new_lookalikes(
    pass: Pass<'_>,
    cx: &Context,
    pending: &PendingCreate,
    search: &Search,
    request: Option<&str>,
) -> Result<NewLookalikes> {
    let mut found = match remote::list(pass, cx, search).await {
        Ok(found) => found,
        Err(error) => match error.cloud() {
            Some(cause) if remote::has_lost_a_parent(pass, cx, cause).await => Vec::new(),
            _ => return Err(error),
        },
    };
    let known: HashSet<_> = pending.known_ids.iter().collect();
    found.retain(|remote| !known.contains(&remote.id()));
    if found.is_empty() {
        return Ok(NewLookalikes::default());
    }

    // Rivals are read before IDs, since each moves from the first index to the second.
    let rivals = rivals::open_creates(pass, cx).into_iter();
    let (twins, rivals): (Vec<_>, Vec<_>) =
        rivals.partition(|it| twins::is_twin(it, &pending.search, request));
    let (taken, unclaimed): (Vec<_>, Vec<_>) =
        (found.into_iter()).partition(|remote| rivals::is_taken(pass, cx, &**remote));
    let ids = Vec::from_iter(unclaimed.iter().map(|remote| remote.id()));
    for rival in &rivals {
        if goes_first(pass, cx, rival, pending, search, &ids).await? {
            return Err(rivals::unfinished(pass));
        }
    }
    Ok(NewLookalikes {
        unclaimed,
        taken: taken.iter().map(|remote| remote.id()).collect(),
        twins,
    })
}

/// Whether `rival` is to choose among `ids` before `pending`, whose search is `search`.
async fn goes_first(
    pass: Pass<'_>,
    cx: &Context,
    Rival { key, create }: &Rival,
    pending: &PendingCreate,
    search: &Search,
    ids: &[String],
) -> Result<bool> {
    let Some(theirs) = create.search() else {
        return search_of(&create.pending).map(|_| false);
    };
    let may_be_theirs = |id: &String| ids.contains(id) && create.may_have_made(id);
    // A narrower search is likelier to have found its own resource, and a later create knows more
    // of what came before it.
    let rank = (theirs.len(), create.pending.started_at, key);
    if rank < (search.len(), pending.started_at, pass.key)
        || theirs.excludes(search)
        || !ids.iter().any(may_be_theirs)
    {
        return Ok(false);
    }
    if theirs == search {
        return Ok(true);
    }
    let matches = remote::list(pass, cx, theirs).await?;
    Ok(matches.iter().any(|remote| may_be_theirs(&remote.id())))
}

fn search_of(pending: &PendingCreate) -> Result<Search> {
    serde_json::from_str(&pending.search).map_err(|error| {
        Error::transient(format!(
            "status.pendingCreate.search is unreadable: {error}"
        ))
    })
}
