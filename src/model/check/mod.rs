//! Finds settings that are wrong, or that nothing uses.

mod actions;
pub mod builtin;
mod changes;
mod clashes;
mod client_crate;
mod export;
mod field;
mod irregular;
pub mod manifests;
mod operations;
mod own_status;
mod quirks;
mod renamed;
mod validity;
mod waivers;
pub mod whole_crate;

use super::kind::shape::Shape;
use super::kind::{Input, Kind, Output, Source};
use super::lookup::directory::Directory;
use super::resource::{Subject, corrections};
use crate::problem::Problem;
use crate::stages::config::{FieldSettings, KindSettings};

const DECLARE: &str = "to declare a new one, give it a `type` under `fields`";

/// Every problem with the settings that were written for this one kind.
pub fn kind(subject: &Subject<'_>, directory: &Directory<'_>, kind: &Kind) -> Vec<Problem> {
    let mut checker = Checker { subject, directory, kind, problems: Vec::new() };
    checker.settings(subject.user);
    checker.validity(subject.user);
    checker.client_crate(subject.user);
    checker.own_status(subject.user);
    checker.export(&subject.user.export);
    checker.irregular(subject.user);
    checker.changes(subject.user);
    checker.actions(subject.user);
    checker.operations(subject.user);
    checker.quirks(&subject.user.api);
    checker.values(&kind.inputs, "");
    checker.waivers(subject.user);
    checker.names();
    checker.renamed(subject.user);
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

    /// Reports that the setting `key` of the field at `path` does nothing.
    fn report_idle(&mut self, path: &str, key: &str, because: &str) {
        self.report(&["fields", path, key], format!("`{key}` has no effect on `{path}`"), because);
    }

    fn settings(&mut self, settings: &KindSettings) {
        let kind = self.kind;
        let known = corrections::paths(&self.subject.resource);
        for (path, field) in &settings.fields {
            if known.contains(path) || self.subject.is_parent(path) {
                self.field(path, field);
            } else if kind.custom && field.drop == Some(true) {
                // It keeps an example's field from being declared.
            } else if !self.was_corrected_away(path, field) {
                let problem = self
                    .subject
                    .problem(&["fields", path], format!("{} has no field `{path}`", kind.name()));
                self.problems.push(match (settings.is_custom(), &field.ty) {
                    (true, None) => problem.suggest(path, &known).further(DECLARE),
                    (true, Some(_)) if field.add.as_ref().is_some_and(Vec::is_empty) => {
                        problem.help("`add` lists no part that has it")
                    }
                    (true, Some(_)) => problem.help(
                        "declare the field that holds it as an `object`, or a `list of object`",
                    ),
                    (false, _) => problem.suggest(path, &known),
                });
            }
        }
        let tags = kind.tags_step().map(|input| &input.wire);
        let writable: Vec<_> = self.subject.writable.keys().chain(tags).collect();
        for (keys, listed) in [
            (&["require-one-of"][..], &settings.require_one_of),
            (&["adoption-key"], &settings.adoption_key),
            (&["test", "unique"], &settings.test.unique),
            (&["test", "always"], &settings.test.always),
            (&["test", "only"], &settings.test.only),
            (&["test", "as-dependency"], &settings.test.as_dependency),
        ] {
            for wire in listed.iter().flatten() {
                self.among(&[keys, &[wire]].concat(), wire, &writable, "a create takes");
            }
        }
        self.states(settings);
        self.paths(settings);
        if let Some(plural) = settings
            .plural
            .as_ref()
            .filter(|it| !whole_crate::is_label(it) || *it == "kustomization")
        {
            self.report(
                &["plural"],
                format!("`{plural}` is no valid plural"),
                "use lower-case letters and digits, but not `kustomization`, which names another file",
            );
        }
    }

    /// Whether `remove` or `wire-name` took the field away. The catalog may have done so already.
    fn was_corrected_away(&self, path: &str, field: &FieldSettings) -> bool {
        let listed = self
            .subject
            .entry
            .as_deref()
            .is_some_and(|entry| entry.settings.fields.contains_key(path));
        (field.remove.is_some() || field.wire_name.is_some())
            && (listed || self.subject.described.iter().any(|known| known == path))
    }

    fn among(&mut self, keys: &[&str], wire: &String, known: &[&String], what: &str) {
        if !known.contains(&wire) {
            let problem = self.subject.problem(keys, format!("`{wire}` is no field that {what}"));
            let problem = problem.suggest(wire, known);
            let is_undeclared =
                self.kind.custom && corrections::find(&self.subject.resource, wire).is_none();
            self.problems.push(if is_undeclared { problem.further(DECLARE) } else { problem });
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
                let is_meant = self.subject.is_inferred()
                    || self.kind.custom
                    || self.subject.field(parent).refers_to.is_some();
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
}
