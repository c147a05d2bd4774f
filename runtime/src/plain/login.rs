//! Keeps one Secret supplied with a token.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::HeaderMap;
use tokio::sync::Mutex;
use tokio::time::Instant;
use url::{Position, Url, form_urlencoded};

use super::fault;
use super::token::{Reading, Token};
use crate::cloud::lockout::Account;
use crate::cloud::provider::Transport;
use crate::cloud::renewal::{Due, Renewal};
use crate::cloud::{CloudError, LOGIN, Request, Sensitive};

/// For this long after a new token got the same status as the old, that status brings no login.
const FUTILITY_STANDS: Duration = Duration::from_secs(30);

/// The request that brings a token.
pub(super) struct TokenRequest {
    origin: Url,
    request: Request,
    headers: HeaderMap,
    /// Its URL, with no secret in it.
    shown: String,
    /// What the reply must not quote back, longest first.
    secrets: Vec<Sensitive>,
    reading: Reading,
}

/// What a session remembers of its logins.
#[derive(Default)]
pub(super) struct Tokens {
    /// Held across a login, so that only one runs.
    renewal: Mutex<Renewal<Token>>,
    /// When a new token last failed to cure each status.
    futile: parking_lot::Mutex<HashMap<u16, Instant>>,
}

/// All that it takes to get a token.
#[derive(Clone, Copy)]
pub(super) struct Login<'a> {
    pub request: &'a TokenRequest,
    pub tokens: &'a Tokens,
    pub transport: &'a Transport,
    pub account: &'a Account,
}

impl TokenRequest {
    /// Sends `request`, which has no path, to `url`.
    pub(super) fn new(
        url: &Url,
        mut request: Request,
        headers: HeaderMap,
        mut secrets: Vec<Sensitive>,
        reading: Reading,
    ) -> Self {
        let mut origin = url.clone();
        origin.set_path("");
        origin.set_query(None);
        request.path = url.path().to_owned();
        request.query.extend(url.query_pairs().into_owned());
        secrets.sort_by_key(|secret| Reverse(secret.expose().len()));
        let unnamed = Self {
            origin,
            request,
            headers,
            shown: String::new(),
            secrets,
            reading,
        };
        unnamed.shown_as(url)
    }

    /// Has messages name `url`, which may have `{key}` where the real one has that key's value.
    pub(super) fn shown_as(mut self, url: &Url) -> Self {
        self.shown = (url[..Position::AfterPath].replace("%7B", "{")).replace("%7D", "}");
        self
    }
}

impl Login<'_> {
    /// A valid token. It is renewed halfway through its life. If that fails it is used to the end.
    pub(super) async fn token(self) -> Result<Arc<Token>, CloudError> {
        let mut renewal = self.tokens.renewal.lock().await;
        self.supply(&mut renewal, Due::Halfway).await
    }

    /// Another token than the one that got `status`, if that may help.
    ///
    /// A 401 says that the token is void. A 403 is how some servers say the same, and a token may
    /// also lack a right that its user has gained since. But it may be as good as a new one.
    pub(super) async fn replacement(
        self,
        used: &Arc<Token>,
        status: u16,
    ) -> Result<Option<Arc<Token>>, CloudError> {
        let mut renewal = self.tokens.renewal.lock().await;
        let futile = self.tokens.futile.lock().get(&status).copied();
        let is_latest = renewal.latest().is_some_and(|it| Arc::ptr_eq(it, used));
        if is_latest && futile.is_some_and(|at| at.elapsed() < FUTILITY_STANDS) {
            return Ok(None);
        }
        if status == 401 {
            renewal.discard(used);
        }
        let due = if is_latest { Due::Now } else { Due::Halfway };
        let token = self.supply(&mut renewal, due).await?;
        Ok(Some(token).filter(|token| !Arc::ptr_eq(token, used)))
    }

    /// Notes that a replacement got `status` too, so the token was not the cause.
    pub(super) fn note_futile(self, status: u16) {
        self.tokens.futile.lock().insert(status, Instant::now());
    }

    async fn supply(
        self,
        renewal: &mut Renewal<Token>,
        due: Due,
    ) -> Result<Arc<Token>, CloudError> {
        match renewal.current(due) {
            Some(answer) => answer,
            None => renewal.record(self.log_in().await.map_err(Into::into)),
        }
    }

    /// Logs in, unless that might lock the account. The error has no status, so it is never taken
    /// for an answer about a resource.
    async fn log_in(self) -> Result<Token, CloudError> {
        let it = self.request;
        let failure = |error: CloudError| {
            (error.hiding(&it.secrets)).before_request(format!("logging in at {}", it.shown))
        };
        let attempt = self.account.admit(Duration::ZERO).await?;
        let asked = Instant::now();
        let reply = (self.transport).send(LOGIN, &it.origin, &it.request, it.headers.clone());
        let response = reply.await.map_err(failure)?;
        // Servers refuse a password in many ways, even with a 200. These say nothing about it.
        let is_outage = matches!(response.status, 404 | 405 | 407 | 408 | 429 | 500..);
        match fault::check(response).and_then(|response| it.reading.read(&response, asked)) {
            Ok(token) => {
                attempt.accepted();
                Ok(token)
            }
            Err(error) if is_outage => Err(failure(error)),
            Err(error) => Err(attempt.refused(failure(error))),
        }
    }
}

/// `request`, with a form as its body.
pub(super) fn with_form(mut request: Request, fields: Vec<(&str, impl AsRef<str>)>) -> Request {
    let mut form = form_urlencoded::Serializer::new(String::new());
    request.content_type = "application/x-www-form-urlencoded";
    request.body(form.extend_pairs(fields).finish().into())
}
