//! What a REST resource is: paths, verbs, envelope, fields and filters. Facts only, no decisions.

mod calls;
mod clues;
pub mod openapi;
mod schema;
mod security;

use serde::{Deserialize, Serialize};

pub use calls::{Call, Calls, Request};
pub use clues::{Clues, ObjectType};
pub(crate) use schema::lift;
pub use schema::{Caveat, Fields, InVariant, Limits, Schema, Type};
pub use security::Security;

/// The resources that one API description holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Api {
    /// The description's title.
    pub title: String,
    /// The version of the API that it describes.
    pub version: String,
    /// What the server's paths start with, beyond what the resources' paths say.
    #[serde(skip)]
    pub base_path: String,
    /// The header that takes an API key, if the description has only one such.
    #[serde(skip)]
    pub key_header: Option<String>,
    /// What else it says of how to log in.
    #[serde(skip)]
    pub security: Security,
    /// Every collection whose items can be created, read and deleted, ordered by path.
    pub resources: Vec<Resource>,
}

/// A collection and its items.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Resource {
    /// The collection's path. Parents are `{parameters}`: `/v2/lbaas/pools/{pool_id}/members`.
    pub path: String,
    /// An item's path. Its own parameter is always spelt `{id}`.
    pub item_path: String,
    /// Where whole items are listed, if `path` gives only summaries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list_path: Option<String>,
    /// The key that wraps one item in requests and replies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub envelope: Option<String>,
    /// The key that holds a listing's items. Without one a listing is a bare array.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list_key: Option<String>,
    /// The key that wraps each item of a listing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list_item_envelope: Option<String>,
    /// The reply's field that goes into `{id}`, where the description shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id_field: Option<String>,
    /// The lowest microversion that has the request bodies given here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub microversion: Option<String>,
    /// Whether `PUT <item>/tags` replaces an item's tags.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tags_endpoint: bool,
    /// How an item is created. With [`Verb::Put`] the request goes to the item's path.
    pub create: Operation,
    /// How an item is changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub update: Option<Operation>,
    /// An item as a read returns it, without its envelope.
    pub response: Fields,
    /// The listing's query parameters, apart from those for paging, sorting and choosing fields.
    pub filters: Fields,
    /// Fields that settings give to the spec, and that no call has.
    #[serde(skip)]
    pub spec_only: Fields,
    /// What else its description says. The built-in catalog has none of it.
    #[serde(skip)]
    pub clues: Clues,
}

/// A request that has a body.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Operation {
    /// The HTTP method.
    pub verb: Verb,
    /// The media type, if the body is a JSON patch. `fields` then lists what may be patched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json_patch: Option<String>,
    /// The body, without its envelope.
    pub fields: Fields,
}

/// An HTTP method that writes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Verb {
    /// `POST`
    #[default]
    Post,
    /// `PUT`
    Put,
    /// `PATCH`
    Patch,
}

impl Resource {
    /// The names of the path parameters that hold the parents' IDs, outermost first.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        self.path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'))
    }
}
