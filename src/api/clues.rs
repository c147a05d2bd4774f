//! What a description says about a resource beyond its bodies, for working out what it does not say.

use heck::ToSnakeCase;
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
    /// Whether a create takes a body in which there are no JSON fields.
    pub opaque_create: bool,
    /// The reply to a create, without its envelope.
    pub created: Fields,
    /// The items of a listing, if its reply shows where they are.
    pub listed: Option<Fields>,
    /// The headers that some call requires.
    pub required_headers: Vec<String>,
    /// The query parameters that some call other than the listing requires.
    pub required_query: Vec<String>,
    /// Whether an update is an RFC 7396 merge patch.
    pub merge_patch: bool,
    /// Every query parameter of the listing.
    pub list_parameters: Fields,
    /// What a listing's reply has beside the items, or all of it if they are not to be seen.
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

impl Clues {
    /// The field of `item` that the item path's parameter is named after, unless their types differ.
    pub fn id_field(&self, item: &Fields) -> Option<String> {
        let name = self.id_parameter.as_str();
        let words = name.to_snake_case();
        let last_word = words.rsplit('_').next().unwrap_or_default();
        // `{toy_id}` is a toy's `id` even if it has a `toy_id`, which would be another toy's.
        let candidates = if last_word == "id" { [last_word, name] } else { [name, last_word] };
        let (found, field) = candidates.into_iter().find_map(|name| item.get_key_value(name))?;
        let agree = self.id_type == field.ty || self.id_type == Type::Any || field.ty == Type::Any;
        agree.then(|| found.clone())
    }
}
