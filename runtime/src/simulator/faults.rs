//! The failures that a test asks for, by `POST /simulator/faults`.

use std::num::NonZeroU32;
use std::time::Duration;

use http::Method;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::call::Call;

pub(super) const EXAMPLE: &str = r#"{"method": "POST", "effect": {"refuse": 503}}"#;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fault {
    /// Any, if there is none.
    #[serde(default, deserialize_with = "method")]
    method: Option<Method>,
    /// A part of the path.
    #[serde(default)]
    path: String,
    #[serde(default = "once")]
    times: NonZeroU32,
    effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Effect {
    /// The call gets this status, and is not carried out.
    Refuse(#[serde(deserialize_with = "error_status")] u16),
    /// It is carried out, and the connection is closed.
    LoseReply,
    /// It is carried out, and gets this status, as from a gateway that has given up.
    ReplaceReply(#[serde(deserialize_with = "error_status")] u16),
    /// It is carried out after so long, even if the client has given up.
    Delay(#[serde(deserialize_with = "duration")] Duration),
    /// It is accepted, and its resource or its job then fails.
    Fail,
}

/// Uses up one time of the oldest fault that is for `call`.
pub(super) fn take(faults: &mut Vec<Fault>, call: &Call) -> Option<Effect> {
    let index = faults.iter().position(|fault| {
        let is_its = |method: &Method| *method == call.method;
        fault.method.as_ref().is_none_or(is_its) && call.path.contains(&fault.path)
    })?;
    let Fault { times, effect, .. } = faults[index];
    match NonZeroU32::new(times.get() - 1) {
        Some(rest) => faults[index].times = rest,
        None => drop(faults.remove(index)),
    }
    Some(effect)
}

fn once() -> NonZeroU32 {
    NonZeroU32::MIN
}

fn method<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Method>, D::Error> {
    const ALL: &[&str] = &["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
    let name = String::deserialize(from)?.to_uppercase();
    match ALL.contains(&name.as_str()) {
        true => name.parse().map(Some).map_err(D::Error::custom),
        false => Err(D::Error::unknown_variant(&name, ALL)),
    }
}

fn error_status<'de, D: Deserializer<'de>>(from: D) -> Result<u16, D::Error> {
    match u16::deserialize(from)? {
        status @ 400..=599 => Ok(status),
        status => Err(D::Error::custom(format!(
            "{status} is no status from 400 to 599"
        ))),
    }
}

fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    crate::duration::parse(&String::deserialize(from)?).map_err(D::Error::custom)
}
