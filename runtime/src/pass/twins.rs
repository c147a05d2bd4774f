//! Lets the creates of a nameless kind go on while one is out, or its result is unknown.
//!
//! Twins are creates with the very same request. Their resources cannot be told apart, and need not
//! be: it is enough that each twin ends with one, and that none is left over.
//!
//! A request may land until its window ends, and a twin that has nothing by then creates again. So
//! the earliest twin chooses first, and those that still wait outlast every request that is out.

use std::cmp::Reverse;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use ring::digest::{SHA256, digest};

use super::rivals::{self, Rival};
use super::{Desired, Pass, adopt, output};
use crate::adapter::{Plan, Remote};
use crate::cloud::Sensitive;
use crate::context::Context;
use crate::error::Result;
use crate::object::PendingCreate;
use crate::rest::Search;

const DIGEST_BYTES: usize = 18;

/// The digest by which twins know each other, unless it could matter who gets which resource.
pub(super) fn request_digest(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    plan: &dyn Plan,
    search: &Search,
) -> Option<String> {
    let calls = cx.collection.calls();
    let is_named = search.looks_at("name") || search.looks_at(cx.collection.id_field);
    // Such a create leaves a trace that is about one resource alone.
    let is_traced = calls.create_job().is_some() || output::is_wanted(pass, desired);
    let takes_lookalikes =
        pass.controller.is_shared || calls.create_overwrites() || adopt::applies(pass, cx, search);
    if is_named || is_traced || takes_lookalikes || !cx.api().can_search(search) {
        return None;
    }
    // A digest in a status would let its readers guess at a secret.
    let (request, secrets) = Sensitive::watch(|| plan.request());
    let request = request.filter(|_| secrets.is_empty())?;
    let text = serde_json::to_vec(&(cx.session.key(), cx.session.user(), request)).ok()?;
    let digest = digest(&SHA256, &text);
    Some(BASE64_STANDARD_NO_PAD.encode(&digest.as_ref()[..DIGEST_BYTES]))
}

/// Whether `rival` is a twin of the create that has this `search` and `request` digest.
pub(super) fn is_twin(rival: &Rival, search: &str, request: Option<&str>) -> bool {
    let theirs = &rival.create;
    request.is_some() && theirs.request.as_deref() == request && theirs.pending.search == search
}

/// The one of the new lookalikes that `pending` is to have, and the rest left to its `twins`.
///
/// It gives back all of them if there are too many to be the twins' own.
pub(super) fn share_out(
    pass: Pass<'_>,
    pending: &PendingCreate,
    twins: &[Rival],
    found: Vec<Box<dyn Remote>>,
) -> Result<Vec<Box<dyn Remote>>> {
    let with_takers = found.into_iter().map(|remote| {
        let id = remote.id();
        let takers = twins.iter().filter(|twin| twin.create.may_have_made(&id));
        (Vec::from_iter(takers), remote)
    });
    let mut found = Vec::from_iter(with_takers);
    // A later twin cannot have what was there before it, so that has to go first.
    found.sort_by_key(|(takers, _)| Reverse(takers.len()));

    let mut scarcest_first = found.iter().rev().enumerate();
    if scarcest_first.any(|(scarcer, (takers, _))| scarcer > takers.len()) {
        return Ok(found.into_iter().map(|(_, remote)| remote).collect());
    }
    let Some((takers, remote)) = found.pop() else {
        return Ok(Vec::new());
    };
    let is_earlier = |twin: &&Rival| {
        (twin.create.pending.started_at, &twin.key) < (pending.started_at, pass.key)
    };
    // Once our window has ended, so have theirs.
    if takers.iter().any(is_earlier) && rivals::may_land(pass, pending) {
        return Err(rivals::unfinished(pass));
    }
    Ok(vec![remote])
}
