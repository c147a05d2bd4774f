// These fields may be renamed, required or optional: security_group_rules.remote_ip_prefix
// It uses these fields only in a reply, if at all: security_group_rules.id
use std::collections::HashSet;

use orc_runtime::{Context, Draft, Json, Method, Request, Result, diff, json};
use serde::{Deserialize, Serialize};

use super::{types, wire};

/// The numbers of the protocols that Neutron knows by name.
const PROTOCOLS: &[(&str, u8)] = &[
    ("ah", 51), ("dccp", 33), ("egp", 8), ("esp", 50), ("gre", 47), ("hopopt", 0), ("icmp", 1), ("igmp", 2), ("ip", 0), ("ipip", 4),
    ("ipv6-encap", 41), ("ipv6-frag", 44), ("ipv6-icmp", 58), ("ipv6-nonxt", 59), ("ipv6-opts", 60), ("ipv6-route", 43), ("ospf", 89),
    ("pgm", 113), ("rsvp", 46), ("sctp", 132), ("tcp", 6), ("udp", 17), ("udplite", 136), ("vrrp", 112),
];

/// Neutron's own rules go, as in ORC, even if the spec has none.
pub fn before_create(cx: &Context, _: &types::SecurityGroupResourceSpec, _: &mut wire::Create) -> Result<()> {
    cx.field("rules").claim();
    Ok(())
}

/// A group is not offered to ports while it still lacks rules. Neutron's own go before those come.
pub fn is_complete(spec: &types::SecurityGroupResourceSpec, remote: &wire::Remote) -> bool {
    let mut found: Vec<_> = remote.security_group_rules.iter().map(meaning).collect();
    wanted(spec).iter().all(|rule| strike(&mut found, |it| is_like(rule, it)))
}

/// Spells the rules as Neutron stores them, or they would be replaced for ever.
pub fn before_sync_rules(rules: &mut Vec<wire::SecurityGroupRuleRequest>) {
    for rule in rules.iter_mut() {
        // In a port range 0 means any, as in ORC. In `icmp` it is a type or a code like the others.
        let mut ports = [rule.port_range_min, rule.port_range_max].map(|bound| bound.filter(|number| *number != 0));
        if ports == [Some(1), Some(65535)] {
            ports = [None, None];
        }
        rule.port_range_min = rule.icmp_type.take().or(ports[0]);
        rule.port_range_max = rule.icmp_code.take().or(ports[1]);
        let is_ipv6 = rule.ethertype == types::SecurityGroupRulesEthertype::Ipv6;
        rule.protocol = rule.protocol.take().and_then(|name| match name.to_lowercase().as_str() {
            "" | "any" => None,
            "icmp" | "icmpv6" if is_ipv6 => Some("ipv6-icmp".to_owned()),
            "1" if is_ipv6 => Some("58".to_owned()),
            other => Some(other.to_owned()),
        });
    }
    // Neutron refuses a second rule with the same meaning.
    let mut seen = HashSet::new();
    rules.retain(|rule| seen.insert((meaning(rule), group(rule))));
}

/// A rule that is there in another spelling is the one that is wanted.
pub fn align_sync_rules(rules: &mut [wire::SecurityGroupRuleRequest], remote: &wire::Remote) {
    let found: Vec<_> = remote.security_group_rules.iter().map(|rule| (meaning(rule), rule)).collect();
    for rule in rules {
        let wanted = meaning(rule);
        if let Some((_, same)) = found.iter().find(|(meaning, it)| *meaning == wanted && group(it) == group(rule)) {
            rule.protocol.clone_from(&same.protocol);
            if let Ok(prefix) = Deserialize::deserialize(json!(same.remote_ip_prefix)) {
                rule.remote_ip_prefix = prefix;
            }
        }
    }
}

/// The rules that neither the spec nor Neutron has put there.
pub async fn children(cx: &Context, spec: &types::SecurityGroupResourceSpec, remote: &wire::Remote) -> Result<Vec<String>> {
    let mut ours = wanted(&cx.field("rules").as_stated().unwrap_or_else(|| spec.clone()));
    let rules = remote.security_group_rules.iter().map(|rule| (meaning(rule), rule));
    let mut others: Vec<_> = rules.filter(|(found, _)| !strike(&mut ours, |rule| is_like(rule, found))).collect();
    if !others.is_empty() {
        let defaults = default_rules(cx).await?;
        others.retain(|(found, _)| !defaults.contains(found));
    }
    Ok(others.iter().map(|(_, rule)| format!("rule {}", rule.id.as_deref().unwrap_or_default())).collect())
}

/// A rule that names a group is left to a SecurityGroupRule. In `rules`, one group that cannot be read would cost them all.
pub async fn export(_: &Context, remote: &wire::Remote, draft: &mut Draft) -> Result<()> {
    let shown = draft.resource["rules"].as_array().cloned().unwrap_or_default();
    let mut rules = Vec::new();
    for (mut rule, found) in shown.into_iter().zip(&remote.security_group_rules) {
        let meaning = meaning(found);
        if meaning["has_group"] == true || !meaning["address_group"].is_null() {
            draft.resource["keepOtherRules"] = true.into();
            continue;
        }
        if let (Some("1" | "58"), Some(fields)) = (meaning["protocol"].as_str(), rule.as_object_mut())
            && let Some(range) = fields.remove("portRange")
        {
            let bounds = [("type", &range["min"]), ("code", &range["max"])].into_iter();
            fields.insert("icmp".to_owned(), bounds.filter(|(_, it)| !it.is_null()).map(|(name, it)| (name, it.clone())).collect());
        }
        draft.cover(found.id.clone().unwrap_or_default());
        rules.push(rule);
    }
    if draft.resource.get("keepOtherRules").is_some() {
        draft.note("Its rules that name a group are not in `rules`. They stay, and are SecurityGroupRule objects if that kind is exported");
    }
    rules.sort_by_key(Json::to_string);
    draft.resource["rules"] = rules.into();
    Ok(())
}

/// What Neutron starts a group with. Before 2023.2 that was always to let everything out.
async fn default_rules(cx: &Context) -> Result<Vec<Json>> {
    let mut rules = vec![json!({"direction": "egress", "ethertype": "IPv4"}), json!({"direction": "egress", "ethertype": "IPv6"})];
    match cx.api().call(Request::new(Method::GET, "default-security-group-rules")).await {
        Err(error) if matches!(error.status(), Some(403 | 404)) => {}
        reply => {
            let listed: Json = reply?.json()?;
            let templates = listed["default_security_group_rules"].as_array().into_iter().flatten();
            rules.extend(templates.filter(|rule| rule["used_in_non_default_sg"] == true).cloned());
        }
    }
    Ok(rules.iter().map(meaning).collect())
}

fn wanted(spec: &types::SecurityGroupResourceSpec) -> Vec<Json> {
    let mut rules = spec.rules.iter().map(Into::into).collect();
    before_sync_rules(&mut rules);
    rules.iter().map(meaning).collect()
}

/// Whether any of `rules` fits. A meaning does not say which group a rule names, so one that names any counts once.
fn strike(rules: &mut Vec<Json>, fits: impl Fn(&Json) -> bool) -> bool {
    let Some(at) = rules.iter().position(fits) else { return false };
    if rules[at]["has_group"] == true {
        rules.swap_remove(at);
    }
    true
}

/// Neutron may spell an address another way. A rule with no direction stands for either, as in ORC.
fn is_like(wanted: &Json, found: &Json) -> bool {
    if !wanted["direction"].is_null() {
        return diff::value(wanted, found).is_keep();
    }
    let mut wanted = wanted.clone();
    wanted["direction"] = found["direction"].clone();
    diff::value(&wanted, found).is_keep()
}

fn group(rule: &impl Serialize) -> Json {
    json!(rule)["remote_group_id"].take()
}

/// What Neutron tells two rules apart by.
fn meaning(rule: &impl Serialize) -> Json {
    let rule = json!(rule);
    let number = PROTOCOLS.iter().find(|(name, _)| rule["protocol"] == *name).map(|(_, number)| json!(number.to_string()));
    let prefix = rule["remote_ip_prefix"].as_str().filter(|prefix| !matches!(*prefix, "0.0.0.0/0" | "::/0"));
    let has_group = !rule["remote_group_id"].is_null();
    json!({
        "direction": rule["direction"], "ethertype": rule["ethertype"], "protocol": number.unwrap_or(rule["protocol"].clone()),
        "min": rule["port_range_min"], "max": rule["port_range_max"],
        "prefix": prefix, "has_group": has_group, "address_group": rule["remote_address_group_id"],
    })
}
