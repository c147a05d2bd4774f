//! Objects whose hooks read ConfigMaps, Secrets and annotations.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::booths::booth;
use super::fake_cluster::feed;
use super::kinds::Thing;
use super::{Fault, World, key, wait};
use crate::cluster::Update;
use crate::engine::Engine;
use crate::metrics::Metrics;
use crate::{Controller, KindName, NoHooks};

const CONFIG_MAP: KindName = KindName::CONFIG_MAP;
const SOURCES: [(KindName, &str); 2] = [
    (CONFIG_MAP, "colour-from"),
    (KindName::SECRET, "secret-colour"),
];

async fn painted_from(annotation: &str) -> World {
    let world = World::new();
    world.open_booth(json!({ annotation: "paint" }), json!({"resource": {}}));
    wait(1).await;
    world.assert_booth("False Success", "");
    assert_eq!(world.built()["colour"], "plain");
    world
}

#[tokio::test(start_paused = true)]
async fn a_settled_object_follows_what_is_created_changed_and_deleted() {
    for (kind, annotation) in SOURCES {
        let world = painted_from(annotation).await;
        for colour in ["red", "blue"] {
            world.set_value(kind, "paint", colour);
            wait(1).await;
            assert_eq!(world.built()["colour"], colour);
        }
        world.cluster.delete_now(&key(kind, "paint"));
        wait(1).await;
        assert_eq!(world.built()["colour"], "plain");
        assert_eq!(world.journal()[1..], ["update"; 4]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_while_the_manager_is_down_is_followed_and_no_change_costs_nothing() {
    for (kind, annotation) in SOURCES {
        let mut world = painted_from(annotation).await;
        world.queue.stop(Duration::ZERO).await;
        world.set_value(kind, "paint", "red");
        world.restart().await;
        wait(1).await;
        assert_eq!(world.built()["colour"], "red");

        world.cloud.take_calls();
        world.cluster.take_writes();
        world.restart().await;
        world.set_value(kind, "other", "blue");
        world.annotate(json!({annotation: "paint", "unread": ""}));
        wait(600).await;
        assert!(world.cloud.take_calls().is_empty());
        assert_eq!(world.cluster.take_writes(), 0);
    }
}

#[tokio::test(start_paused = true)]
async fn an_annotation_that_was_read_wakes_and_what_is_no_longer_read_does_not() {
    let world = painted_from("colour-from").await;
    world.set_value(CONFIG_MAP, "other", "green");
    world.annotate(json!({"colour-from": "other"}));
    wait(1).await;
    assert_eq!(world.built()["colour"], "green");
    world.cloud.take_calls();
    world.set_value(CONFIG_MAP, "paint", "red");
    wait(60).await;
    assert!(world.cloud.take_calls().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_create_waits_for_its_config_map_and_a_mended_one_ends_a_terminal_error() {
    let mut world = World::new();
    world.open_booth(json!({"site-from": "sites"}), json!({"resource": {}}));
    wait(600).await;
    world.assert_booth(
        "True Progressing",
        "Waiting for ConfigMap/sites to be created",
    );
    assert_eq!(world.journal().len(), 1, "it is not polled");

    world.set_value(CONFIG_MAP, "sites", "many");
    wait(1).await;
    world.assert_booth(
        "False InvalidConfiguration",
        "\"value\" of ConfigMap/sites is invalid",
    );
    world.restart().await;
    wait(1).await;
    world.set_value(CONFIG_MAP, "sites", "3");
    wait(1).await;
    world.assert_booth("False Success", "");
    assert_eq!(world.built()["site"], 3);
}

#[tokio::test(start_paused = true)]
async fn a_change_between_the_read_and_the_status_write_is_not_missed() {
    let world = World::new();
    world.set_value(CONFIG_MAP, "sites", "3");
    world.cloud.fail("LIST", Fault::Slow(5));
    world
        .cloud
        .fail("POST", Fault::Refuse(409, "site 3 is full"));
    world.open_booth(json!({"site-from": "sites"}), json!({"resource": {}}));
    wait(2).await;
    world.set_value(CONFIG_MAP, "sites", "4");
    wait(10).await;
    assert_eq!(world.built()["site"], 4);
}

#[tokio::test(start_paused = true)]
async fn a_config_map_that_cannot_be_listed_is_not_taken_for_missing() {
    let world = painted_from("colour-from").await;
    world.engine.update(&feed(CONFIG_MAP), Update::NoCrd);
    world
        .engine
        .update(&feed(CONFIG_MAP), Update::Failed("forbidden".to_owned()));
    world.annotate(json!({"colour-from": "other"}));
    wait(1).await;
    world.assert_booth(
        "True TransientError",
        "cannot look for ConfigMap/other: forbidden",
    );
}

#[tokio::test(start_paused = true)]
async fn an_old_crd_is_named_since_it_cannot_hold_what_was_read() {
    let world = World::new();
    world.cluster.use_old_crds(true);
    world.open_booth(json!({}), json!({"resource": {}}));
    wait(1).await;
    world.assert_booth("True TransientError", "needs status.stated");
    assert!(world.exists(&booth()) && world.built()["name"] == "a");
}

#[tokio::test(start_paused = true)]
async fn a_kind_that_has_not_asked_opens_no_watch_and_is_told_the_setting() {
    let world = World::new();
    world.manage("a", json!({"colour": "configured"}));
    wait(1).await;
    let setting = "Set watches = [\"ConfigMap\"] under [kinds.Widget]";
    world.assert_progressing("a", "True TransientError", setting);

    assert!(world.engine.kinds().contains(&CONFIG_MAP));
    let engine = Engine::new(
        world.engine.settings.clone(),
        vec![Controller::new::<Thing<false>, NoHooks>()],
        world.cluster.clone(),
        Arc::new(world.cloud.clone()),
        Arc::new(Metrics::new()),
    );
    assert!(!engine.kinds().contains(&CONFIG_MAP));
}
