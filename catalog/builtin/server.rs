// These fields may be renamed, required or optional: flavorRef
// It uses these fields only in a reply, if at all: flavor, imageRef, interfaces.net_id, interfaces.port_id, server_groups
use orc_runtime::diff::Patch;
use orc_runtime::{
    Action, Change, Context, Draft, Error, ItemCall, Items, Json, Method, Request, Result, Search, Service, json,
};
use serde::Deserialize;

use super::dependencies::{
    BLOCK_DEVICES_IMAGE, BLOCK_DEVICES_VOLUME_TYPE, BOOT_VOLUME_VOLUME, FLAVOR, NETWORKS_NETWORK, PORTS_PORT,
    ROOT_VOLUME_VOLUME_TYPE, SCHEDULER_HINTS_DIFFERENT_HOST_SERVER, SCHEDULER_HINTS_SAME_HOST_SERVER,
    SCHEDULER_HINTS_SERVER_GROUP, SECURITY_GROUP, USER_DATA_SECRET, VOLUMES_VOLUME,
};
use super::{types, wire};

const VOLUME_CALLS: Items = Items::new(
    ItemCall::post("servers/{id}/os-volume_attachments").envelope("volumeAttachment"),
    ItemCall::delete("servers/{id}/os-volume_attachments/{item.volumeId}"),
);

const NEUTRON: Service = Service { name: "network", types: &["network"], version: "v2.0" };

const FIRST_DISKS: [&str; 4] = ["/dev/vda", "/dev/sda", "/dev/xvda", "/dev/hda"];

#[derive(Deserialize)]
struct Interfaces {
    #[serde(rename = "interfaceAttachments")]
    attached: Vec<wire::ServerInterfaceReply>,
}

#[derive(Deserialize)]
struct Ports {
    ports: Vec<Port>,
}

#[derive(Deserialize)]
struct Port {
    id: String,
    network_id: String,
    #[serde(default, rename = "security_groups")]
    groups: Vec<String>,
}

pub fn before_create(cx: &Context, spec: &types::ServerResourceSpec, request: &mut wire::Create) -> Result<()> {
    let mut networks: Vec<_> = port_ids(cx, spec)?.iter().map(|id| json!({ "port": id })).collect();
    for network in &spec.networks {
        let id = cx.id(&NETWORKS_NETWORK, &network.network_ref)?;
        networks.push(without_blanks(json!({ "uuid": id, "fixed_ip": network.fixed_ip })));
    }
    request.networks = Patch::Set(if networks.is_empty() { json!("none") } else { json!(networks) });
    let devices = block_devices(cx, spec, request)?;
    if !devices.is_empty() {
        request.block_device_mapping_v2 = Patch::Set(devices.into_iter().map(without_blanks).collect());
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
    let mut body = json!(request);
    if let Some((spec, fields)) = cx.spec::<types::ServerResourceSpec>().zip(body.as_object_mut()) {
        let groups = cx.ids(&SECURITY_GROUP, &spec.security_group_refs)?;
        if !groups.is_empty() {
            fields.insert("security_groups".to_owned(), groups.iter().map(|id| json!({ "name": id })).collect());
        }
        // The volume has the image.
        if spec.root_volume.is_some() {
            fields.remove("imageRef");
        }
    }
    let created: wire::Remote = cx.api().create(&body).await?;
    Ok(wire::Remote { status: Some("BUILD".to_owned()), ..created })
}

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    with_interfaces(cx, cx.api().get(id).await?).await
}

/// Nova reads a name as a regular expression. A listing lacks the server groups too.
pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    let mut servers = Vec::new();
    for listed in cx.api().list::<wire::Remote>(&search.clone().as_pattern("name")).await? {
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
    if own_volumes(spec) > 0 {
        actual.retain(|found| desired.contains(found) || !doomed_volumes(remote).any(|id| found["volumeId"] == id));
    }
    cx.field("volumes").sync_items(&remote.id, VOLUME_CALLS, &desired, &actual).await
}

/// No update gives a server one of its `networks` back, so the loss is only reported.
pub async fn sync_networks(cx: &Context, spec: &types::ServerResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let named: Vec<_> = spec.networks.iter().map(|network| &network.network_ref).collect();
    let is_attached = |name: &&&String| match cx.id(&NETWORKS_NETWORK, name) {
        Ok(id) => remote.interfaces.iter().any(|interface| interface.net_id.as_ref() == Some(&id)),
        Err(_) => true,
    };
    cx.field("networks").expect(&named, &Vec::from_iter(named.iter().filter(is_attached)));
    Ok(Change::None)
}

/// Nova's own calls would change the groups of every port, so those that it has made are changed in Neutron.
pub async fn sync_security_groups(cx: &Context, spec: &types::ServerResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let field = cx.field("securityGroupRefs");
    if spec.networks.is_empty() || !field.is_ours() || remote.interfaces.is_empty() {
        return Ok(Change::None);
    }
    let (groups, mut change) = (cx.ids(&SECURITY_GROUP, &spec.security_group_refs)?, Change::None);
    for port in own_ports(cx, spec, remote).await? {
        if let Patch::Set(groups) = field.or_keep(Some(&groups), &port.groups) {
            let request = Request::new(Method::PUT, format!("ports/{}", port.id));
            cx.call(&NEUTRON, request.body(json!({ "port": { "security_groups": groups } }))).await?;
            change = Change::Sent;
        }
    }
    Ok(change)
}

/// Nova shows a copy of the flavor, or before 2.47 its ID. Its name alone may since have gone to another.
#[allow(dead_code, reason = "orc.toml may switch the resize off")]
pub async fn act_flavor_ref(cx: &Context, spec: &types::ServerResourceSpec, remote: &wire::Remote, resize: &Action) -> Result<Change> {
    let (field, id) = (cx.field("flavorRef"), cx.id(&FLAVOR, json!(spec.flavor_ref).as_str().unwrap_or_default()));
    let Some(flavor) = &remote.flavor else {
        return Ok(Change::None);
    };
    match &flavor.original_name {
        None => field.act(resize, &remote.id, id, &flavor.id).await,
        Some(name) => {
            let actual = flavor_label(name, &json!({ "vcpus": flavor.vcpus, "ram": flavor.ram, "disk": flavor.disk }));
            field.act_shown_as(resize, &remote.id, with_flavor_label(cx, id).await, &actual).await
        }
    }
}

/// Nova deletes the volumes that are marked so with the server. Nothing tells those that it has made from a
/// stranger's but their number, so all are named if there are too many.
pub async fn children(_: &Context, spec: &types::ServerResourceSpec, remote: &wire::Remote) -> Result<Vec<String>> {
    let doomed: Vec<_> = doomed_volumes(remote).map(|id| format!("volume {id}")).collect();
    Ok(if doomed.len() > own_volumes(spec) { doomed } else { Vec::new() })
}

/// A reply has the flavor only by name, and the boot volume among the others.
pub async fn export(cx: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    let flavor = remote.flavor.as_ref();
    let id = match flavor.and_then(|it| it.original_name.as_deref()) {
        Some(name) => flavor_called(cx, name).await?,
        None => flavor.and_then(|it| it.id.clone()),
    };
    id.iter().for_each(|id| draft.refer(&FLAVOR, id));
    if remote.interfaces.is_empty() {
        draft.resource["ports"] = json!([]);
    }
    if remote.status.as_deref() == Some("SHUTOFF") {
        draft.resource["powerState"] = "Stopped".into();
    }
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

fn port_ids(cx: &Context, spec: &types::ServerResourceSpec) -> Result<Vec<String>> {
    let names = spec.ports.iter().filter_map(|port| port.port_ref.as_deref());
    names.map(|name| cx.id(&PORTS_PORT, name)).collect()
}

/// The ports that Nova has made for `networks`.
async fn own_ports(cx: &Context, spec: &types::ServerResourceSpec, remote: &wire::Remote) -> Result<Vec<Port>> {
    let networks = spec.networks.iter().map(|network| cx.id(&NETWORKS_NETWORK, &network.network_ref));
    let (networks, named) = (networks.collect::<Result<Vec<_>>>()?, port_ids(cx, spec)?);
    let reply = cx.call(&NEUTRON, Request::new(Method::GET, "ports").query("device_id", &remote.id)).await?;
    let mut ports = reply.json::<Ports>()?.ports;
    ports.retain(|port| networks.contains(&port.network_id) && !named.contains(&port.id));
    let is_crowded = |network: &&String| {
        ports.iter().filter(|port| port.network_id == **network).count() > networks.iter().filter(|it| it == network).count()
    };
    match networks.iter().find(is_crowded) {
        Some(network) => Err(Error::transient(format!(
            "securityGroupRefs are not applied: the server has more ports on network {network} than the spec accounts for"
        ))),
        None => Ok(ports),
    }
}

fn block_devices(cx: &Context, spec: &types::ServerResourceSpec, request: &wire::Create) -> Result<Vec<Json>> {
    let new_volume = |boot_index: i8, image: Option<String>, size, volume_type: Option<String>, tag: Option<&String>| {
        json!({
            "boot_index": boot_index,
            "source_type": if image.is_some() { "image" } else { "blank" },
            "destination_type": "volume",
            "uuid": image,
            "volume_size": size,
            "volume_type": volume_type,
            "delete_on_termination": true,
            "tag": tag,
        })
    };
    let mut devices = Vec::new();
    if let Some(boot) = &spec.boot_volume {
        let id = cx.id(&BOOT_VOLUME_VOLUME, &boot.volume_ref)?;
        devices.push(json!({ "boot_index": 0, "source_type": "volume", "destination_type": "volume", "uuid": id, "tag": boot.tag }));
    }
    let image = json!(request)["imageRef"].as_str().map(str::to_owned);
    if let Some(root) = &spec.root_volume {
        let volume_type = cx.optional_id(&ROOT_VOLUME_VOLUME_TYPE, root.volume_type_ref.as_deref())?;
        devices.push(new_volume(0, image, root.size, volume_type, None));
    } else if image.is_some() && !spec.block_devices.is_empty() {
        // Once there is a list, it has to have the disk that the server starts from.
        devices.push(json!({ "boot_index": 0, "source_type": "image", "destination_type": "local", "uuid": image, "delete_on_termination": true }));
    }
    for device in &spec.block_devices {
        let image = cx.optional_id(&BLOCK_DEVICES_IMAGE, device.image_ref.as_deref())?;
        let volume_type = cx.optional_id(&BLOCK_DEVICES_VOLUME_TYPE, device.volume_type_ref.as_deref())?;
        devices.push(new_volume(-1, image, device.size, volume_type, device.tag.as_ref()));
    }
    Ok(devices)
}

/// How many volumes Nova makes for the server.
fn own_volumes(spec: &types::ServerResourceSpec) -> usize {
    spec.block_devices.len() + usize::from(spec.root_volume.is_some())
}

fn doomed_volumes(remote: &wire::Remote) -> impl Iterator<Item = &str> {
    let attached = remote.os_extended_volumes_volumes_attached.iter();
    attached.filter(|volume| volume.delete_on_termination == Some(true)).filter_map(|volume| volume.id.as_deref())
}

async fn with_flavor_label(cx: &Context, id: Result<String>) -> Result<(String, String)> {
    let id = id?;
    let reply: Json = cx.api().call(Request::new(Method::GET, format!("flavors/{}", id.replace(' ', "%20")))).await?.json()?;
    let name = reply["flavor"]["name"].as_str().ok_or_else(|| Error::transient(format!("flavor {id} has no name")))?;
    Ok((id, flavor_label(name, &reply["flavor"])))
}

fn flavor_label(name: &str, size: &Json) -> String {
    format!("{name} ({} vCPU, {} MiB, {} GiB)", size["vcpus"], size["ram"], size["disk"])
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
