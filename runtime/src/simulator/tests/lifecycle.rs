//! States, required fields and references.

use serde_json::json;

use super::*;
use crate::simulator::Fill;

const PARTS: Collection = Collection::new(SHOP, "toys/{toy_id}/parts");
const BOXES: Collection = Collection::new(SHOP, "boxes");

#[tokio::test]
async fn a_resource_passes_through_its_states_and_is_busy_meanwhile() {
    let shop = Shop::open(vec![resource("Toy", TOYS).states(STATES)]).await;
    let (api, id) = (shop.api(&TOYS), shop.make(&TOYS, json!({"size": 1})).await);
    let state = async || shop.read(&TOYS, &id).await["state"].take();
    assert_eq!(state().await, "making");
    assert_refused(api.update(&id, &json!({"size": 2})).await, 409, "is making");
    shop.wait().await;
    assert_eq!(state().await, "done");

    api.update(&id, &json!({"size": null, "name": "a"}))
        .await
        .unwrap();
    assert_eq!(state().await, "changing");
    assert_refused(api.delete(&id).await, 409, "is changing");
    shop.wait().await;
    let expected = json!({"id": id, "name": "a", "state": "done"});
    assert_eq!(shop.read(&TOYS, &id).await, expected);

    api.delete(&id).await.unwrap();
    assert_eq!(state().await, "going");
    shop.wait().await;
    assert!(api.get::<Value>(&id).await.unwrap_err().is_gone());
}

#[tokio::test]
async fn a_create_needs_its_fields_and_is_shown_as_the_server_would() {
    let toy = resource("Toy", TOYS.shown_once(&[("key", "key")]))
        .numbered()
        .fills("key", Fill::Uuid)
        .requires_any(&["size", "weight"])
        .hides(&["password"])
        .shows("shelf_id", "shelves[].id")
        .fills("size", Fill::Value(json!(9)))
        .fills("address", Fill::Address);
    let shop = Shop::open(vec![toy]).await;
    let create = async |fields: Value| shop.api(&TOYS).create::<Value>(&fields).await;
    assert_refused(
        create(json!({"size": null})).await,
        400,
        "needs size or weight",
    );

    let made = create(json!({"weight": 1, "password": "p", "shelf_id": "s"})).await;
    assert!(made.unwrap()["key"].is_string());
    let expected =
        json!({"id": 2, "weight": 1, "size": 9, "address": "198.18.0.1", "shelves": [{"id": "s"}]});
    assert_eq!(shop.read(&TOYS, "2").await, expected);
    assert_refused(
        create(json!({"id": 2, "size": 1})).await,
        409,
        "already exists",
    );
}

#[tokio::test]
async fn what_is_named_has_to_exist_and_cannot_go() {
    let boxes = resource("Box", BOXES).refers("content[].toy_id", "Toy");
    let shop = Shop::open(vec![resource("Toy", TOYS), boxes.refers("x", "Absent")]).await;
    let holding = |toy: &str| json!({"content": [{"toy_id": toy}], "x": "unchecked"});
    let refused = shop.api(&BOXES).create::<Value>(&holding("none")).await;
    assert_refused(refused, 400, "Toy none could not be found");

    let toy = shop.make(&TOYS, json!({})).await;
    let holder = shop.make(&BOXES, holding(&toy)).await;
    assert_refused(
        shop.api(&TOYS).delete(&toy).await,
        409,
        &format!("in use by Box {holder}"),
    );
    shop.api(&BOXES)
        .update(&holder, &json!({"content": []}))
        .await
        .unwrap();
    shop.api(&TOYS).delete(&toy).await.unwrap();
}

#[tokio::test]
async fn a_child_lives_under_its_parent_alone() {
    let parts = resource("Part", PARTS).refers("toy_id", "Toy");
    let shop = Shop::open(vec![resource("Toy", TOYS), parts]).await;
    let (ours, other) = (
        shop.make(&TOYS, json!({})).await,
        shop.make(&TOYS, json!({})).await,
    );
    let under = [&ours, &other, "0123-gone"].map(|id| [("toy_id".into(), id.into())].into());
    let [ours_api, other_api, orphan] = under
        .each_ref()
        .map(|it| Api::new(&*shop.session, &PARTS, it));

    ours_api
        .create::<Value>(&json!({"id": "wheel"}))
        .await
        .unwrap();
    assert!(other_api.lacks("wheel").await.unwrap() && !ours_api.lacks("wheel").await.unwrap());
    other_api
        .create::<Value>(&json!({"id": "wheel"}))
        .await
        .unwrap();
    assert_refused(
        orphan.create::<Value>(&json!({})).await,
        404,
        "Toy 0123-gone",
    );
    ours_api.delete("wheel").await.unwrap();
    shop.api(&TOYS).delete(&ours).await.unwrap();
    assert_refused(
        shop.api(&TOYS).delete(&other).await,
        409,
        "in use by Part wheel",
    );
}
