//! The ConfigMap that `spec.publish` names.
//!
//! Its name is in the status before it is made, so it can be removed whatever the spec then says.

mod data;

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use serde_json::json;

use super::ledger::Ledger;
use super::{Desired, Findings, Pass, crd, report};
use crate::cluster::{ClusterError, Key, Record};
use crate::engine::Mode;
use crate::error::{Error, Poll, Result};
use crate::kind::{Envelope, KindName};
use crate::object::{Condition, ConditionStatus};

/// The annotation that names the publisher, since a restore drops owners.
const PUBLISHER: &str = "published-by";

/// The ConfigMap as it was last seen or written.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Published {
    key: Key,
    version: Option<u64>,
    data: BTreeMap<String, String>,
}

/// Makes the ConfigMap show the draft. It first appears once the resource is Available, so that a
/// pod which needs it waits for that, and it goes when the object has no resource.
pub(super) async fn keep(
    pass: Pass<'_>,
    desired: &Desired,
    ledger: &mut Ledger<'_>,
    findings: &mut Findings,
    last: &mut Option<Published>,
) -> Result<()> {
    let status = &mut ledger.draft;
    let wanted = desired.publish.as_ref().map(|it| &it.config_map_name);
    let (wanted, former) = (
        wanted.filter(|_| status.core.id.is_some()),
        status.added.published.clone(),
    );
    if pass.mode == Mode::Plan {
        return Ok(());
    }
    if let Some(name) = former.as_ref().filter(|it| Some(*it) != wanted) {
        let key = pass.key.sibling(KindName::CONFIG_MAP, name);
        remove(pass, &key).await.map_err(|it| failure(&key, it))?;
        (status.added.published, *last) = (None, None);
    }
    let was_available = || {
        let available = status.core.condition(Condition::AVAILABLE);
        available.is_some_and(|it| it.status == ConditionStatus::True)
    };
    let is_due = former.is_some() || findings.available.unwrap_or_else(was_available);
    let Some(name) = wanted.filter(|_| is_due) else {
        return Ok(());
    };
    if status.added.published.is_none() {
        crd::require(pass, "publishedConfigMap", json!(name), "spec.publish").await?;
        status.added.published = Some(name.clone());
        report::store(pass, ledger, findings).await?;
    }

    let _ = pass.engine.config_maps_wanted.set(());
    let (status, key) = (
        &ledger.draft.core,
        pass.key.sibling(KindName::CONFIG_MAP, name),
    );
    let id = status.id.as_deref();
    let id = id.filter(|_| pass.controller.envelope == Envelope::Standard);
    let mut now = Published {
        version: pass.engine.secret_version(&key),
        data: data::of(id, status.resource.as_ref()),
        key,
    };
    if last.as_ref() != Some(&now) {
        now.version = Some(put(pass, &now.key, &now.data).await?.version());
        *last = Some(now);
    }
    Ok(())
}

/// Each write is refused unless the ConfigMap is still as it was read, so a stranger's is safe.
async fn put(pass: Pass<'_>, key: &Key, data: &BTreeMap<String, String>) -> Result<Record> {
    let cluster = &pass.engine.cluster;
    let found = cluster
        .config_map(key)
        .await
        .map_err(|it| failure(key, it))?;
    if found.as_ref().is_some_and(|it| !is_ours(pass, it)) {
        return Err(Error::transient(format!(
            "{key} exists and does not belong to this object, so it is not overwritten"
        )));
    }
    let mut map = found.clone().unwrap_or_default();
    map.metadata.name = Some(key.name.to_string());
    map.data = Some(data.clone()).filter(|it| !it.is_empty());
    map.binary_data = None;
    let annotations = map.metadata.annotations.get_or_insert_default();
    annotations.insert(pass.key.kind.annotation(PUBLISHER), pass.key.to_string());
    let owner = pass.key.kind.owner(&pass.object.metadata);
    let owners = map.metadata.owner_references.get_or_insert_default();
    if !owners.contains(&owner) {
        owners.retain(|it| !is_namesake(pass, it));
        owners.push(owner);
    }
    if found.as_ref() == Some(&map) {
        return Ok(Record::of_metadata(map.metadata));
    }
    let written = cluster.put_config_map(key, map).await;
    written.map_err(|it| failure(key, it))
}

async fn remove(pass: Pass<'_>, key: &Key) -> Result<(), ClusterError> {
    let cluster = &pass.engine.cluster;
    match cluster
        .config_map(key)
        .await?
        .filter(|it| is_ours(pass, it))
    {
        Some(map) => {
            cluster
                .delete(key, &Record::of_metadata(map.metadata))
                .await
        }
        None => Ok(()),
    }
}

/// Whether this object owns it, or one of its name made it and nothing else has claimed it since.
fn is_ours(pass: Pass<'_>, map: &ConfigMap) -> bool {
    let mut owners = map.metadata.owner_references.iter().flatten();
    let publisher = pass.key.kind.annotation_in(&map.metadata, PUBLISHER);
    let is_owner = |it: &OwnerReference| pass.object.metadata.uid.as_ref() == Some(&it.uid);
    publisher == Some(&pass.key.to_string())
        && (owners.clone().any(is_owner) || owners.all(|it| is_namesake(pass, it)))
}

fn is_namesake(pass: Pass<'_>, owner: &OwnerReference) -> bool {
    owner.kind == pass.key.kind.kind && *owner.name == *pass.key.name
}

fn failure(key: &Key, error: ClusterError) -> Error {
    let remedy = match &error {
        ClusterError::Conflict | ClusterError::NotFound => {
            return Error::waiting(format!("{key} has changed meanwhile"), Poll::Now);
        }
        ClusterError::Other(message) if message.contains("is forbidden: User") => {
            ". Apply the role that was generated with this manager"
        }
        ClusterError::Other(_) | ClusterError::Rejected(_) => "",
    };
    Error::transient(format!("spec.publish cannot keep {key}: {error}{remedy}"))
}
