//! Parses a reply, also one that has values which a [`Value`] cannot hold.
//!
//! An integer beyond 64 bits becomes text, so that an ID keeps its digits. A field with a number
//! beyond a float's range, half of a surrogate pair or endless nesting is left out.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

/// The fewest digits of an integer that 64 bits may not hold.
const LONG: usize = 19;
const MAX_DEPTH: usize = 128;

pub(super) fn parse(body: &[u8]) -> serde_json::Result<Value> {
    let mut digits = body.split(|byte| !byte.is_ascii_digit());
    let plain = serde_json::from_slice(body);
    if plain.is_ok() && digits.all(|run| run.len() < LONG) {
        return plain;
    }
    let text = String::from_utf8_lossy(body);
    salvage(serde_json::from_str(&text)?, 0).map_or(plain, Ok)
}

fn salvage(raw: &RawValue, depth: usize) -> Option<Value> {
    let text = raw.get();
    if depth > MAX_DEPTH {
        return None;
    }
    if text.starts_with('{') {
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
        let readable = fields.into_iter().filter_map(|(name, raw)| {
            let value = salvage(raw, depth + 1);
            if value.is_none() {
                tracing::warn!("left an unreadable field of a reply out: field {name:?}");
            }
            Some((name, value?))
        });
        return Some(readable.collect());
    }
    if text.starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
        return items
            .into_iter()
            .map(|item| salvage(item, depth + 1))
            .collect();
    }
    let is_integer = text
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'-');
    if is_integer && text.parse::<i64>().is_err() && text.parse::<u64>().is_err() {
        return Some(text.into());
    }
    serde_json::from_str(text).ok()
}
