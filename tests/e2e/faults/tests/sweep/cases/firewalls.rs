//! A security group's rules, which other people add to and Neutron respells.

use serde_json::{Value, json};

use crate::model::kind;
use crate::stage::{Stage, case};

fn tcp(port: u16) -> Value {
    json!({"direction": "ingress", "ethertype": "IPv4", "protocol": "tcp", "portRange": {"min": port, "max": port}})
}

/// Each rule of the group `id` as its direction, protocol and range, sorted.
async fn rules(stage: &Stage, id: &str) -> Vec<String> {
    let group = stage.look("network", &format!("security-groups/{id}")).await.ok();
    let rules = group["security_group"]["security_group_rules"].as_array().expect("a list");
    let fields = ["direction", "protocol", "port_range_min", "port_range_max"];
    let text =
        |rule: &Value| fields.map(|field| rule[field].to_string()).join(" ").replace('"', "");
    let mut texts: Vec<_> = rules.iter().map(text).collect();
    texts.sort();
    texts
}

async fn add_by_hand(stage: &Stage, group: &str, port: u16) -> String {
    let rule = json!({"security_group_rule": {
        "security_group_id": group, "direction": "ingress", "protocol": "udp",
        "port_range_min": port, "port_range_max": port,
    }});
    let added = stage.stranger("network").call("POST security-group-rules", rule).await.ok();
    added["security_group_rule"]["id"].as_str().expect("an ID").to_owned()
}

#[test]
fn a_group_spares_the_rule_of_another_object_and_not_a_hand_made_one() {
    case(async |stage| {
        let id =
            stage.create_resynced("SecurityGroup", "group", json!({"rules": [tcp(80)]})).await.id();
        let mut rule = tcp(22);
        rule["securityGroupRef"] = "group".into();
        stage.create("SecurityGroupRule", "ssh", rule).await;
        add_by_hand(stage, &id, 53).await;
        stage.resynced("SecurityGroup", "group").await;
        assert_eq!(rules(stage, &id).await, ["ingress tcp 22 22", "ingress tcp 80 80"]);
    });
}

#[test]
fn a_rule_that_is_taken_out_goes_although_others_are_kept() {
    case(async |stage| {
        let everywhere =
            json!({"direction": "egress", "ethertype": "IPv4", "remoteIPPrefix": "0.0.0.0/0"});
        let spec = json!({"keepOtherRules": true, "rules": [tcp(22), tcp(80), everywhere]});
        let id = stage.create("SecurityGroup", "group", spec).await.id();
        let theirs = add_by_hand(stage, &id, 53).await;
        stage.edit("SecurityGroup", "group", json!({"rules": [tcp(80), everywhere]})).await;
        let egress = "egress null null null";
        assert_eq!(
            rules(stage, &id).await,
            [egress, egress, "ingress tcp 80 80", "ingress udp 53 53"]
        );

        stage.kube.delete(kind("SecurityGroup"), "group").await;
        let held =
            stage.kube.says(kind("SecurityGroup"), "group", "would be deleted with it").await;
        assert!(held.message().contains(&format!(": rule {theirs}. ")), "{}", held.message());
        let cascade = json!({"spec": {"managedOptions": {"cascade": true}}});
        stage.kube.patch(kind("SecurityGroup"), "group", cascade).await;
        stage.kube.gone(kind("SecurityGroup"), "group").await;
    });
}

#[test]
fn a_group_without_rules_loses_neutrons_and_then_keeps_what_it_is_given() {
    case(async |stage| {
        let id = stage.create_resynced("SecurityGroup", "group", json!({})).await.id();
        assert_eq!(rules(stage, &id).await, [""; 0]);
        add_by_hand(stage, &id, 53).await;
        stage.assert_rests("SecurityGroup", "group").await;
        stage.edit("SecurityGroup", "group", json!({"rules": []})).await;
        assert_eq!(rules(stage, &id).await, [""; 0]);
    });
}

#[test]
fn each_spelling_of_a_rule_is_created_once() {
    case(async |stage| {
        let rule = |ethertype: &str, protocol: &str| json!({"direction": "ingress", "ethertype": ethertype, "protocol": protocol});
        let mut upper = tcp(22);
        upper["protocol"] = "TCP".into();
        let spec = json!({"rules": [
            upper, tcp(22), rule("IPv4", "any"), rule("IPv6", "icmp"), rule("IPv6", "ipv6-icmp"),
            rule("IPv6", "58"), rule("IPv4", "udp"), rule("IPv4", "17"),
        ]});
        let id = stage.create_resynced("SecurityGroup", "group", spec).await.id();
        stage.assert_rests("SecurityGroup", "group").await;
        let expected = [
            "ingress ipv6-icmp null null",
            "ingress null null null",
            "ingress tcp 22 22",
            "ingress udp null null",
        ];
        assert_eq!(rules(stage, &id).await, expected);
        assert_eq!(stage.proxy.calls("POST", "/security-group-rules$").len(), 4);

        let mut alone = rule("IPv6", "ICMP");
        (alone["securityGroupRef"], alone["direction"]) = ("group".into(), "egress".into());
        stage.create("SecurityGroupRule", "alone", alone).await;
    });
}

#[test]
fn icmp_type_zero_can_be_asked_for_and_a_port_of_zero_still_means_any() {
    case(async |stage| {
        let rule = |direction: &str, key: &str, value: Value| json!({"direction": direction, "ethertype": "IPv4", "protocol": "icmp", key: value});
        let spec = json!({"rules": [
            rule("ingress", "icmp", json!({"type": 0, "code": 0})),
            rule("egress", "portRange", json!({"min": 0, "max": 0})),
        ]});
        let id = stage.create_resynced("SecurityGroup", "group", spec).await.id();
        stage.assert_rests("SecurityGroup", "group").await;
        assert_eq!(rules(stage, &id).await, ["egress icmp null null", "ingress icmp 0 0"]);
    });
}
