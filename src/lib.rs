//! Generates finished Kubernetes controllers in the style of the OpenStack Resource Controller.

pub mod api;
pub mod config;
pub mod output;
mod parallel;
pub mod problem;
pub mod render;
mod text;
pub mod writer;
