// The kind also works without this file.

use orc_runtime::{Context, Result};

use super::wire;

/// How often a group is read to see that an update has begun.
const READS: usize = 20;

/// Magnum answers before it has begun. A read that came first would have the update sent again.
pub async fn update(cx: &Context, remote: &wire::Remote, request: &wire::Update) -> Result<()> {
    cx.api().update(&remote.uuid, request).await?;
    for _ in 0..READS {
        let now = cx.api().get::<wire::Remote>(&remote.uuid).await;
        if !now.is_ok_and(|now| now.status == remote.status && now.updated_at == remote.updated_at) {
            break;
        }
    }
    Ok(())
}
