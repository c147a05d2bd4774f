//! The API server may drop a field that the CRD lacks and answer 200, so this looks at what was sent.

use orc_faults::World;
use serde_json::{Value, json};

use crate::objects::{ALL, GROUP};

/// Asserts that no manager has sent a status field that the installed CRDs lack.
pub async fn assert_status_writes_fit(w: &World) {
    for collection in ALL {
        let plural = collection.1;
        let path =
            format!("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{plural}.{GROUP}");
        let crd = w.kube.send("GET", &path, Value::Null).await.ok();
        let schema =
            &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"];

        let mut writes = w.api_proxy.calls("*", "/status$");
        writes.retain(|call| call.method != "GET" && call.path.contains(&format!("/{plural}/")));
        assert!(!writes.is_empty(), "no status of {plural} was written");
        for write in writes {
            let status = &write.body["status"];
            assert!(status.is_object(), "this is no write that the test can read: {write:?}");
            let lacking = lacking("status", status, schema);
            assert!(lacking.is_empty(), "the old CRD of {plural} lacks {lacking:?}");
        }
    }
}

/// The paths in `value` that `schema` has no place for. A null only removes a field.
fn lacking(path: &str, value: &Value, schema: &Value) -> Vec<String> {
    let field = |(key, value): (&String, &Value)| {
        let schema = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
        lacking(&format!("{path}.{key}"), value, schema)
    };
    let item = |item| lacking(&format!("{path}[]"), item, &schema["items"]);
    match value {
        Value::Null => Vec::new(),
        _ if schema.is_null() => vec![path.to_owned()],
        _ if schema["x-kubernetes-preserve-unknown-fields"] == true => Vec::new(),
        Value::Object(fields) => fields.iter().flat_map(field).collect(),
        Value::Array(items) => items.iter().flat_map(item).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn a_field_without_a_place_is_found_at_any_depth() {
    let schema = json!({"properties": {
        "ids": {"additionalProperties": {}},
        "list": {"items": {"properties": {"old": {}}}},
    }});
    let status = json!({"ids": {"a": 1}, "list": [{"old": 1, "new": 2}], "more": 3, "unset": null});
    assert_eq!(lacking("status", &status, &schema), ["status.list[].new", "status.more"]);
}
