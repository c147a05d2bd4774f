//! Success means that the cloud matches the spec, and no write repeats without end.

use super::crates::CRATE;
use super::*;

const RESYNCED: &str = "1m";

#[tokio::test(start_paused = true)]
async fn an_unknown_respelling_stops_the_writes_and_is_named() {
    let world = World::new();
    world.cloud.respell(|resource| {
        if let Some(note) = resource["note"].as_str() {
            resource["note"] = note.replace(' ', "_").into();
        }
    });
    world
        .apply_crate(json!({"resource": {"note": "a b", "finish": "f"}, "resyncPeriod": RESYNCED}))
        .await;
    wait(3600).await;
    assert_eq!(world.cloud.count("PUT"), 3);
    let expected = r#"True TransientError: note was sent as "a b" and came back as "a_b", 3 times"#;
    assert!(
        world.crate_says().starts_with(expected),
        "{}",
        world.crate_says()
    );
    assert!(
        world
            .cluster
            .event_notes()
            .contains(&"Sent an update to Cirrus: note".to_owned())
    );

    // Other fields are still kept in step, and an edit is the way out.
    world.cloud.set(&world.crate_id(), "finish", "drifted");
    wait(600).await;
    assert_eq!(world.resource_of_crate()["finish"], "f");
    world.settle_crate(json!({"note": "a_b"})).await;
}

#[tokio::test(start_paused = true)]
async fn a_respelled_item_is_not_replaced_without_end_and_is_never_absent() {
    let world = World::new();
    world.cloud.respell(|resource| {
        if resource["kind"] == "TCP" {
            resource["kind"] = "tcp".into();
        }
    });
    world
        .apply_crate(json!({"resource": {"slats": [{"kind": "TCP"}]}}))
        .await;
    wait(3600).await;
    assert_eq!(world.cloud.count("POST"), 1 + 3);
    assert_eq!(
        world.resource_of_crate()["parts"].as_array().unwrap().len(),
        1
    );
    assert!(
        world
            .crate_says()
            .contains(r#"slats was sent as [{"kind":"TCP"}]"#)
    );
}

#[tokio::test(start_paused = true)]
async fn code_that_compares_by_itself_is_stopped_too() {
    let world = World::new();
    world
        .cloud
        .respell(|resource| resource["colour"] = "grey".into());
    world.manage("a", json!({"colour": "red"}));
    wait(3600).await;
    assert_eq!(world.cloud.count("PUT"), 3);
    world.assert_progressing(
        "a",
        "True TransientError",
        "with colour was accepted 3 times",
    );
}

#[tokio::test(start_paused = true)]
async fn a_server_that_is_slow_to_show_an_update_is_waited_for() {
    let world = World::new();
    world.settle_crate(json!({"note": "old"})).await;
    (0..3).for_each(|_| world.cloud.fail("PUT", Fault::Ignored));
    world
        .apply_crate(json!({"resource": {"note": "new"}}))
        .await;
    wait(30).await;
    world.cloud.set(&world.crate_id(), "note", "new");
    wait(60).await;
    assert_eq!(
        (world.crate_says().as_str(), world.cloud.count("PUT")),
        (UP_TO_DATE, 3)
    );
}

#[tokio::test(start_paused = true)]
async fn a_key_that_a_merging_server_keeps_is_then_sent_as_null() {
    let world = World::new();
    world.cloud.respell(|resource| {
        let entries = |field: &str| resource[field].as_object().cloned().unwrap_or_default();
        let mut merged = entries("before");
        merged.extend(entries("labels"));
        merged.retain(|_, value| !value.is_null());
        merged.entry("theirs").or_insert("1".into());
        (resource["before"], resource["labels"]) = (json!(merged), json!(merged));
    });
    let spec = |labels| json!({"resource": {"labels": labels}});
    world.apply_crate(spec(json!({"a": "1", "b": "1"}))).await;
    for (labels, left) in [
        (json!({"a": "1"}), json!({"a": "1", "theirs": "1"})),
        (json!({}), json!({"theirs": "1"})),
    ] {
        world.cloud.take_calls();
        world.apply_crate(spec(labels)).await;
        wait(600).await;
        assert_eq!(world.resource_of_crate()["labels"], left);
        assert_eq!(world.crate_says(), UP_TO_DATE);
        assert_eq!(world.cloud.count("PUT"), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn what_replies_lack_is_sent_only_when_it_is_edited() {
    let world = World::new();
    world.cloud.hide("pairs");
    world
        .cloud
        .respell(|resource| resource["labels"]["added"] = "by the server".into());
    world
        .settle_crate(json!({"pairs": [{"secret": "1"}], "labels": {"a": "1"}}))
        .await;
    wait(600).await;
    assert_eq!(
        (world.crate_says().as_str(), world.cloud.count("PUT")),
        (UP_TO_DATE, 0)
    );

    let found = world
        .settle_crate(json!({"pairs": [{"secret": "2"}]}))
        .await;
    assert_eq!(found["pairs"], json!([{"secret": "2"}]));
    assert_eq!(world.settle_crate(json!({})).await["pairs"], json!([]));
    wait(600).await;
    assert_eq!(world.cloud.count("PUT"), 2);
}

#[tokio::test(start_paused = true)]
async fn a_removed_value_may_give_way_to_the_servers_own() {
    let world = World::new();
    world.cloud.respell(|resource| {
        if resource["finish"].is_null() {
            resource["finish"] = "plain".into();
        }
    });
    world.settle_crate(json!({"finish": "oiled"})).await;
    assert_eq!(world.settle_crate(json!({})).await["finish"], "plain");
    assert_eq!(world.cloud.count("PUT"), 1);
}

#[tokio::test(start_paused = true)]
async fn an_immutable_field_that_differs_is_reported_until_it_is_put_back() {
    let world = World::new();
    world.settle_crate(json!({"size": 1})).await;
    world.cloud.set(&world.crate_id(), "size", 2);
    wait(100).await;
    let expected = "True TransientError: size should be 1 and is 2, which no update can mend";
    assert!(
        world.crate_says().starts_with(expected),
        "{}",
        world.crate_says()
    );

    world.cloud.set(&world.crate_id(), "size", 1);
    wait(400).await;
    assert_eq!(
        (world.crate_says().as_str(), world.cloud.count("PUT")),
        (UP_TO_DATE, 0)
    );
}

#[tokio::test(start_paused = true)]
async fn a_changed_secret_is_sent_again_and_nothing_of_it_is_stored() {
    let mut world = World::new();
    let secret = key(KindName::SECRET, "pin");
    world.set_secret("pin", "1111");
    let id = world.settled("a", json!({"pinRef": "pin"})).await;
    world
        .cluster
        .set_metadata(&secret, "labels", json!({"only": "metadata"}));
    wait(10).await;
    assert_eq!(world.cloud.count("PUT"), 0);

    world.set_secret("pin", "2222");
    wait(1).await;
    assert_eq!(world.cloud.widget(&id)["pin"], "2222");

    world.queue.stop(Duration::ZERO).await;
    world.set_secret("pin", "3333");
    world.restart().await;
    wait(1).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.widget(&id)["pin"], "3333");
    let version = &world.cluster.object(&secret).unwrap()["metadata"]["resourceVersion"];
    assert_eq!(
        json!(world.status("a")["stated"]["secretVersions"]["pinRef"].to_string()),
        *version
    );

    world.restart().await;
    wait(60).await;
    assert_eq!(world.cloud.count("PUT"), 2);
    assert!(!world.cluster.event_notes().concat().contains("2222"));
}

#[tokio::test(start_paused = true)]
async fn an_edited_import_takes_effect() {
    let mut world = World::new();
    let (first, second) = (world.cloud.plant("first"), world.cloud.plant("second"));
    world.import("a", json!({"filter": {"name": "first"}}));
    wait(1).await;
    world.import("a", json!({"filter": {"name": "third"}}));
    wait(1).await;
    world.assert_progressing("a", "True Progressing", "to be created externally");
    assert_eq!(world.status("a")["id"], Value::Null);

    world.cluster.use_old_crds(true);
    world.restart().await;
    world.import("a", json!({"id": first}));
    wait(1).await;
    world.queue.stop(Duration::ZERO).await;
    world.import("a", json!({"id": second}));
    world.restart().await;
    wait(1).await;
    assert_eq!(world.id("a"), second);
}

#[tokio::test(start_paused = true)]
async fn referrers_at_rest_follow_a_resource_that_is_made_again() {
    let world = World::new();
    world.apply(
        &widget("w"),
        json!({"resource": {}, "resyncPeriod": RESYNCED}),
    );
    world.apply(&key(PART, "p"), json!({"resource": {"widgetRef": "w"}}));
    world
        .apply_crate(json!({"resource": {"lidRef": "w", "shelfRef": "w"}}))
        .await;
    let old = world.id("w");
    world.cloud.remove(&old);
    wait(100).await;

    let new = world.id("w");
    assert_ne!(new, old);
    let part = world.cluster.object(&key(PART, "p")).unwrap();
    assert_eq!(part["status"]["parentIDs"]["widget_id"], new);
    assert_eq!(world.resource_of_crate()["lid"], new);
    assert!(
        world
            .crate_says()
            .contains(&format!(r#"shelfRef should be "{new}" and is "{old}""#))
    );
}

#[tokio::test(start_paused = true)]
async fn a_refusal_that_names_a_dependency_makes_it_look_again() {
    let world = World::new();
    let old = world.settled("w", json!({})).await;
    world.cloud.remove(&old);
    world
        .cloud
        .fail("POST", Fault::Refuse(404, "widget id-1 could not be found"));
    assert_eq!(old, "id-1");
    world.apply(&key(CRATE, "c"), json!({"resource": {"lidRef": "w"}}));
    wait(10).await;
    assert_ne!(world.id("w"), old);
    assert_eq!(world.resource_of_crate()["lid"], world.id("w"));
}

#[tokio::test(start_paused = true)]
async fn a_missing_resource_is_only_reported_if_the_spec_says_so() {
    let world = World::new();
    let spec = |on_missing| json!({"resource": {}, "resyncPeriod": RESYNCED, "managedOptions": {"onMissing": on_missing}});
    world.apply(&widget("a"), spec("report"));
    wait(1).await;
    world.cloud.remove(&world.id("a"));
    wait(600).await;
    world.assert_progressing(
        "a",
        "False UnrecoverableError",
        "has been deleted from Cirrus",
    );
    assert!(world.available("a").starts_with("False") && world.cloud.paths().is_empty());

    world.apply(&widget("a"), spec("recreate"));
    wait(1).await;
    world.assert_settled("a");
}

#[tokio::test(start_paused = true)]
async fn a_short_id_is_not_used_on_another_cloud() {
    let world = World::new();
    let id = world.settled("a", json!({"colour": "red"})).await;
    world.cloud.take_calls();
    let elsewhere = json!({"secretName": "creds", "cloudName": "other"});
    world.apply(
        &widget("a"),
        json!({"resource": {"colour": "blue"}, "cloudCredentialsRef": elsewhere}),
    );
    wait(60).await;
    world.cluster.remove(&widget("a"));
    wait(60).await;
    world.assert_progressing(
        "a",
        "True TransientError",
        "at main, but the credentials are for",
    );
    assert!(world.cloud.take_calls().is_empty());
    assert_eq!(world.cloud.widget(&id)["colour"], "red");
}
