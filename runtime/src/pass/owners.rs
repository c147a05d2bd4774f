//! What an object takes from those on whose behalf it was made, as a RouterInterface is for a Subnet.

use std::sync::Arc;

use super::{Desired, Pass, Wish};
use crate::cluster::{Key, Record};
use crate::error::{Error, Poll, Result};
use crate::reference::Reference;

/// Fails while an owner is paused or observed. Deleting that one deletes this object ahead of it.
pub(super) fn check_unpaused(pass: Pass<'_>, desired: &Desired) -> Result<()> {
    for (key, owner) in owners(pass, desired) {
        if let Some(wish) = Wish::of(&key, &owner) {
            let message = format!("Waiting for its owner {key}. {}", wish.explain(&key));
            return Err(Error::waiting(message, Poll::Soon));
        }
    }
    Ok(())
}

/// Whether an owner is being deleted together with its resource.
pub(super) fn is_one_deleting(pass: Pass<'_>, desired: &Desired) -> bool {
    owners(pass, desired).into_iter().any(|(key, owner)| {
        // The cache has no spec of a kind that another manager serves.
        let controller = pass.engine.controller(key.kind);
        let spec = controller.and_then(|it| Desired::read(it, &owner).ok());
        owner.is_terminating() && spec.is_none_or(|it| it.deletes_its_resource())
    })
}

/// The owners to which the object also refers.
fn owners(pass: Pass<'_>, desired: &Desired) -> Vec<(Key, Arc<Record>)> {
    let owner = |Reference { target, .. }| {
        let record = pass.engine.cache().record(&target)?;
        let mut uids = pass.object.owners().iter().map(|it| &it.uid);
        uids.any(|uid| Some(uid) == record.metadata.uid.as_ref())
            .then_some((target, record))
    };
    let references = Reference::all(pass.key, pass.controller.dependencies, &desired.json);
    references.into_iter().filter_map(owner).collect()
}
