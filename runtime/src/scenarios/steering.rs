//! The annotations `reconcile` and `reconcile-at`, and the flags `--observe` and `--kstatus`.

use super::crates::CRATE;
use super::*;

impl World {
    pub(super) fn steer(&self, key: &Key, name: &str, value: &str) {
        let mut annotations = self.cluster.object(key).unwrap()["metadata"]["annotations"].take();
        annotations[format!("test.example/{name}")] = value.into();
        self.cluster.set_metadata(key, "annotations", annotations);
    }

    /// The conditions after `Available` and `Progressing`.
    fn further(&self, key: &Key) -> Vec<String> {
        let object = self.cluster.object(key).unwrap();
        let further = object["status"]["conditions"]
            .as_array()
            .unwrap()
            .iter()
            .skip(2);
        further
            .map(|it| format!("{} {}", it["type"].as_str().unwrap(), summary(it)))
            .collect()
    }
}

#[tokio::test(start_paused = true)]
async fn a_paused_object_makes_no_call_and_catches_up_afterwards() {
    for value in ["paused", " Paused", "off"] {
        let world = World::new();
        let id = world.settled("w", json!({"colour": "red"})).await;
        world.steer(&widget("w"), "reconcile", value);
        world.cloud.take_calls();
        world.apply(
            &widget("w"),
            json!({"resource": {"colour": "blue"}, "resyncPeriod": "1m"}),
        );
        wait(600).await;
        world.assert_progressing("w", "False Paused", "test.example/reconcile");
        assert!(world.available("w").starts_with("True"));
        assert!(world.cloud.take_calls().is_empty());

        world.steer(&widget("w"), "reconcile", "");
        wait(1).await;
        world.assert_settled("w");
        assert_eq!(world.cloud.widget(&id)["colour"], "blue");
    }
}

#[tokio::test(start_paused = true)]
async fn a_delete_waits_while_the_object_is_paused_or_observed() {
    for value in ["paused", "observe"] {
        let world = World::new();
        world.settled("w", json!({})).await;
        world.steer(&widget("w"), "reconcile", value);
        world.cluster.remove(&widget("w"));
        wait(600).await;
        world.assert_progressing("w", "False Paused", "The delete waits");
        assert_eq!(world.cloud.paths().len(), 1);

        world.steer(&widget("w"), "reconcile", "");
        wait(5).await;
        assert!(!world.exists(&widget("w")) && world.cloud.paths().is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_paused_object_gets_its_finalizer_back_after_a_replace() {
    let world = World::new();
    world.settled("w", json!({})).await;
    world.steer(&widget("w"), "reconcile", "paused");
    wait(1).await;
    world
        .cluster
        .set_metadata(&widget("w"), "finalizers", json!([]));
    wait(1).await;
    world.cluster.remove(&widget("w"));
    wait(60).await;
    world.assert_progressing("w", "False Paused", "The delete waits");
}

#[tokio::test(start_paused = true)]
async fn an_observed_object_that_differs_in_an_immutable_field_has_drifted() {
    let (world, object) = (World::new(), key(CRATE, "c"));
    world.settle_crate(json!({"size": 1})).await;
    world.steer(&object, "reconcile", "observe");
    world.cloud.set(&world.crate_id(), "size", 2);
    wait(600).await;
    let said = world.crate_says();
    assert!(
        said.starts_with("False Drifted") && said.contains("differs in size"),
        "{said}"
    );
}

#[tokio::test(start_paused = true)]
async fn an_observed_object_names_what_differs_and_mends_it_only_afterwards() {
    let (world, object) = (World::new(), key(CRATE, "c"));
    let spec = json!({"note": "ours", "size": 1, "tags": ["t"], "slats": [{"port": 22}]});
    world.settle_crate(spec).await;
    world.steer(&object, "reconcile", "observe");
    wait(1).await;
    assert_eq!(
        world.further(&object),
        ["Drifted False Success: Cirrus resource matches the spec"]
    );
    world.cloud.take_calls();

    let id = world.crate_id();
    world.cloud.set(&id, "note", "theirs");
    world.cloud.set(&id, "tags", json!([]));
    world.cloud.plant_part(&id, json!({"port": 53}));
    wait(600).await;
    let drift = "Drifted True Drifted: Cirrus resource differs in note, tags, slats";
    assert_eq!(world.further(&object), [drift]);
    assert!(world.crate_says().starts_with("False Drifted"));
    world.assert_only_read();

    world.steer(&object, "reconcile", "");
    wait(5).await;
    assert_eq!(
        (world.crate_says(), world.further(&object)),
        (UP_TO_DATE.to_owned(), vec![])
    );
    assert_eq!(world.resource_of_crate()["note"], "ours");
}

#[tokio::test(start_paused = true)]
async fn a_manager_that_observes_adopts_and_never_creates() {
    let world = World::with(|settings| settings.mode = Mode::Observe);
    let id = world.cloud.plant("theirs");
    world.manage("new", json!({}));
    world.apply(
        &widget("old"),
        json!({"adopt": {"id": id}, "resource": {}, "resyncPeriod": "1m"}),
    );
    wait(1).await;
    world.assert_settled("old");
    world.cloud.remove(&id);
    wait(600).await;
    for name in ["new", "old"] {
        let missing = "Drifted True Drifted: Cirrus resource does not exist";
        assert_eq!(world.further(&widget(name)), [missing]);
    }
    world.cluster.remove(&widget("new"));
    wait(1).await;
    assert!(!world.exists(&widget("new")));
    world.assert_only_read();
}

#[tokio::test(start_paused = true)]
async fn each_new_reconcile_at_causes_one_pass_even_after_a_terminal_error() {
    let mut world = World::new();
    world.cloud.fail("POST", Fault::Refuse(409, "not today"));
    world.manage("w", json!({}));
    wait(60).await;
    world.assert_progressing("w", "False InvalidConfiguration", "not today");
    world.steer(&widget("w"), "reconcile-at", "one");
    wait(1).await;
    world.assert_settled("w");

    world.cloud.take_calls();
    world.steer(&widget("w"), "reconcile-at", "two");
    wait(60).await;
    world.restart().await;
    wait(60).await;
    assert_eq!(world.cloud.take_calls(), ["GET"]);
    assert_eq!(world.status("w")["lastHandledReconcileAt"], "two");
}

#[tokio::test(start_paused = true)]
async fn kstatus_comes_and_goes_with_its_flag_and_costs_no_call() {
    let mut world = World::new();
    world.settled("good", json!({})).await;
    world.manage("waiting", json!({"gadgetRef": "missing"}));
    world.cloud.fail("POST", Fault::Refuse(409, "no"));
    world.manage("bad", json!({}));
    wait(1).await;
    world.cloud.take_calls();
    let true_ones = |world: &World, name| {
        let further = world.further(&widget(name)).into_iter();
        Vec::from_iter(further.filter_map(|it| Some(it.split_once(" True ")?.0.to_owned())))
    };

    world.restart_with(|settings| settings.kstatus = true).await;
    wait(1).await;
    for (name, expected) in [
        ("good", "Ready"),
        ("waiting", "Reconciling"),
        ("bad", "Stalled"),
    ] {
        assert_eq!(true_ones(&world, name), [expected]);
        assert_eq!(world.further(&widget(name)).len(), 3);
        assert_eq!(world.status(name)["observedGeneration"], 1);
    }
    world
        .restart_with(|settings| settings.kstatus = false)
        .await;
    wait(1).await;
    assert!(world.further(&widget("good")).is_empty());
    assert!(world.cloud.take_calls().is_empty());
}
