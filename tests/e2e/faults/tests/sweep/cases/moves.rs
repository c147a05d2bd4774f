//! References that move to another object: a floating IP's port, a router's gateway, a port's
//! subnets and a listener's pool.

use serde_json::{Value, json};

use crate::model::{kind, text};
use crate::stage::{Stage, case};

async fn create_port(stage: &Stage, name: &str, ips: &[&str]) -> String {
    let addresses = Vec::from_iter(ips.iter().map(|ip| json!({"subnetRef": "subnet", "ip": ip})));
    stage.create("Port", name, json!({"networkRef": "net", "addresses": addresses})).await.id()
}

#[test]
fn a_floating_ip_moves_between_ports_and_keeps_its_address() {
    case(async |stage| {
        stage.create_subnet().await;
        stage.create_way_out().await;
        let blue = create_port(stage, "blue", &["10.2.0.10"]).await;
        let green = create_port(stage, "green", &["10.2.0.20", "10.2.0.21"]).await;
        let resource = json!({"floatingNetworkRef": "public", "portRef": "blue"});
        let id = stage.create_resynced("FloatingIP", "ip", resource).await.id();
        let target = async || {
            let found =
                &stage.look("network", &format!("floatingips/{id}")).await.ok()["floatingip"];
            json!([found["port_id"], found["fixed_ip_address"]])
        };
        assert_eq!(target().await, json!([blue, "10.2.0.10"]));

        for (edit, expected) in [
            (json!({"portRef": "green", "fixedIP": "10.2.0.21"}), json!([green, "10.2.0.21"])),
            (json!({"fixedIP": "10.2.0.20"}), json!([green, "10.2.0.20"])),
            (json!({"description": "elsewhere"}), json!([green, "10.2.0.20"])),
            (json!({"portRef": "blue", "fixedIP": null}), json!([blue, "10.2.0.10"])),
            (json!({"portRef": null}), json!([null, null])),
        ] {
            assert_eq!(stage.edit("FloatingIP", "ip", edit.clone()).await.id(), id);
            assert_eq!(target().await, expected, "after {edit}");
        }
        stage.assert_rests("FloatingIP", "ip").await;
    });
}

#[test]
fn a_router_gains_changes_and_loses_its_gateway() {
    case(async |stage| {
        stage.import_public().await;
        let other = stage.create("Network", "other", json!({"external": true})).await.id();
        let subnet = json!({"networkRef": "other", "ipVersion": 4, "cidr": "198.51.100.0/24"});
        stage.create("Subnet", "other", subnet).await;
        let id = stage.create_resynced("Router", "router", json!({})).await.id();
        let public = stage.settled("Network", "public").await.id();
        for (gateways, network) in [
            (json!([{"networkRef": "public"}]), json!(public)),
            (json!([{"networkRef": "other"}]), json!(other)),
            (json!([]), Value::Null),
            (json!([{"networkRef": "public"}]), json!(public)),
            (Value::Null, Value::Null),
        ] {
            stage.edit("Router", "router", json!({"externalGateways": gateways})).await;
            let found = stage.look("network", &format!("routers/{id}")).await.ok();
            assert_eq!(
                found["router"]["external_gateway_info"]["network_id"], network,
                "{gateways}"
            );
        }
        stage.assert_rests("Router", "router").await;
    });
}

#[test]
fn a_ports_addresses_change_beside_one_that_neutron_adds() {
    case(async |stage| {
        stage.create_subnet().await;
        let resource = json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet"}]});
        let id = stage.create_resynced("Port", "port", resource).await.id();
        let addresses = async || {
            let found = stage.look("network", &format!("ports/{id}")).await.ok();
            let all = found["port"]["fixed_ips"].as_array().unwrap().iter();
            all.map(|it| text(&it["ip_address"])).partition::<Vec<_>, _>(|it| it.contains('.'))
        };
        let first = addresses().await.0.remove(0);
        let modes = json!({"addressMode": "slaac", "raMode": "slaac"});
        let slaac =
            json!({"networkRef": "net", "ipVersion": 6, "cidr": "fd00:7::/64", "ipv6": modes});
        stage.create("Subnet", "slaac", slaac).await;
        assert_eq!(addresses().await.1.len(), 1);
        stage.assert_rests("Port", "port").await;

        let (any, fixed) =
            (json!({"subnetRef": "subnet"}), json!({"subnetRef": "subnet", "ip": "10.2.0.1"}));
        stage.edit("Port", "port", json!({"addresses": [any, any]})).await;
        let both = addresses().await.0;
        assert!(both.len() == 2 && both.contains(&first), "{both:?}");
        stage.edit("Subnet", "subnet", json!({"gateway": {"type": "None"}})).await;
        stage.edit("Port", "port", json!({"addresses": [fixed]})).await;
        assert_eq!(addresses().await.0, ["10.2.0.1"]);
        stage.edit("Port", "port", json!({"addresses": null})).await;
        assert_eq!(addresses().await.0, [""; 0]);
        stage.assert_rests("Port", "port").await;
    });
}

#[test]
fn a_listener_switches_between_pools() {
    case(async |stage| {
        stage.create_subnet().await;
        stage.create("LoadBalancer", "lb", json!({"vipSubnetRef": "subnet"})).await;
        let pool =
            json!({"loadBalancerRef": "lb", "protocol": "HTTP", "lbAlgorithm": "ROUND_ROBIN"});
        let blue = stage.create("Pool", "blue", pool.clone()).await.id();
        let green = stage.create("Pool", "green", pool).await.id();
        let listener = json!({"loadBalancerRef": "lb", "protocol": "HTTP", "protocolPort": 80, "defaultPoolRef": "blue"});
        let id = stage.create("Listener", "http", listener).await.id();
        let default = async || {
            let mut found =
                stage.look("load-balancer", &format!("lbaas/listeners/{id}")).await.ok();
            found["listener"]["default_pool_id"].take()
        };
        assert_eq!(default().await, blue);
        stage.kube.delete(kind("Pool"), "blue").await;
        stage.kube.says(kind("Pool"), "blue", "Waiting for finalizer").await;
        stage.edit("Listener", "http", json!({"defaultPoolRef": "green"})).await;
        assert_eq!(default().await, green);
        stage.kube.gone(kind("Pool"), "blue").await;
        stage.edit("Listener", "http", json!({"defaultPoolRef": null})).await;
        assert_eq!(default().await, Value::Null);
    });
}
