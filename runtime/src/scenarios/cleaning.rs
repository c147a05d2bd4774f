//! Hooks that clean up when an object and its resource part.

use serde_json::{Value, json};

use super::booths::booth;
use super::{Fault, World, wait, widget};
use crate::kind::KindName;

/// A world with a settled booth, whose resource is `id-1`. One pass at a time may talk to the cloud.
async fn with_booth(annotations: Value, spec: Value) -> World {
    let world = World::with(|settings| settings.concurrency = 1);
    if spec["import"].is_object() {
        world.cloud.plant("first");
    }
    world.open_booth(annotations, spec);
    wait(1).await;
    world.assert_booth("False Success", "");
    world.journal();
    world
}

/// Deletes the booth, and returns what its hooks then do.
async fn removed(world: &World) -> Vec<String> {
    world.cluster.remove(&booth());
    wait(30).await;
    assert!(!world.exists(&booth()));
    world.journal()
}

fn detached() -> Value {
    json!({"resource": {}, "managedOptions": {"onDelete": "detach"}})
}

fn imported(id: &str) -> Value {
    json!({"managementPolicy": "unmanaged", "import": {"id": id}})
}

#[tokio::test(start_paused = true)]
async fn it_follows_the_delete_and_has_the_notes_and_the_id() {
    let world = with_booth(json!({"ticketed": ""}), json!({"resource": {}})).await;
    let expected = ["before_delete", "delete", "clean_up Gone id-1 Some(1)"];
    assert_eq!(removed(&world).await, expected);
    assert!(world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn it_runs_for_a_resource_that_is_gone_or_was_never_made() {
    let world = with_booth(json!({}), json!({"resource": {}})).await;
    world.cloud.remove("id-1");
    assert_eq!(removed(&world).await, ["clean_up Gone id-1 None"]);

    world.open_booth(json!({"ticketed": "", "site-from": "absent"}), detached());
    wait(1).await;
    assert_eq!(
        removed(&world).await,
        ["prepare_create", "clean_up Gone - Some(1)"]
    );
}

#[tokio::test(start_paused = true)]
async fn it_is_told_that_a_detached_or_imported_resource_stays() {
    for spec in [detached(), imported("id-1")] {
        let world = with_booth(json!({}), spec).await;
        assert_eq!(removed(&world).await, ["clean_up Kept id-1 None"]);
        assert_eq!(world.cloud.paths().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn the_finalizer_is_held_until_it_succeeds() {
    let mut world = with_booth(json!({"registered": ""}), json!({"resource": {}})).await;
    for _ in 0..4 {
        world
            .cloud
            .fail("POST", Fault::Refuse(501, "the registry is down"));
    }
    world.cluster.remove(&booth());
    wait(1).await;
    world.assert_booth("True TransientError", "the registry is down");
    assert_eq!(world.booth_status()["seen"], "leaving");
    assert!(world.booth_says("Available").starts_with("False"));
    assert!(world.cloud.paths().is_empty());
    world.restart().await;
    wait(60).await;
    assert!(!world.exists(&booth()));
    assert_eq!(
        world.journal(),
        ["before_delete", "delete", "clean_up Gone id-1 None"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_hook_holds_the_delete_back_until_its_secret_comes() {
    let world = with_booth(json!({"released-by": "key"}), json!({"resource": {}})).await;
    world.cluster.remove(&booth());
    wait(600).await;
    world.assert_booth("True Progressing", "Waiting for Secret/key to be created");
    assert_eq!(world.cloud.count("DELETE"), 0);
    world.set_value(KindName::SECRET, "key", "open");
    wait(5).await;
    assert!(!world.exists(&booth()));
}

#[tokio::test(start_paused = true)]
async fn dead_credentials_hold_a_detach_back_only_if_the_hook_calls_the_cloud() {
    let world = with_booth(json!({"registered": ""}), detached()).await;
    world.set_secret("creds", "wrong");
    world.cluster.remove(&booth());
    wait(5).await;
    world.assert_booth("True TransientError", "wrong password");
    world.annotate(json!({}));
    wait(1).await;
    assert!(!world.exists(&booth()));
}

#[tokio::test(start_paused = true)]
async fn a_kind_without_the_hook_is_detached_with_no_login() {
    let mut world = World::new();
    world.apply(&widget("a"), detached());
    wait(1).await;
    world.restart().await;
    let reads = world.cluster.secret_reads();
    world.cluster.remove(&widget("a"));
    wait(1).await;
    assert!(!world.exists(&widget("a")));
    assert_eq!(world.cluster.secret_reads(), reads);
}

#[tokio::test(start_paused = true)]
async fn it_runs_before_an_object_that_stays_forgets_its_resource() {
    let spec = json!({"resource": {}, "resyncPeriod": "10s"});
    let world = with_booth(json!({"ticketed": ""}), spec).await;
    world.cloud.remove("id-1");
    wait(15).await;
    assert_eq!(
        world.journal(),
        ["clean_up Gone id-1 Some(1)", "prepare_create"]
    );
    assert_eq!(world.booth_status()["ticket"], 2);

    let world = with_booth(json!({}), imported("id-1")).await;
    let second = world.cloud.plant("second");
    world.apply(&booth(), imported(&second));
    wait(1).await;
    assert_eq!(world.journal(), ["clean_up Kept id-1 None"]);
    assert_eq!(world.booth_status()["id"], second);
}
