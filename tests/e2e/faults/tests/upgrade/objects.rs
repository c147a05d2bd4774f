//! The frozen crate's objects, which have a group of their own.

use orc_faults::{Kube, Object, eventually};
use serde_json::{Value, json};

pub const GROUP: &str = "compat.example.com";

/// A kind and its plural.
#[derive(Clone, Copy)]
pub struct Collection(pub &'static str, pub &'static str);

pub const NETWORKS: Collection = Collection("Network", "networks");
pub const SUBNETS: Collection = Collection("Subnet", "subnets");
pub const ALL: [Collection; 2] = [NETWORKS, SUBNETS];

/// Those of one namespace.
pub struct Objects<'a>(pub &'a Kube);

impl Objects<'_> {
    pub async fn create(&self, collection: Collection, name: &str, resource: Value) {
        let credentials = json!({"secretName": Kube::SECRET, "cloudName": "openstack"});
        let object = json!({
            "apiVersion": format!("{GROUP}/v1alpha1"),
            "kind": collection.0,
            "metadata": {"name": name},
            "spec": {"cloudCredentialsRef": credentials, "resource": resource},
        });
        self.write("POST", collection, "", object).await;
    }

    /// Creates `object` with its finalizers, its status, and the record of who set which field.
    pub async fn restore(&self, object: &Value) {
        let collection = ALL.into_iter().find(|it| object["kind"] == it.0).unwrap();
        let path = format!("/{}", object["metadata"]["name"].as_str().unwrap());
        self.write("POST", collection, "", object.clone()).await;
        let status = json!({"status": object["status"]});
        self.write("PATCH", collection, &format!("{path}/status"), status).await;
        // An apply removes only the fields that its field manager owns.
        let owners = json!({"metadata": {"managedFields": object["metadata"]["managedFields"]}});
        self.write("PATCH", collection, &path, owners).await;
    }

    pub async fn edit(&self, collection: Collection, name: &str, resource: Value) {
        let patch = json!({"spec": {"resource": resource}});
        self.write("PATCH", collection, &format!("/{name}"), patch).await;
    }

    pub async fn get(&self, collection: Collection, name: &str) -> Object {
        self.until(collection, name, |_| true).await
    }

    pub async fn settled(&self, collection: Collection, name: &str) -> Object {
        self.until(collection, name, Object::is_settled).await
    }

    pub async fn until(
        &self,
        collection: Collection,
        name: &str,
        test: impl Fn(&Object) -> bool,
    ) -> Object {
        let path = format!("{}/{name}", self.path(collection));
        eventually(&format!("{} {name}", collection.0), async || {
            let object = Object(self.0.send("GET", &path, Value::Null).await.ok());
            if test(&object) { Ok(object) } else { Err(format!("{:#}", object["status"])) }
        })
        .await
    }

    pub async fn all(&self) -> Vec<Value> {
        let mut all = Vec::new();
        for collection in ALL {
            all.extend(self.0.items(&self.path(collection)).await);
        }
        all
    }

    /// Deletes every object, and waits until a manager has let them go.
    pub async fn delete_all(&self) {
        for collection in ALL {
            self.0.send("DELETE", &self.path(collection), Value::Null).await.ok();
        }
        eventually("the objects to go", async || match self.all().await.as_slice() {
            [] => Ok(()),
            left => Err(format!("{:#}", Value::from(left))),
        })
        .await;
    }

    async fn write(&self, method: &str, collection: Collection, rest: &str, body: Value) {
        let path = format!("{}{rest}?fieldValidation=Strict", self.path(collection));
        self.0.send(method, &path, body).await.ok();
    }

    fn path(&self, collection: Collection) -> String {
        format!("/apis/{GROUP}/v1alpha1/namespaces/{}/{}", self.0.namespace, collection.1)
    }
}
