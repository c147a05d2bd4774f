//! Hooks that replace calls, look things up, and keep notes.

use serde_json::{Value, json};

use super::booths::{LIT, booth};
use super::{Fault, World, WriteFault, wait};
use crate::kind::KindName;

const SETTLED: &str = "False Success";

fn managed() -> Value {
    json!({"resource": {}})
}

#[tokio::test(start_paused = true)]
async fn a_replaced_create_that_fails_half_way_makes_no_second_resource() {
    for status in [400, 409, 503] {
        let world = World::new();
        world.cloud.fail("PUT", Fault::Refuse(status, "no varnish"));
        world.open_booth(json!({"varnished": ""}), managed());
        wait(600).await;
        world.assert_booth(SETTLED, "");
        assert_eq!(world.cloud.count("POST"), 1, "{status}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_replaced_create_that_is_refused_outright_can_be_terminal() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Refuse(409, "taken"));
    world.open_booth(json!({"varnished": ""}), managed());
    wait(600).await;
    world.assert_booth("False InvalidConfiguration", "taken");
    assert_eq!(world.cloud.count("POST"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_lost_create_is_found_as_it_was_prepared_and_its_notes_are_kept() {
    let mut world = World::new();
    world.set_value(KindName::CONFIG_MAP, "sites", "4");
    world.cloud.fail("POST", Fault::Slow(30));
    world.open_booth(json!({"site-from": "sites", "ticketed": ""}), managed());
    wait(5).await;
    assert_eq!(world.booth_status()["ticket"], 1);
    world.set_value(KindName::CONFIG_MAP, "sites", "5");
    world.restart().await;
    wait(600).await;
    world.assert_booth(SETTLED, "");
    assert_eq!(world.built()["name"], "a-at-4");
    assert_eq!(world.booth_status()["ticket"], 1);
    assert_eq!(world.journal(), ["prepare_create"]);
}

#[tokio::test(start_paused = true)]
async fn an_immutable_field_is_drift_unless_it_was_looked_up() {
    let mut world = World::new();
    let spec = json!({"resource": {"site": 1}, "resyncPeriod": "10s"});
    world.set_value(KindName::CONFIG_MAP, "sites", "4");
    world.open_booth(json!({"site-from": "sites"}), spec.clone());
    wait(5).await;
    world.restart().await;
    wait(60).await;
    world.assert_booth(SETTLED, "");
    assert_eq!(world.built()["site"], 4);
    assert_eq!(world.journal(), ["prepare_create"]);

    let world = World::new();
    let neighbour = world.cloud.plant("next door");
    world.cloud.set(&neighbour, "site", 9);
    world.open_booth(json!({"neighbour": neighbour}), spec);
    wait(30).await;
    world.assert_booth(SETTLED, "");
    world
        .cloud
        .set(world.built()["id"].as_str().unwrap(), "site", 2);
    wait(30).await;
    world.assert_booth("True TransientError", "site should be 1 and is 2");
}

#[tokio::test(start_paused = true)]
async fn an_import_goes_through_the_hooks_and_gets_notes_that_can_be_cleared() {
    let world = World::new();
    world.cloud.plant("twin");
    let red = world.cloud.plant("twin");
    world.cloud.set(&red, "colour", "red");
    let spec = json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": "twin"}}});
    world.open_booth(json!({"only": "red"}), spec);
    let label = |labels| world.cluster.set_metadata(&booth(), "labels", labels);
    label(json!({"shown": "1"}));
    wait(1).await;
    assert_eq!(world.booth_status()["id"], red);
    assert_eq!(world.booth_status()["seen"], "by list");
    assert_eq!(world.booth_says(LIT), "True On: It is lit");

    label(json!({"shown": "2"}));
    wait(1).await;
    assert_eq!(world.booth_status()["seen"], "by get");

    label(json!({}));
    wait(1).await;
    assert_eq!(world.booth_status().get("seen"), None);
    assert_eq!(world.booth_says(LIT), "");
}

#[tokio::test(start_paused = true)]
async fn notes_are_written_although_the_hook_or_the_create_fails() {
    let world = World::new();
    world.open_booth(json!({"ticketed": "", "site-from": "absent"}), managed());
    wait(1).await;
    assert_eq!(world.booth_status()["ticket"], 1);

    world.cloud.fail("POST", Fault::Refuse(400, "later"));
    world.annotate(json!({"ticketed": ""}));
    wait(5).await;
    world.assert_booth(SETTLED, "");
    assert_eq!(world.booth_status()["ticket"], 1);

    world.annotate(json!({"failing": ""}));
    wait(1).await;
    world.assert_booth("True TransientError", "the step has failed");
    assert_eq!(world.booth_status()["ticket"], 13);
}

#[tokio::test(start_paused = true)]
async fn a_note_of_a_create_outlasts_a_failed_write() {
    let world = World::new();
    world.cluster.fail_status_with("id", WriteFault::Lost);
    world.open_booth(json!({"numbered": ""}), managed());
    wait(60).await;
    world.assert_booth(SETTLED, "");
    assert_eq!(world.booth_status()["ticket"], 77);
    assert_eq!(world.cloud.count("POST"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_condition_that_cannot_be_written_is_named_and_left_out() {
    let world = World::new();
    for (condition, fault) in [
        (
            "Odd:Yes",
            "condition Odd, which is not among the conditions of Booth",
        ),
        ("Available:Yes", "Available, which only the runtime sets"),
        ("Lit:", "condition Lit, whose reason must have"),
    ] {
        world.open_booth(json!({ "condition": condition }), managed());
        wait(1).await;
        world.assert_booth("True TransientError", fault);
        assert_eq!(
            world.booth_status()["conditions"].as_array().unwrap().len(),
            2
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_shared_value_that_is_missing_is_named() {
    let world = World::new();
    world.open_booth(json!({"configured": ""}), managed());
    wait(1).await;
    world.assert_booth(
        "True TransientError",
        "shared u32: give one to Manager::share",
    );
    world.engine.settings.shared.insert(5_u32);
    wait(30).await;
    assert_eq!(world.booth_status()["ticket"], 5);
}

#[tokio::test(start_paused = true)]
async fn hooks_judge_completeness_and_children() {
    let world = World::new();
    world.open_booth(json!({}), json!({"resource": {"staffed": true}}));
    wait(5).await;
    assert!(world.booth_says("Available").starts_with("False"));
    world
        .cloud
        .set(world.built()["id"].as_str().unwrap(), "staff", "Ann");
    wait(30).await;
    world.assert_booth(SETTLED, "");
    world.cluster.remove(&booth());
    wait(5).await;
    world.assert_booth("True TransientError", "would be deleted with it: Ann");
}
