//! Generates finished Kubernetes controllers in the style of the OpenStack Resource Controller.
//!
//! A [`Generator`] renders the crate that an `orc.toml` describes, in memory:
//!
//! ```
//! use orc_scaffold::Generator;
//!
//! let orc_toml = r#"
//!     version = 1
//!
//!     [crate]
//!     name = "network-controller"
//!     group = "cloud.example.com"
//!
//!     [kinds.Network]
//! "#;
//! let rendered = Generator::new(orc_toml).render()?;
//!
//! let crd = &rendered.files["config/crd/networks.yaml"].text;
//! assert!(crd.contains("name: networks.cloud.example.com"));
//! # Ok::<(), orc_scaffold::problem::Problems>(())
//! ```
//!
//! To write a crate to disk and keep the hand edits in it, give [`cli::run`] a command line.
//!
//! Release 0.1 also exported the generator's internals. They still work at their old paths, but are
//! left out of these pages, and cannot hold settings that were added later.

pub mod cli;
mod compat;
mod example;
mod field_path;
mod generator;
mod inputs;
mod markdown;
#[doc(hidden)]
pub mod naming;
pub mod output;
mod parallel;
mod paths;
mod permissions;
pub mod problem;
mod runtime_copy;
mod rust_source;
mod secret_names;
mod stages;
mod syntax;
mod text;
#[doc(hidden)]
pub mod writer;

#[doc(hidden)]
pub use compat::{Generated, api, catalog, config, generate, model, render};
pub use generator::{Generator, Rendered};
pub use stages::model::{Level, Notice};
