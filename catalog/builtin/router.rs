// The kind also works without this file.

use orc_runtime::{Context, Json, Result, diff, json};

use super::{types, wire};

/// Neutron keeps an interface for as long as a route's next hop is on its subnet.
pub fn pins_referrers(cx: &Context, spec: &types::RouterResourceSpec, remote: &wire::Remote) -> bool {
    others_routes(cx, spec, remote).len() < remote.routes.len()
}

pub async fn unpin_referrers(cx: &Context, spec: &types::RouterResourceSpec, remote: &wire::Remote) -> Result<()> {
    Ok(cx.api().update(&remote.id, &json!({ "routes": others_routes(cx, spec, remote) })).await?)
}

/// None if the object manages the list. Under `ignoreFields`, those that its spec does not have.
fn others_routes(cx: &Context, spec: &types::RouterResourceSpec, remote: &wire::Remote) -> Vec<Json> {
    if cx.field("routes").is_ours() {
        return Vec::new();
    }
    let ours: Vec<wire::RouterRouteRequest> = spec.routes.iter().map(Into::into).collect();
    let is_others = |route: &Json| !ours.iter().any(|it| diff::value(it, route).is_keep());
    remote.routes.iter().map(|route| json!(route)).filter(is_others).collect()
}
