//! All that one test has to itself, and the steps that tests share.

use std::panic::{AssertUnwindSafe, resume_unwind};

use futures::FutureExt;
use orc_faults::{AnyKind, Call, Cluster, Fault, Kube, Manager, Object, Proxy, Rule, eventually};
use parking_lot::{MutexGuard, RwLock};
use serde_json::{Value, json};

use crate::kind::Kind::{self, *};
use crate::server::{Resource, Server, Store, TOKEN, Verb};

/// The name of the object under test.
pub const IT: &str = "it";
/// The name of its parent's object.
pub const SHED: &str = "shed";
pub const RESYNC: &str = "--default-resync-period=1s";
pub const SHORT_WINDOW: &str = "--late-create-window=1s";
pub const LONG_WINDOW: &str = "--late-create-window=5m";

static CLUSTER: RwLock<()> = RwLock::new(());

/// Runs `test` in a new [`Yard`]. It also fails on any call that the server finds mistaken, such as a
/// write to a stranger's resource, and on any that the manager's role does not allow.
pub fn scenario(test: impl AsyncFnOnce(&Yard)) {
    let _shared = CLUSTER.read();
    run(test);
}

/// A [`scenario`] with no other beside it, which can so change a CRD or serve every namespace.
pub fn scenario_alone(test: impl AsyncFnOnce(&Yard)) {
    let _alone = CLUSTER.write();
    run(test);
}

fn run(test: impl AsyncFnOnce(&Yard)) {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime.expect("a runtime").block_on(async {
        let yard = Yard::new().await;
        let outcome = AssertUnwindSafe(test(&yard)).catch_unwind().await;
        yard.cluster.keep_calls("server-calls.log", &yard.proxy);
        yard.cluster.clean_up(&Kind::ALL).await;
        assert_eq!(yard.store().mistakes, [""; 0]);
        outcome.unwrap_or_else(|panic| resume_unwind(panic));

        // A namespace that is being deleted refuses new events in the same way.
        let mut denied = yard.cluster.api_proxy.calls("*", "");
        denied.retain(|call| call.served == Some(403) && !call.is("POST", "/kuttl-"));
        assert!(denied.is_empty(), "the role denies {denied:#?}");
    });
}

/// A namespace, and a server that its Secret names.
pub struct Yard {
    pub cluster: Cluster,
    pub kube: Kube,
    /// Between the managers and the server.
    pub proxy: Proxy,
    server: Server,
}

impl Yard {
    async fn new() -> Self {
        let cluster = Cluster::new("shapes-controller").await;
        let server = Server::start().await;
        let proxy = cluster.new_proxy(&server.origin).await;
        let yard = Self { kube: cluster.kube.clone(), cluster, proxy, server };
        yard.kube.put_secret(Kube::SECRET, yard.secret()).await;
        yard
    }

    /// The keys of a Secret that leads through the proxy.
    pub fn secret(&self) -> Value {
        json!({"endpoint": self.proxy.reroute(&self.server.origin), "token": TOKEN})
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.server.store()
    }

    /// Starts a manager for `kind`. If that has a parent, makes the object [`SHED`] too.
    pub async fn manager(&self, kind: Kind, flags: &[&str]) -> Manager {
        let parent = if kind.is_in_shed() { "Shed," } else { "" };
        let controllers = format!("--controllers={parent}{kind:?}");
        let manager = self.cluster.manager(&[flags, &[&controllers]].concat()).await;
        if kind.is_in_shed() {
            self.kube.create(Shed, SHED, json!({})).await;
            self.kube.settled(Shed, SHED).await;
        }
        manager
    }

    /// Creates the object [`IT`] with `text` in its [`Kind::field`], and does not wait.
    pub async fn create(&self, kind: Kind, text: &str) {
        self.kube.create(kind, IT, spec(kind, text)).await;
    }

    /// Waits until [`IT`] is settled. Its resource has to hold `text`, and be the only one of its
    /// kind that is no stranger's. Returns the ID.
    pub async fn settled(&self, kind: Kind, text: &str) -> String {
        let object = self.kube.settled(kind, IT).await;
        let held = self.ours(kind);
        assert_eq!(Vec::from_iter(held.iter().map(|it| it.id.clone())), [object.id()]);
        assert_eq!(held[0].fields[kind.field()], text);
        assert_eq!(object["status"]["resource"][kind.field()], text);
        object.id()
    }

    /// Deletes [`IT`], and waits until it has gone.
    pub async fn remove(&self, kind: Kind) {
        self.kube.delete(kind, IT).await;
        self.kube.gone(kind, IT).await;
    }

    /// The resources of `kind` that are no stranger's.
    pub fn ours(&self, kind: Kind) -> Vec<Resource> {
        self.store().all(kind).into_iter().filter(|it| !it.foreign).collect()
    }

    /// Makes a stranger's resource, in the first shed if it needs one. Returns the ID.
    pub fn plant(&self, kind: Kind, name: &str, text: &str) -> String {
        let shed = kind.is_in_shed().then(|| self.ours(Shed).remove(0).id);
        let mut fields = json!({kind.field(): text});
        if !kind.is_singleton() {
            fields["name"] = name.into();
        }
        let mut store = self.store();
        let resource = store.insert(kind, shed.as_deref(), fields);
        resource.foreign = true;
        resource.id.clone()
    }

    /// How many such writes the server has had.
    pub fn count(&self, kind: Kind, verb: Verb) -> usize {
        self.store().sent(kind, verb).len()
    }

    /// Waits until the server's state passes `test`.
    pub async fn until(&self, what: &str, test: impl Fn(&mut Store) -> bool) {
        let check = async || {
            let mut store = self.store();
            test(&mut store).then_some(()).ok_or_else(|| format!("{:#?}", store.writes))
        };
        eventually(what, check).await;
    }

    /// Waits until the server has had a create.
    pub async fn created(&self, kind: Kind) {
        self.until("a create", |store| !store.sent(kind, Verb::Create).is_empty()).await;
    }

    /// Waits until the manager has made that many more calls of `path`, all GETs.
    pub async fn reads(&self, path: &str, times: usize) {
        let count = || self.proxy.calls("GET", path).len();
        let wanted = count() + times;
        let check = async || (count() >= wanted).then_some(()).ok_or(count().to_string());
        eventually(&format!("{wanted} reads of {path}"), check).await;
    }

    /// Waits until [`IT`] gives this reason.
    pub async fn reason(&self, kind: Kind, reason: &str) -> Object {
        self.kube.until(kind, IT, |it| it.reason() == reason).await
    }
}

/// A `spec.resource` with `text` in the [`Kind::field`].
pub fn spec(kind: Kind, text: &str) -> Value {
    let mut spec = parents(kind);
    spec[kind.field()] = text.into();
    spec
}

/// What a spec or a filter needs to name the kind's parents.
pub fn parents(kind: Kind) -> Value {
    if kind.is_in_shed() { json!({"shedRef": SHED}) } else { json!({}) }
}

/// Gives `fault` to the next write to a resource of `kind`.
pub fn next_write(kind: Kind, fault: Fault) -> Rule {
    let path = format!("/{}", kind.plural().trim_end_matches('s'));
    Rule::new("*", &path, fault).when(|call| call.method != "GET").times(1)
}

/// Gives `fault` to each real write of `status.<field>` of an object of `kind`.
pub fn status_writes(kind: Kind, field: &'static str, fault: Fault) -> Rule {
    let path = format!("/{}/{IT}/status$", kind.plural());
    Rule::new("*", &path, fault).when(move |call| writes_status(call, field))
}

pub fn writes_status(call: &Call, field: &str) -> bool {
    call.parameter("dryRun").is_none() && call.body["status"][field].is_string()
}
