//! Any REST API as a [`Provider`]: one endpoint, and credentials that go with every request.
//!
//! | Key of the Secret | Holds |
//! |---|---|
//! | `endpoint` | The server's URL, with or without the API's base path |
//! | `cacert` | Optional PEM certificates that replace the system's roots |
//! | `token` | A bearer token, or |
//! | `apiKey`, `apiKeyHeader` | a header's value, and its name unless the API has a usual one, or |
//! | `username`, `password` | what basic authentication takes |

mod fault;
mod secret;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use http::{HeaderMap, HeaderValue};

use self::secret::Access;
use crate::cloud::lockout::{Account, Accounts};
use crate::cloud::provider::{Connector, LoginCache, Transport};
use crate::cloud::{
    ClientOptions, CloudError, Credentials, Provider, Request, Response, Scope, Service, Session,
};

/// Every request carries the password. For this long after a success, they may go side by side.
const PROOF_LASTS: Duration = Duration::from_secs(2);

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

/// Calls the servers of one API.
pub struct Plain {
    profile: Profile,
    connector: Connector,
    sessions: LoginCache<Access, PlainSession>,
    accounts: Accounts<()>,
}

struct PlainSession {
    profile: Profile,
    access: Access,
    transport: Transport,
    /// Only for a password.
    account: Option<Arc<Account>>,
}

impl Plain {
    /// A provider that has not connected anywhere yet.
    pub fn new(profile: Profile, options: ClientOptions) -> Self {
        Self {
            profile,
            sessions: LoginCache::new(options.session_cache_size),
            accounts: Accounts::new(),
            connector: Connector::new(options),
        }
    }
}

#[async_trait]
impl Provider for Plain {
    fn name(&self) -> &str {
        self.profile.name
    }

    async fn connect(&self, credentials: &Credentials) -> Result<Arc<dyn Session>, CloudError> {
        let access = Access::read(credentials, &self.profile)
            .map_err(|error| error.context("reading the credentials"))?;
        let session = self.sessions.get_or_insert(access, |access| {
            let transport = self
                .connector
                .transport(access.root.as_str(), &access.trust)?;
            Ok(PlainSession {
                profile: self.profile,
                access: access.clone(),
                transport,
                account: (access.user.as_ref()).map(|_| self.accounts.get(access.source, ())),
            })
        })?;
        Ok(session)
    }
}

impl PlainSession {
    async fn attempt(&self, service: &Service, request: &Request) -> Result<Response, CloudError> {
        let exchange = async || {
            let result = self.exchange(service, request).await;
            result.map_err(|error| error.hiding(&self.access.secrets))
        };
        let Some(account) = &self.account else {
            return exchange().await;
        };
        let admitted = account.admit(PROOF_LASTS).await;
        let attempt = admitted.map_err(|refusal| refusal.before_request("not sent"))?;
        match exchange().await {
            Err(error) if error.status() == Some(401) => Err(attempt.refused(error)),
            result => result.inspect(|_| attempt.accepted()),
        }
    }

    async fn exchange(&self, service: &Service, request: &Request) -> Result<Response, CloudError> {
        let Access {
            root,
            header,
            value,
            ..
        } = &self.access;
        let unfit =
            |_| CloudError::not_sent("the credentials have a character that no header can hold");
        let mut value = HeaderValue::from_str(value.expose()).map_err(unfit)?;
        value.set_sensitive(true);
        let constant = self.profile.headers.iter();
        let mut headers: HeaderMap = constant
            .filter_map(|(name, value)| Some((name.parse().ok()?, value.parse().ok()?)))
            .collect();
        headers.insert(header, value);
        fault::check(
            self.transport
                .send(service.name, root, request, headers)
                .await?,
        )
    }
}

#[async_trait]
impl Session for PlainSession {
    fn scope(&self) -> Scope {
        Scope {
            endpoint: Some(self.key().to_owned()),
            ..Scope::default()
        }
    }

    fn user(&self) -> Option<&str> {
        self.access.user.as_deref()
    }

    fn key(&self) -> &str {
        self.access.root.as_str()
    }

    async fn send(&self, service: &Service, mut request: Request) -> Result<Response, CloudError> {
        for (name, value) in self.profile.query {
            if request.query.iter().all(|(given, _)| given != name) {
                request = request.query(*name, *value);
            }
        }
        let result = self.attempt(service, &request).await;
        result.map_err(|error| error.context(format!("{} {}", request.method, request.path)))
    }
}
