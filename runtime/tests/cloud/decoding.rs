//! Replies that stray from their types.

use std::collections::BTreeMap;

use orc_runtime::{CloudError, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fake::{Cloud, ITEMS, PASSWORD, assert_fails};
use crate::server::Reply;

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
fn an_unreadable_field_is_left_out() {
    let named = || Item {
        name: Some("a".into()),
        ..Item::default()
    };
    let deep = format!("{}{}", "[".repeat(500), "]".repeat(500));
    for field in [
        r#""size": 5000000000"#,
        r#""size": 9223372036854775808"#,
        r#""size": -123456789012345678901234567890"#,
        r#""size": 1.5"#,
        r#""factor": 1e999"#,
        r#""up": {"a": 1}"#,
        r#""tags": ["a", ["b"]]"#,
        r#""tags": ["a", "\ud800"]"#,
        r#""parts": [{}, ["a"]]"#,
        &format!(r#""extra": {deep}"#),
    ] {
        let reply = Response::new(200, format!(r#"{{"name": "a", {field}}}"#));
        assert_eq!(reply.json::<Item>().unwrap(), named(), "{field}");
    }
    let nested = json!({"parts": [null, {"name": "a", "size": PASSWORD, "up": []}]});
    assert_eq!(decode(&nested).unwrap().parts, [named()]);
    let many = json!({"name": "a", "parts": vec![json!({"size": "big"}); 5000]});
    assert_eq!(decode(&many).unwrap(), named());
}

#[test]
fn a_field_that_is_needed_fails_by_its_name_and_not_its_value() {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "it is never decoded")]
    struct Needy {
        a: Option<bool>,
        size: i32,
    }
    for (size, text) in [
        (json!(PASSWORD), "field size: expected i32, found a string"),
        (
            json!(5_000_000_000_u64),
            "field size: expected i32, found a number that does not fit",
        ),
    ] {
        let reply = Response::new(200, json!({"a": [], "size": size}).to_string());
        assert_fails(reply.json::<Needy>(), text);
    }
    assert_fails(decode(&json!(["a"])), "expected struct Item, found a list");
}

#[tokio::test]
async fn an_id_keeps_all_its_digits() {
    #[derive(Deserialize)]
    struct Remote {
        id: String,
    }
    for id in [
        "9223372036854775809",
        "340282366920938463463374607431768211455",
    ] {
        let body = format!(r#"{{"item": {{"id": {id}}}, "items": [{{"id": {id}}}]}}"#);
        let cloud = Cloud::start(move |_| Reply::new(200, &body)).await;
        let api = cloud.api(&ITEMS);
        assert_eq!(api.create::<Remote>(&json!({})).await.unwrap().id, id);
        assert!(!api.lacks(id).await.unwrap());
    }
    let cloud = Cloud::start(|_| Reply::new(200, json!({"item": {"id": {"a": 1}}}))).await;
    assert_fails(cloud.api(&ITEMS).get::<Remote>("1").await, r#"no "id""#);
}
