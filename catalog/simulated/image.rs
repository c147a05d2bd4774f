use orc_runtime::simulator::{Answer, Exchange, Fill, Reply, Resource};
use orc_runtime::{Operation, json};

pub fn extend(resource: Resource) -> Resource {
    resource.fills("status", Fill::Value(json!("queued"))).route(Operation::put("images/{id}/file"), upload)
}

/// The content is dropped.
fn upload(it: &mut Exchange) -> Answer {
    it.change(|image| image["status"] = json!("active"))?;
    Ok(Reply::empty())
}
