//! Fits the catalog's code for a kind into the crate.

use regex_lite::Regex;

use super::names::Names;
use crate::naming;
use crate::problem::{Place, Problem};
use crate::rust_source::RustSource;
use crate::stages::catalog::Entry;
use crate::stages::config::OnChange;
use crate::stages::model::kind::{Builtin, Input};
use crate::stages::model::resource::Subject;
use crate::stages::model::{Report, check};
use crate::text;

/// The catalog's code for the subject, under the name that the kind has in this crate.
pub fn decide(
    subject: &Subject<'_>,
    usual: Option<&[Input]>,
    inputs: &[Input],
    report: &mut Report,
) -> Builtin {
    let Some((entry, code)) =
        subject.entry.as_deref().and_then(|entry| Some((entry, entry.code()?)))
    else {
        return Builtin::default();
    };
    let renamed = inputs.iter().filter(|input| {
        code.flexible.contains(&&*input.wire)
            && subject.user.fields.get(&input.wire).is_some_and(|it| it.rename.is_some())
    });
    let source = renamed.fold(text::normalize(code.source).to_string(), following);
    let parsed = RustSource::new(&source);
    let builtin = Builtin {
        source: parsed.renamed(&["types", "wire"], &entry.kind, subject.kind()),
        items: parsed.public_items(),
    };
    let conflicts =
        check::builtin::conflicts(subject, &code, &builtin, [usual.unwrap_or(inputs), inputs]);
    // A field that keeps its earlier name has stored objects, which must be treated as before.
    let keeps_name = |conflict: &Problem| {
        let is_at = |path: &String| matches!(&conflict.place, Place::Setting(keys) if keys.last() == Some(path));
        subject.user.fields.iter().any(|(path, field)| field.renamed_from.is_some() && is_at(path))
    };
    let is_optional = code.is_optional() && !conflicts.iter().any(keeps_name);
    match conflicts.first().filter(|_| is_optional) {
        Some(conflict) => {
            report.note(subject.kind(), format!("{}, so that file is left out", conflict.message));
            Builtin::default()
        }
        None => {
            report.problems.extend(conflicts);
            builtin
        }
    }
}

/// Whether `input` is carried out by nothing but the catalog's code, and that has been left out.
pub fn is_orphan(subject: &Subject<'_>, builtin: &Builtin, input: &Input) -> bool {
    let is_listed = |entry: &Entry| {
        entry.builtin().is_some() && entry.settings.fields.contains_key(&input.wire)
    };
    builtin.source.is_empty()
        && subject.entry.as_deref().is_some_and(is_listed)
        && subject.resource.spec_only.contains_key(&input.wire)
        && subject.field(&input.wire).on_change == Some(OnChange::Code)
}

/// `source`, with the new name of a top-level field that is usually called after its wire name.
fn following(source: String, input: &Input) -> String {
    let usual = naming::field(&input.wire);
    let member = Vec::from_iter(input.name.keys().map(naming::rust_field)).join(".");
    let source = source
        .replace(&format!("spec.{}", naming::rust_field(&usual)), &format!("spec.{member}"))
        .replace(&format!("cx.field(\"{usual}\")"), &format!("cx.field(\"{}\")", input.name));
    let Some(reference) = input.reference() else {
        return source;
    };
    let constant = Regex::new(&format!(r"\b{}\b", Names::new("").constant(&usual)));
    constant.expect("a constant is a word").replace_all(&source, &reference.constant).into_owned()
}
