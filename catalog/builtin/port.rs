use orc_runtime::diff::Patch;
use orc_runtime::{Context, Draft, Result};

use super::dependencies::HOST_ID_SERVER;
use super::{types, wire};

pub fn before_create(cx: &Context, spec: &types::PortResourceSpec, request: &mut wire::Create) -> Result<()> {
    request.port_security_enabled = chosen_security(spec).map_or(Patch::Keep, Patch::Set);
    if let Some(server) = spec.host_id.as_ref().and_then(|host| host.server_ref.as_deref()) {
        request.binding_host_id = Some(cx.id(&HOST_ID_SERVER, server)?);
    }
    Ok(())
}

pub fn before_update(
    cx: &Context,
    spec: &types::PortResourceSpec,
    remote: &wire::Remote,
    request: &mut wire::Update,
) -> Result<()> {
    request.port_security_enabled = cx.field("portSecurity").or_keep(chosen_security(spec), &remote.port_security_enabled);
    Ok(())
}

pub async fn export(_: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    if let Some(is_enabled) = remote.port_security_enabled {
        draft.resource["portSecurity"] = if is_enabled { "Enabled" } else { "Disabled" }.into();
    }
    Ok(())
}

fn chosen_security(spec: &types::PortResourceSpec) -> Option<bool> {
    match spec.port_security? {
        types::PortPortSecurity::Enabled => Some(true),
        types::PortPortSecurity::Disabled => Some(false),
        types::PortPortSecurity::Inherit => None,
    }
}
