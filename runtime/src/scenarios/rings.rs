//! Objects that name each other, or themselves.

use super::beacons::beacon;
use super::*;

/// Each beacon names itself and the next.
async fn ring(names: &[&str]) -> World {
    let world = World::new();
    let next = |at: usize| names[(at + 1) % names.len()];
    for (at, name) in names.iter().enumerate() {
        let resource = json!({"friendRefs": [name, next(at)]});
        world.apply(&beacon(name), json!({"resource": resource}));
    }
    wait(2).await;
    for (at, name) in names.iter().enumerate() {
        let ids = json!([world.lit(name)["id"], world.lit(next(at))["id"]]);
        assert_eq!(world.lit(name)["friends"], ids);
    }
    world
}

#[tokio::test(start_paused = true)]
async fn a_ring_is_made_at_once_and_goes_once_all_of_it_is_deleted() {
    for names in [&["a", "b"][..], &["a", "b", "c"]] {
        let world = ring(names).await;
        world.cloud.take_calls();
        world.cluster.remove(&beacon("a"));
        wait(60).await;
        assert!(world.cloud.take_calls().iter().all(|it| *it == "GET"));
        names[1..]
            .iter()
            .for_each(|it| world.cluster.remove(&beacon(it)));
        wait(10).await;
        assert!(names.iter().all(|it| !world.exists(&beacon(it))));
        assert!(world.cloud.paths().is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_kill_at_any_moment_of_its_deletion_leaves_nothing() {
    for milliseconds in 0..120 {
        let (names, mut world) = (["a", "b", "c"], ring(&["a", "b", "c"]).await);
        names
            .iter()
            .for_each(|it| world.cluster.remove(&beacon(it)));
        tokio::time::sleep(Duration::from_millis(milliseconds)).await;
        world.restart().await;
        wait(60).await;
        assert!(
            names.iter().all(|it| !world.exists(&beacon(it))),
            "{milliseconds}"
        );
        assert!(world.cloud.paths().is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn one_that_names_itself_has_no_guard_and_waits_for_an_absent_friend() {
    let world = World::new();
    world.light("a", json!({"friendRefs": ["a", "b"]})).await;
    let waiting = "True Progressing: Waiting for Beacon/b to be created";
    assert_eq!(world.says(&beacon("a")), waiting);
    assert_eq!(
        world.finalizers(&beacon("a")),
        json!(["test.example/beacon"])
    );
    world.light("b", json!({})).await;
    assert_eq!(world.lit("a")["friends"], json!(["id-1", "id-2"]));
}

#[tokio::test(start_paused = true)]
async fn a_friend_that_is_made_again_is_named_again() {
    let world = ring(&["a", "b"]).await;
    world.cloud.remove(world.lit("b")["id"].as_str().unwrap());
    world.light("b", json!({"friendRefs": ["a"]})).await;
    assert_eq!(world.lit("a")["friends"][1], "id-3");
}
