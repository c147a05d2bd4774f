//! The real cluster.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::{ConfigMap, ObjectReference, Secret};
use k8s_openapi::api::events::v1 as events;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use kube::api::{DeleteParams, GetParams, Patch, PatchParams, PostParams, Preconditions};
use kube::core::{ObjectMeta, Request, Status, request};
use kube::{Api, Client, Resource};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};

use super::watch::Watched;
use super::{
    Cluster, ClusterError, Event, Key, OwnedSecret, Record, SecretData, Severity, Write,
    config_map_data, record, secret_data,
};
use crate::kind::KindName;

const TIMEOUT: Duration = Duration::from_secs(30);
/// Each call in flight needs a connection of its own.
const MOST_CALLS: usize = 64;
/// Events beyond this many unsent ones are dropped.
const EVENT_BACKLOG: usize = 1024;
/// The API server's limits on an event, in bytes.
const LONGEST_NOTE: usize = 1024;
const LONGEST_INSTANCE: usize = 128;

pub(crate) struct ApiServer {
    client: Client,
    calls: Semaphore,
    events: mpsc::Sender<events::Event>,
    instance: Arc<str>,
}

impl ApiServer {
    /// Starts the task that sends events. `instance` names this process in them.
    pub fn new(client: Client, instance: &str) -> Self {
        let (events, backlog) = mpsc::channel(EVENT_BACKLOG);
        tokio::spawn(send_events(client.clone(), backlog));
        Self {
            client,
            calls: Semaphore::new(MOST_CALLS),
            events,
            instance: instance[..instance.floor_char_boundary(LONGEST_INSTANCE)].into(),
        }
    }

    async fn call<T: DeserializeOwned>(
        &self,
        request: Result<http::Request<Vec<u8>>, request::Error>,
    ) -> Result<T, ClusterError> {
        let other = |error: &dyn std::error::Error| ClusterError::Other(error.to_string());
        let request = request.map_err(|error| other(&error))?;
        let _turn = self.calls.acquire().await;
        let reply = tokio::time::timeout(TIMEOUT, self.client.request_text(request)).await;
        match reply.map_err(|error| other(&error))? {
            // kube's own parsing logs a reply that it cannot read, and this one may be a Secret.
            Ok(text) => serde_json::from_str(&text).map_err(|error| other(&error)),
            Err(kube::Error::Api(status)) => Err(match status.code {
                404 => ClusterError::NotFound,
                409 => ClusterError::Conflict,
                413 | 422 => ClusterError::Rejected(status.message),
                // That is how an apply is refused whose fields do not fit the schema.
                500 if status
                    .message
                    .starts_with("failed to create typed patch object") =>
                {
                    ClusterError::Rejected(status.message)
                }
                _ => ClusterError::Other(status.message),
            }),
            Err(error) => Err(other(&error)),
        }
    }
}

#[async_trait]
impl Cluster for ApiServer {
    fn now(&self) -> Timestamp {
        let now = Timestamp::now();
        Timestamp::from_second(now.as_second()).unwrap_or(now)
    }

    fn client(&self) -> Option<Client> {
        Some(self.client.clone())
    }

    async fn get(&self, key: &Key) -> Result<Record, ClusterError> {
        let params = GetParams::default();
        let request = match key.kind {
            KindName::SECRET => collection(key).get_metadata(&key.name, &params),
            _ => collection(key).get(&key.name, &params),
        };
        self.call(request).await
    }

    async fn secret(&self, key: &Key) -> Result<(u64, SecretData), ClusterError> {
        let request = collection(key).get(&key.name, &GetParams::default());
        if key.kind == KindName::CONFIG_MAP {
            let map: ConfigMap = self.call(request).await?;
            return Ok((record::version(&map.metadata), config_map_data(map)));
        }
        let secret: Secret = self.call(request).await?;
        Ok((record::version(&secret.metadata), secret_data(secret)))
    }

    async fn put_secret(&self, key: &Key, secret: OwnedSecret) -> Result<(), ClusterError> {
        let data = secret
            .data
            .into_iter()
            .map(|(name, bytes)| (name, ByteString(bytes)));
        let params = PatchParams::apply(&secret.annotation.0).force();
        let secret = Secret {
            metadata: ObjectMeta {
                name: Some(key.name.to_string()),
                annotations: Some([secret.annotation].into()),
                owner_references: Some(vec![secret.owner]),
                ..ObjectMeta::default()
            },
            data: Some(data.collect()),
            ..Secret::default()
        };
        let request = collection(key).patch(&key.name, &params, &Patch::Apply(secret));
        self.call::<IgnoredAny>(request).await.map(drop)
    }

    async fn config_map(&self, key: &Key) -> Result<Option<ConfigMap>, ClusterError> {
        match self
            .call(collection(key).get(&key.name, &GetParams::default()))
            .await
        {
            Err(ClusterError::NotFound) => Ok(None),
            found => found.map(Some),
        }
    }

    async fn put_config_map(&self, key: &Key, map: ConfigMap) -> Result<Record, ClusterError> {
        let params = PostParams {
            field_manager: Some("publish".to_owned()),
            ..PostParams::default()
        };
        let body = json!(map).to_string().into_bytes();
        let request = match map.metadata.resource_version {
            Some(_) => collection(key).replace(&key.name, &params, body),
            None => collection(key).create(&params, body),
        };
        self.call(request).await
    }

    async fn write(
        &self,
        key: &Key,
        base: &Record,
        write: &Write<'_>,
    ) -> Result<Record, ClusterError> {
        let (params, patch) = patch(key, base, write);
        let (collection, name) = (collection(key), &key.name);
        let request = match (write, key.kind) {
            (Write::Status(_) | Write::ForgetResource, _) => {
                collection.patch_subresource("status", name, &params, &patch)
            }
            (_, KindName::SECRET) => collection.patch_metadata(name, &params, &patch),
            _ => collection.patch(name, &params, &patch),
        };
        self.call(request).await
    }

    /// The manager's role may not read CRDs, but a strict dry run is refused for an unknown field.
    async fn has_place_for(&self, key: &Key, status: &Value) -> Result<bool, ClusterError> {
        let params = PatchParams::default().dry_run().validation_strict();
        let patch = Patch::Merge(json!({"status": status}));
        match self
            .call::<IgnoredAny>(collection(key).patch(&key.name, &params, &patch))
            .await
        {
            Err(ClusterError::Rejected(message) | ClusterError::Other(message))
                if message.contains("unknown field") =>
            {
                Ok(false)
            }
            // That check comes first, so a spec that the CRD has come to refuse is no obstacle.
            Ok(_) | Err(ClusterError::Rejected(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// The manager's role may not read namespaces, but such a one refuses even a dry run of an event.
    async fn is_namespace_going(&self, key: &Key) -> Result<bool, ClusterError> {
        let api = Api::namespaced(self.client.clone(), &key.namespace);
        let mut event = events::Event::default();
        event.metadata.generate_name = Some("probe-".to_owned());
        let params = PostParams {
            dry_run: true,
            ..PostParams::default()
        };
        let other = |error: &dyn std::error::Error| ClusterError::Other(error.to_string());
        let reply = tokio::time::timeout(TIMEOUT, api.create(&params, &event)).await;
        match reply.map_err(|error| other(&error))? {
            Ok(_) => Ok(false),
            Err(kube::Error::Api(status)) if matches!(status.code, 400 | 403 | 404 | 422) => {
                Ok(namespace_is_going(&status))
            }
            Err(error) => Err(other(&error)),
        }
    }

    async fn delete(&self, key: &Key, base: &Record) -> Result<(), ClusterError> {
        let params = DeleteParams::background().preconditions(Preconditions {
            resource_version: base.metadata.resource_version.clone(),
            uid: base.metadata.uid.clone(),
        });
        let request = collection(key).delete(&key.name, &params);
        self.call::<IgnoredAny>(request).await.map(drop)
    }

    fn publish(&self, key: &Key, about: &Record, mut event: Event) {
        let note_end = event.note.floor_char_boundary(LONGEST_NOTE);
        event.note.truncate(note_end);
        let severity = match event.severity {
            Severity::Normal => "Normal",
            Severity::Warning => "Warning",
        };
        let event = events::Event {
            metadata: ObjectMeta {
                generate_name: Some(format!("{}-", key.name)),
                namespace: Some(key.namespace.to_string()),
                ..ObjectMeta::default()
            },
            regarding: Some(ObjectReference {
                api_version: Some(key.kind.api_version()),
                kind: Some(key.kind.kind.to_owned()),
                namespace: Some(key.namespace.to_string()),
                name: Some(key.name.to_string()),
                uid: about.metadata.uid.clone(),
                ..ObjectReference::default()
            }),
            type_: Some(severity.to_owned()),
            action: Some("Reconcile".to_owned()),
            reason: Some(event.reason.to_owned()),
            note: Some(event.note),
            event_time: Some(MicroTime(Timestamp::now())),
            reporting_controller: Some(key.kind.finalizer()),
            reporting_instance: Some(self.instance.to_string()),
            ..events::Event::default()
        };
        if self.events.try_send(event).is_err() {
            tracing::debug!("dropping an event: too many are waiting to be sent");
        }
    }
}

/// The path of the collection that holds the object.
pub(crate) fn path_of(key: &Key) -> String {
    Watched::<false>::url_path(&key.kind, Some(&key.namespace))
}

fn collection(key: &Key) -> Request {
    Request::new(path_of(key))
}

fn patch(key: &Key, base: &Record, write: &Write<'_>) -> (PatchParams, Patch<Value>) {
    let (uid, version) = (&base.metadata.uid, &base.metadata.resource_version);
    let (api_version, kind) = (key.kind.api_version(), key.kind.kind);
    let name = &*key.name;
    let written_as = |suffix: &str| PatchParams {
        field_manager: Some(key.kind.field_manager() + suffix),
        ..PatchParams::default()
    };
    match write {
        Write::AddFinalizer { finalizer, manager } => {
            // With the UID, an apply cannot bring a deleted object back.
            let metadata = json!({"name": name, "uid": uid, "finalizers": [finalizer]});
            let object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
            (PatchParams::apply(manager).force(), Patch::Apply(object))
        }
        Write::Annotate { name, value } => {
            let object = json!({"metadata": {"uid": uid, "annotations": {*name: value}}});
            (written_as("/annotation"), Patch::Merge(object))
        }
        Write::KeepResource => {
            let object = json!({"metadata": {"uid": uid}, "spec": {"resource": {}}});
            (written_as("/spec"), Patch::Merge(object))
        }
        Write::KeepFinalizers(kept) => {
            let object = json!({"metadata": {"resourceVersion": version, "finalizers": kept}});
            (PatchParams::default(), Patch::Merge(object))
        }
        Write::Status(status) => {
            let object = json!({
                "apiVersion": api_version,
                "kind": kind,
                "metadata": {"name": name, "resourceVersion": version},
                "status": status,
            });
            let manager = key.kind.field_manager() + "/status";
            (PatchParams::apply(&manager).force(), Patch::Apply(object))
        }
        Write::ForgetResource => {
            let status = json!({
                "id": null, "resource": null, "parentIDs": null, "scope": null,
                "pendingCreate": null, "unavailable": null,
            });
            let object = json!({"metadata": {"resourceVersion": version}, "status": status});
            (PatchParams::default(), Patch::Merge(object))
        }
    }
}

async fn send_events(client: Client, mut backlog: mpsc::Receiver<events::Event>) {
    let params = PostParams::default();
    while let Some(event) = backlog.recv().await {
        let namespace = event.metadata.namespace.as_deref().unwrap_or_default();
        let api = Api::namespaced(client.clone(), namespace);
        match tokio::time::timeout(TIMEOUT, api.create(&params, &event)).await {
            Ok(Ok(_)) => {}
            Ok(Err(kube::Error::Api(status))) if namespace_is_going(&status) => {}
            Ok(Err(error)) => tracing::warn!(%error, "dropping an event"),
            Err(error) => tracing::warn!(%error, "dropping an event"),
        }
    }
}

fn namespace_is_going(status: &Status) -> bool {
    let mut causes = status.details.iter().flat_map(|details| &details.causes);
    status.is_not_found() || causes.any(|cause| cause.reason == "NamespaceTerminating")
}
