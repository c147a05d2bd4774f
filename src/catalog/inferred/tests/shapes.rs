use serde_json::{Value, json};

use super::{catalog, check_calls, check_note, document, object, preview};
use crate::stages::config::Edition;
use crate::stages::model::Preview;

pub const PLAIN: &str = "
    GET /toys - [Toy]
    POST /toys NewToy Toy
    GET /toys/{id} - Toy
    DELETE /toys/{id}";

pub const PLAIN_CALLS: &str = "create POST /toys\nread GET /toys/{id}\nlist GET /toys";

fn toy(lines: &str) -> Preview {
    preview(&document(lines, json!({})), "Toy", "")
}

/// Asserts that `document` has no kind, for this `reason`.
#[track_caller]
fn check_skipped(document: &Value, reason: &str) {
    let catalog = catalog(document, Edition::LATEST);
    assert_eq!(Vec::from_iter(catalog.entries().map(|it| &it.kind)), [""; 0]);
    let skipped = catalog.services()[0].skipped();
    assert!(skipped.iter().any(|it| it.reason().contains(reason)), "{skipped:#?}");
}

#[test]
fn a_read_or_a_list_may_be_missing() {
    let without = |line: &str| toy(&PLAIN.replace(line, ""));
    let rest = "create POST /toys\nlist GET /toys\ndelete DELETE /toys/{id}";
    check_calls(&without("GET /toys/{id} - Toy"), rest);
    check_calls(
        &without("GET /toys - [Toy]"),
        &rest.replace("list GET /toys", "read GET /toys/{id}"),
    );
    check_skipped(
        &document("POST /toys NewToy Toy\nDELETE /toys/{id}", json!({})),
        "nothing reads",
    );
}

#[test]
fn a_write_to_the_items_path_is_a_create_only_if_it_is_no_update() {
    let lines = "GET /toys/{name} - NewToy\nDELETE /toys/{name}\nPOST /toys/{name} NewToy -";
    let upsert = toy(&format!("{lines} Configure a toy"));
    let calls = "create POST /toys/{name}\nread GET /toys/{name}\nupdate POST /toys/{name}";
    check_calls(&upsert, &format!("{calls}\ndelete DELETE /toys/{{name}}"));
    check_note(&upsert, "is taken to make one that is not there yet");

    check_skipped(&document(&format!("{lines} Update a toy"), json!({})), "described as an update");
    let servers = json!({"Toy": {"properties": {"id": {"type": "integer"}, "name": {}}}});
    let unsaid = PLAIN.replace("POST /toys NewToy", "PUT /toys/{id} NewToy");
    check_skipped(&document(&unsaid, servers), "nothing makes one");
}

#[test]
fn a_search_is_no_create() {
    let lines = PLAIN.replace("NewToy Toy", "NewToy [Toy] Search the toys");
    check_skipped(&document(&lines, json!({})), "nothing makes one");
}

#[test]
fn the_update_is_the_write_that_changes_most() {
    let lines = format!("{PLAIN}\nPATCH /toys/{{id}} Renewal Toy\nPUT /toys/{{id}} NewToy Toy");
    let found = preview(&document(&lines, json!({"Renewal": object("renew")})), "Toy", "");
    check_calls(
        &found,
        &format!("{PLAIN_CALLS}\nupdate PUT /toys/{{id}}\ndelete DELETE /toys/{{id}}"),
    );
}

#[test]
fn a_last_word_may_name_the_call() {
    let found = toy("GET /toys/json - [Toy]
        POST /toys/create NewToy Toy
        GET /toys/{id}/json - Toy
        POST /toys/{id}/update NewToy
        DELETE /toys/{id}");
    let calls = "create POST /toys/create\nread GET /toys/{id}/json\nlist GET /toys/json";
    check_calls(
        &found,
        &format!("{calls}\nupdate POST /toys/{{id}}/update\ndelete DELETE /toys/{{id}}"),
    );
}

#[test]
fn forms_and_suffixes_are_followed() {
    let found = toy("GET /Toys.json - [Toy]
        POST /Toys.json NewToy* Toy
        GET /Toys/{Id}.json - Toy
        POST /Toys/{Id}.json NewToy* Toy
        DELETE /Toys/{Id}.json");
    check_calls(
        &found,
        "create POST /Toys.json a form
        read GET /Toys/{id}.json
        list GET /Toys.json
        update POST /Toys/{id}.json a form
        delete DELETE /Toys/{id}.json",
    );
}

#[test]
fn items_may_live_outside_their_parent() {
    let found = toy("GET /sheds/{shed}/toys - [Toy]
        POST /sheds/{shed}/toys NewToy Toy
        GET /toys/{id} - Toy
        DELETE /toys/{id}");
    let calls = "create POST /sheds/{shed}/toys\nread GET /toys/{id}\nlist GET /sheds/{shed}/toys";
    check_calls(&found, &format!("{calls}\ndelete DELETE /toys/{{id}}"));
}

#[test]
fn a_parent_may_be_in_the_query() {
    let mut api = document(PLAIN, json!({}));
    let shed =
        json!([{"name": "shed_id", "in": "query", "required": true, "schema": {"type": "string"}}]);
    api["paths"]["/toys"]["parameters"] = shed;
    let calls = "create POST /toys?shed_id={shed_id}\nread GET /toys/{id}";
    let calls = format!("{calls}\nlist GET /toys?shed_id={{shed_id}}\ndelete DELETE /toys/{{id}}");
    check_calls(&preview(&api, "Toy", ""), &calls);
}

#[test]
fn a_singleton_is_read_and_written_at_one_path() {
    let found = toy("GET /sheds/{shed}/toy - NewToy\nPUT /sheds/{shed}/toy NewToy NewToy");
    check_calls(&found, "read GET /sheds/{shed}/toy\nupdate PUT /sheds/{shed}/toy");
    check_note(&found, "it is taken to be always there");
}

#[test]
fn an_action_is_no_singleton() {
    let lines = "GET /orders/{order}/merge\nPUT /orders/{order}/merge NewToy";
    check_skipped(&document(lines, json!({})), "as one JSON object");
}

#[test]
fn a_delete_that_needs_a_body_is_not_sent_without_one() {
    let lines = PLAIN.replace("DELETE /toys/{id}", "DELETE /toys/{id} NewToy");
    check_skipped(&document(&lines, json!({})), "needs a body");
}

#[test]
fn a_job_is_followed() {
    let mut job = object("id reason");
    job["properties"]["state"] =
        json!({"type": "string", "enum": ["pending", "success", "failure"]});
    job["properties"]["reference"] = object("id");
    let lines = format!("{}\nGET /jobs/{{id}} - Job", PLAIN.replace("NewToy Toy", "NewToy Job"));
    let found = preview(&document(&lines, json!({"Job": job})), "Toy", "");
    let operations = found.kind.collection.operations();
    let job = operations.job().unwrap();
    assert_eq!(
        (job.path.as_str(), job.resource_id.as_deref()),
        ("jobs/{job}", Some("reference.id"))
    );
    assert_eq!(
        (&job.done[..], &job.failed[..]),
        (&["success".to_owned()][..], &["failure".to_owned()][..])
    );
}

#[test]
fn stated_operations_take_their_fields_from_the_document() {
    let lines = "POST /make-toy NewToy Toy\nGET /toys/{id} - Toy\nPOST /toys/{id}/burn";
    let api = document(lines, json!({}));
    check_skipped(&api, "it can only be read");
    let settings = r#"
        [operations]
        create.path = "/make-toy"
        read.path = "/toys/{id}"
        delete = { verb = "POST", path = "/toys/{id}/burn" }"#;
    let found = preview(&api, "Toy", settings);
    check_calls(&found, "create POST /make-toy\nread GET /toys/{id}\ndelete POST /toys/{id}/burn");
    assert!(found.kind.input("colour").is_some());
}

#[test]
fn adding_a_member_is_not_taken_for_making_it() {
    let home = "POST /toys NewToy Toy\nGET /toys/{id} - Toy\nDELETE /toys/{id}";
    for link in [
        "POST /sheds/{shed}/toys NewToy Toy Add a toy to the shed",
        "POST /sheds/{shed}/toys NewToy Toy\nDELETE /sheds/{shed}/toys",
        "POST /sheds/{shed}/toys NewToy [Toy]\nGET /sheds/{shed}/toys - [Toy]",
    ] {
        let catalog = catalog(&document(&format!("{home}\n{link}"), json!({})), Edition::LATEST);
        assert_eq!(Vec::from_iter(catalog.entries().map(|it| &it.resource)), ["/toys"], "{link}");
    }
}

#[test]
fn a_set_that_is_written_as_a_list_is_no_item() {
    let lines =
        "GET /shelves/{name} - [Toy]\nPOST /shelves/{name} [Toy] - Add\nDELETE /shelves/{name}";
    check_skipped(&document(lines, json!({})), "as one JSON object");
}

#[test]
fn a_singletons_update_is_not_taken_for_its_create() {
    let found = toy("GET /toy - Toy\nPOST /toy NewToy Toy Updates the toy\nDELETE /toy");
    check_calls(&found, "read GET /toy\nupdate POST /toy\ndelete DELETE /toy");
    check_note(&found, "deleting that object sends `DELETE /toy`");
}

#[test]
fn a_listing_is_not_mistaken_for_a_list_inside_an_item() {
    let mut shown = object("id name");
    shown["properties"]["wheels"] = json!({"type": "array", "items": object("id size")});
    let api = document(&PLAIN.replace("[Toy]", "Toy"), json!({"Toy": shown}));
    let found = preview(&api, "Toy", "");
    check_calls(&found, &format!("{PLAIN_CALLS}\ndelete DELETE /toys/{{id}}"));
    check_note(&found, "a listing is described as one item");
}

#[test]
fn a_post_that_only_makes_is_not_sent_again_as_an_update() {
    let found = toy(
        "GET /toys/{name} - NewToy\nDELETE /toys/{name}\nPOST /toys/{name} NewToy - Enable a toy",
    );
    check_calls(
        &found,
        "create POST /toys/{name}\nread GET /toys/{name}\ndelete DELETE /toys/{name}",
    );
    let found = toy("GET /toy - Toy\nDELETE /toy\nPOST /toy NewToy Toy Create the toy");
    check_calls(&found, "create POST /toy\nread GET /toy\ndelete DELETE /toy");
}

#[test]
fn a_parent_may_list_its_items_and_answer_their_create() {
    let mut shed = object("id");
    shed["properties"]["toys"] = json!({"type": "array", "items": object("id name colour")});
    let lines = "GET /sheds/{shed} - Shed\nPOST /sheds/{shed}/toys NewToy Shed\nDELETE /sheds/{shed}/toys/{id}";
    let found = preview(&document(lines, json!({"Shed": shed})), "Toy", "");
    check_calls(
        &found,
        "create POST /sheds/{shed}/toys reply at `toys[]`
        list GET /sheds/{shed} reply at `toys[]`
        delete DELETE /sheds/{shed}/toys/{id}",
    );
}

#[test]
fn a_collection_may_end_in_its_parent() {
    let found = toy(&PLAIN.replace("/toys", "/toys/{shed}"));
    let calls = format!("{PLAIN_CALLS}\ndelete DELETE /toys/{{id}}");
    check_calls(&found, &calls.replace("/toys", "/toys/{shed}"));
}

#[test]
fn a_listing_that_needs_a_filter_is_done_without() {
    let mut api = document(PLAIN, json!({}));
    api["paths"]["/toys"]["get"]["parameters"] =
        json!([{"name": "owner", "in": "query", "required": true}]);
    let found = preview(&api, "Toy", "");
    check_calls(&found, "create POST /toys\nread GET /toys/{id}\ndelete DELETE /toys/{id}");
    check_note(&found, "`api.list-query.owner`");
    assert!(preview(&api, "Toy", "api.list-query.owner = 'me'").kind.has_list());
}
