//! Runs an actuator and its hooks as the reconciler would.

use std::fmt::Display;
use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

use super::manifest::parse_whole;
use super::recorder::{Call, JOB, Log};
use super::scene::{Scene, Trace};
use super::sent::Sent;
use crate::actuator::{Actuator, Availability, Spec};
use crate::cloud::CloudError;
use crate::context::Context;
use crate::hooks::{Hooks, NoHooks};
use crate::kind::Kind;
use crate::rest::{self, Progress, Search};
use crate::stated::Stated;
use crate::{adapter, status_resource, updating};

/// Runs the actuator `A` and the hooks `H` against a cloud that records its calls.
///
/// Specs and filters are JSON as in a manifest, and resources are JSON as the API gives them,
/// without an envelope. The object is named `example`. A reference to an object named `N` has the
/// ID `N-id`, a key of the Secret `N` holds `N-<key>`, and each parent in a path is `parent-id`.
/// The cloud already has the value of any Secret whose name starts with `example`.
///
/// # Panics
///
/// Every method panics if its input does not parse. Unless its name starts with `try_`, it also
/// panics if the actuator or a hook fails.
pub struct Rig<A, H = NoHooks> {
    scene: Mutex<Scene>,
    last: Mutex<Trace>,
    types: PhantomData<fn(A, H)>,
}

impl<A: Actuator, H: Hooks<A>> Rig<A, H> {
    /// Each call of a rig starts with a new cloud.
    pub fn new() -> Self {
        Self {
            scene: Mutex::default(),
            last: Mutex::default(),
            types: PhantomData,
        }
    }

    /// Every request of the rig's last call, with its query and headers.
    pub fn sent(&self) -> Vec<Sent> {
        self.log().sent()
    }

    /// Those of [`Self::sent`] that are no reads.
    pub fn written(&self) -> Vec<Sent> {
        self.log().of_writes(self.sent())
    }

    /// The writes that create `spec`, in a cloud that answers with the resource `reply`.
    pub async fn create(&self, spec: Value, reply: Value) -> Vec<Call> {
        let cx = self.context_for(&spec, vec![reply]);
        let request = Self::create_request(&cx, &spec).await;
        let created = H::create(&cx, &request).await;
        let job = created.as_ref().err().and_then(|error| error.cloud());
        if job.and_then(CloudError::job).is_none() {
            Self::expect("create", created);
        }
        self.log().writes()
    }

    /// What the job `job-id` of a create says, if a poll gives `job`: nothing while it runs, then
    /// the ID that it shows or why it has failed.
    pub async fn poll(&self, job: Value) -> Option<Result<Option<String>, String>> {
        let cx = self.context(vec![job]);
        match Self::expect("polling the job", cx.api().progress(JOB).await) {
            Progress::Ended { resource, failure } => Some(failure.map_or(Ok(resource), Err)),
            Progress::Running(_) | Progress::Forgotten => None,
        }
    }

    /// The IDs of the `listed` resources that could be the result of creating `spec`.
    pub async fn lookalikes(&self, spec: Value, listed: Vec<Value>) -> Vec<String> {
        let cx = self.context_for(&spec, listed);
        let search = H::lookalikes(&Self::create_request(&cx, &spec).await);
        Self::list(&cx, &search).await
    }

    /// The writes that bring the resource `remote` to `spec`. A field that `spec` lacks counts as
    /// removed from it.
    pub async fn update(&self, spec: Value, remote: Value) -> Vec<Call> {
        Self::expect("update", self.update_with(spec, None, remote).await);
        self.log().writes()
    }

    /// The writes that follow when the spec of a settled object changes from `before` to `spec`. A
    /// field that neither has is someone else's.
    pub async fn edit(&self, before: Value, spec: Value, remote: Value) -> Vec<Call> {
        let mut stated = Stated::of(&json!({ "resource": before }), Some(1), None);
        stated.take_in(&spec, Some(2));
        Self::expect("update", self.update_with(spec, Some(stated), remote).await);
        self.log().writes()
    }

    /// What is reported of the immutable fields in which the resource `remote` differs from `spec`.
    pub fn mismatches(&self, spec: Value, remote: Value) -> Vec<String> {
        let cx = self.context_for(&spec, Vec::new());
        *cx.last_reply.lock() = remote;
        updating::check_fixed::<A, H>(&cx, &Self::spec(&spec));
        let mismatches = cx.fields.outcome(true).mismatches;
        mismatches
            .iter()
            .map(|it| it.beyond_mending().to_string())
            .collect()
    }

    /// The calls that delete the resource `remote`.
    pub async fn delete(&self, remote: Value) -> Vec<Call> {
        let (cx, remote) = self.context_with(&Value::Null, remote);
        Self::expect("before_delete", H::before_delete(&cx, &remote).await);
        Self::expect("delete", H::delete(&cx, &remote).await);
        self.log().calls()
    }

    /// The calls that import `id` from a cloud that answers with `reply`, and the ID found.
    pub async fn import_id(&self, id: &str, reply: Value) -> (Vec<Call>, String) {
        let cx = self.context(vec![reply]);
        let remote = Self::expect("get", H::get(&cx, id).await);
        (self.log().calls(), A::id(&remote))
    }

    /// The IDs of the `listed` resources that match `filter`. The cloud ignores the query.
    pub async fn import(&self, filter: Value, listed: Vec<Value>) -> Vec<String> {
        let cx = self.context(listed);
        let filter = Self::expect("reading the filter", parse_whole(&filter));
        Self::list(&cx, &Self::expect("import", H::import(&cx, &filter))).await
    }

    /// What the state of the resource `remote` allows.
    pub fn availability(&self, remote: Value) -> Availability {
        let remote = Self::remote(remote);
        H::availability(&remote, A::availability(&remote))
    }

    /// What the resource `remote` puts into the output Secret.
    pub fn secrets(&self, remote: Value) -> Value {
        let secrets = A::secrets(&Self::remote(remote)).into_iter();
        secrets
            .filter_map(|(key, value)| Some((key, value?.expose().to_owned())))
            .collect()
    }

    /// The `status.resource` for the resource `remote`.
    pub fn status(&self, remote: Value) -> Value {
        Self::expect("status", status_resource::of::<A>(Self::remote(remote)))
    }

    async fn create_request(cx: &Context, spec: &Value) -> A::Create {
        let request = adapter::driver::create_request::<A, H>(cx, &Self::spec(spec)).await;
        Self::expect("building the create request", request)
    }

    fn log(&self) -> Log {
        self.trace().log.clone()
    }

    pub(super) fn scene(&self) -> MutexGuard<'_, Scene> {
        self.scene.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn trace(&self) -> MutexGuard<'_, Trace> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn list(cx: &Context, search: &Search) -> Vec<String> {
        Self::expect("list", H::list(cx, search).await)
            .iter()
            .map(A::id)
            .collect()
    }

    /// The typed form of a `spec.resource`.
    pub fn spec(spec: &Value) -> Spec<A> {
        Self::expect("reading the spec", parse_whole(spec))
    }

    /// The typed form of a resource.
    pub fn remote(remote: Value) -> A::Remote {
        Self::expect("reading the resource", rest::decode(remote))
    }

    pub(super) fn expect<T>(step: &str, result: Result<T, impl Display>) -> T {
        result.unwrap_or_else(|error| panic!("{}: {step} failed: {error}", A::Kind::NAME.kind))
    }
}

impl<A: Actuator, H: Hooks<A>> Default for Rig<A, H> {
    fn default() -> Self {
        Self::new()
    }
}
