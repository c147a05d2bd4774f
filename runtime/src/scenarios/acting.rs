//! Machines, whose size, disk, image and power are changed by actions. Each test plays the server's part.

use super::kinds::{SERVICE, named};
use super::*;
use crate::{Action, ActionCall, Actuator, Availability, Change, Collection, Context, Dependency};
use crate::{Kind, Operation, Result, Search};

const MACHINE: KindName = named("Machine", "machines");
const ID: &str = "id-1";

const fn call(body: &'static str) -> ActionCall {
    ActionCall::new(Operation::put("widgets/{id}")).body(body)
}

const fn action(name: &'static str, calls: &'static [ActionCall]) -> Action {
    Action::new(name, calls)
        .from("state", &["READY", "OFF"])
        .busy("task")
}

const RESIZE: Action = action("resize", &[call(r#"{"state":"RESIZE","to":"{value}"}"#)])
    .confirm("VERIFY", call(r#"{"state":"READY"}"#))
    .on_edit_only()
    .hint("Ask about {id}.");
const EXTEND: Action = action("extension", &[call(r#"{"disk":"{value}"}"#)]).grows_only();
const REBUILD: Action = action("rebuild", &[call(r#"{"image":"{value}"}"#)])
    .on_edit_only()
    .allowed_by("mayRebuild");
const POWER: Action = action(
    "switch",
    &[
        call(r#"{"state":"READY"}"#).only_for("On", "READY"),
        call(r#"{"task":"stopping"}"#).only_for("Off", "OFF"),
    ],
);

/// The kind and its actuator.
pub struct Machine;

impl Kind for Machine {
    const NAME: KindName = MACHINE;
    type Resource = Value;
    type Filter = Value;
    type Status = Value;
}

impl Actuator for Machine {
    type Kind = Self;
    type Remote = Value;
    type Create = Value;
    type Update = ();

    const COLLECTION: Collection = Collection::new(SERVICE, "widgets");
    const DEPENDENCIES: &'static [Dependency] = &[];
    const ASKED_STATES: &'static [[&'static str; 3]] = &[["power", "Off", "OFF"]];

    plain_calls!();
    found_by_name!();

    fn create_request(cx: &Context, _: &Value) -> Result<Value> {
        Ok(json!({"name": cx.name(), "size": "small", "disk": 1, "image": "old"}))
    }

    async fn steps(cx: &Context, spec: &Value, remote: &Value) -> Vec<Result<Change>> {
        let mut results = Vec::new();
        for (path, action, shown) in [
            ("size", &RESIZE, "size"),
            ("disk", &EXTEND, "disk"),
            ("image", &REBUILD, "image"),
            ("power", &POWER, "state"),
        ] {
            let field = cx.field(path);
            results.push(field.act(action, ID, Ok(&spec[path]), &remote[shown]).await);
        }
        results
    }

    fn availability(remote: &Value) -> Availability {
        match remote["state"].as_str().unwrap() {
            "READY" => Availability::Ready,
            state => Availability::Pending(state.to_owned()),
        }
    }

    fn status(_: Value) -> Value {
        json!({})
    }
}

impl World {
    async fn with_machine() -> Self {
        let world = Self::with(|settings| settings.default_resync = Duration::from_secs(60));
        world.ask(json!({})).await;
        assert_eq!(world.machine(), UP_TO_DATE);
        world
    }

    /// Applies the first spec with these `changes`.
    fn ask_now(&self, changes: Value) {
        let mut resource = json!({"size": "small", "disk": 1, "image": "old"});
        for (field, value) in changes.as_object().unwrap() {
            resource[field] = value.clone();
        }
        self.apply(&key(MACHINE, "m"), json!({ "resource": resource }));
    }

    async fn ask(&self, changes: Value) {
        self.ask_now(changes);
        wait(5).await;
    }

    fn machine(&self) -> String {
        self.says(&key(MACHINE, "m"))
    }

    #[track_caller]
    fn assert_machine(&self, start: &str, part: &str, writes: usize) {
        let found = self.machine();
        assert!(found.starts_with(start) && found.contains(part), "{found}");
        assert_eq!(self.cloud.count("PUT"), writes, "{found}");
    }

    /// Lets a resize get as far as its confirmation.
    fn resize(&self, size: &str) {
        self.cloud.set(ID, "size", size);
        self.cloud.set(ID, "state", "VERIFY");
    }
}

#[tokio::test(start_paused = true)]
async fn a_resize_is_sent_once_and_confirmed_wherever_the_manager_dies() {
    for millis in (0..100).step_by(5) {
        let mut world = World::with_machine().await;
        world.ask_now(json!({"size": "large"}));
        tokio::time::sleep(Duration::from_millis(millis)).await;
        world.restart().await;
        wait(100).await;
        world.assert_machine(
            "True Progressing",
            "the resize to finish",
            world.cloud.count("PUT"),
        );
        assert_eq!(world.cloud.widget(ID)["to"], "large");
        world.cloud.take_calls();
        world.resize("large");
        world.restart().await;
        wait(100).await;
        world.assert_machine(UP_TO_DATE, "", 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_resize_that_has_begun_is_confirmed_before_the_next_is_sent() {
    let world = World::with_machine().await;
    world.ask(json!({"size": "large"})).await;
    world.ask(json!({})).await;
    world.resize("large");
    wait(60).await;
    assert_eq!(world.cloud.widget(ID)["to"], "small");
    world.resize("small");
    wait(60).await;
    world.assert_machine(UP_TO_DATE, "", 4);
}

#[tokio::test(start_paused = true)]
async fn a_strangers_resize_is_neither_confirmed_nor_undone() {
    let world = World::with_machine().await;
    world.resize("large");
    wait(200).await;
    world.assert_machine("True", r#"size should be "small" and is "large""#, 0);
    world.cloud.set(ID, "state", "READY");
    world.ask(json!({"size": "large"})).await;
    world.assert_machine(UP_TO_DATE, "", 0);
}

#[tokio::test(start_paused = true)]
async fn an_action_with_no_effect_stops_the_object_until_it_is_asked_again() {
    let mut world = World::with_machine().await;
    world.ask(json!({"size": "huge"})).await;
    world.cloud.set(ID, "state", "READY");
    wait(60).await;
    let says = "the resize was accepted, and had no effect. Ask about id-1.";
    world.assert_machine("False UnrecoverableError", says, 1);
    world.restart().await;
    world.set_secret("creds", "project-1");
    wait(3600).await;
    world.assert_machine("False UnrecoverableError", says, 1);

    world.steer(&key(MACHINE, "m"), "reconcile-at", "now");
    wait(5).await;
    world.assert_machine("True Progressing", "the resize to finish", 2);
    world.cloud.set(ID, "state", "READY");
    world.ask(json!({})).await;
    wait(60).await;
    world.assert_machine(UP_TO_DATE, "", 2);
}

#[tokio::test(start_paused = true)]
async fn an_action_whose_replies_are_lost_is_tried_three_times() {
    let world = World::with_machine().await;
    (0..9).for_each(|_| world.cloud.fail("PUT", Fault::Lost));
    world.ask(json!({"disk": 2})).await;
    wait(3600).await;
    world.assert_machine("False UnrecoverableError", "never answered", 3);
}

#[tokio::test(start_paused = true)]
async fn a_lost_reply_does_not_cause_a_second_rebuild() {
    let world = World::with_machine().await;
    world.cloud.fail("PUT", Fault::Unanswered(3));
    world.ask(json!({"image": "new", "mayRebuild": true})).await;
    wait(60).await;
    world.assert_machine(UP_TO_DATE, "", 1);
}

#[tokio::test(start_paused = true)]
async fn a_rebuild_takes_an_edit_and_its_switch() {
    let world = World::with_machine().await;
    world.cloud.set(ID, "image", "theirs");
    world.ask(json!({"mayRebuild": true})).await;
    world.assert_machine("True TransientError", "which is not undone", 0);
    world.ask(json!({"image": "new"})).await;
    world.assert_machine("True TransientError", "which is not undone", 0);
    world.ask(json!({"image": "new", "mayRebuild": true})).await;
    world.assert_machine("True TransientError", "which is not undone", 0);
}

#[tokio::test(start_paused = true)]
async fn an_edit_that_is_taken_back_unsent_causes_no_rebuild() {
    let world = World::with_machine().await;
    world.ask(json!({"mayRebuild": true})).await;
    world.cloud.set(ID, "image", "theirs");
    world.cloud.set(ID, "state", "PAUSED");
    world
        .ask(json!({"image": "typo", "mayRebuild": true}))
        .await;
    world.assert_machine("True Progressing", "Waiting to send the rebuild", 0);
    world.ask(json!({"mayRebuild": true})).await;
    world.cloud.set(ID, "state", "READY");
    wait(100).await;
    world.assert_machine("True TransientError", "which is not undone", 0);
}

#[tokio::test(start_paused = true)]
async fn a_disk_that_someone_has_grown_is_reported() {
    let world = World::with_machine().await;
    world.cloud.set(ID, "disk", 5);
    wait(100).await;
    world.assert_machine("True TransientError", "disk should be 1 and is 5", 0);
}

#[tokio::test(start_paused = true)]
async fn actions_take_turns_and_wait_for_a_task() {
    let world = World::with_machine().await;
    world.ask(json!({"size": "large", "power": "Off"})).await;
    world.assert_machine("True Progressing", "since the resource is RESIZE", 1);
    world.resize("large");
    wait(200).await;
    world.assert_machine("True Progressing", "the switch to finish", 3);
    world.cloud.set(ID, "state", "OFF");
    world.cloud.set(ID, "task", Value::Null);
    wait(60).await;
    world.assert_machine(UP_TO_DATE, "", 3);

    world.ask(json!({"size": "large"})).await;
    world.assert_machine("True Progressing", "to be ready", 3);
    world.ask(json!({"size": "large", "power": "On"})).await;
    world.cloud.set(ID, "state", "OFF");
    wait(100).await;
    world.assert_machine(UP_TO_DATE, "", 5);
}
