//! Asks Keystone for a token.

use std::time::Duration;

use http::HeaderMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::catalog::Catalog;
use super::config::{ApplicationCredential, Auth, Config, InDomain};
use super::fault;
use crate::cloud::provider::Transport;
use crate::cloud::{CloudError, Method, Request, Scope, Sensitive};

/// Keystone's default, assumed when a token does not say.
const USUAL_LIFETIME: Duration = Duration::from_secs(3600);

/// The result of a login.
pub(super) struct Token {
    pub secret: Sensitive,
    pub scope: Scope,
    pub user: Option<String>,
    pub catalog: Catalog,
    pub received: Instant,
    pub lifetime: Duration,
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
    #[serde(default)]
    catalog: Catalog,
}

#[derive(Deserialize)]
struct Identified {
    id: String,
}

pub(super) async fn log_in(config: &Config, transport: &Transport) -> Result<Token, CloudError> {
    issue(config, transport).await.map_err(|error| {
        let step = format!("logging in at {}", config.auth_url);
        error.hiding([config.auth.secret()]).before_request(step)
    })
}

async fn issue(config: &Config, transport: &Transport) -> Result<Token, CloudError> {
    let request = Request::new(Method::POST, "auth/tokens").body(request_body(&config.auth));
    let response = transport
        .send("login", &config.auth_url, &request, HeaderMap::new())
        .await?;
    let response = fault::check(response)?;
    let secret = response.header("x-subject-token").ok_or_else(|| {
        CloudError::not_sent(
            "the reply has no X-Subject-Token: auth_url must be Keystone's address",
        )
    })?;
    let Reply { token } = response.json()?;
    Ok(Token {
        secret: Sensitive::new(secret),
        received: Instant::now(),
        lifetime: token.lifetime().unwrap_or(USUAL_LIFETIME),
        scope: Scope {
            endpoint: None,
            project: token.project.map(|project| project.id),
            region: config
                .region
                .clone()
                .or_else(|| token.catalog.only_region()),
        },
        user: token.user.map(|user| user.id),
        catalog: token.catalog,
    })
}

impl Issued {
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
