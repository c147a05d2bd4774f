//! Serves hooks the ConfigMaps and Secrets that they read, and knows whom a change to one wakes.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use async_trait::async_trait;

use super::entry::Entry;
use super::{Cache, Engine, FeedState, Work};
use crate::cluster::{ClusterError, Key, SecretData};
use crate::error::Result;
use crate::kind::KindName;
use crate::watching::Shelf;

/// An object that another's hooks have read, and the resourceVersion that it had if it existed.
pub(super) type Reading = (Key, Option<u64>);

/// For each ConfigMap or Secret, existing or not, the objects whose status says that they read it.
#[derive(Default)]
pub(super) struct Watchers(HashMap<Key, BTreeSet<Key>>);

/// The namespace of `key`, as the engine has it.
struct Namespace {
    engine: Arc<Engine>,
    key: Key,
}

impl Watchers {
    pub fn add(&mut self, watcher: &Key, readings: &[Reading]) {
        for (target, _) in readings {
            let watchers = self.0.entry(target.clone()).or_default();
            watchers.insert(watcher.clone());
        }
    }

    pub fn remove(&mut self, watcher: &Key, readings: &[Reading]) {
        for (target, _) in readings {
            if let Some(watchers) = self.0.get_mut(target) {
                watchers.remove(watcher);
                if watchers.is_empty() {
                    self.0.remove(target);
                }
            }
        }
    }
}

impl Cache {
    /// The passes that follow for hooks' sake, now that the object `key` has gone from `old` to `new`.
    pub(super) fn wake_watchers(
        &self,
        key: &Key,
        old: Option<&Entry>,
        new: Option<&Entry>,
    ) -> Vec<Work> {
        let mut woken = Vec::new();
        let version = |entry: Option<&Entry>| entry.map(|it| it.record.version());
        if version(old) != version(new) {
            woken.extend(self.watchers.0.get(key).into_iter().flatten());
        }
        // A change between a hook's read and the write of the status had nobody to wake.
        let has_changed =
            |(target, read): &Reading| self.record(target).map(|it| it.version()) != *read;
        if let Some((old, new)) = old.zip(new)
            && old.readings != new.readings
            && new.readings.iter().any(has_changed)
        {
            woken.push(key);
        }
        woken.into_iter().cloned().map(Work::Reconcile).collect()
    }
}

impl Engine {
    /// What the hooks of the object `key` can read.
    pub fn shelf_of(&self, key: &Key) -> Option<Arc<dyn Shelf>> {
        let (engine, key) = (self.itself.upgrade()?, key.clone());
        Some(Arc::new(Namespace { engine, key }))
    }
}

#[async_trait]
impl Shelf for Namespace {
    fn version(&self, kind: KindName, name: &str) -> Option<u64> {
        self.engine.secret_version(&self.key.sibling(kind, name))
    }

    async fn data(&self, kind: KindName, name: &str) -> Result<Option<Arc<SecretData>>> {
        let target = self.key.sibling(kind, name);
        // Only a whole list shows that an object is not there.
        let is_listed =
            self.engine.cache().feed(kind, &target.namespace) == Some(&FeedState::Listed);
        if let Err(error) = self.engine.require(&target) {
            return if is_listed { Ok(None) } else { Err(error) };
        }
        match self.engine.secret(&target).await {
            Err(ClusterError::NotFound) => Ok(None),
            data => Ok(Some(data?)),
        }
    }
}
