//! Decides which lists of the spec are changed by a list of changes.

use indexmap::IndexMap;

use crate::stages::config::{Changes, ItemCall, ItemVerb, Items, OnRemove};
use crate::stages::model::kind::{Input, Route, Send, Update};
use crate::stages::model::resource::Subject;

/// Takes such a list out of creates and updates.
pub fn decide(subject: &Subject<'_>, input: &mut Input) {
    if of(subject, input).is_none() {
        return;
    }
    // As much as `Items` can say of it. Release 0.1 exported that, so it cannot grow.
    let add = ItemCall {
        verb: ItemVerb::Post,
        path: subject.resource.item_path.clone(),
        envelope: Some(input.wire.clone()),
        in_list: true,
        owner_field: None,
    };
    let remove = add.clone();
    let items =
        Items { add, remove, strict: Vec::new(), keep_others_if: None, clear_before_delete: false };
    let route = Route::Items(Box::new(items));
    input.create = Send::Never;
    input.update = Some(Update { route, on_remove: OnRemove::Empty, exact: false });
}

/// The settings of each such list among `inputs`, by its wire name.
pub fn all(subject: &Subject<'_>, inputs: &[Input]) -> IndexMap<String, Changes> {
    inputs.iter().filter_map(|input| Some((input.wire.clone(), of(subject, input)?))).collect()
}

fn of(subject: &Subject<'_>, input: &Input) -> Option<Changes> {
    let settings = subject.field(&input.wire);
    let is_comparable =
        input.shape.is_list() && input.shape.object().is_some() && input.echo.is_some();
    let is_free = settings.items.is_none()
        && settings.on_change.is_none()
        && settings.immutable != Some(true)
        && subject.settings.client_crate.is_none();
    settings.changes.clone().filter(|_| is_comparable && is_free)
}
