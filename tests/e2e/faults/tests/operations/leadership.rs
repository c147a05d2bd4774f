//! One replica works, and another takes over. A standby is known by calling for nothing but the Lease.

use std::time::Instant;

use orc_faults::Kind::Network;
use orc_faults::{Fault, Manager, Proxy, Rule, World, eventually, scenario, secs};
use serde_json::json;
use tokio::time::sleep;

use crate::names_in_cloud;

/// The leader is behind `World::api_proxy`.
struct Replicas {
    leader: Manager,
    standby: Manager,
    standby_proxy: Proxy,
}

impl Replicas {
    async fn start(w: &World) -> Self {
        let flags = ["--leader-elect", "--leader-election-id", &w.name];
        let leader = w.manager(&flags).await;
        w.kube.create(Network, "before", json!({})).await;
        w.kube.settled(Network, "before").await;
        let standby_proxy = w.new_api_proxy().await;
        let mut standby = w.launch(&standby_proxy, &flags).await;
        standby.ready().await;
        let looked = async || standby_proxy.calls("GET", "/leases/").pop().ok_or("no call".into());
        eventually("the standby to read the Lease", looked).await;
        Self { leader, standby, standby_proxy }
    }

    async fn assert_standing_by(&self) {
        let mut calls = self.standby_proxy.calls("*", "");
        calls.retain(|call| !call.is("GET", "/leases/"));
        assert_eq!(Vec::from_iter(calls.iter().map(|call| &call.path)), [""; 0]);
        assert_eq!(self.standby.metric("orc_leader", &[]).await, 0.0);
    }

    /// Waits until the standby has made the network `after`. Returns when it claimed the Lease.
    async fn await_takeover(&self, w: &World) -> Instant {
        w.kube.settled(Network, "after").await;
        assert_eq!(self.standby.metric("orc_leader", &[]).await, 1.0);
        assert_eq!(names_in_cloud(w, Network).await, ["after", "before"]);
        self.standby_proxy.calls("PUT", "/leases/")[0].at
    }
}

#[test]
fn a_standby_waits_while_the_leader_lives_and_finishes_its_create_after_sigkill() {
    scenario(async |w| {
        let mut replicas = Replicas::start(w).await;
        sleep(secs(20)).await; // Longer than the Lease lasts.
        assert_eq!(replicas.leader.metric("orc_leader", &[]).await, 1.0);
        replicas.assert_standing_by().await;

        let unanswered =
            w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::HoldReply).times(1));
        w.kube.create(Network, "after", json!({})).await;
        unanswered.hit(1).await;
        replicas.leader.kill();
        let killed = Instant::now();

        let claimed = replicas.await_takeover(w).await;
        let renewed = w.api_proxy.calls("PUT", "/leases/").pop().unwrap().at;
        assert!(claimed - renewed >= secs(15), "{:?}", claimed - renewed);
        assert!(claimed - killed < secs(30), "{:?}", claimed - killed);
        assert_eq!(w.cloud_proxy.calls("POST", "/networks$").len(), 2);
    });
}

#[test]
fn a_leader_cut_off_from_the_api_server_exits_before_the_standby_starts() {
    scenario(async |w| {
        let mut replicas = Replicas::start(w).await;
        w.api_proxy.add(Rule::new("*", "", Fault::Hang));
        w.api_proxy.add(Rule::new("*", "", Fault::HoldEvents));
        w.kube.create(Network, "after", json!({})).await;

        assert_eq!(replicas.leader.exited().await.code(), Some(1));
        replicas.assert_standing_by().await;
        assert!(replicas.leader.log().contains("lost the leader election"));
        replicas.await_takeover(w).await;
    });
}

#[test]
fn a_leader_told_to_stop_holds_the_lease_until_its_work_is_done_and_then_hands_over() {
    scenario(async |w| {
        let mut replicas = Replicas::start(w).await;
        let slow = w.cloud_proxy.add(Rule::new("PUT", "/networks/", Fault::Hold));
        w.kube.edit(Network, "before", json!({"description": "edited"})).await;
        slow.hit(1).await;
        replicas.leader.terminate();
        sleep(secs(4)).await; // The standby looks every 2 s.
        replicas.assert_standing_by().await;

        slow.lift();
        assert!(replicas.leader.exited().await.success());
        let stopped = Instant::now();
        w.kube.create(Network, "after", json!({})).await;
        let waited = replicas.await_takeover(w).await - stopped;
        assert!(waited < secs(10), "it waited for the Lease to run out: {waited:?}");
    });
}
