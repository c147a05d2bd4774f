//! One field of a spec: whether it is the object's to change, and whether the cloud has it.

mod action;
mod attempts;
mod change;
mod fixed;
mod part;
mod repeats;
mod shown;
mod steps;
mod tally;
mod tracker;

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(crate) use self::change::FieldChange;
pub use self::fixed::Fixed;
pub(crate) use self::fixed::{UNKNOWN, check_fixed};
use self::part::Unshown;
pub(crate) use self::repeats::Repeats;
use self::shown::Shown;
use self::tracker::Stance;
pub(crate) use self::tracker::Tracker;
use crate::context::Context;
use crate::diff::Patch;
use crate::likeness::{Keys, Likeness, Lists, Text, is_empty};
use crate::stated::Progress;

/// Compares one field of `spec.resource` with the resource.
///
/// | The spec | The field is |
/// |---|---|
/// | has it | kept as the spec has it. An edit is sent even if it only respells the value |
/// | had it, and no longer does | undone, once, as the method says |
/// | never had it, or has it in `ignoreFields` | left alone |
///
/// Values match by the rules of [`diff`](crate::diff), except that a text is compared as an address
/// only where the field's name speaks of one. The runtime stops an update that never has its
/// effect, and names the field in the object's conditions.
#[derive(Clone, Copy)]
#[must_use]
pub struct Field<'a> {
    cx: &'a Context,
    path: &'static str,
    likeness: Likeness,
    is_implied: bool,
    is_defaulted: bool,
    unshown: Unshown,
}

impl Context {
    /// The field at `path` in `spec.resource`, such as `description` or `provider.networkType`.
    pub fn field(&self, path: &'static str) -> Field<'_> {
        Field {
            cx: self,
            path,
            likeness: Likeness::USUAL.under(path),
            is_implied: false,
            is_defaulted: false,
            unshown: Unshown::default(),
        }
    }
}

impl Field<'_> {
    /// It has a value even if the spec leaves it out, as a name does. An adopted resource keeps its own.
    pub fn implied(mut self) -> Self {
        self.is_implied = true;
        self
    }

    /// The server answers `null` with a default of its own, which may be the value that was removed.
    pub fn defaulted(mut self) -> Self {
        self.is_defaulted = true;
        self
    }

    /// The order of its items counts.
    pub fn ordered(mut self) -> Self {
        self.likeness.lists = Lists::Ordered;
        self
    }

    /// The server adds items of its own. They are no difference, though an edit sends the list without them.
    pub fn server_adds(mut self) -> Self {
        if self.stance() == Stance::Stated && !self.is_edited() {
            self.likeness.lists = Lists::Among;
        }
        self.defaulted()
    }

    /// A key that only the resource has counts.
    pub fn whole(mut self) -> Self {
        self.likeness.keys = Keys::All;
        self
    }

    /// It holds addresses, whatever its name.
    pub fn addresses(mut self) -> Self {
        self.likeness.text = Text::Addresses;
        self
    }

    /// Whether the object may change it now.
    pub fn is_ours(self) -> bool {
        self.stance() != Stance::Foreign
    }

    /// Whether the spec has changed it since it was last sent.
    pub fn is_edited(self) -> bool {
        self.cx.fields.is_edited(self.path)
    }

    /// While a create is being built: whatever the server puts into this list unasked is to be
    /// removed, even if the spec does not have the list.
    pub fn claim(self) {
        self.cx.fields.claim(self.path);
    }

    /// Sets `desired` if `actual` differs from it. For a field that was removed, pass what undoes it.
    pub fn value<T: Serialize>(self, desired: T, actual: &impl Serialize) -> Patch<T> {
        match self.differs(&desired, actual) {
            true => Patch::Set(desired),
            false => Patch::Keep,
        }
    }

    /// Like [`value`](Self::value), but removing the field leaves the last value.
    pub fn or_keep<T: Serialize>(self, desired: Option<T>, actual: &impl Serialize) -> Patch<T> {
        match self.given(desired) {
            Some(desired) => self.value(desired, actual),
            None => Patch::Keep,
        }
    }

    /// Like [`value`](Self::value), but removing the field sends `null`.
    pub fn or_clear<T: Serialize>(self, desired: Option<T>, actual: &impl Serialize) -> Patch<T> {
        match self.given(desired) {
            Some(desired) => self.value(desired, actual),
            None if self.differs(&Value::Null, actual) => Patch::Clear,
            None => Patch::Keep,
        }
    }

    /// Like [`value`](Self::value), but removing the field restores `default`, unless the server
    /// does not report the field.
    pub fn or_reset<T: Serialize>(
        self,
        desired: Option<T>,
        default: T,
        actual: &impl Serialize,
    ) -> Patch<T> {
        let is_reported = !Shown::of(actual).value.is_null();
        self.or_keep(desired.or(is_reported.then_some(default)), actual)
    }

    /// [`value`](Self::value) for a map in which only the keys that the spec has stated are the
    /// object's. The others are sent as they were read, in case the update replaces the map.
    pub fn entries<V: Serialize + DeserializeOwned>(
        self,
        mut desired: BTreeMap<String, V>,
        actual: &impl Serialize,
    ) -> Patch<BTreeMap<String, V>> {
        let ours = self.cx.fields.stated_keys(self.path);
        let found = Shown::of(actual).value;
        let is_ours = |key: &String| ours.as_ref().is_none_or(|ours| ours.contains(key));
        let (mut own, mut others) = (serde_json::Map::new(), Vec::new());
        for (key, value) in found.as_object().into_iter().flatten() {
            match desired.contains_key(key) || is_ours(key) {
                true => drop(own.insert(key.clone(), value.clone())),
                false => others.extend(V::deserialize(value).map(|value| (key.clone(), value))),
            }
        }
        let mut wanted = json!(desired);
        for key in own.keys().filter(|key| !desired.contains_key(*key)) {
            wanted[key] = Value::Null;
        }
        if !self.differs(&wanted, &own) {
            return Patch::Keep;
        }
        desired.extend(others);
        Patch::Set(desired)
    }

    /// [`value`](Self::value) for a list to which others add too. Only the items that the object has
    /// asked for are its own. The others are no difference, and are sent as they were read.
    pub fn among_others(self, mut desired: Vec<String>, actual: &[String]) -> Patch<Vec<String>> {
        let fields = &self.cx.fields;
        let is_ours = |item: &String| desired.contains(item) || fields.may_have_given(item);
        let (own, others): (Vec<_>, Vec<_>) = actual.iter().cloned().partition(is_ours);
        if self.is_ours() {
            fields.note_given(&desired);
        }
        if !self.differs(&desired, &own) {
            return Patch::Keep;
        }
        desired.extend(others);
        Patch::Set(desired)
    }

    /// Takes back a difference that has just been found in it, since other code sees to that.
    pub fn excuse(self) {
        self.cx.fields.excuse(self.path);
    }

    /// For a field that no update can change: reports it if `actual` is not `desired`.
    pub fn expect(self, desired: &impl Serialize, actual: &impl Serialize) {
        let (desired, actual) = (Shown::of(desired), Shown::of(actual));
        if !self.likeness.matches(&desired.value, &actual.value) {
            self.cx.fields.mismatch(self.path, &desired, &actual);
        }
    }

    fn stance(self) -> Stance {
        self.cx.fields.stance(self.path, self.is_implied)
    }

    /// A list or a map has no `None`. It is absent if it is empty and the spec does not say so.
    fn given<T: Serialize>(self, desired: Option<T>) -> Option<T> {
        let is_absent = |value: &T| {
            let value = Shown::of(value).value;
            !value.is_string() && is_empty(&value) && !self.cx.fields.is_stated(self.path)
        };
        desired.filter(|value| !is_absent(value))
    }

    fn differs(self, desired: &impl Serialize, actual: &impl Serialize) -> bool {
        self.compare(&self.shown_part(desired), &self.shown_part(actual))
    }

    fn compare(self, desired: &Shown, actual: &Shown) -> bool {
        let (fields, path) = (&self.cx.fields, self.path);
        if fields.finds_all_changed {
            return self.likeness.keys != Keys::All;
        }
        let matches = |likeness: Likeness| likeness.matches(&desired.value, &actual.value);
        let agrees = match self.stance() {
            Stance::Foreign => true,
            _ if self.has_unshown_change() => false,
            _ if fields.is_edited(path) => {
                let text = Text::Verbatim;
                matches(Likeness {
                    text,
                    ..self.likeness
                }) && !fields.has_unseen_edit(path)
            }
            Stance::Removed
                if self.is_defaulted && fields.progress(path) == Some(Progress::Sent) =>
            {
                true
            }
            Stance::Removed => matches(self.likeness) || fields.is_undone(path, &actual.value),
            Stance::Stated => matches(self.likeness),
        };
        match agrees {
            true => fields.agree(path),
            false => fields.differ(path, desired, actual),
        }
        !agrees
    }
}
