//! The object that a kind's checks make again and again, among the objects that it depends on.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Instant;

use orc_faults::{Call, Object, eventually_within, secs};
use serde_json::{Value, json};

use crate::model::{Family, Kind, text};
use crate::stage::{Stage, patience};
use crate::stranger::Names;

/// This many accepted copies of one write are taken for writes without end.
const ENDLESS: usize = 7;
/// The seconds for which an error that no refusal explains has to last.
const LASTING: u32 = 10;

pub struct Subject<'a> {
    pub stage: &'a Stage,
    pub kind: &'static Kind,
    pub family: Family,
    /// The installed CRD's schema of `spec.resource`.
    pub schema: Value,
    /// That of `spec.import`.
    pub import_schema: Value,
    /// The object as it was last seen.
    seen: RefCell<Value>,
    edits: Cell<u32>,
}

/// Where an object came to rest, and what the manager wrote to the cloud on the way.
pub struct Outcome {
    pub end: End,
    pub writes: Vec<Call>,
}

pub enum End {
    Settled,
    /// With the condition that says why not.
    Unsettled(Object),
    /// With the write that repeats.
    Endless(String),
    /// The API server refused the spec, with this message.
    Invalid(String),
}

impl<'a> Subject<'a> {
    /// Makes all that the kind's object depends on.
    pub async fn prepare(stage: &'a Stage, kind: &'static Kind) -> Self {
        let (_, others) = kind.manifests.split_last().expect("a manifest");
        for manifest in others {
            stage.apply(manifest).await.ok();
        }
        let mut family = Family::new();
        for manifest in others.iter().filter(|it| it["kind"] != "Secret") {
            let name = text(&manifest["metadata"]["name"]);
            let object = stage.settled(&text(&manifest["kind"]), &name).await;
            family.insert(name, object["status"].clone());
        }
        let crds = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
        let path = format!("{crds}/{}.{}", kind.plural, kind.group);
        let crd = stage.kube.send("GET", &path, Value::Null).await.ok();
        let spec = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
        let schema = spec["properties"].get("resource").unwrap_or(spec).clone();
        let import_schema = spec["properties"]["import"].clone();
        Self {
            stage,
            kind,
            family,
            schema,
            import_schema,
            seen: RefCell::default(),
            edits: Cell::new(0),
        }
    }

    fn template(&self) -> &'static Value {
        self.kind.manifests.last().expect("a manifest")
    }

    pub fn name(&self) -> String {
        text(&self.template()["metadata"]["name"])
    }

    /// Where the object has its resource's fields.
    fn place(&self) -> &'static str {
        if self.template()["spec"].get("resource").is_some() { "/spec/resource" } else { "/spec" }
    }

    /// Every field that has an example, and that the installed CRD knows.
    pub fn full(&self) -> Value {
        let fields = self.template().pointer(self.place()).and_then(Value::as_object);
        let known = fields
            .into_iter()
            .flatten()
            .filter(|(key, _)| self.schema["properties"].get(key).is_some());
        known.map(|(key, value)| (key, value.clone())).collect()
    }

    pub fn is_admin(&self) -> bool {
        let names_admin =
            |it: &Value| it["spec"]["cloudCredentialsRef"]["cloudName"] == "openstack-admin";
        self.kind.manifests.iter().any(names_admin)
    }

    /// Those of its object, or of the one that lends them.
    pub fn credentials(&self) -> &'static Value {
        let manifests = self.kind.manifests.iter().rev();
        let mut all = manifests.filter_map(|it| it["spec"].get("cloudCredentialsRef"));
        all.next().expect("credentials")
    }

    /// The fields as the API server last had them, with the CRD's defaults.
    pub fn stored(&self) -> Value {
        self.seen.borrow().pointer(self.place()).cloned().unwrap_or_default()
    }

    /// The resource's ID, its parents', its status's fields, and the IDs of the family by the ends of their names.
    pub fn names(&self) -> Names {
        let (mut names, seen) = (Names::default(), self.seen.borrow());
        let prefix = format!("{}-", self.name());
        for (name, status) in &self.family {
            names.set(name.trim_start_matches(&prefix), text(&status["id"]));
        }
        for (key, value) in seen["status"]["resource"].as_object().into_iter().flatten() {
            names.set(&format!("status.{key}"), text(value));
        }
        for (key, value) in seen["status"]["parentIDs"].as_object().into_iter().flatten() {
            names.set(key, text(value));
        }
        names.set("id", text(&seen["status"]["id"]));
        names.set("stranger", format!("stranger-of-{}", self.kind.name.to_lowercase()));
        names.set("our-project", &self.stage.member.project_id);
        names.set("our-user", &self.stage.member.user_id);
        names
    }

    pub fn has_resource(&self) -> bool {
        self.seen.borrow()["status"]["id"].is_string()
    }

    fn manifest(&self, fields: &Value) -> Value {
        let mut manifest = self.template().clone();
        *manifest.pointer_mut(self.place()).expect("a spec") = fields.clone();
        manifest
    }

    /// Why the CRD refuses a new object with these fields, if it does.
    pub async fn refusal(&self, fields: &Value) -> Option<String> {
        let mut manifest = self.manifest(fields);
        manifest["metadata"]["name"] = "dry-run".into();
        let reply = self.stage.dry_run(&manifest).await;
        let message = text(&reply.body["message"]);
        let cause = message.split_once("is invalid: ").map_or(message.as_str(), |(_, cause)| cause);
        (reply.status >= 300).then(|| cause.to_owned())
    }

    pub async fn get(&self) -> Option<Object> {
        let object = self.stage.kube.get(self.kind, &self.name()).await?;
        self.seen.replace(object.0.clone());
        Some(object)
    }

    /// Replaces any earlier object by a new one with these fields.
    pub async fn create(&self, fields: &Value) -> Outcome {
        self.remove().await;
        self.stage.note(&format!("create {fields}"));
        let mark = self.stage.writes().len();
        let reply = self.stage.apply(&self.manifest(fields)).await;
        self.follow(mark, (reply.status >= 300).then(|| text(&reply.body["message"]))).await
    }

    /// Gives the object exactly these fields. That causes a pass even if it has them already.
    pub async fn edit(&self, fields: &Value) -> Outcome {
        self.edits.set(self.edits.get() + 1);
        let mut patch = json!({"spec": {"resource": {}}});
        *patch.pointer_mut(self.place()).expect("a spec") = merge_patch(&self.stored(), fields);
        patch["spec"]["resyncPeriod"] = format!("{}h", self.edits.get()).into();
        self.stage.note(&format!("edit {}", patch["spec"]));
        let (mark, kube) = (self.stage.writes().len(), &self.stage.kube);
        let reply = kube.send("PATCH", &kube.path(self.kind, &self.name()), patch).await;
        self.follow(mark, (reply.status >= 300).then(|| text(&reply.body["message"]))).await
    }

    /// Has the object resync every second from now on, and waits for `count` resyncs.
    pub async fn resync(&self, count: usize) {
        let patch = json!({"spec": {"resyncPeriod": "1s"}});
        self.stage.kube.patch(self.kind, &self.name(), patch).await;
        let mut times = BTreeSet::new();
        let check = async || {
            let object = self.get().await.expect("the object");
            times.extend(object.is_settled().then(|| text(&object["status"]["lastSyncTime"])));
            if times.len() > count { Ok(()) } else { Err(object.message().to_owned()) }
        };
        eventually_within(patience(), "it to resync", check).await;
    }

    async fn follow(&self, mark: usize, refusal: Option<String>) -> Outcome {
        if let Some(message) = refusal {
            return Outcome { end: End::Invalid(message), writes: Vec::new() };
        }
        let (start, mut failing) = (Instant::now(), None);
        loop {
            tokio::time::sleep((start.elapsed() / 6).clamp(secs(0.15), secs(1))).await;
            let object = self.get().await.expect("the object");
            let writes = self.stage.writes().split_off(mark);
            failing =
                (object.reason() == "TransientError").then(|| failing.unwrap_or_else(Instant::now));
            let is_refused =
                writes.last().is_some_and(|it| is_refused(it) && it.served != Some(409));
            let has_failed =
                failing.is_some_and(|since| is_refused || since.elapsed() > secs(LASTING));
            let has_stopped = object.condition("Progressing")["status"] == "False";
            let end = match repeated(&writes) {
                _ if object.is_settled() => End::Settled,
                Some(write) => End::Endless(write),
                None if has_failed || has_stopped || start.elapsed() > patience() => {
                    End::Unsettled(object)
                }
                None => continue,
            };
            let outcome = Outcome { end, writes };
            self.stage.note(&format!("  {outcome}, after {} writes", outcome.writes.len()));
            return outcome;
        }
    }

    /// Deletes the object, if there is one, and waits until it has gone.
    pub async fn remove(&self) {
        let kube = &self.stage.kube;
        if kube.send("DELETE", &kube.path(self.kind, &self.name()), Value::Null).await.status == 404
        {
            return;
        }
        let is_owned =
            |it: &Value| it["metadata"]["ownerReferences"][0]["name"] == self.name().as_str();
        let check = async || match self.get().await {
            Some(object) => Err(object.message().to_owned()),
            // The garbage collector may take half a minute to learn of a new CRD.
            None if kube.items(&kube.secrets()).await.iter().any(is_owned) => {
                Err("its output Secret is still there".to_owned())
            }
            None => Ok(()),
        };
        eventually_within(patience(), "the object to go", check).await;
    }
}

impl Outcome {
    pub fn is_settled(&self) -> bool {
        matches!(self.end, End::Settled)
    }

    /// Panics unless the object settled.
    #[track_caller]
    pub fn expect(self, what: &str) -> Self {
        assert!(self.is_settled(), "{what}: {self}");
        self
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.end {
            End::Settled => write!(f, "Success"),
            End::Unsettled(object) => write!(f, "{}: {}", object.reason(), object.message()),
            End::Endless(write) => write!(f, "writes without end: {write}"),
            End::Invalid(message) => write!(f, "the API server refuses it: {message}"),
        }
    }
}

pub fn is_refused(call: &Call) -> bool {
    call.served.is_some_and(|status| status >= 400)
}

pub fn describe(call: &Call) -> String {
    format!("{} {} {}", call.method, call.path, call.body)
}

fn repeated(writes: &[Call]) -> Option<String> {
    let accepted: Vec<_> = writes.iter().filter(|it| !is_refused(it)).map(describe).collect();
    accepted
        .iter()
        .find(|write| accepted.iter().filter(|it| it == write).count() >= ENDLESS)
        .cloned()
}

/// The merge patch that turns `old` into `new`.
fn merge_patch(old: &Value, new: &Value) -> Value {
    let (Some(old), Some(new)) = (old.as_object(), new.as_object()) else { return new.clone() };
    let removed = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key, Value::Null));
    let changed = new.iter().filter(|(key, value)| old.get(*key) != Some(value));
    let changed =
        changed.map(|(key, value)| (key, merge_patch(old.get(key).unwrap_or(&Value::Null), value)));
    removed.chain(changed).collect()
}
