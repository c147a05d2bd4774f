//! Ends a pass: its conditions, its status write, its events, and the time of the next one.

use std::collections::HashSet;
use std::time::Duration;

use super::ledger::Ledger;
use super::status::Status;
use super::{Ending, Findings, Memory, Next, Pace, Pass, health, pace, restore, traces};
use crate::cluster::{ClusterError, Severity};
use crate::engine::Mode;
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
    Drifted,
    Waiting,
    Transient,
    Invalid,
    Unrecoverable,
    Paused,
}

impl Verdict {
    fn of(problem: &Problem) -> Self {
        match problem {
            Problem::Wait(..) | Problem::Stale => Self::Waiting,
            Problem::Cloud(_) | Problem::Transient(_) | Problem::Failed(_) => Self::Transient,
            Problem::Invalid(_) => Self::Invalid,
            Problem::Unrecoverable(_) => Self::Unrecoverable,
            Problem::Drifted(_) => Self::Drifted,
            Problem::Paused(_) => Self::Paused,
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
            Self::Drifted => health::DRIFTED,
            Self::Paused => health::PAUSED,
        }
    }

    /// The `result` label of the metrics.
    fn label(self) -> &'static str {
        match self {
            Self::Clean => "success",
            Self::Waiting => "waiting",
            Self::Transient => "transient_error",
            Self::Invalid | Self::Unrecoverable => "terminal_error",
            Self::Drifted => "drifted",
            Self::Paused => "paused",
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
    match ending {
        Ok(Ending::Skip(next)) => return ("skipped", next),
        Ok(Ending::Released) => return (Verdict::Clean.label(), Next::WhenWoken),
        Ok(Ending::Report) => {}
        Err(error) => findings.problems.push(error),
    }
    if verdict(&ledger, &findings.problems) != Verdict::Paused {
        traces::take_all(pass, &mut ledger.draft, &mut findings).await;
    }
    // First, so that an object which is Available can be backed up.
    if !findings.problems.iter().any(is_stale) {
        let kept = restore::keep_receipt(pass, &mut ledger).await;
        findings.problems.extend(kept.err());
    }
    let secrets = &pass.traces.watches.secrets;
    let hidden = |problem: Error| problem.reworded(|message| secrets.hide_in(message));
    findings.problems = findings.problems.into_iter().map(hidden).collect();
    memory.unstored_notes = pass.traces.notes.edits();
    if findings.problems.iter().any(is_stale) {
        return ("stale", pace.again());
    }

    let before = ledger.stored().core.conditions.clone();
    conclude(pass, &mut ledger, &findings);
    match store(pass, &mut ledger, &mut findings).await {
        Ok(()) => {
            memory.unstored_notes.clear();
            announce(pass, &before, &ledger, &findings);
            let verdict = verdict(&ledger, &findings.problems);
            let next = next(pass, verdict, &findings.problems, findings.resync, pace);
            memory.planned = (pass.mode == Mode::Plan).then_some(findings);
            (verdict.label(), next)
        }
        Err(error) if is_stale(&error) => ("stale", pace.again()),
        Err(error) => {
            tracing::warn!(%error, "cannot write the status; will retry");
            let next = pace.after_failure(retry_after(&findings.problems));
            (Verdict::Transient.label(), next)
        }
    }
}

/// Gives an object at rest what a pass would have written beside its conditions, if this manager is
/// newer than the last or has other flags.
pub(super) async fn complete(pass: Pass<'_>, ledger: &mut Ledger<'_>) -> Result<()> {
    let stored = ledger.stored();
    let mut conditions = stored.core.conditions.clone();
    health::add_kstatus(pass, stored, &mut conditions);
    let is_changed = conditions != stored.core.conditions;
    // Under an older CRD, an object that an older manager has settled stays as it is.
    let is_new = ledger.crd_has_records(pass).await?;
    if is_new {
        restore::keep_receipt(pass, ledger).await?;
    }
    if is_changed || (is_new && ledger.stored().added.generation != pass.generation()) {
        ledger.draft.core.conditions = conditions;
        ledger.draft.added.generation = pass.generation();
        ledger.store_if_current(pass).await?;
    }
    Ok(())
}

fn is_stale(error: &Error) -> bool {
    matches!(error.0, Problem::Stale)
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
    let must_go_on = ledger.is_terminating() || ledger.draft.core.pending_create.is_some();
    if must_go_on && verdict != Verdict::Paused {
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
    let last_seen = stored.core.condition(Condition::AVAILABLE);
    let available = if verdict == Verdict::Paused && findings.available.is_none() {
        match last_seen {
            Some(it) => (it.status, it.reason.as_str(), it.message.clone()),
            None => (ConditionStatus::Unknown, verdict.reason(), message.clone()),
        }
    } else if findings.available == Some(true) {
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
    let drifted = health::drifted(pass, stored, findings).filter(|_| verdict != Verdict::Paused);
    let mut conditions = own.chain(usual).chain(drifted).collect();
    health::add_kstatus(pass, stored, &mut conditions);
    ledger.draft.core.last_sync_time = match verdict {
        Verdict::Clean => Some(pass.now()),
        _ => stored.core.last_sync_time,
    };
    ledger.draft.core.conditions = conditions;
    ledger.draft.added.generation = pass.generation();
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

/// A condition at the generation of this pass.
pub(super) fn condition(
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
    // To be available from the first is no transition, and is not worth a write.
    if findings.available == Some(true) && !before.is_empty() && !had(Condition::AVAILABLE, SUCCESS)
    {
        let id = ledger.draft.core.id.as_deref().unwrap_or_default();
        let note = format!("{} resource {id} is available", pass.cloud());
        pass.publish(Severity::Normal, "Available", note);
    }
    let verdict = verdict(ledger, &findings.problems);
    if verdict == Verdict::Paused {
        if !had(Condition::PROGRESSING, health::PAUSED) {
            let message = message(ledger, &findings.problems, verdict);
            pass.publish(Severity::Normal, health::PAUSED, message);
        }
    } else if verdict >= Verdict::Transient || verdict == Verdict::Drifted {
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
    if verdict <= Verdict::Drifted || verdict.is_terminal() {
        *pace = Pace::default();
    }
    let poll = |error: &Error| match error.0 {
        Problem::Wait(_, poll) => Some(poll),
        Problem::Failed(_) => Some(Poll::Soon),
        Problem::Drifted(_) => Some(Poll::Watch),
        _ => None,
    };
    if verdict <= Verdict::Drifted {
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
