//! From the names that people write to the resources that they mean.

mod custom;
pub mod directory;
pub mod identity;
