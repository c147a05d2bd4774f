//! The whole reconciler against a stand-in cluster and cloud, on a paused clock.

#[macro_use]
mod calls;

mod acting;
mod adopting;
mod beacons;
mod booths;
mod chaos;
mod cleaning;
mod crates;
mod creating;
mod deleting;
mod fake_cloud;
mod fake_cluster;
mod following;
mod honesty;
mod hooks;
mod integrating;
mod kinds;
mod leaving;
mod lifecycle;
mod lockers;
mod overwriting;
mod publishing;
mod references;
mod restoring;
mod rigged;
mod rings;
mod safes;
mod secrets;
mod stating;
mod steering;
mod tickets;
mod values;
mod waking;

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use self::fake_cloud::{FakeCloud, Fault};
use self::fake_cluster::{FakeCluster, WriteFault};
use self::kinds::{GADGET, PART, WIDGET};
use crate::cluster::Key;
use crate::engine::{Engine, Mode, Settings};
use crate::kind::KindName;
use crate::metrics::Metrics;
use crate::queue::Queue;

const FINALIZER: &str = "test.example/widget";
const UP_TO_DATE: &str = "False Success: Cirrus resource is up to date";
const LATE_WINDOW: u64 = 120;

/// A manager, a namespace that holds the Secret `creds`, and an empty cloud.
struct World {
    cluster: Arc<FakeCluster>,
    cloud: Arc<FakeCloud>,
    engine: Arc<Engine>,
    queue: Arc<Queue>,
}

impl World {
    fn new() -> Self {
        Self::with(|_| {})
    }

    fn with(adjust: impl FnOnce(&mut Settings)) -> Self {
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
        adjust(&mut settings);
        let (cluster, cloud) = (FakeCluster::new(), Arc::default());
        let (engine, queue) = start(settings, &cluster, &cloud);
        let world = Self {
            cluster,
            cloud,
            engine,
            queue,
        };
        world.set_secret("creds", "project-1");
        world
    }

    /// Kills the manager wherever it is, and starts another.
    async fn restart(&mut self) {
        self.restart_with(|_| {}).await;
    }

    async fn restart_with(&mut self, adjust: impl FnOnce(&mut Settings)) {
        self.queue.stop(Duration::ZERO).await;
        let mut settings = self.engine.settings.clone();
        adjust(&mut settings);
        (self.engine, self.queue) = start(settings, &self.cluster, &self.cloud);
    }

    fn set_secret(&self, name: &str, project: &str) {
        let secret = json!({"data": {"project": project}});
        self.cluster.apply(&key(KindName::SECRET, name), secret);
    }

    /// Applies a spec, in which the credentials may be left out.
    fn apply(&self, key: &Key, mut spec: Value) {
        if spec["cloudCredentialsRef"].is_null() {
            spec["cloudCredentialsRef"] = json!({"secretName": "creds", "cloudName": "main"});
        }
        self.cluster.apply(key, json!({"spec": spec}));
    }

    fn manage(&self, name: &str, resource: Value) {
        self.apply(&widget(name), json!({"resource": resource}));
    }

    fn import(&self, name: &str, import: Value) {
        let spec = json!({"managementPolicy": "unmanaged", "import": import});
        self.apply(&widget(name), spec);
    }

    /// Makes a managed widget, lets it settle, and returns its resource's ID.
    async fn settled(&self, name: &str, resource: Value) -> String {
        self.manage(name, resource);
        wait(1).await;
        self.assert_settled(name);
        self.id(name)
    }

    fn status(&self, name: &str) -> Value {
        self.cluster.object(&widget(name)).expect("it exists")["status"].clone()
    }

    fn id(&self, name: &str) -> String {
        let status = self.status(name);
        status["id"].as_str().expect("it has an ID").to_owned()
    }

    fn exists(&self, key: &Key) -> bool {
        self.cluster.object(key).is_some()
    }

    fn finalizers(&self, key: &Key) -> Value {
        self.cluster.object(key).expect("it exists")["metadata"]["finalizers"].clone()
    }

    fn available(&self, name: &str) -> String {
        summary(&self.status(name)["conditions"][0])
    }

    fn progressing(&self, name: &str) -> String {
        self.says(&widget(name))
    }

    /// The Progressing condition of any object.
    fn says(&self, key: &Key) -> String {
        summary(&self.cluster.object(key).expect("it exists")["status"]["conditions"][1])
    }

    #[track_caller]
    fn assert_progressing(&self, name: &str, start: &str, part: &str) {
        let found = self.progressing(name);
        assert!(found.starts_with(start) && found.contains(part), "{found}");
    }

    #[track_caller]
    fn assert_settled(&self, name: &str) {
        assert_eq!(self.progressing(name), UP_TO_DATE);
        let available = "True Success: Cirrus resource is available";
        assert_eq!(self.available(name), available);
    }
}

fn start(
    settings: Settings,
    cluster: &Arc<FakeCluster>,
    cloud: &Arc<FakeCloud>,
) -> (Arc<Engine>, Arc<Queue>) {
    let provider = Arc::new(cloud.clone());
    let metrics = Arc::new(Metrics::new());
    let controllers = kinds::controllers();
    let engine = Engine::new(settings, controllers, cluster.clone(), provider, metrics);
    cluster.watch(&engine);
    let queue = Queue::new(engine.clone());
    queue.start();
    (engine, queue)
}

fn key(kind: KindName, name: &str) -> Key {
    Key {
        kind,
        namespace: "test".into(),
        name: name.into(),
    }
}

fn widget(name: &str) -> Key {
    key(WIDGET, name)
}

fn summary(condition: &Value) -> String {
    let text = |field| condition[field].as_str().unwrap_or("-");
    format!("{} {}: {}", text("status"), text("reason"), text("message"))
}

async fn wait(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}
