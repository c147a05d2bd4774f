//! Any REST API as a [`Provider`]: one endpoint, and a Secret that decides how to log in.
//!
//! | Key of the Secret | Holds |
//! |---|---|
//! | `endpoint` | The server's URL, with or without the API's base path |
//! | `cacert` | Optional PEM certificates that replace the system's roots |
//! | `tls.crt`, `tls.key` | A client certificate, alone or with one of the following |
//! | `token` | A bearer token, or |
//! | `apiKey`, and `apiKeyHeader` or `apiKeyQuery` | a key, and its place unless the API has a usual one, or |
//! | `username`, `password` | what basic authentication takes, or |
//! | `clientId`, `clientSecret`, `tokenUrl`, `scope`, `audience`, `clientAuth` | what OAuth2 takes, for the password grant if there is a `username`, or |
//! | `login` | the name of a [`LoginCall`], or `none`, or `oauth2` |

mod access;
mod call;
mod fault;
mod login;
mod oauth;
mod query_key;
mod secret;
mod session;
mod token;

use std::sync::Arc;

use async_trait::async_trait;

use self::access::Access;
pub use self::call::LoginCall;
use self::session::PlainSession;
use crate::cloud::lockout::{Accounts, Fingerprint};
use crate::cloud::provider::{Connector, LoginCache};
use crate::cloud::{ClientOptions, CloudError, Credentials, Provider, Session};

/// What is the same for every server of an API.
#[derive(Debug, Clone, Copy)]
pub struct Profile {
    /// What messages call it.
    pub name: &'static str,
    /// What all its paths start with, such as `/api/v1`.
    pub base_path: &'static str,
    /// The header that usually takes an API key.
    pub key_header: Option<&'static str>,
    /// Headers that go with every request.
    pub headers: &'static [(&'static str, &'static str)],
    /// Query parameters that go with every request.
    pub query: &'static [(&'static str, &'static str)],
}

/// What is known of an API's logins, beyond its [`Profile`].
#[derive(Default)]
struct Offered {
    key_query: Option<&'static str>,
    token_url: Option<&'static str>,
    calls: &'static [LoginCall],
}

/// Calls the servers of one API.
pub struct Plain {
    profile: Profile,
    offered: Offered,
    connector: Connector,
    /// By the whole of their Secret.
    sessions: LoginCache<Fingerprint, PlainSession>,
    accounts: Accounts<()>,
}

impl Plain {
    /// A provider that has not connected anywhere yet.
    pub fn new(profile: Profile, options: ClientOptions) -> Self {
        Self {
            profile,
            offered: Offered::default(),
            sessions: LoginCache::new(options.session_cache_size),
            accounts: Accounts::new(),
            connector: Connector::new(options),
        }
    }

    /// The query parameter that usually takes an API key. [`Profile::key_header`] goes before it.
    #[must_use]
    pub fn key_query(mut self, parameter: &'static str) -> Self {
        self.offered.key_query = Some(parameter);
        self
    }

    /// Where OAuth2 tokens come from, unless the Secret has a `tokenUrl`.
    ///
    /// A path starts at the server if it begins with `/`, and otherwise at the base path. A whole
    /// URL is used only for a Secret whose endpoint has the same scheme, host and port.
    #[must_use]
    pub fn token_url(mut self, url: &'static str) -> Self {
        self.offered.token_url = Some(url);
        self
    }

    /// The calls that a Secret's key `login` can name.
    #[must_use]
    pub fn login_calls(mut self, calls: &'static [LoginCall]) -> Self {
        self.offered.calls = calls;
        self
    }
}

#[async_trait]
impl Provider for Plain {
    fn name(&self) -> &str {
        self.profile.name
    }

    async fn connect(&self, credentials: &Credentials) -> Result<Arc<dyn Session>, CloudError> {
        let source = Fingerprint::of(credentials);
        let session = self.sessions.get_or_insert(source, |_| {
            let access = Access::read(credentials, &self.profile, &self.offered)
                .map_err(|error| error.context("reading the credentials"))?;
            let (cloud, identity) = (access.root.as_str(), access.identity.as_ref());
            let transport = (self.connector).transport_as(cloud, &access.trust, identity)?;
            let account = self.accounts.get(source, ());
            Ok(PlainSession::new(self.profile, access, transport, account))
        })?;
        session.log_in().await?;
        Ok(session)
    }
}
