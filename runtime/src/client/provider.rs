//! Makes each kind's client, and keeps it from one pass to the next.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::connection::{ClientSession, Connection, Rules};
use super::{Calls, Connect, Failure, Secret};
use crate::actuator::Actuator;
use crate::cloud::provider::LoginCache;
use crate::cloud::{ClientOptions, CloudError, Credentials, Provider, Session};
use crate::kind::{Kind, KindName};

/// For so long, a failure to connect is the answer to every object with the same Secret.
const PAUSE: Duration = Duration::from_secs(1);

/// The same for a refusal, so that a wrong password is not tried once for each object.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(15);

/// The [`Provider`] of a crate whose kinds have clients of their own.
#[must_use]
pub struct Clients {
    rules: Arc<Rules>,
    kinds: HashMap<KindName, TypeId>,
    pools: HashMap<TypeId, Box<dyn Pool>>,
}

impl Clients {
    /// A provider for no kind yet. Messages and metrics call its servers `name`.
    pub fn new(name: &'static str, options: ClientOptions) -> Self {
        let limits = Default::default();
        Self {
            rules: Arc::new(Rules {
                name,
                options,
                limits,
            }),
            kinds: HashMap::new(),
            pools: HashMap::new(),
        }
    }

    /// Serves the kind of `A` with clients of the type `C`.
    pub fn with<A: Actuator, C: Calls<A>>(mut self) -> Self {
        let (client, size) = (TypeId::of::<C>(), self.rules.options.session_cache_size);
        self.kinds.insert(A::Kind::NAME, client);
        self.pools.insert(client, Box::new(Cache::<C>::new(size)));
        self
    }
}

#[async_trait]
impl Provider for Clients {
    fn name(&self) -> &str {
        self.rules.name
    }

    async fn connect(&self, _: &Credentials) -> Result<Arc<dyn Session>, CloudError> {
        let advice = "each kind has a client of its own, which `connect_for` gives";
        Err(CloudError::not_sent(advice))
    }

    async fn connect_for(
        &self,
        kind: KindName,
        credentials: &Credentials,
    ) -> Result<Arc<dyn Session>, CloudError> {
        let Some(client) = self.kinds.get(&kind) else {
            return Err(CloudError::not_sent(format!("{} has no client", kind.kind)));
        };
        self.pools[client].session(&self.rules, credentials).await
    }
}

/// The clients of one type.
#[async_trait]
trait Pool: Send + Sync {
    async fn session(
        &self,
        rules: &Arc<Rules>,
        credentials: &Credentials,
    ) -> Result<Arc<dyn Session>, CloudError>;
}

/// By the data of their Secret. The lock is held while one connects.
type Cache<C> = LoginCache<BTreeMap<String, Vec<u8>>, Mutex<State<C>>>;

enum State<C> {
    New,
    Connected(Arc<Connection<C>>),
    Failed { error: CloudError, until: Instant },
}

#[async_trait]
impl<C: Connect> Pool for Cache<C> {
    async fn session(
        &self,
        rules: &Arc<Rules>,
        credentials: &Credentials,
    ) -> Result<Arc<dyn Session>, CloudError> {
        let entry = self.get_or_insert(credentials.data.clone(), |_| Ok(Mutex::new(State::New)))?;
        let mut state = entry.lock().await;
        match &*state {
            State::Connected(connection) if connection.is_usable() => {
                return Ok(Arc::new(ClientSession(connection.clone())));
            }
            State::Failed { error, until } if Instant::now() < *until => return Err(error.clone()),
            _ => *state = State::New,
        }
        match Connection::<C>::open(rules, Secret::new(credentials.data.clone())).await {
            Ok(connection) => {
                let connection = Arc::new(connection);
                *state = State::Connected(connection.clone());
                Ok(Arc::new(ClientSession(connection)))
            }
            Err((failure, error)) => {
                let pause = match failure {
                    Failure::Refused => PAUSE_AFTER_REFUSAL,
                    _ => PAUSE,
                };
                *state = State::Failed {
                    error: error.clone(),
                    until: Instant::now() + pause,
                };
                Err(error)
            }
        }
    }
}
