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
//! - So do times, and texts that hold JSON.
//!
//! These functions know only the two values. [`Context::field`](crate::Context::field) also knows
//! whether the field is the object's to change, and generated code uses that.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::likeness::{Likeness, is_empty};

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
    set_unless(Likeness::LOOSE, desired, actual)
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
    set_unless(Likeness::EXACT, desired, actual)
}

/// Whether an update request has no field to send. A field that is cleared counts as one.
pub fn is_empty_request(request: &impl Serialize) -> bool {
    serde_json::to_value(request).is_ok_and(|request| is_empty(&request))
}

/// Whether `actual` is what `desired` asks for, by the rules of this module.
pub(crate) fn matches(desired: &Value, actual: &Value) -> bool {
    Likeness::LOOSE.matches(desired, actual)
}

fn set_unless<T: Serialize>(likeness: Likeness, desired: T, actual: &impl Serialize) -> Patch<T> {
    // A value that cannot be serialised is set, so that sending it reports the error.
    match (serde_json::to_value(&desired), serde_json::to_value(actual)) {
        (Ok(desired), Ok(actual)) if likeness.matches(&desired, &actual) => Patch::Keep,
        _ => Patch::Set(desired),
    }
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
