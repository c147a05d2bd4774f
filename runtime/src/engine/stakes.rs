//! Which object has which resource, or is about to.

use std::sync::Arc;

use super::Cache;
use super::open_create::OpenCreate;
use crate::cluster::{Key, Record};
use crate::kind::KindName;

/// What a managed object lays claim to in the cloud.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stake {
    /// The resource with this ID.
    Id(Arc<str>),
    /// The one with this ID, which the object's annotation says that it had before a restore.
    Restored(Arc<str>),
    /// The one with this ID, which the object is to adopt.
    Wanted(Arc<str>),
    /// A resource, not found yet, that matches this search.
    Search(Arc<str>),
}

/// An open create, and the object that it is for.
type Create<'a> = (&'a Key, &'a Arc<OpenCreate>);

impl Cache {
    /// The objects of `key`'s kind, other than itself, that have `stake`.
    pub fn rivals(&self, key: &Key, stake: &Stake) -> Vec<(Key, Arc<Record>)> {
        self.holders(key, stake)
            .filter_map(|holder| Some((holder.clone(), self.record(holder)?)))
            .collect()
    }

    /// The open creates of the other objects of `key`'s kind.
    pub fn creates<'a>(&'a self, key: &Key) -> impl Iterator<Item = Create<'a>> + use<'a> {
        let (key, first) = (key.clone(), Stake::Search("".into()));
        self.stakes
            .range((first, Key::first(KindName::SECRET))..)
            .filter(move |(_, holder)| holder.kind == key.kind && *holder != key)
            .filter_map(|(_, holder)| self.create_of(holder))
    }

    /// Those of them that have this `search`.
    pub fn creates_with<'a>(&'a self, key: &Key, search: &str) -> Vec<Create<'a>> {
        self.holders(key, &Stake::Search(search.into()))
            .filter_map(|holder| self.create_of(holder))
            .collect()
    }

    /// Makes `id` the stake of the object `of`, for as long as its status has the same open create.
    pub(super) fn claim(&mut self, key: &Key, of: &Record, id: &str) {
        let entry = self.entries.get_mut(key);
        let entry = entry.filter(|it| it.record.metadata.uid == of.metadata.uid);
        if let Some(entry) = entry.filter(|it| it.create.is_some()) {
            let stake = Stake::Id(id.into());
            if let Some(before) = entry.stake.replace(stake.clone()) {
                self.stakes.remove(&(before, key.clone()));
            }
            self.stakes.insert((stake, key.clone()));
        }
    }

    fn holders<'a>(&'a self, key: &Key, stake: &Stake) -> impl Iterator<Item = &'a Key> {
        self.stakes
            .range((stake.clone(), Key::first(key.kind))..)
            .take_while(move |(found, holder)| found == stake && holder.kind == key.kind)
            .map(|(_, holder)| holder)
            .filter(move |holder| *holder != key)
    }

    fn create_of<'a>(&'a self, key: &'a Key) -> Option<Create<'a>> {
        Some((key, self.entries.get(key)?.create.as_ref()?))
    }
}
