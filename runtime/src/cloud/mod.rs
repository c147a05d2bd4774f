//! The seam between the reconciler and a remote API.
//!
//! A [`Provider`] turns the contents of a Secret into a [`Session`], and a session sends
//! [`Request`]s. Logging in, finding endpoints and reading error bodies all happen behind these two
//! traits, so nothing above them knows which API it is talking to.

mod cache;
mod conventions;
mod error;
#[cfg(any(feature = "openstack", feature = "plain"))]
pub(crate) mod lockout;
mod message;
mod options;
pub(crate) mod proxy;
pub(crate) mod rate_limit;
#[cfg(any(feature = "openstack", feature = "plain"))]
pub(crate) mod renewal;
mod sensitive;
pub(crate) mod tls;
mod transport;
mod upload;
mod wrapping;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;

pub use self::conventions::Conventions;
pub use self::error::{CloudError, ErrorClass, ErrorRule, Outcome};
#[cfg(feature = "openstack")]
pub(crate) use self::message::Guest;
pub(crate) use self::message::Handover;
pub use self::message::{Method, Request, Response};
pub use self::options::{CallRecord, ClientOptions, Observer};
pub(crate) use self::sensitive::HandedOut;
pub use self::sensitive::Sensitive;
pub use self::tls::bundle::Certificate;
#[cfg(any(feature = "openstack", feature = "plain"))]
pub(crate) use self::transport::LOGIN;
#[cfg(feature = "download")]
pub(crate) use self::transport::root_cause;
pub use self::upload::Upload;
pub(crate) use self::wrapping::pass_on;
use crate::kind::KindName;
pub use crate::scope::Scope;

/// Parts from which to build a [`Provider`].
pub mod provider {
    pub use super::Conventions;
    pub use super::cache::LoginCache;
    pub use super::transport::{Connector, Transport, Trust, parse_endpoint};
}

/// A kind of remote API, and the way to log in to it.
#[async_trait]
pub trait Provider: Send + Sync + 'static {
    /// What messages call the API, such as `OpenStack`.
    fn name(&self) -> &str;

    /// Returns a session that is logged in with `credentials`.
    ///
    /// Providers cache their sessions, so this is cheap enough to call on every pass.
    async fn connect(&self, credentials: &Credentials) -> Result<Arc<dyn Session>, CloudError>;

    /// The session for objects of `kind`. Most providers have the same one for every kind.
    async fn connect_for(
        &self,
        _kind: KindName,
        credentials: &Credentials,
    ) -> Result<Arc<dyn Session>, CloudError> {
        self.connect(credentials).await
    }

    /// The `cloudName` for objects that use `credentials`, in which a user may have left it out.
    fn cloud_name(&self, _credentials: &Credentials) -> String {
        String::new()
    }
}

/// One set of credentials, logged in to one cloud.
#[async_trait]
pub trait Session: Send + Sync {
    /// Which resources the session sees.
    fn scope(&self) -> Scope;

    /// The ID or name of the user who is logged in, if the login tells. A wrapper passes this on.
    fn user(&self) -> Option<&str> {
        None
    }

    /// Names the cloud. It holds no secret, and is the same for all users of that cloud.
    fn key(&self) -> &str;

    /// How the API says things for which HTTP has no word. A wrapper passes this on.
    fn conventions(&self) -> Conventions {
        Conventions::PLAIN_WORDS
    }

    /// The keys of a Secret that reaches this cloud as the session does, and logs in with these
    /// settings. Empty if the provider cannot write one. A wrapper passes this on.
    fn secret_for(&self, _login: &[(&str, &str)]) -> BTreeMap<String, String> {
        BTreeMap::new()
    }

    /// Sends `request` to `service`. Any reply other than a 2xx is an error.
    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError>;
}

/// One of the APIs that a cloud offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Service {
    /// What messages and metrics call the service.
    pub name: &'static str,
    /// The names that it may have in the cloud's catalog, best first.
    pub types: &'static [&'static str],
    /// The path segment of the API version, such as `v2.0`. Empty if paths have none.
    pub version: &'static str,
}

/// What an object's `cloudCredentialsRef` points at. This is a tenant's input.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Credentials {
    /// The data of the Secret.
    pub data: BTreeMap<String, Vec<u8>>,
    /// Which of the clouds in the Secret to use.
    pub cloud_name: String,
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials")
            .field("keys", &self.data.keys())
            .field("cloud_name", &self.cloud_name)
            .finish()
    }
}
