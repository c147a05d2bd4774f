//! Failures on request.

use serde_json::json;

use super::*;
use crate::cloud::Outcome;
use crate::rest::{Job, Operation, Operations, Progress, Search};
use crate::simulator::call::Call;

impl Shop {
    async fn ask_for(&self, fault: Value) -> Result<(), String> {
        let call = Call {
            method: http::Method::POST,
            path: "/simulator/faults".into(),
            query: Vec::new(),
            headers: Default::default(),
            body: fault,
        };
        let answer = self.server.answer(&call).await.unwrap();
        answer.map(drop).map_err(|refusal| refusal.body)
    }

    async fn count(&self) -> usize {
        self.api(&TOYS)
            .list::<Value>(&Search::new())
            .await
            .unwrap()
            .len()
    }
}

#[tokio::test]
async fn a_refused_create_makes_nothing_and_one_whose_reply_is_lost_does() {
    let shop = Shop::open(vec![resource("Toy", TOYS)]).await;
    let create = async || shop.api(&TOYS).create::<Value>(&json!({})).await;
    shop.ask_for(json!({"path": "boxes", "effect": {"refuse": 500}}))
        .await
        .unwrap();
    shop.ask_for(json!({"method": "post", "times": 2, "effect": {"refuse": 429}}))
        .await
        .unwrap();
    shop.ask_for(json!({"method": "POST", "path": "toys", "effect": "lose-reply"}))
        .await
        .unwrap();
    for _ in 0..2 {
        assert_refused(create().await, 429, "a fault was asked for");
        assert_eq!(shop.count().await, 0);
    }
    assert_eq!(create().await.unwrap_err().outcome(), Outcome::Unknown);
    assert_eq!(shop.count().await, 1);
    create().await.unwrap();
}

#[tokio::test]
async fn a_delayed_create_lands_after_its_client_has_given_up() {
    let shop = Shop::open(vec![resource("Toy", TOYS)]).await;
    shop.ask_for(json!({"method": "POST", "effect": {"delay": "1m"}}))
        .await
        .unwrap();
    let create = shop.make(&TOYS, json!({}));
    tokio::time::timeout(Duration::from_secs(1), create)
        .await
        .unwrap_err();
    assert_eq!(shop.count().await, 0);
    shop.wait().await;
    assert_eq!(shop.count().await, 1);
}

#[tokio::test]
async fn a_failed_resource_is_mended_by_an_update() {
    let shop = Shop::open(vec![resource("Toy", TOYS).states(STATES)]).await;
    shop.ask_for(json!({"effect": "fail"})).await.unwrap();
    let id = shop.make(&TOYS, json!({})).await;
    shop.wait().await;
    assert_eq!(shop.read(&TOYS, &id).await["state"], "broken");
    shop.api(&TOYS)
        .update(&id, &json!({"size": 1}))
        .await
        .unwrap();
    shop.wait().await;
    assert_eq!(shop.read(&TOYS, &id).await["state"], "done");
}

#[tokio::test]
async fn a_failed_delete_leaves_its_resource() {
    let shop = Shop::open(vec![resource("Toy", TOYS).states(STATES)]).await;
    let id = shop.make(&TOYS, json!({})).await;
    shop.wait().await;
    shop.ask_for(json!({"effect": "fail"})).await.unwrap();
    shop.api(&TOYS).delete(&id).await.unwrap();
    shop.wait().await;
    assert_eq!(shop.read(&TOYS, &id).await["state"], "broken");
}

#[tokio::test]
async fn a_gateways_error_hides_a_create_and_a_kind_with_no_states_fails_at_once() {
    let shop = Shop::open(vec![resource("Toy", TOYS)]).await;
    for (effect, status, words, count) in [
        (json!("fail"), 500, "no failed state", 0),
        (json!({"replace-reply": 502}), 502, "was asked for", 1),
    ] {
        shop.ask_for(json!({ "effect": effect })).await.unwrap();
        let made = shop.api(&TOYS).create::<Value>(&json!({})).await;
        assert_refused(made, status, words);
        assert_eq!(shop.count().await, count);
    }
}

#[tokio::test]
async fn a_job_runs_and_then_names_its_resource_or_fails() {
    const JOB: Job = Job::new("task.id", Operation::get("tasks/{job}").reply("task"))
        .state("state", &["ok"], &["bad"])
        .resource_id("made.id")
        .error("why");
    const CALLS: Operations = Operations::new()
        .create(Operation::post("toys").job(&JOB))
        .read(Operation::get("toys/{id}"));
    let toys = TOYS.operations(&CALLS);
    let shop = Shop::open(vec![resource("Toy", toys)]).await;
    let api = shop.api(&toys);
    let start = async || {
        let accepted = api.create::<Value>(&json!({"id": "a"})).await.unwrap_err();
        accepted.job().unwrap().to_owned()
    };
    shop.ask_for(json!({"effect": "fail"})).await.unwrap();
    let (bad, good) = (start().await, start().await);
    assert_eq!(
        api.progress(&good).await.unwrap(),
        Progress::Running("running".into())
    );
    shop.wait().await;
    for (job, resource, failure) in [
        (good, Some("a"), None),
        (bad, None, Some("a fault was asked for")),
    ] {
        let (resource, failure) = (resource.map(Into::into), failure.map(Into::into));
        assert_eq!(
            api.progress(&job).await.unwrap(),
            Progress::Ended { resource, failure }
        );
    }
}

#[tokio::test]
async fn a_mistaken_fault_is_refused_with_the_reason() {
    let shop = Shop::open(Vec::new()).await;
    for (fault, reason) in [
        (json!({}), "missing field `effect`"),
        (json!({"effect": "explode"}), "expected one of `refuse`"),
        (json!({"effect": {"refuse": 200}}), "200 is no status"),
        (json!({"effect": {"delay": "soon"}}), "is not a duration"),
        (json!({"effect": "refuse"}), "One is {"),
        (json!({"effect": "fail", "method": "PSOT"}), "`PSOT`"),
        (json!({"effect": "fail", "times": 0}), "nonzero"),
        (json!({"effect": "fail", "url": "x"}), "unknown field `url`"),
    ] {
        let refusal = shop.ask_for(fault).await.unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
