//! The settings that say how a kind's API is called.

use std::num::NonZeroU32;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Place;
use crate::stages::api::Verb;

settings! {
    /// A `[kinds.<Kind>.api]` table. An empty string stands for "none".
    ApiSettings {
        /// Why the description is wrong.
        reason: String,
        /// The collection's path.
        path: String,
        /// An item's path, with `{id}`.
        item_path: String,
        /// Where whole items are listed.
        list_path: String,
        /// The reply's field that goes into `{id}`.
        id_field: String,
        /// The key that wraps one item.
        envelope: String,
        /// The key of an object in replies whose fields count as the resource's own.
        lift: String,
        /// Whether a read may leave the ID out.
        replies_lack_id: bool,
        /// Whether only replies have the envelope.
        bare_requests: bool,
        /// The key that holds a listing's items.
        list_key: String,
        /// Whether an empty listing may lack that key.
        list_key_optional: bool,
        /// Whether a listing is an object that has each item under its ID.
        list_by_id: bool,
        /// The key that wraps each item of a listing.
        list_item_envelope: String,
        /// Query parameters without which a listing leaves resources out.
        list_query: IndexMap<String, String>,
        /// The method of a create.
        create_verb: Verb,
        /// Whether a create takes and returns a list.
        create_in_list: bool,
        /// Fields of a create that go beside the envelope.
        beside_envelope: Vec<String>,
        /// Whether the reply to a create is only a summary.
        read_after_create: bool,
        /// Whether an item can be read only from the listing.
        read_by_list: bool,
        /// Whether a listing has only summaries, so that each item has to be read.
        read_listed: bool,
        /// The method of an update.
        update_verb: Verb,
        /// Whether the resource can be updated at all.
        update: bool,
        /// The media type, if an update is a JSON patch.
        json_patch: String,
        /// Whether a JSON patch sets fields with `replace`, and not with `add`.
        patch_replaces: bool,
        /// Whether an update is a merge patch.
        merge_patch: bool,
        /// Fields that every update has to hold.
        update_repeats: Vec<String>,
        /// The microversion to ask for.
        microversion: String,
        /// The oldest microversion that will do, on a cloud that lacks that one.
        oldest_microversion: String,
        /// Fields that the oldest microversion lacks, each with the first that has it.
        fields_since: IndexMap<String, String>,
        /// How a listing leads to its next page.
        paging: Paging,
        /// What shows whether a page is the last.
        paging_end: PagingEnd,
        /// The reply's fields that list the resources which a delete would take with it.
        cascades_to: Vec<String>,
        /// The listings of further such resources, by what a message calls one of them.
        children: IndexMap<String, Children>,
        /// The field that holds the user, if each user has resources of their own.
        user_field: String,
        /// The field that holds the project, if a create that leaves it out gets the credentials' one.
        project_field: String,
        /// The field without which `--adopt-by-name` adopts nothing.
        adoptable_by: String,
        /// How tags are written.
        tags: Tags,
        /// The fields that each part of the API really has.
        fields: ApiFields,
    }
}

/// Dotted paths, each with the text that it must lead to.
pub type Pattern = IndexMap<String, String>;

/// A listing of the resources that a delete would take with it. As a value of the query or of a
/// pattern, `{id}` is the parent's ID, and any other `{field}` is that field of the parent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Children {
    /// The path of the listing.
    pub path: String,
    /// Where the items are in its reply.
    pub reply: Place,
    /// Its query.
    #[serde(default)]
    pub query: IndexMap<String, String>,
    /// What a message names an item by, if not `id`.
    pub id_field: Option<String>,
    /// How it leads to its next page, if not as the kind's own listing does.
    pub paging: Option<Paging>,
    /// What an item must have in order to count.
    #[serde(default)]
    pub only: Pattern,
    /// The items that do not count.
    #[serde(default)]
    pub except: Vec<Pattern>,
    /// The parents under which nothing counts.
    #[serde(default)]
    pub unless: Pattern,
}

/// All the fields of some parts of an API. Those that the description lacks are strings until
/// their own settings say otherwise. `outer.inner` and `outer[].inner` list nested ones.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ApiFields {
    /// The body of a create.
    pub create: Option<Vec<String>>,
    /// The body of an update.
    pub update: Option<Vec<String>>,
    /// A reply.
    pub response: Option<Vec<String>>,
    /// A listing's query.
    pub filter: Option<Vec<String>>,
    /// What only the spec has.
    pub spec: Option<Vec<String>>,
}

/// How a listing leads to its next page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "style", deny_unknown_fields, rename_all = "kebab-case")]
pub enum Paging {
    /// It does not.
    None,
    /// By a link in the reply, wherever OpenStack's services put one.
    Marker,
    /// By a `Link` header.
    LinkHeader,
    /// By a link in the reply.
    NextLink {
        /// The dotted path of the link.
        field: String,
    },
    /// By a value of the reply, which is sent back.
    Cursor {
        /// The query parameter that takes it.
        parameter: String,
        /// Its dotted path in the reply. `[].id` is the `id` of the last item.
        field: String,
    },
    /// By number.
    Page {
        /// The query parameter that takes it.
        parameter: String,
        /// The first page's number.
        first: u8,
    },
    /// By the number of items to skip.
    Offset {
        /// The query parameter that takes it.
        parameter: String,
    },
}

/// What shows whether a page is the last. Fields are dotted paths in the reply.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum PagingEnd {
    /// A field that is false, 0, null or empty on the last page.
    More(String),
    /// A field that has the number of pages.
    Pages(String),
    /// A field that has the number of items.
    Total(String),
    /// The most items that a page has.
    Size(NonZeroU32),
}

/// How tags are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Tags {
    /// In the bodies of create and update.
    Body,
    /// With `PUT <item>/tags`.
    Endpoint,
}
