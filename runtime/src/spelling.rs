//! The ways in which servers respell a text without changing what it means.

use std::net::IpAddr;

use ipnet::IpNet;
use jiff::Timestamp;
use serde_json::Value;

use crate::secret_names::hints_at_a_secret;

/// A field whose name has one of these words, or its plural, may hold addresses.
const ADDRESS_WORDS: &[&str] = &[
    "addr",
    "address",
    "cidr",
    "destination",
    "end",
    "endpoint",
    "from",
    "gateway",
    "hop",
    "host",
    "ip",
    "ipv",
    "mac",
    "master",
    "nameserver",
    "network",
    "nexthop",
    "peer",
    "prefix",
    "range",
    "record",
    "source",
    "start",
    "subnet",
    "to",
    "vip",
];

/// Whether a key of a free-form object may hold a secret. A bare `key` is that of a pair.
pub(crate) fn may_be_secret(name: &str) -> bool {
    !name.eq_ignore_ascii_case("key") && hints_at_a_secret(name)
}

/// Whether a reply has the stars of a hidden secret under the key `name`.
pub(crate) fn is_masked(name: &str, value: &Value) -> bool {
    let is_stars = |text: &str| text.len() >= 3 && text.bytes().all(|byte| byte == b'*');
    value.as_str().is_some_and(is_stars) && may_be_secret(name)
}

/// Whether a field called `name`, in any case convention, may hold addresses.
pub(crate) fn names_an_address(name: &str) -> bool {
    let mut spaced = String::new();
    for (at, letter) in name.char_indices() {
        // `IPPrefix` is two words, and `CIDRs` is one.
        let rest = name[at..].chars().skip(1);
        let starts_a_word = rest.take_while(|it| it.is_lowercase()).count() > 1;
        if letter.is_uppercase() && (starts_a_word || spaced.ends_with(char::is_lowercase)) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let spaced = spaced.to_lowercase();
    let mut words = spaced.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| {
        let mut endings = ADDRESS_WORDS.iter().filter_map(|it| word.strip_prefix(it));
        endings.any(|ending| matches!(ending, "" | "s" | "es"))
    })
}

pub(crate) fn same_address(desired: &str, actual: &str) -> bool {
    same_network(desired, actual) || same_mac(desired, actual)
}

pub(crate) fn same_time(desired: &str, actual: &str) -> bool {
    parse_time(desired).is_some_and(|desired| parse_time(actual) == Some(desired))
}

/// Only objects and lists count: `1.0` and `1` may well be two versions.
pub(crate) fn same_json(desired: &str, actual: &str) -> bool {
    let parse = |text: &str| {
        let is_nested = text.trim_start().starts_with(['{', '[']);
        is_nested.then(|| serde_json::from_str::<Value>(text).ok())?
    };
    parse(desired).is_some_and(|desired| parse(actual) == Some(desired))
}

/// FNV-1a, for what every release has to agree on. The standard hasher may change with Rust.
pub(crate) fn stable_hash(text: &str) -> u32 {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    text.bytes().fold(0x811c_9dc5, step)
}

pub(crate) fn same_words(desired: &str, actual: &str) -> bool {
    let bare = |text: &str| text.trim().trim_end_matches('.').to_lowercase();
    bare(desired) == bare(actual)
}

/// A time without a zone is in UTC.
pub(crate) fn parse_time(text: &str) -> Option<Timestamp> {
    let zoneless = || format!("{text}Z").parse();
    text.starts_with(|first: char| first.is_ascii_digit())
        .then(|| text.parse().or_else(|_| zoneless()).ok())?
}

/// Whether `text` is an address that a server may store in another spelling.
pub(crate) fn may_be_respelled(text: &str) -> bool {
    let usual = match (
        text.parse::<IpAddr>(),
        text.parse::<IpNet>(),
        parse_mac(text),
    ) {
        (Ok(address), ..) => address.to_string(),
        (_, Ok(network), _) => network.trunc().to_string(),
        (.., Some(octets)) => octets.map(|octet| format!("{octet:02x}")).join(":"),
        _ => return false,
    };
    usual != text
}

/// The server may drop the host bits of a CIDR. Where it keeps them, they count.
fn same_network(desired: &str, actual: &str) -> bool {
    let parse = |text: &str| {
        let address = || text.parse::<IpAddr>().ok().map(IpNet::from);
        text.parse::<IpNet>().ok().or_else(address)
    };
    parse(desired).is_some_and(|desired| {
        parse(actual).is_some_and(|actual| actual == desired || actual == desired.trunc())
    })
}

fn same_mac(desired: &str, actual: &str) -> bool {
    parse_mac(desired).is_some_and(|desired| parse_mac(actual) == Some(desired))
}

fn parse_mac(text: &str) -> Option<[u8; 6]> {
    let octet = |part: &str| {
        u8::from_str_radix(part, 16)
            .ok()
            .filter(|_| part.len() == 2)
    };
    let octets: Vec<u8> = text.split([':', '-']).map(octet).collect::<Option<_>>()?;
    octets.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_field_is_known_by_its_words() {
        for name in [
            "remote_ip_prefix",
            "gatewayIP",
            "remoteIPPrefix",
            "allowedCIDRs",
            "ipv6",
            "dnsNameservers",
        ] {
            assert!(names_an_address(name), "{name}");
        }
        for name in [
            "name",
            "description",
            "tags",
            "metadata",
            "zip",
            "backend",
            "token",
        ] {
            assert!(!names_an_address(name), "{name}");
        }
    }

    #[test]
    fn times_and_json_match_in_any_spelling() {
        assert!(same_time(
            "2030-01-01T00:00:00Z",
            "2030-01-01T00:00:00.000Z"
        ));
        assert!(same_time(
            "2030-01-01T01:00:00+01:00",
            "2030-01-01T00:00:00.000000"
        ));
        assert!(!same_time("2030-01-01T00:00:00Z", "2030-01-01T00:00:01Z"));
        assert!(same_json(r#"{"b": 1, "a": [2]}"#, r#"{"a":[2],"b":1}"#));
        assert!(!same_json("[1, 2]", "[2, 1]"));
        assert!(!same_json("1.0", "1.00"));
    }
}
