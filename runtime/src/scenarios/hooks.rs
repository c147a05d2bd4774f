//! The widgets' hooks, each of which acts on one colour or error, and their effect on a pass.

use serde_json::{Map, Value, json};

use super::kinds::{Fields, Thing};
use super::{FINALIZER, Fault, World, key, wait, widget};
use crate::actuator::Availability;
use crate::cloud::{CloudError, ErrorClass};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::hooks::{Claim, Hooks};
use crate::kind::KindName;
use crate::object::Object;
use crate::rest::Change;

type Widget = Thing<false>;

pub struct WidgetHooks;

impl Hooks<Widget> for WidgetHooks {
    fn claim(object: &Object<Widget>) -> Claim {
        let resource = object.spec.resource.as_ref();
        match resource.and_then(|fields| fields.colour.as_deref()) {
            Some("foreign") => Claim::ImplementedElsewhere,
            _ => Claim::Ours,
        }
    }

    fn before_create(cx: &Context, spec: &Fields, request: &mut Value) -> Result<()> {
        match spec.colour.as_deref() {
            Some("branded") => request["name"] = format!("acme-{}", cx.name()).into(),
            Some("banned") => return Err(Error::terminal("that colour is banned")),
            _ => {}
        }
        Ok(())
    }

    fn before_update(
        _: &Context,
        _: &Fields,
        remote: &Value,
        request: &mut Map<String, Value>,
    ) -> Result<()> {
        if remote["colour"] == "indelible" {
            request.remove("colour");
        } else if remote["colour"] == "branded" && remote["logo"].is_null() {
            request.insert("logo".to_owned(), "acme".into());
        }
        Ok(())
    }

    fn availability(remote: &Value, judged: Availability) -> Availability {
        match remote["colour"].as_str() {
            Some("wet") if remote["paint"] != "dry" => Availability::Pending("WET".to_owned()),
            _ => judged,
        }
    }

    fn classify(error: &CloudError, class: ErrorClass) -> ErrorClass {
        match error.message() {
            "no such paint" => ErrorClass::Terminal,
            "the painter is at lunch" => ErrorClass::Busy,
            _ => class,
        }
    }

    async fn step(cx: &Context, _: &Fields, remote: &Value) -> Result<Change> {
        if remote["colour"] == "configured" {
            cx.watch_config_map("paint").await?;
        }
        if remote["colour"] == "noted" {
            cx.notes().set_field("coats", 2);
        }
        if remote["colour"] == "hospitable" && remote["lodger"].is_null() {
            let guest: Value = cx.api().create(&json!({"name": "guest"})).await?;
            let id = remote["id"].as_str().unwrap();
            cx.api().update(id, &json!({"lodger": guest["id"]})).await?;
            return Ok(Change::Sent);
        }
        if remote["colour"] != "glossy" || remote["varnished"] == true {
            return Ok(Change::None);
        }
        let id = remote["id"].as_str().unwrap();
        cx.api().update(id, &json!({"varnished": true})).await?;
        Ok(Change::Sent)
    }
}

#[tokio::test(start_paused = true)]
async fn changed_requests_are_the_ones_sent() {
    let world = World::new();
    let id = world.settled("a", json!({"colour": "branded"})).await;
    assert_eq!(world.cloud.widget(&id)["name"], "acme-a");
    assert_eq!(world.cloud.widget(&id)["logo"], "acme");
    assert_eq!(world.cloud.count("PUT"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_lost_create_is_looked_for_as_the_hook_left_it() {
    let world = World::new();
    world.cloud.fail("POST", Fault::Unanswered(0));
    world.manage("a", json!({"colour": "branded"}));
    wait(600).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.count("POST"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_request_that_a_hook_refuses_or_empties_is_not_sent() {
    let world = World::new();
    world.manage("a", json!({"colour": "banned"}));
    wait(60).await;
    world.assert_progressing("a", "False InvalidConfiguration", "banned");
    assert_eq!(world.cloud.count("POST"), 0);

    world.settled("b", json!({"colour": "indelible"})).await;
    world.settled("b", json!({"colour": "red"})).await;
    assert_eq!(world.cloud.count("PUT"), 0);
}

#[tokio::test(start_paused = true)]
async fn availability_waits_for_the_hooks_judgement() {
    let world = World::new();
    world.manage("a", json!({"colour": "wet"}));
    wait(30).await;
    assert!(world.available("a").starts_with("False Progressing"));
    world.cloud.set(&world.id("a"), "paint", "dry");
    wait(30).await;
    world.assert_settled("a");
}

#[tokio::test(start_paused = true)]
async fn an_error_made_terminal_is_not_retried_unless_it_is_a_deletes() {
    let world = World::new();
    let refusal = Fault::Refuse(400, "no such paint");
    world.cloud.fail("POST", refusal);
    world.manage("a", json!({}));
    wait(600).await;
    world.assert_progressing("a", "False InvalidConfiguration", "no such paint");
    assert_eq!(world.cloud.count("POST"), 1);

    world.settled("a", json!({"colour": "red"})).await;
    world.cloud.fail("DELETE", refusal);
    world.cluster.remove(&widget("a"));
    wait(60).await;
    assert!(!world.exists(&widget("a")));
    assert!(world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_conflict_made_busy_is_waited_out_with_no_warning() {
    let world = World::new();
    let refusal = Fault::Refuse(409, "the painter is at lunch");
    world.cloud.fail("POST", refusal);
    world.manage("a", json!({}));
    wait(60).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.count("POST"), 2);
    assert_eq!(world.cluster.events(), ["Available"]);
}

#[tokio::test(start_paused = true)]
async fn a_step_is_retried_until_it_is_done_and_then_rests() {
    let world = World::new();
    world.cloud.fail("PUT", Fault::Refuse(503, "later"));
    world.manage("a", json!({"colour": "glossy"}));
    wait(600).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.widget(&world.id("a"))["varnished"], true);
    assert_eq!(world.cloud.count("PUT"), 2);
}

#[tokio::test(start_paused = true)]
async fn a_declined_object_gets_nothing_until_it_is_claimed() {
    let mut world = World::new();
    world.manage("a", json!({"colour": "foreign"}));
    wait(60).await;
    world.restart().await;
    wait(600).await;
    assert_eq!(world.finalizers(&widget("a")), json!([]));
    assert_eq!(world.finalizers(&key(KindName::SECRET, "creds")), json!([]));
    assert_eq!(world.status("a"), Value::Null);
    assert!(world.cluster.events().is_empty());
    assert!(world.cloud.take_calls().is_empty());

    world.settled("a", json!({"colour": "red"})).await;
    assert_eq!(world.finalizers(&widget("a")), json!([FINALIZER]));
}

#[tokio::test(start_paused = true)]
async fn an_object_that_is_ours_cannot_be_declined_and_leak() {
    let world = World::new();
    world.settled("a", json!({})).await;
    let id = world.settled("a", json!({"colour": "foreign"})).await;
    assert_eq!(world.cloud.widget(&id)["colour"], "foreign");
    world.cluster.remove(&widget("a"));
    wait(1).await;
    assert!(world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_note_that_the_kind_does_not_declare_is_named_and_left_out() {
    let world = World::new();
    world.manage("a", json!({"colour": "noted"}));
    wait(1).await;
    world.assert_progressing("a", "True TransientError", "a hook has set status.coats");
    assert_eq!(world.status("a")["coats"], Value::Null);
}

#[tokio::test(start_paused = true)]
async fn a_child_that_a_hook_has_made_does_not_hold_the_delete_back() {
    let mut world = World::new();
    let id = world.settled("a", json!({"colour": "hospitable"})).await;
    assert!(world.cloud.widget(&id)["lodger"].is_string());
    world.restart().await;
    world.cluster.remove(&widget("a"));
    wait(5).await;
    assert!(!world.exists(&widget("a")));
}
