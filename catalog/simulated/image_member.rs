use orc_runtime::json;
use orc_runtime::simulator::{Fill, Resource};

pub fn extend(resource: Resource) -> Resource {
    resource.fills("status", Fill::Value(json!("pending")))
}
