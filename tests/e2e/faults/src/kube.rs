//! A direct line to the API server, as its administrator.

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::message::{items, text};
use crate::{AnyKind, Object, Reply, eventually};

/// Works on one namespace.
#[derive(Clone)]
pub struct Kube {
    /// The namespace.
    pub namespace: String,
    client: reqwest::Client,
    server: String,
    token: String,
}

impl Kube {
    /// The Secret that [`Kube::create`] refers to.
    pub const SECRET: &str = "clouds";

    pub(crate) fn new(lab: &Lab, namespace: String) -> Self {
        let (client, server) = (lab.client.clone(), lab.api_server.clone());
        Self { namespace, client, server, token: lab.api_token.clone() }
    }

    /// Sends any request. A PATCH is a merge patch.
    pub async fn send(&self, method: &str, path: &str, body: Value) -> Reply {
        let format = if method == "PATCH" { "merge-patch+json" } else { "json" };
        let url = format!("{}{path}", self.server);
        let request = self.client.request(method.parse().expect("a method"), url);
        let request = request.header("content-type", format!("application/{format}"));
        Reply::fetch(request.bearer_auth(&self.token), &body).await
    }

    /// The path of an object, or with an empty name of its collection.
    pub fn path<K: AnyKind>(&self, kind: K, name: &str) -> String {
        let path = format!(
            "/apis/{}/namespaces/{}/{}/{name}",
            kind.api_version(),
            self.namespace,
            kind.plural()
        );
        path.trim_end_matches('/').to_owned()
    }

    /// Creates a managed object with this `spec.resource`.
    pub async fn create(&self, kind: impl AnyKind, name: &str, resource: Value) -> Object {
        Object(self.submit(kind, name, json!({"spec": {"resource": resource}})).await.ok())
    }

    /// Creates an unmanaged object with this `spec.import`.
    pub async fn import(&self, kind: impl AnyKind, name: &str, import: Value) -> Object {
        let spec = json!({"managementPolicy": "unmanaged", "import": import});
        Object(self.submit(kind, name, json!({"spec": spec})).await.ok())
    }

    /// Tries to create `object`, with its type, its name and any missing credentials filled in.
    pub async fn submit<K: AnyKind>(&self, kind: K, name: &str, mut object: Value) -> Reply {
        object["apiVersion"] = kind.api_version().into();
        object["kind"] = format!("{kind:?}").into();
        object["metadata"]["name"] = name.into();
        let credentials = &mut object["spec"]["cloudCredentialsRef"];
        if credentials.is_null() {
            *credentials = K::credentials();
        }
        self.send("POST", &(self.path(kind, "") + "?fieldValidation=Strict"), object).await
    }

    /// Merges `patch` into the object.
    pub async fn patch(&self, kind: impl AnyKind, name: &str, patch: Value) -> Object {
        let path = self.path(kind, name) + "?fieldValidation=Strict";
        Object(self.send("PATCH", &path, patch).await.ok())
    }

    /// Merges `resource` into `spec.resource`.
    pub async fn edit(&self, kind: impl AnyKind, name: &str, resource: Value) -> Object {
        self.patch(kind, name, json!({"spec": {"resource": resource}})).await
    }

    /// Asks for the object's deletion, and does not wait.
    pub async fn delete(&self, kind: impl AnyKind, name: &str) {
        self.send("DELETE", &self.path(kind, name), Value::Null).await.ok();
    }

    /// The object, if it exists.
    pub async fn get(&self, kind: impl AnyKind, name: &str) -> Option<Object> {
        let reply = self.send("GET", &self.path(kind, name), Value::Null).await;
        (reply.status != 404).then(|| Object(reply.ok()))
    }

    /// The namespace's objects of a kind.
    pub async fn list(&self, kind: impl AnyKind) -> Vec<Object> {
        self.items(&self.path(kind, "")).await.into_iter().map(Object).collect()
    }

    /// The items of the list at `path`.
    pub async fn items(&self, path: &str) -> Vec<Value> {
        items(self.send("GET", path, Value::Null).await.ok(), "items")
    }

    /// The namespace's events, in the form of `events.k8s.io`, oldest first.
    pub async fn events(&self) -> Vec<Value> {
        let path = format!("/apis/events.k8s.io/v1/namespaces/{}/events", self.namespace);
        let mut events = self.items(&path).await;
        events.sort_by_key(|event| event["eventTime"].to_string());
        events
    }

    /// Waits until the object passes `test`.
    pub async fn until(
        &self,
        kind: impl AnyKind,
        name: &str,
        test: impl Fn(&Object) -> bool,
    ) -> Object {
        let check = async || match self.get(kind, name).await {
            Some(object) if test(&object) => Ok(object),
            Some(object) => Err(format!("its status is {:#}", object["status"])),
            None => Err("it does not exist".to_owned()),
        };
        eventually(&format!("{kind:?} {name}"), check).await
    }

    /// Waits until the object [`Object::is_settled`].
    pub async fn settled(&self, kind: impl AnyKind, name: &str) -> Object {
        self.until(kind, name, Object::is_settled).await
    }

    /// Waits until the object's [`Object::message`] contains `part`.
    pub async fn says(&self, kind: impl AnyKind, name: &str, part: &str) -> Object {
        self.until(kind, name, |object| object.message().contains(part)).await
    }

    /// Waits until the object does not exist.
    pub async fn gone(&self, kind: impl AnyKind, name: &str) {
        let check = async || match self.get(kind, name).await {
            Some(object) => Err(format!("{:#}", object.0)),
            None => Ok(()),
        };
        eventually(&format!("{kind:?} {name} to go"), check).await;
    }

    /// Creates a Secret, or merges into it. `data` maps keys to plain text.
    pub async fn put_secret(&self, name: &str, data: Value) {
        let secret = json!({"metadata": {"name": name}, "stringData": data});
        let mut reply = self.send("POST", &self.secrets(), secret.clone()).await;
        if reply.status == 409 {
            reply = self.send("PATCH", &format!("{}/{name}", self.secrets()), secret).await;
        }
        reply.ok();
    }

    /// The path of the namespace's Secrets.
    pub fn secrets(&self) -> String {
        format!("/api/v1/namespaces/{}/secrets", self.namespace)
    }

    pub(crate) async fn create_namespace(&self) {
        let namespace = json!({"metadata": {"name": self.namespace}});
        self.send("POST", "/api/v1/namespaces", namespace).await.ok();
    }

    /// Deletes the namespace with no help from a manager. Returns the objects that it still had.
    pub(crate) async fn purge(&self, kinds: &[impl AnyKind]) -> Vec<Value> {
        let mut objects = Vec::new();
        let collections = kinds.iter().map(|kind| self.path(*kind, ""));
        for collection in collections.chain([self.secrets()]) {
            for object in self.items(&collection).await {
                let path = format!("{collection}/{}", text(&object["metadata"]["name"]));
                self.send("PATCH", &path, json!({"metadata": {"finalizers": null}})).await;
                // A manager of all namespaces would else take it up while its namespace is going.
                self.send("DELETE", &path, Value::Null).await;
                objects.extend(object.get("spec").is_some().then_some(object));
            }
        }
        self.send("DELETE", &format!("/api/v1/namespaces/{}", self.namespace), Value::Null).await;
        objects
    }
}
