//! Resolves a reference to its value, and tells when that value has changed.
//!
//! Both read the same [`Offer`], so whatever a referrer can wait for also wakes it.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;
use serde_json::Value;

use super::entry::Entry;
use super::{Engine, FeedState};
use crate::adapter::Controller;
use crate::cluster::{ClusterError, Key, Record};
use crate::dependency::{Paths, Source};
use crate::error::{Error, Poll, Result};
use crate::field_path::FieldPath;
use crate::kind::KindName;
use crate::reference::{Reference, Referent};

/// The values that an Available object has for its referrers.
#[derive(Clone)]
pub(super) struct Offer {
    id: String,
    /// The fields of `status.resource` that are both wanted and there.
    fields: Vec<(&'static str, String)>,
    /// What it has at each set of places that is wanted, sorted.
    values: Vec<(Paths, Vec<String>)>,
}

/// For each kind, what the served kinds want of it beside the ID of an Available object.
pub(super) struct Wanted(HashMap<KindName, Wants>);

#[derive(Default)]
pub(super) struct Wants {
    /// The fields of `status.resource` that it is referred to by.
    fields: BTreeSet<&'static str>,
    values: BTreeSet<Paths>,
    /// Its ID before it is Available.
    pub early_id: bool,
}

impl Engine {
    /// The value of a reference that an object of `kind` has, once its target is guarded.
    ///
    /// Until the target has the value, the error is a wait that a watch ends.
    pub async fn resolve(&self, kind: KindName, reference: &Reference) -> Result<Referent> {
        let target = &reference.target;
        let offer = self.offer(reference)?;
        if reference.guarded && !self.guard(kind, target, reference.guard_suffix).await? {
            return Err(not_ready(target));
        }
        if reference.source != Source::SecretData {
            return text_of(reference, offer.as_ref());
        }
        match self.secret(target).await {
            Ok(data) => Ok(Referent::Secret(data)),
            Err(ClusterError::NotFound) => Err(not_created(target, "")),
            Err(error) => Err(error.into()),
        }
    }

    /// The value of a reference to anything but a Secret, with no guard and no request.
    pub fn peek(&self, reference: &Reference) -> Result<Referent> {
        text_of(reference, self.offer(reference)?.as_ref())
    }

    /// All that the target of a reference has for another object's field, likewise.
    pub fn values(&self, reference: &Reference) -> Result<Vec<String>> {
        let offer = self.offer(reference)?;
        let values = offer.as_ref().and_then(|it| it.values(reference.source));
        Ok(values.unwrap_or_default().to_vec())
    }

    /// Puts back the guard of a reference, if it should have one and its target is ready.
    pub async fn restore_guard(&self, kind: KindName, reference: &Reference) -> Result<()> {
        let target = &reference.target;
        if reference.guarded && self.offer(reference).is_ok() {
            self.guard(kind, target, reference.guard_suffix).await?;
        }
        Ok(())
    }

    /// The ID of an object of a kind that is served, whether or not the object is ready.
    pub fn known_id(&self, target: &Key) -> Option<String> {
        #[derive(Deserialize)]
        struct Identified {
            id: Option<String>,
        }
        let status: Identified = self.cache().record(target)?.status().ok()?;
        status.id
    }

    /// The fields of `status.resource` by which the served kinds refer to `kind`.
    pub fn wanted_of(&self, kind: KindName) -> impl Iterator<Item = &'static str> {
        let wants = self.wanted.of(kind).into_iter();
        wants.flat_map(|it| &it.fields).copied()
    }

    /// The places in `status.resource` from which the served kinds take values of `kind`.
    pub fn values_wanted_of(&self, kind: KindName) -> impl Iterator<Item = Paths> {
        let wants = self.wanted.of(kind).into_iter();
        wants.flat_map(|it| &it.values).copied()
    }

    /// Fails unless `target` exists.
    pub fn require(&self, target: &Key) -> Result<()> {
        let cache = self.cache();
        if cache.record(target).is_some() {
            return Ok(());
        }
        Err(match cache.feed(target.kind, &target.namespace) {
            Some(FeedState::NoCrd) => {
                let crd = target.kind.crd();
                not_created(target, &format!(": the CRD {crd} is not installed"))
            }
            Some(FeedState::Failed(error)) => {
                Error::transient(format!("cannot look for {target}: {error}"))
            }
            Some(FeedState::Listed) | None => not_created(target, ""),
        })
    }

    /// Fails unless the target is ready. A Secret is ready as soon as it exists, and has no offer.
    fn offer(&self, reference: &Reference) -> Result<Option<Offer>> {
        let target = &reference.target;
        self.require(target)?;
        let cache = self.cache();
        let early = cache.early_offer(target).filter(|_| reference.mutual);
        match cache.offer(target).or(early) {
            None if target.kind != KindName::SECRET => Err(not_ready(target)),
            offer => Ok(offer.cloned()),
        }
    }
}

/// The sources that resolve differently now that the object `key` has gone from `old` to `new`.
pub(super) fn changed_sources(key: &Key, old: &Entry, new: &Entry) -> Vec<Source> {
    if key.kind == KindName::SECRET {
        // A Secret's data is not watched, so any write that is not a guard's may have changed it.
        let rotated = old.record.version() != new.record.version()
            && old.record.finalizers() == new.record.finalizers();
        return Vec::from_iter(rotated.then_some(Source::SecretData));
    }
    let early_id = |entry: &Entry| entry.early.as_ref().map(|it| it.id.clone());
    let has_another_id = early_id(old) != early_id(new);
    let (old, new) = (old.offer.as_ref(), new.offer.as_ref());
    let fields = old.into_iter().chain(new).flat_map(|offer| &offer.fields);
    let sources = fields.map(|(field, _)| Source::Status(field));
    let values = old.or(new).into_iter().flat_map(|offer| &offer.values);
    let sources = sources.chain(values.map(|(paths, _)| Source::Values(paths)));
    let differs = |&source: &Source| {
        let [old, new] = [old, new].map(|it| it.map(|it| (it.get(source), it.values(source))));
        old.unwrap_or_default() != new.unwrap_or_default()
            || (source == Source::Id && has_another_id)
    };
    sources.chain([Source::Id]).filter(differs).collect()
}

/// The sources that have another value in `new` than they last had, as when a resource is made again.
pub(super) fn replaced_sources(old: &Entry, new: &Entry) -> Vec<Source> {
    let Some((old, new)) = old.last_offer().zip(new.offer.as_ref()) else {
        return Vec::new();
    };
    let sources = old.fields.iter().map(|(field, _)| Source::Status(field));
    let differs = |&source: &Source| {
        new.get(source)
            .is_some_and(|now| old.get(source) != Some(now))
    };
    sources.chain([Source::Id]).filter(differs).collect()
}

impl Offer {
    /// What the Available object `record` offers. Its resource has the ID `id`.
    pub fn new(id: String, record: &Record, wanted: Option<&Wants>) -> Self {
        let (mut fields, mut values) = (Vec::new(), Vec::new());
        if let Some(wanted) = wanted.filter(|it| !it.fields.is_empty() || !it.values.is_empty()) {
            let status: Value = record.status().unwrap_or_default();
            fields.extend(wanted.fields.iter().filter_map(|&field| {
                let value = FieldPath::new(field).get(&status["resource"])?;
                Some((field, value.as_str()?.to_owned()))
            }));
            let texts = |&paths: &Paths| (paths, texts_at(paths, &status["resource"]));
            values.extend(wanted.values.iter().map(texts));
        }
        Self { id, fields, values }
    }

    fn values(&self, source: Source) -> Option<&[String]> {
        let mut all = self.values.iter();
        let found = all.find(|(paths, _)| Source::Values(paths) == source);
        found.map(|(_, values)| values.as_slice())
    }

    fn get(&self, source: Source) -> Option<&str> {
        match source {
            Source::Id => Some(&self.id),
            Source::Status(wanted) => {
                let found = self.fields.iter().find(|(field, _)| *field == wanted);
                found.map(|(_, value)| value.as_str())
            }
            Source::Values(_) | Source::SecretData => None,
        }
    }
}

impl Wanted {
    pub fn by(controllers: &[Controller]) -> Self {
        let mut wanted = HashMap::<_, Wants>::new();
        for dependency in controllers.iter().flat_map(|it| it.dependencies) {
            let wants = wanted.entry(dependency.kind).or_default();
            match dependency.source() {
                Source::Status(field) => drop(wants.fields.insert(field)),
                Source::Values(paths) => drop(wants.values.insert(paths)),
                Source::Id => wants.early_id |= dependency.mutual,
                Source::SecretData => {}
            }
        }
        Self(wanted)
    }

    pub fn of(&self, kind: KindName) -> Option<&Wants> {
        self.0.get(&kind)
    }
}

/// Sorted, since a server may list them in any order.
fn texts_at(paths: Paths, resource: &Value) -> Vec<String> {
    let found = paths.iter().flat_map(|it| FieldPath::new(it).all(resource));
    let texts = found.filter_map(|value| match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    });
    BTreeSet::from_iter(texts).into_iter().collect()
}

fn text_of(reference: &Reference, offer: Option<&Offer>) -> Result<Referent> {
    match offer.and_then(|offer| offer.get(reference.source)) {
        Some(text) => Ok(Referent::Text(text.to_owned())),
        None => Err(not_ready(&reference.target)),
    }
}

fn not_created(target: &Key, detail: &str) -> Error {
    let message = format!("Waiting for {target} to be created{detail}");
    Error::waiting(message, Poll::Watch)
}

/// The wait for an object that exists and cannot be used.
pub(crate) fn not_ready(target: &Key) -> Error {
    Error::waiting(format!("Waiting for {target} to be ready"), Poll::Watch)
}
