use orc_runtime::{Change, Context, ItemCall, Items, Result, json};

use super::{types, wire};

const SUBPORT_CALLS: Items = Items::new(
    ItemCall::put("trunks/{id}/add_subports").envelope("sub_ports").in_list(),
    ItemCall::put("trunks/{id}/remove_subports").envelope("sub_ports").in_list(),
);

/// Neutron replaces an inherited tag with the network's own, so only the port can be compared.
pub async fn sync_subports(cx: &Context, spec: &types::TrunkResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let mut desired = Vec::new();
    for subport in &spec.subports {
        let wanted = wire::TrunkSubportRequest::resolve(cx, subport)?;
        let is_there = remote.sub_ports.iter().any(|found| found.port_id.as_ref() == Some(&wanted.port_id));
        let inherits = subport.segmentation_type == types::TrunkSubportsSegmentationType::Inherit;
        desired.push(if inherits && is_there { json!({ "port_id": wanted.port_id }) } else { json!(wanted) });
    }
    Ok(cx.api().sync_items(&remote.id, SUBPORT_CALLS, &desired, &remote.sub_ports).await?)
}
