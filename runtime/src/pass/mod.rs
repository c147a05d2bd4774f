//! One pass over one object.
//!
//! A pass works on a cached copy and may be cut short anywhere. What keeps that safe is that every
//! status write, and the removal of the finalizer, is refused unless the copy is current.

mod adopt;
mod create;
mod delete;
mod live;
mod output;
mod pace;
mod references;
mod remote;
mod report;
mod update;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

pub(crate) use self::pace::{Next, Pace};
use crate::adapter::Controller;
use crate::cluster::{Key, Record};
use crate::engine::{CreateKey, Engine, Turn};
use crate::error::{Error, Result};
use crate::hooks::Claim;
use crate::kind::{Envelope, KindName};
use crate::metrics::Metrics;
use crate::notes::Noted;
use crate::object::{Condition, ManagementPolicy, ObjectSpec, ObjectStatus, Untyped};

/// The `--controller-name` that serves objects with no annotation.
pub(crate) const DEFAULT_CONTROLLER: &str = "default";

/// What one pass leaves for the next. Losing it costs time, and never correctness.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    pub pace: Pace,
    uid: Option<String>,
    generation: Option<i64>,
    create: create::LastCreate,
    delete_accepted: Option<Instant>,
}

struct Pass<'a> {
    engine: &'a Engine,
    controller: &'a Controller,
    key: &'a Key,
    memory: &'a mut Memory,
    /// The generation being reconciled. `record` may move on to a later one.
    generation: Option<i64>,
    record: Arc<Record>,
    /// The status that `record` has.
    stored: ObjectStatus<Value>,
    /// The status that it should have.
    status: ObjectStatus<Value>,
    /// What the kind's own code has in that status, and what it should have.
    stored_notes: Noted,
    notes: Noted,
    /// Whether the resource is usable, if it was read in this pass.
    available: Option<bool>,
    problems: Vec<Error>,
    cloud_turn: Option<Turn<'a, (KindName, String)>>,
    create_turn: Option<Turn<'a, CreateKey>>,
}

/// An object's spec, both as JSON for the actuator and with its envelope read.
struct Desired {
    json: Value,
    envelope: ObjectSpec<Value, Value>,
}

/// How a pass ends, if nothing cuts it short.
enum Ending {
    /// Write the status, and if all is well come back after this resync period.
    Report(Duration),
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
    let mut stored: ObjectStatus<Value> = match record.status() {
        Ok(status) => status,
        Err(error) => {
            // It may hold the only note of a resource's ID, so it cannot just be replaced.
            tracing::error!(%error, "leaving the object alone: its status is unreadable");
            return memory.pace.after_failure(None);
        }
    };
    let ours = [Condition::AVAILABLE, Condition::PROGRESSING];
    let is_ours_to_write =
        |type_: &str| ours.contains(&type_) || controller.conditions.contains(&type_);
    stored
        .conditions
        .retain(|condition| is_ours_to_write(&condition.type_));
    if controller.envelope == Envelope::NoId {
        stored.id = stored
            .resource
            .as_ref()
            .and_then(|it| controller.driver.id_in_status(it));
    }

    let name = &engine.settings.controller_name;
    if !is_ours(name, controller, &record, &stored) {
        return Next::WhenWoken;
    }
    memory.follow(&record);

    let notes = notes_of(controller, &record, &stored);
    let mut pass = Pass {
        engine,
        controller,
        key,
        memory,
        generation: record.metadata.generation,
        record,
        status: ObjectStatus {
            controller: Some(name.clone()),
            ..stored.clone()
        },
        stored,
        stored_notes: notes.clone(),
        notes,
        available: None,
        problems: Vec::new(),
        cloud_turn: None,
        create_turn: None,
    };

    let started = Instant::now();
    let ending = Metrics::attribute(key.kind, pass.act()).await;
    let (result, next) = pass.finish(ending).await;
    let metrics = &engine.metrics;
    metrics.record_pass(key.kind, result, started.elapsed());
    tracing::debug!(result, ?next, "pass ended");
    next
}

fn notes_of(controller: &Controller, record: &Record, status: &ObjectStatus<Value>) -> Noted {
    let mut notes = Noted::default();
    if !controller.notes.is_empty() {
        notes.fields = record.status().unwrap_or_default();
        notes
            .fields
            .retain(|name, _| controller.notes.contains(&name.as_str()));
    }
    for Condition {
        type_,
        status,
        reason,
        message,
        ..
    } in status.conditions.iter().cloned()
    {
        if controller.conditions.contains(&type_.as_str()) {
            notes.conditions.insert(type_, (status, reason, message));
        }
    }
    notes
}

fn is_ours(
    name: &str,
    controller: &Controller,
    record: &Record,
    status: &ObjectStatus<Value>,
) -> bool {
    if let Some(owner) = &status.controller {
        return owner == name;
    }
    let kind = controller.kind;
    let annotations = record.metadata.annotations.as_ref();
    let asked = annotations.and_then(|all| all.get(&format!("{}/controller", kind.group)));
    if asked.map_or(DEFAULT_CONTROLLER, String::as_str) != name {
        return false;
    }
    let Ok(spec) = controller.spec(record).and_then(serde_json::from_value) else {
        return true; // So that its status can say what is wrong.
    };
    let object = Untyped {
        metadata: record.metadata.clone(),
        spec,
        status: status.clone(),
    };
    controller.driver.claim(object) == Claim::Ours
}

impl Pass<'_> {
    async fn act(&mut self) -> Result<Ending> {
        let desired = Desired::read(self.controller, &self.record)
            .map_err(|error| Error::terminal(format!("invalid spec: {error}")))?;
        self.recall_create();
        if self.record.is_terminating() {
            self.delete(&desired).await
        } else {
            self.live(&desired).await
        }
    }

    /// What messages call the cloud.
    fn cloud(&self) -> &str {
        self.engine.provider.name()
    }

    fn since(&self, time: Timestamp) -> Duration {
        let elapsed = self.engine.cluster.now().duration_since(time);
        elapsed.try_into().unwrap_or_default()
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
        }
    }
}

impl Desired {
    fn read(controller: &Controller, record: &Record) -> serde_json::Result<Self> {
        let json = controller.spec(record)?;
        let envelope = ObjectSpec::deserialize(&json)?;
        Ok(Self { json, envelope })
    }

    fn is_managed(&self) -> bool {
        self.envelope.management_policy == ManagementPolicy::Managed
    }

    fn resource(&self) -> Result<&Value> {
        let missing = || Error::terminal("resource must be specified when policy is managed");
        self.envelope.resource.as_ref().ok_or_else(missing)
    }
}
