//! What `docs/objects.md` promises holds for a kind that comes from a document.

use orc_faults::Manager;
use serde_json::{Value, json};

use crate::kind::Kind::Fence;
use crate::server::Verb::{Delete, Update};
use crate::yard::*;

/// Starts a manager that resyncs each second, and settles a fence with this spec.
async fn fence(y: &Yard, spec: Value) -> Manager {
    let manager = y.manager(Fence, &[RESYNC]).await;
    y.kube.create(Fence, IT, spec).await;
    y.kube.settled(Fence, IT).await;
    manager
}

fn held(y: &Yard) -> Value {
    y.ours(Fence).remove(0).fields
}

async fn edit(y: &Yard, changes: Value) -> Value {
    y.kube.edit(Fence, IT, changes).await;
    y.kube.settled(Fence, IT).await;
    held(y)
}

fn stranger_sets(y: &Yard, field: &str, value: Value) {
    let id = y.ours(Fence).remove(0).id;
    y.store().get(Fence, &id).expect("a fence").fields[field] = value;
}

#[test]
fn a_value_in_the_servers_own_form_is_not_written_again() {
    scenario(async |y| {
        let spec = json!({"due": "2030-01-01T00:00:00Z", "plan": r#"{"b": 1, "a": 2}"#,
            "paints": ["red", "blue"], "labels": {"team": "a"}, "codes": ["1234"]});
        let _manager = fence(y, spec).await;
        y.reads("/fences/", 3).await;
        assert_eq!(held(y)["due"], "2030-01-01T00:00:00.000Z");
        assert_eq!(y.count(Fence, Update), 0);

        edit(y, json!({"codes": ["5678"]})).await;
        y.reads("/fences/", 3).await;
        // No read can bring them back, so an update that left them out would lose them.
        edit(y, json!({"motto": "onward"})).await;
        let sent = y.proxy.calls("PUT", "/fences/");
        assert_eq!(Vec::from_iter(sent.iter().map(|it| &it.body["codes"])), [&json!(["5678"]); 2]);
    });
}

#[test]
fn a_list_is_reordered_emptied_and_undone() {
    scenario(async |y| {
        let (north, south) = (json!({"side": "north", "lock": "bolt"}), json!({"side": "south"}));
        let _manager = fence(y, json!({"gates": [north, south], "paints": ["red"]})).await;
        for gates in [json!([south, north]), json!([south, {"side": "north"}]), json!([])] {
            assert_eq!(edit(y, json!({"gates": gates})).await["gates"], gates);
        }
        assert_eq!(edit(y, json!({"paints": null})).await["paints"], json!([]));
        assert_eq!(y.count(Fence, Update), 4);
    });
}

#[test]
fn an_update_that_replaces_the_resource_keeps_what_the_spec_never_stated() {
    scenario(async |y| {
        let _manager = fence(y, json!({"labels": {"team": "a", "old": "1"}})).await;
        stranger_sets(y, "gates", json!([{"side": "east"}]));
        stranger_sets(y, "labels", json!({"team": "a", "old": "1", "owner": "them"}));
        let fence = edit(y, json!({"labels": {"team": "b", "old": null}})).await;
        assert_eq!(fence["gates"], json!([{"side": "east"}]));
        assert_eq!(fence["labels"], json!({"team": "b", "owner": "them", "origin": "api"}));
    });
}

#[test]
fn an_edit_inside_an_object_keeps_a_strangers_keys_in_it() {
    scenario(async |y| {
        let _manager = fence(y, json!({"size": {"length": 1, "gaps": {"a": "1", "b": "2"}}})).await;
        let gaps = json!({"a": "1", "b": "2", "theirs": "3"});
        stranger_sets(y, "size", json!({"length": 1, "height": 9, "gaps": gaps}));
        let fence = edit(y, json!({"size": {"length": 2, "gaps": {"b": null}}})).await;
        let gaps = json!({"a": "1", "theirs": "3"});
        assert_eq!(fence["size"], json!({"length": 2, "height": 9, "gaps": gaps}));
    });
}

#[test]
fn an_unknown_respelling_stops_the_writes_and_is_named() {
    scenario(async |y| {
        let _manager = fence(y, json!({})).await;
        y.kube.edit(Fence, IT, json!({"motto": "keep out"})).await;
        let said = r#"motto was sent as "keep out" and came back as "keep_out""#;
        y.kube.says(Fence, IT, said).await;
        y.reads("/fences/", 2).await;
        assert_eq!(y.count(Fence, Update), 3);
        edit(y, json!({"motto": "keep_out"})).await;
    });
}

#[test]
fn items_with_numbers_for_ids_are_replaced_and_a_map_is_cleared_before_the_delete() {
    scenario(async |y| {
        let spec = json!({"posts": [{"wood": "oak"}], "stickers": {"a": "1", "b": "2"}});
        let _manager = fence(y, spec).await;
        let fence = edit(y, json!({"posts": [{"wood": "ash"}]})).await;
        assert_eq!(fence["posts"], json!([{"id": fence["posts"][0]["id"], "wood": "ash"}]));
        assert_eq!(fence["stickers"], json!({"a": "1", "b": "2"}));
        y.remove(Fence).await;
        assert_eq!(y.ours(Fence), []);
    });
}

#[test]
fn a_delete_waits_for_a_strangers_child_until_cascade_is_set() {
    scenario(async |y| {
        let _manager = fence(y, json!({})).await;
        stranger_sets(y, "vines", json!([{"id": 77}]));
        y.kube.delete(Fence, IT).await;
        y.kube.says(Fence, IT, "vine 77").await;
        assert_eq!(y.count(Fence, Delete), 0);
        y.kube.patch(Fence, IT, json!({"spec": {"managedOptions": {"cascade": true}}})).await;
        y.kube.gone(Fence, IT).await;
        assert_eq!(y.ours(Fence), []);
    });
}
