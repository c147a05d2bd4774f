use orc_runtime::{Context, Method, Request, Result, json};

use super::wire;

/// A group is deleted by an action. Cinder refuses it while the group has volumes.
pub async fn delete(cx: &Context, remote: &wire::Remote) -> Result<()> {
    let action = Request::new(Method::POST, format!("{}/action", cx.api().item_path(&remote.id)?));
    cx.api().call(action.body(json!({ "delete": { "delete-volumes": false } }))).await?;
    Ok(())
}
