//! Whichever reply or write is lost, an object has one resource.

use orc_faults::Kind::Network;
use orc_faults::{Call, Fault, Reply, Rule, World, eventually, scenario};
use serde_json::{Value, json};

use crate::support::*;

fn creates(w: &World) -> usize {
    w.cloud_proxy.calls("POST", "/networks$").len()
}

fn on_create(fault: Fault) -> Rule {
    Rule::new("POST", "/networks$", fault).times(1)
}

fn on_id_write(fault: Fault) -> Rule {
    Rule::new("PATCH", "/status$", fault).when(|call| call.body["status"]["id"].is_string())
}

#[test]
fn a_lost_reply_makes_one_resource() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let replaced = |status| Fault::edit_reply(move |_, it| *it = Reply::error(status));
        let garbled = Fault::edit_reply(|_, reply| reply.body = "{\"network\": {\"i".into());
        let faults = [Fault::LoseReply, replaced(500), replaced(504), garbled];
        for (before, fault) in faults.into_iter().enumerate() {
            let lost = w.cloud_proxy.add(on_create(fault));
            w.kube.create(Network, "net", json!({})).await;
            sole(w, Network, "net").await;
            assert_eq!((lost.hits(), creates(w)), (1, before + 1));
            remove(w, Network, "net").await;
            assert_holds(&w.cloud, Network, &[]).await;
        }
    });
}

#[test]
fn a_lost_write_of_the_id_makes_one_resource() {
    scenario(async |w| {
        let mut manager = w.manager(&[]).await;
        for (before, killed) in [false, true].into_iter().enumerate() {
            let lost = w.api_proxy.add(on_id_write(Fault::Disconnect));
            w.kube.create(Network, "net", json!({})).await;
            lost.hit(2).await;
            if killed {
                manager.restart().await;
            }
            lost.lift();
            sole(w, Network, "net").await;
            assert_eq!(creates(w), before + 1);
            remove(w, Network, "net").await;
        }
    });
}

#[test]
fn an_object_deleted_before_it_learns_the_id_leaves_nothing() {
    scenario(async |w| {
        let mut manager = w.manager(&[]).await;
        for (proxy, rule) in [
            (&w.cloud_proxy, on_create(Fault::HoldReply)),
            (&w.api_proxy, on_id_write(Fault::Hang)),
        ] {
            let lost = proxy.add(rule);
            w.kube.create(Network, "net", json!({})).await;
            lost.hit(1).await;
            let made = async || w.cloud.list(Network).await.pop().ok_or("none".to_owned());
            eventually("the network", made).await;
            manager.kill();
            lost.lift();
            w.kube.delete(Network, "net").await;
            let object = w.kube.get(Network, "net").await.expect("the finalizer holds it");
            assert_eq!(object["status"]["id"], Value::Null);

            manager.restart().await;
            w.kube.gone(Network, "net").await;
            assert_holds(&w.cloud, Network, &[]).await;
        }
    });
}

#[test]
fn a_create_that_lands_late_is_waited_for() {
    scenario(async |w| {
        let mut manager = w.manager(&["--late-create-window=5m"]).await;
        let late = w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::Hold));
        for name in ["kept", "deleted"] {
            w.kube.create(Network, name, json!({})).await;
        }
        late.hit(2).await;
        manager.restart().await;
        w.kube.delete(Network, "deleted").await;
        for name in ["kept", "deleted"] {
            w.kube.says(Network, name, "whether an earlier request creates").await;
        }
        late.lift();
        w.kube.gone(Network, "deleted").await;
        sole(w, Network, "kept").await;
        assert_eq!(served(&w.cloud_proxy, "POST", "/networks$"), [201, 201]);
    });
}

#[test]
fn a_pass_on_a_stale_copy_creates_nothing() {
    scenario(async |w| {
        let mut manager = w.manager(&[]).await;
        let gates = ["GET", "POST"].map(|method| Rule::new(method, "/networks$", Fault::Hold));
        let gates = gates.map(|rule| w.cloud_proxy.add(rule));
        w.kube.create(Network, "net", json!({})).await;
        // One from before `pendingCreate` was stored, and one from before the ID was.
        let mut copies = Vec::new();
        for gate in gates {
            gate.hit(1).await;
            copies.push(w.kube.get(Network, "net").await.expect("it exists").0);
            gate.lift();
        }
        let id = w.kube.settled(Network, "net").await.id();

        for copy in copies {
            let refused = || {
                served(&w.api_proxy, "PATCH", "/status$")
                    .into_iter()
                    .filter(|it| *it == 409)
                    .count()
            };
            let before = refused();
            let old = Fault::edit_reply(move |_, reply| reply.body["items"] = json!([copy]));
            let is_list = |call: &Call| call.parameter("watch").is_none();
            w.api_proxy.add(Rule::new("GET", "/networks$", old).when(is_list).times(1));
            manager.restart().await;
            let check = async || (refused() > before).then_some(()).ok_or("none".to_owned());
            eventually("the stale pass's write to be refused", check).await;
        }
        w.kube.edit(Network, "net", json!({"description": "later"})).await;
        assert_eq!(id_of(&sole(w, Network, "net").await), id);
        assert_eq!(creates(w), 1);
    });
}

#[test]
fn twins_with_lost_replies_each_get_their_own() {
    scenario(async |w| {
        w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::LoseReply).times(3));
        let names = ["a", "b", "c", "d"];
        for name in names {
            w.kube.create(Network, name, json!({"name": "twin", "description": name})).await;
        }
        let _manager = w.manager(&[]).await;
        let mut ids = Vec::new();
        for name in names {
            ids.push(w.kube.settled(Network, name).await.id());
        }
        assert_holds(&w.cloud, Network, &Vec::from_iter(ids.iter().map(String::as_str))).await;
        // One that had taken another's would have changed its description.
        assert_eq!(writes(w).len(), 4, "{:#?}", writes(w));
    });
}

#[test]
fn of_several_new_lookalikes_none_is_taken() {
    scenario(async |w| {
        let mut manager = w.manager(&[]).await;
        w.cloud_proxy.add(on_create(Fault::HoldReply));
        w.kube.create(Network, "net", json!({})).await;
        answered(&w.cloud_proxy, "POST", "/networks$", 201).await;
        let ours = id_of(&w.cloud.list(Network).await[0]);
        let theirs = w.cloud.create(Network, json!({"name": "net"})).await;
        manager.restart().await;
        let object = failing(w, Network, "net", "more than one").await;
        assert!(object.message().contains(&ours) && object.message().contains(&theirs));

        w.cloud.update(Network, &theirs, json!({"name": "renamed"})).await;
        assert_eq!(w.kube.settled(Network, "net").await.id(), ours);
        assert_holds(&w.cloud, Network, &[&ours, &theirs]).await;
    });
}
