//! Lockers, whose every update must hold a code and a note that no reply shows.

use serde_json::Map;

use super::kinds::{SERVICE, named};
use super::*;
use crate::{Actuator, Availability, Collection, Context, Dependency, Kind, Result, Search};

const LOCKER: KindName = named("Locker", "lockers");
const CODE: Dependency = Dependency::resource(KindName::SECRET, "codeRef")
    .mutable()
    .unguarded()
    .applied("appliedCodeRef");
const SEED: Dependency = Dependency::resource(KindName::SECRET, "seedRef").unguarded();

/// The kind and its actuator. Only an update takes the code, and only a create the seed.
pub struct Locker;

impl Kind for Locker {
    const NAME: KindName = LOCKER;
    type Resource = Value;
    type Filter = Value;
    type Status = Value;
}

impl Actuator for Locker {
    type Kind = Self;
    type Remote = Value;
    type Create = Value;
    type Update = Map<String, Value>;

    const COLLECTION: Collection = Collection::new(SERVICE, "widgets")
        .update_resends(&[("code", "codeRef"), ("note", "note")]);
    const DEPENDENCIES: &'static [Dependency] = &[CODE, SEED];

    plain_calls!();
    found_by_name!();

    fn create_request(cx: &Context, spec: &Value) -> Result<Value> {
        let seed = cx.secret(&SEED, "seed", "project")?;
        let code = cx.secret(&CODE, "code", "project")?;
        let (colour, note) = (&spec["colour"], &spec["note"]);
        Ok(json!({"name": cx.name(), "colour": colour, "note": note, "seed": seed, "first": code}))
    }

    fn update_request(cx: &Context, spec: &Value, remote: &Value) -> Result<Self::Update> {
        let colour = cx.field("colour").value(&spec["colour"], &remote["colour"]);
        let code = cx.changed_secret(&CODE, spec["codeRef"].as_str(), "project")?;
        let fields = [("colour", json!(colour)), ("code", json!(code))].into_iter();
        let changed = fields.filter(|(_, value)| !value.is_null());
        Ok(changed.map(|(name, it)| (name.to_owned(), it)).collect())
    }

    async fn update(cx: &Context, remote: &Value, request: &Self::Update) -> Result<()> {
        Ok(cx.api().update(&Self::id(remote), request).await?)
    }

    fn availability(_: &Value) -> Availability {
        Availability::Ready
    }

    fn status(_: Value) -> Value {
        json!({})
    }
}

/// A world with a red locker, whose server has then forgotten the code and the note.
async fn world() -> World {
    let world = World::new();
    world.set_secret("code", "hush-code");
    world.set_secret("seed", "hush-seed");
    paint(&world, "red").await;
    for field in ["code", "note"] {
        world.cloud.set("id-1", field, "lost");
    }
    world.cloud.take_calls();
    world
}

async fn paint(world: &World, colour: &str) {
    let resource = json!({"colour": colour, "note": "n", "codeRef": "code", "seedRef": "seed"});
    world.apply(&key(LOCKER, "a"), json!({ "resource": resource }));
    wait(30).await;
}

#[tokio::test(start_paused = true)]
async fn an_update_holds_what_only_the_spec_and_its_secrets_have() {
    let world = world().await;
    world.cluster.delete_now(&key(KindName::SECRET, "seed"));
    paint(&world, "blue").await;
    assert_eq!(world.says(&key(LOCKER, "a")), UP_TO_DATE);
    let locker = world.cloud.widget("id-1");
    let found = ["colour", "code", "note"].map(|field| locker[field].clone());
    assert_eq!(found, ["blue", "hush-code", "n"]);
    assert_eq!(world.cloud.count("PUT"), 1);
}

#[tokio::test(start_paused = true)]
async fn no_update_is_sent_while_a_secret_that_it_must_hold_is_missing() {
    let world = world().await;
    world.cluster.delete_now(&key(KindName::SECRET, "code"));
    paint(&world, "red").await;
    assert_eq!(world.says(&key(LOCKER, "a")), UP_TO_DATE);
    paint(&world, "blue").await;
    let says = world.says(&key(LOCKER, "a"));
    assert!(says.contains("Secret/code"), "{says}");
    assert_eq!(world.cloud.count("PUT"), 0);

    world.set_secret("code", "hush-new");
    wait(30).await;
    assert_eq!(world.cloud.widget("id-1")["colour"], "blue");
}

#[tokio::test(start_paused = true)]
async fn a_refusal_does_not_quote_a_secret_that_was_resent() {
    let world = world().await;
    (0..20).for_each(|_| world.cloud.fail("PUT", Fault::Refuse(400, "bad hush-code")));
    paint(&world, "blue").await;
    let says = world.says(&key(LOCKER, "a"));
    assert!(says.contains("bad [hidden]"), "{says}");
}
