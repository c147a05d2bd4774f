//! Today's manager on an earlier release's CRDs, with the objects that the release stored.
//!
//! These tests need that release's crate and not the example, so they are ignored. The scripts in
//! `tests/compat/` run them, with the frozen objects' file in `ORC_STORED`.

mod objects;
mod schema;
mod stored;

use orc_faults::{Fault, Kind, Kube, Rule, World, eventually, scenario};
use serde_json::{Value, json};

use crate::objects::{NETWORKS, Objects, SUBNETS};
use crate::stored::Stored;

/// With the release's own manager, makes the file that the other tests read.
#[test]
#[ignore = "use tests/compat/freeze"]
fn record() {
    scenario(async |w| {
        let objects = Objects(&w.kube);
        let mut manager = w.manager(&[]).await;
        objects.create(NETWORKS, "settled", json!({"mtu": 1400, "tags": ["blue"]})).await;
        let subnet = json!({"networkRef": "settled", "cidr": "192.168.7.0/24", "ipVersion": 4});
        objects.create(SUBNETS, "settled", subnet).await;
        objects.settled(SUBNETS, "settled").await;

        // A stranger's lookalike is there first, and the manager dies before it hears of its own.
        w.cloud.create(Kind::Network, json!({"name": "creating"})).await;
        w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::HoldReply));
        objects.create(NETWORKS, "creating", json!({})).await;
        eventually("the create to be carried out", async || match network_ids(w).await.len() {
            3 => Ok(()),
            count => Err(format!("there are {count} networks")),
        })
        .await;
        manager.kill();
        Stored::of(w).await.save();
    });
}

#[test]
#[ignore = "use tests/compat/run --lab"]
fn stored_objects_settle_without_a_write_to_the_cloud() {
    scenario(async |w| {
        let objects = Objects(&w.kube);
        Stored::load().restore(w).await;
        let networks = network_ids(w).await;
        let settled =
            [objects.get(NETWORKS, "settled").await, objects.get(SUBNETS, "settled").await];
        let creating = objects.get(NETWORKS, "creating").await;
        assert!(
            creating["status"]["pendingCreate"].is_object() && creating["status"]["id"].is_null()
        );
        let own = w.cloud.search(Kind::Network, "name=creating&description=Network/creating").await;

        let mut manager = w.manager(&[]).await;
        let recovered = objects.settled(NETWORKS, "creating").await;
        assert_eq!(recovered["status"]["id"], own[0]["id"]);
        assert_eq!(recovered["status"]["pendingCreate"], Value::Null);
        manager.terminate();
        manager.exited().await;
        assert_eq!(objects.get(NETWORKS, "settled").await.0, settled[0].0);
        assert_eq!(objects.get(SUBNETS, "settled").await.0, settled[1].0);

        // A fresh look at them finds nothing to do either.
        let _manager = w.manager(&["--default-resync-period=1s"]).await;
        for (collection, before) in [NETWORKS, SUBNETS].into_iter().zip(settled) {
            let synced = &before["status"]["lastSyncTime"];
            let after = objects
                .until(collection, "settled", |it| it["status"]["lastSyncTime"] != *synced)
                .await;
            assert!(after.is_settled() && after.id() == before.id(), "{:#}", after.0);
        }

        let calls = w.cloud_proxy.calls("*", "/v2.0/");
        let writes: Vec<_> = calls.iter().filter(|call| call.method != "GET").collect();
        assert!(!calls.is_empty() && writes.is_empty(), "{writes:#?}");
        assert_eq!(network_ids(w).await, networks);
        schema::assert_status_writes_fit(w).await;
    });
}

#[test]
#[ignore = "use tests/compat/run --lab"]
fn objects_live_on_and_their_status_fits_the_old_crds() {
    scenario(async |w| {
        let objects = Objects(&w.kube);
        Stored::load().restore(w).await;
        let _manager = w.manager(&[]).await;
        objects.settled(NETWORKS, "creating").await;

        objects.edit(NETWORKS, "settled", json!({"mtu": 1300})).await;
        let id = objects.settled(NETWORKS, "settled").await.id();
        assert_eq!(w.cloud.get(Kind::Network, &id).await.unwrap()["mtu"], 1300);
        objects.edit(SUBNETS, "settled", json!({"enableDHCP": false})).await;
        let id = objects.settled(SUBNETS, "settled").await.id();
        assert_eq!(w.cloud.get(Kind::Subnet, &id).await.unwrap()["enable_dhcp"], false);

        let lost = w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::LoseReply).times(1));
        objects.create(NETWORKS, "new", json!({})).await;
        objects.settled(NETWORKS, "new").await;
        assert_eq!((lost.hits(), network_ids(w).await.len()), (1, 4));

        // The hooks make this error terminal.
        objects.create(NETWORKS, "refused", json!({"mtu": 9000})).await;
        objects.until(NETWORKS, "refused", |it| it.reason() == "InvalidConfiguration").await;

        // The network waits for the subnet, and the finalizers that the release put on come off.
        objects.delete_all().await;
        assert_eq!(network_ids(w).await.len(), 1, "only the stranger's network is left");
        let secret = format!("{}/{}", w.kube.secrets(), Kube::SECRET);
        w.kube.send("DELETE", &secret, Value::Null).await.ok();
        eventually("the Secret to go", async || {
            let reply = w.kube.send("GET", &secret, Value::Null).await;
            if reply.status == 404 { Ok(()) } else { Err(reply.body["metadata"].to_string()) }
        })
        .await;
        schema::assert_status_writes_fit(w).await;
    });
}

async fn network_ids(w: &World) -> Vec<String> {
    let networks = w.cloud.list(Kind::Network).await;
    let mut ids: Vec<_> = networks.iter().map(|network| network["id"].to_string()).collect();
    ids.sort();
    ids
}
