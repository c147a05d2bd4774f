//! The seam between the reconciler and Kubernetes.

mod api_server;
mod data;
mod events;
mod patch;
mod record;
mod watch;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::core::ObjectMeta;
use serde_json::Value;

pub(crate) use self::api_server::{ApiServer, path_of};
pub(crate) use self::data::{SecretData, config_map_data, secret_data};
pub(crate) use self::record::Record;
pub(crate) use self::watch::{Feed, Update, list, watch};
use crate::error::{Error, Problem};
use crate::kind::KindName;

/// The longest that one call may take.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Everything that the reconciler asks of the API server, apart from watches.
#[async_trait]
pub(crate) trait Cluster: Send + Sync {
    /// The time in whole seconds, as status holds it.
    fn now(&self) -> Timestamp;

    /// The client that hooks are given.
    fn client(&self) -> Option<kube::Client>;

    async fn get(&self, key: &Key) -> Result<Record, ClusterError>;

    /// The data of a Secret or a ConfigMap, and the resourceVersion that it had.
    async fn secret(&self, key: &Key) -> Result<(u64, SecretData), ClusterError>;

    /// Creates a Secret, or sets the parts of it that `secret` has.
    async fn put_secret(&self, key: &Key, secret: OwnedSecret) -> Result<(), ClusterError>;

    /// A whole ConfigMap, if it exists.
    async fn config_map(&self, key: &Key) -> Result<Option<ConfigMap>, ClusterError>;

    /// Replaces the ConfigMap that has the resourceVersion of `map`, or without one creates it.
    async fn put_config_map(&self, key: &Key, map: ConfigMap) -> Result<Record, ClusterError>;

    /// Changes the object of which `base` is a copy, and returns the result.
    async fn write(
        &self,
        key: &Key,
        base: &Record,
        write: &Write<'_>,
    ) -> Result<Record, ClusterError>;

    /// Whether the object's CRD has a place for every field of `status`. Nothing is stored.
    async fn has_place_for(&self, key: &Key, status: &Value) -> Result<bool, ClusterError>;

    /// Whether the namespace of `key` is being deleted.
    async fn is_namespace_going(&self, key: &Key) -> Result<bool, ClusterError>;

    /// Deletes the object, provided that it is still as `base` shows it.
    async fn delete(&self, key: &Key, base: &Record) -> Result<(), ClusterError>;

    /// Records an event, without waiting and without any promise.
    fn publish(&self, key: &Key, about: &Record, event: Event);
}

/// Names one object.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub kind: KindName,
    pub namespace: Arc<str>,
    pub name: Arc<str>,
}

/// A change to an object. All but the first two are refused if the object has changed since.
#[derive(Debug)]
pub(crate) enum Write<'a> {
    AddFinalizer {
        finalizer: &'a str,
        manager: &'a str,
    },
    /// Sets or removes one annotation.
    Annotate {
        name: &'a str,
        value: Option<&'a str>,
    },
    /// Gives the spec an empty `resource`, unless it has one.
    KeepResource,
    /// Leaves exactly these finalizers, whichever field managers own the others.
    KeepFinalizers(Vec<&'a str>),
    Status(&'a Value),
    /// Clears the resource's ID and all that goes with it, whichever field manager owns them.
    ForgetResource,
}

/// A Secret that goes with the object that it belongs to.
pub(crate) struct OwnedSecret {
    pub owner: OwnerReference,
    pub annotation: (String, String),
    pub data: SecretData,
}

/// A transition that is worth a Kubernetes Event.
#[derive(Debug)]
pub(crate) struct Event {
    pub severity: Severity,
    pub reason: &'static str,
    pub note: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Normal,
    Warning,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClusterError {
    #[error("the object has changed")]
    Conflict,
    #[error("the object does not exist")]
    NotFound,
    #[error("the Kubernetes API server rejected the change: {0}")]
    Rejected(String),
    #[error("calling the Kubernetes API server: {0}")]
    Other(String),
}

impl Key {
    pub fn of(kind: KindName, record: &Record) -> Self {
        let text = |field: &Option<String>| field.as_deref().unwrap_or_default().into();
        Self {
            kind,
            namespace: text(&record.metadata.namespace),
            name: text(&record.metadata.name),
        }
    }

    /// Another object in the same namespace.
    pub fn sibling(&self, kind: KindName, name: &str) -> Self {
        Self {
            kind,
            namespace: self.namespace.clone(),
            name: name.into(),
        }
    }

    /// The key that sorts before every object of `kind`.
    pub fn first(kind: KindName) -> Self {
        Self {
            kind,
            namespace: Arc::default(),
            name: Arc::default(),
        }
    }
}

/// As messages name an object.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind.kind, self.name)
    }
}

impl From<ClusterError> for Error {
    fn from(error: ClusterError) -> Self {
        match error {
            ClusterError::Conflict | ClusterError::NotFound => Problem::Stale.into(),
            error => Self::transient(error.to_string()),
        }
    }
}

/// The names that a kind's controller leaves on objects.
impl KindName {
    /// The finalizer on the kind's own objects.
    pub(crate) fn finalizer(&self) -> String {
        format!("{}/{}", self.group, self.kind.to_lowercase())
    }

    /// The whole name of one of the group's annotations.
    pub(crate) fn annotation(&self, name: &str) -> String {
        format!("{}/{name}", self.group)
    }

    /// The value that `metadata` has for that annotation.
    pub(crate) fn annotation_in<'a>(
        &self,
        metadata: &'a ObjectMeta,
        name: &str,
    ) -> Option<&'a str> {
        let annotations = metadata.annotations.as_ref()?;
        annotations.get(&self.annotation(name)).map(String::as_str)
    }

    /// The finalizer on the objects of `target` that this kind refers to.
    pub(crate) fn guard_on(&self, target: KindName, suffix: Option<&str>) -> String {
        match suffix.or((*self == target).then_some("ref")) {
            Some(suffix) => format!("{}-{suffix}", self.finalizer()),
            None => self.finalizer(),
        }
    }

    /// Names an object of this kind as the owner of another.
    pub(crate) fn owner(&self, metadata: &ObjectMeta) -> OwnerReference {
        OwnerReference {
            api_version: self.api_version(),
            kind: self.kind.to_owned(),
            name: metadata.name.clone().unwrap_or_default(),
            uid: metadata.uid.clone().unwrap_or_default(),
            controller: Some(true),
            block_owner_deletion: None,
        }
    }

    /// The field manager of guards, and the stem of the others.
    pub(crate) fn field_manager(&self) -> String {
        self.finalizer() + "controller"
    }
}
