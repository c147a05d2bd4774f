//! Finds settings that would break a kind's builtin code.

use crate::field_path::FieldPath;
use crate::naming;
use crate::problem::Problem;
use crate::rust_source::RustSource;
use crate::stages::model::kind::Builtin;
use crate::stages::model::resource::Subject;

/// The user's settings that would change a field under the code that uses it.
pub fn conflicts(subject: &Subject<'_>, builtin: &Builtin, renamable: &[&str]) -> Vec<Problem> {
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
        let reshapes = field.drop == Some(true)
            || [field.required, field.secret, field.spec, field.immutable]
                .iter()
                .any(Option::is_some)
            || (field.rename.is_some() && !renamable.contains(&path.as_str()))
            || field.wire_name.is_some()
            || field.remove.is_some()
            || field.default.is_some()
            || field.values.is_some()
            || field.ty.is_some();
        let renamed = listed(path).and_then(|field| field.rename.as_deref()).unwrap_or(path);
        let as_reference = [("_id", "_ref"), ("_ids", "_refs")]
            .iter()
            .filter_map(|(id, reference)| Some(format!("{}{reference}", path.strip_suffix(id)?)));
        let earlier = field.renamed_from.iter().flat_map(|it| it.0.clone());
        let mut derived = as_reference.filter(|_| field.rename.is_some()).chain(earlier);
        reshapes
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
