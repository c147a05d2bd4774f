//! The whole reconciler with a client, against a stand-in cluster, on a paused clock.

mod connecting;
#[allow(
    dead_code,
    clippy::duplicate_mod,
    reason = "the scenarios use the rest of it"
)]
#[path = "../../scenarios/fake_cluster.rs"]
mod fake_cluster;
mod hooks;
mod kind;
mod lifecycle;

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use self::fake_cluster::FakeCluster;
use self::kind::{ACCOUNT, Account, Client, Fault, KEY, Remote, SERVERS};
use super::Clients;
use crate::cluster::Key;
use crate::engine::{Engine, Mode, Settings};
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::{CallRecord, ClientOptions, Controller, Hooks, KindName, NoHooks};

const UP_TO_DATE: &str = "False Success: Bank resource is up to date";
const LATE_WINDOW: u64 = 120;
const TIMEOUT: u64 = 20;

/// A manager, and a namespace whose Secret `creds` leads to the empty server `one`.
struct World {
    cluster: Arc<FakeCluster>,
    metrics: Arc<Metrics>,
    _queue: Arc<Queue>,
}

impl World {
    fn new() -> Self {
        Self::with(|_, _| {})
    }

    fn with(adjust: impl FnOnce(&mut Settings, &mut ClientOptions)) -> Self {
        Self::hooked::<NoHooks>(adjust)
    }

    fn hooked<H: Hooks<Account>>(adjust: impl FnOnce(&mut Settings, &mut ClientOptions)) -> Self {
        SERVERS.take();
        let (cluster, metrics) = (FakeCluster::new(), Arc::new(Metrics::new()));
        let mut settings = Settings {
            controller_name: "default".to_owned(),
            default_resync: Duration::ZERO,
            concurrency: 4,
            adopt_by_name: false,
            mode: Mode::Act,
            kstatus: false,
            listings: None,
            late_create_window: Duration::from_secs(LATE_WINDOW),
            shared: Default::default(),
        };
        let counted = metrics.clone();
        let mut options = ClientOptions {
            request_timeout: Duration::from_secs(TIMEOUT),
            observer: Some(Arc::new(move |call: &CallRecord| counted.record_call(call))),
            ..ClientOptions::default()
        };
        adjust(&mut settings, &mut options);
        let engine = Engine::new(
            settings,
            vec![Controller::new::<Account, H>()],
            cluster.clone(),
            Arc::new(Clients::new("Bank", options).with::<Account, Client>()),
            metrics.clone(),
        );
        cluster.watch(&engine);
        let queue = Queue::new(engine);
        queue.start();
        let world = Self {
            cluster,
            metrics,
            _queue: queue,
        };
        world.log_in("one", "good-token");
        world
    }

    fn log_in(&self, host: &str, token: &str) {
        self.set_secret("creds", &format!("bank://ann:{token}@{host}"));
    }

    fn set_secret(&self, name: &str, value: &str) {
        let secret = json!({"data": {KEY: value}});
        self.cluster.apply(&key(KindName::SECRET, name), secret);
    }

    /// Applies a spec without its credentials, and lets a second pass.
    async fn apply(&self, name: &str, spec: Value) {
        self.start(name, spec);
        wait(1).await;
    }

    fn start(&self, name: &str, mut spec: Value) {
        spec["cloudCredentialsRef"] = json!({"secretName": "creds"});
        self.cluster
            .apply(&key(ACCOUNT, name), json!({ "spec": spec }));
    }

    async fn manage(&self, name: &str, resource: Value) {
        self.apply(name, json!({ "resource": resource })).await;
    }

    async fn import(&self, name: &str, import: Value) {
        let spec = json!({"managementPolicy": "unmanaged", "import": import});
        self.apply(name, spec).await;
    }

    async fn remove(&self, name: &str) {
        self.cluster.remove(&key(ACCOUNT, name));
        wait(1).await;
    }

    fn exists(&self, name: &str) -> bool {
        self.cluster.object(&key(ACCOUNT, name)).is_some()
    }

    fn status(&self, name: &str) -> Value {
        self.cluster.object(&key(ACCOUNT, name)).expect("it exists")["status"].clone()
    }

    /// The condition Progressing.
    fn says(&self, name: &str) -> String {
        let condition = &self.status(name)["conditions"][1];
        let text = |field| condition[field].as_str().unwrap_or("-");
        format!("{} {}: {}", text("status"), text("reason"), text("message"))
    }

    #[track_caller]
    fn assert_says(&self, name: &str, part: &str) {
        assert!(self.says(name).contains(part), "{}", self.says(name));
    }
}

fn key(kind: KindName, name: &str) -> Key {
    Key {
        kind,
        namespace: "test".into(),
        name: name.into(),
    }
}

/// Adds an account that no controller made.
fn plant(host: &str, name: &str, colour: &str) {
    SERVERS.with_borrow_mut(|servers| {
        let all = servers.accounts.entry(host.to_owned()).or_default();
        let remote = Remote {
            id: (all.len() + 1).to_string(),
            name: Some(name.to_owned()),
            colour: Some(colour.to_owned()),
            boss: None,
        };
        all.push((remote, String::new()));
    });
}

/// Each account of `host`, as `id name colour pin`.
fn accounts(host: &str) -> Vec<String> {
    let all = SERVERS.with_borrow(|servers| servers.accounts.get(host).cloned());
    let show = |(remote, pin): (Remote, String)| {
        let words = [Some(remote.id), remote.name, remote.colour, Some(pin)];
        let line = Vec::from_iter(words.into_iter().flatten()).join(" ");
        line.trim_end().to_owned()
    };
    all.into_iter().flatten().map(show).collect()
}

fn fail(call: &'static str, fault: Fault) {
    SERVERS.with_borrow_mut(|servers| servers.faults.push((call, fault)));
}

fn count(call: &str) -> usize {
    SERVERS.with_borrow(|servers| servers.calls.iter().filter(|it| **it == call).count())
}

async fn wait(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}
