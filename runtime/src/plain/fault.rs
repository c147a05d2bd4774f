//! Finds the message in an error body whose format nothing describes.

use serde_json::Value;

use crate::cloud::{CloudError, Response};

/// The keys under which APIs explain an error.
const TELLING: &[&str] = &[
    "message",
    "detail",
    "error_description",
    "error",
    "errors",
    "title",
];

/// Passes a success on, and turns any other reply into an error with the server's message.
pub(super) fn check(response: Response) -> Result<Response, CloudError> {
    if response.is_success() {
        return Ok(response);
    }
    let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let mut parts = Vec::new();
    if body.is_object() {
        collect(&body, &mut parts);
    }
    // Without a message the whole body is shown.
    Err(CloudError::from_response(
        &response,
        (!parts.is_empty()).then(|| parts.join("; ")),
    ))
}

fn collect(value: &Value, parts: &mut Vec<String>) {
    match value {
        Value::String(text) if !text.is_empty() && !parts.contains(text) => {
            parts.push(text.clone())
        }
        Value::Array(items) => items.iter().for_each(|item| collect(item, parts)),
        Value::Object(fields) => TELLING
            .iter()
            .filter_map(|key| fields.get(*key))
            .for_each(|it| collect(it, parts)),
        _ => {}
    }
}
