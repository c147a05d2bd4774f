//! Fits the catalog's code for a kind into the crate.

use crate::problem::{Place, Problem};
use crate::rust_source::RustSource;
use crate::stages::model::kind::Builtin;
use crate::stages::model::resource::Subject;
use crate::stages::model::{Report, check};
use crate::text;

/// The first line of code that is left out, rather than refuse a setting which would break it.
const OPTIONAL: &str = "// The kind also works without this file.";

/// The catalog's code for the subject, under the name that the kind has in this crate.
pub fn decide(subject: &Subject<'_>, report: &mut Report) -> Builtin {
    let Some((entry, source)) =
        subject.entry.as_deref().and_then(|entry| Some((entry, entry.builtin()?)))
    else {
        return Builtin::default();
    };
    let source = text::normalize(source);
    let code = RustSource::new(&source);
    let builtin = Builtin {
        source: code.renamed(&["types", "wire"], &entry.kind, subject.kind()),
        items: code.public_items(),
    };
    let conflicts = check::builtin::conflicts(subject, &builtin);
    // A field that keeps its earlier name has stored objects, which must be treated as before.
    let keeps_name = |conflict: &Problem| {
        let is_at = |path: &String| matches!(&conflict.place, Place::Setting(keys) if keys.last() == Some(path));
        subject.user.fields.iter().any(|(path, field)| field.renamed_from.is_some() && is_at(path))
    };
    let is_optional = source.starts_with(OPTIONAL) && !conflicts.iter().any(keeps_name);
    match conflicts.first().filter(|_| is_optional) {
        Some(conflict) => {
            report.note(subject.kind(), format!("{}, so that file is left out", conflict.message));
            Builtin::default()
        }
        None => builtin,
    }
}
