//! The real cluster.

use async_trait::async_trait;
use jiff::Timestamp;
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::api::{DeleteParams, GetParams, Patch, PatchParams, PostParams, Preconditions};
use kube::core::{ObjectMeta, Request, request};
use kube::{Client, Resource};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::events::{self, Events};
use super::patch::patch;
use super::watch::Watched;
use super::{
    Cluster, ClusterError, Event, Key, OwnedSecret, Record, SecretData, TIMEOUT, Write,
    config_map_data, record, secret_data,
};
use crate::kind::KindName;

/// Each call in flight needs a connection of its own.
const MOST_CALLS: usize = 64;

pub(crate) struct ApiServer {
    client: Client,
    calls: Semaphore,
    events: Events,
}

impl ApiServer {
    /// Starts the task that sends events. `instance` names this process in them.
    pub fn new(client: Client, instance: &str) -> Self {
        Self {
            events: Events::start(client.clone(), instance),
            client,
            calls: Semaphore::new(MOST_CALLS),
        }
    }

    async fn call<T: DeserializeOwned>(
        &self,
        request: Result<http::Request<Vec<u8>>, request::Error>,
    ) -> Result<T, ClusterError> {
        let other = |error: &dyn std::error::Error| ClusterError::Other(error.to_string());
        let request = request.map_err(|error| other(&error))?;
        let _turn = self.calls.acquire().await;
        let reply = tokio::time::timeout(TIMEOUT, self.client.request_text(request)).await;
        match reply.map_err(|error| other(&error))? {
            // kube's own parsing logs a reply that it cannot read, and this one may be a Secret.
            Ok(text) => serde_json::from_str(&text).map_err(|error| other(&error)),
            Err(kube::Error::Api(status)) => Err(match status.code {
                404 => ClusterError::NotFound,
                409 => ClusterError::Conflict,
                413 | 422 => ClusterError::Rejected(status.message),
                // That is how an apply is refused whose fields do not fit the schema.
                500 if status
                    .message
                    .starts_with("failed to create typed patch object") =>
                {
                    ClusterError::Rejected(status.message)
                }
                _ => ClusterError::Other(status.message),
            }),
            Err(error) => Err(other(&error)),
        }
    }
}

#[async_trait]
impl Cluster for ApiServer {
    fn now(&self) -> Timestamp {
        let now = Timestamp::now();
        Timestamp::from_second(now.as_second()).unwrap_or(now)
    }

    fn client(&self) -> Option<Client> {
        Some(self.client.clone())
    }

    async fn get(&self, key: &Key) -> Result<Record, ClusterError> {
        let params = GetParams::default();
        let request = match key.kind {
            KindName::SECRET => collection(key).get_metadata(&key.name, &params),
            _ => collection(key).get(&key.name, &params),
        };
        self.call(request).await
    }

    async fn secret(&self, key: &Key) -> Result<(u64, SecretData), ClusterError> {
        let request = collection(key).get(&key.name, &GetParams::default());
        if key.kind == KindName::CONFIG_MAP {
            let map: ConfigMap = self.call(request).await?;
            return Ok((record::version(&map.metadata), config_map_data(map)));
        }
        let secret: Secret = self.call(request).await?;
        Ok((record::version(&secret.metadata), secret_data(secret)))
    }

    async fn put_secret(&self, key: &Key, secret: OwnedSecret) -> Result<(), ClusterError> {
        let data = secret
            .data
            .into_iter()
            .map(|(name, bytes)| (name, ByteString(bytes)));
        let params = PatchParams::apply(&secret.annotation.0).force();
        let secret = Secret {
            metadata: ObjectMeta {
                name: Some(key.name.to_string()),
                annotations: Some([secret.annotation].into()),
                owner_references: Some(vec![secret.owner]),
                ..ObjectMeta::default()
            },
            data: Some(data.collect()),
            ..Secret::default()
        };
        let request = collection(key).patch(&key.name, &params, &Patch::Apply(secret));
        self.call::<IgnoredAny>(request).await.map(drop)
    }

    async fn config_map(&self, key: &Key) -> Result<Option<ConfigMap>, ClusterError> {
        match self
            .call(collection(key).get(&key.name, &GetParams::default()))
            .await
        {
            Err(ClusterError::NotFound) => Ok(None),
            found => found.map(Some),
        }
    }

    async fn put_config_map(&self, key: &Key, map: ConfigMap) -> Result<Record, ClusterError> {
        let params = PostParams {
            field_manager: Some("publish".to_owned()),
            ..PostParams::default()
        };
        let body = json!(map).to_string().into_bytes();
        let request = match map.metadata.resource_version {
            Some(_) => collection(key).replace(&key.name, &params, body),
            None => collection(key).create(&params, body),
        };
        self.call(request).await
    }

    async fn write(
        &self,
        key: &Key,
        base: &Record,
        write: &Write<'_>,
    ) -> Result<Record, ClusterError> {
        let (params, patch) = patch(key, base, write);
        let (collection, name) = (collection(key), &key.name);
        let request = match (write, key.kind) {
            (Write::Status(_) | Write::ForgetResource, _) => {
                collection.patch_subresource("status", name, &params, &patch)
            }
            (_, KindName::SECRET) => collection.patch_metadata(name, &params, &patch),
            _ => collection.patch(name, &params, &patch),
        };
        self.call(request).await
    }

    /// The manager's role may not read CRDs, but a strict dry run is refused for an unknown field.
    async fn has_place_for(&self, key: &Key, status: &Value) -> Result<bool, ClusterError> {
        let params = PatchParams::default().dry_run().validation_strict();
        let patch = Patch::Merge(json!({"status": status}));
        match self
            .call::<IgnoredAny>(collection(key).patch(&key.name, &params, &patch))
            .await
        {
            Err(ClusterError::Rejected(message) | ClusterError::Other(message))
                if message.contains("unknown field") =>
            {
                Ok(false)
            }
            // That check comes first, so a spec that the CRD has come to refuse is no obstacle.
            Ok(_) | Err(ClusterError::Rejected(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }

    async fn is_namespace_going(&self, key: &Key) -> Result<bool, ClusterError> {
        events::is_namespace_going(&self.client, &key.namespace).await
    }

    async fn delete(&self, key: &Key, base: &Record) -> Result<(), ClusterError> {
        let params = DeleteParams::background().preconditions(Preconditions {
            resource_version: base.metadata.resource_version.clone(),
            uid: base.metadata.uid.clone(),
        });
        let request = collection(key).delete(&key.name, &params);
        self.call::<IgnoredAny>(request).await.map(drop)
    }

    fn publish(&self, key: &Key, about: &Record, event: Event) {
        self.events.publish(key, about, event);
    }
}

/// The path of the collection that holds the object.
pub(crate) fn path_of(key: &Key) -> String {
    Watched::<false>::url_path(&key.kind, Some(&key.namespace))
}

fn collection(key: &Key) -> Request {
    Request::new(path_of(key))
}
