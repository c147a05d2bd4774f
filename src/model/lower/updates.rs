//! Decides how each top-level field of the spec takes part in create and update.

use serde_json::Value;

use super::types;
use crate::stages::config::{OnChange, OnRemove, Tags};
use crate::stages::model::TAGS;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Route, Send, Source, Update};
use crate::stages::model::resource::Subject;

/// Fills in `create`, `echo` and `update`.
pub fn decide(subject: &Subject<'_>, input: &mut Input) {
    let wire = input.wire.as_str();
    let settings = subject.field(wire);
    let by_tags_endpoint = wire == TAGS && input.shape.is_list() && has_tags_endpoint(subject);
    let in_create = subject.resource.create.fields.contains_key(wire) && !by_tags_endpoint;
    let in_update = subject.resource.update.as_ref().and_then(|update| update.fields.get(wire));
    input.create = match (in_create, settings.send_empty) {
        (false, _) => Send::Never,
        (true, Some(true)) if input.shape.is_collection() => Send::Always,
        (true, _) => Send::IfSet,
    };
    let is_secret = |input: &Input| matches!(input.source, Source::Secret { .. });
    input.echo = subject.echo(wire).filter(|_| !input.flattened().into_iter().any(is_secret));
    input.ignores_changes = settings.on_change == Some(OnChange::Ignore);

    let is_address = subject.is_parent(wire) || subject.resource.id_field.as_deref() == Some(wire);
    let route = match (&settings.items, in_update) {
        _ if is_address || input.ignores_changes || settings.immutable == Some(true) => return,
        _ if settings.on_change == Some(OnChange::Code) => Route::Code,
        // What a reply does not show cannot be compared, and so cannot be kept in step.
        _ if input.echo.is_none() && !(is_secret(input) && input.name.group.is_none()) => return,
        (Some(items), _) if input.shape.is_collection() => Route::Items(Box::new(items.clone())),
        _ if by_tags_endpoint => Route::Tags,
        (_, Some(_)) => Route::Body(settings.update_name.as_deref().unwrap_or(wire).to_owned()),
        (_, None) => return,
    };
    let usual = match route {
        Route::Items(_) => OnRemove::Empty,
        _ => on_remove(input, in_update.and_then(|schema| schema.default.as_ref())),
    };
    input.update = Some(Update {
        route,
        on_remove: settings.on_remove.clone().unwrap_or(usual),
        exact: settings.ordered == Some(true) || matches!(input.shape, Shape::Map(_)),
    });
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

/// Without a known default the last value stays: the server may have chosen it.
fn on_remove(input: &Input, documented: Option<&Value>) -> OnRemove {
    match input.default.as_ref().or(documented) {
        Some(value) if input.shape.is_scalar() && types::admits(&input.shape, value) => {
            OnRemove::Set(value.clone())
        }
        _ => OnRemove::Keep,
    }
}
