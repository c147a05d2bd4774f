//! What identifies a kind of Kubernetes object.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::renamed::Renamed;

/// A custom resource kind, and the parts of its schema that are its own.
pub trait Kind: Send + Sync + 'static {
    /// Where the API server serves the kind.
    const NAME: KindName;
    /// What surrounds those parts.
    const ENVELOPE: Envelope = Envelope::Standard;
    /// The fields directly under `status` that the kind's own code keeps in [`Notes`](crate::Notes).
    const NOTES: &'static [&'static str] = &[];
    /// The fields that objects may still have under an earlier name, outer ones first.
    const RENAMED: &'static [Renamed] = &[];
    /// The type of `spec.resource`.
    type Resource: Serialize + DeserializeOwned + Clone + Debug + Send + Sync;
    /// The type of `spec.import.filter`.
    type Filter: Serialize + DeserializeOwned + Clone + Debug + Send + Sync;
    /// The type of `status.resource`.
    type Status: Serialize + DeserializeOwned + Clone + Debug + Send + Sync;
}

/// What surrounds a kind's own fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Envelope {
    /// Credentials, a management policy, and `resource` or `import`.
    Standard,
    /// The same without `status.id`, for a resource that is known only by what it joins.
    NoId,
    /// Only `resyncPeriod`. The fields are directly under `spec`, and a reference lends the
    /// credentials.
    Bare,
}

impl Envelope {
    /// Whether this is what server-side apply leaves once it has removed the last field of `resource`.
    pub(crate) fn is_emptied(self, spec: &Value) -> bool {
        self != Self::Bare && spec["managementPolicy"] == "managed" && spec["resource"].is_null()
    }

    /// A spec as it would be in the standard envelope.
    pub(crate) fn standardize(self, mut spec: Value) -> Value {
        if self.is_emptied(&spec) {
            spec["resource"] = json!({});
        }
        if self != Self::Bare {
            return spec;
        }
        let period = spec
            .as_object_mut()
            .and_then(|spec| spec.remove("resyncPeriod"));
        let borrowed = json!({"secretName": ""});
        json!({"cloudCredentialsRef": borrowed, "resyncPeriod": period, "resource": spec})
    }
}

/// The names of a namespaced kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KindName {
    /// The API group. Empty for the core group.
    pub group: &'static str,
    /// The API version, such as `v1alpha1`.
    pub version: &'static str,
    /// The name in manifests, in `UpperCamelCase`.
    pub kind: &'static str,
    /// The name in URLs.
    pub plural: &'static str,
}

/// Every look at the cache hashes one, and its other names seldom set it apart.
impl Hash for KindName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}

impl KindName {
    /// Kubernetes' own Secret.
    pub const SECRET: Self = Self {
        group: "",
        version: "v1",
        kind: "Secret",
        plural: "secrets",
    };

    /// Kubernetes' own ConfigMap.
    pub const CONFIG_MAP: Self = Self {
        group: "",
        version: "v1",
        kind: "ConfigMap",
        plural: "configmaps",
    };

    /// Whether its objects hold data. Only their metadata is watched, and the data is read on demand.
    pub(crate) fn holds_data(self) -> bool {
        self == Self::SECRET || self == Self::CONFIG_MAP
    }

    /// The `apiVersion` of the kind's objects.
    pub fn api_version(&self) -> String {
        match self.group {
            "" => self.version.to_owned(),
            group => format!("{group}/{}", self.version),
        }
    }

    /// The name of the CustomResourceDefinition.
    pub fn crd(&self) -> String {
        format!("{}.{}", self.plural, self.group)
    }
}

/// A field of [`Kind::NOTES`](crate::Kind::NOTES) that holds a `T`.
#[derive(Debug)]
pub struct Note<T> {
    pub(crate) name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Note<T> {
    /// The field `status.<name>`.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            value: PhantomData,
        }
    }
}
