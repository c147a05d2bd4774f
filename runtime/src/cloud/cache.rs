//! Keeps logins from one pass to the next.

use std::sync::Arc;

use parking_lot::Mutex;

use super::CloudError;

/// Logins by their credentials, for providers.
///
/// Keys are compared whole, secrets included, so different credentials never share a login.
pub struct LoginCache<K, V> {
    size: usize,
    /// Most recently used first.
    entries: Mutex<Vec<(K, Arc<V>)>>,
}

impl<K: PartialEq, V> LoginCache<K, V> {
    /// Keeps the logins that are in use, and the latest `size` of the others.
    pub fn new(size: usize) -> Self {
        Self {
            size,
            entries: Mutex::default(),
        }
    }

    /// The entry for `key`. `make` runs under the cache's lock, so it only prepares the login.
    pub fn get_or_insert(
        &self,
        key: K,
        make: impl FnOnce(&K) -> Result<V, CloudError>,
    ) -> Result<Arc<V>, CloudError> {
        let mut entries = self.entries.lock();
        let mut idle = 0;
        entries.retain(|(_, value)| {
            let in_use = Arc::strong_count(value) > 1;
            idle += usize::from(!in_use);
            in_use || idle <= self.size
        });
        let value = match entries.iter().position(|(known, _)| *known == key) {
            Some(index) => entries.remove(index).1,
            None => Arc::new(make(&key)?),
        };
        entries.insert(0, (key, value.clone()));
        Ok(value)
    }
}
