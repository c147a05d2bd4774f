//! Asks Keystone for a token, and whether one is still good.

use std::time::Duration;

use http::{HeaderMap, HeaderValue};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::catalog::Catalog;
use super::config::{ApplicationCredential, Auth, Config, InDomain};
use super::fault;
use crate::cloud::provider::Transport;
use crate::cloud::renewal::Expiring;
use crate::cloud::{CloudError, LOGIN, Method, Request, Response, Scope, Sensitive};

/// Keystone's default, assumed when a token does not say.
const USUAL_LIFETIME: Duration = Duration::from_secs(3600);

/// The result of a login.
pub(super) struct Token {
    pub secret: Sensitive,
    pub scope: Scope,
    pub user: Option<String>,
    /// The IDs of the user, the project and all else without which the token is void.
    pub rests_on: Vec<String>,
    pub catalog: Catalog,
    /// When it was asked for.
    pub received: Instant,
    pub lifetime: Duration,
}

impl Expiring for Token {
    fn received(&self) -> Instant {
        self.received
    }

    fn lifetime(&self) -> Duration {
        self.lifetime
    }
}

#[derive(Deserialize)]
struct Reply {
    token: Issued,
}

#[derive(Deserialize)]
struct Issued {
    issued_at: Option<String>,
    expires_at: Option<String>,
    project: Option<Identified>,
    user: Option<Identified>,
    domain: Option<Identified>,
    application_credential: Option<Identified>,
    #[serde(rename = "OS-TRUST:trust")]
    trust: Option<Identified>,
    #[serde(default)]
    catalog: Catalog,
}

#[derive(Deserialize)]
struct Identified {
    id: String,
    #[serde(default)]
    domain: Value,
}

/// Why there is no token.
pub(super) enum Failure {
    /// Keystone says the same to a wrong password and to a project in which the user has no role.
    Refused(CloudError),
    Other(CloudError),
}

pub(super) async fn log_in(config: &Config, transport: &Transport) -> Result<Token, Failure> {
    let asked = Instant::now();
    let response = post(config, transport, request_body(&config.auth)).await;
    let token = response.and_then(|response| read_token(config, &response, asked));
    token.map_err(|error| failure(config, error))
}

/// Logs in to no project, which tests the password alone.
pub(super) async fn check_password(config: &Config, transport: &Transport) -> Result<(), Failure> {
    let mut body = request_body(&config.auth);
    body["auth"]["scope"] = "unscoped".into();
    let response = post(config, transport, body).await;
    response.map(drop).map_err(|error| failure(config, error))
}

/// Whether Keystone says that `token` is void. An outage says nothing.
pub(super) async fn is_void(config: &Config, transport: &Transport, token: &Token) -> bool {
    let Ok(mut secret) = HeaderValue::from_str(token.secret.expose()) else {
        return false;
    };
    secret.set_sensitive(true);
    let mut headers = HeaderMap::new();
    headers.insert("x-auth-token", secret.clone());
    headers.insert("x-subject-token", secret);
    let request = Request::new(Method::GET, "auth/tokens").query("nocatalog", "");
    let reply = transport.send("token-check", &config.auth_url, &request, headers);
    (reply.await).is_ok_and(|response| matches!(response.status, 401 | 404))
}

async fn post(config: &Config, transport: &Transport, body: Value) -> Result<Response, CloudError> {
    let request = Request::new(Method::POST, "auth/tokens").body(body);
    let response = transport
        .send(LOGIN, &config.auth_url, &request, HeaderMap::new())
        .await?;
    fault::check(response)
}

fn failure(config: &Config, error: CloudError) -> Failure {
    let kind = match error.status() {
        Some(401) => Failure::Refused,
        _ => Failure::Other,
    };
    let step = format!("logging in at {}", config.auth_url);
    kind(error.hiding([config.auth.secret()]).before_request(step))
}

fn read_token(config: &Config, response: &Response, asked: Instant) -> Result<Token, CloudError> {
    let secret = response.header("x-subject-token").ok_or_else(|| {
        CloudError::not_sent(
            "the reply has no X-Subject-Token: auth_url must be Keystone's address",
        )
    })?;
    let Reply { token } = response.json()?;
    let project = token.project.as_ref().map(|project| project.id.clone());
    Ok(Token {
        secret: Sensitive::new(secret),
        received: asked,
        rests_on: token.ids(),
        lifetime: token.lifetime().unwrap_or(USUAL_LIFETIME),
        scope: Scope {
            endpoint: None,
            project: project.clone(),
            region: config
                .region
                .clone()
                .or_else(|| token.catalog.only_region()),
        },
        user: token.user.map(|user| user.id),
        catalog: token
            .catalog
            .with_routes(&config.routes, project.as_deref()),
    })
}

impl Issued {
    fn ids(&self) -> Vec<String> {
        let parts = [
            &self.user,
            &self.project,
            &self.domain,
            &self.application_credential,
            &self.trust,
        ];
        let parts = parts.into_iter().flatten();
        let ids = parts.flat_map(|it| [Some(&*it.id), it.domain["id"].as_str()]);
        ids.flatten().map(str::to_owned).collect()
    }

    /// Both times are Keystone's, so it does not matter if our clock disagrees.
    fn lifetime(&self) -> Option<Duration> {
        let time = |text: &Option<String>| text.as_ref()?.parse::<Timestamp>().ok();
        let issued = time(&self.issued_at).unwrap_or_else(Timestamp::now);
        time(&self.expires_at)?
            .duration_since(issued)
            .try_into()
            .ok()
    }
}

#[derive(Serialize)]
struct WithPassword<'a> {
    #[serde(flatten)]
    user: &'a InDomain,
    password: &'a Sensitive,
}

#[derive(Serialize)]
struct WithSecret<'a> {
    #[serde(flatten)]
    credential: &'a ApplicationCredential,
    secret: &'a Sensitive,
}

fn request_body(auth: &Auth) -> Value {
    match auth {
        Auth::Password {
            user,
            password,
            target,
        } => {
            let user = WithPassword { user, password };
            let identity = json!({"methods": ["password"], "password": {"user": user}});
            match target {
                Some(target) => json!({"auth": {"identity": identity, "scope": target}}),
                None => json!({"auth": {"identity": identity}}),
            }
        }
        Auth::ApplicationCredential { credential, secret } => json!({"auth": {"identity": {
            "methods": ["application_credential"],
            "application_credential": WithSecret { credential, secret },
        }}}),
    }
}
