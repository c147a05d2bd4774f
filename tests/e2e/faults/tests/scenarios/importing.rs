//! An import finds the one resource that its filter describes.

use orc_faults::Kind::{
    HealthMonitor, Listener, LoadBalancer, Member, Network, Pool, Project, Subnet,
};
use orc_faults::{Call, Fault, Kind, Rule, World, scenario};
use serde_json::{Value, json};

use crate::support::*;

/// Imports by `filter` anew, and returns the ID found.
async fn find(w: &World, kind: Kind, filter: &Value) -> Option<String> {
    w.kube.import(kind, "import", json!({"filter": filter})).await;
    let object = w.kube.until(kind, "import", |it| {
        it.is_settled() || it.message() == NO_MATCH || it.reason() == "InvalidConfiguration"
    });
    let object = object.await;
    assert_ne!(object.reason(), "InvalidConfiguration", "{kind:?}: {}", object.message());
    remove(w, kind, "import").await;
    object.is_settled().then(|| object.id())
}

#[test]
fn a_second_match_on_the_second_page_is_seen() {
    scenario(async |w| {
        for _ in 0..2 {
            w.cloud.create(Network, json!({"name": "twin"})).await;
        }
        w.cloud_proxy.add(small_pages());
        let _manager = w.manager(&[]).await;
        w.kube.import(Network, "net", json!({"filter": {"name": "twin"}})).await;
        let object = w.kube.says(Network, "net", "more than one").await;
        assert_eq!(object.reason(), "InvalidConfiguration");
        assert!(w.cloud_proxy.calls("GET", "/networks$")[1].parameter("marker").is_some());
    });
}

#[test]
fn a_name_that_the_server_ignores_or_reads_as_a_pattern_is_no_match() {
    scenario(async |w| {
        let decoy = w.cloud.create(Network, json!({"name": "web-2"})).await;
        let _manager = w.manager(&["--adopt-by-name"]).await;
        let ignore = Fault::edit_request(|call| call.query.clear());
        // Neutron takes a repeated parameter as "either", which is what the pattern would match.
        let widen = Fault::edit_request(|call| call.query.push(("name".into(), "web-2".into())));
        for fault in [ignore, widen] {
            let rule = w.cloud_proxy.add(Rule::new("GET", "/networks$", fault));
            let filter = json!({"name": "web"});
            assert_eq!(find(w, Network, &filter).await, None);
            let ours = make(w, Network, "web", json!({})).await;
            assert_eq!(find(w, Network, &filter).await, Some(ours));
            remove(w, Network, "web").await;
            assert_holds(&w.cloud, Network, &[&decoy]).await;
            rule.lift();
        }
    });
}

/// A filter on tags that `["all", "any"]` meets, and for each of its fields tags that fail only it.
fn tag_filter() -> (Value, [Value; 4]) {
    let filter = json!({
        "tags": ["all"], "tagsAny": ["any", "other"], "notTags": ["not", "both"],
        "notTagsAny": ["never", "ever"],
    });
    let decoys = [
        json!(["any"]),
        json!(["all"]),
        json!(["all", "any", "not", "both"]),
        json!(["all", "any", "never"]),
    ];
    (filter, decoys)
}

#[test]
fn a_network_that_differs_in_one_field_is_never_imported() {
    scenario(async |w| {
        make_admin(w).await;
        let other = w.new_tenant("other").await;
        let _manager = w.manager(&[]).await;
        w.kube.import(Project, "project", json!({"id": w.cloud.project_id})).await;
        let (tags, tag_decoys) = tag_filter();
        let filter = json!({
            "name": w.name, "description": "it", "adminStateUp": true, "mtu": 1400,
            "external": false, "shared": false, "projectRef": "project",
        });
        let filter = merged(&filter, &tags);
        let plant = async |change: Value, tags: &Value| {
            let fields = json!({
                "name": w.name, "description": "it", "mtu": 1400, "project_id": w.cloud.project_id,
            });
            let id = w.admin.create(Network, merged(&fields, &change)).await;
            let path = format!("/v2.0/networks/{id}/tags");
            w.admin.send("network", "PUT", &path, json!({"tags": tags})).await.ok();
            id
        };

        let right_tags = json!(["all", "any"]);
        for change in [
            json!({"name": "other"}),
            json!({"description": "other"}),
            json!({"admin_state_up": false}),
            json!({"mtu": 1300}),
            json!({"router:external": true}),
            json!({"shared": true}),
            json!({"project_id": other.project_id}),
        ] {
            plant(change, &right_tags).await;
        }
        for tags in &tag_decoys {
            plant(json!({}), tags).await;
        }
        assert_eq!(find(w, Network, &filter).await, None);
        let target = Some(plant(json!({}), &right_tags).await);
        assert_eq!(find(w, Network, &filter).await, target);

        let ignore = Fault::edit_request(|call| call.query.clear());
        w.cloud_proxy.add(Rule::new("GET", "/networks$", ignore));
        assert_eq!(find(w, Network, &filter).await, target);
    });
}

/// Octavia cannot hold two listeners or members that differ in one field alone. So the proxy adds
/// to each real list a copy of the real resource for each entry of `differences`.
async fn assert_found_among_decoys(
    w: &World,
    kind: Kind,
    id: &str,
    filter: Value,
    differences: Value,
) {
    let (tags, tag_decoys) = tag_filter();
    let differences = differences.as_object().expect("an object").clone().into_iter();
    let differences = Vec::from_iter(differences.chain(tag_decoys.map(|it| ("tags".into(), it))));
    let key = kind.plural();
    let path = format!("/{key}$");
    let add_decoys = Fault::edit_reply(move |_: &Call, reply| {
        let list = reply.body[&key].as_array_mut().expect("a list");
        let Some(real) = list.first().cloned() else { return };
        let decoy = |(number, (field, value)): (usize, &(String, Value))| {
            merged(&real, &json!({"id": format!("decoy-{number}"), field: value}))
        };
        list.extend(differences.iter().enumerate().map(decoy));
    });
    let rule = w.cloud_proxy.add(Rule::new("GET", &path, add_decoys));
    assert_eq!(find(w, kind, &merged(&filter, &tags)).await.as_deref(), Some(id), "{kind:?}");
    assert_ne!(rule.hits(), 0);
}

#[test]
fn an_octavia_resource_that_differs_in_one_field_is_never_imported() {
    scenario(async |w| {
        let tagged =
            |fields: Value| merged(&fields, &json!({"name": "it", "tags": ["all", "any"]}));
        let member = tagged(json!({
            "address": "10.0.0.99", "protocol_port": 81, "weight": 2,
            "monitor_address": "10.0.0.98", "monitor_port": 82,
        }));
        let monitor = tagged(json!({"type": "TCP", "delay": 5, "timeout": 4, "max_retries": 3}));
        let pool = tagged(json!({
            "description": "it", "protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN",
            "members": [member], "healthmonitor": monitor,
        }));
        let listener = tagged(json!({
            "description": "it", "protocol": "HTTP", "protocol_port": 80, "connection_limit": 9,
            "timeout_client_data": 1001, "timeout_member_connect": 1002,
            "timeout_member_data": 1003, "timeout_tcp_inspect": 1004, "default_pool": pool,
        }));
        let fields =
            json!({"description": "it", "vip_address": "10.0.0.50", "listeners": [listener]});
        let balancer = plant_load_balancer(w, tagged(fields)).await;
        let (listener, pool) = (id_of(&balancer["listeners"][0]), id_of(&balancer["pools"][0]));
        let _manager = w.manager(&[]).await;
        for (kind, id) in [
            (Network, &balancer["vip_network_id"]),
            (Subnet, &balancer["vip_subnet_id"]),
            (LoadBalancer, &balancer["id"]),
            (Listener, &json!(listener)),
            (Pool, &json!(pool)),
        ] {
            w.kube.import(kind, "real", json!({"id": id})).await;
        }
        let elsewhere = json!([{"id": "other"}]);

        let filter = json!({
            "name": "it", "description": "it", "adminStateUp": true, "provider": balancer["provider"],
            "vipAddress": "10.0.0.50", "vipSubnetRef": "real", "vipNetworkRef": "real",
        });
        let differences = json!({
            "name": "x", "description": "x", "admin_state_up": false, "provider": "x",
            "vip_address": "10.0.0.5", "vip_subnet_id": "x", "vip_network_id": "x",
        });
        assert_found_among_decoys(w, LoadBalancer, &id_of(&balancer), filter, differences).await;

        let filter = json!({
            "name": "it", "description": "it", "adminStateUp": true, "protocol": "HTTP",
            "protocolPort": 80, "connectionLimit": 9, "timeoutClientData": 1001,
            "timeoutMemberConnect": 1002, "timeoutMemberData": 1003, "timeoutTCPInspect": 1004,
            "loadBalancerRef": "real",
        });
        let differences = json!({
            "name": "x", "description": "x", "admin_state_up": false, "protocol": "TCP",
            "protocol_port": 8, "connection_limit": 8, "timeout_client_data": 8,
            "timeout_member_connect": 8, "timeout_member_data": 8, "timeout_tcp_inspect": 8,
            "loadbalancers": elsewhere,
        });
        assert_found_among_decoys(w, Listener, &listener, filter, differences).await;

        let filter = json!({
            "name": "it", "description": "it", "adminStateUp": true, "protocol": "HTTP",
            "lbAlgorithm": "ROUND_ROBIN", "tlsEnabled": false, "listenerRef": "real",
            "loadBalancerRef": "real",
        });
        let differences = json!({
            "name": "x", "description": "x", "admin_state_up": false, "protocol": "TCP",
            "lb_algorithm": "SOURCE_IP", "tls_enabled": true, "listeners": elsewhere,
            "loadbalancers": elsewhere,
        });
        assert_found_among_decoys(w, Pool, &pool, filter, differences).await;

        let filter = json!({
            "name": "it", "adminStateUp": true, "address": "10.0.0.99", "protocolPort": 81,
            "weight": 2, "backup": false, "monitorAddress": "10.0.0.98", "monitorPort": 82,
            "poolRef": "real",
        });
        let differences = json!({
            "name": "x", "admin_state_up": false, "address": "10.0.0.9", "protocol_port": 8,
            "weight": 8, "backup": true, "monitor_address": "10.0.0.9", "monitor_port": 8,
        });
        let member = id_of(&w.cloud.members(&pool).await[0]);
        assert_found_among_decoys(w, Member, &member, filter, differences).await;

        let filter = json!({
            "name": "it", "adminStateUp": true, "type": "TCP", "delay": 5, "timeout": 4,
            "maxRetries": 3, "poolRef": "real",
        });
        let differences = json!({
            "name": "x", "admin_state_up": false, "type": "PING", "delay": 8, "timeout": 8,
            "max_retries": 8, "pools": elsewhere,
        });
        let monitor = id_of(&w.cloud.list(HealthMonitor).await[0]);
        assert_found_among_decoys(w, HealthMonitor, &monitor, filter, differences).await;
        assert_eq!(writes(w), [""; 0]);
    });
}

#[test]
fn an_import_is_polled_until_it_is_ready() {
    scenario(async |w| {
        let id = w.cloud.create(Network, json!({})).await;
        let building = Fault::edit_reply(|_, it| it.body["network"]["status"] = "BUILD".into());
        w.cloud_proxy.add(Rule::new("GET", &id, building).times(2));
        let _manager = w.manager(&[]).await;
        w.kube.import(Network, "net", json!({"id": id})).await;
        sole(w, Network, "net").await;
        assert_eq!(served(&w.cloud_proxy, "GET", &id), [200; 3]);
    });
}
