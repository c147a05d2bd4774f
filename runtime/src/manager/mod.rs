//! The process: flags, logs, probes, leadership, and the watches that feed the engine.

mod certificate;
mod commands;
mod endpoints;
pub mod extend;
mod flags;
mod gatekeeper;
mod kubernetes;
mod leader;
mod own_flags;
mod tasks;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use self::commands::{FAILED, Job, Parts};
use self::endpoints::Endpoints;
use self::flags::{Flags, LogFormat};
use self::leader::Election;
use self::own_flags::OwnFlags;
use self::tasks::{Failure, Planned, Running, Task, TaskResult};
use crate::adapter::Controller;
use crate::cloud::{ClientOptions, Provider};
use crate::cluster::{ApiServer, Feed, watch};
use crate::engine::{Engine, Settings};
use crate::kind::KindName;
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::shared::Shared;

/// Resyncing more often than this is hard on a cloud.
const SHORT_RESYNC: Duration = Duration::from_secs(120);

/// An unoptimized build needs more than the usual 2 MiB to read an object that has many fields.
/// Only what is used takes memory.
const STACK_BYTES: usize = 16 << 20;

/// The `main` of a generated crate.
pub struct Manager {
    name: &'static str,
    version: &'static str,
    provider: Box<dyn FnOnce(ClientOptions) -> Arc<dyn Provider>>,
    own_flags: OwnFlags,
    tasks: Vec<Planned>,
    shared: Shared,
}

/// Why the manager cannot start or go on.
#[derive(Debug, thiserror::Error)]
enum Fatal {
    #[error("cannot start: {0}")]
    Start(#[from] io::Error),
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot listen on {address}: {source}")]
    Listen { address: String, source: io::Error },
    #[error("cannot set up the Kubernetes client: {0}")]
    Kubernetes(String),
    #[error("cannot serve metrics: {0}")]
    Certificate(String),
    #[error("lost the leader election")]
    Deposed,
    #[error(transparent)]
    Task(#[from] Failure),
}

impl Manager {
    /// A manager that reaches its clouds through the provider that `provider` makes.
    ///
    /// `name` and `version` appear in `--version`, the `User-Agent` and the name of the lease.
    pub fn new<P: Provider>(
        name: &'static str,
        version: &'static str,
        provider: impl FnOnce(ClientOptions) -> P + 'static,
    ) -> Self {
        Self {
            name,
            version,
            provider: Box::new(|options| Arc::new(provider(options))),
            own_flags: OwnFlags::default(),
            tasks: Vec::new(),
            shared: Shared::default(),
        }
    }

    /// Adds the flags of `F` to the command line, and [shares](Self::share) the `F` that is read.
    ///
    /// If one has the name of another flag, [`run`](Self::run) says so and exits with status 2.
    #[must_use]
    pub fn flags<F: clap::Args + Send + Sync + 'static>(mut self) -> Self {
        self.own_flags.add::<F>();
        self
    }

    /// Lets hooks and tasks reach `value` by its type. It replaces any other of that type.
    #[must_use]
    pub fn share<T: Send + Sync + 'static>(self, value: T) -> Self {
        self.shared.insert(value);
        self
    }

    /// Runs `run` beside the controllers, from the moment that this process leads.
    ///
    /// It should return soon after [`Task::stopping`], and may return earlier. If it fails or
    /// panics, the manager stops with status 1. `name` is for the log.
    #[must_use]
    pub fn task<F>(
        mut self,
        name: &'static str,
        run: impl FnOnce(Task) -> F + Send + 'static,
    ) -> Self
    where
        F: Future<Output = TaskResult> + Send + 'static,
    {
        self.tasks.push(Planned::new(name, run));
        self
    }

    /// Reads the command line, and runs `controllers` until the process is told to stop.
    ///
    /// The status is 0 after a signal, 1 after a failure and 2 for a bad command line. The
    /// commands `export` and `plan` do one job instead, and have statuses of their own.
    pub fn run(self, mut controllers: Vec<Controller>) -> ExitCode {
        let kinds: Vec<_> = controllers.iter().map(Controller::kind).collect();
        let (own, arguments) = (&self.own_flags, std::env::args_os());
        let flags = Flags::read(
            self.name,
            self.version,
            &kinds,
            own,
            &self.shared,
            arguments,
        )
        .unwrap_or_else(|error| error.exit());
        controllers.retain(|controller| flags.selects(controller.kind));
        start_logging(&flags);

        let runtime = tokio::runtime::Builder::new_multi_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .build()
            .map_err(Fatal::from);
        let ended = runtime.and_then(|runtime| {
            let ended = match &flags.job {
                Some(job) => Ok(runtime.block_on(self.perform(job, &flags, controllers))),
                None => runtime
                    .block_on(self.serve(&flags, controllers))
                    .map(|()| 0),
            };
            // Dropping it would wait for any DNS lookup that hangs.
            runtime.shutdown_background();
            ended
        });
        ended.map(ExitCode::from).unwrap_or_else(|error| {
            tracing::error!("{error}");
            ExitCode::FAILURE
        })
    }

    /// Returns the exit status.
    async fn perform(self, job: &Job, flags: &Flags, controllers: Vec<Controller>) -> u8 {
        let performed = async {
            let options = self.client_options(flags, Arc::new(Metrics::new()));
            let parts = Parts {
                flags,
                controllers,
                provider: (self.provider)(options.map_err(|error| error.to_string())?),
                settings: Settings {
                    shared: self.shared,
                    ..flags.settings()
                },
            };
            job.run(parts).await
        };
        performed.await.unwrap_or_else(|error| {
            eprintln!("error: {error}");
            FAILED
        })
    }

    async fn serve(self, flags: &Flags, controllers: Vec<Controller>) -> Result<(), Fatal> {
        let mut told_to_stop = Box::pin(termination()?);
        tracing::info!(name = self.name, version = self.version, "starting");
        if !flags.default_resync_period.is_zero() && flags.default_resync_period < SHORT_RESYNC {
            tracing::warn!("a --default-resync-period under 2m may overload the cloud");
        }

        let metrics = Arc::new(Metrics::new());
        let options = self.client_options(flags, metrics.clone())?;
        let provider = (self.provider)(options);
        let client = kubernetes::client(flags.kubeconfig.as_deref()).await;
        let client = client.map_err(|error| Fatal::Kubernetes(error.to_string()))?;
        let endpoints = Endpoints::start(flags, metrics.clone(), &client).await?;
        let identity = identity();

        let lease = flags.lease_name(self.name);
        let new_election = || Election::new(client.clone(), &lease, &identity);
        let mut election = flags.leader_elect.then(new_election);
        if let Some(election) = &mut election {
            // A standby that was not ready would hold up a rolling update for ever.
            endpoints.set_ready(true);
            tokio::select! {
                () = election.win() => {}
                () = &mut told_to_stop => return Ok(()),
            }
        }
        metrics.leader.set(1);

        let task = Task {
            client: client.clone(),
            namespaces: flags.namespaces(),
            metrics: metrics.clone(),
            shared: self.shared.clone(),
            stop: tokio::sync::watch::Sender::new(false),
        };
        let mut tasks = Running::start(self.tasks, task);
        let settings = Settings {
            shared: self.shared,
            ..flags.settings()
        };
        let cluster = Arc::new(ApiServer::new(client.clone(), &identity));
        let engine = Engine::new(settings, controllers, cluster, provider, metrics);
        let queue = Queue::new(engine.clone());
        let mut watches = JoinSet::new();
        let work = async {
            let reconcile = async {
                start_watches(&engine, &client, flags, &mut watches).await;
                queue.start();
                endpoints.set_ready(true);
                tracing::info!("reconciling");
                std::future::pending().await
            };
            tokio::select! {
                () = reconcile => {}
                () = tasks.failure() => {}
                () = &mut told_to_stop => {}
            }
            tracing::info!("stopping");
            endpoints.set_ready(false);
            let grace = flags.shutdown_timeout;
            tokio::join!(queue.stop(grace), tasks.stop(grace)).1
        };

        let Some(mut election) = election else {
            return Ok(work.await?);
        };
        let ended = tokio::select! {
            ended = work => ended,
            // Ending the process is what stops the passes and tasks, and it must not wait for them.
            () = election.hold() => return Err(Fatal::Deposed),
        };
        if !matches!(ended, Err(Failure::Stuck(_))) {
            election.resign().await;
        }
        Ok(ended?)
    }

    fn client_options(&self, flags: &Flags, metrics: Arc<Metrics>) -> Result<ClientOptions, Fatal> {
        let read = |path: &PathBuf| {
            let path = path.clone();
            std::fs::read(&path).map_err(|source| Fatal::Read { path, source })
        };
        Ok(ClientOptions {
            request_timeout: flags.request_timeout,
            default_ca: flags.default_ca_certs.as_ref().map(read).transpose()?,
            session_cache_size: flags.scope_cache_max_size,
            rate_limit: Some(flags.cloud_rate_limit).filter(|limit| *limit > 0.0),
            user_agent: format!("{}/{}", self.name, self.version),
            observer: Some(Arc::new(move |call| metrics.record_call(call))),
            ..ClientOptions::default()
        })
    }
}

/// Returns once every watch has listed its objects or failed to, so that passes start informed.
async fn start_watches(
    engine: &Arc<Engine>,
    client: &kube::Client,
    flags: &Flags,
    watches: &mut JoinSet<()>,
) {
    let mut first_reports = Vec::new();
    for kind in engine.kinds() {
        for namespace in flags.namespaces() {
            let (engine, feed) = (engine.clone(), Feed { kind, namespace });
            // Dropping the sender is the signal.
            let (unreported, reported) = oneshot::channel::<()>();
            let mut unreported = Some(unreported);
            watches.spawn(watch(client.clone(), feed.clone(), move |update| {
                engine.update(&feed, update);
                unreported.take();
            }));
            first_reports.push(reported);
        }
    }
    let is_late = !engine.kinds().contains(&KindName::CONFIG_MAP);
    for namespace in flags.namespaces().into_iter().filter(|_| is_late) {
        let (engine, client, kind) = (engine.clone(), client.clone(), KindName::CONFIG_MAP);
        watches.spawn(async move {
            engine.config_maps_wanted.wait().await;
            let feed = Feed { kind, namespace };
            watch(client, feed.clone(), |update| engine.update(&feed, update)).await;
        });
    }
    futures::future::join_all(first_reports).await;
}

/// Names this process in the lease and in events. In a pod, the host's name is the pod's.
fn identity() -> String {
    let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "manager".to_owned());
    format!("{host}_{:016x}", fastrand::u64(..))
}

#[cfg(unix)]
fn termination() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

fn start_logging(flags: &Flags) {
    // The transport crates log what they send and receive, which may be a token or a Secret.
    let quiet = [
        "hyper",
        "hyper_util",
        "kube_client",
        "reqwest",
        "rustls",
        "tower",
    ];
    // A command prints what its passes would log.
    let is_quiet = flags.job.is_some() && flags.log_level < LevelFilter::DEBUG;
    let level = if is_quiet {
        LevelFilter::ERROR
    } else {
        flags.log_level
    };
    let filter = Targets::new()
        .with_default(level)
        .with_targets(quiet.map(|target| (target, level.min(LevelFilter::ERROR))));
    let layer = fmt::layer().with_writer(io::stderr).with_target(false);
    let layer = match flags.log_format {
        LogFormat::Text => layer.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => layer
            .json()
            .flatten_event(true)
            .with_span_list(false)
            .boxed(),
    };
    // This fails only if the crate has set up its own logging, which then stays.
    let _ = tracing_subscriber::registry()
        .with(layer)
        .with(filter)
        .try_init();
}
