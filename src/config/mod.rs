//! `orc.toml`: the one input of a generated crate.

/// Declares a table of optional settings once, for both the struct and its layering.
macro_rules! settings {
    ($(#[$doc:meta])* $table:ident { $($(#[$meta:meta])* $name:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $table {
            $($(#[$meta])* pub $name: Option<$ty>,)*
        }

        impl $table {
            /// These settings, with `base` filling what they leave open.
            #[must_use]
            pub fn over(self, base: &Self) -> Self {
                Self { $($name: self.$name.or_else(|| base.$name.clone()),)* }
            }
        }
    };
}

mod action;
mod api;
mod changes;
mod client_crate;
mod edit;
mod edition;
mod export;
mod field;
mod items;
mod kind;
mod login;
mod one_or_more;
mod operations;
mod outline;
mod own_status;
mod package;
mod place;
mod read;
mod schema;
mod sources;

use indexmap::IndexMap;
use serde::Deserialize;

pub use action::{Action, JsonText};
pub use api::{ApiFields, ApiSettings, Children, Paging, PagingEnd, Pattern, Tags};
pub use changes::Changes;
pub use client_crate::ClientCrate;
pub use edit::{Editor, Need};
pub use edition::Edition;
pub use export::ExportSettings;
pub use field::{
    FieldSettings, FieldType, FilterMode, Form, Normalize, OnChange, OnRemove, Part, TestObject,
};
pub use items::{ItemCall, ItemVerb, Items};
pub use kind::{
    DependencySpec, ErrorClass, ErrorRule, KindSettings, Layout, Period, Polling, Rule, States,
    TestSettings,
};
pub use login::LoginSettings;
pub use one_or_more::OneOrMore;
pub use operations::{Encoding, Job, Method, OperationSettings, OperationsSettings, Role, Stated};
pub use outline::Outline;
pub use own_status::{Column, Condition, Note, Shown, Watched};
pub use package::{CrateSettings, RoleRule};
pub use place::{Holder, Place};
pub use read::{Reading, Source};
pub use schema::{SCHEMA, SCHEMA_FILE};
pub use sources::{Addresses, Sources};

/// The format version that this release writes.
pub const VERSION: u32 = 1;

/// The whole of `orc.toml`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The format version.
    pub version: u32,
    /// What holds for the whole crate.
    #[serde(rename = "crate")]
    pub package: CrateSettings,
    /// The API that the kinds belong to, unless that is OpenStack.
    pub openapi: Option<OpenApi>,
    /// Services of Keystone's catalog that the built-in one lacks.
    #[serde(default)]
    pub services: IndexMap<String, ServiceSettings>,
    /// The kinds that were asked for. Those that they need are added by the model.
    #[serde(default)]
    pub kinds: IndexMap<String, KindSettings>,
    /// Kinds that are referred to but served by another manager.
    #[serde(default)]
    pub external: IndexMap<String, External>,
}

/// The `[openapi]` table.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct OpenApi {
    /// The API's description, relative to the crate.
    pub document: String,
    /// The conventions that it is read by.
    #[serde(default)]
    pub edition: Edition,
    /// What messages call the API, if not the document's title.
    pub name: Option<String>,
    /// What all its paths start with, if the document is wrong about that.
    pub base_path: Option<String>,
    /// The header that takes an API key, unless the Secret names another.
    pub key_header: Option<String>,
    /// The query parameter that takes it instead.
    pub key_query: Option<String>,
    /// Where OAuth2 tokens come from, unless the Secret says.
    pub token_url: Option<String>,
    /// The calls that return a token, by the name that a Secret chooses them with.
    #[serde(default)]
    pub logins: IndexMap<String, LoginSettings>,
    /// Headers that go with every request.
    #[serde(default)]
    pub headers: IndexMap<String, String>,
    /// Query parameters that go with every request.
    #[serde(default)]
    pub query: IndexMap<String, String>,
}

/// A `[services.<name>]` table.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ServiceSettings {
    /// The types under which Keystone's catalog may list it, if not its name.
    pub types: Option<Vec<String>>,
    /// The path segment of its major version. Empty if its paths have none.
    pub version: Option<String>,
    /// Its OpenAPI description, relative to the crate.
    pub document: Option<String>,
    /// The conventions that it is read by.
    #[serde(default)]
    pub edition: Edition,
}

/// Where another manager serves a kind.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct External {
    /// Its API group.
    pub group: String,
    /// The version to read it in. The default is `v1alpha1`, whatever the crate's is.
    #[serde(alias = "version")]
    pub api_version: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: VERSION,
            package: CrateSettings::default(),
            openapi: None,
            services: IndexMap::new(),
            kinds: IndexMap::new(),
            external: IndexMap::new(),
        }
    }
}
