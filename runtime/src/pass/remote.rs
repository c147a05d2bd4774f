//! Reads the cloud, and judges what it answers.

use std::time::Duration;

use super::{Desired, Pass, pace};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cloud::{CloudError, ErrorClass, Scope};
use crate::context::Context;
use crate::error::{Error, Poll, Problem, Result};
use crate::object::Unavailable;
use crate::rest::Search;

/// Some APIs accept a create before they can show its resource.
const READ_LAG: Duration = Duration::from_secs(15);
/// After this long in one unusable state, a resource counts as stuck.
const STUCK_AFTER: Duration = Duration::from_secs(60);

/// A call that changes something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Create,
    Update,
    /// An update step with calls of its own.
    Step,
    Delete,
}

impl Pass<'_> {
    /// Reads a resource. `None` means that it certainly does not exist.
    pub(super) async fn read(&self, cx: &Context, id: &str) -> Result<Option<Box<dyn Remote>>> {
        let error = match self.controller.driver.get(cx, id).await {
            Ok(remote) if remote.availability() == Availability::Gone => return Ok(None),
            Ok(remote) => return Ok(Some(remote)),
            Err(error) => error,
        };
        let hidden = |cause: &&CloudError| matches!(cause.status(), Some(403 | 404 | 410));
        let Some(cause) = error.cloud().filter(hidden) else {
            return Err(error);
        };
        self.check_scope(cx)?;
        if cause.is_gone() {
            return Ok(None);
        }
        match cx.api().lacks(id).await {
            Ok(true) => Ok(None),
            Ok(false) => Err(error),
            Err(listing) => Err(listing
                .context(format!("{cause}; listing to see whether it still exists"))
                .into()),
        }
    }

    /// [`Self::read`] for the object's own resource, which may be too new to be found.
    pub(super) async fn read_ours(
        &self,
        cx: &Context,
        id: &str,
    ) -> Result<Option<Box<dyn Remote>>> {
        let remote = self.read(cx, id).await?;
        let unavailable = self.status.unavailable.as_ref();
        if remote.is_none() && unavailable.is_some_and(|state| self.since(state.since) < READ_LAG) {
            return Err(self.not_ready());
        }
        Ok(remote)
    }

    /// The existing resources that match `search`.
    pub(super) async fn list(&self, cx: &Context, search: &Search) -> Result<Vec<Box<dyn Remote>>> {
        let mut matches = self.controller.driver.list(cx, search).await?;
        matches.retain(|remote| remote.availability() != Availability::Gone);
        Ok(matches)
    }

    /// Fails if not finding the resource would prove nothing, because we now look elsewhere.
    pub(super) fn check_scope(&self, cx: &Context) -> Result<()> {
        let (Some(recorded), current) = (&self.status.scope, cx.session.scope()) else {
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
            self.cloud(),
            describe_scope(recorded),
            describe_scope(&current),
        )))
    }

    /// Makes the resource `id` the object's own.
    pub(super) fn bind(&mut self, cx: &Context, id: String) {
        tracing::info!(id, "found or created the resource");
        self.status.id = Some(id);
        self.status.pending_create = None;
        self.status.parent_ids = cx.parents.clone();
        self.status.scope = Some(cx.session.scope());
        self.memory.pace.progressed();
    }

    /// Records that the cloud has the values of the Secrets that the spec names.
    pub(super) fn note_applied(&mut self, desired: &Desired) {
        for dependency in self.controller.dependencies {
            if let (Some(field), [name]) =
                (dependency.applied, &dependency.names(&desired.json)[..])
            {
                self.status.resource.get_or_insert_default()[field] = (*name).into();
            }
        }
    }

    /// Puts what was read into the status.
    pub(super) fn observe(&mut self, cx: &Context, remote: &dyn Remote) -> Availability {
        match remote.status() {
            Ok(mut resource) => {
                let before = self.status.resource.take().unwrap_or_default();
                for field in self
                    .controller
                    .dependencies
                    .iter()
                    .filter_map(|it| it.applied)
                {
                    if before[field].is_string() {
                        resource[field] = before[field].clone();
                    }
                }
                self.status.resource = Some(resource);
            }
            Err(error) => self.problems.push(error),
        }
        self.status.scope.get_or_insert_with(|| cx.session.scope());

        let availability = remote.availability();
        self.available = Some(availability == Availability::Ready);
        let before = self.status.unavailable.take();
        if let Availability::Pending(state)
        | Availability::Busy(state)
        | Availability::Failed(state) = &availability
        {
            let unchanged = before.filter(|before| before.state == *state);
            self.status.unavailable = Some(unchanged.unwrap_or_else(|| Unavailable {
                state: state.clone(),
                since: self.engine.cluster.now(),
            }));
        }
        availability
    }

    /// What there is to wait for while the resource is in `state`.
    pub(super) fn wait_for(&self, state: &Availability) -> Option<Error> {
        match state {
            Availability::Ready => None,
            Availability::Pending(_) | Availability::Busy(_) => Some(self.not_ready()),
            Availability::Failed(_) => Some(Problem::Failed(self.time_in_state()?).into()),
            Availability::Deleting | Availability::Gone => Some(self.not_deleted()),
        }
    }

    pub(super) fn not_ready(&self) -> Error {
        let mut message = format!("Waiting for {} resource to be ready", self.cloud());
        if let Some(detail) = self.time_in_state().filter(|_| self.is_stuck()) {
            message = format!("{message}\n{detail}");
        }
        Error::waiting(message, Poll::Soon)
    }

    pub(super) fn not_deleted(&self) -> Error {
        let message = format!("Waiting for {} resource to be deleted", self.cloud());
        Error::wait(message, self.controller.polling.delete)
    }

    pub(super) fn is_stuck(&self) -> bool {
        let unavailable = self.status.unavailable.as_ref();
        unavailable.is_some_and(|state| self.since(state.since) >= STUCK_AFTER)
    }

    fn time_in_state(&self) -> Option<String> {
        let Unavailable { state, since } = self.status.unavailable.as_ref()?;
        // Coarse, because each new text is a write.
        let time = match self.since(*since).as_secs() / 60 {
            0 => "less than a minute".to_owned(),
            minutes @ ..120 => format!("{minutes}m"),
            minutes => format!("{}h", minutes / 60),
        };
        let cloud = self.cloud();
        Some(format!(
            "{cloud} resource has been in state {state} for {time}"
        ))
    }

    /// Decides what follows from a failed `action`.
    pub(super) fn classify(&self, action: Action, error: Error) -> Error {
        let Some(cause) = error.cloud() else {
            return error;
        };
        let mut rules = self.controller.errors.iter();
        let rule = rules.find(|rule| rule.matches(cause));
        let class = rule.map_or_else(|| default_class(action, cause), |rule| rule.class);
        match ((self.controller.classify)(cause, class), action) {
            (ErrorClass::Transient, _) | (ErrorClass::Terminal, Action::Delete) => error,
            (ErrorClass::Busy, _) => {
                let message = format!("Waiting for {} to accept a change: {cause}", self.cloud());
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
}

fn default_class(action: Action, error: &CloudError) -> ErrorClass {
    let over_quota = || {
        let body = error.body().to_lowercase();
        body.contains("overquota") || body.contains("quota exceeded")
    };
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
