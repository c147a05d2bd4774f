//! An API in memory that has each shape. It shares no code with the runtime.

mod fences;
mod jobs;
mod routes;
mod store;

use std::sync::Arc;

use orc_faults::{Call, Reply, serve};
use parking_lot::{Mutex, MutexGuard};
use serde_json::json;

pub use self::jobs::{Jobs, Outcome};
pub use self::store::{Resource, Store, Verb};

pub const TOKEN: &str = "not-a-real-token";

/// A running server.
pub struct Server {
    pub origin: String,
    store: Arc<Mutex<Store>>,
}

impl Server {
    pub async fn start() -> Self {
        let store = Arc::new(Mutex::new(Store::new()));
        let shared = store.clone();
        Self { origin: serve(move |call| answer(&mut shared.lock(), call)).await, store }
    }

    /// What it holds and what it was sent.
    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock()
    }
}

/// Why a call is refused.
pub enum Refusal {
    /// The resource or job, of which this is the sort and the ID, does not exist.
    Missing(String),
    /// No correct client makes this call. The status, and what is wrong.
    Mistake(u16, String),
}

fn answer(store: &mut Store, call: &Call) -> Reply {
    let (status, message) = match routes::route(store, call) {
        Ok(reply) => return reply,
        Err(Refusal::Missing(what)) => (404, format!("no such {what}")),
        Err(Refusal::Mistake(status, why)) => {
            store.mistakes.push(format!("{} {} {}: {why}", call.method, call.path, call.body));
            (status, why)
        }
    };
    Reply::new(status, json!({"message": message}))
}
