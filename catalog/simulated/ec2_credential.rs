use orc_runtime::simulator::{Answer, Exchange, Reply, Resource};
use orc_runtime::{Operation, json};

pub fn extend(resource: Resource) -> Resource {
    resource.route(Operation::post("users/{user_id}/credentials/OS-EC2"), create)
}

/// The reply has an envelope, and the request has none.
fn create(it: &mut Exchange) -> Answer {
    it.create(it.body().clone())?;
    Ok(Reply::ok(json!({ "credential": it.get()? })))
}
