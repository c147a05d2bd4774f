//! What any kind does, a client's does too.

use std::io;

use super::*;
use crate::client::{ClientRig, Error};

fn reset() -> Error {
    io::Error::from(io::ErrorKind::ConnectionReset).into()
}

#[tokio::test(start_paused = true)]
async fn a_resource_is_created_updated_guarded_and_deleted() {
    let world = World::new();
    world.set_secret("pin", "1234");
    let spec = |colour| json!({"colour": colour, "pinRef": "pin"});
    world.manage("ann", spec("red")).await;
    assert_eq!(world.says("ann"), UP_TO_DATE);
    assert_eq!(
        SERVERS.with_borrow(|it| it.calls.clone()),
        ["connect", "list", "create"]
    );
    assert_eq!(world.status("ann")["scope"], json!({"endpoint": "one"}));

    world.manage("ann", spec("blue")).await;
    world.set_secret("pin", "5678");
    world.manage("bob", json!({"bossRef": "ann"})).await;
    assert_eq!(accounts("one"), ["1 ann blue 5678", "2 bob"]);
    assert_eq!(count("update"), 2);

    world.remove("ann").await;
    world.assert_says("ann", "Waiting for finalizer");
    assert_eq!(count("delete"), 0);
    world.remove("bob").await;
    assert!(!world.exists("ann") && accounts("one").is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_create_with_an_unjudged_error_or_no_answer_is_found_and_not_repeated() {
    for fault in [Fault::After(reset), Fault::Hang] {
        let world = World::new();
        fail("create", fault);
        world.manage("ann", json!({})).await;
        wait(TIMEOUT + 1).await;
        assert_eq!(world.says("ann"), UP_TO_DATE);
        assert!(world.cluster.events().contains(&"Recovered"));
        assert_eq!((count("create"), count("connect")), (1, 2));
    }
}

#[tokio::test(start_paused = true)]
async fn a_create_that_may_yet_land_is_repeated_only_after_the_window() {
    let world = World::new();
    fail("create", Fault::Before(reset));
    world.manage("ann", json!({})).await;
    wait(LATE_WINDOW - 10).await;
    assert_eq!(count("create"), 1);
    wait(40).await;
    assert_eq!(accounts("one"), ["1 ann"]);
}

#[tokio::test(start_paused = true)]
async fn a_create_that_made_nothing_is_soon_repeated() {
    let (busy, lacking) = (|| Error::try_again("busy"), || Error::not_found("no boss"));
    let world = World::new();
    fail("create", Fault::Before(busy));
    fail("create", Fault::Before(lacking));
    world.manage("ann", json!({})).await;
    wait(1).await;
    assert_eq!((world.says("ann"), count("create")), (UP_TO_DATE.into(), 3));
}

#[tokio::test(start_paused = true)]
async fn a_refusal_waits_for_an_edit_and_shows_no_secret() {
    let refusal = || io::Error::new(io::ErrorKind::InvalidInput, "good-token on one: 1234?").into();
    let world = World::new();
    world.set_secret("pin", "1234");
    fail("create", Fault::Before(refusal));
    world.manage("ann", json!({"pinRef": "pin"})).await;
    wait(600).await;
    assert_eq!(
        world.says("ann"),
        "False InvalidConfiguration: invalid configuration creating resource: create: [hidden] on one: [hidden]?"
    );
    assert_eq!(count("create"), 1);
    world.manage("ann", json!({})).await;
    assert_eq!(world.says("ann"), UP_TO_DATE);

    fail("update", Fault::Before(refusal));
    world.manage("ann", json!({"pinRef": "pin"})).await;
    world.assert_says(
        "ann",
        "updating resource: update: [hidden] on one: [hidden]?",
    );
    fail("delete", Fault::Before(refusal));
    world.remove("ann").await;
    assert!(!world.exists("ann") && count("delete") == 2);
}

#[tokio::test(start_paused = true)]
async fn a_strangers_resource_is_not_overwritten_unless_adopted() {
    let world = World::new();
    plant("one", "ann", "green");
    world.manage("ann", json!({"colour": "red"})).await;
    world.assert_says("ann", "exists that this object did not create");
    world.remove("ann").await;
    assert_eq!(accounts("one"), ["1 ann green"]);

    let world = World::with(|settings, _| settings.adopt_by_name = true);
    plant("one", "ann", "green");
    world.manage("ann", json!({"colour": "red"})).await;
    assert_eq!(accounts("one"), ["1 ann red"]);
    assert_eq!(count("create"), 0);
}

#[tokio::test(start_paused = true)]
async fn an_import_checks_what_the_client_lists() {
    let world = World::new();
    plant("one", "ann", "green");
    plant("one", "bob", "red");
    world
        .import("red", json!({"filter": {"colour": "red"}}))
        .await;
    assert_eq!(world.status("red")["id"], "2");
    world.import("first", json!({"id": "1"})).await;
    assert_eq!(world.status("first")["resource"]["name"], "ann");
    world.import("ninth", json!({"id": "9"})).await;
    world.assert_says("ninth", "referenced resource does not exist in Bank");
}

#[tokio::test(start_paused = true)]
async fn only_the_clients_word_makes_a_resource_gone() {
    let world = World::with(|settings, _| settings.default_resync = Duration::from_secs(30));
    world.manage("ann", json!({})).await;
    fail("get", Fault::Before(reset));
    fail("get", Fault::Before(|| Error::refused("not yours")));
    wait(60).await;
    assert_eq!((world.says("ann"), count("create")), (UP_TO_DATE.into(), 1));

    SERVERS.with_borrow_mut(|servers| servers.accounts.clear());
    wait(60).await;
    assert_eq!(accounts("one"), ["1 ann"]);

    fail("delete", Fault::After(|| Error::not_found("gone already")));
    world.remove("ann").await;
    assert!(!world.exists("ann") && count("delete") == 1);
}

#[tokio::test(start_paused = true)]
async fn an_immutable_field_that_differs_is_reported() {
    let world = World::with(|settings, _| settings.default_resync = Duration::from_secs(30));
    world.manage("ann", json!({"name": "ann"})).await;
    SERVERS
        .with_borrow_mut(|it| it.accounts.get_mut("one").unwrap()[0].0.name = Some("eve".into()));
    wait(40).await;
    world.assert_says("ann", "eve");
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_not_written_is_named_with_its_file() {
    let world = World::new();
    for _ in 0..4 {
        fail("create", Fault::Before(|| Error::not_implemented()));
    }
    world.manage("ann", json!({})).await;
    let message = format!("`create` is not implemented: write it in {}", file!());
    assert_eq!(world.says("ann"), format!("True TransientError: {message}"));
    assert_eq!(world.status("ann")["pendingCreate"], Value::Null);
}

#[tokio::test]
async fn a_rig_stands_in_for_the_client() {
    let rig = ClientRig::<Account>::new();
    let (red, blue) = (
        json!({"id": "1", "colour": "red"}),
        json!({"colour": "blue"}),
    );
    assert_eq!(
        rig.create(blue.clone(), red.clone()).await[0]["colour"],
        "blue"
    );
    assert_eq!(
        rig.update(blue.clone(), red.clone()).await,
        [json!({"colour": "blue"})]
    );
    let listed = vec![red, json!({"id": "2", "colour": "blue"})];
    assert_eq!(rig.import(blue, listed).await, ["2"]);
}
