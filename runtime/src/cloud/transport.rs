//! HTTP for providers: TLS, proxies, timeouts, limits, and redirects that stay on their host.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderMap, HeaderName, HeaderValue};
use parking_lot::Mutex;
use reqwest::Client;
use serde_json::Value;
use url::Url;

use super::proxy::{self, Proxies};
use super::rate_limit::RateLimit;
use super::tls::Identity;
use super::{CallRecord, ClientOptions, CloudError, Method, Request, Response, tls};

/// The service under which logins are counted.
pub(crate) const LOGIN: &str = "login";

const MAX_REDIRECTS: usize = 5;
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(6 * 3600);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Below Apache's default keep-alive. A connection that the server closes just as we use it
/// would leave the outcome of a create unknown.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

/// Which servers to believe.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trust {
    /// Those signed by [`ClientOptions::default_ca`], or else by the system's roots.
    Default,
    /// Those that have one of these PEM certificates, or are signed by one. If none is usable, the system's roots apply.
    Only(Vec<u8>),
    /// Any server.
    Anyone,
}

/// Makes [`Transport`]s, and shares a rate limit among those that go to one cloud.
pub struct Connector {
    options: Arc<ClientOptions>,
    limits: Mutex<HashMap<String, Arc<RateLimit>>>,
}

/// A pool of connections to one cloud.
#[derive(Clone)]
pub struct Transport {
    client: Client,
    proxies: Proxies,
    options: Arc<ClientOptions>,
    limit: Option<Arc<RateLimit>>,
    /// A CA was given, and had no usable certificate.
    ca_ignored: bool,
    has_identity: bool,
}

impl Connector {
    /// Applies `options` to every transport.
    pub fn new(options: ClientOptions) -> Self {
        tls::cryptography();
        Self {
            options: Arc::new(options),
            limits: Mutex::default(),
        }
    }

    /// A transport to the cloud whose [key](super::Session::key) is `cloud`.
    pub fn transport(&self, cloud: &str, trust: &Trust) -> Result<Transport, CloudError> {
        self.transport_as(cloud, trust, None)
    }

    /// The same, with a client certificate for the trusted servers that ask for one.
    pub(crate) fn transport_as(
        &self,
        cloud: &str,
        trust: &Trust,
        identity: Option<&Identity>,
    ) -> Result<Transport, CloudError> {
        let proxies = Proxies::from_env();
        let builder = Client::builder()
            .user_agent(&self.options.user_agent)
            .timeout(self.options.request_timeout)
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_idle_timeout(IDLE_TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
            .proxy(proxies.rule());
        let ca = match trust {
            Trust::Default => self.options.default_ca.as_deref(),
            Trust::Only(pem) => Some(pem.as_slice()),
            Trust::Anyone => None,
        };
        let private = ca.and_then(tls::trusting_only);
        let ca_ignored = ca.is_some() && private.is_none();
        let failed = |error: &(dyn Error + 'static)| {
            CloudError::not_sent(root_cause(error)).context("setting up HTTP")
        };
        let builder = if *trust == Trust::Anyone {
            builder.tls_danger_accept_invalid_certs(true)
        } else {
            let tls = private.map_or_else(tls::trusting_system, Ok);
            let mut tls = tls.map_err(|error| failed(&error))?;
            if let Some(identity) = identity {
                identity.present_in(&mut tls);
            }
            builder.tls_backend_preconfigured(tls)
        };
        let client = builder.build().map_err(|error| failed(&error))?;
        Ok(Transport {
            client,
            proxies,
            options: self.options.clone(),
            limit: self.limit(cloud),
            ca_ignored,
            has_identity: identity.is_some(),
        })
    }

    fn limit(&self, cloud: &str) -> Option<Arc<RateLimit>> {
        let rate = self.options.rate_limit?;
        let mut limits = self.limits.lock();
        limits.retain(|_, limit| Arc::strong_count(limit) > 1 || !limit.is_idle());
        let limit = limits.entry(cloud.to_owned());
        Some(
            limit
                .or_insert_with(|| Arc::new(RateLimit::per_second(rate)))
                .clone(),
        )
    }
}

impl Transport {
    /// What [`Trust::Default`] stands for, if not the system's roots.
    #[cfg(feature = "openstack")]
    pub(crate) fn default_ca(&self) -> Option<&[u8]> {
        self.options.default_ca.as_deref()
    }

    /// Sends `request` below `root`, and returns the reply whatever its status.
    ///
    /// `service` is the name for metrics. A redirect is followed only if it keeps the method and
    /// stays on the same scheme, host and port, because `headers` hold credentials.
    pub async fn send(
        &self,
        service: &'static str,
        root: &Url,
        request: &Request,
        mut headers: HeaderMap,
    ) -> Result<Response, CloudError> {
        headers.insert(ACCEPT, HeaderValue::from_static("application/json"));
        for (name, value) in &request.headers {
            let invalid = || CloudError::not_sent(format!("the header {name:?} is not valid"));
            let value = HeaderValue::from_bytes(value.as_bytes()).map_err(|_| invalid())?;
            let name = HeaderName::try_from(name).map_err(|_| invalid())?;
            headers.entry(name).or_insert(value);
        }
        let mut url = resolve(root, request)?;
        let mut redirects = 0;
        loop {
            let response = self.exchange(service, &url, request, &headers).await?;
            match redirect(&url, &request.method, &response) {
                Some(target) if redirects < MAX_REDIRECTS => url = target,
                _ => return Ok(response),
            }
            redirects += 1;
        }
    }

    async fn exchange(
        &self,
        service: &'static str,
        url: &Url,
        request: &Request,
        headers: &HeaderMap,
    ) -> Result<Response, CloudError> {
        self.proxies.to(url).map_err(CloudError::not_sent)?;
        let method = request.method.clone();
        let mut builder = self
            .client
            .request(method.clone(), url.clone())
            .headers(headers.clone());
        if let Some(body) = &request.body {
            let text = match body {
                Value::String(text) if !request.content_type.contains("json") => text.clone(),
                json => json.to_string(),
            };
            builder = builder
                .header(CONTENT_TYPE, request.content_type)
                .body(text);
        } else if let Some(upload) = &request.upload {
            let spent = || CloudError::not_sent("the upload has to start again");
            builder = builder
                .header(CONTENT_TYPE, request.content_type)
                .timeout(UPLOAD_TIMEOUT)
                .body(upload.take().ok_or_else(spent)?);
        } else if [Method::POST, Method::PUT].contains(&method) {
            builder = builder.header(http::header::CONTENT_LENGTH, 0);
        }
        if let Some(limit) = &self.limit {
            limit.admit().await;
        }

        let start = Instant::now();
        let result = self.receive(url, builder).await;
        let duration = start.elapsed();
        let status = result.as_ref().ok().map(|response| response.status);
        // The path of a login may hold a value of the Secret.
        let path = (service != LOGIN).then(|| url.path());
        tracing::debug!(service, %method, path, status, ?duration, "cloud call");
        if let Some(observer) = &self.options.observer {
            observer(&CallRecord {
                service,
                method,
                status,
                duration,
            });
        }
        result
    }

    async fn receive(
        &self,
        url: &Url,
        request: reqwest::RequestBuilder,
    ) -> Result<Response, CloudError> {
        let mut reply = request
            .send()
            .await
            .map_err(|error| self.failure(url, error))?;
        let mut response = Response::new(reply.status().as_u16(), Vec::new());
        response.headers = reply.headers().clone();
        while let Some(chunk) = reply
            .chunk()
            .await
            .map_err(|error| self.failure(url, error))?
        {
            let limit = self.options.max_reply_size;
            if response.body.len() + chunk.len() > limit {
                let message = format!("the reply is larger than the limit of {limit} bytes");
                return Err(CloudError::unknown_outcome(message));
            }
            response.body.extend_from_slice(&chunk);
        }
        Ok(response)
    }

    fn failure(&self, url: &Url, error: reqwest::Error) -> CloudError {
        let mut host = url.origin().ascii_serialization();
        if let Ok(Some(proxy)) = self.proxies.to(url) {
            host = format!("{host} through the proxy {}", proxy::shown(&proxy));
        }
        let error = error.without_url();
        let cause = root_cause(&error);
        let is_turned_down = tls::is_turned_down(&cause);
        if error.is_connect() || error.is_builder() || is_turned_down {
            let hint = if is_turned_down && self.has_identity {
                " (the server may not accept the client certificate in the Secret's key tls.crt)"
            } else if is_turned_down {
                " (the server may want a client certificate)"
            } else if self.ca_ignored && url.scheme() == "https" {
                " (the CA that was given has no usable PEM certificate, so the system's roots apply)"
            } else if cause.contains("UnknownIssuer") || cause.contains("CaUsedAsEndEntity") {
                " (to trust it, put it or its CA in the Secret's key cacert)"
            } else {
                ""
            };
            CloudError::not_sent(format!("cannot connect to {host}: {cause}{hint}"))
        } else if error.is_timeout() {
            let timeout = self.options.request_timeout;
            CloudError::unknown_outcome(format!("timed out: no reply from {host} in {timeout:?}"))
        } else {
            CloudError::unknown_outcome(format!("lost the connection to {host}: {cause}"))
        }
    }
}

/// Parses the address of an API. The error does not quote it, as it may hold a password.
pub fn parse_endpoint(text: &str) -> Result<Url, CloudError> {
    let url = Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| CloudError::not_sent("expected an http:// or https:// URL"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(CloudError::not_sent(
            "expected a URL with no user name or password in it",
        ));
    }
    url.set_query(None);
    url.set_fragment(None);
    Ok(url)
}

fn resolve(root: &Url, request: &Request) -> Result<Url, CloudError> {
    let root = format!("{}/", root.as_str().trim_end_matches('/'));
    let url = Url::parse(&format!("{root}{}", request.path.trim_start_matches('/')));
    let mut url = (url.ok().filter(|url| url.as_str().starts_with(&root)))
        .ok_or_else(|| CloudError::not_sent("the path leads out of the service"))?;
    if !request.query.is_empty() {
        url.query_pairs_mut().extend_pairs(&request.query);
    }
    Ok(url)
}

fn redirect(from: &Url, method: &Method, response: &Response) -> Option<Url> {
    let target = from.join(response.header("location")?).ok()?;
    // Some services send every call on an item to a longer path that ends in the same ID.
    let is_same_item = from.path().rsplit('/').next() == target.path().rsplit('/').next()
        && !from.path().ends_with('/');
    let keeps_method = match response.status {
        307 | 308 => true,
        301 | 302 if method != Method::POST && is_same_item => true,
        301..=303 => method == Method::GET,
        _ => false,
    };
    (keeps_method && target.origin() == from.origin()).then_some(target)
}

/// The innermost cause says what happened; the outer ones only say that a request failed.
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.last().unwrap_or(error).to_string()
}
