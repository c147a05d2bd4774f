//! `[openapi.logins.<name>]`: a call that trades values of the Secret for a token.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Method;

/// In `path` and in the strings of a body, `{key}` stands for that key of the Secret.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct LoginSettings {
    /// The method, if not `POST`.
    pub method: Option<Method>,
    /// The path, below the base path.
    pub path: String,
    /// A body in JSON.
    pub json: Option<Map<String, Value>>,
    /// The fields of a form, as the body.
    pub form: Option<IndexMap<String, String>>,
    /// The reply's field that has the token. Empty for the whole reply.
    pub token: String,
    /// The reply's field that says how many seconds the token lasts, or until when.
    pub lifetime: Option<String>,
    /// The header that carries the token, if not `Authorization`.
    pub header: Option<String>,
    /// What comes before the token in that header.
    pub prefix: Option<String>,
}
