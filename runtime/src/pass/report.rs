//! Ends a pass: its conditions, its status write, its events, and the time of the next one.

use std::collections::HashSet;
use std::time::Duration;

use super::ledger::Ledger;
use super::status::Status;
use super::{Ending, Findings, Memory, Next, Pace, Pass, pace, traces};
use crate::cluster::{ClusterError, Severity};
use crate::error::{Error, Poll, Problem, Result};
use crate::notes::LONGEST_MESSAGE;
use crate::object::{Condition, ConditionStatus};

pub(super) const SUCCESS: &str = "Success";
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

/// Returns the pass's result as metrics name it, and the time of the next pass.
pub(super) async fn finish(
    pass: Pass<'_>,
    ending: Result<Ending>,
    mut ledger: Ledger<'_>,
    mut findings: Findings,
    memory: &mut Memory,
) -> (&'static str, Next) {
    let pace = &mut memory.pace;
    let period = match ending {
        Ok(Ending::Skip(next)) => return ("skipped", next),
        Ok(Ending::Released) => return (Verdict::Clean.label(), Next::WhenWoken),
        Ok(Ending::Report(period)) => period,
        Err(error) => {
            findings.problems.push(error);
            Duration::ZERO
        }
    };
    traces::take_all(pass, &mut ledger.draft, &mut findings).await;
    let secrets = &pass.traces.watches.secrets;
    let hidden = |problem: Error| problem.reworded(|message| secrets.hide_in(message));
    findings.problems = findings.problems.into_iter().map(hidden).collect();
    memory.unstored_notes = pass.traces.notes.edits();
    let stale = |error: &Error| matches!(error.0, Problem::Stale);
    if findings.problems.iter().any(stale) {
        return ("stale", pace.again());
    }

    let before = ledger.stored().core.conditions.clone();
    conclude(pass, &mut ledger, &findings);
    match store(pass, &mut ledger, &mut findings).await {
        Ok(()) => {
            memory.unstored_notes.clear();
            announce(pass, &before, &ledger, &findings);
            let verdict = verdict(&ledger, &findings.problems);
            let next = next(pass, verdict, &findings.problems, period, pace);
            (verdict.label(), next)
        }
        Err(error) if stale(&error) => ("stale", pace.again()),
        Err(error) => {
            tracing::warn!(%error, "cannot write the status; will retry");
            let next = pace.after_failure(retry_after(&findings.problems));
            (Verdict::Transient.label(), next)
        }
    }
}

/// Writes the status, unless someone else has written it meanwhile.
pub(super) async fn store(
    pass: Pass<'_>,
    ledger: &mut Ledger<'_>,
    findings: &mut Findings,
) -> Result<()> {
    for _ in 0..WRITE_ATTEMPTS {
        match ledger.store_if_current(pass).await {
            Err(ClusterError::Conflict) => ledger.catch_up(pass)?,
            // The ID and the conditions matter more than a value that the CRD refuses.
            Err(error @ ClusterError::Rejected(_)) if ledger.drop_doubtful() => {
                findings.problems.push(error.into());
                conclude(pass, ledger, findings);
            }
            written => return Ok(written?),
        }
    }
    Err(Problem::Stale.into())
}

fn verdict(ledger: &Ledger<'_>, problems: &[Error]) -> Verdict {
    let verdicts = problems.iter().map(|error| verdict_on(ledger, error));
    verdicts.max().unwrap_or(Verdict::Clean)
}

fn verdict_on(ledger: &Ledger<'_>, error: &Error) -> Verdict {
    let verdict = Verdict::of(&error.0);
    // Stopping would leave a deletion hanging, or a resource that no object knows of.
    if ledger.is_terminating() || ledger.draft.core.pending_create.is_some() {
        return verdict.min(Verdict::Transient);
    }
    verdict
}

/// Sets the draft's conditions and `lastSyncTime` from the problems met.
fn conclude(pass: Pass<'_>, ledger: &mut Ledger<'_>, findings: &Findings) {
    let (verdict, cloud) = (verdict(ledger, &findings.problems), pass.cloud());
    let (draft, stored) = (&ledger.draft, ledger.stored());
    let message = match verdict {
        Verdict::Clean => format!("{cloud} resource is up to date"),
        _ => message(ledger, &findings.problems, verdict),
    };
    let progressing = match verdict {
        Verdict::Waiting | Verdict::Transient => ConditionStatus::True,
        _ => ConditionStatus::False,
    };
    let unread = findings.available.is_none() && draft.core.id.is_some() && !verdict.is_terminal();
    let available = if findings.available == Some(true) {
        let message = format!("{cloud} resource is available");
        (ConditionStatus::True, SUCCESS, message)
    } else if unread {
        (ConditionStatus::Unknown, verdict.reason(), message.clone())
    } else {
        (ConditionStatus::False, verdict.reason(), message.clone())
    };
    let progressing = (progressing, verdict.reason(), message);
    // A kind's own conditions come first, as in ORC.
    let own = pass.controller.conditions.iter().filter_map(|type_| {
        let (status, reason, message) = draft.notes.conditions.get(*type_)?;
        Some(condition(
            pass,
            stored,
            type_,
            (*status, reason, message.clone()),
        ))
    });
    let usual = [
        condition(pass, stored, Condition::AVAILABLE, available),
        condition(pass, stored, Condition::PROGRESSING, progressing),
    ];
    let conditions = own.chain(usual).collect();
    ledger.draft.core.last_sync_time = match verdict {
        Verdict::Clean => Some(pass.now()),
        _ => stored.core.last_sync_time,
    };
    ledger.draft.core.conditions = conditions;
}

/// The texts of the problems that decided `verdict`, each line once.
fn message(ledger: &Ledger<'_>, problems: &[Error], verdict: Verdict) -> String {
    let problems = problems.iter();
    let deciding = problems.filter(|error| verdict_on(ledger, error) == verdict);
    let texts: Vec<_> = deciding.map(Error::to_string).collect();
    let mut seen = HashSet::new();
    let lines = texts.iter().flat_map(|text| text.lines());
    let mut message = Vec::from_iter(lines.filter(|line| seen.insert(*line))).join("\n");
    message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
    message
}

fn condition(
    pass: Pass<'_>,
    stored: &Status,
    type_: &str,
    (status, reason, message): (ConditionStatus, &str, String),
) -> Condition {
    let unchanged = stored.core.condition(type_).filter(|before| {
        before.status == status && before.reason == reason && before.message == message
    });
    Condition {
        type_: type_.to_owned(),
        status,
        reason: reason.to_owned(),
        message,
        observed_generation: pass.generation(),
        last_transition_time: match unchanged {
            Some(before) => before.last_transition_time,
            None => pass.now(),
        },
    }
}

/// Publishes the transitions from the conditions `before`.
fn announce(pass: Pass<'_>, before: &[Condition], ledger: &Ledger<'_>, findings: &Findings) {
    let had = |type_: &str, reason: &str| {
        let mut conditions = before.iter();
        conditions.any(|condition| condition.type_ == type_ && condition.reason == reason)
    };
    if findings.available == Some(true) && !had(Condition::AVAILABLE, SUCCESS) {
        let id = ledger.draft.core.id.as_deref().unwrap_or_default();
        let note = format!("{} resource {id} is available", pass.cloud());
        pass.publish(Severity::Normal, "Available", note);
    }
    let verdict = verdict(ledger, &findings.problems);
    if verdict >= Verdict::Transient {
        let reason = verdict.reason();
        let message = message(ledger, &findings.problems, verdict);
        if had(Condition::PROGRESSING, reason) {
            tracing::info!(reason, "still failing: {message}");
        } else {
            pass.publish(Severity::Warning, reason, message);
        }
    }
}

fn next(
    pass: Pass<'_>,
    verdict: Verdict,
    problems: &[Error],
    resync_period: Duration,
    pace: &mut Pace,
) -> Next {
    if verdict == Verdict::Clean || verdict.is_terminal() {
        *pace = Pace::default();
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
    } else if problems.iter().all(|error| poll(error).is_some()) {
        let polls = problems.iter().filter_map(poll);
        pace.after_waits(polls, pass.controller.polling.ready)
    } else {
        pace.after_failure(retry_after(problems))
    }
}

fn retry_after(problems: &[Error]) -> Option<Duration> {
    let asked = |error: &Error| error.cloud()?.retry_after();
    problems.iter().filter_map(asked).max()
}
