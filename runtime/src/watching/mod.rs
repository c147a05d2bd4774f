//! What an object's hooks have read of the cluster, so that a change to it causes a pass.
//!
//! The result of a pass depends on nothing that only earlier passes read. So each replaces the
//! record, which is kept in `status.stated.watched` and outlasts a restart.

mod data;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use kube::core::ObjectMeta;
use parking_lot::Mutex;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

pub use self::data::Watched;
use crate::cloud::HandedOut;
use crate::cluster::SecretData;
use crate::error::{Error, Result};
use crate::kind::KindName;

/// The longest name of an object.
const LONGEST_NAME: usize = 253;

/// Something that a hook can read and be woken by.
#[derive(Clone, Copy)]
pub(crate) enum Topic<'a> {
    /// A ConfigMap or a Secret in the object's namespace.
    Object(KindName, &'a str),
    Label(&'a str),
    Annotation(&'a str),
}

/// For each [`Topic`] that was read, an object's resourceVersion or a hash of a value. Empty text
/// means that it was not there.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Seen(BTreeMap<String, String>);

/// The ConfigMaps and Secrets of one namespace.
#[async_trait]
pub(crate) trait Shelf: Send + Sync {
    /// The resourceVersion of an object, if it exists. Data that is read later is no older.
    fn version(&self, kind: KindName, name: &str) -> Option<u64>;

    async fn data(&self, kind: KindName, name: &str) -> Result<Option<Arc<SecretData>>>;
}

/// Serves the reads of one pass, and keeps the record of them.
#[derive(Default)]
pub(crate) struct Watches {
    shelf: Option<Arc<dyn Shelf>>,
    /// [`Actuator::WATCHES`](crate::Actuator::WATCHES).
    declared: &'static [KindName],
    seen: Mutex<Seen>,
    /// What the pass's messages must not show.
    pub secrets: HandedOut,
}

impl Watches {
    pub fn new(shelf: Option<Arc<dyn Shelf>>, declared: &'static [KindName]) -> Self {
        Self {
            shelf,
            declared,
            seen: Mutex::default(),
            secrets: HandedOut::default(),
        }
    }

    pub fn seen(&self) -> Seen {
        self.seen.lock().clone()
    }

    /// Reads a label or an annotation.
    pub fn mark<'a>(&self, topic: Topic<'_>, metadata: &'a ObjectMeta) -> Option<&'a str> {
        let value = topic.value_in(metadata);
        self.note(topic, hash(value));
        value
    }

    /// Reads an object of `kind` for an object of the kind `reader`.
    pub async fn read(&self, reader: KindName, kind: KindName, name: &str) -> Result<Watched> {
        let (reader, asked) = (reader.kind, kind.kind);
        if kind != KindName::SECRET && !self.declared.contains(&kind) {
            return Err(Error::transient(format!(
                "a hook has asked for {asked}/{name}. Set watches = [\"{asked}\"] under \
                 [kinds.{reader}] in orc.toml, regenerate, and apply the manager's role"
            )));
        }
        if name.is_empty() || name.len() > LONGEST_NAME {
            return Err(Error::terminal(format!(
                "the name of a {asked} has 1 to {LONGEST_NAME} characters"
            )));
        }
        let Some(shelf) = &self.shelf else {
            return Err(Error::transient("there is no Kubernetes cluster to read"));
        };
        let topic = Topic::Object(kind, name);
        self.note(topic, text(shelf.version(kind, name)));
        let data = shelf.data(kind, name).await?;
        Ok(Watched::new(kind, name, data, self.secrets.clone()))
    }

    /// The first reading counts, so that a change between two causes another pass.
    fn note(&self, topic: Topic<'_>, mark: String) {
        self.seen.lock().0.entry(topic.to_string()).or_insert(mark);
    }
}

impl Seen {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn topics(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// The objects that were read, each with the resourceVersion that it had.
    pub fn objects(&self) -> impl Iterator<Item = (KindName, &str, Option<u64>)> {
        self.marks().filter_map(|(topic, mark)| match topic {
            Topic::Object(kind, name) => Some((kind, name, mark.parse().ok())),
            Topic::Label(_) | Topic::Annotation(_) => None,
        })
    }

    /// Whether anything differs now, for the object that has `metadata`.
    pub fn is_outdated(
        &self,
        metadata: &ObjectMeta,
        version: impl Fn(KindName, &str) -> Option<u64>,
    ) -> bool {
        self.marks().any(|(topic, mark)| match topic {
            Topic::Object(kind, name) => text(version(kind, name)) != mark,
            Topic::Label(_) | Topic::Annotation(_) => hash(topic.value_in(metadata)) != mark,
        })
    }

    fn marks(&self) -> impl Iterator<Item = (Topic<'_>, &str)> {
        let marks = self.0.iter();
        marks.filter_map(|(topic, mark)| Some((Topic::parse(topic)?, mark.as_str())))
    }
}

impl<'a> Topic<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        Some(match text.split_once('/')? {
            ("ConfigMap", name) => Self::Object(KindName::CONFIG_MAP, name),
            ("Secret", name) => Self::Object(KindName::SECRET, name),
            ("label", name) => Self::Label(name),
            ("annotation", name) => Self::Annotation(name),
            _ => return None,
        })
    }

    fn value_in(self, metadata: &ObjectMeta) -> Option<&str> {
        let value = match self {
            Self::Object(..) => None,
            Self::Label(name) => metadata.labels.as_ref()?.get(name),
            Self::Annotation(name) => metadata.annotations.as_ref()?.get(name),
        };
        value.map(String::as_str)
    }
}

impl fmt::Display for Topic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object(kind, name) => write!(f, "{}/{name}", kind.kind),
            Self::Label(name) => write!(f, "label/{name}"),
            Self::Annotation(name) => write!(f, "annotation/{name}"),
        }
    }
}

fn text(version: Option<u64>) -> String {
    version.map(|it| it.to_string()).unwrap_or_default()
}

/// An annotation can be long.
fn hash(value: Option<&str>) -> String {
    let short =
        |value: &str| BASE64_STANDARD.encode(&digest(&SHA256, value.as_bytes()).as_ref()[..9]);
    value.map(short).unwrap_or_default()
}
