//! What a rig gives to hooks, and what it can tell of them afterwards.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value, json};

use super::Rig;
use super::cluster::Objects;
use super::recorder::{Log, Recorder};
use super::script::{Answer, Script};
use crate::actuator::Actuator;
use crate::cloud::Session;
use crate::context::Context;
use crate::hooks::Hooks;
use crate::kind::Kind;
use crate::kind::Note;
use crate::notes::Notes;
use crate::object::ConditionStatus;
use crate::shared::Shared;
use crate::watching::Watches;

/// What every call of a rig starts with.
#[derive(Default)]
pub(super) struct Scene {
    pub labels: Option<BTreeMap<String, String>>,
    pub annotations: Option<BTreeMap<String, String>>,
    notes: Notes,
    script: Script,
    shared: Shared,
    objects: Objects,
    has_cluster: bool,
    /// What takes the place of the recording cloud.
    session: Option<Arc<dyn Session>>,
}

/// What the last call has left.
#[derive(Clone, Default)]
pub(super) struct Trace {
    pub log: Log,
    pub notes: Arc<Notes>,
    watches: Arc<Watches>,
}

/// Each call starts with the labels, annotations, notes and answers that are given here. Shared
/// values and Kubernetes objects last from one call to the next, as a hook has left them.
impl<A: Actuator, H: Hooks<A>> Rig<A, H> {
    /// Gives the object a label.
    #[must_use]
    pub fn label(self, name: &str, value: &str) -> Self {
        let label = [(name.to_owned(), value.to_owned())];
        self.set(|scene| scene.labels.get_or_insert_default().extend(label))
    }

    /// Gives the object an annotation.
    #[must_use]
    pub fn annotation(self, name: &str, value: &str) -> Self {
        let annotation = [(name.to_owned(), value.to_owned())];
        self.set(|scene| scene.annotations.get_or_insert_default().extend(annotation))
    }

    /// Gives the object's status a note.
    #[must_use]
    pub fn note<T: Serialize>(self, note: Note<T>, value: T) -> Self {
        self.set(|scene| scene.notes.set(note, value))
    }

    /// Gives the object's status a condition, with the reason `Given`.
    #[must_use]
    pub fn condition(self, type_: &str, status: ConditionStatus) -> Self {
        self.set(|scene| scene.notes.set_condition(type_, status, "Given", ""))
    }

    /// Provides a value for [`Context::shared`] and [`Context::state`].
    #[must_use]
    pub fn share<T: Send + Sync + 'static>(self, value: T) -> Self {
        self.set(|scene| scene.shared.insert(value))
    }

    /// Makes [`Context::kube`] work, as giving any object does.
    ///
    /// Its server is on loopback. It gets, lists, creates, replaces, patches and deletes objects, and
    /// selects by equal labels. Every patch is a merge patch, and nothing is validated or defaulted.
    #[must_use]
    pub fn cluster(self) -> Self {
        self.set(|scene| scene.has_cluster = true)
    }

    /// Adds a Kubernetes object of any kind, typed or as JSON. Without a namespace it is in the object's.
    #[must_use]
    pub fn object(self, object: impl Serialize) -> Self {
        self.cluster().set(|scene| scene.objects.add(json!(object)))
    }

    /// Adds a ConfigMap.
    #[must_use]
    pub fn config_map(self, name: &str, data: &[(&str, &str)]) -> Self {
        self.holder("ConfigMap", name, data.iter().copied().collect())
    }

    /// Adds a Secret, for [`Context::watch_secret`] and [`Context::kube`].
    #[must_use]
    pub fn secret(self, name: &str, data: &[(&str, &str)]) -> Self {
        let encoded =
            |(key, text): &(&'_ str, &str)| ((*key).to_owned(), BASE64_STANDARD.encode(text));
        self.holder("Secret", name, data.iter().map(encoded).collect())
    }

    /// Answers a request with `body`, which has its envelope.
    ///
    /// `path` has no query, and is that of a [`Call`](super::Call) to any service, or one of Kubernetes'
    /// such as `/api/v1/nodes`. The answers for one request are given in order, and the last one repeats.
    #[must_use]
    pub fn reply(self, method: &str, path: &str, body: Value) -> Self {
        self.set(|scene| scene.script.add(method, path, Answer::Reply(body)))
    }

    /// [`Self::reply`] with the service's own error.
    #[must_use]
    pub fn refuse(self, method: &str, path: &str, status: u16, message: &str) -> Self {
        let refusal = Answer::Refusal(status, message.to_owned());
        self.set(|scene| scene.script.add(method, path, refusal))
    }

    /// [`Self::reply`] with no reply at all, so that the outcome is unknown.
    #[must_use]
    pub fn lose(self, method: &str, path: &str) -> Self {
        self.set(|scene| scene.script.add(method, path, Answer::Lost))
    }

    /// The notes and conditions as the last call has left them.
    pub fn notes(&self) -> Notes {
        Notes::new(self.trace().notes.noted())
    }

    /// What would wake the object after the last call, such as `ConfigMap/defaults` or
    /// `annotation/example.com/owner`.
    pub fn watched(&self) -> Vec<String> {
        self.trace().watches.seen().topics().cloned().collect()
    }

    /// A Kubernetes object in the object's namespace, as it is now.
    pub fn stored(&self, kind: &str, name: &str) -> Option<Value> {
        self.scene().objects.find(kind, name)
    }

    /// Begins a call, for a test that runs a hook by itself. A list in the cloud gives `resources`,
    /// and any other request the first of them.
    pub fn context(&self, resources: Vec<Value>) -> Context {
        let scene = self.scene();
        let shelf = Arc::new(scene.objects.clone());
        let trace = Trace {
            log: Log::new(A::COLLECTION.service),
            notes: Arc::new(Notes::new(scene.notes.noted())),
            watches: Arc::new(Watches::new(Some(shelf), A::WATCHES)),
        };
        let cloud = Arc::new(Recorder {
            operations: A::COLLECTION.calls(),
            paging: A::COLLECTION.paging,
            resources,
            script: scene.script.clone().into(),
            log: trace.log.clone(),
        });
        let cloud = scene.session.clone().unwrap_or(cloud);
        let mut cx = Context::canned(A::Kind::NAME, cloud, A::COLLECTION, A::DEPENDENCIES);
        cx.metadata.labels.clone_from(&scene.labels);
        cx.metadata.annotations.clone_from(&scene.annotations);
        cx.notes = trace.notes.clone();
        cx.reach.watches = trace.watches.clone();
        cx.reach.shared = scene.shared.clone();
        // Outside a runtime only hooks that are not async run, and they cannot call it.
        if scene.has_cluster && tokio::runtime::Handle::try_current().is_ok() {
            let served = scene.objects.serve(scene.script.clone());
            cx.kube = Some(Self::expect("serving Kubernetes objects", served));
        }
        *self.trace() = trace;
        cx
    }

    pub(crate) fn with_session(self, session: Arc<dyn Session>) -> Self {
        self.set(|scene| scene.session = Some(session))
    }

    fn holder(self, kind: &str, name: &str, data: Value) -> Self {
        let metadata = json!({ "name": name });
        self.object(json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, "data": data}))
    }

    fn set(self, change: impl FnOnce(&mut Scene)) -> Self {
        change(&mut self.scene());
        self
    }
}
