//! Works out what a create answers with: the resource, a part of it, a job or nothing.

use std::cmp::Reverse;

use super::places::{self, object, overlap};
use super::{Draft, Topic, requests};
use crate::naming;
use crate::problem::quoted;
use crate::stages::api::{Call, Calls, Fields, Schema, Type};
use crate::stages::config::{Holder, Job, Place, Role};

const STATE_FIELDS: &[&str] = &["state", "status", "phase"];
const DONE: &[&str] =
    &["complete", "completed", "done", "finished", "success", "successful", "succeeded"];
const FAILED: &[&str] = &[
    "aborted",
    "canceled",
    "cancelled",
    "error",
    "errored",
    "failed",
    "failure",
    "timedout",
    "timeout",
];

/// The fields in which a job names what it is about.
const SUBJECTS: &[&str] = &["reference", "resource", "target", "entity"];

/// Fields that a job has as well as any resource.
const COMMON: &[&str] = &[
    "createdat",
    "created",
    "description",
    "href",
    "id",
    "links",
    "message",
    "progress",
    "state",
    "status",
    "type",
    "updatedat",
    "url",
    "uuid",
];

/// The most fields that a job has.
const JOB_FIELDS: usize = 20;

impl Draft<'_> {
    pub(super) fn outcome(&mut self, calls: &Calls<Call>) {
        let Some(create) = &calls.create else { return };
        let objects = places::objects(&create.reply);
        let is_singleton = calls.read.as_ref().is_some_and(|it| !it.has_id());
        let Some(id) = self.resource.id_field.clone() else { return };
        let is_chosen =
            is_singleton || self.resource.create.fields.get(&id).is_some_and(|it| !it.read_only);
        let shown = |(place, fields): &(Place, &Fields)| {
            let mut fields = (*fields).clone();
            self.settings.api.lift.iter().for_each(|key| requests::lift(&mut fields, key));
            (place.clone(), fields)
        };
        let is_job =
            |fields: &Fields| is_job(fields, &self.resource.response, &self.resource.create.fields);
        let job =
            objects.iter().take(2).find(|(place, it)| place.holder == Holder::Itself && is_job(it));
        let is_inside =
            |place: &Place| job.is_some_and(|(job, _)| place.outer.starts_with(&job.outer));
        let is_own_field = |place: &Place| {
            let key = place.outer.rsplit('.').next().unwrap_or_default();
            self.resource.response.contains_key(key)
                && Some(&place.outer) != self.resource.envelope.as_ref()
        };
        let found = objects
            .iter()
            .filter(|(place, _)| !is_inside(place) && !is_own_field(place))
            .map(shown);
        let found = found.filter(|(place, it)| {
            it.contains_key(&id)
                && (place.outer.is_empty() || overlap(it, &self.resource.response) * 2 > it.len())
        });
        let found = found.min_by_key(|(_, it)| Reverse(overlap(it, &self.resource.response)));

        match (found, job) {
            (Some((place, fields)), _) => self.created(create, place, fields),
            (None, Some((place, job))) => self.job(calls, place, job, is_chosen),
            (None, None) => {
                self.settings.api.read_after_create =
                    Some(calls.read.is_some() && !objects.is_empty());
                self.beside_created = object(&create.reply).cloned().unwrap_or_default();
                if is_chosen {
                } else if objects.is_empty() {
                    self.assume(Topic::CreateReply, "the reply to a create is taken to have the resource, or a `Location` that leads to it".to_owned());
                } else if calls.list.is_some() {
                    self.assume(Topic::CreateReply, format!("the reply to a create is described without `{id}`, so the new resource is searched for"));
                } else {
                    self.ask(Self::about(Role::Create, "reply"), format!("the reply to a create is described without `{id}`, and there is no list to search"));
                }
            }
        }
    }

    fn created(&mut self, create: &Call, place: Place, fields: Fields) {
        let resource = &mut *self.resource;
        self.settings.api.read_after_create =
            Some(resource.response.keys().any(|it| !fields.contains_key(it)));
        if let Some(first) = place.outer.split('.').next().filter(|it| !it.is_empty()) {
            self.beside_created = object(&create.reply).cloned().unwrap_or_default();
            self.beside_created.shift_remove(first);
        }
        resource.clues.created = fields;
        if place != Place::new(resource.envelope.as_deref(), Holder::Itself, None) {
            self.state(Role::Create, |it| it.reply = Some(place));
        }
    }

    /// `job` is at `place` in the reply to the create.
    fn job(&mut self, calls: &Calls<Call>, place: &Place, job: &Fields, is_chosen: bool) {
        let inside = |key: &str| {
            if place.outer.is_empty() { key.to_owned() } else { format!("{}.{key}", place.outer) }
        };
        // The job that adds something to a parent may well name that parent.
        let is_part = self.resource.parents().next().is_some() && calls.list.is_some();
        let id = self.resource.id_field.clone().unwrap_or_default();
        let subject = SUBJECTS
            .iter()
            .find(|key| job.get(**key).and_then(object).is_some_and(|it| it.contains_key(&id)));
        let subject = subject.filter(|_| !is_chosen && !is_part);
        let topic = Self::about(Role::Create, "job");
        let polled = calls.job.as_ref().and_then(|read| {
            let (reply, fields) =
                places::objects(&read.reply).into_iter().find(|(_, it)| state(it).is_some())?;
            let (state, values) = state(fields)?;
            let among = |words: &[&str]| {
                let texts = values.limits.values.iter().filter_map(|it| it.as_str());
                Vec::from_iter(
                    texts
                        .filter(|it| words.contains(&naming::folded(it).as_str()))
                        .map(str::to_owned),
                )
            };
            let error =
                fields.get("error").and_then(object).is_some_and(|it| it.contains_key("message"));
            let polled = Job {
                id: inside(["id", "uuid"].into_iter().find(|key| job.contains_key(*key))?),
                path: read.path.clone(),
                reply,
                state: state.clone(),
                done: Some(among(DONE)).filter(|it| !it.is_empty())?,
                failed: among(FAILED),
                resource_id: subject.map(|key| format!("{key}.{id}")),
                error: error.then(|| "error.message".to_owned()),
            };
            (is_chosen || calls.list.is_some() || polled.resource_id.is_some()).then_some(polled)
        });
        if let Some(polled) = polled {
            let text = format!(
                "a create is taken to answer with a job at `{}`, which is done once it is {}",
                polled.path,
                quoted(&polled.done, "or")
            );
            self.assume(topic, text);
            self.state(Role::Create, |it| it.job = Some(polled));
        } else if let Some(key) = subject {
            let text = format!(
                "a create is taken to answer with a job whose `{key}.{id}` is the resource's; the document does not show how to follow it"
            );
            self.assume(topic, text);
            self.settings.api.read_after_create = Some(true);
            self.state(Role::Create, |it| {
                it.reply = Some(Place::new(Some(&inside(key)), Holder::Itself, None))
            });
        } else {
            self.ask(topic, "a create seems to answer with a job, and the document does not show how to follow it".to_owned());
        }
    }
}

/// The field that holds a state.
fn state(fields: &Fields) -> Option<(&String, &Schema)> {
    let mut found = STATE_FIELDS.iter().filter_map(|name| fields.get_key_value(*name));
    found.find(|(_, it)| it.ty == Type::String)
}

/// Whether `fields` have a state and an ID, and else mostly what the resource does not.
fn is_job(fields: &Fields, shown: &Fields, sent: &Fields) -> bool {
    let own =
        Vec::from_iter(fields.keys().filter(|it| !COMMON.contains(&naming::folded(it).as_str())));
    let shared =
        own.iter().filter(|name| shown.contains_key(**name) || sent.contains_key(**name)).count();
    let is_summary = fields.keys().all(|name| shown.contains_key(name));
    let has_id = fields.contains_key("id") || fields.contains_key("uuid");
    has_id
        && fields.len() <= JOB_FIELDS
        && state(fields).is_some()
        && !is_summary
        && 3 * shared <= own.len()
}
