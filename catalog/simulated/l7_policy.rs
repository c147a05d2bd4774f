use orc_runtime::json;
use orc_runtime::simulator::{Fill, Resource};

/// The actuator moves only a policy that has a place.
pub fn extend(resource: Resource) -> Resource {
    resource.fills("position", Fill::Value(json!(1)))
}
