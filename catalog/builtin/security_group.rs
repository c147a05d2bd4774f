use super::{types, wire};

/// A group is not offered to ports while it still lacks rules, or has Neutron's own.
pub fn is_complete(spec: &types::SecurityGroupResourceSpec, remote: &wire::Remote) -> bool {
    let distinct = |(index, rule)| !spec.rules[..index].contains(rule);
    let wanted = spec.rules.iter().enumerate().filter(|entry| distinct(*entry)).count();
    let found = remote.security_group_rules.len();
    wanted == 0 || found == wanted || (found > wanted && spec.keep_other_rules == Some(true))
}

/// Spells the rules as Neutron stores them, or they would be replaced for ever.
pub fn before_sync_rules(rules: &mut [wire::SecurityGroupRuleRequest]) {
    for rule in rules {
        let mut ports = [rule.port_range_min, rule.port_range_max].map(|bound| bound.filter(|number| *number != 0));
        if ports == [Some(1), Some(65535)] {
            ports = [None, None];
        }
        [rule.port_range_min, rule.port_range_max] = ports;
        let is_ipv6 = rule.ethertype == types::SecurityGroupRulesEthertype::Ipv6;
        if is_ipv6 && matches!(rule.protocol.as_deref(), Some("icmp" | "icmpv6")) {
            rule.protocol = Some("ipv6-icmp".to_owned());
        } else if is_ipv6 && rule.protocol.as_deref() == Some("1") {
            rule.protocol = Some("58".to_owned());
        }
    }
}
