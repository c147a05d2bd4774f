//! Finds fields that are given a role which they cannot have, or two that exclude each other.

use std::collections::{BTreeMap, BTreeSet};

use crate::stages::api::Type;
use crate::stages::config::KindSettings;
use crate::stages::model::check::Checker;
use crate::stages::model::is_secret_key;
use crate::stages::model::kind::Input;
use crate::stages::model::kind::shape::Shape;

impl Checker<'_> {
    pub(super) fn roles(&mut self, settings: &KindSettings) {
        self.id(settings);
        self.state();
        self.secret_keys(settings);
        self.alternatives();
    }

    fn id(&mut self, settings: &KindSettings) {
        let wire = &self.kind.collection.id_field;
        if self.kind.output(wire).is_some_and(|id| id.output_key.is_some()) {
            let message = format!("`{wire}` is the ID, which `status.id` shows");
            self.report(&["fields", wire, "output-key"], message, "it cannot be kept secret");
        }
        let is_in_path = self.kind.collection.operations().create.is_some_and(|it| it.has_id());
        let is_given = |input: &Input| input.wire == *wire;
        if is_in_path
            && settings.fields.contains_key(wire)
            && !self.kind.builtin.has("create")
            && !self.kind.inputs.iter().chain(&self.kind.withheld).any(is_given)
        {
            let message = format!("a create needs `{wire}` for its path");
            self.report(&["fields", wire], message, "keep it in the spec");
        }
        let is_single =
            |ty: &Type| matches!(ty, Type::String | Type::Integer | Type::Number | Type::Any);
        let resource = &self.subject.resource;
        let mut schemas =
            resource.response.get(wire).into_iter().chain(self.subject.writable.get(wire));
        let keys = match settings.fields.get(wire) {
            Some(field) if field.ty.is_some() => vec!["fields", wire.as_str(), "type"],
            _ if settings.api.id_field.is_some() => vec!["api", "id-field"],
            _ => return,
        };
        if !self.kind.is_singleton() && schemas.any(|schema| !is_single(&schema.ty)) {
            self.report(&keys, format!("`{wire}` cannot be the ID"), "an ID is a text or a number");
        }
    }

    fn state(&mut self) {
        let subject = self.subject;
        let is_hidden = |wire: &&String| {
            subject.user.fields.get(*wire).is_some_and(|it| it.secret == Some(true))
        };
        let hidden = subject.settings.states.field.as_ref().filter(is_hidden);
        let Some(wire) = self.kind.states.as_ref().map(|states| &states.field).or(hidden) else {
            return;
        };
        if !self.subject.resource.response.contains_key(wire) {
            return;
        }
        let why = match self.kind.output(wire) {
            _ if *wire == self.kind.collection.id_field => "it is the ID",
            Some(output) if output.output_key.is_none() => match &output.shape {
                Shape::String(limits) if limits.format.is_none() => return,
                _ => "it is no plain text",
            },
            _ => "it is secret",
        };
        let message = format!("`{wire}` cannot hold the state: {why}");
        self.report(
            &["states"],
            message,
            "name another field in `states.field`, or `\"\"` for none",
        );
    }

    fn secret_keys(&mut self, settings: &KindSettings) {
        let mut holders = BTreeMap::new();
        for (path, field) in &self.subject.settings.fields {
            let key = field.output_key.as_ref().filter(|key| !key.is_empty());
            if let Some(other) = key.and_then(|key| holders.insert(key, path)) {
                let message = format!("`{other}` and `{path}` have the same `output-key`");
                self.report(&["fields", path, "output-key"], message, "give each its own");
            }
        }
        for (path, field) in &settings.fields {
            let kept = field.output_key.as_ref().filter(|key| !key.is_empty());
            for (setting, key) in [("output-key", kept), ("secret-key", field.secret_key.as_ref())]
            {
                if let Some(key) = key.filter(|key| !is_secret_key(key)) {
                    let message = format!("`{key}` is no valid key of a Secret");
                    self.report(
                        &["fields", path, setting],
                        message,
                        "use letters, digits and `-._`",
                    );
                }
            }
        }
    }

    /// A spec has each field that is required or has a default.
    fn alternatives(&mut self) {
        let kind = self.kind;
        let is_given = |input: &Input| input.required || input.default.is_some();
        for group in &kind.exactly_one_of {
            let inputs = group.iter().filter_map(|wire| kind.input(wire));
            let given = inputs.filter(|input| is_given(input));
            if given.count() > 1 || BTreeSet::from_iter(group).len() < group.len() {
                let message = format!("no spec can have exactly one of {}", group.join(" and "));
                let help = "list each once, and let at most one be required or have a default";
                self.report(&["exactly-one-of"], message, help);
            }
        }
        let is_barred = |wire: &String| {
            let rivals = kind.exactly_one_of.iter().filter(|group| group.contains(wire)).flatten();
            rivals.filter(|it| *it != wire).filter_map(|it| kind.input(it)).any(is_given)
        };
        if !kind.one_of.is_empty() && kind.one_of.iter().all(is_barred) {
            let message = format!("no spec can have {}", kind.one_of.join(" or "));
            let help = "`exactly-one-of` has it beside a field that is required or has a default";
            self.report(&["require-one-of"], message, help);
        }
    }
}
