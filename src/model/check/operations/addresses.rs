//! Finds paths and queries that would lead to the wrong resource, or to none.

use super::Checker;
use crate::field_path::FieldPath;
use crate::naming;
use crate::problem::quoted;
use crate::stages::api::{Schema, Type};
use crate::stages::config::Role;
use crate::stages::model::NAME;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Operation, Operations, Send, Source};

impl Checker<'_> {
    /// Whether the operation's path leads to the right resource, and to no other.
    pub(super) fn address(&mut self, role: Role, operation: &Operation, operations: &Operations) {
        let (keys, key) = (["operations", role.key(), "path"], role.key());
        if !self.path(&keys, &operation.path, "id") {
            return;
        }
        let id_field = &self.kind.collection.id_field;
        let is_chosen = self.kind.input(id_field).is_some_and(|it| it.create != Send::Never);
        let mut of_the_read = operations.read.iter().flat_map(Operation::parameters);
        let lost_parent = of_the_read.find(|it| operation.parameters().all(|own| own != *it));
        let (message, help) = match (role, operation.has_id(), operations.is_singleton()) {
            (Role::List, _, true) => (
                "a singleton has no list".to_owned(),
                "the read has no `{id}`; give it one, or say `list = false`",
            ),
            (_, true, true) => (
                format!("a singleton has no ID for the path of its {key}"),
                "the read has no `{id}`; give it one, or take this one out",
            ),
            (Role::Update | Role::Delete, false, true) if let Some(parent) = lost_parent => (
                format!("this {key} would not say which `{{{parent}}}` it is for"),
                "a singleton is known by its parents; put each of the read's into this path",
            ),
            (Role::List, true, _) => ("a list has no `{id}`".to_owned(), "take it out"),
            (Role::Update | Role::Delete, false, false) => (
                format!("this {key} would reach every {}", self.kind.name()),
                "mark where the item's ID goes with `{id}`",
            ),
            (Role::Create, true, _) if !is_chosen => (
                format!("a create has no `{id_field}` to put into this path"),
                "add it to `api.fields.create`, or name another field in `api.id-field`",
            ),
            _ => return,
        };
        self.report(&keys, message, help);
    }

    /// Whether `path` is valid, and has no parameter but `own` and the parents.
    pub(in crate::stages::model::check) fn path(
        &mut self,
        keys: &[&str],
        path: &str,
        own: &str,
    ) -> bool {
        if path.is_empty() || path.contains("//") || !naming::is_path(path) {
            let help = "write segments of letters, digits, `-._~:` and `{parameters}`. Query parameters go in `query`";
            self.report(keys, format!("`{path}` is no valid path"), help);
            return false;
        }
        self.parameters(keys, path, own, "path")
    }

    /// Whether something gives each parameter in the operation's query.
    pub(super) fn query(&mut self, role: Role, operation: &Operation) {
        for (name, value) in &operation.query {
            let keys = ["operations", role.key(), "query", name];
            match naming::field_as_read(value)
                .filter(|_| matches!(role, Role::Update | Role::Delete))
            {
                Some(path) => self.field_as_read(&keys, path),
                None => _ = self.parameters(&keys, value, "id", "query"),
            }
        }
    }

    /// Whether replies have a single value at `path` that a query may show.
    fn field_as_read(&mut self, keys: &[&str], path: &str) {
        let subject = self.subject;
        let found = FieldPath::new(path).find(
            &subject.resource.response,
            |it, name| it.get(name),
            Schema::object,
        );
        let is_fit = |it: &Schema| {
            matches!(it.ty, Type::String | Type::Integer) && !subject.is_secret(path, it)
        };
        if !found.is_some_and(is_fit) {
            let help =
                "name a text or a whole number of a reply that is no secret, as in `{.version}`";
            self.report(keys, format!("no reply has a `{path}` for this query"), help);
        }
    }

    /// Finds one parent under two names, each of which would be a field of the spec.
    pub(super) fn spellings(&mut self, operations: &Operations) {
        let Operations { create, read, list, .. } = operations;
        let collection = &self.kind.collection.path;
        for (role, operation) in [(Role::Create, create), (Role::Read, read), (Role::List, list)] {
            let Some(operation) = operation else { continue };
            let mut pairs = collection.split('/').zip(operation.path.split('/'));
            if let Some((known, other)) = pairs.find(|(known, other)| known != other)
                && naming::is_same_path(known, other)
                && ![known, other].iter().any(|it| it.contains("{id}"))
            {
                let message = format!("`{other}` is `{known}` in the resource's other paths");
                self.report(
                    &["operations", role.key(), "path"],
                    message,
                    "spell a parent in one way",
                );
            }
        }
    }

    /// Whether `text`, which is in the `part` of a request, has no parameter but `own` and the parents.
    pub(super) fn parameters(&mut self, keys: &[&str], text: &str, own: &str, part: &str) -> bool {
        let parents = self.kind.collection.parents.iter().map(String::as_str);
        let is_the_creates = matches!(keys, ["operations", "create", "path" | "query", ..]);
        let name = Some(NAME).filter(|_| is_the_creates && self.kind.is_named_in_address());
        let known: Vec<_> = parents.chain([own]).chain(name).collect();
        let is_always_sent = |wire: &str| {
            let input = self.kind.input(wire).filter(|it| it.required && it.create != Send::Never);
            let is_secret = |it: &Input| matches!(it.source, Source::Secret { .. });
            input.is_some_and(|it| matches!(it.shape, Shape::String(_)) && !is_secret(it))
        };
        let is_a_field = |name: &str| {
            keys == ["operations", "create", "path"]
                && name.strip_prefix('.').is_some_and(is_always_sent)
        };
        let Some(unknown) =
            naming::parameters(text).find(|it| !known.contains(it) && !is_a_field(it))
        else {
            return true;
        };
        let help = format!(
            "this {part} can have {}",
            quoted(known.iter().map(|it| format!("{{{it}}}")), "and")
        );
        self.report(keys, format!("nothing gives the `{{{unknown}}}` in this {part}"), &help);
        false
    }
}
