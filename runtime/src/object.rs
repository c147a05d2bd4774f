//! The envelope that every kind shares.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use kube::core::{NamespaceResourceScope, ObjectMeta};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::additions::{Adopt, MoreOptions, Publish, StatusAdditions, Stored};
use crate::kind::Kind;
use crate::scope::Scope;

/// A whole custom resource of the kind `K`.
#[derive(Serialize)]
#[serde(into = "Stored<K>", bound = "")]
pub struct Object<K: Kind> {
    pub(crate) api_version: String,
    pub(crate) kind: String,
    /// The standard metadata.
    pub metadata: ObjectMeta,
    /// What the user asks for.
    pub spec: ObjectSpec<K::Resource, K::Filter>,
    /// What the controller last saw.
    pub status: Option<ObjectStatus<K::Status>>,
    /// The rest of the spec and of the status, which are kept through a read and a write.
    pub(crate) options: MoreOptions,
    pub(crate) adopt: Option<Adopt>,
    pub(crate) publish: Option<Publish>,
    pub(crate) added: StatusAdditions,
}

/// An object's `spec`, with the resource `R` and the import filter `F`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectSpec<R, F> {
    /// The credentials to use.
    pub cloud_credentials_ref: CredentialsRef,
    /// Whether the controller owns the resource or only reads it.
    #[serde(default)]
    pub management_policy: ManagementPolicy,
    /// Settings for a managed object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed_options: Option<ManagedOptions>,
    /// The desired state of a managed object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<R>,
    /// How an unmanaged object finds its resource.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub import: Option<Import<F>>,
    /// How often to read the resource again, such as `1h30m`. `0s` means never.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resync_period: Option<String>,
}

/// A cloud in a Secret of the object's namespace.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CredentialsRef {
    /// The name of the Secret.
    pub secret_name: String,
    /// Which of the Secret's clouds to use. Empty for an API whose Secrets have only one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cloud_name: String,
}

/// Whether the controller owns the resource.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ManagementPolicy {
    /// It is created, updated and deleted to match the object.
    #[default]
    Managed,
    /// It is imported and never changed.
    Unmanaged,
}

/// Settings for a managed object.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ManagedOptions {
    /// What becomes of the resource when the object is deleted.
    #[serde(default)]
    pub on_delete: OnDelete,
}

/// What becomes of a managed resource when its object is deleted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum OnDelete {
    /// It is deleted too.
    #[default]
    Delete,
    /// It is left as it is.
    Detach,
}

/// How to find an existing resource. Exactly one field is set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Import<F> {
    /// The resource's ID.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Criteria that exactly one resource meets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<F>,
}

/// An object's `status`, with the observed state `S`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectStatus<S> {
    /// `Available` and `Progressing`, in that order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The resource's ID.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The resource as it was last read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<S>,
    /// When a pass last ended with no error and nothing to wait for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_sync_time: Option<Timestamp>,
    /// The `--controller-name` of the manager that answers for the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controller: Option<String>,
    /// The IDs in a nested resource's path, by parameter.
    #[serde(rename = "parentIDs", default)]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parent_ids: BTreeMap<String, String>,
    /// Where the resource lives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
    /// A create whose result is not known yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending_create: Option<PendingCreate>,
    /// Why the resource is not usable, and since when.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unavailable: Option<Unavailable>,
}

/// A standard Kubernetes condition.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// What the condition is about.
    #[serde(rename = "type")]
    pub type_: String,
    /// Whether it holds.
    pub status: ConditionStatus,
    /// Why, in one word.
    pub reason: String,
    /// Why, for people.
    pub message: String,
    /// The generation of the object that was judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// When the status, reason or message last changed.
    pub last_transition_time: Timestamp,
}

/// Whether a condition holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConditionStatus {
    /// It does.
    True,
    /// It does not.
    False,
    /// The controller could not find out.
    Unknown,
}

/// Stored before a create is sent, so that its resource can be found if the reply is lost.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PendingCreate {
    /// The [`Search`](crate::Search) that the new resource matches, as JSON.
    pub search: String,
    /// The resources that matched it beforehand, and so are not ours.
    #[serde(rename = "knownIDs", skip_serializing_if = "Vec::is_empty")]
    pub known_ids: Vec<String>,
    /// When the create was about to be sent, or later if the request was held up.
    pub started_at: Timestamp,
}

/// A state in which a resource is not usable.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Unavailable {
    /// The cloud's name for the state.
    pub state: String,
    /// When the controller first saw it.
    pub since: Timestamp,
}

impl<K: Kind> Object<K> {
    /// An object that has not been sent to the API server yet.
    pub fn new(name: &str, spec: ObjectSpec<K::Resource, K::Filter>) -> Self {
        let metadata = ObjectMeta {
            name: Some(name.to_owned()),
            ..ObjectMeta::default()
        };
        Self {
            api_version: K::NAME.api_version(),
            kind: K::NAME.kind.to_owned(),
            metadata,
            spec,
            status: None,
            options: MoreOptions::default(),
            adopt: None,
            publish: None,
            added: StatusAdditions::default(),
        }
    }

    /// The rest of `spec.managedOptions`.
    pub fn more_options(&self) -> &MoreOptions {
        &self.options
    }

    /// [`Self::more_options`], to change them.
    pub fn more_options_mut(&mut self) -> &mut MoreOptions {
        &mut self.options
    }

    /// `spec.adopt`.
    pub fn adopt(&self) -> Option<&Adopt> {
        self.adopt.as_ref()
    }

    /// [`Self::adopt`], to change it.
    pub fn adopt_mut(&mut self) -> &mut Option<Adopt> {
        &mut self.adopt
    }

    /// `spec.publish`.
    pub fn publish(&self) -> Option<&Publish> {
        self.publish.as_ref()
    }

    /// [`Self::publish`], to change it.
    pub fn publish_mut(&mut self) -> &mut Option<Publish> {
        &mut self.publish
    }
}

/// An object whose kind's own parts are still JSON. Reading it in two steps keeps the parser of
/// the envelope from being compiled once for each kind.
pub(crate) struct Untyped {
    pub metadata: ObjectMeta,
    pub spec: ObjectSpec<Value, Value>,
    pub options: MoreOptions,
    pub adopt: Option<Adopt>,
    pub publish: Option<Publish>,
    pub status: ObjectStatus<Value>,
}

impl Untyped {
    /// Leaves out `status.resource`, of which another controller may have its own idea.
    pub fn typed<K: Kind>(self) -> serde_json::Result<Object<K>> {
        let Self {
            metadata,
            spec,
            options,
            adopt,
            publish,
            status,
        } = self;
        let mut import = None;
        if let Some(Import { id, filter }) = spec.import {
            let filter = filter.as_ref().map(K::Filter::deserialize).transpose()?;
            import = Some(Import { id, filter });
        }
        Ok(Object {
            api_version: K::NAME.api_version(),
            kind: K::NAME.kind.to_owned(),
            metadata,
            spec: ObjectSpec {
                cloud_credentials_ref: spec.cloud_credentials_ref,
                management_policy: spec.management_policy,
                managed_options: spec.managed_options,
                resource: spec
                    .resource
                    .as_ref()
                    .map(K::Resource::deserialize)
                    .transpose()?,
                import,
                resync_period: spec.resync_period,
            },
            status: Some(ObjectStatus {
                conditions: status.conditions,
                id: status.id,
                resource: None,
                last_sync_time: status.last_sync_time,
                controller: status.controller,
                parent_ids: status.parent_ids,
                scope: status.scope,
                pending_create: status.pending_create,
                unavailable: status.unavailable,
            }),
            options,
            adopt,
            publish,
            added: StatusAdditions::default(),
        })
    }
}

impl Condition {
    /// The type of the condition that says whether the resource can be used.
    pub const AVAILABLE: &str = "Available";
    /// The type of the condition that says whether the controller has more to do.
    pub const PROGRESSING: &str = "Progressing";
}

impl<S> ObjectStatus<S> {
    /// The condition of the given type.
    pub fn condition(&self, type_: &str) -> Option<&Condition> {
        self.conditions.iter().find(|found| found.type_ == type_)
    }
}

impl<S> Default for ObjectStatus<S> {
    fn default() -> Self {
        Self {
            conditions: Vec::new(),
            id: None,
            resource: None,
            last_sync_time: None,
            controller: None,
            parent_ids: BTreeMap::new(),
            scope: None,
            pending_create: None,
            unavailable: None,
        }
    }
}

impl<K: Kind> Clone for Object<K> {
    fn clone(&self) -> Self {
        Self {
            api_version: self.api_version.clone(),
            kind: self.kind.clone(),
            metadata: self.metadata.clone(),
            spec: self.spec.clone(),
            status: self.status.clone(),
            options: self.options.clone(),
            adopt: self.adopt.clone(),
            publish: self.publish.clone(),
            added: self.added.clone(),
        }
    }
}

impl<K: Kind> fmt::Debug for Object<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(K::NAME.kind)
            .field("metadata", &self.metadata)
            .field("spec", &self.spec)
            .field("status", &self.status)
            .finish()
    }
}

impl<K: Kind> kube::Resource for Object<K> {
    type DynamicType = ();
    type Scope = NamespaceResourceScope;

    fn kind((): &()) -> Cow<'_, str> {
        K::NAME.kind.into()
    }

    fn group((): &()) -> Cow<'_, str> {
        K::NAME.group.into()
    }

    fn version((): &()) -> Cow<'_, str> {
        K::NAME.version.into()
    }

    fn plural((): &()) -> Cow<'_, str> {
        K::NAME.plural.into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
