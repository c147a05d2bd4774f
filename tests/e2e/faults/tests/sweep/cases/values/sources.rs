//! Addresses that come from other objects.

use orc_faults::{Fault, Object, Rule, eventually};
use serde_json::{Value, json};

use crate::cases::servers::create_server;
use crate::model::{kind, text};
use crate::stage::{SECRET, Stage, case, case_with_manager};

fn from(kind: &str, name: &str) -> Value {
    json!({"kind": kind, "name": name})
}

fn at(ip: &str) -> Value {
    json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet", "ip": ip}]})
}

fn member(source: Value) -> Value {
    json!({"poolRef": "pool", "protocolPort": 80, "addressFrom": source})
}

/// Makes the LoadBalancer `lb` and the Pool `pool`, and returns the path of its members.
async fn create_pool(stage: &Stage) -> String {
    stage
        .create("LoadBalancer", "lb", json!({"vipSubnetRef": "subnet", "vipAddress": "10.2.0.200"}))
        .await;
    let pool = json!({"loadBalancerRef": "lb", "protocol": "HTTP", "lbAlgorithm": "ROUND_ROBIN"});
    format!("lbaas/pools/{}/members", stage.create("Pool", "pool", pool).await.id())
}

/// Makes the Port `dual`, which has 10.2.0.10 and fd00:2::10.
async fn create_dual_port(stage: &Stage) {
    let six = json!({"networkRef": "net", "ipVersion": 6, "cidr": "fd00:2::/64"});
    stage.create("Subnet", "six", six).await;
    stage.create("Port", "dual", dual("10.2.0.10")).await;
}

fn dual(ip: &str) -> Value {
    let addresses =
        json!([{"subnetRef": "subnet", "ip": ip}, {"subnetRef": "six", "ip": "fd00:2::10"}]);
    json!({"networkRef": "net", "addresses": addresses})
}

/// Waits until the list under `key` at `path` has just these values, or these in its items' `field`.
async fn shows(stage: &Stage, [service, path, key, field]: [&str; 4], expected: &[&str]) {
    eventually(&format!("{path} to show {expected:?}"), async || {
        let reply = stage.look(service, path).await.ok();
        let items = reply[key].as_array().expect("a list").iter();
        let mut found = Vec::from_iter(items.map(|it| text(it.get(field).unwrap_or(it))));
        found.sort();
        if found == expected { Ok(()) } else { Err(format!("{found:?}")) }
    })
    .await;
}

async fn has_members(stage: &Stage, path: &str, expected: &[&str]) {
    shows(stage, ["load-balancer", path, "members", "address"], expected).await;
}

fn manifest(object: &Object) -> Value {
    let metadata = json!({"name": object.name()});
    json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": metadata, "spec": object["spec"]})
}

#[test]
fn a_member_follows_a_server_that_is_replaced_in_either_way() {
    case(async |stage| {
        create_server(stage).await;
        let members = create_pool(stage).await;
        let server = |port| json!({"imageRef": "image", "flavorRef": "flavor", "ports": [{"portRef": port}]});
        let port = stage.settled("Port", "port").await;
        let first = text(&port["status"]["resource"]["fixedIPs"][0]["ip"]);
        stage.create_resynced("Member", "member", member(from("Server", "web"))).await;
        stage.assert_rests("Member", "member").await;
        has_members(stage, &members, &[&first]).await;

        // Under another name: the old member serves until the new server is there.
        stage.kube.edit(kind("Member"), "member", json!({"addressFrom": {"name": "next"}})).await;
        stage.kube.says(kind("Member"), "member", "Waiting for Server/next to be created").await;
        has_members(stage, &members, &[&first]).await;
        stage.create("Port", "second", at("10.2.0.252")).await;
        stage.create("Server", "next", server("second")).await;
        has_members(stage, &members, &["10.2.0.252"]).await;
        stage.settled("Member", "member").await;
        stage.remove("Server", "web").await;

        // Under the same name: the member leaves the pool before the server goes.
        stage.kube.patch(kind("Member"), "member", json!({"spec": {"resyncPeriod": "0s"}})).await;
        stage.settled("Member", "member").await;
        let before = stage.writes().len();
        stage.remove("Server", "next").await;
        let writes = stage.writes().split_off(before);
        assert!(writes[0].is("DELETE", "/members/"), "{writes:#?}");
        has_members(stage, &members, &[]).await;
        stage.kube.says(kind("Member"), "member", "Waiting for Server/next to be created").await;
        stage.create("Port", "third", at("10.2.0.253")).await;
        stage.create("Server", "next", server("third")).await;
        stage.settled("Member", "member").await;
        has_members(stage, &members, &["10.2.0.253"]).await;
    });
}

#[test]
fn a_member_is_replaced_once_whichever_call_its_manager_dies_at() {
    case_with_manager(async |stage, manager| {
        stage.create_subnet().await;
        let members = create_pool(stage).await;
        stage.create("Port", "port", at("10.2.0.10")).await;
        stage.create("Member", "member", member(from("Port", "port"))).await;
        for (ip, method, fault) in [
            ("10.2.0.11", "DELETE", Fault::Hang),
            ("10.2.0.12", "DELETE", Fault::HoldReply),
            ("10.2.0.13", "POST", Fault::Hang),
            ("10.2.0.14", "POST", Fault::HoldReply),
        ] {
            let rule = stage.proxy.add(Rule::new(method, "/members", fault).times(1));
            stage.kube.edit(kind("Port"), "port", at(ip)).await;
            rule.hit(1).await;
            manager.kill();
            rule.lift();
            manager.restart().await;
            let has_it = |it: &Object| it.is_settled() && it["status"]["resource"]["address"] == ip;
            stage.kube.until(kind("Member"), "member", has_it).await;
            has_members(stage, &members, &[ip]).await;
        }
        let events = stage.kube.events().await;
        assert!(events.iter().all(|it| it["reason"] != "DeletedExternally"), "{events:#?}");
    });
}

#[test]
fn a_member_guesses_no_address_and_is_planned_and_restored() {
    case(async |stage| {
        stage.create_subnet().await;
        let members = create_pool(stage).await;
        create_dual_port(stage).await;
        let bare = stage.create("Port", "bare", json!({"networkRef": "net"})).await;
        let mut resource = member(from("Port", "bare"));
        stage.start("Member", "member", json!({"resource": resource})).await;
        stage.kube.says(kind("Member"), "member", "Port/bare has no address").await;
        stage.kube.edit(kind("Member"), "member", json!({"addressFrom": {"name": "dual"}})).await;
        stage
            .kube
            .says(kind("Member"), "member", "more than one address: 10.2.0.10, fd00:2::10")
            .await;
        has_members(stage, &members, &[]).await;
        let made =
            stage.edit("Member", "member", json!({"addressFrom": {"cidr": "10.0.0.0/8"}})).await;
        has_members(stage, &members, &["10.2.0.10"]).await;

        let mut other = manifest(&made);
        other["metadata"]["name"] = "other".into();
        resource["address"] = "10.2.0.10".into();
        let neither = json!({"poolRef": "pool", "protocolPort": 80});
        for (resource, said) in
            [(resource, "only one of address"), (neither, "address: Required value")]
        {
            other["spec"]["resource"] = resource;
            let refusal = stage.dry_run(&other).await.body.to_string();
            assert!(refusal.contains(said), "{refusal}");
        }

        let before = stage.writes().len();
        let (mut edited, mut port) = (manifest(&made), manifest(&bare));
        assert_eq!(stage.plan(std::slice::from_ref(&edited)).await.status, 0);
        edited["spec"]["resource"]["addressFrom"]["name"] = "new".into();
        (port["metadata"]["name"], port["spec"]["resource"]) = ("new".into(), at("10.2.0.20"));
        let plan = stage.plan(&[edited, port]).await;
        let forecast = plan.stdout.parse::<Value>().expect("JSON")["objects"][0].take();
        let change =
            json!([{"field": "address", "old": "10.2.0.10", "new": "(value from Port/new)"}]);
        assert_eq!((plan.status, &forecast["changes"]), (1, &change), "{forecast}");
        assert_eq!([0, 1].map(|it| &forecast["requests"][it]["method"]), ["DELETE", "POST"]);

        let backups =
            [stage.lose(kind("Member"), "member").await, stage.lose(kind("Port"), "dual").await];
        stage.apply(&backups[0]).await.ok();
        stage.kube.says(kind("Member"), "member", "Waiting for Port/dual to be created").await;
        stage.apply(&backups[1]).await.ok();
        assert_eq!(stage.settled("Member", "member").await.id(), made.id());
        let stated = json!({"address": "10.2.0.10", "addressFrom": null});
        assert_eq!(stage.edit("Member", "member", stated).await.id(), made.id());
        assert_eq!(stage.writes().len(), before, "{:#?}", &stage.writes()[before..]);
    });
}

#[test]
fn records_and_a_forwarding_follow_their_sources_by_ip_version() {
    case(async |stage| {
        stage.create_subnet().await;
        stage.create_way_out().await;
        create_dual_port(stage).await;
        let lb = json!({"vipSubnetRef": "subnet", "vipAddress": "10.2.0.200"});
        stage.create("LoadBalancer", "lb", lb).await;
        let fip = stage.create("FloatingIP", "fip", json!({"floatingNetworkRef": "public"})).await;
        let outside = text(&fip["status"]["resource"]["floatingIP"]);
        let domain = format!("{}.example.com.", stage.unique());
        let zone = stage
            .create("DNSZone", "zone", json!({"name": domain, "email": "a@example.com"}))
            .await
            .id();
        let set = |ty, sources| json!({"zoneRef": "zone", "name": format!("www.{domain}"), "type": ty, "recordsFrom": sources});
        let has_records = async |id: &str, expected: &mut [&str]| {
            expected.sort();
            shows(
                stage,
                ["dns", &format!("zones/{zone}/recordsets/{id}"), "records", ""],
                expected,
            )
            .await;
        };

        let all =
            json!([from("FloatingIP", "fip"), from("Port", "dual"), from("LoadBalancer", "lb")]);
        let four = stage.create("DNSRecordSet", "four", set("A", all.clone())).await.id();
        has_records(&four, &mut [&outside, "10.2.0.10", "10.2.0.200"]).await;
        stage.start("DNSRecordSet", "six", json!({"resource": set("AAAA", all)})).await;
        stage.kube.says(kind("DNSRecordSet"), "six", "FloatingIP/fip has no IPv6 address").await;
        let only_port = json!({"recordsFrom": [from("Port", "dual")], "records": ["fd00:9::1"]});
        let six = stage.edit("DNSRecordSet", "six", only_port).await.id();
        has_records(&six, &mut ["fd00:2::10", "fd00:9::1"]).await;

        let forwarding = json!({
            "floatingIPRef": "fip", "protocol": "tcp", "externalPort": 2222, "internalPort": 22,
            "internalPortRef": "dual", "internalIPAddressFrom": from("Port", "dual"),
        });
        stage.create("PortForwarding", "ssh", forwarding).await;
        let path = format!("floatingips/{}/port_forwardings", fip.id());
        let forwardings = ["network", &path, "port_forwardings", "internal_ip_address"];
        shows(stage, forwardings, &["10.2.0.10"]).await;

        stage.edit("Port", "dual", dual("10.2.0.11")).await;
        has_records(&four, &mut [&outside, "10.2.0.11", "10.2.0.200"]).await;
        shows(stage, forwardings, &["10.2.0.11"]).await;

        // No record is left to lead to an address that someone else may get.
        stage.kube.delete(kind("LoadBalancer"), "lb").await;
        stage.kube.says(kind("LoadBalancer"), "lb", "openstack.k-orc.cloud/dnsrecordset").await;
        stage
            .edit("DNSRecordSet", "four", json!({"recordsFrom": [from("FloatingIP", "fip")]}))
            .await;
        has_records(&four, &mut [&outside]).await;
        stage.kube.gone(kind("LoadBalancer"), "lb").await;
    });
}

#[test]
fn a_floating_ip_names_a_load_balancer_moves_and_is_exported_so() {
    case(async |stage| {
        stage.create_subnet().await;
        stage.create_way_out().await;
        let resource = json!({"floatingNetworkRef": "public", "loadBalancerRef": "a"});
        stage.start("FloatingIP", "fip", json!({"resource": resource})).await;
        stage
            .kube
            .says(kind("FloatingIP"), "fip", "Waiting for LoadBalancer/a to be created")
            .await;
        let vip = async |name| {
            let made = stage.create("LoadBalancer", name, json!({"vipSubnetRef": "subnet"})).await;
            made["status"]["resource"]["vipPortID"].clone()
        };
        let (a, b) = (vip("a").await, vip("b").await);
        let port = json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet"}]});
        let port = stage.create("Port", "port", port).await.id();
        let id = stage.settled("FloatingIP", "fip").await.id();
        for (edit, expected) in [
            (json!({}), a),
            (json!({"loadBalancerRef": null, "portRef": "port"}), json!(port)),
            (json!({"loadBalancerRef": "b", "portRef": null}), b.clone()),
            (json!({"loadBalancerRef": null}), Value::Null),
            (json!({"loadBalancerRef": "b"}), b),
        ] {
            stage.edit("FloatingIP", "fip", edit.clone()).await;
            let shown = stage.look("network", &format!("floatingips/{id}")).await.ok();
            assert_eq!(shown["floatingip"]["port_id"], expected, "{edit}");
        }
        stage.remove("LoadBalancer", "a").await;

        let backup = stage.lose(kind("FloatingIP"), "fip").await;
        let kinds = "FloatingIP,LoadBalancer";
        let exported = stage
            .command(&[
                "export",
                "--secret",
                SECRET,
                "--cloud",
                "openstack-admin",
                "--kinds",
                kinds,
            ])
            .await;
        stage.apply(&backup).await.ok();
        assert_eq!(stage.settled("FloatingIP", "fip").await.id(), id);
        let manifests: Vec<Value> =
            serde_saphyr::from_str_multiple(&exported.stdout).expect("YAML");
        let ours = manifests.iter().find(|it| it["spec"]["adopt"]["id"] == id);
        let resource = &ours.unwrap_or_else(|| panic!("{}", exported.stderr))["spec"]["resource"];
        assert_eq!(
            [&resource["loadBalancerRef"], &resource["portRef"]],
            [&json!("b"), &Value::Null]
        );
    });
}
