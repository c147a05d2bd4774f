use orc_runtime::simulator::{Answer, Exchange, Reply, Resource};
use orc_runtime::{Operation, json};

pub fn extend(resource: Resource) -> Resource {
    resource.route(Operation::get("shares/{id}/export_locations"), export_locations)
}

/// Nothing can be mounted from there.
fn export_locations(it: &mut Exchange) -> Answer {
    it.get()?;
    let path = format!("198.18.0.1:/shares/{}", it.name("id"));
    Ok(Reply::ok(json!({ "export_locations": [{ "path": path, "preferred": true }] })))
}
