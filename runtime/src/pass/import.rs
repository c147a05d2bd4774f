//! Finds the resource of an unmanaged object.

use std::time::Duration;

use serde_json::Value;

use super::references::{self, Purpose};
use super::status::Status;
use super::{Desired, Pass, remote};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::context::Context;
use crate::error::{Error, Problem, Result};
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
    if matches.len() > 1 {
        let message = format!("found more than one matching {cloud} resource during import");
        return Err(Error::terminal(message));
    }
    let message = format!("Waiting for {cloud} resource to be created externally");
    matches.pop().ok_or(Error::wait(message, IMPORT_POLL))
}
