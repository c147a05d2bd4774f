//! Fields whose values come from other objects.

use std::net::IpAddr;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::field_path::FieldPath;

/// A text or a list of texts in `spec.resource` that the runtime fills in before the typed spec is
/// built. Each kind that can give the value is a [`Dependency`](crate::Dependency) that
/// [`gives`](crate::Dependency::gives) it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct Sourced {
    pub(crate) field: &'static str,
    pub(crate) addresses: Option<Addresses>,
    pub(crate) replaces: bool,
}

/// The IP addresses that a [`Sourced`] field takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Addresses {
    /// Those of either version.
    Any,
    /// Only those of IPv4.
    Ipv4,
    /// Only those of IPv6.
    Ipv6,
    /// Another field of the spec says which.
    By {
        /// Its path.
        field: &'static str,
        /// The value with which it asks for IPv4.
        ipv4: &'static str,
        /// The value with which it asks for IPv6.
        ipv6: &'static str,
    },
}

impl Sourced {
    /// The field of this name, at the top of `spec.resource`.
    pub const fn new(field: &'static str) -> Self {
        Self {
            field,
            addresses: None,
            replaces: false,
        }
    }

    /// It holds addresses, so a source's others are passed over, as are those outside its `cidr`.
    pub const fn addresses(mut self, addresses: Addresses) -> Self {
        self.addresses = Some(addresses);
        self
    }

    /// The resource is deleted and made again if no update takes a new value, and is deleted ahead
    /// of a source that is being deleted.
    pub const fn replacing(mut self) -> Self {
        self.replaces = true;
        self
    }
}

impl Addresses {
    /// Those that are meant in this `spec.resource`.
    pub(crate) fn in_spec(self, resource: &Value, of: &str) -> Result<Self> {
        let Self::By { field, ipv4, ipv6 } = self else {
            return Ok(self);
        };
        let stated = FieldPath::new(field).get(resource).unwrap_or(&Value::Null);
        match stated.to_string().trim_matches('"') {
            stated if stated == ipv4 => Ok(Self::Ipv4),
            stated if stated == ipv6 => Ok(Self::Ipv6),
            _ => Err(Error::terminal(format!(
                "{of} gives IP addresses, so {field} must be {ipv4} or {ipv6}"
            ))),
        }
    }

    pub(crate) fn include(self, address: IpAddr) -> bool {
        match self {
            Self::Ipv4 => address.is_ipv4(),
            Self::Ipv6 => address.is_ipv6(),
            Self::Any | Self::By { .. } => true,
        }
    }

    /// What a message calls one.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Ipv4 => "IPv4 address",
            Self::Ipv6 => "IPv6 address",
            Self::Any | Self::By { .. } => "address",
        }
    }
}
