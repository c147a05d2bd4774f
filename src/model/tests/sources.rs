//! The settings `from` and `mutual`.

use serde_json::{Value, json};

use super::*;
use crate::stages::derive::crd;

const NODE: &str = "[kinds.Node]\ncustom = true\nclient = 'compute'\nresource = 'nodes'\n";

fn givers(model: &Crate, name: &str) -> Vec<String> {
    kind(model, name).givers().map(|it| format!("{}.{}", it.name, it.group)).collect()
}

fn schema(model: &Crate, name: &str) -> Value {
    json!(crd::resource(kind(model, name)))
}

fn rules(schema: &Value) -> Vec<&str> {
    let all = schema["x-kubernetes-validations"].as_array().into_iter().flatten();
    all.filter_map(|it| it["rule"].as_str()).collect()
}

#[test]
fn the_catalogs_givers_bring_no_kind_into_a_crate() {
    let alone = model("with-dependencies = true\n[kinds.Member]");
    assert!(!served(&alone).contains(&"Server"));
    assert!(alone.external.iter().any(|it| it.name == "Server"));
    assert!(alone.borrowed.iter().all(|it| it.name() != "Server"));

    let records = model("[kinds.DNSRecordSet]");
    assert_eq!(served(&records), ["DNSRecordSet", "DNSZone"]);
    let orcs = ["FloatingIP.openstack.k-orc.cloud", "Port.openstack.k-orc.cloud"];
    assert_eq!(givers(&records, "DNSRecordSet"), orcs);
    let address = model("[kinds.FloatingIP]");
    assert!(schema(&address, "FloatingIP")["properties"]["loadBalancerRef"].is_null());
}

#[test]
fn a_giver_is_looked_for_where_it_is_served() {
    let own = model("group = 'my.example.com'\n[kinds.FloatingIP]\n[kinds.LoadBalancer]");
    assert_eq!(givers(&own, "FloatingIP"), ["LoadBalancer.my.example.com"]);
    let field = &schema(&own, "FloatingIP")["properties"]["loadBalancerRef"];
    assert!(field["type"] == "string" && rules(field).is_empty(), "{field}");

    let other = "[external.LoadBalancer]\ngroup = 'lb.example.com'\napi-version = 'v2'";
    let other = model(&format!("[kinds.FloatingIP]\n{other}"));
    let address = kind(&other, "FloatingIP");
    let versions = address.givers().map(|it| address.versions.api_version(it));
    assert_eq!(Vec::from_iter(versions), ["lb.example.com/v2"]);
}

#[test]
fn the_catalogs_setting_gives_way_to_the_users() {
    for settings in ["default = '10.0.0.1'", "from.kinds = {}", "rename = 'target.address'"] {
        let model = model(&format!("[kinds.Member.fields.address]\n{settings}"));
        assert!(kind(&model, "Member").sourced.is_empty(), "{settings}");
    }
    let model = model(
        "[kinds.Member]\n[kinds.Port.fields.fixed_ips]\nstatus = false\n[kinds.Port]\ncolumns = []",
    );
    assert_eq!(givers(&model, "Member"), ["Server.openstack.k-orc.cloud"]);
    assert!(model.notices.iter().any(|it| it.text.contains("so it cannot give `address`")));
}

#[test]
fn a_required_field_needs_itself_or_its_sources_and_a_list_may_have_both() {
    let model = model("[kinds.Member]\n[kinds.DNSRecordSet]");
    let (member, records) = (schema(&model, "Member"), schema(&model, "DNSRecordSet"));
    assert_eq!(member["required"], json!(["poolRef", "protocolPort"]));
    let about_address = rules(&member).into_iter().filter(|it| it.contains("self.address"));
    assert_eq!(
        Vec::from_iter(about_address),
        [
            "(has(self.address) || has(self.addressFrom))",
            "!(has(self.address) && has(self.addressFrom))"
        ]
    );
    assert!(rules(&member["properties"]["addressFrom"]).is_empty());
    assert_eq!(rules(&records), ["(has(self.records) || has(self.recordsFrom))"]);
}

#[test]
fn a_custom_kind_brings_its_givers_and_changes_source_only_if_it_can_follow() {
    let fields = "api.update = false\n[kinds.Node.fields.vip]\ntype = 'string'\n\
                  from.kinds.LoadBalancer = 'vipAddress'\n";
    let fixed = model(&format!("{NODE}{fields}"));
    assert!(served(&fixed).contains(&"LoadBalancer"));
    assert!(rules(&schema(&fixed, "Node")).contains(&"self == oldSelf"));

    let replaced = schema(&model(&format!("{NODE}{fields}from.replace = true")), "Node");
    assert!(!rules(&replaced).contains(&"self == oldSelf"));
    assert_eq!(rules(&replaced["properties"]["vip"]), ["self == oldSelf"]);
    let source = &replaced["properties"]["vipFrom"];
    assert!(rules(source).is_empty() && source["properties"]["cidr"].is_null(), "{source}");
}

#[test]
fn a_source_that_cannot_work_is_refused() {
    let port = "from.kinds.Port = 'macAddress'";
    for (settings, said) in [
        (format!("type = 'integer'\n{port}"), "only a text or a list of texts"),
        (format!("type = 'string'\ndefault = 'a'\n{port}"), "it has a default"),
        (format!("type = 'string'\nsecret = true\n{port}"), "it comes from a Secret"),
        ("type = 'string'\nfrom.kinds.Prot = 'a'".to_owned(), "unknown kind `Prot`"),
        ("type = 'string'\nfrom.kinds.Port = []".to_owned(), "each kind needs a place"),
        ("type = 'string'\nfrom.kinds.Port = 'fixedIPs.ip'".to_owned(), "`fixedIPs[].ip`"),
        (
            format!(
                "type = 'string'\n{port}\nfrom.addresses.by = {{ field = 'v', ipv4 = '4', ipv6 = '6' }}"
            ),
            "`v` is no other top-level field",
        ),
        (
            format!("type = 'string'\n{port}\n[kinds.Node.fields.host_from]\ntype = 'string'"),
            "has a `hostFrom` already",
        ),
    ] {
        rejects(&format!("{NODE}[kinds.Node.fields.host]\n{settings}"), &[said]);
    }
    let reference = "[kinds.FloatingIP.fields.port_id]\nfrom.kinds.Server";
    rejects(&format!("{reference} = 'interfaces[].portID'"), &["outside any list"]);
    let parent = "[kinds.Member.fields.pool_id]\nfrom.kinds.Listener = 'defaultPoolID'";
    rejects(parent, &["a part of the resource's path"]);
}

#[test]
fn only_a_reference_that_an_update_can_add_is_mutual() {
    let groups = model("[kinds.SecurityGroup]");
    let mutual = &kind(&groups, "SecurityGroup").mutual;
    assert_eq!(Vec::from_iter(mutual), ["security_group_rules.remote_group_id"]);
    for field in ["network_id", "description"] {
        let settings = format!("[kinds.Port.fields.{field}]\nmutual = true");
        rejects(&settings, &["`mutual` has no effect"]);
    }
}
