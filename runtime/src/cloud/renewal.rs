//! Decides when a token is used, and when a login has to replace it.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::CloudError;

/// How long a failed login stands as the answer. Without it, everyone who queued behind the
/// attempt would make their own, one after another.
const FAILURE_STANDS: Duration = Duration::from_secs(1);

/// The same, while the old token still works. A short-lived token has a few tries before its end.
const FAILED_RENEWAL_STANDS: Duration = Duration::from_secs(60);

/// What a login brings.
pub(crate) trait Expiring {
    /// When it was asked for.
    fn received(&self) -> Instant;
    fn lifetime(&self) -> Duration;
}

/// The token of one credential. Its owner keeps it locked across a login, so that only one runs.
pub(crate) struct Renewal<T> {
    token: Option<Arc<T>>,
    failure: Option<Failed>,
}

/// When a token that has not expired is to be replaced.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Due {
    /// Halfway through its life.
    Halfway,
    /// At this age, if that comes before.
    #[cfg(feature = "openstack")]
    At(Duration),
    /// It may be void already.
    Now,
}

/// A login that brought no token.
pub(crate) struct Failed {
    at: Instant,
    stands: Duration,
    error: CloudError,
}

impl<T> Default for Renewal<T> {
    fn default() -> Self {
        Self {
            token: None,
            failure: None,
        }
    }
}

impl<T: Expiring> Renewal<T> {
    /// The answer to someone who needs a token, or `None` if it is time to log in.
    pub(crate) fn current(&self, due: Due) -> Option<Result<Arc<T>, CloudError>> {
        let failed_within = |time| (self.failure.as_ref()).is_some_and(|it| it.at.elapsed() < time);
        let standing = self.failure.as_ref().filter(|it| failed_within(it.stands));
        let Some(token) = self.valid() else {
            return standing.map(|failed| Err(failed.error.clone()));
        };
        let renew_after = match due {
            Due::Halfway => token.lifetime() / 2,
            #[cfg(feature = "openstack")]
            Due::At(age) => age.min(token.lifetime() / 2),
            Due::Now => Duration::ZERO,
        };
        let serves = token.received().elapsed() < renew_after
            || standing.is_some()
            || due != Due::Now && failed_within(FAILED_RENEWAL_STANDS.min(token.lifetime() / 8));
        serves.then_some(Ok(token))
    }

    /// Takes the result of a login. If that failed, the old token is used to its end.
    pub(crate) fn record(&mut self, login: Result<T, Failed>) -> Result<Arc<T>, CloudError> {
        match login {
            Ok(token) => {
                self.failure = None;
                Ok(self.token.insert(Arc::new(token)).clone())
            }
            Err(failed) => {
                let error = self.failure.insert(failed).error.clone();
                let valid = self.valid();
                if valid.is_some() {
                    tracing::warn!(%error, "could not renew the token; using the old one");
                }
                valid.ok_or(error)
            }
        }
    }

    /// The latest token, which may have expired.
    pub(crate) fn latest(&self) -> Option<&Arc<T>> {
        self.token.as_ref()
    }

    /// Forgets a token that a server refused, unless it has been replaced already.
    pub(crate) fn discard(&mut self, refused: &Arc<T>) {
        self.token.take_if(|token| Arc::ptr_eq(token, refused));
    }

    fn valid(&self) -> Option<Arc<T>> {
        (self.token.clone()).filter(|token| token.received().elapsed() < token.lifetime())
    }
}

impl Failed {
    /// A failure that is the answer for the time `stands`.
    pub(crate) fn standing(error: CloudError, stands: Duration) -> Self {
        Self {
            at: Instant::now(),
            stands,
            error,
        }
    }
}

impl From<CloudError> for Failed {
    fn from(error: CloudError) -> Self {
        Self::standing(error, FAILURE_STANDS)
    }
}
