use orc_runtime::{CloudError, Context, Draft, Json, Method, Request, Result, json};
use serde::Deserialize;

use super::dependencies::SUBNET;
use super::wire;

/// A router has one interface on a subnet, however many objects ask for it.
pub const SHARED: bool = true;

#[derive(Deserialize)]
struct Added {
    port_id: String,
}

pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    // The request has a port only in a crate that has the dependency.
    let interface = match &request.subnet_id {
        Some(subnet) => json!({ "subnet_id": subnet }),
        None => json!({ "port_id": json!(request)["port_id"] }),
    };
    let action = action(&request.router_id, "add", interface);
    let added: Added = cx.api().call(action).await?.json()?;
    // The interface exists by now, so a refused read must not pass for a refused create.
    let unread = |error: CloudError| CloudError::unknown_outcome(error.to_string());
    Ok(cx.api().get(&added.port_id).await.map_err(unread)?)
}

/// The IPv6 subnets of a network share one port, which therefore may outlive this interface.
pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    let port: wire::Remote = cx.api().get(id).await?;
    let is_on = |subnet| port.fixed_ips.iter().any(|address| address.subnet_id.as_deref() == Some(subnet));
    if cx.known_id(&SUBNET).is_none_or(is_on) { Ok(port) } else { Err(CloudError::not_listed(id).into()) }
}

pub async fn delete(cx: &Context, remote: &wire::Remote) -> Result<()> {
    let router = remote.device_id.as_deref().unwrap_or_default();
    let interface = match cx.known_id(&SUBNET) {
        Some(subnet) => json!({ "subnet_id": subnet }),
        None => json!({ "port_id": remote.id }),
    };
    cx.api().call(action(router, "remove", interface)).await?;
    Ok(())
}

pub async fn export(_: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    draft.resource["type"] = "Subnet".into();
    for subnet in remote.fixed_ips.iter().skip(1).filter_map(|address| address.subnet_id.as_ref()) {
        draft.note(format!("Its port also joins the subnet {subnet}, which needs an object of its own"));
    }
    Ok(())
}

fn action(router: &str, verb: &str, body: Json) -> Request {
    Request::new(Method::PUT, format!("routers/{router}/{verb}_router_interface")).body(body)
}
