//! The Secret into which a resource's own secrets go.
//!
//! Some are in the reply to the create and never again. So the Secret is written before the ID is
//! stored, and is stamped with the create that it came from.

use jiff::Timestamp;

use super::{Desired, Pass};
use crate::adapter::Remote;
use crate::cluster::{ClusterError, Key, OwnedSecret, Record, SecretData};
use crate::error::{Error, Result};
use crate::kind::KindName;
use crate::object::PendingCreate;
use crate::redact;

const STAMP: &str = "obtained-at";

/// The Secret as it is now. One that belongs to someone else is an error, and is never written.
pub(super) async fn check(pass: Pass<'_>, desired: &Desired) -> Result<Option<Record>> {
    let Some(key) = output_key(pass, desired) else {
        return Ok(None);
    };
    let secret = match pass.engine.cluster.get(&key).await {
        Err(ClusterError::NotFound) => return Ok(None),
        found => found?,
    };
    let uid = pass.object.metadata.uid.as_ref();
    if secret.owners().iter().any(|owner| Some(&owner.uid) == uid) {
        return Ok(Some(secret));
    }
    Err(Error::transient(format!(
        "{key} exists and does not belong to this object, so it is not overwritten"
    )))
}

pub(super) async fn write(
    pass: Pass<'_>,
    desired: &Desired,
    remote: &dyn Remote,
    stamp: Timestamp,
) -> Result<()> {
    put(pass, desired, remote.secrets(), stamp).await
}

async fn put(pass: Pass<'_>, desired: &Desired, data: SecretData, stamp: Timestamp) -> Result<()> {
    let Some(key) = output_key(pass, desired).filter(|_| !data.is_empty()) else {
        return Ok(());
    };
    check(pass, desired).await?;
    let owner = pass.key.kind.owner(&pass.object.metadata);
    let annotation = (stamp_name(pass), stamp.to_string());
    let secret = OwnedSecret {
        owner,
        annotation,
        data,
    };
    Ok(pass.engine.cluster.put_secret(&key, secret).await?)
}

/// Writes the Secret again if it differs from what a read of the resource shows. A value that the
/// read lacks or masks stays, since it may be the only copy.
pub(super) async fn keep(pass: Pass<'_>, desired: &Desired, remote: &dyn Remote) -> Result<()> {
    let secrecy = pass.controller.collection.secrecy;
    let mut data = remote.secrets();
    data.retain(|name, value| {
        !secrecy.is_shown_once(name) && !redact::is_a_mask(&String::from_utf8_lossy(value))
    });
    let Some(key) = output_key(pass, desired).filter(|_| !data.is_empty()) else {
        return Ok(());
    };
    let held = match pass.engine.secret(&key).await {
        Err(ClusterError::NotFound) => Default::default(),
        held => held?,
    };
    let is_held = |(name, value)| held.get(name) == Some(value);
    if data.iter().all(is_held) {
        return Ok(());
    }
    let is_ours = |name: &str| secrecy.is_shown_once(name) || secrecy.is_shown_always(name);
    for (name, value) in held.iter().filter(|(name, _)| is_ours(name)) {
        data.entry(name.clone()).or_insert_with(|| value.clone());
    }
    put(pass, desired, data, pass.now()).await
}

/// Becomes the owner of the Secret again after a restore, which drops owners.
pub(super) async fn reclaim(pass: Pass<'_>, desired: &Desired) -> Result<()> {
    let Some(key) = output_key(pass, desired) else {
        return Ok(());
    };
    let secret = match pass.engine.cluster.get(&key).await {
        // It may be restored later, and reading it has that cause a pass.
        Err(ClusterError::NotFound) => {
            let watches = &pass.traces.watches;
            return watches
                .read(pass.key.kind, key.kind, &key.name)
                .await
                .map(drop);
        }
        found => found?,
    };
    let stamp = pass.key.kind.annotation_in(&secret.metadata, STAMP);
    let Some(stamp) = stamp.filter(|_| secret.owners().is_empty()) else {
        return Ok(());
    };
    let secret = OwnedSecret {
        owner: pass.key.kind.owner(&pass.object.metadata),
        annotation: (stamp_name(pass), stamp.to_owned()),
        data: pass.engine.cluster.secret(&key).await?.1,
    };
    Ok(pass.engine.cluster.put_secret(&key, secret).await?)
}

/// Keeps the resource's own secrets out of this pass's messages, events and logs.
pub(super) fn conceal(pass: Pass<'_>, remote: &dyn Remote) {
    for value in remote.secrets().into_values() {
        let text = String::from_utf8_lossy(&value).into_owned();
        pass.traces.watches.secrets.add(text);
    }
}

/// Whether the secrets of a recovered resource were only in the reply that was lost.
pub(super) async fn is_lost(
    pass: Pass<'_>,
    desired: &Desired,
    remote: &dyn Remote,
    pending: &PendingCreate,
) -> Result<bool> {
    let secrecy = pass.controller.collection.secrecy;
    if pass.object.is_terminating()
        || !is_wanted(pass, desired)
        || !secrecy.needs_the_create(remote.secrets().keys())
    {
        return Ok(false);
    }
    let annotations = check(pass, desired)
        .await?
        .and_then(|secret| secret.metadata.annotations);
    let stamp = annotations.and_then(|mut all| all.remove(&stamp_name(pass)));
    Ok(stamp != Some(pending.started_at.to_string()))
}

/// Whether the spec names such a Secret.
pub(super) fn is_wanted(pass: Pass<'_>, desired: &Desired) -> bool {
    output_key(pass, desired).is_some()
}

fn output_key(pass: Pass<'_>, desired: &Desired) -> Option<Key> {
    let name = desired.json["resource"]["outputSecretRef"].as_str()?;
    Some(pass.key.sibling(KindName::SECRET, name))
}

fn stamp_name(pass: Pass<'_>) -> String {
    pass.key.kind.annotation(STAMP)
}
