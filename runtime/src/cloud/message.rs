//! Requests and replies, as they cross the seam.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use http::HeaderMap;
pub use http::Method;
use serde_json::Value;

use super::{Sensitive, Upload};
use crate::rest::Floor;

/// A call to a service. `Debug` leaves out the body, which may hold a secret.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The HTTP method.
    pub method: Method,
    /// The path below the service's versioned root, percent-encoded and without a query.
    pub path: String,
    /// The query parameters, not encoded.
    pub query: Vec<(String, String)>,
    /// The JSON body. Under a media type that is not JSON, a string is sent as its text.
    pub body: Option<Value>,
    /// A file to send in place of a JSON body.
    pub upload: Option<Upload>,
    /// The media type of the body.
    pub content_type: &'static str,
    /// The revision of the API to ask for, on services that have microversions.
    pub microversion: Option<&'static str>,
    /// Further headers. A login's own take precedence.
    pub headers: Vec<(String, String)>,
    /// Who sends it, if not the session's user.
    pub(crate) guest: Option<Guest>,
    /// An older one that would do as well.
    pub(crate) floor: Option<Floor>,
    /// Set if all that is asked for is the session's client.
    pub(crate) handover: Option<Handover>,
    /// It is a kind's read, list or poll, whatever its method.
    pub(crate) is_lookup: bool,
    /// It changes something, whatever its method.
    pub(crate) is_write: bool,
}

/// A user who logs in for one request.
#[derive(Clone, PartialEq)]
pub(crate) struct Guest {
    pub user: String,
    pub password: Sensitive,
    pub project: String,
}

/// Where a session puts its [client](crate::client). It travels in a request, so that whatever
/// wraps the session can hold a client's calls back as it does any others.
#[derive(Clone, Default)]
pub(crate) struct Handover(pub Arc<OnceLock<Arc<dyn Any + Send + Sync>>>);

impl PartialEq for Handover {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Request {
    /// A request with no query and no body.
    pub fn new(method: Method, path: impl Into<String>) -> Self {
        Self {
            method,
            path: path.into(),
            query: Vec::new(),
            body: None,
            upload: None,
            content_type: "application/json",
            microversion: None,
            headers: Vec::new(),
            guest: None,
            floor: None,
            handover: None,
            is_lookup: false,
            is_write: false,
        }
    }

    /// Marks it as changing nothing, though it may be a `POST`.
    pub(crate) fn for_a_lookup(mut self) -> Self {
        self.is_lookup = true;
        self
    }

    /// Whether it is known to change nothing.
    pub(crate) fn only_reads(&self) -> bool {
        self.is_lookup || self.is_safe()
    }

    /// Whether its method promises to change nothing, and the API keeps to that.
    pub(crate) fn is_safe(&self) -> bool {
        self.method.is_safe() && !self.is_write
    }

    /// It changes something even if it is a `GET`, so `manager plan` holds it back.
    #[must_use]
    pub fn writing(mut self) -> Self {
        self.is_write = true;
        self
    }

    /// Adds a query parameter.
    #[must_use]
    pub fn query(mut self, parameter: impl Into<String>, value: impl Into<String>) -> Self {
        self.query.push((parameter.into(), value.into()));
        self
    }

    /// Adds a header. A plan shows it.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Has OpenStack's `user` send it, logged in to `project`. Both are IDs.
    #[cfg(feature = "openstack")]
    #[must_use]
    pub fn as_user(mut self, user: &str, password: Sensitive, project: &str) -> Self {
        self.guest = Some(Guest {
            user: user.to_owned(),
            password,
            project: project.to_owned(),
        });
        self
    }

    /// Sends a file as the body.
    #[must_use]
    pub fn upload(mut self, upload: Upload) -> Self {
        self.upload = Some(upload);
        self.content_type = "application/octet-stream";
        self
    }

    /// Sets the body.
    #[must_use]
    pub fn body(mut self, body: Value) -> Self {
        self.body = Some(body);
        self
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("method", &self.method)
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

/// A whole HTTP reply. `Debug` leaves out the headers and the body, which may hold a secret.
#[derive(Clone)]
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// The headers.
    pub headers: HeaderMap,
    /// The body.
    pub body: Vec<u8>,
}

impl Response {
    /// A reply with no headers.
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status,
            headers: HeaderMap::new(),
            body: body.into(),
        }
    }

    /// Whether the status is 2xx.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The value of a header, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The wait that `Retry-After` asks for, in either of its forms.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        if let Ok(seconds) = value.parse() {
            return Some(Duration::from_secs(seconds));
        }
        let parser = jiff::fmt::rfc2822::DateTimeParser::new();
        let time = parser.parse_timestamp(value).ok()?;
        let wait = time.duration_since(jiff::Timestamp::now());
        Some(wait.try_into().unwrap_or(Duration::ZERO))
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response")
            .field("status", &self.status)
            .field("length", &self.body.len())
            .finish_non_exhaustive()
    }
}
