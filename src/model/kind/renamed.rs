//! The earlier names of a kind's fields.

use serde::Serialize;

/// A field that a CRD also has under the names that it had before.
#[derive(Debug, Clone, Serialize)]
pub struct Renamed {
    /// The part of an object that has it.
    pub part: Section,
    /// The keys that lead from there to the object that holds it.
    pub within: Vec<String>,
    /// Its earlier names.
    pub from: Vec<String>,
    /// Its name.
    pub to: String,
    /// Whether a list is on the way to it.
    #[serde(skip)]
    pub is_in_list: bool,
    /// Its path on the wire.
    #[serde(skip)]
    pub wire: String,
}

/// A part of an object that holds a kind's own fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    /// `spec.resource`
    Spec,
    /// `spec.import.filter`
    Filter,
    /// `status.resource`
    Status,
}

impl Renamed {
    /// Its path in its part, if it were called `name`.
    pub fn path(&self, name: &str) -> String {
        self.within.iter().flat_map(|key| [key, "."]).chain([name]).collect()
    }
}
