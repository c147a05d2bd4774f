//! Creates that answer with a job.

use orc_faults::{Fault, Manager, Object, Reply, Rule, eventually, secs};
use serde_json::{Value, json};

use crate::kind::Kind::{self, *};
use crate::server::Verb::{Create, Delete};
use crate::server::{Jobs, Outcome};
use crate::yard::*;

fn for_both(test: impl AsyncFn(&Yard, Kind)) {
    for kind in [Boat, Raft] {
        scenario(async |y| test(y, kind).await);
    }
}

/// Starts a manager whose jobs run until the test ends them. A stranger has a lookalike.
async fn manager(y: &Yard, kind: Kind, window: &str) -> Manager {
    let manager = y.manager(kind, &[window]).await;
    y.store().jobs.held = true;
    y.plant(kind, IT, "red");
    manager
}

/// Creates [`IT`], and waits until it has stored its job.
async fn start(y: &Yard, kind: Kind) -> Object {
    y.create(kind, "red").await;
    y.kube.until(kind, IT, |it| it["status"]["jobID"].is_string()).await
}

async fn polls(y: &Yard, times: usize) {
    let wanted = y.store().jobs.polls() + times;
    y.until("the job to be polled", |store| store.jobs.polls() >= wanted).await;
}

/// Waits until [`SHORT_WINDOW`] is well over, and the job has been polled after that.
async fn outlast_the_window(y: &Yard) {
    tokio::time::sleep(secs(2)).await;
    polls(y, 2).await;
}

async fn failed(y: &Yard, kind: Kind) {
    let object = y.reason(kind, "UnrecoverableError").await;
    assert!(object.message().contains(Jobs::REASON), "{}", object.message());
    assert_eq!(object.condition("Available")["status"], "False");
    assert_eq!(object.condition("Progressing")["status"], "False");
}

#[test]
fn a_job_is_followed_past_a_kill_and_the_late_create_window() {
    for_both(async |y, kind| {
        let mut manager = manager(y, kind, SHORT_WINDOW).await;
        assert_eq!(start(y, kind).await["status"]["jobID"], "0");
        manager.restart().await;
        outlast_the_window(y).await;
        y.store().end_jobs(Outcome::Done);
        y.settled(kind, "red").await;
        assert_eq!(y.count(kind, Create), 1);
        assert_eq!(y.kube.settled(kind, IT).await["status"]["jobID"], Value::Null);
    });
}

#[test]
fn a_job_whose_id_was_never_stored_is_searched_for() {
    for_both(async |y, kind| {
        let mut manager = manager(y, kind, LONG_WINDOW).await;
        let stages = [
            (&y.proxy, next_write(kind, Fault::HoldReply)),
            (&y.cluster.api_proxy, status_writes(kind, "jobID", Fault::Hang)),
        ];
        for (round, (proxy, rule)) in stages.into_iter().enumerate() {
            let held = proxy.add(rule);
            y.create(kind, "red").await;
            held.hit(1).await;
            y.until("the create", |store| store.sent(kind, Create).len() > round).await;
            manager.kill();
            held.lift();
            manager.restart().await;
            let object = y.kube.says(kind, IT, "an earlier request").await;
            assert_eq!(object["status"]["jobID"], Value::Null);
            y.store().end_jobs(Outcome::Done);
            y.settled(kind, "red").await;
            y.remove(kind).await;
            assert_eq!((y.count(kind, Create), y.ours(kind)), (round + 1, vec![]));
        }
    });
}

#[test]
fn a_job_outlasts_a_failed_write_of_its_id() {
    scenario(async |y| {
        let _manager = manager(y, Boat, SHORT_WINDOW).await;
        let lost =
            y.cluster.api_proxy.add(status_writes(Boat, "jobID", Fault::Disconnect).times(2));
        start(y, Boat).await;
        outlast_the_window(y).await;
        y.store().end_jobs(Outcome::Done);
        y.settled(Boat, "red").await;
        assert_eq!((lost.hits(), y.count(Boat, Create)), (2, 1));
    });
}

#[test]
fn a_job_that_cannot_be_read_is_not_given_up() {
    scenario(async |y| {
        let _manager = manager(y, Boat, SHORT_WINDOW).await;
        let broken = y.proxy.add(Rule::new("GET", "/jobs/", Fault::status(503)));
        start(y, Boat).await;
        tokio::time::sleep(secs(2)).await;
        broken.hit(broken.hits() + 1).await;
        broken.lift();
        y.store().end_jobs(Outcome::Done);
        y.settled(Boat, "red").await;
        assert_eq!(y.count(Boat, Create), 1);
    });
}

#[test]
fn a_proxys_404_does_not_end_a_job() {
    scenario(async |y| {
        let _manager = manager(y, Boat, SHORT_WINDOW).await;
        start(y, Boat).await;
        let page = Reply::new(404, "<html>Not Found</html>".into());
        let wall = y.proxy.add(Rule::new("GET", "", Fault::Refuse(page)));
        tokio::time::sleep(secs(2)).await;
        wall.hit(wall.hits() + 2).await;
        wall.lift();
        polls(y, 1).await;
        y.store().end_jobs(Outcome::Done);
        y.settled(Boat, "red").await;
        assert_eq!(y.count(Boat, Create), 1);
    });
}

#[test]
fn a_job_that_names_its_resource_is_believed_over_a_search() {
    scenario(async |y| {
        let _manager = manager(y, Boat, LONG_WINDOW).await;
        start(y, Boat).await;
        y.plant(Boat, IT, "red");
        polls(y, 2).await;
        y.store().end_jobs(Outcome::Done);
        y.settled(Boat, "red").await;
    });
}

#[test]
fn twins_each_get_their_own_jobs_resource() {
    for_both(async |y, kind| {
        let _manager = y.manager(kind, &[LONG_WINDOW]).await;
        let colours = ["red", "green", "blue"];
        for colour in colours {
            let mut spec = spec(kind, colour);
            spec["name"] = "twin".into();
            y.kube.create(kind, colour, spec).await;
        }
        for colour in colours {
            let id = y.kube.settled(kind, colour).await.id();
            assert_eq!(y.store().get(kind, &id).expect("it exists").fields["colour"], colour);
        }
        // One that had taken another's would have changed its colour.
        assert_eq!(y.store().writes.iter().filter(|it| it.0 == kind).count(), 3);
    });
}

#[test]
fn a_failed_job_stops_the_object_until_its_spec_changes() {
    scenario(async |y| {
        let mut manager = manager(y, Raft, SHORT_WINDOW).await;
        start(y, Raft).await;
        y.store().end_jobs(Outcome::Failed);
        failed(y, Raft).await;
        manager.restart().await;
        tokio::time::sleep(secs(2)).await;
        failed(y, Raft).await;
        assert_eq!(y.count(Raft, Create), 1);

        y.store().jobs.held = false;
        y.kube.edit(Raft, IT, spec(Raft, "blue")).await;
        y.settled(Raft, "blue").await;
        assert_eq!(y.count(Raft, Create), 2);
    });
}

#[test]
fn what_a_failed_job_names_is_deleted_with_the_object() {
    scenario(async |y| {
        let mut manager = manager(y, Boat, SHORT_WINDOW).await;
        for (outcome, left) in [(Outcome::Failed, 0), (Outcome::FailedHalfway, 1)] {
            start(y, Boat).await;
            y.store().end_jobs(outcome);
            failed(y, Boat).await;
            manager.restart().await;
            assert_eq!(y.ours(Boat).len(), left);
            y.remove(Boat).await;
            assert_eq!((y.ours(Boat), y.count(Boat, Delete)), (vec![], left));
        }
    });
}

#[test]
fn a_stranger_who_took_the_name_during_a_failed_job_is_spared() {
    for_both(async |y, kind| {
        let _manager = manager(y, kind, SHORT_WINDOW).await;
        start(y, kind).await;
        y.plant(kind, IT, "red");
        y.store().end_jobs(Outcome::Failed);
        failed(y, kind).await;
        y.remove(kind).await;
        assert_eq!(y.count(kind, Delete), 0);
    });
}

#[test]
fn what_a_failed_job_may_have_left_is_named_and_not_deleted() {
    scenario(async |y| {
        let _manager = manager(y, Raft, SHORT_WINDOW).await;
        start(y, Raft).await;
        y.store().end_jobs(Outcome::FailedHalfway);
        failed(y, Raft).await;
        let left = format!("It may have left {},", y.ours(Raft)[0].id);
        y.kube.says(Raft, IT, &left).await;
        y.remove(Raft).await;
        assert_eq!(y.count(Raft, Delete), 0);
    });
}

#[test]
fn a_forgotten_job_is_searched_for() {
    for_both(async |y, kind| {
        let _manager = manager(y, kind, LONG_WINDOW).await;
        start(y, kind).await;
        y.store().jobs.forget();
        polls(y, 1).await;
        y.reads(&format!("/{kind:?}s$").to_lowercase(), 2).await;
        y.store().end_jobs(Outcome::Done);
        y.settled(kind, "red").await;
        assert_eq!(y.count(kind, Create), 1);
    });
}

#[test]
fn a_forgotten_job_that_made_nothing_is_started_again() {
    scenario(async |y| {
        let _manager = manager(y, Boat, SHORT_WINDOW).await;
        start(y, Boat).await;
        {
            let mut store = y.store();
            store.jobs.forget();
            store.end_jobs(Outcome::Failed);
            store.jobs.held = false;
        }
        y.settled(Boat, "red").await;
        assert_eq!(y.count(Boat, Create), 2);
    });
}

#[test]
fn a_delete_waits_for_the_job() {
    for_both(async |y, kind| {
        let mut manager = manager(y, kind, SHORT_WINDOW).await;
        // A raft's job names no resource, so what a failed one leaves stays.
        let halfway = (kind == Boat).then_some(Outcome::FailedHalfway);
        for outcome in [Outcome::Done, Outcome::Failed].into_iter().chain(halfway) {
            start(y, kind).await;
            y.kube.delete(kind, IT).await;
            if outcome == Outcome::Done {
                manager.restart().await;
                outlast_the_window(y).await;
            }
            polls(y, 2).await;
            assert!(y.kube.get(kind, IT).await.is_some(), "the finalizer has gone");
            y.store().end_jobs(outcome);
            y.kube.gone(kind, IT).await;
            assert_eq!(y.ours(kind), []);
        }
        let expected = if kind == Boat { (3, 2) } else { (2, 1) };
        assert_eq!((y.count(kind, Create), y.count(kind, Delete)), expected);
    });
}

#[test]
fn no_job_is_started_until_the_crd_can_store_it() {
    const CRD: &str =
        "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/boats.shapes.example.com";
    scenario_alone(async |y| {
        let install = async |versions: &Value, status: u16| {
            y.kube.send("PATCH", CRD, json!({"spec": {"versions": versions}})).await.ok();
            let probe = y.kube.path(Boat, IT) + "/status?dryRun=All&fieldValidation=Strict";
            let served = async || {
                let reply = y.kube.send("PATCH", &probe, json!({"status": {"jobID": "0"}})).await;
                (reply.status == status).then_some(()).ok_or(format!("{reply:?}"))
            };
            eventually("the API server to use the schema", served).await;
        };
        let new = y.kube.send("GET", CRD, Value::Null).await.ok()["spec"]["versions"].take();
        let mut old = new.clone();
        let status = &mut old[0]["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"];
        status.as_object_mut().and_then(|it| it.remove("jobID")).expect("the CRD has jobID");
        y.create(Boat, "red").await;
        install(&old, 422).await;

        let _manager = y.manager(Boat, &[]).await;
        let object = y.kube.says(Boat, IT, "status.jobID").await;
        let (posts, patches) = (y.proxy.calls("POST", ""), y.cluster.api_proxy.calls("*", ""));
        install(&new, 200).await;
        assert!(object.message().contains("CRD"), "{}", object.message());
        assert_eq!(object["status"]["pendingCreate"], Value::Null);
        assert!(posts.is_empty(), "{posts:?}");
        for call in patches.iter().filter(|call| call.parameter("dryRun").is_none()) {
            assert!(call.body["status"].get("jobID").is_none(), "{call:?}");
        }

        y.settled(Boat, "red").await;
        assert_eq!(y.count(Boat, Create), 1);
    });
}
