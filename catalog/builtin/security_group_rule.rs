// The kind also works without this file.

use orc_runtime::{Context, Result, json};

use super::wire;

/// Spells the rule as Neutron stores it, so that it is recognised when it is read or searched for.
pub fn before_create<S>(_: &Context, _spec: &S, rule: &mut wire::Create) -> Result<()> {
    if (rule.port_range_min, rule.port_range_max) == (Some(1), Some(65535)) {
        (rule.port_range_min, rule.port_range_max) = (None, None);
    }
    let is_ipv6 = json!(rule.ethertype) == "IPv6";
    rule.protocol = rule.protocol.take().and_then(|name| match name.to_lowercase().as_str() {
        "" | "any" => None,
        "icmp" | "icmpv6" if is_ipv6 => Some("ipv6-icmp".to_owned()),
        "1" if is_ipv6 => Some("58".to_owned()),
        other => Some(other.to_owned()),
    });
    Ok(())
}
