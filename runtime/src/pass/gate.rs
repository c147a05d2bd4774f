//! The session through which update steps call the cloud.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::SetOnce;

use crate::cloud::{CloudError, Conventions, Request, Response, Scope, Service, Session};
use crate::context::Context;
use crate::field::Tracker;

/// Holds requests back until it is opened, and then those that keep being sent in vain.
pub(super) struct Gate {
    session: Arc<dyn Session>,
    fields: Arc<Tracker>,
    open: SetOnce<()>,
}

impl Gate {
    /// Puts a closed gate in front of the session of `cx`.
    pub fn put_on(cx: &mut Context) -> Arc<Self> {
        let gate = Arc::new(Self {
            session: cx.session.clone(),
            fields: cx.fields.clone(),
            open: SetOnce::new(),
        });
        cx.session = gate.clone();
        gate
    }

    pub fn open(&self) {
        let _ = self.open.set(());
    }
}

#[async_trait]
impl Session for Gate {
    fn scope(&self) -> Scope {
        self.session.scope()
    }

    fn user(&self) -> Option<&str> {
        self.session.user()
    }

    fn key(&self) -> &str {
        self.session.key()
    }

    fn conventions(&self) -> Conventions {
        self.session.conventions()
    }

    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        self.open.wait().await;
        if request.method.is_safe() {
            return self.session.send(service, request).await;
        }
        let write = self.fields.admit_request(&request)?;
        let response = self.session.send(service, request).await?;
        self.fields.note_accepted(write, &response);
        Ok(response)
    }
}
