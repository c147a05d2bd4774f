//! Managers that share the work, or a cloud.

use orc_faults::Kind::{Network, Subnet};
use orc_faults::{Manager, Proxy, scenario, secs};
use serde_json::{Value, json};

use crate::names_in_cloud;

/// The path of the Lease that the manager behind `proxy` asks for.
fn lease(proxy: &Proxy) -> String {
    proxy.calls("GET", "/leases/")[0].path.clone()
}

#[test]
fn replicas_split_by_namespace_both_lead_and_keep_to_their_own() {
    scenario(async |w| {
        let (other, other_proxy) = (w.new_namespace("other").await, w.new_api_proxy().await);
        let mut first = w.manager(&["--leader-elect"]).await;
        let mut second =
            w.launch(&other_proxy, &["--leader-elect", "--namespace", &other.namespace]).await;
        w.kube.create(Network, "net", json!({"name": "first"})).await;
        other.create(Network, "net", json!({"name": "second"})).await;
        w.kube.settled(Network, "net").await;
        other.settled(Network, "net").await;

        let leading =
            [first.metric("orc_leader", &[]).await, second.metric("orc_leader", &[]).await];
        first.kill();
        second.kill();
        for proxy in [&w.api_proxy, &other_proxy] {
            w.kube.send("DELETE", &lease(proxy), Value::Null).await.ok();
        }
        assert_eq!(leading, [1.0, 1.0]);
        assert_eq!(names_in_cloud(w, Network).await, ["first", "second"]);
        for (proxy, namespace) in [(&w.api_proxy, &w.name), (&other_proxy, &other.namespace)] {
            for call in proxy.calls("*", "") {
                let within = |namespace| call.path.contains(&format!("/namespaces/{namespace}/"));
                assert!(within(namespace.as_str()) || within(Manager::NAMESPACE), "{}", call.path);
            }
        }
    });
}

#[test]
fn managers_split_by_kind_build_and_tear_down_one_chain() {
    scenario(async |w| {
        let subnet = json!({"networkRef": "net", "cidr": "10.0.0.0/24", "ipVersion": 4});
        w.kube.create(Subnet, "sub", subnet).await;
        w.kube.create(Network, "net", json!({})).await;
        let networks = w.manager(&["--controllers=Network"]).await;
        w.kube.settled(Network, "net").await;
        let unserved = w.kube.get(Subnet, "sub").await.unwrap();
        assert_eq!(unserved["status"], json!({"observedGeneration": -1}));

        let subnets = w.manager(&["--controllers=Subnet"]).await;
        w.kube.settled(Subnet, "sub").await;
        assert_eq!(names_in_cloud(w, Subnet).await, ["sub"]);
        w.kube.delete(Network, "net").await;
        w.kube.says(Network, "net", "subnet").await;
        assert_eq!(names_in_cloud(w, Network).await, ["net"]);
        w.kube.delete(Subnet, "sub").await;
        w.kube.gone(Network, "net").await;

        assert_eq!(names_in_cloud(w, Network).await, [""; 0]);
        assert_eq!(networks.metric("orc_reconciles_total", &[r#"kind="Subnet""#]).await, 0.0);
        assert_eq!(subnets.metric("orc_reconciles_total", &[r#"kind="Network""#]).await, 0.0);
    });
}

#[test]
fn the_rate_limit_holds_for_each_cloud_by_itself() {
    scenario(async |w| {
        let other_cloud = w.new_cloud_proxy(None).await;
        w.kube
            .put_secret("other", json!({"clouds.yaml": w.clouds_yaml(&other_cloud).to_string()}))
            .await;
        let _manager = w.manager(&["--cloud-rate-limit=1"]).await;
        let names = ["a", "b", "c", "d"];
        for name in names {
            w.kube.create(Network, name, json!({})).await;
            let credentials = json!({"secretName": "other", "cloudName": "openstack"});
            let spec = json!({"cloudCredentialsRef": credentials, "resource": {}});
            w.kube.submit(Network, &format!("other-{name}"), json!({"spec": spec})).await.ok();
        }
        for name in names {
            w.kube.settled(Network, name).await;
            w.kube.settled(Network, &format!("other-{name}")).await;
        }

        let times = |proxy: &Proxy| Vec::from_iter(proxy.calls("*", "").iter().map(|call| call.at));
        let (ours, others) = (times(&w.cloud_proxy), times(&other_cloud));
        for times in [&ours, &others] {
            assert!(times.len() >= 8);
            // Six calls have five gaps, less what a busy machine may hold the first one back.
            assert!(times.windows(6).all(|six| six[5] - six[0] > secs(4)), "{times:?}");
        }
        let mut both = [ours, others].concat();
        both.sort();
        assert!(both.windows(6).any(|six| six[5] - six[0] < secs(4)), "one limit held for both");
    });
}
