//! The settings of a field that is changed by an action, such as a resize.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::Method;

/// A field's `action` table.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Action {
    /// What messages call it, as a noun: `resize`.
    pub name: String,
    /// The method of its calls. Defaults to `POST`.
    pub verb: Option<Method>,
    /// Their path below the service's version, with `{id}`.
    pub path: String,
    /// The body, as JSON text. `"{value}"` stands for the field's value, and `"{.other}"` for another field's.
    pub body: Option<JsonText>,
    /// A call for each value, if the field is a choice such as on or off.
    #[serde(default)]
    pub values: IndexMap<String, ValueCall>,
    /// The states in which it can be sent, and is over. Defaults to the ready ones and those of `values`.
    pub from: Option<Vec<String>>,
    /// A reply's field that has a value while the resource is at work, whatever its state.
    pub busy: Option<String>,
    /// The call without which the work does not finish.
    pub confirm: Option<Confirm>,
    /// Whether only an edit of the field sends it. A change from outside is then reported, and stays.
    #[serde(default)]
    pub on_edit_only: bool,
    /// The spec's boolean without which the field is immutable.
    pub allowed_by: Option<String>,
    /// Whether the CRD refuses a smaller number.
    #[serde(default)]
    pub grows_only: bool,
    /// A sentence that says where to find out why it had no effect. It may have `{id}`.
    pub hint: Option<String>,
}

/// The call for one value of a field.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ValueCall {
    /// Its path, if not the action's.
    pub path: Option<String>,
    /// Its body, if not the action's.
    pub body: Option<JsonText>,
    /// The state that it leads to, if replies do not have the field itself.
    pub state: Option<String>,
}

/// The call that confirms an action.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Confirm {
    /// The state in which the resource waits for it.
    pub state: String,
    /// Its path, if not the action's.
    pub path: Option<String>,
    /// Its body.
    pub body: Option<JsonText>,
}

/// JSON that is written as a text, since TOML has no `null`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
pub struct JsonText(pub Value);

impl Action {
    /// Whether the field's value is told by the resource's state.
    pub fn is_of_state(&self) -> bool {
        !self.values.is_empty() && self.values.values().all(|call| call.state.is_some())
    }

    /// Every body that it has.
    pub fn bodies(&self) -> impl Iterator<Item = &JsonText> {
        let of_values = self.values.values().map(|call| &call.body);
        let of_confirm = self.confirm.iter().map(|call| &call.body);
        [&self.body].into_iter().chain(of_values).chain(of_confirm).flatten()
    }
}

impl JsonText {
    /// What stands between the braces of each text that is nothing but `{...}`.
    pub fn placeholders(&self) -> Vec<&str> {
        fn within(value: &Value) -> Vec<&str> {
            match value {
                Value::String(text) => Vec::from_iter(placeholder(text)),
                Value::Array(items) => items.iter().flat_map(within).collect(),
                Value::Object(fields) => fields.values().flat_map(within).collect(),
                _ => Vec::new(),
            }
        }
        within(&self.0)
    }
}

fn placeholder(text: &str) -> Option<&str> {
    text.strip_prefix('{')?.strip_suffix('}')
}

impl TryFrom<String> for JsonText {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        serde_json::from_str(&text).map(Self).map_err(|error| {
            format!("this is no JSON: {error}; write it like '{{\"resize\": \"{{value}}\"}}'")
        })
    }
}
