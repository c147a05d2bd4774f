//! A request as the simulator has read it, and its reply.

use http::{HeaderMap, Method};
use serde_json::{Value, json};

/// A refusal is an `Err`, so that `?` ends the work with it.
pub type Answer<T = Reply> = Result<T, Reply>;

#[derive(Debug)]
pub(super) struct Call {
    pub method: Method,
    /// Still percent-encoded.
    pub path: String,
    pub query: Vec<(String, String)>,
    pub headers: HeaderMap,
    /// A form is its text, and an upload is null.
    pub body: Value,
}

/// What the simulator answers.
#[derive(Debug)]
#[must_use]
pub struct Reply {
    pub(super) status: u16,
    pub(super) headers: Vec<(String, String)>,
    pub(super) body: String,
}

impl Call {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let found = self.query.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.as_str())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

impl Reply {
    /// A 200 with `body`.
    pub fn ok(body: Value) -> Self {
        Self::json(200, body)
    }

    /// A 204.
    pub fn empty() -> Self {
        Self::text(204, String::new())
    }

    /// A refusal, in a form from which each provider reads the `message`.
    pub fn error(status: u16, message: impl Into<String>) -> Self {
        let error = json!({ "code": status, "message": message.into() });
        Self::json(status, json!({ "error": error }))
    }

    /// The same, with one more header.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub(super) fn json(status: u16, body: Value) -> Self {
        Self::text(status, body.to_string()).header("content-type", "application/json")
    }

    pub(super) fn text(status: u16, body: String) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body,
        }
    }
}
