//! Sends requests with a login's token.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use http::{HeaderMap, HeaderValue};

use super::keystone::Token;
use super::login::Login;
use super::{CONVENTIONS, fault, handout};
use crate::cloud::{CloudError, Conventions, Request, Response, Scope, Service, Session};

/// A login, held to the scope that it had when the session was opened.
pub(super) struct OpenStackSession {
    login: Arc<Login>,
    scope: Scope,
    user: Option<String>,
}

impl OpenStackSession {
    pub(super) async fn open(login: Arc<Login>) -> Result<Self, CloudError> {
        let token = login.token().await?;
        let (scope, user) = (token.scope.clone(), token.user.clone());
        Ok(Self { login, scope, user })
    }

    async fn attempt(&self, service: &Service, request: &Request) -> Result<Response, CloudError> {
        let token = self.login.token().await?;
        // A project's name can come to mean another project, in which everything would be a 404.
        if token.scope != self.scope || token.user != self.user {
            return Err(CloudError::not_sent(
                "the credentials now lead to another project, region or user",
            ));
        }
        let result = self.send_with(&token, service, request).await;
        if result.as_ref().is_err_and(is_unauthorized) {
            self.login.discard(&token).await;
        }
        result.map_err(|error| error.hiding([&token.secret]))
    }

    async fn send_with(
        &self,
        token: &Token,
        service: &Service,
        request: &Request,
    ) -> Result<Response, CloudError> {
        let Login {
            config,
            transport,
            roots,
            ..
        } = &*self.login;
        let mut headers = HeaderMap::new();
        let mut secret = header_value(token.secret.expose())?;
        secret.set_sensitive(true);
        headers.insert("x-auth-token", secret);

        let catalog = &token.catalog;
        let endpoint = catalog.endpoint(service, config.interface, config.region.as_deref());
        if endpoint.is_err() {
            self.login.note_missing_endpoint().await;
        }
        let root = roots.find(transport, service, endpoint?, &headers).await?;
        let mut may_repeat = true;
        loop {
            let version = roots.ceilings.choose(service, &root, request)?;
            if let Some(version) = &version {
                ask_for_microversion(&mut headers, service, version)?;
            }
            let reply = transport.send(service.name, &root, request, headers.clone());
            match fault::check(reply.await?) {
                Err(error)
                    if may_repeat && roots.ceilings.learn(&root, version.as_deref(), &error) =>
                {
                    may_repeat = false;
                }
                result => return result,
            }
        }
    }
}

#[async_trait]
impl Session for OpenStackSession {
    fn scope(&self) -> Scope {
        self.scope.clone()
    }

    fn user(&self) -> Option<&str> {
        self.user.as_deref()
    }

    fn key(&self) -> &str {
        self.login.config.auth_url.as_str()
    }

    fn conventions(&self) -> Conventions {
        CONVENTIONS
    }

    fn secret_for(&self, login: &[(&str, &str)]) -> BTreeMap<String, String> {
        let (project, ca) = (&self.scope.project, self.login.transport.default_ca());
        handout::secret(&self.login.config, project.as_deref(), ca, login)
    }

    async fn send(&self, service: &Service, mut request: Request) -> Result<Response, CloudError> {
        if let Some(guest) = request.guest.take() {
            let step = format!("as user {}", guest.user);
            let session = Self::open(Arc::new(self.login.of(guest))).await;
            let session = session.map_err(|error| error.context(step))?;
            return session.send(service, request).await;
        }
        let result = match self.attempt(service, &request).await {
            Err(error) if is_unauthorized(&error) => self.attempt(service, &request).await,
            result => result,
        };
        result.map_err(|error| error.context(format!("{} {}", request.method, request.path)))
    }
}

fn is_unauthorized(error: &CloudError) -> bool {
    error.status() == Some(401)
}

/// Some services go by an older name in the standard header, or read only one of their own.
fn ask_for_microversion(
    headers: &mut HeaderMap,
    service: &Service,
    version: &str,
) -> Result<(), CloudError> {
    let (name, own_header) = match service.name {
        "baremetal" => ("baremetal", Some("x-openstack-ironic-api-version")),
        "block-storage" => ("volume", None),
        "compute" => ("compute", Some("x-openstack-nova-api-version")),

        name @ "shared-file-system" => (name, Some("x-openstack-manila-api-version")),
        name => (name, None),
    };
    headers.insert(
        "openstack-api-version",
        header_value(&format!("{name} {version}"))?,
    );
    if let Some(own_header) = own_header {
        headers.insert(own_header, header_value(version)?);
    }
    Ok(())
}

fn header_value(text: &str) -> Result<HeaderValue, CloudError> {
    HeaderValue::from_str(text).map_err(|error| CloudError::not_sent(error.to_string()))
}
