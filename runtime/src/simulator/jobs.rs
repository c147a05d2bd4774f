//! The jobs with which some creates answer.

use std::collections::HashMap;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::call::{Answer, Reply};
use super::cloud::uuid;
use super::exchange::Exchange;
use crate::rest::{Job, Operation};

pub(super) type Jobs = HashMap<String, Started>;

pub(super) struct Started {
    job: &'static Job,
    end: Instant,
    /// The ID of its resource. Without one it fails.
    made: Option<Value>,
}

/// The job that `operation` starts, if it has a state to fail in.
pub(super) fn fallible(operation: &Operation) -> Option<&'static Job> {
    operation.job.filter(|job| !job.failed.is_empty())
}

pub(super) fn start(it: &mut Exchange<'_>, job: &'static Job, made: Option<Value>) -> Reply {
    let (id, end) = (uuid(), Instant::now() + it.cloud.delay);
    it.cloud.jobs.insert(id.clone(), Started { job, end, made });
    Reply::json(202, job.id.wrap(id.into()))
}

pub(super) fn poll(it: &mut Exchange<'_>) -> Answer {
    let id = it.name("job");
    let unknown = || Reply::error(404, format!("job {id} could not be found"));
    let Started { job, end, made } = it.cloud.jobs.get(&id).ok_or_else(unknown)?;
    let (states, detail) = match made {
        _ if Instant::now() < *end => (&["running"][..], None),
        Some(id) => (job.done, job.resource_id.zip(Some(id.clone()))),
        None => (
            job.failed,
            job.error.zip(Some("a fault was asked for".into())),
        ),
    };
    let mut shown = json!({});
    job.state.put(&mut shown, states.first().copied().into());
    if let Some((path, value)) = detail {
        path.put(&mut shown, value);
    }
    Ok(Reply::ok(job.poll.reply.wrap(shown)))
}
