//! Reads the services' error bodies. Nearly every service has a format of its own.

use serde_json::Value;

use crate::cloud::{CloudError, Response};

/// Passes a success on, and turns any other reply into an error with the service's message.
pub(super) fn check(response: Response) -> Result<Response, CloudError> {
    if response.is_success() {
        return Ok(response);
    }
    let body = serde_json::from_slice(&response.body).ok();
    Err(CloudError::from_response(
        &response,
        body.as_ref().and_then(message),
    ))
}

fn message(body: &Value) -> Option<String> {
    let fields = body.as_object()?;
    let text = |pointer: &str| {
        Some(body.pointer(pointer)?.as_str()?.to_owned()).filter(|text| !text.is_empty())
    };

    // Neutron, Keystone, Nova, Cinder and Manila: one key, whose name varies, around a message.
    if let [only] = Vec::from_iter(fields.values())[..]
        && let Some(message) = only["message"].as_str()
    {
        return Some(message.to_owned());
    }
    // Ironic: a whole body of Octavia's sort, inside a string.
    if let Some(inner) = text("/error_message") {
        return serde_json::from_str(&inner)
            .ok()
            .as_ref()
            .and_then(message)
            .or(Some(inner));
    }
    // Designate, Glance, Barbican and Heat. A gateway's `{"message": ...}` has no code.
    if fields.contains_key("code") {
        let places = [
            "/errors/errors/0/message",
            "/error/message",
            "/message",
            "/description",
            "/type",
        ];
        return places
            .into_iter()
            .find_map(text)
            .map(|text| text.replace("<br />", " ").trim().to_owned());
    }
    // Octavia; Placement and Magnum; Neutron, for some extensions.
    ["/faultstring", "/errors/0/detail", "/NeutronError"]
        .into_iter()
        .find_map(text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_format_gives_its_message() {
        for body in [
            json!({"NeutronError": {"type": "NetworkInUse", "message": "why", "detail": ""}}),
            json!({"NeutronError": "why"}),
            json!({"faultcode": "Client", "faultstring": "why", "debuginfo": null}),
            json!({"error": {"code": 404, "title": "Not Found", "message": "why"}}),
            json!({"itemNotFound": {"code": 404, "message": "why"}}),
            json!({"code": 409, "type": "duplicate_zone", "message": "why", "request_id": "r"}),
            json!({"code": 400, "message": "invalid", "errors": {"errors": [{"message": "why"}]}}),
            json!({"code": "404 Not Found", "title": "Not Found", "message": "why<br /><br />\n\n"}),
            json!({"code": 404, "title": "Not Found", "description": "why"}),
            json!({"errors": [{"status": 404, "title": "Not Found", "detail": "why"}]}),
            json!({"error_message": r#"{"faultstring": "why", "faultcode": "Client"}"#}),
        ] {
            assert_eq!(message(&body).as_deref(), Some("why"), "{body}");
        }
    }

    #[test]
    fn neutrons_quota_is_told_from_its_other_conflicts() {
        let is_over_quota = |type_: &str| {
            let body = json!({"NeutronError": {"type": type_, "message": "why"}});
            let error = check(Response::new(409, body.to_string())).err().unwrap();
            crate::openstack::CONVENTIONS.is_over_quota(&error)
        };
        assert!(is_over_quota("OverQuota"));
        assert!(!is_over_quota("NetworkInUse"));
    }

    #[test]
    fn other_json_is_not_the_services_own() {
        for body in [
            json!({"message": "no route"}),
            json!({}),
            json!("v2"),
            json!([]),
        ] {
            assert_eq!(message(&body), None, "{body}");
        }
    }
}
