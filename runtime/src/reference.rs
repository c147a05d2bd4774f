//! A name in a spec, and the value that it stands for.
//!
//! A [`Dependency`] is a field of a kind. Each name in that field of one object is a [`Reference`],
//! which the engine resolves to a [`Referent`].

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use crate::cluster::{Key, SecretData};
use crate::dependency::{Dependency, Source};
use crate::error::{Error, Result};
use crate::field::UNKNOWN;
use crate::kind::KindName;

/// One object's use of another.
pub(crate) struct Reference {
    pub target: Key,
    pub source: Source,
    /// The target cannot go while the reference is there.
    pub guarded: bool,
    pub guard_suffix: Option<&'static str>,
    /// The target's value is sent again when it changes.
    pub followed: bool,
    /// The target need not be Available.
    pub mutual: bool,
    /// The referrer deletes its resource for a target that is being deleted, which frees that one.
    pub gives_way: bool,
}

/// What a referenced object gives to its referrer.
#[derive(Clone)]
pub(crate) enum Referent {
    /// Its ID, or a field of its status.
    Text(String),
    Secret(Arc<SecretData>),
}

/// What the names in a spec stand for.
#[derive(Clone)]
pub(crate) enum References {
    Resolved(HashMap<Slot, Result<Referent>>),
    /// A name that is not ready, or that may have come to stand for another resource because it is
    /// not guarded, has the value [`UNKNOWN`].
    AsFarAsKnown(HashMap<Slot, Result<Referent>>),
    /// Only the names inside these fields of the spec stand for anything but [`UNKNOWN`].
    OnlyIn(Vec<&'static str>, Box<References>),
    /// Every name `N` has the ID `N-id`, and every Secret key the text `N-<key>`.
    #[cfg(any(test, feature = "testing"))]
    Canned,
}

/// A kind, a name, and what is wanted of that object.
pub(crate) type Slot = (KindName, String, Source);

impl Reference {
    /// The reference that `referrer` makes by having `name` in the field `dependency`.
    pub fn new(referrer: &Key, dependency: &Dependency, name: &str) -> Self {
        let target = referrer.sibling(dependency.kind, name);
        Self {
            source: dependency.source(),
            guarded: dependency.guarded && !(dependency.mutual && target == *referrer),
            guard_suffix: dependency.guard_suffix,
            followed: dependency.applied.is_some() || dependency.gives.is_some(),
            mutual: dependency.mutual,
            gives_way: dependency.gives.is_some_and(|(field, _)| field.replaces),
            target,
        }
    }

    /// Every reference in an object's whole `spec`, beginning with its credentials.
    pub fn all(referrer: &Key, dependencies: &[Dependency], spec: &Value) -> Vec<Self> {
        let secret = spec["cloudCredentialsRef"]["secretName"].as_str();
        let credentials = secret.filter(|name| !name.is_empty()).map(|name| Self {
            target: referrer.sibling(KindName::SECRET, name),
            source: Source::SecretData,
            guarded: true,
            guard_suffix: None,
            followed: false,
            mutual: false,
            gives_way: false,
        });
        let mut all = Vec::from_iter(credentials);
        for dependency in dependencies {
            let names = dependency.names(spec).into_iter();
            all.extend(names.map(|name| Self::new(referrer, dependency, name)));
        }
        all.shrink_to_fit();
        all
    }
}

impl References {
    /// Where the value of `name` in the field `dependency` is kept.
    pub fn slot(dependency: &Dependency, name: &str) -> Slot {
        (dependency.kind, name.to_owned(), dependency.source())
    }

    pub fn as_far_as_known(&self) -> Self {
        match self.clone() {
            Self::Resolved(resolved) => Self::AsFarAsKnown(resolved),
            other => other,
        }
    }

    pub fn only_in(&self, fields: Vec<&'static str>) -> Self {
        Self::OnlyIn(fields, Box::new(self.clone()))
    }

    /// The objects whose IDs `message` has, by kind and name.
    pub fn named_in(&self, message: &str) -> Vec<(KindName, &str)> {
        let Self::Resolved(resolved) = self else {
            return Vec::new();
        };
        let is_named = |(_, referent): &(&Slot, &Result<Referent>)| matches!(referent, Ok(Referent::Text(id)) if message.contains(id));
        let named = resolved.iter().filter(is_named);
        named
            .map(|((kind, name, _), _)| (*kind, name.as_str()))
            .collect()
    }

    /// What `name` in the field `dependency` stands for. A Secret that is made up has only `key`.
    pub fn get(&self, dependency: &Dependency, name: &str, key: &str) -> Result<Referent> {
        let Dependency { kind, path, .. } = *dependency;
        let slot = Self::slot(dependency, name);
        let secret =
            |text: String| Referent::Secret(Arc::new([(key.to_owned(), text.into())].into()));
        match self {
            Self::Resolved(resolved) => match resolved.get(&slot) {
                Some(referent) => referent.clone(),
                None => Err(Error::transient(format!(
                    "{}/{name} was not resolved: {path} must be a dependency that holds this name, \
                     and a mutable one to read a Secret during updates",
                    kind.kind
                ))),
            },
            Self::OnlyIn(fields, all) if fields.iter().any(|it| is_inside(path, it)) => {
                all.get(dependency, name, key)
            }
            Self::AsFarAsKnown(_) | Self::OnlyIn(..) if kind == KindName::SECRET => {
                Ok(secret(UNKNOWN.to_owned()))
            }
            Self::OnlyIn(..) => Ok(Referent::Text(UNKNOWN.to_owned())),
            Self::AsFarAsKnown(resolved) => match resolved.get(&slot) {
                Some(Ok(referent)) if dependency.guarded => Ok(referent.clone()),
                _ => Ok(Referent::Text(UNKNOWN.to_owned())),
            },
            #[cfg(any(test, feature = "testing"))]
            Self::Canned if kind == KindName::SECRET => Ok(secret(format!("{name}-{key}"))),
            #[cfg(any(test, feature = "testing"))]
            Self::Canned => Ok(Referent::Text(format!("{name}-id"))),
        }
    }
}

/// Whether the reference at `path` is the spec's `field`, or a part of it.
pub(crate) fn is_inside(path: &str, field: &str) -> bool {
    path.strip_prefix(field)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
