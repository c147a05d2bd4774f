//! Finds mistakes in the settings for fields and kinds that are not plain REST.

use super::Checker;
use super::field::find;
use crate::stages::config::{FieldSettings, Form, Items, KindSettings, Layout};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Output, Route, Source};
use crate::stages::model::lower::types;

impl Checker<'_> {
    pub(super) fn irregular(&mut self, settings: &KindSettings) {
        let kind = self.kind;
        let inputs: Vec<_> = kind.inputs.iter().map(|input| &input.wire).collect();
        let replied: Vec<_> = kind.outputs.iter().map(|output| &output.wire).collect();
        for wire in settings.exactly_one_of.iter().flatten().flatten() {
            self.among(&["exactly-one-of"], wire, &inputs, "the spec has");
        }
        if let Some(wire) = &settings.name_field {
            self.among(&["name-field"], wire, &inputs, "the spec has");
        }
        for wire in settings
            .api
            .update_repeats
            .iter()
            .flatten()
            .filter(|wire| self.subject.echo(wire).is_none())
            .filter(|wire| kind.collection.quirks.update_resends.iter().all(|(it, _)| it != *wire))
        {
            self.among(&["api", "update-repeats"], wire, &replied, "replies have");
        }
        if let Some(wire) = &settings.api.adoptable_by {
            let key: Vec<_> = kind.adoption_key.iter().map(|(wire, _)| wire).collect();
            self.among(&["api", "adoptable-by"], wire, &key, "the adoption key has");
        }
        let lenders =
            kind.dependencies.iter().filter(|d| d.lends_credentials && d.required).count();
        if lenders != usize::from(kind.layout == Layout::Bare) {
            let help = "`layout = \"bare\"` needs one required reference with `lends-credentials`, and no other layout has one";
            self.report(&["layout"], "it is not clear whose credentials to use".to_owned(), help);
        }
        if kind.layout == Layout::NoId && !kind.builtin.has("id_in_status") {
            let help =
                "only a kind whose `builtin.rs` works the ID out from the status can do without it";
            self.report(&["layout"], "the ID would be forgotten".to_owned(), help);
        }
        let id = &kind.collection.id_field;
        let is_hidden = settings.fields.get(id).is_some_and(|it| it.secret == Some(true));
        if is_hidden && !self.subject.edition().is_first() {
            let message = format!("`{id}` is the ID, which is in every path and in the status");
            let help = "name another field in `api.id-field`, or accept that with `secret = false`";
            self.report(&["fields", id, "secret"], message, help);
        }
        for (path, field) in settings.fields.iter().filter(|(_, field)| field.drop != Some(true)) {
            self.irregular_field(path, field);
        }
    }

    fn irregular_field(&mut self, path: &str, field: &FieldSettings) {
        let kind = self.kind;
        let (top, input) = (kind.input(path), find(&kind.inputs, path));
        let sent = top.or(kind.withheld.iter().find(|input| input.wire == path));
        let route = top.and_then(Input::route);
        let is_text_map = |input: &Input| matches!(&input.shape, Shape::Map(value) if matches!(**value, Shape::String(_)));
        let fits_form = |input: &Input| match field.form {
            Some(Form::NameValue | Form::KeyValue) => is_text_map(input),
            Some(Form::OneItem) => matches!(input.shape, Shape::Object(_)) && !input.required,
            Some(Form::IdNumbers) => input.reference().is_some(),
            Some(Form::IdObjects) | None => input.shape.is_list(),
        };
        let switch = field.items.as_ref().and_then(|items| items.keep_others_if.as_ref());
        let is_switch = |input: &Input| {
            let is_optional = matches!(input.shape, Shape::Boolean) && !input.required;
            (is_optional || input.shape.is_list()) && input.name.group.is_none()
        };
        let is_reference = input.and_then(Input::reference).is_some();
        let output = Output::along(&kind.outputs, path).and_then(|mut way| way.pop());
        let is_output = output.is_some_and(|output| matches!(output.shape, Shape::String(_)));
        let unbound = "no dependency is bound to it";
        for (key, is_set, applies, because) in [
            (
                "form",
                field.form.is_some(),
                input.is_some_and(fits_form),
                "pairs need a map of strings, `one-item` an optional object, `id-objects` a list, and `id-numbers` a reference",
            ),
            (
                "flatten",
                field.flatten.is_some(),
                sent.is_some_and(|it| matches!(it.shape, Shape::Map(_))),
                "it is no top-level map",
            ),
            (
                "items",
                field.items.is_some(),
                matches!(route, Some(Route::Items(_))),
                "it is no top-level list or map that replies show",
            ),
            (
                "items",
                switch.is_some(),
                switch.is_some_and(|it| kind.input(it).map_or(it == Items::ALWAYS, is_switch)),
                "`keep-others-if` names no optional boolean or list of the spec, and is not `always`",
            ),
            (
                "update-name",
                field.update_name.is_some(),
                matches!(route, Some(Route::Body(_))),
                "no update takes a field of that name",
            ),
            (
                "on-change",
                field.on_change.is_some(),
                top.is_some(),
                "it is no top-level field of the spec",
            ),
            ("spec", field.spec.is_some(), sent.is_some(), "it is no top-level field of a request"),
            (
                "output-key",
                field.output_key.as_ref().is_some_and(|key| !key.is_empty()),
                is_output,
                "it is no text that replies have outside a list",
            ),
            (
                "output-key",
                field.output_key.as_ref().is_some_and(|key| !key.is_empty()),
                !input
                    .is_some_and(|it| it.source == Source::Literal && field.secret == Some(false)),
                "`secret = false` keeps it in the spec, as it is",
            ),
            (
                "normalize",
                field.normalize.is_some(),
                path != kind.collection.id_field || kind.collection.operations().read.is_some(),
                "with no read, a resource is found by its ID as that was sent",
            ),
            (
                "status-default",
                field.status_default.is_some(),
                kind.output(path).zip(field.status_default.as_ref()).is_some_and(
                    |(output, value)| {
                        output.shape.is_scalar() && types::admits(&output.shape, value)
                    },
                ),
                "it is no top-level single value of that type that replies have",
            ),
            ("guard-suffix", field.guard_suffix.is_some(), is_reference, unbound),
            ("refers-by", field.refers_by.is_some(), is_reference, unbound),
            ("refreshes", field.refreshes.is_some(), is_reference, unbound),
            ("owns", field.owns.is_some(), is_reference, unbound),
            ("test-object", field.test_object.is_some(), is_reference, unbound),
        ] {
            if is_set && !applies {
                self.report_idle(path, key, because);
            }
        }
        if let Some(suffix) =
            field.guard_suffix.as_ref().filter(|it| !super::whole_crate::is_label(it))
        {
            let message = format!("`{suffix}` cannot end a finalizer's name");
            self.report(
                &["fields", path, "guard-suffix"],
                message,
                "use lower-case letters, digits and dashes",
            );
        }
    }
}
