//! All that one case, or the checks of one kind, have to themselves on the whole lab.

use std::cell::RefCell;
use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, resume_unwind};
use std::time::{Duration, Instant};

use futures::FutureExt;
use orc_faults::{
    Call, Cloud, Cluster, Ended, Kube, Manager, Object, Proxy, Reply, eventually_within, secs,
};
use serde_json::{Value, json};

use crate::model::{self, Kind, text};
use crate::server::{SERVICE, Server};
use crate::stranger::{Line, Made};

/// The Secret that holds the lab's `clouds.yaml`.
pub const SECRET: &str = "openstack-clouds";

/// Runs `test` on a new [`Stage`] with a manager of every kind, and cleans up whether or not it passes.
pub fn case(test: impl AsyncFnOnce(&Stage)) {
    case_with_manager(async |stage, _| test(stage).await);
}

/// A [`case`] that may kill and restart its manager.
pub fn case_with_manager(test: impl AsyncFnOnce(&Stage, &mut Manager)) {
    block_on(async {
        let stage = Stage::new().await;
        let mut manager = stage.cluster.manager(&[]).await;
        let outcome = AssertUnwindSafe(test(&stage, &mut manager)).catch_unwind().await;
        let cleared = AssertUnwindSafe(stage.clear()).catch_unwind().await;
        drop(manager);
        stage.close().await;
        outcome.and(cleared).unwrap_or_else(|panic| resume_unwind(panic));
    });
}

pub fn block_on(work: impl Future<Output = ()>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.expect("a runtime").block_on(work);
}

/// How long one step may take.
pub fn patience() -> Duration {
    secs(crate::setting("ORC_TIMEOUT").parse::<u32>().expect("ORC_TIMEOUT is a number"))
}

/// A namespace whose objects reach the lab's project `demo`, or another server, through a proxy of their own.
pub struct Stage {
    /// The API server, directly.
    pub kube: Kube,
    /// Between the manager and the cloud.
    pub proxy: Proxy,
    /// The cloud, directly, as the entry `openstack`.
    pub member: Cloud,
    /// The cloud, directly, as the entry `openstack-admin`.
    pub admin: Cloud,
    /// What both of those lead to, if the crate was made from a document.
    pub server: Option<Server>,
    /// What strangers have made and not yet removed, oldest first.
    pub litter: RefCell<Vec<Made>>,
    /// What starts managers.
    pub cluster: Cluster,
    applied: RefCell<Vec<&'static Kind>>,
    start: Instant,
}

impl Stage {
    pub async fn new() -> Self {
        let cluster = Cluster::new("all-controller").await;
        let server = Server::find();
        let (proxy, admin, member) = if let Some(server) = &server {
            let proxy = cluster.new_proxy(server.origin()).await;
            let keys = server.keys.iter().map(|(key, value)| (key, proxy.reroute(value)));
            cluster.kube.put_secret(&crate::setting("ORC_SECRET"), keys.collect()).await;
            let line = cluster.server(SERVICE, server.origin());
            (proxy, line.clone(), line)
        } else {
            let admin = cluster.log_in("openstack-admin").await;
            let (proxy, clouds) = cluster.new_cloud_proxy(&admin).await;
            cluster.kube.put_secret(SECRET, json!({"clouds.yaml": clouds})).await;
            (proxy, admin, cluster.log_in("openstack").await)
        };
        Self {
            kube: cluster.kube.clone(),
            litter: RefCell::default(),
            applied: RefCell::default(),
            start: Instant::now(),
            proxy,
            admin,
            member,
            server,
            cluster,
        }
    }

    /// Creates a managed object with this `spec.resource`, and waits until it has settled.
    pub async fn create(&self, kind: &str, name: &str, resource: Value) -> Object {
        let credentials = json!({"secretName": SECRET, "cloudName": "openstack-admin"});
        let spec = json!({"cloudCredentialsRef": credentials, "resource": resource});
        self.apply(&json!({"kind": kind, "metadata": {"name": name}, "spec": spec})).await.ok();
        self.settled(kind, name).await
    }

    /// Merges `resource` into `spec.resource`, and waits until the object has settled.
    pub async fn edit(&self, kind: &str, name: &str, resource: Value) -> Object {
        self.kube.edit(model::kind(kind), name, resource).await;
        self.settled(kind, name).await
    }

    /// Submits the manifest of a Secret or of any kind. It needs no `apiVersion`.
    pub async fn apply(&self, manifest: &Value) -> Reply {
        self.submit(manifest, "").await
    }

    /// What the API server would answer to [`Stage::apply`].
    pub async fn dry_run(&self, manifest: &Value) -> Reply {
        self.submit(manifest, "&dryRun=All").await
    }

    async fn submit(&self, manifest: &Value, options: &str) -> Reply {
        let mut manifest = manifest.clone();
        let path = if manifest["kind"] == "Secret" {
            self.kube.secrets()
        } else {
            let kind = model::kind(&text(&manifest["kind"]));
            manifest["apiVersion"] = orc_faults::AnyKind::api_version(kind).into();
            self.expect_objects(std::slice::from_ref(&manifest));
            self.kube.path(kind, "")
        };
        self.kube.send("POST", &format!("{path}?fieldValidation=Strict{options}"), manifest).await
    }

    /// Has the objects of the kinds of `manifests` deleted in the end.
    pub fn expect_objects(&self, manifests: &[Value]) {
        let mut applied = self.applied.borrow_mut();
        for kind in manifests.iter().map(|it| model::kind(&text(&it["kind"]))) {
            if applied.iter().all(|known| known.name != kind.name) {
                applied.push(kind);
            }
        }
    }

    /// All objects of those kinds.
    pub async fn objects(&self) -> Vec<(&'static Kind, Object)> {
        let (kinds, mut objects) = (self.applied.borrow().clone(), Vec::new());
        for kind in kinds {
            objects.extend(self.kube.list(kind).await.into_iter().map(|it| (kind, it)));
        }
        objects
    }

    /// Runs `export` or `plan` for the namespace.
    pub async fn command(&self, arguments: &[&str]) -> Ended {
        self.command_with(arguments, "").await
    }

    pub async fn command_with(&self, arguments: &[&str], input: &str) -> Ended {
        self.cluster.command(arguments, input).await
    }

    /// The plan of `manifests`, as JSON.
    pub async fn plan(&self, manifests: &[Value]) -> Ended {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": manifests});
        self.command_with(&["plan", "-f", "-", "-o", "json"], &list.to_string()).await
    }

    /// A project and its member, both called `name`. The caller purges it.
    pub async fn new_tenant(&self, name: &str, password: &str) -> Cloud {
        self.cluster.new_tenant(&self.admin, name, password).await
    }

    /// Waits until the object has settled.
    pub async fn settled(&self, kind: &str, name: &str) -> Object {
        let check = async || match self.kube.get(model::kind(kind), name).await {
            Some(object) if object.is_settled() => Ok(object),
            object => Err(object.map(|it| it.message().to_owned()).unwrap_or_default()),
        };
        eventually_within(patience(), &format!("{kind} {name} to settle"), check).await
    }

    /// A direct line to a service, as an administrator in the objects' project.
    pub fn stranger<'a>(&'a self, service: &'a str) -> Line<'a> {
        self.line(&self.admin, service)
    }

    /// A direct line to a service, with the rights of `login`.
    pub fn line<'a>(&'a self, login: &'a Cloud, service: &'a str) -> Line<'a> {
        self.server.as_ref().map_or_else(|| Line::new(login, service), |it| Line::to(it, login))
    }

    /// Another way to the same cloud, and the `clouds.yaml` for it.
    pub async fn another_address(&self) -> (Proxy, String) {
        self.cluster.new_cloud_proxy(&self.admin).await
    }

    /// The manager's calls so far, other than reads and logins.
    pub fn writes(&self) -> Vec<Call> {
        let is_login = |call: &Call| match &self.server {
            Some(server) => server.is_login(call),
            None => call.is("POST", "/auth/tokens$"),
        };
        // Cinder ties a QoS spec to a type by a GET.
        let changes = |call: &Call| {
            !call.method.is_safe()
                || call.is("GET", "/associate$")
                || call.is("GET", "/disassociate$")
        };
        let is_write = |call: &Call| changes(call) && !is_login(call);
        self.proxy.calls("*", "").into_iter().filter(is_write).collect()
    }

    /// Adds a line to `steps.log` among the logs.
    pub fn note(&self, line: &str) {
        let path = self.cluster.logs.join("steps.log");
        let file = File::options().create(true).append(true).open(path);
        let at = self.start.elapsed().as_secs_f64();
        file.and_then(|mut file| writeln!(file, "{at:7.1} {line}")).expect("a log");
    }

    /// Removes what strangers have made.
    pub async fn tidy(&self) {
        for made in self.litter.take().iter().rev() {
            made.remove(self).await;
        }
    }

    /// Removes what strangers have made, and has the manager delete every object.
    pub async fn clear(&self) {
        let tidied = AssertUnwindSafe(self.tidy()).catch_unwind().await;
        let kinds = self.applied.borrow().clone();
        for &kind in kinds.iter().rev() {
            self.kube.send("DELETE", &self.kube.path(kind, ""), Value::Null).await.ok();
        }
        let empty = async || {
            for &kind in kinds.iter().rev() {
                if let Some(left) = self.kube.list(kind).await.first() {
                    return Err(format!("{kind:?} {}: {}", left.name(), left.message()));
                }
            }
            Ok(())
        };
        eventually_within(patience(), "every object to go", empty).await;
        tidied.unwrap_or_else(|panic| resume_unwind(panic));
    }

    /// Keeps the logs, and deletes the namespace with no help from a manager.
    pub async fn close(&self) {
        self.cluster.keep_calls("cloud-calls.log", &self.proxy);
        let kinds = self.applied.take();
        self.cluster.clean_up(&kinds).await;
    }
}
