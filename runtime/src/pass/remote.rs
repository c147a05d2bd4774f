//! Reads the cloud, and judges what it answers.

use std::time::Duration;

use super::status::Status;
use super::{Pass, pace, readiness, scope};
use crate::actuator::Availability;
use crate::adapter::{Controller, Remote};
use crate::cloud::{CloudError, ErrorClass};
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
    let hidden =
        |cause: &&CloudError| cause.is_gone() || matches!(cause.status(), Some(403 | 404 | 410));
    let Some(cause) = error.cloud().filter(hidden) else {
        return Err(error);
    };
    scope::check_view(pass, cx, status)?;
    if cause.is_gone() {
        return Ok(None);
    }
    let listing = match lacks(pass.controller, cx, id).await {
        Ok(true) => return Ok(None),
        Ok(false) => return Err(error),
        Err(_) if cx.collection.calls().list.is_none() => return Err(error),
        Err(listing) => listing,
    };
    match listing.cloud() {
        Some(listing) if has_lost_a_parent(pass, cx, listing).await => Ok(None),
        Some(listing) => Err(listing
            .clone()
            .context(format!("{cause}; listing to see whether it still exists"))
            .into()),
        None => Err(listing),
    }
}

/// Whether the kind's whole list lacks `id`, be it the API's or one that other code has put in its place.
async fn lacks(controller: &Controller, cx: &Context, id: &str) -> Result<bool> {
    let listed = controller.driver.list(cx, &Search::seeking(id)).await?;
    Ok(listed.iter().all(|remote| remote.id() != id))
}

/// Whether the resource `id` of the kind `parent` certainly does not exist.
async fn lacks_parent(parent: &Controller, cx: &Context, id: &str) -> bool {
    let mut cx = cx.for_a_dry_run();
    (cx.kind, cx.collection) = (parent.kind, parent.collection);
    match lacks(parent, &cx, id).await {
        Ok(lacks) => lacks,
        Err(_) if cx.collection.calls().list.is_none() => cx.api().lacks(id).await.unwrap_or(false),
        Err(error) => error.cloud().is_some_and(|it| cx.api().misses_a_parent(it)),
    }
}

/// Whether a listing has failed because a parent has gone. Where the 404 does not say which, the
/// parent's own listing has to show it.
pub(super) async fn has_lost_a_parent(pass: Pass<'_>, cx: &Context, listing: &CloudError) -> bool {
    if cx.api().misses_a_parent(listing) {
        return true;
    }
    if listing.status() != Some(404) || !listing.is_from_service() {
        return false;
    }
    for dependency in pass.controller.dependencies {
        let id = dependency.parent.and_then(|name| cx.parents.get(name));
        if let (Some(id), Some(parent)) = (id, pass.engine.controller(dependency.kind))
            && lacks_parent(parent, cx, id).await
        {
            return true;
        }
    }
    false
}

/// [`read`] for the object's own resource, which may be too new to be found. Every change to a
/// resource starts from here, so none is made under credentials to which its ID means another.
pub(super) async fn read_ours(
    pass: Pass<'_>,
    cx: &Context,
    status: &Status,
    id: &str,
) -> Result<Option<Box<dyn Remote>>> {
    scope::check_id(pass, cx, status)?;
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
    let listed = pass.controller.driver.list(cx, search).await;
    let cause = listed.as_ref().err().and_then(Error::cloud);
    cause.inspect(|cause| doubt_references(pass, cx, cause));
    let mut matches = listed?;
    matches.retain(|remote| remote.availability() != Availability::Gone);
    Ok(matches)
}

/// Decides what follows from a failed `action`.
pub(super) fn classify(pass: Pass<'_>, cx: &Context, action: Action, error: Error) -> Error {
    let Some(cause) = error.cloud() else {
        return error;
    };
    doubt_references(pass, cx, cause);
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

/// Has the objects whose IDs a refusal names look again: their resources may have gone unnoticed.
fn doubt_references(pass: Pass<'_>, cx: &Context, cause: &CloudError) {
    if matches!(cause.status(), Some(400 | 404 | 410)) {
        for (kind, name) in cx.references.named_in(&cause.to_string()) {
            pass.engine.outdate(pass.key.sibling(kind, name));
        }
    }
}

fn default_class(cx: &Context, action: Action, error: &CloudError) -> ErrorClass {
    let over_quota = || cx.session.conventions().is_over_quota(error);
    match (action, error.status()) {
        (Action::Create | Action::Update, Some(409)) if !over_quota() => ErrorClass::Terminal,
        (_, Some(501)) => ErrorClass::Terminal,
        _ if error.is_final() => ErrorClass::Terminal,
        _ => ErrorClass::Transient,
    }
}
