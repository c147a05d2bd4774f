//! An API key that travels in the query, where servers are apt to quote it back.

use http::HeaderValue;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::form_urlencoded;

use crate::cloud::{Request, Response, Sensitive};

/// What RFC 3986 does not call unreserved.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// What a link has in place of the key. It leaves a URL a URL.
const STAND_IN: &str = "hidden";

pub(super) struct QueryKey {
    parameter: String,
    key: Sensitive,
    /// The key in each way that a reply may spell it.
    pub secrets: Vec<Sensitive>,
}

impl QueryKey {
    pub(super) fn new(parameter: &str, key: &str) -> Self {
        Self {
            parameter: parameter.to_owned(),
            key: Sensitive::new(key),
            secrets: spellings(key),
        }
    }

    /// `request` with the key, in place of whatever a link to the next page had there.
    pub(super) fn added_to(&self, request: &Request) -> Request {
        let mut request = request.clone();
        request.query.retain(|(name, _)| *name != self.parameter);
        request.query(&self.parameter, self.key.expose())
    }

    /// Takes the key out of the links in a reply, which may end up in a status.
    pub(super) fn removed_from(&self, mut response: Response) -> Response {
        if let Some(body) = self.without_key(&response.body) {
            response.body = body.into();
        }
        for value in response.headers.values_mut() {
            let changed = self.without_key(value.as_bytes());
            if let Some(changed) = changed.and_then(|text| HeaderValue::try_from(text).ok()) {
                *value = changed;
            }
        }
        response
    }

    /// `None` if `bytes` do not have the parameter with the key as its whole value.
    fn without_key(&self, bytes: &[u8]) -> Option<String> {
        let mark = format!("{}=", form_encoded(&self.parameter));
        let goes_on = |c: char| c.is_ascii_alphanumeric() || "-_%".contains(c);
        let text = String::from_utf8_lossy(bytes);
        let mut parts = text.split(&mark);
        let (mut result, mut found) = (parts.next()?.to_owned(), false);
        for part in parts {
            let mut rests = (self.secrets.iter()).filter_map(|key| part.strip_prefix(key.expose()));
            let rest = rests.find(|rest| !rest.starts_with(goes_on));
            found |= rest.is_some();
            result.extend([&*mark, rest.map_or("", |_| STAND_IN), rest.unwrap_or(part)]);
        }
        found.then_some(result)
    }
}

/// `secret` as a URL, a form or PHP's JSON may have it, and as it is.
pub(super) fn spellings(secret: &str) -> Vec<Sensitive> {
    let encoded = percent_encoded(secret);
    let mut all = vec![
        encoded.clone(),
        encoded.replace("%20", "+"),
        encoded.replace("%2F", "/"),
        form_encoded(secret),
        secret.replace('/', "\\/"),
        secret.to_owned(),
    ];
    all.dedup();
    all.into_iter().map(Sensitive::new).collect()
}

pub(super) fn form_encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

pub(super) fn percent_encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}
