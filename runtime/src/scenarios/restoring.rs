//! Objects that come back from a backup, with their annotations and without their status.

use super::*;

const RECEIPT: &str = "test.example/resource";

impl World {
    fn back_up(&self, key: &Key) -> Value {
        self.cluster.object(key).expect("it exists")
    }

    fn restore(&self, key: &Key, backup: &Value) {
        self.cluster.restore(key, backup);
    }
}

#[tokio::test(start_paused = true)]
async fn twins_and_their_children_each_get_their_own_back() {
    let world = World::new();
    let mut keys = Vec::new();
    for name in ["a", "b"] {
        world.settled(name, json!({"name": "twin"})).await;
        world.apply(
            &key(PART, name),
            json!({"resource": {"name": "twin", "widgetRef": name}}),
        );
        keys.extend([key(PART, name), widget(name)]);
    }
    wait(1).await;
    let backups = Vec::from_iter(keys.iter().map(|it| world.back_up(it)));
    keys.iter().for_each(|it| world.cluster.lose(it));
    world.cloud.take_calls();

    for (key, backup) in keys.iter().zip(&backups) {
        world.restore(key, backup);
        wait(1).await;
    }
    for (key, backup) in keys.iter().zip(&backups) {
        assert_eq!(world.says(key), UP_TO_DATE);
        assert_eq!(world.back_up(key)["status"]["id"], backup["status"]["id"]);
    }
    world.assert_only_read();
}

#[tokio::test(start_paused = true)]
async fn a_copy_makes_its_own_resource_whether_or_not_the_original_is_there() {
    let world = World::new();
    let id = world.settled("w", json!({"name": "same"})).await;
    let backup = world.back_up(&widget("w"));
    world.restore(&widget("beside"), &backup);
    wait(1).await;
    world.cluster.lose(&widget("w"));
    world.restore(&widget("instead"), &backup);
    wait(1).await;
    assert!(world.id("beside") != id && world.id("instead") != id);
    assert_eq!(world.cloud.paths().len(), 3);
}

#[tokio::test(start_paused = true)]
async fn in_another_namespace_it_is_a_copy_only_if_the_original_is_there() {
    let world = World::new();
    let id = world.settled("w", json!({})).await;
    let backup = world.back_up(&widget("w"));
    let elsewhere = |namespace: &str| {
        let moved = |key| Key {
            namespace: namespace.into(),
            ..key
        };
        let secret = json!({"data": {"project": "project-1"}});
        world
            .cluster
            .apply(&moved(key(KindName::SECRET, "creds")), secret);
        world.restore(&moved(widget("w")), &backup);
        moved(widget("w"))
    };
    let copy = elsewhere("copy");
    wait(1).await;
    assert_ne!(world.back_up(&copy)["status"]["id"], *id);

    world.cluster.lose(&widget("w"));
    let doubtful = elsewhere("doubtful");
    wait(60).await;
    assert!(world.says(&doubtful).contains("that was in namespace test"));
    assert_eq!(world.cloud.paths().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_restored_object_goes_ahead_of_an_adopter_and_waits_for_a_holder() {
    let world = World::new();
    let id = world.settled("w", json!({})).await;
    let backup = world.back_up(&widget("w"));
    let adopter = json!({"adopt": {"id": id}, "resource": {}});
    world.cluster.lose(&widget("w"));
    world.apply(&widget("adopter"), adopter);
    world.restore(&widget("w"), &backup);
    wait(1).await;
    assert_eq!(world.id("w"), id);

    world.cluster.lose(&widget("w"));
    wait(60).await;
    world.restore(&widget("w"), &backup);
    wait(60).await;
    world.assert_progressing("w", "True TransientError", "Widget/adopter, has it now");
    world.cluster.remove(&widget("w"));
    wait(5).await;
    assert_eq!(world.cloud.paths().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_has_gone_since_the_backup_is_made_again_once() {
    let world = World::new();
    let id = world.settled("w", json!({})).await;
    let backup = world.back_up(&widget("w"));
    world.cluster.lose(&widget("w"));
    world.cloud.remove(&id);
    world.restore(&widget("w"), &backup);
    wait(600).await;
    world.assert_settled("w");
    let receipt = &world.back_up(&widget("w"))["metadata"]["annotations"][RECEIPT];
    assert!(receipt.as_str().unwrap().contains(&world.id("w")));
    assert_eq!(world.cloud.paths().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn an_import_keeps_its_resource_though_its_filter_now_finds_two() {
    let world = World::new();
    let id = world.cloud.plant("found");
    world.import("w", json!({"filter": {"name": "found"}}));
    wait(1).await;
    let backup = world.back_up(&widget("w"));
    world.cluster.lose(&widget("w"));
    world.cloud.plant("found");
    world.restore(&widget("w"), &backup);
    wait(1).await;
    assert_eq!(world.id("w"), id);
}

#[tokio::test(start_paused = true)]
async fn a_spec_that_an_apply_has_emptied_is_backed_up_with_a_resource() {
    let world = World::new();
    world.settled("w", json!({"colour": "red"})).await;
    world.apply(
        &widget("w"),
        json!({"managementPolicy": "managed", "resource": null}),
    );
    wait(5).await;
    world.assert_settled("w");
    assert_eq!(world.back_up(&widget("w"))["spec"]["resource"], json!({}));
}

#[tokio::test(start_paused = true)]
async fn a_lost_receipt_is_written_again_and_a_garbled_one_creates_nothing() {
    let world = World::new();
    world.settled("w", json!({})).await;
    let mut backup = world.back_up(&widget("w"));
    world.cloud.take_calls();
    world
        .cluster
        .set_metadata(&widget("w"), "annotations", json!({}));
    wait(1).await;
    let annotations = &world.back_up(&widget("w"))["metadata"]["annotations"];
    assert_eq!(*annotations, backup["metadata"]["annotations"]);

    world.cluster.lose(&widget("w"));
    backup["metadata"]["annotations"][RECEIPT] = "id-1".into();
    world.restore(&widget("w"), &backup);
    wait(1).await;
    world.assert_progressing("w", "True TransientError", "is unreadable");
    assert!(world.cloud.take_calls().is_empty());
}
