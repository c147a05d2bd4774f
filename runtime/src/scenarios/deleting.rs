//! The finalizer goes when the resource has, and not before.

use super::*;

impl World {
    #[track_caller]
    fn assert_all_gone(&self, name: &str) {
        assert_eq!(self.cluster.object(&widget(name)), None);
        assert_eq!(self.cloud.paths(), [""; 0]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_delete_is_sent_once_and_polled() {
    for state in ["DELETING", "READY"] {
        let world = World::new();
        let id = world.settled("a", json!({})).await;
        world.cloud.next_state(state);
        world.cluster.remove(&widget("a"));
        wait(20).await;
        let waiting = "True Progressing: Waiting for Cirrus resource to be deleted";
        assert_eq!(world.progressing("a"), waiting);

        world.cloud.set(&id, "state", "DELETED");
        wait(2).await;
        assert!(!world.exists(&widget("a")));
        assert_eq!(world.cloud.count("DELETE"), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_busy_resource_is_deleted_once_it_is_free_or_stuck() {
    for freed in [true, false] {
        let world = World::new();
        world.cloud.next_state("BUILDING");
        world.manage("a", json!({}));
        wait(1).await;
        world.cluster.remove(&widget("a"));
        wait(10).await;
        assert_eq!(world.cloud.count("DELETE"), 0);
        if freed {
            world.cloud.set(&world.id("a"), "state", "READY");
        }
        wait(if freed { 3 } else { 70 }).await;
        world.assert_all_gone("a");
    }
}

#[tokio::test(start_paused = true)]
async fn a_refused_delete_names_the_obstacle_and_is_retried() {
    let world = World::new();
    world.settled("a", json!({})).await;
    for _ in 0..5 {
        world.cloud.fail("DELETE", Fault::Refuse(409, "in use"));
    }
    world.cluster.remove(&widget("a"));
    wait(1).await;
    world.assert_progressing("a", "True TransientError", "in use");
    wait(10).await;
    world.assert_all_gone("a");
}

#[tokio::test(start_paused = true)]
async fn an_accepted_delete_ends_the_backoff_of_those_before_it() {
    let world = World::new();
    world.settled("a", json!({})).await;
    (0..9).for_each(|_| world.cloud.fail("DELETE", Fault::Html(503)));
    world.cloud.fail("DELETE", Fault::Slow(5));
    world.cluster.remove(&widget("a"));
    while world.cloud.count("DELETE") < 10 {
        wait(1).await;
    }
    world.cloud.fail("GET", Fault::Lost);
    wait(10).await;
    world.assert_all_gone("a");
}

#[tokio::test(start_paused = true)]
async fn no_delete_is_sent_that_would_take_a_strangers_child_along() {
    let world = World::new();
    let id = world.settled("a", json!({})).await;
    world.cloud.set(&id, "lodger", "id-9");
    world.cluster.remove(&widget("a"));
    wait(10).await;
    world.assert_progressing("a", "True TransientError", "lodger id-9");
    assert_eq!(world.cloud.count("DELETE"), 0);

    world.cloud.set(&id, "lodger", "");
    wait(30).await;
    world.assert_all_gone("a");
}

#[tokio::test(start_paused = true)]
async fn a_create_that_lands_after_the_delete_is_cleaned_up() {
    let mut world = World::new();
    world.cloud.fail("POST", Fault::Unanswered(60));
    world.manage("a", json!({}));
    wait(1).await;
    world.cluster.remove(&widget("a"));
    world.restart().await;
    wait(50).await;
    assert!(world.exists(&widget("a")));
    wait(30).await;
    world.assert_all_gone("a");
    assert_eq!(world.cloud.count("DELETE"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_403_counts_as_gone_only_if_a_list_agrees() {
    let world = World::new();
    let id = world.settled("a", json!({})).await;
    for _ in 0..20 {
        world.cloud.fail("GET", Fault::Refuse(403, "policy"));
    }
    world.cluster.remove(&widget("a"));
    wait(2).await;
    world.assert_progressing("a", "True TransientError", "policy");
    world.cloud.remove(&id);
    wait(5).await;
    world.assert_all_gone("a");
}

#[tokio::test(start_paused = true)]
async fn imported_and_detached_objects_go_without_working_credentials() {
    let world = World::new();
    let detach = json!({"resource": {}, "managedOptions": {"onDelete": "detach"}});
    world.apply(&widget("detached"), detach);
    let id = world.settled("managed", json!({})).await;
    world.import("imported", json!({"id": id}));
    wait(1).await;

    world.set_secret("creds", "wrong");
    for name in ["detached", "imported", "managed"] {
        world.cluster.remove(&widget(name));
    }
    wait(600).await;
    assert!(!world.exists(&widget("detached")) && !world.exists(&widget("imported")));
    assert_eq!(world.cloud.paths().len(), 2);
    world.assert_progressing("managed", "True TransientError", "wrong password");

    world.set_secret("creds", "project-1");
    wait(1).await;
    assert!(!world.exists(&widget("managed")));
    assert_eq!(world.cloud.paths().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn another_finalizer_holds_the_delete_back() {
    let world = World::new();
    world.settled("a", json!({})).await;
    let set_finalizers = |list| world.cluster.set_metadata(&widget("a"), "finalizers", list);
    set_finalizers(json!([FINALIZER, "backup"]));
    world.cluster.remove(&widget("a"));
    wait(600).await;
    let waiting = "True Progressing: Waiting for finalizer backup to be removed";
    assert_eq!(world.progressing("a"), waiting);
    assert_eq!(world.cloud.count("DELETE"), 0);

    set_finalizers(json!([FINALIZER]));
    wait(1).await;
    world.assert_all_gone("a");
}
