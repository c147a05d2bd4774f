//! Lets several objects stand for one resource, for a kind that allows it.
//!
//! They answer for it together: the last to go deletes it. If none of them made it, it is
//! borrowed, and stays, unless it was asked for by an owner whose own resource is being deleted.

use super::status::Status;
use super::{Desired, Pass, crd, owners, references, rivals};
use crate::adapter::Remote;
use crate::context::Context;
use crate::engine::Stake;
use crate::error::{Error, Poll, Result};

/// Another object that stands for the same resource.
struct Holder {
    is_going: bool,
    has_borrowed: bool,
}

/// The resource among the `lookalikes` of its create that the object is to share, if any.
pub(super) async fn join(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    lookalikes: &mut Vec<Box<dyn Remote>>,
    status: &mut Status,
) -> Result<Option<Box<dyn Remote>>> {
    let Some(remote) = lookalikes.first().filter(|_| pass.controller.is_shared) else {
        return Ok(None);
    };
    // Its maker may not know of it yet. Rivals are read first, since each goes on to hold an ID.
    let id = remote.id();
    let mut open = rivals::open_creates(pass, cx).into_iter();
    if open.any(|it| it.create.may_have_made(&id) && rivals::may_land(pass, &it.create.pending)) {
        return Err(rivals::unfinished(pass));
    }
    let holders = holders(pass, desired, &id);
    if !holders.is_empty() && holders.iter().all(|holder| holder.is_going) {
        let message = format!("Waiting for another {} to be deleted", pass.key.kind.kind);
        return Err(Error::waiting(message, Poll::Soon));
    }
    let is_adopted = holders.is_empty() && pass.engine.settings.adopt_by_name;
    if !is_adopted && holders.iter().all(|holder| holder.has_borrowed) {
        let feature = "using a resource that no object has made";
        crd::require(pass, "borrowed", true.into(), feature).await?;
        status.added.borrowed = true;
    }
    Ok(Some(lookalikes.swap_remove(0)))
}

/// Whether the resource has to outlive this object.
pub(super) fn is_still_wanted(pass: Pass<'_>, desired: &Desired, status: &Status) -> bool {
    let id = status
        .core
        .id
        .as_deref()
        .filter(|_| pass.controller.is_shared);
    let has_heir = |id| holders(pass, desired, id).iter().any(|it| !it.is_going);
    let is_lent = status.added.borrowed && !owners::is_one_deleting(pass, desired);
    is_lent || id.is_some_and(has_heir)
}

/// One ID may serve for several resources, as a port does for the subnets that share it. So the
/// references have to agree too.
fn holders(pass: Pass<'_>, desired: &Desired, id: &str) -> Vec<Holder> {
    let ours = references::fixed_ids(pass, desired);
    let others = pass.engine.cache().rivals(pass.key, &Stake::Id(id.into()));
    let holders = others.iter().filter_map(|(key, object)| {
        let theirs = Pass {
            key,
            object,
            ..pass
        };
        let desired = Desired::read(pass.controller, object).ok()?;
        (references::fixed_ids(theirs, &desired) == ours).then_some(Holder {
            is_going: object.is_terminating(),
            has_borrowed: Status::read(pass.controller, object).ok()?.added.borrowed,
        })
    });
    holders.collect()
}
