//! The settings of a list or map whose items are added and removed by calls of their own.

use serde::{Deserialize, Serialize};

/// A field's `items` table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all(deserialize = "kebab-case"))]
pub struct Items {
    /// The call that adds one.
    pub add: ItemCall,
    /// The call that removes one.
    pub remove: ItemCall,
    /// An item's fields that have to be empty in the cloud where the spec leaves them out.
    #[serde(default)]
    pub strict: Vec<String>,
    /// The spec's boolean or list that, when true or not empty, spares the items that the spec has never had. Or `always`.
    pub keep_others_if: Option<String>,
    /// Whether the resource can be deleted only once it has no items.
    #[serde(default)]
    pub clear_before_delete: bool,
}

impl Items {
    /// What `keep_others_if` has in place of a field, to spare those items whatever the spec says.
    pub const ALWAYS: &str = "always";
}

/// The call that adds or removes one item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all(deserialize = "kebab-case"))]
pub struct ItemCall {
    /// Its method.
    pub verb: ItemVerb,
    /// Its path below the service's version, with `{id}`, `{item}` or `{item.<field>}`.
    pub path: String,
    /// The key that wraps the item. Dots make it several keys deep.
    pub envelope: Option<String>,
    /// Whether the item is sent as a list of one.
    #[serde(default)]
    pub in_list: bool,
    /// The item's field that takes the resource's ID.
    pub owner_field: Option<String>,
}

/// The method of an [`ItemCall`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum ItemVerb {
    /// `POST`
    Post,
    /// `PUT`
    Put,
    /// `DELETE`, which has no body.
    Delete,
}
