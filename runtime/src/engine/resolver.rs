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
use crate::dependency::Source;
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
}

/// For each kind, the fields of `status.resource` that some served kind refers to it by.
pub(super) struct Wanted(HashMap<KindName, BTreeSet<&'static str>>);

impl Engine {
    /// The value of a reference that an object of `kind` has, once its target is guarded.
    ///
    /// Until the target has the value, the error is a wait that a watch ends.
    pub async fn resolve(&self, kind: KindName, reference: &Reference) -> Result<Referent> {
        let target = &reference.target;
        let offer = self.offer(target)?;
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
        text_of(reference, self.offer(&reference.target)?.as_ref())
    }

    /// Puts back the guard of a reference, if it should have one and its target is ready.
    pub async fn restore_guard(&self, kind: KindName, reference: &Reference) -> Result<()> {
        let target = &reference.target;
        if reference.guarded && self.offer(target).is_ok() {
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
        self.wanted.of(kind).into_iter().flatten().copied()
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

    /// Fails unless `target` is ready. A Secret is ready as soon as it exists, and has no offer.
    fn offer(&self, target: &Key) -> Result<Option<Offer>> {
        self.require(target)?;
        match self.cache().offer(target) {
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
    let (old, new) = (old.offer.as_ref(), new.offer.as_ref());
    let fields = old.into_iter().chain(new).flat_map(|offer| &offer.fields);
    let sources = fields.map(|(field, _)| Source::Status(field));
    let differs = |&source: &Source| {
        old.and_then(|offer| offer.get(source)) != new.and_then(|offer| offer.get(source))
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
    pub fn new(id: String, record: &Record, wanted: Option<&BTreeSet<&'static str>>) -> Self {
        let mut fields = Vec::new();
        if let Some(wanted) = wanted {
            let status: Value = record.status().unwrap_or_default();
            fields.extend(wanted.iter().filter_map(|&field| {
                let value = FieldPath::new(field).get(&status["resource"])?;
                Some((field, value.as_str()?.to_owned()))
            }));
        }
        Self { id, fields }
    }

    fn get(&self, source: Source) -> Option<&str> {
        match source {
            Source::Id => Some(&self.id),
            Source::Status(wanted) => {
                let found = self.fields.iter().find(|(field, _)| *field == wanted);
                found.map(|(_, value)| value.as_str())
            }
            Source::SecretData => None,
        }
    }
}

impl Wanted {
    pub fn by(controllers: &[Controller]) -> Self {
        let mut wanted = HashMap::<_, BTreeSet<_>>::new();
        for dependency in controllers.iter().flat_map(|it| it.dependencies) {
            if let Source::Status(field) = dependency.source() {
                wanted.entry(dependency.kind).or_default().insert(field);
            }
        }
        Self(wanted)
    }

    pub fn of(&self, kind: KindName) -> Option<&BTreeSet<&'static str>> {
        self.0.get(&kind)
    }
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
