//! The spec of one resource, while code may still change it.

use serde_json::Value;

use crate::dependency::Dependency;
use crate::field_path::FieldPath;

/// What `manager export` is about to make of one resource.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    /// The object's `spec.resource`. Each reference holds an ID, which later becomes a name.
    pub resource: Value,
    pub(super) notes: Vec<String>,
    pub(super) covered: Vec<String>,
    pub(super) stand_ins: Vec<&'static str>,
    pub(super) is_left_out: bool,
}

impl Draft {
    /// Makes a reference that is outside any list stand for the resource `id`.
    pub fn refer(&mut self, dependency: &Dependency, id: &str) {
        FieldPath::new(dependency.path).put(&mut self.resource, id.into());
    }

    /// Takes such a reference out.
    pub fn forget(&mut self, dependency: &Dependency) {
        FieldPath::new(dependency.path).remove(&mut self.resource);
    }

    /// Gives a field that a spec must have a value that is only valid, and has the object ignore it.
    pub fn stand_in(&mut self, field: &'static str, value: Value) {
        FieldPath::new(field).put(&mut self.resource, value);
        self.stand_ins.push(field);
    }

    /// Tells the user of something that the spec cannot express.
    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    /// Says that the spec describes the resource `id` too, which then gets no object of its own.
    pub fn cover(&mut self, id: impl Into<String>) {
        self.covered.push(id.into());
    }

    /// Leaves the resource out, as one that the cloud has made by itself.
    pub fn leave_out(&mut self) {
        self.is_left_out = true;
    }
}
