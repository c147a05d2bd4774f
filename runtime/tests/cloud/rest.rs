//! The calls on one resource.

use orc_runtime::{
    Change, Collection, ErrorClass, ErrorRule, Method, Operation, Operations, Outcome, Request,
    Sensitive, UpdateFormat, Verb,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::fake::*;
use crate::server::Reply;

const NESTED: Collection = Collection::new(SHOP, "shelves/{shelf_id}/items")
    .envelope("item")
    .list_key("items");

fn sent(cloud: &Cloud) -> Vec<(String, Value)> {
    cloud
        .service
        .seen()
        .into_iter()
        .map(|seen| (seen.line(), seen.body))
        .collect()
}

#[tokio::test]
async fn calls_fill_in_the_path_and_the_envelope() {
    let cloud = Cloud::start(ok).await;
    let api = cloud.api(&NESTED);
    assert_eq!(
        api.create::<Value>(&json!({"name": "a"})).await.unwrap(),
        json!({"id": "item-1"})
    );
    assert_eq!(
        api.get::<Value>("a b/c?d#é").await.unwrap(),
        json!({"id": "item-1"})
    );
    api.update("1", &json!({"name": null})).await.unwrap();
    api.delete("1").await.unwrap();
    let path = "/v2/shelves/shelf-1/items";
    assert_eq!(
        sent(&cloud),
        [
            (format!("POST {path}"), json!({"item": {"name": "a"}})),
            (format!("GET {path}/a%20b%2Fc%3Fd%23%C3%A9"), Value::Null),
            (format!("PUT {path}/1"), json!({"item": {"name": null}})),
            (format!("DELETE {path}/1"), Value::Null),
        ]
    );
}

#[tokio::test]
async fn no_id_or_path_reaches_another_resource() {
    let cloud = Cloud::start(ok).await;
    for id in ["", ".", "..", "../ports/x", "x/"] {
        let error = assert_fails(cloud.api(&ITEMS).delete(id).await, "is not a valid ID");
        assert_eq!(error.outcome(), Outcome::NotSent);
    }
    let orphan = Collection::new(SHOP, "boxes/{box_id}/items");
    assert_fails(
        cloud.api(&orphan).delete("1").await,
        "no ID is known for {box_id}",
    );
    let outside = Request::new(Method::GET, "items/%2e%2e/../v1");
    assert_fails(
        cloud.api(&ITEMS).call(outside).await,
        "leads out of the service",
    );
    assert!(cloud.service.seen().is_empty());
}

#[tokio::test]
async fn updates_come_in_three_formats() {
    let cloud = Cloud::start(|_| Reply::new(204, "")).await;
    let fields = json!({"a/b": 1, "c": null});
    let operations =
        json!([{"op": "add", "path": "/a~1b", "value": 1}, {"op": "remove", "path": "/c"}]);
    for (format, content_type, body) in [
        (UpdateFormat::Fields, "application/json", &fields),
        (
            UpdateFormat::MergePatch,
            "application/merge-patch+json",
            &fields,
        ),
        (
            UpdateFormat::JsonPatch("application/x-patch"),
            "application/x-patch",
            &operations,
        ),
    ] {
        let collection = Collection::new(SHOP, "items")
            .item_path("item/{id}")
            .update_verb(Verb::Patch)
            .update_format(format);
        cloud.api(&collection).update("1", &fields).await.unwrap();
        let seen = cloud.service.seen().pop().unwrap();
        assert_eq!(seen.line(), "PATCH /v2/item/1");
        assert_eq!(
            (seen.header("content-type"), &seen.body),
            (content_type, body)
        );
    }
}

#[tokio::test]
async fn create_by_put_moves_the_id_to_the_path() {
    let cloud = Cloud::start(|seen| match (seen.method.as_str(), seen.target.as_str()) {
        ("PUT", _) => Reply::new(201, ""),
        (_, "/v2/items/a") => Reply::new(200, json!({"name": "a", "size": 1})),
        _ => fault(403, "Not now"),
    })
    .await;
    let collection = Collection::new(SHOP, "items")
        .id_field("name")
        .create_by_put();
    let api = cloud.api(&collection);
    let item = json!({"name": "a", "size": 1});
    assert_eq!(api.create::<Value>(&item).await.unwrap(), item);
    assert_eq!(
        sent(&cloud)[0],
        ("PUT /v2/items/a".to_owned(), json!({"size": 1}))
    );
    let unread = assert_fails(api.create::<Value>(&json!({"name": "b"})).await, "Not now");
    assert_eq!(unread.outcome(), Outcome::Unknown);
}

#[tokio::test]
async fn an_unreadable_reply_to_a_create_leaves_the_outcome_unknown() {
    for (body, text) in [
        ("<html>", "not JSON"),
        ("{}", r#"no "item" field"#),
        (r#"{"item": {}}"#, r#"no "id""#),
    ] {
        let cloud = Cloud::start(move |_| Reply::new(201, body)).await;
        let error = assert_fails(cloud.api(&ITEMS).create::<Value>(&json!({})).await, text);
        assert_eq!(error.outcome(), Outcome::Unknown);
    }
}

#[tokio::test]
async fn tags_are_replaced_only_when_the_sets_differ() {
    let cloud = Cloud::start(ok).await;
    let (api, tags) = (cloud.api(&ITEMS), |text: &str| {
        Vec::from_iter(text.chars().map(String::from))
    });
    assert_eq!(
        api.replace_tags("1", &tags("bab"), &tags("ab"))
            .await
            .unwrap(),
        Change::None
    );
    assert_eq!(
        api.replace_tags("1", &tags("cac"), &tags("ab"))
            .await
            .unwrap(),
        Change::Sent
    );
    assert_eq!(
        sent(&cloud),
        [(
            "PUT /v2/items/1/tags".to_owned(),
            json!({"tags": ["a", "c"]})
        )]
    );
}

#[tokio::test]
async fn a_secret_field_is_sent_and_never_quoted_back() {
    #[derive(Debug, Serialize)]
    struct User {
        password: Sensitive,
    }
    let cloud = Cloud::start(|seen| {
        fault(
            400,
            &format!("Weak: {}", seen.body["item"]["password"].as_str().unwrap()),
        )
    })
    .await;
    let password = format!("{PASSWORD}\"\\");
    let user = User {
        password: Sensitive::new(&password),
    };
    assert_fails(
        cloud.api(&ITEMS).create::<Value>(&user).await,
        "Weak: [hidden]",
    );
    assert_fails(cloud.api(&ITEMS).update("1", &user).await, "Weak: [hidden]");
    assert_eq!(cloud.service.seen()[0].body["item"]["password"], password);
    assert_eq!(format!("{user:?}"), "User { password: [hidden] }");
}

#[tokio::test]
async fn a_404_means_gone_only_if_the_service_says_so_of_that_resource() {
    let own = |message| json!({"faultstring": message}).to_string();
    for (status, body, gone) in [
        (404, own("Item item-1 not found."), true),
        (404, own("Could not find item: 'item-1'."), true),
        (404, own("Item item-12 not found."), false),
        (404, own("Shelf shelf-1 not found."), false),
        (404, own("The resource could not be found."), false),
        (404, own("No route for /v2/items/item-1"), false),
        (403, own("Item item-1 not found."), false),
        (
            404,
            json!({"message": "item-1 has no route"}).to_string(),
            false,
        ),
        (404, "<html>No item with ID item-1</html>".to_owned(), false),
    ] {
        let reply = body.clone();
        let cloud = Cloud::start(move |_| Reply::new(status, &reply)).await;
        let api = cloud.api(&NESTED);
        assert_eq!(
            api.get::<Value>("item-1").await.unwrap_err().is_gone(),
            gone,
            "{body}"
        );
        assert_eq!(
            api.delete("item-1").await.unwrap_err().is_gone(),
            gone,
            "{body}"
        );
        assert!(
            !api.get::<Value>("found").await.unwrap_err().is_gone(),
            "{body}"
        );
    }
}

#[tokio::test]
async fn a_short_id_in_a_404_proves_nothing() {
    for (id, message) in [
        ("2", "API v1.2 not found"),
        ("2", "Item 2 not found"),
        ("v2", "API v2 not found"),
        ("10.0.0.1", "No route to 10.0.0.1"),
        ("item-1", "Item item-1.old not found"),
    ] {
        let cloud = Cloud::start(move |_| fault(404, message)).await;
        let error = cloud.api(&ITEMS).get::<Value>(id).await.unwrap_err();
        assert!(!error.is_gone(), "{message}");
    }
    let parents = [("shelf_id".to_owned(), "2".to_owned())].into();
    for (message, lacks) in [
        ("Shelf 2 not found.", true),
        ("Shelf API v1.2 not found", false),
        ("API version 2 not found", false),
    ] {
        let cloud = Cloud::start(move |_| fault(404, message)).await;
        let api = orc_runtime::Api::new(&*cloud.session, &NESTED, &parents);
        assert_eq!(api.lacks("a").await.is_ok_and(|it| it), lacks, "{message}");
    }
}

#[tokio::test]
async fn a_json_patch_may_replace() {
    let cloud = Cloud::start(ok).await;
    let patched = ITEMS
        .update_format(UpdateFormat::JsonPatch("application/json"))
        .patch_replaces();
    cloud
        .api(&patched)
        .update("1", &json!({"a": 1, "b": null}))
        .await
        .unwrap();
    let expected =
        json!([{"op": "replace", "path": "/a", "value": 1}, {"op": "remove", "path": "/b"}]);
    assert_eq!(cloud.service.seen()[0].body, expected);
}

#[tokio::test]
async fn a_list_settles_whether_a_resource_is_there() {
    let cloud = Cloud::start(|_| Reply::new(200, json!({"items": [{"id": "a"}, {"id": 7}]}))).await;
    for (id, lacks) in [("a", false), ("7", false), ("b", true)] {
        assert_eq!(cloud.api(&ITEMS).lacks(id).await.unwrap(), lacks);
    }
    assert_fails(
        cloud.api(&ITEMS.id_field("uuid")).lacks("a").await,
        r#"no "uuid""#,
    );

    let cloud = Cloud::start(|_| fault(404, "Shelf shelf-1 not found.")).await;
    assert!(cloud.api(&NESTED).lacks("a").await.unwrap());
    let cloud = Cloud::start(|_| fault(404, "The resource could not be found.")).await;
    assert_fails(cloud.api(&NESTED).lacks("a").await, "404 Not Found");
}

#[tokio::test]
async fn an_error_rule_sees_the_whole_body() {
    let cloud = Cloud::start(|_| {
        Reply::new(
            409,
            json!({"NeutronError": {"type": "OverQuota", "message": "Full"}}),
        )
    })
    .await;
    let error = cloud.ping().await.unwrap_err();
    assert_eq!(error.to_string(), "GET items: 409 Conflict: Full");
    let matches = |status, contains| {
        ErrorRule {
            status,
            contains,
            class: ErrorClass::Transient,
        }
        .matches(&error)
    };
    assert!(matches(409, "OverQuota") && matches(409, ""));
    assert!(!matches(403, "OverQuota") && !matches(409, "InUse"));
}

#[tokio::test]
async fn an_id_may_be_the_url_of_its_item() {
    let cloud = Cloud::start(ok).await;
    let api = cloud.api(&ITEMS);
    api.delete("https://public.example/v2/items/7")
        .await
        .unwrap();
    for id in [
        "https://public.example/v2/others/7",
        "https://public.example/v2/items/..",
        "https://items/7",
    ] {
        assert_fails(api.delete(id).await, "is not a valid ID");
    }
    assert_eq!(cloud.service.lines(), ["DELETE /v2/items/7"]);
}

#[tokio::test]
async fn of_several_resources_in_a_reply_ours_is_never_guessed() {
    const CALLS: Operations = Operations::new()
        .create(Operation::post("items").reply("shelf.items[]"))
        .read(Operation::get("items/{id}").reply("shelf.items[]"));
    const ON_A_SHELF: Collection = Collection::new(SHOP, "items").operations(&CALLS);
    let cloud = Cloud::start(|_| {
        let item = |id: u8, name: &str| json!({"id": id, "name": name, "size": 1});
        let items = [
            item(1, "theirs"),
            item(2, "ours"),
            item(3, "twin"),
            item(4, "twin"),
        ];
        Reply::new(200, json!({"shelf": {"items": items}}))
    })
    .await;
    let api = cloud.api(&ON_A_SHELF);
    let sent = json!({"name": "ours", "size": 1, "unshown": true});
    assert_eq!(api.create::<Value>(&sent).await.unwrap()["id"], 2);
    assert_eq!(api.get::<Value>("3").await.unwrap()["id"], 3);
    for sent in [
        json!({"name": "twin"}),
        json!({"name": "OURS"}),
        json!({"title": "ours"}),
    ] {
        let error = assert_fails(api.create::<Value>(&sent).await, "has 4 resources");
        assert_eq!(error.outcome(), Outcome::Unknown);
    }
    assert_fails(api.get::<Value>("5").await, "has 4 resources");
}

#[tokio::test]
async fn rereading_ends_at_a_change_a_failure_or_its_limit() {
    async fn reads(service: fn(&crate::server::Seen) -> Reply, id: &str) -> usize {
        let cloud = Cloud::start(service).await;
        let is_as_before = |now: Value| now["id"] == id;
        cloud.api(&ITEMS).reread_while("1", is_as_before).await;
        cloud.service.seen().len()
    }
    assert_eq!(reads(ok, "another").await, 1);
    assert_eq!(reads(|_| fault(403, "no"), "item-1").await, 1);
    assert_eq!(reads(ok, "item-1").await, 20);
}
