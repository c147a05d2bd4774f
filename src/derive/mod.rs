//! What follows from a finished model: CRD schemas, examples and explanations.

pub mod aliases;
mod cel;
pub mod crd;
pub mod examples;
pub mod explain;
