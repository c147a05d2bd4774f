//! Makes a share of all calls fail.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use orc_faults::{Call, Fault, Proxy, Reply, Rule, secs};
use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    ServerError,
    TooManyRequests,
    Unauthorized,
    LostReply,
    Timeout,
}

/// How many calls there were, and how many failed in each way.
#[derive(Clone, Default)]
pub struct Tally {
    pub calls: usize,
    pub failures: BTreeMap<Failure, usize>,
}

pub struct Weather {
    pub share: f64,
    pub ways: &'static [Failure],
    /// How long the client waits for a reply.
    pub timeout: Duration,
}

impl Failure {
    pub const ALL: [Self; 5] = [
        Self::ServerError,
        Self::TooManyRequests,
        Self::Unauthorized,
        Self::LostReply,
        Self::Timeout,
    ];
}

impl Weather {
    /// Lasts until the test ends.
    pub fn set_in(self, proxy: &Proxy, rng: Rng) -> Arc<Mutex<Tally>> {
        let (tally, rng) = (Arc::<Mutex<Tally>>::default(), Mutex::new(rng));
        let shared = tally.clone();
        proxy.add(Rule::choosing(move |call| {
            let (mut tally, mut rng) = (shared.lock(), rng.lock());
            tally.calls += 1;
            let way = self.ways[rng.usize(..self.ways.len())];
            (rng.f64() < self.share).then(|| {
                *tally.failures.entry(way).or_default() += 1;
                self.fault(way, call, &mut rng)
            })
        }));
        tally
    }

    fn fault(&self, way: Failure, call: &Call, rng: &mut Rng) -> Fault {
        let server_error = Reply::error([500, 502, 503, 504][rng.usize(..4)]);
        match (way, rng.u8(..3)) {
            (Failure::ServerError, _) => Fault::Refuse(server_error),
            (Failure::TooManyRequests, 0) => {
                Fault::Refuse(Reply::error(429).header("retry-after", "1"))
            }
            (Failure::TooManyRequests, _) => Fault::status(429),
            (Failure::Unauthorized, _) => Fault::status(401),
            (Failure::LostReply, 0) => {
                Fault::edit_reply(move |_, reply| *reply = server_error.clone())
            }
            (Failure::LostReply, _) => Fault::LoseReply,
            // A create that lands after the manager has given up on it.
            (Failure::Timeout, 0) if call.method == "POST" => {
                Fault::Delay(self.timeout + secs(0.5))
            }
            (Failure::Timeout, 1) => Fault::HoldReply,
            (Failure::Timeout, _) => Fault::Hang,
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failed: usize = self.failures.values().sum();
        let percent = 100.0 * failed as f64 / self.calls as f64;
        write!(f, "{} calls, {failed} failed ({percent:.1}%): {:?}", self.calls, self.failures)
    }
}
