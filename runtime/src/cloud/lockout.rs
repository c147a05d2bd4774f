//! Keeps a wrong password from being sent so often that the server locks the account.
//!
//! The record of refusals is kept apart from the cache of logins, which may forget at any time.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use ring::digest;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout};

use super::{CloudError, Credentials};

/// The wait after the first refusal in a row, the second, and each later one. So no ten minutes
/// hold more than three. The early tries are for a user who is being created at the same time.
const PAUSES: [Duration; 3] = [
    Duration::from_secs(3),
    Duration::from_secs(30),
    Duration::from_secs(600),
];

/// How long the refusals of a password that nothing uses are kept.
const REMEMBERED: Duration = Duration::from_secs(3600);

/// How long a try that gets no answer holds up the next.
const PATIENCE: Duration = Duration::from_secs(5);

/// Stands for some secrets without holding them. It never leaves the process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint([u8; digest::SHA256_OUTPUT_LEN]);

/// The passwords that are in use or were refused lately. `T` says whose each is.
pub(crate) struct Accounts<T>(Mutex<HashMap<Fingerprint, (T, Arc<Account>)>>);

/// One password, from one version of a Secret.
pub(crate) struct Account {
    turn: Semaphore,
    /// For one more try, while the one whose turn it is hangs.
    spare_turn: Semaphore,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    accepted: Option<Instant>,
    refused: Option<Refusal>,
}

struct Refusal {
    at: Instant,
    in_a_row: usize,
    pause: Duration,
    error: CloudError,
}

/// Leave to send the password. An outage is neither outcome, and just drops this.
pub(crate) struct Try<'a> {
    account: &'a Account,
    started: Instant,
    _turn: Option<SemaphorePermit<'a>>,
}

impl Fingerprint {
    /// Changes with any change to the Secret's data.
    pub(crate) fn of(credentials: &Credentials) -> Self {
        let data = credentials.data.iter();
        Self([0; _]).and(data.flat_map(|(key, value)| [key.as_bytes(), value]))
    }

    /// Also changes with any of `parts`.
    pub(crate) fn and<'a>(self, parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut hash = digest::Context::new(&digest::SHA256);
        hash.update(&self.0);
        for part in parts {
            hash.update(&part.len().to_le_bytes());
            hash.update(part);
        }
        let mut bytes = self.0;
        bytes.copy_from_slice(hash.finish().as_ref());
        Self(bytes)
    }
}

impl std::fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(super::sensitive::HIDDEN)
    }
}

impl<T> Accounts<T> {
    pub(crate) fn new() -> Self {
        Self(Mutex::default())
    }

    pub(crate) fn get(&self, key: Fingerprint, owner: T) -> Arc<Account> {
        let mut accounts = self.0.lock();
        accounts.retain(|_, (_, account)| {
            let recent = |refusal: &Refusal| refusal.at.elapsed() < REMEMBERED;
            Arc::strong_count(account) > 1
                || account.record.lock().refused.as_ref().is_some_and(recent)
        });
        let new = || Account {
            turn: Semaphore::new(1),
            spare_turn: Semaphore::new(1),
            record: Mutex::default(),
        };
        let entry = accounts.entry(key).or_insert_with(|| (owner, new().into()));
        entry.1.clone()
    }

    /// Forgets the refusals of the passwords that are known to have become right.
    #[cfg(feature = "openstack")]
    pub(crate) fn forgive(&self, is_right: impl Fn(&T) -> bool) {
        for (_, account) in self.0.lock().values().filter(|(owner, _)| is_right(owner)) {
            account.record.lock().refused = None;
        }
    }
}

impl Account {
    /// Waits for leave to send the password, or fails with the refusal that still stands.
    ///
    /// Tries go one at a time, unless the server has accepted the password within `proof_lasts`.
    pub(crate) async fn admit(&self, proof_lasts: Duration) -> Result<Try<'_>, CloudError> {
        let proven = || (self.record.lock().accepted).is_some_and(|at| at.elapsed() < proof_lasts);
        let turn = match proven() {
            true => None,
            false => self.wait_for_turn().await.filter(|_| !proven()),
        };
        match &self.record.lock().refused {
            Some(refusal) if refusal.at.elapsed() < refusal.pause => Err(refusal.error.clone()),
            _ => Ok(Try {
                account: self,
                started: Instant::now(),
                _turn: turn,
            }),
        }
    }

    /// Whether the last answer to the password was a refusal.
    pub(crate) fn is_refused(&self) -> bool {
        self.record.lock().refused.is_some()
    }

    async fn wait_for_turn(&self) -> Option<SemaphorePermit<'_>> {
        let mut turn = std::pin::pin!(self.turn.acquire());
        let turn = match timeout(PATIENCE, &mut turn).await {
            Ok(turn) => turn.ok(),
            Err(_) => tokio::select! {
                turn = turn => turn.ok(),
                // Two tries at once are within the limit only if they are the first two.
                Some(spare) = async {
                    let spare = self.spare_turn.acquire().await;
                    spare.ok().filter(|_| !self.is_refused())
                } => return Some(spare),
            },
        };
        if self.is_refused() {
            // The answer to a spare try decides how long the pause is.
            drop(self.spare_turn.acquire().await);
        }
        turn
    }
}

impl Try<'_> {
    /// The server took the password.
    pub(crate) fn accepted(&self) {
        let mut record = self.account.record.lock();
        // A slow reply says nothing about a refusal that came meanwhile.
        record.refused.take_if(|refusal| refusal.at <= self.started);
        record.accepted = record.refused.is_none().then(Instant::now);
    }

    /// The server refused the password. Returns `error` with the time of the next try.
    pub(crate) fn refused(self, error: CloudError) -> CloudError {
        let mut record = self.account.record.lock();
        let earlier = record.refused.as_ref().map_or(0, |it| it.in_a_row);
        let pause = PAUSES[earlier.min(PAUSES.len() - 1)];
        // A time, and not a wait, so that the condition stays the same until then.
        let next = Timestamp::now() + pause + Duration::from_secs(1);
        let error = error.context(format!(
            "the credentials were refused, and the next try is not before {next:.0} \
             unless the Secret changes"
        ));
        record.accepted = None;
        record.refused = Some(Refusal {
            at: Instant::now(),
            in_a_row: earlier + 1,
            pause,
            error: error.clone(),
        });
        error
    }
}

#[cfg(test)]
mod tests {
    use futures::future::join_all;
    use tokio::time::sleep;

    use super::*;

    /// The seconds at which 20 callers, who try every second for an hour, get to send a wrong password.
    async fn tries(reply_takes: u64) -> Vec<u64> {
        let (accounts, start) = (Accounts::new(), Instant::now());
        let sent = Mutex::new(Vec::new());
        let caller = async || {
            while start.elapsed() < Duration::from_secs(3600) {
                let account = accounts.get(Fingerprint::of(&Credentials::default()), ());
                if let Ok(attempt) = account.admit(Duration::ZERO).await {
                    sent.lock().push(start.elapsed().as_secs());
                    sleep(Duration::from_secs(reply_takes)).await;
                    attempt.refused(CloudError::not_sent("no"));
                }
                drop(account);
                sleep(Duration::from_secs(1)).await;
            }
        };
        join_all((0..20).map(|_| caller())).await;
        sent.into_inner()
    }

    #[tokio::test(start_paused = true)]
    async fn no_ten_minutes_hold_four_tries_however_slow_the_server() {
        assert_eq!(tries(0).await[..5], [0, 3, 33, 633, 1233]);
        assert_eq!(tries(50).await[..2], [0, 5]);
        for reply_takes in [1, 4, 5, 6, 20, 50] {
            let sent = tries(reply_takes).await;
            let spaced = sent.windows(4).all(|four| four[3] - four[0] > 600);
            assert!(sent.len() > 4 && spaced, "{sent:?}");
        }
    }
}
