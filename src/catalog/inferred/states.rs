//! Works out which field says whether a resource is usable.

use super::secrets::{through_objects, writable};
use super::{Draft, Topic};
use crate::problem::quoted;
use crate::stages::api::{Schema, Type};
use crate::stages::config::States;

const STATE_FIELDS: &[&str] = &["status", "state", "phase"];
/// Those that the first edition does not know.
const LATER_FIELDS: &[&str] = &[
    "lifecycleState",
    "lifecycle_state",
    "provisioningState",
    "provisioning_state",
    "provisioning_status",
];
/// The objects that may have the state inside them.
const HOLDERS: &[&str] = &["status", "state", "metadata", "lifecycle"];
const READY: &[&str] =
    &["active", "available", "healthy", "ok", "online", "ready", "running", "succeeded"];
/// Where a ready state leads. Alone they may be the end of a use, as of a phone call.
const FINISHED: &[&str] = &["complete", "completed", "success", "successful"];
const FAILED: &[&str] = &["error", "errored", "failed"];
const DELETING: &[&str] = &["deleting", "terminating"];
const GONE: &[&str] = &["deleted"];

impl Draft<'_> {
    pub(super) fn states(&mut self) {
        if self.settings.states.field.is_some() {
            return;
        }
        let own = STATE_FIELDS.iter().map(|field| (*field).to_owned());
        let inside = |holder| STATE_FIELDS.iter().map(move |field| format!("{holder}.{field}"));
        let later = LATER_FIELDS.iter().filter(|_| !self.edition.is_first());
        let later = later.flat_map(|field| [(*field).to_owned(), format!("properties.{field}")]);
        let candidates = own.chain(HOLDERS.iter().flat_map(inside)).chain(later);
        let found: Vec<_> =
            candidates.filter_map(|path| Some((self.state_at(&path)?.clone(), path))).collect();
        let is_telling = |(schema, _): &&(Schema, _)| !among(schema, READY).is_empty();
        let best = found.iter().find(is_telling).filter(|_| !self.edition.is_first());
        let Some((schema, field)) = best.or(found.first()) else { return };
        let mut ready = among(schema, READY);
        let at_once = "so it counts as available once it exists";
        if ready.is_empty() {
            let text = format!("the document does not say which `{field}` is ready, {at_once}");
            return self.assume(Topic::States, text);
        }
        if self.edition.is_first() && field.contains('.') {
            let text = format!("this edition does not wait for `{field}`, {at_once}");
            return self.assume(Topic::States, text);
        }
        if !self.edition.is_first() && self.is_chosen_by_updates(field, schema) {
            return self.assume(Topic::States, format!("an update sets any `{field}`, {at_once}"));
        }
        ready.extend(among(schema, FINISHED).into_iter().filter(|_| !self.edition.is_first()));
        let text = format!("it counts as available once `{field}` is {}", quoted(&ready, "or"));
        self.settings.states = States {
            field: Some(field.clone()),
            ready: Some(ready),
            busy: None,
            failed: Some(among(schema, FAILED)),
            deleting: Some(among(schema, DELETING)),
            gone: Some(among(schema, GONE)),
        };
        self.assume(Topic::States, text);
    }

    /// The text that replies have at `path`, unless a create sets it.
    fn state_at(&self, path: &str) -> Option<&Schema> {
        let shown = through_objects(&self.resource.response, path)?;
        let is_set = writable(&self.resource.create.fields, path).is_some();
        (shown.ty == Type::String && !is_set).then_some(shown)
    }

    /// Whether it is a switch, such as `active` or `paused`, rather than the server's progress.
    fn is_chosen_by_updates(&self, path: &str, shown: &Schema) -> bool {
        let sent = self.resource.update.as_ref().and_then(|it| writable(&it.fields, path));
        among(shown, FAILED).is_empty()
            && sent.is_some_and(|sent| {
                shown.limits.values.iter().all(|value| sent.limits.values.contains(value))
            })
    }
}

/// The values of a state that are one of `words`, in any case.
fn among(state: &Schema, words: &[&str]) -> Vec<String> {
    let texts = state.limits.values.iter().filter_map(|value| value.as_str());
    texts.filter(|text| words.contains(&text.to_lowercase().as_str())).map(str::to_owned).collect()
}
