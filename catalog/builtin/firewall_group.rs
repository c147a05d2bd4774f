use orc_runtime::{Context, Result, json};

use super::wire;

/// Neutron refuses to delete a group that has ports, so the object lets go of its own.
pub async fn delete(cx: &Context, remote: &wire::Remote) -> Result<()> {
    if !remote.ports.is_empty() && cx.field("portRefs").is_ours() {
        cx.api().update(&remote.id, &json!({ "ports": [] })).await?;
    }
    Ok(cx.api().delete(&remote.id).await?)
}
