//! A create whose result no status has yet, as other objects need to know it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::object::PendingCreate;
use crate::rest::Search;
use crate::scope::Scope;

/// It is read from the status once, so that a look at many costs no parsing.
#[derive(Debug)]
pub(crate) struct OpenCreate {
    pub pending: PendingCreate,
    pub scope: Option<Scope>,
    pub parents: BTreeMap<String, String>,
    /// The digest of its request, if creates with the same one need not wait for it.
    pub request: Option<String>,
    pub(super) search: OnceLock<Option<Search>>,
}

impl OpenCreate {
    /// What its resource will match, unless the status is garbled.
    pub fn search(&self) -> Option<&Search> {
        let read = || serde_json::from_str(&self.pending.search).ok();
        self.search.get_or_init(read).as_ref()
    }

    /// Whether the resource `id` is new since it was sent.
    pub fn may_have_made(&self, id: &str) -> bool {
        self.pending.known_ids.iter().all(|known| known != id)
    }
}
