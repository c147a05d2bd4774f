//! What a description says about a resource beyond its bodies, for working out what it does not say.

use serde::Serialize;

use super::{Fields, Type};

/// Facts from which a user's document gets the settings that the catalog has as corrections.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Clues {
    /// The name of an item's schema.
    pub schema_name: Option<String>,
    /// That schema's description.
    pub description: Option<String>,
    /// The name of the path parameter that picks an item.
    pub id_parameter: String,
    /// That parameter's type.
    pub id_type: Type,
    /// The body of a create, if it lacks the replies' envelope.
    pub bare_create: Fields,
    /// The body of an update, if it lacks the replies' envelope.
    pub bare_update: Fields,
    /// Whether the reply to a create has fewer fields than a read's.
    pub summary_reply: bool,
    /// Whether an update is an RFC 7396 merge patch.
    pub merge_patch: bool,
    /// Every query parameter of the listing.
    pub list_parameters: Fields,
    /// What a listing's reply has beside the items.
    pub list_extras: Fields,
    /// Whether that reply has a `Link` header.
    pub link_header: bool,
    /// What its items are, in a Kubernetes-style API.
    pub object_type: Option<ObjectType>,
}

/// The type of a Kubernetes-style object.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ObjectType {
    /// Its `apiVersion`.
    pub api_version: String,
    /// Its `kind`.
    pub kind: String,
}
