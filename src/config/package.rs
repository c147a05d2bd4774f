//! The settings of the crate as a whole.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::OneOrMore;

/// The `[crate]` table.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CrateSettings {
    /// The package's name. Lease, namespace and role names derive from it.
    pub name: String,
    /// The API group of the crate's kinds.
    pub group: Option<String>,
    /// The version in which their objects are stored. The default is `v1alpha1`.
    pub api_version: Option<String>,
    /// Further versions that are served, with the same schema.
    #[serde(default)]
    pub served_versions: Vec<String>,
    /// What messages call the API behind client crates.
    pub api: Option<String>,
    /// Whether to generate the referenced kinds that Go ORC could serve, too.
    #[serde(default)]
    pub with_dependencies: bool,
    /// Whether to generate a Helm chart.
    #[serde(default)]
    pub helm: bool,
    /// Where `orc-runtime` is, relative to the crate. Without it the crate gets its own copy.
    pub runtime_path: Option<String>,
    /// The crate's path in the cargo workspace that it is a member of.
    pub workspace_member: Option<String>,
    /// Folders of templates that override the built-in ones, relative to the crate. The last wins.
    #[serde(default)]
    pub templates: OneOrMore,
    /// A licence header, without comment marks, for every file that can have comments.
    pub header: Option<String>,
    /// Labels for every manifest.
    #[serde(default)]
    pub labels: IndexMap<String, String>,
    /// Values for templates, which see them as `crate.vars`.
    #[serde(default, deserialize_with = "with_dates_as_text")]
    pub vars: IndexMap<String, Value>,
    /// Further rules for the manager's role.
    #[serde(default)]
    pub rbac: Vec<RoleRule>,
}

/// One rule of a Kubernetes role.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all(deserialize = "kebab-case"))]
pub struct RoleRule {
    /// The API groups. The core group is `""`.
    #[serde(alias = "apiGroups")]
    pub api_groups: Vec<String>,
    /// Their resources, by plural, such as `configmaps` or `pods/log`.
    pub resources: Vec<String>,
    /// The only objects that the rule is for.
    #[serde(default, alias = "resourceNames")]
    pub resource_names: Vec<String>,
    /// What the manager may do, such as `get`, `list` and `watch`.
    pub verbs: Vec<String>,
}

fn with_dates_as_text<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<IndexMap<String, Value>, D::Error> {
    fn json(value: toml::Value) -> Value {
        match value {
            toml::Value::Datetime(time) => time.to_string().into(),
            toml::Value::Array(items) => items.into_iter().map(json).collect(),
            toml::Value::Table(table) => {
                table.into_iter().map(|(key, it)| (key, json(it))).collect()
            }
            plain => serde_json::json!(plain),
        }
    }
    Ok(toml::Table::deserialize(from)?.into_iter().map(|(key, it)| (key, json(it))).collect())
}
