use orc_runtime::simulator::{Answer, Exchange, Reply, Resource};
use orc_runtime::{Json, Operation, json};

/// A stack's whole path has its name too. Its template is kept, and never run.
pub fn extend(resource: Resource) -> Resource {
    resource
        .route(Operation::get("stacks/{stack_name}/{id}/template"), |it| Ok(Reply::ok(it.get()?["template"].take())))
        .route(Operation::get("stacks/{stack_name}/{id}/files"), |it| Ok(Reply::ok(it.get()?["files"].take())))
        .route(Operation::get("stacks/{stack_name}/{id}/environment"), environment)
        .route(Operation::patch("stacks/{stack_name}/{id}"), update)
}

fn environment(it: &mut Exchange) -> Answer {
    Ok(Reply::ok(json!({ "parameters": it.get()?["parameters"] })))
}

fn update(it: &mut Exchange) -> Answer {
    let Json::Object(changes) = it.body().clone() else {
        return Err(Reply::error(400, "the body is no object"));
    };
    it.change(|stack| changes.into_iter().for_each(|(field, value)| stack[field] = value))?;
    Ok(Reply::empty())
}
