// The kind also works without this file.

use orc_runtime::{Context, Result, json};

use super::{types, wire};

/// Neutron keeps an interface for as long as a route's next hop is on its subnet.
pub fn pins_referrers(spec: &types::RouterResourceSpec, remote: &wire::Remote) -> bool {
    !spec.routes.is_empty() && !remote.routes.is_empty()
}

pub async fn unpin_referrers(cx: &Context, remote: &wire::Remote) -> Result<()> {
    Ok(cx.api().update(&remote.id, &json!({ "routes": [] })).await?)
}
