//! Keeps a document's kind small enough to install and to compile.
//!
//! Objects that do not fit are left untyped, long enums become plain values, and descriptions are
//! shortened. Nothing is known of the secrets in an untyped part, so the status does not show it.

mod bytes;
mod plan;

use self::plan::Plan;
use super::Subject;
use crate::problem::{Problem, quoted_few};
use crate::stages::api::{Caveat, Fields, Schema, Type};
use crate::stages::model::MAX_CRD_BYTES;

/// The most top-level fields of a spec, and of a reply. Only those inside objects can be cut off.
const MAX_TOP_LEVEL: usize = 2_000;

/// The most values of an enum that a CRD and a Rust type list.
const MAX_VALUES: usize = 1_000;

/// Reduces `subject` to the limits. Returns the notes that say how.
pub(super) fn fit(subject: &mut Subject<'_>) -> Result<Vec<String>, Problem> {
    let mut notes = Vec::new();
    // No cluster can hold an object of a kind whose CRD was too large, so that kind may change.
    if !subject.edition().is_first() || bytes::estimate(subject, usize::MAX) > MAX_CRD_BYTES {
        check_width(subject)?;
        notes.extend(cut(subject));
        notes.extend(open_long_enums(subject));
        notes.extend(bytes::shorten_descriptions(subject));
    }
    notes.extend(hide_what_is_cut_off(subject));
    Ok(notes)
}

fn check_width(subject: &Subject<'_>) -> Result<(), Problem> {
    let kept = |fields: &Fields| fields.keys().filter(|name| !subject.is_dropped(name)).count();
    let count = kept(&subject.writable).max(kept(&subject.resource.response));
    if count <= MAX_TOP_LEVEL {
        return Ok(());
    }
    let message =
        format!("{} has {count} fields, and a kind may have {MAX_TOP_LEVEL}", subject.kind());
    let help = "list those that you need in `api.fields.create`, `.update` and `.response`";
    Err(subject.problem(&[], message).help(help))
}

/// Leaves the objects that do not fit untyped, alike in requests and in replies.
fn cut(subject: &mut Subject<'_>) -> Option<String> {
    let Plan { untyped, dropped } = Plan::of(subject);
    visit(subject, &mut |path, schema| {
        if (untyped.contains(path) || dropped.contains(path)) && schema.fields().is_some() {
            let (leaf, cut) = (schema.leaf_mut(), Schema::cut_off());
            (leaf.ty, leaf.caveat) = (cut.ty, cut.caveat);
        }
    });
    for path in &dropped {
        subject.settings.fields.entry(path.clone()).or_default().drop = Some(true);
    }
    (!dropped.is_empty()).then(|| {
        format!(
            "it is too large to have {}, whose secrets must not be left untyped; an entry in `fields` brings one back",
            quoted_few(&dropped)
        )
    })
}

fn open_long_enums(subject: &mut Subject<'_>) -> Option<String> {
    let mut opened = indexmap::IndexMap::new();
    visit(subject, &mut |path, schema| {
        let is_list = matches!(schema.ty, Type::List(_));
        let values = &mut schema.leaf_mut().limits.values;
        if values.len() > MAX_VALUES {
            let some = std::mem::take(values).into_iter().take(2);
            let some = some.map(|value| if is_list { vec![value].into() } else { value });
            opened.entry(path.to_owned()).or_insert_with(|| some.collect::<Vec<_>>());
        }
    });
    opened.retain(|path, _| super::corrections::lookup(&subject.writable, path).is_some());
    for (path, values) in &opened {
        let settings = subject.settings.fields.entry(path.clone()).or_default();
        settings.test_values.get_or_insert_with(|| values.clone());
    }
    (!opened.is_empty()).then(|| {
        let paths = quoted_few(opened.keys());
        format!("the CRD does not check the values of {paths}: there are more than {MAX_VALUES}")
    })
}

/// Takes untyped parts out of the status, whether the reader has cut them off or [`cut`] has.
fn hide_what_is_cut_off(subject: &mut Subject<'_>) -> Vec<String> {
    let mut written = cut_off(subject, &subject.writable, "");
    let mut shown = cut_off(subject, &subject.resource.response, "");
    written.retain(|path| {
        super::corrections::lookup(&subject.writable, path).is_some_and(|it| !it.read_only)
    });
    shown.retain(|path| subject.user.fields.get(path).is_none_or(|it| it.status.is_none()));
    for path in &shown {
        subject.settings.fields.entry(path.clone()).or_default().status = Some(false);
    }
    let in_spec = (!written.is_empty()).then(|| {
        format!(
            "the spec leaves {} untyped, to end a recursion or to keep the kind small. What you put there is sent as it is written, so it must have the API's own names and no secret",
            quoted_few(&written)
        )
    });
    let in_status = (!shown.is_empty()).then(|| {
        format!(
            "the status lacks {}, where types are cut off and a secret could go unnoticed; the setting `fields.F.status` shows one",
            quoted_few(&shown)
        )
    });
    in_spec.into_iter().chain(in_status).collect()
}

/// The paths of the fields that are cut off.
fn cut_off(subject: &Subject<'_>, fields: &Fields, prefix: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (name, schema) in fields {
        let path = format!("{prefix}{name}");
        match schema.leaf() {
            _ if subject.is_dropped(&path) => {}
            Type::Object(inner) => found.extend(cut_off(subject, inner, &format!("{path}."))),
            _ => found.extend(schema.has(Caveat::CutOff).then_some(path)),
        }
    }
    found
}

/// Calls `change` with the path and the schema of every field, in every part of the resource.
fn visit(subject: &mut Subject<'_>, change: &mut dyn FnMut(&str, &mut Schema)) {
    fn walk(fields: &mut Fields, prefix: &str, change: &mut dyn FnMut(&str, &mut Schema)) {
        for (name, schema) in fields {
            let path = format!("{prefix}{name}");
            change(&path, schema);
            if let Some(inner) = schema.fields_mut() {
                walk(inner, &format!("{path}."), change);
            }
        }
    }
    let Subject { resource, writable, withheld, .. } = subject;
    let update = resource.update.as_mut().map(|update| &mut update.fields);
    let parts = [writable, withheld, &mut resource.create.fields, &mut resource.response];
    parts.into_iter().chain(update).for_each(|fields| walk(fields, "", change));
}
