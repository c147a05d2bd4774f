//! What a create is taken to have made.

use serde_json::{Value, json};

use super::{catalog, check_note, document, object, preview};
use crate::stages::config::Edition;

fn toys_made_as(made: Value) -> Value {
    let lines =
        "GET /toys - [Toy] \n POST /toys NewToy Made \n GET /toys/{id} - Toy \n DELETE /toys/{id}";
    document(lines, json!({"Made": made}))
}

#[test]
fn of_two_objects_like_the_resource_neither_is_guessed() {
    let toy = object("id name colour");
    let mut made = json!({"properties": {"issuer": toy, "fresh": object("privateKey")}});
    made["properties"]["fresh"]["properties"]["info"] = toy;
    let api = toys_made_as(made);
    check_note(&preview(&api, "Toy", ""), "has `issuer` and `fresh.info`, and any could be");
    let stated = preview(&api, "Toy", "operations.create.reply = 'fresh.info'");
    check_note(&stated, "only the reply to a create has `fresh.privateKey`, which goes into");
}

#[test]
fn a_create_that_answers_with_a_list_gets_a_note() {
    let api = toys_made_as(json!({"type": "array", "items": object("id name colour")}));
    check_note(&preview(&api, "Toy", ""), "the one with the values that were sent");
}

#[test]
fn a_job_may_have_a_name_for_its_id_and_live_below_a_parent() {
    let lines = "GET /sheds/{shed}/toys - [Toy] \n POST /sheds/{shed}/toys Toy Work
        GET /sheds/{shed}/toys/{name} - Toy \n DELETE /sheds/{shed}/toys/{name}
        GET /sheds/{s}/works/{work} - Work";
    let mut work = object("name operationType targetId password");
    work["properties"]["status"] = json!({"type": "string", "enum": ["RUNNING", "DONE"]});
    let toy =
        preview(&document(lines, json!({"Toy": object("name colour"), "Work": work})), "Toy", "");
    let operations = toy.kind.collection.operations();
    let job = operations.job().unwrap();
    assert_eq!((job.id.as_str(), job.path.as_str()), ("name", "sheds/{shed}/works/{job}"));
    assert!(toy.kind.input("outputSecretRef").is_none());
}

#[test]
fn a_call_that_adds_to_a_set_is_not_paired_with_the_members_delete() {
    let lines = "GET /sheds/{shed}/toys - [Toy] \n POST /sheds/{shed}/toys NewToy - Add a toy
        GET /toys/{owner}/{name} - Toy \n DELETE /toys/{owner}/{name}";
    assert_eq!(catalog(&document(lines, json!({})), Edition::LATEST).entries().count(), 0);
}

#[test]
fn an_item_outside_its_parent_needs_no_read() {
    let lines = "GET /sheds/{shed}/toys - [Toy] \n POST /sheds/{shed}/toys NewToy Toy
        PATCH /toys/{id} NewToy Toy \n DELETE /toys/{id}";
    check_note(&preview(&document(lines, json!({})), "Toy", ""), "is taken to be at `/toys/{id}`");
}

#[test]
fn a_parameter_for_paths_of_any_sort_gives_no_kind() {
    let lines = "PUT /v1/{name} NewToy Toy Create \n GET /v1/{shed} - Toy \n DELETE /v1/{shed}";
    let catalog = catalog(&document(lines, json!({})), Edition::LATEST);
    assert_eq!(catalog.entries().count(), 0);
    assert_eq!(
        catalog.services()[0].skipped()[0].reason(),
        "its parameter stands for a whole path"
    );
}

#[test]
fn the_delete_of_a_collection_is_never_an_items() {
    let lines = "GET /toys/{shed} - [Toy] \n POST /toys/{shed} NewToy Toy \n DELETE /toys/{shed}
        GET /toys/{shed}/{id} - Toy \n DELETE /toys/{shed}/{id}";
    let api = document(lines, json!({}));
    assert_eq!(catalog(&api, Edition::LATEST).entries().count(), 1);
    let delete = preview(&api, "Toy", "").kind.collection.operations().delete;
    assert_eq!(delete.unwrap().path, "toys/{shed}/{id}");

    let lines = "GET /toys/{shed} - - List the toys \n POST /toys/{shed} NewToy - Add a toy
        DELETE /toys/{shed}";
    assert_eq!(catalog(&document(lines, json!({})), Edition::LATEST).entries().count(), 0);
    let of_one = lines.replace("List the toys", "List the information for a toy");
    assert_eq!(catalog(&document(&of_one, json!({})), Edition::LATEST).entries().count(), 1);
}

#[test]
fn a_parent_may_be_of_its_items_own_sort() {
    let lines = "GET /toys/{id}/toys - [Toy] \n POST /toys/{id}/toys NewToy Toy
        GET /toys/{id} - Toy \n DELETE /toys/{id}";
    let operations = preview(&document(lines, json!({})), "Toy", "").kind.collection.operations();
    assert_eq!(operations.create.unwrap().path, "toys/{toy_id}/toys");
    assert_eq!(operations.delete.unwrap().path, "toys/{id}");
}
