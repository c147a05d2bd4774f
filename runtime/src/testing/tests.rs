//! The helpers have to fail on a wrong kind, as well as pass on a right one.

use std::collections::BTreeMap;
use std::panic::{UnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::*;
use crate::actuator::{Actuator, Availability};
use crate::cloud::Service;
use crate::context::Context;
use crate::dependency::Dependency;
use crate::diff::{self, Patch};
use crate::error::{Error, Result};
use crate::hooks::Hooks;
use crate::kind::{Kind, KindName};
use crate::rest::{Change, Collection, Search};

enum Widget {}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct WidgetSpec {
    shelf_ref: String,
    size: Option<i32>,
    shape: Option<Shape>,
    #[serde(default)]
    tags: Vec<String>,
    hints: Option<BTreeMap<String, Value>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Shape {
    Round,
    Square,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Size {
    size: Option<i32>,
}

#[derive(Debug, Clone, Deserialize)]
struct Remote {
    id: String,
    size: Option<i32>,
}

#[derive(Debug, Default, Serialize)]
struct Update {
    #[serde(skip_serializing_if = "Patch::is_keep")]
    size: Patch<i32>,
}

impl Kind for Widget {
    const NAME: KindName = KindName {
        group: "example.com",
        version: "v1",
        kind: "Widget",
        plural: "widgets",
    };
    type Resource = WidgetSpec;
    type Filter = Size;
    type Status = Size;
}

const SHOP: Service = Service {
    name: "shop",
    types: &["shop"],
    version: "v1",
};
const SHELF: Dependency = Dependency::resource(Widget::NAME, "shelfRef").parent("shelf_id");

impl Actuator for Widget {
    type Kind = Self;
    type Remote = Remote;
    type Create = Value;
    type Update = Update;

    const COLLECTION: Collection = Collection::new(SHOP, "shelves/{shelf_id}/widgets")
        .envelope("widget")
        .list_key("widgets");
    const DEPENDENCIES: &[Dependency] = &[SHELF];

    fn id(remote: &Remote) -> String {
        remote.id.clone()
    }

    fn create_request(cx: &Context, spec: &WidgetSpec) -> Result<Value> {
        Ok(json!({"name": cx.name(), "shelf": cx.id(&SHELF, &spec.shelf_ref)?}))
    }

    fn lookalikes(request: &Value) -> Search {
        Search::new().query("name", &request["name"])
    }

    async fn create(cx: &Context, request: &Value) -> Result<Remote> {
        Ok(cx.api().create(request).await?)
    }

    async fn get(cx: &Context, id: &str) -> Result<Remote> {
        Ok(cx.api().get(id).await?)
    }

    fn update_request(_: &Context, spec: &WidgetSpec, remote: &Remote) -> Result<Update> {
        Ok(Update {
            size: diff::or_clear(spec.size, &remote.size),
        })
    }

    async fn update(cx: &Context, remote: &Remote, request: &Update) -> Result<()> {
        Ok(cx.api().update(&remote.id, request).await?)
    }

    async fn delete(cx: &Context, remote: &Remote) -> Result<()> {
        Ok(cx.api().delete(&remote.id).await?)
    }

    fn import(_: &Context, filter: &Size) -> Result<Search> {
        Ok(Search::new().query("size", filter.size))
    }

    fn availability(_: &Remote) -> Availability {
        Availability::Ready
    }

    fn status(remote: Remote) -> Size {
        Size { size: remote.size }
    }
}

#[tokio::test]
async fn the_rig_records_what_an_actuator_sends() {
    let rig = Rig::<Widget>::new();
    let (spec, remote) = (
        json!({"shelfRef": "parent"}),
        json!({"id": "w", "size": "3"}),
    );
    let (path, item) = ("shelves/parent-id/widgets", "shelves/parent-id/widgets/w");
    let body = json!({"widget": {"name": "example", "shelf": "parent-id"}});
    assert_eq!(
        rig.create(spec.clone(), remote.clone()).await,
        [Call::new("POST", path, body)]
    );
    let cleared = Call::new("PUT", item, json!({"widget": {"size": null}}));
    assert_eq!(rig.update(spec.clone(), remote.clone()).await, [cleared]);
    assert_eq!(rig.update(spec.clone(), json!({"id": "w"})).await, []);
    assert_eq!(
        rig.delete(remote.clone()).await,
        [Call::bare("DELETE", item)]
    );
    assert_eq!(
        rig.import_id("w", remote.clone()).await,
        (vec![Call::bare("GET", item)], "w".to_owned())
    );

    let listed = vec![remote.clone(), json!({"id": "x", "name": "example"})];
    assert_eq!(rig.import(json!({"size": 3}), listed.clone()).await, ["w"]);
    assert_eq!(rig.lookalikes(spec, listed).await, ["x"]);
    assert_eq!(rig.availability(remote.clone()), Availability::Ready);
    assert_eq!(rig.status(remote), json!({"size": 3}));
    assert_eq!(rig.status(json!({"id": "w"})), json!({}));
}

#[tokio::test]
#[should_panic(expected = "Widget: update failed: out of order")]
async fn the_rig_runs_hooks_and_reports_their_errors() {
    struct Broken;
    impl Hooks<Widget> for Broken {
        async fn step(_: &Context, _: &WidgetSpec, _: &Remote) -> Result<Change> {
            Err(Error::transient("out of order"))
        }
    }
    Rig::<Widget, Broken>::new()
        .update(json!({"shelfRef": "parent"}), json!({"id": "w"}))
        .await;
}

#[track_caller]
fn assert_panics(check: impl FnOnce() + UnwindSafe, text: &str) {
    let message = catch_unwind(check)
        .expect_err(text)
        .downcast::<String>()
        .unwrap();
    assert!(message.contains(text), "{text:?} is not in: {message}");
}

const CRD: &str = "
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        properties:
          spec:
            type: object
            required: [cloudCredentialsRef]
            properties:
              cloudCredentialsRef:
                type: object
                required: [secretName, cloudName]
                properties: {secretName: &text {type: string}, cloudName: *text}
              managementPolicy: {type: string, enum: [managed, unmanaged], default: managed}
              managedOptions:
                type: object
                required: [onDelete]
                properties: {onDelete: {type: string, enum: [delete, detach], default: delete}}
              resyncPeriod: *text
              import:
                type: object
                properties: {filter: &size {type: object, properties: {size: {type: integer}}}}
              resource:
                type: object
                required: [shelfRef]
                properties:
                  shelfRef: {type: string, maxLength: 253}
                  size: {type: integer, format: int32, enum: [1, 2]}
                  shape: {type: string, enum: [Square, Round]}
                  tags: &texts {type: array, items: {type: string}}
                  hints: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            type: object
            properties:
              id: *text
              resource: *size
              lastSyncTime: &time {type: string, format: date-time}
              controller: *text
              parentIDs: {type: object, additionalProperties: *text}
              scope: {type: object, properties: {project: *text, region: *text}}
              pendingCreate:
                type: object
                properties: {search: *text, knownIDs: *texts, startedAt: *time}
              unavailable: {type: object, properties: {state: *text, since: *time}}
              conditions:
                type: array
                items:
                  type: object
                  required: [type, status, reason, message, lastTransitionTime]
                  properties:
                    type: *text
                    status: {type: string, enum: ['True', 'False', Unknown]}
                    reason: *text
                    message: *text
                    observedGeneration: {type: integer, format: int64}
                    lastTransitionTime: *time
";

#[test]
fn each_sort_of_drift_in_a_crd_is_reported() {
    assert_crd_agrees::<Widget>(CRD);
    for (from, to, text) in [
        (
            "plural: widgets",
            "plural: widget",
            r#"spec.names.plural is "widget""#,
        ),
        ("name: v1", "name: v2", "v1 is not served"),
        ("{status: {}}", "{}", "no status subresource"),
        ("shape:", "form:", "spec.resource.form is only in the CRD"),
        ("shape:", "form:", "spec.resource.shape is only in Rust"),
        (
            "shelfRef: {",
            "boxRef: {",
            "spec.resource.shelfRef is only in Rust",
        ),
        (
            "[shelfRef]",
            "[]",
            "spec.resource.shelfRef is required only in Rust",
        ),
        (
            "[shelfRef]",
            "[shelfRef, size]",
            "spec.resource.size is required only in the CRD",
        ),
        (
            "[Square, Round]",
            "[Square]",
            "spec.resource.shape has the values",
        ),
        (
            "maxLength: 253",
            "enum: [a]",
            "shelfRef is an enum in the CRD",
        ),
        ("int32", "int64", "size is int64 in the CRD and i32 in Rust"),
        (
            "items: {type: string}",
            "items: {type: boolean}",
            "tags[] is boolean in the CRD and string in Rust",
        ),
        (
            "x-kubernetes-preserve-unknown-fields: true",
            "additionalProperties: *text",
            "hints.* is untyped in Rust",
        ),
        (
            "additionalProperties: *text",
            "",
            "status.parentIDs is a map in Rust",
        ),
        (
            "reason, message",
            "reason",
            "status.conditions[].message is required only in Rust",
        ),
    ] {
        assert_panics(|| assert_crd_agrees::<Widget>(&CRD.replace(from, to)), text);
    }
}

const MANIFEST: &str = "
apiVersion: example.org/v1
kind: Widget
---
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}
spec:
  cloudCredentialsRef: {secretName: s, cloudName: c}
  resource: {shelfRef: s, size: 1, shape: Round, tags: [], hints: {any: [1.5]}}
";

#[test]
fn a_manifest_must_parse_whole() {
    assert_manifest_parses::<Widget>(MANIFEST);
    for (from, to, text) in [
        (
            "size:",
            "sise:",
            r#"Widget "a": the Rust types do not keep spec.resource.sise"#,
        ),
        ("Round", "Oval", "unknown variant `Oval`"),
        ("shelfRef: s, ", "", "missing field `shelfRef`"),
        (
            "example.com/v1",
            "example.com/v2",
            "the apiVersion of Widget",
        ),
        ("Widget", "Gadget", "has no Widget of example.com/v1"),
        ("{name: a}", "{name: a", "not valid YAML"),
    ] {
        assert_panics(
            || assert_manifest_parses::<Widget>(&MANIFEST.replace(from, to)),
            text,
        );
    }
}
