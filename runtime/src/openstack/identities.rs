//! What this process has itself done to users and projects, as far as it bears on logins.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::Instant;

use super::config::{Auth, Config, Domain, InDomain};
use super::keystone::Token;
use crate::cloud::lockout::{Account, Accounts};
use crate::cloud::{CloudError, Method, Outcome, Request, Response, Sensitive};

/// How long a change is remembered. By then the services have stopped taking a revoked token.
const REMEMBERED: Duration = Duration::from_secs(3600);

/// Shared by all logins. IDs are random, so it does not matter by which address a cloud is reached.
pub(super) struct Identities {
    /// Those with a password have their user and that password.
    accounts: Accounts<Option<(InDomain, Sensitive)>>,
    /// When each ID was last deleted or updated in Keystone.
    changed: Mutex<HashMap<String, Instant>>,
}

impl Identities {
    pub(super) fn new() -> Self {
        Self {
            accounts: Accounts::new(),
            changed: Mutex::default(),
        }
    }

    /// The entries of a Secret that have the same user and password share this, whatever their
    /// projects and regions.
    pub(super) fn account(&self, config: &Config) -> Arc<Account> {
        let (who, owner) = match &config.auth {
            Auth::Password { user, password, .. } => {
                let who = match user {
                    InDomain::Id { id } => id.clone(),
                    // People write the domain `default` by either.
                    InDomain::Name {
                        name,
                        domain: Domain::Id(domain) | Domain::Name(domain),
                    } => format!("{name}\n{domain}").to_lowercase(),
                };
                (who, Some((user.clone(), password.clone())))
            }
            Auth::ApplicationCredential { credential, .. } => (format!("{credential:?}"), None),
        };
        let parts = [
            config.auth_url.as_str(),
            &who,
            config.auth.secret().expose(),
        ];
        let key = config.source.and(parts.map(str::as_bytes));
        self.accounts.get(key, owner)
    }

    /// Whether something that `token` rests on has been changed since it was issued.
    pub(super) fn doubts(&self, token: &Token) -> bool {
        let changed = self.changed.lock();
        let mut times = token.rests_on.iter().filter_map(|id| changed.get(id));
        times.any(|at| *at >= token.received)
    }

    /// Takes note of a request to Keystone.
    pub(super) fn note(&self, request: &Request, result: &Result<Response, CloudError>) {
        let outcome = result.as_ref().err().map(CloudError::outcome);
        if [Method::DELETE, Method::PATCH].contains(&request.method)
            && matches!(outcome, None | Some(Outcome::Unknown))
            && let Some((_, id)) = request.path.rsplit_once('/')
        {
            let mut changed = self.changed.lock();
            changed.retain(|_, at| at.elapsed() < REMEMBERED);
            changed.insert(id.to_owned(), Instant::now());
        }
        if let (Some(body), Ok(response)) = (&request.body, result)
            && let Some(given) = body["user"]["password"].as_str()
            && let Ok(reply) = response.json::<Value>()
        {
            self.accounts.forgive(|owner| {
                owner.as_ref().is_some_and(|(user, password)| {
                    password.expose() == given && describes(&reply["user"], user)
                })
            });
        }
    }
}

fn describes(resource: &Value, user: &InDomain) -> bool {
    match user {
        InDomain::Id { id } => resource["id"] == **id,
        InDomain::Name { name, .. } => resource["name"] == **name,
    }
}
