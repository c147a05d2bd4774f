//! Describes one plain collection as a [`Resource`].

use heck::ToSnakeCase;
use indexmap::IndexSet;

use super::body::{self, Listing};
use super::endpoint::Endpoint;
use super::microversion::Microversion;
use super::routes::Collection;
use super::schema::Expander;
use crate::problem::Problem;
use crate::stages::api::{Clues, Fields, Operation, Resource, Schema, Type, Verb};
use crate::stages::config::Method;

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
    collection: &Collection<Endpoint<'d>>,
    expander: &mut Expander<'d>,
) -> Result<Resource, Problem> {
    let creator = collection.create;
    let verb = if creator.method == Method::Put { Verb::Put } else { Verb::Post };
    let create = Request::read(verb, creator, expander)?;
    let update = update_request(collection, expander)?;
    let read = reply(collection.get, expander)?;
    let created = reply(creator, expander)?;
    let envelope = body::envelope(&[&read, &created], &create.body);

    let mut response = body::unwrap(&read, envelope);
    let listing = listing(collection, &response, expander)?;
    let made = body::unwrap(&created, envelope);
    if response.is_empty() {
        response = if listing.item.is_empty() { made.clone() } else { listing.item.clone() };
    }

    let needed =
        [create.microversion, collection.get.microversion(), collection.list.microversion()];
    let microversion =
        needed.into_iter().chain(update.iter().map(|update| update.microversion)).max();
    let fields = body::unwrap(&create.body, envelope);
    let path = collection.path();
    let if_bare = |body: &Schema| match body::unwrap(body, envelope).is_empty() {
        true => body::unwrap(body, None),
        false => Fields::new(),
    };
    let item = envelope.and_then(|key| read.fields()?.get(key)).unwrap_or(&read);
    let clues = Clues {
        schema_name: schema_name(collection.get, envelope)?,
        description: item.description.clone(),
        id_parameter: collection.id_parameter().to_owned(),
        id_type: id_type(collection, expander)?,
        bare_create: if_bare(&create.body),
        bare_update: update.as_ref().map(|update| if_bare(&update.body)).unwrap_or_default(),
        opaque_create: verb == Verb::Post
            && creator.takes_body()?
            && body::unwrap(&create.body, None).is_empty(),
        created: made,
        listed: listing.is_found.then_some(listing.item),
        required_headers: required("header", collection.endpoints())?,
        required_query: required("query", collection.endpoints().skip(1))?,
        merge_patch: update
            .as_ref()
            .and_then(|update| update.media_type)
            .is_some_and(|it| it.starts_with("application/merge-patch")),
        list_parameters: parameters(collection.list, expander)?,
        list_extras: listing.extras,
        link_header: collection.list.has_header("link")?,
        object_type: collection.get.object_type(),
    };
    Ok(Resource {
        spec_only: Fields::new(),
        item_path: collection.item_path(),
        list_path: collection.detail.map(|_| format!("{}/detail", path.trim_end_matches('/'))),
        path,
        envelope: envelope.map(str::to_owned),
        list_key: listing.key,
        list_item_envelope: listing.item_envelope,
        id_field: clues.id_field(&response),
        microversion: microversion
            .flatten()
            .filter(|version| !version.is_base())
            .map(|version| version.to_string()),
        tags_endpoint: collection.tags,
        update: update.map(|update| update.into_update(envelope, &fields)),
        create: Operation { verb, json_patch: None, fields },
        response,
        filters: filters(collection, expander)?,
        clues,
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
        let is_patch =
            |media_type: &&str| media_type.contains("json-patch") || self.body.is_json_patch();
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
    collection: &Collection<Endpoint<'d>>,
    expander: &mut Expander<'d>,
) -> Result<Option<Request<'d>>, Problem> {
    if let Some(patch) = collection.patch {
        return Request::read(Verb::Patch, patch, expander).map(Some);
    }
    let put = collection.put.map(|put| Request::read(Verb::Put, put, expander)).transpose()?;
    // A PUT that creates and has no body links two things, and leaves nothing to change.
    Ok(put.filter(|put| put.media_type.is_some() || collection.create.method == Method::Post))
}

fn reply<'d>(endpoint: Endpoint<'d>, expander: &mut Expander<'d>) -> Result<Schema, Problem> {
    endpoint
        .reply()?
        .map_or_else(|| Ok(Schema::default()), |content| expander.reply(content.schema))
}

fn listing<'d>(
    collection: &Collection<Endpoint<'d>>,
    item: &Fields,
    expander: &mut Expander<'d>,
) -> Result<Listing, Problem> {
    let mut extras = Fields::new();
    for endpoint in collection.detail.into_iter().chain([collection.list]) {
        let reply = reply(endpoint, expander)?;
        if let Some(listing) = body::listing(&reply, item) {
            return Ok(listing);
        }
        extras = body::unwrap(&reply, None);
    }
    Ok(Listing { extras, ..Listing::default() })
}

fn filters<'d>(
    collection: &Collection<Endpoint<'d>>,
    expander: &mut Expander<'d>,
) -> Result<Fields, Problem> {
    for endpoint in collection.detail.into_iter().chain([collection.list]) {
        let filters = selecting(parameters(endpoint, expander)?);
        if !filters.is_empty() {
            return Ok(filters);
        }
    }
    Ok(Fields::new())
}

/// Those of a listing's `parameters` that select items.
pub fn selecting(mut parameters: Fields) -> Fields {
    parameters.retain(|name, _| !NOT_FILTERS.contains(&name.to_snake_case().as_str()));
    parameters
}

pub fn parameters<'d>(
    endpoint: Endpoint<'d>,
    expander: &mut Expander<'d>,
) -> Result<Fields, Problem> {
    let found = endpoint.parameters("query")?.into_iter();
    found.map(|(name, node)| Ok((name.to_owned(), expander.parameter(node)?))).collect()
}

/// The parameters in `place` that one of `endpoints` cannot do without.
pub fn required<'d>(
    place: &str,
    endpoints: impl Iterator<Item = Endpoint<'d>>,
) -> Result<Vec<String>, Problem> {
    let mut names = IndexSet::new();
    for endpoint in endpoints {
        let found = endpoint.parameters(place)?.into_iter();
        names.extend(
            found.filter(|(_, node)| node["required"] == true).map(|(name, _)| name.to_owned()),
        );
    }
    Ok(names.into_iter().collect())
}

/// The last word of the name of the schema that a read returns. That of a wrapper says too little.
pub fn schema_name(get: Endpoint<'_>, envelope: Option<&str>) -> Result<Option<String>, Problem> {
    let reference = get.reply()?.and_then(|content| {
        envelope.map_or(content.schema, |key| &content.schema["properties"][key])["$ref"].as_str()
    });
    Ok(reference.and_then(|it| it.rsplit(['/', '.']).next()).map(str::to_owned))
}

fn id_type<'d>(
    collection: &Collection<Endpoint<'d>>,
    expander: &mut Expander<'d>,
) -> Result<Type, Problem> {
    match collection.get.parameters("path")?.get(collection.id_parameter()) {
        Some(node) => Ok(expander.parameter(node)?.ty),
        None => Ok(Type::Any),
    }
}
