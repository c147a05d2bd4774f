//! What an actuator or a hook can reach during one pass.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube::core::ObjectMeta;
use parking_lot::Mutex;

use crate::cloud::{Scope, Sensitive, Session};
use crate::dependency::Dependency;
use crate::diff::Patch;
use crate::error::{Error, Result};
use crate::field::Tracker;
use crate::kind::KindName;
use crate::neighbours::Neighbours;
use crate::notes::Notes;
use crate::reach::Reach;
use crate::reference::{References, Referent};
use crate::rest::{Api, Collection, FromSpec, LastReply};

/// The object being reconciled, its cloud, and the objects that it refers to.
pub struct Context {
    pub(crate) kind: KindName,
    pub(crate) metadata: ObjectMeta,
    pub(crate) notes: Arc<Notes>,
    /// The Secret whose value the cloud has, by the path of its reference.
    pub(crate) applied: BTreeMap<&'static str, Applied>,
    pub(crate) fields: Arc<Tracker>,
    pub(crate) neighbours: Option<Arc<dyn Neighbours>>,
    pub(crate) session: Arc<dyn Session>,
    pub(crate) collection: Collection,
    pub(crate) parents: BTreeMap<String, String>,
    pub(crate) references: References,
    pub(crate) fixed_ids: Vec<(Dependency, String)>,
    pub(crate) last_reply: LastReply,
    /// Empty unless an update is being sent.
    pub(crate) from_spec: Mutex<FromSpec>,
    pub(crate) kube: Option<kube::Client>,
    pub(crate) reach: Reach,
}

/// A Secret whose value has been sent to the cloud.
pub(crate) struct Applied {
    pub name: String,
    /// Its keys that may have changed since.
    pub changed: BTreeSet<String>,
}

impl Context {
    /// The object's name.
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    /// The object's metadata, without `managedFields` and kubectl's last-applied annotation.
    pub fn metadata(&self) -> &ObjectMeta {
        &self.metadata
    }

    /// What the kind's own code keeps in the object's status.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The project and region that the object's credentials are for.
    pub fn scope(&self) -> Scope {
        self.session.scope()
    }

    /// This kind's collection in the object's cloud, with the IDs of its parents filled in.
    pub fn api(&self) -> Api<'_> {
        Api::new(&*self.session, &self.collection, &self.parents)
            .keeping(&self.last_reply)
            .knowing(&self.from_spec)
            .sharing(self.reach.listings.as_deref())
    }

    /// The manager's Kubernetes client. Tests that run without a cluster get an error.
    pub fn kube(&self) -> Result<&kube::Client> {
        let missing = || Error::transient("there is no Kubernetes cluster in this test");
        self.kube.as_ref().ok_or_else(missing)
    }

    /// The cloud's ID for the object `name`, or a wait if that object is not ready.
    pub fn id(&self, dependency: &Dependency, name: &str) -> Result<String> {
        match self.references.get(dependency, name, "")? {
            Referent::Text(id) => Ok(id),
            Referent::Secret(_) => Err(Error::terminal(format!(
                "{} names a Secret, which has no ID",
                dependency.path
            ))),
        }
    }

    /// The ID that an immutable reference's object has, ready or not. Unlike [`Self::id`], this
    /// also answers during a read or a delete.
    pub fn known_id(&self, dependency: &Dependency) -> Option<&str> {
        let found = self.fixed_ids.iter().find(|(known, _)| known == dependency);
        found.map(|(_, id)| id.as_str())
    }

    /// [`Self::id`] for a reference that may be absent.
    pub fn optional_id(
        &self,
        dependency: &Dependency,
        name: Option<&str>,
    ) -> Result<Option<String>> {
        name.map(|name| self.id(dependency, name)).transpose()
    }

    /// [`Self::id`] for a list of references.
    pub fn ids(&self, dependency: &Dependency, names: &[String]) -> Result<Vec<String>> {
        names.iter().map(|name| self.id(dependency, name)).collect()
    }

    /// The text under `key` in the Secret `name`.
    pub fn secret(&self, dependency: &Dependency, name: &str, key: &str) -> Result<Sensitive> {
        let text = String::from_utf8(self.secret_bytes(dependency, name, key)?);
        let fault = |_| Error::transient(format!("key {key:?} of Secret/{name} is not UTF-8 text"));
        Ok(self.reach.watches.secrets.add(text.map_err(fault)?))
    }

    /// Whatever is under `key` in the Secret `name`, in base64. What is base64 already stays as it is.
    pub fn secret_base64(
        &self,
        dependency: &Dependency,
        name: &str,
        key: &str,
    ) -> Result<Sensitive> {
        let bytes = self.secret_bytes(dependency, name, key)?;
        let unbroken: Vec<_> = bytes
            .iter()
            .copied()
            .filter(|byte| !b"\r\n".contains(byte))
            .collect();
        let plain = BASE64_STANDARD.decode(unbroken).unwrap_or(bytes);
        Ok(self
            .reach
            .watches
            .secrets
            .add(BASE64_STANDARD.encode(plain)))
    }

    /// The bytes under `key` in the Secret `name`, whatever they look like, in base64.
    pub fn secret_file(&self, dependency: &Dependency, name: &str, key: &str) -> Result<Sensitive> {
        let text = BASE64_STANDARD.encode(self.secret_bytes(dependency, name, key)?);
        Ok(self.reach.watches.secrets.add(text))
    }

    /// [`Self::secret`] for an update: nothing, unless `name` is another Secret than was last sent,
    /// or its `key` has changed since.
    pub fn changed_secret(
        &self,
        dependency: &Dependency,
        name: Option<&str>,
        key: &str,
    ) -> Result<Patch<Sensitive>> {
        let is_due = |name: &&str| {
            let changed = self.changed_keys(dependency, name);
            changed.is_none_or(|keys| keys.contains(key))
                && !self.fields.is_ignored(dependency.path)
        };
        let Some(name) = name.filter(is_due) else {
            return Ok(Patch::Keep);
        };
        let secret = self.secret(dependency, name, key)?;
        self.fields.resend(dependency.path, &secret);
        Ok(Patch::Set(secret))
    }

    /// If the cloud has been sent the Secret `name`, the keys of it that may have changed since.
    pub(crate) fn changed_keys(
        &self,
        dependency: &Dependency,
        name: &str,
    ) -> Option<&BTreeSet<String>> {
        #[cfg(any(test, feature = "testing"))]
        if let References::Canned = self.references {
            return name
                .starts_with(self.name())
                .then_some(const { &BTreeSet::new() });
        }
        let applied = self.applied.get(dependency.path)?;
        (applied.name == name).then_some(&applied.changed)
    }

    /// The project that owns the resource that was last read, if its reply says.
    pub(crate) fn owner(&self) -> Option<String> {
        let reply = self.last_reply.lock();
        let stated = self
            .collection
            .project_field
            .and_then(|it| reply[it].as_str());
        let owner = stated.filter(|it| !it.is_empty());
        let owner = owner.or_else(|| self.session.conventions().owner_of(&reply));
        owner.map(str::to_owned)
    }

    /// A context in which building a request changes nothing, and never waits for a reference.
    pub(crate) fn for_a_dry_run(&self) -> Self {
        Self {
            kind: self.kind,
            metadata: self.metadata.clone(),
            notes: Arc::new(Notes::new(self.notes.noted())),
            applied: BTreeMap::new(),
            fields: Arc::default(),
            neighbours: self.neighbours.clone(),
            session: self.session.clone(),
            collection: self.collection,
            parents: self.parents.clone(),
            references: self.references.as_far_as_known(),
            fixed_ids: self.fixed_ids.clone(),
            last_reply: LastReply::default(),
            from_spec: Mutex::default(),
            kube: self.kube.clone(),
            reach: self.reach.clone(),
        }
    }

    /// Runs a hook, which may read other resources, without losing the last reply about this one.
    pub(crate) async fn aside<T>(&self, hook: impl Future<Output = T>) -> T {
        let reply = self.last_reply.lock().clone();
        let result = hook.await;
        *self.last_reply.lock() = reply;
        result
    }

    fn secret_bytes(&self, dependency: &Dependency, name: &str, key: &str) -> Result<Vec<u8>> {
        let Referent::Secret(data) = self.references.get(dependency, name, key)? else {
            let path = dependency.path;
            return Err(Error::terminal(format!("{path} does not name a Secret")));
        };
        let missing = || Error::transient(format!("key {key:?} of Secret/{name} is missing"));
        data.get(key).cloned().ok_or_else(missing)
    }

    /// A context for the object `example`, in which every reference is ready.
    #[cfg(any(test, feature = "testing"))]
    pub(crate) fn canned(
        kind: KindName,
        session: Arc<dyn Session>,
        collection: Collection,
        dependencies: &[Dependency],
    ) -> Self {
        let fields = collection
            .path_fields
            .iter()
            .map(|(parameter, _)| *parameter);
        let parents = dependencies
            .iter()
            .filter_map(|found| found.parent)
            .chain(fields);
        Self {
            kind,
            notes: Arc::default(),
            applied: BTreeMap::new(),
            fields: Arc::default(),
            neighbours: None,
            metadata: ObjectMeta {
                name: Some("example".to_owned()),
                namespace: Some("default".to_owned()),
                ..ObjectMeta::default()
            },
            session,
            collection,
            parents: parents
                .map(|parameter| (parameter.to_owned(), "parent-id".to_owned()))
                .collect(),
            references: References::Canned,
            fixed_ids: Vec::new(),
            last_reply: LastReply::default(),
            from_spec: Mutex::default(),
            kube: None,
            reach: Reach::default(),
        }
    }
}
