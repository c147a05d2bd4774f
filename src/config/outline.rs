//! The part of `orc.toml` that says where its kinds come from.

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::{ClientCrate, OpenApi, ServiceSettings};

/// All that the catalog depends on. A value that is wrong counts as absent here, since reading the
/// whole file reports it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Outline {
    #[serde(rename = "crate", deserialize_with = "or_default")]
    pub package: Package,
    #[serde(deserialize_with = "or_default")]
    pub openapi: Option<OpenApi>,
    #[serde(deserialize_with = "or_default")]
    pub services: IndexMap<String, ServiceSettings>,
    #[serde(deserialize_with = "or_default")]
    pub kinds: IndexMap<String, Origin>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Package {
    pub api: Option<String>,
}

/// Where one kind comes from.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Origin {
    #[serde(deserialize_with = "or_default")]
    pub custom: bool,
    #[serde(deserialize_with = "or_default")]
    pub client: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub client_crate: Option<ClientCrate>,
    operations: Option<IgnoredAny>,
}

impl Outline {
    /// That of the `orc.toml` with this text.
    pub fn of(text: &str) -> Self {
        toml::from_str(text).unwrap_or_default()
    }

    /// The client crate of the first kind that has one.
    pub fn client_crate(&self) -> Option<&ClientCrate> {
        self.kinds.values().find_map(|kind| kind.client_crate.as_ref())
    }

    /// Whether any kind can do without a description.
    pub fn has_undescribed_kinds(&self) -> bool {
        self.kinds.values().any(|kind| kind.custom || kind.operations.is_some())
    }
}

fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    Ok(toml::Value::deserialize(deserializer)?.try_into().unwrap_or_default())
}
