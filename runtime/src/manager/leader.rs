//! Leader election on a Lease, with client-go's rules and periods.
//!
//! No clocks are compared. A standby takes over after it has itself seen the Lease stand still for
//! the lease's duration, and a leader that cannot renew gives up well before that.

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use kube::api::{Api, PostParams};
use tokio::time::{Instant, sleep, timeout, timeout_at};

const LEASE_SECONDS: i32 = 15;
const RENEW_DEADLINE: Duration = Duration::from_secs(10);
const RETRY_PERIOD: Duration = Duration::from_secs(2);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(4);

pub(super) struct Election {
    leases: Box<dyn Leases>,
    name: String,
    identity: String,
    /// The Lease as it was last seen, and when it was first seen so.
    observed: Option<(LeaseSpec, Instant)>,
    /// When the last successful claim was begun.
    renewed: Instant,
}

#[async_trait]
trait Leases: Send + Sync {
    async fn read(&self, name: &str) -> kube::Result<Option<Lease>>;
    /// Creates or replaces `lease`. Fails if someone else has written it since it was read.
    async fn write(&self, name: &str, lease: &Lease) -> kube::Result<()>;
}

#[async_trait]
impl Leases for Api<Lease> {
    async fn read(&self, name: &str) -> kube::Result<Option<Lease>> {
        self.get_opt(name).await
    }

    async fn write(&self, name: &str, lease: &Lease) -> kube::Result<()> {
        let params = PostParams::default();
        match lease.metadata.resource_version {
            Some(_) => self.replace(name, &params, lease).await.map(drop),
            None => self.create(&params, lease).await.map(drop),
        }
    }
}

impl Election {
    /// An election on the Lease `name` in the client's default namespace.
    pub fn new(client: kube::Client, name: &str, identity: &str) -> Self {
        let leases = Api::<Lease>::default_namespaced(client);
        Self::on(Box::new(leases), name, identity)
    }

    fn on(leases: Box<dyn Leases>, name: &str, identity: &str) -> Self {
        Self {
            leases,
            name: name.to_owned(),
            identity: identity.to_owned(),
            observed: None,
            renewed: Instant::now(),
        }
    }

    /// Returns once this process leads.
    pub async fn win(&mut self) {
        tracing::info!(lease = self.name, "waiting to become the leader");
        while self.attempt().await != Some(true) {
            sleep(RETRY_PERIOD.mul_f64(1.0 + fastrand::f64() / 5.0)).await;
        }
        tracing::info!(lease = self.name, identity = self.identity, "leading");
    }

    /// Renews the lease. Returns once this process must stop acting as the leader.
    pub async fn hold(&mut self) {
        loop {
            let deadline = self.renewed + RENEW_DEADLINE;
            let renewal = async {
                sleep(RETRY_PERIOD).await;
                self.attempt().await
            };
            if let Err(_) | Ok(Some(false)) = timeout_at(deadline, renewal).await {
                return;
            }
        }
    }

    /// Lets a standby take over without waiting for the lease to run out.
    pub async fn resign(self) {
        let release = async {
            let mut lease = self.leases.read(&self.name).await?.unwrap_or_default();
            let holder = &mut lease.spec.get_or_insert_default().holder_identity;
            match holder.take_if(|holder| *holder == self.identity) {
                Some(_) => self.leases.write(&self.name, &lease).await,
                None => Ok(()),
            }
        };
        if !matches!(timeout(ATTEMPT_TIMEOUT, release).await, Ok(Ok(()))) {
            tracing::warn!(
                lease = self.name,
                "cannot release the lease; it will expire"
            );
        }
    }

    /// Whether the lease is now ours, if that could be found out.
    async fn attempt(&mut self) -> Option<bool> {
        let error = match timeout(ATTEMPT_TIMEOUT, self.claim()).await {
            Ok(Ok(ours)) => return Some(ours),
            Ok(Err(error)) => error.to_string(),
            Err(error) => error.to_string(),
        };
        tracing::warn!(lease = self.name, error, "cannot claim the lease");
        None
    }

    async fn claim(&mut self) -> kube::Result<bool> {
        let begun = Instant::now();
        let mut lease = self.leases.read(&self.name).await?.unwrap_or_default();
        lease.metadata.name = Some(self.name.clone());
        let spec = lease.spec.get_or_insert_default();
        let now = Some(MicroTime(Timestamp::now()));
        if spec.holder_identity.as_ref() != Some(&self.identity) {
            if self.is_held(spec) {
                return Ok(false);
            }
            spec.holder_identity = Some(self.identity.clone());
            spec.acquire_time = now.clone();
            spec.lease_transitions = Some(spec.lease_transitions.map_or(0, |n| n.wrapping_add(1)));
        }
        spec.renew_time = now;
        spec.lease_duration_seconds = Some(LEASE_SECONDS);
        self.leases.write(&self.name, &lease).await?;
        self.renewed = begun;
        Ok(true)
    }

    fn is_held(&mut self, spec: &LeaseSpec) -> bool {
        self.observed.take_if(|(seen, _)| seen != spec);
        let first_sight = || (spec.clone(), Instant::now());
        let (_, since) = self.observed.get_or_insert_with(first_sight);
        let seconds = spec.lease_duration_seconds.unwrap_or(LEASE_SECONDS);
        let expired = since.elapsed().as_secs_f64() > seconds.into();
        !expired
            && spec
                .holder_identity
                .as_ref()
                .is_some_and(|it| !it.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use kube::core::Status;
    use parking_lot::Mutex;

    use super::*;

    /// One replica's view of a shared Lease.
    #[derive(Clone, Default)]
    struct Link {
        lease: Arc<Mutex<Option<Lease>>>,
        cut: Arc<AtomicBool>,
    }

    #[async_trait]
    impl Leases for Link {
        async fn read(&self, _: &str) -> kube::Result<Option<Lease>> {
            if self.cut.load(Ordering::Relaxed) {
                std::future::pending::<()>().await;
            }
            let lease = self.lease.lock().clone();
            sleep(Duration::from_millis(10)).await;
            Ok(lease)
        }

        async fn write(&self, _: &str, lease: &Lease) -> kube::Result<()> {
            let mut stored = self.lease.lock();
            let version = stored.clone().and_then(|it| it.metadata.resource_version);
            if version != lease.metadata.resource_version {
                return Err(kube::Error::Api(Status::failure("", "Conflict").boxed()));
            }
            let next = version.unwrap_or_default() + "+";
            stored.insert(lease.clone()).metadata.resource_version = Some(next);
            Ok(())
        }
    }

    fn replicas() -> (Link, Election, Election) {
        let first = Link::default();
        let second = Link {
            lease: first.lease.clone(),
            ..Link::default()
        };
        let election = |link: &Link, identity| Election::on(Box::new(link.clone()), "l", identity);
        (first.clone(), election(&first, "a"), election(&second, "b"))
    }

    #[tokio::test(start_paused = true)]
    async fn of_two_that_claim_at_once_one_wins() {
        let (_, mut a, mut b) = replicas();
        let results = tokio::join!(a.attempt(), b.attempt());
        assert!(matches!(results, (Some(true), None) | (None, Some(true))));
    }

    #[tokio::test(start_paused = true)]
    async fn a_leader_that_is_cut_off_stops_before_the_standby_starts() {
        let (link, mut a, mut b) = replicas();
        a.win().await;
        let start = Instant::now();
        let cut = async {
            sleep(Duration::from_secs(100)).await;
            link.cut.store(true, Ordering::Relaxed);
        };
        let deposed = async {
            a.hold().await;
            start.elapsed().as_secs()
        };
        let elected = async {
            b.win().await;
            start.elapsed().as_secs()
        };
        let ((), deposed, elected) = tokio::join!(cut, deposed, elected);
        assert!((100..=110).contains(&deposed), "{deposed}");
        assert!((deposed + 4..=120).contains(&elected), "{elected}");
    }

    #[tokio::test(start_paused = true)]
    async fn resigning_hands_over_at_once() {
        let (_, mut a, mut b) = replicas();
        a.win().await;
        assert_eq!(b.attempt().await, Some(false));
        a.resign().await;
        assert_eq!(b.attempt().await, Some(true));
    }
}
