//! Widgets, the parts nested under them, and gadgets, which another manager serves.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::acting::Machine;
use super::beacons::Beacon;
use super::booths::{Booth, BoothHooks};
use super::crates::{CRATE, Crate};
use super::hooks::WidgetHooks;
use super::lockers::Locker;
use super::overwriting::Slot;
use super::safes::Safe;
use super::tickets::Ticket;
use crate::actuator::{Actuator, Availability};
use crate::adapter::Controller;
use crate::cloud::{ErrorClass, ErrorRule, Sensitive, Service};
use crate::context::Context;
use crate::dependency::Dependency;
use crate::error::Result;
use crate::hooks::NoHooks;
use crate::kind::{Kind, KindName};
use crate::rest::{Change, Collection, Search};

pub const WIDGET: KindName = named("Widget", "widgets");
pub const PART: KindName = named("Part", "parts");
pub const GADGET: KindName = named("Gadget", "gadgets");

pub const SERVICE: Service = Service {
    name: "test",
    types: &["test"],
    version: "",
};
const GADGET_REF: Dependency = Dependency::resource(GADGET, "gadgetRef");
const HOST_REF: Dependency = Dependency::resource(GADGET, "hostRef").by("host");
const TWIN_REF: Dependency = Dependency::resource(WIDGET, "twinRef").by("colour");
const PEER_REFS: Dependency = Dependency::resource(WIDGET, "peerRefs[]").mutable();
const SPARE_REF: Dependency = Dependency::resource(WIDGET, "spareRef")
    .mutable()
    .refreshed();
const PIN_REF: Dependency = Dependency::resource(KindName::SECRET, "pinRef")
    .mutable()
    .unguarded()
    .applied("appliedPinRef");
const KEY_REF: Dependency = Dependency::resource(KindName::SECRET, "keyRef").unguarded();
const CRATE_REF: Dependency = Dependency::resource(CRATE, "crateRef");
const FILTER_GADGET_REF: Dependency = Dependency::filter(GADGET, "gadgetRef");

pub const fn named(kind: &'static str, plural: &'static str) -> KindName {
    KindName {
        group: "test.example",
        version: "v1",
        kind,
        plural,
    }
}

pub fn controllers() -> Vec<Controller> {
    vec![
        Controller::new::<Thing<false>, WidgetHooks>(),
        Controller::new::<Thing<true>, NoHooks>(),
        Controller::new::<Slot, NoHooks>(),
        Controller::new::<Crate, NoHooks>(),
        Controller::new::<Booth, BoothHooks>(),
        Controller::new::<Safe, NoHooks>(),
        Controller::new::<Locker, NoHooks>(),
        Controller::new::<Beacon, NoHooks>(),
        Controller::new::<Machine, NoHooks>(),
        Controller::new::<Ticket, NoHooks>(),
    ]
}

/// The kind and the actuator of a part if `NESTED`, and otherwise of a widget.
pub struct Thing<const NESTED: bool>;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Fields {
    name: Option<String>,
    pub colour: Option<String>,
    tags: Vec<String>,
    gadget_ref: Option<String>,
    host_ref: Option<String>,
    twin_ref: Option<String>,
    peer_refs: Vec<String>,
    key_ref: Option<String>,
    pin_ref: Option<String>,
}

impl<const NESTED: bool> Kind for Thing<NESTED> {
    const NAME: KindName = if NESTED { PART } else { WIDGET };
    type Resource = Fields;
    type Filter = Fields;
    type Status = Value;
}

impl<const NESTED: bool> Actuator for Thing<NESTED> {
    type Kind = Self;
    type Remote = Value;
    type Create = Value;
    type Update = serde_json::Map<String, Value>;

    const COLLECTION: Collection = match NESTED {
        true => Collection::new(SERVICE, "widgets/{widget_id}/parts"),
        false => Collection::new(SERVICE, "widgets")
            .project_field("project")
            .adoption_lists(&["tags"])
            .cascades_to(&["lodger"]),
    };
    const DEPENDENCIES: &'static [Dependency] = match NESTED {
        true => &[Dependency::resource(WIDGET, "widgetRef").parent("widget_id")],
        false => &[
            GADGET_REF,
            HOST_REF,
            TWIN_REF,
            PEER_REFS,
            SPARE_REF,
            KEY_REF,
            PIN_REF,
            FILTER_GADGET_REF,
            CRATE_REF,
        ],
    };
    const ERRORS: &'static [ErrorRule] = &[ErrorRule {
        status: 409,
        contains: "locked",
        class: ErrorClass::Busy,
    }];

    plain_calls!();

    fn secrets(remote: &Value) -> Vec<(&'static str, Option<Sensitive>)> {
        vec![("project", remote["shown_once"].as_str().map(Sensitive::new))]
    }

    fn create_request(cx: &Context, spec: &Fields) -> Result<Value> {
        let key = spec.key_ref.as_deref();
        Ok(json!({
            "name": spec.name.as_deref().unwrap_or(cx.name()),
            "colour": spec.colour,
            "pin": spec.pin_ref.as_deref().map(|name| cx.secret(&PIN_REF, name, "project")).transpose()?,
            "gadget": cx.optional_id(&GADGET_REF, spec.gadget_ref.as_deref())?,
            "host": cx.optional_id(&HOST_REF, spec.host_ref.as_deref())?,
            "twin": cx.optional_id(&TWIN_REF, spec.twin_ref.as_deref())?,
            "peers": cx.ids(&PEER_REFS, &spec.peer_refs)?,
            "key": key.map(|name| cx.secret(&KEY_REF, name, "project")).transpose()?,
        }))
    }

    fn lookalikes(request: &Value) -> Search {
        let search = Search::new().query("name", &request["name"]);
        search.query("gadget", &request["gadget"])
    }

    fn update_request(cx: &Context, spec: &Fields, remote: &Value) -> Result<Self::Update> {
        let peers = json!(cx.ids(&PEER_REFS, &spec.peer_refs)?);
        let wanted = [("colour", json!(spec.colour)), ("peers", peers)].into_iter();
        let differing = wanted.filter(|(field, value)| remote[field] != *value);
        let pin = cx.changed_secret(&PIN_REF, spec.pin_ref.as_deref(), "project")?;
        let differing = differing.chain((!pin.is_keep()).then(|| ("pin", json!(pin))));
        Ok(differing
            .map(|(field, value)| (field.into(), value))
            .collect())
    }

    async fn update(cx: &Context, remote: &Value, request: &Self::Update) -> Result<()> {
        Ok(cx.api().update(&Self::id(remote), request).await?)
    }

    async fn steps(cx: &Context, spec: &Fields, remote: &Value) -> Vec<Result<Change>> {
        let actual = Vec::deserialize(&remote["tags"]).unwrap_or_default();
        let id = Self::id(remote);
        let replaced = cx.api().replace_tags(&id, &spec.tags, &actual).await;
        vec![replaced.map_err(Into::into)]
    }

    fn import(cx: &Context, filter: &Fields) -> Result<Search> {
        let gadget = cx.optional_id(&FILTER_GADGET_REF, filter.gadget_ref.as_deref())?;
        let search = Search::new().query("name", &filter.name);
        Ok(search.query("gadget", gadget))
    }

    fn availability(remote: &Value) -> Availability {
        match remote["state"].as_str().unwrap_or("READY") {
            "READY" => Availability::Ready,
            "DELETING" => Availability::Deleting,
            "DELETED" => Availability::Gone,
            "ERROR" => Availability::Failed("ERROR".to_owned()),
            state => Availability::Busy(state.to_owned()),
        }
    }

    fn status(remote: Value) -> Value {
        json!({"name": remote["name"], "colour": remote["colour"], "tags": remote["tags"]})
    }
}
