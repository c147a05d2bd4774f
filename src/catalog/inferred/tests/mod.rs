//! Small documents of each shape, and the kinds that are found in them.

mod fields;
mod names;
mod outcomes;
mod parameters;
mod shapes;

use std::sync::Arc;

use serde_json::{Value, json};

use crate::stages::api::openapi::{Document, Survey};
use crate::stages::catalog::Catalog;
use crate::stages::config::{Edition, KindSettings, OpenApi};
use crate::stages::derive::calls;
use crate::stages::model::{self, Preview};

/// A document with an operation for each of the `lines`: `METHOD PATH SENT REPLY SUMMARY`, where a
/// body is `-` or the name of a schema. `[Name]` is a list of those, and `Name*` a form.
fn document(lines: &str, mut schemas: Value) -> Value {
    schemas["Toy"] = schemas.get("Toy").cloned().unwrap_or_else(|| object("id name colour"));
    schemas["NewToy"] = schemas.get("NewToy").cloned().unwrap_or_else(|| object("name colour"));
    let body = |name: &str| {
        let media = if name.ends_with('*') {
            "application/x-www-form-urlencoded"
        } else {
            "application/json"
        };
        let mut schema =
            json!({"$ref": format!("#/components/schemas/{}", name.trim_matches(['[', ']', '*']))});
        if name.starts_with('[') {
            schema = json!({"type": "array", "items": schema});
        }
        json!({"required": true, "content": {media: {"schema": schema}}})
    };
    let mut paths = json!({});
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        let words = Vec::from_iter(line.split_whitespace().chain(["-", "-"]));
        let mut operation = json!({"summary": words[4..].join(" "), "responses": {"204": {}}});
        if words[2] != "-" {
            operation["requestBody"] = body(words[2]);
        }
        if words[3] != "-" {
            operation["responses"] = json!({"200": body(words[3])});
        }
        paths[words[1]][words[0].to_lowercase()] = operation;
    }
    json!({"openapi": "3.1.0", "info": {"title": "Shop API"}, "paths": paths, "components": {"schemas": schemas}})
}

/// An object with a string for each of the `names`.
fn object(names: &str) -> Value {
    let fields = names.split_whitespace().map(|name| (name.to_owned(), json!({"type": "string"})));
    json!({"type": "object", "properties": serde_json::Map::from_iter(fields)})
}

fn catalog(document: &Value, edition: Edition) -> Catalog {
    let document = Document::parse("api.json", &document.to_string()).unwrap();
    let survey = Survey::new(Arc::new(document), edition).unwrap();
    Catalog::surveyed(survey, &OpenApi { edition, ..OpenApi::default() }).unwrap()
}

fn preview(document: &Value, kind: &str, settings: &str) -> Preview {
    let catalog = catalog(document, Edition::LATEST);
    let settings: KindSettings = toml::from_str(settings).unwrap();
    let identity = model::identify_listed(&catalog, kind, &settings).unwrap();
    model::preview(&catalog, &identity, Some(&settings)).unwrap()
}

/// Asserts that the controller makes exactly the `expected` calls.
#[track_caller]
fn check_calls(preview: &Preview, expected: &str) {
    let row =
        |it: calls::CallRow| format!("{} {} {} {}", it.role, it.method, it.address, it.remarks);
    let found = calls::rows(&preview.kind).into_iter().map(row).map(|it| it.trim().to_owned());
    let expected = expected.lines().map(str::trim).filter(|line| !line.is_empty());
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{:#?}", preview.assumptions);
}

#[track_caller]
fn check_note(preview: &Preview, text: &str) {
    let notes = &preview.assumptions;
    assert!(notes.iter().any(|note| note.contains(text)), "{text}: {notes:#?}");
}
