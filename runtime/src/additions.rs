//! The fields of a status that a CRD from an earlier release lacks.

use kube::core::ObjectMeta;
use serde::{Deserialize, Serialize};

use crate::kind::Kind;
use crate::object::{Object, ObjectSpec, ObjectStatus};

/// What a status has beyond [`ObjectStatus`], which cannot gain a field.
///
/// The API server refuses a status with a field that the CRD lacks. So none of these is set until
/// the pass has made sure of it, with `pass::status::require`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StatusAdditions {
    /// The job that is carrying out the pending create.
    #[serde(rename = "jobID", default, skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
}

/// An [`Object`] as the API server has it, with the additions among the other fields.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", bound = "")]
pub(crate) struct Stored<K: Kind> {
    api_version: String,
    kind: String,
    metadata: ObjectMeta,
    spec: ObjectSpec<K::Resource, K::Filter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<WholeStatus<K::Status>>,
}

#[derive(Serialize, Deserialize)]
struct WholeStatus<S> {
    #[serde(flatten)]
    core: ObjectStatus<S>,
    #[serde(flatten)]
    added: StatusAdditions,
}

impl StatusAdditions {
    /// The name of [`Self::job`] in a status.
    pub const JOB: &str = "jobID";
}

impl<K: Kind> From<Stored<K>> for Object<K> {
    fn from(stored: Stored<K>) -> Self {
        let (status, added) = stored.status.map(|it| (it.core, it.added)).unzip();
        Self {
            api_version: stored.api_version,
            kind: stored.kind,
            metadata: stored.metadata,
            spec: stored.spec,
            status,
            added: added.unwrap_or_default(),
        }
    }
}

impl<K: Kind> From<Object<K>> for Stored<K> {
    fn from(object: Object<K>) -> Self {
        let added = object.added;
        Self {
            api_version: object.api_version,
            kind: object.kind,
            metadata: object.metadata,
            spec: object.spec,
            status: object.status.map(|core| WholeStatus { core, added }),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::kind::KindName;

    enum Boat {}

    impl Kind for Boat {
        const NAME: KindName = KindName::SECRET;
        type Resource = Value;
        type Filter = Value;
        type Status = Value;
    }

    #[test]
    fn an_object_keeps_the_additions_through_a_read_and_a_write() {
        let stored = json!({
            "apiVersion": "example.com/v1", "kind": "Boat", "metadata": {"name": "a"},
            "spec": {"cloudCredentialsRef": {"secretName": "s"}, "managementPolicy": "managed"},
            "status": {"controller": "default", "resource": {"size": 1}, "jobID": "7"},
        });
        let object = Object::<Boat>::deserialize(&stored).unwrap();
        assert_eq!(json!(object.clone()), stored);
        assert_eq!(object.status.unwrap().controller.unwrap(), "default");
    }
}
