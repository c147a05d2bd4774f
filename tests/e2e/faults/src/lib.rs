//! Runs the example's real `manager` on the lab, behind proxies that inject faults.
//!
//! ```text
//!             ┌─► World::api_proxy ───► API server ◄── World::kube
//! Manager ────┤
//!             └─► World::cloud_proxy ─► OpenStack ◄─── World::cloud
//! ```
//!
//! Each test is a [`scenario`], with a namespace and a project of its own. Everything here panics
//! when it cannot do its job, since that fails the test. See `docs/testing.md`.
//!
//! A test of another crate, whose API is not OpenStack, takes a [`Cluster`] and can [`serve`] that API.

mod cloud;
mod cluster;
mod command;
mod kind;
mod kube;
mod lab;
mod manager;
mod message;
mod object;
mod proxy;
mod rule;
mod wait;
mod world;

pub use cloud::Cloud;
pub use cluster::Cluster;
pub use command::Ended;
pub use kind::{AnyKind, Kind};
pub use kube::Kube;
pub use manager::Manager;
pub use message::{Call, Reply};
pub use object::Object;
pub use proxy::{PrivateCa, Proxy, serve};
pub use rule::{Fault, Rule, RuleHandle};
pub use wait::{PATIENCE, eventually, eventually_within, secs};
pub use world::{World, scenario};
