//! Objects that a controller makes on behalf of the one that it is reconciling.

use std::time::Duration;

use kube::Api;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, PostParams};
use serde_json::{Value, json};

use crate::context::Context;
use crate::diff;
use crate::error::{Error, Result};
use crate::kind::KindName;
use crate::object::Condition;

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
        let object = match api.get_opt(name).await? {
            Some(object) => object,
            None => {
                let mut object = DynamicObject::new(name, &resource).data(json!({"spec": spec}));
                object.metadata.owner_references = Some(vec![self.kind.owner(&self.metadata)]);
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
