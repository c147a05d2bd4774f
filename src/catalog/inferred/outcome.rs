//! Works out what a create answers with: the resource, a part of it, a job or nothing.

use super::places::{self, object, overlap};
use super::replies::WRAPPERS;
use super::{Draft, Topic};
use crate::field_path::FieldPath;
use crate::naming;
use crate::problem::quoted;
use crate::stages::api::{Call, Calls, Fields, Schema, Type, lift};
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

/// Fields that tell a job, even one whose ID is a `name`.
const TELLING: &[&str] = &["done", "operationtype", "targetid", "targetlink"];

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
            self.settings.api.lift.iter().for_each(|key| lift(&mut fields, key));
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
        let found = self.likeliest(found.collect());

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

    /// Of the objects in a create's reply that have the resource's fields, the one that was made.
    fn likeliest(&mut self, mut found: Vec<(Place, Fields)>) -> Option<(Place, Fields)> {
        let stated = self.user.operations.table(Role::Create).and_then(|it| it.reply.as_ref());
        if let Some(at) = found.iter().position(|(place, _)| Some(place) == stated) {
            return Some(found.swap_remove(at));
        }
        let resource = &*self.resource;
        let most = found.iter().map(|(_, it)| overlap(it, &resource.response)).max()?;
        found.retain(|(_, it)| overlap(it, &resource.response) == most);
        let collection =
            naming::without_format(&resource.path).rsplit('/').find(|it| !it.is_empty());
        let is_named = |(place, _): &(Place, Fields)| {
            let key = FieldPath::new(&place.outer).last();
            key.is_empty()
                || WRAPPERS.contains(&key)
                || Some(&place.outer) == resource.envelope.as_ref()
                || collection.is_some_and(|it| naming::noun(it) == naming::noun(key))
        };
        let named = found.iter().position(is_named);
        let places = quoted(found.iter().map(|(place, _)| place.to_string()), "and");
        let topic = Self::about(Role::Create, "reply");
        match (named, found.len()) {
            (Some(_), _) => {}
            (None, 1) => self.assume(
                topic,
                format!("{places} in the reply to a create is taken to be what was made"),
            ),
            (None, _) => self.ask(
                topic,
                format!("the reply to a create has {places}, and any could be what was made"),
            ),
        }
        Some(found.swap_remove(named.unwrap_or(0)))
    }

    fn created(&mut self, create: &Call, place: Place, fields: Fields) {
        let resource = &mut *self.resource;
        self.settings.api.read_after_create =
            Some(resource.response.keys().any(|it| !fields.contains_key(it)));
        if !place.outer.is_empty() {
            let is_a_job = |it: &Fields| is_job(it, &resource.response, &resource.create.fields);
            self.beside_created = object(&create.reply).cloned().unwrap_or_default();
            self.beside_created.retain(|_, it| !object(it).is_some_and(is_a_job));
            remove(&mut self.beside_created, FieldPath::new(&place.outer));
        }
        resource.clues.created = fields;
        if place.holder == Holder::List {
            let text = "a create answers with a list. Of several, the one with the values that were sent is taken to be new, or else it is searched for";
            self.assume(Self::about(Role::Create, "reply"), text.to_owned());
        }
        if place != Place::new(self.resource.envelope.as_deref(), Holder::Itself, None) {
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
                id: inside(["id", "uuid", "name"].into_iter().find(|key| job.contains_key(*key))?),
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

fn remove(fields: &mut Fields, path: FieldPath<'_>) {
    let Some((outer, rest)) = path.split() else { return drop(fields.shift_remove(path.as_str())) };
    if let Some(inner) = fields.get_mut(outer).and_then(Schema::fields_mut) {
        remove(inner, rest);
        if inner.is_empty() {
            fields.shift_remove(outer);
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
    let is_shared = |name: &String| shown.contains_key(name) || sent.contains_key(name);
    let shared = own.iter().filter(|name| is_shared(name)).count();
    let is_summary = fields.keys().all(|name| shown.contains_key(name));
    let is_telling =
        |name: &&String| TELLING.contains(&naming::folded(name).as_str()) && !is_shared(name);
    let has_id = fields.contains_key("id") || fields.contains_key("uuid");
    let is_like_one = has_id
        && fields.len() <= JOB_FIELDS
        && state(fields).is_some()
        && !is_summary
        && 3 * shared <= own.len();
    let says_so =
        (state(fields).is_some() || fields.contains_key("done")) && own.iter().any(is_telling);
    is_like_one || (says_so && (has_id || fields.contains_key("name")) && 2 * shared <= own.len())
}
