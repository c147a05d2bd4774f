//! The API behind a crate: how to log in to it, and whose conventions its resources follow.
//!
//! The two are separate choices. A crate has one login, and each of its services has conventions.

pub(super) mod logins;

use serde::Serialize;

use self::logins::Offered;
use crate::problem::Problem;

const MAX_NAME: usize = 32;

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
    /// In whichever way the Secret chooses, at the one endpoint that it names.
    Key {
        /// The header that usually takes an API key.
        header: Option<String>,
        /// Where requests go.
        endpoint: Endpoint,
        /// What else a Secret can rely on.
        offered: Offered,
    },
    /// As the user's own code sees fit, with a client crate.
    Client,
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
    /// The API that a setting calls `name`.
    pub(super) fn named(name: &str, login: Login) -> Result<Self, Problem> {
        if Self::is_name(name) {
            return Ok(Self::called(name.trim(), login));
        }
        let help = format!(
            "use up to {MAX_NAME} letters, digits, spaces, dots and dashes, starting with a letter"
        );
        Err(Problem::new(format!("`{}` cannot name the API", name.escape_debug())).help(help))
    }

    /// The name goes into comments, manifests and shell commands, so it is kept to plain words.
    pub(super) fn is_name(name: &str) -> bool {
        name.len() <= MAX_NAME
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || " .-".contains(c))
    }

    /// The API with a name of such plain words.
    pub(super) fn called(name: &str, login: Login) -> Self {
        let words = name[..name.len().min(MAX_NAME)].split([' ', '.', '-']);
        let slug =
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
        Self { secret: format!("{slug}-credentials"), name: name.to_owned(), slug, login }
    }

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
