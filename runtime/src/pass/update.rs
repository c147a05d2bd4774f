//! Brings an existing resource into line with its spec.

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::poll_immediate;
use tokio::sync::SetOnce;

use super::ledger::Ledger;
use super::references::{self, Purpose};
use super::remote::{self, Action};
use super::{Desired, Findings, Pass, report};
use crate::adapter::Remote;
use crate::cloud::{CloudError, Conventions, Request, Response, Scope, Service, Session};
use crate::cluster::Severity;
use crate::context::Context;
use crate::error::{Error, Poll, Result};
use crate::rest::Change;

/// Runs every update step, and returns whether any of them sent something.
pub(super) async fn update(
    pass: Pass<'_>,
    mut cx: Context,
    desired: &Desired,
    remote: &dyn Remote,
    ledger: &mut Ledger<'_>,
    findings: &mut Findings,
) -> Result<Change> {
    let dependencies = pass.controller.dependencies;
    cx.recall_applied(dependencies, ledger.draft.core.resource.as_ref());
    // Steps that do not need the missing references still run.
    let resolved = references::resolve(pass, &mut cx, desired, Purpose::Update).await;
    findings.problems.extend(resolved.err());
    references::restore_guards(pass, desired).await?;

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
            if ledger.draft.core.id != ledger.stored().core.id {
                report::store(pass, ledger, findings).await?;
            }
            let _ = gate.open.set(());
            steps.await
        }
    };

    ledger.draft.notes = cx.notes.noted();
    if matches!(results.first(), Some(Ok(Change::Sent))) {
        ledger.draft.note_applied(dependencies, desired);
    }
    let sent = results.iter().any(|step| matches!(step, Ok(Change::Sent)));
    if sent {
        let message = "Resource status will be refreshed";
        findings.problems.push(Error::waiting(message, Poll::Now));
        let note = format!("Sent an update to {}", pass.cloud());
        pass.publish(Severity::Normal, "Updated", note);
    }
    let actions = [Action::Update]
        .into_iter()
        .chain([Action::Step].into_iter().cycle());
    for (result, action) in results.into_iter().zip(actions) {
        if let Err(error) = result {
            let problem = remote::classify(pass, &cx, action, error);
            findings.problems.push(problem);
        }
    }
    Ok(if sent { Change::Sent } else { Change::None })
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
        self.session.send(service, request).await
    }
}
