//! Spreads independent jobs over the machine's cores.

use std::num::NonZero;
use std::ops::Range;
use std::sync::{LazyLock, Mutex};
use std::thread;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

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
    let results = Vec::from_iter(items.iter().map(|_| Mutex::new(None)));
    for_each(0..items.len(), &|index| {
        let result = job(&items[index]);
        *results[index].lock().expect("nothing else has this lock") = Some(result);
    });
    results.into_iter().filter_map(|result| result.into_inner().ok()?).collect()
}

/// Not generic, so that the pool's code is compiled once and not for each caller of [`map`].
fn for_each(indices: Range<usize>, job: &(dyn Fn(usize) + Sync)) {
    if indices.len() < 2 {
        return indices.for_each(job);
    }
    let middle = indices.start.midpoint(indices.end);
    join(|| for_each(indices.start..middle, job), || for_each(middle..indices.end, job));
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
