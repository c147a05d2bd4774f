//! Spreads independent jobs over the machine's cores.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// More threads than this cost more memory than they save time.
const MOST_THREADS: usize = 8;
/// As much as a main thread has: the parsers recurse.
const STACK_BYTES: usize = 8 << 20;

/// `job` applied to every item, with the results in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, job(items.get(index)?)))
        };
        std::iter::from_fn(take).collect::<Vec<_>>()
    };
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    let mut results = thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        let others: Vec<_> =
            (1..CORES.min(MOST_THREADS).min(items.len())).filter_map(spawn).collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
