//! Follows a create that the cloud has answered with a job.
//!
//! The job's ID is in `status.jobID`, so it outlives a restart. While the job is known, it alone
//! says what became of the create. Without it, the create is one whose reply was lost.

use super::recover::{self, LastCreate};
use super::status::Status;
use super::{Pass, crd, create, remote};
use crate::adapter::Remote;
use crate::context::Context;
use crate::error::{Error, Poll, Problem, Result};
use crate::rest::{Job, Progress};

/// Fails if the create would start a job that the status has no place for.
pub(super) async fn check_crd(pass: Pass<'_>, cx: &Context) -> Result<()> {
    if cx.collection.calls().create_job().is_none() {
        return Ok(());
    }
    crd::require(
        pass,
        "jobID",
        "probe".into(),
        "following the job of a create",
    )
    .await
}

/// Notes the job that a create has started. Returns the wait for it.
pub(super) fn started(
    pass: Pass<'_>,
    id: &str,
    status: &mut Status,
    last: &mut LastCreate,
) -> Error {
    *last = LastCreate::Job(id.to_owned());
    status.added.job = Some(id.to_owned());
    unfinished(pass, id)
}

/// The resource that the job of the pending create has made. An error while the job runs.
///
/// `None` means that there is no job, or that it does not lead to a resource.
pub(super) async fn follow(
    pass: Pass<'_>,
    cx: &Context,
    status: &mut Status,
) -> Result<Option<Box<dyn Remote>>> {
    let (Some(job), Some(pending)) = (status.added.job.clone(), &mut status.core.pending_create)
    else {
        return Ok(None);
    };
    let (resource, failure) = match cx.api().progress(&job).await? {
        Progress::Ended { resource, failure } => (resource, failure),
        Progress::Forgotten => return Ok(None),
        Progress::Running(state) => {
            tracing::debug!(job, state, "the job is running");
            // The create may land for as long as its job runs. Coarse, since each change is a write.
            if pass.since(pending.started_at) > pass.engine.settings.late_create_window / 2 {
                pending.started_at = pass.now();
            }
            return Err(unfinished(pass, &job));
        }
    };
    let is_a_strangers = (resource.as_ref()).is_some_and(|id| pending.known_ids.contains(id));
    match (resource.filter(|_| !is_a_strangers), failure) {
        (named, Some(failure)) => {
            let cloud = pass.cloud();
            let mut message = format!("{cloud} job {job} failed to create the resource: {failure}");
            let calls = cx.collection.calls();
            if !calls.create_job().is_some_and(Job::names_its_resource) {
                // A new lookalike is not taken for ours: a stranger's may be why the job failed.
                let suspects = recover::candidate_ids(pass, cx, pending).await?.join(", ");
                if !suspects.is_empty() {
                    message += &format!("\nIt may have left {suspects}, which will not be deleted");
                }
            }
            match named {
                // It is ours to delete.
                Some(id) => status.bind(cx, id),
                None => status.drop_create(),
            }
            Err(Problem::Unrecoverable(message).into())
        }
        (Some(id), None) => remote::read(pass, cx, status, &id).await,
        (None, None) if is_a_strangers => {
            status.drop_create();
            Err(create::met_a_stranger())
        }
        (None, None) => Ok(None),
    }
}

fn unfinished(pass: Pass<'_>, job: &str) -> Error {
    let cloud = pass.cloud();
    let message = format!("Waiting for {cloud} job {job} to create the resource");
    Error::waiting(message, Poll::Soon)
}
