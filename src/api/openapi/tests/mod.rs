//! Small documents, and what the reader makes of them.

mod documents;
mod resources;
mod schemas;
mod shapes;

use serde_json::{Value, json};

use super::read;

/// Asserts that `document` reads as an API that matches `expected` at each JSON pointer.
/// `null` stands for something absent.
#[track_caller]
fn check(document: &str, expected: &[(&str, Value)]) {
    let api = read("api.yaml", document).unwrap_or_else(|problem| panic!("{problem}"));
    let api = serde_json::to_value(api).unwrap();
    for (pointer, expected) in expected {
        // As text, so that the order of keys counts.
        let found = api.pointer(pointer).unwrap_or(&Value::Null);
        assert_eq!(found.to_string(), expected.to_string(), "at {pointer}");
    }
}

/// A document with one collection, whose items have the one field `it`.
fn with_field(field: Value, defs: Value) -> String {
    let toy = json!({"properties": {"id": {"type": "string"}, "it": field}});
    let paths = json!({
        "/toys": {"get": {}, "post": sends(&toy)},
        "/toys/{id}": {"get": returns(&toy), "delete": {}},
    });
    json!({"openapi": "3.1.0", "paths": paths, "defs": defs}).to_string()
}

fn sends(schema: &Value) -> Value {
    json!({"requestBody": {"content": {"application/json": {"schema": schema}}}})
}

fn returns(schema: &Value) -> Value {
    json!({"responses": {"200": {"content": {"application/json": {"schema": schema}}}}})
}

fn def(name: impl std::fmt::Display) -> Value {
    json!({"$ref": format!("#/defs/{name}")})
}
