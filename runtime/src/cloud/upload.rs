//! A request's body that is read while it is sent.

use std::sync::Arc;

use parking_lot::Mutex;

/// The content of a file. It can be sent once, and clones share it.
#[derive(Clone, Default)]
pub struct Upload(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    body: Option<reqwest::Body>,
    failure: Arc<Mutex<Option<String>>>,
}

impl Upload {
    /// An empty upload, and the function by which its source says why it broke off.
    #[cfg(feature = "download")]
    pub(crate) fn reporting() -> (Self, impl Fn(String) + Send + 'static) {
        let upload = Self::default();
        let failure = upload.0.lock().failure.clone();
        (upload, move |reason| *failure.lock() = Some(reason))
    }

    #[cfg(feature = "download")]
    pub(crate) fn fill(&self, body: reqwest::Body) {
        self.0.lock().body = Some(body);
    }

    pub(super) fn take(&self) -> Option<reqwest::Body> {
        self.0.lock().body.take()
    }

    /// Why the content broke off, if the fault was its source's and not the cloud's.
    pub fn failure(&self) -> Option<String> {
        self.0.lock().failure.lock().clone()
    }
}

impl PartialEq for Upload {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
