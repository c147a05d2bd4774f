//! Decides how each top-level field of the spec takes part in create and update.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::{secrecy, types};
use crate::naming;
use crate::stages::api::{Schema, Type};
use crate::stages::config::{FieldSettings, Form, OnChange, OnRemove, Role, Tags};
use crate::stages::model::TAGS;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Route, Send, Source, Update, WHOLE};
use crate::stages::model::resource::Subject;

/// The last words of the names of texts that an empty one clears.
const BLANK_WHEN_UNSET: &[&str] = &["comment", "email", "note", "notes", "title", "url"];

/// Fills in `create`, `echo` and `update`.
pub fn decide(subject: &Subject<'_>, input: &mut Input) {
    let unshown = secrecy::unshown(subject, input);
    decide_with(subject, input, !unshown.is_empty());
    // Only an update's comparison knows what to leave out.
    let is_compared = match input.route() {
        Some(Route::Body(_)) => unshown != [WHOLE],
        Some(_) => !input.holds_a_secret(),
        None => unshown.is_empty(),
    };
    if !is_compared {
        input.echo = None;
        if let Some(update) = input.update.as_mut().filter(|_| unshown == [WHOLE]) {
            update.on_remove = OnRemove::Keep;
        }
    }
}

fn decide_with(subject: &Subject<'_>, input: &mut Input, is_seen_in_part: bool) {
    let wire = input.wire.as_str();
    let settings = subject.field(wire);
    let by_tags_endpoint = wire == TAGS && input.shape.is_list() && has_tags_endpoint(subject);
    let is_settable = subject.resource.create.fields.get(wire).is_some_and(|it| !it.read_only);
    let in_create = is_settable && !by_tags_endpoint;
    let in_update = subject.resource.update.as_ref().and_then(|update| update.fields.get(wire));
    input.create = match (in_create, settings.send_empty) {
        (false, _) => Send::Never,
        (true, Some(true)) if input.shape.is_collection() => Send::Always,
        (true, _) => Send::IfSet,
    };
    let in_body = subject.resource.create.fields.get(wire);
    if subject.is_parent(wire) && in_body.is_some_and(|it| it.ty == Type::Integer) {
        input.form = input.form.or(subject.is_inferred().then_some(Form::IdNumbers));
    }
    let is_secret = |input: &Input| matches!(input.source, Source::Secret { .. });
    let is_resent = is_seen_in_part && settings.items.is_none();
    input.echo = subject.echo(wire).filter(|_| is_resent || !input.holds_a_secret());
    input.ignores_changes = settings.on_change == Some(OnChange::Ignore);

    let is_address = subject.is_parent(wire) || subject.resource.id_field.as_deref() == Some(wire);
    let route = match (&settings.items, in_update) {
        _ if is_address || input.ignores_changes || settings.immutable == Some(true) => return,
        _ if settings.on_change == Some(OnChange::Code) => Route::Code,
        // What a reply does not show cannot be compared, and so cannot be kept in step.
        _ if input.echo.is_none()
            && !is_resent
            && !(is_secret(input) && input.name.group.is_none()) =>
        {
            return;
        }
        (Some(items), _) if input.shape.is_collection() => Route::Items(Box::new(items.clone())),
        _ if by_tags_endpoint => Route::Tags,
        (_, Some(_)) => Route::Body(settings.update_name.as_deref().unwrap_or(wire).to_owned()),
        (_, None) => return,
    };
    let usual = match route {
        Route::Items(_) => OnRemove::Empty,
        _ => on_remove(subject, input, in_update),
    };
    input.update = Some(Update {
        exact: settings.ordered.unwrap_or_else(|| is_exact(subject, input, &route)),
        on_remove: settings.on_remove.clone().unwrap_or(usual),
        route,
    });
}

/// The wire names of the lists to which the server adds items of its own.
pub fn padded(fields: &IndexMap<String, FieldSettings>) -> BTreeSet<String> {
    let padded = fields.iter().filter(|(_, field)| field.server_adds == Some(true));
    padded.map(|(wire, _)| wire.clone()).collect()
}

/// Whether tags are written by `PUT <item>/tags`.
pub fn has_tags_endpoint(subject: &Subject<'_>) -> bool {
    let resource = &subject.resource;
    let in_update = resource.update.as_ref().is_some_and(|update| update.fields.contains_key(TAGS));
    match subject.settings.api.tags {
        Some(tags) => tags == Tags::Endpoint,
        None => resource.tags_endpoint && !in_update,
    }
}

/// The catalog says which of its lists are ordered, and its maps hold only what they are given. A
/// document's lists are ordered unless it calls them sets, and its server may add keys to a map.
/// The order of a custom kind's lists may matter too, as that of a firewall's rules does.
fn is_exact(subject: &Subject<'_>, input: &Input, route: &Route) -> bool {
    let is_set = subject.writable.get(&input.wire).is_some_and(Schema::is_set);
    match &input.shape {
        Shape::Map(_) => !subject.is_inferred(),
        Shape::List(_) if subject.settings.custom => {
            input.wire != TAGS && matches!(route, Route::Body(_))
        }
        Shape::List(list) => {
            subject.is_inferred() && !list.set && !is_set && matches!(route, Route::Body(_))
        }
        _ => false,
    }
}

/// A single value stays unless it has a known default or can be null: nothing else would undo it.
fn on_remove(subject: &Subject<'_>, input: &Input, in_update: Option<&Schema>) -> OnRemove {
    let documented = in_update.and_then(|schema| schema.default.as_ref());
    // The catalog's descriptions call many a field nullable that is not.
    let is_nullable = subject.is_inferred() && in_update.is_some_and(|schema| schema.nullable);
    let is_state = subject.settings.states.field.as_ref() == Some(&input.wire);
    let update = subject.settings.operations.table(Role::Update);
    let is_nullable = is_nullable || update.is_some_and(|it| it.defaults.is_some());
    match (input.default.as_ref().or(documented), &input.shape) {
        // The server moves a state on by itself, so there is none to go back to.
        _ if is_state && subject.is_inferred() => OnRemove::Keep,
        (Some(value), shape)
            if input.source == Source::Literal
                && shape.is_scalar()
                && types::admits(shape, value) =>
        {
            OnRemove::Set(value.clone())
        }
        _ if matches!(input.source, Source::Secret { .. }) => OnRemove::Keep,
        (_, Shape::List(list)) if list.min_items.is_some() => OnRemove::Keep,
        (_, Shape::List(_) | Shape::Map(_)) => OnRemove::Empty,
        _ if is_nullable || input.reference().is_some() => OnRemove::Null,
        _ if is_blank_when_unset(subject, input) => OnRemove::Empty,
        _ => OnRemove::Keep,
    }
}

/// Whether it is an optional text of a document's that people fill in, and may as well leave blank.
/// Any other text may be a choice among values that the document does not list.
fn is_blank_when_unset(subject: &Subject<'_>, input: &Input) -> bool {
    let Shape::String(limits) = &input.shape else { return false };
    let is_free =
        limits.format.is_none() && limits.pattern.is_none() && limits.min_length.is_none();
    let words = naming::words(&input.wire);
    let is_for_people = match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["display" | "first" | "last" | "full" | "given" | "family", "name", ..] => true,
        ["name"] => input.wire != subject.name_field(),
        [.., last] => BLANK_WHEN_UNSET.contains(&last),
        [] => false,
    };
    let is_optional = input.source == Source::Literal && !input.required;
    subject.is_inferred()
        && !subject.edition().is_first()
        && is_optional
        && is_free
        && is_for_people
}
