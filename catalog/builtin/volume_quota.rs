use std::collections::BTreeMap;

use orc_runtime::diff::Patch;
use orc_runtime::{Change, Context, Json, Method, Request, Result, Search, json};

use super::{types, wire};

/// What is limited for each type. Cinder's key for one is like `volumes_fast`.
const LIMITS: [&str; 3] = ["volumes", "snapshots", "gigabytes"];

const UNLIMITED: i32 = -1;

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    gathered(cx, cx.api().get(id).await?)
}

pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    let listed: Vec<Json> = cx.api().list(search).await?;
    listed.into_iter().map(|quota| gathered(cx, quota)).collect()
}

/// Sets the limits that the spec states, and gives those that it has dropped their defaults.
pub async fn sync_per_type(cx: &Context, spec: &types::VolumeQuotaResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let field = cx.field("perType");
    let desired = keyed(spec);
    let former = field.as_stated().map(|spec| keyed(&spec)).unwrap_or_default();
    if !field.is_ours() || (desired.is_empty() && former.is_empty()) {
        return Ok(Change::None);
    }
    let shown: Json = cx.api().get(&remote.id).await?;
    let mut wanted: BTreeMap<_, _> = desired.into_iter().map(|(key, limit)| (key, json!(limit))).collect();
    // A type that has been deleted has no limits to reset.
    let dropped = Vec::from_iter(former.into_keys().filter(|key| !wanted.contains_key(key) && shown.get(key).is_some()));
    if !dropped.is_empty() {
        let defaults = Request::new(Method::GET, format!("{}/defaults", cx.api().item_path(&remote.id)?));
        let defaults: Json = cx.api().call(defaults).await?.json()?;
        wanted.extend(dropped.into_iter().map(|key| (key.clone(), defaults["quota_set"].get(&key).cloned().unwrap_or(json!(UNLIMITED)))));
    }
    let actual: BTreeMap<_, _> = wanted.keys().map(|key| (key.clone(), shown[key].clone())).collect();
    let Patch::Set(mut changes) = field.value(wanted, &actual) else { return Ok(Change::None) };
    changes.retain(|key, limit| actual[key] != *limit);
    if changes.is_empty() {
        return Ok(Change::None);
    }
    cx.api().update(&remote.id, &changes).await?;
    Ok(Change::Sent)
}

/// The limits of a spec's types, by Cinder's keys.
fn keyed(spec: &types::VolumeQuotaResourceSpec) -> BTreeMap<String, i32> {
    let mut limits = BTreeMap::new();
    for entry in &spec.per_type {
        for (limit, value) in LIMITS.into_iter().zip([entry.volumes, entry.snapshots, entry.gigabytes]) {
            limits.extend(value.map(|value| (format!("{limit}_{}", entry.name), value)));
        }
    }
    limits
}

/// The `quota`, with an entry for each type that has a limit.
fn gathered(cx: &Context, mut quota: Json) -> Result<wire::Remote> {
    let mut types = BTreeMap::new();
    for (key, value) in quota.as_object().into_iter().flatten().filter(|(_, value)| **value != UNLIMITED) {
        if let Some((limit, name)) = key.split_once('_').filter(|(limit, _)| LIMITS.contains(limit)) {
            types.entry(name).or_insert_with(|| json!({ "name": name }))[limit] = value.clone();
        }
    }
    quota["per_type"] = types.into_values().collect();
    Ok(cx.api().as_read(quota)?)
}
