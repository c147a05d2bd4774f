use std::time::Duration;

use orc_runtime::diff::Patch;
use orc_runtime::download::{Algorithm, Compression, Download};
use orc_runtime::{Change, ConditionStatus, Context, Error, Json, Method, Request, Result, json};

use super::{types, wire};

pub const CONDITIONS: &[&str] = &[DOWNLOADING];

const DOWNLOADING: &str = "Downloading";
const ATTEMPTS: &str = "downloadAttempts";
const MOST_ATTEMPTS: u64 = 5;
const RETRY_PAUSE: Duration = Duration::from_secs(15);

pub fn before_create(_: &Context, spec: &types::ImageResourceSpec, request: &mut wire::Create) -> Result<()> {
    let set = |value: Json| text(value).map_or(Patch::Keep, Patch::Set);
    if let Some(content) = &spec.content {
        request.container_format = set(json!(content.container_format));
        request.disk_format = set(json!(content.disk_format));
    }
    let Some(properties) = &spec.properties else {
        return Ok(());
    };
    request.min_disk = properties.min_disk_gb.map_or(Patch::Keep, |size| Patch::Set(size.into()));
    request.min_ram = properties.min_memory_mb.map_or(Patch::Keep, |size| Patch::Set(size.into()));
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
    request.own_properties = flat.into_iter().filter_map(|(name, value)| Some((name.to_owned(), text(value)?))).collect();
    Ok(())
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
        return Err(Error::wait("Waiting for OpenStack resource to be ready", pause));
    }

    // The source's failures use up an attempt, and so does Glance's refusal of the content.
    // Other failures are retried like any other.
    let uploaded = upload(cx, &remote.id, download(&content.download)).await;
    let counts = |error: &&Error| error.cloud().is_none_or(|cause| matches!(cause.status(), Some(400 | 413 | 415)));
    if let Some(error) = uploaded.as_ref().err().filter(counts) {
        notes.set_condition(DOWNLOADING, ConditionStatus::False, "TransientError", &error.to_string());
    }
    uploaded.map(|()| Change::Sent)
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

/// Glance takes every property as text.
fn text(value: Json) -> Option<String> {
    match value {
        Json::Null => None,
        Json::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}
