//! The request that each [`Write`] stands for.

use kube::api::{Patch, PatchParams};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Key, Record, Write};

/// An object, with a status that is not copied into it.
#[derive(Serialize)]
pub(super) struct Body<'a> {
    #[serde(flatten)]
    object: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'a Value>,
}

pub(super) fn patch<'a>(
    key: &Key,
    base: &Record,
    write: &Write<'a>,
) -> (PatchParams, Patch<Body<'a>>) {
    let (uid, version) = (&base.metadata.uid, &base.metadata.resource_version);
    let (api_version, kind) = (key.kind.api_version(), key.kind.kind);
    let name = &*key.name;
    let written_as = |suffix: &str| PatchParams {
        field_manager: Some(key.kind.field_manager() + suffix),
        ..PatchParams::default()
    };
    match write {
        Write::AddFinalizer { finalizer, manager } => {
            // With the UID, an apply cannot bring a deleted object back.
            let metadata = json!({"name": name, "uid": uid, "finalizers": [finalizer]});
            let object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
            (
                PatchParams::apply(manager).force(),
                Patch::Apply(object.into()),
            )
        }
        Write::Annotate { name, value } => {
            let object = json!({"metadata": {"uid": uid, "annotations": {*name: value}}});
            (written_as("/annotation"), Patch::Merge(object.into()))
        }
        Write::KeepResource => {
            let object = json!({"metadata": {"uid": uid}, "spec": {"resource": {}}});
            (written_as("/spec"), Patch::Merge(object.into()))
        }
        Write::KeepFinalizers(kept) => {
            let object = json!({"metadata": {"resourceVersion": version, "finalizers": kept}});
            (PatchParams::default(), Patch::Merge(object.into()))
        }
        Write::Status(status) => {
            let metadata = json!({"name": name, "resourceVersion": version});
            let body = Body {
                object: json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}),
                status: Some(status),
            };
            let manager = key.kind.field_manager() + "/status";
            (PatchParams::apply(&manager).force(), Patch::Apply(body))
        }
        Write::ForgetResource => {
            let status = json!({
                "id": null, "resource": null, "parentIDs": null, "scope": null,
                "pendingCreate": null, "unavailable": null,
            });
            let object = json!({"metadata": {"resourceVersion": version}, "status": status});
            (PatchParams::default(), Patch::Merge(object.into()))
        }
    }
}

impl From<Value> for Body<'_> {
    fn from(object: Value) -> Self {
        let status = None;
        Self { object, status }
    }
}
