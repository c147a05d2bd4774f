//! The part of a [`Context`] that is the same for every object of a kind.

use std::collections::HashMap;
use std::sync::Arc;

use super::Engine;
use crate::adapter::Controller;
use crate::cloud::Session;
use crate::context::Context;
use crate::reach::Reach;
use crate::reference::References;

impl Engine {
    /// A context that is about no object, in which the code of `controller` calls `session`.
    pub fn context(&self, controller: &Controller, session: Arc<dyn Session>) -> Context {
        Context {
            kind: controller.kind,
            session,
            collection: controller.collection,
            references: References::Resolved(HashMap::new()),
            kube: self.cluster.client(),
            reach: Reach {
                shared: self.settings.shared.clone(),
                listings: self.settings.listings.clone(),
                ..Reach::default()
            },
            metadata: Default::default(),
            notes: Default::default(),
            applied: Default::default(),
            fields: Default::default(),
            neighbours: None,
            parents: Default::default(),
            fixed_ids: Vec::new(),
            last_reply: Default::default(),
            from_spec: Default::default(),
        }
    }
}
