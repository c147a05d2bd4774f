//! The request for a token in OAuth2's client credentials and password grants (RFC 6749).

use http::HeaderMap;
use url::Url;

use super::Offered;
use super::access::{Chosen, Proof, Way};
use super::login::{TokenRequest, with_form};
use super::query_key::{form_encoded, spellings};
use super::secret::{Endpoint, Secret};
use super::token::Reading;
use crate::cloud::{CloudError, Method, Request};

/// The keys by which a Secret asks for OAuth2.
pub(super) const SIGNS: &[&str] = &["clientId", "clientSecret", "tokenUrl"];

const READING: Reading = Reading {
    token: "access_token",
    lifetime: Some("expires_in"),
    ..Reading::BEARER
};

pub(super) fn prepare(
    secret: Secret<'_>,
    endpoint: &Endpoint,
    offered: &Offered,
) -> Result<Chosen, CloudError> {
    let (client, client_secret) = (secret.word("clientId")?, secret.text("clientSecret")?);
    let (user, password) = (secret.text("username")?, secret.text("password")?);
    let needs = |what| Err(CloudError::not_sent(format!("OAuth2 needs {what}")));
    let is_proven = client_secret.is_some() || secret.bytes("tls.crt").is_some();
    let mut form = match (user, password) {
        (Some(user), Some(password)) => vec![
            ("grant_type", "password"),
            ("username", user),
            ("password", password),
        ],
        (None, None) if client.is_some() && is_proven => vec![("grant_type", "client_credentials")],
        (None, None) => {
            return needs(
                "the keys \"clientId\" and \"clientSecret\", or \"username\" and \"password\"",
            );
        }
        _ => return needs("both of the keys \"username\" and \"password\", or neither"),
    };
    for key in ["scope", "audience"] {
        form.extend(secret.word(key)?.map(|value| (key, value)));
    }
    let is_in_body = match secret.word("clientAuth")? {
        None | Some("basic") => false,
        Some("body") => true,
        Some(_) => return needs("\"basic\" or \"body\" in the key \"clientAuth\""),
    };

    let (mut headers, mut secrets) = (HeaderMap::new(), Vec::new());
    match (client, client_secret) {
        (None, None) => {}
        (None, Some(_)) => return needs("the key \"clientId\" beside \"clientSecret\""),
        (Some(client), None) => form.push(("client_id", client)),
        (Some(client), Some(proof)) if is_in_body => {
            form.extend([("client_id", client), ("client_secret", proof)]);
        }
        (Some(client), Some(proof)) => {
            let basic = Proof::basic(&form_encoded(client), Some(&form_encoded(proof)))?;
            headers.insert(basic.header, basic.value);
            secrets = basic.secrets;
        }
    }
    secrets.extend(
        password
            .into_iter()
            .chain(client_secret)
            .flat_map(spellings),
    );

    let url = token_url(secret, endpoint, offered)?;
    let request = with_form(Request::new(Method::POST, ""), form);
    let request = TokenRequest::new(&url, request, headers, secrets, READING);
    Ok((
        Way::Token(request.into()),
        user.or(client).map(str::to_owned),
    ))
}

/// Documents often name their vendor's server, or an example's. Credentials go to no host that the
/// Secret does not name.
fn token_url(
    secret: Secret<'_>,
    endpoint: &Endpoint,
    offered: &Offered,
) -> Result<Url, CloudError> {
    if let Some(chosen) = secret.token_url(endpoint)? {
        return Ok(chosen);
    }
    let lack = "OAuth2 needs the key \"tokenUrl\"";
    match offered.token_url.map(|usual| endpoint.resolve(usual)) {
        Some(Ok(usual)) if usual.origin() == endpoint.root.origin() => Ok(usual),
        Some(Ok(usual)) => Err(CloudError::not_sent(format!(
            "{lack}: the API's description has {usual}, which is not on the endpoint's server, \
             so it gets credentials only if the Secret names it"
        ))),
        _ => Err(CloudError::not_sent(lack)),
    }
}
