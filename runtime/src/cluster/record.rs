//! An object of any kind, in a form that is small and that always parses.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{OwnerReference, Time};
use kube::core::ObjectMeta;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// It repeats the whole object, and for a Secret that includes the data.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// A copy of an object. Spec and status stay JSON text until a pass needs them, so that one
/// malformed object cannot break the watch that it arrives on.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Record {
    #[serde(deserialize_with = "lean_metadata")]
    pub metadata: ObjectMeta,
    spec: Option<Box<RawValue>>,
    status: Option<Box<RawValue>>,
}

impl Record {
    /// The copy of an object that no API server has sent.
    pub fn of(object: &Value) -> Result<Self, String> {
        serde_json::from_str(&object.to_string()).map_err(|error| error.to_string())
    }

    /// That of an object which has neither spec nor status.
    pub fn of_metadata(metadata: ObjectMeta) -> Self {
        Self {
            metadata,
            spec: None,
            status: None,
        }
    }

    pub fn spec<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(text(&self.spec))
    }

    pub fn status<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(text(&self.status))
    }

    /// A copy whose status is what `change` makes of it, if it can be read.
    pub fn with_status(&self, change: impl FnOnce(&mut Value)) -> Self {
        let mut copy = self.clone();
        if let Ok(mut status) = self.status() {
            change(&mut status);
            copy.status = serde_json::value::to_raw_value(&status).ok();
        }
        copy
    }

    /// Whether both are copies of one object, between which nobody wrote its status.
    pub fn has_status_of(&self, other: &Self) -> bool {
        self.metadata.uid == other.metadata.uid && text(&self.status) == text(&other.status)
    }

    /// The resourceVersion, which grows with every write.
    pub fn version(&self) -> u64 {
        version(&self.metadata)
    }

    pub fn is_terminating(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }

    pub fn finalizers(&self) -> &[String] {
        self.metadata.finalizers.as_deref().unwrap_or_default()
    }

    pub fn has_finalizer(&self, finalizer: &str) -> bool {
        self.finalizers().iter().any(|found| found == finalizer)
    }

    pub fn owners(&self) -> &[OwnerReference] {
        let owners = self.metadata.owner_references.as_deref();
        owners.unwrap_or_default()
    }

    /// Only what is needed to guard the object.
    pub fn stripped(&self) -> Self {
        Self::of_metadata(ObjectMeta {
            uid: self.metadata.uid.clone(),
            resource_version: self.metadata.resource_version.clone(),
            deletion_timestamp: self.metadata.deletion_timestamp.clone(),
            finalizers: self.metadata.finalizers.clone(),
            ..ObjectMeta::default()
        })
    }
}

pub(super) fn version(metadata: &ObjectMeta) -> u64 {
    let version = metadata.resource_version.as_deref();
    version.and_then(|text| text.parse().ok()).unwrap_or(0)
}

fn text(part: &Option<Box<RawValue>>) -> &str {
    part.as_deref().map_or("{}", RawValue::get)
}

/// Reads metadata without ever building `managedFields`, which is most of an object's size.
fn lean_metadata<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ObjectMeta, D::Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Lean {
        name: Option<String>,
        namespace: Option<String>,
        uid: Option<String>,
        resource_version: Option<String>,
        generation: Option<i64>,
        creation_timestamp: Option<Time>,
        deletion_timestamp: Option<Time>,
        finalizers: Option<Vec<String>>,
        owner_references: Option<Vec<OwnerReference>>,
        labels: Option<BTreeMap<String, String>>,
        annotations: Option<BTreeMap<String, String>>,
    }

    let mut lean = Lean::deserialize(deserializer)?;
    if let Some(annotations) = &mut lean.annotations {
        annotations.remove(LAST_APPLIED);
    }
    Ok(ObjectMeta {
        name: lean.name,
        namespace: lean.namespace,
        uid: lean.uid,
        resource_version: lean.resource_version,
        generation: lean.generation,
        creation_timestamp: lean.creation_timestamp,
        deletion_timestamp: lean.deletion_timestamp,
        finalizers: lean.finalizers,
        owner_references: lean.owner_references,
        labels: lean.labels,
        annotations: lean.annotations.filter(|kept| !kept.is_empty()),
        ..ObjectMeta::default()
    })
}

#[cfg(test)]
mod tests {
    use kube::core::WatchEvent;

    use super::*;

    #[test]
    fn a_malformed_object_still_arrives_without_its_bulk() {
        let deep = format!("{}{}", "[".repeat(500), "]".repeat(500));
        let line = format!(
            r#"{{"type": "ADDED", "object": {{"spec": {deep}, "status": 7, "metadata": {{
                "name": "odd", "resourceVersion": "12", "managedFields": [{{"manager": "x"}}],
                "annotations": {{"{LAST_APPLIED}": "password"}}}}}}}}"#
        );
        let WatchEvent::<Record>::Added(record) = serde_json::from_str(&line).unwrap() else {
            panic!("the event changed its type");
        };
        assert_eq!(record.version(), 12);
        assert_eq!(record.metadata.managed_fields, None);
        assert_eq!(record.metadata.annotations, None);
        assert!(record.spec::<serde_json::Value>().is_err());
    }
}
