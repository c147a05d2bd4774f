//! Creates that go on after their reply. The resource does not show until its job has ended.

use serde_json::{Value, json};

use super::{Refusal, Store, Verb};
use crate::kind::Kind;

/// How a job ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Done,
    Failed,
    /// It fails after it has made its resource.
    FailedHalfway,
}

#[derive(Default)]
pub struct Jobs {
    /// Jobs run until the test ends them. Otherwise each is done at its second poll.
    pub held: bool,
    /// A job's number is its place here.
    all: Vec<Job>,
}

struct Job {
    kind: Kind,
    shed: Option<String>,
    fields: Value,
    polls: usize,
    outcome: Option<Outcome>,
    resource_id: Option<String>,
    forgotten: bool,
}

impl Jobs {
    /// What a failed job gives as its reason.
    pub const REASON: &str = "the yard is out of timber";

    /// How often the latest job has been polled.
    pub fn polls(&self) -> usize {
        self.all.last().map_or(0, |job| job.polls)
    }

    /// From now on the latest job answers 404.
    pub fn forget(&mut self) {
        self.all.last_mut().expect("a job").forgotten = true;
    }
}

impl Store {
    /// Ends the jobs that are running.
    pub fn end_jobs(&mut self, outcome: Outcome) {
        for number in 0..self.jobs.all.len() {
            self.end_job(number, outcome);
        }
    }

    fn end_job(&mut self, number: usize, outcome: Outcome) {
        let job = &mut self.jobs.all[number];
        if job.outcome.is_some() {
            return;
        }
        job.outcome = Some(outcome);
        if outcome != Outcome::Failed {
            let (kind, shed, fields) = (job.kind, job.shed.clone(), job.fields.clone());
            let id = self.insert(kind, shed.as_deref(), fields).id.clone();
            self.jobs.all[number].resource_id = Some(id);
        }
    }

    /// Returns the reply to the create.
    pub(super) fn start_job(&mut self, kind: Kind, shed: Option<&str>, fields: Value) -> Value {
        self.writes.push((kind, Verb::Create, fields.clone()));
        self.jobs.all.push(Job {
            kind,
            shed: shed.map(str::to_owned),
            fields,
            polls: 0,
            outcome: None,
            resource_id: None,
            forgotten: false,
        });
        self.show_job(self.jobs.all.len() - 1)
    }

    pub(super) fn poll_job(&mut self, kind: Kind, number: &str) -> Result<Value, Refusal> {
        let known = |it: &usize| self.jobs.all.get(*it).is_some_and(|job| job.kind == kind);
        let Some(number) = number.parse().ok().filter(known) else {
            return Err(Refusal::Mistake(404, "there never was such a job".into()));
        };
        let job = &mut self.jobs.all[number];
        job.polls += 1;
        if job.forgotten {
            return Err(Refusal::Missing("job".into()));
        }
        if job.polls > 1 && !self.jobs.held {
            self.end_job(number, Outcome::Done);
        }
        Ok(self.show_job(number))
    }

    fn show_job(&self, number: usize) -> Value {
        let Job { kind, outcome, resource_id, .. } = &self.jobs.all[number];
        let (state, reason) = match outcome {
            None => ("running", None),
            Some(Outcome::Done) => ("success", None),
            Some(Outcome::Failed) => ("timeout", Some(Jobs::REASON)),
            Some(Outcome::FailedHalfway) => ("failure", Some(Jobs::REASON)),
        };
        if *kind == Kind::Raft {
            let (ended, problem) = (outcome.is_some(), reason.unwrap_or_default());
            return json!({"task": {"number": number, "ended": ended, "problem": problem}});
        }
        json!({
            "id": number.to_string(),
            "state": state,
            "reference": resource_id.as_ref().map(|id| json!({"id": id})),
            "error": reason.map(|reason| json!({"message": reason})),
        })
    }
}
