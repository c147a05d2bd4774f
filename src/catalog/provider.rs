//! The API behind a crate: how to log in to it, and whose conventions its resources follow.
//!
//! The two are separate choices. A crate has one login, and each of its services has conventions.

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
    /// How to log in, which also decides what that Secret holds.
    pub login: Login,
}

/// A way to log in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub enum Login {
    /// At Keystone, with a `clouds.yaml`. Its catalog says where each service is.
    Keystone,
    /// With a token, key or password that goes with every request.
    Key {
        /// The header that usually takes an API key.
        header: Option<String>,
        /// Where requests go.
        endpoint: Endpoint,
    },
}

/// How to call an API whose URL is in the Secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Endpoint {
    /// What all its paths start with.
    pub base_path: String,
    /// Headers that go with every request.
    pub headers: Vec<(String, String)>,
    /// Query parameters that go with every request.
    pub query: Vec<(String, String)>,
}

/// What describes a service's resources, and so what their names can be taken to mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Conventions {
    /// The built-in catalog, with its corrections. A field such as `network_id` holds an ID.
    OpenStack,
    /// A user's document. Its settings are inferred, and a name alone proves nothing.
    Inferred,
}

impl Provider {
    pub(super) fn openstack() -> Self {
        Self {
            name: "OpenStack".to_owned(),
            slug: "openstack".to_owned(),
            secret: "openstack-clouds".to_owned(),
            login: Login::Keystone,
        }
    }
}

impl Conventions {
    /// Whether they are those of a user's document.
    pub fn are_inferred(self) -> bool {
        self == Self::Inferred
    }
}
