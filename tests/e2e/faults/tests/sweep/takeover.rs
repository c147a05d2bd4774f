//! An object gets its resource back from a backup, and from an export, with no write to the cloud.

use orc_faults::{Call, Object};
use serde_json::{Value, json};

use crate::model::{self, Kind, Route, Source, put, text};
use crate::stage::Stage;
use crate::subject::{Subject, describe};

pub async fn check(subject: &Subject<'_>) {
    let (stage, kind, name) = (subject.stage, subject.kind, subject.name());
    subject.create(&in_own_project(subject)).await.expect("an object with every field");
    let original = subject.get().await.expect("the object");
    let at_rest = stage.writes().len();
    let assert_unwritten = |what: &str| {
        let writes = Vec::from_iter(stage.writes()[at_rest..].iter().map(describe));
        assert!(writes.is_empty(), "{what} wrote: {writes:?}");
    };

    let backup = stage.lose(kind, &name).await;
    let restored = restore(subject, &backup).await;
    assert_eq!(identity(&restored), identity(&original), "it has another resource after a restore");
    assert_unwritten("a restore");

    stage.lose(kind, &name).await;
    let taken = crate::attempt(async {
        let manifests = export(subject, &original).await;
        let plan = stage.plan(&manifests).await;
        assert_eq!(plan.status, 0, "the plan is not empty: {}", plan.stdout);
        for manifest in &manifests {
            stage.apply(manifest).await.ok();
        }
        let own = manifests.last().expect("a manifest");
        let adopted = stage.settled(&kind.name, &text(&own["metadata"]["name"])).await;
        assert_eq!(identity(&adopted), identity(&original), "it has adopted another resource");
        assert_unwritten("the adoption");
        edit(subject, own).await;
    });
    let taken = taken.await;

    // The original is the one to delete the resource.
    for object in stage.kube.list(kind).await {
        let is_twin = identity(&object) == identity(&original)
            && !subject.family.contains_key(&object.name());
        if is_twin || object["spec"]["adopt"].is_object() {
            stage.lose(kind, &object.name()).await;
        }
    }
    restore(subject, &backup).await;
    taken.unwrap_or_else(|why| panic!("{why}"));
}

/// Every field, but for one that would put the resource where the credentials' export does not look.
fn in_own_project(subject: &Subject<'_>) -> Value {
    let (kind, mut fields) = (subject.kind, subject.full());
    let elsewhere = match (kind.name.as_str(), kind.collection.client.as_str()) {
        ("Role", _) => "domainRef",
        (_, "network" | "load-balancer") => "projectRef",
        _ => return fields,
    };
    put(&mut fields, &format!("/{elsewhere}"), kind.minimal.get(elsewhere).cloned());
    fields
}

/// Its resource's ID, or for a kind that has none all that it shows.
fn identity(object: &Object) -> &Value {
    object["status"].get("id").unwrap_or(&object["status"]["resource"])
}

async fn restore(subject: &Subject<'_>, backup: &Value) -> Object {
    subject.stage.apply(backup).await.ok();
    subject.stage.settled(&subject.kind.name, &subject.name()).await
}

/// The manifest that the export has for the resource of `original`, after the imports that it names.
/// Where nothing can be exported, the one that a user would write.
async fn export(subject: &Subject<'_>, original: &Object) -> Vec<Value> {
    let credentials = subject.credentials();
    let (secret, cloud) = (text(&credentials["secretName"]), credentials["cloudName"].as_str());
    let mut arguments = vec!["export", "--secret", &secret, "--kinds", &subject.kind.name];
    arguments.extend(cloud.into_iter().flat_map(|cloud| ["--cloud", cloud]));
    let exported = subject.stage.command(&arguments).await;
    let receipt = &original["metadata"]["annotations"][format!("{}/resource", subject.kind.group)];
    let id = text(receipt).parse::<Value>().expect("a receipt")["id"].take();
    if !subject.kind.can_be_listed() {
        assert!(exported.stderr.contains("the API has no list"), "{}", exported.stderr);
        let (kind, version) = (&original["kind"], &original["apiVersion"]);
        let mut spec = original["spec"].clone();
        spec["adopt"] = json!({"id": id});
        let metadata = json!({"name": original.name()});
        return vec![
            json!({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec}),
        ];
    }
    assert_eq!(exported.status, 0, "the export failed: {}", exported.stderr);
    let manifests: Vec<Value> = serde_saphyr::from_str_multiple(&exported.stdout).expect("YAML");
    let is_own = |it: &&Value| {
        let (spec, had) = (&it["spec"], &original["spec"]);
        let parents = subject.kind.fields.iter();
        let mut parents = parents.filter(|it| subject.kind.collection.parents.contains(&it.wire));
        let is_below = parents.all(|it| spec["resource"][it.name()] == had["resource"][it.name()]);
        let is_bare_twin =
            || spec.as_object().into_iter().flatten().all(|(key, it)| had[key] == *it);
        it["kind"] == original["kind"]
            && ((spec["adopt"]["id"] == id && is_below) || is_bare_twin())
    };
    let Some(own) = manifests.iter().find(is_own) else {
        let said = Vec::from_iter(exported.stderr.lines().filter(|it| it.contains(&text(&id))));
        panic!("the export lacks {id}: {said:?}, in {}", exported.stderr);
    };
    let spec = own["spec"].to_string();
    let is_named = |it: &&Value| {
        it["spec"]["import"].is_object() && spec.contains(&it["metadata"]["name"].to_string())
    };
    manifests.iter().filter(is_named).chain([own]).cloned().collect()
}

/// Gives one field another value, if any has two.
async fn edit(subject: &Subject<'_>, manifest: &Value) {
    let kind = subject.kind;
    let editable = kind.fields.iter().filter(|field| {
        field.source == Source::Literal
            && field.fields.is_empty()
            && matches!(field.route, Some(Route::Body | Route::Tags | Route::Items))
    });
    for field in editable {
        let Some(now) = manifest["spec"]["resource"].pointer(&field.pointer()) else { continue };
        let full = subject.full();
        let is_new = |it: &&Value| *it != now && full.pointer(&field.pointer()) != Some(it);
        if let Some(value) = field.values.iter().take(2).find(is_new) {
            let mut edited = manifest.clone();
            put(&mut edited["spec"]["resource"], &field.pointer(), Some(value.clone()));
            return subject.stage.assert_sends_as_planned(&edited, &field.name()).await;
        }
    }
}

impl Stage {
    /// Takes an object away as the loss of its cluster would, and returns what Velero keeps of it.
    /// Whatever it owned stays, with no owner.
    pub async fn lose(&self, kind: &'static Kind, name: &str) -> Value {
        let object = self.kube.get(kind, name).await.expect("the object");
        let pause =
            json!({"metadata": {"annotations": {format!("{}/reconcile", kind.group): "paused"}}});
        self.kube.patch(kind, name, pause).await;
        self.kube.until(kind, name, |it| it.reason() == "Paused").await;
        let owned = kind.owns.iter().map(|it| self.kube.path(model::kind(it), ""));
        for collection in owned.chain([self.kube.secrets()]) {
            for item in self.kube.items(&collection).await {
                if item["metadata"]["ownerReferences"][0]["uid"] == object["metadata"]["uid"] {
                    let path = format!("{collection}/{}", text(&item["metadata"]["name"]));
                    self.kube
                        .send("PATCH", &path, json!({"metadata": {"ownerReferences": null}}))
                        .await
                        .ok();
                }
            }
        }
        self.kube.delete(kind, name).await;
        let unguarded = json!({"metadata": {"finalizers": null}});
        self.kube.send("PATCH", &self.kube.path(kind, name), unguarded).await;
        self.kube.gone(kind, name).await;

        let kept = ["name", "labels", "annotations", "finalizers"];
        let metadata: Value =
            kept.map(|key| (key, object["metadata"][key].clone())).into_iter().collect();
        json!({"kind": object["kind"], "metadata": metadata, "spec": object["spec"]})
    }

    /// Plans the `edited` manifest of a settled object, applies it, and compares the two.
    pub async fn assert_sends_as_planned(&self, edited: &Value, field: &str) {
        let (kind, name) = (model::kind(&text(&edited["kind"])), text(&edited["metadata"]["name"]));
        let (before, plan) = (self.writes().len(), self.plan(std::slice::from_ref(edited)).await);
        assert_eq!(plan.status, 1, "the plan of an edit of {field} is {}", plan.stdout);
        let forecast = plan.stdout.parse::<Value>().expect("JSON")["objects"][0].take();
        assert_eq!(forecast["changes"][0]["field"], field, "{forecast}");

        let mut object = self.kube.get(kind, &name).await.expect("the object").0;
        object["spec"] = edited["spec"].clone();
        self.kube.send("PUT", &self.kube.path(kind, &name), object).await.ok();
        self.settled(&kind.name, &name).await;
        // A busy resource refuses a write, which is then sent again.
        let mut sent = self.writes().split_off(before);
        sent.retain(|call| call.served != Some(409));
        let planned = forecast["requests"].as_array().expect("requests");
        let is_as_planned = |(call, planned): (&Call, &Value)| {
            let path = text(&planned["path"]);
            planned["method"] == call.method.as_str()
                && call.path.ends_with(path.split('?').next().unwrap_or_default())
                && is_shown_as(&call.body, &planned["body"])
        };
        assert!(
            sent.len() == planned.len() && sent.iter().zip(planned).all(is_as_planned),
            "it planned {}, and sent {:?}",
            forecast["requests"],
            Vec::from_iter(sent.iter().map(describe)),
        );
    }
}

fn is_shown_as(sent: &Value, shown: &Value) -> bool {
    match (sent, shown) {
        (Value::Object(sent), Value::Object(shown)) => {
            let agrees = |(key, it)| shown.get(key).is_some_and(|shown| is_shown_as(it, shown));
            sent.len() == shown.len() && sent.iter().all(agrees)
        }
        _ => sent == shown || shown == "[hidden]",
    }
}
