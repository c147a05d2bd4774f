//! Turns the names in a spec into a login, IDs and Secret data, and guards what it uses.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Desired, Pass};
use crate::cloud::Credentials;
use crate::cluster::{ClusterError, Key};
use crate::context::{Context, References, Referent};
use crate::dependency::{Dependency, Place};
use crate::engine::FeedState;
use crate::error::{Error, Poll, Problem, Result};
use crate::kind::KindName;
use crate::notes::Notes;
use crate::object::CredentialsRef;

/// What references are being resolved for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Create,
    Update,
    Import,
}

impl Purpose {
    fn needs(self, dependency: &Dependency) -> bool {
        match self {
            Self::Create => dependency.place == Place::Resource,
            Self::Update => dependency.place == Place::Resource && dependency.mutable,
            Self::Import => dependency.place == Place::Filter,
        }
    }
}

impl Pass<'_> {
    /// Logs in with the object's credentials, and waits for a turn with that cloud.
    pub(super) async fn connect(&mut self, desired: &Desired) -> Result<Context> {
        let (engine, kind) = (self.engine, self.key.kind);
        let lent = self.lent_credentials(desired).await?;
        let reference = lent
            .as_ref()
            .unwrap_or(&desired.envelope.cloud_credentials_ref);
        let secret = self.key.sibling(KindName::SECRET, &reference.secret_name);
        self.require(&secret)?;
        // An object that has begun needs its credentials even if they cannot be kept.
        let begun = self.record.has_finalizer(&kind.finalizer());
        if lent.is_none() && !engine.guard(kind, &secret, None).await? && !begun {
            return Err(not_ready(&secret));
        }
        let credentials = Credentials {
            data: (*engine.secret(&secret).await?).clone(),
            cloud_name: reference.cloud_name.clone(),
        };
        let session = engine.provider.connect(&credentials).await?;

        let cloud = (kind, session.key().to_owned());
        self.cloud_turn = Some(engine.clouds.acquire(cloud).await);
        let latest = engine.cache().record(self.key);
        let edited = latest.is_none_or(|latest| latest.metadata.generation != self.generation);
        if edited || engine.is_stopped() {
            return Err(Problem::Stale.into());
        }
        let fixed_ids = self.fixed_ids(desired);
        if self.status.id.is_some() {
            self.recall_parents(&fixed_ids);
        }
        Ok(Context {
            kind,
            fixed_ids,
            metadata: self.record.metadata.clone(),
            notes: Notes::new(self.notes.clone()),
            applied: Default::default(),
            session,
            collection: self.controller.collection,
            parents: self.status.parent_ids.clone(),
            references: References::Resolved(HashMap::new()),
            kube: engine.cluster.client(),
        })
    }

    /// The IDs of the objects that immutable references name, whether or not those are ready.
    fn fixed_ids(&self, desired: &Desired) -> Vec<(Dependency, String)> {
        #[derive(Deserialize)]
        struct Identified {
            id: Option<String>,
        }
        let id = |dependency: &Dependency| {
            let target = self
                .key
                .sibling(dependency.kind, dependency.names(&desired.json).pop()?);
            let status: Option<Identified> = self.engine.cache().record(&target)?.status().ok()?;
            Some((*dependency, status?.id?))
        };
        let dependencies = self.controller.dependencies.iter();
        dependencies
            .filter(|it| !it.mutable && it.status_field.is_none())
            .filter_map(id)
            .collect()
    }

    /// Another manager, such as Go ORC, stores a resource's ID without those of its parents.
    fn recall_parents(&mut self, fixed_ids: &[(Dependency, String)]) {
        for (dependency, id) in fixed_ids {
            if let Some(parameter) = dependency.parent {
                self.status
                    .parent_ids
                    .entry(parameter.to_owned())
                    .or_insert_with(|| id.clone());
            }
        }
    }

    /// Fills `cx` with what the spec's names stand for.
    ///
    /// The error lists every reference that `purpose` needs and that is not ready. The others are
    /// looked up too, for hooks that want them, but are neither guarded nor waited for.
    pub(super) async fn resolve(
        &self,
        cx: &mut Context,
        desired: &Desired,
        purpose: Purpose,
    ) -> Result<()> {
        let mut resolved = HashMap::new();
        let mut waits = Vec::new();
        let mut failure = None;
        for dependency in self.controller.dependencies {
            for name in dependency.names(&desired.json) {
                let target = self.key.sibling(dependency.kind, name);
                let slot = (dependency.kind, name.to_owned(), dependency.status_field);
                if !purpose.needs(dependency) || cx.is_applied(dependency, name) {
                    if dependency.kind != KindName::SECRET && dependency.status_field.is_none() {
                        resolved.entry(slot).or_insert_with(|| self.id_of(&target));
                    }
                    continue;
                }
                let referent = self.use_reference(dependency, &target).await;
                match (&referent, dependency.parent) {
                    (Ok(Referent::Id(id)), Some(parameter)) if purpose != Purpose::Update => {
                        cx.parents.insert(parameter.to_owned(), id.clone());
                    }
                    (Ok(_), _) => {}
                    (Err(Error(Problem::Wait(message, _))), _) => waits.push(message.clone()),
                    (Err(error), _) => failure = Some(error.clone()),
                }
                resolved.insert(slot, referent);
            }
        }
        cx.references = References::Resolved(resolved);
        let fields = match purpose {
            Purpose::Import => &desired.json["import"]["filter"],
            Purpose::Create | Purpose::Update => &desired.json["resource"],
        };
        for (parameter, field) in cx.collection.path_fields {
            if let Some(value) = fields[field].as_str() {
                cx.parents.insert((*parameter).to_owned(), value.to_owned());
            }
        }
        match failure {
            Some(error) => Err(error),
            None if waits.is_empty() => Ok(()),
            None => Err(Error::waiting(waits.join("\n"), Poll::Watch)),
        }
    }

    /// Guards whatever the spec names that is ready and has lost its guard.
    pub(super) async fn restore_guards(&self, desired: &Desired) -> Result<(), Error> {
        let secret = &desired.envelope.cloud_credentials_ref.secret_name;
        let mut targets = vec![(self.key.sibling(KindName::SECRET, secret), None)];
        let dependencies = self.controller.dependencies.iter();
        for dependency in dependencies.filter(|dependency| dependency.guarded) {
            let names = dependency.names(&desired.json).into_iter();
            targets.extend(names.map(|name| {
                (
                    self.key.sibling(dependency.kind, name),
                    dependency.guard_suffix,
                )
            }));
        }
        for (target, suffix) in targets {
            if target.kind == KindName::SECRET || self.id_of(&target).is_ok() {
                self.engine.guard(self.key.kind, &target, suffix).await?;
            }
        }
        Ok(())
    }

    /// The credentials of the object that lends them, if the kind has none of its own. That object
    /// guards the Secret.
    async fn lent_credentials(&self, desired: &Desired) -> Result<Option<CredentialsRef>> {
        let Some(lender) = self
            .controller
            .dependencies
            .iter()
            .find(|it| it.lends_credentials)
        else {
            return Ok(None);
        };
        let name = lender.names(&desired.json).pop().unwrap_or_default();
        let lender = self.key.sibling(lender.kind, name);
        self.require(&lender)?;
        let mut spec: Value = self.engine.whole(&lender).await?.spec().unwrap_or_default();
        let lent = serde_json::from_value(spec["cloudCredentialsRef"].take());
        lent.map(Some)
            .map_err(|_| Error::transient(format!("{lender} has no credentials")))
    }

    async fn use_reference(&self, dependency: &Dependency, target: &Key) -> Result<Referent> {
        let id = match target.kind {
            KindName::SECRET => self.require(target).map(|()| None)?,
            _ => Some(self.id_of(target)?),
        };
        if dependency.guarded
            && !self
                .engine
                .guard(self.key.kind, target, dependency.guard_suffix)
                .await?
        {
            return Err(not_ready(target));
        }
        if let Some(field) = dependency.status_field {
            let status: Value = self
                .engine
                .whole(target)
                .await?
                .status()
                .unwrap_or_default();
            let value = status["resource"][field]
                .as_str()
                .ok_or_else(|| not_ready(target))?;
            return Ok(Referent::Id(value.to_owned()));
        }
        match id {
            Some(id) => Ok(id),
            None => match self.engine.secret(target).await {
                Ok(data) => Ok(Referent::Secret(data)),
                Err(ClusterError::NotFound) => Err(not_created(target, "")),
                Err(error) => Err(error.into()),
            },
        }
    }

    fn id_of(&self, target: &Key) -> Result<Referent> {
        self.require(target)?;
        let id = self.engine.cache().ready_id(target);
        id.map(Referent::Id).ok_or_else(|| not_ready(target))
    }

    /// Fails unless `target` exists.
    fn require(&self, target: &Key) -> Result<()> {
        let cache = self.engine.cache();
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
}

fn not_created(target: &Key, detail: &str) -> Error {
    let message = format!("Waiting for {target} to be created{detail}");
    Error::waiting(message, Poll::Watch)
}

fn not_ready(target: &Key) -> Error {
    Error::waiting(format!("Waiting for {target} to be ready"), Poll::Watch)
}
