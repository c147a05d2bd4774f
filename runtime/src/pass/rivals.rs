//! Keeps apart the objects whose resources could be mistaken for each other.

use serde_json::Value;

use super::status::Status;
use super::{Pass, scope};
use crate::adapter::Remote;
use crate::cluster::Key;
use crate::context::Context;
use crate::engine::{CreateKey, Stake, Turn};
use crate::error::{Error, Poll, Result};
use crate::object::{ObjectStatus, PendingCreate};

/// Waits until no other create is open whose resource could be mistaken for ours.
pub(super) async fn take_create_turn<'a>(
    pass: Pass<'a>,
    cx: &Context,
    search: &str,
) -> Result<Turn<'a, CreateKey>> {
    let key = CreateKey {
        kind: pass.key.kind,
        cloud: cx.session.key().to_owned(),
        scope: cx.session.scope(),
        parents: cx.parents.clone(),
        search: search.to_owned(),
    };
    let turn = pass.engine.creates.acquire(key).await;
    let rivals = open_creates(pass, cx);
    if rivals
        .iter()
        .any(|(_, rival)| rival.search == search && may_land(pass, rival))
    {
        return Err(unfinished(pass));
    }
    Ok(turn)
}

/// Other objects' open creates in the same place.
pub(super) fn open_creates(pass: Pass<'_>, cx: &Context) -> Vec<(Key, PendingCreate)> {
    let rivals = pass.engine.cache().creating(pass.key);
    let scope = Some(cx.session.scope());
    let open = rivals.into_iter().filter_map(|(key, record)| {
        let status: ObjectStatus<Value> = record.status().ok()?;
        let same_place = status.scope == scope && status.parent_ids == cx.parents;
        Some((key, status.pending_create.filter(|_| same_place)?))
    });
    open.collect()
}

/// Whether another object has `remote`.
pub(super) fn is_taken(pass: Pass<'_>, cx: &Context, remote: &dyn Remote) -> bool {
    let id = remote.id();
    let holders = pass
        .engine
        .cache()
        .rivals(pass.key, &Stake::Id(id.as_str().into()));
    let is_another = |theirs: Status| !scope::is_same_resource(cx, &id, &theirs);
    let mut statuses = holders
        .iter()
        .map(|(_, record)| Status::read(pass.controller, record));
    statuses.any(|status| !status.is_ok_and(is_another))
}

/// Whether the resource of `pending` may yet appear.
pub(super) fn may_land(pass: Pass<'_>, pending: &PendingCreate) -> bool {
    pass.since(pending.started_at) <= pass.engine.settings.late_create_window
}

/// The wait for a rival. It is not named: it may be in another tenant's namespace.
pub(super) fn unfinished(pass: Pass<'_>) -> Error {
    let (kind, cloud) = (pass.key.kind.kind, pass.cloud());
    let message =
        format!("Waiting for another {kind} to finish creating a similar {cloud} resource");
    Error::waiting(message, Poll::Soon)
}
