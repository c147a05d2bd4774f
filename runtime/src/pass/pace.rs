//! When the next pass runs.

use std::time::Duration;

use tokio::time::Instant;

use crate::error::Poll;

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(300);
/// A `Retry-After` also holds back edits and deletes, so a huge one is not taken at its word.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(900);
const SHORTEST_POLL: Duration = Duration::from_millis(500);
/// Passes that may follow at once before it looks as if they never converge.
const FREE_REPEATS: u32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Next {
    WhenWoken,
    /// Or sooner, if woken.
    After(Duration),
    NotBefore(Duration),
}

/// How the passes have gone since the object was last settled or edited, or its delete accepted.
#[derive(Debug, Default)]
pub(crate) struct Pace {
    failures: u32,
    repeats: u32,
    polling_since: Option<Instant>,
}

impl Pace {
    pub fn after_failure(&mut self, retry_after: Option<Duration>) -> Next {
        let delay = backoff(self.failures);
        self.failures = self.failures.saturating_add(1);
        match retry_after {
            Some(asked) => Next::NotBefore(delay.max(stretch(asked.min(LONGEST_RETRY_AFTER)))),
            None => Next::After(delay),
        }
    }

    pub fn again(&mut self) -> Next {
        Next::After(self.repeat_delay())
    }

    /// The soonest of `polls`. [`Poll::Soon`] never takes much longer than `slowest`.
    pub(super) fn after_waits(
        &mut self,
        polls: impl Iterator<Item = Poll>,
        slowest: Duration,
    ) -> Next {
        self.failures = 0;
        let delays = polls.filter_map(|poll| match poll {
            Poll::Watch => None,
            Poll::Now => Some(self.repeat_delay()),
            Poll::After(delay) => Some(delay),
            Poll::Soon => {
                // Noticing the end of a wait then adds a fifth to it at most.
                let waited = self
                    .polling_since
                    .get_or_insert_with(Instant::now)
                    .elapsed();
                Some(stretch((waited / 5).min(slowest).max(SHORTEST_POLL)))
            }
        });
        delays.min().map_or(Next::WhenWoken, Next::After)
    }

    /// The cloud has started on something new, so polling starts quickly again.
    pub(super) fn progressed(&mut self) {
        self.polling_since = None;
    }

    fn repeat_delay(&mut self) -> Duration {
        self.repeats = self.repeats.saturating_add(1);
        let excess = self.repeats.checked_sub(FREE_REPEATS + 1);
        excess.map_or(Duration::ZERO, backoff)
    }
}

/// When to try again what a busy resource refused.
pub(super) fn when_asked(retry_after: Option<Duration>) -> Poll {
    let bounded = |asked: Duration| Poll::After(asked.clamp(SHORTEST_POLL, LONGEST_RETRY_AFTER));
    retry_after.map_or(Poll::Soon, bounded)
}

/// The resync of an object that was synced `elapsed` ago. A period of zero is never.
pub(super) fn resync(period: Duration, elapsed: Duration) -> Next {
    if period.is_zero() {
        return Next::WhenWoken;
    }
    Next::After(stretch(period).saturating_sub(elapsed))
}

fn backoff(attempts: u32) -> Duration {
    let longest = FIRST_BACKOFF.saturating_mul(2_u32.saturating_pow(attempts));
    let share = 1.0 - fastrand::f64() / 4.0;
    longest.min(LONGEST_BACKOFF).mul_f64(share)
}

/// Adds up to a fifth, so that objects which started together drift apart.
fn stretch(delay: Duration) -> Duration {
    delay.saturating_add(delay.mul_f64(fastrand::f64() / 5.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_resources_retry_after_is_bounded() {
        assert_eq!(when_asked(Some(Duration::ZERO)), Poll::After(SHORTEST_POLL));
        assert_eq!(
            when_asked(Some(Duration::MAX)),
            Poll::After(LONGEST_RETRY_AFTER)
        );
    }
}
