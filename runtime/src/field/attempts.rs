//! What the tracker knows of the actions that are under way.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;

use super::tracker::{Tracker, key_of};
use crate::stated::{Attempt, Stated};

/// What one pass does about actions.
#[derive(Default)]
pub(super) struct Attempts {
    now: Timestamp,
    /// By path in `spec.resource`. `None` for one that is over.
    changed: BTreeMap<&'static str, Option<Attempt>>,
    has_acted: bool,
}

impl Attempts {
    pub fn store_in(&mut self, stated: &mut Stated) {
        for (path, attempt) in std::mem::take(&mut self.changed) {
            match attempt {
                Some(attempt) => stated.actions.insert(path.to_owned(), attempt),
                None => stated.actions.remove(path),
            };
        }
    }
}

impl Tracker {
    /// Gives it the time of the pass.
    pub fn set_time(&self, now: Timestamp) {
        self.attempts.lock().now = now;
    }

    pub(super) fn now(&self) -> Timestamp {
        self.attempts.lock().now
    }

    pub(super) fn since(&self, time: Timestamp) -> Duration {
        let elapsed = self.now().duration_since(time);
        elapsed.try_into().unwrap_or_default()
    }

    pub(super) fn generation(&self) -> Option<i64> {
        self.stated.as_ref()?.generation()
    }

    /// Whether the spec has changed the field since the object has had its resource. Without a
    /// record, as in a test, it has.
    pub(super) fn is_revised(&self, path: &'static str) -> bool {
        let stated = self.stated.as_ref();
        stated.is_none_or(|it| it.is_revised(key_of(path)))
    }

    /// The action on the field as it was last stored.
    pub(super) fn attempt(&self, path: &str) -> Option<&Attempt> {
        self.stated.as_ref()?.actions.get(path)
    }

    pub(super) fn note_attempt(&self, path: &'static str, attempt: Option<Attempt>) {
        self.attempts.lock().changed.insert(path, attempt);
    }

    /// Whether this is the first action of the pass.
    pub(super) fn take_turn_to_act(&self) -> bool {
        !std::mem::replace(&mut self.attempts.lock().has_acted, true)
    }
}
