//! What a service's resources usually look like, for one that no description has.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::naming;
use crate::stages::config::{ApiSettings, KindSettings};

/// A table of `catalog/services.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Habits {
    /// The project that implements it, if the catalog has no kinds of it.
    pub project: Option<String>,
    /// Its types in Keystone's catalog, if not just its name.
    pub types: Vec<String>,
    /// The path segment of its major version.
    pub version: Option<String>,
    /// What gophercloud calls it, where that is none of its other names.
    pub sdk: Vec<String>,
    /// The segment that its collections' paths start with, below the version.
    pub prefix: Option<String>,
    /// How its calls differ from Neutron's.
    pub api: ApiSettings,
    /// Further settings for single collections, by their paths below the version.
    pub resources: IndexMap<String, KindSettings>,
    /// Why each of these paths is no plain collection.
    pub irregular: IndexMap<String, String>,
    /// Why no custom kind of it can work without `operations`, and could do harm.
    pub refusal: Option<String>,
    /// The query parameters that its listings take.
    pub filters: Vec<String>,
    /// The collections of gophercloud's packages, where their names do not give those away.
    pub modules: IndexMap<String, Vec<String>>,
}

impl Habits {
    /// Those of every known service, by its name.
    pub fn all() -> &'static IndexMap<String, Self> {
        static ALL: LazyLock<IndexMap<String, Habits>> = LazyLock::new(|| {
            toml::from_str(include_str!("../../catalog/services.toml"))
                .unwrap_or_else(|error| panic!("the built-in list of services: {error}"))
        });
        &ALL
    }

    /// The known service that `spelling` names, in any case and with any separators.
    pub fn find(spelling: &str) -> Option<(&'static str, &'static Self)> {
        let spelling = naming::folded(spelling);
        let is_it = |(name, habits): &(&String, &Self)| {
            let others = habits.project.iter().chain(&habits.types).chain(&habits.sdk);
            others.chain([*name]).any(|name| naming::folded(name) == spelling)
        };
        Self::all().iter().find(is_it).map(|(name, habits)| (name.as_str(), habits))
    }
}
