//! Ends a pass: its conditions, its status write, its events, and the time of the next one.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Ending, Next, Pace, Pass, pace};
use crate::cluster::{ClusterError, Event, Severity, Write};
use crate::error::{Error, Poll, Problem, Result};
use crate::kind::Envelope;
use crate::object::{Condition, ConditionStatus, ObjectStatus};

pub(super) const SUCCESS: &str = "Success";
/// The API server's limit on a condition's message, in bytes.
const LONGEST_MESSAGE: usize = 32768;
/// How often a status write is repeated because only the object's spec or metadata had changed.
const WRITE_ATTEMPTS: usize = 4;

/// The sum of a pass's problems. The last variant that applies wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Clean,
    Waiting,
    Transient,
    Invalid,
    Unrecoverable,
}

impl Verdict {
    fn of(problem: &Problem) -> Self {
        match problem {
            Problem::Wait(..) | Problem::Stale => Self::Waiting,
            Problem::Cloud(_) | Problem::Transient(_) | Problem::Failed(_) => Self::Transient,
            Problem::Invalid(_) => Self::Invalid,
            Problem::Unrecoverable(_) => Self::Unrecoverable,
        }
    }

    fn is_terminal(self) -> bool {
        self >= Self::Invalid
    }

    fn reason(self) -> &'static str {
        match self {
            Self::Clean => SUCCESS,
            Self::Waiting => "Progressing",
            Self::Transient => "TransientError",
            Self::Invalid => "InvalidConfiguration",
            Self::Unrecoverable => "UnrecoverableError",
        }
    }

    /// The `result` label of the metrics.
    fn label(self) -> &'static str {
        match self {
            Self::Clean => "success",
            Self::Waiting => "waiting",
            Self::Transient => "transient_error",
            Self::Invalid | Self::Unrecoverable => "terminal_error",
        }
    }
}

impl Pass<'_> {
    /// Returns the pass's result as metrics name it, and the time of the next pass.
    pub(super) async fn finish(mut self, ending: Result<Ending>) -> (&'static str, Next) {
        let period = match ending {
            Ok(Ending::Skip(next)) => return ("skipped", next),
            Ok(Ending::Released) => return (Verdict::Clean.label(), Next::WhenWoken),
            Ok(Ending::Report(period)) => period,
            Err(error) => {
                self.problems.push(error);
                Duration::ZERO
            }
        };
        let stale = |error: &Error| matches!(error.0, Problem::Stale);
        if self.problems.iter().any(stale) {
            return ("stale", self.memory.pace.again());
        }

        let before = self.stored.conditions.clone();
        match self.report().await {
            Ok(verdict) => {
                self.announce(&before, verdict);
                (verdict.label(), self.next(verdict, period))
            }
            Err(error) if stale(&error) => ("stale", self.memory.pace.again()),
            Err(error) => {
                tracing::warn!(%error, "cannot write the status; will retry");
                let next = self.memory.pace.after_failure(self.retry_after());
                (Verdict::Transient.label(), next)
            }
        }
    }

    /// Writes the status, unless anything at all about the object has changed.
    pub(super) async fn store_if_current(&mut self) -> Result<()> {
        Ok(self.write_status().await?)
    }

    /// Writes the status, unless someone else has written it meanwhile.
    pub(super) async fn store(&mut self) -> Result<()> {
        for _ in 0..WRITE_ATTEMPTS {
            match self.write_status().await {
                Err(ClusterError::Conflict) => {
                    let latest = self.engine.cache().record(self.key);
                    let latest = latest.filter(|latest| latest.has_status_of(&self.record));
                    self.record = latest.ok_or(Problem::Stale)?;
                }
                // The ID and the conditions matter more than a value that the CRD refuses.
                Err(error @ ClusterError::Rejected(_)) if self.status.resource.is_some() => {
                    self.status.resource = None;
                    self.status.unavailable = None;
                    self.problems.push(error.into());
                    self.conclude();
                }
                written => return Ok(written?),
            }
        }
        Err(Problem::Stale.into())
    }

    pub(super) fn publish(&self, severity: Severity, reason: &'static str, note: String) {
        match severity {
            Severity::Normal => tracing::info!(reason, "{note}"),
            Severity::Warning => tracing::warn!(reason, "{note}"),
        }
        let event = Event {
            severity,
            reason,
            note,
        };
        self.engine.cluster.publish(self.key, &self.record, event);
    }

    async fn report(&mut self) -> Result<Verdict> {
        self.conclude();
        self.store().await?;
        Ok(self.verdict())
    }

    async fn write_status(&mut self) -> Result<(), ClusterError> {
        if self.status == self.stored && self.notes.fields == self.stored_notes.fields {
            return Ok(());
        }
        let mut status = json!(self.status);
        if let Some(fields) = status.as_object_mut() {
            fields.extend(self.notes.fields.clone());
            if self.controller.envelope == Envelope::NoId {
                fields.remove("id");
            }
        }
        let write = Write::Status(&status);
        self.record = self.engine.write(self.key, &self.record, &write).await?;
        // An apply cannot remove what another controller or a restored backup wrote.
        let kept_id = |status: ObjectStatus<Value>| status.id.is_some();
        let forgetting = self.status.id.is_none() && self.stored.id.is_some();
        if forgetting && self.record.status().is_ok_and(kept_id) {
            let write = Write::ForgetResource;
            self.record = self.engine.write(self.key, &self.record, &write).await?;
        }
        self.stored = self.status.clone();
        self.stored_notes = self.notes.clone();
        if self.stored.id.is_some() {
            self.create_turn = None;
        }
        Ok(())
    }

    fn verdict(&self) -> Verdict {
        let verdicts = self.problems.iter().map(|error| self.verdict_on(error));
        verdicts.max().unwrap_or(Verdict::Clean)
    }

    fn verdict_on(&self, error: &Error) -> Verdict {
        let verdict = Verdict::of(&error.0);
        // Stopping would leave a deletion hanging, or a resource that no object knows of.
        if self.record.is_terminating() || self.status.pending_create.is_some() {
            return verdict.min(Verdict::Transient);
        }
        verdict
    }

    /// Sets the conditions and `lastSyncTime` from the problems met.
    fn conclude(&mut self) {
        let (verdict, cloud) = (self.verdict(), self.cloud());
        let message = match verdict {
            Verdict::Clean => format!("{cloud} resource is up to date"),
            _ => self.message(verdict),
        };
        let progressing = match verdict {
            Verdict::Waiting | Verdict::Transient => ConditionStatus::True,
            _ => ConditionStatus::False,
        };
        let unread = self.available.is_none() && self.status.id.is_some() && !verdict.is_terminal();
        let available = if self.available == Some(true) {
            let message = format!("{cloud} resource is available");
            (ConditionStatus::True, SUCCESS, message)
        } else if unread {
            (ConditionStatus::Unknown, verdict.reason(), message.clone())
        } else {
            (ConditionStatus::False, verdict.reason(), message.clone())
        };
        let progressing = (progressing, verdict.reason(), message);
        self.status.conditions = vec![
            self.condition(Condition::AVAILABLE, available),
            self.condition(Condition::PROGRESSING, progressing),
        ];
        for type_ in self.controller.conditions {
            if let Some((status, reason, message)) = self.notes.conditions.get(*type_) {
                let condition = self.condition(type_, (*status, reason, message.clone()));
                self.status.conditions.push(condition);
            }
        }
        self.status.last_sync_time = match verdict {
            Verdict::Clean => Some(self.engine.cluster.now()),
            _ => self.stored.last_sync_time,
        };
    }

    /// The texts of the problems that decided `verdict`, each line once.
    fn message(&self, verdict: Verdict) -> String {
        let problems = self.problems.iter();
        let deciding = problems.filter(|error| self.verdict_on(error) == verdict);
        let texts: Vec<_> = deciding.map(Error::to_string).collect();
        let mut seen = HashSet::new();
        let lines = texts.iter().flat_map(|text| text.lines());
        let mut message = Vec::from_iter(lines.filter(|line| seen.insert(*line))).join("\n");
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        message
    }

    fn condition(
        &self,
        type_: &str,
        (status, reason, message): (ConditionStatus, &str, String),
    ) -> Condition {
        let unchanged = self.stored.condition(type_).filter(|before| {
            before.status == status && before.reason == reason && before.message == message
        });
        Condition {
            type_: type_.to_owned(),
            status,
            reason: reason.to_owned(),
            message,
            observed_generation: self.generation,
            last_transition_time: match unchanged {
                Some(before) => before.last_transition_time,
                None => self.engine.cluster.now(),
            },
        }
    }

    /// Publishes the transitions from the conditions `before`.
    fn announce(&self, before: &[Condition], verdict: Verdict) {
        let had = |type_: &str, reason: &str| {
            let mut conditions = before.iter();
            conditions.any(|condition| condition.type_ == type_ && condition.reason == reason)
        };
        if self.available == Some(true) && !had(Condition::AVAILABLE, SUCCESS) {
            let id = self.status.id.as_deref().unwrap_or_default();
            let note = format!("{} resource {id} is available", self.cloud());
            self.publish(Severity::Normal, "Available", note);
        }
        if verdict >= Verdict::Transient {
            let (reason, message) = (verdict.reason(), self.message(verdict));
            if had(Condition::PROGRESSING, reason) {
                tracing::info!(reason, "still failing: {message}");
            } else {
                self.publish(Severity::Warning, reason, message);
            }
        }
    }

    fn next(&mut self, verdict: Verdict, resync_period: Duration) -> Next {
        if verdict == Verdict::Clean || verdict.is_terminal() {
            self.memory.pace = Pace::default();
        }
        let poll = |error: &Error| match error.0 {
            Problem::Wait(_, poll) => Some(poll),
            Problem::Failed(_) => Some(Poll::Soon),
            _ => None,
        };
        if verdict == Verdict::Clean {
            pace::resync(resync_period, Duration::ZERO)
        } else if verdict.is_terminal() {
            Next::WhenWoken
        } else if self.problems.iter().all(|error| poll(error).is_some()) {
            let polls = self.problems.iter().filter_map(poll);
            let slowest = self.controller.polling.ready;
            self.memory.pace.after_waits(polls, slowest)
        } else {
            let retry_after = self.retry_after();
            self.memory.pace.after_failure(retry_after)
        }
    }

    fn retry_after(&self) -> Option<Duration> {
        let asked = |error: &Error| error.cloud()?.retry_after();
        self.problems.iter().filter_map(asked).max()
    }
}
