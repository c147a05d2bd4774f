//! Finds the fields of a request in replies that wrap them, or spell them another way.

use std::collections::HashMap;

use crate::naming;
use crate::stages::api::{Schema, lift};
use crate::stages::catalog::inferred::fields::is_alike;
use crate::stages::catalog::inferred::places::{self, object, overlap};
use crate::stages::catalog::inferred::{Draft, Topic};

impl Draft<'_> {
    /// Lifts the object in which replies have most of a create's fields, or else of an update's.
    pub(super) fn lift_replies(&mut self) {
        let (created, shown) = (&self.resource.create.fields, &self.resource.response);
        let updated = self.resource.update.as_ref().filter(|_| created.is_empty());
        let sent = updated.map_or(created, |it| &it.fields);
        let wraps = |(key, field): &(&str, &Schema)| {
            let inside = object(field).map_or(0, |inner| overlap(inner, sent));
            places::wraps_a_request(key)
                && places::spelling(sent, key).is_none()
                && 2 * inside > sent.len()
                && inside > overlap(shown, sent)
        };
        let given = self.user.api.lift.as_deref();
        let is_open =
            |key: &str| self.settings.api.lift.is_none() && given.is_none_or(|it| it == key);
        let found = places::payload(shown).find(wraps).filter(|(key, _)| is_open(key));
        let Some(key) = found.map(|(key, _)| key.to_owned()) else { return };
        let resource = &mut *self.resource;
        for fields in [&mut resource.response].into_iter().chain(&mut resource.clues.listed) {
            lift(fields, &key);
        }
        if given.is_none() {
            let text = format!("the fields under a reply's `{key}` are taken to be a request's");
            self.assume(Topic::Setting("api.lift".to_owned()), text);
        }
        self.settings.api.lift = Some(key);
    }

    /// What is sent as `MaxSize` may come back as `max_size`.
    pub(super) fn respellings(&mut self) {
        let resource = &*self.resource;
        let updated = resource.update.iter().flat_map(|it| &it.fields);
        let sent: HashMap<_, _> = updated.clone().chain(&resource.create.fields).collect();
        let unclaimed = resource.response.iter().filter(|(name, _)| !sent.contains_key(name));
        let shown: HashMap<_, _> = unclaimed.map(|it| (naming::folded(it.0), it)).collect();
        let respelt = |(name, field): (&String, &Schema)| {
            let (other, shows) = shown.get(&naming::folded(name))?;
            let fits = !field.read_only && !shows.write_only && is_alike(field, shows);
            let is_new = !resource.response.contains_key(name) && !other.contains(['.', '[']);
            (fits && is_new).then(|| (name.clone(), String::clone(other)))
        };
        let pairs =
            Vec::from_iter(resource.create.fields.iter().chain(updated).filter_map(respelt));
        for (name, other) in pairs {
            self.field(&name).echo = Some(other);
        }
    }
}
