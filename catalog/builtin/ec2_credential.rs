use orc_runtime::{Context, Method, Request, Result, json};
use serde::Deserialize;

use super::wire;

#[derive(Deserialize)]
struct Reply {
    credential: wire::Remote,
}

/// The reply has an envelope, and the request has none.
pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    let request = Request::new(Method::POST, cx.api().collection_path()?).body(json!(request));
    Ok(cx.api().call(request).await?.json::<Reply>()?.credential)
}
