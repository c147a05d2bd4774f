//! The Kubernetes side of one test: its namespaces, its managers and its logs.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, fs, thread};

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::lab::{self, Lab};
use crate::{AnyKind, Cloud, Ended, Kube, Manager, Proxy};

/// A new namespace on the lab's API server, which needs no OpenStack beside it.
pub struct Cluster {
    /// The API server, directly.
    pub kube: Kube,
    /// Between the managers and the API server.
    pub api_proxy: Proxy,
    /// The folder for this test's logs.
    pub logs: PathBuf,
    lab: Lab,
    crate_name: &'static str,
    start: Instant,
    managers: AtomicUsize,
    namespaces: Mutex<Vec<Kube>>,
}

impl Cluster {
    /// Managers will run under the account that `config/default` of the crate `crate_name` makes.
    pub async fn new(crate_name: &'static str) -> Self {
        let lab = Lab::find();
        let name = format!("faults-{:08x}", fastrand::u32(..));
        let test = thread::current().name().unwrap_or_default().replace("::", ".");
        let logs = lab.logs.join(format!("{test}.{name}"));
        fs::create_dir_all(&logs).expect("ORC_LOGS should be writable");
        println!("logs are in {}", logs.display());

        let kube = Kube::new(&lab, name);
        kube.create_namespace().await;
        Self {
            api_proxy: Proxy::start(lab.client.clone(), vec![lab.api_server.clone()], None).await,
            namespaces: Mutex::new(vec![kube.clone()]),
            start: Instant::now(),
            managers: 0.into(),
            kube,
            logs,
            lab,
            crate_name,
        }
    }

    /// Managers will be the program that this environment variable names, and not `ORC_MANAGER`.
    pub fn with_manager(mut self, variable: &str) -> Self {
        self.lab.manager = lab::path(variable);
        self
    }

    /// Starts a manager, and waits until it is ready.
    ///
    /// Unless `flags` say otherwise, it has `--namespace`, `--log-level=debug` and
    /// `--late-create-window=3s`.
    pub async fn manager(&self, flags: &[&str]) -> Manager {
        let mut manager = self.launch(&self.api_proxy, flags).await;
        manager.ready().await;
        manager
    }

    /// Like [`Cluster::manager`], but it serves every namespace.
    pub async fn manager_of_all(&self) -> Manager {
        let mut manager = self.spawn(&self.api_proxy, &[]).await;
        manager.ready().await;
        manager
    }

    /// Like [`Cluster::manager`], but through the given proxy, and without waiting.
    pub async fn launch(&self, api_proxy: &Proxy, flags: &[&str]) -> Manager {
        let mut flags = flags.to_vec();
        add_default(&mut flags, "--namespace", &self.kube.namespace);
        self.spawn(api_proxy, &flags).await
    }

    async fn spawn(&self, api_proxy: &Proxy, flags: &[&str]) -> Manager {
        let number = self.managers.fetch_add(1, Ordering::Relaxed);
        let kubeconfig = self.kubeconfig_path(number);
        fs::write(&kubeconfig, self.kubeconfig(api_proxy).await.to_string()).expect("a kubeconfig");

        let mut flags = flags.to_vec();
        add_default(&mut flags, "--log-level", "debug");
        add_default(&mut flags, "--late-create-window", "3s");
        add_default(&mut flags, "--health-probe-bind-address", "127.0.0.1:0");
        add_default(&mut flags, "--metrics-bind-address", "127.0.0.1:0");
        let mut command = Command::new(&self.lab.manager);
        command.env_clear().env("KUBECONFIG", kubeconfig).args(flags);
        Manager::spawn(command, self.logs.join(format!("manager-{number}.log")), self.client())
    }

    /// Runs `export` or `plan` for this namespace, as the cluster's administrator.
    ///
    /// # Panics
    ///
    /// If it sends the API server anything but reads and dry runs.
    pub async fn command(&self, arguments: &[&str], input: &str) -> Ended {
        let proxy = self.new_api_proxy().await;
        let kubeconfig = self.kubeconfig_path(self.managers.fetch_add(1, Ordering::Relaxed));
        let content = self.kubeconfig_with(&proxy, &self.lab.api_token.as_str().into());
        fs::write(&kubeconfig, content.to_string()).expect("a kubeconfig");
        let mut command = Command::new(&self.lab.manager);
        command.env_clear().env("KUBECONFIG", kubeconfig).args(arguments);
        command.args(["--namespace", &self.kube.namespace]);
        let ended = Ended::of(command, input).await;
        for call in proxy.calls("*", "") {
            let is_dry = call.query.iter().any(|(name, _)| name == "dryRun");
            assert!(call.method.is_safe() || is_dry, "it sent {} {}", call.method, call.path);
        }
        ended
    }

    /// Makes a project and its member, both called `name`, and logs in as that.
    pub async fn new_tenant(&self, admin: &Cloud, name: &str, password: &str) -> Cloud {
        admin.create_tenant(name, password).await;
        let mut auth = lab::cloud_auth("openstack");
        (auth["username"], auth["project_name"]) = (name.into(), name.into());
        auth["password"] = password.into();
        Cloud::log_in(self.client(), &auth).await
    }

    /// A proxy in front of the server at `origin`.
    pub async fn new_proxy(&self, origin: &str) -> Proxy {
        Proxy::start(self.client(), vec![origin.to_owned()], None).await
    }

    /// Logs in as an entry of the lab's `clouds.yaml`.
    pub async fn log_in(&self, entry: &str) -> Cloud {
        Cloud::log_in(self.client(), &lab::cloud_auth(entry)).await
    }

    /// A direct line to a server on loopback that is not OpenStack, as the service `service`.
    pub fn server(&self, service: &str, origin: &str) -> Cloud {
        lab::assert_is_lab(origin);
        Cloud::at(self.client(), service, origin)
    }

    /// A proxy in front of every service of `cloud`, and the lab's `clouds.yaml` leading through it.
    pub async fn new_cloud_proxy(&self, cloud: &Cloud) -> (Proxy, String) {
        let proxy = Proxy::start(self.client(), cloud.origins(), None).await;
        let clouds = proxy.reroute(&lab::clouds().to_string());
        (proxy, clouds)
    }

    /// Another way to the API server, for [`Cluster::launch`].
    pub async fn new_api_proxy(&self) -> Proxy {
        self.new_proxy(&self.lab.api_server).await
    }

    /// Another namespace, which is empty.
    pub async fn new_namespace(&self, suffix: &str) -> Kube {
        let kube = Kube::new(&self.lab, format!("{}-{suffix}", self.kube.namespace));
        kube.create_namespace().await;
        self.namespaces.lock().push(kube.clone());
        kube
    }

    pub(crate) fn client(&self) -> reqwest::Client {
        self.lab.client.clone()
    }

    /// Writes the calls that `proxy` has seen to a file among the logs.
    pub fn keep_calls(&self, file: &str, proxy: &Proxy) {
        fs::write(self.logs.join(file), proxy.transcript(self.start)).expect("a log");
    }

    /// Deletes the namespaces, and keeps their objects of `kinds` among the logs.
    pub async fn clean_up(&self, kinds: &[impl AnyKind]) {
        self.keep_calls("api-calls.log", &self.api_proxy);
        for number in 0..self.managers.load(Ordering::Relaxed) {
            fs::remove_file(self.kubeconfig_path(number)).ok();
        }
        let (namespaces, mut objects) = (self.namespaces.lock().clone(), Vec::new());
        for kube in namespaces {
            objects.extend(kube.purge(kinds).await);
        }
        let objects = format!("{:#}\n", Value::from(objects));
        fs::write(self.logs.join("objects.json"), objects).expect("a log");
    }

    /// It holds a token, so it is not kept with the logs.
    fn kubeconfig_path(&self, manager: usize) -> PathBuf {
        env::temp_dir().join(format!("{}-{manager}.kubeconfig", self.kube.namespace))
    }

    /// What the manager's pod would have: its account's token and its namespace.
    async fn kubeconfig(&self, proxy: &Proxy) -> Value {
        let name = self.crate_name;
        let namespace = format!("{name}-system");
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts/{name}-manager/token");
        let request = json!({"spec": {"expirationSeconds": 7200}});
        let token = self.kube.send("POST", &path, request).await.ok()["status"]["token"].take();
        self.kubeconfig_with(proxy, &token)
    }

    fn kubeconfig_with(&self, proxy: &Proxy, token: &Value) -> Value {
        let namespace = format!("{}-system", self.crate_name);
        let context = json!({"cluster": "lab", "user": "manager", "namespace": namespace});
        json!({
            "current-context": "lab",
            "contexts": [{"name": "lab", "context": context}],
            "clusters": [{"name": "lab", "cluster": {"server": proxy.reroute(&self.lab.api_server)}}],
            "users": [{"name": "manager", "user": {"token": token}}],
        })
    }
}

fn add_default<'a>(flags: &mut Vec<&'a str>, flag: &'a str, value: &'a str) {
    if !flags.iter().any(|given| given.split('=').next() == Some(flag)) {
        flags.extend([flag, value]);
    }
}
