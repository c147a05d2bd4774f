//! What follows from a finished model: CRD schemas, examples and explanations.

pub mod aliases;
pub mod calls;
mod cel;
pub mod crd;
pub mod examples;
pub mod explain;
pub mod export;
pub mod graph;
pub mod simulation;
