//! What a stranger adds to a resource outlives an edit, a resync and a delete of its object.

use orc_faults::eventually_within;
use serde_json::Value;

use crate::knowledge::{self, Step};
use crate::meaning::sorted;
use crate::model::{Field, Route, Source, put};
use crate::remote::Remote;
use crate::stage::patience;
use crate::stranger::perform;
use crate::subject::{Subject, is_refused};
use crate::{Findings, attempt};

const UUID_LENGTH: usize = 36;

pub async fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let ended = attempt(check_fields(subject, findings)).await;
    findings.extend(ended.err());
    subject.stage.tidy().await;
    // One object for each child, since a delete that one holds back says nothing of the others.
    for (child, steps) in &knowledge::neighbours(&subject.kind.name).children {
        if let Err(finding) = attempt(check_child(subject, child, steps)).await.flatten() {
            findings.push(format!("a stranger's {child}: {finding}"));
        }
        subject.stage.tidy().await;
        subject.remove().await;
    }
}

async fn check_fields(subject: &Subject<'_>, findings: &mut Findings) {
    let kind = subject.kind;
    subject.create(&kind.minimal).await.expect("an object with a minimal spec");
    let (stated, remote) = (subject.stored(), Remote::of(subject));
    let is_open = |field: &&Field| {
        let is_plain = matches!(field.source, Source::Literal | Source::Reference);
        is_plain && field.route.is_some() && stated.pointer(&field.pointer()).is_none()
    };
    let known = kind.fields.iter().filter(|field| !field.schema(&subject.schema).is_null());
    let (mut planted, mut left) = (Vec::new(), known.filter(is_open).collect::<Vec<_>>());
    // A server may take one field only once it has another.
    for _ in 0..2 {
        for field in std::mem::take(&mut left) {
            if plant(subject, &remote, field).await { &mut planted } else { &mut left }.push(field);
        }
    }
    for field in left {
        let is_scalar =
            !["array", "object"].map(Value::from).contains(&field.schema(&subject.schema)["type"]);
        if is_scalar || knowledge::neighbours(&kind.name).closed.contains_key(&field.name()) {
            subject.stage.note(&format!("not tried: a stranger's {}", field.name()));
        } else {
            findings.push(format!(
                "{}: no stranger could add to it; see neighbours.yaml",
                field.name()
            ));
        }
    }

    let theirs = remote.read().await;
    let mut compare = async |occasion: &str| {
        let now = remote.read().await;
        planted.retain(|field| {
            let [theirs, now] =
                [&theirs, &now].map(|it| sorted(&field.read(it).unwrap_or_default()));
            if theirs != now {
                findings.push(format!(
                    "{}: {occasion} turned a stranger's {theirs} into {now}",
                    field.name()
                ));
            }
            theirs == now
        });
    };
    let edited = subject.edit(&edited(subject, kind.minimal.clone())).await;
    compare("an edit").await;
    edited.expect("an edit beside a stranger's fields");
    subject.resync(1).await;
    compare("a resync").await;
}

/// `spec` under another name, if the name can change. Any edit causes a whole pass.
fn edited(subject: &Subject<'_>, mut spec: Value) -> Value {
    for name in
        subject.kind.fields.iter().filter(|it| it.source == Source::Name && it.route.is_some())
    {
        put(&mut spec, &name.pointer(), name.values.last().cloned());
    }
    spec
}

/// Sets a field from outside. False if the cloud then shows no change.
async fn plant(subject: &Subject<'_>, remote: &Remote<'_>, field: &Field) -> bool {
    let (kind, before) = (subject.kind, sorted(&remote.shown(field).await));
    if let Some(steps) = knowledge::neighbours(&kind.name).adds.get(&field.name()) {
        perform(subject.stage, &kind.collection.client, steps, subject.names()).await;
        let is_shown = async || {
            let now = sorted(&remote.shown(field).await);
            if now == before { Err(now.to_string()) } else { Ok(true) }
        };
        return eventually_within(patience(), &format!("a stranger's {}", field.name()), is_shown)
            .await;
    }
    if !matches!(field.route, Some(Route::Body | Route::Tags)) {
        return false;
    }
    for value in field.values.iter().chain(knowledge::examples(&kind.name, &field.name())) {
        let value = field.to_wire(value, &subject.family);
        // A reference whose target the family lacks.
        if value.is_null() {
            continue;
        }
        remote.write(field, value).await;
        if sorted(&remote.shown(field).await) != before {
            return true;
        }
    }
    false
}

async fn check_child(subject: &Subject<'_>, name: &str, steps: &[Step]) -> Result<(), String> {
    let (stage, kind) = (subject.stage, subject.kind);
    stage.note(&format!("a stranger's {name}"));
    let mut spec = kind.minimal.clone();
    for (field, value) in &knowledge::neighbours(&kind.name).spec {
        spec[field] = value.clone();
    }
    subject.create(&spec).await.expect("an object with a minimal spec");
    let (names, remote) = (subject.names(), Remote::of(subject));
    perform(stage, &kind.collection.client, steps, names.clone()).await;
    let child = stage.litter.borrow().last().cloned().expect("a step that makes the child");
    // A child that is cut loose, as a floating IP from its port, has not been spared.
    let is_tied = child.read(stage).await.is_some_and(|it| it.contains(&remote.id()));
    let is_spared =
        async || child.read(stage).await.is_some_and(|it| !is_tied || it.contains(&remote.id()));

    for (field, value) in &knowledge::neighbours(&kind.name).edit {
        spec[field] = value.clone();
    }
    subject
        .edit(&edited(subject, spec))
        .await
        .expect(&format!("an edit beside a stranger's {name}"));
    if !is_spared().await {
        return Err("an edit took it".to_owned());
    }
    if let Some(reason) = knowledge::neighbours(&kind.name).taken.get(name) {
        stage.note(&format!("it goes with the resource: {reason}"));
        subject.remove().await;
        return Ok(());
    }

    let mark = stage.writes().len();
    stage.kube.delete(kind, &subject.name()).await;
    let has_answered = async || match subject.get().await {
        Some(object)
            if !object.reason().contains("Error") && !object.reason().contains("Invalid") =>
        {
            let is_refused = stage.writes()[mark..].iter().any(is_refused);
            if is_refused && !object.message().is_empty() {
                Ok(Some(object))
            } else {
                Err(object.message().to_owned())
            }
        }
        other => Ok(other),
    };
    let held = eventually_within(
        patience(),
        &format!("a delete beside a stranger's {name}"),
        has_answered,
    )
    .await;
    if !is_spared().await {
        return Err("the delete took it".to_owned());
    }
    let (Some(object), Some(_)) = (held, remote.try_read().await) else {
        return Err("the delete did not wait for it".to_owned());
    };
    let is_named = |name: &String| !name.is_empty() && object.message().contains(name);
    // A child may be named by another parent that it is listed under.
    let parents = child.item.split('/').filter(|it| it.len() >= UUID_LENGTH && *it != remote.id());
    let mut its_names = vec![child.id.clone(), names.fill("{stranger}")];
    its_names.extend(parents.map(str::to_owned).chain(child.shows.clone()));
    let is_explained =
        stage.writes()[mark..].iter().any(is_refused) || its_names.iter().any(is_named);
    stage.note(&format!("  held: {}", object.message()));

    stage.tidy().await;
    subject.remove().await;
    if remote.try_read().await.is_some() {
        return Err("once it was removed the object went, but its resource stayed".to_owned());
    }
    is_explained
        .then_some(())
        .ok_or_else(|| format!("the condition does not name it: {}", object.message()))
}
