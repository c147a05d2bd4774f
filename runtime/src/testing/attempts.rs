//! The calls of a rig that give a hook's error to the test.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Rig;
use crate::actuator::Actuator;
use crate::cloud::{CloudError, ErrorClass, Response};
use crate::context::Context;
use crate::error::Result;
use crate::field::Tracker;
use crate::hooks::{Claim, Fate, Hooks};
use crate::kind::Kind;
use crate::object::Object;
use crate::rest::Change;
use crate::stated::Stated;
use crate::{adapter, updating};

/// These panic only if their input does not parse. Those that return a `Result` also fail if a hook
/// has set a note or a condition that the kind does not declare.
impl<A: Actuator, H: Hooks<A>> Rig<A, H> {
    /// Runs `before_create`, `prepare_create` and `create`, in a cloud that answers with `reply`.
    pub async fn try_create(&self, spec: Value, reply: Value) -> Result<A::Remote> {
        let cx = self.context_for(&spec, vec![reply]);
        let request = adapter::driver::create_request::<A, H>(&cx, &Self::spec(&spec)).await?;
        let created = H::create(&cx, &request).await?;
        self.declared().map(|()| created)
    }

    /// Runs `get`, in a cloud that answers with `reply`.
    pub async fn try_get(&self, id: &str, reply: Value) -> Result<A::Remote> {
        let remote = H::get(&self.context(vec![reply]), id).await?;
        self.declared().map(|()| remote)
    }

    /// Runs `observe` on the resource `remote`.
    pub async fn try_observe(&self, remote: Value) -> Result<()> {
        let (cx, remote) = self.context_with(&Value::Null, remote);
        H::observe(&cx, &remote).await?;
        self.declared()
    }

    /// Runs `before_update`, `prepare_update`, `update`, `steps` and `step`, and gives the first
    /// error. A field that `spec` lacks counts as removed from it.
    pub async fn try_update(&self, spec: Value, remote: Value) -> Result<Change> {
        let change = self.update_with(spec, None, remote).await?;
        self.declared().map(|()| change)
    }

    /// Runs `before_delete` and `delete` on the resource `remote`.
    pub async fn try_delete(&self, remote: Value) -> Result<()> {
        let (cx, remote) = self.context_with(&Value::Null, remote);
        H::before_delete(&cx, &remote).await?;
        H::delete(&cx, &remote).await?;
        self.declared()
    }

    /// Runs `clean_up` for an object whose resource had the ID `id`, if it had one.
    pub async fn try_clean_up(&self, id: Option<&str>, fate: Fate) -> Result<()> {
        let mut cx = self.context(Vec::new());
        cx.reach.resource_id = id.map(str::to_owned);
        H::clean_up(&cx, fate).await?;
        self.declared()
    }

    /// Who serves a managed object whose `spec.resource` is `spec`.
    pub fn claim(&self, spec: Value) -> Claim {
        let credentials = json!({"secretName": "credentials", "cloudName": "example"});
        let whole = json!({"cloudCredentialsRef": credentials, "resource": Self::spec(&spec)});
        let whole = Self::expect("reading the spec", serde_json::from_value(whole));
        let mut object = Object::<A::Kind>::new("example", whole);
        object.metadata = self.context(Vec::new()).metadata;
        H::claim(&object)
    }

    /// What `classify` makes of the service's error, if it would otherwise have `class`.
    pub fn classify(&self, status: u16, message: &str, class: ErrorClass) -> ErrorClass {
        let reply = Response::new(status, message);
        H::classify(
            &CloudError::from_response(&reply, Some(message.to_owned())),
            class,
        )
    }

    pub(super) async fn update_with(
        &self,
        spec: Value,
        stated: Option<Stated>,
        remote: Value,
    ) -> Result<Change> {
        let (mut cx, remote) = self.context_with(&spec, remote);
        let typed = Self::spec(&spec);
        let options = Default::default();
        cx.fields = Arc::new(Tracker::new(spec, options, A::DEPENDENCIES, stated));
        let results = updating::all::<A, H>(&cx, &typed, &remote).await;
        let changes = results.into_iter().collect::<Result<Vec<_>>>()?;
        let sent = changes.into_iter().find(|change| *change == Change::Sent);
        Ok(sent.unwrap_or(Change::None))
    }

    pub(super) fn context_for(&self, spec: &Value, resources: Vec<Value>) -> Context {
        let mut cx = self.context(resources);
        cx.reach.spec = Arc::new(spec.clone());
        cx
    }

    /// For an object that has the resource `remote`.
    pub(super) fn context_with(&self, spec: &Value, remote: Value) -> (Context, A::Remote) {
        let mut cx = self.context_for(spec, vec![remote.clone()]);
        let remote = Self::remote(remote);
        cx.reach.resource_id = Some(A::id(&remote));
        (cx, remote)
    }

    fn declared(&self) -> Result<()> {
        let notes = self.trace().notes.clone();
        notes
            .declared(A::Kind::NAME, A::Kind::NOTES, A::CONDITIONS)
            .1
    }
}
