//! A cluster that is read for real, and written only in memory.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::admit::Admission;
use super::manifests::Manifest;
use crate::cluster::{
    ApiServer, Cluster, ClusterError, Event, Key, OwnedSecret, Record, SecretData, Write,
    config_map_data, secret_data,
};
use crate::engine::{Scheduler, Work};
use crate::kind::KindName;

/// The engine's cache keeps whatever is written, so this has only the data that the cache lacks.
pub(super) struct Sandbox {
    real: ApiServer,
    data: Mutex<HashMap<Key, (u64, SecretData)>>,
}

/// A scheduler that leaves it to the planner when passes run.
pub(super) struct Idle;

impl Sandbox {
    pub fn over(real: ApiServer) -> Self {
        Self {
            real,
            data: Mutex::default(),
        }
    }

    /// Takes in the manifest of a Secret or a ConfigMap, which the cluster may have as `stored`.
    pub async fn put(
        &self,
        key: Key,
        manifest: &Manifest,
        stored: Option<&Record>,
    ) -> Result<Admission, String> {
        let Some(data) = data_of(key.kind, &manifest.object) else {
            // The parser's own words would quote a value.
            let message = "its data must be texts, in base64 where Kubernetes wants that";
            return Ok(Admission::refused(message.to_owned()));
        };
        let mut version = 1;
        if let Some(stored) = stored {
            let read = self.real.secret(&key).await;
            let (at, held) = read.map_err(|error| format!("cannot read {key}: {error}"))?;
            if data
                .iter()
                .all(|(name, value)| held.get(name) == Some(value))
            {
                return Ok(Admission::Accepted(key, stored.clone()));
            }
            version += at;
        }
        let metadata = json!({
            "name": &*key.name, "namespace": &*key.namespace, "resourceVersion": version.to_string(),
        });
        self.data.lock().insert(key.clone(), (version, data));
        Ok(Admission::Accepted(
            key,
            Record::of(&json!({"metadata": metadata}))?,
        ))
    }
}

fn data_of(kind: KindName, object: &Value) -> Option<SecretData> {
    if kind == KindName::CONFIG_MAP {
        return ConfigMap::deserialize(object).ok().map(config_map_data);
    }
    let mut secret = Secret::deserialize(object).ok()?;
    let texts = secret.string_data.take().into_iter().flatten();
    let mut data = secret_data(secret);
    data.extend(texts.map(|(name, text)| (name, text.into_bytes())));
    Some(data)
}

#[async_trait]
impl Cluster for Sandbox {
    fn now(&self) -> Timestamp {
        self.real.now()
    }

    fn client(&self) -> Option<kube::Client> {
        self.real.client()
    }

    async fn get(&self, key: &Key) -> Result<Record, ClusterError> {
        self.real.get(key).await
    }

    async fn secret(&self, key: &Key) -> Result<(u64, SecretData), ClusterError> {
        let planned = self.data.lock().get(key).cloned();
        match planned {
            Some(planned) => Ok(planned),
            None => self.real.secret(key).await,
        }
    }

    async fn put_secret(&self, _: &Key, _: OwnedSecret) -> Result<(), ClusterError> {
        Ok(())
    }

    async fn config_map(&self, key: &Key) -> Result<Option<ConfigMap>, ClusterError> {
        self.real.config_map(key).await
    }

    async fn put_config_map(&self, _: &Key, map: ConfigMap) -> Result<Record, ClusterError> {
        Ok(Record::of_metadata(map.metadata))
    }

    async fn write(
        &self,
        _: &Key,
        base: &Record,
        write: &Write<'_>,
    ) -> Result<Record, ClusterError> {
        let mut record = base.clone();
        match write {
            Write::AddFinalizer { finalizer, .. } => {
                let finalizers = record.metadata.finalizers.get_or_insert_default();
                finalizers.push((*finalizer).to_owned());
            }
            Write::Status(status) => record = record.with_status(|it| it.clone_from(status)),
            Write::Annotate { .. }
            | Write::KeepResource
            | Write::KeepFinalizers(_)
            | Write::ForgetResource => {}
        }
        Ok(record)
    }

    async fn has_place_for(&self, _: &Key, _: &Value) -> Result<bool, ClusterError> {
        Ok(true)
    }

    async fn is_namespace_going(&self, _: &Key) -> Result<bool, ClusterError> {
        Ok(false)
    }

    async fn delete(&self, _: &Key, _: &Record) -> Result<(), ClusterError> {
        Ok(())
    }

    fn publish(&self, _: &Key, _: &Record, _: Event) {}
}

impl Scheduler for Idle {
    fn is_stopped(&self) -> bool {
        false
    }

    fn wake(self: Arc<Self>, _: Vec<Work>) {}
}
