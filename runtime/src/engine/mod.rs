//! What all passes share: the cache, the queue, and the way to the cluster and the clouds.

mod cache;
mod entry;
mod guard;
mod limiter;
mod queue;
mod secrets;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{RwLock, RwLockReadGuard};

pub(crate) use self::cache::{Cache, FeedState};
use self::entry::Entry;
pub(crate) use self::entry::Stake;
pub(crate) use self::limiter::{Limiter, Turn};
use self::queue::Queue;
use self::secrets::Secrets;
use crate::adapter::Controller;
use crate::cloud::Provider;
use crate::cluster::{Cluster, ClusterError, Feed, Key, Record, Update, Write};
use crate::kind::KindName;
use crate::metrics::Metrics;
use crate::pass::CreateKey;

pub(crate) struct Engine {
    pub settings: Settings,
    pub cluster: Arc<dyn Cluster>,
    pub provider: Arc<dyn Provider>,
    pub metrics: Arc<Metrics>,
    /// Limits the passes of one kind that talk to one cloud.
    pub clouds: Limiter<(KindName, String)>,
    /// Lets one create run at a time among those whose resources look alike.
    pub creates: Limiter<CreateKey>,
    controllers: HashMap<KindName, Controller>,
    cache: RwLock<Cache>,
    queue: Queue,
    secrets: Secrets,
    /// Keeps the adding and the releasing of one object's guards apart.
    guarding: Limiter<Key>,
}

/// The flags that bear on reconciling.
#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub controller_name: String,
    /// Zero is never.
    pub default_resync: Duration,
    pub concurrency: usize,
    pub adopt_by_name: bool,
    /// How long after a create was sent its resource may still appear.
    pub late_create_window: Duration,
}

/// Something to do about one object. No two tasks ever do the same work at once.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Work {
    Reconcile(Key),
    /// Remove the guards that an object which is being deleted no longer needs.
    Release(Key),
}

impl Engine {
    pub fn new(
        settings: Settings,
        controllers: Vec<Controller>,
        cluster: Arc<dyn Cluster>,
        provider: Arc<dyn Provider>,
        metrics: Arc<Metrics>,
    ) -> Arc<Self> {
        let by_kind = |controller: Controller| (controller.kind, controller);
        Arc::new(Self {
            cluster,
            provider,
            metrics,
            clouds: Limiter::new(settings.concurrency),
            creates: Limiter::new(1),
            controllers: controllers.into_iter().map(by_kind).collect(),
            cache: RwLock::default(),
            queue: Queue::new(settings.concurrency),
            secrets: Secrets::new(),
            guarding: Limiter::new(1),
            settings,
        })
    }

    /// The kinds to watch: those that are served and those that they refer to, each once.
    pub fn kinds(&self) -> BTreeSet<KindName> {
        let controllers = self.controllers.values();
        let dependencies = controllers.flat_map(|controller| controller.dependencies);
        let referenced = dependencies.map(|dependency| dependency.kind);
        let served = self.controllers.keys().copied();
        served.chain(referenced).chain([KindName::SECRET]).collect()
    }

    pub fn cache(&self) -> RwLockReadGuard<'_, Cache> {
        self.cache.read()
    }

    /// Whether another object's work has changed the resource since this was last asked.
    pub fn take_outdated(&self, key: &Key) -> bool {
        self.cache.write().take_outdated(key)
    }

    /// An object with its spec and status, which the cache has only for the kinds that are served.
    pub async fn whole(&self, key: &Key) -> Result<Arc<Record>, ClusterError> {
        let cached = self.cache().record(key);
        match cached.filter(|_| self.controllers.contains_key(&key.kind)) {
            Some(record) => Ok(record),
            None => self.cluster.get(key).await.map(Arc::new),
        }
    }

    /// Takes in news from a watch.
    pub fn update(self: &Arc<Self>, feed: &Feed, update: Update) {
        match update {
            Update::Listed(records) => self.replace(feed, records),
            Update::Changed(record) => {
                let key = Key::of(feed.kind, &record);
                let version = record.version();
                // Our own writes reach the cache ahead of the watch.
                self.store(&key, *record, |cached| {
                    cached.is_none_or(|cached| cached.version() < version)
                });
            }
            Update::Deleted(record) => self.remove(&Key::of(feed.kind, &record), &record),
            Update::NoCrd => self.degrade(feed, FeedState::NoCrd),
            Update::Failed(error) => {
                tracing::warn!(kind = feed.kind.kind, error, "cannot watch; will retry");
                self.degrade(feed, FeedState::Failed(error));
            }
        }
    }

    /// Changes an object. Whether that works or meets a conflict, the cache is up to date after it.
    pub async fn write(
        self: &Arc<Self>,
        key: &Key,
        base: &Record,
        write: &Write<'_>,
    ) -> Result<Arc<Record>, ClusterError> {
        match self.cluster.write(key, base, write).await {
            Ok(record) => {
                self.refresh(key, record.clone());
                Ok(Arc::new(record))
            }
            Err(error @ (ClusterError::Conflict | ClusterError::NotFound)) => {
                match self.cluster.get(key).await {
                    Ok(record) => self.refresh(key, record),
                    Err(ClusterError::NotFound) => self.remove(key, base),
                    Err(error) => return Err(error),
                }
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    /// Stores a reply from the API server, unless the watch has since told of a change or the end.
    fn refresh(self: &Arc<Self>, key: &Key, record: Record) {
        let version = record.version();
        self.store(key, record, |cached| {
            cached.is_some_and(|cached| cached.version() <= version)
        });
    }

    fn store(
        self: &Arc<Self>,
        key: &Key,
        record: Record,
        wanted: impl Fn(Option<&Record>) -> bool,
    ) {
        if !wanted(self.cache().record(key).as_deref()) {
            return;
        }
        let entry = self.entry(key, record);
        let mut cache = self.cache.write();
        if wanted(cache.record(key).as_deref()) {
            let work = self.set(&mut cache, key, Some(entry));
            drop(cache);
            self.wake(work);
        }
    }

    fn remove(self: &Arc<Self>, key: &Key, gone: &Record) {
        let mut cache = self.cache.write();
        let cached = cache.record(key);
        if cached.is_some_and(|cached| cached.metadata.uid == gone.metadata.uid) {
            let work = self.set(&mut cache, key, None);
            drop(cache);
            self.wake(work);
        }
    }

    /// Swaps in a whole list at once, so that nobody takes a partial one for the truth.
    fn replace(self: &Arc<Self>, feed: &Feed, records: Vec<Record>) {
        let entries = records.into_iter().map(|record| {
            let key = Key::of(feed.kind, &record);
            let entry = self.entry(&key, record);
            (key, entry)
        });
        let entries: Vec<_> = entries.collect();
        let listed: HashSet<_> = entries.iter().map(|(key, _)| key).collect();
        let covered = |key: &Key| {
            let namespace = feed.namespace.as_ref();
            key.kind == feed.kind && namespace.is_none_or(|only| *only == key.namespace)
        };

        let mut cache = self.cache.write();
        let gone = cache
            .keys()
            .filter(|key| covered(key) && !listed.contains(key));
        let gone: Vec<_> = gone.cloned().collect();
        let mut work = Vec::new();
        for key in &gone {
            work.extend(self.set(&mut cache, key, None));
        }
        for (key, entry) in entries {
            work.extend(self.set(&mut cache, &key, Some(entry)));
        }
        work.extend(cache.set_feed_state(feed, FeedState::Listed));
        drop(cache);
        self.wake(work);
    }

    fn degrade(self: &Arc<Self>, feed: &Feed, state: FeedState) {
        let mut cache = self.cache.write();
        match (cache.feed_state(feed), &state) {
            // A broken watch resumes where it was, so the cache is only late, not wrong.
            (Some(FeedState::Listed), FeedState::Failed(_)) => return,
            (Some(FeedState::NoCrd), FeedState::NoCrd) => return,
            (_, FeedState::NoCrd) => {
                tracing::warn!(crd = feed.kind.crd(), "not installed; waiting for it");
            }
            _ => {}
        }
        let work = cache.set_feed_state(feed, state);
        drop(cache);
        self.wake(work);
    }

    fn entry(&self, key: &Key, record: Record) -> Entry {
        Entry::new(key, record, self.controllers.get(&key.kind))
    }

    fn set(&self, cache: &mut Cache, key: &Key, entry: Option<Entry>) -> Vec<Work> {
        if key.kind == KindName::SECRET {
            let version = entry.as_ref().map(|entry| entry.record.version());
            self.secrets.expire(key, version);
        }
        cache.set(key, entry)
    }
}
