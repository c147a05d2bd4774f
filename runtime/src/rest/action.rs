//! The calls that change a field which no update takes, such as a resize.

use serde_json::Value;

use super::api::Api;
use super::operation::Operation;
use super::path::{fill, map_texts};
use super::place::text_at;
use crate::cloud::CloudError;
use crate::field_path::FieldPath;

/// How one field is changed by a call that only starts the work. See [`Field::act`](crate::Field::act).
///
/// ```
/// use orc_runtime::{Action, ActionCall, Operation};
///
/// const PATH: Operation = Operation::post("servers/{id}/action");
/// const RESIZE: Action = Action::new("resize", &[ActionCall::new(PATH).body(r#"{"resize":"{value}"}"#)])
///     .from("status", &["ACTIVE"])
///     .confirm("VERIFY_RESIZE", ActionCall::new(PATH).body(r#"{"confirm":null}"#));
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Action {
    pub(crate) name: &'static str,
    pub(crate) calls: &'static [ActionCall],
    pub(crate) state_field: &'static str,
    pub(crate) from: &'static [&'static str],
    busy_field: Option<&'static str>,
    pub(crate) confirm: Option<(&'static str, ActionCall)>,
    pub(crate) on_edit_only: bool,
    pub(crate) allowed_by: Option<&'static str>,
    pub(crate) grows_only: bool,
    pub(crate) hint: Option<&'static str>,
}

/// One call of an [`Action`].
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct ActionCall {
    pub(crate) operation: Operation,
    /// The one value that it is for, and what a reply then shows.
    pub(crate) only_for: Option<(&'static str, &'static str)>,
}

/// Whether a resource can take an action now.
#[derive(Debug, Default)]
pub(crate) struct Standing {
    pub state: Option<String>,
    /// What it is doing, whatever its state.
    pub task: Option<String>,
}

impl Action {
    /// Messages call it `name`. It sends the first of `calls` that is for the field's value.
    pub const fn new(name: &'static str, calls: &'static [ActionCall]) -> Self {
        Self {
            name,
            calls,
            state_field: "",
            from: &[],
            busy_field: None,
            confirm: None,
            on_edit_only: false,
            allowed_by: None,
            grows_only: false,
            hint: None,
        }
    }

    /// It is sent, and counts as over, only while the reply's `field` has one of `states`.
    pub const fn from(mut self, field: &'static str, states: &'static [&'static str]) -> Self {
        (self.state_field, self.from) = (field, states);
        self
    }

    /// The resource is also at work while the reply has a value in `field`.
    pub const fn busy(mut self, field: &'static str) -> Self {
        self.busy_field = Some(field);
        self
    }

    /// The work stops in `state` until `call` is sent. Only the object's own action is confirmed.
    pub const fn confirm(mut self, state: &'static str, call: ActionCall) -> Self {
        self.confirm = Some((state, call));
        self
    }

    /// Only an edit of the field sends it. A change from outside is reported, and stays.
    pub const fn on_edit_only(mut self) -> Self {
        self.on_edit_only = true;
        self
    }

    /// It is sent only while the boolean at `path` in `spec.resource` is true.
    pub const fn allowed_by(mut self, path: &'static str) -> Self {
        self.allowed_by = Some(path);
        self
    }

    /// It cannot make the number smaller.
    pub const fn grows_only(mut self) -> Self {
        self.grows_only = true;
        self
    }

    /// Where to find out why it had no effect. `{id}` stands for the resource's ID.
    pub const fn hint(mut self, text: &'static str) -> Self {
        self.hint = Some(text);
        self
    }

    /// The call for `value`, and what a reply shows once that has had its effect.
    pub(crate) fn call_for(&self, value: &Value) -> Option<(ActionCall, Value)> {
        let text = text_at(FieldPath::new(""), value).unwrap_or_else(|| value.to_string());
        self.calls.iter().find_map(|call| match call.only_for {
            None => Some((*call, value.clone())),
            Some((own, shown)) if own == text => Some((*call, shown.into())),
            Some(_) => None,
        })
    }

    /// Whether a reply tells when the resource is at work.
    pub(crate) fn is_watchable(&self) -> bool {
        !self.from.is_empty() || self.busy_field.is_some()
    }

    pub(crate) fn standing(&self, reply: &Value) -> Standing {
        let text = |field| text_at(FieldPath::new(field), reply);
        Standing {
            state: text(self.state_field).filter(|_| !self.from.is_empty()),
            task: self.busy_field.and_then(text),
        }
    }

    /// What keeps a resource from taking it now, in the cloud's word.
    pub(crate) fn obstacle<'a>(&self, standing: &'a Standing) -> Option<&'a str> {
        let state = standing.state.as_deref();
        let unfit = state.filter(|state| !self.from.contains(state));
        unfit.or(standing.task.as_deref())
    }
}

impl ActionCall {
    /// A call with no body.
    pub const fn new(operation: Operation) -> Self {
        Self {
            operation,
            only_for: None,
        }
    }

    /// Its body, as JSON. The text `"{value}"` stands for the field's value, and `"{.other}"` for
    /// another field of `spec.resource`. A key whose field the spec lacks is left out.
    pub const fn body(mut self, json: &'static str) -> Self {
        self.operation = self.operation.body(json);
        self
    }

    /// It is the call for `value` alone, after which a reply has `shown`.
    pub const fn only_for(mut self, value: &'static str, shown: &'static str) -> Self {
        self.only_for = Some((value, shown));
        self
    }
}

impl Api<'_> {
    /// Sends `call` for the resource `id`. `spec` is `spec.resource`.
    pub(crate) async fn send_action(
        &self,
        id: &str,
        call: ActionCall,
        value: &Value,
        spec: &Value,
    ) -> Result<(), CloudError> {
        let path = fill(&call.operation.path.to_string(), self.parents, Some(id))?;
        let mut request = call.operation.bare(path);
        if let Some(body) = call.operation.body {
            request = request.body(filled(body, value, spec)?);
        }
        self.call(request).await.map(drop)
    }
}

fn filled(template: &str, value: &Value, spec: &Value) -> Result<Value, CloudError> {
    map_texts(template, &|text| {
        Ok(
            match text.strip_prefix("{.").and_then(|it| it.strip_suffix('}')) {
                Some(path) => FieldPath::new(path).get(spec).cloned(),
                None if text == "{value}" => Some(value.clone()),
                None => Some(text.into()),
            },
        )
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_body_takes_values_as_they_are_and_drops_what_the_spec_lacks() {
        let template =
            json!({"go": {"to": "{value}", "how": "{.policy}", "if": "{.no}", "x": null}});
        let spec = json!({"policy": "{value}"});
        let body = filled(&template.to_string(), &json!("{.policy}"), &spec);
        let expected = json!({"go": {"to": "{.policy}", "how": "{value}", "x": null}});
        assert_eq!(body.unwrap(), expected);
    }
}
