//! The data of the Secrets and ConfigMaps that are in use. Only their metadata is watched.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Engine, Limiter};
use crate::cluster::{ClusterError, Key, SecretData};

pub(super) struct Secrets {
    fetched: Mutex<HashMap<Key, Fetched>>,
    fetching: Limiter<Key>,
}

#[derive(Clone)]
struct Fetched {
    /// The resourceVersion at which it was read.
    version: u64,
    data: Arc<SecretData>,
    /// For each key, the first version at which it was read with the value that it has.
    since: BTreeMap<String, u64>,
}

impl Secrets {
    pub fn new() -> Self {
        Self {
            fetched: Mutex::default(),
            fetching: Limiter::new(1),
        }
    }

    pub fn forget(&self, key: &Key) {
        self.fetched.lock().remove(key);
    }
}

impl Engine {
    /// The data of a Secret, read once for each of its versions.
    pub async fn secret(&self, key: &Key) -> Result<Arc<SecretData>, ClusterError> {
        Ok(self.fetch(key).await?.data)
    }

    /// The resourceVersion of a Secret, if it exists. Data that is read later is no older.
    pub fn secret_version(&self, key: &Key) -> Option<u64> {
        Some(self.cache().record(key)?.version())
    }

    /// The keys of a Secret that are not known to have had their values at `version`.
    pub async fn changed_keys(
        &self,
        key: &Key,
        version: u64,
    ) -> Result<BTreeSet<String>, ClusterError> {
        let fetched = self.fetch(key).await?;
        let keys = fetched.since.into_iter();
        let changed = keys.filter(|(_, since)| !(*since..=fetched.version).contains(&version));
        Ok(changed.map(|(name, _)| name).collect())
    }

    async fn fetch(&self, key: &Key) -> Result<Fetched, ClusterError> {
        let _turn = self.secrets.fetching.acquire(key.clone()).await;
        let before = self.secrets.fetched.lock().get(key).cloned();
        let current = self.secret_version(key);
        let is_current = |before: &&Fetched| current.is_some_and(|now| now <= before.version);
        if let Some(fetched) = before.as_ref().filter(is_current) {
            return Ok(fetched.clone());
        }

        let (version, data) = self.cluster.secret(key).await?;
        let since = |(name, value): (&String, &Vec<u8>)| {
            let same = before
                .as_ref()
                .filter(|before| before.data.get(name) == Some(value));
            (
                name.clone(),
                same.map_or(version, |before| before.since[name]),
            )
        };
        let fetched = Fetched {
            version,
            since: data.iter().map(since).collect(),
            data: Arc::new(data),
        };
        // Holding the cache keeps a removal from slipping in between the check and the insert.
        let cache = self.cache();
        if cache.record(key).is_some() {
            self.secrets
                .fetched
                .lock()
                .insert(key.clone(), fetched.clone());
        }
        Ok(fetched)
    }
}
