//! A settled object rests, and drift is undone.

use orc_faults::eventually_within;
use serde_json::{Value, json};

use crate::knowledge;
use crate::meaning::sorted;
use crate::model::Route;
use crate::remote::Remote;
use crate::stage::patience;
use crate::stranger::perform;
use crate::subject::{Subject, describe};

const RESYNCS: usize = 3;

pub async fn check(subject: &Subject<'_>) {
    let (stage, kind) = (subject.stage, subject.kind);
    subject.create(&subject.full()).await.expect("an object with every field");
    let at_rest = stage.writes().len();
    subject.resync(RESYNCS).await;
    if let Some(write) = stage.writes().get(at_rest) {
        panic!("it wrote in {RESYNCS} resyncs: {}", describe(write));
    }

    let before = drifting(subject).await.expect("the cloud has the resource");
    if let Some(reason) = &knowledge::neighbours(&kind.name).once {
        return stage.note(&format!("not tried: drift. {reason}"));
    }
    let remote = Remote::of(subject);
    if kind.update.is_null() {
        remote.delete().await.ok();
    } else {
        remote.update(kind.update.clone()).await.ok();
        for tags in kind.fields.iter().filter(|field| field.route == Some(Route::Tags)) {
            remote.write(tags, json!(["drifted"])).await.expect("a call for tags").ok();
        }
    }
    for steps in knowledge::neighbours(&kind.name).drifts.values() {
        perform(stage, &kind.collection.client, steps, subject.names()).await;
    }
    let is_mended = async || {
        let object = subject.get().await.expect("the object");
        if !object.is_settled() || stage.writes().len() == at_rest {
            return Err(object.message().to_owned());
        }
        match drifting(subject).await {
            Some(now) if now == before => Ok(()),
            now => Err(format!("the cloud has {}, not {before}", now.unwrap_or_default())),
        }
    };
    eventually_within(patience(), "the drift to be undone", is_mended).await;
}

/// The fields that the drift changes, as the cloud has them. `None` if the resource is not there.
async fn drifting(subject: &Subject<'_>) -> Option<Value> {
    let (kind, resource) = (subject.kind, Remote::of(subject).try_read().await?);
    let update = kind.request_key().map_or(&kind.update, |key| &kind.update[key]);
    let is_changed = |name: &String| match update.as_array() {
        Some(patch) => patch.iter().any(|change| change["path"] == format!("/{name}")),
        None => update.get(name).is_some(),
    };
    let changed = kind.fields.iter().filter(|field| {
        field.update_wire.as_ref().is_some_and(is_changed)
            || field.route == Some(Route::Tags)
            || knowledge::neighbours(&kind.name).drifts.contains_key(&field.name())
    });
    Some(
        changed
            .map(|field| (field.name(), sorted(&field.read(&resource).unwrap_or_default())))
            .collect(),
    )
}
