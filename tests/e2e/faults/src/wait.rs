//! Waiting for something to become true.

use std::time::{Duration, Instant};

/// How long a wait lasts before it fails the test. Generous, since the lab shares its processors.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// That many seconds.
pub fn secs(seconds: impl Into<f64>) -> Duration {
    Duration::from_secs_f64(seconds.into())
}

/// Repeats `check` until it gives `Ok`. An `Err` says what was seen instead.
pub async fn eventually<T>(what: &str, check: impl AsyncFnMut() -> Result<T, String>) -> T {
    eventually_within(PATIENCE, what, check).await
}

/// [`eventually`], with a limit of its own.
pub async fn eventually_within<T>(
    limit: Duration,
    what: &str,
    mut check: impl AsyncFnMut() -> Result<T, String>,
) -> T {
    let start = Instant::now();
    loop {
        match check().await {
            Ok(value) => return value,
            Err(seen) => assert!(start.elapsed() < limit, "waited {limit:?} for {what}: {seen}"),
        }
        tokio::time::sleep((start.elapsed() / 8).clamp(secs(0.05), secs(1))).await;
    }
}
