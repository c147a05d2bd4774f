//! The settings of a field whose value can come from other objects.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::OneOrMore;

/// A field's `from` table.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Sources {
    /// For each kind, the place or places in its `status.resource` that give the value: `fixedIPs[].ip`.
    pub kinds: IndexMap<String, OneOrMore>,
    /// The IP addresses that the field takes, if it holds addresses. A spec can then choose by `cidr`.
    pub addresses: Option<Addresses>,
    /// Whether the resource is deleted and made again for a value that no update takes, and is
    /// deleted ahead of a source that is being deleted.
    #[serde(default)]
    pub replace: bool,
}

/// The IP addresses that a field takes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all(deserialize = "kebab-case"))]
#[cfg_attr(test, schemars(rename_all = "kebab-case"))]
pub enum Addresses {
    /// Those of either version.
    Any,
    /// Only those of IPv4.
    Ipv4,
    /// Only those of IPv6.
    Ipv6,
    /// Another field says which.
    By {
        /// Its wire name.
        field: String,
        /// The value with which it asks for IPv4.
        ipv4: String,
        /// The value with which it asks for IPv6.
        ipv6: String,
    },
}
