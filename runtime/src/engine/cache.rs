//! The watched objects, indexed, and the work that each change to them calls for.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::Work;
use super::change::{Effect, effect_on_referrers, needs_pass};
use super::entry::Entry;
use super::resolver::{Offer, replaced_sources};
use super::stakes::Stake;
use super::watchers::Watchers;
use crate::actuator::Logins;
use crate::cluster::{Feed, Key, Record};
use crate::dependency::Source;
use crate::kind::KindName;
use crate::reference::Reference;
use crate::stated::Stated;

#[derive(Default)]
pub(crate) struct Cache {
    /// Boxed, since up to half of a table is empty, and it is copied as it grows.
    pub(super) entries: HashMap<Key, Box<Entry>>,
    /// For each object, existing or not, those that name it, and whether they guard it.
    referrers: HashMap<Key, BTreeMap<Key, bool>>,
    pub(super) watchers: Watchers,
    pub(super) stakes: BTreeSet<(Stake, Key)>,
    feeds: HashMap<Feed, FeedState>,
    /// The objects whose deletion waits for those that have these logins.
    pub(super) grantors: HashMap<Key, Logins>,
}

/// Whether the cache can be trusted to know every object of a feed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum FeedState {
    Listed,
    NoCrd,
    /// It has never been listed.
    Failed(String),
}

impl Cache {
    pub fn record(&self, key: &Key) -> Option<Arc<Record>> {
        Some(self.entries.get(key)?.record.clone())
    }

    /// What the object has for its referrers, if they may use it.
    pub(super) fn offer(&self, key: &Key) -> Option<&Offer> {
        self.entries.get(key)?.offer.as_ref()
    }

    /// Its ID for a mutual reference.
    pub(super) fn early_offer(&self, key: &Key) -> Option<&Offer> {
        self.entries.get(key)?.early.as_deref()
    }

    /// The state of the feed that covers `kind` in `namespace`.
    pub fn feed(&self, kind: KindName, namespace: &Arc<str>) -> Option<&FeedState> {
        let state = |namespace| self.feeds.get(&Feed { kind, namespace });
        state(None).or_else(|| state(Some(namespace.clone())))
    }

    /// The objects of `kind` that have a guarded reference to `target`.
    pub fn guardians(&self, target: &Key, kind: KindName) -> impl Iterator<Item = (&Key, &Record)> {
        let referrers = self.referrers.get(target).into_iter();
        referrers
            .flat_map(move |referrers| referrers.range(Key::first(kind)..))
            .take_while(move |(key, _)| key.kind == kind)
            .filter(|(_, guarded)| **guarded)
            .filter_map(|(key, _)| Some((key, &*self.entries.get(key)?.record)))
    }

    /// The objects of any kind that have a guarded reference to `target`.
    pub(super) fn guardians_of(&self, target: &Key) -> impl Iterator<Item = &Key> + use<'_> {
        let referrers = self.referrers.get(target).into_iter().flatten();
        referrers
            .filter(|(_, guarded)| **guarded)
            .map(|(key, _)| key)
    }

    /// The objects to which `referrer` has a guarded reference.
    pub(super) fn guarded_by(&self, referrer: &Key) -> impl Iterator<Item = &Key> + use<'_> {
        let links = self
            .entries
            .get(referrer)
            .into_iter()
            .flat_map(|entry| &entry.links);
        links.filter(|link| link.guarded).map(|link| &link.target)
    }

    pub(super) fn login(&self, key: &Key) -> Option<&Logins> {
        self.entries.get(key)?.login.as_deref()
    }

    /// What the spec of an object has stated, if its status does not say.
    pub fn unstored(&self, key: &Key) -> Option<Arc<Stated>> {
        self.entries.get(key)?.unstored.clone()
    }

    pub(super) fn set_unstored(&mut self, key: &Key, of: &Record, stated: Option<Stated>) {
        let entry = self.entries.get_mut(key);
        if let Some(entry) = entry.filter(|it| it.record.metadata.uid == of.metadata.uid) {
            entry.unstored = stated.map(Arc::new);
        }
    }

    /// Whether `referrer` names the object with this UID, and that object is being deleted.
    pub fn names_terminating(&self, referrer: &Key, uid: &str) -> bool {
        let links = self
            .entries
            .get(referrer)
            .into_iter()
            .flat_map(|entry| &entry.links);
        let mut targets = links.filter_map(|link| self.record(&link.target));
        targets.any(|target| target.is_terminating() && target.metadata.uid.as_deref() == Some(uid))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.entries.keys()
    }

    /// A look at the guards of every object that is being deleted.
    pub(super) fn releases(&self) -> impl Iterator<Item = Work> {
        let terminating = self.keys().filter(|key| self.is_terminating(key));
        terminating.cloned().map(Work::Release)
    }

    pub(super) fn feed_state(&self, feed: &Feed) -> Option<&FeedState> {
        self.feeds.get(feed)
    }

    pub(super) fn set_feed_state(&mut self, feed: &Feed, state: FeedState) -> Vec<Work> {
        if self.feeds.insert(feed.clone(), state.clone()) == Some(state) {
            return Vec::new();
        }
        let targets = self.referrers.keys();
        let targets = targets.filter(|target| target.kind == feed.kind);
        let waiting = targets.flat_map(|target| self.unsettled_referrers(target));
        waiting.chain(self.releases()).collect()
    }

    /// Stores or removes an object.
    pub(super) fn set(&mut self, key: &Key, mut new: Option<Box<Entry>>) -> Vec<Work> {
        let old = self.entries.remove(key);
        if let Some(old) = &old {
            self.unindex(key, old);
        }
        let mut work = Vec::new();
        let mut replaced = Vec::new();
        if let Some(old) = &old {
            work = self.pass_on(old, new.as_deref_mut());
            replaced.extend(new.iter().flat_map(|new| replaced_sources(old, new)));
        }
        match new {
            Some(new) => {
                self.index(key, &new);
                self.entries.insert(key.clone(), new);
            }
            None => drop(self.grantors.remove(key)),
        }
        let followers = self.users(key, &replaced, |_, _| true).cloned().collect();
        work.extend(self.outdate(followers));
        let (old, new) = (old.as_deref(), self.entry(key));

        if old
            .zip(new)
            .is_none_or(|(old, new)| needs_pass(key, old, new))
        {
            work.push(Work::Reconcile(key.clone()));
        }
        work.extend(self.wake_watchers(key, old, new));
        match effect_on_referrers(key, old, new) {
            Effect::None => {}
            Effect::MayProceed => work.extend(self.unsettled_referrers(key)),
            Effect::Changed(sources) => {
                let users = self.users(key, &sources, |user, link| !user.settled || link.followed);
                work.extend(users.cloned().map(Work::Reconcile));
            }
            Effect::Unguarded => work.extend(self.referrers_of(key).cloned().map(Work::Reconcile)),
        }
        let stays = |entry: Option<&Entry>| entry.is_some_and(|it| !it.record.is_terminating());
        if old.is_some() && !stays(new) {
            work.extend(self.followers_of(key).cloned().map(Work::Reconcile));
        }
        let former_targets = old.iter().flat_map(|old| &old.links);
        let candidates = former_targets.map(|link| &link.target).chain([key]);
        let terminating = candidates.filter(|candidate| self.is_terminating(candidate));
        work.extend(terminating.cloned().map(Work::Release));
        work
    }

    /// Whether another object's work has changed the resource since this was last asked.
    pub(super) fn take_outdated(&mut self, key: &Key) -> bool {
        self.entries
            .get_mut(key)
            .is_some_and(|entry| std::mem::take(&mut entry.outdated))
    }

    /// Hands what `old` remembers to `new`. Once the object has settled or gone, those that it
    /// affects are read again, including any that its spec has stopped naming meanwhile.
    fn pass_on(&mut self, old: &Entry, new: Option<&mut Entry>) -> Vec<Work> {
        let mut affected = old.affected.clone();
        if let Some(new) = new {
            new.outdated = old.outdated;
            if old.record.metadata.uid == new.record.metadata.uid {
                new.unstored.clone_from(&old.unstored);
                let creates = old.create.as_ref().zip(new.create.as_ref());
                if creates.is_some_and(|(old, new)| old.pending == new.pending) {
                    new.stake.clone_from(&old.stake);
                }
            }
            if new.offer.is_none() {
                new.withdrawn = old.last_offer().cloned().map(Box::new);
            }
            affected.retain(|key| !new.affected.contains(key));
            if !new.settled {
                new.affected.append(&mut affected);
            } else if !old.settled
                || old.record.metadata.generation != new.record.metadata.generation
            {
                affected.extend(new.affected.iter().cloned());
            }
        }
        self.outdate(affected)
    }

    /// Has the resources of these objects read again, even if they are at rest.
    pub(super) fn outdate(&mut self, mut keys: Vec<Key>) -> Vec<Work> {
        keys.retain(|key| {
            self.entries
                .get_mut(key)
                .map(|entry| entry.outdated = true)
                .is_some()
        });
        keys.into_iter().map(Work::Reconcile).collect()
    }

    fn index(&mut self, key: &Key, entry: &Entry) {
        self.watchers.add(key, &entry.readings);
        for link in &entry.links {
            let referrers = self.referrers.entry(link.target.clone()).or_default();
            *referrers.entry(key.clone()).or_default() |= link.guarded;
        }
        if let Some(stake) = &entry.stake {
            self.stakes.insert((stake.clone(), key.clone()));
        }
    }

    fn unindex(&mut self, key: &Key, entry: &Entry) {
        self.watchers.remove(key, &entry.readings);
        for link in &entry.links {
            if let Some(referrers) = self.referrers.get_mut(&link.target) {
                referrers.remove(key);
                if referrers.is_empty() {
                    self.referrers.remove(&link.target);
                }
            }
        }
        if let Some(stake) = &entry.stake {
            self.stakes.remove(&(stake.clone(), key.clone()));
        }
    }

    pub fn is_terminating(&self, key: &Key) -> bool {
        let entry = self.entries.get(key);
        entry.is_some_and(|entry| entry.record.is_terminating())
    }

    fn entry(&self, key: &Key) -> Option<&Entry> {
        self.entries.get(key).map(Box::as_ref)
    }

    fn referrers_of(&self, target: &Key) -> impl Iterator<Item = &Key> {
        let referrers = self.referrers.get(target);
        referrers.into_iter().flat_map(BTreeMap::keys)
    }

    /// The objects that take a field's value from `target`.
    fn followers_of(&self, target: &Key) -> impl Iterator<Item = &Key> {
        let follows =
            move |it: &Reference| it.target == *target && matches!(it.source, Source::Values(_));
        let is_follower = move |entry: &Entry| entry.links.iter().any(follows);
        self.referrers_of(target)
            .filter(move |key| self.entry(key).is_some_and(is_follower))
    }

    fn unsettled_referrers(&self, target: &Key) -> impl Iterator<Item = Work> {
        self.referrers_of(target)
            .filter(|key| self.entries.get(key).is_some_and(|entry| !entry.settled))
            .cloned()
            .map(Work::Reconcile)
    }

    /// The referrers that take one of `sources` from `target`, and that `cares` accepts.
    fn users(
        &self,
        target: &Key,
        sources: &[Source],
        cares: fn(&Entry, &Reference) -> bool,
    ) -> impl Iterator<Item = &Key> {
        let uses =
            move |link: &&Reference| link.target == *target && sources.contains(&link.source);
        let is_user =
            move |entry: &Entry| entry.links.iter().filter(uses).any(|it| cares(entry, it));
        let referrers = (!sources.is_empty()).then(|| self.referrers_of(target));
        referrers
            .into_iter()
            .flatten()
            .filter(move |key| self.entry(key).is_some_and(is_user))
    }
}
