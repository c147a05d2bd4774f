//! A whole request, as tests expect it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::Value;

use crate::cloud::Request;

const JSON: &str = "application/json";

/// All that an actuator decides about a request: method, path, query, headers and body.
///
/// The order of query parameters makes no difference.
///
/// ```
/// use orc_runtime::testing::Sent;
///
/// let list = Sent::new("GET", "toys").query("name", "yo-yo").microversion("2.4");
/// assert_ne!(list, Sent::new("GET", "toys").microversion("2.4"));
/// ```
#[derive(Clone, PartialEq, Eq)]
#[must_use]
pub struct Sent {
    /// `None` is the kind's own.
    service: Option<String>,
    method: String,
    path: String,
    query: BTreeSet<(String, String)>,
    content_type: String,
    microversion: Option<String>,
    body: Option<Value>,
}

impl Sent {
    /// A request to `path`, below the service's versioned root, with nothing else.
    pub fn new(method: &str, path: &str) -> Self {
        Self {
            service: None,
            method: method.to_owned(),
            path: path.to_owned(),
            query: BTreeSet::new(),
            content_type: JSON.to_owned(),
            microversion: None,
            body: None,
        }
    }

    /// The name of the service that it goes to, if that is not the kind's own.
    pub fn service(mut self, name: &str) -> Self {
        self.service = Some(name.to_owned());
        self
    }

    /// Adds a query parameter, not encoded.
    pub fn query(mut self, parameter: &str, value: &str) -> Self {
        self.query.insert((parameter.to_owned(), value.to_owned()));
        self
    }

    /// The body's media type, if it is not `application/json`.
    pub fn content_type(mut self, media_type: &str) -> Self {
        media_type.clone_into(&mut self.content_type);
        self
    }

    /// The microversion that its header asks for.
    pub fn microversion(mut self, version: &str) -> Self {
        self.microversion = Some(version.to_owned());
        self
    }

    /// The body, with its envelope. A form is an object of texts, with a list for a repeated key.
    pub fn body(mut self, body: Value) -> Self {
        self.body = Some(body);
        self
    }
}

impl From<&Request> for Sent {
    fn from(request: &Request) -> Self {
        Self {
            service: None,
            method: request.method.to_string(),
            path: request.path.clone(),
            query: request.query.iter().cloned().collect(),
            content_type: request.content_type.to_owned(),
            microversion: request.microversion.map(str::to_owned),
            body: request.body.as_ref().map(|body| readable(request, body)),
        }
    }
}

/// `body`, or the keys and values that it has if it is a form.
fn readable(request: &Request, body: &Value) -> Value {
    let is_form = request.content_type.ends_with("x-www-form-urlencoded");
    let Some(form) = body.as_str().filter(|_| is_form) else {
        return body.clone();
    };
    let mut fields = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in url::form_urlencoded::parse(form.as_bytes()) {
        fields.entry(key).or_default().push(value);
    }
    let field = |(key, mut texts): (_, Vec<_>)| match texts.len() {
        1 => (key, Value::from(texts.remove(0))),
        _ => (key, Value::from(texts)),
    };
    fields.into_iter().map(field).collect()
}

impl fmt::Debug for Sent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)?;
        for (index, (name, value)) in self.query.iter().enumerate() {
            write!(f, "{}{name}={value}", if index == 0 { '?' } else { '&' })?;
        }
        if let Some(service) = &self.service {
            write!(f, " of {service}")?;
        }
        if let Some(version) = &self.microversion {
            write!(f, " at microversion {version}")?;
        }
        if self.content_type != JSON {
            write!(f, " as {}", self.content_type)?;
        }
        self.body.iter().try_for_each(|body| write!(f, " {body}"))
    }
}
