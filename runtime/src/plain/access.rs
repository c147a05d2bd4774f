//! Works out from a Secret who calls which server, and with what proof.

use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::AUTHORIZATION;
use http::{HeaderName, HeaderValue};
use url::Url;

use super::login::TokenRequest;
use super::query_key::QueryKey;
use super::secret::{Endpoint, Secret};
use super::{Offered, Profile, oauth};
use crate::cloud::provider::Trust;
use crate::cloud::tls::Identity;
use crate::cloud::{CloudError, Credentials, Sensitive};

/// The keys that each stand for a way to log in.
const WAYS: &[&str] = &["token", "apiKey", "username", "clientId"];

/// Everything that decides who calls which server.
pub(super) struct Access {
    /// The endpoint, with the API's base path.
    pub root: Url,
    pub trust: Trust,
    pub identity: Option<Identity>,
    /// Who logs in, if that is no secret.
    pub user: Option<String>,
    pub way: Way,
}

/// What a request shows to prove who sends it.
pub(super) enum Way {
    /// Nothing, or only the connection's certificate.
    Nothing,
    Header(Proof),
    /// A header that holds a password, so that refusals can lock an account.
    Password(Proof),
    Query(QueryKey),
    /// The token that this request brings.
    Token(Box<TokenRequest>),
}

/// A header that holds credentials.
pub(super) struct Proof {
    pub header: HeaderName,
    pub value: HeaderValue,
    /// What a server's reply must not quote back.
    pub secrets: Vec<Sensitive>,
}

/// A way, and who logs in by it.
pub(super) type Chosen = (Way, Option<String>);

impl Access {
    pub(super) fn read(
        credentials: &Credentials,
        profile: &Profile,
        offered: &Offered,
    ) -> Result<Self, CloudError> {
        let secret = Secret(credentials);
        let endpoint = secret.endpoint(profile.base_path)?;
        let identity = identity(secret)?;
        let (way, user) = match secret.word("login")? {
            Some(name) => named(name, secret, &endpoint, profile, offered)?,
            None => match by_keys(secret, &endpoint, profile, offered)? {
                Some(chosen) => chosen,
                None if identity.is_some() => (Way::Nothing, None),
                None => return Err(no_single_way(offered)),
            },
        };
        let authority = secret.bytes("cacert");
        Ok(Self {
            root: endpoint.root,
            trust: authority.map_or(Trust::Default, |pem| Trust::Only(pem.to_vec())),
            identity,
            user,
            way,
        })
    }
}

impl Proof {
    pub(super) fn new(
        header: HeaderName,
        value: &str,
        secrets: &[&str],
    ) -> Result<Self, CloudError> {
        let unfit =
            |_| CloudError::not_sent("the credentials have a character that no header can hold");
        let mut value = HeaderValue::from_str(value).map_err(unfit)?;
        value.set_sensitive(true);
        Ok(Self {
            header,
            value,
            secrets: secrets.iter().copied().map(Sensitive::new).collect(),
        })
    }

    /// Basic authentication. Some APIs take a key as the user's name, with no password.
    pub(super) fn basic(user: &str, password: Option<&str>) -> Result<Self, CloudError> {
        let pair = BASE64_STANDARD.encode(format!("{user}:{}", password.unwrap_or_default()));
        let secrets = [&pair, password.unwrap_or(user)];
        Self::new(AUTHORIZATION, &format!("Basic {pair}"), &secrets)
    }
}

fn identity(secret: Secret<'_>) -> Result<Option<Identity>, CloudError> {
    let identity = match (secret.bytes("tls.crt"), secret.bytes("tls.key")) {
        (None, None) => return Ok(None),
        (Some(chain), Some(key)) => Identity::from_pem(chain, key),
        _ => Err("a client certificate needs both of the keys \"tls.crt\" and \"tls.key\""),
    };
    identity.map(Some).map_err(CloudError::not_sent)
}

/// The way that the key `login` names.
fn named(
    name: &str,
    secret: Secret<'_>,
    endpoint: &Endpoint,
    profile: &Profile,
    offered: &Offered,
) -> Result<Chosen, CloudError> {
    let without = |keys| match secret.first_of(keys) {
        None => Ok(()),
        Some(key) => Err(CloudError::not_sent(format!(
            "key \"login\" is {name:?}, which does not go with the key {key:?}"
        ))),
    };
    match (name, offered.calls.iter().find(|call| call.name == name)) {
        (_, Some(call)) => call.prepare(secret, endpoint, profile),
        ("none", _) => without(WAYS).map(|()| (Way::Nothing, None)),
        ("oauth2", _) => {
            without(&["token", "apiKey"])?;
            oauth::prepare(secret, endpoint, offered)
        }
        _ => Err(CloudError::not_sent(format!(
            "key \"login\" is none of {}",
            names(offered)
        ))),
    }
}

/// The way that the Secret's keys stand for, if they stand for any.
fn by_keys(
    secret: Secret<'_>,
    endpoint: &Endpoint,
    profile: &Profile,
    offered: &Offered,
) -> Result<Option<Chosen>, CloudError> {
    let (token, key) = (secret.word("token")?, secret.word("apiKey")?);
    Ok(Some(match (token, key, secret.text("username")?) {
        // A program that renews the `token` may keep its own OAuth2 keys beside it.
        (Some(token), None, None) => {
            let proof = Proof::new(AUTHORIZATION, &format!("Bearer {token}"), &[token])?;
            (Way::Header(proof), None)
        }
        (None, Some(key), None) => (api_key(key, secret, profile, offered)?, None),
        (None, None, _) if secret.first_of(oauth::SIGNS).is_some() => {
            oauth::prepare(secret, endpoint, offered)?
        }
        (None, None, Some(user)) => match secret.text("password")? {
            None => (Way::Header(Proof::basic(user, None)?), None),
            password => (
                Way::Password(Proof::basic(user, password)?),
                Some(user.to_owned()),
            ),
        },
        (None, None, None) => return Ok(None),
        _ => {
            let message = "the Secret needs exactly one of the keys \"token\", \"apiKey\" and \"username\", and has several";
            return Err(CloudError::not_sent(message));
        }
    }))
}

fn api_key(
    key: &str,
    secret: Secret<'_>,
    profile: &Profile,
    offered: &Offered,
) -> Result<Way, CloudError> {
    let place = match (secret.word("apiKeyHeader")?, secret.word("apiKeyQuery")?) {
        (None, None) if profile.key_header.is_some() => (profile.key_header, None),
        (None, None) => (None, offered.key_query),
        given => given,
    };
    match place {
        (Some(header), None) => {
            let unfit = |_| CloudError::not_sent("key \"apiKeyHeader\" is no name of a header");
            // Some APIs want a word before the key, and quote back only the key.
            let bare = key.split_whitespace().next_back().unwrap_or(key);
            Proof::new(header.parse().map_err(unfit)?, key, &[bare]).map(Way::Header)
        }
        (None, Some(parameter)) => Ok(Way::Query(QueryKey::new(parameter, key))),
        (None, None) => Err(CloudError::not_sent(
            "the Secret has no key \"apiKeyHeader\" or \"apiKeyQuery\" to say where its \"apiKey\" goes",
        )),
        (Some(_), Some(_)) => Err(CloudError::not_sent(
            "the Secret may have only one of the keys \"apiKeyHeader\" and \"apiKeyQuery\"",
        )),
    }
}

fn no_single_way(offered: &Offered) -> CloudError {
    CloudError::not_sent(format!(
        "the Secret needs exactly one of the keys \"token\", \"apiKey\" and \"username\", or \
         \"clientId\" for OAuth2, or \"tls.crt\" and \"tls.key\", or \"login\" with one of {}",
        names(offered)
    ))
}

/// What the key `login` may hold.
fn names(offered: &Offered) -> String {
    let calls = offered
        .calls
        .iter()
        .map(|call| format!("{:?}, ", call.name));
    format!("{}\"oauth2\" and \"none\"", String::from_iter(calls))
}
