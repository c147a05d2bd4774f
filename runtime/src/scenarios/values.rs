//! References that stand for a field of their target's status.

use super::*;

impl World {
    /// Plays the manager of the Available gadget `g`.
    fn show_gadget(&self, resource: Value) {
        let available = json!({"type": "Available", "status": "True", "observedGeneration": 1});
        let status = json!({"id": "g-1", "conditions": [available], "resource": resource});
        let gadget = json!({"spec": {}, "status": status});
        self.cluster.apply(&key(GADGET, "g"), gadget);
    }
}

#[tokio::test(start_paused = true)]
async fn a_field_that_appears_late_wakes_its_referrer() {
    let world = World::new();
    world.show_gadget(json!({}));
    world.manage("a", json!({"hostRef": "g"}));
    wait(600).await;
    let waiting = "True Progressing: Waiting for Gadget/g to be ready";
    assert_eq!(world.progressing("a"), waiting);
    assert!(world.cloud.take_calls().is_empty());

    world.show_gadget(json!({"host": "rack-7"}));
    wait(1).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.widget(&world.id("a"))["host"], "rack-7");
}

#[tokio::test(start_paused = true)]
async fn a_late_field_of_a_served_kind_is_noticed_by_its_resync() {
    let world = World::new();
    let id = world.cloud.plant("p");
    let import =
        json!({"managementPolicy": "unmanaged", "import": {"id": id}, "resyncPeriod": "1m"});
    world.apply(&widget("p"), import);
    world.manage("a", json!({"twinRef": "p"}));
    wait(600).await;
    world.assert_settled("p");
    world.assert_progressing("a", "True Progressing", "Widget/p to be ready");

    world.cloud.set(&id, "colour", "red");
    wait(80).await;
    world.assert_settled("a");
    assert_eq!(world.cloud.widget(&world.id("a"))["twin"], "red");
}

#[tokio::test(start_paused = true)]
async fn a_value_wakes_only_those_that_use_it() {
    let world = World::new();
    world.show_gadget(json!({"host": "rack-1"}));
    for _ in 0..100 {
        world.cloud.fail("LIST", Fault::Refuse(403, "policy"));
    }
    world.manage("by-id", json!({"gadgetRef": "g"}));
    world.manage("by-host", json!({"hostRef": "g"}));
    // Both are in a long backoff, and have just been tried.
    wait(600).await;
    world.set_secret("creds", "project-1");
    wait(1).await;
    world.cloud.take_calls();

    world.show_gadget(json!({"host": "rack-1", "load": "high"}));
    wait(1).await;
    assert_eq!(world.cloud.count("LIST"), 0);
    world.show_gadget(json!({"host": "rack-2"}));
    wait(1).await;
    assert_eq!(world.cloud.count("LIST"), 1);
}
