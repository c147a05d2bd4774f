//! What a plan says of each object. Its JSON form is public.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use serde_json::Value;

use super::manifests::Manifest;
use crate::adapter::Controller;
use crate::cloud::HandedOut;
use crate::cluster::{Key, Record};
use crate::error::{Error, Problem};
use crate::field::FieldChange;
use crate::pass::{Findings, MADE_UP_ID};
use crate::preview::Withheld;

#[derive(Debug, Serialize)]
pub(crate) struct Plan {
    pub objects: Vec<Forecast>,
    /// How many objects each action has.
    pub summary: BTreeMap<Action, usize>,
    pub warnings: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Forecast {
    pub kind: String,
    pub name: String,
    pub action: Action,
    /// The resource that the object has, or would take.
    pub id: Option<String>,
    /// Whether it would take that resource over.
    pub adopts: bool,
    /// For a create, the spec's fields.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub resource: Value,
    pub changes: Vec<FieldChange>,
    /// The differences that no update can mend.
    pub mismatches: Vec<FieldChange>,
    pub requests: Vec<Withheld>,
    pub notes: Vec<String>,
    /// The paths in the manifest that the API server refuses.
    #[serde(skip)]
    pub invalid: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Action {
    Create,
    Change,
    /// Nothing would be sent.
    Leave,
    /// The API server or the controller would not take it.
    Refuse,
    /// It waits for something or a call has failed, so what follows is not known.
    Unknown,
    /// It is not for these controllers.
    Skip,
}

impl Plan {
    pub(super) fn new(objects: Vec<Forecast>, warnings: BTreeSet<String>) -> Self {
        use Action::*;
        let count = |action| {
            (
                action,
                objects.iter().filter(|it| it.action == action).count(),
            )
        };
        Self {
            summary: [Create, Change, Leave, Refuse, Unknown, Skip]
                .map(count)
                .into(),
            objects,
            warnings,
        }
    }

    /// 0 for no change, 1 for changes, and 2 if applying would not work or cannot be foreseen.
    pub fn exit_status(&self) -> u8 {
        let status = |forecast: &Forecast| match forecast.action {
            Action::Leave | Action::Skip => 0,
            Action::Create | Action::Change => 1,
            Action::Refuse | Action::Unknown => 2,
        };
        self.objects.iter().map(status).max().unwrap_or_default()
    }
}

impl Forecast {
    /// That of a manifest for which no pass has run.
    pub(super) fn of(manifest: &Manifest) -> Self {
        Self::skipping(&manifest.kind, &manifest.name)
    }

    /// That of an object which another controller serves.
    pub(super) fn elsewhere(key: &Key) -> Self {
        let mut forecast = Self::skipping(key.kind.kind, &key.name);
        forecast
            .notes
            .push("Another controller serves it".to_owned());
        forecast
    }

    /// What a pass has found, which has taken the object from `before` to `after`.
    pub(super) fn of_pass(
        key: &Key,
        controller: &Controller,
        [before, after]: [&Record; 2],
        findings: Findings,
    ) -> Self {
        let mut spec = controller.spec(after).unwrap_or_default();
        let (had, id) = (controller.id_in(before), controller.id_in(after));
        let is_compared = findings.foresight.as_ref().is_some_and(|it| it.is_whole());
        let found = findings.foresight.unwrap_or_default();
        let is_refusal = |problem: &Error| {
            let is_taken = id.is_none() && matches!(problem.0, Problem::Failed(_));
            is_taken || matches!(problem.0, Problem::Invalid(_) | Problem::Unrecoverable(_))
        };
        let action = if findings.problems.iter().any(is_refusal) {
            Action::Refuse
        } else if found.creates {
            Action::Create
        } else if !found.mismatches.is_empty() {
            Action::Refuse
        } else if !found.requests.is_empty() {
            Action::Change
        } else if is_compared {
            Action::Leave
        } else {
            Action::Unknown
        };
        let problems = findings.problems.iter();
        let told = problems.filter(|it| !matches!(it.0, Problem::Drifted(_) | Problem::Paused(_)));
        let mut notes = Vec::from_iter(told.map(Error::to_string));
        notes.dedup();
        let mut resource = Value::Null;
        if found.creates {
            notes.extend(
                had.as_ref()
                    .map(|id| format!("Its resource {id} has been deleted")),
            );
            resource = spec["resource"].take();
            HandedOut::default().hide_in_json(&mut resource);
        }
        Self {
            action,
            adopts: had.is_none() && id.is_some() && spec["managementPolicy"] != "unmanaged",
            id,
            resource,
            changes: found.changes,
            mismatches: found.mismatches,
            requests: found.requests,
            notes,
            ..Self::skipping(key.kind.kind, &key.name)
        }
    }

    pub(super) fn refuse(&mut self, message: String, fields: Vec<String>) {
        (self.action, self.invalid) = (Action::Refuse, fields);
        self.notes.push(message);
    }

    /// An annotation keeps anything from being sent. The differences still show.
    pub(super) fn hold(&mut self, cause: String) {
        let is_paused = self.action == Action::Unknown && self.notes.is_empty();
        if is_paused || matches!(self.action, Action::Create | Action::Change) {
            self.action = Action::Leave;
        }
        self.requests.clear();
        self.notes.push(cause);
    }

    /// Replaces each ID that was made up by what it stands for.
    pub(super) fn explain(&mut self, meanings: &HashMap<String, String>) {
        for change in self.changes.iter_mut().chain(&mut self.mismatches) {
            explain_value(&mut change.new, meanings);
        }
        for request in &mut self.requests {
            explain_text(&mut request.path, meanings);
            explain_value(&mut request.headers, meanings);
            explain_value(&mut request.body, meanings);
        }
        self.notes
            .iter_mut()
            .for_each(|note| explain_text(note, meanings));
    }

    fn skipping(kind: &str, name: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            name: name.to_owned(),
            action: Action::Skip,
            id: None,
            adopts: false,
            resource: Value::Null,
            changes: Vec::new(),
            mismatches: Vec::new(),
            requests: Vec::new(),
            notes: Vec::new(),
            invalid: Vec::new(),
        }
    }
}

fn explain_value(value: &mut Value, meanings: &HashMap<String, String>) {
    match value {
        Value::String(text) => explain_text(text, meanings),
        Value::Number(number) => {
            if let Some(meaning) = meanings.get(&number.to_string()) {
                *value = meaning.as_str().into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| explain_value(it, meanings)),
        Value::Object(fields) => fields
            .values_mut()
            .for_each(|it| explain_value(it, meanings)),
        Value::Null | Value::Bool(_) => {}
    }
}

fn explain_text(text: &mut String, meanings: &HashMap<String, String>) {
    let numbers = text.split(|letter: char| !letter.is_ascii_digit());
    let made_up = numbers.filter(|it| it.starts_with(MADE_UP_ID));
    for (id, meaning) in Vec::from_iter(made_up.filter_map(|it| meanings.get_key_value(it))) {
        *text = text.replace(id, meaning);
    }
}
