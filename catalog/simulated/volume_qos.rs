use orc_runtime::simulator::{Answer, Exchange, Reply, Resource};
use orc_runtime::{Operation, json};

pub fn extend(resource: Resource) -> Resource {
    resource.route(Operation::put("qos-specs/{id}"), update)
}

/// One call takes the consumer and the specs, side by side.
fn update(it: &mut Exchange) -> Answer {
    let sent = it.body()["qos_specs"].as_object().cloned().unwrap_or_default();
    it.change(|qos| {
        for (key, value) in sent {
            let holder = if key == "consumer" { &mut *qos } else { &mut qos["specs"] };
            holder[key] = value;
        }
    })?;
    Ok(Reply::ok(json!({ "qos_specs": it.shown()? })))
}
