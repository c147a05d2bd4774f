//! Works out what an update must hold beside the fields that have changed.

use super::fields::is_alike;
use super::{Draft, Topic};
use crate::field_path::FieldPath;
use crate::problem::quoted;
use crate::stages::api::{Schema, Verb};

impl Draft<'_> {
    /// A `PUT` replaces the whole resource, and any update has to hold what is required.
    pub(super) fn repeats(&mut self) {
        let Some(update) = &self.resource.update else { return };
        let is_needed = |(name, field): &(&String, &Schema)| {
            let is_id = self.resource.id_field.as_ref() == Some(name);
            !field.read_only && (field.required || (update.verb == Verb::Put && !is_id))
        };
        let is_shown = |(name, field): &(&String, &Schema)| match self
            .settings
            .fields
            .get(*name)
            .and_then(|it| it.echo.as_ref())
        {
            Some(echo) => !echo.is_empty() && !FieldPath::new(echo).has_list(),
            None => self
                .resource
                .response
                .get(*name)
                .is_some_and(|shown| !shown.write_only && is_alike(field, shown)),
        };
        let (shown, hidden): (Vec<_>, Vec<_>) =
            update.fields.iter().filter(is_needed).partition(is_shown);
        self.settings.api.update_repeats =
            Some(shown.into_iter().map(|(name, _)| name.clone()).collect());
        let names = quoted(hidden.iter().map(|(name, _)| name), "and");
        if hidden.iter().any(|(_, field)| field.required) {
            self.ask(Topic::Repeats, format!("an update needs {names}, which no reply shows; a hook can add that, or `api.update = false` does without updates"));
        } else if !hidden.is_empty() {
            self.assume(Topic::Repeats, format!("a PUT is taken to keep {names}, which it leaves out because no reply shows that"));
        }
    }
}
