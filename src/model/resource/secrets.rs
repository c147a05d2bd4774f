//! Which fields of a resource are secrets, and the field that names their output Secret.

use super::{Subject, corrections};
use crate::field_path::FieldPath;
use crate::secret_names::{names_a_secret, plainly_names_a_secret};
use crate::stages::api::{Resource, Schema, Type};
use crate::stages::config::{FieldSettings, KindSettings, Part};
use crate::stages::model::OUTPUT_SECRET;

impl Subject<'_> {
    /// Whether the field's value must stay out of specs and statuses.
    pub fn is_secret(&self, path: &str, schema: &Schema) -> bool {
        let is_settled = self.edition().is_first();
        // What is inferred must not change the fields of the first edition.
        let settings = match is_settled && self.is_inferred() {
            true => self.user.fields.get(path),
            false => self.settings.fields.get(path),
        };
        let stated = settings.and_then(|it| it.secret.or(it.output_key.as_ref().map(|_| true)));
        stated.unwrap_or_else(|| {
            let is_named = match is_settled {
                true => plainly_names_a_secret(path),
                false => names_a_secret(FieldPath::new(path).last()) && !self.is_parent(path),
            };
            schema.ty == Type::String
                && (is_named || schema.limits.format.as_deref() == Some("password"))
        })
    }

    /// Whether the secret at `path` is one that only the reply to a create has.
    pub fn is_shown_once(&self, path: &str) -> bool {
        self.field(path).add.iter().flatten().any(|part| *part == Part::Response)
            || corrections::lookup(&self.resource.response, path).is_some_and(|it| it.write_only)
    }

    /// Whether every create gives the secret at `path`.
    pub fn is_promised(&self, path: &str) -> bool {
        is_promised(&self.resource, self.user, self.is_inferred(), path)
    }
}

/// Takes back the output keys that are empty, and inferred ones that the `user` has left no use for.
pub fn settle(settings: &mut KindSettings, user: &KindSettings, resource: &Resource) {
    let is_gone = |(_, it): &(_, &FieldSettings)| it.drop == Some(true) || it.secret == Some(true);
    let hidden: Vec<_> = user.fields.iter().filter(is_gone).collect();
    for (path, field) in settings.fields.iter_mut().filter(|(_, it)| it.output_key.is_some()) {
        let is_stated = user.fields.get(path).is_some_and(|it| it.output_key.is_some());
        let is_idle = field.secret == Some(false)
            || field.drop == Some(true)
            || hidden.iter().any(|(at, _)| *at != path && FieldPath::new(path).is_within(at))
            || corrections::lookup(&resource.response, path).is_none_or(|it| it.ty != Type::String);
        if field.output_key.as_deref() == Some("") || (is_idle && !is_stated) {
            field.output_key = None;
        }
    }
}

/// The field that names a Secret for the resource's own secrets, if it has any.
pub fn output_secret(
    settings: &KindSettings,
    user: &KindSettings,
    resource: &Resource,
    is_inferred: bool,
) -> Option<KindSettings> {
    let kept = || settings.fields.iter().filter(|(_, field)| field.output_key.is_some());
    let keys: Vec<_> = kept().filter_map(|(_, field)| field.output_key.as_ref()).collect();
    let groups = settings.exactly_one_of.iter().flatten().chain(&settings.require_one_of);
    // The catalog's own use of it must not make a user's output optional.
    let has_own = user.fields.values().any(|field| field.output_key.is_some());
    let waiving = if has_own { &user.fields } else { &settings.fields };
    let waiving = waiving.values().flat_map(|field| &field.required_unless);
    let optional = groups.chain(waiving).flatten().any(|wire| wire == OUTPUT_SECRET)
        || !kept().any(|(path, _)| is_promised(resource, user, is_inferred, path));
    let field = FieldSettings {
        add: Some(vec![Part::Spec]),
        doc: Some(format!(
            "Names the Secret that the controller makes for {}. It is deleted with this object.",
            crate::problem::quoted(&keys, "and")
        )),
        required: Some(!optional),
        min_length: Some(1),
        max_length: Some(253),
        test_values: Some(vec!["{name}-output".into()]),
        ..FieldSettings::default()
    };
    let fields = [(OUTPUT_SECRET.to_owned(), field)].into();
    (!keys.is_empty()).then(|| KindSettings { fields, ..KindSettings::default() })
}

/// A stated output is taken at its word. An inferred one counts if it would otherwise be lost.
fn is_promised(resource: &Resource, user: &KindSettings, is_inferred: bool, path: &str) -> bool {
    let shown = corrections::lookup(&resource.response, path);
    !is_inferred
        || user.fields.get(path).is_some_and(|it| it.output_key.is_some())
        || (shown.is_some_and(|it| it.write_only && !it.nullable)
            && corrections::lookup(&resource.create.fields, path).is_none_or(|it| it.read_only))
}
