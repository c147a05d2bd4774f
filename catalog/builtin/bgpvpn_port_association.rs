use orc_runtime::diff::Patch;
use orc_runtime::{Context, Json, Result, json};

use super::wire;

/// Neutron deletes the routes in an update that leaves them out, and refuses the `null`s that it shows.
pub async fn update(cx: &Context, remote: &wire::Remote, request: &wire::Update) -> Result<()> {
    let mut body = json!(request);
    if matches!(request.routes, Patch::Keep) && !remote.routes.is_empty() {
        let given = remote.routes.iter().map(|route| {
            let fields = [
                ("type", json!(route.r#type)),
                ("prefix", json!(route.prefix)),
                ("bgpvpn_id", json!(route.bgpvpn_id)),
                ("local_pref", json!(route.local_pref)),
            ];
            fields.into_iter().filter(|(_, value)| !value.is_null()).collect::<Json>()
        });
        body["routes"] = given.collect();
    }
    Ok(cx.api().update(&remote.id, &body).await?)
}
