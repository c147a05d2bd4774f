//! Compares the cloud and the cluster with what the script asked for.

use std::collections::{BTreeMap, BTreeSet};

use orc_faults::Kind::{self, *};
use orc_faults::{Object, World};
use serde_json::Value;

use crate::chain::{Planted, Source, Wish};

const KINDS: [Kind; 8] =
    [Network, Subnet, Port, LoadBalancer, Listener, Pool, Member, HealthMonitor];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// An object is missing, or has not settled.
    Unsettled,
    /// An object's resource is missing, differs from its spec, or is not its own.
    WrongResource,
    /// A living object has a second resource.
    Duplicate,
    /// A resource has outlived its object.
    Leak,
    StuckFinalizer,
    TouchedLookalike,
}

impl Flaw {
    pub const ALL: [Self; 6] = [
        Self::Unsettled,
        Self::WrongResource,
        Self::Duplicate,
        Self::Leak,
        Self::StuckFinalizer,
        Self::TouchedLookalike,
    ];
}

pub type Findings = BTreeSet<(Flaw, String)>;

pub async fn judge(w: &World, wishes: &[&Wish], planted: &[Planted]) -> Findings {
    let mut findings = Findings::new();
    for kind in KINDS {
        let objects = w.kube.list(kind).await;
        let mut unclaimed = resources(w, kind).await;
        for Planted { resource, .. } in planted.iter().filter(|it| it.kind == kind) {
            unclaimed.remove(&id(resource));
        }
        for wish in wishes.iter().filter(|wish| wish.kind == kind) {
            let object = objects.iter().find(|object| object.name() == wish.name);
            let finding = judge_object(wish, object, &mut unclaimed);
            findings
                .extend(finding.map(|(flaw, detail)| (flaw, format!("{}: {detail}", wish.name))));
        }
        for (id, resource) in unclaimed {
            let wanted = wishes.iter().any(|wish| !wish.deleted && wish.made(&resource));
            let flaw = if wanted { Flaw::Duplicate } else { Flaw::Leak };
            findings.insert((
                flaw,
                format!("{kind:?} {id} {} {}", resource["name"], resource["description"]),
            ));
        }
    }
    for Planted { kind, resource } in planted {
        let (id, mut calls) = (id(resource), w.cloud_proxy.calls("*", &id(resource)));
        calls.retain(|call| call.method != "GET");
        let now = w.cloud.get(*kind, &id).await;
        if now.as_ref() != Some(resource) || !calls.is_empty() {
            let detail = format!("{resource} is now {now:?}, after {} writes", calls.len());
            findings.insert((Flaw::TouchedLookalike, detail));
        }
    }
    findings
}

/// Takes the object's resource out of `unclaimed`, so that no other object can have it too.
fn judge_object(
    wish: &Wish,
    object: Option<&Object>,
    unclaimed: &mut BTreeMap<String, Value>,
) -> Option<(Flaw, String)> {
    let Some(object) = object else {
        return (!wish.deleted).then(|| (Flaw::Unsettled, "it has vanished".to_owned()));
    };
    let id = object["status"]["id"].as_str().unwrap_or_default();
    let resource = unclaimed.remove(id);
    if wish.deleted {
        let finalizers = &object["metadata"]["finalizers"];
        return Some((Flaw::StuckFinalizer, format!("{finalizers}: {}", object.message())));
    }
    if !object.is_settled() {
        return Some((Flaw::Unsettled, format!("{}: {}", object.reason(), object.message())));
    }
    let right = match &wish.source {
        Source::Imported(imported) => id == imported,
        Source::Managed(_) => resource.as_ref().is_some_and(|resource| {
            let wanted = wish.mutable_fields();
            let mut fields = wanted.as_object().into_iter().flatten();
            fields.all(|(field, value)| resource[field] == *value)
                && resource.get("provisioning_status").is_none_or(|status| status == "ACTIVE")
        }),
    };
    (!right)
        .then(|| (Flaw::WrongResource, format!("{id} after {} edits is {resource:?}", wish.edits)))
}

/// The project's resources by ID, apart from the ports that Octavia makes for itself.
async fn resources(w: &World, kind: Kind) -> BTreeMap<String, Value> {
    let mut all = Vec::new();
    if kind == Member {
        for pool in w.cloud.list(Pool).await {
            all.extend(w.cloud.members(&id(&pool)).await);
        }
    } else {
        all = w.cloud.list(kind).await;
    }
    all.retain(|it| !it["name"].as_str().is_some_and(|name| name.starts_with("octavia-lb-")));
    all.into_iter().map(|resource| (id(&resource), resource)).collect()
}

fn id(resource: &Value) -> String {
    resource["id"].as_str().expect("a resource's ID").to_owned()
}
