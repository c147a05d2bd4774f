//! Prometheus metrics.

use std::collections::HashSet;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::cloud::CallRecord;
use crate::kind::KindName;

tokio::task_local! {
    /// The kind on whose behalf the current task calls the cloud.
    static KIND: &'static str;
}

type Labels<const N: usize> = [(&'static str, String); N];

pub(crate) struct Metrics {
    registry: RwLock<Registry>,
    /// The names that tasks have registered.
    own_names: Mutex<HashSet<String>>,
    passes: Family<Labels<2>, Counter>,
    pass_seconds: Family<Labels<1>, Histogram>,
    calls: Family<Labels<4>, Counter>,
    call_seconds: Family<Labels<3>, Histogram>,
    pub leader: Gauge,
}

/// A metric cannot have the name that it was given.
#[derive(Debug, thiserror::Error)]
#[error("cannot name a metric {name:?}: {reason}")]
pub struct MetricError {
    name: String,
    reason: &'static str,
}

impl Metrics {
    pub fn new() -> Self {
        let seconds: fn() -> Histogram = || Histogram::new(exponential_buckets(0.005, 2.0, 15));
        let mut metrics = Self {
            registry: RwLock::default(),
            own_names: Mutex::default(),
            passes: Family::default(),
            pass_seconds: Family::new_with_constructor(seconds),
            calls: Family::default(),
            call_seconds: Family::new_with_constructor(seconds),
            leader: Gauge::default(),
        };
        let built_in = metrics.registry.get_mut().sub_registry_with_prefix("orc");
        built_in.register(
            "reconciles",
            "Passes over an object, by result",
            metrics.passes.clone(),
        );
        built_in.register(
            "reconcile_duration_seconds",
            "How long passes took",
            metrics.pass_seconds.clone(),
        );
        built_in.register(
            "cloud_requests",
            "Requests to the cloud, by the reply's status",
            metrics.calls.clone(),
        );
        built_in.register(
            "cloud_request_duration_seconds",
            "How long requests to the cloud took",
            metrics.call_seconds.clone(),
        );
        built_in.register(
            "leader",
            "1 if this process reconciles, 0 if it stands by",
            metrics.leader.clone(),
        );
        metrics
    }

    /// Adds a task's metric. The registry takes any name, but a bad one spoils the whole page.
    pub fn register(&self, name: &str, help: &str, metric: impl Metric) -> Result<(), MetricError> {
        let fits = |it: char| it.is_ascii_alphanumeric() || it == '_';
        let reason = if !name.chars().all(fits) || !name.starts_with(|it: char| !it.is_numeric()) {
            "use letters, digits and `_`, and start with no digit"
        } else if name.starts_with("orc_") {
            "`orc_` is the prefix of the manager's own"
        } else if !self.own_names.lock().insert(name.to_owned()) {
            "another has that name"
        } else {
            self.registry.write().register(name, help, metric);
            return Ok(());
        };
        let name = name.to_owned();
        Err(MetricError { name, reason })
    }

    /// Runs `work`, and counts the cloud calls that it makes towards `kind`.
    pub async fn attribute<T>(kind: KindName, work: impl Future<Output = T>) -> T {
        KIND.scope(kind.kind, work).await
    }

    pub fn record_pass(&self, kind: KindName, result: &str, duration: Duration) {
        let kind = ("kind", kind.kind.to_owned());
        let result = ("result", result.to_owned());
        self.passes.get_or_create(&[kind.clone(), result]).inc();
        let seconds = self.pass_seconds.get_or_create(&[kind]);
        seconds.observe(duration.as_secs_f64());
    }

    pub fn record_call(&self, call: &CallRecord) {
        let kind = ("kind", KIND.try_get().unwrap_or_default().to_owned());
        let service = ("service", call.service.to_owned());
        let method = ("method", call.method.to_string());
        let code = call.status.map_or("none".into(), |code| code.to_string());
        let labels = [kind.clone(), service.clone(), method.clone()];
        let seconds = call.duration.as_secs_f64();
        self.call_seconds.get_or_create(&labels).observe(seconds);
        let labels = [kind, service, method, ("code", code)];
        self.calls.get_or_create(&labels).inc();
    }

    /// All metrics, in the OpenMetrics text format.
    pub fn encode(&self) -> String {
        let mut page = String::new();
        // Writing to a String cannot fail.
        let _ = text::encode(&mut page, &self.registry.read());
        page
    }
}
