//! How a kind's API is called.

use serde::Serialize;

use super::Operations;
use crate::stages::api::{ObjectType, Verb};
use crate::stages::catalog::Service;
use crate::stages::config::{ApiSettings, Paging, PagingEnd, Pattern};

/// How a kind's API is called. Paths are relative to the service's versioned root.
#[derive(Debug, Clone, Serialize)]
pub struct Collection {
    /// The service's name.
    pub client: String,
    /// The project that implements the service.
    pub project: String,
    /// The types under which Keystone's catalog may list the service.
    pub service_types: Vec<String>,
    /// The path segment of the service's major version.
    pub service_version: String,
    /// The collection's path.
    pub path: String,
    /// An item's path.
    pub item_path: String,
    /// Where items are listed.
    pub list_path: String,
    /// The parameters of paths and queries that hold the parents' IDs.
    pub parents: Vec<String>,
    /// The key that wraps one item.
    pub envelope: Option<String>,
    /// Whether only replies have the envelope.
    pub bare_requests: bool,
    /// What its items are, in a Kubernetes-style API.
    pub object_type: Option<ObjectType>,
    /// The path parameters that no other object gives, each with the spec's field that does.
    pub path_fields: Vec<(String, String)>,
    /// Whether an update is a merge patch.
    pub merge_patch: bool,
    /// The key that holds a listing's items.
    pub list_key: Option<String>,
    /// Whether a listing is an object that has each item under its ID.
    pub list_by_id: bool,
    /// The key that wraps each item of a listing.
    pub list_item_envelope: Option<String>,
    /// The reply's field that goes into `{id}`.
    pub id_field: String,
    /// The method of a create.
    pub create_verb: Verb,
    /// Whether a create takes and returns a list.
    pub create_in_list: bool,
    /// Fields of a create that go beside the envelope.
    pub beside_envelope: Vec<String>,
    /// Whether the reply to a create is only a summary.
    pub read_after_create: bool,
    /// Whether an item can be read only from the listing.
    pub read_by_list: bool,
    /// Query parameters without which a listing leaves resources out.
    pub list_query: Vec<(String, String)>,
    /// Fields that every update has to hold.
    pub update_repeats: Vec<String>,
    /// Such fields that replies have inside another, each with its place there.
    pub update_echoes: Vec<(String, String)>,
    /// Whether a listing has only summaries, so that each item has to be read.
    pub read_listed: bool,
    /// The field without which nothing is adopted.
    pub adoptable_by: Option<String>,
    /// The spec's lists whose items a resource must have in order to be adopted.
    pub adoption_lists: Vec<String>,
    /// The method of an update.
    pub update_verb: Verb,
    /// The media type, if an update is a JSON patch.
    pub json_patch: Option<String>,
    /// The microversion to ask for.
    pub microversion: Option<String>,
    /// How a listing leads to its next page.
    pub paging: Paging,
    /// The reply's fields that list the resources which a delete would take with it.
    pub cascades_to: Vec<String>,
    /// The field that holds the project, if a create that leaves it out gets the credentials' one.
    pub project_field: Option<String>,
    /// What the server needs beyond that.
    #[serde(flatten)]
    pub quirks: Quirks,
    /// Its calls, if settings state any. They then replace the paths, verbs and envelopes above.
    #[serde(skip)]
    pub stated: Option<Operations>,
}

/// The ways of a server that follow from settings alone, whatever the resource's description says.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Quirks {
    /// Whether a JSON patch sets fields with `replace`.
    pub patch_replaces: bool,
    /// The oldest microversion that will do.
    pub oldest_microversion: Option<String>,
    /// Fields that it lacks, each with the first microversion that has it.
    pub fields_since: Vec<(String, String)>,
    /// The listings of what a delete would take with it.
    pub children: Vec<Children>,
    /// The field that holds the user, if each user has resources of their own.
    pub user_field: Option<String>,
    /// The key of an object in replies whose fields count as the resource's own.
    pub lift: Option<String>,
    /// Whether a read may leave the ID out.
    pub replies_lack_id: bool,
    /// Whether an empty listing may lack the key of its items.
    pub list_key_optional: bool,
    /// The fields that every update has as the spec has them, each with its path there.
    pub update_resends: Vec<(String, String)>,
    /// What shows whether a page is the last.
    pub paging_end: Option<PagingEnd>,
}

/// A listing of what a delete would take with it, as [its setting](crate::stages::config::Children)
/// describes it.
#[derive(Debug, Clone, Serialize)]
pub struct Children {
    /// What a message calls one item.
    pub noun: String,
    /// The path of the listing.
    pub path: String,
    /// Where the items are in its reply.
    pub reply: String,
    /// Its query.
    pub query: Vec<(String, String)>,
    /// What a message names an item by, if not `id`.
    pub id_field: Option<String>,
    /// How it leads to its next page, if not as the kind's own listing does.
    pub paging: Option<Paging>,
    /// What an item must have in order to count.
    pub only: Vec<(String, String)>,
    /// The items that do not count.
    pub except: Vec<Vec<(String, String)>>,
    /// The parents under which nothing counts.
    pub unless: Vec<(String, String)>,
}

impl Quirks {
    /// Those that `api` states for a resource of `service`.
    pub fn new(api: &ApiSettings, service: &Service) -> Self {
        let pairs = |pattern: &Pattern| pattern.clone().into_iter().collect();
        let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let children = api.children.iter().flatten().map(|(noun, listing)| Children {
            noun: noun.clone(),
            path: service.relative(&listing.path),
            reply: listing.reply.to_string(),
            query: pairs(&listing.query),
            id_field: given(&listing.id_field),
            paging: listing.paging.clone(),
            only: pairs(&listing.only),
            except: listing.except.iter().map(pairs).collect(),
            unless: pairs(&listing.unless),
        });
        Self {
            patch_replaces: api.patch_replaces == Some(true),
            oldest_microversion: given(&api.oldest_microversion),
            fields_since: api.fields_since.as_ref().map(pairs).unwrap_or_default(),
            children: children.collect(),
            user_field: given(&api.user_field),
            list_key_optional: api.list_key_optional == Some(true),
            update_resends: Vec::new(),
            paging_end: api.paging_end.clone(),
            lift: given(&api.lift),
            replies_lack_id: api.replies_lack_id == Some(true),
        }
    }
}
