//! The session through which creates and update steps call the cloud.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::SetOnce;

use crate::cloud::{CloudError, Outcome, Request, Response, Service, Session, pass_on};
use crate::context::Context;
use crate::field::Tracker;

/// Holds requests back until it is opened, and then those that keep being sent in vain.
pub(super) struct Gate {
    session: Arc<dyn Session>,
    fields: Arc<Tracker>,
    open: SetOnce<()>,
    writes: Mutex<Writes>,
    has_lent_a_client: AtomicBool,
}

/// What some writes may have done. The last variant that applies to any of them wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Writes {
    /// Nothing.
    None,
    /// Something, and the service has finished with them.
    Over,
    /// The service may yet carry one out.
    Open,
}

impl Writes {
    /// For one that has failed, with the status `code` if it got a reply.
    pub fn after(outcome: Outcome, code: Option<u16>) -> Self {
        match (outcome, code) {
            (Outcome::NotSent | Outcome::Refused, _) => Self::None,
            // Other 5xx replies come from gateways that have merely given up on the service.
            (Outcome::Unknown, Some(500 | 503)) => Self::Over,
            (Outcome::Unknown, _) => Self::Open,
        }
    }
}

impl Gate {
    /// Puts a closed gate in front of the session of `cx`.
    pub fn put_on(cx: &mut Context) -> Arc<Self> {
        let gate = Arc::new(Self {
            session: cx.session.clone(),
            fields: cx.fields.clone(),
            open: SetOnce::new(),
            writes: Mutex::new(Writes::None),
            has_lent_a_client: AtomicBool::new(false),
        });
        cx.session = gate.clone();
        gate
    }

    /// Gives `cx` its session back. Returns what the writes that went through may have done.
    pub fn take_off(&self, cx: &mut Context) -> Writes {
        cx.session = self.session.clone();
        *self.writes.lock()
    }

    fn note(&self, done: Writes) {
        let mut writes = self.writes.lock();
        *writes = done.max(*writes);
    }

    pub fn open(&self) {
        let _ = self.open.set(());
    }
}

#[async_trait]
impl Session for Gate {
    pass_on!(session);

    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        self.open.wait().await;
        // A client's own calls do not pass here. One after which the code goes on may have written.
        let lends = request.handover.is_some();
        if self.has_lent_a_client.fetch_or(lends, Ordering::Relaxed) {
            self.note(Writes::Over);
        }
        if request.is_safe() {
            return self.session.send(service, request).await;
        }
        let write = self.fields.admit_request(&request)?;
        let response = self.session.send(service, request).await;
        self.note(match &response {
            // The service has only promised it.
            Ok(response) if response.status == 202 => Writes::Open,
            Ok(_) => Writes::Over,
            Err(error) => Writes::after(error.outcome(), error.status()),
        });
        let response = response?;
        self.fields.note_accepted(write, &response);
        Ok(response)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cloud::{Handover, Method, Scope};
    use crate::kind::KindName;
    use crate::rest::Collection;

    const SERVICE: Service = Service {
        name: "test",
        types: &[],
        version: "",
    };

    /// Answers with the status that the path spells.
    struct Echo;

    #[async_trait]
    impl Session for Echo {
        fn scope(&self) -> Scope {
            Scope::default()
        }

        fn key(&self) -> &str {
            "echo"
        }

        async fn send(&self, _: &Service, request: Request) -> Result<Response, CloudError> {
            let response = Response::new(request.path.parse().unwrap(), "");
            match response.is_success() {
                true => Ok(response),
                false => Err(CloudError::from_response(&response, None)),
            }
        }
    }

    async fn writes(requests: Vec<Request>) -> Writes {
        let collection = Collection::new(SERVICE, "things");
        let mut cx = Context::canned(KindName::SECRET, Arc::new(Echo), collection, &[]);
        let gate = Gate::put_on(&mut cx);
        gate.open();
        for request in requests {
            drop(cx.call(&SERVICE, request).await);
        }
        gate.take_off(&mut cx)
    }

    #[tokio::test]
    async fn a_refusal_does_not_hide_what_came_before_it() {
        let post = |status: u16| Request::new(Method::POST, status.to_string());
        let read = || Request::new(Method::GET, "200");
        let lend = || {
            let mut request = read();
            request.handover = Some(Handover::default());
            request
        };
        assert_eq!(writes(vec![read(), post(400)]).await, Writes::None);
        assert_eq!(writes(vec![post(201), post(400)]).await, Writes::Over);
        assert_eq!(writes(vec![post(202), post(400)]).await, Writes::Open);
        assert_eq!(writes(vec![post(504), post(400)]).await, Writes::Open);
        assert_eq!(writes(vec![lend()]).await, Writes::None);
        assert_eq!(writes(vec![lend(), lend()]).await, Writes::Over);
    }
}
