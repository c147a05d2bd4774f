//! Fields whose values come from other objects.

use super::beacons::beacon;
use super::*;

fn ips(addresses: &[&str]) -> Value {
    json!({"ips": Value::from_iter(addresses.iter().map(|ip| json!({"ip": ip})))})
}

fn from(name: &str) -> Value {
    json!({"kind": "Gadget", "name": name})
}

/// A world in which the beacon `b` has the address of the gadget `g`.
async fn world() -> World {
    let world = World::new();
    world.gadget("g", true, ips(&["10.0.0.1"]));
    world.light("b", json!({"addressFrom": from("g")})).await;
    assert_eq!(world.lit("b")["address"], "10.0.0.1");
    world.cloud.take_calls();
    world
}

/// The same, with the records of `g` and `h` and one of its own.
async fn world_of_records() -> World {
    let world = World::new();
    world.gadget("g", true, ips(&["10.0.0.2", "fd00::1", "10.0.0.1"]));
    world.gadget("h", true, json!({"spare": "10.0.0.3"}));
    let sources = [from("g"), from("h")];
    let spec = json!({"type": "A", "records": ["10.0.0.3"], "recordsFrom": sources});
    world.light("b", spec).await;
    let records = json!(["10.0.0.3", "10.0.0.1", "10.0.0.2"]);
    assert_eq!(world.lit("b")["records"], records);
    world.cloud.take_calls();
    world
}

#[tokio::test(start_paused = true)]
async fn it_waits_for_its_source_and_says_why_there_is_no_value() {
    let world = World::new();
    world.light("b", json!({"addressFrom": from("g")})).await;
    let says = async |resource: Option<(bool, Value)>| {
        resource
            .into_iter()
            .for_each(|(is, it)| world.gadget("g", is, it));
        wait(1).await;
        world.says(&beacon("b"))
    };
    let (waits, fails) = (
        "True Progressing: Waiting for",
        "True TransientError: addressFrom:",
    );
    assert_eq!(says(None).await, format!("{waits} Gadget/g to be created"));
    let unready = Some((false, ips(&["10.0.0.1"])));
    assert_eq!(says(unready).await, format!("{waits} Gadget/g to be ready"));
    let none = Some((true, ips(&[])));
    assert_eq!(says(none).await, format!("{fails} Gadget/g has no address"));
    assert_eq!(
        says(Some((true, ips(&["fd00::1", "10.0.0.1"])))).await,
        format!(
            "{fails} Gadget/g has more than one address: 10.0.0.1, fd00::1. Choose with addressFrom.cidr"
        )
    );
    let within = |cidr| json!({"addressFrom": {"kind": "Gadget", "name": "g", "cidr": cidr}});
    world.light("b", within("10.1.0.0/16")).await;
    assert_eq!(
        says(None).await,
        format!("{fails} Gadget/g has no address in 10.1.0.0/16, only 10.0.0.1, fd00::1")
    );
    assert!(world.cloud.take_calls().is_empty());

    world.light("b", within("::/0")).await;
    assert_eq!(world.lit("b")["address"], "fd00::1");
    assert_eq!(
        world.finalizers(&key(GADGET, "g")),
        json!(["test.example/beacon"])
    );
}

#[tokio::test(start_paused = true)]
async fn a_list_is_updated_and_takes_only_its_version_of_address() {
    let world = world_of_records().await;
    world.gadget("g", true, ips(&["10.0.0.9", "fd00::1"]));
    wait(1).await;
    assert_eq!(world.lit("b")["records"], json!(["10.0.0.3", "10.0.0.9"]));
    assert_eq!(world.cloud.take_calls(), ["GET", "PUT", "GET"]);

    world
        .light("six", json!({"type": "AAAA", "recordsFrom": [from("g")]}))
        .await;
    assert_eq!(world.lit("six")["records"], json!(["fd00::1"]));
    world
        .light("text", json!({"type": "TXT", "recordsFrom": [from("g")]}))
        .await;
    assert_eq!(
        world.says(&beacon("text")),
        "False InvalidConfiguration: recordsFrom gives IP addresses, so type must be A or AAAA"
    );
}

#[tokio::test(start_paused = true)]
async fn the_last_value_stays_while_a_source_has_none() {
    let world = world_of_records().await;
    let before = world.lit("b");
    world.gadget("g", false, ips(&[]));
    wait(60).await;
    assert_eq!(world.lit("b"), before);
    assert!(world.cloud.take_calls().is_empty());

    world.gadget("g", true, ips(&["fd00::1"]));
    wait(60).await;
    let lack = "True TransientError: recordsFrom: Gadget/g has no IPv4 address, only fd00::1";
    assert_eq!(world.says(&beacon("b")), lack);
    assert_eq!(world.cloud.widget("id-1"), before);

    world.gadget("g", true, ips(&["10.0.0.1", "10.0.0.2"]));
    wait(1).await;
    assert_eq!(world.lit("b"), before);
    assert_eq!(world.cloud.count("PUT"), 0);
}

#[tokio::test(start_paused = true)]
async fn an_ordinary_guard_holds_a_source_until_the_spec_stops_naming_it() {
    let world = world_of_records().await;
    world.cluster.remove(&key(GADGET, "g"));
    wait(60).await;
    assert!(world.exists(&key(GADGET, "g")));
    assert_eq!(world.cloud.count("PUT") + world.cloud.count("DELETE"), 0);
    world
        .light("b", json!({"type": "A", "recordsFrom": [from("h")]}))
        .await;
    assert_eq!(world.lit("b")["records"], json!(["10.0.0.3"]));
    assert!(!world.exists(&key(GADGET, "g")));
}

#[tokio::test(start_paused = true)]
async fn rest_is_free_and_a_change_while_the_manager_is_down_is_followed() {
    let mut world = world().await;
    world.cluster.take_writes();
    world.restart().await;
    wait(600).await;
    assert_eq!(
        (world.cloud.take_calls().len(), world.cluster.take_writes()),
        (0, 0)
    );

    world.queue.stop(Duration::ZERO).await;
    world.gadget("g", true, ips(&["10.0.0.2"]));
    world.restart().await;
    wait(1).await;
    assert_eq!(world.lit("b")["address"], "10.0.0.2");
    assert_eq!(world.cloud.paths(), ["widgets/id-2"]);
}

#[tokio::test(start_paused = true)]
async fn the_old_resource_stays_until_the_new_source_has_a_value() {
    let world = world().await;
    world.light("b", json!({"addressFrom": from("h")})).await;
    let waiting = "True Progressing: Waiting for Gadget/h to be created";
    assert_eq!(world.says(&beacon("b")), waiting);
    assert_eq!(world.cloud.paths(), ["widgets/id-1"]);

    world.gadget("h", true, ips(&["10.0.0.2"]));
    wait(1).await;
    assert_eq!(world.lit("b")["address"], "10.0.0.2");
    assert_eq!(world.cloud.paths(), ["widgets/id-2"]);
    assert!(world.cluster.events().contains(&"Replacing"));
    world.cluster.remove(&key(GADGET, "g"));
    wait(1).await;
    assert!(!world.exists(&key(GADGET, "g")));
    assert_eq!(world.lit("b")["id"], "id-2");
}

#[tokio::test(start_paused = true)]
async fn a_value_in_place_of_the_source_replaces_the_resource_only_if_it_differs() {
    for (address, id) in [("10.0.0.1", "id-1"), ("10.0.0.9", "id-2")] {
        let world = world().await;
        world.light("b", json!({"address": address})).await;
        world.cluster.remove(&key(GADGET, "g"));
        wait(60).await;
        assert_eq!(world.lit("b")["address"], address);
        assert_eq!(world.cloud.paths(), [format!("widgets/{id}")]);
        assert!(!world.exists(&key(GADGET, "g")));
    }
}

#[tokio::test(start_paused = true)]
async fn an_address_is_listed_once_however_it_is_spelt() {
    let world = world_of_records().await;
    let spec = json!({"type": "AAAA", "records": ["FD00:0::1"], "recordsFrom": [from("g")]});
    world.light("six", spec).await;
    assert_eq!(world.lit("six")["records"], json!(["FD00:0::1"]));
}

#[tokio::test(start_paused = true)]
async fn a_source_goes_after_the_resource_that_has_its_value_and_may_come_back() {
    for named_meanwhile in ["g", "absent"] {
        let world = world().await;
        world
            .light("b", json!({"addressFrom": from(named_meanwhile)}))
            .await;
        world.cloud.next_state("DELETING");
        world.cluster.remove(&key(GADGET, "g"));
        wait(10).await;
        assert!(world.exists(&key(GADGET, "g")));

        world.cloud.remove("id-1");
        wait(2).await;
        assert!(!world.exists(&key(GADGET, "g")));
        let waiting =
            format!("True Progressing: Waiting for Gadget/{named_meanwhile} to be created");
        assert_eq!(world.says(&beacon("b")), waiting);
        assert!(!world.cluster.events().contains(&"DeletedExternally"));

        world.gadget(named_meanwhile, true, ips(&["10.0.0.1"]));
        wait(1).await;
        assert_eq!(world.lit("b")["id"], "id-2");
    }
}

#[tokio::test(start_paused = true)]
async fn a_kill_at_any_moment_of_a_replacement_leaves_one_resource() {
    for milliseconds in 0..120 {
        let mut world = world().await;
        let options = json!({"onMissing": "report"});
        let spec = json!({"resource": {"addressFrom": from("h")}, "managedOptions": options});
        world.gadget("h", true, ips(&["10.0.0.2"]));
        world.apply(&beacon("b"), spec);
        tokio::time::sleep(Duration::from_millis(milliseconds)).await;
        world.restart().await;
        wait(2 * LATE_WINDOW).await;
        assert_eq!(world.lit("b")["address"], "10.0.0.2", "{milliseconds}");
        assert_eq!(world.cloud.paths().len(), 1, "{milliseconds}");
    }
}

#[tokio::test(start_paused = true)]
async fn lost_replies_and_a_passing_conflict_do_not_stop_a_replacement() {
    let world = world().await;
    world.cloud.fail("DELETE", Fault::Unanswered(0));
    world.cloud.fail("POST", Fault::Refuse(409, "duplicate"));
    world.cloud.fail("POST", Fault::Unanswered(0));
    world.gadget("g", true, ips(&["10.0.0.2"]));
    wait(60).await;
    assert_eq!(world.lit("b")["address"], "10.0.0.2");
    assert_eq!(world.cloud.paths(), ["widgets/id-2"]);
}

#[tokio::test(start_paused = true)]
async fn a_server_that_respells_the_value_has_it_reported_and_not_replaced() {
    let world = World::new();
    world.cloud.respell(|it| it["address"] = "10.9.9.9".into());
    world.gadget("g", true, ips(&["10.0.0.1"]));
    world.light("b", json!({"addressFrom": from("g")})).await;
    wait(600).await;
    assert!(
        world
            .says(&beacon("b"))
            .contains("which no update can mend")
    );
    assert_eq!(world.cloud.count("POST"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_stated_value_gives_way_to_a_source_with_no_write_if_they_agree() {
    for (stated, id) in [("10.0.0.1", "id-1"), ("10.0.0.7", "id-2")] {
        let world = World::new();
        world.gadget("g", true, ips(&["10.0.0.1"]));
        world.light("b", json!({"address": stated})).await;
        world.light("b", json!({"addressFrom": from("g")})).await;
        assert_eq!(world.lit("b")["address"], "10.0.0.1");
        assert_eq!(world.cloud.paths(), [format!("widgets/{id}")]);
    }
}

#[tokio::test(start_paused = true)]
async fn what_is_detached_ignored_or_observed_is_not_deleted_and_holds_its_source() {
    for (options, mode, said) in [
        (
            json!({"onDelete": "detach"}),
            "",
            "one is not replaced while",
        ),
        (json!({"ignoreFields": ["address"]}), "", "up to date"),
        (json!({}), "observe", "differs in address"),
        (json!({}), "paused", "Paused"),
    ] {
        let world = world().await;
        let spec = json!({"resource": {"addressFrom": from("g")}, "managedOptions": options});
        world.apply(&beacon("b"), spec);
        let annotations = json!({"test.example/reconcile": mode});
        world
            .cluster
            .set_metadata(&beacon("b"), "annotations", annotations);
        wait(1).await;
        world.gadget("g", true, ips(&["10.0.0.2"]));
        wait(10).await;
        let says = world.says(&beacon("b"));
        assert!(says.contains(said), "{says}");
        world.cluster.remove(&key(GADGET, "g"));
        wait(60).await;
        assert!(world.exists(&key(GADGET, "g")), "{said}");
        assert!(
            world
                .cloud
                .take_calls()
                .iter()
                .all(|it| ["GET", "LIST"].contains(it))
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_restored_object_keeps_its_resource_while_its_source_is_missing() {
    let mut world = world().await;
    let backup = world.cluster.object(&beacon("b")).unwrap();
    world.queue.stop(Duration::ZERO).await;
    world.cluster.lose(&beacon("b"));
    world.cluster.lose(&key(GADGET, "g"));
    world.cluster.restore(&beacon("b"), &backup);
    world.restart().await;
    wait(60).await;
    let waiting = "True Progressing: Waiting for Gadget/g to be created";
    assert_eq!(world.says(&beacon("b")), waiting);
    world.gadget("g", true, ips(&["10.0.0.1"]));
    wait(1).await;
    assert_eq!(world.lit("b")["id"], "id-1");
    assert!(world.cloud.take_calls().iter().all(|it| *it == "GET"));
}

#[tokio::test(start_paused = true)]
async fn a_source_and_its_follower_are_deleted_together() {
    let world = World::new();
    world.settled("w", json!({"colour": "10.0.0.5"})).await;
    let source = json!({"kind": "Widget", "name": "w"});
    world.light("b", json!({"addressFrom": source})).await;
    assert_eq!(world.lit("b")["address"], "10.0.0.5");
    world.cluster.remove(&widget("w"));
    world.cluster.remove(&beacon("b"));
    wait(5).await;
    assert!(!world.exists(&widget("w")) && !world.exists(&beacon("b")));
    assert!(world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_reference_in_anothers_place_is_sent_moved_and_undone_as_that_one() {
    let world = World::new();
    let widget = world.settled("w", json!({})).await;
    world.light("b", json!({"gadgetRef": "g"})).await;
    let waiting = "True Progressing: Waiting for Gadget/g to be created";
    assert_eq!(world.says(&beacon("b")), waiting);
    world.gadget("g", true, json!({"mast": "m-1"}));
    wait(1).await;
    assert_eq!(world.lit("b")["mast"], "m-1");
    world.gadget("g", true, json!({"mast": "m-2"}));
    wait(1).await;
    assert_eq!(world.lit("b")["mast"], "m-2");
    for (spec, mast) in [
        (json!({"mastRef": "w"}), json!(widget)),
        (json!({"gadgetRef": "g"}), json!("m-2")),
        (json!({}), Value::Null),
    ] {
        world.light("b", spec).await;
        assert_eq!(world.lit("b")["mast"], mast);
    }
}
