// Swift has a container's fields in headers.

use std::collections::BTreeMap;

use orc_runtime::diff::Patch;
use orc_runtime::http::HeaderName;
use orc_runtime::{CloudError, Context, Error, Json, Method, Request, Result, Search, json};

use super::{types, wire};

const META: &str = "x-container-meta-";
const READ: &str = "x-container-read";
const WRITE: &str = "x-container-write";
const POLICY: &str = "x-storage-policy";

/// The start of the keys of metadata whose values sign temporary URLs. They are never shown or changed.
const SIGNING_KEY: &str = "temp-url-key";

pub fn before_create(_: &Context, _: &types::ObjectContainerResourceSpec, request: &mut wire::Create) -> Result<()> {
    request.metadata = as_stored(&request.metadata)?;
    Ok(())
}

pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    let mut call = Request::new(Method::PUT, path(cx, &request.name)?);
    for (key, value) in &request.metadata {
        call = call.header(format!("{META}{key}"), value);
    }
    let policy = request.storage_policy.clone().unwrap_or_default();
    for (header, value) in [(READ, request.read_acl.join(",")), (WRITE, request.write_acl.join(",")), (POLICY, policy)] {
        if !value.is_empty() {
            call = call.header(header, value);
        }
    }
    cx.api().call(call).await?;
    // The container exists by now, so a refused read must not pass for a refused create.
    let unread = |error: CloudError| CloudError::unknown_outcome(error.to_string());
    Ok(cx.api().as_read(head(cx, &request.name).await.map_err(unread)?)?)
}

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    Ok(cx.api().as_read(head(cx, id).await?)?)
}

/// An account's listing lags behind its containers, so one that is looked for by name is read.
pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    let Some(name) = search.text("name") else {
        return Ok(cx.api().list(search).await?);
    };
    match head(cx, name).await {
        Ok(found) if search.matches(&found) => Ok(vec![cx.api().as_read(found)?]),
        Ok(_) => Ok(Vec::new()),
        // The 404 has no body, so it may be a proxy's.
        Err(error) if error.status() == Some(404) && cx.api().lacks(name).await? => Ok(Vec::new()),
        Err(error) => Err(error.into()),
    }
}

pub fn before_update(
    cx: &Context,
    spec: &types::ObjectContainerResourceSpec,
    remote: &wire::Remote,
    request: &mut wire::Update,
) -> Result<()> {
    cx.field("metadata").excuse();
    request.metadata = cx.field("metadata").whole().value(as_stored(&spec.metadata)?, &remote.metadata);
    Ok(())
}

/// An empty header removes what it names.
pub async fn update(cx: &Context, remote: &wire::Remote, request: &wire::Update) -> Result<()> {
    let mut call = Request::new(Method::POST, path(cx, &remote.name)?);
    if let Patch::Set(wanted) = &request.metadata {
        let removed = remote.metadata.keys().filter(|key| !wanted.contains_key(*key)).map(|key| (key, ""));
        for (key, value) in removed.chain(wanted.iter().map(|(key, value)| (key, value.as_str()))) {
            call = call.header(format!("{META}{key}"), value);
        }
    }
    for (header, change) in [(READ, &request.read_acl), (WRITE, &request.write_acl)] {
        if let Patch::Set(entries) = change {
            call = call.header(header, entries.join(","));
        }
    }
    cx.api().call(call).await?;
    Ok(())
}

/// Swift's refusal does not say why.
pub async fn delete(cx: &Context, remote: &wire::Remote) -> Result<()> {
    match cx.api().delete(&remote.name).await {
        Err(error) if error.status() == Some(409) => {
            Err(Error::transient("the container is not empty. Delete its objects, or set managedOptions.onDelete to detach"))
        }
        result => Ok(result?),
    }
}

async fn head(cx: &Context, name: &str) -> Result<Json, CloudError> {
    let reply = cx.api().call(Request::new(Method::HEAD, path(cx, name)?)).await?;
    let texts = reply.headers.iter().map(|(header, value)| (header.as_str(), String::from_utf8_lossy(value.as_bytes())));
    let headers = BTreeMap::from_iter(texts);
    let metadata = headers.iter().filter_map(|(header, value)| Some((header.strip_prefix(META)?, value)));
    let entries = |header| Vec::from_iter(headers.get(header).into_iter().flat_map(|it| it.split(',')).filter(|it| !it.is_empty()));
    let number = |header| headers.get(header).and_then(|it| it.parse::<i64>().ok());
    Ok(json!({
        "name": name,
        "metadata": BTreeMap::from_iter(metadata.filter(|(key, _)| !key.starts_with(SIGNING_KEY))),
        "read_acl": entries(READ),
        "write_acl": entries(WRITE),
        "storage_policy": headers.get(POLICY),
        "count": number("x-container-object-count"),
        "bytes": number("x-container-bytes-used"),
    }))
}

/// Swift takes even an escaped slash for the start of an object's name.
fn path(cx: &Context, name: &str) -> Result<String, CloudError> {
    match name.contains('/') {
        true => Err(CloudError::not_sent(format!("{name:?} is no name of a container"))),
        false => cx.api().item_path(name),
    }
}

/// Metadata as it comes back in headers.
fn as_stored(metadata: &BTreeMap<String, String>) -> Result<BTreeMap<String, String>> {
    let mut stored = BTreeMap::new();
    for (key, value) in metadata.iter().filter(|(_, value)| !value.trim().is_empty()) {
        let name = key.to_lowercase().replace('_', "-");
        if name.starts_with(SIGNING_KEY) {
            return Err(Error::terminal(format!("metadata cannot have {name}, which is a secret")));
        }
        if HeaderName::try_from(format!("{META}{name}")).is_err() || value.trim().contains(char::is_control) {
            return Err(Error::terminal(format!("metadata {key:?} does not fit into an HTTP header")));
        }
        if stored.insert(name.clone(), value.trim().to_owned()).is_some() {
            return Err(Error::terminal(format!("metadata has two keys that Swift stores as {name}")));
        }
    }
    Ok(stored)
}
