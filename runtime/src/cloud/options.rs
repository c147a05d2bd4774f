//! Settings that apply to every call, whichever cloud it goes to.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::Method;

/// How a [`Provider`](super::Provider) makes its calls.
#[derive(Clone)]
pub struct ClientOptions {
    /// The longest that one HTTP exchange may take, from connecting to the last byte.
    pub request_timeout: Duration,
    /// PEM certificates that replace the system's roots, for Secrets that bring none.
    pub default_ca: Option<Vec<u8>>,
    /// How many logins are kept while nothing uses them.
    pub session_cache_size: usize,
    /// The most requests per second that go to one cloud, from all of its users together.
    pub rate_limit: Option<f64>,
    /// The largest reply that is read, in bytes.
    pub max_reply_size: usize,
    /// The `User-Agent` header.
    pub user_agent: String,
    /// Told of every HTTP exchange, logins included.
    pub observer: Option<Observer>,
}

/// A callback for metrics. It runs on the task that made the call, and must not block.
pub type Observer = Arc<dyn Fn(&CallRecord) + Send + Sync>;

/// One finished HTTP exchange. Every field has few values, so each can be a metric's label.
///
/// A call of a [client crate](crate::client) has the call's name as its method. Its status is 0 for
/// a success, 1 for a failure, and `None` if the outcome is unknown.
#[derive(Debug, Clone)]
pub struct CallRecord {
    /// The [name](super::Service::name) of the service, or `login`.
    pub service: &'static str,
    /// The request's method.
    pub method: Method,
    /// The reply's status, or `None` if no whole reply arrived.
    pub status: Option<u16>,
    /// How long the exchange took, not counting a wait for the rate limit.
    pub duration: Duration,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self {
            request_timeout: Duration::from_secs(60),
            default_ca: None,
            session_cache_size: 10,
            rate_limit: None,
            max_reply_size: 32 << 20,
            user_agent: concat!("orc-runtime/", env!("CARGO_PKG_VERSION")).to_owned(),
            observer: None,
        }
    }
}

impl fmt::Debug for ClientOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientOptions")
            .field("request_timeout", &self.request_timeout)
            .field("session_cache_size", &self.session_cache_size)
            .field("rate_limit", &self.rate_limit)
            .field("max_reply_size", &self.max_reply_size)
            .field("user_agent", &self.user_agent)
            .finish_non_exhaustive()
    }
}
