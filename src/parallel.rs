//! Spreads independent jobs over the machine's cores.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// More threads than this cost more memory than they save time.
const MOST_THREADS: usize = 8;
/// As much as a main thread has: the parsers recurse.
const STACK_BYTES: usize = 8 << 20;

/// `None` where threads cannot be started. The caller then does the work.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = cores.min(MOST_THREADS);
    ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().ok()
});

/// `job` applied to every item, with the results in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    match POOL.as_ref().filter(|_| items.len() > 1) {
        Some(pool) => pool.install(|| items.par_iter().with_max_len(1).map(&job).collect()),
        None => items.iter().map(job).collect(),
    }
}

/// Frees a large value while the caller goes on.
pub fn discard(value: impl Send + 'static) {
    if let Some(pool) = &*POOL {
        pool.spawn(|| drop(value));
    }
}

/// The results of both jobs.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    match &*POOL {
        Some(pool) => pool.join(a, b),
        None => (a(), b()),
    }
}
