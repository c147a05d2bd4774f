//! Chooses the update, and finds the fields in the requests of a create and of an update.

mod changes;

use super::places::{self, object, overlap};
use super::replies::WRAPPERS;
use super::{Draft, Topic};
use crate::naming::{self, noun};
use crate::problem::quoted;
use crate::stages::api::openapi::Outline;
use crate::stages::api::{Call, Calls, Fields, Operation, Request, Schema, Type, Verb, lift};
use crate::stages::config::{Encoding, Holder, Method, Place, Role};

/// Keys under which a resource has its own fields, apart from its ID and its state.
const LIFTED: &[&str] = &["properties", "attributes"];

/// The fields of a request.
#[derive(Default)]
struct Sent {
    place: Place,
    fields: Fields,
    /// What the body has beside the key that wraps them.
    beside: Fields,
}

impl Draft<'_> {
    /// Leaves one update in `calls`, or none.
    pub(super) fn requests(&mut self, outline: &Outline, calls: &mut Calls<Call>) {
        if self.resource.response.is_empty() {
            self.resource.response = self.resource.clues.listed.clone().unwrap_or_default();
        }
        let written = calls.create.iter().chain(&calls.updates).find(|it| it.body().is_some());
        let lifted = written.and_then(|it| self.lift(it));
        let lifted = lifted.as_deref();
        let mut create =
            calls.create.as_ref().map(|it| self.sent(it, outline, lifted)).unwrap_or_default();
        let lists = self.lists_of_changes(&calls.updates);
        let update = self.choose_update(outline, calls, &create.fields, lifted);

        let is_opaque =
            |call: &Call| !matches!(call.request, Request::Nothing) && create.fields.is_empty();
        if let Some(call) = calls.create.as_ref().filter(|it| is_opaque(it)) {
            let is_map = call.body().is_some_and(|it| matches!(it.ty, Type::Map(_)));
            let takes_anything =
                call.body().is_some_and(|it| matches!(it.ty, Type::Any | Type::Object(_)));
            match &update {
                Some(update) if call.body().is_some_and(|it| !matches!(it.ty, Type::List(_))) && !update.fields.is_empty() => {
                    self.assume(Topic::CreateFields, "a create names no fields, and is taken to have an update's".to_owned());
                    create.fields = update.fields.clone();
                }
                _ if is_map => self.ask(Topic::CreateFields, "a create takes any keys, and a spec needs fields that have names".to_owned()),
                _ if takes_anything => {
                    self.assume(Topic::CreateFields, "a create names no fields, and is taken to need none".to_owned());
                }
                _ => self.ask(Topic::CreateFields, "a create is described as taking neither a JSON object nor a form, which are all that can be sent".to_owned()),
            }
        }
        self.settings.api.bare_requests = Some(create.place == Place::default());
        if let Some(call) = &calls.create {
            self.place(Role::Create, call, &create.place);
            self.beside(&mut create);
        }
        if let Some((call, sent)) = calls.updates.first().zip(update) {
            self.update(call, sent, &create.fields);
        }
        self.resource.create.fields = create.fields;
        self.send_as_changes(lists);
    }

    /// Makes the fields of a wrapper in the middle the resource's own, and returns its key.
    fn lift(&mut self, call: &Call) -> Option<String> {
        let body = object(call.body()?)?;
        let key = LIFTED.iter().find(|key| body.get(**key).and_then(object).is_some())?;
        let is_needed =
            |(name, it): (&String, &Schema)| it.required && !it.read_only && name != key;
        if body.iter().any(is_needed) || body.contains_key("name") {
            return None;
        }
        self.resource.response.get(*key).and_then(object)?;
        for fields in
            [&mut self.resource.response].into_iter().chain(&mut self.resource.clues.listed)
        {
            lift(fields, key);
        }
        self.settings.api.lift = Some((*key).to_owned());
        self.settings.api.lift.clone()
    }

    fn sent(&self, call: &Call, outline: &Outline, lifted: Option<&str>) -> Sent {
        let objects = call.body().map(places::objects).unwrap_or_default();
        let Some((place, body)) = objects.first().cloned() else { return Sent::default() };
        let (shown, envelope) = (&self.resource.response, self.resource.envelope.as_deref());
        let writable = || body.iter().filter(|(_, field)| !field.read_only);
        let wraps = |(place, inner): &&(Place, &Fields)| {
            let key = place.outer.as_str();
            let Some(field) = body.get(key).filter(|it| !it.read_only) else {
                return Some(key) == envelope;
            };
            let is_named = WRAPPERS.contains(&key)
                || outline.words.last().is_some_and(|it| noun(&it.0) == noun(key));
            let is_main = field.required || is_named;
            let is_alone = writable().all(|(name, it)| name == key || (is_main && !it.required));
            let is_like =
                overlap(inner, shown) > overlap(body, shown) || (shown.is_empty() && is_named);
            Some(key) == envelope
                || Some(key) == lifted
                || (is_alone && is_like && !shown.contains_key(key))
        };
        match objects.iter().skip(1).rfind(wraps).filter(|_| place.holder == Holder::Itself) {
            Some((place, inner)) => {
                let first = place.outer.split('.').next();
                let beside = writable().filter(|(name, _)| Some(name.as_str()) != first);
                let beside = beside.map(|(name, field)| (name.clone(), field.clone())).collect();
                Sent { place: place.clone(), fields: (*inner).clone(), beside }
            }
            None => Sent { place, fields: body.clone(), beside: Fields::new() },
        }
    }

    /// Of the calls that write to an item, the one that changes most of it.
    fn choose_update(
        &mut self,
        outline: &Outline,
        calls: &mut Calls<Call>,
        created: &Fields,
        lifted: Option<&str>,
    ) -> Option<Sent> {
        let candidates =
            std::mem::take(&mut calls.updates).into_iter().filter(|it| it.body().is_some());
        let sent = |call: Call| {
            let mut sent = self.sent(&call, outline, lifted);
            // A patch's schema may name no fields, and then any that a create takes is a candidate.
            let is_open = call
                .body()
                .is_some_and(|it| matches!(it.ty, Type::Any | Type::Map(_) | Type::Object(_)));
            if json_patch(&call).is_some() || (sent.fields.is_empty() && is_open) {
                let optional = created
                    .iter()
                    .map(|(name, it)| (name.clone(), Schema { required: false, ..it.clone() }));
                sent = Sent { fields: optional.collect(), ..Sent::default() };
            }
            (call, sent)
        };
        let mut candidates =
            Vec::from_iter(candidates.map(sent).filter(|(_, it)| !it.fields.is_empty()));
        let reply = &self.resource.response;
        let wrapped = places::payload(reply).filter(|(key, _)| places::wraps_a_request(key));
        let shown = Vec::from_iter(wrapped.filter_map(|(_, it)| object(it)).chain([reply]));
        let reach = |sent: &Sent| {
            let most = shown.iter().map(|it| overlap(&sent.fields, it)).max();
            overlap(&sent.fields, created) + most.unwrap_or_default()
        };
        let most = candidates.iter().map(|(_, sent)| reach(sent)).max()?;
        let is_known = !created.is_empty() || !self.resource.response.is_empty();
        candidates.retain(|(call, sent)| {
            4 * reach(sent) >= 3 * most && (most > 0 || !is_known || call.method != Method::Post)
        });
        // A summary that names only a part of the resource belongs to a call for that part.
        let noun = outline.words.last().map(|it| noun(&it.0)).unwrap_or_default();
        let is_about =
            |call: &Call| call.summary.is_empty() || naming::folded(&call.summary).contains(&noun);
        let best = candidates.iter().position(|(call, _)| is_about(call)).unwrap_or(0);
        let (call, sent) = (best < candidates.len()).then(|| candidates.swap_remove(best))?;
        let is_create = calls
            .create
            .as_ref()
            .is_some_and(|it| it.method == call.method && it.path == call.path);
        if call.method == Method::Post || best > 0 {
            let text = format!(
                "`{} {}` is taken to be its update{}",
                call.method,
                call.path,
                if is_create { " too" } else { "" }
            );
            self.assume(Self::about(Role::Update, "verb"), text);
        }
        calls.updates.push(call);
        Some(sent)
    }

    fn update(&mut self, call: &Call, sent: Sent, created: &Fields) {
        let json_patch = json_patch(call);
        if json_patch.is_none() {
            self.place(Role::Update, call, &sent.place);
        }
        let is_merge = matches!(&call.request, Request::Json { media_type, .. } if media_type.starts_with("application/merge-patch"));
        self.settings.api.merge_patch = Some(is_merge);
        let verb = match call.method {
            Method::Patch => Verb::Patch,
            Method::Post => Verb::Post,
            _ => Verb::Put,
        };
        let needed =
            Vec::from_iter(sent.beside.iter().filter(|(_, it)| it.required).map(|(name, _)| name));
        if !needed.is_empty() && !created.is_empty() {
            let text = format!("an update needs {} beside `{}`", quoted(needed, "and"), sent.place);
            self.ask(Self::about(Role::Update, "request"), text);
        }
        self.resource.update = Some(Operation { verb, json_patch, fields: sent.fields });
    }

    /// States how a request is written, if not as usual.
    fn place(&mut self, role: Role, call: &Call, place: &Place) {
        let envelope = self
            .resource
            .envelope
            .as_deref()
            .filter(|_| self.settings.api.bare_requests != Some(true));
        if *place != Place::new(envelope, Holder::Itself, None) {
            self.state(role, |it| it.request = Some(place.clone()));
        }
        if let Request::Form { is_deep, .. } = call.request {
            self.state(role, |it| {
                it.encoding = Some(if is_deep { Encoding::DeepForm } else { Encoding::Form })
            });
        }
    }

    /// What a create takes beside its wrapper goes there, unless it is about the wrapper's message.
    fn beside(&mut self, create: &mut Sent) {
        let is_lifted = self.settings.api.lift.is_some();
        let is_kept = |(name, it): &(String, Schema)| {
            it.required || !(is_lifted || create.fields.contains_key(name))
        };
        let (needed, others): (Fields, Fields) = create.beside.drain(..).partition(is_kept);
        if let Some(name) = needed.keys().find(|name| create.fields.contains_key(*name)) {
            let text =
                format!("a create needs `{name}` both inside `{}` and beside it", create.place);
            return self.ask(Self::about(Role::Create, "request"), text);
        }
        if !others.is_empty() {
            let text = format!(
                "a create is sent without the optional {} beside `{}`",
                quoted(others.keys(), "and"),
                create.place
            );
            self.assume(Self::about(Role::Create, "request"), text);
        }
        if !needed.is_empty() {
            self.settings.api.beside_envelope = Some(needed.keys().cloned().collect());
            create.fields.extend(needed);
        }
    }
}

/// The media type of a request that is a list of RFC 6902 operations.
fn json_patch(call: &Call) -> Option<String> {
    let Request::Json { media_type, body } = &call.request else { return None };
    (body.is_json_patch() || (media_type.contains("json-patch") && object(body).is_none()))
        .then(|| media_type.clone())
}
