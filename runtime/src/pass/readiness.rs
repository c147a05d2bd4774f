//! What state a resource is in, for how long, and what that leaves to wait for.

use std::time::Duration;

use serde_json::Value;

use super::status::Status;
use super::{Pass, output, scope};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::context::Context;
use crate::error::{Error, Poll, Problem};
use crate::field_path::FieldPath;
use crate::object::Unavailable;

/// After this long in one unusable state, a resource counts as stuck.
const STUCK_AFTER: Duration = Duration::from_secs(60);

/// What a look at a resource has found.
#[must_use]
pub(super) struct Observed {
    pub state: Availability,
    /// Why `status.resource` could not be brought up to date.
    pub problem: Option<Error>,
}

/// Puts what was read into the status.
pub(super) fn observe(
    pass: Pass<'_>,
    cx: &Context,
    remote: &dyn Remote,
    status: &mut Status,
) -> Observed {
    output::conceal(pass, remote);
    let show = |resource| status.show(pass.controller.dependencies, resource);
    let problem = remote.status().map(show).err();
    if scope::check_view(pass, cx, status).is_ok() {
        status.complete_scope(cx);
    }
    let status = &mut status.core;

    let state = match remote.availability() {
        Availability::Pending(state) if is_asked_for(pass, &state) => Availability::Ready,
        state => state,
    };
    let before = status.unavailable.take();
    if let Availability::Pending(name) | Availability::Busy(name) | Availability::Failed(name) =
        &state
    {
        let unchanged = before.filter(|before| before.state == *name);
        status.unavailable = Some(unchanged.unwrap_or_else(|| Unavailable {
            state: name.clone(),
            since: pass.now(),
        }));
    }
    Observed { state, problem }
}

fn is_asked_for(pass: Pass<'_>, state: &str) -> bool {
    let mut asked = pass.controller.asked_states.iter();
    asked.any(|[path, value, shown]| {
        let has_it = |spec: Value| {
            let stated = FieldPath::new(path).get(&spec["resource"]);
            stated.is_some_and(|it| it.to_string().trim_matches('"') == *value)
        };
        *shown == state && pass.controller.spec(pass.object).is_ok_and(has_it)
    })
}

/// What there is to wait for while the resource is in `state`.
pub(super) fn wait_for(pass: Pass<'_>, status: &Status, state: &Availability) -> Option<Error> {
    match state {
        Availability::Ready => None,
        Availability::Pending(_) | Availability::Busy(_) => Some(not_ready(pass, status)),
        Availability::Failed(_) => Some(Problem::Failed(time_in_state(pass, status)?).into()),
        Availability::Deleting | Availability::Gone => Some(not_deleted(pass)),
    }
}

pub(super) fn not_ready(pass: Pass<'_>, status: &Status) -> Error {
    let mut message = format!("Waiting for {} resource to be ready", pass.cloud());
    if let Some(detail) = time_in_state(pass, status).filter(|_| is_stuck(pass, status)) {
        message = format!("{message}\n{detail}");
    }
    Error::waiting(message, Poll::Soon)
}

pub(super) fn not_deleted(pass: Pass<'_>) -> Error {
    let message = format!("Waiting for {} resource to be deleted", pass.cloud());
    Error::wait(message, pass.controller.polling.delete)
}

pub(super) fn is_stuck(pass: Pass<'_>, status: &Status) -> bool {
    let unavailable = status.core.unavailable.as_ref();
    unavailable.is_some_and(|state| pass.since(state.since) >= STUCK_AFTER)
}

fn time_in_state(pass: Pass<'_>, status: &Status) -> Option<String> {
    let Unavailable { state, since } = status.core.unavailable.as_ref()?;
    // Coarse, because each new text is a write.
    let time = match pass.since(*since).as_secs() / 60 {
        0 => "less than a minute".to_owned(),
        minutes @ ..120 => format!("{minutes}m"),
        minutes => format!("{}h", minutes / 60),
    };
    let cloud = pass.cloud();
    Some(format!(
        "{cloud} resource has been in state {state} for {time}"
    ))
}
