//! Spaces out the requests to one cloud.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// How far ahead of the steady rate a burst may run.
const BURST: Duration = Duration::from_secs(1);

/// The longest gap between two requests, however low the rate.
const MAX_INTERVAL: Duration = Duration::from_secs(3600);

/// Serves callers in the order in which they arrive.
pub(crate) struct RateLimit {
    interval: Duration,
    /// When the requests admitted so far would be through, at the steady rate.
    booked_until: Mutex<Instant>,
}

impl RateLimit {
    /// A rate that is not above zero means no limit.
    pub(crate) fn per_second(rate: f64) -> Self {
        let interval = Duration::try_from_secs_f64(rate.recip()).unwrap_or_default();
        Self {
            interval: interval.min(MAX_INTERVAL),
            booked_until: Mutex::new(Instant::now()),
        }
    }

    /// Returns when one more request may go.
    pub(crate) async fn admit(&self) {
        let wait = {
            let now = Instant::now();
            let mut booked_until = self.booked_until.lock();
            *booked_until = now.max(*booked_until) + self.interval;
            (*booked_until - now).saturating_sub(BURST.max(self.interval))
        };
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
    }

    /// Whether a new limit would behave the same.
    pub(crate) fn is_idle(&self) -> bool {
        *self.booked_until.lock() <= Instant::now()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn time_for(requests: usize, rate: f64) -> Duration {
        let (limit, start) = (RateLimit::per_second(rate), Instant::now());
        futures::future::join_all((0..requests).map(|_| limit.admit())).await;
        start.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn one_second_of_requests_goes_at_once_and_the_rest_at_the_rate() {
        assert_eq!(time_for(10, 10.0).await, Duration::ZERO);
        assert_eq!(time_for(30, 10.0).await, Duration::from_secs(2));
        assert_eq!(time_for(3, 0.5).await, Duration::from_secs(4));
        assert_eq!(time_for(100, 0.0).await, Duration::ZERO);
    }
}
