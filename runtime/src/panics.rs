//! Turns a panic in a user's code into something that an object's conditions can say.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;

/// The output of `work`, or the message with which it panicked.
pub(crate) async fn caught<T>(work: impl Future<Output = T>) -> Result<T, String> {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    outcome.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        text.unwrap_or("see the manager's log").to_owned()
    })
}
