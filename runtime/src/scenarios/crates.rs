//! Crates: a kind that is written as generated code is, with fields of every sort.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::kinds::{SERVICE, named};
use super::*;
use crate::actuator::{Actuator, Availability, Logins};
use crate::context::Context;
use crate::dependency::Dependency;
use crate::diff::Patch;
use crate::error::Result;
use crate::field::Fixed;
use crate::kind::Kind;
use crate::rest::{Change, Collection, ItemCall, Items, Search};

pub const CRATE: KindName = named("Crate", "crates");

const SHELF_REF: Dependency = Dependency::resource(WIDGET, "shelfRef");
const LID_REF: Dependency = Dependency::resource(WIDGET, "lidRef").mutable();
const SLAT_CALLS: Items = Items::new(
    ItemCall::post("widgets/{id}/parts"),
    ItemCall::delete("widgets/{id}/parts/{item.id}"),
);

/// It lives among the widgets, so that its slats are parts.
pub struct Crate;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    size: Option<u32>,
    note: Option<String>,
    gateway_ip: Option<String>,
    finish: Option<String>,
    order: Vec<String>,
    pairs: Vec<Value>,
    labels: BTreeMap<String, String>,
    tags: Vec<String>,
    slats: Vec<Value>,
    keep_other_slats: bool,
    shelf_ref: Option<String>,
    lid_ref: Option<String>,
    grants: Option<String>,
    ropes: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Update {
    #[serde(skip_serializing_if = "Patch::is_keep")]
    note: Patch<String>,
    #[serde(skip_serializing_if = "Patch::is_keep")]
    gateway_ip: Patch<String>,
    #[serde(skip_serializing_if = "Patch::is_keep")]
    finish: Patch<String>,
    #[serde(skip_serializing_if = "Patch::is_keep")]
    order: Patch<Vec<String>>,
    #[serde(skip_serializing_if = "Patch::is_keep")]
    pairs: Patch<Vec<Value>>,
    #[serde(skip_serializing_if = "Patch::is_keep")]
    labels: Patch<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Patch::is_keep")]
    lid: Patch<String>,
}

impl Kind for Crate {
    const NAME: KindName = CRATE;
    type Resource = Spec;
    type Filter = Value;
    type Status = Value;
}

impl Actuator for Crate {
    type Kind = Self;
    type Remote = Value;
    type Create = Value;
    type Update = Update;

    const COLLECTION: Collection = Collection::new(SERVICE, "widgets");
    const DEPENDENCIES: &'static [Dependency] = &[SHELF_REF, LID_REF];
    const FIXED: &'static [Fixed] = &[Fixed::new("size", "size"), Fixed::new("shelfRef", "shelf")];

    plain_calls!();
    found_by_name!();

    fn create_request(cx: &Context, spec: &Spec) -> Result<Value> {
        let mut request = json!({
            "name": cx.name(), "size": spec.size, "note": spec.note, "gateway_ip": spec.gateway_ip,
            "finish": spec.finish, "order": spec.order, "pairs": spec.pairs, "labels": spec.labels,
            "grants": spec.grants, "ropes": spec.ropes,
            "shelf": cx.optional_id(&SHELF_REF, spec.shelf_ref.as_deref())?,
            "lid": cx.optional_id(&LID_REF, spec.lid_ref.as_deref())?,
        });
        request
            .as_object_mut()
            .unwrap()
            .retain(|_, value| !value.is_null());
        Ok(request)
    }

    fn update_request(cx: &Context, spec: &Spec, remote: &Value) -> Result<Update> {
        let lid = cx.optional_id(&LID_REF, spec.lid_ref.as_deref())?;
        let note = spec.note.clone().unwrap_or_default();
        Ok(Update {
            note: cx.field("note").value(note, &remote["note"]),
            gateway_ip: (cx.field("gatewayIp"))
                .or_keep(spec.gateway_ip.clone(), &remote["gateway_ip"]),
            finish: cx
                .field("finish")
                .or_clear(spec.finish.clone(), &remote["finish"]),
            order: cx
                .field("order")
                .ordered()
                .or_keep(Some(spec.order.clone()), &remote["order"]),
            pairs: cx
                .field("pairs")
                .value(spec.pairs.clone(), &remote["pairs"]),
            labels: cx
                .field("labels")
                .entries(spec.labels.clone(), &remote["labels"]),
            lid: cx.field("lidRef").or_clear(lid, &remote["lid"]),
        })
    }

    async fn update(cx: &Context, remote: &Value, request: &Update) -> Result<()> {
        Ok(cx.api().update(&Self::id(remote), request).await?)
    }

    async fn steps(cx: &Context, spec: &Spec, remote: &Value) -> Vec<Result<Change>> {
        let (id, slats) = (&Self::id(remote), cx.field("slats"));
        let tags = Vec::deserialize(&remote["tags"]).unwrap_or_default();
        let stated = slats.as_stated().map(|spec: Spec| spec.slats);
        let calls = SLAT_CALLS.keep_others(spec.keep_other_slats);
        vec![
            cx.field("tags").sync_tags(id, &spec.tags, &tags).await,
            slats
                .sync_own_items(id, calls, &spec.slats, &stated, &remote["parts"])
                .await,
        ]
    }

    fn pins_referrers(_: &Context, spec: &Spec, remote: &Value) -> bool {
        !spec.ropes.is_empty() && remote["ropes"] != json!([])
    }

    async fn unpin_referrers(cx: &Context, _: &Spec, remote: &Value) -> Result<()> {
        Ok(cx
            .api()
            .update(&Self::id(remote), &json!({"ropes": []}))
            .await?)
    }

    fn logins(remote: &Value) -> Option<Logins> {
        Some(Logins::of(None, Some(remote["grants"].as_str()?)))
    }

    fn availability(_: &Value) -> Availability {
        Availability::Ready
    }

    fn status(remote: Value) -> Value {
        json!({"name": remote["name"]})
    }
}

impl World {
    /// Applies the crate `c` with this spec, waits a second, and returns its resource.
    pub(super) async fn apply_crate(&self, spec: Value) -> Value {
        self.apply(&key(CRATE, "c"), spec);
        wait(1).await;
        self.resource_of_crate()
    }

    /// The same for a `spec.resource` that is resynced every minute, and must settle.
    pub(super) async fn settle_crate(&self, resource: Value) -> Value {
        let found = self
            .apply_crate(json!({"resource": resource, "resyncPeriod": "1m"}))
            .await;
        assert_eq!(self.crate_says(), UP_TO_DATE);
        found
    }

    pub(super) fn crate_id(&self) -> String {
        let object = self.cluster.object(&key(CRATE, "c")).expect("it exists");
        object["status"]["id"]
            .as_str()
            .expect("it has an ID")
            .to_owned()
    }

    pub(super) fn resource_of_crate(&self) -> Value {
        self.cloud.widget(&self.crate_id())
    }

    /// Its Progressing condition.
    pub(super) fn crate_says(&self) -> String {
        self.says(&key(CRATE, "c"))
    }
}
