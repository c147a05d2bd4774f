//! Creates exactly one resource for an object, whichever reply or write is lost.
//!
//! Nothing marks a resource as ours in the cloud. So before a create, the resources that already
//! look like the new one are noted in `status.pendingCreate`. If the result is never learnt, ours
//! is the one lookalike that is new and that no other object has.

use std::mem;

use serde_json::Value;

use super::references::Purpose;
use super::remote::Action;
use super::{Desired, Pass};
use crate::adapter::{Plan, Remote};
use crate::cloud::{CloudError, Outcome};
use crate::cluster::{Key, Severity};
use crate::context::Context;
use crate::engine::{CreateKey, Stake};
use crate::error::{Error, Poll, Problem, Result};
use crate::object::{ObjectStatus, PendingCreate};
use crate::rest::Search;

const ADOPTION_HINT: &str = "A matching resource exists that this object did not create: \
    import it, or run the manager with --adopt-by-name";

/// What this process knows of the create in `status.pendingCreate`.
#[derive(Debug, Default)]
pub(super) enum LastCreate {
    /// The cloud may yet carry it out.
    #[default]
    Unknown,
    /// It was never sent, or the service has finished with it.
    Over,
    /// It made the resource with this ID.
    Made(String),
}

impl Pass<'_> {
    /// Uses an ID that an earlier pass learnt but could not store.
    pub(super) fn recall_create(&mut self) {
        let status = &mut self.status;
        if status.id.is_some() {
            status.pending_create = None;
        } else if let LastCreate::Made(id) = &self.memory.create
            && status.pending_create.take().is_some()
        {
            status.id = Some(id.clone());
        }
    }

    /// Finds the resource of an earlier create, or else creates one.
    pub(super) async fn create(
        &mut self,
        cx: &mut Context,
        desired: &Desired,
    ) -> Result<Box<dyn Remote>> {
        if let Some(remote) = self.recover(cx, desired).await? {
            return Ok(remote);
        }
        let plan = self.plan(cx, desired).await?;
        self.check_output(desired).await?;
        let search = lookalikes_of(cx, &*plan);
        let search_text = serde_json::to_string(&search)
            .map_err(|error| Error::transient(format!("recording the create: {error}")))?;
        self.take_create_turn(cx, &search_text).await?;

        let mut lookalikes = self.list(cx, &search).await?;
        let known_ids: Vec<_> = lookalikes.iter().map(|remote| remote.id()).collect();
        if let Some(remote) = self.adopt(cx, desired, &search, &mut lookalikes)? {
            return Ok(remote);
        }
        // There the ID is part of the request, which would overwrite whatever has it.
        if self.controller.collection.create_by_put && !known_ids.is_empty() {
            return Err(Error::terminal(ADOPTION_HINT));
        }
        let pending = PendingCreate {
            search: search_text,
            known_ids,
            started_at: self.engine.cluster.now(),
        };
        self.send_create(cx, desired, &*plan, pending).await
    }

    /// Looks for the resource of a create whose result is not known.
    ///
    /// `None` means that there was no such create, or that it has made nothing and no longer can.
    pub(super) async fn recover(
        &mut self,
        cx: &Context,
        desired: &Desired,
    ) -> Result<Option<Box<dyn Remote>>> {
        let Some(pending) = self.status.pending_create.clone() else {
            return Ok(None);
        };
        self.check_scope(cx)?;
        let mut candidates = self.new_lookalikes(cx, &pending).await?;
        let cloud = self.engine.provider.name();
        if candidates.len() > 1 {
            let ids: Vec<_> = candidates.iter().map(|remote| remote.id()).collect();
            return Err(Error::transient(format!(
                "found more than one matching {cloud} resource during adoption: {}. The reply to a \
                 create was lost, and any of these may be its result. Delete or rename the others",
                ids.join(", ")
            )));
        }
        if let Some(remote) = candidates.pop() {
            if self.is_output_lost(desired, &*remote, &pending).await? {
                // Nobody has been told of it, and nobody could ever use it.
                remote.delete(cx).await?;
                self.memory.create = LastCreate::Over;
                let message =
                    format!("The secret of a new {cloud} resource was lost; will create another");
                return Err(Error::waiting(message, Poll::Soon));
            }
            let note = format!("Found {cloud} resource {} after a lost reply", remote.id());
            self.publish(Severity::Normal, "Recovered", note);
            self.bind(cx, remote.id());
            return Ok(Some(remote));
        }
        if matches!(self.memory.create, LastCreate::Unknown) && self.may_land(&pending) {
            let message =
                format!("Waiting to see whether an earlier request creates the {cloud} resource");
            return Err(Error::waiting(message, Poll::Soon));
        }
        self.drop_pending_create();
        Ok(None)
    }

    pub(super) async fn plan(&self, cx: &mut Context, desired: &Desired) -> Result<Box<dyn Plan>> {
        self.resolve(cx, desired, Purpose::Create).await?;
        self.controller.driver.plan(cx, desired.resource()?)
    }

    /// Waits until no other create is open whose resource could be mistaken for ours.
    async fn take_create_turn(&mut self, cx: &Context, search: &str) -> Result<()> {
        let key = CreateKey {
            kind: self.key.kind,
            cloud: cx.session.key().to_owned(),
            scope: cx.session.scope(),
            parents: cx.parents.clone(),
            search: search.to_owned(),
        };
        self.create_turn = Some(self.engine.creates.acquire(key).await);
        let rivals = self.rival_creates(cx);
        if rivals
            .iter()
            .any(|(_, rival)| rival.search == search && self.may_land(rival))
        {
            return Err(self.rival_unfinished());
        }
        Ok(())
    }

    async fn send_create(
        &mut self,
        cx: &Context,
        desired: &Desired,
        plan: &dyn Plan,
        pending: PendingCreate,
    ) -> Result<Box<dyn Remote>> {
        let (known_ids, started_at) = (pending.known_ids.clone(), pending.started_at);
        self.status.pending_create = Some(pending);
        self.status.parent_ids = cx.parents.clone();
        self.status.scope = Some(cx.session.scope());
        // Only a current copy of the object can store this, so a stale pass gets no further.
        let before = mem::replace(&mut self.memory.create, LastCreate::Over);
        if let Err(error) = self.store_if_current().await {
            if matches!(error.0, Problem::Stale) {
                self.memory.create = before;
            }
            self.drop_pending_create();
            return Err(error);
        }

        self.memory.create = LastCreate::Unknown;
        match plan.send(cx).await {
            Ok(remote) if known_ids.contains(&remote.id()) => {
                self.memory.create = LastCreate::Over;
                self.drop_pending_create();
                Err(Error::terminal(ADOPTION_HINT))
            }
            Ok(remote) => {
                self.memory.create = LastCreate::Over;
                self.write_output(desired, &*remote, started_at).await?;
                self.memory.create = LastCreate::Made(remote.id());
                self.bind(cx, remote.id());
                self.note_applied(desired);
                Ok(remote)
            }
            Err(error) => Err(self.create_failed(error, &known_ids)),
        }
    }

    fn create_failed(&mut self, error: Error, known_ids: &[String]) -> Error {
        let status = error.cloud().and_then(CloudError::status);
        let outcome = error.cloud().map_or(Outcome::Unknown, CloudError::outcome);
        if outcome != Outcome::Unknown || matches!(status, Some(500 | 503)) {
            // Other 5xx replies come from gateways that have merely given up on the service.
            self.memory.create = LastCreate::Over;
        }
        if outcome == Outcome::Unknown {
            self.keep_window_open();
        } else {
            self.drop_pending_create();
        }
        match self.classify(Action::Create, error) {
            Error(Problem::Invalid(message)) if status == Some(409) && !known_ids.is_empty() => {
                Error::terminal(format!("{message}\n{ADOPTION_HINT}"))
            }
            error => error,
        }
    }

    /// Leaves half of the window at least, since a login or the rate limit may have held the
    /// request back for most of it.
    fn keep_window_open(&mut self) {
        let half = self.engine.settings.late_create_window / 2;
        if let Some(pending) = &mut self.status.pending_create
            && let Ok(earliest) = self.engine.cluster.now().checked_sub(half)
        {
            pending.started_at = pending.started_at.max(earliest);
        }
    }

    /// The resources that `pending` may have made.
    async fn new_lookalikes(
        &self,
        cx: &Context,
        pending: &PendingCreate,
    ) -> Result<Vec<Box<dyn Remote>>> {
        let search = search_of(pending)?;
        let orphaned = |cause: &CloudError| cx.parents.values().any(|id| cause.says_missing(id));
        let mut found = match self.list(cx, &search).await {
            Err(error) if error.cloud().is_some_and(orphaned) => Vec::new(),
            listed => listed?,
        };
        found.retain(|remote| !pending.known_ids.contains(&remote.id()));

        // Rivals are read before IDs, since each moves from the first index to the second.
        let rivals = self.rival_creates(cx);
        found.retain(|remote| !self.is_taken(cx, &**remote));
        for (key, rival) in rivals {
            // A narrower search is likelier to have found its own resource, and a later create
            // knows more of what came before it. So those choose first.
            let theirs = search_of(&rival)?;
            let rank = (theirs.len(), rival.started_at, &key);
            let mut open: Vec<_> = found.iter().map(|remote| remote.id()).collect();
            open.retain(|id| !rival.known_ids.contains(id));
            if open.is_empty() || rank < (search.len(), pending.started_at, self.key) {
                continue;
            }
            let is_open = |remote: Box<dyn Remote>| open.contains(&remote.id());
            if theirs == search || self.list(cx, &theirs).await?.into_iter().any(is_open) {
                return Err(self.rival_unfinished());
            }
        }
        Ok(found)
    }

    /// Other objects' open creates in the same place.
    fn rival_creates(&self, cx: &Context) -> Vec<(Key, PendingCreate)> {
        let rivals = self.engine.cache().creating(self.key);
        let scope = Some(cx.session.scope());
        let open = rivals.into_iter().filter_map(|(key, record)| {
            let status: ObjectStatus<Value> = record.status().ok()?;
            let same_place = status.scope == scope && status.parent_ids == cx.parents;
            Some((key, status.pending_create.filter(|_| same_place)?))
        });
        open.collect()
    }

    /// An ID that is a name means another resource under another parent.
    pub(super) fn is_taken(&self, cx: &Context, remote: &dyn Remote) -> bool {
        let stake = Stake::Id(remote.id().into());
        let holders = self.engine.cache().rivals(self.key, &stake);
        let elsewhere = |status: ObjectStatus<Value>| status.parent_ids != cx.parents;
        holders
            .iter()
            .any(|(_, record)| !record.status().is_ok_and(elsewhere))
    }

    fn may_land(&self, pending: &PendingCreate) -> bool {
        self.since(pending.started_at) <= self.engine.settings.late_create_window
    }

    /// The rival is not named: it may be in another tenant's namespace.
    fn rival_unfinished(&self) -> Error {
        let (kind, cloud) = (self.key.kind.kind, self.cloud());
        let message =
            format!("Waiting for another {kind} to finish creating a similar {cloud} resource");
        Error::waiting(message, Poll::Soon)
    }

    fn drop_pending_create(&mut self) {
        self.status.pending_create = None;
        self.status.parent_ids.clear();
        self.status.scope = None;
    }
}

/// What `plan` would make, in the project where it would make it.
pub(super) fn lookalikes_of(cx: &Context, plan: &dyn Plan) -> Search {
    let search = plan.lookalikes();
    match cx.collection.project_field {
        Some(field) => search.narrowed(field, cx.session.scope().project),
        None => search,
    }
}

fn search_of(pending: &PendingCreate) -> Result<Search> {
    serde_json::from_str(&pending.search).map_err(|error| {
        Error::transient(format!(
            "status.pendingCreate.search is unreadable: {error}"
        ))
    })
}
