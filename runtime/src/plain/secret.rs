//! Reads the Secret. It is a tenant's input, and no error quotes a value from it.

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderName;
use http::header::AUTHORIZATION;
use url::Url;

use super::Profile;
use crate::cloud::lockout::Fingerprint;
use crate::cloud::provider::{Trust, parse_endpoint};
use crate::cloud::{CloudError, Credentials, Sensitive};

/// Everything that decides who calls which server.
#[derive(Clone, PartialEq)]
pub(super) struct Access {
    /// The endpoint, with the API's base path.
    pub root: Url,
    pub trust: Trust,
    /// The whole Secret.
    pub source: Fingerprint,
    /// Who logs in with a password. Only then can a refusal lock an account.
    pub user: Option<String>,
    pub header: HeaderName,
    pub value: Sensitive,
    /// What a server's reply must not quote back.
    pub secrets: Vec<Sensitive>,
}

impl Access {
    pub(super) fn read(credentials: &Credentials, profile: &Profile) -> Result<Self, CloudError> {
        let endpoint = required(credentials, "endpoint")?;
        let mut root =
            parse_endpoint(endpoint).map_err(|error| error.context("key \"endpoint\""))?;
        let given = root.path().trim_end_matches('/');
        let base = profile.base_path.trim_end_matches('/');
        let path = format!("{}{base}", given.strip_suffix(base).unwrap_or(given));
        root.set_path(&path);

        let [token, key, user] = ["token", "apiKey", "username"].map(|key| text(credentials, key));
        let (header, value, secrets) = match (token?, key?, user?) {
            (Some(token), None, None) => (
                AUTHORIZATION,
                format!("Bearer {}", token.trim()),
                vec![token.trim().to_owned()],
            ),
            (None, Some(key), None) => {
                // Some APIs want a word before the key, and quote back only the key.
                let bare = key.split_whitespace().next_back().unwrap_or(key);
                (
                    key_header(credentials, profile)?,
                    key.trim().to_owned(),
                    vec![bare.to_owned()],
                )
            }
            (None, None, Some(user)) => {
                // Some APIs take a key as the user's name, with no password.
                let password = text(credentials, "password")?.unwrap_or_default();
                let pair = BASE64_STANDARD.encode(format!("{user}:{password}"));
                let secret = if password.is_empty() { user } else { password };
                (
                    AUTHORIZATION,
                    format!("Basic {pair}"),
                    vec![pair, secret.to_owned()],
                )
            }
            _ => {
                let message = "the Secret needs exactly one of the keys \"token\", \"apiKey\" and \"username\"";
                return Err(CloudError::not_sent(message));
            }
        };
        let authority = credentials
            .data
            .get("cacert")
            .filter(|pem| !pem.trim_ascii().is_empty());
        Ok(Self {
            root,
            trust: authority.cloned().map_or(Trust::Default, Trust::Only),
            source: Fingerprint::of(credentials),
            // Without a password the name is a key, and so a secret.
            user: match (
                text(credentials, "username")?,
                text(credentials, "password"),
            ) {
                (Some(user), Ok(Some(_))) => Some(user.to_owned()),
                _ => None,
            },
            header,
            value: Sensitive::new(value),
            secrets: secrets.into_iter().map(Sensitive::new).collect(),
        })
    }
}

fn key_header(credentials: &Credentials, profile: &Profile) -> Result<HeaderName, CloudError> {
    let name = match profile.key_header {
        Some(usual) => text(credentials, "apiKeyHeader")?.unwrap_or(usual),
        None => required(credentials, "apiKeyHeader")?,
    };
    let unfit = |_| CloudError::not_sent("key \"apiKeyHeader\" is no name of a header");
    name.trim().parse().map_err(unfit)
}

fn required<'a>(credentials: &'a Credentials, key: &str) -> Result<&'a str, CloudError> {
    text(credentials, key)?
        .ok_or_else(|| CloudError::not_sent(format!("the Secret has no key {key:?}")))
}

/// A value that is not empty, without what an editor adds around it.
fn text<'a>(credentials: &'a Credentials, key: &str) -> Result<Option<&'a str>, CloudError> {
    let bytes = credentials.data.get(key).map_or(&[][..], Vec::as_slice);
    let text = str::from_utf8(bytes)
        .map_err(|_| CloudError::not_sent(format!("key {key:?} is not UTF-8 text")))?;
    let text = text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\r', '\n']);
    Ok(Some(text).filter(|text| !text.trim().is_empty()))
}
