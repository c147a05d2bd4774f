//! Every write that a pass makes to its own object: the finalizer, the receipt, the status, and an
//! emptied spec.

use std::sync::Arc;

use serde_json::Value;

use super::status::Status;
use super::{Desired, Pass, crd, report, secrets};
use crate::cluster::{ClusterError, Record, Write};
use crate::engine::{CreateKey, Mode, Turn};
use crate::error::{Problem, Result};
use crate::object::{Condition, ObjectStatus};
use crate::stated::{Progress, Stated};

/// The object as the API server has it, beside the status that it should have.
///
/// A step that takes the ledger may write to the object. One that takes only a [`Status`] cannot.
pub(super) struct Ledger<'a> {
    /// The status to write next.
    pub draft: Status,
    /// The latest copy, which may be of a later generation than the pass is reconciling.
    record: Arc<Record>,
    /// The status that `record` has.
    stored: Status,
    /// Rivals learn of a create only from the stored status, so its turn lasts until that has an ID.
    create_turn: Option<Turn<'a, CreateKey>>,
    /// The object had a resource when the pass began, by its status or by its receipt.
    was_bound: bool,
}

impl<'a> Ledger<'a> {
    /// `stored` is the status of `record`. The draft names `controller` as answering for it.
    pub fn new(record: Arc<Record>, stored: Status, controller: &str) -> Self {
        let mut draft = stored.clone();
        draft.core.controller = Some(controller.to_owned());
        Self {
            was_bound: stored.core.id.is_some(),
            draft,
            record,
            stored,
            create_turn: None,
        }
    }

    pub fn stored(&self) -> &Status {
        &self.stored
    }

    pub fn is_terminating(&self) -> bool {
        self.record.is_terminating()
    }

    /// Goes on from the status that a receipt stands for.
    pub fn take_back(&mut self, status: Status) {
        (self.draft, self.was_bound) = (status, true);
    }

    /// Whether this pass has made the object forget its resource.
    pub fn has_let_go(&self) -> bool {
        self.was_bound && self.draft.core.id.is_none()
    }

    /// Holds `turn`, in place of any other, until an ID is stored or the pass ends.
    pub fn hold(&mut self, turn: Turn<'a, CreateKey>) {
        self.create_turn = Some(turn);
    }

    /// Whether this pass has begun a create whose result is not stored yet.
    pub fn is_creating(&self) -> bool {
        self.stored.core.pending_create.is_some() && self.create_turn.is_some()
    }

    /// Whether the draft claims a resource, or fields of it, that the stored status does not.
    pub fn has_unstored_claims(&self) -> bool {
        let (draft, stored) = (&self.draft, &self.stored);
        let stated = draft
            .added
            .stated
            .as_ref()
            .zip(stored.added.stated.as_ref());
        draft.core.id != stored.core.id
            || stated.is_some_and(|(draft, stored)| draft.resource() != stored.resource())
    }

    /// Gives the draft its record of what the spec has stated, up to date with `desired`.
    ///
    /// Where the status has none, the present spec is the record. It is kept in memory until a
    /// status is written, and for as long as the CRD has no place for it.
    pub fn recall_stated(&mut self, pass: Pass<'_>, desired: &Desired) {
        let (status, generation) = (&mut self.draft, pass.generation());
        if !status.has_resource() {
            return;
        }
        let first = || {
            let progressing = status.core.condition(Condition::PROGRESSING);
            let is_done = progressing.is_some_and(|it| {
                it.observed_generation == generation && it.reason == report::SUCCESS
            });
            let mut stated = Stated::of(
                &desired.json,
                generation,
                (!is_done).then_some(Progress::Edited),
            );
            stated.secret_versions = secrets::versions(pass, desired);
            if !is_done && stated.import["id"].is_string() {
                stated.import["id"] = status.core.id.clone().into();
            }
            pass.engine
                .remember(pass.key, pass.object, Some(stated.clone()));
            stated
        };
        let remembered = || {
            pass.engine
                .cache()
                .unstored(pass.key)
                .map(Arc::unwrap_or_clone)
        };
        let known = status.added.stated.take().or_else(remembered);
        let mut stated = known.unwrap_or_else(first);
        stated.take_in(&desired.json["resource"], generation);
        stated.forget_ignored(&desired.json);
        status.added.stated = Some(stated);
    }

    pub async fn add_finalizer(&mut self, pass: Pass<'_>) -> Result<()> {
        let finalizer = &pass.key.kind.finalizer();
        if self.record.has_finalizer(finalizer) {
            return Ok(());
        }
        let manager = &(pass.key.kind.field_manager() + "/finalizer");
        let write = Write::AddFinalizer { finalizer, manager };
        let latest = pass.engine.write(pass.key, &self.record, &write).await?;
        // This write is not conditional, so it may have passed over someone else's.
        if latest.metadata.generation != pass.generation() || !latest.has_status_of(&self.record) {
            return Err(Problem::Stale.into());
        }
        self.record = latest;
        Ok(())
    }

    /// Puts back the `resource` of a spec that server-side apply has emptied. The CRD takes no new
    /// object without one, so a backup of this one could not be restored.
    pub async fn mend_emptied_spec(&self, pass: Pass<'_>, desired: &Desired) -> Result<()> {
        if desired.is_emptied && pass.mode != Mode::Plan && !self.is_terminating() {
            let write = Write::KeepResource;
            pass.engine.write(pass.key, &self.record, &write).await?;
            return Err(Problem::Stale.into());
        }
        Ok(())
    }

    /// Sets or removes one of the group's annotations.
    pub async fn annotate(
        &mut self,
        pass: Pass<'_>,
        name: &str,
        value: Option<&str>,
    ) -> Result<()> {
        let name = &pass.key.kind.annotation(name);
        let write = Write::Annotate { name, value };
        let latest = pass.engine.write(pass.key, &self.record, &write).await?;
        // Otherwise the next write of the status has to meet its conflict.
        if latest.has_status_of(&self.record) {
            self.record = latest;
        }
        Ok(())
    }

    /// Lets the object go. It is conditional, so a copy from before a create cannot leak a resource.
    pub async fn remove_finalizer(&self, pass: Pass<'_>) -> Result<()> {
        let write = Write::KeepFinalizers(Vec::new());
        pass.engine.write(pass.key, &self.record, &write).await?;
        Ok(())
    }

    /// Writes the draft, unless anything at all about the object has changed.
    pub async fn store_if_current(&mut self, pass: Pass<'_>) -> Result<(), ClusterError> {
        let (mut status, mut unstored) = (self.draft.clone(), None);
        if status.has_records() && !self.crd_has_records(pass).await? {
            unstored = status.added.stated.take();
            (status.added.login, status.added.generation) = (None, None);
        }
        while !status.is_written_as(&self.stored) {
            match self.write(pass, &status).await {
                Err(ClusterError::Rejected(why)) if crd::drop_undeclared(&mut status, &why) => {}
                written => {
                    written?;
                    self.create_turn.take_if(|_| status.core.id.is_some());
                    self.stored = status;
                    break;
                }
            }
        }
        pass.engine.remember(pass.key, pass.object, unstored);
        Ok(())
    }

    /// [`crd::has_records`], with no request if the stored status shows it.
    pub async fn crd_has_records(&self, pass: Pass<'_>) -> Result<bool, ClusterError> {
        let is_shown = self.stored.added.generation.is_some() && !crd::is_in_question(pass);
        Ok(is_shown || crd::has_records(pass).await?)
    }

    async fn write(&mut self, pass: Pass<'_>, status: &Status) -> Result<(), ClusterError> {
        let write = Write::Status(&status.to_json(pass.controller));
        let written = pass.engine.write(pass.key, &self.record, &write).await;
        if let Err(ClusterError::Rejected(_)) = written {
            crd::doubt(pass);
        }
        self.record = written?;
        // An apply cannot remove what another controller or a restored backup wrote.
        let kept_id = |status: ObjectStatus<Value>| status.id.is_some();
        let forgetting = status.core.id.is_none() && self.stored.core.id.is_some();
        if forgetting && self.record.status().is_ok_and(kept_id) {
            let write = Write::ForgetResource;
            self.record = pass.engine.write(pass.key, &self.record, &write).await?;
        }
        Ok(())
    }

    /// Takes out of the draft the next part that the CRD may have refused. False if there is none.
    pub fn drop_doubtful(&mut self) -> bool {
        let (draft, stored) = (&mut self.draft, &self.stored);
        if draft.notes.fields != stored.notes.fields {
            draft.notes.fields.clone_from(&stored.notes.fields);
        } else if draft.core.resource.is_some() {
            draft.clear_observed();
        } else {
            return false;
        }
        true
    }

    /// Moves on to the cache's copy after a conflict, unless someone else has written the status.
    pub fn catch_up(&mut self, pass: Pass<'_>) -> Result<()> {
        let latest = pass.engine.cache().record(pass.key);
        let latest = latest.filter(|latest| latest.has_status_of(&self.record));
        self.record = latest.ok_or(Problem::Stale)?;
        Ok(())
    }
}
