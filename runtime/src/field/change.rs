//! A field in which the cloud differs from a spec, as it may be shown.

use serde::Serialize;
use serde_json::Value;

use super::shown::{Shown, abridged};
use crate::error::Error;

/// Values are as the API spells them, with secrets hidden.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct FieldChange {
    /// Its path in `spec.resource`.
    pub field: &'static str,
    pub old: Value,
    pub new: Value,
    /// Whether those are only the items that go, and those that come.
    #[serde(rename = "itemsOnly", skip_serializing_if = "std::ops::Not::not")]
    pub is_of_items: bool,
    /// Whether the spec may take the resource's value, though no update can mend the difference.
    #[serde(skip)]
    pub is_editable: bool,
}

impl FieldChange {
    pub(super) fn new(field: &'static str, desired: &Shown, actual: &Shown) -> Self {
        let is_hidden = desired.is_hidden_at(field) || actual.is_hidden_at(field);
        let public = |value: &Shown| match is_hidden {
            true => Shown::hidden().public(),
            false => value.public(),
        };
        Self {
            field,
            old: public(actual),
            new: public(desired),
            is_of_items: false,
            is_editable: false,
        }
    }

    /// What to report if no update can mend it.
    pub fn beyond_mending(&self) -> Error {
        let remedy = match self.is_editable {
            true => "which is not undone. Put that value in the spec, change the resource back",
            false => "which no update can mend. Change the resource back",
        };
        Error::transient(format!(
            "{}, {remedy}, or add {} to managedOptions.ignoreFields",
            self.as_mismatch(),
            self.field
        ))
    }

    /// `size should be 1 and is 2`
    pub fn as_mismatch(&self) -> String {
        let (field, old, new) = (self.field, abridged(&self.old), abridged(&self.new));
        format!("{field} should be {new} and is {old}")
    }
}
