//! The part of an object's status that is ours to write, and the changes that steps make to it.

use serde_json::{Value, json};

use super::{Desired, Pass};
use crate::adapter::Controller;
use crate::additions::StatusAdditions;
use crate::cluster::Record;
use crate::context::Context;
use crate::dependency::Dependency;
use crate::error::{Error, Result};
use crate::kind::Envelope;
use crate::notes::Noted;
use crate::object::{Condition, ObjectStatus, PendingCreate};

/// A status in memory. Changing it writes nothing: that is up to the ledger.
#[derive(Clone)]
pub(super) struct Status {
    /// What every kind has.
    pub core: ObjectStatus<Value>,
    /// What only a newer CRD has.
    pub added: StatusAdditions,
    /// What the kind's own code keeps.
    pub notes: Noted,
}

impl Status {
    pub fn read(controller: &Controller, record: &Record) -> serde_json::Result<Self> {
        let mut core: ObjectStatus<Value> = record.status()?;
        let ours = [Condition::AVAILABLE, Condition::PROGRESSING];
        let is_ours_to_write =
            |type_: &str| ours.contains(&type_) || controller.conditions.contains(&type_);
        core.conditions
            .retain(|condition| is_ours_to_write(&condition.type_));
        if controller.envelope == Envelope::NoId {
            let resource = core.resource.as_ref();
            core.id = resource.and_then(|it| controller.driver.id_in_status(it));
        }
        let notes = notes_of(controller, record, &core);
        // A job is of no account without the create that started it.
        let added = match core.pending_create {
            Some(_) => record.status()?,
            None => StatusAdditions::default(),
        };
        Ok(Self { core, added, notes })
    }

    /// The status as it is written.
    pub fn to_json(&self, envelope: Envelope) -> Value {
        let mut status = json!(self.core);
        if let Some(fields) = status.as_object_mut() {
            fields.extend(self.notes.fields.clone());
            if let Value::Object(added) = json!(self.added) {
                fields.extend(added);
            }
            if envelope == Envelope::NoId {
                fields.remove("id");
            }
        }
        status
    }

    /// Whether both are written alike. A noted condition counts once it is among `core`'s.
    pub fn is_written_as(&self, other: &Self) -> bool {
        self.core == other.core
            && self.added == other.added
            && self.notes.fields == other.notes.fields
    }

    /// Notes a create that is about to be sent, and where to.
    pub fn open_create(&mut self, cx: &Context, pending: PendingCreate) {
        self.core.pending_create = Some(pending);
        self.set_place(cx);
    }

    /// Forgets a create that has made nothing.
    pub fn drop_create(&mut self) {
        self.close_create();
        self.clear_place();
    }

    /// Makes the resource `id` the object's own.
    pub fn bind(&mut self, cx: &Context, id: String) {
        tracing::info!(id, "found or created the resource");
        self.core.id = Some(id);
        self.close_create();
        self.set_place(cx);
    }

    /// Ends the pending create, whatever became of it.
    pub fn close_create(&mut self) {
        self.core.pending_create = None;
        self.added.job = None;
    }

    /// Forgets which resource is the object's own, and returns its ID.
    pub fn unbind(&mut self) -> Option<String> {
        self.clear_place();
        self.notes = Noted::default();
        self.core.id.take()
    }

    /// Forgets what was read of the resource.
    pub fn clear_observed(&mut self) {
        self.core.resource = None;
        self.core.unavailable = None;
    }

    /// Another manager, such as Go ORC, stores a resource's ID without those of its parents.
    pub fn recall_parents(&mut self, fixed_ids: &[(Dependency, String)]) {
        for (dependency, id) in fixed_ids {
            if let Some(parameter) = dependency.parent {
                let parent = self.core.parent_ids.entry(parameter.to_owned());
                parent.or_insert_with(|| id.clone());
            }
        }
    }

    /// Records that the cloud has the values of the Secrets that the spec names.
    pub fn note_applied(&mut self, dependencies: &[Dependency], desired: &Desired) {
        for dependency in dependencies {
            if let (Some(field), [name]) =
                (dependency.applied, &dependency.names(&desired.json)[..])
            {
                self.core.resource.get_or_insert_default()[field] = (*name).into();
            }
        }
    }

    /// Replaces `status.resource`, apart from what [`Self::note_applied`] keeps there.
    pub fn show(&mut self, dependencies: &[Dependency], mut resource: Value) {
        let before = self.core.resource.take().unwrap_or_default();
        for field in dependencies.iter().filter_map(|it| it.applied) {
            if before[field].is_string() {
                resource[field] = before[field].clone();
            }
        }
        self.core.resource = Some(resource);
    }

    fn set_place(&mut self, cx: &Context) {
        self.core.parent_ids = cx.parents.clone();
        self.core.scope = Some(cx.session.scope());
    }

    fn clear_place(&mut self) {
        self.core.parent_ids.clear();
        self.core.scope = None;
    }
}

/// Fails unless the installed CRD has `field`, a string of [`StatusAdditions`] that `feature` needs.
pub(super) async fn require(pass: Pass<'_>, field: &str, feature: &str) -> Result<()> {
    let probe = json!({ field: "probe" });
    let kept = pass.engine.cluster.try_status(pass.key, &probe).await?;
    if kept
        .status()
        .is_ok_and(|kept: Value| kept[field] == probe[field])
    {
        return Ok(());
    }
    Err(Error::transient(format!(
        "{feature} needs status.{field}, which the installed CRD {} lacks. Apply the CRD that was \
         generated with this manager",
        pass.key.kind.crd()
    )))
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
