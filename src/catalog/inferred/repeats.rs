//! Works out what an update must hold beside the fields that have changed.

use super::fields::is_alike;
use super::{Draft, Topic};
use crate::field_path::FieldPath;
use crate::naming;
use crate::problem::quoted;
use crate::secret_names::plainly_names_a_secret;
use crate::stages::api::{Schema, Type, Verb};
use crate::stages::config::{Role, Stated};

/// The last words of fields that say which state of a resource an update is meant for.
const VERSIONS: &[&str] = &["checksum", "etag", "generation", "revision", "version"];
/// The first words by which a request tells such a field from a new value.
const AS_READ: &[&str] = &["base", "current", "expected", "if", "known", "last", "previous"];

impl Draft<'_> {
    /// A `PUT` replaces the whole resource, and any update has to hold what is required.
    pub(super) fn repeats(&mut self) {
        let Some(update) = self.resource.update.clone() else { return };
        let (mut repeated, mut kept, mut lacking) = (Vec::new(), Vec::new(), Vec::new());
        for (name, field) in update.fields.iter().filter(|(_, field)| !field.read_only) {
            let is_needed = field.required && field.default.is_none();
            let list = match self.take_for_a_version(name, field) {
                true => &mut repeated,
                false if !field.required && update.verb != Verb::Put => continue,
                false if !field.required && self.is_settled_id(name) => continue,
                false if self.is_shown(name, field) || self.is_in_spec(name, field) => {
                    &mut repeated
                }
                false if is_needed => &mut lacking,
                false => &mut kept,
            };
            list.push(name.clone());
        }
        if !lacking.is_empty() && !self.do_without(&lacking) {
            return;
        }
        self.settings.api.update_repeats = Some(repeated);
        if !kept.is_empty() {
            let call = if update.verb == Verb::Put { "a PUT" } else { "an update" };
            let names = quoted(kept, "and");
            self.assume(Topic::Repeats, format!("{call} is taken to keep {names}, which it leaves out because no reply shows that"));
        }
    }

    /// A kind of the first edition has worked without sending an ID that the server chose.
    fn is_settled_id(&self, name: &str) -> bool {
        self.edition.is_first()
            && self.resource.id_field.as_deref() == Some(name)
            && !self.resource.create.fields.contains_key(name)
    }

    /// Whether a read gives a value that an update can send back.
    fn is_shown(&self, name: &str, field: &Schema) -> bool {
        let (resource, settings) = (&*self.resource, self.settings.fields.get(name));
        match (settings.and_then(|it| it.echo.as_ref()), resource.response.get(name)) {
            (Some(echo), _) => !echo.is_empty() && !FieldPath::new(echo).has_list(),
            (None, Some(shown)) => !shown.write_only && is_alike(field, shown),
            (None, None) => resource.id_field.as_deref() == Some(name),
        }
    }

    /// Whether it is sent as the spec has it. An optional field that replies do not even name is
    /// left out instead, since it may well ask for an action.
    fn is_in_spec(&self, name: &str, field: &Schema) -> bool {
        let is_created = self.resource.create.fields.get(name).is_some_and(|it| !it.read_only);
        // In the first edition only the plainest secrets are taken from a Secret.
        let is_plain =
            plainly_names_a_secret(name) || field.limits.format.as_deref() == Some("password");
        let is_secret = self.settings.fields.get(name).is_some_and(|it| it.secret == Some(true))
            && (is_plain || !self.edition.is_first());
        let is_named = self.resource.response.get(name).is_some_and(|it| !it.write_only);
        (is_created || is_secret) && (field.required || is_named)
    }

    /// If `name` is the version that was read, under another name, has it sent back as that.
    fn take_for_a_version(&mut self, name: &str, field: &Schema) -> bool {
        let (resource, words) = (&*self.resource, naming::words(name));
        let [first, rest @ ..] = words.as_slice() else { return false };
        let Some(last) = rest.last().filter(|it| VERSIONS.contains(&it.as_str())) else {
            return false;
        };
        let is_known =
            |name: &str| resource.create.fields.get(name).is_some_and(|it| !it.read_only);
        if !AS_READ.contains(&first.as_str())
            || !matches!(field.ty, Type::Integer | Type::String)
            || is_known(name)
            || resource.response.contains_key(name)
            || self.user.fields.contains_key(name)
        {
            return false;
        }
        let alike = resource.response.iter().filter(|(_, it)| it.ty == field.ty && !it.write_only);
        let names = Vec::from_iter(alike.map(|(name, _)| name));
        let mut similar =
            names.iter().filter(|it| naming::words(it).last() == Some(last) && !is_known(it));
        let only = || similar.next().filter(|_| similar.next().is_none());
        let Some(shown) = names.iter().find(|it| naming::words(it) == rest).or_else(only) else {
            return false;
        };
        let shown = String::clone(shown);
        let text = format!("an update's `{name}` is taken to be the `{shown}` that was just read");
        self.assume(Topic::Echo(name.to_owned()), text);
        let settings = self.field(name);
        (settings.echo, settings.spec) = (Some(shown), Some(false));
        true
    }

    /// Deals with required fields that nothing has a value for. Returns whether the update stays.
    fn do_without(&mut self, names: &[String]) -> bool {
        let text = format!(
            "an update needs {}, which neither a reply nor a create has",
            quoted(names, "and")
        );
        let (user, operations) = (self.user, &self.settings.operations);
        let is_wanted = user.api.update_repeats.is_some()
            || user.operations.get(Role::Update).is_some()
            || names.iter().all(|name| user.fields.contains_key(name));
        if self.edition.is_first() {
            self.ask(
                Topic::Repeats,
                format!(
                    "{text}; a hook can add that, or `api.update = false` does without updates"
                ),
            );
        } else if is_wanted || operations.get(Role::Create) == Some(&Stated::Absent) {
            self.assume(Topic::Repeats, format!("{text}, so it fails unless a hook adds that"));
        } else {
            self.leave_update_out(Topic::Repeats, &text);
        }
        self.resource.update.is_some()
    }

    /// Does without the update, for the `reason` that the setting of `topic` can remove.
    pub(super) fn leave_update_out(&mut self, topic: Topic, reason: &str) {
        if self.settings.operations.get(Role::Update).is_some() {
            self.settings.operations.set(Role::Update, Stated::Absent);
        }
        self.resource.update = None;
        self.assumptions.retain(|it| !it.setting().starts_with("operations.update."));
        self.assume(topic, format!("{reason}, so none is sent and every field is immutable"));
    }
}

/// Whether `name` may say which state of a resource a write is meant for.
pub(super) fn is_a_version(name: &str) -> bool {
    naming::words(name).last().is_some_and(|it| VERSIONS.contains(&it.as_str()))
}
