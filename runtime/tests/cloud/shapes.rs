//! The calls of associations and singletons.

use orc_runtime::{Collection, Operation, Operations};
use serde_json::{Value, json};

use crate::fake::*;
use crate::server::{Reply, Seen};

fn writes(cloud: &Cloud) -> Vec<(String, Value)> {
    let seen = cloud.service.seen().into_iter();
    let writes = seen.filter(|it| it.method != "GET");
    writes.map(|it| (it.line(), it.body)).collect()
}

#[tokio::test]
async fn an_association_has_its_id_in_the_bodies_that_add_and_remove_it() {
    const ACTION: Operation = Operation::post("shelves/{shelf_id}/action");
    const CALLS: Operations = Operations::new()
        .create(ACTION.body(r#"{"add": {"who": "{id}", "to": ["{shelf_id}"]}}"#))
        .list(Operation::get("shelves/{shelf_id}/users").reply("users[]"))
        .delete(ACTION.body(r#"{"remove": {"who": "{id}"}}"#));
    const USERS: Collection = Collection::new(SHOP, "users").operations(&CALLS);
    const ID: &str = r#"a"{shelf_id}"#;

    let cloud = Cloud::start(|_| Reply::new(200, json!({"users": [{"id": ID}]}))).await;
    let api = cloud.api(&USERS);
    let made: Value = api.create(&json!({"id": ID})).await.unwrap();
    assert_eq!(made["id"], ID);
    api.delete(ID).await.unwrap();
    let action = || "POST /v2/shelves/shelf-1/action".to_owned();
    let add = json!({"add": {"who": ID, "to": ["shelf-1"]}});
    let remove = json!({"remove": {"who": ID}});
    assert_eq!(writes(&cloud), [(action(), add), (action(), remove)]);
}

#[tokio::test]
async fn a_field_moves_into_the_path_of_a_create() {
    const CALLS: Operations = Operations::new()
        .create(Operation::post("boxes/{.box}/items").reply("item"))
        .read(Operation::get("items/{id}"));
    const OFFERS: Collection = Collection::new(SHOP, "items").operations(&CALLS);

    let cloud = Cloud::start(ok).await;
    let api = cloud.api(&OFFERS);
    let _: Value = api.create(&json!({"box": "a b", "size": 1})).await.unwrap();
    assert_fails(
        api.create::<Value>(&json!({"box": ".."})).await,
        "not a valid ID",
    );
    let create = "POST /v2/boxes/a%20b/items".to_owned();
    assert_eq!(writes(&cloud), [(create, json!({"size": 1}))]);
}

const ALL: &[(&str, &str)] = &[("X-All", "yes")];
const LIMIT_CALLS: Operations = Operations::new()
    .read(Operation::get("limits").headers(ALL).reply("limits"))
    .update(Operation::put("limits").defaults("limits/defaults"))
    .delete(Operation::delete("limits").missing("none set"));
const LIMITS: Collection = Collection::new(SHOP, "limits").operations(&LIMIT_CALLS);

#[tokio::test]
async fn an_update_sends_the_servers_default_for_a_null() {
    let answer = |seen: &Seen| match (seen.line().as_str(), seen.header("x-all")) {
        ("GET /v2/limits/defaults", "yes") => Reply::new(200, json!({"limits": {"a": 9, "b": 9}})),
        ("PUT /v2/limits", "") => Reply::new(200, json!({})),
        _ => fault(400, "unexpected"),
    };
    let cloud = Cloud::start(answer).await;
    let api = cloud.api(&LIMITS);
    api.update("limits", &json!({"a": null, "b": 1}))
        .await
        .unwrap();
    assert_fails(
        api.update("limits", &json!({"c": null})).await,
        "no default",
    );
    let update = "PUT /v2/limits".to_owned();
    assert_eq!(writes(&cloud), [(update, json!({"a": 9, "b": 1}))]);
}

#[tokio::test]
async fn only_the_stated_404_means_that_there_is_nothing_to_delete() {
    for (message, is_done) in [("there is none set", true), ("no such path", false)] {
        let cloud = Cloud::start(move |_| fault(404, message)).await;
        assert_eq!(cloud.api(&LIMITS).delete("limits").await.is_ok(), is_done);
    }
}
