//! Sends Kubernetes Events, behind all other work.

use std::sync::Arc;

use jiff::Timestamp;
use k8s_openapi::api::core::v1::ObjectReference;
use k8s_openapi::api::events::v1 as events;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use kube::api::PostParams;
use kube::core::{ObjectMeta, Status};
use kube::{Api, Client};
use tokio::sync::mpsc;

use super::{ClusterError, Event, Key, Record, Severity, TIMEOUT};

/// Events beyond this many unsent ones are dropped.
const EVENT_BACKLOG: usize = 1024;
/// The API server's limits on an event, in bytes.
const LONGEST_NOTE: usize = 1024;
const LONGEST_INSTANCE: usize = 128;

pub(super) struct Events {
    backlog: mpsc::Sender<events::Event>,
    instance: Arc<str>,
}

impl Events {
    /// Starts the task that sends them. `instance` names this process in them.
    pub fn start(client: Client, instance: &str) -> Self {
        let (backlog, unsent) = mpsc::channel(EVENT_BACKLOG);
        tokio::spawn(send_events(client, unsent));
        Self {
            backlog,
            instance: instance[..instance.floor_char_boundary(LONGEST_INSTANCE)].into(),
        }
    }

    pub fn publish(&self, key: &Key, about: &Record, mut event: Event) {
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
        if self.backlog.try_send(event).is_err() {
            tracing::debug!("dropping an event: too many are waiting to be sent");
        }
    }
}

/// The manager's role may not read namespaces, but such a one refuses even a dry run of an event.
pub(super) async fn is_namespace_going(
    client: &Client,
    namespace: &str,
) -> Result<bool, ClusterError> {
    let api = Api::namespaced(client.clone(), namespace);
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
