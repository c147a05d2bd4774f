//! Calls that are not those of a plain collection.

use serde_json::json;

use super::*;
use crate::rest::{
    Action, ActionCall, ItemCall, Items, Operation, Operations, Search, UpdateFormat,
};

#[tokio::test]
async fn each_form_of_body_gives_the_same_resource() {
    const fn calls(create: Operation, update: Operation) -> Operations {
        let read = Operation::get("toys/{id}");
        Operations::new().create(create).read(read).update(update)
    }
    const POST: [Operation; 2] = [Operation::post("toys"), Operation::post("toys/{id}")];
    const FORM: Operations = calls(POST[0].form(), POST[1].form());
    const DEEP_FORM: Operations = calls(POST[0].deep_form(), POST[1].deep_form());
    for toys in [
        TOYS.update_format(UpdateFormat::MergePatch),
        TOYS.update_format(UpdateFormat::JsonPatch("application/json-patch+json")),
        TOYS.create_in_list().beside_envelope(&["sizes"]),
        TOYS.create_by_put(),
        TOYS.operations(&FORM),
        TOYS.operations(&DEEP_FORM),
        Collection::new(SHOP, "toys")
            .kubernetes("shop/v1", "Toy")
            .update_format(UpdateFormat::MergePatch),
    ] {
        let shop = Shop::open(vec![resource("Toy", toys).lists(&["sizes"])]).await;
        let fields = json!({"id": "a", "sizes": ["1"], "note": "x", "env": {"k": "v"}});
        let id = shop.make(&toys, fields).await;
        let change = json!({"note": null, "env": {"k": "w"}});
        shop.api(&toys).update(&id, &change).await.unwrap();
        let toy = shop.read(&toys, &id).await;
        let shown = ["id", "sizes", "note", "env"].map(|field| toy[field].clone());
        assert_eq!(
            json!(shown),
            json!(["a", ["1"], null, {"k": "w"}]),
            "{toys:?}"
        );
    }
}

#[tokio::test]
async fn a_singleton_is_always_there_and_a_delete_resets_it() {
    const CALLS: Operations = Operations::new()
        .read(Operation::get("limits"))
        .update(Operation::put("limits"))
        .delete(Operation::delete("limits"));
    let limits = Collection::new(SHOP, "limits").operations(&CALLS);
    let shop = Shop::open(vec![resource("Limits", limits)]).await;
    shop.api(&limits)
        .update("limits", &json!({"toys": 3}))
        .await
        .unwrap();
    assert_eq!(shop.read(&limits, "limits").await["toys"], 3);
    shop.api(&limits).delete("limits").await.unwrap();
    assert_eq!(shop.read(&limits, "limits").await, json!({"id": "limits"}));
}

#[tokio::test]
async fn calls_to_one_path_are_told_apart_by_their_bodies() {
    const CALLS: Operations = Operations::new()
        .create(Operation::post("do").body(r#"{"join": {"who": "{id}"}}"#))
        .delete(Operation::post("do").body(r#"{"leave": {"who": "{id}"}}"#))
        .list(Operation::get("members").reply("[]"));
    let members = Collection::new(SHOP, "members").operations(&CALLS);
    let shop = Shop::open(vec![resource("Member", members)]).await;
    for id in ["a", "b"] {
        shop.make(&members, json!({"id": id})).await;
    }
    shop.api(&members).delete("a").await.unwrap();
    let listed: Vec<Value> = shop.api(&members).list(&Search::new()).await.unwrap();
    assert_eq!(listed, [json!({"id": "b"})]);
}

#[tokio::test]
async fn items_and_tags_follow_their_calls() {
    const KEYS: Items = Items::new(
        ItemCall::post("toys/{id}/keys"),
        ItemCall::delete("toys/{id}/keys/{item}"),
    );
    const RULES: Items = Items::new(
        ItemCall::post("rules").owner_field("toy"),
        ItemCall::delete("rules/{item.id}"),
    );
    const RULE: Collection = Collection::new(SHOP, "rules");
    let toy = resource("Toy", TOYS)
        .tags("tags")
        .entries("keys", KEYS)
        .items("rules", RULES);
    let shop = Shop::open(vec![toy, resource("Rule", RULE).refers("toy", "Toy")]).await;
    let (api, id) = (
        shop.api(&TOYS),
        shop.make(&TOYS, json!({"keys": {"a": 1}})).await,
    );
    shop.make(&RULE, json!({"toy": id, "port": 22})).await;

    let toy = shop.read(&TOYS, &id).await;
    assert_eq!(toy["rules"][0]["port"], 22);
    api.sync_items(&id, KEYS, &json!({"b": 2}), &toy["keys"])
        .await
        .unwrap();
    api.sync_items(&id, RULES, &json!([{"port": 80}]), &toy["rules"])
        .await
        .unwrap();
    api.replace_tags(&id, &["x".into()], &[]).await.unwrap();
    let toy = shop.read(&TOYS, &id).await;
    assert_eq!(
        (&toy["keys"], &toy["tags"]),
        (&json!({"b": 2}), &json!(["x"]))
    );
    let rules: Vec<Value> = shop.api(&RULE).list(&Search::new()).await.unwrap();
    assert_eq!(
        (&toy["rules"], rules.len(), &rules[0]["port"]),
        (&json!(rules), 1, &json!(80))
    );

    api.delete(&id).await.unwrap();
    assert!(
        shop.api(&RULE)
            .list::<Value>(&Search::new())
            .await
            .unwrap()
            .is_empty()
    );
}

#[tokio::test]
async fn an_action_waits_for_its_confirmation() {
    const ACT: ActionCall = ActionCall::new(Operation::post("toys/{id}/act"));
    const GROW: ActionCall = ACT.body(r#"{"grow": "{value}"}"#);
    const CONFIRM: ActionCall = ACT.body(r#"{"confirm": null}"#);
    const ACTION: Action = Action::new("grow", &[GROW])
        .from("state", &["done"])
        .confirm("asking", CONFIRM);
    let shop = Shop::open(vec![resource("Toy", TOYS).action("size", ACTION)]).await;
    let id = shop.make(&TOYS, json!({"state": "done"})).await;
    let send = async |call| {
        shop.api(&TOYS)
            .send_action(&id, call, &json!(2), &json!({}))
            .await
    };
    assert_refused(send(CONFIRM).await, 409, "no grow to confirm");
    send(GROW).await.unwrap();
    assert_refused(send(GROW).await, 409, "that is asking");
    send(CONFIRM).await.unwrap();
    assert_eq!(
        shop.read(&TOYS, &id).await,
        json!({"id": id, "size": 2, "state": "done"})
    );
}
