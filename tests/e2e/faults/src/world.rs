//! All that one test has to itself.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::path::PathBuf;

use futures::FutureExt;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::lab::cloud_auth;
use crate::message::text;
use crate::{Cloud, Cluster, Ended, Kind, Kube, Manager, PrivateCa, Proxy};

/// Runs `test` in a new [`World`], and cleans up whether or not it passes.
pub fn scenario(test: impl AsyncFnOnce(&World)) {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime.expect("a runtime").block_on(async {
        let world = World::new().await;
        // The test's managers end with it, so that none fights the cleanup.
        let outcome = AssertUnwindSafe(test(&world)).catch_unwind().await;
        world.clean_up().await;
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
    });
}

/// A namespace with the Secret [`Kube::SECRET`], and a project with one member.
pub struct World {
    /// The name of the namespace, the project and the user. A Lease of this name is cleaned up too.
    pub name: String,
    /// The user's password.
    pub password: String,
    /// The API server, directly.
    pub kube: Kube,
    /// The cloud, directly, as the user.
    pub cloud: Cloud,
    /// The cloud, directly, as an administrator in another project.
    pub admin: Cloud,
    /// Between the managers and the cloud.
    pub cloud_proxy: Proxy,
    /// Between the managers and the API server.
    pub api_proxy: Proxy,
    /// The folder for this test's logs.
    pub logs: PathBuf,
    cluster: Cluster,
    auth_url: String,
    tenants: Mutex<Vec<Cloud>>,
}

impl World {
    async fn new() -> Self {
        let cluster = Cluster::new("example-controller").await;
        let (name, client) = (cluster.kube.namespace.clone(), cluster.client());
        let cloud_admin = cloud_auth("openstack-admin");
        let auth_url = text(&cloud_admin["auth_url"]);

        let password = format!("pw{:032x}", fastrand::u128(..));
        let admin = Cloud::log_in(client.clone(), &cloud_admin).await;
        admin.create_tenant(&name, &password).await;
        let auth = auth(&auth_url, &name, &password);
        let world = Self {
            kube: cluster.kube.clone(),
            api_proxy: cluster.api_proxy.clone(),
            logs: cluster.logs.clone(),
            cloud: Cloud::log_in(client.clone(), &auth).await,
            cloud_proxy: Proxy::start(client.clone(), admin.origins(), None).await,
            tenants: Mutex::default(),
            name,
            password,
            admin,
            auth_url,
            cluster,
        };
        world.furnish(&world.kube).await;
        world
    }

    /// See [`Cluster::manager`].
    pub async fn manager(&self, flags: &[&str]) -> Manager {
        self.cluster.manager(flags).await
    }

    /// See [`Cluster::command`].
    pub async fn command(&self, arguments: &[&str], input: &str) -> Ended {
        self.cluster.command(arguments, input).await
    }

    /// Like [`World::manager`], but through the given proxy, and without waiting.
    pub async fn launch(&self, api_proxy: &Proxy, flags: &[&str]) -> Manager {
        self.cluster.launch(api_proxy, flags).await
    }

    /// The content of a `clouds.yaml` for the user, through `proxy`. Its cloud is called `openstack`.
    pub fn clouds_yaml(&self, proxy: &Proxy) -> Value {
        let url = proxy.reroute(&self.auth_url);
        json!({"clouds": {"openstack": {"auth": auth(&url, &self.name, &self.password)}}})
    }

    /// Another way to the cloud, which a manager takes for another cloud. With `tls`, it speaks HTTPS.
    pub async fn new_cloud_proxy(&self, tls: Option<&PrivateCa>) -> Proxy {
        Proxy::start(self.cluster.client(), self.admin.origins(), tls).await
    }

    /// Another way to the API server, for [`World::launch`].
    pub async fn new_api_proxy(&self) -> Proxy {
        self.cluster.new_api_proxy().await
    }

    /// Another namespace, with the same Secret.
    pub async fn new_namespace(&self, suffix: &str) -> Kube {
        let kube = self.cluster.new_namespace(suffix).await;
        self.furnish(&kube).await;
        kube
    }

    /// Another project and a member of it, both called `<name>-<suffix>`, with the same password.
    pub async fn new_tenant(&self, suffix: &str) -> Cloud {
        let name = format!("{}-{suffix}", self.name);
        let tenant = self.cluster.new_tenant(&self.admin, &name, &self.password).await;
        self.tenants.lock().push(tenant.clone());
        tenant
    }

    async fn furnish(&self, kube: &Kube) {
        let clouds = self.clouds_yaml(&self.cloud_proxy).to_string();
        kube.put_secret(Kube::SECRET, json!({"clouds.yaml": clouds})).await;
    }

    async fn clean_up(&self) {
        self.cluster.keep_calls("cloud-calls.log", &self.cloud_proxy);
        self.cluster.clean_up(&Kind::ALL).await;
        let leases =
            format!("/apis/coordination.k8s.io/v1/namespaces/{}/leases", Manager::NAMESPACE);
        self.kube.send("DELETE", &format!("{leases}/{}", self.name), Value::Null).await;
        let tenants = self.tenants.lock().clone();
        for tenant in tenants.iter().chain([&self.cloud]) {
            self.admin.purge_tenant(tenant).await;
        }
    }
}

fn auth(url: &str, name: &str, password: &str) -> Value {
    json!({
        "auth_url": url, "username": name, "password": password, "project_name": name,
        "user_domain_id": "default", "project_domain_id": "default",
    })
}
