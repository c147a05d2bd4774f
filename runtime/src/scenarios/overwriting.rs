//! A create that names its resource in its path, and so would overwrite whatever is there.

use serde_json::{Value, json};

use super::kinds::{SERVICE, named};
use super::{World, key, summary, wait};
use crate::actuator::{Actuator, Availability};
use crate::context::Context;
use crate::dependency::Dependency;
use crate::error::Result;
use crate::kind::{Kind, KindName};
use crate::rest::{Collection, Search};

/// A widget whose spec has its ID, and a colour that tells it from a stranger's.
pub struct Slot;

impl Kind for Slot {
    const NAME: KindName = named("Slot", "slots");
    type Resource = Value;
    type Filter = Value;
    type Status = Value;
}

impl Actuator for Slot {
    type Kind = Self;
    type Remote = Value;
    type Create = Value;
    type Update = ();

    const COLLECTION: Collection = Collection::new(SERVICE, "widgets").create_by_put();
    const DEPENDENCIES: &'static [Dependency] = &[];

    plain_calls!();

    fn create_request(_: &Context, spec: &Value) -> Result<Value> {
        Ok(spec.clone())
    }

    fn lookalikes(request: &Value) -> Search {
        let search = Search::new().check("id", &request["id"]);
        search.check("colour", &request["colour"])
    }

    fn import(_: &Context, filter: &Value) -> Result<Search> {
        Ok(Self::lookalikes(filter))
    }

    fn availability(_: &Value) -> Availability {
        Availability::Ready
    }

    fn status(remote: Value) -> Value {
        remote
    }
}

#[tokio::test(start_paused = true)]
async fn an_unlike_resource_with_the_id_is_neither_overwritten_nor_adopted() {
    let world = World::with(|settings| settings.adopt_by_name = true);
    let (id, slot) = (world.cloud.plant("theirs"), key(Slot::NAME, "slot"));
    world.cloud.set(&id, "colour", "blue");
    let status = || world.cluster.object(&slot).unwrap()["status"].clone();

    world.apply(&slot, json!({"resource": {"id": id, "colour": "red"}}));
    wait(1).await;
    let progressing = summary(&status()["conditions"][1]);
    assert!(progressing.contains("did not create"), "{progressing}");
    assert_eq!(status()["id"], Value::Null);

    world.apply(&slot, json!({"resource": {"id": id, "colour": "blue"}}));
    wait(1).await;
    assert_eq!(status()["id"], id);
    assert_eq!(world.cloud.count("PUT"), 0);
}
