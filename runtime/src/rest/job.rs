//! Work that an API carries out after it has answered.

use serde_json::Value;

use super::operation::Operation;
use super::place::text_at;
use crate::cloud::CloudError;
use crate::field_path::FieldPath;

/// How to follow the job that a create answers with. Fields are dotted paths into a job.
///
/// ```
/// use orc_runtime::{Job, Operation};
///
/// const JOB: Job = Job::new("task.id", Operation::get("tasks/{job}").reply("task"))
///     .state("state", &["success"], &["failure", "timeout"])
///     .resource_id("reference.id")
///     .error("error.text");
/// const CREATE: Operation = Operation::post("boats").job(&JOB);
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Job {
    pub(crate) id: FieldPath<'static>,
    pub(crate) poll: Operation,
    pub(crate) state: FieldPath<'static>,
    pub(crate) done: &'static [&'static str],
    pub(crate) failed: &'static [&'static str],
    pub(crate) resource_id: Option<FieldPath<'static>>,
    pub(crate) error: Option<FieldPath<'static>>,
}

/// How far a job has come.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Progress {
    /// It is in this state, which is not known to be a last one.
    Running(String),
    Ended {
        /// The ID of the resource, if the job shows one. A failed job may have left one, too.
        resource: Option<String>,
        /// Why it failed, if it did.
        failure: Option<String>,
    },
    /// The API does not know the job, or no longer does.
    Forgotten,
}

impl Job {
    /// A job whose ID the create's reply has at `id`, and which `poll` reads. `{job}` in that
    /// operation's path stands for the ID.
    pub const fn new(id: &'static str, poll: Operation) -> Self {
        Self {
            id: FieldPath::new(id),
            poll,
            state: FieldPath::new("status"),
            done: &[],
            failed: &[],
            resource_id: None,
            error: None,
        }
    }

    /// The field that holds the job's state, and the states in which it is done or has failed. In
    /// any other it is still running. A boolean or a number is compared as its text.
    pub const fn state(
        mut self,
        field: &'static str,
        done: &'static [&'static str],
        failed: &'static [&'static str],
    ) -> Self {
        (self.state, self.done, self.failed) = (FieldPath::new(field), done, failed);
        self
    }

    /// The field that holds the new resource's ID. Without one the resource is searched for.
    pub const fn resource_id(mut self, field: &'static str) -> Self {
        self.resource_id = Some(FieldPath::new(field));
        self
    }

    /// The field that says why the job has failed. A job that has text there has not succeeded,
    /// whatever state it ends in.
    pub const fn error(mut self, field: &'static str) -> Self {
        self.error = Some(FieldPath::new(field));
        self
    }

    /// Whether it has a field for the ID of its resource.
    pub(crate) fn names_its_resource(&self) -> bool {
        self.resource_id.is_some()
    }

    /// What the reply to a poll says.
    pub(super) fn progress(&self, job: &Value) -> Result<Progress, CloudError> {
        let flag = || Some(self.state.get(job)?.as_bool()?.to_string());
        let state = text_at(self.state, job).or_else(flag).ok_or_else(|| {
            CloudError::unknown_outcome(format!("the job has no state in \"{}\"", self.state))
        })?;
        let text = |field: Option<FieldPath<'_>>| text_at(field?, job);
        let failure = if self.failed.contains(&state.as_str()) {
            Some(text(self.error).unwrap_or(state))
        } else if self.done.contains(&state.as_str()) {
            text(self.error)
        } else {
            return Ok(Progress::Running(state));
        };
        let resource = text(self.resource_id);
        Ok(Progress::Ended { resource, failure })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const JOB: Job = Job::new("id", Operation::get("jobs/{job}"))
        .state("state", &["success", "true"], &["failure"])
        .resource_id("made.id")
        .error("error.text");

    fn ended(resource: Option<&str>, failure: Option<&str>) -> Progress {
        Progress::Ended {
            resource: resource.map(str::to_owned),
            failure: failure.map(str::to_owned),
        }
    }

    #[test]
    fn a_job_runs_until_a_listed_state() {
        let progress = |job| JOB.progress(&job).unwrap();
        let queued = progress(json!({"state": "queued", "made": {"id": 7}}));
        assert_eq!(queued, Progress::Running("queued".into()));
        let done = progress(json!({"state": "success", "made": {"id": 7}}));
        assert_eq!(done, ended(Some("7"), None));
        let failed = progress(json!({"state": "failure"}));
        assert_eq!(failed, ended(None, Some("failure")));
        let done_badly = progress(json!({"state": true, "error": {"text": "full"}}));
        assert_eq!(done_badly, ended(None, Some("full")));
        assert!(JOB.progress(&json!({"status": "success"})).is_err());
    }
}
