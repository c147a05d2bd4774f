//! Decides how far a kind is proved to work.

use crate::stages::catalog::Proof;
use crate::stages::config::{ApiSettings, FieldSettings, Part};
use crate::stages::model::kind::Builtin;
use crate::stages::model::resource::Subject;

/// The catalog's proof holds only for the calls that the catalog makes.
pub fn decide(subject: &Subject<'_>, builtin: &Builtin) -> Proof {
    let Some(entry) = subject.entry.as_deref() else { return Proof::Untested };
    let user = subject.user;
    let changes_calls = ApiSettings { reason: None, ..user.api.clone() } != ApiSettings::default()
        || !user.operations.is_empty()
        || user.fields.values().any(changes_requests)
        || entry.builtin().is_some() == builtin.source.is_empty();
    if changes_calls { Proof::Untested } else { entry.proof() }
}

/// Whether requests may have something that those of the catalog's kind never do.
fn changes_requests(field: &FieldSettings) -> bool {
    let is_sent = |part: &Part| matches!(part, Part::Create | Part::Update | Part::Filter);
    field.add.iter().flatten().any(is_sent)
        || field.form.is_some_and(|form| !form.is_of_crd())
        || field.immutable == Some(false)
        || field.wire_name.is_some()
        || field.update_name.is_some()
        || field.flatten.is_some()
        || field.items.is_some()
        || field.changes.is_some()
        || field.action.is_some()
        || field.ty.is_some() && field.add.is_none()
        || field.required_unless.is_some()
        || field.on_remove.is_some()
        || field.filter_parameter.is_some()
}
