//! A list of changes that a document describes, and the tests that are made for it.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Roads, whose `PATCH` takes signs. `action` is the field of a sign that says what to do.
fn scaffold(action: &str) -> (Sandbox, String) {
    let text = json!({"type": "string"});
    let sign = json!({"required": ["place", action], "properties": {
        "place": text, "text": text, action: {"type": "string", "description": "Either REPLACE or DELETE."},
    }});
    let name = json!({"type": "string", "example": "example.com"});
    let signs = json!({"type": "array", "items": sign});
    let road = json!({"properties": {
        "id": text, "name": name, "lanes": text, "display_name": text, "signs": signs,
        "lit": {"type": "boolean"},
    }});
    let read = |reply: &Value| json!({"responses": {"200": {"schema": reply}}});
    let write = |summary: &str| {
        let body = json!({"in": "body", "name": "body", "schema": road});
        json!({"summary": summary, "parameters": [body], "responses": {"200": {"schema": road}}})
    };
    let mut list = read(&json!({"type": "array", "items": road}));
    let about = "Whether to include the field `lit`.";
    list["parameters"] =
        json!([{"in": "query", "name": "lit", "type": "boolean", "description": about}]);
    let document = json!({"swagger": "2.0", "info": {"title": "Roads"}, "paths": {
        "/roads": {"get": list, "post": write("Make a road")},
        "/roads/{id}": {
            "get": read(&road),
            "patch": write("Change signs"),
            "put": write("Change a road"),
            "delete": {"responses": {"204": {}}},
        },
    }});
    let sandbox = Sandbox::new();
    sandbox.write("api.json", document.to_string());
    let command = "scaffold --kind Road --openapi api.json --group roads.example.com --out roads";
    sandbox.run(command).exits(0);
    let actuator = sandbox.read("roads/src/kinds/road/actuator.rs");
    (sandbox, actuator.split_whitespace().collect())
}

#[test]
fn items_with_a_change_type_go_into_a_call_of_their_own() {
    let (sandbox, actuator) = scaffold("change_type");
    let call = &actuator[actuator.find("ChangeList::new(").expect("a list of changes")..];
    for part in ["patch(\"roads/{id}\")", "[\"place\"]", r#"["change_type","REPLACE","DELETE"]"#] {
        assert!(call.split(';').next().unwrap().contains(part), "{part} in {call}");
    }
    assert!(!sandbox.read("roads/config/crd/roads.yaml").contains("changeType"));
    sandbox.run("explain Road --out roads").exits(0).says("told apart by `place`");
}

#[test]
fn a_plain_action_is_data() {
    let (_, actuator) = scaffold("action");
    assert!(!actuator.contains("ChangeList"), "{actuator}");
}

#[test]
fn tests_give_no_two_resources_one_name_and_keep_a_name_that_other_values_have() {
    let (sandbox, _) = scaffold("change_type");
    let full = "roads/tests/kuttl/road-create-full/00-resources.yaml";
    assert!(sandbox.read(full).contains("road-create-full-override.example.com"));
    sandbox.append("roads/orc.toml", "fields.lanes.test-values = [\"left.{name}.example.com\"]\n");
    sandbox.run("regenerate --out roads").exits(0);
    assert!(sandbox.read(full).contains("name: road-create-full.example.com"));
    assert!(!sandbox.read("roads/orc.lock").contains("road-import-error"));
}

#[test]
fn only_a_text_for_people_is_emptied_when_it_is_removed() {
    let (_, actuator) = scaffold("change_type");
    assert!(actuator.contains(r#"field("lanes").or_keep("#), "{actuator}");
    assert!(actuator.contains(r#"field("displayName").value("#), "{actuator}");
}

#[test]
fn a_parameter_that_picks_fields_is_no_filter() {
    let (_, actuator) = scaffold("change_type");
    assert!(actuator.contains("spec.lit") && !actuator.contains("filter.lit"), "{actuator}");
}
