//! The Secret into which a resource's own secrets go.
//!
//! Some are in the reply to the create and never again. So the Secret is written before the ID is
//! stored, and is stamped with the create that it came from.

use jiff::Timestamp;

use super::{Desired, Pass};
use crate::adapter::Remote;
use crate::cluster::{ClusterError, Key, OwnedSecret, Record};
use crate::error::{Error, Result};
use crate::kind::KindName;
use crate::object::PendingCreate;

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
    let data = remote.secrets();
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

/// Writes the Secret again if it differs from what a read of the resource shows.
pub(super) async fn keep(pass: Pass<'_>, desired: &Desired, remote: &dyn Remote) -> Result<()> {
    let data = remote.secrets();
    let Some(key) = output_key(pass, desired).filter(|_| !data.is_empty()) else {
        return Ok(());
    };
    match pass.engine.secret(&key).await {
        Ok(held)
            if data
                .iter()
                .all(|(name, value)| held.get(name) == Some(value)) =>
        {
            Ok(())
        }
        Ok(_) | Err(ClusterError::NotFound) => write(pass, desired, remote, pass.now()).await,
        Err(error) => Err(error.into()),
    }
}

/// Whether the secrets of a recovered resource were only in the reply that was lost.
pub(super) async fn is_lost(
    pass: Pass<'_>,
    desired: &Desired,
    remote: &dyn Remote,
    pending: &PendingCreate,
) -> Result<bool> {
    if pass.object.is_terminating()
        || output_key(pass, desired).is_none()
        || !remote.secrets().is_empty()
    {
        return Ok(false);
    }
    let annotations = check(pass, desired)
        .await?
        .and_then(|secret| secret.metadata.annotations);
    let stamp = annotations.and_then(|mut all| all.remove(&stamp_name(pass)));
    Ok(stamp != Some(pending.started_at.to_string()))
}

fn output_key(pass: Pass<'_>, desired: &Desired) -> Option<Key> {
    let name = desired.json["resource"]["outputSecretRef"].as_str()?;
    Some(pass.key.sibling(KindName::SECRET, name))
}

fn stamp_name(pass: Pass<'_>) -> String {
    format!("{}/obtained-at", pass.key.kind.group)
}
