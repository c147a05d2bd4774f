// These fields may be renamed: flavorRef, interfaces.port_id
use orc_runtime::diff::Patch;
use orc_runtime::{Change, Context, Draft, ItemCall, Items, Json, Method, Request, Result, Search, json};
use serde::Deserialize;

use super::dependencies::{
    BOOT_VOLUME_VOLUME, FLAVOR, PORTS_PORT, SCHEDULER_HINTS_DIFFERENT_HOST_SERVER, SCHEDULER_HINTS_SAME_HOST_SERVER,
    SCHEDULER_HINTS_SERVER_GROUP, USER_DATA_SECRET, VOLUMES_VOLUME,
};
use super::{types, wire};

const VOLUME_CALLS: Items = Items::new(
    ItemCall::post("servers/{id}/os-volume_attachments").envelope("volumeAttachment"),
    ItemCall::delete("servers/{id}/os-volume_attachments/{item.volumeId}"),
);

const FIRST_DISKS: [&str; 4] = ["/dev/vda", "/dev/sda", "/dev/xvda", "/dev/hda"];

#[derive(Deserialize)]
struct Interfaces {
    #[serde(rename = "interfaceAttachments")]
    attached: Vec<wire::ServerInterfaceReply>,
}

pub fn before_create(cx: &Context, spec: &types::ServerResourceSpec, request: &mut wire::Create) -> Result<()> {
    let ports = spec.ports.iter().filter_map(|port| port.port_ref.as_deref());
    let networks: Vec<_> = ports.map(|name| Ok(json!({ "port": cx.id(&PORTS_PORT, name)? }))).collect::<Result<_>>()?;
    request.networks = Patch::Set(if networks.is_empty() { json!("none") } else { json!(networks) });
    if let Some(boot) = &spec.boot_volume {
        let id = cx.id(&BOOT_VOLUME_VOLUME, &boot.volume_ref)?;
        let device = json!({ "boot_index": 0, "source_type": "volume", "destination_type": "volume", "uuid": id, "tag": boot.tag });
        request.block_device_mapping_v2 = Patch::Set(json!([without_blanks(device)]));
    }
    if let Some(name) = spec.user_data.as_ref().and_then(|source| source.secret_ref.as_deref()) {
        request.user_data = Patch::Set(cx.secret_base64(&USER_DATA_SECRET, name, "value")?);
    }
    if let Some(hints) = &spec.scheduler_hints {
        request.os_scheduler_hints = Patch::Set(scheduler_hints(cx, hints)?);
    }
    Ok(())
}

/// The reply has little but the ID. Nothing is compared with it while the server is being built.
pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    let created: wire::Remote = cx.api().create(request).await?;
    Ok(wire::Remote { status: Some("BUILD".to_owned()), ..created })
}

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    with_interfaces(cx, cx.api().get(id).await?).await
}

/// A listing lacks the server groups too.
pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    let mut servers = Vec::new();
    for listed in cx.api().list::<wire::Remote>(search).await? {
        servers.push(get(cx, &listed.id).await?);
    }
    Ok(servers)
}

/// The hypervisor may choose another device than was asked for, so only the volume is compared.
pub async fn sync_volumes(cx: &Context, spec: &types::ServerResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let attached = remote.os_extended_volumes_volumes_attached.iter();
    let mut actual: Vec<_> = attached.map(|volume| json!({ "volumeId": volume.id })).collect();
    let mut desired = Vec::new();
    for volume in &spec.volumes {
        let id = cx.id(&VOLUMES_VOLUME, &volume.volume_ref)?;
        let is_attached = actual.iter().any(|found| found["volumeId"] == id);
        desired.push(without_blanks(json!({ "volumeId": id, "device": volume.device.as_ref().filter(|_| !is_attached) })));
    }
    if let Some(boot) = &spec.boot_volume {
        let id = cx.id(&BOOT_VOLUME_VOLUME, &boot.volume_ref)?;
        actual.retain(|found| found["volumeId"] != id);
    }
    cx.field("volumes").sync_items(&remote.id, VOLUME_CALLS, &desired, &actual).await
}

/// Nova shows a server's flavor by name, or before 2.47 by ID. One that has been deleted cannot be compared.
pub async fn sync_flavor(cx: &Context, spec: &types::ServerResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let (Ok(id), Some(flavor)) = (cx.id(&FLAVOR, &spec.flavor_ref), &remote.flavor) else {
        return Ok(Change::None);
    };
    let field = cx.field("flavorRef");
    match &flavor.original_name {
        None => field.expect(&id, &flavor.id),
        Some(name) => match cx.api().call(Request::new(Method::GET, format!("flavors/{}", id.replace(' ', "%20")))).await {
            Err(error) if matches!(error.status(), Some(403 | 404)) => {}
            reply => field.expect(&reply?.json::<Json>()?["flavor"]["name"], name),
        },
    }
    Ok(Change::None)
}

/// A reply has the flavor only by name, and the boot volume among the others.
pub async fn export(cx: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    let flavor = remote.flavor.as_ref();
    let id = match flavor.and_then(|it| it.original_name.as_deref()) {
        Some(name) => flavor_called(cx, name).await?,
        None => flavor.and_then(|it| it.id.clone()),
    };
    id.iter().for_each(|id| draft.refer(&FLAVOR, id));
    remote.server_groups.iter().take(1).for_each(|id| draft.refer(&SCHEDULER_HINTS_SERVER_GROUP, id));

    if remote.image.as_ref().is_none_or(|image| image.id.is_none()) {
        let request = Request::new(Method::GET, format!("{}/os-volume_attachments", cx.api().item_path(&remote.id)?));
        let reply: Json = cx.api().call(request).await?.json()?;
        let mut attachments = reply["volumeAttachments"].as_array().into_iter().flatten();
        let root = attachments.find(|it| FIRST_DISKS.iter().any(|device| it["device"] == *device));
        if let Some(id) = root.and_then(|it| it["volumeId"].as_str()) {
            draft.refer(&BOOT_VOLUME_VOLUME, id);
            if let Some(Json::Array(volumes)) = draft.resource.get_mut("volumes") {
                volumes.retain(|volume| volume["volumeRef"] != id);
            }
        }
    }
    Ok(())
}

async fn flavor_called(cx: &Context, name: &str) -> Result<Option<String>> {
    let reply: Json = cx.api().call(Request::new(Method::GET, "flavors").query("is_public", "None")).await?.json()?;
    let mut flavors = reply["flavors"].as_array().into_iter().flatten();
    Ok(flavors.find(|it| it["name"] == name).and_then(|it| it["id"].as_str()).map(str::to_owned))
}

async fn with_interfaces(cx: &Context, mut server: wire::Remote) -> Result<wire::Remote> {
    if !matches!(server.status.as_deref(), Some("BUILD" | "DELETED")) {
        let request = Request::new(Method::GET, format!("{}/os-interface", cx.api().item_path(&server.id)?));
        let reply = cx.api().call(request).await.map_err(|error| error.about(&server.id))?;
        server.interfaces = reply.json::<Interfaces>()?.attached;
    }
    Ok(server)
}

fn scheduler_hints(cx: &Context, hints: &types::ServerSchedulerHints) -> Result<Json> {
    let near = hints.build_near_host_ip.as_deref().and_then(|range| range.split_once('/'));
    let mut all = without_blanks(json!({
        "group": cx.optional_id(&SCHEDULER_HINTS_SERVER_GROUP, hints.server_group_ref.as_deref())?,
        "different_host": cx.ids(&SCHEDULER_HINTS_DIFFERENT_HOST_SERVER, &hints.different_host_server_refs)?,
        "same_host": cx.ids(&SCHEDULER_HINTS_SAME_HOST_SERVER, &hints.same_host_server_refs)?,
        "query": hints.query,
        "target_cell": hints.target_cell,
        "different_cell": hints.different_cell,
        "build_near_host_ip": near.map(|(address, _)| address),
        "cidr": near.map(|(_, length)| format!("/{length}")),
    }));
    for (name, value) in &hints.additional_properties {
        all[name] = json!(value);
    }
    Ok(all)
}

/// Nova refuses nulls and empty lists.
fn without_blanks(mut object: Json) -> Json {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != json!([]));
    }
    object
}
