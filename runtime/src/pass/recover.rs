//! Finds out what became of a create whose result was never stored.

use super::status::Status;
use super::{Desired, Pass, job, output, remote, rivals, scope};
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
    let mut candidates = new_lookalikes(pass, cx, pending, &search).await?;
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
    let found = new_lookalikes(pass, cx, pending, &search_of(pending)?).await?;
    Ok(found.iter().map(|remote| remote.id()).collect())
}

/// The resources that `pending`, whose search is `search`, may have made.
async fn new_lookalikes(
    pass: Pass<'_>,
    cx: &Context,
    pending: &PendingCreate,
    search: &Search,
) -> Result<Vec<Box<dyn Remote>>> {
    let mut found = match remote::list(pass, cx, search).await {
        Ok(found) => found,
        Err(error) => match error.cloud() {
            Some(cause) if remote::has_lost_a_parent(pass, cx, cause).await => Vec::new(),
            _ => return Err(error),
        },
    };
    found.retain(|remote| !pending.known_ids.contains(&remote.id()));

    // Rivals are read before IDs, since each moves from the first index to the second.
    let rivals = rivals::open_creates(pass, cx);
    found.retain(|remote| !rivals::is_taken(pass, cx, &**remote));
    for (key, rival) in rivals {
        // A narrower search is likelier to have found its own resource, and a later create
        // knows more of what came before it. So those choose first.
        let theirs = search_of(&rival)?;
        let rank = (theirs.len(), rival.started_at, &key);
        let mut open: Vec<_> = found.iter().map(|remote| remote.id()).collect();
        open.retain(|id| !rival.known_ids.contains(id));
        if open.is_empty() || rank < (search.len(), pending.started_at, pass.key) {
            continue;
        }
        if theirs == *search {
            return Err(rivals::unfinished(pass));
        }
        let matches = remote::list(pass, cx, &theirs).await?;
        if matches.iter().any(|remote| open.contains(&remote.id())) {
            return Err(rivals::unfinished(pass));
        }
    }
    Ok(found)
}

fn search_of(pending: &PendingCreate) -> Result<Search> {
    serde_json::from_str(&pending.search).map_err(|error| {
        Error::transient(format!(
            "status.pendingCreate.search is unreadable: {error}"
        ))
    })
}
