//! The finalizer goes when the resource has, and takes nothing of a stranger's with it.

use orc_faults::Kind::{
    HealthMonitor, Listener, LoadBalancer, Member, Network, Pool, Port, Subnet,
};
use orc_faults::{Fault, Reply, Rule, eventually, scenario};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn an_accepted_delete_holds_the_finalizer_until_the_resource_goes() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let id = make(w, Network, "net", json!({})).await;
        w.cloud_proxy.add(Rule::new("DELETE", &id, Fault::Refuse(Reply::new(204, Value::Null))));
        w.kube.delete(Network, "net").await;
        reads(w, &id, 5).await;
        w.kube.says(Network, "net", "Waiting for OpenStack resource to be deleted").await;
        w.cloud.delete(Network, &id).await;
        w.kube.gone(Network, "net").await;

        // Another delete gets there first.
        let id = make(w, Network, "net", json!({})).await;
        let second = w.cloud_proxy.add(Rule::new("DELETE", &id, Fault::Hold));
        w.kube.delete(Network, "net").await;
        second.hit(1).await;
        w.cloud.delete(Network, &id).await;
        second.lift();
        w.kube.gone(Network, "net").await;
        assert_eq!(served(&w.cloud_proxy, "DELETE", &id), [404]);
    });
}

#[test]
fn a_409_on_a_second_delete_is_not_the_end_and_the_state_deleted_is() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        make_subnet(w).await;
        let id = make(w, LoadBalancer, "lb", json!({"vipSubnetRef": "subnet"})).await;
        // As older releases of Octavia do.
        let tombstone = json!({"loadbalancer": {"id": id, "provisioning_status": "DELETED"}});
        let keep_showing = Fault::edit_reply(move |_, reply| {
            if reply.status == 404 {
                *reply = Reply::new(200, tombstone.clone());
            }
        });
        w.cloud_proxy.add(Rule::new("GET", &id, keep_showing));
        let second = w.cloud_proxy.add(Rule::new("DELETE", &id, Fault::Hold));
        w.kube.delete(LoadBalancer, "lb").await;
        second.hit(1).await;
        w.cloud.delete(LoadBalancer, &id).await;
        second.lift();

        w.kube.gone(LoadBalancer, "lb").await;
        assert_eq!(served(&w.cloud_proxy, "GET", &id).last(), Some(&404));
        assert_eq!(w.cloud.get(LoadBalancer, &id).await, None);
        assert_eq!(served(&w.cloud_proxy, "DELETE", &id), [409]);
    });
}

#[test]
fn a_strangers_subnet_or_port_keeps_the_network() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        make_subnet(w).await;
        let network = w.kube.settled(Network, "net").await.id();
        let port = w.cloud.create(Port, json!({"network_id": network, "fixed_ips": []})).await;
        let subnet = plant_subnet(&w.cloud, &network, "10.0.1.0/24").await;
        w.kube.delete(Network, "net").await;
        w.kube.says(Network, "net", &format!("finalizer {GROUP}/subnet")).await;
        remove(w, Subnet, "subnet").await;

        failing(w, Network, "net", &subnet).await;
        assert_holds(&w.cloud, Subnet, &[&subnet]).await;
        w.cloud.delete(Subnet, &subnet).await;
        failing(w, Network, "net", "ports").await;
        assert_holds(&w.cloud, Port, &[&port]).await;
        w.cloud.delete(Port, &port).await;
        w.kube.gone(Network, "net").await;
        assert_holds(&w.cloud, Network, &[]).await;
    });
}

#[test]
fn a_strangers_member_keeps_the_pool_and_their_listener_the_load_balancer() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        make_subnet(w).await;
        let balancer = make(w, LoadBalancer, "lb", json!({"vipSubnetRef": "subnet"})).await;
        let idle = async || w.cloud.provisioned(LoadBalancer, &balancer, "ACTIVE").await;
        let pool = json!({"loadBalancerRef": "lb", "protocol": "TCP", "lbAlgorithm": "SOURCE_IP"});
        let pool = make(w, Pool, "pool", pool).await;
        let ours = json!({"poolRef": "pool", "address": "10.0.0.98", "protocolPort": 80});
        make(w, Member, "member", ours).await;
        idle().await;
        let members = format!("/v2/lbaas/pools/{pool}/members");
        let member = json!({"member": {"address": "10.0.0.99", "protocol_port": 80}});
        let member =
            id_of(&w.cloud.send("load-balancer", "POST", &members, member).await.ok()["member"]);
        idle().await;
        let listener = json!({"loadbalancer_id": balancer, "protocol": "TCP", "protocol_port": 80});
        let listener = w.cloud.create(Listener, listener).await;

        for (kind, name) in [(LoadBalancer, "lb"), (Pool, "pool"), (Member, "member")] {
            w.kube.delete(kind, name).await;
        }
        failing(w, Pool, "pool", &member).await;
        assert_eq!(Vec::from_iter(w.cloud.members(&pool).await.iter().map(id_of)), [&*member]);
        idle().await;
        w.cloud
            .send("load-balancer", "DELETE", &format!("{members}/{member}"), Value::Null)
            .await
            .ok();

        failing(w, LoadBalancer, "lb", "it has children").await;
        assert_holds(&w.cloud, Listener, &[&listener]).await;
        idle().await;
        w.cloud.delete(Listener, &listener).await;
        w.kube.gone(LoadBalancer, "lb").await;
        assert_holds(&w.cloud, LoadBalancer, &[]).await;
    });
}

#[test]
fn a_deleted_namespace_leaves_nothing_in_the_cloud() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let chain = [
            (Network, "net", json!({})),
            (Subnet, "subnet", subnet_spec()),
            (Port, "port", json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet"}]})),
            (LoadBalancer, "lb", json!({"vipSubnetRef": "subnet"})),
            (
                Listener,
                "http",
                json!({"loadBalancerRef": "lb", "protocol": "TCP", "protocolPort": 80}),
            ),
            (
                Pool,
                "pool",
                json!({"listenerRef": "http", "protocol": "TCP", "lbAlgorithm": "SOURCE_IP"}),
            ),
            (
                Member,
                "member",
                json!({"poolRef": "pool", "address": "10.0.0.99", "protocolPort": 80}),
            ),
            (
                HealthMonitor,
                "monitor",
                json!({"poolRef": "pool", "type": "TCP", "delay": 5, "timeout": 4, "maxRetries": 3}),
            ),
        ];
        for (kind, name, spec) in &chain {
            make(w, *kind, name, spec.clone()).await;
        }
        let namespace = format!("/api/v1/namespaces/{}", w.kube.namespace);
        w.kube.send("DELETE", &namespace, Value::Null).await.ok();
        let gone = async || match w.kube.send("GET", &namespace, Value::Null).await {
            reply if reply.status == 404 => Ok(()),
            reply => Err(reply.body["status"].to_string()),
        };
        eventually("the namespace to go", gone).await;
        for kind in [Network, Subnet, Port, LoadBalancer, Listener, Pool, HealthMonitor] {
            assert_holds(&w.cloud, kind, &[]).await;
        }
    });
}

#[test]
fn imported_and_detached_objects_go_with_broken_credentials() {
    scenario(async |w| {
        let _manager = w.manager(&[RESYNC]).await;
        let spec = json!({"resource": {}, "managedOptions": {"onDelete": "detach"}});
        w.kube.submit(Network, "detached", json!({"spec": spec})).await.ok();
        let id = w.kube.settled(Network, "detached").await.id();
        w.kube.import(Network, "imported", json!({"id": id})).await;
        w.kube.settled(Network, "imported").await;

        put_auth(w, json!({"password": "wrong"})).await;
        for name in ["detached", "imported"] {
            failing(w, Network, name, "401").await;
            remove(w, Network, name).await;
        }
        assert_holds(&w.cloud, Network, &[&id]).await;
    });
}
