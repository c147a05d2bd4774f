use orc_runtime::{Context, Error, Json, Method, Request, Result};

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
