//! Sends requests with the proof that a Secret has chosen.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use http::HeaderMap;

use super::access::{Access, Proof, Way};
use super::login::{Login, TokenRequest, Tokens};
use super::{Profile, fault};
use crate::cloud::lockout::Account;
use crate::cloud::provider::Transport;
use crate::cloud::{CloudError, Request, Response, Scope, Service, Session};

/// Every request carries the password. For this long after a success, they may go side by side.
const PROOF_LASTS: Duration = Duration::from_secs(2);

/// What all objects with one Secret share.
pub(super) struct PlainSession {
    profile: Profile,
    access: Access,
    transport: Transport,
    account: Arc<Account>,
    tokens: Tokens,
}

/// One request, which may be sent with one proof and then with another.
#[derive(Clone, Copy)]
struct Call<'a> {
    session: &'a PlainSession,
    service: &'a Service,
    request: &'a Request,
}

impl PlainSession {
    pub(super) fn new(
        profile: Profile,
        access: Access,
        transport: Transport,
        account: Arc<Account>,
    ) -> Self {
        Self {
            profile,
            access,
            transport,
            account,
            tokens: Tokens::default(),
        }
    }

    /// Makes sure of a token, if requests need one.
    pub(super) async fn log_in(&self) -> Result<(), CloudError> {
        match &self.access.way {
            Way::Token(request) => self.login(request).token().await.map(drop),
            _ => Ok(()),
        }
    }

    fn login<'a>(&'a self, request: &'a TokenRequest) -> Login<'a> {
        Login {
            request,
            tokens: &self.tokens,
            transport: &self.transport,
            account: &self.account,
        }
    }
}

impl Call<'_> {
    async fn send(self) -> Result<Response, CloudError> {
        match &self.session.access.way {
            Way::Nothing => fault::check(self.exchange(None).await?),
            Way::Header(proof) => self.with(proof).await,
            Way::Password(proof) => self.with_password(proof).await,
            Way::Token(request) => self.with_token(self.session.login(request)).await,
            Way::Query(key) => {
                let request = &key.added_to(self.request);
                let reply = Call { request, ..self }.exchange(None).await;
                let result = reply.and_then(|response| fault::check(key.removed_from(response)));
                result.map_err(|error| error.hiding(&key.secrets))
            }
        }
    }

    async fn with_password(self, proof: &Proof) -> Result<Response, CloudError> {
        let admitted = self.session.account.admit(PROOF_LASTS).await;
        let attempt = admitted.map_err(|refusal| refusal.before_request("not sent"))?;
        match self.with(proof).await {
            Err(error) if error.status() == Some(401) => Err(attempt.refused(error)),
            result => result.inspect(|_| attempt.accepted()),
        }
    }

    /// A request that is turned away for its token has had no effect, so it can go once more.
    async fn with_token(self, login: Login<'_>) -> Result<Response, CloudError> {
        let turned_away = |result: &Result<Response, CloudError>| {
            (result.as_ref().err()?.status()).filter(|status| matches!(status, 401 | 403))
        };
        let token = login.token().await?;
        let first = self.with(&token.proof).await;
        let Some(status) = turned_away(&first) else {
            return first;
        };
        let replacement = login.replacement(&token, status).await?;
        // An upload's content has been spent.
        let Some(token) = replacement.filter(|_| self.request.upload.is_none()) else {
            return first;
        };
        let second = self.with(&token.proof).await;
        if let Some(status) = turned_away(&second) {
            login.note_futile(status);
        }
        second
    }

    async fn with(self, proof: &Proof) -> Result<Response, CloudError> {
        let result = self.exchange(Some(proof)).await.and_then(fault::check);
        result.map_err(|error| error.hiding(&proof.secrets))
    }

    async fn exchange(self, proof: Option<&Proof>) -> Result<Response, CloudError> {
        let session = self.session;
        let mut headers = constant_headers(&session.profile);
        if let Some(proof) = proof {
            headers.insert(&proof.header, proof.value.clone());
        }
        let (name, root) = (self.service.name, &session.access.root);
        let reply = session.transport.send(name, root, self.request, headers);
        reply.await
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

    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        let request = &with_constant_query(&self.profile, request);
        let call = Call {
            session: self,
            service,
            request,
        };
        let result = call.send().await;
        result.map_err(|error| error.context(format!("{} {}", request.method, request.path)))
    }
}

pub(super) fn constant_headers(profile: &Profile) -> HeaderMap {
    let constant = profile.headers.iter();
    constant
        .filter_map(|(name, value)| Some((name.parse().ok()?, value.parse().ok()?)))
        .collect()
}

pub(super) fn with_constant_query(profile: &Profile, mut request: Request) -> Request {
    for (name, value) in profile.query {
        if request.query.iter().all(|(given, _)| given != name) {
            request = request.query(*name, *value);
        }
    }
    request
}
