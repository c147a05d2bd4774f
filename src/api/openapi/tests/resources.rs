use serde_json::{Map, Value, json};

use super::{check, def, returns, sends};

/// Checks the `expected` keys of the first resource, in a document of these `operations`.
/// An operation replaces an earlier one of its name, and `null` removes it.
#[track_caller]
fn check_resource(operations: &[Value], expected: &Value) {
    let expected = expected.as_object().unwrap();
    let pointers: Vec<_> = expected.keys().map(|key| format!("/resources/0/{key}")).collect();
    let expected: Vec<_> =
        pointers.iter().map(String::as_str).zip(expected.values().cloned()).collect();
    check(&document(operations), &expected);
}

fn document(operations: &[Value]) -> String {
    let operations: Map<_, _> =
        operations.iter().flat_map(|o| o.as_object().unwrap().clone()).collect();
    let mut paths = json!({});
    for (name, operation) in operations.into_iter().filter(|(_, operation)| !operation.is_null()) {
        let (method, path) = name.split_once(' ').unwrap();
        paths[path][method] = operation;
    }
    json!({"openapi": "3.0.3", "paths": paths, "defs": {"Toy": toy()}}).to_string()
}

/// The four operations of a collection, none with a schema.
fn crud(path: &str, item: &str) -> Value {
    let names = [("get", path), ("post", path), ("get", item), ("delete", item)];
    names.into_iter().map(|(method, path)| (format!("{method} {path}"), json!({}))).collect()
}

fn toys() -> Value {
    crud("/toys", "/toys/{id}")
}

fn toy() -> Value {
    object(&json!({"id": {"type": "string"}, "name": {"type": "string"}}))
}

fn toy_fields() -> Value {
    toy()["properties"].clone()
}

fn object(properties: &Value) -> Value {
    json!({"type": "object", "properties": properties})
}

fn list(item: &Value) -> Value {
    json!({"type": "array", "items": item})
}

#[test]
fn a_collection_needs_all_four_operations_but_no_schemas() {
    check(
        &document(&[toys()]),
        &[(
            "/resources",
            json!([{
                "path": "/toys", "item-path": "/toys/{id}",
                "create": {"verb": "POST", "fields": {}}, "response": {}, "filters": {},
            }]),
        )],
    );
    for name in toys().as_object().unwrap().keys() {
        check(&document(&[toys(), json!({name: null})]), &[("/resources", json!([]))]);
    }
}

#[test]
fn resources_are_ordered_by_path() {
    check(
        &document(&[toys(), crud("/boxes", "/boxes/{id}")]),
        &[("/resources/0/path", json!("/boxes")), ("/resources/1/path", json!("/toys"))],
    );
}

#[test]
fn paths() {
    for [path, item, expected_path, expected_item] in [
        ["/toys/", "/toys/{toyId}/", "/toys/", "/toys/{id}/"],
        ["/b/{box}/toys", "/b/{other}/toys/{toy}", "/b/{box}/toys", "/b/{box}/toys/{id}"],
        [
            "/bags/{id}/toys",
            "/bags/{id}/toys/{key}",
            "/bags/{bag_id}/toys",
            "/bags/{bag_id}/toys/{id}",
        ],
    ] {
        check_resource(
            &[crud(path, item)],
            &json!({"path": expected_path, "item-path": expected_item}),
        );
    }
}

#[test]
fn a_path_with_an_optional_scope_is_listed_once_but_a_child_is_its_own() {
    let scoped = crud("/{tenant}/toys", "/{tenant}/toys/{id}");
    check(
        &document(&[toys(), scoped]),
        &[("/resources/0/path", json!("/toys")), ("/resources/1", Value::Null)],
    );
    let child = crud("/toys/{toy}/parts", "/toys/{toy}/parts/{id}");
    check(
        &document(&[toys(), child, json!({"get /toys/parts": {}})]),
        &[("/resources/1/path", json!("/toys/{toy}/parts"))],
    );
}

#[test]
fn an_item_may_live_outside_its_parent_if_the_replies_agree() {
    let (path, item) = ("/v1/shops/{shop}/toys", "/v1/toys/{toy_id}");
    let replies = json!({format!("post {path}"): returns(&def("Toy")), format!("get {item}"): returns(&def("Toy"))});
    check_resource(
        &[crud(path, item), replies],
        &json!({"path": path, "item-path": "/v1/toys/{id}"}),
    );
    check(&document(&[crud(path, item)]), &[("/resources", json!([]))]);
}

#[test]
fn envelopes() {
    let wrapped = object(&json!({"toy": toy()}));
    let with_links = object(&json!({"toy": toy(), "links": {"type": "object"}}));
    let with_hints = object(&json!({"hints": toy(), "toy": toy()}));
    let has_a_toy = object(&json!({"id": {}, "toy": toy()}));
    for (request, reply, expected) in [
        (
            &toy(),
            &toy(),
            json!({"envelope": null, "create/fields": toy_fields(), "response": toy_fields()}),
        ),
        (
            &with_hints,
            &with_links,
            json!({"envelope": "toy", "create/fields": toy_fields(), "response": toy_fields()}),
        ),
        (&wrapped, &json!({}), json!({"envelope": "toy", "create/fields": toy_fields()})),
        (
            &wrapped,
            &has_a_toy,
            json!({"envelope": null, "create/fields/toy/type/object": toy_fields()}),
        ),
        (
            &object(&json!({"toys": list(&toy())})),
            &wrapped,
            json!({"envelope": "toy", "create/fields": {}}),
        ),
    ] {
        let bodies = json!({"post /toys": sends(request), "get /toys/{id}": returns(reply)});
        check_resource(&[toys(), bodies], &expected);
    }
}

#[test]
fn listings() {
    let link = object(&json!({"href": {}, "rel": {}, "title": {}}));
    let wrapped = object(&json!({"toy": toy()}));
    for (reply, key, item_envelope) in [
        (list(&toy()), None, None),
        (object(&json!({"toys_links": list(&link), "toys": list(&json!({}))})), Some("toys"), None),
        (object(&json!({"see": list(&link), "data": list(&toy()), "n": {}})), Some("data"), None),
        (object(&json!({"toys": list(&wrapped)})), Some("toys"), Some("toy")),
    ] {
        let replies = json!({"get /toys": returns(&reply), "get /toys/{id}": returns(&toy())});
        check_resource(
            &[toys(), replies],
            &json!({"list-key": key, "list-item-envelope": item_envelope}),
        );
    }
}

#[test]
fn an_undescribed_item_is_read_from_the_listing_or_the_create() {
    for reply in
        [json!({"get /toys": returns(&list(&toy()))}), json!({"post /toys": returns(&toy())})]
    {
        check_resource(&[toys(), reply], &json!({"response": toy_fields(), "id-field": "id"}));
    }
}

#[test]
fn the_detailed_listing_is_preferred() {
    let mut detail = returns(&object(&json!({"whole": list(&toy())})));
    detail["parameters"] = json!([{"in": "query", "name": "size", "schema": {"type": "integer"}}]);
    let brief = returns(&object(&json!({"brief": list(&toy())})));
    check_resource(
        &[toys(), json!({"get /toys": brief, "get /toys/detail": detail})],
        &json!({"list-path": "/toys/detail", "list-key": "whole", "filters": {"size": {"type": "integer"}}}),
    );
}

#[test]
fn filters_leave_out_paging_and_sorting() {
    let names = ["limit", "name", "pageSize", "sort-key", "fields", "direction"];
    let mut parameters = names.map(|name| json!({"in": "query", "name": name})).to_vec();
    parameters.push(json!({"in": "header", "name": "trace"}));
    check_resource(
        &[toys(), json!({"get /toys": {"parameters": parameters}})],
        &json!({"filters": {"name": {"type": "any"}, "direction": {"type": "any"}}}),
    );
}

#[test]
fn the_id_field_is_only_what_the_path_shows() {
    let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
    for (parameter, ty, fields, expected) in [
        ("toyId", &number, json!({"id": number}), Some("id")),
        ("toy_id", &text, json!({"toy_id": text, "id": text}), Some("id")),
        ("owner_id", &text, json!({"owner_id": text}), Some("owner_id")),
        ("uuid", &text, json!({"id": text, "uuid": text}), Some("uuid")),
        ("toy_name", &text, json!({"id": text, "name": text}), Some("name")),
        ("id", &text, json!({"id": number, "name": text}), None),
        ("toy_id", &text, json!({"uuid": text}), None),
        ("toy", &text, json!({"id": text}), None),
    ] {
        let item = format!("/toys/{{{parameter}}}");
        let mut get = returns(&object(&fields));
        get["parameters"] = json!([{"in": "path", "name": parameter, "schema": ty}]);
        let operations = [crud("/toys", &item), json!({format!("get {item}"): get})];
        check_resource(&operations, &json!({"id-field": expected}));
    }
}

#[test]
fn verbs() {
    let (put, patch) =
        (json!({"put /toys/{id}": sends(&toy())}), json!({"patch /toys/{id}": sends(&toy())}));
    let (no_post, link) = (json!({"post /toys": null}), json!({"put /toys/{id}": {}}));
    for (operations, create, update) in [
        (vec![&put], "POST", Some("PUT")),
        (vec![&put, &patch], "POST", Some("PATCH")),
        (vec![&no_post, &put], "PUT", Some("PUT")),
        (vec![&no_post, &put, &patch], "PUT", Some("PATCH")),
        (vec![&no_post, &link], "PUT", None),
    ] {
        let operations: Vec<_> = [&toys()].into_iter().chain(operations).cloned().collect();
        let update = update.map(|verb| json!({"verb": verb, "fields": toy_fields()}));
        check_resource(&operations, &json!({"create/verb": create, "update": update}));
    }
}

#[test]
fn a_json_patch_may_change_what_a_create_may_set() {
    let toy = json!({"properties": {"id": {"readOnly": true}, "name": {}}, "required": ["name"]});
    let steps = list(&object(&json!({"op": {}, "path": {}, "value": {}})));
    for (media_type, schema) in
        [("application/json-patch+json", json!({})), ("application/json", steps)]
    {
        let patch = json!({"requestBody": {"content": {media_type: {"schema": schema}}}});
        check_resource(
            &[toys(), json!({"post /toys": sends(&toy), "patch /toys/{id}": patch})],
            &json!({"update": {"verb": "PATCH", "json-patch": media_type, "fields": {"name": {"type": "any"}}}}),
        );
    }
}

#[test]
fn tags_are_an_endpoint_and_not_a_resource() {
    let tags = crud("/toys/{toy}/tags", "/toys/{toy}/tags/{id}");
    let puts = json!({"post /toys/{toy}/tags": null, "put /toys/{toy}/tags": {}, "put /toys/{toy}/tags/{id}": {}});
    check(
        &document(&[toys(), tags, puts]),
        &[("/resources/0/tags-endpoint", json!(true)), ("/resources/1", Value::Null)],
    );
}

#[test]
fn the_microversion_is_the_highest_that_a_request_needs() {
    let since = |version| json!({"x-openstack": {"min-ver": version}});
    let operations = json!({
        "post /toys": since("1.9"),
        "put /toys/{id}": sends(&json!({"oneOf": [since("1.2"), since("1.12")]})),
        "get /toys/{id}": returns(&json!({"oneOf": [since("1.30")]})),
    });
    check_resource(&[toys(), operations], &json!({"microversion": "1.12"}));
    check_resource(&[toys(), json!({"post /toys": since("1.9")})], &json!({"microversion": "1.9"}));
}
