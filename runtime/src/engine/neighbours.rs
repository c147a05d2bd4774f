//! Answers an object's questions about the others from the cache.

use std::sync::Arc;

use serde_json::Value;

use super::{Engine, Stake};
use crate::cluster::{Key, Record};
use crate::dependency::Dependency;
use crate::kind::KindName;
use crate::neighbours::Neighbours;
use crate::object::ObjectStatus;

struct Viewpoint {
    engine: Arc<Engine>,
    key: Key,
}

impl Engine {
    /// The other objects, as the object `key` sees them.
    pub fn neighbours_of(&self, key: &Key) -> Option<Arc<dyn Neighbours>> {
        let (engine, key) = (self.itself.upgrade()?, key.clone());
        Some(Arc::new(Viewpoint { engine, key }))
    }
}

impl Viewpoint {
    /// A key of each served kind whose collection is at `path`, whatever its parameters are called.
    fn kinds_at(&self, path: &str) -> impl Iterator<Item = Key> {
        let controllers = self.engine.controllers.values();
        let own = self.engine.controller(self.key.kind);
        let service = own.map(|own| own.collection.service);
        let there = controllers.filter(move |other| {
            Some(other.collection.service) == service
                && shape(other.collection.path).eq(shape(path))
        });
        there.map(|controller| Key::first(controller.kind))
    }

    fn peer(&self, kind: KindName, record: &Record) -> Option<(String, Value)> {
        let mut spec = self.engine.controller(kind)?.spec(record).ok()?;
        let status: ObjectStatus<Value> = record.status().ok()?;
        Some((status.id?, spec.get_mut("resource")?.take()))
    }
}

impl Neighbours for Viewpoint {
    fn owns(&self, path: &str, id: &str) -> bool {
        let cache = self.engine.cache();
        let stakes = [Stake::Id, Stake::Restored, Stake::Wanted].map(|stake| stake(id.into()));
        let is_claimed = |kind| stakes.iter().any(|it| !cache.rivals(&kind, it).is_empty());
        self.kinds_at(path).any(is_claimed)
    }

    fn is_creating(&self, path: &str, parent: &str) -> bool {
        let cache = self.engine.cache();
        let mut creates = self.kinds_at(path).flat_map(|kind| cache.creates(&kind));
        creates.any(|(_, create)| {
            create.parents.values().any(|id| id == parent) || create.pending.search.contains(parent)
        })
    }

    fn peers(&self, dependency: &Dependency, target: &str) -> Vec<(String, Value)> {
        let (cache, target) = (
            self.engine.cache(),
            self.key.sibling(dependency.kind, target),
        );
        let others = cache.guardians(&target, self.key.kind);
        let others = others.filter(|(key, _)| **key != self.key);
        others
            .filter_map(|(key, record)| self.peer(key.kind, record))
            .collect()
    }
}

/// The segments of a path, with nothing for a parameter.
fn shape(path: &str) -> impl Iterator<Item = Option<&str>> {
    let segments = path.trim_matches('/').split('/');
    segments.map(|segment| (!segment.starts_with('{')).then_some(segment))
}
