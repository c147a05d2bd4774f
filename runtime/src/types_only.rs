//! What a kind's types need, and none of the rest.
//!
//! This file is no part of the library. A generated crate's `types` package mounts it in place of
//! `orc-runtime`, so the modules here may use only each other, serde, jiff and `kube::core`.

pub(crate) mod additions;
#[path = "crd_form.rs"]
pub mod form;
pub(crate) mod field_path;
pub(crate) mod kind;
pub(crate) mod object;
pub(crate) mod renamed;
pub(crate) mod scope;

pub(crate) mod stated {
    /// Only a manager looks into it. Others keep it as it is.
    pub(crate) type Stated = serde_json::Value;
}

pub use additions::{Adopt, MoreOptions, OnMissing, Publish};
pub use kind::{Envelope, Kind, KindName, Note};
pub use object::{
    Condition, ConditionStatus, CredentialsRef, Import, ManagedOptions, ManagementPolicy, Object,
    ObjectSpec, ObjectStatus, OnDelete, PendingCreate, Unavailable,
};
pub use renamed::Renamed;
pub use scope::Scope;
pub use serde_json::Value as Json;
pub use {jiff, k8s_openapi, kube};
