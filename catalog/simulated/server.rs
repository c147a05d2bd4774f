use orc_runtime::simulator::{Answer, Exchange, Fill, Reply, Resource};
use orc_runtime::{ItemCall, Items, Json, Operation, json};

const VOLUMES: Items = Items::new(
    ItemCall::post("servers/{id}/os-volume_attachments").envelope("volumeAttachment"),
    ItemCall::delete("servers/{id}/os-volume_attachments/{item.volumeId}"),
);
const ATTACHED: &str = "os-extended-volumes:volumes_attached";

pub fn extend(resource: Resource) -> Resource {
    resource
        .shows("flavorRef", "flavor.id")
        .fills("hostId", Fill::Uuid)
        .items(ATTACHED, VOLUMES)
        .route(Operation::get("servers/{id}/os-interface"), interfaces)
        .finish(as_nova_has_it)
}

fn interfaces(it: &mut Exchange) -> Answer {
    let attached = it.get()?["interfaces"].as_array().cloned().unwrap_or_default();
    Ok(Reply::ok(json!({ "interfaceAttachments": attached })))
}

fn as_nova_has_it(it: &mut Exchange, server: &mut Json) -> Answer<()> {
    if let Some(flavor) = server["flavor"]["id"].as_str().and_then(|id| it.find("compute/flavors", id)) {
        server["flavor"] = json!({ "original_name": flavor["name"], "vcpus": flavor["vcpus"], "ram": flavor["ram"], "disk": flavor["disk"] });
    }
    if let Json::Array(networks) = server["networks"].take() {
        server["interfaces"] = networks.iter().map(|it| json!({ "port_id": it["port"], "net_id": it["uuid"] })).collect();
    }
    for volume in server[ATTACHED].as_array_mut().into_iter().flatten() {
        volume["id"] = volume["volumeId"].clone();
    }
    Ok(())
}
