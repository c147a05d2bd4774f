//! Keeps one credential supplied with a token.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;

use super::config::Config;
use super::discovery::Roots;
use super::keystone::{self, Token};
use crate::cloud::CloudError;
use crate::cloud::provider::Transport;

/// How long a failed login stands as the answer. Without it, everyone who queued behind the
/// attempt would make their own, one after another, and might lock the account.
const FAILURE_STANDS: Duration = Duration::from_secs(1);

/// The same, while the old token still works.
const FAILED_RENEWAL_STANDS: Duration = Duration::from_secs(60);

/// How long a catalog that lacks a wanted service stands. Only a new login can bring another.
const LACKING_CATALOG_STANDS: Duration = Duration::from_secs(10);

/// What all sessions with one credential share.
pub(super) struct Login {
    pub config: Config,
    pub transport: Transport,
    /// These outlive a token: a new login does not move the services.
    pub roots: Roots,
    /// Held across a login, so that only one runs.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    token: Option<Arc<Token>>,
    failure: Option<(Instant, CloudError)>,
    /// The token's catalog lacks an endpoint that a request needed.
    catalog_lacks: bool,
}

impl Login {
    pub(super) fn new(config: Config, transport: Transport) -> Self {
        Self {
            config,
            transport,
            roots: Roots::default(),
            state: Mutex::default(),
        }
    }

    /// A valid token. It is renewed halfway through its life, and if that fails it is used to
    /// the end.
    pub(super) async fn token(&self) -> Result<Arc<Token>, CloudError> {
        let mut state = self.state.lock().await;
        let valid = state
            .token
            .clone()
            .filter(|token| token.received.elapsed() < token.lifetime);
        let renew_after = |token: &Token| match state.catalog_lacks {
            true => LACKING_CATALOG_STANDS.min(token.lifetime / 2),
            false => token.lifetime / 2,
        };
        match (&valid, &state.failure) {
            (Some(token), _) if token.received.elapsed() < renew_after(token) => {
                return Ok(token.clone());
            }
            (Some(token), Some((at, _))) if at.elapsed() < FAILED_RENEWAL_STANDS => {
                return Ok(token.clone());
            }
            (None, Some((at, error))) if at.elapsed() < FAILURE_STANDS => return Err(error.clone()),
            _ => {}
        }

        match keystone::log_in(&self.config, &self.transport).await {
            Ok(token) => {
                state.failure = None;
                state.catalog_lacks = false;
                Ok(state.token.insert(Arc::new(token)).clone())
            }
            Err(error) => {
                state.failure = Some((Instant::now(), error.clone()));
                if valid.is_some() {
                    tracing::warn!(%error, "could not renew the token; using the old one");
                }
                valid.ok_or(error)
            }
        }
    }

    /// Has the token renewed early, in case the catalog has been mended.
    pub(super) async fn note_missing_endpoint(&self) {
        self.state.lock().await.catalog_lacks = true;
    }

    /// Forgets a token that a service refused, unless it has been replaced already.
    pub(super) async fn discard(&self, refused: &Arc<Token>) {
        self.state
            .lock()
            .await
            .token
            .take_if(|token| Arc::ptr_eq(token, refused));
    }
}
