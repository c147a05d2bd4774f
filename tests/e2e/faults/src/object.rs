//! An object, as read from the API server.

use std::ops::Deref;

use serde_json::Value;

use crate::message::text;

/// An object of a generated kind. It can be indexed like the JSON that it is.
#[derive(Clone, Debug)]
pub struct Object(pub Value);

impl Deref for Object {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl Object {
    /// Its name.
    pub fn name(&self) -> String {
        text(&self["metadata"]["name"])
    }

    /// Its resource's ID, which it has to have.
    #[track_caller]
    pub fn id(&self) -> String {
        text(&self["status"]["id"])
    }

    /// The condition of that type, or null if there is none for the current generation.
    pub fn condition(&self, name: &str) -> &Value {
        let generation = &self["metadata"]["generation"];
        let mut conditions = self["status"]["conditions"].as_array().into_iter().flatten();
        let found =
            conditions.find(|it| it["type"] == name && it["observedGeneration"] == *generation);
        found.unwrap_or(&Value::Null)
    }

    /// Whether it is Available and has nothing left to do for its current spec.
    pub fn is_settled(&self) -> bool {
        self.condition("Available")["status"] == "True"
            && self.condition("Progressing")["status"] == "False"
            && self.reason() == "Success"
    }

    /// The reason of Progressing, or nothing.
    pub fn reason(&self) -> &str {
        self.condition("Progressing")["reason"].as_str().unwrap_or_default()
    }

    /// The message of Progressing, or nothing.
    pub fn message(&self) -> &str {
        self.condition("Progressing")["message"].as_str().unwrap_or_default()
    }
}
