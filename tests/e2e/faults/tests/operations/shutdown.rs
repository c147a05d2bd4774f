//! Probes, and SIGTERM.

use std::time::Instant;

use orc_faults::Kind::Network;
use orc_faults::{Fault, Manager, Rule, eventually, scenario, secs};
use serde_json::json;

use crate::names_in_cloud;

async fn await_unready(manager: &Manager) {
    let unready = async || match manager.probe("/readyz").await {
        Some(503) => Ok(()),
        other => Err(format!("{other:?}")),
    };
    eventually("/readyz to answer 503", unready).await;
    assert_eq!(manager.probe("/healthz").await, Some(200));
}

#[test]
fn it_is_alive_but_not_ready_until_it_has_listed_its_objects() {
    scenario(async |w| {
        let slow_list = w.api_proxy.add(Rule::new("GET", "/networks$", Fault::Hold));
        let mut manager = w.launch(&w.api_proxy, &[]).await;
        slow_list.hit(1).await;
        await_unready(&manager).await;
        slow_list.lift();
        manager.ready().await;
        assert_eq!(manager.probe("/healthz").await, Some(200));
        assert_eq!(manager.probe("/other").await, Some(404));
    });
}

#[test]
fn sigterm_lets_a_create_finish_and_starts_no_other() {
    scenario(async |w| {
        let slow = w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::Hold));
        let mut manager = w.manager(&[]).await;
        w.kube.create(Network, "begun", json!({})).await;
        slow.hit(1).await;
        manager.terminate();
        await_unready(&manager).await;
        w.kube.create(Network, "late", json!({})).await;
        slow.lift();
        assert!(manager.exited().await.success());

        let begun = w.kube.get(Network, "begun").await.unwrap();
        assert!(w.cloud.get(Network, &begun.id()).await.is_some());
        assert!(begun["status"]["pendingCreate"].is_null());
        let late = w.kube.get(Network, "late").await.unwrap();
        assert_eq!(late["status"], json!({"observedGeneration": -1}));
        assert_eq!(names_in_cloud(w, Network).await, ["begun"]);
    });
}

#[test]
fn a_call_that_hangs_is_abandoned_after_the_shutdown_timeout_and_recovered_later() {
    scenario(async |w| {
        let hung = w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::HoldReply).times(1));
        let mut manager = w.manager(&["--shutdown-timeout=2s", "--late-create-window=60s"]).await;
        w.kube.create(Network, "net", json!({})).await;
        hung.hit(1).await;
        let told = Instant::now();
        manager.terminate();
        assert!(manager.exited().await.success());
        assert!((secs(2)..secs(15)).contains(&told.elapsed()), "{:?}", told.elapsed());

        manager.restart().await;
        w.kube.settled(Network, "net").await;
        assert_eq!(names_in_cloud(w, Network).await, ["net"]);
    });
}
