//! What a kind's own code keeps in an object's status.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde_json::Value;

use crate::object::ConditionStatus;

/// Fields and conditions that outlast a pass. What an update step sets is written with the rest
/// of the status, and only if the kind declares it.
#[derive(Debug, Default)]
pub struct Notes(Mutex<Noted>);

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
