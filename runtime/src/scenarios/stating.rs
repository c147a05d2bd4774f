//! Which fields are an object's to change.

use super::crates::CRATE;
use super::*;

fn slats(resource: &Value) -> Vec<u64> {
    let parts = resource["parts"].as_array().into_iter().flatten();
    parts.map(|part| part["port"].as_u64().unwrap()).collect()
}

#[tokio::test(start_paused = true)]
async fn what_the_spec_never_stated_survives_an_edit_and_a_resync() {
    let world = World::new();
    world.settle_crate(json!({"labels": {"ours": "1"}})).await;
    let id = world.crate_id();
    world.cloud.set(&id, "note", "theirs");
    world.cloud.set(&id, "finish", "oiled");
    world.cloud.set(&id, "pairs", json!([{"ip": "a"}]));
    world
        .cloud
        .set(&id, "labels", json!({"ours": "1", "theirs": "2"}));
    world.cloud.plant_part(&id, json!({"port": 53}));
    let mut expected = world.resource_of_crate();

    world
        .settle_crate(json!({"labels": {"new": "3"}, "tags": ["t"]}))
        .await;
    wait(300).await;
    expected["tags"] = json!(["t"]);
    expected["labels"] = json!({"new": "3", "theirs": "2"});
    assert_eq!(world.resource_of_crate(), expected);
    assert_eq!(
        (world.cloud.count("PUT"), world.cloud.count("DELETE")),
        (2, 0)
    );
}

#[tokio::test(start_paused = true)]
async fn a_removed_field_is_undone_once_and_is_then_someone_elses() {
    for are_old in [false, true] {
        let world = World::new();
        world.cluster.use_old_crds(are_old);
        world.settled("lid", json!({})).await;
        let full = json!({
            "note": "n", "finish": "f", "tags": ["t"], "slats": [{"port": 22}], "lidRef": "lid",
            "labels": {"a": "1"}, "gatewayIp": "10.0.0.1", "order": ["a"],
        });
        world.settle_crate(full).await;

        let found = world.settle_crate(json!({})).await;
        let undone = ["note", "finish", "tags", "parts", "lid", "labels"].map(|it| &found[it]);
        assert_eq!(json!(undone), json!(["", null, [], null, null, {}]));
        assert_eq!(
            json!([found["gateway_ip"], found["order"]]),
            json!(["10.0.0.1", ["a"]])
        );

        world.cloud.set(&world.crate_id(), "note", "theirs");
        wait(300).await;
        assert_eq!(world.resource_of_crate()["note"], "theirs");
    }
}

#[tokio::test(start_paused = true)]
async fn a_removal_outlives_a_restart_and_a_failed_update() {
    let mut world = World::new();
    world.settle_crate(json!({"note": "n"})).await;
    world.cloud.fail("PUT", Fault::Unanswered(0));
    world.cloud.fail("GET", Fault::Slow(0));
    world.cloud.fail("GET", Fault::Slow(3600));
    world
        .apply_crate(json!({"resource": {"note": "n", "finish": "f"}}))
        .await;
    assert_eq!(world.resource_of_crate()["finish"], "f");

    world.queue.stop(Duration::ZERO).await;
    world.apply(&key(CRATE, "c"), json!({"resource": {}}));
    world.restart().await;
    wait(1).await;
    let found = world.resource_of_crate();
    assert_eq!(json!([found["note"], found["finish"]]), json!(["", null]));
}

#[tokio::test(start_paused = true)]
async fn an_object_without_a_record_is_left_alone_and_its_first_removal_is_undone() {
    let mut world = World::new();
    world.cluster.use_old_crds(true);
    world
        .apply_crate(
            json!({"resource": {"note": "n", "slats": [{"port": 22}], "keepOtherSlats": true}}),
        )
        .await;
    world.cloud.set(&world.crate_id(), "finish", "theirs");
    world.cluster.use_old_crds(false);
    world.cluster.take_writes();
    world.cloud.take_calls();
    // It gains its receipt and `observedGeneration`, once.
    for writes in [2, 0] {
        world.restart().await;
        wait(60).await;
        assert_eq!(world.cluster.take_writes(), writes);
        assert!(world.cloud.take_calls().is_empty());
    }

    let found = world.settle_crate(json!({"keepOtherSlats": true})).await;
    assert_eq!(
        json!([found["note"], found["finish"], found["parts"]]),
        json!(["", "theirs", null])
    );
}

#[tokio::test(start_paused = true)]
async fn an_empty_list_empties_and_an_order_counts() {
    let world = World::new();
    world.settle_crate(json!({"order": ["a", "b"]})).await;
    assert_eq!(
        world.settle_crate(json!({"order": ["b", "a"]})).await["order"],
        json!(["b", "a"])
    );
    assert_eq!(
        world.settle_crate(json!({"order": []})).await["order"],
        json!([])
    );
}

#[tokio::test(start_paused = true)]
async fn a_key_that_is_taken_out_of_an_item_is_sent() {
    let world = World::new();
    world
        .settle_crate(json!({"pairs": [{"ip": "a", "mac": "m"}, {"ip": "b"}]}))
        .await;
    world
        .settle_crate(json!({"pairs": [{"ip": "b"}, {"ip": "a", "mac": "m"}]}))
        .await;
    assert_eq!(world.cloud.count("PUT"), 0);
    let found = world
        .settle_crate(json!({"pairs": [{"ip": "b"}, {"ip": "a"}]}))
        .await;
    assert_eq!(found["pairs"], json!([{"ip": "b"}, {"ip": "a"}]));
    wait(300).await;
    assert_eq!(world.cloud.count("PUT"), 1);
}

#[tokio::test(start_paused = true)]
async fn only_an_address_field_is_compared_as_an_address() {
    let world = World::new();
    world
        .settle_crate(json!({"note": "10.0.5.7/24", "gatewayIp": "2001:DB8::1"}))
        .await;
    world.cloud.set(&world.crate_id(), "note", "10.0.5.0/24");
    world
        .cloud
        .set(&world.crate_id(), "gateway_ip", "2001:db8::1");
    wait(300).await;
    let found = world.resource_of_crate();
    assert_eq!(
        json!([found["note"], found["gateway_ip"]]),
        json!(["10.0.5.7/24", "2001:db8::1"])
    );
}

#[tokio::test(start_paused = true)]
async fn an_ignored_field_is_sent_at_creation_and_never_again() {
    let world = World::new();
    let spec = |resource| {
        let options = json!({"ignoreFields": ["note", "tags", "size"]});
        json!({"resource": resource, "managedOptions": options, "resyncPeriod": "1m"})
    };
    let found = world
        .apply_crate(spec(json!({"note": "n", "tags": ["t"], "size": 1})))
        .await;
    assert_eq!(json!([found["note"], found["tags"]]), json!(["n", ["t"]]));

    world.cloud.set(&world.crate_id(), "tags", ["theirs"]);
    world.cloud.set(&world.crate_id(), "size", 2);
    world
        .apply_crate(spec(json!({"note": "edited", "size": 1, "finish": "f"})))
        .await;
    wait(300).await;
    let found = world.resource_of_crate();
    assert_eq!(
        json!([found["note"], found["tags"], found["finish"]]),
        json!(["n", ["theirs"], "f"])
    );
    assert_eq!(world.crate_says(), UP_TO_DATE);
}

#[tokio::test(start_paused = true)]
async fn an_ignored_field_that_goes_together_with_its_option_is_not_undone() {
    let world = World::new();
    let options = json!({"ignoreFields": ["tags"]});
    let spec = json!({"resource": {"tags": ["t"]}, "managedOptions": options});
    world.apply_crate(spec).await;
    world.cloud.set(&world.crate_id(), "tags", ["t", "theirs"]);
    let found = world.apply_crate(json!({"resource": {"note": "n"}})).await;
    assert_eq!(
        json!([found["note"], found["tags"]]),
        json!(["n", ["t", "theirs"]])
    );
}

#[tokio::test(start_paused = true)]
async fn with_others_kept_what_was_stated_is_still_removed() {
    let world = World::new();
    let spec = |ports: &[u16]| {
        let slats: Vec<_> = ports.iter().map(|port| json!({"port": port})).collect();
        json!({"slats": slats, "keepOtherSlats": true})
    };
    world.settle_crate(spec(&[22, 80])).await;
    world
        .cloud
        .plant_part(&world.crate_id(), json!({"port": 53}));
    assert_eq!(slats(&world.settle_crate(spec(&[80])).await), [80, 53]);

    world
        .cloud
        .plant_part(&world.crate_id(), json!({"port": 22}));
    wait(300).await;
    assert_eq!(slats(&world.resource_of_crate()), [80, 53, 22]);
}

#[tokio::test(start_paused = true)]
async fn an_item_that_another_object_manages_is_spared_even_while_its_id_is_unknown() {
    let world = World::new();
    world.settle_crate(json!({"slats": []})).await;
    world.import("same", json!({"id": world.crate_id()}));
    // The part is there long before its object learns of it.
    world.cloud.fail("POST", Fault::Slow(200));
    world.apply(&key(PART, "p"), json!({"resource": {"widgetRef": "same"}}));
    wait(100).await;
    world
        .cloud
        .plant_part(&world.crate_id(), json!({"port": 53}));
    wait(300).await;
    assert_eq!(world.crate_says(), UP_TO_DATE);
    let parts = &world.resource_of_crate()["parts"];
    assert_eq!(json!([parts[0]["name"], parts[1]]), json!(["p", null]));
}

#[tokio::test(start_paused = true)]
async fn an_item_is_added_before_the_one_that_it_replaces_goes() {
    let world = World::new();
    world.settle_crate(json!({"slats": [{"port": 22}]})).await;
    let writes = || {
        let calls = world.cloud.take_calls().into_iter();
        Vec::from_iter(calls.filter(|verb| ["POST", "DELETE"].contains(verb)))
    };
    writes();
    world.settle_crate(json!({"slats": [{"port": 23}]})).await;
    assert_eq!(writes(), ["POST", "DELETE"]);

    world.cloud.fail("POST", Fault::Refuse(409, "it exists"));
    assert_eq!(
        slats(&world.settle_crate(json!({"slats": [{"port": 24}]})).await),
        [24]
    );
    assert_eq!(writes(), ["POST", "DELETE", "POST"]);

    world.cloud.fail("POST", Fault::Lost);
    world.settle_crate(json!({"slats": [{"port": 25}]})).await;
    assert_eq!(writes(), ["POST", "POST", "DELETE"]);
}
