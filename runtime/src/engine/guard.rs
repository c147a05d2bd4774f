//! Finalizers that keep an object for as long as others refer to it.

use std::sync::Arc;

use super::{Cache, Engine, FeedState};
use crate::cluster::{ClusterError, Key, Record, Write};
use crate::kind::KindName;

/// With this finalizer, an object's deletion spares what it owns.
const ORPHAN: &str = "orphan";

/// What stands between a guard and its release.
enum Hold {
    Nothing,
    Referrers,
    /// Only referrers that would be collected with the guarded object, and are not on their way yet.
    Dependents(Vec<(Key, Record)>),
}

impl Engine {
    /// Guards `target` for the objects of `kind`. Returns false if it is too late for that.
    pub async fn guard(
        &self,
        kind: KindName,
        target: &Key,
        suffix: Option<&str>,
    ) -> Result<bool, ClusterError> {
        let finalizer = &kind.guard_on(target.kind, suffix);
        let safe =
            |record: Arc<Record>| record.has_finalizer(finalizer) && !record.is_terminating();
        if self.cache().record(target).is_some_and(safe) {
            return Ok(true);
        }

        let _turn = self.guarding.acquire(target.clone()).await;
        let Some(record) = self.cache().record(target) else {
            return Ok(false);
        };
        if record.has_finalizer(finalizer) || record.is_terminating() {
            return Ok(record.has_finalizer(finalizer));
        }
        // An apply takes back whatever else its field manager has set.
        let own = suffix
            .map(|suffix| format!("/{suffix}"))
            .unwrap_or_default();
        let manager = &(kind.field_manager() + &own);
        let write = Write::AddFinalizer { finalizer, manager };
        self.write(target, &record, &write).await?;
        Ok(true)
    }

    /// Removes the guards that `target`, which is being deleted, no longer needs.
    pub async fn release(&self, target: &Key) -> Result<(), ClusterError> {
        let _turn = self.guarding.acquire(target.clone()).await;
        let record = self.cache().record(target);
        let Some(record) = record.filter(|record| record.is_terminating()) else {
            return Ok(());
        };

        let mut kept: Vec<_> = record.finalizers().iter().map(String::as_str).collect();
        let mut dependents = Vec::new();
        for (&kind, controller) in &self.controllers {
            let suffixes = controller
                .dependencies
                .iter()
                .map(|it| it.guard_suffix)
                .chain([None]);
            let guards: Vec<_> = suffixes
                .map(|suffix| kind.guard_on(target.kind, suffix))
                .collect();
            if guards.iter().any(|guard| record.has_finalizer(guard)) {
                match hold(&self.cache(), target, &record, kind) {
                    Hold::Nothing => {
                        kept.retain(|finalizer| guards.iter().all(|guard| guard != finalizer))
                    }
                    Hold::Referrers => {}
                    Hold::Dependents(found) => dependents.extend(found),
                }
            }
        }
        if kept.len() < record.finalizers().len() {
            let write = Write::KeepFinalizers(kept);
            self.write(target, &record, &write).await?;
        }
        // The garbage collector would wait for the owner to go, and a cloud may refuse to delete
        // the owner's resource while theirs exist.
        for (key, dependent) in dependents {
            self.cluster.delete(&key, &dependent).await?;
        }
        Ok(())
    }
}

fn hold(cache: &Cache, target: &Key, record: &Record, kind: KindName) -> Hold {
    match cache.feed(kind, &target.namespace) {
        // A CRD goes only after its objects.
        Some(FeedState::NoCrd) => return Hold::Nothing,
        Some(FeedState::Listed) if cache.is_in_a_doomed_ring(target) => return Hold::Nothing,
        Some(FeedState::Listed) => {}
        Some(FeedState::Failed(_)) | None => return Hold::Referrers,
    }
    let mut dependents = Vec::new();
    for (key, referrer) in cache.guardians(target, kind) {
        let mut owners = referrer.owners().iter();
        let owned = owners.any(|owner| record.metadata.uid.as_ref() == Some(&owner.uid));
        if key == target {
            continue;
        }
        // The garbage collector takes an owner that has gone off the list.
        let mut owners = referrer.owners().iter();
        let doomed = owned && owners.all(|owner| cache.names_terminating(key, &owner.uid));
        if !doomed || record.has_finalizer(ORPHAN) {
            return Hold::Referrers;
        }
        dependents.push((key, referrer));
    }
    if dependents.is_empty() {
        return Hold::Nothing;
    }
    let live = dependents
        .into_iter()
        .filter(|(_, found)| !found.is_terminating());
    Hold::Dependents(
        live.map(|(key, found)| (key.clone(), found.clone()))
            .collect(),
    )
}
