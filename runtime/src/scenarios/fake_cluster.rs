//! As much of an API server as the reconciler relies on: versions, generations and finalizers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::ConfigMap;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};

use crate::additions::StatusAdditions;
use crate::cluster::{
    Cluster, ClusterError, Event, Feed, Key, OwnedSecret, Record, SecretData, Update, Write,
};
use crate::engine::Engine;
use crate::kind::KindName;

const LATENCY: Duration = Duration::from_millis(2);

pub struct FakeCluster {
    started: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    objects: BTreeMap<Key, Value>,
    version: u64,
    watcher: Option<mpsc::UnboundedSender<(Instant, KindName, Update)>>,
    watch_lag: Duration,
    writes: usize,
    secret_reads: usize,
    /// Each applies to the next status write that has the field, or as `secret` to a Secret's.
    faults: Vec<(&'static str, WriteFault)>,
    events: Vec<Event>,
    has_old_crds: bool,
    forbids_config_maps: bool,
    is_namespace_going: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WriteFault {
    Lost,
    Unanswered,
    Rejected,
}

impl FakeCluster {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            started: Instant::now(),
            state: Mutex::default(),
        })
    }

    /// Lists every kind into `engine`, and feeds it each later change.
    pub fn watch(&self, engine: &Arc<Engine>) {
        let mut state = self.state.lock();
        for kind in engine.kinds() {
            let objects = state.objects.iter().filter(|(key, _)| key.kind == kind);
            let records = objects.map(|(_, object)| record(object)).collect();
            engine.update(&feed(kind), Update::Listed(records));
        }
        let (sender, mut changes) = mpsc::unbounded_channel();
        state.watcher = Some(sender);
        let engine = engine.clone();
        tokio::spawn(async move {
            while let Some((due, kind, update)) = changes.recv().await {
                sleep_until(due).await;
                engine.update(&feed(kind), update);
            }
        });
    }

    /// Creates an object, or replaces the top-level fields that `fields` has.
    pub fn apply(&self, key: &Key, fields: Value) {
        let mut state = self.state.lock();
        let metadata = json!({
            "name": &*key.name, "namespace": &*key.namespace, "finalizers": [],
            "uid": format!("uid-{}", state.version), "generation": 0,
        });
        let existing = state.objects.get(key).cloned();
        let mut object = existing.unwrap_or(json!({"metadata": metadata}));
        for (field, value) in fields.as_object().unwrap() {
            if field == "spec" && object[field] != *value {
                next_generation(&mut object);
            }
            object[field] = value.clone();
        }
        state.commit(key, object);
    }

    pub fn set_metadata(&self, key: &Key, field: &str, value: Value) {
        let mut state = self.state.lock();
        let mut object = state.objects[key].clone();
        object["metadata"][field] = value;
        state.commit(key, object);
    }

    pub fn remove(&self, key: &Key) {
        let mut state = self.state.lock();
        let mut object = state.objects[key].clone();
        object["metadata"]["deletionTimestamp"] = json!(self.now());
        next_generation(&mut object);
        state.commit(key, object);
    }

    /// Takes an object away whatever its finalizers, as the loss of a cluster does.
    pub fn lose(&self, key: &Key) {
        let mut state = self.state.lock();
        let mut object = state.objects[key].clone();
        object["metadata"]["deletionTimestamp"] = json!(self.now());
        object["metadata"]["finalizers"] = json!([]);
        state.commit(key, object);
    }

    /// Creates the object `key` from what Velero keeps of `backup`.
    pub fn restore(&self, key: &Key, backup: &Value) {
        let mut state = self.state.lock();
        let metadata = json!({
            "name": &*key.name, "namespace": &*key.namespace, "generation": 1,
            "uid": format!("uid-{}", state.version),
            "annotations": backup["metadata"]["annotations"],
            "finalizers": backup["metadata"]["finalizers"],
        });
        let mut object = json!({"metadata": metadata});
        for field in ["spec", "data"]
            .into_iter()
            .filter(|it| !backup[it].is_null())
        {
            object[field] = backup[field].clone();
        }
        state.commit(key, object);
    }

    /// Deletes an object that has no spec.
    pub fn delete_now(&self, key: &Key) {
        self.set_metadata(key, "deletionTimestamp", json!(self.now()));
    }

    pub fn object(&self, key: &Key) -> Option<Value> {
        self.state.lock().objects.get(key).cloned()
    }

    pub fn lag_watches(&self, seconds: u64) {
        self.state.lock().watch_lag = Duration::from_secs(seconds);
    }

    pub fn fail_status_with(&self, field: &'static str, fault: WriteFault) {
        self.state.lock().faults.push((field, fault));
    }

    /// The writes since the last call, events included.
    pub fn take_writes(&self) -> usize {
        std::mem::take(&mut self.state.lock().writes)
    }

    pub fn secret_reads(&self) -> usize {
        self.state.lock().secret_reads
    }

    pub fn events(&self) -> Vec<&'static str> {
        self.state
            .lock()
            .events
            .iter()
            .map(|it| it.reason)
            .collect()
    }

    pub fn event_notes(&self) -> Vec<String> {
        self.state
            .lock()
            .events
            .iter()
            .map(|it| it.note.clone())
            .collect()
    }

    /// Whether the CRDs are those of release 0.1.
    pub fn use_old_crds(&self, are_old: bool) {
        self.state.lock().has_old_crds = are_old;
    }

    /// Whether the manager's role is that of release 0.1.
    pub fn forbid_config_maps(&self, forbids: bool) {
        self.state.lock().forbids_config_maps = forbids;
    }

    pub fn begin_deleting_the_namespace(&self) {
        self.state.lock().is_namespace_going = true;
    }

    async fn current(&self, key: &Key) -> Result<Value, ClusterError> {
        sleep(LATENCY).await;
        self.object(key).ok_or(ClusterError::NotFound)
    }
}

impl State {
    fn commit(&mut self, key: &Key, mut object: Value) -> Record {
        self.version += 1;
        object["metadata"]["resourceVersion"] = self.version.to_string().into();
        let record = record(&object);
        let update = if record.is_terminating() && record.finalizers().is_empty() {
            self.objects.remove(key);
            Update::Deleted(record.clone().into())
        } else {
            self.objects.insert(key.clone(), object);
            Update::Changed(record.clone().into())
        };
        if let Some(watcher) = &self.watcher {
            let due = Instant::now() + self.watch_lag;
            watcher.send((due, key.kind, update)).ok();
        }
        record
    }
}

pub fn feed(kind: KindName) -> Feed {
    Feed {
        kind,
        namespace: None,
    }
}

fn record(object: &Value) -> Record {
    serde_json::from_str(&object.to_string()).unwrap()
}

fn next_generation(object: &mut Value) {
    let generation = &mut object["metadata"]["generation"];
    *generation = (generation.as_i64().unwrap() + 1).into();
}

#[async_trait]
impl Cluster for FakeCluster {
    fn now(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH + Duration::from_secs(self.started.elapsed().as_secs())
    }

    fn client(&self) -> Option<kube::Client> {
        None
    }

    async fn get(&self, key: &Key) -> Result<Record, ClusterError> {
        Ok(record(&self.current(key).await?))
    }

    async fn secret(&self, key: &Key) -> Result<(u64, SecretData), ClusterError> {
        let secret = self.current(key).await?;
        self.state.lock().secret_reads += 1;
        let data = secret["data"].as_object().unwrap().iter();
        let data = data
            .map(|(key, text)| (key.clone(), text.as_str().unwrap().into()))
            .collect();
        Ok((record(&secret).version(), data))
    }

    async fn put_secret(&self, key: &Key, secret: OwnedSecret) -> Result<(), ClusterError> {
        let due = self
            .state
            .lock()
            .faults
            .iter()
            .position(|(field, _)| *field == "secret");
        let fault = due.map(|index| self.state.lock().faults.remove(index).1);
        if fault != Some(WriteFault::Lost) {
            let entries = secret.data.iter();
            let data = entries.map(|(name, value)| (name, String::from_utf8_lossy(value)));
            self.apply(key, json!({"data": data.collect::<Value>()}));
            self.set_metadata(key, "ownerReferences", json!([secret.owner]));
            self.set_metadata(
                key,
                "annotations",
                json!({secret.annotation.0: secret.annotation.1}),
            );
        }
        fault.map_or(Ok(()), |_| Err(ClusterError::Other("timed out".to_owned())))
    }

    async fn config_map(&self, key: &Key) -> Result<Option<ConfigMap>, ClusterError> {
        if self.state.lock().forbids_config_maps {
            let refusal = "configmaps is forbidden: User \"manager\" cannot get it";
            return Err(ClusterError::Other(refusal.to_owned()));
        }
        let found = self.current(key).await.ok();
        Ok(found.map(|it| serde_json::from_value(it).unwrap()))
    }

    async fn put_config_map(&self, key: &Key, map: ConfigMap) -> Result<Record, ClusterError> {
        let found = self.current(key).await.ok();
        if found.and_then(|it| record(&it).metadata.resource_version)
            != map.metadata.resource_version
        {
            return Err(ClusterError::Conflict);
        }
        let mut object = json!(map);
        object["metadata"]["namespace"] = json!(&*key.namespace);
        object["metadata"]["generation"] = 0.into();
        let mut state = self.state.lock();
        state.writes += 1;
        Ok(state.commit(key, object))
    }

    async fn write(
        &self,
        key: &Key,
        base: &Record,
        write: &Write<'_>,
    ) -> Result<Record, ClusterError> {
        let mut object = self.current(key).await?;
        let (current, mut state) = (record(&object), self.state.lock());
        state.writes += 1;
        let conditional = !matches!(write, Write::AddFinalizer { .. } | Write::Annotate { .. });
        let changed = conditional && current.version() != base.version();
        if changed || current.metadata.uid != base.metadata.uid {
            return Err(ClusterError::Conflict);
        }
        let mut fault = None;
        match write {
            Write::AddFinalizer { finalizer, .. } if current.has_finalizer(finalizer) => {}
            Write::AddFinalizer { .. } if current.is_terminating() => {
                fault = Some(WriteFault::Rejected);
            }
            Write::AddFinalizer { finalizer, .. } => {
                let finalizers = object["metadata"]["finalizers"].as_array_mut();
                finalizers.unwrap().push(json!(finalizer));
            }
            Write::Annotate { name, value } => {
                let mut all = current.metadata.annotations.clone().unwrap_or_default();
                all.remove(*name);
                all.extend(value.map(|value| ((*name).to_owned(), value.to_owned())));
                object["metadata"]["annotations"] = json!(all);
            }
            Write::KeepResource => object["spec"]["resource"] = json!({}),
            Write::KeepFinalizers(kept) => object["metadata"]["finalizers"] = json!(kept),
            Write::Status(status) => {
                object["status"] = json!(status);
                let has = |field: &str| !object["status"][field].is_null();
                let due = state.faults.iter().position(|(field, _)| has(field));
                fault = due.map(|index| state.faults.remove(index).1);
                if state.has_old_crds && StatusAdditions::NAMES.iter().any(|field| has(field)) {
                    fault = Some(WriteFault::Rejected);
                }
            }
            Write::ForgetResource => object["status"]["id"] = Value::Null,
        }
        match fault {
            None => Ok(state.commit(key, object)),
            Some(WriteFault::Rejected) => Err(ClusterError::Rejected("invalid".to_owned())),
            Some(fault) => {
                if fault == WriteFault::Unanswered {
                    state.commit(key, object);
                }
                Err(ClusterError::Other("timed out".to_owned()))
            }
        }
    }

    async fn has_place_for(&self, key: &Key, _: &Value) -> Result<bool, ClusterError> {
        self.current(key).await?;
        Ok(!self.state.lock().has_old_crds)
    }

    async fn is_namespace_going(&self, _: &Key) -> Result<bool, ClusterError> {
        Ok(self.state.lock().is_namespace_going)
    }

    async fn delete(&self, key: &Key, base: &Record) -> Result<(), ClusterError> {
        if record(&self.current(key).await?).version() != base.version() {
            return Err(ClusterError::Conflict);
        }
        self.remove(key);
        Ok(())
    }

    fn publish(&self, _: &Key, _: &Record, event: Event) {
        let mut state = self.state.lock();
        state.writes += 1;
        state.events.push(event);
    }
}
