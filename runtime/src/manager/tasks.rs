//! A crate's own tasks, which run beside the controllers while the manager leads.

use std::any::type_name;
use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::future::pending;
use std::iter::successors;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use k8s_openapi::NamespaceResourceScope;
use kube::{Api, Client, Resource};
use prometheus_client::registry::Metric;
use tokio::sync::watch;
use tokio::task::{Id, JoinSet};
use tokio::time::timeout;
use tracing::Instrument;

use crate::metrics::{MetricError, Metrics};
use crate::shared::Shared;

/// How long a cancelled task has to reach its next await.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(1);

/// What a task of [`Manager::task`](crate::Manager::task) shares with the manager.
#[derive(Clone)]
pub struct Task {
    pub(super) client: Client,
    /// `None` is all of them.
    pub(super) namespaces: BTreeSet<Option<Arc<str>>>,
    pub(super) metrics: Arc<Metrics>,
    pub(super) shared: Shared,
    pub(super) stop: watch::Sender<bool>,
}

/// How a task ends. An error ends the manager too.
pub type TaskResult = Result<(), Box<dyn Error + Send + Sync>>;

impl Task {
    /// The manager's Kubernetes client.
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    /// The namespaces that `--namespace` names, or `None` if the manager serves all.
    pub fn namespaces(&self) -> Option<Vec<&str>> {
        self.namespaces.iter().map(Option::as_deref).collect()
    }

    /// The objects of a kind that the manager serves: one `Api` for each namespace, or one for all.
    pub fn apis<K>(&self) -> Vec<Api<K>>
    where
        K: Resource<Scope = NamespaceResourceScope, DynamicType: Default>,
    {
        let api = |namespace: &Option<Arc<str>>| match namespace {
            Some(namespace) => Api::namespaced(self.client(), namespace),
            None => Api::all(self.client()),
        };
        self.namespaces.iter().map(api).collect()
    }

    /// The value that hooks get from [`Context::state`](crate::Context::state).
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.shared.get_or_default()
    }

    /// The value of this type that [`Manager::share`](crate::Manager::share) was given, or that
    /// [`Manager::flags`](crate::Manager::flags) has read.
    pub fn shared<T: Send + Sync + 'static>(&self) -> crate::Result<Arc<T>> {
        self.shared.get().ok_or_else(|| {
            let name = type_name::<T>();
            crate::Error::transient(format!(
                "a task needs a shared {name}: use Manager::share or Manager::flags in main.rs"
            ))
        })
    }

    /// Serves `metric` on `/metrics`, and hands it back. A counter's name gets `_total` added.
    pub fn metric<M: Metric + Clone>(
        &self,
        name: &str,
        help: &str,
        metric: M,
    ) -> Result<M, MetricError> {
        self.metrics.register(name, help, metric.clone())?;
        Ok(metric)
    }

    /// Completes once the manager stops. The task then has `--shutdown-timeout` to return.
    pub fn stopping(&self) -> impl Future<Output = ()> + Send + Sync + use<> {
        let mut stop = self.stop.subscribe();
        // An error means that the manager is gone, which is a reason to stop too.
        async move { drop(stop.wait_for(|stop| *stop).await) }
    }
}

/// A task that has yet to start.
pub(super) struct Planned {
    name: &'static str,
    start: Box<dyn FnOnce(Task) -> BoxFuture<'static, TaskResult> + Send>,
}

impl Planned {
    pub fn new<F>(name: &'static str, run: impl FnOnce(Task) -> F + Send + 'static) -> Self
    where
        F: Future<Output = TaskResult> + Send + 'static,
    {
        // Inside the future, so that a panic in `run` itself is the task's.
        let start = Box::new(|task| async move { run(task).await }.boxed());
        Self { name, start }
    }
}

/// The tasks that have started.
pub(super) struct Running {
    tasks: JoinSet<TaskResult>,
    names: HashMap<Id, &'static str>,
    stop: watch::Sender<bool>,
    failed: Vec<&'static str>,
}

/// How the tasks ended, if not well.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Failure {
    #[error("stopped because a task failed: {0}")]
    Failed(String),
    /// It may still be at work, so no other replica may start yet.
    #[error("a task blocks its thread and cannot be cancelled: {0}")]
    Stuck(String),
}

impl Running {
    pub fn start(planned: Vec<Planned>, task: Task) -> Self {
        let (mut tasks, mut names) = (JoinSet::new(), HashMap::new());
        for Planned { name, start } in planned {
            tracing::info!(task = name, "starting a task");
            let span = tracing::error_span!("task", name);
            names.insert(tasks.spawn(start(task.clone()).instrument(span)).id(), name);
        }
        Self {
            tasks,
            names,
            stop: task.stop,
            failed: Vec::new(),
        }
    }

    /// Returns once a task has failed.
    pub async fn failure(&mut self) {
        while self.failed.is_empty() {
            if self.join_next().await.is_none() {
                pending::<()>().await;
            }
        }
    }

    /// Tells the tasks to stop, and cancels those that have not after `grace`.
    pub async fn stop(mut self, grace: Duration) -> Result<(), Failure> {
        self.stop.send_replace(true);
        if timeout(grace, self.join_all()).await.is_err() {
            let tasks = self.unfinished();
            tracing::warn!(tasks, "cancelling the tasks that are still running");
            self.tasks.abort_all();
            if timeout(CANCEL_TIMEOUT, self.join_all()).await.is_err() {
                return Err(Failure::Stuck(self.unfinished()));
            }
        }
        if self.failed.is_empty() {
            return Ok(());
        }
        Err(Failure::Failed(self.failed.join(", ")))
    }

    fn unfinished(&self) -> String {
        let mut names = Vec::from_iter(self.names.values().copied());
        names.sort_unstable();
        names.join(", ")
    }

    async fn join_all(&mut self) {
        while self.join_next().await.is_some() {}
    }

    /// Waits for a task to end, if any runs, and logs how it did.
    async fn join_next(&mut self) -> Option<()> {
        let (id, error) = match self.tasks.join_next_with_id().await? {
            Ok((id, result)) => (id, result.err().map(|error| with_causes(&*error))),
            Err(error) => (error.id(), error.is_panic().then(|| error.to_string())),
        };
        let task = self.names.remove(&id).unwrap_or_default();
        match error {
            None => tracing::info!(task, "a task has ended"),
            Some(error) => {
                tracing::error!(task, error, "a task has failed");
                self.failed.push(task);
            }
        }
        Some(())
    }
}

/// Some errors print their cause themselves, and others leave that to the reader.
fn with_causes(error: &(dyn Error + 'static)) -> String {
    let causes = successors(error.source(), |cause| (*cause).source());
    causes.fold(error.to_string(), |text, cause| match cause.to_string() {
        cause if text.contains(&cause) => text,
        cause => format!("{text}: {cause}"),
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::mpsc;

    use k8s_openapi::api::core::v1::ConfigMap;
    use prometheus_client::metrics::gauge::Gauge;
    use tokio::time::{Instant, sleep};

    use super::*;
    use crate::cloud::tls;

    const GRACE: Duration = Duration::from_secs(20);

    /// Its client is never called.
    fn task(namespaces: &[Option<&str>]) -> Task {
        tls::cryptography();
        let config = kube::Config::new("http://127.0.0.1:1".parse().unwrap());
        Task {
            client: config.try_into().unwrap(),
            namespaces: namespaces.iter().map(|it| it.map(Arc::from)).collect(),
            metrics: Arc::new(Metrics::new()),
            shared: Shared::default(),
            stop: watch::Sender::new(false),
        }
    }

    fn start(planned: impl Into<Vec<Planned>>) -> Running {
        Running::start(planned.into(), task(&[None]))
    }

    /// Takes `seconds` to stop, and then ends with `result`.
    fn slow(seconds: u64, result: TaskResult) -> Planned {
        Planned::new("slow", async move |task| {
            task.stopping().await;
            sleep(Duration::from_secs(seconds)).await;
            result
        })
    }

    #[tokio::test(start_paused = true)]
    async fn stopping_waits_for_a_task_but_no_longer_than_the_timeout() {
        for (needs, gets) in [(0, 0), (7, 7), (99, 20)] {
            let done = Planned::new("done", async |_| Ok(()));
            let mut running = start([done, slow(needs, Ok(()))]);
            assert!(timeout(GRACE * 9, running.failure()).await.is_err());
            let told = Instant::now();
            assert_eq!(running.stop(GRACE).await, Ok(()));
            assert_eq!(told.elapsed().as_secs(), gets);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn an_error_or_a_panic_is_a_failure_and_the_others_still_stop_in_order() {
        let eager = |_| -> std::future::Ready<TaskResult> { panic!("no") };
        for bad in [
            Planned::new("bad", async |_| Err("no".into())),
            Planned::new("bad", async |_| panic!("no")),
            Planned::new("bad", eager),
        ] {
            let mut running = start([bad, slow(3, Ok(()))]);
            running.failure().await;
            let told = Instant::now();
            let expected = Err(Failure::Failed("bad".into()));
            assert_eq!(running.stop(GRACE).await, expected);
            assert_eq!(told.elapsed().as_secs(), 3);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_failure_while_stopping_counts() {
        let running = start([slow(1, Err("no".into()))]);
        let expected = Err(Failure::Failed("slow".into()));
        assert_eq!(running.stop(GRACE).await, expected);
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
    async fn a_task_that_blocks_does_not_hold_up_the_end() {
        static BEGUN: AtomicBool = AtomicBool::new(false);
        let (_release, released) = mpsc::channel::<()>();
        let blocking = Planned::new("blocking", async move |_| {
            BEGUN.store(true, Ordering::SeqCst);
            Ok(tokio::task::block_in_place(|| released.recv())?)
        });
        let running = start([blocking]);
        while !BEGUN.load(Ordering::SeqCst) {
            sleep(Duration::from_millis(1)).await;
        }
        let expected = Err(Failure::Stuck("blocking".into()));
        assert_eq!(running.stop(Duration::ZERO).await, expected);
    }

    #[tokio::test]
    async fn a_task_sees_the_namespaces_that_the_manager_serves() {
        let urls = |task: &Task| {
            let apis = task.apis::<ConfigMap>();
            Vec::from_iter(apis.iter().map(|api| api.resource_url().to_owned()))
        };
        let (all, two) = (task(&[None]), task(&[Some("a"), Some("b")]));
        assert_eq!(all.namespaces(), None);
        assert_eq!(urls(&all), ["/api/v1/configmaps"]);
        assert_eq!(two.namespaces(), Some(vec!["a", "b"]));
        let expected = ["a", "b"].map(|it| format!("/api/v1/namespaces/{it}/configmaps"));
        assert_eq!(urls(&two), expected);
    }

    #[tokio::test]
    async fn a_value_that_was_not_shared_is_named() {
        let task = task(&[None]);
        task.shared.insert(7_u8);
        assert_eq!(*task.shared::<u8>().unwrap(), 7);
        let error = task.shared::<u16>().unwrap_err().to_string();
        assert!(error.contains("a task needs a shared u16"), "{error}");
    }

    #[tokio::test]
    async fn a_metric_is_served_under_its_own_name_unless_that_would_spoil_the_page() {
        let task = task(&[None]);
        let add = |name| task.metric(name, "Help", Gauge::<i64>::default());
        add("my_depth").unwrap().set(4);
        for name in ["my_depth", "orc_leader", "my-depth", "1st", ""] {
            assert!(add(name).is_err(), "{name}");
        }
        let page = task.metrics.encode();
        assert!(page.contains("\nmy_depth 4\n") && page.contains("\norc_leader 0\n"));
        assert_eq!(page.matches("# EOF").count(), 1);
    }

    #[test]
    fn a_message_has_each_cause_once() {
        #[derive(Debug, thiserror::Error)]
        enum Outer {
            #[error("cannot print")]
            Silent(#[source] std::fmt::Error),
            #[error("cannot print: {0}")]
            Telling(#[source] std::fmt::Error),
        }
        let expected = format!("cannot print: {}", std::fmt::Error);
        assert_eq!(with_causes(&Outer::Silent(std::fmt::Error)), expected);
        assert_eq!(with_causes(&Outer::Telling(std::fmt::Error)), expected);
    }
}
