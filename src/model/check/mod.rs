//! Finds settings that are wrong, or that nothing uses.

mod irregular;
mod validity;

use std::collections::BTreeMap;

use serde_json::Value;

use super::correct;
use super::directory::Directory;
use super::kind::{Input, Kind, Output, Source};
use super::shape::{Name, Shape};
use super::subject::Subject;
use crate::api::Type;
use crate::config::{FieldSettings, FilterMode, KindSettings};
use crate::naming;
use crate::problem::Problem;

/// Every problem with the settings that were written for this one kind.
pub fn kind(subject: &Subject<'_>, directory: &Directory<'_>, kind: &Kind) -> Vec<Problem> {
    let mut checker = Checker { subject, directory, kind, problems: Vec::new() };
    checker.settings(subject.user);
    checker.validity(subject.user);
    checker.irregular(subject.user);
    checker.values(&kind.inputs, "");
    checker.names();
    checker.problems
}

struct Checker<'a> {
    subject: &'a Subject<'a>,
    directory: &'a Directory<'a>,
    kind: &'a Kind,
    problems: Vec<Problem>,
}

impl Checker<'_> {
    fn report(&mut self, keys: &[&str], message: String, help: &str) {
        self.problems.push(self.subject.problem(keys, message).help(help));
    }

    fn settings(&mut self, settings: &KindSettings) {
        let kind = self.kind;
        let known = correct::paths(&self.subject.resource);
        for (path, field) in &settings.fields {
            if known.contains(path) || self.subject.is_parent(path) {
                self.field(path, field);
            } else if !self.was_corrected_away(path, field) {
                let problem = self
                    .subject
                    .problem(&["fields", path], format!("{} has no field `{path}`", kind.name()));
                self.problems.push(problem.suggest(path, &known));
            }
        }
        let tags = kind.tags_step().map(|input| &input.wire);
        let writable: Vec<_> = self.subject.writable.keys().chain(tags).collect();
        for (keys, listed) in [
            (&["require-one-of"][..], &settings.require_one_of),
            (&["adoption-key"], &settings.adoption_key),
            (&["test", "unique"], &settings.test.unique),
            (&["test", "always"], &settings.test.always),
            (&["test", "as-dependency"], &settings.test.as_dependency),
        ] {
            for wire in listed.iter().flatten() {
                self.among(&[keys, &[wire]].concat(), wire, &writable, "a create takes");
            }
        }
        let shown: Vec<_> = known.iter().filter(|path| kind.status_path(path).is_some()).collect();
        for (index, column) in settings.columns.iter().flatten().enumerate() {
            self.among(&["columns", &index.to_string()], &column.field, &shown, "the status shows");
        }
        self.states(settings);
        self.paths(settings);
        if let Some(plural) =
            settings.plural.as_ref().filter(|plural| !super::package::is_label(plural))
        {
            self.report(
                &["plural"],
                format!("`{plural}` is no valid plural"),
                "use lower-case letters and digits",
            );
        }
    }

    /// Whether `remove` or `wire-name` took the field away. The catalog may have done so already.
    fn was_corrected_away(&self, path: &str, field: &FieldSettings) -> bool {
        let listed =
            self.subject.entry.is_some_and(|entry| entry.settings.fields.contains_key(path));
        (field.remove.is_some() || field.wire_name.is_some())
            && (listed || self.subject.described.iter().any(|known| known == path))
    }

    fn among(&mut self, keys: &[&str], wire: &String, known: &[&String], what: &str) {
        if !known.contains(&wire) {
            let problem = self.subject.problem(keys, format!("`{wire}` is no field that {what}"));
            self.problems.push(problem.suggest(wire, known));
        }
    }

    fn states(&mut self, settings: &KindSettings) {
        let is_text = |output: &&Output| matches!(output.shape, Shape::String(_));
        let texts: Vec<_> = self.kind.outputs.iter().filter(is_text).map(|o| &o.wire).collect();
        match (&self.kind.states, settings.states.field.as_ref()) {
            (Some(states), _) if states.ready.is_empty() => {
                self.report(
                    &["states"],
                    "no state counts as ready".to_owned(),
                    "list at least one in `ready`",
                );
            }
            (None, Some(field)) if !field.is_empty() => {
                self.among(&["states", "field"], field, &texts, "replies have as text")
            }
            (None, None) if settings.states != Default::default() => {
                self.report(
                    &["states"],
                    "these states are not used".to_owned(),
                    "name the reply's field in `field`",
                );
            }
            _ => {}
        }
    }

    fn paths(&mut self, settings: &KindSettings) {
        let (api, collection) = (&settings.api, &self.kind.collection);
        if api.item_path.is_some() && !collection.item_path.contains("{id}") {
            self.report(
                &["api", "item-path"],
                "this path has no `{id}`".to_owned(),
                "mark where the item's ID goes",
            );
        }
        for parent in &collection.parents {
            let is_value = |input: &Input| {
                let is_meant =
                    self.subject.is_inferred() || self.subject.field(parent).refers_to.is_some();
                is_meant
                    && input.name.group.is_none()
                    && matches!(input.shape, Shape::String(_))
                    && input.source == Source::Literal
            };
            if !self
                .kind
                .input(parent)
                .is_some_and(|input| input.reference().is_some() || is_value(input))
            {
                let message = format!(
                    "no known kind gives the `{{{parent}}}` in the path of {}",
                    self.kind.name()
                );
                self.report(
                    &[],
                    message,
                    &format!("add the parent's kind, then the dependency `<Kind>={parent}`"),
                );
            }
        }
    }

    /// Reports the settings of one field that have no effect on it.
    fn field(&mut self, path: &str, field: &FieldSettings) {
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
        let schema = correct::find(&self.subject.resource, path);
        let is_list =
            schema.is_some_and(|schema| matches!(schema.ty, Type::List(_) | Type::Map(_)));
        let leaf = schema
            .map(|schema| if let Type::List(item) = &schema.ty { &item.ty } else { &schema.ty });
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
            ("required", field.required == Some(true), input.is_some(), in_spec),
            ("default", field.default.is_some(), input.is_some(), in_spec),
            ("test-values", field.test_values.is_some(), input.is_some(), in_spec),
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
            ("guard", field.guard.is_some(), dependency, "no dependency is bound to it"),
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
                self.report(
                    &["fields", path, key],
                    format!("`{key}` has no effect on `{path}`"),
                    because,
                );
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

    /// Reports fields that end up with one name.
    fn names(&mut self) {
        let kind = self.kind;
        let mut objects =
            vec![kind.filters.iter().map(|f| (f.wire.clone(), &f.name)).collect::<Vec<_>>()];
        let mut inputs = vec![(String::new(), kind.inputs.as_slice())];
        while let Some((prefix, fields)) = inputs.pop() {
            objects.push(fields.iter().map(|f| (format!("{prefix}{}", f.wire), &f.name)).collect());
            inputs
                .extend(fields.iter().map(|f| (format!("{prefix}{}.", f.wire), f.shape.fields())));
        }
        let mut outputs = vec![(String::new(), kind.outputs.as_slice())];
        while let Some((prefix, fields)) = outputs.pop() {
            let shown = fields
                .iter()
                .filter_map(|f| Some((format!("{prefix}{}", f.wire), f.status.as_ref()?)));
            let echoes = kind
                .echoes
                .iter()
                .filter(|_| prefix.is_empty())
                .map(|e| (e.wire.clone(), &e.status));
            objects.push(shown.chain(echoes).collect());
            outputs
                .extend(fields.iter().map(|f| (format!("{prefix}{}.", f.wire), f.shape.fields())));
        }
        let mut clashes = BTreeMap::new();
        for named in &objects {
            for (index, (path, name)) in named.iter().enumerate() {
                if let Some((other, _)) =
                    named[..index].iter().find(|(_, other)| clash(name, other))
                {
                    clashes.insert((other.clone(), path.clone()), *name);
                }
            }
        }
        for ((first, second), name) in clashes {
            let renamed =
                if self.subject.user.fields.contains_key(&first) { &first } else { &second };
            let message = format!("`{first}` and `{second}` would both be called `{name}`");
            self.report(
                &["fields", renamed],
                message,
                "give one of them another name with `rename`",
            );
        }
    }
}

/// Names clash in Rust, where `fooID` and `fooId` are one.
fn clash(a: &Name, b: &Name) -> bool {
    a.keys()
        .zip(b.keys())
        .all(|(a, b)| a.eq_ignore_ascii_case(b) && naming::snake(a) == naming::snake(b))
}

fn find<'a>(inputs: &'a [Input], path: &str) -> Option<&'a Input> {
    inputs.iter().find(|input| input.wire == path).or_else(|| {
        let (outer, rest) = path.split_once('.')?;
        find(inputs.iter().find(|input| input.wire == outer)?.shape.fields(), rest)
    })
}
