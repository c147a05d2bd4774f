//! A call of the API's own that trades values of the Secret for a token.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Profile;
use super::access::{Chosen, Way};
use super::login::{TokenRequest, with_form};
use super::query_key::{percent_encoded, spellings};
use super::secret::{Endpoint, Secret};
use super::session::{constant_headers, with_constant_query};
use super::token::Reading;
use crate::cloud::{CloudError, Method, Request};

/// A call that returns a token. A Secret chooses it by having its name in the key `login`.
///
/// In the path and in the body's strings, `{key}` stands for that key of the Secret.
///
/// ```
/// use orc_runtime::plain::LoginCall;
///
/// const LOGINS: &[LoginCall] = &[LoginCall::new("user", "/sessions/{username}", "auth.token")
///     .json(r#"{"password": "{password}"}"#)
///     .lifetime("auth.seconds")
///     .header("X-Session", "")];
/// ```
#[derive(Debug, Clone, Copy)]
pub struct LoginCall {
    pub(super) name: &'static str,
    method: &'static str,
    path: &'static str,
    body: Body,
    reading: Reading,
}

#[derive(Debug, Clone, Copy)]
enum Body {
    None,
    Json(&'static str),
    Form(&'static [(&'static str, &'static str)]),
}

/// Puts a Secret's values into texts, and remembers which.
struct Filler<'a> {
    secret: Secret<'a>,
    used: BTreeMap<String, &'a str>,
}

impl LoginCall {
    /// A `POST` to `path` below the base path, whose reply has a bearer token in the field `token`.
    /// Dots lead into nested objects, and the empty field is the whole reply.
    pub const fn new(name: &'static str, path: &'static str, token: &'static str) -> Self {
        Self {
            name,
            method: "POST",
            path,
            body: Body::None,
            reading: Reading {
                token,
                ..Reading::BEARER
            },
        }
    }

    /// Another method than `POST`.
    #[must_use]
    pub const fn method(mut self, method: &'static str) -> Self {
        self.method = method;
        self
    }

    /// Sends this JSON as the body.
    #[must_use]
    pub const fn json(mut self, body: &'static str) -> Self {
        self.body = Body::Json(body);
        self
    }

    /// Sends a form with these fields as the body.
    #[must_use]
    pub const fn form(mut self, fields: &'static [(&'static str, &'static str)]) -> Self {
        self.body = Body::Form(fields);
        self
    }

    /// The reply's field that says how many seconds the token lasts, or until when.
    #[must_use]
    pub const fn lifetime(mut self, field: &'static str) -> Self {
        self.reading.lifetime = Some(field);
        self
    }

    /// The header that carries the token, and what comes before the token in it.
    #[must_use]
    pub const fn header(mut self, name: &'static str, prefix: &'static str) -> Self {
        (self.reading.header, self.reading.prefix) = (name, prefix);
        self
    }

    pub(super) fn prepare(
        &self,
        secret: Secret<'_>,
        endpoint: &Endpoint,
        profile: &Profile,
    ) -> Result<Chosen, CloudError> {
        let used = BTreeMap::new();
        let mut filler = Filler { secret, used };
        let request = self.fill(&mut filler, endpoint, profile);
        let request = request.map_err(|error| error.context(format!("login {:?}", self.name)))?;
        Ok((Way::Token(request.into()), filler.user().map(str::to_owned)))
    }

    fn fill(
        &self,
        filler: &mut Filler<'_>,
        endpoint: &Endpoint,
        profile: &Profile,
    ) -> Result<TokenRequest, CloudError> {
        let unfit = |what| CloudError::not_sent(format!("its {what} cannot be read"));
        let method = Method::from_bytes(self.method.as_bytes()).map_err(|_| unfit("method"))?;
        let request = Request::new(method, "");
        let request = match self.body {
            Body::None => request,
            Body::Json(text) => {
                let mut body = serde_json::from_str(text).map_err(|_| unfit("body"))?;
                filler.json(&mut body)?;
                request.body(body)
            }
            Body::Form(fields) => {
                let filled = (fields.iter())
                    .map(|(name, value)| Ok((*name, filler.text(value, str::to_owned)?)));
                with_form(request, filled.collect::<Result<Vec<_>, CloudError>>()?)
            }
        };
        let below_base =
            |path: &str| endpoint.resolve(&format!("./{}", path.trim_start_matches('/')));
        let (url, shown) = match filler.secret.token_url(endpoint)? {
            Some(chosen) => (chosen.clone(), chosen),
            None => (
                below_base(&filler.text(self.path, percent_encoded)?)?,
                below_base(self.path)?,
            ),
        };
        let user = filler.user().map(|_| "username");
        let hidden = (filler.used.iter()).filter(|(key, _)| Some(key.as_str()) != user);
        let secrets = hidden.flat_map(|(_, value)| spellings(value)).collect();
        let (request, headers) = (
            with_constant_query(profile, request),
            constant_headers(profile),
        );
        Ok(TokenRequest::new(&url, request, headers, secrets, self.reading).shown_as(&shown))
    }
}

impl<'a> Filler<'a> {
    /// A name that is all that the call sends is a key, and so a secret.
    fn user(&self) -> Option<&'a str> {
        (self.used.get("username").copied()).filter(|_| self.used.len() > 1)
    }

    fn json(&mut self, value: &mut Value) -> Result<(), CloudError> {
        match value {
            Value::String(text) => *text = self.text(text, str::to_owned)?,
            Value::Array(items) => items.iter_mut().try_for_each(|it| self.json(it))?,
            Value::Object(fields) => fields.values_mut().try_for_each(|it| self.json(it))?,
            _ => {}
        }
        Ok(())
    }

    /// Braces around anything but the name of a key are text, and so are those in a value.
    fn text(&mut self, template: &str, encode: fn(&str) -> String) -> Result<String, CloudError> {
        let is_key = |key: &str| {
            !key.is_empty() && (key.chars()).all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let mut parts = template.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('}').filter(|(key, _)| is_key(key)) {
                Some((key, rest)) => {
                    let value = self.secret.required(key)?;
                    self.used.insert(key.to_owned(), value);
                    filled.extend([&encode(value), rest]);
                }
                None => filled.extend(["{", part]),
            }
        }
        Ok(filled)
    }
}
