//! Chooses the objects of a kind that keep their types: level by level, while a budget lasts.

use std::collections::HashSet;

use indexmap::IndexSet;

use crate::field_path::FieldPath;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::Shown;
use crate::stages::model::resource::Subject;

/// The most fields inside the spec's objects. One that the status has too counts twice.
const MAX_WRITTEN: usize = 1_500;

/// The most fields inside objects that only replies have.
const MAX_SHOWN: usize = 300;

/// So many values of an enum cost about as much to compile as a field does.
const VALUES_PER_FIELD: usize = 8;

/// The objects that do not fit, by their dotted paths.
#[derive(Default)]
pub struct Plan {
    pub untyped: IndexSet<String>,
    /// Optional ones that hold a secret, which an untyped part of a spec would have as plain text.
    pub dropped: IndexSet<String>,
}

/// An object, as requests and as replies have it.
struct Part<'a> {
    path: String,
    written: Option<&'a Fields>,
    shown: Option<&'a Fields>,
    is_required: bool,
    has_secret: bool,
    cost: usize,
}

impl Plan {
    pub fn of(subject: &Subject<'_>) -> Self {
        let needed = needed(subject);
        let mut plan = Self::default();
        let (mut for_written, mut for_shown) = (MAX_WRITTEN, MAX_SHOWN);
        let mut level =
            parts(subject, "", Some(&subject.writable), Some(&subject.resource.response));
        while !level.is_empty() {
            level.sort_by_key(|part| (!part.is_required, !part.has_secret, part.cost));
            for part in std::mem::take(&mut level) {
                let left = if part.written.is_some() { &mut for_written } else { &mut for_shown };
                if part.cost <= *left {
                    *left -= part.cost;
                } else if !(needed.contains(&part.path) || (part.has_secret && part.is_required)) {
                    let list = if part.has_secret { &mut plan.dropped } else { &mut plan.untyped };
                    list.insert(part.path);
                    continue;
                }
                level.extend(parts(subject, &format!("{}.", part.path), part.written, part.shown));
            }
        }
        plan
    }
}

/// The objects directly among some fields.
fn parts<'a>(
    subject: &Subject<'_>,
    prefix: &str,
    written: Option<&'a Fields>,
    shown: Option<&'a Fields>,
) -> Vec<Part<'a>> {
    let names: IndexSet<_> = written.into_iter().chain(shown).flat_map(Fields::keys).collect();
    let part = |name: &String| {
        let sent = written.and_then(|it| it.get(name)).filter(|it| !it.read_only);
        let read = shown.and_then(|it| it.get(name)).filter(|it| !it.write_only);
        let (written, shown) = (sent.and_then(typed), read.and_then(typed));
        let path = written.or(shown).map(|_| format!("{prefix}{name}"))?;
        let costs =
            written.into_iter().flat_map(Fields::values).filter(|it| !it.read_only).map(cost);
        (!subject.is_dropped(&path)).then(|| Part {
            is_required: sent.is_some_and(|it| it.required),
            has_secret: written.is_some_and(|fields| has_secret(subject, &path, fields)),
            cost: costs.sum::<usize>() + shown.map_or(0, Fields::len),
            path,
            written,
            shown,
        })
    };
    names.into_iter().filter_map(part).collect()
}

/// The fields of what becomes a struct.
pub fn typed(schema: &Schema) -> Option<&Fields> {
    match schema.leaf() {
        Type::Object(fields) if !fields.is_empty() => Some(fields),
        _ => None,
    }
}

fn cost(schema: &Schema) -> usize {
    match &schema.ty {
        Type::List(item) => cost(item),
        _ if schema.limits.values.len() > super::MAX_VALUES => 1,
        _ => 1 + schema.limits.values.len() / VALUES_PER_FIELD,
    }
}

fn has_secret(subject: &Subject<'_>, outer: &str, fields: &Fields) -> bool {
    fields.iter().filter(|(_, schema)| !schema.read_only).any(|(name, schema)| {
        let path = format!("{outer}.{name}");
        subject.is_secret(&path, schema)
            || typed(schema).is_some_and(|inner| has_secret(subject, &path, inner))
    })
}

/// The paths that settings rely on, with all that lead to them.
fn needed(subject: &Subject<'_>) -> HashSet<String> {
    let (settings, user) = (&subject.settings, subject.user);
    let mut paths: Vec<_> = user.fields.keys().collect();
    paths.extend(user.dependencies().filter_map(|it| it.field.as_ref()));
    paths.extend(settings.states.field.iter().chain(&subject.resource.id_field));
    for (path, field) in &settings.fields {
        paths.extend(field.echo.iter().chain(field.output_key.as_ref().map(|_| path)));
    }
    for column in settings.columns.iter().flatten() {
        if let Shown::Field(path) = &column.shows {
            paths.push(path);
        }
    }
    let mut needed = HashSet::new();
    for path in paths.into_iter().map(|path| FieldPath::new(path).unmarked()) {
        needed.extend(path.match_indices('.').map(|(at, _)| path[..at].to_owned()));
        needed.insert(path);
    }
    needed
}
