use std::collections::BTreeMap;
use std::time::Duration;

use orc_runtime::diff::Patch;
use orc_runtime::download::{Algorithm, Compression, Download};
use orc_runtime::{Change, CloudError, ConditionStatus, Context, Draft, Error, Json, Method, Request, Response, Result, Search, json};

use super::{types, wire};

pub const CONDITIONS: &[&str] = &[DOWNLOADING];

const DOWNLOADING: &str = "Downloading";
const ATTEMPTS: &str = "downloadAttempts";
const MOST_ATTEMPTS: u64 = 5;
const RETRY_PAUSE: Duration = Duration::from_secs(15);
const IMPORT_POLL: Duration = Duration::from_secs(2);
const NOT_READY: &str = "Waiting for OpenStack resource to be ready";

/// The attempts that Glance is asked to make. The manager makes the others, since either may be the only one that reaches
/// the source, and Glance seldom says why it failed.
const IMPORT_ATTEMPTS: [u64; 2] = [1, 3];

/// The fields of an image that are Glance's own, beside those that start with `os_glance`. Any other is a property.
const OWN_FIELDS: &[&str] = &[
    "checksum", "container_format", "created_at", "deleted", "deleted_at", "direct_url", "disk_format", "file", "id", "location",
    "locations", "min_disk", "min_ram", "name", "os_hash_algo", "os_hash_value", "os_hidden", "owner", "protected", "schema", "self",
    "size", "status", "stores", "tags", "updated_at", "virtual_size", "visibility",
];

/// How far Glance has got with fetching the content itself.
enum Import {
    /// It does not do that, or not from this URL.
    Declined,
    Started,
    Running,
    Failed(String),
}

pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    tidied(cx.api().create(request).await?)
}

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    tidied(cx.api().get(id).await?)
}

pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    cx.api().list(search).await?.into_iter().map(tidied).collect()
}

pub fn before_create(_: &Context, spec: &types::ImageResourceSpec, request: &mut wire::Create) -> Result<()> {
    let set = |value: Json| text(value).map_or(Patch::Keep, Patch::Set);
    if let Some(content) = &spec.content {
        request.container_format = set(json!(content.container_format));
        request.disk_format = set(json!(content.disk_format));
    }
    if let Some(properties) = &spec.properties {
        request.min_disk = properties.min_disk_gb.map_or(Patch::Keep, |size| Patch::Set(size.into()));
        request.min_ram = properties.min_memory_mb.map_or(Patch::Keep, |size| Patch::Set(size.into()));
    }
    request.own_properties = typed_properties(spec);
    request.own_properties.extend(custom_properties(spec)?);
    Ok(())
}

/// Sets the stated properties, and removes those that have left the spec. Services add others of their own.
pub async fn sync_custom_properties(cx: &Context, spec: &types::ImageResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let actual = &remote.custom_properties;
    let Patch::Set(wanted) = cx.field("customProperties").entries(custom_properties(spec)?, actual) else {
        return Ok(Change::None);
    };
    let pointer = |key: &str| format!("/{}", key.replace('~', "~0").replace('/', "~1"));
    let added = wanted.iter().filter(|(key, value)| actual.get(*key) != Some(value));
    let added = added.map(|(key, value)| json!({ "op": "add", "path": pointer(key), "value": value }));
    let removed = actual.keys().filter(|key| !wanted.contains_key(*key)).map(|key| json!({ "op": "remove", "path": pointer(key) }));
    let changes = Vec::from_iter(removed.chain(added));
    if changes.is_empty() {
        cx.field("customProperties").excuse();
        return Ok(Change::None);
    }
    let mut request = Request::new(Method::PATCH, cx.api().item_path(&remote.id)?).body(changes.into());
    request.content_type = "application/openstack-images-v2.1-json-patch";
    cx.api().call(request).await?;
    Ok(Change::Sent)
}

fn custom_properties(spec: &types::ImageResourceSpec) -> Result<BTreeMap<String, String>> {
    let typed = typed_properties(spec);
    match spec.custom_properties.keys().find(|key| !is_property(key) || typed.contains_key(*key)) {
        Some(key) => Err(Error::terminal(format!("customProperties cannot have {key:?}, which Glance or another field sets"))),
        None => Ok(spec.custom_properties.clone()),
    }
}

fn is_property(key: &str) -> bool {
    !OWN_FIELDS.contains(&key) && !key.starts_with("os_glance")
}

/// The spec's `properties`, by Glance's names.
fn typed_properties(spec: &types::ImageResourceSpec) -> BTreeMap<String, String> {
    let properties = spec.properties.clone().unwrap_or_default();
    let hardware = properties.hardware.clone().unwrap_or_default();
    let system = properties.operating_system.clone().unwrap_or_default();
    let flat = [
        ("architecture", json!(properties.architecture)),
        ("hypervisor_type", json!(properties.hypervisor_type)),
        ("os_distro", json!(system.distro)),
        ("os_version", json!(system.version)),
        ("hw_cdrom_bus", json!(hardware.cdrom_bus)),
        ("hw_cpu_cores", json!(hardware.cpu_cores)),
        ("hw_cpu_policy", json!(hardware.cpu_policy)),
        ("hw_cpu_sockets", json!(hardware.cpu_sockets)),
        ("hw_cpu_thread_policy", json!(hardware.cpu_thread_policy)),
        ("hw_cpu_threads", json!(hardware.cpu_threads)),
        ("hw_disk_bus", json!(hardware.disk_bus)),
        ("hw_qemu_guest_agent", json!(hardware.qemu_guest_agent)),
        ("hw_rng_model", json!(hardware.rng_model)),
        ("hw_scsi_model", json!(hardware.scsi_model)),
        ("hw_vif_model", json!(hardware.vif_model)),
    ];
    flat.into_iter().filter_map(|(name, value)| Some((name.to_owned(), text(value)?))).collect()
}

/// Fills an empty image. One pass announces an attempt, so that the status shows it, and the next makes it.
pub async fn sync_content(cx: &Context, spec: &types::ImageResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let notes = cx.notes();
    let is_announced = notes.condition(DOWNLOADING) == Some(ConditionStatus::True);
    let content = match (remote.status.as_deref(), &spec.content) {
        (Some("queued"), Some(content)) => content,
        (Some("active"), _) if notes.condition(DOWNLOADING).is_some() => {
            notes.set_condition(DOWNLOADING, ConditionStatus::False, "Success", "Data saved");
            return Ok(Change::None);
        }
        _ => return Ok(Change::None),
    };
    let attempts = notes.field(ATTEMPTS).as_u64().unwrap_or_default();
    if !is_announced {
        if attempts >= MOST_ATTEMPTS {
            return Err(Error::terminal(format!("Unable to download content after {attempts} attempts")));
        }
        notes.set_field(ATTEMPTS, attempts + 1);
        notes.set_condition(DOWNLOADING, ConditionStatus::True, "Progressing", "Downloading image content");
        let pause = if attempts == 0 { Duration::ZERO } else { RETRY_PAUSE };
        return Err(Error::wait(NOT_READY, pause));
    }

    // The source's failures use up an attempt, and so does Glance's refusal of the content.
    // Other failures are retried like any other.
    let made = attempt(cx, &remote.id, &content.download, attempts).await;
    let counts = |error: &&Error| error.cloud().is_none_or(|cause| matches!(cause.status(), Some(400 | 413 | 415)));
    if let Some(error) = made.as_ref().err().filter(counts) {
        notes.set_condition(DOWNLOADING, ConditionStatus::False, "TransientError", &error.to_string());
    }
    match made? {
        Change::Sent => Ok(Change::Sent),
        Change::None => Err(Error::wait(NOT_READY, IMPORT_POLL)),
    }
}

/// Glance does not know where the content came from. An image that lacks it would be filled from the stand-in.
pub async fn export(_: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    if remote.status.as_deref() != Some("queued") {
        let download = json!({ "url": "https://unknown.invalid/" });
        let content = json!({ "containerFormat": remote.container_format, "diskFormat": remote.disk_format, "download": download });
        draft.stand_in("content", content);
    }
    Ok(())
}

/// Makes the attempt with this number, or looks at how it goes. Sends nothing while Glance is at work on it.
async fn attempt(cx: &Context, id: &str, source: &types::ImageContentDownload, number: u64) -> Result<Change> {
    let is_web = source.url.starts_with("http://") || source.url.starts_with("https://");
    let is_plain = is_web && source.hash.is_none() && source.decompress.is_none();
    let import = match IMPORT_ATTEMPTS.iter().position(|it| *it == number) {
        Some(earlier) if is_plain => web_download(cx, id, &source.url, earlier).await.or_else(declined)?,
        _ => Import::Declined,
    };
    match import {
        Import::Declined => upload(cx, id, download(source)).await.map(|()| Change::Sent),
        Import::Started => Ok(Change::Sent),
        Import::Running => Ok(Change::None),
        Import::Failed(reason) => Err(Error::transient(format!("Glance could not import the content: {reason}"))),
    }
}

/// An image is `queued` both before an import and after one that failed, so this goes by its tasks. Of those, `earlier`
/// belong to earlier attempts.
async fn web_download(cx: &Context, id: &str, url: &str, earlier: usize) -> Result<Import, CloudError> {
    let methods = read(cx, "info/import".to_owned()).await?;
    if !methods["import-methods"]["value"].as_array().is_some_and(|it| it.contains(&json!("web-download"))) {
        return Ok(Import::Declined);
    }
    let image = cx.api().item_path(id)?;
    let listed = read(cx, format!("{image}/tasks")).await?;
    let Some(tasks) = listed["tasks"].as_array() else {
        return Ok(Import::Declined);
    };
    if tasks.iter().any(|task| task["status"] != "failure") {
        return Ok(Import::Running);
    }
    if tasks.len() > earlier {
        let last = tasks.iter().max_by_key(|task| task["created_at"].as_str());
        let reason = last.and_then(|task| task["message"].as_str()).filter(|it| !it.is_empty());
        return Ok(Import::Failed(reason.unwrap_or("it gave no reason").to_owned()));
    }
    let body = json!({"method": {"name": "web-download", "uri": url}});
    cx.api().call(Request::new(Method::POST, format!("{image}/import")).body(body)).await?;
    Ok(Import::Started)
}

/// Glance answers 400 for a host or port that it may not fetch from. It may also lack a call, or forbid it.
fn declined(error: CloudError) -> Result<Import, CloudError> {
    match error.status() {
        Some(400 | 403 | 404 | 405 | 501) => Ok(Import::Declined),
        _ => Err(error),
    }
}

/// The reply to a GET, or null if it is not JSON.
async fn read(cx: &Context, path: String) -> Result<Json, CloudError> {
    Ok(cx.api().call(Request::new(Method::GET, path)).await?.json().unwrap_or_default())
}

async fn upload(cx: &Context, id: &str, download: Download) -> Result<()> {
    let content = download.open().await?;
    let request = Request::new(Method::PUT, format!("{}/file", cx.api().item_path(id)?));
    let sent = cx.api().call(request.upload(content.clone())).await;
    match content.failure() {
        Some(reason) => Err(Error::transient(reason)),
        None => Ok(sent.map(drop)?),
    }
}

fn download(source: &types::ImageContentDownload) -> Download {
    let algorithm = |algorithm| match algorithm {
        types::ImageContentDownloadHashAlgorithm::Md5 => Algorithm::Md5,
        types::ImageContentDownloadHashAlgorithm::Sha1 => Algorithm::Sha1,
        types::ImageContentDownloadHashAlgorithm::Sha256 => Algorithm::Sha256,
        types::ImageContentDownloadHashAlgorithm::Sha512 => Algorithm::Sha512,
    };
    Download {
        url: source.url.clone(),
        hash: source.hash.as_ref().map(|hash| (algorithm(hash.algorithm), hash.value.clone())),
        compression: source.decompress.map(|format| match format {
            types::ImageContentDownloadDecompress::Xz => Compression::Xz,
            types::ImageContentDownloadDecompress::Gz => Compression::Gzip,
            types::ImageContentDownloadDecompress::Bz2 => Compression::Bzip2,
        }),
    }
}

/// Gathers the properties, and sorts the tags, which come in any order. That is done in the reply, since `orc.toml` may rename
/// or drop a field.
fn tidied(mut image: Json) -> Result<wire::Remote> {
    let properties = image.as_object().into_iter().flatten().filter(|(key, value)| is_property(key) && value.is_string());
    image["custom_properties"] = properties.map(|(key, value)| (key.clone(), value.clone())).collect();
    if let Some(tags) = image.get_mut("tags").and_then(Json::as_array_mut) {
        tags.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    Ok(Response::new(200, image.to_string()).json()?)
}

/// Glance takes every property as text.
fn text(value: Json) -> Option<String> {
    match value {
        Json::Null => None,
        Json::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}
