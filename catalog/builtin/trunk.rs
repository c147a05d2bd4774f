use orc_runtime::diff::Patch;
use orc_runtime::{Change, Context, ItemCall, Items, Json, Result, json};

use super::{types, wire};

const SUBPORT_CALLS: Items = Items::new(
    ItemCall::put("trunks/{id}/add_subports").envelope("sub_ports").in_list(),
    ItemCall::put("trunks/{id}/remove_subports").envelope("sub_ports").in_list(),
);

/// A trunk that is switched off refuses changes to its subports, so those go first.
pub fn before_update(cx: &Context, spec: &types::TrunkResourceSpec, remote: &wire::Remote, request: &mut wire::Update) -> Result<()> {
    let is_switching_off = request.admin_state_up == Patch::Set(false) && cx.field("subports").is_ours();
    if is_switching_off && SUBPORT_CALLS.would_change(&subports(cx, spec, remote)?, &remote.sub_ports) {
        request.admin_state_up = Patch::Keep;
    }
    Ok(())
}

/// Nor can it be deleted, so the object undoes its own switch.
pub async fn delete(cx: &Context, remote: &wire::Remote) -> Result<()> {
    if remote.admin_state_up == Some(false) && cx.field("adminStateUp").is_ours() {
        cx.api().update(&remote.id, &json!({ "admin_state_up": true })).await?;
    }
    Ok(cx.api().delete(&remote.id).await?)
}

pub async fn sync_subports(cx: &Context, spec: &types::TrunkResourceSpec, remote: &wire::Remote) -> Result<Change> {
    cx.field("subports").sync_items(&remote.id, SUBPORT_CALLS, &subports(cx, spec, remote)?, &remote.sub_ports).await
}

/// Neutron replaces an inherited tag with the network's own, so only the port can be compared.
fn subports(cx: &Context, spec: &types::TrunkResourceSpec, remote: &wire::Remote) -> Result<Vec<Json>> {
    let mut desired = Vec::new();
    for subport in &spec.subports {
        let wanted = wire::TrunkSubportRequest::resolve(cx, subport)?;
        let is_there = remote.sub_ports.iter().any(|found| found.port_id.as_ref() == Some(&wanted.port_id));
        let inherits = subport.segmentation_type == types::TrunkSubportsSegmentationType::Inherit;
        desired.push(if inherits && is_there { json!({ "port_id": wanted.port_id }) } else { json!(wanted) });
    }
    Ok(desired)
}
