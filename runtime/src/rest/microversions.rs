//! How old a cloud may be for a request of a collection.

use std::fmt;

use super::collection::Collection;
use crate::cloud::Request;

/// The oldest microversion that will do for a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Floor {
    pub version: Microversion,
    /// The field that asks for it, if the request could be older without.
    pub field: Option<&'static str>,
}

/// A revision of an API, whose parts compare as numbers: 2.10 is newer than 2.9.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Microversion(pub u32, pub u32);

impl Microversion {
    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.')?;
        Some(Self(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl fmt::Display for Microversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// What a collection can do with less than its microversion.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fallback {
    pub oldest: Option<&'static str>,
    pub fields: &'static [(&'static str, &'static str)],
}

impl Fallback {
    pub const NONE: Self = Self {
        oldest: None,
        fields: &[],
    };
}

impl Collection {
    /// The oldest microversion at which `request` means what it does at the collection's.
    pub(super) fn floor(&self, request: &Request) -> Option<Floor> {
        let floor = |version, field| {
            Some(Floor {
                version: Microversion::parse(version)?,
                field,
            })
        };
        let oldest = floor(self.fallback.oldest?, None)?;
        let fields = self.fallback.fields.iter();
        let used = fields.filter(|(field, _)| self.has_field(request, field));
        let floors = used.filter_map(|(field, since)| floor(since, Some(*field)));
        floors.chain([oldest]).max_by_key(|floor| floor.version)
    }

    fn has_field(&self, request: &Request, field: &str) -> bool {
        let Some(body) = &request.body else {
            return false;
        };
        let calls = self.calls();
        let places = [calls.create, calls.update].into_iter().flatten();
        let mut inner = places.filter_map(|call| call.request.unwrap(body.clone()).ok());
        let mut patches = body.as_array().into_iter().flatten();
        !body[field].is_null()
            || inner.any(|fields| !fields[field].is_null())
            || patches.any(|patch| patch["path"] == format!("/{field}"))
    }
}
