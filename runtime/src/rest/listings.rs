//! The listings that stand in for reads, for a command during which nothing is written.
//!
//! Without them, reading each resource of an API that has no read would cost a whole listing.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::cloud::{Scope, Service};

/// Resources by their IDs.
pub(super) type Listing = OnceCell<HashMap<String, Value>>;

#[derive(Debug, Default)]
pub(crate) struct Listings(Mutex<HashMap<Source, Arc<Listing>>>);

/// Who lists what.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub cloud: String,
    pub user: Option<String>,
    pub scope: Scope,
    pub service: Service,
    pub path: String,
    pub query: Vec<(String, String)>,
    pub id_field: &'static str,
}

impl Listings {
    pub(super) fn of(&self, source: Source) -> Arc<Listing> {
        self.0.lock().entry(source).or_default().clone()
    }
}
