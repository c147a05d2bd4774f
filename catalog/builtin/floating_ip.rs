use orc_runtime::{Context, Error, Json, Method, Request, Result, json};
use serde::Serialize;

use super::wire;

/// Neutron wants the network even when it is told the subnet.
pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    let mut request = request.clone();
    if let Some(subnet) = &request.subnet_id {
        let read = cx.api().call(Request::new(Method::GET, format!("subnets/{subnet}"))).await;
        let reply: Json = read.and_then(|reply| reply.json()).map_err(|error| error.before_request("reading the subnet"))?;
        let network = reply["subnet"]["network_id"].as_str();
        request.floating_network_id = Some(network.ok_or_else(|| Error::transient("the subnet has no network"))?.to_owned());
    }
    Ok(cx.api().create(&request).await?)
}

/// An update repeats the fixed address, unless that belongs to a port which the floating IP is leaving.
pub async fn update(cx: &Context, remote: &wire::Remote, request: &impl Serialize) -> Result<()> {
    let mut body = json!(request);
    let is_leaving = body.get("port_id").is_some_and(|port| port.is_null() || body.get("fixed_ip_address").is_none());
    if is_leaving && cx.api().get::<Json>(&remote.id).await?["fixed_ip_address"].is_string() {
        body["fixed_ip_address"] = Json::Null;
    }
    Ok(cx.api().update(&remote.id, &body).await?)
}
