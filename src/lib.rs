//! Generates finished Kubernetes controllers in the style of the OpenStack Resource Controller.

pub mod api;
pub mod config;
pub mod output;
pub mod problem;
