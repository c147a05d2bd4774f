//! What keeps a kind's secrets where they belong.

use indexmap::IndexMap;
use serde::Serialize;

/// The path that stands for all of an input.
pub const WHOLE: &str = "";

/// What the runtime and the tests must know about a kind's secrets, beyond its fields.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Secrecy {
    /// The output Secret's keys that only the reply to a create has, with their dotted wire paths.
    pub once: Vec<(String, String)>,
    /// Likewise, those that reads show.
    pub always: Vec<(String, String)>,
    /// Dotted paths in `status.resource` below which the server chooses the names.
    pub screened: Vec<String>,
    /// Dotted paths in `status.resource` that are declared, and never filled.
    pub unfilled: Vec<String>,
    /// The output Secret's keys for which a resource may have no value.
    #[serde(skip)]
    pub unsure: Vec<String>,
    /// The constants of the Secret references whose values are JSON.
    #[serde(skip)]
    pub in_json: Vec<String>,
    /// By the wire name of an input, the dotted wire paths in it that no comparison can see.
    #[serde(skip)]
    pub unshown: IndexMap<String, Vec<String>>,
}

impl Secrecy {
    /// What a comparison of the top-level input `wire` leaves out.
    pub fn unshown(&self, wire: &str) -> &[String] {
        self.unshown.get(wire).map_or(&[], Vec::as_slice)
    }
}
