//! From the names that people write to the resources that they mean.

pub mod directory;
pub mod identity;
