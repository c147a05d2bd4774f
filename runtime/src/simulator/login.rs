//! Issues tokens, and finds out who a request is from.

use std::collections::{BTreeMap, HashMap};

use base64::prelude::{BASE64_STANDARD, Engine};
use http::Method;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::call::{Answer, Call, Reply};
use super::cloud::{Cloud, uuid};
use crate::cloud::Service;

/// The password, key or token of every simulator. It protects nothing, and lets a Secret outlive a restart.
pub(super) const SECRET: &str = "not-a-secret-but-simulated";
pub(super) const PROJECT: &str = "5157a7ed5157a7ed5157a7ed5157a7ed";
const KEYSTONE: &str = "/identity/v3";
const OAUTH: &str = "/simulated-login/token";
const LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// How clients log in. All but Keystone have the path that the API's calls start with.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Login {
    /// With a password at Keystone, whose catalog has each service.
    Keystone,
    /// With a fixed bearer token.
    Token {
        /// As in the manager's profile.
        base_path: &'static str,
    },
    /// With a fixed key in a header.
    Key {
        /// As in the manager's profile.
        base_path: &'static str,
        /// The header's name.
        header: &'static str,
    },
    /// With OAuth2's client credentials.
    OAuth2 {
        /// As in the manager's profile.
        base_path: &'static str,
    },
}

/// Who has logged in. Everybody may do everything.
#[derive(Debug, Clone, Default)]
pub(super) struct Caller {
    pub project: Option<String>,
}

pub(super) type Tokens = HashMap<String, (Caller, Timestamp)>;

impl Login {
    /// The files of a Secret for the simulator at `url`.
    pub(super) fn files(self, url: &str) -> BTreeMap<&'static str, String> {
        let keys = match self {
            Self::Keystone => return [("clouds.yaml", clouds_yaml(url))].into(),
            Self::Token { .. } => vec![("token", SECRET)],
            Self::Key { header, .. } => vec![("apiKey", SECRET), ("apiKeyHeader", header)],
            Self::OAuth2 { .. } => vec![
                ("clientId", "manager"),
                ("clientSecret", SECRET),
                ("tokenUrl", OAUTH),
            ],
        };
        let all = keys.into_iter().chain([("endpoint", url)]);
        all.map(|(key, value)| (key, value.to_owned())).collect()
    }

    /// What the paths of `service` start with.
    pub(super) fn root(self, service: &Service) -> String {
        let root = match self {
            Self::Keystone => format!("/{}/{}", service.name, service.version),
            Self::Token { base_path }
            | Self::Key { base_path, .. }
            | Self::OAuth2 { base_path } => base_path.to_owned(),
        };
        root.trim_end_matches('/').to_owned()
    }

    /// The answer to `call`, if it asks for a token or about one.
    pub(super) fn answer(self, cloud: &Cloud, tokens: &mut Tokens, call: &Call) -> Option<Answer> {
        let is_keystones = call.path.strip_prefix(KEYSTONE) == Some("/auth/tokens");
        Some(match self {
            Self::Keystone if is_keystones && call.method == Method::POST => {
                self.keystone(cloud, tokens, call)
            }
            Self::Keystone if is_keystones => {
                self.caller(tokens, call).map(|_| Reply::ok(json!({})))
            }
            Self::OAuth2 { .. } if call.path == OAUTH => oauth(tokens, call),
            _ => return None,
        })
    }

    pub(super) fn caller(self, tokens: &Tokens, call: &Call) -> Answer<Caller> {
        let bearer = || call.header("authorization")?.strip_prefix("Bearer ");
        let fixed = |given| (given == Some(SECRET)).then(Caller::default);
        let issued = |given: Option<&str>| {
            let (caller, end) = tokens.get(given?)?;
            (Timestamp::now() < *end).then(|| caller.clone())
        };
        let caller = match self {
            Self::Keystone => issued(call.header("x-auth-token")),
            Self::Token { .. } => fixed(bearer()),
            Self::Key { header, .. } => fixed(call.header(header)),
            Self::OAuth2 { .. } => issued(bearer()),
        };
        caller.ok_or_else(refusal)
    }

    /// Takes the simulator's own password, and that of any user or credential that was made in it.
    fn keystone(self, cloud: &Cloud, tokens: &mut Tokens, call: &Call) -> Answer {
        let (identity, scope) = (&call.body["auth"]["identity"], &call.body["auth"]["scope"]);
        let (who, key) = match identity.get("application_credential") {
            Some(credential) => (credential, "secret"),
            None => (&identity["password"]["user"], "password"),
        };
        let is_theirs = |made: &Value| {
            let agrees = |field| !who[field].is_null() && made[field] == who[field];
            agrees(key) && (agrees("id") || agrees("name"))
        };
        let tables = cloud.tables.iter();
        let tables = tables.filter(|(table, _)| table.starts_with("identity/"));
        let mut made = tables.flat_map(|(_, rows)| rows.values());
        if who[key] != SECRET && !made.any(|it| is_theirs(&it.fields)) {
            return Err(refusal());
        }

        let project = scope["project"]["id"].as_str().unwrap_or(PROJECT);
        let services = cloud.resources.iter().map(|it| &it.collection.service);
        let services = BTreeMap::from_iter(services.map(|it| (it.name, it)));
        let host = call.header("host").unwrap_or_default();
        let catalog = services.values().map(|service| {
            let url = format!("http://{host}{}", self.root(service));
            let endpoint = json!({ "interface": "public", "region_id": "RegionOne", "url": url });
            json!({ "type": service.types.first(), "endpoints": [endpoint] })
        });
        let caller = Caller {
            project: Some(project.to_owned()),
        };
        let (token, end) = issue(tokens, caller);
        let body = json!({ "token": {
            "issued_at": end - LIFETIME,
            "expires_at": end,
            "project": { "id": project },
            "user": { "id": who.get("id").or(who.get("name")) },
            "catalog": Vec::from_iter(catalog),
        } });
        Ok(Reply::json(201, body).header("x-subject-token", token))
    }
}

fn oauth(tokens: &mut Tokens, call: &Call) -> Answer {
    let expected = BASE64_STANDARD.encode(format!("manager:{SECRET}"));
    if call.header("authorization") != Some(&format!("Basic {expected}")) {
        return Err(refusal());
    }
    let (token, _) = issue(tokens, Caller::default());
    let seconds = LIFETIME.as_secs();
    let body = json!({ "access_token": token, "token_type": "Bearer", "expires_in": seconds });
    Ok(Reply::ok(body))
}

fn issue(tokens: &mut Tokens, caller: Caller) -> (String, Timestamp) {
    let (token, end) = (uuid(), Timestamp::now() + LIFETIME);
    tokens.insert(token.clone(), (caller, end));
    (token, end)
}

fn refusal() -> Reply {
    Reply::error(401, "these are not the simulator's credentials")
}

/// With the two clouds that the generated tests use.
fn clouds_yaml(url: &str) -> String {
    let cloud = |name: &str, user: &str| {
        format!(
            "  {name}:
    auth:
      auth_url: {url}{KEYSTONE}
      username: {user}
      password: {SECRET}
      user_domain_name: Default
      project_id: {PROJECT}
"
        )
    };
    let clouds = cloud("openstack", "demo") + &cloud("openstack-admin", "admin");
    format!("clouds:\n{clouds}")
}
