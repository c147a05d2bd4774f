//! Steps that several cases take.

use orc_faults::{Object, Reply};
use serde_json::{Value, json};

use crate::model::kind;
use crate::stage::{SECRET, Stage};

impl Stage {
    /// Creates an object with this spec, in which the credentials may be left out.
    pub async fn start(&self, kind: &str, name: &str, mut spec: Value) {
        if spec["cloudCredentialsRef"].is_null() && kind != "RouterInterface" {
            spec["cloudCredentialsRef"] =
                json!({"secretName": SECRET, "cloudName": "openstack-admin"});
        }
        self.apply(&json!({"kind": kind, "metadata": {"name": name}, "spec": spec})).await.ok();
    }

    /// [`Stage::create`] for an object that is resynced every two seconds.
    pub async fn create_resynced(&self, kind: &str, name: &str, resource: Value) -> Object {
        self.start(kind, name, json!({"resource": resource, "resyncPeriod": "2s"})).await;
        self.settled(kind, name).await
    }

    /// Imports the resource `id`, and waits until the object has settled.
    pub async fn import(&self, kind: &str, name: &str, id: &str) -> Object {
        self.start(kind, name, json!({"managementPolicy": "unmanaged", "import": {"id": id}}))
            .await;
        self.settled(kind, name).await
    }

    /// Makes the Network `net` and its Subnet `subnet`, and returns the subnet.
    pub async fn create_subnet(&self) -> Object {
        self.create("Network", "net", json!({})).await;
        let subnet = json!({"networkRef": "net", "ipVersion": 4, "cidr": "10.2.0.0/24"});
        self.create("Subnet", "subnet", subnet).await
    }

    /// Starts to import the Network `public`.
    pub async fn import_public(&self) {
        let spec =
            json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": "public"}}});
        self.start("Network", "public", spec).await;
    }

    /// Joins `subnet` to the Network `public`.
    pub async fn create_way_out(&self) {
        self.import_public().await;
        self.create("Router", "router", json!({"externalGateways": [{"networkRef": "public"}]}))
            .await;
        let interface = json!({"type": "Subnet", "routerRef": "router", "subnetRef": "subnet"});
        self.start("RouterInterface", "interface", interface).await;
        self.settled("RouterInterface", "interface").await;
    }

    /// Waits for two more resyncs of a settled object.
    pub async fn resynced(&self, of: &str, name: &str) {
        for _ in 0..2 {
            let before = self.settled(of, name).await["status"]["lastSyncTime"].clone();
            let is_later = |it: &Object| it["status"]["lastSyncTime"] != before;
            self.kube.until(kind(of), name, is_later).await;
        }
    }

    /// Asserts that two more resyncs of a settled object write nothing.
    pub async fn assert_rests(&self, of: &str, name: &str) {
        let before = self.writes().len();
        self.resynced(of, name).await;
        assert_eq!(self.writes().len(), before, "{:#?}", &self.writes()[before..]);
    }

    /// Deletes an object, and waits until it has gone.
    pub async fn remove(&self, of: &str, name: &str) {
        self.kube.delete(kind(of), name).await;
        self.kube.gone(kind(of), name).await;
    }

    /// What `service` answers to a read of `path`.
    pub async fn look(&self, service: &str, path: &str) -> Reply {
        self.stranger(service).call(&format!("GET {path}"), Value::Null).await
    }

    /// A name for the cloud that no other case uses.
    pub fn unique(&self) -> String {
        self.kube.namespace.clone()
    }

    /// A Secret with the cloud `it`, for this user and project.
    pub async fn put_login(&self, secret: &str, user: &str, password: &str, project: &str) {
        self.put_login_as(secret, "it", [user, password, project]).await;
    }

    /// [`Stage::put_login`] for a cloud of any name.
    pub async fn put_login_as(&self, secret: &str, cloud: &str, login: [&str; 3]) {
        let [user, password, project] = login;
        let auth = json!({
            "auth_url": self.proxy.reroute("http://127.0.0.1:15000/v3"), "username": user, "password": password,
            "project_name": project, "user_domain_id": "default", "project_domain_id": "default",
        });
        let clouds = json!({"clouds": {cloud: {"auth": auth}}}).to_string();
        self.kube.put_secret(secret, json!({"clouds.yaml": clouds})).await;
    }
}

/// A spec whose credentials are those of [`Stage::put_login`].
pub fn logged_in(secret: &str, resource: Value) -> Value {
    json!({"cloudCredentialsRef": {"secretName": secret, "cloudName": "it"}, "resource": resource})
}
