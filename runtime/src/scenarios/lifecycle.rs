//! Conditions, updates, imports, resync, errors and ownership.

use super::*;

const NOT_READY: &str = "True Progressing: Waiting for Cirrus resource to be ready";

#[tokio::test(start_paused = true)]
async fn a_plain_create_is_cheap_and_rest_is_free() {
    let mut world = World::new();
    world.settled("first", json!({})).await;
    world.cloud.take_calls();
    world.cluster.take_writes();

    world.settled("a", json!({"colour": "red"})).await;
    assert_eq!(world.cloud.take_calls(), ["LIST", "POST"]);
    // The finalizer, the pending create, the receipt and the status.
    assert_eq!(world.cluster.take_writes(), 4);
    assert_eq!(world.cluster.secret_reads(), 1);
    let status = world.status("a");
    assert_eq!(status["resource"], json!({"name": "a", "colour": "red"}));
    assert_eq!(status["pendingCreate"], Value::Null);
    assert_eq!(world.finalizers(&widget("a")), json!([FINALIZER]));

    wait(3600).await;
    world.restart().await;
    wait(3600).await;
    assert!(world.cloud.take_calls().is_empty());
    assert_eq!(world.cluster.take_writes(), 0);
}

#[tokio::test(start_paused = true)]
async fn edits_to_a_busy_resource_wait_and_the_last_one_lands() {
    let world = World::new();
    world.cloud.next_state("BUILDING");
    for colour in ["red", "green", "blue"] {
        world.manage("a", json!({"colour": colour}));
        wait(2).await;
        assert_eq!(world.progressing("a"), NOT_READY);
    }
    assert_eq!(world.cloud.count("PUT"), 0);

    let id = world.id("a");
    world.cloud.set(&id, "state", "READY");
    wait(2).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.widget(&id)["colour"], "blue");
    assert_eq!(world.cloud.count("PUT"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_stuck_resource_says_for_how_long_and_recovers_by_itself() {
    for (state, start) in [("BUILDING", NOT_READY), ("ERROR", "True TransientError")] {
        let world = World::new();
        world.cloud.next_state(state);
        world.manage("a", json!({}));
        wait(7 * 60 + 30).await;
        world.assert_progressing("a", start, &format!("in state {state} for 7m"));
        assert!(world.cloud.count("GET") < 60);

        world.cloud.set(&world.id("a"), "state", "READY");
        wait(19).await;
        world.assert_settled("a");
        assert_eq!(world.status("a")["unavailable"], Value::Null);
    }
}

#[tokio::test(start_paused = true)]
async fn a_conflict_on_update_is_terminal_until_the_spec_changes() {
    let world = World::new();
    let id = world.settled("a", json!({})).await;
    world.cloud.fail("PUT", Fault::Refuse(409, "taken"));
    world.manage("a", json!({"colour": "red", "tags": ["t"]}));
    wait(3600).await;
    let start = "False InvalidConfiguration: invalid configuration updating resource: ";
    world.assert_progressing("a", start, "taken");
    assert!(world.available("a").starts_with("True"));
    assert_eq!(world.cloud.widget(&id)["tags"], json!(["t"]));
    assert_eq!(world.cloud.widget(&id)["colour"], Value::Null);

    world.manage("a", json!({"colour": "blue"}));
    wait(1).await;
    world.assert_settled("a");
}

#[tokio::test(start_paused = true)]
async fn a_failed_read_keeps_what_was_known_and_honours_retry_after() {
    let world = World::new();
    world.settled("a", json!({})).await;
    let synced = world.status("a")["lastSyncTime"].clone();
    world.cloud.fail("GET", Fault::Throttle(30));
    world.manage("a", json!({"colour": "red"}));
    wait(1).await;
    assert!(world.available("a").starts_with("Unknown TransientError"));
    assert_eq!(world.status("a")["resource"]["name"], "a");
    assert_eq!(world.status("a")["lastSyncTime"], synced);

    world.manage("a", json!({"colour": "blue"}));
    wait(28).await;
    assert_eq!(world.cloud.count("GET"), 1);
    wait(8).await;
    world.assert_settled("a");
    let events = ["TransientError", "Updated", "Available"];
    assert_eq!(world.cluster.events(), events);
}

#[tokio::test(start_paused = true)]
async fn resync_undoes_drift_and_outside_deletion_and_keeps_time_over_a_restart() {
    let mut world = World::new();
    let spec = json!({"resource": {"colour": "red"}, "resyncPeriod": "100s"});
    world.apply(&widget("a"), spec);
    wait(60).await;
    let id = world.id("a");
    world.cloud.set(&id, "colour", "grey");
    world.restart().await;
    wait(39).await;
    assert_eq!(world.cloud.count("GET"), 0);
    wait(23).await;
    assert_eq!(world.cloud.widget(&id)["colour"], "red");

    world.cloud.remove(&id);
    wait(121).await;
    world.assert_settled("a");
    assert_ne!(world.id("a"), id);
    assert_eq!(world.cloud.paths().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_doubtful_404_never_recreates() {
    let world = World::new();
    let id = world.settled("a", json!({})).await;
    world.cloud.fail("GET", Fault::Html(404));
    world.manage("a", json!({"colour": "red"}));
    wait(5).await;
    assert_eq!(world.id("a"), id);

    world.set_secret("creds", "project-2");
    world.manage("a", json!({"colour": "blue"}));
    wait(600).await;
    world.assert_progressing("a", "True TransientError", "it is in project project-1");
    world.set_secret("creds", "project-1");
    wait(1).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.count("POST"), 1);
}

#[tokio::test(start_paused = true)]
async fn an_import_waits_for_exactly_one_match() {
    let world = World::new();
    world.cloud.plant("web-2");
    world.import("a", json!({"filter": {"name": "web"}}));
    wait(1).await;
    let waiting = "Progressing: Waiting for Cirrus resource to be created externally";
    assert_eq!(world.progressing("a"), format!("True {waiting}"));
    assert_eq!(world.available("a"), format!("False {waiting}"));
    let id = world.cloud.plant("web");
    wait(15).await;
    world.assert_settled("a");
    assert_eq!(world.id("a"), id);

    world.cloud.plant("web");
    world.import("b", json!({"filter": {"name": "web"}}));
    world.import("c", json!({"id": "id-99"}));
    world.import("d", json!({"id": id}));
    wait(1).await;
    let several = "found more than one matching Cirrus resource during import";
    world.assert_progressing("b", "False InvalidConfiguration", several);
    let missing = "referenced resource does not exist in Cirrus";
    world.assert_progressing("c", "False UnrecoverableError", missing);
    world.assert_settled("d");
}

#[tokio::test(start_paused = true)]
async fn an_import_whose_resource_vanishes_is_terminal() {
    let world = World::with(|settings| settings.default_resync = Duration::from_secs(10));
    let id = world.cloud.plant("web");
    world.import("a", json!({"id": id}));
    wait(1).await;
    world.cloud.remove(&id);
    wait(600).await;
    let gone = "False UnrecoverableError: resource has been deleted from Cirrus";
    assert_eq!(world.progressing("a"), gone);
    assert_eq!(world.available("a"), gone);
    assert_eq!(world.cloud.take_calls(), ["GET", "GET", "LIST"]);
}

#[tokio::test(start_paused = true)]
async fn other_controllers_objects_are_left_alone_and_a_recorded_owner_stays() {
    let world = World::new();
    let elsewhere = json!({"test.example/controller": "other"});
    let annotate = |name| {
        let cluster = &world.cluster;
        cluster.set_metadata(&widget(name), "annotations", elsewhere.clone());
    };
    world.manage("declined", json!({"colour": "foreign"}));
    world.manage("annotated", json!({}));
    annotate("annotated");
    wait(60).await;
    assert_eq!(world.cluster.take_writes(), 0);
    assert!(world.cloud.take_calls().is_empty());

    world.settled("ours", json!({})).await;
    annotate("ours");
    world.cluster.remove(&widget("ours"));
    wait(1).await;
    assert!(!world.exists(&widget("ours")));
    assert!(world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_named_manager_serves_only_its_own() {
    let world = World::with(|settings| settings.controller_name = "blue".to_owned());
    world.manage("a", json!({}));
    wait(1).await;
    assert_eq!(world.status("a"), Value::Null);
    let ours = json!({"test.example/controller": "blue"});
    world
        .cluster
        .set_metadata(&widget("a"), "annotations", ours);
    wait(1).await;
    assert_eq!(world.status("a")["controller"], "blue");
}

#[tokio::test(start_paused = true)]
async fn malformed_specs_are_reported() {
    let world = World::new();
    world.manage("field", json!({"tags": 7}));
    world.cluster.apply(&widget("envelope"), json!({"spec": 7}));
    let spec = json!({"resource": {}, "resyncPeriod": "soon"});
    world.apply(&widget("period"), spec);
    wait(1).await;
    let invalid = "False InvalidConfiguration: invalid";
    world.assert_progressing("field", invalid, "spec.resource");
    world.assert_progressing("envelope", invalid, "spec:");
    world.assert_progressing("period", invalid, "resyncPeriod");
}

#[tokio::test(start_paused = true)]
async fn a_hanging_cloud_does_not_hold_up_another() {
    let world = World::new();
    let credentials = json!({"secretName": "creds", "cloudName": "hanging"});
    for number in 0..50 {
        let spec = json!({"resource": {}, "cloudCredentialsRef": credentials});
        world.apply(&widget(&format!("stuck-{number}")), spec);
    }
    wait(1).await;
    world
        .settled("stuck-0-twin", json!({"name": "stuck-0"}))
        .await;
}

#[tokio::test(start_paused = true)]
async fn stopping_lets_a_create_under_way_store_its_id() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Slow(5));
    world.manage("a", json!({}));
    wait(1).await;
    world.queue.stop(Duration::from_secs(20)).await;
    world.assert_settled("a");
    world.manage("b", json!({}));
    wait(60).await;
    assert_eq!(world.status("b"), Value::Null);
}
