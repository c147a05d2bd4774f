use serde_json::json;

use super::shapes::{PLAIN, PLAIN_CALLS};
use super::{check_calls, check_note, document, object, preview};
use crate::stages::config::OnRemove;
use crate::stages::model::kind::shape::Shape;

#[test]
fn an_id_is_found_under_other_names() {
    for id in ["pk", "toy_id", "uuid"] {
        let shown = json!({"Toy": object(&format!("{id} name colour"))});
        let found = preview(&document(PLAIN, shown), "Toy", "");
        assert_eq!(found.kind.collection.id_field, id);
        check_note(&found, &format!("is taken to be its `{id}`"));
    }
}

#[test]
fn a_name_is_never_put_where_a_number_belongs() {
    let mut sent = object("name");
    sent["required"] = json!(["name"]);
    let mut api = document(PLAIN, json!({"Toy": object("name"), "NewToy": sent}));
    api["paths"]["/toys/{id}"]["parameters"] =
        json!([{"name": "id", "in": "path", "schema": {"type": "integer"}}]);
    check_note(&preview(&api, "Toy", ""), "`api.id-field`");
}

#[test]
fn a_key_that_the_server_makes_comes_before_a_name() {
    let mut sent = object("name");
    sent["required"] = json!(["name"]);
    let api = document(PLAIN, json!({"Toy": object("name key"), "NewToy": sent}));
    assert_eq!(preview(&api, "Toy", "").kind.collection.id_field, "key");
}

#[test]
fn only_a_request_may_have_an_envelope() {
    let mut sent = object("gift_wrap");
    sent["properties"]["toy"] = object("name colour");
    let found = preview(&document(PLAIN, json!({"NewToy": sent})), "Toy", "");
    let calls = PLAIN_CALLS.replacen("/toys", "/toys request at `toy`", 1);
    check_calls(&found, &format!("{calls}\ndelete DELETE /toys/{{id}}"));
    assert_eq!(found.kind.collection.beside_envelope, ["gift_wrap"]);
    assert!(found.kind.name_input().is_some());
}

#[test]
fn an_id_stays_an_input_where_a_create_means_it() {
    for (shown, sent, id) in
        [("id name", "id", "id"), ("toy_id name colour", "toy_id name", "toy_id")]
    {
        let api = document(PLAIN, json!({"Toy": object(shown), "NewToy": object(sent)}));
        assert!(preview(&api, "Toy", "").kind.input(id).is_some(), "{sent}");
    }
}

#[test]
fn a_create_that_takes_any_keys_is_asked_about() {
    let open = json!({"type": "object", "additionalProperties": {"type": "string"}});
    let found = preview(&document(PLAIN, json!({"NewToy": open})), "Toy", "");
    check_note(&found, "a create takes any keys");
}

#[test]
fn a_parameter_is_matched_by_its_format_or_its_description() {
    let mut shown = object("name region");
    shown["properties"]["address"] = json!({"type": "string", "format": "ipv6"});
    for (parameter, described, id) in [
        ("toy", json!({"schema": {"type": "string", "format": "ipv6"}}), "address"),
        ("toy_id", json!({"description": "The name of the toy"}), "name"),
    ] {
        let lines = PLAIN.replace("{id}", &format!("{{{parameter}}}"));
        let mut api = document(&lines, json!({"Toy": shown}));
        let mut described = described;
        (described["name"], described["in"]) = (json!(parameter), json!("path"));
        api["paths"][format!("/toys/{{{parameter}}}")]["parameters"] = json!([described]);
        assert_eq!(preview(&api, "Toy", "").kind.collection.id_field, id);
    }
}

#[test]
fn an_id_comes_before_a_name_and_no_name_is_taken_for_one() {
    let id_of = |parameter: &str, shown: &str| {
        let mut sent = object("name");
        sent["required"] = json!(["name"]);
        let api = document(
            &PLAIN.replace("{id}", parameter),
            json!({"Toy": object(shown), "NewToy": sent}),
        );
        preview(&api, "Toy", "")
    };
    assert_eq!(id_of("{id_or_name}", "id name").kind.collection.id_field, "id");
    assert_eq!(id_of("{toyId}", "$id name").kind.collection.id_field, "$id");
    check_note(&id_of("{toyId}", "name"), "does not show what identifies");
}

#[test]
fn the_private_members_of_a_json_web_key_are_secrets() {
    let api =
        document(PLAIN, json!({"Toy": object("id kty n d p"), "NewToy": object("kty n d p")}));
    let kind = preview(&api, "Toy", "").kind;
    assert_eq!(["n", "d", "p"].map(|name| kind.output(name).is_some()), [true, false, false]);
    assert_eq!(kind.input("d").unwrap().name.json, "dRef");
}

#[test]
fn no_field_refers_to_a_singleton() {
    let mut sent = object("name alarm_id");
    sent["required"] = json!(["alarm_id"]);
    let lines = format!("{PLAIN}\nGET /alarm - Alarm\nPUT /alarm Alarm");
    let api = document(&lines, json!({"NewToy": sent, "Alarm": object("id loudness")}));
    assert_eq!(preview(&api, "Toy", "").kind.input("alarm_id").unwrap().name.json, "alarmID");
}

#[test]
fn a_state_that_leaves_the_spec_is_not_cleared() {
    let state = |values: &[&str]| json!({"type": ["string", "null"], "enum": values});
    let mut shown = object("id name");
    shown["properties"]["state"] = state(&["queued", "running", "failed"]);
    let change = json!({"properties": {"state": state(&["queued", "failed"])}});
    let lines = format!("{PLAIN}\nPATCH /toys/{{id}} Change Toy");
    let kind = preview(&document(&lines, json!({"Toy": shown, "Change": change})), "Toy", "").kind;
    assert_eq!(kind.states.as_ref().unwrap().field, "state");
    assert_eq!(kind.input("state").unwrap().update.as_ref().unwrap().on_remove, OnRemove::Keep);
}

#[test]
fn of_two_numbers_neither_is_guessed_to_be_the_id() {
    let number = json!({"type": "integer"});
    let shown = json!({"properties": {"id": number, "number": number}});
    let mut api = document(&PLAIN.replace("{id}", "{position}"), json!({"Toy": shown}));
    api["paths"]["/toys/{position}"]["parameters"] =
        json!([{"name": "position", "in": "path", "schema": number}]);
    check_note(&preview(&api, "Toy", ""), "does not show what identifies");
}

#[test]
fn headers_for_a_url_are_a_secret_and_other_free_entries_get_a_note() {
    let map = json!({"additionalProperties": {"type": "string"}});
    let pairs = json!({"type": "array", "items": object("name value")});
    for entries in [map, pairs] {
        let mut toy = object("id name target_url");
        toy["properties"]["headers"] = entries.clone();
        toy["properties"]["env"] = entries;
        let toy = preview(&document(PLAIN, json!({"Toy": toy, "NewToy": toy})), "Toy", "");
        assert_eq!(toy.kind.input("headers").unwrap().name.to_string(), "headersRef");
        assert!(toy.kind.outputs.iter().all(|it| it.wire != "headers"));
        check_note(&toy, "the spec holds the entries of `env` as written");
    }
}

#[test]
fn an_update_is_found_though_replies_wrap_its_fields_and_nothing_creates() {
    let lines =
        "GET /toys - [Toy] \n GET /toys/{id} - Toy \n POST /toys/{id}/update NewToy - Update";
    let mut toy = object("id");
    toy["properties"]["Spec"] = object("name colour");
    let settings = "resource = '/toys'\noperations.create = false";
    let toy = preview(&document(lines, json!({"Toy": toy})), "Toy", settings);
    assert!(toy.kind.input("colour").is_some_and(|it| it.route().is_some()));
}

#[test]
fn a_parameter_that_is_not_named_after_the_resource_takes_its_own_field() {
    for (parameter, fields, id) in [
        ("serialId", "id serialId name", "serialId"),
        ("toy_id", "id toy_id name", "id"),
        ("id", "entity_id name", "entity_id"),
    ] {
        let lines = PLAIN.replace("{id}", &format!("{{{parameter}}}"));
        let toy = preview(&document(&lines, json!({"Toy": object(fields)})), "Toy", "");
        assert_eq!(toy.kind.collection.id_field, id);
        check_note(&toy, &format!("is taken to be its `{id}`"));
    }
}

#[test]
fn a_value_that_may_be_marked_as_concealed_is_a_secret() {
    let mut part = object("label value");
    part["properties"]["type"] = json!({"type": "string", "enum": ["STRING", "CONCEALED"]});
    let mut toy = object("id name");
    toy["properties"]["parts"] = json!({"type": "array", "items": part});
    let toy = preview(&document(PLAIN, json!({"Toy": toy, "NewToy": toy})), "Toy", "");
    check_note(&toy, "`parts.value` is taken for a secret");
}

#[test]
fn a_text_that_is_marked_in_any_variant_or_withheld_is_a_secret() {
    let variant = |mark: bool| {
        let mut variant = object("name pin colour");
        variant["properties"]["account"] = json!({"type": "string", "x-sensitive": mark});
        variant["properties"]["colour"]["x-case-sensitive"] = json!(true);
        variant
    };
    let mut shown = object("id name colour");
    shown["properties"]["pin_provided"] = json!({"type": "boolean"});
    let sent = json!({"oneOf": [variant(false), variant(true)]});
    let kind = preview(&document(PLAIN, json!({"Toy": shown, "NewToy": sent})), "Toy", "").kind;
    let names = ["account", "pin", "colour"].map(|it| kind.input(it).unwrap().name.json.as_str());
    assert_eq!(names, ["accountRef", "pinRef", "colour"]);
}

#[test]
fn what_has_run_to_its_end_stays_available() {
    let with = |states: &[&str]| {
        let mut toy = object("id name");
        toy["properties"]["state"] = json!({"enum": states});
        preview(&document(PLAIN, json!({"Toy": toy})), "Toy", "")
    };
    check_note(&with(&["queued", "running", "success"]), "once `state` is `running` or `success`");
    check_note(&with(&["ringing", "talking", "completed"]), "available once it exists");
}

#[test]
fn a_choice_that_is_no_time_is_not_read_as_one() {
    let is_a_time = |choice: &str| {
        let settings = format!("fields.colour = {{ format = 'date-time', enum = ['{choice}'] }}");
        let kind = preview(&document(PLAIN, json!({})), "Toy", &settings).kind;
        matches!(&kind.output("colour").unwrap().shape, Shape::String(it) if it.format.is_some())
    };
    assert_eq!(["2001-12-14", "2001-12-14T00:00:00Z"].map(is_a_time), [false, true]);
}
