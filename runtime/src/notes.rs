//! What a kind's own code keeps in an object's status.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::kind::{KindName, Note};
use crate::object::{Condition, ConditionStatus};

/// The API server's limits on a condition, in bytes.
const LONGEST_REASON: usize = 1024;
pub(crate) const LONGEST_MESSAGE: usize = 32768;

/// Fields and conditions that outlast a pass. What any hook sets is written with the rest of the
/// status, even if the hook then fails, and only if the kind declares it.
#[derive(Debug, Default)]
pub struct Notes(Mutex<Draft>);

#[derive(Debug, Default)]
struct Draft {
    stored: Noted,
    edits: Vec<Edit>,
}

/// One change to the notes. Null and `None` remove.
#[derive(Debug, Clone)]
pub(crate) enum Edit {
    Field(String, Value),
    Condition(String, Option<(ConditionStatus, String, String)>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Noted {
    pub fields: BTreeMap<String, Value>,
    /// Status, reason and message, by type.
    pub conditions: BTreeMap<String, (ConditionStatus, String, String)>,
}

impl Notes {
    pub(crate) fn new(stored: Noted) -> Self {
        let edits = Vec::new();
        Self(Mutex::new(Draft { stored, edits }))
    }

    pub(crate) fn noted(&self) -> Noted {
        let draft = self.0.lock();
        draft.edits.iter().fold(draft.stored.clone(), Noted::with)
    }

    /// The notes without the edits that `kind` has no place for, and an error that names those.
    pub(crate) fn declared(
        &self,
        kind: KindName,
        fields: &[&str],
        conditions: &[&str],
    ) -> (Noted, Result<()>) {
        let draft = self.0.lock();
        let (mut noted, mut faults) = (draft.stored.clone(), Vec::new());
        for edit in &draft.edits {
            match edit.fault(kind.kind, fields, conditions) {
                Some(fault) => faults.push(fault),
                None => noted = noted.with(edit),
            }
        }
        if faults.is_empty() {
            return (noted, Ok(()));
        }
        (noted, Err(Error::transient(faults.join("\n"))))
    }

    /// The last edit of each field and condition.
    pub(crate) fn edits(&self) -> Vec<Edit> {
        self.0.lock().edits.clone()
    }

    pub(crate) fn edit(&self, edit: Edit) {
        let edits = &mut self.0.lock().edits;
        edits.retain(|earlier| !earlier.is_undone_by(&edit));
        edits.push(edit);
    }

    /// Forgets everything.
    pub(crate) fn reset(&self) {
        *self.0.lock() = Draft::default();
    }

    /// The value of `note`, if it has one of its type.
    pub fn get<T: DeserializeOwned>(&self, note: Note<T>) -> Option<T> {
        serde_json::from_value::<Option<T>>(self.field(note.name)).ok()?
    }

    /// Gives `note` a value.
    pub fn set<T: Serialize>(&self, note: Note<T>, value: T) {
        // The types that `orc.toml` can declare all have a JSON form.
        self.set_field(note.name, serde_json::to_value(value).unwrap_or_default());
    }

    /// Takes `note` out of the status.
    pub fn clear<T>(&self, note: Note<T>) {
        self.set_field(note.name, Value::Null);
    }

    /// A field of [`Kind::NOTES`](crate::Kind::NOTES), or null.
    pub fn field(&self, name: &str) -> Value {
        self.noted().fields.remove(name).unwrap_or_default()
    }

    /// Sets a field of [`Kind::NOTES`](crate::Kind::NOTES). Null removes it.
    pub fn set_field(&self, name: &str, value: impl Into<Value>) {
        self.edit(Edit::Field(name.to_owned(), value.into()));
    }

    /// Whether a condition of [`Actuator::CONDITIONS`](crate::Actuator::CONDITIONS) holds.
    pub fn condition(&self, type_: &str) -> Option<ConditionStatus> {
        Some(self.noted().conditions.get(type_)?.0)
    }

    /// The reason and the message of that condition.
    pub fn explanation(&self, type_: &str) -> Option<(String, String)> {
        let (_, reason, message) = self.noted().conditions.remove(type_)?;
        Some((reason, message))
    }

    /// Sets a condition of [`Actuator::CONDITIONS`](crate::Actuator::CONDITIONS).
    pub fn set_condition(&self, type_: &str, status: ConditionStatus, reason: &str, message: &str) {
        let message = &message[..message.floor_char_boundary(LONGEST_MESSAGE)];
        let condition = (status, reason.to_owned(), message.to_owned());
        self.edit(Edit::Condition(type_.to_owned(), Some(condition)));
    }

    /// Takes such a condition out of the status.
    pub fn clear_condition(&self, type_: &str) {
        self.edit(Edit::Condition(type_.to_owned(), None));
    }
}

impl Noted {
    fn with(mut self, edit: &Edit) -> Self {
        match edit.clone() {
            Edit::Field(name, Value::Null) => drop(self.fields.remove(&name)),
            Edit::Field(name, value) => drop(self.fields.insert(name, value)),
            Edit::Condition(type_, None) => drop(self.conditions.remove(&type_)),
            Edit::Condition(type_, Some(it)) => drop(self.conditions.insert(type_, it)),
        }
        self
    }
}

impl Edit {
    fn is_undone_by(&self, later: &Self) -> bool {
        match (self, later) {
            (Self::Field(name, _), Self::Field(other, _))
            | (Self::Condition(name, _), Self::Condition(other, _)) => name == other,
            _ => false,
        }
    }

    /// Why it cannot be written, for a kind that declares these fields and conditions.
    fn fault(&self, kind: &str, fields: &[&str], conditions: &[&str]) -> Option<String> {
        let undeclared = |what: String, setting: &str| {
            format!("a hook has set {what}, which is not among the {setting} of {kind} in orc.toml")
        };
        match self {
            Self::Field(name, _) => (!fields.contains(&name.as_str()))
                .then(|| undeclared(format!("status.{name}"), "notes")),
            Self::Condition(type_, _)
                if [Condition::AVAILABLE, Condition::PROGRESSING].contains(&type_.as_str()) =>
            {
                Some(format!(
                    "a hook has set the condition {type_}, which only the runtime sets"
                ))
            }
            Self::Condition(type_, _) if !conditions.contains(&type_.as_str()) => {
                Some(undeclared(format!("the condition {type_}"), "conditions"))
            }
            // The API server would refuse the whole status.
            Self::Condition(type_, Some((_, reason, _)))
                if !(1..=LONGEST_REASON).contains(&reason.len()) =>
            {
                Some(format!(
                    "a hook has set the condition {type_}, whose reason must have 1 to \
                     {LONGEST_REASON} bytes"
                ))
            }
            Self::Condition(..) => None,
        }
    }
}
