//! Every write that a pass makes to its own object: the finalizer and the status.

use std::sync::Arc;

use serde_json::Value;

use super::Pass;
use super::status::Status;
use crate::cluster::{ClusterError, Record, Write};
use crate::engine::{CreateKey, Turn};
use crate::error::{Problem, Result};
use crate::object::ObjectStatus;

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
}

impl<'a> Ledger<'a> {
    /// `stored` is the status of `record`. The draft names `controller` as answering for it.
    pub fn new(record: Arc<Record>, stored: Status, controller: &str) -> Self {
        let mut draft = stored.clone();
        draft.core.controller = Some(controller.to_owned());
        Self {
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

    /// Holds `turn` until an ID is stored or the pass ends.
    pub fn hold(&mut self, turn: Turn<'a, CreateKey>) {
        self.create_turn = Some(turn);
    }

    /// Whether this pass has begun a create whose result is not stored yet.
    pub fn is_creating(&self) -> bool {
        self.stored.core.pending_create.is_some() && self.create_turn.is_some()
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

    /// Lets the object go. It is conditional, so a copy from before a create cannot leak a resource.
    pub async fn remove_finalizer(&self, pass: Pass<'_>) -> Result<()> {
        let write = Write::KeepFinalizers(Vec::new());
        pass.engine.write(pass.key, &self.record, &write).await?;
        Ok(())
    }

    /// Writes the draft, unless anything at all about the object has changed.
    pub async fn store_if_current(&mut self, pass: Pass<'_>) -> Result<(), ClusterError> {
        if self.draft.is_written_as(&self.stored) {
            return Ok(());
        }
        let status = self.draft.to_json(pass.controller.envelope);
        let write = Write::Status(&status);
        self.record = pass.engine.write(pass.key, &self.record, &write).await?;
        // An apply cannot remove what another controller or a restored backup wrote.
        let kept_id = |status: ObjectStatus<Value>| status.id.is_some();
        let forgetting = self.draft.core.id.is_none() && self.stored.core.id.is_some();
        if forgetting && self.record.status().is_ok_and(kept_id) {
            let write = Write::ForgetResource;
            self.record = pass.engine.write(pass.key, &self.record, &write).await?;
        }
        self.stored = self.draft.clone();
        if self.stored.core.id.is_some() {
            self.create_turn = None;
        }
        Ok(())
    }

    /// Moves on to the cache's copy after a conflict, unless someone else has written the status.
    pub fn catch_up(&mut self, pass: Pass<'_>) -> Result<()> {
        let latest = pass.engine.cache().record(pass.key);
        let latest = latest.filter(|latest| latest.has_status_of(&self.record));
        self.record = latest.ok_or(Problem::Stale)?;
        Ok(())
    }
}
