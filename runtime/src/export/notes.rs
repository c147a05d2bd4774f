//! What an export says beside its manifests.

use std::collections::{BTreeMap, BTreeSet};

use super::found::Found;
use super::survey::is_hidden;
use crate::error::{Error, Problem};
use crate::kind::KindName;

#[derive(Default)]
pub(crate) struct Notes {
    /// A call has failed, so the project may hold more than the manifests do.
    pub is_incomplete: bool,
    pub(super) managed_already: usize,
    pub(super) lines: BTreeSet<String>,
    /// The kinds that the cloud does not offer to these credentials.
    not_offered: BTreeSet<&'static str>,
    made: BTreeMap<&'static str, usize>,
}

impl Notes {
    pub(super) fn made_by_the_cloud(&mut self, kind: KindName, count: usize) {
        if count > 0 {
            self.made.insert(kind.kind, count);
        }
    }

    /// A listing or a read has failed. For a kind that `is_demanded`, any refusal is a failure.
    pub(super) fn unread(&mut self, kind: KindName, error: &Error, is_demanded: bool) {
        if is_hidden(error) && !is_demanded {
            self.not_offered.insert(kind.kind);
            return;
        }
        self.is_incomplete |= is_demanded || !matches!(error.0, Problem::Invalid(_));
        self.lines
            .insert(format!("{}: not read: {error}", kind.kind));
    }

    pub(super) fn not_exported(&mut self, found: &Found, why: &str) {
        let called = Some(&found.label).filter(|it| !it.is_empty() && **it != found.id);
        let called = called
            .map(|label| format!(" ({label})"))
            .unwrap_or_default();
        let (kind, id) = (found.kind.kind, &found.id);
        self.lines
            .insert(format!("{kind} {id}{called} is not adopted: {why}"));
    }

    /// One line for each thing.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.lines.iter().cloned());
        if !self.made.is_empty() {
            let counts = Vec::from_iter(self.made.iter().map(|(kind, n)| format!("{n} {kind}")));
            lines.push(format!(
                "Left out, as the cloud makes them itself: {}",
                counts.join(", ")
            ));
        }
        if self.managed_already > 0 {
            let count = self.managed_already;
            lines.push(format!(
                "Left out, as objects in the namespace have them already: {count}"
            ));
        }
        if !self.not_offered.is_empty() {
            let kinds = Vec::from_iter(self.not_offered.iter().copied()).join(", ");
            lines.push(format!(
                "Not offered to these credentials, in whole or in part: {kinds}"
            ));
        }
        lines
    }
}
