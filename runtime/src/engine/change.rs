//! What a change to an object means to its controller, and to those that refer to it.

use super::entry::Entry;
use super::resolver::changed_sources;
use crate::cluster::Key;
use crate::dependency::Source;
use crate::receipt::{ANNOTATION, Receipt};

/// Whether a change to an object is news to its controller. Its own writes are not.
pub(super) fn needs_pass(key: &Key, old: &Entry, new: &Entry) -> bool {
    let (before, after) = (&old.record.metadata, &new.record.metadata);
    before.uid != after.uid
        || before.generation != after.generation
        || before.deletion_timestamp != after.deletion_timestamp
        || before.labels != after.labels
        || (before.annotations != after.annotations && !is_receipt_only(key, old, new))
        || lost_finalizer(old, new)
        || (old.settled && !new.settled)
}

/// Whether the annotations differ only in that the controller has written the object's receipt.
fn is_receipt_only(key: &Key, old: &Entry, new: &Entry) -> bool {
    let (name, metadata) = (key.kind.annotation(ANNOTATION), &new.record.metadata);
    let others = |entry: &Entry| {
        let mut annotations = entry
            .record
            .metadata
            .annotations
            .clone()
            .unwrap_or_default();
        annotations.remove(&name);
        annotations
    };
    let is_own = |text: &str| {
        let receipt = serde_json::from_str::<Receipt>(text);
        receipt.is_ok_and(|it| metadata.uid == Some(it.uid))
    };
    Receipt::text(key, metadata).is_some_and(is_own) && others(old) == others(new)
}

pub(super) enum Effect {
    None,
    /// Those that wait for the object, or failed because of it, should look again.
    MayProceed,
    /// So should those of them that use these values.
    Changed(Vec<Source>),
    /// Even those that are settled should put their guards back.
    Unguarded,
}

pub(super) fn effect_on_referrers(key: &Key, old: Option<&Entry>, new: Option<&Entry>) -> Effect {
    let Some(new) = new else {
        return Effect::MayProceed;
    };
    let same_object = |old: &&Entry| old.record.metadata.uid == new.record.metadata.uid;
    let Some(old) = old.filter(same_object) else {
        return Effect::Unguarded;
    };
    if lost_finalizer(old, new) && !new.record.is_terminating() {
        return Effect::Unguarded;
    }
    match changed_sources(key, old, new) {
        sources if sources.is_empty() => Effect::None,
        sources => Effect::Changed(sources),
    }
}

fn lost_finalizer(old: &Entry, new: &Entry) -> bool {
    let mut before = old.record.finalizers().iter();
    before.any(|finalizer| !new.record.has_finalizer(finalizer))
}
