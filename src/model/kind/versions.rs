//! The API versions of a crate's kinds, and of those that it refers to.

use std::collections::BTreeMap;

use super::Target;
use crate::stages::config::Config;
use crate::stages::model::API_VERSION;

/// The versions of all kinds that a crate knows.
#[derive(Debug, Clone)]
pub struct Versions {
    /// The one in which the crate's objects are stored, and which its manager uses.
    pub stored: String,
    /// Those that are served beside it.
    pub further: Vec<String>,
    /// That of each kind which another manager serves.
    external: BTreeMap<String, String>,
}

impl Versions {
    /// `external` are the kinds that the crate does not serve.
    pub fn new<'a>(config: &Config, external: impl Iterator<Item = &'a String>) -> Self {
        let or_first = |version: Option<&String>| version.map_or(API_VERSION, |it| it).to_owned();
        let stored = or_first(config.package.api_version.as_ref());
        let further = config.package.served_versions.iter().filter(|it| **it != stored);
        let stated = |kind| config.external.get(kind)?.api_version.as_ref();
        Self {
            further: further.cloned().collect(),
            stored,
            external: external.map(|kind| (kind.clone(), or_first(stated(kind)))).collect(),
        }
    }

    /// The version in which the crate reads and writes objects of `target`.
    pub fn of(&self, target: &Target) -> &str {
        self.external.get(&target.name).unwrap_or(&self.stored)
    }

    /// The `apiVersion` of those objects.
    pub fn api_version(&self, target: &Target) -> String {
        format!("{}/{}", target.group, self.of(target))
    }
}

impl Default for Versions {
    fn default() -> Self {
        Self::new(&Config::default(), [].iter())
    }
}
