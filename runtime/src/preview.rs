//! Runs the code that writes, and keeps its writes from being sent.

use std::sync::Arc;

use async_trait::async_trait;
use kube::client::Body;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;

use crate::cloud::{CloudError, HandedOut, Request, Response, Service, Session, pass_on};
use crate::context::Context;

/// What stands for the service in a write to the cluster.
pub(crate) const KUBERNETES: &str = "kubernetes";

/// A session that passes reads on, and writes down the rest.
pub(crate) struct Preview {
    session: Arc<dyn Session>,
    pub pretence: Pretence,
    secrets: HandedOut,
    withheld: Mutex<Vec<Withheld>>,
}

/// What the code under a [`Preview`] is doing, and so what it is told of a write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pretence {
    /// It should only read, so a write fails.
    Reading,
    /// A write fails, since what follows it needs the new resource.
    Creating,
    /// A write succeeds with an empty reply, so that the next one shows too.
    Updating,
}

/// A write that was not sent, with its secrets hidden.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Withheld {
    pub service: &'static str,
    pub method: String,
    pub path: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub headers: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub body: Value,
}

impl Context {
    /// Whether this pass only finds out what would be sent, as for `manager plan`.
    ///
    /// Writes through the context are then held back. A hook that writes by other means must not.
    pub fn is_preview(&self) -> bool {
        self.reach.preview.is_some()
    }

    /// Holds back every further write through this context.
    pub(crate) fn hold_writes(&mut self, pretence: Pretence) -> Arc<Preview> {
        let preview = Arc::new(Preview {
            session: self.session.clone(),
            pretence,
            secrets: self.reach.watches.secrets.clone(),
            withheld: Mutex::default(),
        });
        self.session = preview.clone();
        self.kube = self.kube.take().map(|it| read_only(it, preview.clone()));
        self.reach.preview = Some(preview.clone());
        preview
    }

    /// A copy in which nothing that code does has an effect.
    pub(crate) fn for_a_preview(&self, pretence: Pretence) -> (Self, Arc<Preview>) {
        let mut copy = self.for_a_dry_run();
        copy.references = self.references.clone();
        copy.last_reply = self.last_reply.lock().clone().into();
        let preview = copy.hold_writes(pretence);
        (copy, preview)
    }
}

impl Preview {
    /// Writes a call down. Fails unless the caller is to go on as if it had been made.
    pub fn withhold(
        &self,
        service: &'static str,
        method: &str,
        path: &str,
        body: Value,
    ) -> Result<(), CloudError> {
        self.withhold_with(service, method, path, Value::Null, body)
    }

    fn withhold_with(
        &self,
        service: &'static str,
        method: &str,
        path: &str,
        mut headers: Value,
        mut body: Value,
    ) -> Result<(), CloudError> {
        self.secrets.hide_in_json(&mut headers);
        self.secrets.hide_in_json(&mut body);
        let path = self.secrets.hide_in(path);
        let refusal = format!("{method} {path} is not sent, since this pass only reads");
        self.withheld.lock().push(Withheld {
            service,
            method: method.to_owned(),
            path,
            headers,
            body,
        });
        match self.pretence {
            Pretence::Updating => Ok(()),
            Pretence::Reading | Pretence::Creating => Err(CloudError::not_sent(refusal)),
        }
    }

    /// The writes so far, in order.
    pub fn take(&self) -> Vec<Withheld> {
        std::mem::take(&mut self.withheld.lock())
    }
}

#[async_trait]
impl Session for Preview {
    pass_on!(session);

    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        if request.only_reads() {
            return self.session.send(service, request).await;
        }
        let mut path = url::form_urlencoded::Serializer::for_suffix(
            request.path.clone() + "?",
            request.path.len() + 1,
        );
        let path = path.extend_pairs(&request.query).finish();
        let (method, body) = (request.method.as_str(), request.body.unwrap_or_default());
        let headers = match request.headers.is_empty() {
            true => Value::Null,
            false => Value::from_iter(request.headers),
        };
        self.withhold_with(
            service.name,
            method,
            path.trim_end_matches('?'),
            headers,
            body,
        )?;
        Ok(Response::new(200, "{}"))
    }
}

/// A client that fails at a write. Its body is not kept, since it may be a Secret.
fn read_only(client: kube::Client, preview: Arc<Preview>) -> kube::Client {
    let namespace = client.default_namespace().to_owned();
    let service = tower::service_fn(move |request: http::Request<Body>| {
        let (client, preview) = (client.clone(), preview.clone());
        async move {
            if request.method().is_safe() {
                return client.send(request).await.map_err(tower::BoxError::from);
            }
            let (method, path) = (request.method().as_str(), request.uri().path());
            preview.withhold(KUBERNETES, method, path, Value::Null)?;
            Err(format!("{method} {path} is not sent, since this pass only reads").into())
        }
    });
    kube::Client::new(service, namespace)
}
