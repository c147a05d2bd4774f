//! Finds settings that would break a kind's builtin code.

use std::mem::discriminant;

use super::field::find;
use crate::field_path::FieldPath;
use crate::naming;
use crate::problem::Problem;
use crate::rust_source::RustSource;
use crate::stages::catalog::Code;
use crate::stages::config::{FieldSettings, Part};
use crate::stages::model::kind::{Builtin, Input, Route};
use crate::stages::model::resource::Subject;

/// The user's settings that would change a field under the code that uses it. `usual` has the
/// fields of the spec as they are without those settings.
pub fn conflicts(
    subject: &Subject<'_>,
    code: &Code,
    builtin: &Builtin,
    [usual, inputs]: [&[Input]; 2],
) -> Vec<Problem> {
    let is_lost = |path: &&String| {
        !subject.writable.contains_key(*path)
            && !subject.withheld.contains_key(*path)
            && !subject.user.fields.contains_key(*path)
    };
    let lost = Vec::from_iter(subject.once_writable.iter().filter(is_lost));
    if subject.user.fields.is_empty() && lost.is_empty() {
        return Vec::new();
    }
    let members = RustSource::new(&builtin.source).members();
    let uses = |path: &str| members.contains(&naming::rust_field(FieldPath::new(path).last()));
    let listed =
        |path: &String| subject.entry.as_deref().and_then(|entry| entry.settings.fields.get(path));
    let reshaped = subject.user.fields.iter().filter(|(path, field)| {
        let is_flexible = code.flexible.contains(&path.as_str());
        let is_only_read = code.only_read.contains(&path.as_str());
        let has_changed = || match (find(usual, path), find(inputs, path)) {
            (Some(old), Some(new)) => !is_alike(subject, old, new, is_flexible),
            _ => true,
        };
        let reshapes_the_spec = (field.rename.is_some() && !is_flexible)
            || (may_reshape_the_spec(field) && has_changed());
        let renamed = listed(path).and_then(|field| field.rename.as_deref()).unwrap_or(path);
        let as_reference = [("_id", "_ref"), ("_ids", "_refs")]
            .iter()
            .filter_map(|(id, reference)| Some(format!("{}{reference}", path.strip_suffix(id)?)));
        let earlier = field.renamed_from.iter().flat_map(|it| it.0.clone());
        let mut derived = as_reference.filter(|_| field.rename.is_some()).chain(earlier);
        (reshapes_a_reply(field) || (reshapes_the_spec && !is_only_read))
            && listed(path) != Some(field)
            && (uses(path) || uses(renamed) || derived.any(|name| uses(&name)))
    });
    let problem = |(path, _): (&String, _)| {
        let message = format!("the `builtin.rs` of {} relies on `{path}` as it is", subject.kind());
        subject
            .problem(&["fields", path], message)
            .help("its `doc`, limits and test values can be changed")
    };
    let needed = |path: &String| {
        let message = format!("the `builtin.rs` of {} needs `{path}` in the spec", subject.kind());
        subject.problem(&[], message).help("keep the call that takes it")
    };
    reshaped.map(problem).chain(lost.into_iter().filter(|it| uses(it)).map(needed)).collect()
}

fn may_reshape_the_spec(field: &FieldSettings) -> bool {
    field.drop == Some(true)
        || [field.required, field.spec, field.immutable].iter().any(Option::is_some)
        || field.remove.is_some()
        || field.default.is_some()
}

fn reshapes_a_reply(field: &FieldSettings) -> bool {
    field.secret.is_some()
        || field.wire_name.is_some()
        || field.values.is_some()
        || field.ty.is_some()
        || field.remove.iter().flatten().any(|part| *part == Part::Response)
}

/// Whether code that was written for `old` compiles with `new`, and is called as before.
fn is_alike(subject: &Subject<'_>, old: &Input, new: &Input, is_flexible: bool) -> bool {
    let is_switched_off = old.route() == Some(&Route::Code)
        && new.route().is_none()
        && subject.field(&old.wire).action.is_some();
    (is_flexible || old.required == new.required)
        && discriminant(&old.source) == discriminant(&new.source)
        && old.create == new.create
        && (is_switched_off || old.route().map(discriminant) == new.route().map(discriminant))
}
