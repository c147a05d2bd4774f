//! What a hook can reach beyond its kind's own calls.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::cloud::{CloudError, Request, Response, Sensitive, Service};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::kind::KindName;
use crate::preview::Preview;
use crate::rest::Listings;
use crate::shared::Shared;
use crate::watching::{Topic, Watched, Watches};

/// The part of a [`Context`] that only hooks use.
#[derive(Clone, Default)]
pub(crate) struct Reach {
    /// `spec.resource`.
    pub spec: Arc<Value>,
    pub resource_id: Option<String>,
    pub shared: Shared,
    pub watches: Arc<Watches>,
    pub listings: Option<Arc<Listings>>,
    /// What holds writes back, in a pass that only reads.
    pub preview: Option<Arc<Preview>>,
    /// Set by the default of [`Hooks::clean_up`](crate::Hooks::clean_up).
    pub lacks_clean_up: OnceLock<()>,
}

impl Context {
    /// The object's namespace.
    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    /// The object's `spec.resource`, for a hook that is not given it. An unmanaged object has none.
    pub fn spec<S: DeserializeOwned>(&self) -> Option<S> {
        serde::Deserialize::deserialize(&*self.reach.spec).unwrap_or_default()
    }

    /// The ID of the object's resource, once it has one. It is still known during a clean-up.
    pub fn resource_id(&self) -> Option<&str> {
        self.reach.resource_id.as_deref()
    }

    /// One of the object's labels. A change to it causes a pass, even if the object is settled.
    pub fn label(&self, name: &str) -> Option<&str> {
        let topic = Topic::Label(name);
        self.reach.watches.mark(topic, &self.metadata)
    }

    /// One of its annotations. A change to it causes a pass, even if the object is settled.
    pub fn annotation(&self, name: &str) -> Option<&str> {
        let topic = Topic::Annotation(name);
        self.reach.watches.mark(topic, &self.metadata)
    }

    /// Reads a ConfigMap in the object's namespace, which need not exist. Its next change causes a
    /// pass, even if the object is settled or the manager is down at the time.
    ///
    /// The kind needs `watches = ["ConfigMap"]` in `orc.toml`.
    pub async fn watch_config_map(&self, name: &str) -> Result<Watched> {
        self.watch(KindName::CONFIG_MAP, name).await
    }

    /// [`Self::watch_config_map`] for a Secret. It needs no setting.
    pub async fn watch_secret(&self, name: &str) -> Result<Watched> {
        self.watch(KindName::SECRET, name).await
    }

    /// Sends a request to any service of the object's cloud, with the object's login.
    pub async fn call(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        self.session.send(service, request).await
    }

    /// The keys of a Secret for `cloudCredentialsRef` that reaches the object's cloud as its own does,
    /// with another login. For OpenStack, `login` is what goes under `auth`, and the cloud is called
    /// `openstack`. Other providers give no keys.
    pub fn secret_for(&self, login: &[(&str, &str)]) -> BTreeMap<String, Sensitive> {
        let keys = self.session.secret_for(login).into_iter();
        keys.map(|(key, text)| (key, Sensitive::new(text)))
            .collect()
    }

    /// The value of this type that `main.rs` has given to the manager, such as its own flags.
    pub fn shared<T: Send + Sync + 'static>(&self) -> Result<Arc<T>> {
        self.reach.shared.get().ok_or_else(|| {
            let name = type_name::<T>();
            Error::transient(format!(
                "a hook needs a shared {name}: give one to Manager::share in main.rs"
            ))
        })
    }

    /// The manager's one value of this type, which starts as its default and lasts until the
    /// process ends. Every object of every kind and namespace gets the same one.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.reach.shared.get_or_default()
    }

    async fn watch(&self, kind: KindName, name: &str) -> Result<Watched> {
        self.reach.watches.read(self.kind, kind, name).await
    }
}
