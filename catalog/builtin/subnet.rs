use orc_runtime::diff::Patch;
use orc_runtime::{Change, Context, Draft, Json, Result, json};

use super::dependencies::ROUTER_INTERFACE_KIND;
use super::{types, wire};

pub fn before_create(_: &Context, spec: &types::SubnetResourceSpec, request: &mut wire::Create) -> Result<()> {
    if let Some(address) = chosen_gateway(spec) {
        request.gateway_ip = address.map_or(Patch::Clear, Patch::Set);
    }
    Ok(())
}

pub fn before_update(
    cx: &Context,
    spec: &types::SubnetResourceSpec,
    remote: &wire::Remote,
    request: &mut wire::Update,
) -> Result<()> {
    if let Some(address) = chosen_gateway(spec) {
        request.gateway_ip = cx.field("gateway").or_clear(address, &remote.gateway_ip);
    }
    Ok(())
}

/// Joins the subnet to its router, through an object that is deleted ahead of the subnet.
pub async fn sync_router(cx: &Context, spec: &types::SubnetResourceSpec, _: &wire::Remote) -> Result<Change> {
    if let Some(router) = &spec.router_ref {
        let interface = json!({ "type": "Subnet", "routerRef": router, "subnetRef": cx.name() });
        cx.own(ROUTER_INTERFACE_KIND, &format!("{}-subnet", cx.name()), interface).await?;
    }
    Ok(Change::None)
}

/// Neutron shows the length only as a part of the CIDR. Both are read as they come, since orc.toml may reshape them.
pub async fn sync_prefixlen(cx: &Context, spec: &types::SubnetResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let Some(wanted) = json!(spec)["prefixlen"].as_u64() else {
        return Ok(Change::None);
    };
    let reply: Json = cx.api().get(&remote.id).await?;
    if let Some(actual) = reply["cidr"].as_str().and_then(|cidr| cidr.split_once('/')?.1.parse::<u8>().ok()) {
        cx.field("prefixlen").expect(&wanted, &actual);
    }
    Ok(Change::None)
}

pub async fn export(_: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    draft.resource["gateway"] = match &remote.gateway_ip {
        Some(address) => json!({ "type": "IP", "ip": address }),
        None => json!({ "type": "None" }),
    };
    Ok(())
}

/// The gateway's address or that there is none, unless the choice is left to Neutron.
fn chosen_gateway(spec: &types::SubnetResourceSpec) -> Option<Option<String>> {
    let gateway = spec.gateway.as_ref()?;
    match gateway.r#type {
        types::SubnetGatewayType::Automatic => None,
        types::SubnetGatewayType::None => Some(None),
        types::SubnetGatewayType::Ip => Some(gateway.ip.clone()),
    }
}
