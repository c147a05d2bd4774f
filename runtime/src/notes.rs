//! What a kind's own code keeps in an object's status.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::object::ConditionStatus;

/// Fields and conditions that outlast a pass. What an update step sets is written with the rest
/// of the status, and only if the kind declares it.
#[derive(Debug, Default)]
pub struct Notes(Mutex<Noted>);

/// A field of [`Kind::NOTES`](crate::Kind::NOTES) that holds a `T`.
#[derive(Debug)]
pub struct Note<T> {
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Note<T> {
    /// The field `status.<name>`.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            value: PhantomData,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Noted {
    pub fields: BTreeMap<String, Value>,
    /// Status, reason and message, by type.
    pub conditions: BTreeMap<String, (ConditionStatus, String, String)>,
}

impl Notes {
    pub(crate) fn new(noted: Noted) -> Self {
        Self(Mutex::new(noted))
    }

    pub(crate) fn noted(&self) -> Noted {
        self.0.lock().clone()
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
        self.0.lock().fields.get(name).cloned().unwrap_or_default()
    }

    /// Sets a field of [`Kind::NOTES`](crate::Kind::NOTES).
    pub fn set_field(&self, name: &str, value: impl Into<Value>) {
        self.0.lock().fields.insert(name.to_owned(), value.into());
    }

    /// Whether a condition of [`Actuator::CONDITIONS`](crate::Actuator::CONDITIONS) holds.
    pub fn condition(&self, type_: &str) -> Option<ConditionStatus> {
        self.0
            .lock()
            .conditions
            .get(type_)
            .map(|(status, ..)| *status)
    }

    /// Sets a condition of [`Actuator::CONDITIONS`](crate::Actuator::CONDITIONS).
    pub fn set_condition(&self, type_: &str, status: ConditionStatus, reason: &str, message: &str) {
        let condition = (status, reason.to_owned(), message.to_owned());
        self.0.lock().conditions.insert(type_.to_owned(), condition);
    }
}
