//! The documentation of fields: written where a setting has it, and otherwise composed from facts.

use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::api::{Schema, Type};
use crate::stages::config::{Action, OnRemove};
use crate::stages::model::kind::shape::Name;
use crate::stages::model::kind::{FilterTest, Input, Kind, Source, TagRule};
use crate::stages::model::resource::Subject;

/// The most characters that are taken from a description.
pub const MAX_LENGTH: usize = 1000;

/// What the resource is.
pub fn kind(subject: &Subject<'_>) -> String {
    let composed =
        || format!("One {} in {}.", naming::prose(subject.kind()), subject.service.project);
    let written = |text: &str| one_line(&text.replace("{kind}", &naming::prose(subject.kind())));
    subject.settings.doc.as_deref().map_or_else(composed, written)
}

/// What a field of the spec means.
pub fn input(subject: &Subject<'_>, path: &str, schema: &Schema, source: &Source) -> String {
    let meaning = written(subject, path, schema);
    let how = match source {
        Source::Literal => return meaning.unwrap_or_else(|| composed(path, schema)),
        Source::Name => "Defaults to the object's name.".to_owned(),
        Source::Secret { key, .. } => format!("Names a Secret whose key `{key}` holds the value."),
        Source::Reference(to) if matches!(schema.ty, Type::List(_)) => {
            format!("Names {} objects in this namespace.", to.kind)
        }
        Source::Reference(to) => format!("Names one {} in this namespace.", to.kind),
    };
    format!("{} {how}", meaning.unwrap_or_else(|| composed(path, schema)))
}

/// What a field of a reply means. `holds_id_of` is the kind whose ID it holds.
pub fn output(
    subject: &Subject<'_>,
    path: &str,
    schema: &Schema,
    holds_id_of: Option<&str>,
) -> String {
    let meaning = written(subject, path, schema).unwrap_or_else(|| composed(path, schema));
    // What follows the first sentence is about setting it.
    let meaning = match meaning.split_once(". ") {
        Some((first, _)) if subject.writable.contains_key(FieldPath::new(path).first()) => {
            format!("{first}.")
        }
        _ => meaning,
    };
    match holds_id_of {
        Some(_) => format!("{meaning} Given by ID."),
        None => meaning,
    }
}

/// What a field of the import filter means. `names` is the kind that it refers to.
pub fn filter(name: &Name, test: &FilterTest, names: Option<&str>) -> String {
    let tags = |which| format!("Matches resources that {which} of these tags.");
    match (test, names) {
        (FilterTest::Parent, Some(kind)) => format!("Names the {kind} under which to search."),
        (FilterTest::Parent, None) => format!("The `{name}` under which to search."),
        (FilterTest::Tags { rule: TagRule::All, .. }, _) => tags("have all"),
        (FilterTest::Tags { rule: TagRule::Any, .. }, _) => tags("have at least one"),
        (FilterTest::Tags { rule: TagRule::NotAll, .. }, _) => tags("lack at least one"),
        (FilterTest::Tags { rule: TagRule::NotAny, .. }, _) => tags("have none"),
        (_, Some(kind)) => {
            let role = naming::prose(name.json.trim_end_matches("Ref"));
            format!("Matches resources whose {role} is the {kind} of this name.")
        }
        (_, None) => format!("Matches resources whose `{name}` is exactly this."),
    }
}

/// What a group of fields is.
pub fn group(name: &str) -> String {
    format!("The {} settings.", naming::prose(name))
}

/// What happens when a top-level field of the spec is changed or removed.
pub fn changes(kind: &Kind, input: &Input) -> String {
    let Some(update) = &input.update else {
        return if kind.ignores_changes_to(input) { "Changes are ignored." } else { "Immutable." }
            .to_owned();
    };
    // What stands in for a field is no field of a request, and is removed as that one is.
    let is_always_given = kind.input(&input.wire).is_none_or(|it| it.required);
    let own = match &update.on_remove {
        _ if is_always_given || input.source == Source::Name => String::new(),
        OnRemove::Keep => "Removing it leaves the last value in place.".to_owned(),
        OnRemove::Empty => "Removing it clears the value.".to_owned(),
        OnRemove::Null => "Removing it unsets the value.".to_owned(),
        OnRemove::Set(value) => format!("Removing it sets `{value}`."),
    };
    let also = match (&input.source, kind.actions.get(&input.wire)) {
        (_, Some(action)) => by_action(kind, input, action),
        (Source::Secret { .. }, _) => "It is sent again when the value changes.".to_owned(),
        _ if update.exact && input.shape.is_list() => "The order counts.".to_owned(),
        _ => String::new(),
    };
    format!("{also} {own}").trim().to_owned()
}

fn by_action(kind: &Kind, input: &Input, action: &Action) -> String {
    let name = &action.name;
    let mut text = match kind.switch_of(input) {
        Some(switch) => format!("Immutable without `{}`. With it, an edit", switch.name),
        None if action.on_edit_only => "An edit".to_owned(),
        None => "A difference".to_owned(),
    };
    text += &format!(" causes the {name}.");
    if action.grows_only {
        text += " It cannot shrink.";
    }
    text
}

fn written(subject: &Subject<'_>, path: &str, schema: &Schema) -> Option<String> {
    let text = subject.field(path).doc.as_ref().or(schema.description.as_ref())?;
    Some(one_line(&text.replace("{kind}", &naming::prose(subject.kind()))))
        .filter(|text| !text.is_empty())
        .map(sentence)
}

fn composed(path: &str, schema: &Schema) -> String {
    let wire = FieldPath::new(path).last();
    let words = naming::prose(&super::slots::stem(wire).0.join("_"));
    let wire = one_line(wire).replace('`', "'");
    match schema.ty {
        Type::Boolean => format!("Whether {words} applies (`{wire}` in the API)."),
        _ => format!("The {words} (`{wire}` in the API)."),
    }
}

/// A document's text, cut to a length that suits a CRD. Rust refuses comments that change direction.
pub fn one_line(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200b}' | '\u{ad}' | '\u{2060}' | '\u{feff}')
    };
    let mut line = text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(MAX_LENGTH) {
        line.replace_range(end.., "...");
    }
    line
}

/// `text` with a full stop, since more may follow it.
fn sentence(text: String) -> String {
    if text.ends_with(['.', '!', '?']) { text } else { text + "." }
}
