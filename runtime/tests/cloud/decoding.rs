//! Replies that stray from their types.

use std::collections::BTreeMap;

use orc_runtime::{CloudError, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fake::{PASSWORD, assert_fails};

#[derive(Debug, Default, PartialEq, Deserialize)]
struct Item {
    name: Option<String>,
    up: Option<bool>,
    size: Option<i32>,
    factor: Option<f64>,
    tags: Option<Vec<String>>,
    labels: Option<BTreeMap<String, String>>,
    #[serde(default)]
    parts: Vec<Item>,
    extra: Option<Value>,
}

fn decode(body: &Value) -> Result<Item, CloudError> {
    Response::new(200, body.to_string()).json()
}

#[test]
fn blanks_are_absent() {
    for blank in [json!(""), Value::Null] {
        let fields = [
            "name", "up", "size", "factor", "tags", "labels", "parts", "extra", "new",
        ];
        let body = fields
            .into_iter()
            .map(|field| (field, blank.clone()))
            .collect();
        assert_eq!(decode(&body).unwrap(), Item::default());
    }
}

#[test]
fn scalars_convert_and_nulls_are_skipped() {
    let body = json!({
        "name": 42, "up": "True", "size": "5", "factor": 1,
        "tags": ["a", null, true], "labels": {"a": 1, "b": null, "c": ""},
        "parts": [{"size": 5.0, "up": 0, "factor": "1.5"}], "extra": {"kept": [null, ""]},
    });
    let part = Item {
        size: Some(5),
        up: Some(false),
        factor: Some(1.5),
        ..Item::default()
    };
    let expected = Item {
        name: Some("42".into()),
        up: Some(true),
        size: Some(5),
        factor: Some(1.0),
        tags: Some(vec!["a".into(), "true".into()]),
        labels: Some([("a".into(), "1".into()), ("c".into(), "".into())].into()),
        parts: vec![part],
        extra: Some(json!({"kept": [null, ""]})),
    };
    assert_eq!(decode(&body).unwrap(), expected);
}

#[test]
fn a_real_mismatch_names_the_field_and_not_the_value() {
    for (body, text) in [
        (
            json!({"parts": [null, {"size": PASSWORD}]}),
            "field parts[1].size: expected i32, found a string",
        ),
        (
            json!({"name": {"a": 1}}),
            "field name: expected a string, found an object",
        ),
        (json!({"size": 5_000_000_000_u64}), "field size: "),
        (json!({"size": 1.5}), "field size: expected i32"),
        (
            json!({"parts": [["a"]]}),
            "field parts[0]: expected struct Item, found a list",
        ),
    ] {
        assert_fails(decode(&body), text);
    }
}
