//! Whether the cloud holds what was asked for. This shares no code with the runtime's comparison.

use std::net::IpAddr;

use serde_json::Value;

use crate::model::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// The same but for case, a last dot, or the spelling of an address or a time.
    Respelt,
    Different,
}

/// Lists are sets. An object may hold more than was asked, and is not judged by keys that it never shows.
pub fn likeness(asked: &Value, held: &Value) -> Likeness {
    let worst = |all: &mut dyn Iterator<Item = Likeness>| all.max().unwrap_or(Likeness::Same);
    match (asked, held) {
        _ if is_empty(asked) && is_empty(held) => Likeness::Same,
        (Value::Array(asked), Value::Array(held)) if asked.len() == held.len() => {
            let best = |asked| held.iter().map(|held| likeness(asked, held)).min();
            worst(&mut asked.iter().filter_map(best))
        }
        (Value::Object(asked), Value::Object(held)) => worst(
            &mut asked.iter().filter_map(|(key, asked)| Some(likeness(asked, held.get(key)?))),
        ),
        (Value::Array(_) | Value::Object(_), _) | (_, Value::Null) => Likeness::Different,
        (_, Value::Array(held)) if held.len() == 1 => likeness(asked, &held[0]),
        (Value::Number(asked), Value::Number(held)) if asked.as_f64() == held.as_f64() => {
            Likeness::Same
        }
        _ if text(asked) == text(held) => Likeness::Same,
        _ if canonical(&text(asked)) == canonical(&text(held)) => Likeness::Respelt,
        _ => Likeness::Different,
    }
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// `value` with every list in one order.
pub fn sorted(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(sorted).collect();
            items.sort_by_key(Value::to_string);
            items.into()
        }
        Value::Object(entries) => entries.iter().map(|(key, value)| (key, sorted(value))).collect(),
        _ => value.clone(),
    }
}

pub fn is_mac(text: &str) -> bool {
    text.len() == 17
        && text.split([':', '-']).all(|it| it.len() == 2 && u8::from_str_radix(it, 16).is_ok())
}

fn canonical(text: &str) -> String {
    let lower = text.to_lowercase();
    let mac = || is_mac(text).then(|| lower.replace('-', ":"));
    network(text)
        .or_else(|| instant(text))
        .or_else(mac)
        .unwrap_or_else(|| lower.trim_end_matches('.').to_owned())
}

/// The network of an address with or without a prefix length.
fn network(text: &str) -> Option<String> {
    let (address, length) =
        text.split_once('/').map_or((text, None), |(address, length)| (address, Some(length)));
    let (bits, width) = match address.parse().ok()? {
        IpAddr::V4(address) => (u128::from(address.to_bits()), 32),
        IpAddr::V6(address) => (address.to_bits(), 128),
    };
    let length: u32 = length.map_or(Some(width), |length| length.parse().ok())?;
    Some(format!(
        "{:x}/{length} of {width}",
        bits.checked_shr(width.checked_sub(length)?).unwrap_or(0)
    ))
}

/// The date, and the seconds from its start in UTC.
pub fn instant(text: &str) -> Option<String> {
    let (date, time) = text.split_once('T').filter(|(date, _)| date.len() == 10)?;
    let seconds = |clock: &str| {
        let parts = clock.trim_end_matches('Z').split(':').zip([3600.0, 60.0, 1.0]);
        parts.map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit)).sum::<Option<f64>>()
    };
    let (clock, offset) = time.split_once('+').unwrap_or((time, "0"));
    Some(format!("{date} {}", seconds(clock)? - seconds(offset)?))
}

#[test]
fn tells_a_spelling_from_a_difference() {
    use serde_json::json;
    for (asked, held, expected) in [
        (json!(["a", "b"]), json!(["b", "a"]), Likeness::Same),
        (json!([]), json!(null), Likeness::Same),
        (json!("Example.com."), json!("example.com"), Likeness::Respelt),
        (json!("10.1.0.5/24"), json!("10.1.0.0/24"), Likeness::Respelt),
        (json!("2001:DB8:0::1"), json!("2001:db8::1/128"), Likeness::Respelt),
        (json!("FA-16-3E-00-00-01"), json!("fa:16:3e:00:00:01"), Likeness::Respelt),
        (
            json!("2091-01-01T02:00:00+02:00"),
            json!("2091-01-01T00:00:00.000000"),
            Likeness::Respelt,
        ),
        (json!("2091-01-01T02:00:00+02:00"), json!("2091-01-01T02:00:00Z"), Likeness::Different),
        (json!("10.1.0.7"), json!("10.1.0.0/24"), Likeness::Different),
        (json!("web-1"), json!("web1"), Likeness::Different),
        (json!(0), json!(null), Likeness::Different),
        (json!([]), json!(["a"]), Likeness::Different),
        (json!([{"ip": "10.0.0.1"}]), json!([{"ip": "10.0.0.2"}]), Likeness::Different),
    ] {
        assert_eq!(likeness(&asked, &held), expected, "{asked} and {held}");
    }
}
