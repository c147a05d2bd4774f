//! A secret reaches the server, and shows in no object, no event and no log of the manager's.

use std::collections::BTreeMap;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use orc_faults::eventually_within;
use serde_json::{Value, json};

use crate::model::{self, Source, text};
use crate::remote::Remote;
use crate::stage::patience;
use crate::subject::Subject;
use crate::{Findings, knowledge, setting};

/// A shorter part of a secret may be a word that anything has.
const SHORTEST: usize = 16;

/// Each secret, with what to call it.
type Secrets = BTreeMap<String, String>;

pub async fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let (stage, kind) = (subject.stage, subject.kind);
    let (mut secrets, mut shown) = (Secrets::new(), Vec::new());
    // The server makes up what a minimal spec leaves out.
    for spec in [kind.minimal.clone(), subject.full()] {
        subject.create(&spec).await.expect("an object");
        learn(subject, &mut secrets).await;
        rotate(subject, &mut secrets).await;
        shown.push(subject.get().await.expect("the object").0);
        shown.push(imported(subject).await);
    }
    subject.remove().await;
    for manifest in kind.manifests.iter().filter(|it| it["kind"] != "Secret") {
        let objects = stage.kube.list(model::kind(&text(&manifest["kind"]))).await;
        shown.extend(objects.into_iter().map(|it| it.0));
    }
    for call in stage.proxy.calls("*", "") {
        for header in ["authorization", "x-api-key", "x-auth-token"] {
            let value = call.headers.get(header).and_then(|it| it.to_str().ok());
            secrets.extend(value.map(|it| (it.to_owned(), format!("the header {header}"))));
        }
    }
    let password = stage.server.as_ref().and_then(|server| server.keys.get("password"));
    secrets.extend(password.map(|it| (it.clone(), "the login's password".to_owned())));

    let places = [
        ("an object", json!(shown).to_string()),
        ("an event", json!(stage.kube.events().await).to_string()),
        ("the manager's log", fs::read_to_string(setting("ORC_MANAGER_LOG")).expect("a log")),
    ];
    stage.note(&format!("looking for {:?}", Vec::from_iter(secrets.values())));
    for (secret, name) in &secrets {
        let longest = secret.split_whitespace().max_by_key(|word| word.len());
        let part = longest.filter(|word| word.len() >= SHORTEST).unwrap_or(secret);
        let spellings = [part.to_owned(), BASE64_STANDARD.encode(secret)];
        let leaks = places.iter().filter(|(_, all)| spellings.iter().any(|it| all.contains(it)));
        findings.extend(leaks.map(|(place, _)| format!("{name} shows in {place}")));
    }
    findings.sort();
    findings.dedup();
}

/// Notes the secrets that the server holds in the resource.
async fn learn(subject: &Subject<'_>, secrets: &mut Secrets) {
    let resource = Remote::of(subject).read().await;
    for field in &knowledge::neighbours(&subject.kind.name).secrets {
        let secret = resource[field].as_str().filter(|it| !it.is_empty());
        let secret = secret.unwrap_or_else(|| panic!("the server shows no {field} to look for"));
        secrets.insert(secret.to_owned(), format!("the server's {field}"));
    }
    for manifest in subject.kind.manifests.iter().filter(|it| it["kind"] == "Secret") {
        for (key, value) in manifest["stringData"].as_object().into_iter().flatten() {
            secrets.insert(text(value), format!("a Secret's {key}"));
        }
    }
}

/// Where the server shows a secret that the spec names, it has to hold the Secret's value, also a new one.
async fn rotate(subject: &Subject<'_>, secrets: &mut Secrets) {
    let (kube, known) = (&subject.stage.kube, &knowledge::neighbours(&subject.kind.name).secrets);
    let fields = subject.kind.fields.iter().filter(|field| field.source == Source::Secret);
    for field in fields.filter(|field| known.contains(&field.wire)) {
        let Some(name) = subject.stored().pointer(&field.pointer()).map(text) else { continue };
        let manifest = subject.kind.manifests.iter().find(|it| it["metadata"]["name"] == *name);
        let data = manifest.and_then(|it| it["stringData"].as_object()?.iter().next());
        let (key, first) = data.expect("the Secret that the spec names");
        let second = BASE64_STANDARD.encode(format!("another {}", field.wire));
        secrets.insert(second.clone(), format!("a Secret's new {key}"));
        let values = [first.clone(), second.into(), first.clone()];
        for value in &values[..if field.route.is_some() { 3 } else { 1 }] {
            kube.put_secret(&name, json!({key: value})).await;
            let is_held = async || match Remote::of(subject).read().await[&field.wire] == *value {
                true => Ok(()),
                false => Err("it holds another".to_owned()),
            };
            eventually_within(patience(), &format!("the server to hold the {key}"), is_held).await;
        }
    }
}

/// An object that has imported the subject's resource, and has been deleted again.
async fn imported(subject: &Subject<'_>) -> Value {
    let (stage, kind) = (subject.stage, subject.kind);
    let name = format!("{}-import", subject.name());
    let (names, stored) = (subject.names(), subject.stored());
    let import = match subject.import_schema["properties"].get("id") {
        Some(_) => json!({"id": names.fill("{id}")}),
        None => {
            let fields = subject.import_schema["properties"]["filter"]["properties"].as_object();
            // A name that defaults to the object's is only in the status.
            let object = subject.get().await.expect("the object");
            let value = |key: &String| stored.get(key).or(object["status"]["resource"].get(key));
            let given = |key: &String| match (key.as_str(), value(key)) {
                ("id", _) => Some((key.clone(), names.fill("{id}").into())),
                (_, value) => Some((key.clone(), value?.clone())),
            };
            json!({"filter": fields.into_iter().flat_map(|it| it.keys()).filter_map(given).collect::<Value>()})
        }
    };
    stage.kube.import(kind, &name, import).await;
    let object = stage.settled(&kind.name, &name).await;
    stage.kube.delete(kind, &name).await;
    stage.kube.gone(kind, &name).await;
    object.0
}
