//! The data of the Secrets that are in use. Only their metadata is watched.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Engine, Limiter};
use crate::cluster::{ClusterError, Key, SecretData};

pub(super) struct Secrets {
    /// With the resourceVersion at which each was read.
    fetched: Mutex<HashMap<Key, (u64, Arc<SecretData>)>>,
    fetching: Limiter<Key>,
}

impl Secrets {
    pub fn new() -> Self {
        Self {
            fetched: Mutex::default(),
            fetching: Limiter::new(1),
        }
    }

    /// Forgets a Secret's data if it is older than `current`, or if the Secret is gone.
    pub fn expire(&self, key: &Key, current: Option<u64>) {
        let mut fetched = self.fetched.lock();
        let outdated = |(version, _): &(u64, _)| current.is_none_or(|current| *version < current);
        if fetched.get(key).is_some_and(outdated) {
            fetched.remove(key);
        }
    }
}

impl Engine {
    /// The data of a Secret, read once for each of its versions.
    pub async fn secret(&self, key: &Key) -> Result<Arc<SecretData>, ClusterError> {
        let _turn = self.secrets.fetching.acquire(key.clone()).await;
        if let Some((_, data)) = self.secrets.fetched.lock().get(key) {
            return Ok(data.clone());
        }
        let (version, data) = self.cluster.secret(key).await?;
        let data = Arc::new(data);
        // Holding the cache keeps an expiry from slipping in between the check and the insert.
        let cache = self.cache();
        if cache
            .record(key)
            .is_some_and(|now| now.version() <= version)
        {
            let mut fetched = self.secrets.fetched.lock();
            fetched.insert(key.clone(), (version, data.clone()));
        }
        Ok(data)
    }
}
