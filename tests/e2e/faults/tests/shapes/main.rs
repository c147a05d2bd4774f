//! What `docs/api-shapes.md` promises, with the real manager of a crate that `orc.toml` alone shapes.
//!
//! `tests/e2e/apis/shapes/run` makes that crate, and runs these tests.

mod associations;
mod every_shape;
mod generated;
mod jobs;
mod kind;
mod lookups;
mod server;
mod singletons;
mod values;
mod yard;
