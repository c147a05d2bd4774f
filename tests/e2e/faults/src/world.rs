//! All that one test has to itself.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, fs, thread};

use futures::FutureExt;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::lab::Lab;
use crate::message::text;
use crate::{Cloud, Kube, Manager, PrivateCa, Proxy};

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
    lab: Lab,
    start: Instant,
    managers: AtomicUsize,
    namespaces: Mutex<Vec<Kube>>,
    tenants: Mutex<Vec<Cloud>>,
}

impl World {
    async fn new() -> Self {
        let lab = Lab::find();
        let name = format!("faults-{:08x}", fastrand::u32(..));
        let test = thread::current().name().unwrap_or_default().replace("::", ".");
        let logs = lab.logs.join(format!("{test}.{name}"));
        fs::create_dir_all(&logs).expect("ORC_LOGS should be writable");
        println!("logs are in {}", logs.display());

        let password = format!("pw{:032x}", fastrand::u128(..));
        let admin = Cloud::log_in(lab.client.clone(), &lab.cloud_admin).await;
        admin.create_tenant(&name, &password).await;
        let auth = auth(&text(&lab.cloud_admin["auth_url"]), &name, &password);
        let world = Self {
            kube: Kube::new(&lab, name.clone()),
            cloud: Cloud::log_in(lab.client.clone(), &auth).await,
            cloud_proxy: Proxy::start(lab.client.clone(), admin.origins(), None).await,
            api_proxy: Proxy::start(lab.client.clone(), vec![lab.api_server.clone()], None).await,
            start: Instant::now(),
            managers: 0.into(),
            namespaces: Mutex::default(),
            tenants: Mutex::default(),
            name,
            password,
            admin,
            logs,
            lab,
        };
        world.furnish(&world.kube).await;
        world
    }

    /// Starts a manager for the namespace, and waits until it is ready.
    ///
    /// Unless `flags` say otherwise, it has `--namespace`, `--log-level=debug` and
    /// `--late-create-window=3s`.
    pub async fn manager(&self, flags: &[&str]) -> Manager {
        let mut manager = self.launch(&self.api_proxy, flags).await;
        manager.ready().await;
        manager
    }

    /// Like [`World::manager`], but through the given proxy, and without waiting.
    pub async fn launch(&self, api_proxy: &Proxy, flags: &[&str]) -> Manager {
        let number = self.managers.fetch_add(1, Ordering::Relaxed);
        let kubeconfig = self.kubeconfig_path(number);
        fs::write(&kubeconfig, self.kubeconfig(api_proxy).await.to_string()).expect("a kubeconfig");

        let mut command = Command::new(&self.lab.manager);
        command.env_clear().env("KUBECONFIG", kubeconfig).args(flags);
        for (flag, default) in [
            ("--namespace", self.name.as_str()),
            ("--log-level", "debug"),
            ("--late-create-window", "3s"),
            ("--health-probe-bind-address", "127.0.0.1:0"),
            ("--metrics-bind-address", "127.0.0.1:0"),
        ] {
            if !flags.iter().any(|given| given.split('=').next() == Some(flag)) {
                command.args([flag, default]);
            }
        }
        let log = self.logs.join(format!("manager-{number}.log"));
        Manager::spawn(command, log, self.lab.client.clone())
    }

    /// The content of a `clouds.yaml` for the user, through `proxy`. Its cloud is called `openstack`.
    pub fn clouds_yaml(&self, proxy: &Proxy) -> Value {
        let url = proxy.reroute(&text(&self.lab.cloud_admin["auth_url"]));
        json!({"clouds": {"openstack": {"auth": auth(&url, &self.name, &self.password)}}})
    }

    /// Another way to the cloud, which a manager takes for another cloud. With `tls`, it speaks HTTPS.
    pub async fn new_cloud_proxy(&self, tls: Option<&PrivateCa>) -> Proxy {
        Proxy::start(self.lab.client.clone(), self.admin.origins(), tls).await
    }

    /// Another way to the API server, for [`World::launch`].
    pub async fn new_api_proxy(&self) -> Proxy {
        Proxy::start(self.lab.client.clone(), vec![self.lab.api_server.clone()], None).await
    }

    /// Another namespace, with the same Secret.
    pub async fn new_namespace(&self, suffix: &str) -> Kube {
        let kube = Kube::new(&self.lab, format!("{}-{suffix}", self.name));
        self.furnish(&kube).await;
        kube
    }

    /// Another project and a member of it, both called `<name>-<suffix>`, with the same password.
    pub async fn new_tenant(&self, suffix: &str) -> Cloud {
        let name = format!("{}-{suffix}", self.name);
        self.admin.create_tenant(&name, &self.password).await;
        let auth = auth(&text(&self.lab.cloud_admin["auth_url"]), &name, &self.password);
        let tenant = Cloud::log_in(self.lab.client.clone(), &auth).await;
        self.tenants.lock().push(tenant.clone());
        tenant
    }

    async fn furnish(&self, kube: &Kube) {
        kube.create_namespace().await;
        self.namespaces.lock().push(kube.clone());
        let clouds = self.clouds_yaml(&self.cloud_proxy).to_string();
        kube.put_secret(Kube::SECRET, json!({"clouds.yaml": clouds})).await;
    }

    /// It holds a token, so it is not kept with the logs.
    fn kubeconfig_path(&self, manager: usize) -> PathBuf {
        env::temp_dir().join(format!("{}-{manager}.kubeconfig", self.name))
    }

    /// What the manager's pod would have: its account's token and its namespace.
    async fn kubeconfig(&self, proxy: &Proxy) -> Value {
        let (namespace, account) = (Manager::NAMESPACE, Manager::ACCOUNT);
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token");
        let request = json!({"spec": {"expirationSeconds": 7200}});
        let token = self.kube.send("POST", &path, request).await.ok()["status"]["token"].take();
        let context = json!({"cluster": "lab", "user": "manager", "namespace": namespace});
        json!({
            "current-context": "lab",
            "contexts": [{"name": "lab", "context": context}],
            "clusters": [{"name": "lab", "cluster": {"server": proxy.reroute(&self.lab.api_server)}}],
            "users": [{"name": "manager", "user": {"token": token}}],
        })
    }

    async fn clean_up(&self) {
        let keep = |name, content: String| fs::write(self.logs.join(name), content).expect("a log");
        keep("cloud-calls.log", self.cloud_proxy.transcript(self.start));
        keep("api-calls.log", self.api_proxy.transcript(self.start));
        for number in 0..self.managers.load(Ordering::Relaxed) {
            fs::remove_file(self.kubeconfig_path(number)).ok();
        }
        let (namespaces, mut objects) = (self.namespaces.lock().clone(), Vec::new());
        for kube in namespaces {
            objects.extend(kube.purge().await);
        }
        keep("objects.json", format!("{:#}\n", Value::from(objects)));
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
