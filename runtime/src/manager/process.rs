//! What the manager takes from the operating system: threads, a name and signals.

use std::io;
use std::thread::available_parallelism;

use tokio::runtime::{Builder, Runtime};

/// An unoptimized build needs more than the usual 2 MiB to read an object that has many fields.
/// Only what is used takes memory.
const STACK_BYTES: usize = 16 << 20;

/// Passes mostly wait, and handing them between threads costs more than their work. So they get one
/// thread, unless `TOKIO_WORKER_THREADS` says otherwise. A crate's task may block one of its own.
pub(super) fn runtime(tasks: usize) -> io::Result<Runtime> {
    let mut builder = Builder::new_multi_thread();
    if std::env::var_os("TOKIO_WORKER_THREADS").is_none() {
        let cores = available_parallelism().map_or(1, usize::from);
        builder.worker_threads(if tasks == 0 { 1 } else { cores.max(tasks + 1) });
    }
    builder.enable_all().thread_stack_size(STACK_BYTES).build()
}

/// Names this process in the lease and in events. In a pod, the host's name is the pod's.
pub(super) fn identity() -> String {
    let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "manager".to_owned());
    format!("{host}_{:016x}", fastrand::u64(..))
}

#[cfg(unix)]
pub(super) fn termination() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(super) fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
