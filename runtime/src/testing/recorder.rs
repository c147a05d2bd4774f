//! A cloud that agrees to everything and notes what it was asked.

use std::fmt;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;

use crate::rest::wrap;
use crate::{CloudError, Collection, Method, Request, Response, Scope, Service, Session};

/// A request that an actuator sent.
#[derive(Clone, PartialEq, Eq)]
pub struct Call {
    /// The HTTP method.
    pub method: String,
    /// The path below the service's versioned root, without the query.
    pub path: String,
    /// The body, with its envelope.
    pub body: Option<Value>,
}

impl Call {
    /// A request with a body.
    pub fn new(method: &str, path: &str, body: Value) -> Self {
        Self {
            body: Some(body),
            ..Self::bare(method, path)
        }
    }

    /// A request without one.
    pub fn bare(method: &str, path: &str) -> Self {
        Self {
            method: method.to_owned(),
            path: path.to_owned(),
            body: None,
        }
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)?;
        self.body.iter().try_for_each(|body| write!(f, " {body}"))
    }
}

pub(super) struct Recorder {
    collection: Collection,
    /// What a list gives, whatever its query. Any other call gives the first of them.
    resources: Vec<Value>,
    calls: Mutex<Vec<Call>>,
}

impl Recorder {
    pub(super) fn new(collection: Collection, resources: Vec<Value>) -> Self {
        Self {
            collection,
            resources,
            calls: Mutex::default(),
        }
    }

    pub(super) fn calls(&self) -> Vec<Call> {
        self.calls.lock().clone()
    }

    pub(super) fn writes(&self) -> Vec<Call> {
        self.calls()
            .into_iter()
            .filter(|call| call.method != "GET")
            .collect()
    }

    fn is_list(&self, request: &Request) -> bool {
        let (pattern, path) = (
            self.collection.list_path.split('/'),
            request.path.split('/'),
        );
        let fits =
            |(pattern, segment): (&str, &str)| pattern == segment || pattern.starts_with('{');
        (request.method == Method::GET || self.collection.create_in_list)
            && pattern.clone().count() == path.clone().count()
            && pattern.zip(path).all(fits)
    }
}

#[async_trait]
impl Session for Recorder {
    fn scope(&self) -> Scope {
        Scope::default()
    }

    fn key(&self) -> &str {
        "recorder"
    }

    async fn send(&self, _service: &Service, request: Request) -> Result<Response, CloudError> {
        let Collection {
            envelope,
            list_key,
            list_item_envelope,
            ..
        } = self.collection;
        let mut resources = self.resources.iter().cloned();
        let reply = if self.is_list(&request) {
            wrap(
                list_key,
                resources
                    .map(|item| wrap(list_item_envelope, item))
                    .collect(),
            )
        } else {
            wrap(envelope, resources.next().unwrap_or_default())
        };
        self.calls.lock().push(Call {
            method: request.method.to_string(),
            path: request.path,
            body: request.body,
        });
        Ok(Response::new(200, reply.to_string()))
    }
}
