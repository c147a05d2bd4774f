use orc_runtime::simulator::{Answer, Exchange, Reply, Resource};
use orc_runtime::{Operation, json};

/// A container's fields are headers. It holds no objects.
pub fn extend(resource: Resource) -> Resource {
    resource.route(Operation::put("{id}"), put).route(Operation::post("{id}"), post).route(Operation::head("{id}"), head)
}

fn put(it: &mut Exchange) -> Answer {
    if it.get().is_err() {
        it.create(json!({ "headers": {} }))?;
    }
    post(it)
}

/// An empty header removes what it names.
fn post(it: &mut Exchange) -> Answer {
    let mut headers = it.get()?["headers"].as_object().cloned().unwrap_or_default();
    let own = it.headers().filter(|(name, _)| name.starts_with("x-container-") || *name == "x-storage-policy");
    headers.extend(own.map(|(name, value)| (name.to_owned(), json!(value))));
    headers.retain(|_, value| value != "");
    it.change(|container| container["headers"] = headers.into())?;
    Ok(Reply::empty())
}

fn head(it: &mut Exchange) -> Answer {
    let container = it.get()?;
    let headers = container["headers"].as_object().into_iter().flatten();
    Ok(headers.fold(Reply::empty(), |reply, (name, value)| reply.header(name, value.as_str().unwrap_or_default())))
}
