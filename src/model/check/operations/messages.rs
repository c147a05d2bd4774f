//! Finds headers and bodies that an operation could not send, or that would leave a field out.

use serde_json::Value;

use super::Checker;
use crate::secret_names::names_a_secret;
use crate::stages::config::{Encoding, Method, Role};
use crate::stages::model::kind::{Operation, Send};

impl Checker<'_> {
    pub(super) fn headers(&mut self, role: Role, operation: &Operation) {
        for (name, value) in &operation.headers {
            let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
            let is_value = value.chars().all(|c| c == ' ' || c.is_ascii_graphic());
            let help = if name.is_empty() || !is_name || !is_value {
                "a name has letters, digits and dashes, and a value printable ASCII"
            } else if names_a_secret(name) || name.eq_ignore_ascii_case("authorization") {
                "headers are compiled in, so a secret belongs in the credentials"
            } else {
                continue;
            };
            let message = format!("the header `{}` cannot be sent", name.escape_debug());
            self.report(&["operations", role.key(), "headers", name], message, help);
        }
    }

    pub(super) fn body(&mut self, role: Role, operation: &Operation) {
        let is_a_get = operation.method == Method::Get;
        let keys =
            ["operations", role.key(), if operation.body.is_some() { "body" } else { "verb" }];
        if let Some(body) = &operation.body {
            if !matches!(role, Role::Create | Role::Delete) || is_a_get {
                let message = format!("this `body` has no effect on the {}", role.key());
                return self.report(
                    &keys,
                    message,
                    "it is for a create or a delete that is no GET",
                );
            }
            if operation.encoding != Encoding::Json {
                let message = "a `body` cannot be a form".to_owned();
                return self.report(&keys, message, "say `encoding = \"json\"`");
            }
            if let Err(error) = serde_json::from_str::<Value>(body) {
                let help = r#"write it as a text, like `'{"remove": {"member": "{id}"}}'`"#;
                return self.report(&keys, format!("this body is no JSON: {error}"), help);
            }
            self.parameters(&keys, body, "id", "body");
        }
        if role == Role::Create && (is_a_get || operation.body.is_some()) {
            self.unsent_fields(&keys, operation);
        }
    }

    /// A `create` that has no room for fields carries only those in its address.
    fn unsent_fields(&mut self, keys: &[&str], create: &Operation) {
        let (kind, api) = (self.kind, &self.kind.collection);
        let is_carried = |wire: &String| {
            (*wire == api.id_field && create.has_id())
                || create.parameters().any(|name| name.trim_start_matches('.') == wire)
        };
        let sent = kind.inputs.iter().filter(|input| input.create != Send::Never);
        for input in sent.filter(|input| !is_carried(&input.wire)) {
            let message = format!("this create would never send `{}`", input.wire);
            let help =
                "it has only `{id}` and the parents; with `request`, a POST sends any fields";
            self.report(keys, message, help);
        }
    }
}
