//! Fits the catalog's code for a kind into the crate.

use crate::rust_source::RustSource;
use crate::stages::model::kind::Builtin;
use crate::stages::model::resource::Subject;
use crate::text;

/// The catalog's code for the subject, under the name that the kind has in this crate.
pub fn decide(subject: &Subject<'_>) -> Builtin {
    let Some((entry, source)) = subject.entry.and_then(|entry| Some((entry, entry.builtin()?)))
    else {
        return Builtin::default();
    };
    let source = text::normalize(source);
    let code = RustSource::new(&source);
    Builtin {
        source: code.renamed(&["types", "wire"], &entry.kind, subject.kind()),
        items: code.public_items(),
    }
}
