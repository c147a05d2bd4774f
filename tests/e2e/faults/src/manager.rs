//! A `manager` process.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};

use crate::eventually;

/// A running manager. Dropping it kills it.
pub struct Manager {
    command: Command,
    child: Child,
    log: PathBuf,
    /// Where the current process's part of the log starts.
    log_start: usize,
    client: reqwest::Client,
}

impl Manager {
    /// The namespace of the example's service account, and so of its Leases.
    pub const NAMESPACE: &str = "example-controller-system";

    pub(crate) fn spawn(mut command: Command, log: PathBuf, client: reqwest::Client) -> Self {
        let file = File::options().create(true).append(true).open(&log).expect("a log file");
        command.stdout(file.try_clone().expect("a log file")).stderr(file);
        let child = command.spawn().expect("ORC_MANAGER should name a manager");
        Self { command, child, log, log_start: 0, client }
    }

    /// Sends SIGKILL, and waits for the end.
    pub fn kill(&mut self) {
        // These fail only if it has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Kills it if it still runs, and starts it again with the same flags.
    pub async fn restart(&mut self) {
        self.kill();
        self.log_start = self.log().len();
        self.child = self.command.spawn().expect("the manager should start again");
        self.ready().await;
    }

    /// Sends SIGTERM, and does not wait.
    pub fn terminate(&mut self) {
        assert!(self.is_running(), "the manager has already ended");
        let kill = format!("kill -TERM {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().is_ok_and(|it| it.success()));
    }

    /// Whether the process is alive.
    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Waits for the process to end.
    pub async fn exited(&mut self) -> ExitStatus {
        let ended = async || self.child.try_wait().ok().flatten().ok_or("it runs".to_owned());
        eventually("the manager to exit", ended).await
    }

    /// Waits until `/readyz` answers 200.
    pub async fn ready(&mut self) {
        let ready = async || {
            assert!(self.is_running(), "the manager has ended:\n{}", self.log());
            match self.probe("/readyz").await {
                Some(200) => Ok(()),
                other => Err(format!("/readyz answers {other:?}")),
            }
        };
        eventually("the manager to be ready", ready).await;
    }

    /// All that it has logged, across restarts.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).expect("the manager's log")).into_owned()
    }

    /// The status of a probe, if it is answered.
    pub async fn probe(&self, path: &str) -> Option<u16> {
        Some(self.fetch(0, path).await?.status().as_u16())
    }

    /// The page of metrics.
    pub async fn metrics(&self) -> String {
        let page = self.fetch(1, "/metrics").await.expect("/metrics should answer");
        page.text().await.expect("/metrics should be text")
    }

    /// The sum of the series of `name` that have all of `labels`, each written as `kind="Network"`.
    pub async fn metric(&self, name: &str, labels: &[&str]) -> f64 {
        let value = |line: &str| {
            let (series, value) = line.strip_prefix(name)?.rsplit_once(' ')?;
            let named = series.is_empty() || series.starts_with('{');
            let wanted = named && labels.iter().all(|label| series.contains(label));
            value.parse::<f64>().ok().filter(|_| wanted)
        };
        self.metrics().await.lines().filter_map(value).sum()
    }

    /// The manager chooses its ports and logs them: first the probes', then the metrics'.
    async fn fetch(&self, listener: usize, path: &str) -> Option<reqwest::Response> {
        let log = self.log();
        let lines = log.get(self.log_start..)?.split_inclusive('\n');
        let line =
            lines.filter(|it| it.contains("listening") && it.ends_with('\n')).nth(listener)?;
        let port =
            line.split_once("127.0.0.1:")?.1.split(|it: char| !it.is_ascii_digit()).next()?;
        self.client.get(format!("http://127.0.0.1:{port}{path}")).send().await.ok()
    }
}

impl Drop for Manager {
    fn drop(&mut self) {
        self.kill();
    }
}
