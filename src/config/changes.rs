//! The settings of a list that is changed by a list of changes.

use serde::{Deserialize, Serialize};

use super::Method;

/// A field's `changes` table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Changes {
    /// The method of the call, which goes to the resource's own path.
    pub verb: Method,
    /// The fields in which an item agrees with the one that it replaces.
    pub key: Vec<String>,
    /// The field of a change that says what it does.
    pub action: String,
    /// Its value for a change that adds or replaces an item.
    pub put: String,
    /// Its value for a change that removes one.
    pub remove: String,
}
