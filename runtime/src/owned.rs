//! Objects that a controller makes on behalf of the one that it is reconciling.

use std::time::Duration;

use kube::Api;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams, PostParams};
use serde_json::{Value, json};

use crate::context::Context;
use crate::diff;
use crate::error::{Error, Result};
use crate::kind::KindName;
use crate::object::Condition;
use crate::preview::KUBERNETES;

const POLL: Duration = Duration::from_secs(1);

impl Context {
    /// Makes sure that the object `name` exists, and waits until it is Available.
    ///
    /// A new one gets `spec`, and this object as its owner, with which it is deleted.
    pub async fn own(&self, kind: KindName, name: &str, spec: Value) -> Result<()> {
        let names = GroupVersionKind::gvk(kind.group, kind.version, kind.kind);
        let resource = ApiResource::from_gvk_with_plural(&names, kind.plural);
        let namespace = self.metadata.namespace.as_deref().unwrap_or_default();
        let api = Api::<DynamicObject>::namespaced_with(self.kube()?.clone(), namespace, &resource);
        let owners = vec![self.kind.owner(&self.metadata)];
        let object = match (api.get_opt(name).await?, &self.reach.preview) {
            (Some(object), _) => object,
            (None, Some(preview)) => {
                let path = format!("{}/{name}", kind.plural);
                return Ok(preview.withhold(KUBERNETES, "POST", &path, json!({"spec": spec}))?);
            }
            (None, None) => {
                let mut object = DynamicObject::new(name, &resource).data(json!({"spec": spec}));
                object.metadata.owner_references = Some(owners.clone());
                api.create(&PostParams::default(), &object).await?
            }
        };
        let target = format!("{}/{name}", kind.kind);
        if object.metadata.deletion_timestamp.is_some() {
            return Err(Error::wait(
                format!("Waiting for {target} to be deleted"),
                POLL,
            ));
        }
        if !diff::matches(&spec, &object.data["spec"]) {
            return Err(Error::transient(format!(
                "{target} exists with another spec: delete it"
            )));
        }
        // A restore drops owners, and without its owner the object would outlive this one.
        let is_orphan = object.metadata.owner_references.is_none();
        if is_orphan && self.fields.is_restored() && !self.is_preview() {
            let version = &object.metadata.resource_version;
            let metadata = json!({"resourceVersion": version, "ownerReferences": owners});
            let patch = Patch::Merge(json!({"metadata": metadata}));
            api.patch(name, &PatchParams::default(), &patch).await?;
        }
        let mut conditions = object.data["status"]["conditions"]
            .as_array()
            .into_iter()
            .flatten();
        if conditions.any(|it| it["type"] == Condition::AVAILABLE && it["status"] == "True") {
            return Ok(());
        }
        Err(Error::wait(
            format!("Waiting for {target} to be ready"),
            POLL,
        ))
    }
}
