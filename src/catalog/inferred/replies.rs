//! Finds the resource in the replies to a read and to a list.

use std::cmp::Reverse;

use super::places::{self, object, overlap};
use super::{Draft, Topic};
use crate::naming::{self, noun};
use crate::stages::api::openapi::{Outline, selecting};
use crate::stages::api::{Call, Calls, Fields, Schema, Type};
use crate::stages::config::{Holder, Place, Role};

/// Keys that wrap whatever a reply carries.
pub(super) const WRAPPERS: &[&str] = &["data", "result", "item"];

/// An object that has one of these is a resource, and no wrapper.
const HANDLES: &[&str] = &["id", "uuid", "uid", "pk", "sid", "name"];

impl Draft<'_> {
    pub(super) fn replies(&mut self, outline: &Outline, calls: &Calls<Call>) {
        let listed = |like: &Fields| {
            listing(&calls.list.as_ref()?.reply, like, outline.in_parent.as_deref())
        };
        let read = calls.read.as_ref().map(|it| &it.reply);
        if let Some((place, item)) =
            read.and_then(|it| item(it, outline, listed(&Fields::new()).map(|it| it.1)))
        {
            self.resource.response = item.clone();
            self.resource.clues.description = read.and_then(|it| description(it, &place));
            match place.holder {
                Holder::Itself => {
                    self.resource.envelope = Some(place.outer).filter(|it| !it.is_empty())
                }
                _ => self.state(Role::Read, |it| it.reply = Some(place)),
            }
        }
        let Some(list) = &calls.list else { return };
        let sent = calls.create.as_ref().and_then(Call::body).and_then(Schema::fields);
        let like = Some(&self.resource.response).filter(|it| !it.is_empty()).or(sent);
        let like = like.cloned().unwrap_or_default();
        let found = listed(&like);
        let is_one = outline.in_parent.is_none()
            && is_one_item(&list.reply, &like, found.as_ref().map(|it| it.1));
        if is_one {
            let text = "a listing is described as one item, and is taken to be a bare array";
            self.assume(Topic::ListKey, text.to_owned());
        }
        let clues = &mut self.resource.clues;
        clues.list_extras = object(&list.reply).cloned().unwrap_or_default();
        if is_one {
            clues.listed = Some(std::mem::take(&mut clues.list_extras));
        } else if let Some((place, item)) = found {
            clues.list_extras.shift_remove(&place.outer);
            clues.listed = Some(item.clone());
            self.resource.list_key = Some(place.outer).filter(|it| !it.is_empty());
            self.resource.list_item_envelope = Some(place.inner).filter(|it| !it.is_empty());
        }
        if outline.in_parent.is_some() {
            clues.list_extras.clear();
        } else {
            (clues.list_parameters, clues.link_header) = (list.query.clone(), list.link_header);
            self.resource.filters = selecting(list.query.clone());
            self.resource.filters.retain(|_, parameter| !picks_fields(parameter));
        }
    }

    /// Does without a list that would not show which resource is which, if there is a read.
    pub(super) fn check_listing(&mut self, outline: &Outline, calls: &mut Calls<Call>) {
        let Some(list) = &calls.list else { return };
        let (resource, user) = (&*self.resource, self.user);
        let is_settled = user.api.list_key.is_some() || user.operations.table(Role::List).is_some();
        let is_chosen = calls.create.as_ref().is_some_and(Call::has_id);
        let is_undescribed = match &list.reply.ty {
            Type::List(item) => {
                object(item).is_none()
                    && matches!(item.ty, Type::Any | Type::Map(_) | Type::Object(_))
            }
            ty => *ty == Type::Any,
        };
        if let Some(name) =
            self.lacking_filter(calls).filter(|_| !is_settled && calls.read.is_some())
        {
            let text = format!("a listing needs a value for `{name}`, so it does without one");
            self.assume(Topic::ListQuery(name), text);
            return self.forgo_listing(calls);
        }
        let fault = match (&resource.clues.listed, &resource.id_field) {
            _ if is_settled => return,
            (Some(item), Some(id)) if !item.contains_key(id) => {
                format!("a listing's items lack `{id}`")
            }
            (Some(_), _) => {
                if let Some(key) = &outline.in_parent {
                    let text = format!("its parent's `{key}` is taken to list them all");
                    self.assume(Self::about(Role::List, "path"), text);
                }
                return;
            }
            (None, _) if is_undescribed && !is_chosen => {
                return self
                    .assume(Topic::ListKey, "a listing is taken to be a bare array".to_owned());
            }
            (None, _) => "the document does not show where a listing has its items".to_owned(),
        };
        if calls.read.is_none() {
            let topic =
                if resource.clues.listed.is_some() { Topic::IdField } else { Topic::ListKey };
            return self.ask(topic, fault);
        }
        self.assume(Self::about(Role::List, "reply"), format!("{fault}, so it does without one"));
        self.forgo_listing(calls);
    }

    fn forgo_listing(&mut self, calls: &mut Calls<Call>) {
        calls.list = None;
        let resource = &mut *self.resource;
        (resource.list_key, resource.list_item_envelope, resource.clues.listed) =
            (None, None, None);
        (resource.filters, resource.clues.list_parameters, resource.clues.list_extras) =
            Default::default();
    }
}

/// Documents that are made from code may give a listing the schema of its items.
fn is_one_item(listing: &Schema, like: &Fields, listed: Option<&Fields>) -> bool {
    let Some(fields) = object(listing) else { return false };
    let (shared, of_listed) = (overlap(fields, like), listed.map_or(0, |it| overlap(it, like)));
    HANDLES.iter().any(|name| fields.contains_key(*name))
        && shared > of_listed
        && 2 * shared > like.len()
}

/// The resource in the `reply` to a read.
fn item<'a>(
    reply: &'a Schema,
    outline: &Outline,
    listed: Option<&Fields>,
) -> Option<(Place, &'a Fields)> {
    let objects = places::objects(reply);
    let (mut place, mut fields) = objects.first().cloned()?;
    let is_noun = |key: &str| outline.words.last().is_some_and(|(word, _)| noun(word) == noun(key));
    while place.holder == Holder::Itself
        && (place.outer.is_empty() || WRAPPERS.contains(&place.outer.as_str()))
    {
        let is_listed = |inner| listed.is_some_and(|it| overlap(inner, it) > overlap(fields, it));
        let is_resource = HANDLES.iter().any(|name| places::spelling(fields, name).is_some());
        let mut inner =
            places::payload(fields).filter_map(|(key, field)| Some((key, object(field)?)));
        let among_others =
            || inner.find(|(key, it)| WRAPPERS.contains(key) || is_noun(key) || is_listed(it));
        let Some((key, inner)) =
            places::wrapped(fields).or_else(among_others).filter(|_| !is_resource)
        else {
            break;
        };
        place.outer =
            if place.outer.is_empty() { key.to_owned() } else { format!("{}.{key}", place.outer) };
        fields = inner;
    }
    // A read may answer as the listing does, with one item.
    let is_all = |(it, item): &&(Place, &Fields)| {
        let (above, key) = it.outer.rsplit_once('.').unwrap_or(("", &it.outer));
        let is_alone = above == place.outer && places::payload(fields).map(|it| it.0).eq([key]);
        let is_listed = listed.is_some_and(|listed| listed.keys().eq(item.keys()));
        let is_named = (is_noun(key) || WRAPPERS.contains(&key)) && outline.id_parameter.is_some();
        it.holder == Holder::List && is_alone && (is_listed || is_named)
    };
    if let Some(found) = objects.iter().find(is_all) {
        return Some(found.clone());
    }
    Some((place, fields))
}

/// Of the lists of objects in `reply`, that at `key`, or else the one whose items are most `like` these.
fn listing<'a>(reply: &'a Schema, like: &Fields, key: Option<&str>) -> Option<(Place, &'a Fields)> {
    let lists = places::objects(reply).into_iter().filter(|(place, _)| {
        place.holder == Holder::List
            && key.is_none_or(|key| place.outer.rsplit('.').next() == Some(key))
    });
    lists.min_by_key(|(place, item)| {
        (Reverse(overlap(item, like)), place.outer.contains('.'), Reverse(item.len()))
    })
}

fn description(reply: &Schema, place: &Place) -> Option<String> {
    let mut keys = place.outer.split('.').filter(|key| !key.is_empty());
    keys.try_fold(reply, |schema, key| object(schema)?.get(key))?.description.clone()
}

/// Whether a listing's parameter says which fields its items show, and not which items it has.
fn picks_fields(parameter: &Schema) -> bool {
    let said = naming::words(parameter.description.as_deref().unwrap_or_default());
    let says = |words: [&str; 2]| said.iter().any(|it| words.contains(&it.as_str()));
    parameter.ty == Type::Boolean && says(["include", "omit"]) && says(["field", "fields"])
}
