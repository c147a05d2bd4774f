use super::{types, wire};

/// A group is not offered to ports while it still lacks rules, or has Neutron's own.
pub fn is_complete(spec: &types::SecurityGroupResourceSpec, remote: &wire::Remote) -> bool {
    let distinct = |(index, rule)| !spec.rules[..index].contains(rule);
    let wanted = spec.rules.iter().enumerate().filter(|entry| distinct(*entry)).count();
    let found = remote.security_group_rules.len();
    wanted == 0 || found == wanted || (found > wanted && spec.keep_other_rules == Some(true))
}
