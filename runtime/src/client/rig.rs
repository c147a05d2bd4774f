//! Shows a test what a client would be given.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::Calls;
use super::connection::{ClientSession, Connection};
use crate::actuator::Actuator;
use crate::hooks::{Hooks, NoHooks};
use crate::testing::{Call, Rig};

/// A [`Rig`] for a kind that has a client. It runs the actuator `A` and the hooks `H`, and stands
/// in for the client, so it needs no server. Requests and resources are the `wire` types as JSON.
pub struct ClientRig<A, H = NoHooks>(Rig<A, H>);

impl<A: Actuator, H: Hooks<A>> ClientRig<A, H> {
    /// Each call of a rig starts afresh.
    pub fn new() -> Self {
        Self(Rig::new())
    }

    /// The requests that the client's `create` gets for `spec`. It answers with `remote`.
    pub async fn create(&self, spec: Value, remote: Value) -> Vec<Value> {
        requests(self.0.create(spec, remote).await)
    }

    /// The requests that the client's `update` gets, to bring the resource `remote` to `spec`.
    pub async fn update(&self, spec: Value, remote: Value) -> Vec<Value> {
        requests(self.0.update(spec, remote).await)
    }
}

impl<A: Actuator, H: Hooks<A>> Rig<A, H> {
    /// Has the five calls, and those of hooks, go to `client`. The rig then records none of them.
    #[must_use]
    pub fn client<C: Calls<A>>(self, client: C) -> Self {
        let connection = Connection::given(A::COLLECTION.service.name, client);
        self.with_session(Arc::new(ClientSession(Arc::new(connection))))
    }
}

fn requests(calls: Vec<Call>) -> Vec<Value> {
    calls.into_iter().filter_map(|call| call.body).collect()
}

/// For a rig that has been given objects, annotations or notes.
impl<A, H> From<Rig<A, H>> for ClientRig<A, H> {
    fn from(rig: Rig<A, H>) -> Self {
        Self(rig)
    }
}

impl<A, H> Deref for ClientRig<A, H> {
    type Target = Rig<A, H>;

    fn deref(&self) -> &Rig<A, H> {
        &self.0
    }
}

impl<A: Actuator, H: Hooks<A>> Default for ClientRig<A, H> {
    fn default() -> Self {
        Self::new()
    }
}
