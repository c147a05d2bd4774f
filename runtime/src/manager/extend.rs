//! What a crate needs to give its [`Manager`](crate::Manager) flags and tasks of its own.
//!
//! The crates here are the ones that the runtime is built with, so their types fit its own.

use std::time::Duration;

pub use {clap, futures, prometheus_client};

pub use super::tasks::{Task, TaskResult};
pub use crate::metrics::MetricError;

/// Reads a duration as the manager's own flags do, such as `1h30m`. It fits clap's `value_parser`.
pub fn duration(text: &str) -> Result<Duration, String> {
    crate::duration::parse(text)
}
