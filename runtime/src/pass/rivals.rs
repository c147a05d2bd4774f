//! Keeps apart the objects whose resources could be mistaken for each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::scope::Place;
use super::status::Status;
use super::{Pass, scope, twins};
use crate::adapter::Remote;
use crate::cloud::Scope;
use crate::cluster::{Key, Record};
use crate::context::Context;
use crate::engine::{CreateKey, OpenCreate, Stake, Turn};
use crate::error::{Error, Poll, Result};
use crate::object::PendingCreate;
use crate::receipt::Receipt;

/// Another object's open create.
pub(super) struct Rival {
    pub key: Key,
    pub create: Arc<OpenCreate>,
}

/// Waits until no other create is open whose resource could be mistaken for ours. Those that have
/// the same `request` digest are [`twins`], and do not count.
pub(super) async fn take_create_turn<'a>(
    pass: Pass<'a>,
    cx: &Context,
    search: &str,
    request: Option<&str>,
) -> Result<Turn<'a, CreateKey>> {
    let key = create_key(pass, cx, search);
    let turn = pass.engine.creates.acquire(key.clone()).await;
    let is_other = |rival: &Rival| !twins::is_twin(rival, search, request);
    if with_search(pass, cx, search).iter().any(is_other) {
        pass.engine.sends.drain(key).await;
        if may_yet_land(pass, cx, search).iter().any(is_other) {
            return Err(unfinished(pass));
        }
    }
    Ok(turn)
}

/// What a twin holds in place of its turn once its create is stored, so that the next can begin.
pub(super) async fn join_senders<'a>(
    pass: Pass<'a>,
    cx: &Context,
    search: &str,
) -> Turn<'a, CreateKey> {
    let key = create_key(pass, cx, search);
    pass.engine.sends.acquire(key).await
}

/// Waits until no other pass is sending a create with this `search`, or choosing among its results.
pub(super) async fn take_turn<'a>(
    pass: Pass<'a>,
    cx: &Context,
    search: &str,
) -> Turn<'a, CreateKey> {
    let key = create_key(pass, cx, search);
    let turn = pass.engine.creates.acquire(key.clone()).await;
    pass.engine.sends.drain(key).await;
    turn
}

fn create_key(pass: Pass<'_>, cx: &Context, search: &str) -> CreateKey {
    CreateKey {
        kind: pass.key.kind,
        cloud: cx.session.key().to_owned(),
        scope: cx.session.scope(),
        parents: cx.parents.clone(),
        search: search.to_owned(),
    }
}

/// Other objects' open creates in the same place.
pub(super) fn open_creates(pass: Pass<'_>, cx: &Context) -> Vec<Rival> {
    in_the_same_place(cx, pass.engine.cache().creates(pass.key))
}

fn with_search(pass: Pass<'_>, cx: &Context, search: &str) -> Vec<Rival> {
    in_the_same_place(cx, pass.engine.cache().creates_with(pass.key, search))
}

/// Those of them that have this `search`, and whose resources may yet appear.
pub(super) fn may_yet_land(pass: Pass<'_>, cx: &Context, search: &str) -> Vec<Rival> {
    let mut rivals = with_search(pass, cx, search);
    rivals.retain(|it| may_land(pass, &it.create.pending));
    rivals
}

fn in_the_same_place<'a>(
    cx: &Context,
    creates: impl IntoIterator<Item = (&'a Key, &'a Arc<OpenCreate>)>,
) -> Vec<Rival> {
    let scope = Some(cx.session.scope());
    let creates = creates.into_iter();
    let here = creates.filter(|(_, it)| it.scope == scope && it.parents == cx.parents);
    let rival = |(key, create): (&Key, &Arc<OpenCreate>)| Rival {
        key: key.clone(),
        create: create.clone(),
    };
    here.map(rival).collect()
}

/// Waits until no other object is between finding that nobody has the resource `id` and storing it.
pub(super) async fn take_claim_turn<'a>(pass: Pass<'a>, id: &str) -> Turn<'a, CreateKey> {
    let key = CreateKey {
        kind: pass.key.kind,
        cloud: String::new(),
        scope: Scope::default(),
        parents: BTreeMap::new(),
        search: id.to_owned(),
    };
    pass.engine.creates.acquire(key).await
}

/// Whether another object has `remote`, or is about to have it back.
pub(super) fn is_taken(pass: Pass<'_>, cx: &Context, remote: &dyn Remote) -> bool {
    claimant(pass, cx, &remote.id()).is_some()
}

/// What to call the other object that has the resource `id`, or is about to have it back.
pub(super) fn claimant(pass: Pass<'_>, cx: &Context, id: &str) -> Option<String> {
    // In this order, since each object goes from the first to the second.
    let restored = pass
        .engine
        .cache()
        .rivals(pass.key, &Stake::Restored(id.into()));
    let is_same = |(key, record): &&(Key, Arc<Record>)| {
        let receipt = Receipt::restored(key, &record.metadata);
        receipt.is_some_and(|it| it.parent_ids == cx.parents && it.scope == Some(cx.scope()))
    };
    let restored = restored
        .iter()
        .find(is_same)
        .map(|(key, _)| called(pass, key));
    restored.or_else(|| holder_at(pass, cx, id, &Place::here(cx)))
}

/// What to call the other object that has the resource of `status`, unless they may share it.
pub(super) fn holder(pass: Pass<'_>, cx: &Context, status: &Status) -> Option<String> {
    let id = status
        .core
        .id
        .as_ref()
        .filter(|_| !pass.controller.is_shared)?;
    let place = Place::of(cx, status).unwrap_or_else(|| Place::here(cx));
    holder_at(pass, cx, id, &place)
}

fn holder_at(pass: Pass<'_>, cx: &Context, id: &str, place: &Place) -> Option<String> {
    let holders = pass.engine.cache().rivals(pass.key, &Stake::Id(id.into()));
    let is_another = |theirs: Status| !scope::is_same_resource(cx, id, place, &theirs);
    let has_it = |(_, record): &&(Key, Arc<Record>)| {
        !Status::read(pass.controller, record).is_ok_and(is_another)
    };
    holders
        .iter()
        .find(has_it)
        .map(|(key, _)| called(pass, key))
}

/// An object in another namespace is not named: it may be another tenant's.
fn called(pass: Pass<'_>, other: &Key) -> String {
    match other.namespace == pass.key.namespace {
        true => format!("another object, {other},"),
        false => "another object, in another namespace,".to_owned(),
    }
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
