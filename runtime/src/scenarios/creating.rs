//! Each object ends with exactly one resource, and never with a stranger's.

use std::collections::BTreeSet;

use super::*;

impl World {
    #[track_caller]
    fn assert_created_once(&self, name: &str) {
        self.assert_settled(name);
        assert_eq!(self.cloud.paths(), [format!("widgets/{}", self.id(name))]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_lookalike_is_left_alone_even_when_the_reply_is_lost() {
    let world = World::new();
    let stranger = world.cloud.plant("a");
    world.cloud.fail("POST", Fault::Unanswered(0));
    assert_ne!(world.settled("a", json!({})).await, stranger);
    assert_eq!(world.cloud.count("POST"), 1);

    world.cluster.remove(&widget("a"));
    wait(1).await;
    assert_eq!(world.cloud.paths(), [format!("widgets/{stranger}")]);
}

#[tokio::test(start_paused = true)]
async fn adopt_by_name_takes_a_lookalike_that_no_object_has() {
    let world = World::with(|settings| settings.adopt_by_name = true);
    let existing = world.cloud.plant("a");
    assert_eq!(world.settled("a", json!({})).await, existing);
    assert_ne!(world.settled("b", json!({"name": "a"})).await, existing);

    world.cloud.plant("c");
    world.cloud.plant("c");
    world.manage("c", json!({}));
    wait(1).await;
    let several = "found more than one matching Cirrus resource during adoption";
    world.assert_progressing("c", "False InvalidConfiguration", several);
}

#[tokio::test(start_paused = true)]
async fn a_lookalike_that_lacks_a_tag_is_not_adopted() {
    let world = World::with(|settings| settings.adopt_by_name = true);
    let [bare, tagged] = ["a", "a"].map(|name| world.cloud.plant(name));
    world.cloud.set(&bare, "tags", json!(["red"]));
    world.cloud.set(&tagged, "tags", json!(["red", "blue"]));
    assert_eq!(world.settled("a", json!({"tags": ["blue"]})).await, tagged);
}

#[tokio::test(start_paused = true)]
async fn a_create_that_lands_late_is_not_repeated() {
    let mut world = World::new();
    world.cloud.fail("POST", Fault::Unanswered(LATE_WINDOW - 5));
    world.manage("a", json!({}));
    wait(30).await;
    world.restart().await;
    wait(LATE_WINDOW).await;
    world.assert_created_once("a");
}

#[tokio::test(start_paused = true)]
async fn a_create_that_was_sent_late_still_gets_time_to_land() {
    let world = World::new();
    world.cloud.fail("POST", Fault::HeldBack(LATE_WINDOW));
    world.manage("a", json!({}));
    wait(2 * LATE_WINDOW).await;
    world.assert_created_once("a");
}

#[tokio::test(start_paused = true)]
async fn a_lookalike_in_another_project_is_neither_recovered_nor_adopted() {
    for adopt_by_name in [false, true] {
        let world = World::with(|settings| settings.adopt_by_name = adopt_by_name);
        world.cloud.fail("POST", Fault::Lost);
        world.manage("a", json!({}));
        wait(1).await;
        let stranger = world.cloud.plant("a");
        world.cloud.set(&stranger, "project", "project-2");
        world.cloud.set(&stranger, "shared", "yes");
        wait(2 * LATE_WINDOW).await;
        world.assert_settled("a");
        assert_ne!(world.id("a"), stranger);
    }
}

#[tokio::test(start_paused = true)]
async fn a_create_that_never_arrived_is_repeated_after_the_window() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Lost);
    world.manage("a", json!({}));
    wait(LATE_WINDOW).await;
    assert_eq!(world.cloud.count("POST"), 1);
    wait(20).await;
    world.assert_created_once("a");
}

#[tokio::test(start_paused = true)]
async fn a_kill_during_the_create_is_survived_even_with_a_rename() {
    let mut world = World::new();
    world.cloud.fail("POST", Fault::Slow(10));
    world.manage("a", json!({}));
    wait(1).await;
    world.manage("a", json!({"name": "renamed"}));
    world.restart().await;
    wait(1).await;
    world.assert_created_once("a");
}

#[tokio::test(start_paused = true)]
async fn lost_status_writes_cause_no_second_create() {
    for field in ["pendingCreate", "id"] {
        for fault in [WriteFault::Lost, WriteFault::Unanswered] {
            let world = World::new();
            world.cluster.fail_status_with(field, fault);
            world.manage("a", json!({}));
            wait(2).await;
            world.assert_created_once("a");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_pass_on_a_copy_from_before_the_create_sends_nothing() {
    let world = World::new();
    world.manage("a", json!({}));
    let cluster = &world.cluster;
    cluster.set_metadata(&widget("a"), "finalizers", json!([FINALIZER]));
    let early = cluster.object(&widget("a")).unwrap();
    wait(1).await;

    let stale = serde_json::from_str(&early.to_string()).unwrap();
    let relist = crate::cluster::Update::Listed(vec![stale]);
    world.engine.update(&fake_cluster::feed(WIDGET), relist);
    wait(1).await;
    assert_eq!(world.cloud.take_calls(), ["LIST", "POST", "LIST"]);
    world.assert_created_once("a");
}

#[tokio::test(start_paused = true)]
async fn the_id_is_stored_before_further_calls_even_if_the_object_changed() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Slow(2));
    world.cloud.fail("PUT", Fault::Slow(60));
    world.manage("a", json!({"tags": ["t"]}));
    wait(1).await;
    world.cluster.lag_watches(30);
    world.manage("a", json!({"tags": ["u"]}));
    wait(2).await;
    assert_eq!(world.cloud.count("PUT"), 1);
    let id = world.id("a");
    wait(90).await;
    world.assert_created_once("a");
    assert_eq!(world.cloud.widget(&id)["tags"], json!(["u"]));
}

#[tokio::test(start_paused = true)]
async fn a_status_that_the_crd_refuses_does_not_lose_the_id() {
    let world = World::new();
    world
        .cluster
        .fail_status_with("resource", WriteFault::Rejected);
    world.cloud.fail("GET", Fault::Slow(5));
    world.manage("a", json!({}));
    wait(1).await;
    assert_eq!(world.id("a"), "id-1");
    world.assert_progressing("a", "True TransientError", "rejected");
}

#[tokio::test(start_paused = true)]
async fn twins_each_get_their_own_resource() {
    let world = World::new();
    for fault in [Fault::Unanswered(20), Fault::Lost, Fault::Unanswered(0)] {
        world.cloud.fail("POST", fault);
    }
    let names = ["a", "b", "c", "d", "e"];
    for name in names {
        world.manage(name, json!({"name": "twin"}));
    }
    wait(4 * LATE_WINDOW).await;
    assert_eq!(BTreeSet::from(names.map(|name| world.id(name))).len(), 5);
    assert_eq!(world.cloud.paths().len(), 5);
}

#[tokio::test(start_paused = true)]
async fn several_new_lookalikes_are_named_and_none_is_taken() {
    let mut world = World::new();
    world.cloud.fail("POST", Fault::Slow(10));
    world.manage("a", json!({}));
    wait(1).await;
    let stranger = world.cloud.plant("a");
    world.restart().await;
    wait(600).await;
    world.assert_progressing("a", "True TransientError", "id-1, id-2");
    assert_eq!(world.status("a")["id"], Value::Null);

    world.cloud.remove(&stranger);
    wait(300).await;
    world.assert_created_once("a");
}

#[tokio::test(start_paused = true)]
async fn a_failed_list_is_reported_and_nothing_is_created() {
    let world = World::new();
    for _ in 0..20 {
        world.cloud.fail("LIST", Fault::Refuse(403, "policy"));
    }
    world.manage("a", json!({}));
    wait(60).await;
    world.assert_progressing("a", "True TransientError", "policy");
    assert_eq!(world.cloud.count("POST"), 0);
    assert!((7..=9).contains(&world.cloud.count("LIST")));
}

#[tokio::test(start_paused = true)]
async fn passing_refusals_are_retried_within_seconds() {
    for fault in [
        Fault::Refuse(409, "OverQuota"),
        Fault::Refuse(409, "the parent is locked"),
        Fault::Refuse(403, "no"),
        Fault::Refuse(400, "no"),
        Fault::Html(503),
    ] {
        let world = World::new();
        world.cloud.fail("POST", fault);
        world.cloud.fail("POST", fault);
        world.manage("a", json!({}));
        wait(2).await;
        world.assert_created_once("a");
    }
}

#[tokio::test(start_paused = true)]
async fn the_session_says_which_conflicts_are_about_quota() {
    for (text, progressing) in [
        ("OverQuota", "False Success"),
        ("quota exceeded", "False InvalidConfiguration"),
    ] {
        let world = World::new();
        world.settled("a", json!({})).await;
        world.cloud.fail("PUT", Fault::Refuse(409, text));
        world.manage("a", json!({"colour": "red"}));
        wait(2).await;
        world.assert_progressing("a", progressing, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_taken_name_is_terminal_and_suggests_an_import() {
    let world = World::new();
    world.cloud.plant("a");
    world.cloud.fail("POST", Fault::Refuse(409, "duplicate"));
    world.manage("a", json!({}));
    wait(3600).await;
    let start = "False InvalidConfiguration: invalid configuration creating resource: ";
    world.assert_progressing("a", start, "--adopt-by-name");
    assert_eq!(world.status("a")["pendingCreate"], Value::Null);
    assert_eq!(world.cloud.count("POST"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_404_just_after_the_create_is_not_believed() {
    let world = World::new();
    world.cloud.next_state("BUILDING");
    world
        .cloud
        .fail("GET", Fault::Refuse(404, "id-1 not found"));
    world.manage("a", json!({}));
    wait(3).await;
    world.cloud.set("id-1", "state", "READY");
    wait(2).await;
    world.assert_created_once("a");
}
