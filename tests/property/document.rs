//! Random OpenAPI documents, whose resources have the shapes that real APIs give theirs.

use fastrand::Rng;
use heck::ToSnakeCase;
use serde_json::{Map, Value, json};

use crate::schema;
use crate::words::{self, one_in, pick};

pub fn random(random: &mut Rng) -> Value {
    let count = random.usize(1..=3);
    let mut names: Vec<&str> = Vec::new();
    // Neighbours in the list are the likeliest to clash, and the first few are what fields refer to.
    let start = if random.bool() { 0 } else { random.usize(..words::KINDS.len() - count) };
    names.extend(&words::KINDS[start..start + count]);
    let (mut paths, mut schemas) = (Map::new(), Map::new());
    let mut parent = String::new();
    for name in &names {
        let resource = Resource::new(random, name, &names);
        let above = match random.u32(..6) {
            0 | 1 => parent.as_str(),
            2 => "/accounts/{account}",
            _ => "",
        };
        parent = resource.add_paths(random, above, &mut paths);
        schemas.insert((*name).to_owned(), resource.shown);
    }
    json!({
        "openapi": "3.0.3",
        "info": { "title": "Random", "version": "1" },
        "paths": paths,
        "components": { "schemas": schemas },
    })
}

struct Resource<'a> {
    name: &'a str,
    /// The field that goes into its path.
    id: &'a str,
    shown: Value,
    created: Value,
    updated: Value,
    envelope: Option<String>,
}

impl<'a> Resource<'a> {
    fn new(random: &mut Rng, name: &'a str, named: &[&str]) -> Self {
        let mut shown = schema::object(random, named, 0);
        shown["description"] = words::text(random).into();
        let id = pick(random, &["id", "id", "id", "uuid", "name", "slug"]);
        if id == "name" || !one_in(random, 4) {
            shown["properties"]["name"] = schema::string(random);
        }
        if ["name", "slug"].contains(&id) {
            shown["properties"][id] = schema::string(random);
            shown["required"].as_array_mut().unwrap().push(id.into());
        } else {
            let ty = pick(random, &["string", "string", "integer"]);
            shown["properties"][id] = json!({ "type": ty, "readOnly": !one_in(random, 5) });
        }
        if one_in(random, 3) {
            let states = ["pending", "active", "error", "deleted"];
            shown["properties"][pick(random, &["status", "state"])] =
                json!({ "type": "string", "enum": states, "readOnly": !one_in(random, 3) });
        }
        if one_in(random, 5) {
            shown["properties"]["version"] =
                json!({ "type": "integer", "readOnly": random.bool() });
        }
        let mut request = || match random.bool() {
            true => schema::reference(name),
            false => varied(random, &shown, named),
        };
        let (created, updated) = (request(), request());
        let envelope =
            pick(random, &[None, None, Some("data"), Some(name)]).map(|it| it.to_snake_case());
        Self { name, id, shown, created, updated, envelope }
    }

    /// Returns the path of an item.
    fn add_paths(&self, random: &mut Rng, above: &str, paths: &mut Map<String, Value>) -> String {
        let word = self.name.to_snake_case();
        let collection = format!("{above}/{word}s");
        let parameter = if self.id == "id" || above.contains(self.id) {
            format!("{word}_{}", self.id)
        } else {
            self.id.to_owned()
        };
        let item = format!("{collection}/{{{parameter}}}");
        let media = pick(random, &[JSON, JSON, JSON, JSON, "application/x-www-form-urlencoded"]);
        let read = json!({ "responses": { "200": body(JSON, self.wrapped(&schema::reference(self.name))) } });
        let write = |media, fields| {
            let request = if media == JSON { self.wrapped(fields) } else { fields.clone() };
            json!({ "requestBody": body(media, request), "responses": read["responses"] })
        };
        let (mut on_collection, mut on_item) =
            (json!({}), json!({ "delete": { "responses": { "204": {} } } }));
        let shape = random.u32(..12);
        if shape == 0 {
            let singleton = json!({ "get": read, "put": write(media, &self.updated), "delete": on_item["delete"] });
            paths.insert(format!("{above}/{word}"), singleton);
            return above.to_owned();
        }
        if shape != 1 {
            on_item["get"] = read.clone();
        }
        if shape != 2 {
            on_collection["get"] = self.list(random);
        }
        match random.u32(..5) {
            0 => {}
            1 => on_item["put"] = write(media, &self.updated),
            2 => on_item["patch"] = write("application/merge-patch+json", &self.updated),
            _ => on_item["patch"] = write(media, &self.updated),
        }
        if shape == 3 && self.id != "id" {
            on_item[pick(random, &["put", "post"])] = write(media, &self.created);
        } else {
            on_collection["post"] = write(media, &self.created);
        }
        if self.shown["properties"].get("version").is_some() {
            let version = json!([{ "name": "version", "in": "query", "required": true }]);
            let writes =
                on_item.as_object_mut().unwrap().iter_mut().filter(|(verb, _)| *verb != "get");
            writes.filter(|_| random.bool()).for_each(|(_, it)| it["parameters"] = version.clone());
        }
        let ending = pick(random, &["", "", "", "", "/", ".json"]);
        paths.insert(format!("{collection}{ending}"), on_collection);
        paths.insert(format!("{item}{ending}"), on_item);
        item
    }

    fn list(&self, random: &mut Rng) -> Value {
        let mut reply = json!({ "type": "array", "items": schema::reference(self.name) });
        if random.bool() {
            reply =
                json!({ "properties": { "results": reply, "next_cursor": { "type": "string" } } });
        }
        let paging = pick(
            random,
            if reply["type"] == "array" {
                &["page", "offset", "starting_after", "q"]
            } else {
                &["cursor"]
            },
        );
        let filters =
            self.shown["properties"].as_object().unwrap().keys().filter(|_| one_in(random, 3));
        let parameter =
            |name: &str| json!({ "name": name, "in": "query", "schema": { "type": "string" } });
        let parameters: Vec<_> =
            filters.map(String::as_str).chain([paging]).map(parameter).collect();
        json!({ "parameters": parameters, "responses": { "200": body(JSON, reply) } })
    }

    fn wrapped(&self, schema: &Value) -> Value {
        self.envelope
            .as_ref()
            .map_or(schema.clone(), |key| json!({ "properties": { key: schema } }))
    }
}

const JSON: &str = "application/json";

fn body(media: &str, schema: Value) -> Value {
    json!({ "content": { media: { "schema": schema } } })
}

/// A request that lacks some fields of the reply, has one more, and has some in another type.
fn varied(random: &mut Rng, shown: &Value, named: &[&str]) -> Value {
    let mut request = shown.clone();
    let properties = request["properties"].as_object_mut().unwrap();
    properties.retain(|name, _| ["name", "slug"].contains(&name.as_str()) || !one_in(random, 4));
    for (_, field) in
        properties.iter_mut().filter(|(name, _)| !["name", "slug"].contains(&name.as_str()))
    {
        if one_in(random, 6) {
            *field = schema::field(random, named, 1);
        }
    }
    properties.insert(pick(random, words::FIELDS).to_owned(), schema::field(random, named, 1));
    request
}
