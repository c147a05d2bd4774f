//! What hooks leave behind in a pass, whichever of them run and however the pass ends.

use std::sync::Arc;

use super::status::Status;
use super::{Findings, Pass, crd};
use crate::adapter::Controller;
use crate::cluster::Key;
use crate::engine::Engine;
use crate::error::Result;
use crate::notes::{Edit, Notes};
use crate::watching::{Seen, Watches};

/// Every context of one pass has these.
pub(super) struct Traces {
    pub notes: Arc<Notes>,
    pub watches: Arc<Watches>,
}

impl Traces {
    /// `unstored` are the edits of an earlier pass that could not write its status. The hook that
    /// made them may not run again.
    pub fn new(
        engine: &Engine,
        controller: &Controller,
        key: &Key,
        stored: &Status,
        unstored: Vec<Edit>,
    ) -> Self {
        let notes = Notes::new(stored.notes.clone());
        unstored.into_iter().for_each(|edit| notes.edit(edit));
        Self {
            notes: Arc::new(notes),
            watches: Arc::new(Watches::new(engine.shelf_of(key), controller.watches)),
        }
    }
}

/// Puts the notes as they are now into `status`. The error names those that were left out.
pub(super) fn take_notes(pass: Pass<'_>, status: &mut Status) -> Result<()> {
    let Controller {
        kind,
        notes,
        conditions,
        ..
    } = pass.controller;
    let verdict;
    (status.notes, verdict) = pass.traces.notes.declared(*kind, notes, conditions);
    verdict
}

/// Puts all that the hooks have left into `status`, which is about to be written for the last time.
pub(super) async fn take_all(pass: Pass<'_>, status: &mut Status, findings: &mut Findings) {
    findings.problems.extend(take_notes(pass, status).err());
    let seen = pass.traces.watches.seen();
    status.watched = match check_crd(pass, &seen).await {
        Ok(()) => seen,
        Err(error) => {
            findings.problems.push(error);
            Seen::default()
        }
    };
}

async fn check_crd(pass: Pass<'_>, seen: &Seen) -> Result<()> {
    match seen.topics().next() {
        Some(topic) if !crd::has_records(pass).await? => {
            let feature = format!("being woken by {topic}");
            Err(crd::lacks(pass, "stated", &feature))
        }
        _ => Ok(()),
    }
}
