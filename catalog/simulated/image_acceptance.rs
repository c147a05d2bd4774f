use orc_runtime::Operation;
use orc_runtime::simulator::{Answer, Exchange, Reply, Resource};

/// An answer is the status of a member, which stays when the answer is taken back.
pub fn extend(resource: Resource) -> Resource {
    resource.view().route(Operation::put("images/{image_id}/members/{id}"), answer)
}

fn answer(it: &mut Exchange) -> Answer {
    it.update(it.body().clone())?;
    Ok(Reply::ok(it.shown()?))
}
