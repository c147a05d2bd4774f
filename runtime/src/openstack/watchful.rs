//! Keeps a session from creating resources in a project that has gone.
//!
//! Services remember a token for minutes, and do not ask Keystone whether its project still exists.

use std::sync::Arc;

use async_trait::async_trait;

use super::login::Login;
use super::session::OpenStackSession;
use crate::cloud::{CloudError, Method, Request, Response, Service, Session, pass_on};

/// Has the login checked before a create, and tells all logins of writes to Keystone.
pub(super) struct Watchful {
    inner: OpenStackSession,
    login: Arc<Login>,
}

impl Watchful {
    pub(super) async fn open(login: Arc<Login>) -> Result<Self, CloudError> {
        let inner = OpenStackSession::open(login.clone()).await?;
        Ok(Self { inner, login })
    }
}

#[async_trait]
impl Session for Watchful {
    pass_on!(inner);

    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        // Keystone itself sees at once that a token is no longer good.
        if service.types.contains(&"identity") {
            let result = self.inner.send(service, request.clone()).await;
            self.login.identities.note(&request, &result);
            return result;
        }
        match request.method {
            Method::POST => self.login.check_before_create().await,
            Method::DELETE => self.login.note_delete(),
            _ => {}
        }
        self.inner.send(service, request).await
    }
}
