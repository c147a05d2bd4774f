// The kind also works without this file.

use std::time::Duration;

use orc_runtime::diff::Patch;
use orc_runtime::{Change, Context, Error, Result, Search, json};

use super::dependencies::LISTENER;
use super::{types, wire};

/// A position means something only beside those of the other policies.
pub fn before_update(cx: &Context, _: &types::L7PolicyResourceSpec, _: &wire::Remote, request: &mut wire::Update) -> Result<()> {
    request.position = Patch::Keep;
    cx.field("position").excuse();
    Ok(())
}

/// Octavia closes gaps, so not every policy can have the number that it asks for. Each keeps its
/// order among those of other objects, and comes as near to its number as that allows.
pub async fn sync_position(cx: &Context, spec: &types::L7PolicyResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let Some(wish) = spec.position.filter(|_| cx.field("position").is_ours()) else {
        return Ok(Change::None);
    };
    let mut others: Vec<wire::Remote> = cx.api().list(&Search::new().query("listener_id", &remote.listener_id)).await?;
    others.sort_by_key(|policy| policy.position);
    let Some(now) = others.iter().position(|policy| policy.id == remote.id) else {
        return Ok(Change::None);
    };
    others.remove(now);

    let peers = cx.peers::<types::L7PolicyResourceSpec>(&LISTENER, &spec.listener_ref);
    let goes_first = |policy: &wire::Remote| {
        let peer = peers.iter().find(|peer| peer.id == policy.id)?;
        Some((peer.spec.position?, &peer.id) < (wish, &remote.id))
    };
    let earliest = others.iter().rposition(|policy| goes_first(policy) == Some(true)).map_or(0, |index| index + 1);
    let latest = others.iter().position(|policy| goes_first(policy) == Some(false)).unwrap_or(others.len());
    if earliest > latest {
        return Err(Error::wait("Waiting for the listener's other policies to take their position", Duration::from_secs(2)));
    }
    let index = usize::try_from(wish - 1).unwrap_or_default().clamp(earliest, latest);
    if index == now {
        return Ok(Change::None);
    }
    cx.api().update(&remote.id, &json!({ "position": index + 1 })).await?;
    Ok(Change::Sent)
}
