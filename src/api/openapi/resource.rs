//! Describes one collection as a [`Resource`].

use heck::ToSnakeCase;

use super::body::{self, Listing};
use super::microversion::Microversion;
use super::routes::{Collection, Create, Endpoint};
use super::schema::Expander;
use crate::api::{Fields, Operation, Resource, Schema, Type, Verb};
use crate::problem::Problem;

/// Query parameters that page, sort or trim a listing, in snake case.
const NOT_FILTERS: &[&str] = &[
    "continue",
    "cursor",
    "ending_before",
    "fields",
    "limit",
    "marker",
    "next_token",
    "offset",
    "order",
    "order_by",
    "ordering",
    "page",
    "page_number",
    "page_reverse",
    "page_size",
    "page_token",
    "per_page",
    "sort",
    "sort_by",
    "sort_dir",
    "sort_direction",
    "sort_key",
    "sort_order",
    "starting_after",
    "with_count",
];

/// What an endpoint that writes is sent.
struct Request<'d> {
    verb: Verb,
    /// `None` if it takes no body.
    media_type: Option<&'d str>,
    body: Schema,
    microversion: Option<Microversion>,
}

pub fn describe<'d>(
    collection: &Collection<'d>,
    expander: &mut Expander<'d>,
) -> Result<Resource, Problem> {
    let (verb, creator) = match collection.create {
        Create::Post(endpoint) => (Verb::Post, endpoint),
        Create::Put(endpoint) => (Verb::Put, endpoint),
    };
    let create = Request::read(verb, creator, expander)?;
    let update = update_request(collection, expander)?;
    let read = reply(collection.get, expander)?;
    let created = reply(creator, expander)?;
    let envelope = body::envelope(&[&read, &created], &create.body);

    let mut response = body::unwrap(&read, envelope);
    let listing = listing(collection, &response, expander)?;
    if response.is_empty() {
        response =
            if listing.item.is_empty() { body::unwrap(&created, envelope) } else { listing.item };
    }

    let needed =
        [create.microversion, collection.get.microversion(), collection.list.microversion()];
    let microversion =
        needed.into_iter().chain(update.iter().map(|update| update.microversion)).max();
    let fields = body::unwrap(&create.body, envelope);
    let path = collection.path();
    Ok(Resource {
        spec_only: Fields::new(),
        item_path: collection.item_path(),
        list_path: collection.detail.map(|_| format!("{}/detail", path.trim_end_matches('/'))),
        path,
        envelope: envelope.map(str::to_owned),
        list_key: listing.key,
        list_item_envelope: listing.item_envelope,
        id_field: id_field(collection, &response, expander)?,
        microversion: microversion
            .flatten()
            .filter(|version| !version.is_base())
            .map(|version| version.to_string()),
        tags_endpoint: collection.tags,
        update: update.map(|update| update.into_update(envelope, &fields)),
        create: Operation { verb, json_patch: None, fields },
        response,
        filters: filters(collection, expander)?,
    })
}

impl<'d> Request<'d> {
    fn read(
        verb: Verb,
        endpoint: Endpoint<'d>,
        expander: &mut Expander<'d>,
    ) -> Result<Self, Problem> {
        let content = endpoint.request()?;
        let (body, version) = match content {
            Some(content) => expander.request(content.schema)?,
            None => Default::default(),
        };
        let media_type = content.map(|content| content.media_type);
        Ok(Self { verb, media_type, body, microversion: version.max(endpoint.microversion()) })
    }

    fn into_update(self, envelope: Option<&str>, created: &Fields) -> Operation {
        let is_patch = |media_type: &&str| {
            media_type.contains("json-patch") || body::is_json_patch(&self.body)
        };
        let json_patch = self.media_type.filter(is_patch).map(str::to_owned);
        let fields = if json_patch.is_some() {
            // A patch's schema names no fields, so any that a client can set is a candidate.
            let writable = created.iter().filter(|(_, field)| !field.read_only);
            writable
                .map(|(name, field)| (name.clone(), Schema { required: false, ..field.clone() }))
                .collect()
        } else {
            body::unwrap(&self.body, envelope)
        };
        Operation { verb: self.verb, json_patch, fields }
    }
}

fn update_request<'d>(
    collection: &Collection<'d>,
    expander: &mut Expander<'d>,
) -> Result<Option<Request<'d>>, Problem> {
    if let Some(patch) = collection.patch {
        return Request::read(Verb::Patch, patch, expander).map(Some);
    }
    let put = collection.put.map(|put| Request::read(Verb::Put, put, expander)).transpose()?;
    // A PUT that creates and has no body links two things, and leaves nothing to change.
    Ok(put.filter(|put| put.media_type.is_some() || matches!(collection.create, Create::Post(_))))
}

fn reply<'d>(endpoint: Endpoint<'d>, expander: &mut Expander<'d>) -> Result<Schema, Problem> {
    endpoint
        .reply()?
        .map_or_else(|| Ok(Schema::default()), |content| expander.reply(content.schema))
}

fn listing<'d>(
    collection: &Collection<'d>,
    item: &Fields,
    expander: &mut Expander<'d>,
) -> Result<Listing, Problem> {
    for endpoint in collection.detail.into_iter().chain([collection.list]) {
        if let Some(listing) = body::listing(&reply(endpoint, expander)?, item) {
            return Ok(listing);
        }
    }
    Ok(Listing::default())
}

fn filters<'d>(
    collection: &Collection<'d>,
    expander: &mut Expander<'d>,
) -> Result<Fields, Problem> {
    let mut filters = Fields::new();
    for endpoint in collection.detail.into_iter().chain([collection.list]) {
        for (name, node) in endpoint.parameters("query")? {
            if !NOT_FILTERS.contains(&name.to_snake_case().as_str()) {
                filters.insert(name.to_owned(), expander.parameter(node)?);
            }
        }
        if !filters.is_empty() {
            break;
        }
    }
    Ok(filters)
}

/// The field that the item path's parameter is named after, unless their types differ.
fn id_field<'d>(
    collection: &Collection<'d>,
    item: &Fields,
    expander: &mut Expander<'d>,
) -> Result<Option<String>, Problem> {
    let name = collection.id_parameter();
    let words = name.to_snake_case();
    let last_word = words.rsplit('_').next().unwrap_or_default();
    // `{toy_id}` is a toy's `id` even if it has a `toy_id`, which would be another toy's.
    let candidates = if last_word == "id" { [last_word, name] } else { [name, last_word] };
    let Some((found, field)) = candidates.into_iter().find_map(|name| item.get_key_value(name))
    else {
        return Ok(None);
    };
    let ty = match collection.get.parameters("path")?.get(name) {
        Some(node) => expander.parameter(node)?.ty,
        None => Type::Any,
    };
    let agree = ty == field.ty || ty == Type::Any || field.ty == Type::Any;
    Ok(agree.then(|| found.clone()))
}
