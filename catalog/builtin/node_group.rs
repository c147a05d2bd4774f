// The kind also works without this file.

use orc_runtime::{Context, Result};

use super::wire;

/// Magnum answers before it has begun. A read that came first would have the update sent again.
pub async fn update(cx: &Context, remote: &wire::Remote, request: &wire::Update) -> Result<()> {
    cx.api().update(&remote.uuid, request).await?;
    let is_as_before = |now: wire::Remote| now.status == remote.status && now.updated_at == remote.updated_at;
    cx.api().reread_while(&remote.uuid, is_as_before).await;
    Ok(())
}
