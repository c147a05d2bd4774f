//! Beacons, which take addresses from gadgets and may name each other.

use serde_json::Map;

use super::kinds::{SERVICE, named};
use super::*;
use crate::{
    Actuator, Addresses, Availability, Collection, Context, Dependency, Fixed, Kind, Result,
    Search, Sourced,
};

pub const BEACON: KindName = named("Beacon", "beacons");

const IPS: &[&str] = &["ips[].ip", "spare"];
const ADDRESS: Sourced = Sourced::new("address")
    .addresses(Addresses::Any)
    .replacing();
const RECORDS: Sourced = Sourced::new("records").addresses(Addresses::By {
    field: "type",
    ipv4: "A",
    ipv6: "AAAA",
});
const FRIENDS: Dependency = Dependency::resource(BEACON, "friendRefs[]")
    .mutable()
    .mutual();
const MAST: Dependency = Dependency::resource(WIDGET, "mastRef").mutable();

/// The kind and its actuator. No update takes the address.
pub struct Beacon;

impl Kind for Beacon {
    const NAME: KindName = BEACON;
    type Resource = Value;
    type Filter = Value;
    type Status = Value;
}

fn friends(cx: &Context, spec: &Value) -> Result<Vec<String>> {
    let names: Vec<_> = serde_json::from_value(spec["friendRefs"].clone()).unwrap_or_default();
    cx.ids(&FRIENDS, &names)
}

impl Actuator for Beacon {
    type Kind = Self;
    type Remote = Value;
    type Create = Value;
    type Update = Map<String, Value>;

    const COLLECTION: Collection = Collection::new(SERVICE, "widgets");
    const DEPENDENCIES: &'static [Dependency] = &[
        FRIENDS,
        MAST,
        Dependency::resource(GADGET, "gadgetRef")
            .mutable()
            .by("mast")
            .instead_of("mastRef"),
        Dependency::resource(GADGET, "addressFrom").gives(ADDRESS, IPS),
        Dependency::resource(WIDGET, "addressFrom").gives(ADDRESS, &["colour"]),
        Dependency::resource(GADGET, "recordsFrom[]")
            .mutable()
            .gives(RECORDS, IPS),
    ];
    const FIXED: &'static [Fixed] = &[Fixed::new("address", "address")];

    plain_calls!();
    found_by_name!();

    fn create_request(cx: &Context, spec: &Value) -> Result<Value> {
        Ok(json!({
            "name": cx.name(), "address": spec["address"], "records": spec["records"],
            "friends": friends(cx, spec)?,
            "mast": cx.optional_id(&MAST, spec["mastRef"].as_str())?,
        }))
    }

    fn update_request(cx: &Context, spec: &Value, remote: &Value) -> Result<Self::Update> {
        let mast = cx.optional_id(&MAST, spec["mastRef"].as_str())?;
        let wanted = [
            ("records", "records", spec["records"].clone()),
            ("friendRefs", "friends", json!(friends(cx, spec)?)),
            ("mastRef", "mast", json!(mast)),
        ];
        let differing = wanted
            .into_iter()
            .filter(|(path, key, value)| !cx.field(path).value(value, &remote[key]).is_keep());
        Ok(differing.map(|(_, key, it)| (key.into(), it)).collect())
    }

    async fn update(cx: &Context, remote: &Value, request: &Self::Update) -> Result<()> {
        Ok(cx.api().update(&Self::id(remote), request).await?)
    }

    /// Those that name it.
    async fn children(cx: &Context, _: &Value, remote: &Value) -> Result<Vec<String>> {
        let all: Vec<Value> = cx.api().list(&Search::new()).await?;
        let names_it = |other: &&Value| {
            let friends = other["friends"].as_array();
            other["id"] != remote["id"] && friends.is_some_and(|it| it.contains(&remote["id"]))
        };
        Ok(all.iter().filter(names_it).map(Self::id).collect())
    }

    fn availability(remote: &Value) -> Availability {
        match remote["state"] == "DELETING" {
            true => Availability::Deleting,
            false => Availability::Ready,
        }
    }

    fn status(remote: Value) -> Value {
        json!({"address": remote["address"], "records": remote["records"], "labels": remote["labels"]})
    }
}

pub fn beacon(name: &str) -> Key {
    key(BEACON, name)
}

impl World {
    /// Applies a beacon with this `spec.resource`, and lets a second pass.
    pub async fn light(&self, name: &str, resource: Value) {
        self.apply(&beacon(name), json!({"resource": resource}));
        wait(1).await;
    }

    /// The resource of a beacon that has settled.
    #[track_caller]
    pub fn lit(&self, name: &str) -> Value {
        assert_eq!(self.says(&beacon(name)), UP_TO_DATE);
        let object = self.cluster.object(&beacon(name)).unwrap();
        self.cloud.widget(object["status"]["id"].as_str().unwrap())
    }

    /// Plays the manager of a gadget.
    pub fn gadget(&self, name: &str, is_available: bool, resource: Value) {
        let status = if is_available { "True" } else { "False" };
        let available = json!({"type": "Available", "status": status, "observedGeneration": 1});
        let status = json!({"id": name, "conditions": [available], "resource": resource});
        let gadget = json!({"spec": {}, "status": status});
        self.cluster.apply(&key(GADGET, name), gadget);
    }
}
