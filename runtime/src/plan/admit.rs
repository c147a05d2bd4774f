//! Asks the API server, with a dry run, what it would make of a manifest.

use std::collections::HashMap;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use kube::core::{ObjectMeta, Status};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::manifests::Manifest;
use crate::cluster::{Key, Record, path_of};
use crate::pass::MODE_ANNOTATION;

const TIMEOUT: Duration = Duration::from_secs(30);
const DRY_RUN: &str = "dryRun=All&fieldValidation=Strict";

/// What becomes of a manifest.
#[derive(Clone)]
pub(super) enum Admission {
    /// The object as it would be stored, with the CRD's defaults.
    Accepted(Key, Record),
    /// The object as it was written, and why the API server has not judged it.
    Unchecked(Key, Record, String),
    Refused {
        message: String,
        /// The paths that the API server blames, such as `spec.resource.mtu`.
        fields: Vec<String>,
    },
    /// No controller here has to do with its kind.
    Foreign,
}

/// Remembers its answers, since an export asks again after each change.
pub(super) struct Admitter {
    client: kube::Client,
    known: Mutex<HashMap<Value, Admission>>,
    /// The kinds that the API server has for each `apiVersion`.
    served: tokio::sync::Mutex<HashMap<String, Vec<String>>>,
}

impl Admission {
    pub fn refused(message: String) -> Self {
        let fields = Vec::new();
        Self::Refused { message, fields }
    }
}

impl Admitter {
    pub fn new(client: kube::Client) -> Self {
        Self {
            client,
            known: Mutex::default(),
            served: Default::default(),
        }
    }

    /// A refusal for a mistake in `apiVersion`, `kind` or `metadata`, which a dry run is not sent.
    pub async fn check_envelope(&self, manifest: &Manifest) -> Result<Option<Admission>, String> {
        let (version, kind) = (manifest.api_version(), &manifest.kind);
        let mut served = self.served.lock().await;
        if !served.contains_key(version) {
            let kinds = match self.client.list_api_group_resources(version).await {
                Ok(list) => Vec::from_iter(list.resources.into_iter().map(|it| it.kind)),
                Err(kube::Error::Api(status)) if status.code == 404 => Vec::new(),
                Err(error) => {
                    return Err(format!("cannot ask for the kinds of {version}: {error}"));
                }
            };
            served.insert(version.to_owned(), kinds);
        }
        let mistake = match served[version].contains(kind) {
            true => mistake_in(&manifest.object["metadata"]),
            false => Some(format!("the API server has no kind {kind} in {version}")),
        };
        Ok(mistake.map(Admission::refused))
    }

    /// `stored` is the object that the cluster has under that name.
    pub async fn admit(
        &self,
        key: Key,
        manifest: &Manifest,
        stored: Option<&Record>,
    ) -> Result<Admission, String> {
        if stored.is_some_and(Record::is_terminating) {
            return Ok(Admission::refused("the object is being deleted".to_owned()));
        }
        if let Some(known) = self.known.lock().get(&manifest.object) {
            return Ok(known.clone());
        }
        let object = submitted(&key, &manifest.object);
        let admission = match self.dry_run(&key, &object, stored.is_some()).await? {
            Ok(reply) => Admission::Accepted(key.clone(), applied(&key, &object, reply, stored)?),
            Err(status) if matches!(status.code, 400 | 413 | 422) => refusal(status),
            Err(status) => {
                let why = match status.code {
                    403 => "you may not write all of these objects",
                    404 => "the namespace or a CRD does not exist",
                    _ => return Err(format!("cannot check {key}: {}", status.message)),
                };
                let why = format!(
                    "The API server has not validated the manifests or filled in their defaults: {why}"
                );
                let record = applied(&key, &object, object.clone(), stored)?;
                Admission::Unchecked(key, record, why)
            }
        };
        let mut known = self.known.lock();
        known.insert(manifest.object.clone(), admission.clone());
        Ok(admission)
    }

    /// The spec of an object that exists is replaced whole, as that of a manifest which has always
    /// been applied is.
    async fn dry_run(
        &self,
        key: &Key,
        object: &Value,
        exists: bool,
    ) -> Result<Result<Value, Status>, String> {
        let path = path_of(key);
        let (request, body) = if exists {
            let request = http::Request::patch(format!("{path}/{}?{DRY_RUN}", key.name));
            let patch = json!([{"op": "replace", "path": "/spec", "value": object["spec"]}]);
            (
                request.header(CONTENT_TYPE, "application/json-patch+json"),
                patch,
            )
        } else {
            let request = http::Request::post(format!("{path}?{DRY_RUN}"));
            (
                request.header(CONTENT_TYPE, "application/json"),
                object.clone(),
            )
        };
        let failed = |error: &dyn std::error::Error| format!("cannot check {key}: {error}");
        let request = request.body(body.to_string().into_bytes());
        let reply = self
            .client
            .request(request.map_err(|error| failed(&error))?);
        match tokio::time::timeout(TIMEOUT, reply).await {
            Ok(Ok(object)) => Ok(Ok(object)),
            Ok(Err(kube::Error::Api(status))) => Ok(Err(*status)),
            Ok(Err(error)) => Err(failed(&error)),
            Err(error) => Err(failed(&error)),
        }
    }
}

fn mistake_in(metadata: &Value) -> Option<String> {
    let known = match ObjectMeta::deserialize(metadata) {
        Ok(known) => json!(known),
        Err(error) => return Some(format!("its metadata is invalid: {error}")),
    };
    let mut fields = metadata.as_object()?.iter();
    let (field, _) =
        fields.find(|(field, value)| known.get(field).is_none() && !value.is_null())?;
    Some(format!("there is no field metadata.{field}"))
}

/// What an apply sends of a manifest, which may have been copied from a cluster.
fn submitted(key: &Key, manifest: &Value) -> Value {
    let mut object = manifest.clone();
    if let Some(fields) = object.as_object_mut() {
        fields.remove("status");
    }
    let given = &manifest["metadata"];
    object["apiVersion"] = key.kind.api_version().into();
    object["metadata"] = json!({
        "name": &*key.name, "namespace": &*key.namespace,
        "labels": given["labels"], "annotations": given["annotations"],
    });
    object
}

/// The object after the apply of `manifest`, whose spec the API server makes that of `reply`.
fn applied(
    key: &Key,
    manifest: &Value,
    mut reply: Value,
    stored: Option<&Record>,
) -> Result<Record, String> {
    let mut object = json!({"metadata": manifest["metadata"], "spec": reply["spec"].take()});
    object["metadata"]["generation"] = 1.into();
    object["metadata"]["uid"] = format!("planned {key}").into();
    let planned = Record::of(&object)?;
    let Some(stored) = stored else {
        return Ok(planned);
    };
    let mut metadata = stored.metadata.clone();
    if stored.spec::<Value>().ok().as_ref() != Some(&object["spec"]) {
        metadata.generation = metadata.generation.map(|it| it + 1);
    }
    let annotations = metadata.annotations.get_or_insert_default();
    // Only the manifest's own counts, since applying may be what removes it.
    annotations.remove(&key.kind.annotation(MODE_ANNOTATION));
    annotations.extend(planned.metadata.annotations.clone().unwrap_or_default());
    let labels = metadata.labels.get_or_insert_default();
    labels.extend(planned.metadata.labels.clone().unwrap_or_default());
    let mut record = planned.with_status(|it| *it = stored.status().unwrap_or_default());
    record.metadata = metadata;
    Ok(record)
}

fn refusal(status: Status) -> Admission {
    let causes = status.details.into_iter().flat_map(|it| it.causes);
    // It adds that it has not checked the rules of an object whose fields are invalid.
    let causes = Vec::from_iter(
        causes.filter(|it| it.field.starts_with("spec") || it.field.starts_with("metadata")),
    );
    let lines = Vec::from_iter(
        causes
            .iter()
            .map(|it| format!("{}: {}", it.field, it.message)),
    );
    let message = match lines.is_empty() {
        true => status.message,
        false => lines.join("; "),
    };
    Admission::Refused {
        message: format!("the API server refuses it: {message}"),
        fields: causes.into_iter().map(|cause| cause.field).collect(),
    }
}
