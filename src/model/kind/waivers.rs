//! The required texts that a spec may leave out, and the choice among an import's matches.

use indexmap::IndexMap;

use super::shape::{Name, Shape};
use super::{Input, Kind, Source};
use crate::stages::config::FieldSettings;

/// The key of an import filter that asks for the newest match. The runtime reads it.
const NEWEST: &str = "newest";

/// When a spec may leave a required input out. Code still sees a text, which is empty then.
#[derive(Debug, Clone)]
pub struct Waiver {
    /// The wire names of the inputs of which the spec then has at least one.
    pub given: Vec<String>,
    /// What requests have in its place. Without it they lack the field.
    pub instead: Option<String>,
}

impl Kind {
    /// The waivers that `fields` ask for and that can work, by the wire names of their inputs.
    pub fn waivers_of(&self, fields: &IndexMap<String, FieldSettings>) -> IndexMap<String, Waiver> {
        let waiver = |input: &Input| {
            let settings = fields.get(&input.wire)?;
            let is_other = |wire: &&String| self.input(wire).is_some_and(|it| !it.required);
            let given = Vec::from_iter(settings.required_unless.iter().flatten().filter(is_other));
            let is_sent_again =
                matches!(input.source, Source::Secret { .. }) && input.update.is_some();
            let can_be_left_out = input.required
                && input.name.group.is_none()
                && input.form.is_none()
                && matches!(input.shape, Shape::String(_))
                && !is_sent_again
                && !self.collection.parents.contains(&input.wire)
                && self.collection.id_field != input.wire;
            (can_be_left_out && !given.is_empty()).then(|| {
                let given = given.into_iter().cloned().collect();
                (input.wire.clone(), Waiver { given, instead: settings.when_absent.clone() })
            })
        };
        self.inputs.iter().filter_map(waiver).collect()
    }

    /// The inputs that let a spec do without the top-level `input`.
    pub fn waived_by(&self, input: &Input) -> Vec<&Input> {
        let given = self.waivers.get(&input.wire).into_iter().flat_map(|it| &it.given);
        given.filter_map(|wire| self.input(wire)).collect()
    }

    /// Whether a request's struct may have an empty text for the top-level `input`, which is then not sent.
    pub fn may_be_blank(&self, input: &Input) -> bool {
        self.waivers.get(&input.wire).is_some_and(|it| it.instead.is_none())
    }

    /// The path in `status.resource` of the output `wire`, if imports can be ordered by it.
    pub fn order_by(&self, wire: &str) -> Option<String> {
        let output = self.output(wire)?;
        let is_ordered = matches!(output.shape, Shape::String(_) | Shape::Integer(_));
        let is_free = self.filters.iter().all(|it| it.name.keys().next() != Some(NEWEST));
        let name = output.status.as_ref().filter(|_| is_ordered && is_free && self.has_list());
        name.filter(|_| !self.filters.is_empty()).map(ToString::to_string)
    }

    /// The field of the import filter that is no criterion, if it has one: name, meaning and type.
    pub fn newest(&self) -> Option<(Name, String, Shape<Input>)> {
        let doc = format!(
            "Takes the usable match with the latest `{}`. The object keeps it until `import` is edited.",
            self.newest_by.as_ref()?
        );
        Some((Name::parse(NEWEST), doc, Shape::Boolean))
    }
}
