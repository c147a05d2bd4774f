//! The `x-openstack` extension, which says from which version an operation or a schema applies.

use std::fmt;

use serde_json::Value;

/// A version whose parts compare as numbers: 2.10 is newer than 2.9.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Microversion {
    major: u32,
    minor: u32,
}

impl Microversion {
    /// The first version that has `node`.
    pub fn of(node: &Value) -> Option<Self> {
        let (major, minor) = node["x-openstack"]["min-ver"].as_str()?.split_once('.')?;
        Some(Self { major: major.parse().ok()?, minor: minor.parse().ok()? })
    }

    /// Whether this is the API from before microversions, which no header can ask for.
    pub fn is_base(self) -> bool {
        self.minor == 0
    }
}

impl fmt::Display for Microversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
