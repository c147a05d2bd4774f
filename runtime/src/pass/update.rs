//! Brings an existing resource into line with its spec.

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::poll_immediate;
use tokio::sync::SetOnce;

use super::references::Purpose;
use super::remote::Action;
use super::{Desired, Pass};
use crate::adapter::Remote;
use crate::cloud::{CloudError, Request, Response, Scope, Service, Session};
use crate::cluster::Severity;
use crate::context::Context;
use crate::error::{Error, Poll, Result};
use crate::rest::Change;

impl Pass<'_> {
    pub(super) async fn update(
        &mut self,
        mut cx: Context,
        desired: &Desired,
        remote: &dyn Remote,
    ) -> Result<()> {
        cx.recall_applied(self.controller.dependencies, self.status.resource.as_ref());
        // Steps that do not need the missing references still run.
        let unmet = self.resolve(&mut cx, desired, Purpose::Update).await.err();
        self.problems.extend(unmet);
        self.restore_guards(desired).await?;

        // A new ID is stored before any further call. Most creates are followed by none, and then
        // the ID can share a write with the conditions.
        let gate = Arc::new(Gate {
            session: cx.session,
            open: SetOnce::new(),
        });
        cx.session = gate.clone();
        let mut steps = remote.update(&cx, desired.resource()?);
        let results = match poll_immediate(&mut steps).await {
            Some(results) => results,
            None => {
                if self.status.id != self.stored.id {
                    self.store().await?;
                }
                let _ = gate.open.set(());
                steps.await
            }
        };

        self.notes = cx.notes.noted();
        if matches!(results.first(), Some(Ok(Change::Sent))) {
            self.note_applied(desired);
        }
        let cloud = self.engine.provider.name();
        if results.iter().any(|step| matches!(step, Ok(Change::Sent))) {
            let message = "Resource status will be refreshed";
            self.problems.push(Error::waiting(message, Poll::Now));
            self.memory.pace.progressed();
            let note = format!("Sent an update to {cloud}");
            self.publish(Severity::Normal, "Updated", note);
        }
        let actions = [Action::Update]
            .into_iter()
            .chain([Action::Step].into_iter().cycle());
        for (result, action) in results.into_iter().zip(actions) {
            if let Err(error) = result {
                self.problems.push(self.classify(action, error));
            }
        }
        Ok(())
    }
}

/// A session that holds requests back until it is opened.
struct Gate {
    session: Arc<dyn Session>,
    open: SetOnce<()>,
}

#[async_trait]
impl Session for Gate {
    fn scope(&self) -> Scope {
        self.session.scope()
    }

    fn key(&self) -> &str {
        self.session.key()
    }

    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        self.open.wait().await;
        self.session.send(service, request).await
    }
}
