//! One pass over one object.
//!
//! A pass works on a cached copy and may be cut short anywhere. What keeps that safe is that every
//! status write, and the removal of the finalizer, is refused unless the copy is current.
//!
//! Its steps are functions, and their parameters say what they can change:
//!
//! | Parameter | The step may |
//! |---|---|
//! | [`Pass`], [`Desired`] | Read the object, its spec and the engine, and publish events |
//! | `&Context` | Call the cloud. With `&mut` it also resolves references |
//! | `&mut Status` | Change the status that will be written |
//! | `&mut Ledger` | Do that, and write to the object now |
//! | `&mut Findings` | Report a problem and go on. An `Err` ends the pass |
//! | `&mut` [`Memory`], or a field of it | Leave something for the next pass |

mod adopt;
mod connect;
mod crd;
mod create;
mod delete;
mod desired;
mod foresight;
mod gate;
mod health;
mod import;
mod job;
mod ledger;
mod live;
mod obstacles;
mod output;
mod owners;
mod pace;
mod parting;
mod publish;
mod readiness;
mod recover;
mod references;
mod remote;
mod replace;
mod report;
mod restore;
mod rings;
mod rivals;
mod scope;
mod secrets;
mod share;
mod singleton;
mod sources;
mod status;
mod steering;
mod takeover;
mod traces;
mod twins;
mod update;

use std::pin::pin;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;
use tokio::time::Instant;

use self::connect::CloudTurn;
use self::desired::Desired;
pub(crate) use self::foresight::{Foresight, MADE_UP_ID};
use self::ledger::Ledger;
pub(crate) use self::pace::{Next, Pace};
use self::publish::Published;
use self::readiness::Observed;
use self::recover::LastCreate;
use self::status::Status;
pub(crate) use self::steering::{MODE_ANNOTATION, Wish};
use self::traces::Traces;
use crate::actuator::Availability;
use crate::adapter::Controller;
use crate::cluster::{Event, Key, Record, Severity};
use crate::engine::{Engine, Mode};
use crate::error::{Error, Problem, Result};
use crate::field::Repeats;
use crate::hooks::Claim;
use crate::metrics::Metrics;
use crate::notes::Edit;
use crate::object::{ObjectStatus, Untyped};
use crate::panics;

/// The `--controller-name` that serves objects with no annotation.
pub(crate) const DEFAULT_CONTROLLER: &str = "default";

/// What one pass leaves for the next. Losing it costs time, and never correctness.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    pub pace: Pace,
    uid: Option<String>,
    generation: Option<i64>,
    create: LastCreate,
    delete_accepted: Option<Instant>,
    repeats: Repeats,
    published: Option<Published>,
    /// What hooks have noted, if the status could not be written.
    unstored_notes: Vec<Edit>,
    /// What the last pass found, if it was for a plan.
    pub planned: Option<Findings>,
}

/// What a pass is about. Only the traces change while the pass runs.
#[derive(Clone, Copy)]
struct Pass<'a> {
    engine: &'a Engine,
    controller: &'a Controller,
    key: &'a Key,
    /// The object as the pass found it.
    object: &'a Record,
    traces: &'a Traces,
    mode: Mode,
}

/// What a pass has found out, from which its conditions are made.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// Whether the resource is usable, if it was read in this pass.
    available: Option<bool>,
    pub problems: Vec<Error>,
    /// When to come back if there is nothing to wait for. Zero is never.
    resync: Duration,
    /// What it would have sent, if it only reads.
    pub foresight: Option<Foresight>,
}

/// How a pass ends, if nothing cuts it short.
enum Ending {
    /// Write the status.
    Report,
    /// There was nothing to do.
    Skip(Next),
    /// Our finalizer is off.
    Released,
}

pub(crate) async fn reconcile(
    engine: &Engine,
    controller: &Controller,
    key: &Key,
    memory: &mut Memory,
) -> Next {
    let Some(record) = engine.cache().record(key) else {
        return Next::WhenWoken;
    };
    let stored = match Status::read(controller, &record) {
        Ok(status) => status,
        Err(error) => {
            // It may hold the only note of a resource's ID, so it cannot just be replaced.
            tracing::error!(%error, "leaving the object alone: its status is unreadable");
            return memory.pace.after_failure(None);
        }
    };

    let name = &engine.settings.controller_name;
    let mode = steering::mode(engine.settings.mode, key, &record);
    // A plan is about whichever manager serves the object.
    let manager = (mode != Mode::Plan).then_some(name.as_str());
    if !is_ours(manager, controller, &record, &stored.core) {
        return Next::WhenWoken;
    }
    memory.follow(&record);

    let unstored = std::mem::take(&mut memory.unstored_notes);
    let traces = Traces::new(engine, controller, key, &stored, unstored);
    let pass = Pass {
        engine,
        controller,
        key,
        object: &record,
        traces: &traces,
        mode,
    };
    // Held until the status is written.
    let mut turn = None;
    let mut ledger = Ledger::new(record.clone(), stored, name);
    let mut findings = Findings::default();

    let started = Instant::now();
    let ending = {
        // Pinned here, since each `async fn` that took it by value would hold it twice.
        let acting = pin!(act(pass, &mut ledger, &mut findings, memory, &mut turn));
        panics::caught(Metrics::attribute(key.kind, acting)).await
    };
    let panicked = |why| Err(Error::transient(format!("the controller panicked: {why}")));
    let ending = ending.unwrap_or_else(panicked);
    let (result, next) = report::finish(pass, ending, ledger, findings, memory).await;
    let metrics = &engine.metrics;
    metrics.record_pass(key.kind, result, started.elapsed());
    tracing::debug!(result, ?next, "pass ended");
    next
}

async fn act<'a>(
    pass: Pass<'a>,
    ledger: &mut Ledger<'a>,
    findings: &mut Findings,
    memory: &mut Memory,
    turn: &mut Option<CloudTurn<'a>>,
) -> Result<Ending> {
    let mut desired = Desired::read(pass.controller, pass.object)?;
    sources::fill(pass, &mut desired, &ledger.draft);
    recover::recall(&mut ledger.draft, &memory.create);
    let is_released = !pass.object.has_finalizer(&pass.key.kind.finalizer());
    if pass.object.is_terminating() && is_released {
        return Ok(Ending::Skip(Next::WhenWoken));
    }
    ledger.mend_emptied_spec(pass, &desired).await?;
    restore::recall(pass, &desired, ledger).await?;
    ledger.recall_stated(pass, &desired);
    if let Err(paused) = steering::check(pass, &ledger.draft) {
        live::keep_finalizers(pass, &desired, ledger).await?;
        return Err(paused);
    }
    steering::take_request(pass, &mut ledger.draft, findings, memory).await?;
    if pass.object.is_terminating() {
        return delete::delete(pass, &desired, ledger, findings, memory, turn).await;
    }
    let ending = live::live(pass, &desired, ledger, findings, memory, turn).await;
    if !matches!(ending, Ok(Ending::Skip(_)) | Err(Error(Problem::Stale))) {
        let kept = publish::keep(pass, &desired, ledger, findings, &mut memory.published).await;
        findings.problems.extend(kept.err());
    }
    ending
}

fn is_ours(
    name: Option<&str>,
    controller: &Controller,
    record: &Record,
    status: &ObjectStatus<Value>,
) -> bool {
    if let Some(owner) = &status.controller {
        return name.is_none_or(|name| owner == name);
    }
    let asked = controller
        .kind
        .annotation_in(&record.metadata, "controller");
    if name.is_some_and(|name| asked.unwrap_or(DEFAULT_CONTROLLER) != name) {
        return false;
    }
    let Ok(desired) = Desired::read(controller, record) else {
        return true; // So that its status can say what is wrong.
    };
    let object = Untyped {
        metadata: record.metadata.clone(),
        spec: desired.envelope,
        options: desired.options,
        adopt: desired.adopt,
        publish: desired.publish,
        status: status.clone(),
    };
    controller.driver.claim(object) == Claim::Ours
}

impl<'a> Pass<'a> {
    /// The generation being reconciled.
    fn generation(self) -> Option<i64> {
        self.object.metadata.generation
    }

    /// What messages call the cloud.
    fn cloud(self) -> &'a str {
        self.engine.provider.name()
    }

    fn now(self) -> Timestamp {
        self.engine.cluster.now()
    }

    fn since(self, time: Timestamp) -> Duration {
        let elapsed = self.now().duration_since(time);
        elapsed.try_into().unwrap_or_default()
    }

    fn publish(self, severity: Severity, reason: &'static str, note: String) {
        let note = self.traces.watches.secrets.hide_in(&note);
        match severity {
            Severity::Normal => tracing::info!(reason, "{note}"),
            Severity::Warning => tracing::warn!(reason, "{note}"),
        }
        let event = Event {
            severity,
            reason,
            note,
        };
        self.engine.cluster.publish(self.key, self.object, event);
    }
}

impl Findings {
    /// Takes in a look at the resource, and returns its state.
    fn add(&mut self, observed: Observed) -> Availability {
        self.available = Some(observed.state == Availability::Ready);
        self.problems.extend(observed.problem);
        observed.state
    }
}

impl Memory {
    /// Forgets what no longer applies to the object that `record` shows.
    fn follow(&mut self, record: &Record) {
        if self.uid != record.metadata.uid {
            *self = Self {
                uid: record.metadata.uid.clone(),
                ..Self::default()
            };
        }
        if self.generation != record.metadata.generation {
            self.generation = record.metadata.generation;
            self.pace = Pace::default();
            self.repeats = Repeats::default();
        }
    }
}
