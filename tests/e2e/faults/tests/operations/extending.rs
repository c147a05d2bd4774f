//! The flag and the task of docs/hooks.md#extending-the-manager, in the crate that `extended-crate`
//! makes of that section.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::process::Command;
use std::time::Instant;

use futures::FutureExt;
use orc_faults::{AnyKind, Cluster, Fault, Kube, Manager, Proxy, Rule, eventually, secs};
use serde_json::{Value, json};
use tokio::time::sleep;

const PROGRAM: &str = "ORC_EXTENDED_MANAGER";
const LEASES: &str = "/apis/coordination.k8s.io/v1/namespaces/my-controller-system/leases";

#[derive(Clone, Copy, Debug)]
struct Network;

impl AnyKind for Network {
    const API_VERSION: &str = "my.example.com/v1alpha1";

    fn credentials() -> Value {
        json!({"secretName": Kube::SECRET, "cloudName": "openstack"})
    }
}

async fn on_cluster(test: impl AsyncFnOnce(&Cluster)) {
    let cluster = Cluster::new("my-controller").await.with_manager(PROGRAM);
    let outcome = AssertUnwindSafe(test(&cluster)).catch_unwind().await;
    cluster.clean_up(&[Network]).await;
    cluster.kube.send("DELETE", &lease(&cluster), Value::Null).await;
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
}

fn lease(c: &Cluster) -> String {
    format!("{LEASES}/{}", c.kube.namespace)
}

async fn holder(c: &Cluster) -> Value {
    c.kube.send("GET", &lease(c), Value::Null).await.ok()["spec"]["holderIdentity"].take()
}

async fn replica(c: &Cluster, proxy: &Proxy, flags: &[&str]) -> Manager {
    let election = ["--leader-elect", "--leader-election-id", &c.kube.namespace];
    c.launch(proxy, &[&election, flags].concat()).await
}

/// The Network is another manager's, so it needs no cloud, and keeps the ID that it is given.
async fn create_network(kube: &Kube, name: &str) {
    let metadata = json!({"annotations": {"my.example.com/controller": "other"}});
    kube.submit(Network, name, json!({"metadata": metadata, "spec": {"resource": {}}})).await.ok();
    let status = json!({"status": {"id": format!("id-of-{name}")}});
    kube.send("PATCH", &(kube.path(Network, name) + "/status"), status).await.ok();
}

fn config_map(kube: &Kube, network: &str) -> String {
    format!("/api/v1/namespaces/{}/configmaps/{network}-network", kube.namespace)
}

async fn published(kube: &Kube, network: &str) -> Value {
    let read = async || match kube.send("GET", &config_map(kube, network), Value::Null).await {
        reply if reply.status == 200 => Ok(reply.ok()["data"].take()),
        reply => Err(reply.status.to_string()),
    };
    eventually("the ConfigMap", read).await
}

#[test]
fn the_help_has_the_flag() {
    let program = std::env::var(PROGRAM).expect("use tests/e2e/run operations");
    let help = String::from_utf8(Command::new(program).arg("-h").output().unwrap().stdout).unwrap();
    let (built_in, own) = help.split_once("This crate's options:").expect(&help);
    assert!(built_in.contains("--leader-elect"), "{help}");
    assert!(own.contains("--id-key <KEY>") && own.contains("The key of a network's ID"), "{help}");
}

#[tokio::test]
async fn a_task_has_its_flag_the_managers_namespaces_and_a_metric() {
    on_cluster(async |c| {
        let (second, unserved) = (c.new_namespace("b").await, c.new_namespace("c").await);
        for kube in [&unserved, &c.kube, &second] {
            create_network(kube, "net").await;
        }
        let namespaces = format!("--namespace={},{}", c.kube.namespace, second.namespace);
        let mut manager = c.manager(&[&namespaces, "-id-key", "uuid"]).await;
        assert_eq!(published(&c.kube, "net").await, json!({"uuid": "id-of-net"}));
        assert_eq!(published(&second, "net").await, json!({"uuid": "id-of-net"}));

        // The controller's watch of what it owns puts this back.
        second.send("DELETE", &config_map(&second, "net"), Value::Null).await.ok();
        published(&second, "net").await;
        assert!(manager.metric("id_writes_total", &[]).await >= 2.0);
        assert!(c.api_proxy.calls("*", &unserved.namespace).is_empty());

        manager.terminate();
        assert!(manager.exited().await.success());
        let log = manager.log();
        assert!(log.contains("a task has ended") && !log.contains("cancelling"), "{log}");
    })
    .await;
}

#[tokio::test]
async fn only_the_leader_runs_a_task_and_it_holds_the_lease_until_the_task_has_ended() {
    on_cluster(async |c| {
        let mut leader = replica(c, &c.api_proxy, &["--id-key=first"]).await;
        create_network(&c.kube, "before").await;
        assert_eq!(published(&c.kube, "before").await, json!({"first": "id-of-before"}));
        let standby_proxy = c.new_api_proxy().await;
        let mut standby = replica(c, &standby_proxy, &["--id-key=second"]).await;
        standby.ready().await;

        let slow = c.api_proxy.add(Rule::new("PATCH", "/during-network", Fault::Hold));
        create_network(&c.kube, "during").await;
        slow.hit(1).await;
        leader.terminate();
        sleep(secs(4)).await; // The standby looks every 2 s.
        assert!(leader.is_running());
        assert!(leader.metric("id_writes_total", &[]).await >= 1.0);
        assert!(!standby.metrics().await.contains("id_writes"));
        let calls = standby_proxy.calls("*", "");
        assert!(!calls.is_empty() && calls.iter().all(|call| call.is("GET", "/leases/")));

        slow.lift();
        assert!(leader.exited().await.success());
        assert!(!leader.log().contains("cancelling"), "{}", leader.log());
        let stopped = Instant::now();
        create_network(&c.kube, "after").await;
        assert_eq!(published(&c.kube, "after").await, json!({"second": "id-of-after"}));
        let waited = standby_proxy.calls("PUT", "/leases/")[0].at - stopped;
        assert!(waited < secs(10), "it waited for the Lease to run out: {waited:?}");
    })
    .await;
}

#[tokio::test]
async fn a_task_that_hangs_is_cancelled_after_the_shutdown_timeout() {
    on_cluster(async |c| {
        let hung = c.api_proxy.add(Rule::new("PATCH", "/configmaps/", Fault::Hang));
        let mut manager = replica(c, &c.api_proxy, &["--shutdown-timeout=2s"]).await;
        create_network(&c.kube, "net").await;
        hung.hit(1).await;
        let told = Instant::now();
        manager.terminate();
        assert!(manager.exited().await.success());
        assert!((secs(2)..secs(15)).contains(&told.elapsed()), "{:?}", told.elapsed());
        assert!(manager.log().contains(r#"still running tasks="publish""#), "{}", manager.log());
        assert_eq!(holder(c).await, Value::Null);
    })
    .await;
}

#[tokio::test]
async fn a_task_that_fails_ends_the_manager_which_says_why_and_releases_the_lease() {
    on_cluster(async |c| {
        c.api_proxy.add(Rule::new("GET", "/configmaps", Fault::status(403)));
        let mut manager = replica(c, &c.api_proxy, &[]).await;
        assert_eq!(manager.exited().await.code(), Some(1));
        let log = manager.log();
        let failure = log.lines().find(|line| line.contains("a task has failed")).expect(&log);
        assert!(failure.contains(r#"task="publish""#) && failure.contains("403"), "{failure}");
        assert!(log.ends_with("stopped because a task failed: publish\n"), "{log}");
        assert_eq!(holder(c).await, Value::Null);
    })
    .await;
}
