//! The fields of a spec and a status that a CRD from an earlier release lacks.

use kube::core::ObjectMeta;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use crate::kind::Kind;
use crate::object::{ManagedOptions, Object, ObjectSpec, ObjectStatus};
use crate::renamed::Renamed;
use crate::stated::Stated;

/// What `spec.managedOptions` has beyond [`ManagedOptions`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct MoreOptions {
    /// Fields of `spec.resource` that are sent at creation and never updated.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore_fields: Vec<String>,
    /// What follows when the resource is deleted from outside. By default it is made again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_missing: Option<OnMissing>,
    /// Whether to delete the resource even if the cloud takes other people's children with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cascade: Option<bool>,
}

/// What follows when a managed resource is deleted from outside.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum OnMissing {
    /// It is made again.
    Recreate,
    /// The object's conditions say so, and nothing is made.
    Report,
}

/// The existing resource that a managed object takes over, in place of creating one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Adopt {
    /// The resource's ID.
    pub id: String,
}

/// Where an object shows its resource's ID and values to pods.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Publish {
    /// A ConfigMap in the object's namespace, which the controller makes and owns.
    pub config_map_name: String,
}

/// What a status has beyond [`ObjectStatus`], which cannot gain a field.
///
/// The API server refuses a status with a field that the CRD lacks. So none of these is written
/// until the pass has made sure of it, with `pass::crd`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StatusAdditions {
    /// The job that is carrying out the pending create.
    #[serde(rename = "jobID", skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
    /// The resource was there before any object named it, so it is never deleted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub borrowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<Login>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stated: Option<Stated>,
    /// The generation that the conditions are about.
    #[serde(rename = "observedGeneration", skip_serializing_if = "Option::is_none")]
    pub generation: Option<i64>,
    /// The last value of the annotation `reconcile-at` that has had its pass.
    #[serde(rename = "lastHandledReconcileAt")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handled: Option<String>,
    /// The ConfigMap that has been made for `spec.publish`, or is about to be.
    #[serde(rename = "publishedConfigMap", skip_serializing_if = "Option::is_none")]
    pub published: Option<String>,
}

/// Who found or made the resource, and where. It completes `status.scope`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Login {
    /// The session's key.
    pub cloud: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
}

/// An [`Object`] as the API server has it, with the additions among the other fields.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", bound = "")]
pub(crate) struct Stored<K: Kind> {
    api_version: String,
    kind: String,
    metadata: ObjectMeta,
    spec: WholeSpec<K::Resource, K::Filter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Whole<ObjectStatus<K::Status>, StatusAdditions>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct WholeSpec<R, F> {
    /// It has no options of its own.
    #[serde(flatten)]
    core: ObjectSpec<R, F>,
    #[serde(skip_serializing_if = "Option::is_none")]
    managed_options: Option<Whole<ManagedOptions, MoreOptions>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adopt: Option<Adopt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    publish: Option<Publish>,
}

#[derive(Serialize, Deserialize)]
struct Whole<C, A> {
    #[serde(flatten)]
    core: C,
    #[serde(flatten)]
    added: A,
}

impl Adopt {
    /// Takes over the resource `id`.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into() }
    }
}

impl Publish {
    /// Into the ConfigMap `name`.
    pub fn config_map(name: impl Into<String>) -> Self {
        Self {
            config_map_name: name.into(),
        }
    }
}

impl MoreOptions {
    /// Their names in `spec.managedOptions`.
    #[cfg(any(test, feature = "testing"))]
    pub(crate) const NAMES: &[&str] = &["ignoreFields", "onMissing", "cascade"];
}

impl StatusAdditions {
    /// Their names in a status.
    #[cfg(any(test, feature = "testing"))]
    pub const NAMES: &[&str] = &[
        "jobID",
        "borrowed",
        "login",
        "stated",
        "observedGeneration",
        "lastHandledReconcileAt",
        "publishedConfigMap",
    ];
}

impl<'de, K: Kind> Deserialize<'de> for Object<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if const { K::RENAMED.is_empty() } {
            return Stored::deserialize(deserializer).map(Self::from);
        }
        let mut object = Value::deserialize(deserializer)?;
        Renamed::in_object(K::RENAMED, &mut object);
        let stored = Stored::deserialize(object).map_err(de::Error::custom)?;
        Ok(stored.into())
    }
}

impl<K: Kind> From<Stored<K>> for Object<K> {
    fn from(stored: Stored<K>) -> Self {
        let (status, added) = stored.status.map(|it| (it.core, it.added)).unzip();
        let options = stored.spec.managed_options;
        let (managed_options, options) = options.map(|it| (it.core, it.added)).unzip();
        Self {
            api_version: stored.api_version,
            kind: stored.kind,
            metadata: stored.metadata,
            spec: ObjectSpec {
                managed_options,
                ..stored.spec.core
            },
            status,
            options: options.unwrap_or_default(),
            adopt: stored.spec.adopt,
            publish: stored.spec.publish,
            added: added.unwrap_or_default(),
        }
    }
}

impl<K: Kind> From<Object<K>> for Stored<K> {
    fn from(mut object: Object<K>) -> Self {
        let (options, added) = (object.options, object.added);
        let implied = (options != MoreOptions::default()).then(ManagedOptions::default);
        let core = object.spec.managed_options.take().or(implied);
        Self {
            api_version: object.api_version,
            kind: object.kind,
            metadata: object.metadata,
            spec: WholeSpec {
                core: object.spec,
                managed_options: core.map(|core| Whole {
                    core,
                    added: options,
                }),
                adopt: object.adopt,
                publish: object.publish,
            },
            status: object.status.map(|core| Whole { core, added }),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kind::KindName;
    use crate::object::OnDelete;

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
            "spec": {
                "cloudCredentialsRef": {"secretName": "s"}, "managementPolicy": "managed",
                "adopt": {"id": "b-1"}, "publish": {"configMapName": "m"},
                "managedOptions": {
                    "onDelete": "detach", "ignoreFields": ["size"], "onMissing": "report",
                    "cascade": false,
                },
            },
            "status": {
                "controller": "default", "resource": {"size": 1}, "jobID": "7", "borrowed": true,
                "login": {"cloud": "c", "user": "u"},
                "observedGeneration": 1, "lastHandledReconcileAt": "now", "publishedConfigMap": "m",
                "stated": {"generation": 1, "resource": {"size": 1}, "progress": {"size": "Sent"}},
            },
        });
        let object = Object::<Boat>::deserialize(&stored).unwrap();
        assert_eq!(json!(object.clone()), stored);
        assert_eq!(object.more_options().ignore_fields, ["size"]);
        let options = object.spec.managed_options.unwrap();
        assert_eq!(options.on_delete, OnDelete::Detach);
        assert_eq!(object.status.unwrap().controller.unwrap(), "default");
    }
}
