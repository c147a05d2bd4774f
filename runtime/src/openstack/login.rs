//! Keeps one credential supplied with a token.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::config::{Auth, Config, InDomain, Target};
use super::discovery::Roots;
use super::identities::Identities;
use super::keystone::{self, Failure, Token};
use crate::cloud::lockout::Account;
use crate::cloud::provider::Transport;
use crate::cloud::renewal::{Due, Failed, Renewal};
use crate::cloud::{CloudError, Guest};

/// How long a catalog that lacks a wanted service stands. Only a new login can bring another.
const LACKING_CATALOG_STANDS: Duration = Duration::from_secs(10);

/// How long the refusal of a right password that gives no access to the project stands. That
/// cannot lock an account.
const NO_ACCESS_STANDS: Duration = Duration::from_secs(3);

/// Creates that follow each other, or a login, within this time need no check of the token.
const STEADY: Duration = Duration::from_secs(10);

/// How long a create waits for that check.
const CHECK_TIMEOUT: Duration = Duration::from_secs(5);

/// What all sessions with one credential share.
pub(super) struct Login {
    pub config: Config,
    pub transport: Transport,
    /// These outlive a token: a new login does not move the services.
    pub roots: Roots,
    pub identities: Arc<Identities>,
    account: Arc<Account>,
    /// Held across a check of the token, so that only one runs.
    checking: Mutex<()>,
    last_write: parking_lot::Mutex<Option<Write>>,
    /// Held across a login, so that only one runs.
    state: Mutex<State>,
}

#[derive(Clone, Copy)]
enum Write {
    Create(Instant),
    Delete(Instant),
}

#[derive(Default)]
struct State {
    renewal: Renewal<Token>,
    /// The last login had the right password, and was refused all the same.
    no_access: bool,
    /// The token's catalog lacks an endpoint that a request needed.
    catalog_lacks: bool,
}

impl Login {
    pub(super) fn new(config: Config, transport: Transport, identities: Arc<Identities>) -> Self {
        Self {
            account: identities.account(&config),
            identities,
            checking: Mutex::default(),
            last_write: parking_lot::Mutex::default(),
            config,
            transport,
            roots: Roots::default(),
            state: Mutex::default(),
        }
    }

    /// Another user's login to the same cloud. It shares the count of that user's refused passwords.
    pub(super) fn of(&self, guest: Guest) -> Self {
        let auth = Auth::Password {
            user: InDomain::Id { id: guest.user },
            password: guest.password,
            target: Some(Target::Project(InDomain::Id { id: guest.project })),
        };
        let config = Config {
            auth,
            ..self.config.clone()
        };
        Self::new(config, self.transport.clone(), self.identities.clone())
    }

    /// A valid token. It is renewed halfway through its life, or once its user or project has been
    /// changed. If that fails it is used to the end.
    pub(super) async fn token(&self) -> Result<Arc<Token>, CloudError> {
        let mut state = self.state.lock().await;
        let due = match state.renewal.latest() {
            Some(token) if self.identities.doubts(token) => Due::Now,
            _ if state.catalog_lacks => Due::At(LACKING_CATALOG_STANDS),
            _ => Due::Halfway,
        };
        if let Some(answer) = state.renewal.current(due) {
            return answer;
        }
        let login = self.log_in(&mut state.no_access).await;
        state.catalog_lacks &= login.is_err();
        state.renewal.record(login)
    }

    /// Logs in, unless that might lock the account.
    ///
    /// After a refusal the password is first tried alone. If it is right, then the project or the
    /// role was missing, and waiting for those needs no limit.
    async fn log_in(&self, no_access: &mut bool) -> Result<Token, Failed> {
        let lacked_access = std::mem::take(no_access);
        let (config, transport) = (&self.config, &self.transport);
        let attempt = self.account.admit(Duration::ZERO).await?;
        let scoped = matches!(
            config.auth,
            Auth::Password {
                target: Some(_),
                ..
            }
        );
        let mut proven = false;
        let result = async {
            if scoped && (self.account.is_refused() || lacked_access) {
                keystone::check_password(config, transport).await?;
                attempt.accepted();
                proven = true;
            }
            keystone::log_in(config, transport).await
        };
        match result.await {
            Ok(token) => {
                attempt.accepted();
                Ok(token)
            }
            Err(Failure::Refused(error)) if proven => {
                *no_access = true;
                let error = error.context(
                    "the password is right, but the project or domain is missing or disabled, \
                         or the user has no role there",
                );
                Err(Failed::standing(error, NO_ACCESS_STANDS))
            }
            Err(Failure::Refused(error)) => Err(attempt.refused(error).into()),
            Err(Failure::Other(error)) => Err(error.into()),
        }
    }

    /// Forgets the token if its project or user has gone, which Keystone is asked unless creates
    /// are coming steadily.
    pub(super) async fn check_before_create(&self) {
        let _checking = self.checking.lock().await;
        let last_write = self
            .last_write
            .lock()
            .replace(Write::Create(Instant::now()));
        let Some(token) = self.state.lock().await.renewal.latest().cloned() else {
            return;
        };
        let steady = match last_write {
            // A project is emptied before it is deleted.
            Some(Write::Delete(at)) if at >= token.received => false,
            Some(Write::Create(at)) => at.max(token.received).elapsed() < STEADY,
            _ => token.received.elapsed() < STEADY,
        };
        let check = keystone::is_void(&self.config, &self.transport, &token);
        if self.identities.doubts(&token)
            || !steady && timeout(CHECK_TIMEOUT, check).await == Ok(true)
        {
            self.discard(&token).await;
        }
    }

    pub(super) fn note_delete(&self) {
        *self.last_write.lock() = Some(Write::Delete(Instant::now()));
    }

    /// Has the token renewed early, in case the catalog has been mended.
    pub(super) async fn note_missing_endpoint(&self) {
        self.state.lock().await.catalog_lacks = true;
    }

    /// Forgets a token that a service refused, unless it has been replaced already.
    pub(super) async fn discard(&self, refused: &Arc<Token>) {
        self.state.lock().await.renewal.discard(refused);
    }
}
