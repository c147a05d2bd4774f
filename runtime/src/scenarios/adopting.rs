//! `spec.adopt.id`.

use super::crates::CRATE;
use super::*;

impl World {
    /// A resource that no object has made, with a size and a note.
    fn plant_crate(&self) -> String {
        let id = self.cloud.plant("theirs");
        self.cloud.set(&id, "size", 2);
        self.cloud.set(&id, "note", "kept");
        id
    }

    async fn adopt(&self, name: &str, id: &str, resource: Value) -> String {
        self.apply(
            &key(CRATE, name),
            json!({"adopt": {"id": id}, "resource": resource}),
        );
        wait(1).await;
        self.says(&key(CRATE, name))
    }

    #[track_caller]
    pub(super) fn assert_only_read(&self) {
        let calls = self.cloud.take_calls();
        assert!(
            calls.iter().all(|it| ["GET", "LIST"].contains(it)),
            "{calls:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn adopting_writes_nothing_and_the_resource_is_then_the_objects() {
    let world = World::new();
    let id = world.plant_crate();
    assert_eq!(world.adopt("c", &id, json!({"size": 2})).await, UP_TO_DATE);
    assert_eq!(world.crate_id(), id);
    assert_eq!(world.cluster.events(), ["Adopted"]);
    world.assert_only_read();

    world
        .adopt("c", &id, json!({"size": 2, "note": "ours"}))
        .await;
    assert_eq!(world.cloud.widget(&id)["note"], "ours");
    world.cluster.remove(&key(CRATE, "c"));
    wait(5).await;
    assert!(world.cloud.paths().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_secret_is_taken_to_be_there_until_it_changes() {
    let world = World::new();
    world.set_secret("pin", "1234");
    let id = world.cloud.plant("theirs");
    world.apply(
        &widget("w"),
        json!({"adopt": {"id": id}, "resource": {"pinRef": "pin"}}),
    );
    wait(1).await;
    world.assert_settled("w");
    world.assert_only_read();

    world.set_secret("pin", "5678");
    wait(1).await;
    assert_eq!(world.cloud.widget(&id)["pin"], "5678");
}

#[tokio::test(start_paused = true)]
async fn a_refusal_names_its_cause_and_the_object_goes_without_the_resource() {
    let world = World::with(|settings| settings.adopt_by_name = true);
    let id = world.plant_crate();
    for (id, resource, expected) in [
        (
            &*id,
            json!({"size": 3, "note": "new"}),
            "size should be 3 and is 2",
        ),
        ("id-9", json!({}), "it does not exist"),
    ] {
        let says = world.adopt("theirs", id, resource).await;
        assert!(
            says.starts_with("False") && says.contains(expected),
            "{says}"
        );
        world.cluster.remove(&key(CRATE, "theirs"));
        wait(1).await;
        assert!(!world.exists(&key(CRATE, "theirs")));
    }
    world.assert_only_read();
}

#[tokio::test(start_paused = true)]
async fn an_ignored_field_may_differ_or_name_nothing() {
    let world = World::new();
    let id = world.plant_crate();
    let spec = json!({
        "adopt": {"id": id}, "resource": {"size": 3, "shelfRef": "nowhere"},
        "managedOptions": {"ignoreFields": ["size", "shelfRef"]},
    });
    world.apply_crate(spec).await;
    assert_eq!(world.crate_says(), UP_TO_DATE);
}

#[tokio::test(start_paused = true)]
async fn another_projects_resource_is_refused_though_it_can_be_read() {
    let world = World::new();
    let id = world.cloud.plant("theirs");
    world.cloud.show_owner("project-2");
    world.apply(&widget("w"), json!({"adopt": {"id": id}, "resource": {}}));
    wait(1).await;
    world.assert_progressing(
        "w",
        "False InvalidConfiguration",
        "belongs to project project-2",
    );
}

#[tokio::test(start_paused = true)]
async fn of_several_objects_one_gets_it_and_the_next_when_that_lets_go() {
    let world = World::new();
    let id = world.plant_crate();
    let spec =
        json!({"adopt": {"id": id}, "resource": {}, "managedOptions": {"onDelete": "detach"}});
    let objects = ["a", "b", "c"].map(|name| key(CRATE, name));
    objects.iter().for_each(|it| world.apply(it, spec.clone()));
    for left in [3, 2, 1] {
        wait(60).await;
        let existing = objects.iter().filter(|it| world.exists(it));
        let (winners, losers): (Vec<_>, Vec<_>) =
            existing.partition(|it| world.says(it) == UP_TO_DATE);
        assert_eq!((winners.len(), losers.len()), (1, left - 1));
        let named = format!("another object, {}, has it", winners[0]);
        assert!(losers.iter().all(|it| world.says(it).ends_with(&named)));
        world.cluster.remove(winners[0]);
    }
}

#[tokio::test(start_paused = true)]
async fn an_adopter_neither_moves_to_another_resource_nor_makes_one() {
    let world = World::new();
    let (first, second) = (world.plant_crate(), world.plant_crate());
    world.adopt("c", &first, json!({})).await;
    let says = world
        .adopt("c", &second, json!({"note": "for the second"}))
        .await;
    assert!(
        says.contains(&format!("this object has {first} already")),
        "{says}"
    );

    world.cloud.remove(&first);
    let says = world.adopt("c", &first, json!({})).await;
    assert!(
        says.contains("To make a new one, remove spec.adopt"),
        "{says}"
    );
    world.assert_only_read();
    world.settle_crate(json!({})).await;
    assert_eq!(world.cloud.paths().len(), 2);
}
