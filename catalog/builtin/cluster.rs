// The kind also works without this file.

use orc_runtime::{Context, Json, Method, Request, Result, Search};
use serde::Deserialize;

use super::wire;

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    with_own_workers(cx, cx.api().get(id).await?).await
}

pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    let mut clusters = Vec::new();
    for cluster in cx.api().list(search).await? {
        clusters.push(with_own_workers(cx, cluster).await?);
    }
    Ok(clusters)
}

/// Magnum answers before it has begun. A read that came first would have the update sent again.
pub async fn update(cx: &Context, remote: &wire::Remote, request: &wire::Update) -> Result<()> {
    cx.api().update(&remote.uuid, request).await?;
    let is_as_before = |now: wire::Remote| now.status == remote.status && now.updated_at == remote.updated_at;
    cx.api().reread_while(&remote.uuid, is_as_before).await;
    Ok(())
}

/// A reply counts the workers of every node group, but a request means only the default group's.
async fn with_own_workers(cx: &Context, mut cluster: wire::Remote) -> Result<wire::Remote> {
    let path = format!("{}/nodegroups", cx.api().item_path(&cluster.uuid)?);
    let reply: Json = match cx.api().call(Request::new(Method::GET, path)).await {
        // Before microversion 1.9 there are no other groups.
        Err(error) if matches!(error.status(), Some(404 | 406)) => return Ok(cluster),
        reply => reply?.json()?,
    };
    let mut groups = reply["nodegroups"].as_array().into_iter().flatten();
    let default = groups.find(|group| group["is_default"] == true && group["role"] != "master");
    let count = default.and_then(|group| Deserialize::deserialize(&group["node_count"]).ok());
    cluster.node_count = count.or(cluster.node_count);
    Ok(cluster)
}
