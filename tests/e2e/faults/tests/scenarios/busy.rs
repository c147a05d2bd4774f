//! Octavia locks a load balancer for each change, and sometimes does not let go.

use std::collections::BTreeSet;

use orc_faults::Kind::{LoadBalancer, Member, Network, Pool, Subnet};
use orc_faults::{Fault, Object, Rule, World, scenario};
use serde_json::{Value, json};

use crate::support::*;

async fn state(w: &World, id: &str) -> Value {
    w.cloud.get(LoadBalancer, id).await.expect("it exists")["provisioning_status"].take()
}

#[test]
fn two_edits_during_pending_create_end_with_the_last() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        make_subnet(w).await;
        // A wait polls fastest when it starts, so it starts with the create.
        let create = w.cloud_proxy.add(Rule::new("POST", "/loadbalancers$", Fault::Hold));
        w.kube.create(LoadBalancer, "lb", json!({"vipSubnetRef": "subnet"})).await;
        create.hit(1).await;
        create.lift();
        let id = w.kube.until(LoadBalancer, "lb", |it| it["status"]["id"].is_string()).await.id();

        w.kube.edit(LoadBalancer, "lb", json!({"description": "first", "tags": ["a"]})).await;
        w.kube.edit(LoadBalancer, "lb", json!({"description": "second"})).await;
        assert_eq!(state(w, &id).await, "PENDING_CREATE", "the edits came too late");

        let balancer = sole(w, LoadBalancer, "lb").await;
        assert_eq!(balancer["description"], "second");
        assert_eq!(balancer["tags"], json!(["a"]));
        assert_eq!(balancer["provisioning_status"], "ACTIVE", "it settled during the update");
        assert_eq!(served(&w.cloud_proxy, "PUT", &id), [200]);
        assert_never_terminal(w).await;
    });
}

#[test]
fn a_delete_during_pending_update_completes() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        make_subnet(w).await;
        let id = make(w, LoadBalancer, "lb", json!({"vipSubnetRef": "subnet"})).await;
        let delete = w.cloud_proxy.add(Rule::new("DELETE", &id, Fault::Hold));

        w.kube.edit(LoadBalancer, "lb", json!({"description": "edited"})).await;
        answered(&w.cloud_proxy, "PUT", &id, 200).await;
        w.kube.delete(LoadBalancer, "lb").await;
        assert_eq!(state(w, &id).await, "PENDING_UPDATE", "the delete came too late");

        // Someone else gets in between the manager's read and its DELETE.
        delete.hit(1).await;
        w.cloud.update(LoadBalancer, &id, json!({"description": "again"})).await;
        delete.lift();
        w.kube.gone(LoadBalancer, "lb").await;
        assert_holds(&w.cloud, LoadBalancer, &[]).await;
        assert_eq!(served(&w.cloud_proxy, "DELETE", &id), [409, 204]);
        assert_never_terminal(w).await;
    });
}

#[test]
fn ten_members_of_one_pool_all_settle() {
    scenario(async |w| {
        let pool = json!({"protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN"});
        let pool = id_of(&plant_load_balancer(w, json!({"pools": [pool]})).await["pools"][0]);
        let _manager = w.manager(&[]).await;
        for number in 0..10 {
            let spec =
                json!({"poolRef": "pool", "address": "10.0.0.99", "protocolPort": 80 + number});
            w.kube.create(Member, &format!("m{number}"), spec).await;
        }
        w.kube.import(Pool, "pool", json!({"id": pool})).await;

        let mut ids = BTreeSet::new();
        for number in 0..10 {
            ids.insert(w.kube.settled(Member, &format!("m{number}")).await.id());
        }
        let members = async || BTreeSet::from_iter(w.cloud.members(&pool).await.iter().map(id_of));
        assert_eq!((members().await, 10), (ids.clone(), ids.len()));
        assert!(served(&w.cloud_proxy, "POST", "/members$").contains(&409), "none met the lock");
        assert_never_terminal(w).await;

        // A member's path has its pool's ID, which it remembers without the pool's object.
        w.kube.delete(Pool, "pool").await;
        w.kube.patch(Pool, "pool", json!({"metadata": {"finalizers": null}})).await;
        w.kube.gone(Pool, "pool").await;
        ids.remove(&w.kube.settled(Member, "m0").await.id());
        remove(w, Member, "m0").await;
        assert_eq!(members().await, ids);
    });
}

#[test]
fn one_in_error_can_be_mended_from_outside_or_deleted() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        w.kube.create(Network, "net", json!({})).await;
        // Each VIP takes its subnet's only address, and leaves none for the amphora.
        let mut subnets = Vec::new();
        for (name, prefix) in [("mended", "10.0.1"), ("deleted", "10.0.2")] {
            let only = format!("{prefix}.10");
            let network = w.kube.settled(Network, "net").await.id();
            let subnet = json!({
                "network_id": network, "ip_version": 4, "cidr": format!("{prefix}.0/24"),
                "allocation_pools": [{"start": only, "end": only}],
            });
            let subnet = w.cloud.create(Subnet, subnet).await;
            w.kube.import(Subnet, name, json!({"id": subnet})).await;
            w.kube.create(LoadBalancer, name, json!({"vipSubnetRef": name})).await;
            subnets.push(subnet);
        }
        let stuck = "has been in state ERROR for";
        let id = failing(w, LoadBalancer, "mended", stuck).await.id();
        assert_eq!(state(w, &id).await, "ERROR");
        failing(w, LoadBalancer, "deleted", stuck).await;
        w.kube.delete(LoadBalancer, "deleted").await;

        let room = json!({"allocation_pools": [{"start": "10.0.1.10", "end": "10.0.1.99"}]});
        w.cloud.update(Subnet, &subnets[0], room).await;
        let failover = format!("/v2/lbaas/loadbalancers/{id}/failover");
        w.admin.send("load-balancer", "PUT", &failover, Value::Null).await.ok();

        w.kube.gone(LoadBalancer, "deleted").await;
        let balancer = sole(w, LoadBalancer, "mended").await;
        assert_eq!((id_of(&balancer), &balancer["provisioning_status"]), (id, &json!("ACTIVE")));
    });
}

#[test]
fn one_stuck_in_pending_update_says_for_how_long_and_recovers() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        make_subnet(w).await;
        let id = make(w, LoadBalancer, "lb", json!({"vipSubnetRef": "subnet"})).await;
        let pending = Fault::edit_reply(|_, reply| {
            reply.body["loadbalancer"]["provisioning_status"] = "PENDING_UPDATE".into();
        });
        let stuck = w.cloud_proxy.add(Rule::new("GET", &id, pending));
        w.kube.edit(LoadBalancer, "lb", json!({"description": "edited"})).await;
        w.kube.says(LoadBalancer, "lb", "Waiting for OpenStack resource to be ready").await;

        // In place of a long wait.
        let earlier = json!({"status": {"unavailable": {"since": "2020-01-01T00:00:00Z"}}});
        w.kube.send("PATCH", &(w.kube.path(LoadBalancer, "lb") + "/status"), earlier).await.ok();
        let says = |it: &Object| it.message().contains("has been in state PENDING_UPDATE for");
        let object = w.kube.until(LoadBalancer, "lb", says).await;
        assert_eq!(object.condition("Available")["status"], "False");
        assert_eq!(w.cloud_proxy.calls("PUT", &id).len(), 0);

        stuck.lift();
        assert_eq!(sole(w, LoadBalancer, "lb").await["description"], "edited");
        assert_never_terminal(w).await;
    });
}
