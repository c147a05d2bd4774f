//! Decides which fields of the spec are changed by an action.

use indexmap::IndexMap;

use crate::stages::config::{Action, OnRemove};
use crate::stages::model::kind::{Input, Route, Source, Update};
use crate::stages::model::resource::Subject;

/// Takes such a field out of updates. No action undoes one, so a field that is removed stays.
pub fn decide(subject: &Subject<'_>, input: &mut Input) {
    if of(subject, input).is_some() {
        // Release 0.1 exported `Route`, so it cannot grow. `Kind::actions` has the rest.
        input.update = Some(Update { route: Route::Code, on_remove: OnRemove::Keep, exact: false });
    }
}

/// The action of each such field among `inputs`, by its wire name.
pub fn all(subject: &Subject<'_>, inputs: &[Input]) -> IndexMap<String, Action> {
    let entry = |input: &Input| {
        let mut action = of(subject, input)?;
        let of_values = action.values.values_mut().filter_map(|call| call.path.as_mut());
        let of_confirm = action.confirm.iter_mut().filter_map(|call| call.path.as_mut());
        for path in [&mut action.path].into_iter().chain(of_values).chain(of_confirm) {
            *path = subject.service.relative(path);
        }
        Some((input.wire.clone(), action))
    };
    inputs.iter().filter_map(entry).collect()
}

/// Whether every update pass needs what `input` names. One that only an edit sends does not, so
/// the object that it names may be deleted, as that of an immutable reference may.
pub fn is_followed(subject: &Subject<'_>, input: &Input) -> bool {
    input.update.is_some() && of(subject, input).is_none_or(|action| !action.on_edit_only)
}

fn of(subject: &Subject<'_>, input: &Input) -> Option<Action> {
    let settings = subject.field(&input.wire);
    let is_value = input.shape.is_scalar()
        && (input.source == Source::Literal
            || (input.reference().is_some() && input.name.group.is_none()))
        && !subject.is_parent(&input.wire)
        && subject.resource.id_field.as_ref() != Some(&input.wire);
    let is_free = settings.on_change.is_none()
        && settings.immutable != Some(true)
        && subject.settings.client_crate.is_none();
    settings.action.clone().filter(|_| is_value && is_free)
}
