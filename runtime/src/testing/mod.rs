//! Tests of a kind that need neither a cluster nor a cloud.
//!
//! Whatever returns no `Result` panics with a description of what went wrong, as an assertion does.

mod attempts;
mod cluster;
mod crd;
mod immutable;
mod manifest;
mod recorder;
mod rig;
mod scene;
mod script;
mod sent;
mod walker;

pub use self::crd::assert_crd_agrees;
pub use self::immutable::assert_crd_refuses_changes;
pub use self::manifest::assert_manifest_parses;
pub use self::recorder::Call;
pub use self::rig::Rig;
pub use self::sent::Sent;

#[cfg(test)]
mod tests;

/// The object `base` with each field of the object `changes` in place of its own.
pub fn with(mut base: serde_json::Value, changes: serde_json::Value) -> serde_json::Value {
    for (name, value) in changes.as_object().expect("the changes are an object") {
        base[name] = value.clone();
    }
    base
}
