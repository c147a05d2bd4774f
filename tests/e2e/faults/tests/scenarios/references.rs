//! Dependencies are waited for, guarded, and let go.

use orc_faults::Kind::{Network, Port, Subnet};
use orc_faults::{Fault, Kube, Rule, eventually, scenario, secs};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_condition_of_an_older_generation_is_waited_for_without_polling() {
    scenario(async |w| {
        let manager = w.manager(&[]).await;
        let network = make(w, Network, "net", json!({})).await;
        let read = w.cloud_proxy.add(Rule::new("GET", &network, Fault::Hold));
        let edited = w.kube.edit(Network, "net", json!({"description": "edited"})).await;
        assert_eq!(edited["status"]["conditions"][0]["status"], "True");
        read.hit(1).await;
        w.kube.create(Subnet, "subnet", subnet_spec()).await;
        w.kube.says(Subnet, "subnet", "Waiting for Network/net to be ready").await;

        let log = manager.log();
        tokio::time::sleep(secs(3)).await;
        let later = manager.log().split_off(log.len());
        // The pass that wrote the condition may end after it is seen.
        let passes = Vec::from_iter(later.lines().filter(|line| line.contains("pass ended")));
        assert!(passes.len() <= 1, "{later}");
        let last =
            manager.log().lines().rfind(|line| line.contains("pass ended")).map(str::to_owned);
        assert!(last.as_ref().is_some_and(|line| line.contains("WhenWoken")), "{last:?}");
        assert_holds(&w.cloud, Subnet, &[]).await;

        read.lift();
        assert_eq!(sole(w, Subnet, "subnet").await["network_id"], network);
    });
}

#[test]
fn an_owned_child_that_refers_to_its_owner_goes_with_it() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        for policy in ["Background", "Foreground"] {
            let network = w.kube.create(Network, "net", json!({})).await;
            let owner = json!({
                "apiVersion": network["apiVersion"], "kind": "Network", "name": "net",
                "uid": network["metadata"]["uid"], "blockOwnerDeletion": true,
            });
            let child = json!({"metadata": {"ownerReferences": [owner]}, "spec": {"resource": subnet_spec()}});
            w.kube.submit(Subnet, "subnet", child).await.ok();
            sole(w, Subnet, "subnet").await;

            let options = json!({"propagationPolicy": policy});
            w.kube.send("DELETE", &w.kube.path(Network, "net"), options).await.ok();
            w.kube.gone(Network, "net").await;
            w.kube.gone(Subnet, "subnet").await;
            assert_holds(&w.cloud, Network, &[]).await;
        }
    });
}

/// No other reference of the example's can be changed.
#[test]
fn a_secret_goes_when_its_last_user_drops_it() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let ids = [make(w, Network, "a", json!({})).await, make(w, Network, "b", json!({})).await];
        put_entry(w, "next", &entry(w)).await;
        let old = format!("{}/{}", w.kube.secrets(), Kube::SECRET);
        w.kube.send("DELETE", &old, Value::Null).await.ok();
        let status = async || w.kube.send("GET", &old, Value::Null).await.status;
        for name in ["a", "b"] {
            assert_eq!(status().await, 200);
            let moved = json!({"spec": {"cloudCredentialsRef": {"secretName": "next"}}});
            w.kube.patch(Network, name, moved).await;
            w.kube.settled(Network, name).await;
        }
        let gone = async || (status().await == 404).then_some(()).ok_or("it stays".to_owned());
        eventually("the Secret to go", gone).await;
        assert_holds(&w.cloud, Network, &[&ids[0], &ids[1]]).await;
    });
}

#[test]
fn a_guard_counts_every_reference_of_every_referrer() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let subnet = make_subnet(w).await;
        let other = merged(&subnet_spec(), &json!({"cidr": "10.0.1.0/24"}));
        let other = make(w, Subnet, "other", other).await;
        let on = |subnets: &[&str]| {
            let addresses = Value::from_iter(subnets.iter().map(|it| json!({"subnetRef": it})));
            json!({"networkRef": "net", "addresses": addresses})
        };
        make(w, Port, "first", on(&["subnet"])).await;
        make(w, Port, "second", on(&["other", "subnet"])).await;

        w.kube.delete(Subnet, "subnet").await;
        remove(w, Port, "first").await;
        tokio::time::sleep(secs(1)).await;
        w.kube.says(Subnet, "subnet", &format!("finalizer {GROUP}/port")).await;
        assert_eq!(w.cloud_proxy.calls("DELETE", &subnet).len(), 0);
        remove(w, Port, "second").await;
        w.kube.gone(Subnet, "subnet").await;
        assert_holds(&w.cloud, Subnet, &[&other]).await;
    });
}

#[test]
fn a_replaced_object_keeps_its_resource_and_gets_its_finalizers_back() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        make_subnet(w).await;
        let mut object = w.kube.settled(Network, "net").await.0;
        object["metadata"]["finalizers"] = Value::Null;
        w.kube.send("PUT", &w.kube.path(Network, "net"), object).await.ok();
        w.kube.until(Network, "net", |it| it["metadata"]["finalizers"][1].is_string()).await;
        sole(w, Network, "net").await;
        w.kube.delete(Network, "net").await;
        remove(w, Subnet, "subnet").await;
        w.kube.gone(Network, "net").await;
        assert_holds(&w.cloud, Network, &[]).await;
    });
}
