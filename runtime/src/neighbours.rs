//! What other objects have in the cloud, as far as this manager serves them.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::context::Context;
use crate::dependency::Dependency;

/// The view that one object has of the others.
pub(crate) trait Neighbours: Send + Sync {
    /// Whether an object manages, or is about to take over, the resource `id` of the collection at `path`.
    fn owns(&self, path: &str, id: &str) -> bool;

    /// Whether an object is creating a resource at `path` that belongs to the resource `parent`.
    fn is_creating(&self, path: &str, parent: &str) -> bool;

    /// The ID and the `spec.resource` of the others of its kind that name `target` as it does.
    fn peers(&self, dependency: &Dependency, target: &str) -> Vec<(String, Value)>;
}

/// Another managed object of the same kind, which has its resource.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Peer<R> {
    /// The ID of its resource.
    pub id: String,
    /// Its `spec.resource`.
    pub spec: R,
}

impl Context {
    /// The other objects of this kind with a guarded reference to the object `name`.
    pub fn peers<R: DeserializeOwned>(&self, dependency: &Dependency, name: &str) -> Vec<Peer<R>> {
        let peers = self.neighbours.iter();
        let peers = peers.flat_map(|neighbours| neighbours.peers(dependency, name));
        let typed = |(id, spec)| {
            let spec = serde_json::from_value(spec).ok()?;
            Some(Peer { id, spec })
        };
        peers.filter_map(typed).collect()
    }
}
