//! The part of an object's status that is ours to write, and the changes that steps make to it.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Desired, health, scope};
use crate::adapter::Controller;
use crate::additions::StatusAdditions;
use crate::cluster::Record;
use crate::context::Context;
use crate::dependency::Dependency;
use crate::field::Tracker;
use crate::kind::Envelope;
use crate::notes::Noted;
use crate::object::{Condition, ObjectStatus, PendingCreate};
use crate::renamed::Renamed;
use crate::stated::Stated;
use crate::watching::Seen;

/// A status in memory. Changing it writes nothing: that is up to the ledger.
#[derive(Clone)]
pub(super) struct Status {
    /// What every kind has.
    pub core: ObjectStatus<Value>,
    /// What only a newer CRD has.
    pub added: StatusAdditions,
    /// What the kind's own code keeps.
    pub notes: Noted,
    /// What its hooks have read. It is written inside `added.stated`.
    pub watched: Seen,
}

impl Status {
    pub fn read(controller: &Controller, record: &Record) -> serde_json::Result<Self> {
        let record = &*controller.with_current_status(record);
        let mut core: ObjectStatus<Value> = record.status()?;
        let ours = [Condition::AVAILABLE, Condition::PROGRESSING];
        let is_ours_to_write = |type_: &str| {
            ours.contains(&type_)
                || health::has_type(type_)
                || controller.conditions.contains(&type_)
        };
        core.conditions
            .retain(|condition| is_ours_to_write(&condition.type_));
        if controller.envelope == Envelope::NoId {
            let resource = core.resource.as_ref();
            core.id = resource.and_then(|it| controller.driver.id_in_status(it));
        }
        let notes = notes_of(controller, record, &core);
        let mut added: StatusAdditions = record.status()?;
        // A job is of no account without the create that started it.
        added.job.take_if(|_| core.pending_create.is_none());
        let watched = added.stated.as_mut().map(|it| mem::take(&mut it.watched));
        added.stated.take_if(|it| *it == Stated::default());
        Ok(Self {
            core,
            added,
            notes,
            watched: watched.unwrap_or_default(),
        })
    }

    /// The status as it is written.
    pub fn to_json(&self, controller: &Controller) -> Value {
        let mut status = json!(self.core);
        if let Some(fields) = status.as_object_mut() {
            fields.extend(self.notes.fields.clone());
            if let Value::Object(added) = json!(self.added) {
                fields.extend(added);
            }
            if !self.watched.is_empty() {
                fields.entry("stated").or_insert(Value::Null)["watched"] = json!(self.watched);
            }
            if controller.envelope == Envelope::NoId {
                fields.remove("id");
            }
        }
        Renamed::repeat_in_status(controller.renamed, &mut status);
        status
    }

    /// Whether both are written alike. A noted condition counts once it is among `core`'s.
    pub fn is_written_as(&self, other: &Self) -> bool {
        self.core == other.core
            && self.added == other.added
            && self.notes.fields == other.notes.fields
            && self.watched == other.watched
    }

    /// Whether it has any of the fields that [`super::crd::has_records`] asks about.
    pub fn has_records(&self) -> bool {
        let added = &self.added;
        added.stated.is_some() || added.login.is_some() || added.generation.is_some()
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
        if let Some(stated) = &mut self.added.stated {
            stated.request = None;
        }
    }

    /// The digest of the pending create's request, if it may have twins.
    pub fn request(&self) -> Option<&str> {
        self.added.stated.as_ref()?.request.as_deref()
    }

    /// Forgets which resource is the object's own, and returns its ID.
    pub fn unbind(&mut self) -> Option<String> {
        self.clear_place();
        self.notes = Noted::default();
        self.core.id.take()
    }

    /// Whether it names a resource, or a create that may have made one.
    pub fn has_resource(&self) -> bool {
        self.core.id.is_some() || self.core.pending_create.is_some()
    }

    /// Whether the resource that it names has been seen gone.
    pub fn is_gone(&self) -> bool {
        self.added.stated.as_ref().is_some_and(|it| it.is_gone)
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

    /// Follows the fields of `desired` through a pass.
    pub fn tracker(&self, controller: &Controller, desired: &Desired) -> Arc<Tracker> {
        let (spec, stated) = (desired.json["resource"].clone(), self.added.stated.clone());
        Arc::new(Tracker::new(
            spec,
            desired.options.clone(),
            controller.dependencies,
            Some(stated.unwrap_or_default()),
        ))
    }

    /// The resourceVersion that the Secret named at `path` had when its value was sent.
    pub fn sent_version(&self, path: &str) -> Option<u64> {
        self.added
            .stated
            .as_ref()?
            .secret_versions
            .get(path)
            .copied()
    }

    /// Records that the cloud has the values that the Secrets had at these versions.
    pub fn note_versions(&mut self, versions: BTreeMap<String, u64>) {
        if let Some(stated) = &mut self.added.stated {
            stated.secret_versions.extend(versions);
        }
    }

    /// Records that the cloud has the values of the Secrets that the spec names.
    pub fn note_applied<'a>(
        &mut self,
        dependencies: impl IntoIterator<Item = &'a Dependency>,
        desired: &Desired,
    ) {
        for dependency in dependencies {
            if let Some(field) = dependency.applied
                && let Some(names) = dependency.joined(&desired.json["resource"])
            {
                self.core.resource.get_or_insert_default()[field] = names.into();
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

    /// Records that the resource is where the credentials of `cx` look.
    pub fn set_scope(&mut self, cx: &Context) {
        self.core.scope = Some(cx.session.scope());
        self.added.login = Some(scope::login(cx));
    }

    /// [`Self::set_scope`] for credentials that see what the recorded ones did.
    pub fn complete_scope(&mut self, cx: &Context) {
        self.core.scope.get_or_insert_with(|| cx.session.scope());
        self.added.login = Some(scope::login(cx));
    }

    fn set_place(&mut self, cx: &Context) {
        self.core.parent_ids = cx.parents.clone();
        self.set_scope(cx);
    }

    fn clear_place(&mut self) {
        self.core.parent_ids.clear();
        self.core.scope = None;
        self.added = StatusAdditions {
            generation: self.added.generation,
            handled: self.added.handled.take(),
            published: self.added.published.take(),
            ..StatusAdditions::default()
        };
    }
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
