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

impl Pass<'_> {
    /// The Secret as it is now. One that belongs to someone else is an error, and is never written.
    pub(super) async fn check_output(&self, desired: &Desired) -> Result<Option<Record>> {
        let Some(key) = self.output_key(desired) else {
            return Ok(None);
        };
        let secret = match self.engine.cluster.get(&key).await {
            Err(ClusterError::NotFound) => return Ok(None),
            found => found?,
        };
        let uid = self.record.metadata.uid.as_ref();
        if secret.owners().iter().any(|owner| Some(&owner.uid) == uid) {
            return Ok(Some(secret));
        }
        Err(Error::transient(format!(
            "{key} exists and does not belong to this object, so it is not overwritten"
        )))
    }

    pub(super) async fn write_output(
        &self,
        desired: &Desired,
        remote: &dyn Remote,
        stamp: Timestamp,
    ) -> Result<()> {
        let data = remote.secrets();
        let Some(key) = self.output_key(desired).filter(|_| !data.is_empty()) else {
            return Ok(());
        };
        self.check_output(desired).await?;
        let owner = self.key.kind.owner(&self.record.metadata);
        let annotation = (self.stamp_name(), stamp.to_string());
        Ok(self
            .engine
            .cluster
            .put_secret(
                &key,
                OwnedSecret {
                    owner,
                    annotation,
                    data,
                },
            )
            .await?)
    }

    /// Writes the Secret again if it differs from what a read of the resource shows.
    pub(super) async fn keep_output(&self, desired: &Desired, remote: &dyn Remote) -> Result<()> {
        let data = remote.secrets();
        // A pass that has made the resource has written the Secret too.
        let is_new = self.stored.pending_create.is_some() && self.create_turn.is_some();
        let Some(key) = self
            .output_key(desired)
            .filter(|_| !data.is_empty() && !is_new)
        else {
            return Ok(());
        };
        match self.engine.secret(&key).await {
            Ok(held)
                if data
                    .iter()
                    .all(|(name, value)| held.get(name) == Some(value)) =>
            {
                Ok(())
            }
            Ok(_) | Err(ClusterError::NotFound) => {
                self.write_output(desired, remote, self.engine.cluster.now())
                    .await
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Whether the secrets of a recovered resource were only in the reply that was lost.
    pub(super) async fn is_output_lost(
        &self,
        desired: &Desired,
        remote: &dyn Remote,
        pending: &PendingCreate,
    ) -> Result<bool> {
        if self.record.is_terminating()
            || self.output_key(desired).is_none()
            || !remote.secrets().is_empty()
        {
            return Ok(false);
        }
        let annotations = self
            .check_output(desired)
            .await?
            .and_then(|secret| secret.metadata.annotations);
        let stamp = annotations.and_then(|mut all| all.remove(&self.stamp_name()));
        Ok(stamp != Some(pending.started_at.to_string()))
    }

    fn output_key(&self, desired: &Desired) -> Option<Key> {
        let name = desired.json["resource"]["outputSecretRef"].as_str()?;
        Some(self.key.sibling(KindName::SECRET, name))
    }

    fn stamp_name(&self) -> String {
        format!("{}/obtained-at", self.key.kind.group)
    }
}
