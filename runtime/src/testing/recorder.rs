//! A cloud that agrees to all that a test has not scripted, and notes what it was asked.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use serde_json::Value;

use super::script::{Answer, Script};
use super::sent::Sent;
use crate::cloud::{CloudError, Request, Response, Scope, Service, Session};
use crate::rest::{Operation, Operations, Paging};

/// A request that an actuator sent, without the query and headers that a [`Sent`] has.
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

/// The ID of every job that the recorder starts.
pub(super) const JOB: &str = "job-id";

/// The requests so far, in order.
#[derive(Debug, Clone, Default)]
pub(super) struct Log {
    /// The kind's own service.
    own: Option<Service>,
    requests: Arc<Mutex<Vec<(Service, Request)>>>,
}

/// Answers each of a collection's operations in the shape that the operation expects.
pub(super) struct Recorder {
    pub operations: Operations,
    pub paging: Paging,
    /// What a list gives, whatever its filters. Any other call gives the first of them.
    pub resources: Vec<Value>,
    pub script: parking_lot::Mutex<Script>,
    pub log: Log,
}

impl Log {
    pub(super) fn new(own: Service) -> Self {
        Self {
            own: Some(own),
            requests: Arc::default(),
        }
    }

    pub(super) fn sent(&self) -> Vec<Sent> {
        let sent = |(service, request): &(Service, Request)| match self.is_own(service) {
            true => Sent::from(request),
            false => Sent::from(request).service(service.name),
        };
        self.with(|requests| requests.iter().map(sent).collect())
    }

    pub(super) fn calls(&self) -> Vec<Call> {
        let call = |(_, request): &(Service, Request)| Call {
            method: request.method.to_string(),
            path: request.path.clone(),
            body: request.body.clone(),
        };
        self.with(|requests| requests.iter().map(call).collect())
    }

    pub(super) fn writes(&self) -> Vec<Call> {
        self.of_writes(self.calls())
    }

    /// Of `all`, which has an item for each request, those of the writes.
    pub(super) fn of_writes<T>(&self, all: Vec<T>) -> Vec<T> {
        self.with(|requests| {
            let pairs = all.into_iter().zip(requests);
            let writes = pairs.filter(|(_, (_, request))| !request.is_safe());
            writes.map(|(item, _)| item).collect()
        })
    }

    fn is_own(&self, service: &Service) -> bool {
        self.own.is_some_and(|own| own.name == service.name)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Vec<(Service, Request)>) -> T) -> T {
        work(&mut self.requests.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Recorder {
    fn reply(&self, request: &Request) -> Value {
        let Operations {
            create,
            read,
            list,
            update,
            ..
        } = self.operations;
        let asked = |operation: &Operation| fits(operation, request);
        // A read that has its ID in the query may share the list's path.
        let is_read = read.is_some_and(|read| !read.path.has_id() && asked(&read));
        if let Some(list) = list.filter(|list| asked(list) && !is_read) {
            // A cursor that is the last item's ID leads past the end.
            let is_later = matches!(self.paging, Paging::Cursor { parameter, .. }
                if request.query.iter().any(|(name, _)| name == parameter));
            let page = if is_later { &[][..] } else { &self.resources };
            return list.reply.wrap_all(page.iter().cloned());
        }
        let create = create.filter(asked);
        if let Some(job) = create.and_then(|create| create.job) {
            return job.id.wrap(JOB.into());
        }
        let first = self.resources.first().cloned().unwrap_or_default();
        let poll = self.operations.create_job().map(|job| job.poll);
        // A call of the kind's own code is answered as a read is.
        match create.or(poll.filter(asked)).or(read).or(update) {
            Some(operation) => operation.reply.wrap(first),
            None => first,
        }
    }
}

fn fits(operation: &Operation, request: &Request) -> bool {
    let pattern = operation.path.to_string();
    let (pattern, path) = (pattern.split('/'), request.path.split('/'));
    let agree = |(pattern, segment): (&str, &str)| match pattern.split_once('{') {
        Some((start, rest)) => {
            segment.starts_with(start) && segment.ends_with(rest.rsplit('}').next().unwrap_or(""))
        }
        None => pattern == segment,
    };
    let is_asked = |name: &str| request.query.iter().any(|(asked, _)| asked == name);
    let mut naming = operation.query.iter().filter(|(_, it)| it.contains("{id}"));
    request.method == operation.method
        && pattern.clone().count() == path.clone().count()
        && pattern.zip(path).all(agree)
        && naming.all(|(name, _)| is_asked(name))
}

#[async_trait]
impl Session for Recorder {
    fn scope(&self) -> Scope {
        Scope::default()
    }

    fn key(&self) -> &str {
        "recorder"
    }

    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        let call = format!("{} {}", request.method, request.path);
        let scripted = self
            .script
            .lock()
            .answer(request.method.as_str(), &request.path);
        let answer = scripted.unwrap_or_else(|| match self.log.is_own(service) {
            true => Answer::Reply(self.reply(&request)),
            false => Answer::Reply(Value::Null),
        });
        self.log.with(|requests| requests.push((*service, request)));
        let error = match answer {
            Answer::Reply(body) => return Ok(Response::new(200, body.to_string())),
            Answer::Refusal(status, message) => {
                CloudError::from_response(&Response::new(status, message.clone()), Some(message))
            }
            Answer::Lost => CloudError::unknown_outcome("timed out"),
        };
        Err(error.context(call))
    }
}
