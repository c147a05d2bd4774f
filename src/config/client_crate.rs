//! The Rust crate through which a kind's calls are made.

use std::str::FromStr;

use semver::VersionReq;
use serde::{Deserialize, Serialize};

/// The longest name that a registry takes.
const MAX_NAME: usize = 64;

/// A crate as `cargo add` takes it: `NAME` or `NAME@VERSION`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
pub struct ClientCrate {
    /// The package's name.
    pub name: String,
    /// The requirement for `Cargo.toml`. Without one it is `*`.
    pub version: String,
}

impl ClientCrate {
    /// The requirement that any version meets.
    pub const ANY_VERSION: &str = "*";
}

impl FromStr for ClientCrate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, version) = text.split_once('@').unwrap_or((text, Self::ANY_VERSION));
        let (name, version) = (name.trim(), version.trim());
        let is_name = name.len() <= MAX_NAME
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if !is_name {
            return Err(format!(
                "`{}` names no crate; write `NAME` or `NAME@VERSION`, like `tokio-postgres@0.7`",
                name.escape_debug()
            ));
        }
        VersionReq::parse(version).map_err(|error| {
            format!("`{}` is no version; write one like `0.7` ({error})", version.escape_debug())
        })?;
        Ok(Self { name: name.to_owned(), version: version.to_owned() })
    }
}

impl TryFrom<String> for ClientCrate {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
