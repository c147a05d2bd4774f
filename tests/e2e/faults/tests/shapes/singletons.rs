//! One resource under each parent.

use orc_faults::{Fault, Kube, Object};
use serde_json::json;

use crate::kind::Kind::{self, *};
use crate::server::Store;
use crate::server::Verb::{Create, Delete, Update};
use crate::yard::*;

/// Waits until the object has said that it waits for another.
async fn waiting(kube: &Kube, kind: Kind, name: &str) {
    let object = kube.says(kind, name, &format!("another {kind:?}")).await;
    assert_eq!(object.condition("Available")["status"], "False");
    assert_eq!(object.condition("Progressing")["status"], "True");
}

#[test]
fn its_path_is_its_id_and_only_stated_fields_are_written() {
    scenario(async |y| {
        let _manager = y.manager(Alarm, &[]).await;
        let path = format!("sheds/{}/alarm", y.ours(Shed)[0].id);
        y.store().get(Alarm, &path).expect("a shed has an alarm").fields["tone"] = "horn".into();
        y.kube.create(Alarm, IT, json!({"shedRef": SHED, "volume": 9})).await;
        assert_eq!(y.settled(Alarm, "horn").await, path);
        assert_eq!(y.store().sent(Alarm, Update), [json!({"volume": 9})]);

        y.remove(Alarm).await;
        assert_eq!(y.ours(Alarm)[0].fields, Store::defaults(Alarm));
        assert_eq!(y.count(Alarm, Delete), 1);
    });
}

#[test]
fn each_parent_has_its_own() {
    scenario(async |y| {
        let _manager = y.manager(Alarm, &[]).await;
        y.kube.create(Shed, "other", json!({})).await;
        for shed in [SHED, "other"] {
            y.kube.create(Alarm, shed, json!({"shedRef": shed, "tone": shed})).await;
        }
        for shed in [SHED, "other"] {
            let id = y.kube.settled(Alarm, shed).await.id();
            assert_eq!(id, format!("sheds/{}/alarm", y.kube.settled(Shed, shed).await.id()));
            assert_eq!(y.store().get(Alarm, &id).expect("it exists").fields["tone"], shed);
        }
    });
}

#[test]
fn a_second_object_waits_until_the_first_has_gone() {
    for kind in [Alarm, Banner] {
        scenario(async |y| {
            let mut manager = y.manager(kind, &[]).await;
            y.kube.create(kind, "first", spec(kind, "red")).await;
            y.kube.settled(kind, "first").await;
            y.create(kind, "blue").await;
            y.kube.create(kind, "third", spec(kind, "green")).await;
            waiting(&y.kube, kind, IT).await;
            waiting(&y.kube, kind, "third").await;

            // One that never had it resets nothing.
            manager.restart().await;
            y.kube.delete(kind, "third").await;
            y.kube.gone(kind, "third").await;
            assert_eq!((y.count(kind, Update), y.count(kind, Delete)), (1, 0));

            y.kube.delete(kind, "first").await;
            y.kube.gone(kind, "first").await;
            y.settled(kind, "blue").await;
        });
    }
}

#[test]
fn of_objects_that_start_together_one_writes() {
    for kind in [Alarm, Sign, Banner] {
        scenario(async |y| {
            let mut manager = y.manager(kind, &[]).await;
            manager.kill();
            for name in ["a", "b", "c", "d"] {
                y.kube.create(kind, name, spec(kind, name)).await;
            }
            manager.restart().await;
            let mut holders = Vec::new();
            for name in ["a", "b", "c", "d"] {
                let has_tried = |it: &Object| {
                    it.is_settled() || it["status"]["id"].is_null() && is_turned_away(it)
                };
                let object = y.kube.until(kind, name, has_tried).await;
                holders.extend(object.is_settled().then_some(name));
            }
            assert_eq!(holders, [y.ours(kind)[0].fields[kind.field()].clone()]);
            assert_eq!(y.count(kind, Create) + y.count(kind, Update), 1);
        });
    }
}

fn is_turned_away(object: &Object) -> bool {
    ["to stop managing", "did not create"].iter().any(|word| object.message().contains(word))
}

#[test]
fn an_object_in_another_namespace_waits_too() {
    scenario(async |y| {
        let other = y.cluster.new_namespace("other").await;
        other.put_secret(Kube::SECRET, y.secret()).await;
        let both = format!("--namespace={},{}", y.kube.namespace, other.namespace);
        let _manager = y.manager(Banner, &[&both]).await;
        other.create(Banner, "first", spec(Banner, "red")).await;
        other.settled(Banner, "first").await;
        y.create(Banner, "blue").await;
        waiting(&y.kube, Banner, IT).await;
        assert_eq!(y.count(Banner, Update), 1);

        other.delete(Banner, "first").await;
        y.settled(Banner, "blue").await;
    });
}

#[test]
fn an_import_does_not_keep_a_managed_object_waiting() {
    scenario(async |y| {
        let _manager = y.manager(Banner, &[]).await;
        y.kube.import(Banner, "reader", json!({"filter": {}})).await;
        y.kube.settled(Banner, "reader").await;
        y.create(Banner, "blue").await;
        y.settled(Banner, "blue").await;
    });
}

#[test]
fn a_reset_that_is_refused_is_sent_again() {
    scenario(async |y| {
        let mut manager = y.manager(Alarm, &[]).await;
        for fault in [Fault::status(503), Fault::Hang] {
            y.create(Alarm, "red").await;
            y.settled(Alarm, "red").await;
            let refused = y.proxy.add(next_write(Alarm, fault));
            y.kube.delete(Alarm, IT).await;
            refused.hit(1).await;
            manager.restart().await;
            y.kube.gone(Alarm, IT).await;
            assert_eq!(y.ours(Alarm)[0].fields, Store::defaults(Alarm));
        }
    });
}

#[test]
fn a_detached_one_is_not_reset() {
    scenario(async |y| {
        let _manager = y.manager(Alarm, &[]).await;
        let spec =
            json!({"resource": spec(Alarm, "red"), "managedOptions": {"onDelete": "detach"}});
        y.kube.submit(Alarm, IT, json!({"spec": spec})).await.ok();
        y.settled(Alarm, "red").await;
        y.remove(Alarm).await;
        assert_eq!(y.ours(Alarm)[0].fields["tone"], "red");
    });
}

#[test]
fn one_whose_parent_was_deleted_from_outside_lets_its_object_go() {
    for kind in [Alarm, Sign] {
        scenario(async |y| {
            let _manager = y.manager(kind, &[]).await;
            y.create(kind, "red").await;
            y.settled(kind, "red").await;
            let shed = y.ours(Shed).remove(0).id;
            y.store().remove(Shed, &shed);
            y.remove(kind).await;
        });
    }
}
