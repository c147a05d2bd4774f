//! A pass over an object that is not being deleted.

use std::time::Duration;

use serde_json::Value;

use super::references::Purpose;
use super::{Desired, Ending, Next, Pass, pace};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cluster::{Severity, Write};
use crate::context::Context;
use crate::duration;
use crate::error::{Error, Poll, Problem, Result};
use crate::object::{Condition, ConditionStatus, Import};

/// How often an import looks for a resource that does not exist yet.
const IMPORT_POLL: Duration = Duration::from_secs(15);

impl Pass<'_> {
    pub(super) async fn live(&mut self, desired: &Desired) -> Result<Ending> {
        let period = self.resync_period(desired);
        if let Some(next) = self.rest(period) {
            return Ok(Ending::Skip(self.keep_protected(desired, next).await));
        }

        let mut cx = self.connect(desired).await?;
        self.add_finalizer().await?;
        let remote = match self.status.id.clone() {
            Some(id) => match self.read_ours(&cx, &id).await? {
                Some(remote) => remote,
                None => return Err(self.vanished(desired)),
            },
            None if desired.is_managed() => self.create(&mut cx, desired).await?,
            None => self.import(&mut cx, desired).await?,
        };

        let state = self.observe(&cx, &*remote);
        if desired.is_managed() {
            let kept = self.keep_output(desired, &*remote).await;
            self.problems.extend(kept.err());
            if state == Availability::Ready && !remote.is_complete(desired.resource()?) {
                self.available = Some(false);
                self.problems.push(self.not_ready());
            }
        }
        // A spec edit may be what mends a failed resource.
        let takes_changes = matches!(
            state,
            Availability::Ready | Availability::Pending(_) | Availability::Failed(_)
        );
        if desired.is_managed() && takes_changes {
            self.update(cx, desired, &*remote).await?;
        }
        self.problems.extend(self.wait_for(&state));
        Ok(Ending::Report(period))
    }

    fn resync_period(&mut self, desired: &Desired) -> Duration {
        let Some(text) = &desired.envelope.resync_period else {
            return self.engine.settings.default_resync;
        };
        duration::parse(text).unwrap_or_else(|error| {
            let message = format!("invalid resyncPeriod: {error}");
            self.problems.push(Error::terminal(message));
            Duration::ZERO
        })
    }

    /// When to come back, if the last pass finished with this generation and no resync is due.
    fn rest(&self, period: Duration) -> Option<Next> {
        let progressing = self.stored.condition(Condition::PROGRESSING)?;
        let current = progressing.observed_generation == self.generation;
        let outdated = self.engine.take_outdated(self.key) && self.stored.id.is_some();
        if !current || outdated || progressing.status != ConditionStatus::False {
            return None;
        }
        if period.is_zero() || progressing.reason != super::report::SUCCESS {
            return Some(Next::WhenWoken);
        }
        let elapsed = self.since(self.stored.last_sync_time?);
        (elapsed < period).then(|| pace::resync(period, elapsed))
    }

    /// Puts back the finalizer and guards that `kubectl replace` wipes, with no cloud call.
    async fn keep_protected(&mut self, desired: &Desired, next: Next) -> Next {
        if self.stored.id.is_none() {
            return next;
        }
        let restored = async {
            self.add_finalizer().await?;
            self.restore_guards(desired).await
        };
        match restored.await {
            Ok(()) => next,
            Err(Error(Problem::Stale)) => self.memory.pace.again(),
            Err(error) => {
                tracing::warn!(%error, "cannot restore a finalizer; will retry");
                self.memory.pace.after_failure(None)
            }
        }
    }

    async fn add_finalizer(&mut self) -> Result<()> {
        let finalizer = &self.key.kind.finalizer();
        if self.record.has_finalizer(finalizer) {
            return Ok(());
        }
        let manager = &(self.key.kind.field_manager() + "/finalizer");
        let write = Write::AddFinalizer { finalizer, manager };
        let latest = self.engine.write(self.key, &self.record, &write).await?;
        // This write is not conditional, so it may have passed over someone else's.
        if latest.metadata.generation != self.generation || !latest.has_status_of(&self.record) {
            return Err(Problem::Stale.into());
        }
        self.record = latest;
        Ok(())
    }

    fn vanished(&mut self, desired: &Desired) -> Error {
        let cloud = self.engine.provider.name();
        self.status.resource = None;
        self.status.unavailable = None;
        if !desired.is_managed() {
            return Problem::Unrecoverable(format!("resource has been deleted from {cloud}"))
                .into();
        }
        let id = self.status.id.take().unwrap_or_default();
        self.memory.create = Default::default();
        self.status.scope = None;
        self.status.parent_ids.clear();
        self.notes = Default::default();
        let note = format!("{cloud} resource {id} no longer exists");
        self.publish(Severity::Warning, "DeletedExternally", note);
        let message =
            format!("{cloud} resource was deleted externally; will recreate on next reconcile");
        Error::waiting(message, Poll::Now)
    }

    async fn import(&mut self, cx: &mut Context, desired: &Desired) -> Result<Box<dyn Remote>> {
        let remote = match &desired.envelope.import {
            Some(Import { id: Some(id), .. }) => self.read(cx, id).await?.ok_or_else(|| {
                let message = format!("referenced resource does not exist in {}", self.cloud());
                Problem::Unrecoverable(message)
            })?,
            Some(Import {
                filter: Some(filter),
                ..
            }) => self.import_by_filter(cx, desired, filter).await?,
            _ => {
                let message = "import must be specified when policy is unmanaged";
                return Err(Error::terminal(message));
            }
        };
        self.bind(cx, remote.id());
        Ok(remote)
    }

    async fn import_by_filter(
        &mut self,
        cx: &mut Context,
        desired: &Desired,
        filter: &Value,
    ) -> Result<Box<dyn Remote>> {
        self.resolve(cx, desired, Purpose::Import).await?;
        let search = self.controller.driver.import(cx, filter)?;
        let mut matches = self.list(cx, &search).await?;
        matches.retain(|remote| remote.availability() != Availability::Deleting);
        let cloud = self.cloud();
        if matches.len() > 1 {
            let message = format!("found more than one matching {cloud} resource during import");
            return Err(Error::terminal(message));
        }
        let message = format!("Waiting for {cloud} resource to be created externally");
        matches.pop().ok_or(Error::wait(message, IMPORT_POLL))
    }
}
