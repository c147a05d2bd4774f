//! Decides which fields an update has to send.
//!
//! Servers rarely give back exactly what they were sent, and a comparison of the text would send
//! the same update for ever. So values are compared by what they mean:
//!
//! - `null`, `""`, `[]` and `{}` are alike.
//! - An object matches when the keys that `desired` has match, as servers fill in defaults.
//! - Lists match in any order.
//! - Numbers and booleans match by value, also when the server sends them as text.
//! - IP addresses, CIDRs and MAC addresses match in any spelling.

use std::net::IpAddr;

use ipnet::IpNet;
use serde::{Serialize, Serializer};
use serde_json::{Number, Value};

/// What an update does to one field.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Patch<T> {
    /// Leaves it out of the request.
    #[default]
    Keep,
    /// Sends this value.
    Set(T),
    /// Sends `null`.
    Clear,
}

impl<T> Patch<T> {
    /// For `#[serde(skip_serializing_if = "Patch::is_keep")]`.
    pub fn is_keep(&self) -> bool {
        matches!(self, Self::Keep)
    }
}

impl<T: Serialize> Serialize for Patch<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Set(value) => value.serialize(serializer),
            Self::Keep | Self::Clear => serializer.serialize_none(),
        }
    }
}

/// Sets `desired` if `actual` differs from it.
pub fn value<T: Serialize>(desired: T, actual: &impl Serialize) -> Patch<T> {
    set_unless(Comparison::Loose, desired, actual)
}

/// Like [`value`], but `None` leaves the field as it is.
pub fn or_keep<T: Serialize>(desired: Option<T>, actual: &impl Serialize) -> Patch<T> {
    desired.map_or(Patch::Keep, |desired| value(desired, actual))
}

/// Like [`value`], but `None` clears a field that is not empty.
pub fn or_clear<T: Serialize>(desired: Option<T>, actual: &impl Serialize) -> Patch<T> {
    match desired {
        Some(desired) => value(desired, actual),
        None if serde_json::to_value(actual).is_ok_and(|actual| is_empty(&actual)) => Patch::Keep,
        None => Patch::Clear,
    }
}

/// Like [`value`], but `None` restores `default`, unless the server does not report the field.
pub fn or_reset<T: Serialize>(desired: Option<T>, default: T, actual: &impl Serialize) -> Patch<T> {
    let is_reported = serde_json::to_value(actual).is_ok_and(|actual| !actual.is_null());
    or_keep(desired.or(is_reported.then_some(default)), actual)
}

/// Like [`value`], but the order of a list counts, and so does a key that only `actual` has.
pub fn exact<T: Serialize>(desired: T, actual: &impl Serialize) -> Patch<T> {
    set_unless(Comparison::Exact, desired, actual)
}

/// Whether an update request has no field to send. A field that is cleared counts as one.
pub fn is_empty_request(request: &impl Serialize) -> bool {
    serde_json::to_value(request).is_ok_and(|request| is_empty(&request))
}

/// Whether `actual` is what `desired` asks for, by the rules of this module.
pub(crate) fn matches(desired: &Value, actual: &Value) -> bool {
    Comparison::Loose.matches(desired, actual)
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

fn set_unless<T: Serialize>(
    comparison: Comparison,
    desired: T,
    actual: &impl Serialize,
) -> Patch<T> {
    // A value that cannot be serialised is set, so that sending it reports the error.
    match (serde_json::to_value(&desired), serde_json::to_value(actual)) {
        (Ok(desired), Ok(actual)) if comparison.matches(&desired, &actual) => Patch::Keep,
        _ => Patch::Set(desired),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    Loose,
    Exact,
}

impl Comparison {
    fn matches(self, desired: &Value, actual: &Value) -> bool {
        match (desired, actual) {
            (Value::Object(desired), Value::Object(actual)) => {
                let expected =
                    |(key, value): (&String, &Value)| value.is_null() || desired.contains_key(key);
                let present = |(key, value): (&String, &Value)| {
                    self.matches(value, actual.get(key).unwrap_or(&Value::Null))
                };
                desired.iter().all(present) && (self == Self::Loose || actual.iter().all(expected))
            }
            (Value::Array(desired), Value::Array(actual)) if desired.len() == actual.len() => {
                desired.iter().zip(actual).all(|(d, a)| self.matches(d, a))
                    || (self == Self::Loose && can_be_paired(desired, actual))
            }
            (Value::String(desired), Value::String(actual)) => {
                desired == actual || same_network(desired, actual) || same_mac(desired, actual)
            }
            (Value::Number(desired), Value::Number(actual)) => same_number(desired, actual),
            (Value::Number(number), Value::String(text))
            | (Value::String(text), Value::Number(number)) => text
                .parse()
                .is_ok_and(|parsed| same_number(number, &parsed)),
            (Value::Bool(flag), Value::String(text)) | (Value::String(text), Value::Bool(flag)) => {
                text.eq_ignore_ascii_case(if *flag { "true" } else { "false" })
            }
            _ => desired == actual || (is_empty(desired) && is_empty(actual)),
        }
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Whether each desired item can have an actual item of its own.
///
/// Taking the first fit is not enough: an item with few keys could take the only partner of an
/// item with more. This is bipartite matching, by augmenting paths.
fn can_be_paired(desired: &[Value], actual: &[Value]) -> bool {
    fn place(
        item: usize,
        fits: &[Vec<usize>],
        owners: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        for &candidate in &fits[item] {
            if !std::mem::replace(&mut tried[candidate], true)
                && owners[candidate].is_none_or(|owner| place(owner, fits, owners, tried))
            {
                owners[candidate] = Some(item);
                return true;
            }
        }
        false
    }

    let fitting = |item| {
        (0..actual.len())
            .filter(|&index| matches(item, &actual[index]))
            .collect()
    };
    let fits: Vec<Vec<usize>> = desired.iter().map(fitting).collect();
    let mut owners = vec![None; actual.len()];
    (0..desired.len()).all(|item| place(item, &fits, &mut owners, &mut vec![false; actual.len()]))
}

fn same_number(a: &Number, b: &Number) -> bool {
    a == b || ((a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64())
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
    use serde_json::json;

    use super::*;

    #[test]
    fn other_spellings_of_a_value_need_no_update() {
        for (desired, actual) in [
            (json!(""), json!(null)),
            (json!([]), json!(null)),
            (json!({}), json!("")),
            (json!(1), json!(1.0)),
            (json!(5), json!("5")),
            (json!(true), json!("True")),
            (json!(["a", "b"]), json!(["b", "a"])),
            (
                json!({"type": "SOURCE_IP"}),
                json!({"type": "SOURCE_IP", "timeout": 360}),
            ),
            (json!("2001:DB8:0::1"), json!("2001:db8::1")),
            (json!("10.0.5.7/24"), json!("10.0.5.0/24")),
            (json!("10.0.5.7"), json!("10.0.5.7/32")),
            (json!("FA-16-3E-00-00-0A"), json!("fa:16:3e:00:00:0a")),
            (
                json!([{"subnet": "a"}, {"subnet": "a", "ip": "x"}]),
                json!([{"subnet": "a", "ip": "x"}, {"subnet": "a", "ip": "y"}]),
            ),
        ] {
            assert_eq!(
                value(&desired, &actual),
                Patch::Keep,
                "{desired} against {actual}"
            );
        }
    }

    #[test]
    fn real_differences_are_sent() {
        for (desired, actual) in [
            (json!("web"), json!("Web")),
            (json!("1.0"), json!("1")),
            (json!(""), json!("x")),
            (json!(false), json!(null)),
            (json!(0), json!(null)),
            (
                json!(9_007_199_254_740_993_u64),
                json!(9_007_199_254_740_992_u64),
            ),
            (json!([]), json!(["a"])),
            (json!(["a", "a", "b"]), json!(["a", "b", "b"])),
            (json!({"a": 1}), json!({"b": 1})),
            (json!("10.0.5.7/24"), json!("10.0.5.8/24")),
            (json!("10.0.5.0/24"), json!("10.0.5.0/25")),
        ] {
            assert_eq!(
                value(&desired, &actual),
                Patch::Set(&desired),
                "against {actual}"
            );
        }
    }

    #[test]
    fn exact_minds_order_and_extra_keys() {
        assert!(!exact(["a", "b"], &["b", "a"]).is_keep());
        assert!(!exact(json!({}), &json!({"a": "1"})).is_keep());
        assert!(exact(json!({"a": "1"}), &json!({"a": 1, "b": null})).is_keep());
    }

    #[test]
    fn an_absent_value_keeps_or_clears() {
        assert_eq!(or_keep(None::<u8>, &7), Patch::Keep);
        assert_eq!(or_keep(Some(8), &7), Patch::Set(8));
        assert_eq!(or_clear(None::<u8>, &7), Patch::Clear);
        assert_eq!(or_clear(None::<&str>, &""), Patch::Keep);
    }

    #[test]
    fn clearing_a_field_is_a_request() {
        assert!(is_empty_request(&()));
        assert!(is_empty_request(&json!({})));
        assert!(!is_empty_request(&json!({"pool": Patch::<u8>::Clear})));
    }
}
