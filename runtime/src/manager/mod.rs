//! The `main` of a generated crate: it starts the parts of a manager, and stops them in order.

mod certificate;
mod commands;
mod endpoints;
pub mod extend;
mod flags;
mod gatekeeper;
mod kubernetes;
mod leader;
mod logging;
mod own_flags;
mod process;
mod tasks;
mod watches;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;

use self::commands::{FAILED, Job, Parts};
use self::endpoints::Endpoints;
use self::flags::Flags;
use self::leader::Election;
use self::own_flags::OwnFlags;
use self::tasks::{Failure, Planned, Running, Task, TaskResult};
use crate::adapter::Controller;
use crate::cloud::{ClientOptions, Provider};
use crate::cluster::ApiServer;
use crate::engine::{Engine, Settings};
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::shared::Shared;

/// Resyncing more often than this is hard on a cloud.
const SHORT_RESYNC: Duration = Duration::from_secs(120);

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
        logging::start(&flags);

        let runtime = process::runtime(self.tasks.len()).map_err(Fatal::from);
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
        let mut told_to_stop = Box::pin(process::termination()?);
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
        let identity = process::identity();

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
                watches::start(&engine, &client, flags, &mut watches).await;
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
