//! A crate that describes a resource by itself keeps its kinds when the catalog gains that resource.

use crate::support::Sandbox;

const HEAD: &str = "version = 1\n[crate]\nname = \"c\"\nruntime-path = \"rt\"\n";

fn generated(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("c/orc.toml", format!("{HEAD}{settings}"));
    sandbox.run("regenerate --out c").exits(0);
    sandbox
}

#[test]
fn a_custom_kind_takes_nothing_from_the_catalogs_of_that_name() {
    let sandbox = generated(
        r#"
        [services.heat]
        types = ["our-orchestration"]
        [kinds]
        Stack = { custom = true, client = "heat", resource = "stacks" }
        "#,
    );
    let actuator = sandbox.read("c/src/kinds/stack/actuator.rs");
    assert!(actuator.contains("our-orchestration") && !actuator.contains("builtin"));
    assert!(!sandbox.read("c/config/crd/stacks.yaml").contains("timeoutMinutes"));
}

#[test]
fn a_parent_stays_a_plain_value_unless_it_is_asked_for() {
    let kind = r#"
        [kinds.Link]
        custom = true
        client = "network"
        resource = "bgpvpn/bgpvpns/{bgpvpn_id}/network_associations"
    "#;
    let crd = |settings: &str| generated(settings).read("c/config/crd/links.yaml");
    assert!(crd(kind).contains("bgpvpnID:") && !crd(kind).contains("bgpvpnRef:"));
    assert!(crd(&format!("{kind}required-dependencies = [\"BGPVPN\"]")).contains("bgpvpnRef:"));
}

#[test]
fn stated_operations_stay_all_that_a_kind_has() {
    let sandbox = generated(
        r#"
        [kinds.FirewallGroup]
        client = "network"
        api.fields = { create = ["name"], response = ["id", "name"] }
        operations = { create = {}, read.path = "/v2.0/fwaas/firewall_groups/{id}", list = {} }
        "#,
    );
    assert!(!sandbox.read("c/config/crd/firewallgroups.yaml").contains("ingressPolicyRef"));
    assert!(!sandbox.read("c/src/kinds/firewall_group/actuator.rs").contains("builtin"));
}

#[test]
fn a_dependency_goes_on_naming_the_crates_own_kind() {
    let sandbox = generated(
        r#"
        [kinds]
        BGPPeer = { custom = true, client = "baremetal", resource = "peers" }
        Thing = { custom = true, client = "network", resource = "things", optional-dependencies = ["BGPPeer"] }
        "#,
    );
    assert!(sandbox.read("c/src/kinds/bgp_peer/actuator.rs").contains("baremetal"));
}

#[test]
fn a_router_interface_gains_the_type_port_only_with_the_dependency() {
    let types = |settings| generated(settings).read("c/src/kinds/router_interface/types.rs");
    assert!(!types("[kinds.RouterInterface]\n").contains("    Port,"));
    assert!(
        types("[kinds.RouterInterface]\noptional-dependencies = ['Port']\n").contains("    Port,")
    );
}

#[test]
fn settings_for_fields_that_newer_builtin_code_is_near_still_work() {
    let subnet = generated("[kinds.Subnet.fields]\ncidr.required = false\n");
    assert!(subnet.read("c/src/kinds/subnet/types.rs").contains("pub cidr: Option<String>"));
    let listener = generated("[kinds.Listener.fields]\nsni_container_refs.drop = true\n");
    assert!(!listener.exists("c/src/kinds/listener/builtin.rs"));
    assert!(!listener.read("c/config/crd/listeners.yaml").contains("tlsSecretRef"));
}
