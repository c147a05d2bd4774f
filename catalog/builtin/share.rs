// The kind also works without this file.

use orc_runtime::{Context, Json, Method, Request, Result, Search, json};

use super::wire;

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    let mut share: Json = cx.api().get(id).await?;
    let locations = export_locations(cx, id, &share).await?;
    share["export_location"] = locations.first().map(|it| it["path"].clone()).into();
    share["export_locations"] = locations.into();
    Ok(cx.api().as_read(share)?)
}

/// An import's status comes from its one match.
pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    let listed: Vec<wire::Remote> = cx.api().list(search).await?;
    match &listed[..] {
        [only] if !search.is_empty() => Ok(vec![get(cx, &only.id).await?]),
        _ => Ok(listed),
    }
}

/// Those that clients can reach, the preferred ones first.
async fn export_locations(cx: &Context, id: &str, share: &Json) -> Result<Vec<Json>> {
    // Before 2.9 a share has their paths itself.
    if let Some(paths) = share["export_locations"].as_array() {
        return Ok(paths.iter().map(|path| json!({ "path": path })).collect());
    }
    let request = Request::new(Method::GET, format!("{}/export_locations", cx.api().item_path(id)?));
    let reply: Json = match cx.api().call(request).await {
        // The policy may hide them, or the share has just gone.
        Err(error) if matches!(error.status(), Some(403 | 404)) => return Ok(Vec::new()),
        reply => reply?.json()?,
    };
    let mut locations = reply["export_locations"].as_array().cloned().unwrap_or_default();
    locations.retain(|it| it["is_admin_only"] != true);
    locations.sort_by_key(|it| (it["preferred"] != true, it["path"].to_string()));
    Ok(locations)
}
