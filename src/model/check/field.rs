//! Finds the settings of a field that have no effect on it.

use serde_json::Value;

use super::Checker;
use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::api::Type;
use crate::stages::config::{FieldSettings, FilterMode};
use crate::stages::model::kind::shape::{Name, Shape};
use crate::stages::model::kind::{Input, Route, Source};
use crate::stages::model::resource::corrections;

impl Checker<'_> {
    /// Reports the settings of one field that have no effect on it.
    pub(super) fn field(&mut self, path: &str, field: &FieldSettings) {
        if field.drop == Some(true) {
            if self.subject.settings.states.field.as_deref() == Some(path) {
                let message = format!("`{path}` tells whether the resource is usable");
                self.report(
                    &["fields", path, "drop"],
                    message,
                    "`status = false` hides it from the status",
                );
            }
            let required = self.subject.writable.get(path).is_some_and(|schema| schema.required);
            if required && path != self.subject.name_field() {
                let help = "if the description is wrong, set `required = false` too";
                self.report(&["fields", path, "drop"], format!("a create needs `{path}`"), help);
            }
            return;
        }
        let input = find(&self.kind.inputs, path);
        let top = self.kind.input(path);
        let mutable = top.is_some_and(|input| input.update.is_some());
        let filtered = self.kind.filters.iter().any(|filter| filter.wire == path);
        let dependency = self.kind.dependencies.iter().any(|d| d.wire == path && !d.filter);
        let secret = input.is_some_and(|input| matches!(input.source, Source::Secret { .. }));
        let (in_spec, changeable) =
            ("the spec does not have it", "it is not a top-level field that can be changed");
        let schema = corrections::find(&self.subject.resource, path);
        let is_list =
            schema.is_some_and(|schema| matches!(schema.ty, Type::List(_) | Type::Map(_)));
        let leaf = schema.map(|schema| schema.leaf());
        let (is_text, is_number) =
            (leaf == Some(&Type::String), matches!(leaf, Some(Type::Integer | Type::Number)));
        let fits_enum = |values: &Vec<Value>| {
            values.iter().all(|v| (is_text && v.is_string()) || (is_number && v.is_number()))
        };
        for (key, is_set, applies, because) in [
            ("minimum", field.minimum.is_some(), is_number, "it is no number"),
            ("maximum", field.maximum.is_some(), is_number, "it is no number"),
            ("min-length", field.min_length.is_some(), is_text, "it is no string"),
            ("max-length", field.max_length.is_some(), is_text, "it is no string"),
            ("pattern", field.pattern.is_some(), is_text, "it is no string"),
            ("normalize", field.normalize.is_some(), is_text, "it is no string"),
            ("max-items", field.max_items.is_some(), is_list, "it is no list"),
            ("send-empty", field.send_empty.is_some(), is_list, "it is no list or map"),
            (
                "enum",
                true,
                field.values.as_ref().is_none_or(fits_enum),
                "the values do not have its type",
            ),
            (
                "enum-needs",
                field.enum_needs.is_some(),
                top.is_some_and(
                    |it| matches!(&it.shape, Shape::Enum(it) if !it.variants.is_empty()),
                ),
                "it is no top-level `enum`, or no value is left",
            ),
            ("required", field.required == Some(true), input.is_some(), in_spec),
            ("default", field.default.is_some(), input.is_some(), in_spec),
            (
                "test-values",
                field.test_values.is_some(),
                input.is_some() || field.output_key.is_some(),
                in_spec,
            ),
            (
                "immutable",
                field.immutable == Some(true),
                top.is_some(),
                "it is no top-level field of the spec",
            ),
            (
                "immutable",
                field.immutable == Some(false),
                mutable,
                "no update takes it, or no reply shows it",
            ),
            ("on-remove", field.on_remove.is_some(), mutable, changeable),
            ("ordered", field.ordered.is_some(), mutable, changeable),
            (
                "server-adds",
                field.server_adds.is_some(),
                top.is_some_and(|it| {
                    it.shape.is_list() && matches!(it.route(), Some(Route::Body(_)))
                }),
                "it is no top-level list that an update takes",
            ),
            (
                "guard",
                field.guard.is_some(),
                dependency || top.is_some_and(|input| self.kind.sourced(input).is_some()),
                "no dependency is bound to it",
            ),
            (
                "mutual",
                field.mutual == Some(true),
                self.kind.mutual.contains(path),
                "it is no reference by ID that a create can do without and an update can add",
            ),
            ("secret-key", field.secret_key.is_some(), secret, "it is not secret"),
            (
                "echo",
                field.echo.is_some(),
                self.subject.echo(path).is_some(),
                "replies have no such text field",
            ),
            (
                "filter",
                field.filter.is_some_and(|mode| mode != FilterMode::None),
                filtered,
                "it is no single value that replies show",
            ),
        ] {
            if is_set && !applies {
                self.report_idle(path, key, because);
            }
        }
        let client = &self.subject.identity.client;
        let needed = field.test_needs.iter().flatten().map(|kind| ("test-needs", kind));
        for (key, kind) in field
            .refers_to
            .iter()
            .filter(|kind| !kind.is_empty())
            .map(|kind| ("refers-to", kind))
            .chain(needed)
            .chain(field.owns.iter().map(|kind| ("owns", kind)))
        {
            if self.directory.resolve(kind, client).is_none() {
                let problem =
                    self.subject.problem(&["fields", path, key], format!("unknown kind `{kind}`"));
                self.problems.push(problem.suggest(kind, self.directory.names(client)));
            }
        }
        for (key, name) in [("rename", &field.rename), ("status-name", &field.status_name)] {
            if let Some(name) =
                name.as_ref().filter(|name| !Name::parse(name).keys().all(naming::is_field))
            {
                let help = "write `lowerCamelCase`, or `group.name` to put it in a group";
                self.report(
                    &["fields", path, key],
                    format!("`{name}` is no valid name for a field"),
                    help,
                );
            }
        }
    }
}

pub(super) fn find<'a>(inputs: &'a [Input], path: &str) -> Option<&'a Input> {
    let get = |inputs: &'a [Input], wire: &str| inputs.iter().find(|input| input.wire == wire);
    FieldPath::new(path).find(inputs, get, |input| Some(input.shape.fields()))
}
