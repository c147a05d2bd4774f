//! An object settles when the cloud has its spec, and then stays quiet.

use orc_faults::Kind::{Listener, LoadBalancer, Network, Pool, Port, Subnet};
use orc_faults::{Fault, Reply, Rule, scenario};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn what_neutron_fills_in_sorts_or_respells_is_not_written_again() {
    scenario(async |w| {
        let _manager = w.manager(&[RESYNC]).await;
        let network = make(w, Network, "net", json!({"tags": ["z", "a"]})).await;
        let route = |to| json!({"destination": to, "nextHop": "FD00:0:0:1::2"});
        let subnet = json!({
            "networkRef": "net", "ipVersion": 6, "cidr": "FD00:0:0:1::/64",
            "gateway": {"type": "IP", "ip": "FD00:0:0:1:0:0:0:1"},
            "hostRoutes": [route("fd09::/64"), route("fd02::/64")],
            "allocationPools": [
                {"start": "fd00:0:0:1::0f00", "end": "fd00:0:0:1::0fff"},
                {"start": "fd00:0:0:1::0100", "end": "fd00:0:0:1::01ff"},
            ],
        });
        let subnet = make(w, Subnet, "subnet", subnet).await;
        let pairs = json!([{"ip": "10.9.0.9"}, {"ip": "10.1.0.1", "mac": "FA:16:3E:00:00:0A"}]);
        let port = json!({"networkRef": "net", "dnsName": "Mixed", "allowedAddressPairs": pairs});
        let port = make(w, Port, "port", port).await;

        let before = writes(w);
        for id in [&network, &subnet, &port] {
            reads(w, id, 3).await;
        }
        assert_eq!(writes(w), before);
        assert_eq!(sole(w, Network, "net").await["tags"], json!(["a", "z"]));
        assert_eq!(sole(w, Subnet, "subnet").await["cidr"], "fd00:0:0:1::/64");
        let port = sole(w, Port, "port").await;
        assert_eq!(port["dns_name"], "mixed");
        let pairs = port["allowed_address_pairs"].as_array().expect("a list");
        assert!(pairs.len() == 2 && pairs.iter().all(|pair| pair["mac_address"].is_string()));
    });
}

#[test]
fn what_octavia_fills_in_or_sorts_is_not_written_again() {
    scenario(async |w| {
        let balancer = plant_load_balancer(w, json!({})).await;
        let _manager = w.manager(&[]).await;
        w.kube.import(LoadBalancer, "lb", json!({"id": balancer["id"]})).await;
        let common = json!({"loadBalancerRef": "lb", "protocol": "HTTP", "tags": ["z", "a"]});
        let listener = json!({"protocolPort": 80, "allowedCIDRs": ["10.9.0.0/24", "10.1.0.0/24"]});
        let pool = json!({"lbAlgorithm": "SOURCE_IP", "sessionPersistence": {"type": "SOURCE_IP"}});
        for (kind, spec) in [(Listener, listener), (Pool, pool)] {
            let id = make(w, kind, "it", merged(&common, &spec)).await;
            w.kube.patch(kind, "it", json!({"spec": {"resyncPeriod": "1s"}})).await;
            reads(w, &id, 4).await;
            w.kube.patch(kind, "it", json!({"spec": {"resyncPeriod": null}})).await;
            assert_eq!(sole(w, kind, "it").await["tags"], json!(["a", "z"]));
        }
        assert_eq!(w.cloud_proxy.calls("PUT", "").len(), 0, "{:#?}", writes(w));
    });
}

#[test]
fn nothing_is_reported_until_the_cloud_has_it() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let tags = w.cloud_proxy.add(Rule::new("PUT", "/tags$", Fault::Hold));
        w.kube.create(Network, "net", json!({"tags": ["a"]})).await;
        tags.hit(1).await;
        let object = w.kube.get(Network, "net").await.expect("it exists");
        assert!(!object.is_settled() && object["status"]["resource"]["tags"].is_null());
        assert_holds(&w.cloud, Network, &[&object.id()]).await;
        tags.lift();
        assert_eq!(sole(w, Network, "net").await["tags"], json!(["a"]));

        // Accepted, with no effect as yet.
        let accepted = Reply::new(200, json!({"network": {"description": "new"}}));
        let update = w.cloud_proxy.add(Rule::new("PUT", "/networks/", Fault::Refuse(accepted)));
        w.kube.edit(Network, "net", json!({"description": "new"})).await;
        update.hit(2).await;
        let object = w.kube.get(Network, "net").await.expect("it exists");
        assert!(!object.is_settled() && object["status"]["resource"]["description"] != "new");
        update.lift();
        assert_eq!(sole(w, Network, "net").await["description"], "new");
    });
}

#[test]
fn a_long_list_a_new_value_a_null_and_a_new_field_all_reach_the_status() {
    scenario(async |w| {
        let surprises = Fault::edit_reply(|_, reply| {
            let port = &mut reply.body["port"];
            port["tags"] = Value::from_iter((0..300).map(|number| format!("tag-{number}")));
            port["fixed_ips"] =
                vec![json!({"ip_address": "10.0.0.1", "subnet_id": null}); 300].into();
            port["numa_affinity_policy"] = "invented".into();
            port["description"] = "long ".repeat(2000).into();
            port["security_groups"] = Value::Null;
            port["mac_address"] = Value::Null;
            port["invented"] = json!({"by": ["a later release"]});
        });
        let network = w.cloud.create(Network, json!({})).await;
        let id = w.cloud.create(Port, json!({"network_id": network})).await;
        w.cloud_proxy.add(Rule::new("GET", &id, surprises));
        let _manager = w.manager(&[]).await;
        w.kube.import(Port, "port", json!({"id": id})).await;
        let object = w.kube.settled(Port, "port").await;
        let status = &object["status"]["resource"];
        for list in ["tags", "fixedIPs"] {
            assert_eq!(status[list].as_array().map(Vec::len), Some(300), "{list}");
        }
        assert_eq!(status["numaAffinityPolicy"], "invented");
        assert_eq!(status["networkID"], sole(w, Port, "port").await["network_id"]);
    });
}

#[test]
fn an_immutable_optional_field_can_be_neither_added_nor_removed() {
    scenario(async |w| {
        for (name, before, after) in [
            ("added", json!({}), json!("a.test.")),
            ("removed", json!({"dnsDomain": "a.test."}), Value::Null),
        ] {
            w.kube.create(Network, name, before).await;
            let patch = json!({"spec": {"resource": {"dnsDomain": after}}});
            let reply = w.kube.send("PATCH", &w.kube.path(Network, name), patch).await;
            assert_eq!(reply.status, 422);
            assert!(reply.body.to_string().contains("dnsDomain is immutable"), "{}", reply.body);
        }
    });
}
