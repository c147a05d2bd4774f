//! Everything that is the same for every controller made by orc-scaffold.
//!
//! A generated crate describes each of its kinds with a [`Kind`] and an [`Actuator`], pairs the
//! actuator with the user's [`Hooks`] in a [`Controller`], and hands those to a [`Manager`]. The
//! runtime watches the cluster, decides what to do about each object, and reports the result in the
//! object's conditions. It reaches the cloud through a [`Provider`].

mod actuator;
mod adapter;
mod additions;
pub mod client;
mod cloud;
mod cluster;
mod context;
mod crd_form;
mod dependency;
pub mod diff;
#[cfg(feature = "download")]
pub mod download;
mod duration;
mod engine;
mod error;
mod export;
mod field;
mod field_path;
pub mod form;
mod hooks;
mod kind;
mod likeness;
mod manager;
mod metrics;
mod neighbours;
mod notes;
mod object;
#[cfg(feature = "openstack")]
pub mod openstack;
mod owned;
mod panics;
mod pass;
#[cfg(feature = "plain")]
pub mod plain;
mod plan;
mod preview;
mod progress;
mod queue;
mod reach;
mod receipt;
mod redact;
mod reference;
mod renamed;
mod rest;
#[cfg(test)]
mod scenarios;
mod scope;
mod secrecy;
mod secret_entries;
mod secret_names;
mod shared;
#[cfg(any(test, feature = "simulator"))]
pub mod simulator;
mod sourced;
mod spelling;
mod stated;
mod status_resource;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod updating;
mod watching;

pub use actuator::{Actuator, Availability, Filter, Logins, Polling, Spec, Status};
pub use adapter::Controller;
pub use additions::{Adopt, MoreOptions, OnMissing, Publish};
pub use cloud::{
    CallRecord, Certificate, ClientOptions, CloudError, Credentials, ErrorClass, ErrorRule, Method,
    Observer, Outcome, Provider, Request, Response, Scope, Sensitive, Service, Session, Upload,
    provider,
};
pub use context::Context;
pub use dependency::Dependency;
pub use error::{Error, Result};
pub use export::{Draft, Export, Mirror};
pub use field::{Field, Fixed};
pub use hooks::{Claim, Fate, Hooks, NoHooks};
pub use kind::{Envelope, Kind, KindName, Note};
pub use manager::{Manager, extend};
pub use neighbours::Peer;
pub use notes::Notes;
pub use object::{
    Condition, ConditionStatus, CredentialsRef, Import, ManagedOptions, ManagementPolicy, Object,
    ObjectSpec, ObjectStatus, OnDelete, PendingCreate, Unavailable,
};
pub use renamed::Renamed;
pub use rest::{
    Action, ActionCall, Api, Change, ChangeList, Children, Collection, ItemCall, Items, Job,
    Operation, Operations, Paging, Search, TagMatch, UpdateFormat, Verb,
};
pub use serde_json::{Value as Json, json};
pub use sourced::{Addresses, Sourced};
pub use watching::Watched;
// So that hooks need no dependency of their own, and have the versions that the runtime has.
pub use {http, jiff, k8s_openapi, kube, serde, serde_json, tokio, tracing};
