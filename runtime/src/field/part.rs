//! An object of which replies show only a part, such as one that holds a secret.

use serde::Serialize;
use serde_json::Value;

use super::Field;
use super::shown::Shown;
use super::tracker::Stance;
use crate::cloud::Sensitive;
use crate::dependency::Dependency;
use crate::field_path::FieldPath;

/// What a comparison of a field leaves out.
#[derive(Clone, Copy, Default)]
pub(super) struct Unshown {
    paths: &'static [&'static str],
    /// The reference inside it whose Secret has a value that the cloud lacks.
    due: Option<&'static str>,
}

impl Field<'_> {
    /// Replies do not show what it has at these dotted paths. It is compared without them, and sent
    /// whole, also when the spec changes nothing else in it. The empty path is all of it.
    pub fn unshown(mut self, paths: &'static [&'static str]) -> Self {
        self.unshown.paths = paths;
        self
    }

    /// It holds the `key` of the Secrets that `dependency` names, and is sent when that changes.
    pub fn holding(mut self, dependency: &Dependency, key: &str) -> Self {
        let names = dependency.joined(&self.cx.fields.spec);
        let is_due = names.is_some_and(|names| {
            let changed = self.cx.changed_keys(dependency, &names);
            changed.is_none_or(|keys| keys.contains(key))
        });
        self.unshown.due = self.unshown.due.or(is_due.then_some(dependency.path));
        self
    }

    /// `value` without what is not compared.
    pub(super) fn shown_part(self, value: &impl Serialize) -> Shown {
        let mut shown = Shown::of(value);
        if self.unshown.paths.contains(&"") {
            shown.value = Value::Null;
        }
        for path in self.unshown.paths {
            let (outer, key) = path.rsplit_once('.').unwrap_or(("", path));
            FieldPath::new(outer).visit(&mut shown.value, &mut |holder| remove(holder, key));
        }
        shown
    }

    /// Whether it has changed where no comparison can see.
    pub(super) fn has_unshown_change(self) -> bool {
        if self.stance() != Stance::Stated {
            return false;
        }
        if let Some(reference) = self.unshown.due {
            self.cx.fields.resend(reference, &Sensitive::new(""));
        }
        self.unshown.due.is_some() || (!self.unshown.paths.is_empty() && self.is_edited())
    }
}

fn remove(holder: &mut Value, key: &str) {
    match holder {
        Value::Array(items) => items.iter_mut().for_each(|item| remove(item, key)),
        Value::Object(fields) => drop(fields.remove(key)),
        _ => {}
    }
}
