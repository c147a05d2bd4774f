//! Requests and replies, as rules and tests see them.

use std::time::Instant;

use http::{HeaderMap, HeaderName, Method};
use serde_json::{Value, json};

/// A request that reached a proxy.
#[derive(Clone, Debug)]
pub struct Call {
    /// When it arrived.
    pub at: Instant,
    /// Its method.
    pub method: Method,
    /// Its path, without the query.
    pub path: String,
    /// Its query, decoded.
    pub query: Vec<(String, String)>,
    /// Its headers.
    pub headers: HeaderMap,
    /// Its JSON body, or null.
    pub body: Value,
    /// The real server's status, once it has answered, whatever the client was then told.
    pub served: Option<u16>,
}

impl Call {
    /// Whether it has `method` (`*` is any) and its path contains `part` (ends with it, given a final `$`).
    pub fn is(&self, method: &str, part: &str) -> bool {
        let path_matches = match part.strip_suffix('$') {
            Some(end) => self.path.ends_with(end),
            None => self.path.contains(part),
        };
        path_matches && (method == "*" || self.method == method)
    }

    /// The first value of a query parameter.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// A whole reply.
#[derive(Clone, Debug)]
pub struct Reply {
    /// Its status.
    pub status: u16,
    /// Its headers.
    pub headers: HeaderMap,
    /// Its JSON body. Null is an empty body, and a string is sent as plain text.
    pub body: Value,
}

impl Reply {
    /// A reply with this body.
    pub fn new(status: u16, body: Value) -> Self {
        let media_type = if body.is_string() { "text/plain" } else { "application/json" };
        Self { status, headers: HeaderMap::new(), body }.header("content-type", media_type)
    }

    /// An error whose message is "injected fault".
    pub fn error(status: u16) -> Self {
        let body = json!({
            "kind": "Status", "apiVersion": "v1", "status": "Failure",
            "code": status, "message": "injected fault",
        });
        Self::new(status, body)
    }

    /// Sets a header, whose name is in lower case.
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers
            .insert(HeaderName::from_static(name), value.parse().expect("a header's value"));
        self
    }

    /// The body of a success. Panics on anything else.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.status < 300, "{}: {}", self.status, self.body);
        self.body
    }

    /// Reads `response`, and passes its text through `edit`.
    pub(crate) async fn read(
        response: reqwest::Response,
        edit: impl Fn(String) -> String,
    ) -> reqwest::Result<Self> {
        let (status, mut headers) = (response.status().as_u16(), response.headers().clone());
        if let Some(target) = headers.get_mut("location").filter(|_| status == 302) {
            let edited = target.to_str().ok().and_then(|it| edit(it.to_owned()).parse().ok());
            *target = edited.expect("a URL to go to");
        }
        Ok(Self { status, headers, body: decode(&edit(response.text().await?)) })
    }

    /// Sends `request` with `body`, straight to a server of the lab.
    pub(crate) async fn fetch(request: reqwest::RequestBuilder, body: &Value) -> Self {
        let response = request.body(encode(body)).send().await.expect("the lab should be up");
        Self::read(response, |text| text).await.expect("the lab should finish its reply")
    }
}

pub(crate) fn decode(text: &str) -> Value {
    match text {
        "" => Value::Null,
        _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}

pub(crate) fn encode(body: &Value) -> String {
    match body {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => body.to_string(),
    }
}

/// The items of the array at `key`.
pub(crate) fn items(mut body: Value, key: &str) -> Vec<Value> {
    serde_json::from_value(body[key].take()).unwrap_or_else(|_| panic!("no list {key} in {body}"))
}

/// The string that `value` has to be.
#[track_caller]
pub(crate) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string")).to_owned()
}
