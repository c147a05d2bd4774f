use orc_runtime::{Context, Json, Method, Request, Result, json};

use super::wire;

/// An update replaces all limits, and Barbican refuses the nulls that it shows for those which are not set.
pub async fn update(cx: &Context, remote: &wire::Remote, request: &wire::Update) -> Result<()> {
    let path = cx.api().item_path(&remote.id)?;
    let reply: Json = cx.api().call(Request::new(Method::GET, &path)).await?.json()?;
    let mut limits = reply["project_quotas"].as_object().cloned().unwrap_or_default();
    limits.extend(json!(request).as_object().cloned().unwrap_or_default());
    limits.retain(|_, limit| !limit.is_null());
    // Barbican follows its 204 with a body, which would be taken for the start of the connection's next reply.
    let request = Request::new(Method::PUT, path).header("connection", "close");
    cx.api().call(request.body(json!({ "project_quotas": limits }))).await?;
    Ok(())
}
