//! Runs an actuator and its hooks as the reconciler would.

use std::fmt::Display;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};

use super::manifest::parse_whole;
use super::recorder::{Call, JOB, Log, Recorder};
use super::sent::Sent;
use crate::actuator::{Actuator, Availability, Spec};
use crate::adapter;
use crate::cloud::CloudError;
use crate::context::Context;
use crate::field::Tracker;
use crate::hooks::{Hooks, NoHooks};
use crate::kind::Kind;
use crate::rest::{self, Progress, Search};
use crate::stated::Stated;
use crate::updating;

/// Runs the actuator `A` and the hooks `H` against a cloud that records its calls.
///
/// Specs and filters are JSON as in a manifest, and resources are JSON as the API gives them,
/// without an envelope. The object is named `example`. A reference to an object named `N` has the
/// ID `N-id`, a key of the Secret `N` holds `N-<key>`, and each parent in a path is `parent-id`.
/// The cloud already has the value of any Secret whose name starts with `example`.
///
/// # Panics
///
/// Every method panics if its input does not parse, or if the actuator or a hook fails.
pub struct Rig<A, H = NoHooks> {
    last: Mutex<Log>,
    types: PhantomData<fn(A, H)>,
}

impl<A: Actuator, H: Hooks<A>> Rig<A, H> {
    /// Each call of a rig starts with a new cloud.
    pub fn new() -> Self {
        Self {
            last: Mutex::default(),
            types: PhantomData,
        }
    }

    /// Every request of the rig's last call, with its query and headers.
    pub fn sent(&self) -> Vec<Sent> {
        self.last
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .sent()
    }

    /// Those of [`Self::sent`] that are no reads.
    pub fn written(&self) -> Vec<Sent> {
        self.sent().into_iter().filter(Sent::is_write).collect()
    }

    /// The writes that create `spec`, in a cloud that answers with the resource `reply`.
    pub async fn create(&self, spec: Value, reply: Value) -> Vec<Call> {
        let (cx, cloud) = self.cloud(vec![reply]);
        let request = Self::create_request(&cx, &spec);
        let created = A::create(&cx, &request).await;
        let job = created.as_ref().err().and_then(|error| error.cloud());
        if job.and_then(CloudError::job).is_none() {
            Self::expect("create", created);
        }
        cloud.writes()
    }

    /// What the job `job-id` of a create says, if a poll gives `job`: nothing while it runs, then
    /// the ID that it shows or why it has failed.
    pub async fn poll(&self, job: Value) -> Option<Result<Option<String>, String>> {
        let (cx, _) = self.cloud(vec![job]);
        match Self::expect("polling the job", cx.api().progress(JOB).await) {
            Progress::Ended { resource, failure } => Some(failure.map_or(Ok(resource), Err)),
            Progress::Running(_) | Progress::Forgotten => None,
        }
    }

    /// The IDs of the `listed` resources that could be the result of creating `spec`.
    pub async fn lookalikes(&self, spec: Value, listed: Vec<Value>) -> Vec<String> {
        let (cx, _) = self.cloud(listed);
        let search = A::lookalikes(&Self::create_request(&cx, &spec));
        Self::list(&cx, &search).await
    }

    /// The writes that bring the resource `remote` to `spec`. A field that `spec` lacks counts as
    /// removed from it.
    pub async fn update(&self, spec: Value, remote: Value) -> Vec<Call> {
        self.update_with(spec, None, remote).await
    }

    /// The writes that follow when the spec of a settled object changes from `before` to `spec`. A
    /// field that neither has is someone else's.
    pub async fn edit(&self, before: Value, spec: Value, remote: Value) -> Vec<Call> {
        let mut stated = Stated::of(&json!({ "resource": before }), Some(1), None);
        stated.take_in(&spec, Some(2));
        self.update_with(spec, Some(stated), remote).await
    }

    /// What is reported of the immutable fields in which the resource `remote` differs from `spec`.
    pub fn mismatches(&self, spec: Value, remote: Value) -> Vec<String> {
        let (cx, _) = self.cloud(Vec::new());
        *cx.last_reply.lock() = remote;
        updating::check_fixed::<A, H>(&cx, &Self::spec(&spec));
        let mismatches = cx.fields.outcome(true).mismatches;
        mismatches.iter().map(ToString::to_string).collect()
    }

    /// The calls that delete the resource `remote`.
    pub async fn delete(&self, remote: Value) -> Vec<Call> {
        let (cx, cloud) = self.cloud(vec![remote.clone()]);
        Self::expect("delete", A::delete(&cx, &Self::remote(remote)).await);
        cloud.calls()
    }

    /// The calls that import `id` from a cloud that answers with `reply`, and the ID found.
    pub async fn import_id(&self, id: &str, reply: Value) -> (Vec<Call>, String) {
        let (cx, cloud) = self.cloud(vec![reply]);
        let remote = Self::expect("get", A::get(&cx, id).await);
        (cloud.calls(), A::id(&remote))
    }

    /// The IDs of the `listed` resources that match `filter`. The cloud ignores the query.
    pub async fn import(&self, filter: Value, listed: Vec<Value>) -> Vec<String> {
        let (cx, _) = self.cloud(listed);
        let filter = Self::expect("reading the filter", parse_whole(&filter));
        Self::list(&cx, &Self::expect("import", A::import(&cx, &filter))).await
    }

    /// What the state of the resource `remote` allows.
    pub fn availability(&self, remote: Value) -> Availability {
        adapter::availability::<A, H>(&Self::remote(remote))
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
        Self::expect("status", adapter::status::<A>(Self::remote(remote)))
    }

    async fn update_with(&self, spec: Value, stated: Option<Stated>, remote: Value) -> Vec<Call> {
        let (mut cx, cloud) = self.cloud(vec![remote.clone()]);
        let typed = Self::spec(&spec);
        cx.fields = Arc::new(Tracker::new(
            spec,
            Default::default(),
            A::DEPENDENCIES,
            stated,
        ));
        for result in updating::all::<A, H>(&cx, &typed, &Self::remote(remote)).await {
            Self::expect("update", result);
        }
        cloud.writes()
    }

    fn cloud(&self, resources: Vec<Value>) -> (Context, Log) {
        let log = Log::default();
        *self.last.lock().unwrap_or_else(PoisonError::into_inner) = log.clone();
        let cloud = Arc::new(Recorder {
            operations: A::COLLECTION.calls(),
            resources,
            log: log.clone(),
        });
        let cx = Context::canned(A::Kind::NAME, cloud, A::COLLECTION, A::DEPENDENCIES);
        (cx, log)
    }

    fn create_request(cx: &Context, spec: &Value) -> A::Create {
        let request = adapter::create_request::<A, H>(cx, &Self::spec(spec));
        Self::expect("building the create request", request)
    }

    async fn list(cx: &Context, search: &Search) -> Vec<String> {
        Self::expect("list", A::list(cx, search).await)
            .iter()
            .map(A::id)
            .collect()
    }

    fn spec(spec: &Value) -> Spec<A> {
        Self::expect("reading the spec", parse_whole(spec))
    }

    fn remote(remote: Value) -> A::Remote {
        Self::expect("reading the resource", rest::decode(remote))
    }

    fn expect<T>(step: &str, result: Result<T, impl Display>) -> T {
        result.unwrap_or_else(|error| panic!("{}: {step} failed: {error}", A::Kind::NAME.kind))
    }
}

impl<A: Actuator, H: Hooks<A>> Default for Rig<A, H> {
    fn default() -> Self {
        Self::new()
    }
}
