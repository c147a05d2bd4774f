//! One cloud's settings, checked and free of the many spellings that `clouds.yaml` allows.

use std::collections::BTreeMap;

use serde::Serialize;
use url::Url;

use crate::cloud::Sensitive;
use crate::cloud::lockout::Fingerprint;
use crate::cloud::provider::Trust;

/// Everything that decides who logs in where. Equal configurations share a token.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Config {
    /// The whole Secret. A changed one logs in anew, whatever has changed.
    pub source: Fingerprint,
    /// Keystone's versioned root, which ends in `/v3`.
    pub auth_url: Url,
    pub auth: Auth,
    pub region: Option<String>,
    /// `public`, `internal` or `admin`.
    pub interface: &'static str,
    pub routes: Routes,
    pub trust: Trust,
}

/// By the type of the service.
pub(super) type Routes = BTreeMap<String, Route>;

/// What `clouds.yaml` says of one service, as it was written.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Route {
    pub endpoint: Option<String>,
    pub interface: Option<String>,
    pub region: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Auth {
    Password {
        user: InDomain,
        password: Sensitive,
        /// Without one, Keystone uses the user's default project.
        target: Option<Target>,
    },
    /// It is bound to its project, and Keystone refuses a scope beside it.
    ApplicationCredential {
        credential: ApplicationCredential,
        secret: Sensitive,
    },
}

impl Auth {
    pub(super) fn secret(&self) -> &Sensitive {
        match self {
            Self::Password {
                password: secret, ..
            }
            | Self::ApplicationCredential { secret, .. } => secret,
        }
    }
}

// The types below serialise as Keystone expects them.

/// What a token is asked for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Target {
    Project(InDomain),
    Domain(Domain),
    System {
        all: bool,
    },
    #[serde(rename = "OS-TRUST:trust")]
    Trust {
        id: String,
    },
}

/// A user or a project. Its name is unique only within a domain.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(super) enum InDomain {
    Id { id: String },
    Name { name: String, domain: Domain },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Domain {
    Id(String),
    Name(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(super) enum ApplicationCredential {
    Id { id: String },
    Name { name: String, user: InDomain },
}
