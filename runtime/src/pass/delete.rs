//! A pass over an object that is being deleted.

use std::time::Duration;

use tokio::time::Instant;

use super::remote::Action;
use super::{Desired, Ending, Next, Pass};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cloud::CloudError;
use crate::cluster::{Severity, Write};
use crate::context::Context;
use crate::error::{Error, Poll, Result};
use crate::object::OnDelete;

/// How long an accepted delete may show no effect before it is sent again.
const RESEND_AFTER: Duration = Duration::from_secs(30);

impl Pass<'_> {
    pub(super) async fn delete(&mut self, desired: &Desired) -> Result<Ending> {
        let ours = self.key.kind.finalizer();
        if !self.record.has_finalizer(&ours) {
            return Ok(Ending::Skip(Next::WhenWoken));
        }
        if self.record.finalizers().iter().any(|found| *found != ours) {
            return self.wait_for_finalizers(desired, &ours).await;
        }

        let options = desired.envelope.managed_options.unwrap_or_default();
        let may_exist = self.status.id.is_some()
            || self.status.pending_create.is_some()
            || self.engine.settings.adopt_by_name;
        if desired.is_managed() && options.on_delete == OnDelete::Delete && may_exist {
            let mut cx = self.connect(desired).await?;
            if let Some(remote) = self.find_leftover(&mut cx, desired).await? {
                self.delete_resource(&cx, &*remote).await?;
            }
        }
        // Conditional, so a copy from before a create cannot let its resource leak.
        let write = Write::KeepFinalizers(Vec::new());
        self.engine.write(self.key, &self.record, &write).await?;
        Ok(Ending::Released)
    }

    /// Keeps the status current meanwhile, since referrers may still be using the resource.
    async fn wait_for_finalizers(&mut self, desired: &Desired, ours: &str) -> Result<Ending> {
        let others = self.record.finalizers().iter();
        let waits = others.filter(|found| *found != ours).map(|finalizer| {
            let message = format!("Waiting for finalizer {finalizer} to be removed");
            Error::waiting(message, Poll::Watch)
        });
        self.problems.extend(waits);
        if let Some(id) = self.status.id.clone() {
            let cx = self.connect(desired).await?;
            if let Some(remote) = self.read(&cx, &id).await? {
                let state = self.observe(&cx, &*remote);
                self.problems.extend(self.wait_for(&state));
            }
        }
        Ok(Ending::Report(Duration::ZERO))
    }

    async fn find_leftover(
        &mut self,
        cx: &mut Context,
        desired: &Desired,
    ) -> Result<Option<Box<dyn Remote>>> {
        match self.status.id.clone() {
            Some(id) => self.read_ours(cx, &id).await,
            None if self.status.pending_create.is_some() => self.recover(cx, desired).await,
            None => self.find_adoptable(cx, desired).await,
        }
    }

    /// Succeeds only once the resource is gone.
    async fn delete_resource(&mut self, cx: &Context, remote: &dyn Remote) -> Result<()> {
        let accepted = self.memory.delete_accepted;
        let recently_sent = accepted.is_some_and(|at| at.elapsed() < RESEND_AFTER);
        match self.observe(cx, remote) {
            Availability::Deleting => return Err(self.not_deleted()),
            _ if recently_sent => {
                self.status.unavailable = None;
                return Err(self.not_deleted());
            }
            // For one that is stuck, asking is the only way out.
            Availability::Busy(_) if !self.is_stuck() => return Err(self.not_ready()),
            _ => {}
        }

        let id = remote.id();
        let children = cx.api().children(&id).await?;
        if !children.is_empty() {
            return Err(Error::transient(format!(
                "not deleting the {} resource, because these would be deleted with it: {}. \
                 Delete them, or set managedOptions.onDelete to detach",
                self.cloud(),
                children.join(", ")
            )));
        }
        if let Err(error) = remote.delete(cx).await
            && !error.cloud().is_some_and(CloudError::is_gone)
        {
            return Err(self.classify(Action::Delete, error));
        }
        let note = format!("Asked {} to delete resource {id}", self.cloud());
        self.publish(Severity::Normal, "Deleting", note);
        self.memory.delete_accepted = Some(Instant::now());
        self.status.unavailable = None;
        // These credentials have just shown that they see the resource, so their 404 counts.
        self.status.scope = Some(cx.session.scope());

        let Some(remaining) = self.read(cx, &id).await? else {
            return Ok(());
        };
        self.observe(cx, &*remaining);
        self.status.unavailable = None;
        Err(self.not_deleted())
    }
}
