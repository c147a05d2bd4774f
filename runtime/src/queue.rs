//! Runs work: one task for each object that has any, and none for an object at rest.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::{Notify, RwLock};
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use crate::cluster::{ClusterError, Key};
use crate::engine::{Engine, Limiter, Scheduler, Work};
use crate::kind::KindName;
use crate::object::CredentialsRef;
use crate::panics;
use crate::pass::{self, Memory, Next};

pub(crate) struct Queue {
    engine: Arc<Engine>,
    /// `None` before the start and after the stop.
    tasks: Mutex<Option<HashMap<Arc<Work>, Task>>>,
    /// Which cloud an object uses is known only after a login, and that may hang too. So passes
    /// queue by their credentials first, while they still take next to no memory.
    lanes: Limiter<Arc<Lane>>,
    /// Held for reading while work is being done.
    working: RwLock<()>,
}

struct Task {
    woken: Arc<Notify>,
    handle: AbortHandle,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Lane {
    kind: KindName,
    namespace: Arc<str>,
    credentials: Option<CredentialsRef>,
}

impl Queue {
    /// Takes the work that `engine` finds, once it has been started.
    pub fn new(engine: Arc<Engine>) -> Arc<Self> {
        let queue = Arc::new(Self {
            tasks: Mutex::default(),
            lanes: Limiter::new(engine.settings.concurrency),
            working: RwLock::default(),
            engine,
        });
        queue.engine.schedule_with(Arc::<Self>::downgrade(&queue));
        queue
    }

    /// Starts to work, beginning with a look at every object in the cache.
    pub fn start(self: &Arc<Self>) {
        *self.tasks.lock() = Some(HashMap::new());
        self.clone().wake(self.engine.all_work());
    }

    /// Starts nothing new, gives the passes under way `grace` to end, and cancels the rest.
    pub async fn stop(&self, grace: Duration) {
        let tasks = self.tasks.lock().take();
        let idle = timeout(grace, self.working.write()).await;
        if idle.is_err() {
            tracing::warn!("cancelling the passes that are still running");
        }
        for task in tasks.iter().flat_map(HashMap::values) {
            task.handle.abort();
        }
        // Cancelling takes effect at a task's next await.
        drop(idle);
        drop(self.working.write().await);
    }

    /// After a start, every object has such a task at once. So it has no [`Memory`] until its
    /// first turn.
    async fn run(self: Arc<Self>, work: Arc<Work>, woken: Arc<Notify>) {
        let mut memory = None;
        loop {
            match self.take_turn(&work, &woken, &mut memory).await {
                Next::After(delay) => drop(timeout(delay, woken.notified()).await),
                Next::NotBefore(delay) => sleep(delay).await,
                Next::WhenWoken => {
                    // Wakes take this lock too, so none can fall between the check and the end.
                    let mut tasks = self.tasks.lock();
                    let Some(tasks) = &mut *tasks else { return };
                    if woken.notified().now_or_never().is_none() {
                        tasks.remove(&work);
                        return;
                    }
                }
            }
        }
    }

    async fn take_turn(
        &self,
        work: &Work,
        woken: &Notify,
        memory: &mut Option<Box<Memory>>,
    ) -> Next {
        let (Work::Reconcile(key) | Work::Release(key)) = work;
        let _turn = match work {
            Work::Reconcile(_) => Some(self.lanes.acquire(self.lane(key).into()).await),
            Work::Release(_) => None,
        };
        let _working = self.working.read().await;
        if self.is_stopped() {
            return Next::WhenWoken;
        }
        // The work is about to see all that has happened so far.
        woken.notified().now_or_never();

        let span = tracing::info_span!(
            "pass",
            kind = key.kind.kind,
            namespace = &*key.namespace,
            object = &*key.name,
        );
        let memory = memory.get_or_insert_default();
        // Boxed, so that a task that only waits stays small.
        let done = Box::pin(self.perform(work, memory).instrument(span));
        panics::caught(done).await.unwrap_or_else(|_| {
            tracing::error!(object = %key, namespace = &*key.namespace, "a pass panicked");
            memory.pace.after_failure(None)
        })
    }

    async fn perform(&self, work: &Work, memory: &mut Memory) -> Next {
        match work {
            Work::Reconcile(key) => match self.engine.controller(key.kind) {
                Some(controller) => pass::reconcile(&self.engine, controller, key, memory).await,
                None => Next::WhenWoken,
            },
            Work::Release(key) => match self.engine.release(key).await {
                Ok(()) => Next::WhenWoken,
                Err(ClusterError::Conflict | ClusterError::NotFound) => memory.pace.again(),
                Err(error) => {
                    tracing::warn!(%error, "cannot release guards; will retry");
                    memory.pace.after_failure(None)
                }
            },
        }
    }

    fn lane(&self, key: &Key) -> Lane {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Spec {
            cloud_credentials_ref: CredentialsRef,
        }

        let record = self.engine.cache().record(key);
        let spec = record.and_then(|record| record.spec::<Spec>().ok());
        Lane {
            kind: key.kind,
            namespace: key.namespace.clone(),
            credentials: spec.map(|spec| spec.cloud_credentials_ref),
        }
    }
}

impl Scheduler for Queue {
    fn is_stopped(&self) -> bool {
        self.tasks.lock().is_none()
    }

    fn wake(self: Arc<Self>, work: Vec<Work>) {
        let mut tasks = self.tasks.lock();
        let Some(tasks) = &mut *tasks else { return };
        for work in work {
            if matches!(&work, Work::Reconcile(key) if self.engine.controller(key.kind).is_none()) {
                continue;
            }
            if let Some(task) = tasks.get(&work) {
                task.woken.notify_one();
                continue;
            }
            let (work, woken) = (Arc::new(work), Arc::new(Notify::new()));
            let task = tokio::spawn(self.clone().run(work.clone(), woken.clone()));
            let handle = task.abort_handle();
            tasks.insert(work, Task { woken, handle });
        }
    }
}
