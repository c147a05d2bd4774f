// The kind also works without this file.

use orc_runtime::{Context, Draft, Json, Method, Request, Result};

use super::dependencies::LISTENER;
use super::wire;

/// Octavia also lists the listeners that reach the pool only through a policy. The spec's listener
/// is one whose default pool it is.
pub async fn export(cx: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    draft.forget(&LISTENER);
    for id in remote.listeners.iter().filter_map(|listener| listener.id.as_deref()) {
        let request = Request::new(Method::GET, format!("lbaas/listeners/{id}"));
        let reply: Json = cx.api().call(request).await?.json()?;
        if reply["listener"]["default_pool_id"] == *remote.id {
            draft.refer(&LISTENER, id);
            break;
        }
    }
    Ok(())
}
