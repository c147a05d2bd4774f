//! The ConfigMap that `spec.publish` names.

use super::*;

fn map(name: &str) -> Key {
    key(KindName::CONFIG_MAP, name)
}

impl World {
    async fn publish(&self, name: Option<&str>, colour: &str) {
        let publish = name.map(|name| json!({"configMapName": name}));
        let spec = json!({"resource": {"colour": colour}, "publish": publish});
        self.apply(&widget("a"), spec);
        wait(1).await;
    }

    fn published(&self, name: &str) -> Value {
        self.cluster.object(&map(name)).unwrap_or_default()["data"].take()
    }
}

fn data(id: &str, colour: &str) -> Value {
    json!({"id": id, "name": "a", "colour": colour})
}

#[tokio::test(start_paused = true)]
async fn it_appears_with_the_resource_and_follows_the_status_and_the_spec() {
    let world = World::new();
    world.cloud.next_state("BUILDING");
    world.publish(Some("first"), "red").await;
    assert!(!world.exists(&map("first")));
    world.cloud.set("id-1", "state", "READY");
    wait(5).await;
    world.assert_settled("a");
    assert_eq!(world.published("first"), data("id-1", "red"));
    let owner = &world.cluster.object(&map("first")).unwrap()["metadata"]["ownerReferences"][0];
    assert_eq!(
        owner["uid"],
        world.cluster.object(&widget("a")).unwrap()["metadata"]["uid"]
    );

    world.publish(Some("first"), "blue").await;
    assert_eq!(world.published("first"), data("id-1", "blue"));
    world.cloud.remove("id-1");
    world.publish(Some("second"), "green").await;
    wait(20).await;
    assert_eq!(world.published("second"), data("id-2", "green"));
    assert!(!world.exists(&map("first")));
    world.publish(None, "green").await;
    assert!(!world.exists(&map("second")));
    assert!(world.status("a")["publishedConfigMap"].is_null());
}

#[tokio::test(start_paused = true)]
async fn it_is_mended_with_no_cloud_call_and_a_restart_writes_nothing() {
    let mut world = World::new();
    world.publish(Some("m"), "red").await;
    world.cloud.take_calls();
    world
        .cluster
        .apply(&map("m"), json!({"data": {"id": "other"}}));
    world
        .cluster
        .set_metadata(&map("m"), "labels", json!({"team": "x"}));
    wait(1).await;
    assert_eq!(world.published("m"), data("id-1", "red"));
    assert_eq!(
        world.cluster.object(&map("m")).unwrap()["metadata"]["labels"]["team"],
        "x"
    );
    world.cluster.lose(&map("m"));
    wait(1).await;
    assert_eq!(world.published("m"), data("id-1", "red"));

    world.cluster.take_writes();
    world.restart().await;
    wait(600).await;
    assert_eq!(
        (world.cluster.take_writes(), world.cloud.take_calls().len()),
        (0, 0)
    );
}

#[tokio::test(start_paused = true)]
async fn a_strangers_is_neither_overwritten_nor_removed() {
    let world = World::new();
    for name in ["theirs", "m"] {
        world.cluster.apply(&map(name), json!({"data": {"x": "1"}}));
        world.publish(Some(name), "red").await;
        world.assert_progressing("a", "True TransientError", "does not belong to this object");
        assert!(world.available("a").starts_with("True"));
    }
    wait(600).await;
    assert_eq!(world.published("theirs"), json!({"x": "1"}));
    assert_eq!(world.published("m"), json!({"x": "1"}));
    world.cluster.lose(&map("m"));
    wait(1).await;
    world.assert_settled("a");
    assert_eq!(world.published("m"), data("id-1", "red"));
}

#[tokio::test(start_paused = true)]
async fn a_rename_after_a_kill_at_any_moment_leaves_one() {
    for milliseconds in 0..70 {
        let mut world = World::new();
        let spec = |name| json!({"resource": {}, "publish": {"configMapName": name}});
        world.apply(&widget("a"), spec("first"));
        tokio::time::sleep(Duration::from_millis(milliseconds)).await;
        world.queue.stop(Duration::ZERO).await;
        world.apply(&widget("a"), spec("second"));
        world.restart().await;
        wait(2 * LATE_WINDOW).await;
        assert!(
            world.exists(&map("second")) && !world.exists(&map("first")),
            "{milliseconds}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn it_is_owned_again_after_a_restore() {
    let mut world = World::new();
    world.publish(Some("m"), "red").await;
    world.queue.stop(Duration::ZERO).await;
    for key in [widget("a"), map("m")] {
        let backup = world.cluster.object(&key).unwrap();
        world.cluster.lose(&key);
        world.cluster.restore(&key, &backup);
    }
    world.restart().await;
    wait(1).await;
    world.assert_settled("a");
    let owners = &world.cluster.object(&map("m")).unwrap()["metadata"]["ownerReferences"];
    assert_eq!(
        owners[0]["uid"],
        world.cluster.object(&widget("a")).unwrap()["metadata"]["uid"]
    );
}

#[tokio::test(start_paused = true)]
async fn an_older_crd_or_role_is_named_and_troubles_no_other_object() {
    let world = World::new();
    world.cluster.forbid_config_maps(true);
    world.settled("other", json!({})).await;
    assert!(!world.engine.config_maps_wanted.initialized());

    world.cluster.use_old_crds(true);
    world.publish(Some("m"), "red").await;
    world.assert_progressing(
        "a",
        "True TransientError",
        "needs status.publishedConfigMap",
    );
    world.cluster.use_old_crds(false);
    wait(60).await;
    world.assert_progressing("a", "True TransientError", "Apply the role");
    assert!(world.available("a").starts_with("True"));
    world.cluster.forbid_config_maps(false);
    wait(300).await;
    world.assert_settled("a");
    assert_eq!(world.published("m"), data(&world.id("a"), "red"));
}
