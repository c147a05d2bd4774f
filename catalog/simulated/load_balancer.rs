use orc_runtime::json;
use orc_runtime::simulator::{Fill, Resource};

pub fn extend(resource: Resource) -> Resource {
    resource.fills("vip_address", Fill::Address).fills("operating_status", Fill::Value(json!("ONLINE")))
}
