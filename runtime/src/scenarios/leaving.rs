//! Objects that could stick in deletion, and must not.

use super::crates::CRATE;
use super::fake_cluster::feed;
use super::*;
use crate::cluster::Update;

#[tokio::test(start_paused = true)]
async fn a_guard_goes_with_the_crd_of_its_kind() {
    let world = World::new();
    world.settled("w", json!({})).await;
    world.apply(&key(PART, "p"), json!({"resource": {"widgetRef": "w"}}));
    wait(1).await;
    world.cluster.remove(&key(PART, "p"));
    wait(1).await;
    world.engine.update(&feed(PART), Update::NoCrd);
    world.cluster.remove(&widget("w"));
    world.cluster.remove(&key(KindName::SECRET, "creds"));
    wait(5).await;
    assert!(!world.exists(&widget("w")) && !world.exists(&key(KindName::SECRET, "creds")));
}

#[tokio::test(start_paused = true)]
async fn objects_that_name_each_other_go_once_all_are_being_deleted() {
    let world = World::new();
    world.settled("a", json!({})).await;
    world.settled("b", json!({"peerRefs": ["a"]})).await;
    world.settled("c", json!({"peerRefs": ["b"]})).await;
    world.settled("a", json!({"peerRefs": ["c"]})).await;
    world.settled("outside", json!({"peerRefs": ["b"]})).await;
    for name in ["a", "b", "c", "outside"] {
        assert_eq!(world.cloud.paths().len(), 4, "before {name} is deleted");
        world.cluster.remove(&widget(name));
        wait(60).await;
    }
    assert!(world.cloud.paths().is_empty());
    assert!(
        !["a", "b", "c"]
            .iter()
            .any(|name| world.exists(&widget(name)))
    );
}

#[tokio::test(start_paused = true)]
async fn an_edit_reaches_a_resource_whose_delete_is_refused() {
    let world = World::new();
    world.settle_crate(json!({"note": "enabled"})).await;
    world
        .cloud
        .protect(|resource| resource["note"] == "enabled");
    world.cluster.remove(&key(CRATE, "c"));
    wait(600).await;
    assert!(world.crate_says().contains("403 Forbidden"));
    assert_eq!(world.cloud.count("PUT"), 0);

    world.apply(&key(CRATE, "c"), json!({"resource": {"note": "disabled"}}));
    wait(5).await;
    assert!(!world.exists(&key(CRATE, "c")) && world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn what_pins_a_referrer_is_taken_away_only_once_that_is_being_deleted() {
    let world = World::new();
    world.settle_crate(json!({"ropes": ["r"]})).await;
    world.settled("w", json!({"crateRef": "c"})).await;
    world.cluster.remove(&key(CRATE, "c"));
    wait(600).await;
    assert_eq!(world.resource_of_crate()["ropes"], json!(["r"]));

    (0..20).for_each(|_| world.cloud.fail("DELETE", Fault::Refuse(409, "in use")));
    world.cluster.remove(&widget("w"));
    wait(30).await;
    assert_eq!(world.resource_of_crate()["ropes"], json!([]));
}

#[tokio::test(start_paused = true)]
async fn what_others_log_in_through_goes_last() {
    let world = World::new();
    world.settle_crate(json!({"grants": "project-1"})).await;
    world.settled("w", json!({})).await;
    // The namespace's controller reaches one kind long before the other.
    world.cluster.begin_deleting_the_namespace();
    world.cluster.remove(&key(CRATE, "c"));
    wait(600).await;
    assert!(
        world
            .crate_says()
            .contains("Waiting for Widget/w to be deleted")
    );
    world.cluster.remove(&widget("w"));
    wait(30).await;
    assert!(world.cloud.paths().is_empty() && !world.exists(&key(CRATE, "c")));
}

#[tokio::test(start_paused = true)]
async fn an_object_that_stays_or_waits_for_a_grant_does_not_keep_it() {
    let world = World::new();
    world.settled("stays", json!({})).await;
    world.settled("shelf", json!({})).await;
    world
        .settle_crate(json!({"grants": "project-1", "shelfRef": "shelf"}))
        .await;
    world.apply(
        &key(CRATE, "twin"),
        json!({"resource": {"grants": "project-1"}}),
    );
    wait(1).await;
    for going in [widget("shelf"), key(CRATE, "c"), key(CRATE, "twin")] {
        world.cluster.remove(&going);
    }
    wait(60).await;
    assert_eq!(
        world.cloud.paths(),
        [format!("widgets/{}", world.id("stays"))]
    );
}

#[tokio::test(start_paused = true)]
async fn cascade_deletes_a_resource_with_a_strangers_child() {
    let world = World::new();
    let id = world.settled("a", json!({})).await;
    world.cloud.set(&id, "lodger", "theirs");
    world.cluster.remove(&widget("a"));
    wait(60).await;
    world.assert_progressing("a", "True TransientError", "managedOptions.cascade");
    world.apply(
        &widget("a"),
        json!({"resource": {}, "managedOptions": {"cascade": true}}),
    );
    wait(5).await;
    assert!(world.cloud.paths().is_empty() && !world.exists(&widget("a")));
}
