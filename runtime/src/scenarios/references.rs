//! Waiting for other objects, guarding them, and letting them go.

use super::*;
use crate::cluster::Update;

impl World {
    /// Plays the manager of gadgets.
    fn set_gadget(&self, name: &str, generation: i64) {
        let available =
            json!({"type": "Available", "status": "True", "observedGeneration": generation});
        let status = json!({"id": format!("{name}-1"), "conditions": [available]});
        let gadget = json!({"spec": {}, "status": status});
        self.cluster.apply(&key(GADGET, name), gadget);
    }

    fn add_part(&self, name: &str, parent: &str) {
        let spec = json!({"resource": {"widgetRef": parent}});
        self.apply(&key(PART, name), spec);
    }
}

fn creds() -> Key {
    key(KindName::SECRET, "creds")
}

#[tokio::test(start_paused = true)]
async fn unmet_references_are_listed_together_and_woken_by_watches() {
    let world = World::new();
    world.set_gadget("g", 0);
    let resource = json!({"gadgetRef": "g", "peerRefs": ["p", "p"], "keyRef": "k"});
    world.manage("a", resource);
    wait(600).await;
    let waits = "True Progressing: Waiting for Gadget/g to be ready\n\
        Waiting for Widget/p to be created\nWaiting for Secret/k to be created";
    assert_eq!(world.progressing("a"), waits);
    assert_eq!(world.finalizers(&key(GADGET, "g")), json!([]));
    assert!(world.cloud.take_calls().is_empty());

    world.set_gadget("g", 1);
    world.set_secret("k", "hunter2");
    let peer = world.settled("p", json!({})).await;
    world.assert_settled("a");
    let created = world.cloud.widget(&world.id("a"));
    assert_eq!(created["gadget"], "g-1");
    assert_eq!(created["peers"][0], peer);
    assert_eq!(created["key"], "hunter2");
    assert_eq!(world.finalizers(&key(GADGET, "g")), json!([FINALIZER]));
    let own_and_guard = json!([FINALIZER, "test.example/widget-ref"]);
    assert_eq!(world.finalizers(&widget("p")), own_and_guard);
    assert_eq!(world.finalizers(&key(KindName::SECRET, "k")), json!([]));
}

#[tokio::test(start_paused = true)]
async fn missing_credentials_are_reported_alone_and_leave_no_finalizer() {
    let world = World::new();
    world.cluster.remove(&creds());
    world.manage("a", json!({"gadgetRef": "g"}));
    wait(1).await;
    let waiting = "True Progressing: Waiting for Secret/creds to be created";
    assert_eq!(world.progressing("a"), waiting);
    assert_eq!(world.finalizers(&widget("a")), json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_missing_crd_holds_up_only_those_that_need_it() {
    let world = World::new();
    let gadgets = fake_cluster::feed(GADGET);
    world.engine.update(&gadgets, Update::NoCrd);
    world.manage("a", json!({"gadgetRef": "g"}));
    world.settled("b", json!({})).await;
    world.assert_progressing("a", "True Progressing", "CRD gadgets.test.example");

    world.engine.update(&gadgets, Update::Listed(Vec::new()));
    wait(1).await;
    let waiting = "True Progressing: Waiting for Gadget/g to be created";
    assert_eq!(world.progressing("a"), waiting);
}

#[tokio::test(start_paused = true)]
async fn a_whole_namespace_comes_down_in_order() {
    let world = World::new();
    world.set_gadget("g", 1);
    world.add_part("part", "b");
    world.manage("b", json!({"peerRefs": ["a"]}));
    world.settled("a", json!({"gadgetRef": "g"})).await;
    assert_eq!(world.cloud.paths()[2], "widgets/id-2/parts/id-3");

    let held = [creds(), key(GADGET, "g"), widget("a"), widget("b")];
    held.iter().for_each(|key| world.cluster.remove(key));
    wait(600).await;
    assert!(held.iter().all(|key| world.exists(key)));
    assert_eq!(world.cloud.count("DELETE"), 0);

    world.cluster.remove(&key(PART, "part"));
    wait(1).await;
    assert!(held.iter().all(|key| !world.exists(key)));
    assert!(world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_guard_goes_when_the_last_referrer_drops_the_reference() {
    let world = World::new();
    world.settled("p", json!({})).await;
    world.settled("a", json!({"peerRefs": ["p"]})).await;
    world.settled("b", json!({"peerRefs": ["p"]})).await;
    world.cluster.remove(&widget("p"));
    world.settled("a", json!({})).await;
    assert!(world.exists(&widget("p")));
    world.settled("b", json!({})).await;
    assert!(!world.exists(&widget("p")));
}

#[tokio::test(start_paused = true)]
async fn a_guard_counts_every_field_that_names_the_object() {
    let world = World::new();
    world.settled("p", json!({})).await;
    world
        .settled("a", json!({"peerRefs": ["p"], "spareRef": "p"}))
        .await;
    world.cluster.remove(&widget("p"));
    world.settled("a", json!({"spareRef": "p"})).await;
    assert!(world.exists(&widget("p")));
    world.settled("a", json!({})).await;
    assert!(!world.exists(&widget("p")));
}

#[tokio::test(start_paused = true)]
async fn a_child_with_a_second_owner_holds_the_first_until_that_has_gone() {
    let world = World::new();
    world.add_part("part", "a");
    world.settled("a", json!({})).await;
    let uid = &world.cluster.object(&widget("a")).unwrap()["metadata"]["uid"];
    let owner = json!({"apiVersion": "", "kind": "Widget", "name": "a", "uid": uid});
    let other = json!({"apiVersion": "", "kind": "Other", "name": "x", "uid": "x"});
    let (cluster, part) = (&world.cluster, key(PART, "part"));
    cluster.set_metadata(&part, "ownerReferences", json!([owner, other]));
    cluster.remove(&widget("a"));
    wait(60).await;
    assert_eq!(world.cloud.paths().len(), 2);

    cluster.set_metadata(&part, "ownerReferences", json!([owner]));
    wait(1).await;
    assert!(!world.exists(&widget("a")) && !world.exists(&part));
}

#[tokio::test(start_paused = true)]
async fn a_broad_search_does_not_recover_what_a_narrow_one_is_creating() {
    let world = World::new();
    world.set_gadget("g", 1);
    world.cloud.fail("POST", Fault::Lost);
    world.cloud.fail("POST", Fault::Slow(20));
    world.manage("broad", json!({"name": "twin"}));
    wait(1).await;
    world.manage("narrow", json!({"name": "twin", "gadgetRef": "g"}));
    wait(2 * LATE_WINDOW).await;
    assert_eq!([world.id("narrow"), world.id("broad")], ["id-1", "id-2"]);
}

#[tokio::test(start_paused = true)]
async fn an_owned_child_goes_with_the_owner_that_it_refers_to() {
    let world = World::new();
    world.add_part("part", "a");
    world.settled("a", json!({})).await;
    let uid = &world.cluster.object(&widget("a")).unwrap()["metadata"]["uid"];
    let owners = json!([{"apiVersion": "", "kind": "Widget", "name": "a", "uid": uid}]);
    let cluster = &world.cluster;
    cluster.set_metadata(&key(PART, "part"), "ownerReferences", owners);
    cluster.remove(&widget("a"));
    wait(1).await;
    assert!(!world.exists(&widget("a")) && !world.exists(&key(PART, "part")));
    assert!(world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_nested_resource_is_deleted_without_its_parents_object() {
    let world = World::new();
    world.add_part("part", "a");
    world.settled("a", json!({})).await;
    world.cluster.remove(&widget("a"));
    let cluster = &world.cluster;
    cluster.set_metadata(&widget("a"), "finalizers", json!([]));
    cluster.remove(&key(PART, "part"));
    wait(1).await;
    assert_eq!(world.cloud.paths(), ["widgets/id-1"]);
}

#[tokio::test(start_paused = true)]
async fn a_nested_resource_that_was_stored_without_its_parents_id_is_deleted() {
    let mut world = World::new();
    world.add_part("part", "a");
    world.settled("a", json!({})).await;
    let part = key(PART, "part");
    let mut status = world.cluster.object(&part).unwrap()["status"].take();
    assert!(
        status
            .as_object_mut()
            .unwrap()
            .remove("parentIDs")
            .is_some()
    );
    world.cluster.apply(&part, json!({"status": status}));
    world.restart().await;
    world.cluster.remove(&part);
    wait(1).await;
    assert!(!world.exists(&part));
    assert_eq!(world.cloud.paths(), ["widgets/id-1"]);
}

#[tokio::test(start_paused = true)]
async fn a_filter_reference_is_waited_for_and_never_guarded() {
    let world = World::new();
    let id = world.cloud.plant("web");
    world.cloud.set(&id, "gadget", "g-1");
    world.import("a", json!({"filter": {"gadgetRef": "g"}}));
    wait(1).await;
    world.assert_progressing("a", "True Progressing", "Gadget/g to be created");
    world.set_gadget("g", 1);
    wait(1).await;
    world.assert_settled("a");
    assert_eq!(world.finalizers(&key(GADGET, "g")), json!([]));
}

#[tokio::test(start_paused = true)]
async fn wiped_finalizers_are_put_back_with_no_cloud_call() {
    let world = World::new();
    world.set_gadget("g", 1);
    world.settled("a", json!({"gadgetRef": "g"})).await;
    world.cloud.take_calls();
    for key in [widget("a"), key(GADGET, "g"), creds()] {
        world.cluster.set_metadata(&key, "finalizers", json!([]));
        wait(1).await;
        assert_eq!(world.finalizers(&key), json!([FINALIZER]), "{key}");
    }
    assert!(world.cloud.take_calls().is_empty());
}

#[tokio::test(start_paused = true)]
async fn what_a_referrer_affects_is_read_again_when_it_is_taken_up_and_dropped() {
    let world = World::new();
    let spare = world.settled("p", json!({})).await;
    for resource in [json!({"spareRef": "p"}), json!({})] {
        world.cloud.set(&spare, "name", resource.to_string());
        world.settled("a", resource.clone()).await;
        assert_eq!(world.status("p")["resource"]["name"], resource.to_string());
    }
}
