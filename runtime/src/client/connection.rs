//! One client, and what happens around each of its calls.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use super::Connect;
use super::error::{Error, Failure, Result};
use super::secret::{self, Secret};
use crate::cloud::rate_limit::RateLimit;
use crate::cloud::{
    CallRecord, ClientOptions, CloudError, Conventions, Method, Request, Response, Scope,
    Sensitive, Service, Session,
};
use crate::panics;

/// What all clients of a manager have in common.
pub(super) struct Rules {
    pub name: &'static str,
    pub options: ClientOptions,
    /// By server.
    pub limits: Mutex<HashMap<String, Arc<RateLimit>>>,
}

/// A client of one server. A pass keeps to one, so all its calls go where its scope says.
pub(super) struct Connection<C> {
    pub client: Arc<C>,
    server: String,
    hidden: Vec<Sensitive>,
    limit: Option<Arc<RateLimit>>,
    rules: Arc<Rules>,
    /// A call has ended in a way that may have left the client in any state.
    is_in_doubt: AtomicBool,
}

/// A call that has failed.
pub(super) struct Failed {
    pub failure: Failure,
    /// It may still hold secrets.
    message: String,
}

/// A connection as the reconciler sees it.
pub(super) struct ClientSession<C>(pub Arc<Connection<C>>);

impl Rules {
    /// Runs the call `name` within the time limit, and counts it.
    async fn run<C: Connect, T>(
        &self,
        name: &'static str,
        call: impl Future<Output = Result<T>>,
    ) -> Result<T, Failed> {
        let (started, limit) = (Instant::now(), self.options.request_timeout);
        let late = |_| Err(Error::unknown(format!("no answer within {limit:?}")));
        let panicked = |why| Err(Error::unknown(format!("the client panicked: {why}")));
        let call = async { panics::caught(call).await.unwrap_or_else(panicked) };
        let result = timeout(limit, call).await.unwrap_or_else(late);
        let result = result.map_err(|error| Failed {
            failure: error.failure().unwrap_or_else(|| C::classify(&error)),
            message: match error.unwritten_in() {
                Some(file) => format!("`{name}` is not implemented: write it in {file}"),
                None => format!("{name}: {error}"),
            },
        });
        if let Some(observer) = &self.options.observer {
            observer(&CallRecord {
                service: self.name,
                method: Method::from_bytes(name.as_bytes()).unwrap_or_default(),
                status: match &result {
                    Ok(_) => Some(0),
                    Err(failed) => (failed.failure != Failure::Unknown).then_some(1),
                },
                duration: started.elapsed(),
            });
        }
        result
    }

    fn limit_of(&self, server: &str) -> Option<Arc<RateLimit>> {
        let rate = self.options.rate_limit?;
        let mut limits = self.limits.lock();
        limits.retain(|_, limit| Arc::strong_count(limit) > 1 || !limit.is_idle());
        let new = || Arc::new(RateLimit::per_second(rate));
        Some(limits.entry(server.to_owned()).or_insert_with(new).clone())
    }
}

impl Failed {
    /// Its message, without any of `secrets`.
    fn hiding<'a>(&self, secrets: impl IntoIterator<Item = &'a Sensitive>) -> String {
        Sensitive::hide_all_in(secrets, &self.message)
    }
}

impl<C: Connect> Connection<C> {
    /// Has the client connect. A failure says nothing about any resource.
    pub async fn open(rules: &Arc<Rules>, secret: Secret) -> Result<Self, (Failure, CloudError)> {
        let connect = async {
            let client = C::connect(&secret).await?;
            let server = client.server();
            if server.is_empty() || secret::password_in(&server).is_some() {
                let rule = "`server` has to name the server, without a password";
                return Err(Error::try_again(rule));
            }
            Ok((client, server))
        };
        let connected = rules.run::<C, _>("connect", connect).await;
        let hidden = secret.hidden();
        match connected {
            Err(failed) => Err((failed.failure, CloudError::not_sent(failed.hiding(&hidden)))),
            Ok((client, server)) => Ok(Self {
                client: Arc::new(client),
                limit: rules.limit_of(&server),
                server,
                hidden,
                rules: rules.clone(),
                is_in_doubt: AtomicBool::new(false),
            }),
        }
    }

    /// A client that a test has made.
    #[cfg(any(test, feature = "testing"))]
    pub fn given(name: &'static str, client: C) -> Self {
        let (options, limits) = Default::default();
        Self {
            server: client.server(),
            client: Arc::new(client),
            hidden: Vec::new(),
            limit: None,
            rules: Arc::new(Rules {
                name,
                options,
                limits,
            }),
            is_in_doubt: AtomicBool::new(false),
        }
    }

    pub fn is_usable(&self) -> bool {
        !self.is_in_doubt.load(Ordering::Relaxed) && !self.client.is_broken()
    }

    /// Makes the call `name`, whose request holds `secrets`.
    pub async fn call<T>(
        &self,
        name: &'static str,
        secrets: &[Sensitive],
        call: impl Future<Output = Result<T>>,
    ) -> Result<T, CloudError> {
        if let Some(limit) = &self.limit {
            limit.admit().await;
        }
        if self.client.is_broken() {
            return Err(CloudError::not_sent(format!(
                "{name}: the client has broken"
            )));
        }
        self.rules.run::<C, _>(name, call).await.map_err(|failed| {
            let message = failed.hiding(self.hidden.iter().chain(secrets));
            match failed.failure {
                Failure::Refused => CloudError::refused(message, true),
                Failure::NotFound if matches!(name, "get" | "delete") => {
                    CloudError::refused(message, false).gone()
                }
                Failure::NotFound | Failure::TryAgain => CloudError::refused(message, false),
                Failure::Unknown => {
                    self.is_in_doubt.store(true, Ordering::Relaxed);
                    CloudError::unknown_outcome(message)
                }
            }
        })
    }
}

#[async_trait]
impl<C: Connect> Session for ClientSession<C> {
    fn scope(&self) -> Scope {
        Scope {
            endpoint: Some(self.0.server.clone()),
            ..Scope::default()
        }
    }

    fn key(&self) -> &str {
        &self.0.server
    }

    fn conventions(&self) -> Conventions {
        Conventions::NONE.with_client()
    }

    async fn send(&self, _service: &Service, request: Request) -> Result<Response, CloudError> {
        let Some(handover) = request.handover else {
            let advice = "this kind takes no requests: make the call through `cx.client()`";
            return Err(CloudError::not_sent(advice));
        };
        handover.0.get_or_init(|| self.0.clone());
        Ok(Response::new(204, []))
    }
}
