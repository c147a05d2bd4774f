//! Where a sort of resource lives in an API, and how its bodies are wrapped.

use super::children::Children;
use super::habits::Habits;
use super::kubernetes::ObjectType;
use super::microversions::Fallback;
use super::operation::Operations;
use super::paging::Paging;
use super::shorthand::Shorthand;
use crate::cloud::Service;
use crate::secrecy::Secrecy;

/// How to call one REST collection.
///
/// Paths are relative to the service's versioned root. `{id}` stands for the resource's ID, and
/// any other `{name}` for the ID of a parent. The builders for paths, verbs and envelopes are a short
/// way to give the usual [`Operations`]; [`Self::operations`] states any others.
///
/// ```
/// use orc_runtime::{Collection, Service, Verb};
///
/// const SHOP: Service = Service { name: "shop", types: &["shop"], version: "v1" };
/// const ITEMS: Collection = Collection::new(SHOP, "shelves/{shelf_id}/items")
///     .envelope("item")
///     .list_key("items")
///     .update_verb(Verb::Patch);
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Collection {
    pub(crate) service: Service,
    pub(crate) path: &'static str,
    pub(crate) shorthand: Shorthand,
    pub(super) stated: Option<&'static Operations>,
    pub(crate) kubernetes: Option<ObjectType>,
    pub(crate) path_fields: &'static [(&'static str, &'static str)],
    pub(crate) id_field: &'static str,
    pub(crate) update_format: UpdateFormat,
    pub(super) patch_replaces: bool,
    pub(crate) read_after_create: bool,
    pub(crate) read_listed: bool,
    pub(crate) update_echoes: &'static [(&'static str, &'static str)],
    pub(crate) beside_envelope: &'static [&'static str],
    pub(crate) adoptable_by: Option<&'static str>,
    pub(crate) adoption_lists: &'static [&'static str],
    pub(crate) update_repeats: &'static [&'static str],
    pub(crate) microversion: Option<&'static str>,
    pub(super) fallback: Fallback,
    pub(crate) paging: Paging,
    pub(crate) project_field: Option<&'static str>,
    pub(crate) user_in_status: Option<&'static str>,
    pub(crate) cascades_to: &'static [&'static str],
    pub(crate) children: &'static [Children],
    pub(crate) secrecy: Secrecy,
    pub(crate) habits: Habits,
}

/// The HTTP method of an update.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    /// `POST`
    Post,
    /// `PUT`
    Put,
    /// `PATCH`
    Patch,
}

/// How an update lists its changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UpdateFormat {
    /// An object of the fields that change, as plain JSON.
    Fields,
    /// The same object, as `application/merge-patch+json`.
    MergePatch,
    /// An RFC 6902 list of operations, with this media type.
    JsonPatch(&'static str),
}

impl Collection {
    /// A collection that takes `POST` and lists on `path`, and `GET`, `PUT` and `DELETE` on
    /// `<path>/{id}`. Its bodies are not wrapped, and the ID is in the field `id`.
    pub const fn new(service: Service, path: &'static str) -> Self {
        Self {
            service,
            path,
            shorthand: Shorthand::USUAL,
            stated: None,
            kubernetes: None,
            path_fields: &[],
            id_field: "id",
            update_format: UpdateFormat::Fields,
            patch_replaces: false,
            read_after_create: false,
            read_listed: false,
            update_echoes: &[],
            beside_envelope: &[],
            adoptable_by: None,
            adoption_lists: &[],
            update_repeats: &[],
            microversion: None,
            fallback: Fallback::NONE,
            paging: Paging::Marker,
            project_field: None,
            user_in_status: None,
            cascades_to: &[],
            children: &[],
            secrecy: Secrecy::NONE,
            habits: Habits::USUAL,
        }
    }

    /// The resources called `plural` that a [client crate](crate::client) reaches. Of the other
    /// builders, only those that name fields apply.
    ///
    /// Unless it `allows_duplicates`, no create is sent while a lookalike exists.
    pub const fn of_client(plural: &'static str, allows_duplicates: bool) -> Self {
        let service = Service {
            name: plural,
            types: &[],
            version: "",
        };
        let mut collection = Self::new(service, plural);
        collection.shorthand.may_overwrite = !allows_duplicates;
        collection
    }

    /// The API's calls, in place of those that the other builders would give.
    pub const fn operations(mut self, operations: &'static Operations) -> Self {
        self.stated = Some(operations);
        self
    }

    /// The key that wraps one resource, in requests and in replies.
    pub const fn envelope(mut self, key: &'static str) -> Self {
        self.shorthand.envelope = key;
        self
    }

    /// Only replies have the envelope.
    pub const fn bare_requests(mut self) -> Self {
        self.shorthand.bare_requests = true;
        self
    }

    /// The resources are Kubernetes-style objects, with their input under `spec`.
    pub const fn kubernetes(mut self, api_version: &'static str, kind: &'static str) -> Self {
        self.kubernetes = Some(ObjectType { api_version, kind });
        self
    }

    /// Path parameters that no other object gives, each with the field of the spec or filter that does.
    pub const fn path_fields(mut self, fields: &'static [(&'static str, &'static str)]) -> Self {
        self.path_fields = fields;
        self
    }

    /// The key that holds the items of a list. Without one, a list is a bare array.
    pub const fn list_key(mut self, key: &'static str) -> Self {
        self.shorthand.list_key = key;
        self
    }

    /// A list is an object that has each item under its ID.
    pub const fn list_by_id(mut self) -> Self {
        self.shorthand.list_by_id = true;
        self
    }

    /// The key that wraps each item of a list.
    pub const fn list_item_envelope(mut self, key: &'static str) -> Self {
        self.shorthand.list_item_envelope = key;
        self
    }

    /// The path of one resource.
    pub const fn item_path(mut self, path: &'static str) -> Self {
        self.shorthand.item_path = Some(path);
        self
    }

    /// The path that lists whole resources.
    pub const fn list_path(mut self, path: &'static str) -> Self {
        self.shorthand.list_path = Some(path);
        self
    }

    /// The field that holds the ID. Dots lead into nested objects.
    pub const fn id_field(mut self, field: &'static str) -> Self {
        self.id_field = field;
        self
    }

    /// The method of an update.
    pub const fn update_verb(mut self, verb: Verb) -> Self {
        self.shorthand.update_verb = verb;
        self
    }

    /// The body of an update.
    pub const fn update_format(mut self, format: UpdateFormat) -> Self {
        self.update_format = format;
        self
    }

    /// A JSON patch sets fields with `replace`, for an API that refuses to `add` one that has a value.
    pub const fn patch_replaces(mut self) -> Self {
        self.patch_replaces = true;
        self
    }

    /// Creates with `PUT` on the item path. The ID moves there from the body's ID field.
    pub const fn create_by_put(mut self) -> Self {
        self.shorthand.create_by_put = true;
        self
    }

    /// A create takes and returns a list, under the key of a listing.
    pub const fn create_in_list(mut self) -> Self {
        self.shorthand.create_in_list = true;
        self
    }

    /// Fields of a create that go beside the envelope, and not in it.
    pub const fn beside_envelope(mut self, fields: &'static [&'static str]) -> Self {
        self.beside_envelope = fields;
        self
    }

    /// `--adopt-by-name` adopts nothing for a spec that leaves this field out.
    pub const fn adoptable_by(mut self, field: &'static str) -> Self {
        self.adoptable_by = Some(field);
        self
    }

    /// `--adopt-by-name` adopts only a resource that has every item of these lists of the spec.
    pub const fn adoption_lists(mut self, fields: &'static [&'static str]) -> Self {
        self.adoption_lists = fields;
        self
    }

    /// The reply to a create is only a summary, so the resource is read afterwards.
    pub const fn read_after_create(mut self) -> Self {
        self.read_after_create = true;
        self
    }

    /// An item's own path does not give the item, so it is looked for in the listing.
    pub const fn read_by_list(mut self) -> Self {
        self.shorthand.read_by_list = true;
        self
    }

    /// Query parameters without which a listing leaves resources out. A search may override them.
    pub const fn list_query(mut self, query: &'static [(&'static str, &'static str)]) -> Self {
        self.shorthand.list_query = query;
        self
    }

    /// Fields that every update has to hold. Those that do not change are sent as they are.
    pub const fn update_repeats(mut self, fields: &'static [&'static str]) -> Self {
        self.update_repeats = fields;
        self
    }

    /// Like [`Self::update_repeats`], for fields that a resource has at another, dotted, path.
    pub const fn update_echoes(mut self, fields: &'static [(&'static str, &'static str)]) -> Self {
        self.update_echoes = fields;
        self
    }

    /// A listing has only summaries, so a search reads each of its items.
    pub const fn read_listed(mut self) -> Self {
        self.read_listed = true;
        self
    }

    /// The microversion that every call asks for.
    pub const fn microversion(mut self, version: &'static str) -> Self {
        self.microversion = Some(version);
        self
    }

    /// A cloud that lacks the [microversion](Self::microversion) is asked for its highest, if that
    /// is at least `version`.
    pub const fn oldest_microversion(mut self, version: &'static str) -> Self {
        self.fallback.oldest = Some(version);
        self
    }

    /// Fields that the [oldest microversion](Self::oldest_microversion) lacks, each with the first
    /// that has it. A request with such a field is not sent to a cloud that is older.
    pub const fn fields_since(mut self, fields: &'static [(&'static str, &'static str)]) -> Self {
        self.fallback.fields = fields;
        self
    }

    /// How a list leads to its next page.
    pub const fn paging(mut self, paging: Paging) -> Self {
        self.paging = paging;
        self
    }

    /// The field that holds a resource's project, where that is the login's unless the request
    /// names another. A lookalike in any other project is then never taken for ours.
    ///
    /// If a request can name a project, the actuator's `lookalikes` has to search by this field.
    pub const fn project_field(mut self, field: &'static str) -> Self {
        self.project_field = Some(field);
        self
    }

    /// Each user has resources of their own, so an ID means another resource for another user.
    /// `field` is where `status.resource` shows the user.
    pub const fn per_user(mut self, field: &'static str) -> Self {
        self.user_in_status = Some(field);
        self
    }

    /// The fields that name the children which the service would delete along with a resource.
    /// No delete is sent while there are any: ours have gone by then, so they are someone else's.
    pub const fn cascades_to(mut self, fields: &'static [&'static str]) -> Self {
        self.cascades_to = fields;
        self
    }

    /// Like [`Self::cascades_to`], for children that only a listing shows.
    pub const fn children(mut self, listings: &'static [Children]) -> Self {
        self.children = listings;
        self
    }

    /// The service that has the collection.
    pub const fn service(&self) -> &Service {
        &self.service
    }
}
