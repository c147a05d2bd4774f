//! The API behind a crate, as a whole.

use serde::Serialize;

/// What a crate's controllers call, and how they log in to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Provider {
    /// What messages call it.
    pub name: String,
    /// That name as a DNS label.
    pub slug: String,
    /// The Secret that samples and tests name.
    pub secret: String,
    /// How it is reached, unless it is OpenStack.
    pub plain: Option<Plain>,
}

/// An API with one endpoint and no login.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Plain {
    /// What all its paths start with.
    pub base_path: String,
    /// The header that usually takes an API key.
    pub key_header: Option<String>,
    /// Headers that go with every request.
    pub headers: Vec<(String, String)>,
    /// Query parameters that go with every request.
    pub query: Vec<(String, String)>,
}

impl Provider {
    pub(super) fn openstack() -> Self {
        Self {
            name: "OpenStack".to_owned(),
            slug: "openstack".to_owned(),
            secret: "openstack-clouds".to_owned(),
            plain: None,
        }
    }
}
