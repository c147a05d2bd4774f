//! What the checks of each kind leave out of Neutron's firewalls and BGP VPNs.

use serde_json::json;

use crate::stage::case;

#[test]
fn a_firewall_guards_a_routers_port_with_rules_in_their_order() {
    case(async |stage| {
        stage.create_subnet().await;
        stage.create("Router", "router", json!({})).await;
        let interface = json!({"type": "Subnet", "routerRef": "router", "subnetRef": "subnet"});
        stage.start("RouterInterface", "interface", interface).await;
        let port = stage.settled("RouterInterface", "interface").await.id();
        stage.import("Port", "edge", &port).await;

        let ssh = json!({"action": "allow", "protocol": "tcp", "destinationPort": "22"});
        let ssh = stage.create("FirewallRule", "ssh", ssh).await.id();
        let rest = stage.create("FirewallRule", "rest", json!({"action": "reject"})).await.id();
        let policy =
            stage.create("FirewallPolicy", "in", json!({"ruleRefs": ["ssh", "rest"]})).await;
        let group = json!({"ingressPolicyRef": "in", "portRefs": ["edge"]});
        let group = stage.create_resynced("FirewallGroup", "wall", group).await;
        let path = format!("fwaas/firewall_groups/{}", group.id());
        let held = stage.look("network", &path).await.ok()["firewall_group"].take();
        assert_eq!((&held["status"], &held["ports"]), (&json!("ACTIVE"), &json!([port])));

        // Each of these makes the group pending, which refuses the next.
        stage.edit("FirewallPolicy", "in", json!({"ruleRefs": ["rest", "ssh"]})).await;
        stage.edit("FirewallRule", "ssh", json!({"destinationPort": "2222"})).await;
        let held = stage.look("network", &format!("fwaas/firewall_policies/{}", policy.id())).await;
        assert_eq!(held.ok()["firewall_policy"]["firewall_rules"], json!([rest, ssh]));
        stage.assert_rests("FirewallGroup", "wall").await;

        stage.remove("FirewallGroup", "wall").await;
        assert_eq!(stage.look("network", &path).await.status, 404);
    });
}

#[test]
fn a_port_passes_on_the_routes_of_another_vpn() {
    case(async |stage| {
        stage.create_subnet().await;
        stage.create("Port", "port", json!({"networkRef": "net"})).await;
        let near = stage.create("BGPVPN", "near", json!({})).await.id();
        let far = stage.create("BGPVPN", "far", json!({})).await.id();
        let routes = json!([{"type": "bgpvpn", "bgpvpnRef": "far"}]);
        let spec = json!({"bgpvpnRef": "near", "portRef": "port", "routes": routes});
        let id = stage.create_resynced("BGPVPNPortAssociation", "link", spec).await.id();
        let path = format!("bgpvpn/bgpvpns/{near}/port_associations/{id}");
        let held = stage.look("network", &path).await.ok();
        assert_eq!(held["port_association"]["routes"][0]["bgpvpn_id"], far);
        stage.assert_rests("BGPVPNPortAssociation", "link").await;
    });
}
