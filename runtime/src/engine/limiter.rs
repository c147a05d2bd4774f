//! A semaphore for each key that is in use.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Lets a fixed number of tasks hold each key, first come, first served.
pub(crate) struct Limiter<K> {
    per_key: usize,
    /// With the number of tasks that hold or wait for each.
    in_use: Mutex<HashMap<K, (Arc<Semaphore>, usize)>>,
}

/// A hold on a key, until it is dropped.
pub(crate) struct Turn<'a, K: Hash + Eq> {
    limiter: &'a Limiter<K>,
    key: K,
    permit: Option<OwnedSemaphorePermit>,
}

impl<K: Hash + Eq + Clone> Limiter<K> {
    pub fn new(per_key: usize) -> Self {
        Self {
            per_key,
            in_use: Mutex::default(),
        }
    }

    pub async fn acquire(&self, key: K) -> Turn<'_, K> {
        self.acquire_many(key, 1).await
    }

    /// Waits for all who hold `key` to let go of it.
    pub async fn drain(&self, key: K) {
        let all = u32::try_from(self.per_key).unwrap_or(u32::MAX);
        self.acquire_many(key, all).await;
    }

    async fn acquire_many(&self, key: K, places: u32) -> Turn<'_, K> {
        let semaphore = {
            let mut in_use = self.in_use.lock();
            let fresh = || (Arc::new(Semaphore::new(self.per_key)), 0);
            let (semaphore, users) = in_use.entry(key.clone()).or_insert_with(fresh);
            *users += 1;
            semaphore.clone()
        };
        // Made before the wait, so that a cancelled wait is counted out too.
        let mut turn = Turn {
            limiter: self,
            key,
            permit: None,
        };
        turn.permit = semaphore.acquire_many_owned(places).await.ok();
        turn
    }
}

impl<K: Hash + Eq> Drop for Turn<'_, K> {
    fn drop(&mut self) {
        drop(self.permit.take());
        let mut in_use = self.limiter.in_use.lock();
        if let Some((_, users)) = in_use.get_mut(&self.key) {
            *users -= 1;
            if *users == 0 {
                in_use.remove(&self.key);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[test]
    fn keys_are_independent_and_leave_nothing_behind() {
        let limiter = Limiter::new(1);
        let held = limiter.acquire("a").now_or_never().unwrap();
        assert!(limiter.acquire("a").now_or_never().is_none());
        assert!(limiter.acquire("b").now_or_never().is_some());
        drop(held);
        assert!(limiter.in_use.lock().is_empty());
    }
}
