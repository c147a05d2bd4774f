use orc_runtime::simulator::{Answer, Exchange, Reply, Resource};
use orc_runtime::{Json, Operation, json};

/// An interface is a port whose device is the router.
pub fn extend(resource: Resource) -> Resource {
    resource
        .view()
        .route(Operation::put("routers/{device_id}/add_router_interface"), add)
        .route(Operation::put("routers/{device_id}/remove_router_interface"), remove)
}

fn add(it: &mut Exchange) -> Answer {
    let (router, body) = (json!(it.name("device_id")), it.body().clone());
    if body["port_id"].is_null() {
        let subnet = it.find("network/subnets", body["subnet_id"].as_str().unwrap_or_default()).unwrap_or_default();
        let address = json!({ "subnet_id": body["subnet_id"], "ip_address": subnet["gateway_ip"] });
        it.create(json!({ "network_id": subnet["network_id"], "fixed_ips": [address] }))?;
    } else {
        it.select(body["port_id"].clone());
    }
    it.change(|port| (port["device_id"], port["device_owner"]) = (router, json!("network:router_interface")))?;
    Ok(Reply::ok(json!({ "port_id": it.name("id") })))
}

fn remove(it: &mut Exchange) -> Answer {
    let (router, body) = (it.name("device_id"), it.body());
    let is_it = |port: &&Json| {
        let is_on_subnet = !body["subnet_id"].is_null() && port["fixed_ips"][0]["subnet_id"] == body["subnet_id"];
        port["device_id"] == router && (is_on_subnet || port["id"] == body["port_id"])
    };
    let id = it.all("network/ports").find(is_it).map(|port| port["id"].clone());
    it.select(id);
    it.delete()?;
    Ok(Reply::empty())
}
