//! Faults that controllers of this kind have had, each judged by asking the cloud.

mod busy;
mod creating;
mod credentials;
mod deleting;
mod errors;
mod importing;
mod ownership;
mod references;
mod support;
mod syncing;
