//! What a release's manager left in a cluster and a cloud, and how to put it into others.

use std::path::PathBuf;
use std::{env, fs};

use orc_faults::{Kind, Kube, World};
use serde_json::{Value, json};

use crate::objects::Objects;

/// The fields of each sort of resource from which it is made again.
const RESOURCES: [(Kind, &[&str]); 2] = [
    (Kind::Network, &["name", "description", "mtu"]),
    (Kind::Subnet, &["name", "network_id", "cidr", "ip_version"]),
];

/// The content of `stored.json`.
pub struct Stored(Value);

impl Stored {
    pub async fn of(w: &World) -> Self {
        let mut objects = Objects(&w.kube).all().await;
        for object in &mut objects {
            let portable = ["name", "labels", "annotations", "finalizers", "managedFields"];
            let metadata = object["metadata"].as_object_mut().unwrap();
            metadata.retain(|key, _| portable.contains(&key.as_str()));
        }
        let mut stored = json!({
            "project": w.cloud.project_id,
            "secretFinalizers": secret_finalizers(w).await,
            "objects": objects,
        });
        for (kind, fields) in RESOURCES {
            let resources = w.cloud.list(kind).await;
            let fields = [fields, &["id", "tags"]].concat();
            stored[kind.plural()] = resources.iter().map(|it| only(it, &fields)).collect();
        }
        Self(stored)
    }

    pub fn save(&self) {
        fs::write(path(), format!("{:#}\n", self.0)).unwrap();
    }

    pub fn load() -> Self {
        Self(serde_json::from_slice(&fs::read(path()).unwrap()).unwrap())
    }

    /// Makes it all again in `w`. Only the IDs are new.
    pub async fn restore(mut self, w: &World) {
        self.rename(&self.0["project"].clone(), &w.cloud.project_id);
        for (kind, fields) in RESOURCES {
            for resource in self.0[kind.plural()].as_array().unwrap().clone() {
                let id = w.cloud.create(kind, only(&resource, fields)).await;
                let tags = format!("/v2.0/{}/{id}/tags", kind.plural());
                w.cloud.send("network", "PUT", &tags, only(&resource, &["tags"])).await.ok();
                self.rename(&resource["id"], &id);
            }
        }
        for object in self.0["objects"].as_array().unwrap() {
            Objects(&w.kube).restore(object).await;
        }
        let patch = json!({"metadata": {"finalizers": self.0["secretFinalizers"]}});
        w.kube.send("PATCH", &secret_path(w), patch).await.ok();
    }

    /// Goes by the text, so as to reach into strings without knowing their format.
    fn rename(&mut self, old: &Value, new: &str) {
        let text = self.0.to_string().replace(old.as_str().unwrap(), new);
        self.0 = serde_json::from_str(&text).unwrap();
    }
}

async fn secret_finalizers(w: &World) -> Value {
    w.kube.send("GET", &secret_path(w), Value::Null).await.ok()["metadata"]["finalizers"].take()
}

fn secret_path(w: &World) -> String {
    format!("{}/{}", w.kube.secrets(), Kube::SECRET)
}

fn only(resource: &Value, fields: &[&str]) -> Value {
    fields.iter().map(|field| (*field, resource[field].clone())).collect()
}

fn path() -> PathBuf {
    env::var_os("ORC_STORED").expect("ORC_STORED is not set: use tests/compat/run --lab").into()
}
