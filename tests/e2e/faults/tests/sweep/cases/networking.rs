//! Routers, ports and the listeners' policies.

use orc_faults::{Object, eventually};
use serde_json::{Value, json};

use crate::model::kind;
use crate::stage::{Stage, case};

/// A Router with an interface and a route through it. Returns the router's path.
async fn routed(stage: &Stage) -> String {
    stage.create_subnet().await;
    let routes = json!([{"destination": "10.99.0.0/24", "nextHop": "10.2.0.5"}]);
    stage.start("Router", "router", json!({"resource": {"routes": routes}})).await;
    join(stage, "interface", "router", "subnet").await;
    format!("routers/{}", stage.settled("Router", "router").await.id())
}

async fn join(stage: &Stage, name: &str, router: &str, subnet: &str) -> Object {
    let spec = json!({"type": "Subnet", "routerRef": router, "subnetRef": subnet});
    stage.start("RouterInterface", name, spec).await;
    stage.settled("RouterInterface", name).await
}

#[test]
fn an_empty_list_of_routes_empties_it() {
    case(async |stage| {
        let router = routed(stage).await;
        let routes = async || stage.look("network", &router).await.ok()["router"]["routes"].take();
        assert_eq!(routes().await[0]["nexthop"], "10.2.0.5");
        stage.edit("Router", "router", json!({"routes": []})).await;
        assert_eq!(routes().await, json!([]));
    });
}

#[test]
fn a_router_with_routes_goes_together_with_its_interface() {
    case(async |stage| {
        let router = routed(stage).await;
        stage.kube.delete(kind("Router"), "router").await;
        stage.kube.says(kind("Router"), "router", "Waiting for finalizer").await;
        assert_ne!(stage.look("network", &router).await.ok()["router"]["routes"], json!([]));
        stage.remove("RouterInterface", "interface").await;
        stage.kube.gone(kind("Router"), "router").await;
        assert_eq!(stage.look("network", &router).await.status, 404);
    });
}

#[test]
fn routes_that_are_emptied_during_the_delete_do_not_hold_it_up() {
    case(async |stage| {
        routed(stage).await;
        stage.kube.delete(kind("Router"), "router").await;
        stage.kube.edit(kind("Router"), "router", json!({"routes": null})).await;
        stage.remove("RouterInterface", "interface").await;
        stage.kube.gone(kind("Router"), "router").await;
    });
}

#[test]
fn a_routers_delete_spares_a_strangers_route_in_an_ignored_list() {
    case(async |stage| {
        let router = routed(stage).await;
        let ignoring = json!({"spec": {"managedOptions": {"ignoreFields": ["routes"]}}});
        stage.kube.patch(kind("Router"), "router", ignoring).await;
        let theirs = json!({"destination": "10.98.0.0/24", "nexthop": "10.2.0.6"});
        let by_hand = async |verb: &str| {
            let call = format!("PUT {router}/{verb}_extraroutes");
            let body = json!({"router": {"routes": [theirs]}});
            stage.stranger("network").call(&call, body).await.ok()
        };
        by_hand("add").await;
        stage.kube.delete(kind("Router"), "router").await;
        stage.kube.delete(kind("RouterInterface"), "interface").await;
        let has_only_theirs = async || {
            let routes = stage.look("network", &router).await.ok()["router"]["routes"].take();
            (routes == json!([theirs])).then_some(()).ok_or(routes.to_string())
        };
        eventually("only the stranger's route to be left", has_only_theirs).await;
        by_hand("remove").await;
        stage.kube.gone(kind("Router"), "router").await;
    });
}

#[test]
fn record_sets_follow_their_zone_although_designate_names_no_id() {
    case(async |stage| {
        let name = format!("{}.example.com.", stage.unique());
        let zone = json!({"name": name, "email": "dns@example.com"});
        let old = stage.create("DNSZone", "zone", zone).await.id();
        let set = json!({"zoneRef": "zone", "name": format!("www.{name}"), "type": "A", "records": ["192.0.2.1"]});
        let old_set = stage.create("DNSRecordSet", "www", set).await.id();
        let delete_by_hand = async |zone: &str| {
            let (dns, path) = (stage.stranger("dns"), format!("zones/{zone}"));
            dns.call(&format!("DELETE {path}"), Value::Null).await.ok();
            assert_eq!(dns.at_rest(&path).await, None);
        };
        delete_by_hand(&old).await;

        // Only the record set looks again.
        stage.kube.edit(kind("DNSRecordSet"), "www", json!({"ttl": 600})).await;
        let has_followed = |it: &Object| it.is_settled() && it.id() != old_set;
        let set = stage.kube.until(kind("DNSRecordSet"), "www", has_followed).await.id();
        let new = stage.settled("DNSZone", "zone").await.id();
        stage.look("dns", &format!("zones/{new}/recordsets/{set}")).await.ok();

        delete_by_hand(&new).await;
        stage.remove("DNSRecordSet", "www").await;
    });
}

#[test]
fn an_interface_stays_until_the_last_object_that_names_it_goes() {
    case(async |stage| {
        let subnet = stage.create_subnet().await.id();
        let router = stage.create("Router", "router", json!({})).await.id();
        stage.import("Subnet", "same-subnet", &subnet).await;
        stage.import("Router", "same-router", &router).await;
        let port = join(stage, "maker", "router", "subnet").await.id();
        assert_eq!(join(stage, "other", "same-router", "same-subnet").await.id(), port);
        let status =
            async |port: &str| stage.look("network", &format!("ports/{port}")).await.status;
        stage.remove("RouterInterface", "maker").await;
        assert_eq!(status(&port).await, 200);
        stage.remove("RouterInterface", "other").await;
        assert_eq!(status(&port).await, 404);

        // One that no object has made is never removed.
        let by_hand = async |verb: &str| {
            let call = format!("PUT routers/{router}/{verb}_router_interface");
            stage.stranger("network").call(&call, json!({"subnet_id": subnet})).await.ok()
        };
        let theirs = by_hand("add").await;
        let borrower = join(stage, "borrower", "router", "subnet").await;
        assert_eq!(theirs["port_id"], borrower.id());
        stage.remove("RouterInterface", "borrower").await;
        assert_eq!(status(&borrower.id()).await, 200);
        by_hand("remove").await;
    });
}

#[test]
fn a_subnets_own_interface_waits_with_it_and_goes_with_it_whoever_made_it() {
    case(async |stage| {
        let subnet = stage.create_subnet().await;
        let router = stage.create("Router", "router", json!({})).await.id();
        let call = format!("PUT routers/{router}/add_router_interface");
        let joining = json!({"subnet_id": subnet.id()});
        let interface = stage.stranger("network").call(&call, joining).await.ok();
        let port = format!("ports/{}", interface["port_id"].as_str().expect("an ID"));
        let mut manifest = stage.lose(kind("Subnet"), "subnet").await;
        manifest["spec"]["resource"]["routerRef"] = "router".into();
        stage.apply(&manifest).await.ok();
        stage.settled("Subnet", "subnet").await;

        let annotate = async |value: Value| {
            let annotations = json!({format!("{}/reconcile", kind("Subnet").group): value});
            let patch = json!({"metadata": {"annotations": annotations}});
            stage.kube.patch(kind("Subnet"), "subnet", patch).await;
        };
        annotate("paused".into()).await;
        stage.kube.delete(kind("Subnet"), "subnet").await;
        stage.kube.says(kind("RouterInterface"), "subnet-subnet", "Waiting for its owner").await;
        assert_eq!(stage.look("network", &port).await.status, 200);
        annotate(Value::Null).await;
        stage.kube.gone(kind("Subnet"), "subnet").await;
        assert_eq!(stage.look("network", &port).await.status, 404);
    });
}

#[test]
fn what_is_taken_out_of_a_ports_spec_is_undone() {
    case(async |stage| {
        stage.create("Network", "net", json!({})).await;
        stage.create("QoSPolicy", "policy", json!({})).await;
        let spec = json!({
            "networkRef": "net", "qosPolicyRef": "policy", "dnsDomain": "Example.com.", "dnsName": "Web-1",
            "allowedAddressPairs": [{"ip": "10.2.0.9", "mac": "fa:16:3e:00:00:0a"}],
        });
        let id = stage.create_resynced("Port", "port", spec).await.id();
        stage.assert_rests("Port", "port").await;
        assert!(stage.proxy.calls("PUT", "/ports/").is_empty());

        let less = json!({"qosPolicyRef": null, "dnsName": null, "allowedAddressPairs": [{"ip": "10.2.0.9"}]});
        stage.edit("Port", "port", less).await;
        let port = stage.look("network", &format!("ports/{id}")).await.ok()["port"].take();
        assert_eq!(port["allowed_address_pairs"][0]["mac_address"], port["mac_address"]);
        assert_eq!(json!([port["qos_policy_id"], port["dns_name"]]), json!([null, ""]));
        stage.remove("QoSPolicy", "policy").await;
    });
}

#[test]
fn children_follow_a_network_that_is_made_again() {
    case(async |stage| {
        let subnet = stage.create_subnet().await;
        let old = stage.settled("Network", "net").await.id();
        stage.stranger("network").call(&format!("DELETE networks/{old}"), Value::Null).await.ok();

        // Nothing resyncs: only this port's 404 can tell the network that it has gone.
        let port = stage.create("Port", "port", json!({"networkRef": "net"})).await;
        let new = stage.settled("Network", "net").await.id();
        assert!(new != old && port["status"]["resource"]["networkID"] == new);
        let has_followed = |it: &Object| it.is_settled() && it.id() != subnet.id();
        let subnet = stage.kube.until(kind("Subnet"), "subnet", has_followed).await;
        let found = stage.look("network", &format!("subnets/{}", subnet.id())).await.ok();
        assert_eq!(found["subnet"]["network_id"], new);
    });
}

#[test]
fn policies_keep_their_order_when_their_positions_have_gaps() {
    case(async |stage| {
        stage.create_subnet().await;
        stage.create("LoadBalancer", "lb", json!({"vipSubnetRef": "subnet"})).await;
        let listener = json!({"loadBalancerRef": "lb", "protocol": "HTTP", "protocolPort": 80});
        let listener = stage.create("Listener", "listener", listener).await.id();
        for (name, position) in [("c", 30), ("a", 1), ("b", 2), ("d", 3)] {
            let policy =
                json!({"listenerRef": "listener", "action": "REJECT", "position": position});
            stage.start("L7Policy", name, json!({"resource": policy, "resyncPeriod": "2s"})).await;
        }
        let has_order = async |expected: &str| {
            let path = format!("lbaas/l7policies?listener_id={listener}&sort=position");
            let listed = stage.look("load-balancer", &path).await.ok();
            let policies = listed["l7policies"].as_array().expect("a list").iter();
            let found: String = policies.filter_map(|policy| policy["name"].as_str()).collect();
            if found == expected { Ok(()) } else { Err(found) }
        };
        eventually("the policies' order", async || has_order("abdc").await).await;

        stage.remove("L7Policy", "a").await;
        for name in ["b", "c", "d"] {
            stage.settled("L7Policy", name).await;
        }
        stage.assert_rests("L7Policy", "b").await;
        assert_eq!(has_order("bdc").await, Ok(()));
    });
}

#[test]
fn a_trunk_that_is_switched_off_can_be_deleted() {
    case(async |stage| {
        stage.create("Network", "net", json!({})).await;
        stage.create("Port", "port", json!({"networkRef": "net"})).await;
        let trunk = json!({"portRef": "port", "adminStateUp": false});
        let id = stage.create("Trunk", "trunk", trunk).await.id();
        stage.remove("Trunk", "trunk").await;
        assert_eq!(stage.look("network", &format!("trunks/{id}")).await.status, 404);
    });
}
