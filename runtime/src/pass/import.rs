//! Finds the resource of an unmanaged object.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde_json::Value;

use super::references::{self, Purpose};
use super::status::Status;
use super::{Desired, Pass, remote};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::context::Context;
use crate::error::{Error, Problem, Result};
use crate::field_path::FieldPath;
use crate::object::Import;

/// How often an import looks for a resource that does not exist yet.
const IMPORT_POLL: Duration = Duration::from_secs(15);

/// The one resource that `spec.import` stands for.
pub(super) async fn import(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
    status: &Status,
) -> Result<Box<dyn Remote>> {
    match &desired.envelope.import {
        Some(Import { id: Some(id), .. }) => {
            remote::read(pass, cx, status, id).await?.ok_or_else(|| {
                let message = format!("referenced resource does not exist in {}", pass.cloud());
                Problem::Unrecoverable(message).into()
            })
        }
        Some(Import {
            filter: Some(filter),
            ..
        }) => by_filter(pass, cx, desired, filter).await,
        _ => {
            let message = "import must be specified when policy is unmanaged";
            Err(Error::terminal(message))
        }
    }
}

/// Whether `spec.import` is no longer the one that found the object's resource.
pub(super) fn is_edited(desired: &Desired, status: &Status) -> bool {
    let stated = status.added.stated.as_ref();
    stated.is_some_and(|stated| stated.import != desired.json["import"])
}

async fn by_filter(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
    filter: &Value,
) -> Result<Box<dyn Remote>> {
    references::resolve(pass, cx, desired, Purpose::Import).await?;
    let search = pass.controller.driver.import(cx, filter)?;
    let mut matches = remote::list(pass, cx, &search).await?;
    matches.retain(|remote| remote.availability() != Availability::Deleting);
    let cloud = pass.cloud();
    if let Some(field) = pass.controller.newest_by
        && filter["newest"] == true
    {
        matches = newest(matches, field)?;
    }
    if matches.len() > 1 {
        let message = format!("found more than one matching {cloud} resource during import");
        return Err(Error::terminal(message));
    }
    let message = format!("Waiting for {cloud} resource to be created externally");
    matches.pop().ok_or(Error::wait(message, IMPORT_POLL))
}

/// Those of the usable `matches` whose status has the latest time in `field`. One that is still being
/// made may never be finished.
fn newest(matches: Vec<Box<dyn Remote>>, field: &str) -> Result<Vec<Box<dyn Remote>>> {
    let mut dated = Vec::new();
    for remote in matches {
        if remote.availability() == Availability::Ready {
            let status = remote.status()?;
            let time = FieldPath::new(field).get(&status).and_then(moment);
            let lack = || {
                format!(
                    "cannot tell the newest: {} has no time in {field}",
                    remote.id()
                )
            };
            dated.push((time.ok_or_else(|| Error::transient(lack()))?, remote));
        }
    }
    let latest = dated.iter().map(|(time, _)| *time).max();
    dated.retain(|(time, _)| Some(*time) == latest);
    Ok(dated.into_iter().map(|(_, remote)| remote).collect())
}

/// A whole number as it is, or a time in nanoseconds. One without a zone is in UTC.
fn moment(value: &Value) -> Option<i128> {
    let Value::String(text) = value else {
        return value.as_i64().map(Into::into);
    };
    let in_utc = || {
        Offset::UTC
            .to_timestamp(text.parse::<DateTime>().ok()?)
            .ok()
    };
    let time = text.parse().ok().or_else(in_utc);
    time.map(Timestamp::as_nanosecond)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn times_are_compared_whatever_their_spelling() {
        let noon = moment(&json!("2030-01-01T12:00:00Z")).unwrap();
        assert_eq!(moment(&json!("2030-01-01T13:00:00+01:00")), Some(noon));
        assert!(moment(&json!("2030-01-01T12:00:00.000001")) > Some(noon));
        assert!(moment(&json!(10)) > moment(&json!(9)));
        assert_eq!(moment(&json!("yesterday")), None);
    }
}
