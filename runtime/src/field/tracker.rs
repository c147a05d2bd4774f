//! What a spec says, and has said, of each of its fields.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use serde_json::Value;

use super::Fixed;
use super::attempts::Attempts;
use super::tally::State;
use crate::additions::MoreOptions;
use crate::dependency::Dependency;
use crate::field_path::FieldPath;
use crate::likeness::{Likeness, Text};
use crate::stated::{Progress, Stated};

/// What the spec has to do with a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    Stated,
    Removed,
    Foreign,
}

/// What the spec has stated, and what this pass has found and done about it.
#[derive(Default)]
pub(crate) struct Tracker {
    /// `spec.resource`.
    pub(super) spec: Value,
    pub(super) options: MoreOptions,
    dependencies: &'static [Dependency],
    /// Without a record, as in a test, whatever the spec lacks counts as removed.
    pub(super) stated: Option<Stated>,
    pub(super) state: Mutex<State>,
    pub(super) attempts: Mutex<Attempts>,
    pub(super) finds_all_changed: bool,
    /// The keys of the immutable fields that `prepare_create` has changed in this pass.
    prepared: Mutex<BTreeSet<String>>,
}

impl Tracker {
    pub fn new(
        spec: Value,
        options: MoreOptions,
        dependencies: &'static [Dependency],
        stated: Option<Stated>,
    ) -> Self {
        Self {
            spec,
            options,
            dependencies,
            stated,
            state: Mutex::default(),
            attempts: Mutex::default(),
            finds_all_changed: false,
            prepared: Mutex::default(),
        }
    }

    /// One under which an update has every field in which the resource may hold others' keys.
    pub fn finding_all_changed() -> Self {
        Self {
            finds_all_changed: true,
            ..Self::default()
        }
    }

    pub(super) fn stance(&self, path: &'static str, is_implied: bool) -> Stance {
        if self.is_ignored(path) && self.progress(path) != Some(Progress::Creating) {
            Stance::Foreign
        } else if (is_implied && !self.is_adopted()) || self.is_stated(path) {
            Stance::Stated
        } else if self.stated.is_none() || self.former(path).is_some() {
            Stance::Removed
        } else {
            Stance::Foreign
        }
    }

    pub(super) fn is_adopted(&self) -> bool {
        self.stated.as_ref().is_some_and(|it| it.is_adopted)
    }

    /// Whether the object comes from a backup.
    pub fn is_restored(&self) -> bool {
        self.stated.as_ref().is_some_and(|it| it.is_restored)
    }

    pub(super) fn is_stated(&self, path: &str) -> bool {
        FieldPath::new(path).get(&self.spec).is_some()
    }

    /// Whether a field at the top of the spec is this very text.
    pub fn has_text(&self, text: &str) -> bool {
        self.spec
            .as_object()
            .is_some_and(|fields| fields.values().any(|value| value == text))
    }

    pub fn is_ignored(&self, path: &'static str) -> bool {
        let mut ignored = self.options.ignore_fields.iter();
        ignored.any(|field| field == path || field == key_of(path))
    }

    pub(super) fn progress(&self, path: &'static str) -> Option<Progress> {
        self.stated.as_ref()?.progress(key_of(path))
    }

    pub(super) fn is_edited(&self, path: &'static str) -> bool {
        self.progress(path) == Some(Progress::Edited)
    }

    /// Whether the edit of a field may have done more than a comparison can show: taken out
    /// something inside it, or changed a value that replies lack.
    pub(super) fn has_unseen_edit(&self, path: &'static str) -> bool {
        let stated = self.stated.as_ref();
        let values = self.former(path).zip(FieldPath::new(path).get(&self.spec));
        stated.is_some_and(|stated| stated.is_hidden(key_of(path)))
            || values.is_some_and(|(former, now)| has_lost_a_part(former, now))
    }

    /// Whether a removed value has given way to one of the server's own choice. A reference's name
    /// is no value to judge that by.
    pub(super) fn is_undone(&self, path: &'static str, actual: &Value) -> bool {
        let is_other = |former: &Value| {
            let is_nested = actual.is_array() || actual.is_object();
            let text = Text::Any;
            !is_nested
                && !Likeness {
                    text,
                    ..Likeness::USUAL
                }
                .matches(former, actual)
        };
        let is_reference = self.dependencies.iter().any(|it| it.path == path);
        self.progress(path) == Some(Progress::Sent)
            && !is_reference
            && self.former(path).is_some_and(is_other)
    }

    /// Every key that the map at `path` has had, if that is known.
    pub(super) fn stated_keys(&self, path: &'static str) -> Option<BTreeSet<String>> {
        self.stated.as_ref()?;
        let keys = match self.former(path) {
            Some(Value::Object(entries)) => entries.keys().cloned().collect(),
            Some(Value::Array(pairs)) => {
                let key =
                    |pair: &Value| Some(pair.get("key").or(pair.get("name"))?.as_str()?.into());
                pairs.iter().filter_map(key).collect()
            }
            _ => BTreeSet::new(),
        };
        Some(keys)
    }

    /// `spec.resource`, with all that the field has had in place of what it has.
    pub(super) fn with_former(&self, path: &'static str) -> Option<Value> {
        let (mut spec, key) = (self.spec.as_object()?.clone(), key_of(path));
        spec.insert(
            key.to_owned(),
            self.stated.as_ref()?.resource().get(key)?.clone(),
        );
        Some(spec.into())
    }

    /// Notes which of `fields` differ in a create's body `before` and `after` `prepare_create`.
    /// That hook is never run just to compare, so this is the only record of them.
    pub fn note_prepared(&self, fields: &[Fixed], before: &Value, after: &Value) {
        let keys = fields.iter().map(|field| field.sent_as);
        let changed = keys.filter(|key| before[key] != after[key]);
        *self.prepared.lock() = changed.map(str::to_owned).collect();
    }

    pub fn prepared(&self) -> BTreeSet<String> {
        self.prepared.lock().clone()
    }

    /// Whether `prepare_create` had changed `key` when the resource was made.
    pub(super) fn was_prepared(&self, key: &str) -> bool {
        let stated = self.stated.as_ref();
        stated.is_some_and(|stated| stated.prepared.contains(key))
    }

    /// The IDs of what the hook's step has made in earlier passes.
    pub fn made(&self) -> &[String] {
        self.stated.as_ref().map_or(&[], Stated::made)
    }

    /// Whether the object has put `item` into a list that others add to. With no record, any may be its own.
    pub(super) fn may_have_given(&self, item: &String) -> bool {
        (self.stated.as_ref()).is_none_or(|stated| stated.made().contains(item))
    }

    /// `spec.resource`, without the fields that are being ignored.
    pub fn heeded(&self) -> Value {
        let is_heeded = |(key, _): &(&String, &Value)| {
            let progress = self.stated.as_ref().and_then(|stated| stated.progress(key));
            !self.options.ignore_fields.contains(key) || progress == Some(Progress::Creating)
        };
        let fields = self
            .spec
            .as_object()
            .into_iter()
            .flatten()
            .filter(is_heeded);
        Value::Object(
            fields
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        )
    }

    /// All that has been stated and not undone, as a `spec.resource`.
    pub fn all_stated(&self) -> Value {
        let stated = self.stated.as_ref();
        stated.map_or(Value::Null, |stated| stated.resource().clone().into())
    }

    fn former(&self, path: &'static str) -> Option<&Value> {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        FieldPath::new(rest).get(self.stated.as_ref()?.resource().get(key)?)
    }
}

pub(super) fn key_of(path: &'static str) -> &'static str {
    path.split_once('.').map_or(path, |(key, _)| key)
}

/// Whether `former` has a key, or an item with keys, that `now` lacks.
fn has_lost_a_part(former: &Value, now: &Value) -> bool {
    match (former, now) {
        (Value::Object(former), Value::Object(now)) => former
            .iter()
            .any(|(key, former)| now.get(key).is_none_or(|now| has_lost_a_part(former, now))),
        (Value::Array(former), Value::Array(now)) => {
            former.len() > now.len() && former.iter().any(Value::is_object)
        }
        _ => false,
    }
}
