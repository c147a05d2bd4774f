use orc_runtime::simulator::Resource;
use orc_runtime::{ItemCall, Items};

const SUBPORTS: Items = Items::new(
    ItemCall::put("trunks/{id}/add_subports").envelope("sub_ports").in_list(),
    ItemCall::put("trunks/{id}/remove_subports").envelope("sub_ports").in_list(),
);

pub fn extend(resource: Resource) -> Resource {
    resource.items("sub_ports", SUBPORTS)
}
