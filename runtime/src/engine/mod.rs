//! What all passes share: the cache, and the way to the cluster and the clouds.
//!
//! The engine finds the work that each change calls for. Doing it is up to a [`Scheduler`].

mod cache;
mod change;
mod context;
mod entry;
mod guard;
mod limiter;
mod neighbours;
mod open_create;
mod resolver;
mod secrets;
mod stakes;
mod teardown;
mod watchers;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use tokio::sync::SetOnce;
use tokio::time::Instant;

pub(crate) use self::cache::{Cache, FeedState};
use self::entry::Entry;
pub(crate) use self::limiter::{Limiter, Turn};
pub(crate) use self::open_create::OpenCreate;
use self::resolver::Wanted;
pub(crate) use self::resolver::not_ready;
use self::secrets::Secrets;
pub(crate) use self::stakes::Stake;
use crate::adapter::Controller;
use crate::cloud::{Provider, Scope};
use crate::cluster::{Cluster, ClusterError, Feed, Key, Record, Update, Write};
use crate::kind::KindName;
use crate::metrics::Metrics;
use crate::rest::Listings;
use crate::shared::Shared;
use crate::stated::Stated;

pub(crate) struct Engine {
    pub settings: Settings,
    pub cluster: Arc<dyn Cluster>,
    pub provider: Arc<dyn Provider>,
    pub metrics: Arc<Metrics>,
    /// Limits the passes of one kind that talk to one cloud.
    pub clouds: Limiter<(KindName, String)>,
    /// Lets one create run at a time among those whose resources look alike.
    pub creates: Limiter<CreateKey>,
    /// The twins whose requests are out. Only one that holds the key in `creates` joins them.
    pub sends: Limiter<CreateKey>,
    /// For each kind, whether its CRD had the newer fields of a status, and when. `None` is
    /// for one that has refused a status since.
    pub crds: Mutex<HashMap<KindName, Option<(bool, Instant)>>>,
    /// Set once an object publishes. Until then, ConfigMaps are watched only if hooks read them.
    pub config_maps_wanted: SetOnce<()>,
    itself: Weak<Self>,
    controllers: HashMap<KindName, Controller>,
    wanted: Wanted,
    cache: RwLock<Cache>,
    scheduler: OnceLock<Weak<dyn Scheduler>>,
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
    pub mode: Mode,
    /// Whether objects get the conditions that kstatus reads.
    pub kstatus: bool,
    /// How long after a create was sent its resource may still appear.
    pub late_create_window: Duration,
    /// What hooks and tasks share.
    pub shared: Shared,
    /// Only where nothing is written.
    pub listings: Option<Arc<Listings>>,
}

/// How far passes go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Act,
    /// They only read the cloud, and report how it differs.
    Observe,
    /// Likewise, for objects that are only in memory.
    Plan,
}

/// Something to do about one object. No two tasks ever do the same work at once.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Work {
    Reconcile(Key),
    /// Remove the guards that an object which is being deleted no longer needs.
    Release(Key),
}

/// Whatever does the work.
pub(crate) trait Scheduler: Send + Sync {
    /// Whether no new work may begin.
    fn is_stopped(&self) -> bool;

    /// Sees to it that each piece of `work` begins after this call, unless it is stopped.
    fn wake(self: Arc<Self>, work: Vec<Work>);
}

/// Creates with equal keys make resources that cannot be told apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct CreateKey {
    pub kind: KindName,
    pub cloud: String,
    pub scope: Scope,
    pub parents: BTreeMap<String, String>,
    pub search: String,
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
        Arc::new_cyclic(|itself| Self {
            itself: itself.clone(),
            crds: Mutex::default(),
            config_maps_wanted: SetOnce::new(),
            cluster,
            provider,
            metrics,
            clouds: Limiter::new(settings.concurrency),
            creates: Limiter::new(1),
            sends: Limiter::new(u16::MAX.into()),
            wanted: Wanted::by(&controllers),
            controllers: controllers.into_iter().map(by_kind).collect(),
            cache: RwLock::default(),
            scheduler: OnceLock::new(),
            secrets: Secrets::new(),
            guarding: Limiter::new(1),
            settings,
        })
    }

    /// Hands all further work to `scheduler`.
    pub fn schedule_with(&self, scheduler: Weak<dyn Scheduler>) {
        let is_first = self.scheduler.set(scheduler).is_ok();
        assert!(is_first, "an engine has one scheduler");
    }

    /// Whether no new work may begin.
    pub fn is_stopped(&self) -> bool {
        self.scheduler().is_none_or(|it| it.is_stopped())
    }

    /// A look at every object in the cache.
    pub fn all_work(&self) -> Vec<Work> {
        let cache = self.cache();
        let passes = cache.keys().cloned().map(Work::Reconcile);
        passes.chain(cache.releases()).collect()
    }

    /// The controller of `kind`, if this manager runs it.
    pub fn controller(&self, kind: KindName) -> Option<&Controller> {
        self.controllers.get(&kind)
    }

    /// The kinds to watch: those that are served, and those that they or their hooks refer to.
    pub fn kinds(&self) -> BTreeSet<KindName> {
        let controllers = self.controllers.values();
        let dependencies = controllers.flat_map(|controller| controller.dependencies);
        let referenced = dependencies.map(|dependency| dependency.kind);
        let served = self.controllers.keys().copied();
        let watched = self.controllers.values().flat_map(|it| it.watches).copied();
        let all = served.chain(referenced).chain(watched);
        all.chain([KindName::SECRET]).collect()
    }

    /// Whether `kind` is watched only since a spec may name it as a source of a value.
    pub fn is_only_offered(&self, kind: KindName) -> bool {
        let all = self.controllers.values().flat_map(|it| it.dependencies);
        let mut named = all.filter(|it| it.kind == kind).peekable();
        self.controller(kind).is_none()
            && named.peek().is_some()
            && named.all(|it| it.is_only_offered())
    }

    pub fn cache(&self) -> RwLockReadGuard<'_, Cache> {
        self.cache.read()
    }

    /// Whether another object's work has changed the resource since this was last asked.
    pub fn take_outdated(&self, key: &Key) -> bool {
        self.cache.write().take_outdated(key)
    }

    /// Has the resource of `key` read again, even if the object is at rest.
    pub fn outdate(&self, key: Key) {
        let work = self.cache.write().outdate(vec![key]);
        self.wake(work);
    }

    /// Keeps in memory what the spec of the object `of` has stated, while its status does not say.
    pub fn remember(&self, key: &Key, of: &Record, stated: Option<Stated>) {
        if stated.is_some() || self.cache().unstored(key).is_some() {
            self.cache.write().set_unstored(key, of, stated);
        }
    }

    /// Tells other objects that the open create of the object `of` has made the resource `id`,
    /// whether or not its status comes to say so.
    pub fn claim(&self, key: &Key, of: &Record, id: &str) {
        self.cache.write().claim(key, of, id);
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
    pub fn update(&self, feed: &Feed, update: Update) {
        match update {
            Update::Listed(records) => self.replace(feed, records),
            Update::Changed(record) => {
                let key = Key::of(feed.kind, &record);
                let version = record.version();
                // Our own writes reach the cache ahead of the watch.
                self.store(&key, record.into(), |cached| {
                    cached.is_none_or(|cached| cached.version() < version)
                });
            }
            Update::Deleted(record) => self.remove(&Key::of(feed.kind, &record), &record),
            Update::NoCrd => self.degrade(feed, FeedState::NoCrd),
            Update::Failed(error) => {
                let state = FeedState::Failed(error.clone());
                // A role from an earlier release may lack a kind for good.
                if self.cache().feed_state(feed) != Some(&state) {
                    tracing::warn!(kind = feed.kind.kind, error, "cannot watch; will retry");
                }
                self.degrade(feed, state);
            }
        }
    }

    /// Changes an object. Whether that works or meets a conflict, the cache is up to date after it.
    pub async fn write(
        &self,
        key: &Key,
        base: &Record,
        write: &Write<'_>,
    ) -> Result<Arc<Record>, ClusterError> {
        match self.cluster.write(key, base, write).await {
            Ok(record) => {
                let record = Arc::new(record);
                self.refresh(key, base, record.clone());
                Ok(record)
            }
            Err(error @ (ClusterError::Conflict | ClusterError::NotFound)) => {
                match self.cluster.get(key).await {
                    Ok(record) => self.refresh(key, base, record.into()),
                    Err(ClusterError::NotFound) => self.remove(key, base),
                    Err(error) => return Err(error),
                }
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    /// Stores what has become of `base`, unless the watch has told of that, or more, or the end.
    fn refresh(&self, key: &Key, base: &Record, record: Arc<Record>) {
        let version = record.version();
        // A plan's writes leave the version as it is.
        let is_behind =
            |cached: u64| cached < version || (cached, base.version()) == (version, version);
        self.store(key, record, |cached| {
            cached.is_some_and(|it| is_behind(it.version()))
        });
    }

    fn store(&self, key: &Key, record: Arc<Record>, wanted: impl Fn(Option<&Record>) -> bool) {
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

    fn remove(&self, key: &Key, gone: &Record) {
        let mut cache = self.cache.write();
        let cached = cache.record(key);
        if cached.is_some_and(|cached| cached.metadata.uid == gone.metadata.uid) {
            let work = self.set(&mut cache, key, None);
            drop(cache);
            self.wake(work);
        }
    }

    /// Swaps in a whole list at once, so that nobody takes a partial one for the truth.
    fn replace(&self, feed: &Feed, records: Vec<Record>) {
        let entries = records.into_iter().map(|record| {
            let key = Key::of(feed.kind, &record);
            let entry = self.entry(&key, record.into());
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

    fn degrade(&self, feed: &Feed, state: FeedState) {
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

    fn scheduler(&self) -> Option<Arc<dyn Scheduler>> {
        self.scheduler.get()?.upgrade()
    }

    fn wake(&self, work: Vec<Work>) {
        if let Some(scheduler) = self.scheduler() {
            scheduler.wake(work);
        }
    }

    fn entry(&self, key: &Key, record: Arc<Record>) -> Box<Entry> {
        Entry::new(key, record, self.controller(key.kind), &self.wanted).into()
    }

    fn set(&self, cache: &mut Cache, key: &Key, entry: Option<Box<Entry>>) -> Vec<Work> {
        if key.kind.holds_data() && entry.is_none() {
            self.secrets.forget(key);
        }
        cache.set(key, entry)
    }
}
