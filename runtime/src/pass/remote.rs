//! Reads the cloud, and judges what it answers.

use std::time::Duration;

use super::status::Status;
use super::{Pass, pace, readiness};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cloud::{CloudError, ErrorClass, Scope};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::rest::Search;

/// Some APIs accept a create before they can show its resource.
const READ_LAG: Duration = Duration::from_secs(15);

/// A call that changes something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Create,
    Update,
    /// An update step with calls of its own.
    Step,
    Delete,
}

/// Reads a resource. `None` means that it certainly does not exist.
pub(super) async fn read(
    pass: Pass<'_>,
    cx: &Context,
    status: &Status,
    id: &str,
) -> Result<Option<Box<dyn Remote>>> {
    let error = match pass.controller.driver.get(cx, id).await {
        Ok(remote) if remote.availability() == Availability::Gone => return Ok(None),
        Ok(remote) => return Ok(Some(remote)),
        Err(error) => error,
    };
    let hidden = |cause: &&CloudError| matches!(cause.status(), Some(403 | 404 | 410));
    let Some(cause) = error.cloud().filter(hidden) else {
        return Err(error);
    };
    check_scope(pass, cx, status)?;
    if cause.is_gone() {
        return Ok(None);
    }
    if cx.collection.calls().list.is_none() {
        return Err(error);
    }
    match cx.api().lacks(id).await {
        Ok(true) => Ok(None),
        Ok(false) => Err(error),
        Err(listing) => Err(listing
            .context(format!("{cause}; listing to see whether it still exists"))
            .into()),
    }
}

/// [`read`] for the object's own resource, which may be too new to be found.
pub(super) async fn read_ours(
    pass: Pass<'_>,
    cx: &Context,
    status: &Status,
    id: &str,
) -> Result<Option<Box<dyn Remote>>> {
    let remote = read(pass, cx, status, id).await?;
    let unavailable = status.core.unavailable.as_ref();
    if remote.is_none() && unavailable.is_some_and(|state| pass.since(state.since) < READ_LAG) {
        return Err(readiness::not_ready(pass, status));
    }
    Ok(remote)
}

/// The existing resources that match `search`.
pub(super) async fn list(
    pass: Pass<'_>,
    cx: &Context,
    search: &Search,
) -> Result<Vec<Box<dyn Remote>>> {
    let mut matches = pass.controller.driver.list(cx, search).await?;
    matches.retain(|remote| remote.availability() != Availability::Gone);
    Ok(matches)
}

/// Fails if not finding the resource would prove nothing, because we now look elsewhere.
pub(super) fn check_scope(pass: Pass<'_>, cx: &Context, status: &Status) -> Result<()> {
    let (Some(recorded), current) = (&status.core.scope, cx.session.scope()) else {
        return Ok(());
    };
    let regions = recorded.region.as_ref().zip(current.region.as_ref());
    let is_same_place =
        recorded.project == current.project && recorded.endpoint == current.endpoint;
    if is_same_place && regions.is_none_or(|(then, now)| then == now) {
        return Ok(());
    }
    Err(Error::transient(format!(
        "cannot tell whether the {} resource exists: it is in {}, but the credentials are for {}",
        pass.cloud(),
        describe_scope(recorded),
        describe_scope(&current),
    )))
}

/// Decides what follows from a failed `action`.
pub(super) fn classify(pass: Pass<'_>, cx: &Context, action: Action, error: Error) -> Error {
    let Some(cause) = error.cloud() else {
        return error;
    };
    let mut rules = pass.controller.errors.iter();
    let rule = rules.find(|rule| rule.matches(cause));
    let class = rule.map_or_else(|| default_class(cx, action, cause), |rule| rule.class);
    match ((pass.controller.classify)(cause, class), action) {
        (ErrorClass::Transient, _) | (ErrorClass::Terminal, Action::Delete) => error,
        (ErrorClass::Busy, _) => {
            let message = format!("Waiting for {} to accept a change: {cause}", pass.cloud());
            Error::waiting(message, pace::when_asked(cause.retry_after()))
        }
        (ErrorClass::Terminal, Action::Create) => {
            Error::terminal(format!("invalid configuration creating resource: {cause}"))
        }
        (ErrorClass::Terminal, Action::Update | Action::Step) => {
            Error::terminal(format!("invalid configuration updating resource: {cause}"))
        }
    }
}

fn default_class(cx: &Context, action: Action, error: &CloudError) -> ErrorClass {
    let over_quota = || cx.session.conventions().is_over_quota(error);
    match (action, error.status()) {
        (Action::Create | Action::Update, Some(409)) if !over_quota() => ErrorClass::Terminal,
        (_, Some(501)) => ErrorClass::Terminal,
        _ => ErrorClass::Transient,
    }
}

fn describe_scope(scope: &Scope) -> String {
    if let Some(endpoint) = &scope.endpoint {
        return endpoint.clone();
    }
    let project = match &scope.project {
        Some(project) => format!("project {project}"),
        None => "no project".to_owned(),
    };
    match &scope.region {
        Some(region) => format!("{project} of region {region}"),
        None => project,
    }
}
