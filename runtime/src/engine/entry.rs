//! What the cache works out about an object, once, when it arrives.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::open_create::OpenCreate;
use super::resolver::{Offer, Wanted};
use super::stakes::Stake;
use super::watchers::Reading;
use crate::actuator::Logins;
use crate::adapter::Controller;
use crate::cluster::{Key, Record};
use crate::kind::{Envelope, KindName};
use crate::object::{Condition, PendingCreate};
use crate::receipt::Receipt;
use crate::reference::Reference;
use crate::scope::Scope;
use crate::stated::{Stated, Taken};
use crate::watching::Seen;

pub(super) struct Entry {
    pub record: Arc<Record>,
    /// What referrers get, if the object is `Available` at its current generation.
    pub offer: Option<Offer>,
    /// The last offer, while there is none.
    pub withdrawn: Option<Box<Offer>>,
    /// Its ID, Available or not, if a mutual reference may name its kind.
    pub early: Option<Box<Offer>>,
    /// The controller has nothing more to do about the current generation.
    pub settled: bool,
    /// The objects that the spec names. Empty unless this manager serves the kind.
    pub links: Vec<Reference>,
    /// The objects that its hooks have read, and the ConfigMap that it publishes.
    pub readings: Vec<Reading>,
    /// The objects to read again once this one has settled or gone.
    pub affected: Vec<Key>,
    /// Another object's work has changed the resource since it was last read.
    pub outdated: bool,
    pub stake: Option<Stake>,
    /// The create that the status has open. The stake is an ID if only the status lacks its result.
    pub create: Option<Arc<OpenCreate>>,
    /// The login that the object needs in order to delete its resource.
    pub login: Option<Box<Logins>>,
    /// What the spec has stated, while the status does not say.
    pub unstored: Option<Arc<Stated>>,
}

/// The little of a status that is read here. Other controllers write it too, so all is optional.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Glance {
    conditions: Vec<ConditionGlance>,
    id: Option<String>,
    pending_create: Option<PendingCreate>,
    #[serde(rename = "parentIDs")]
    parent_ids: BTreeMap<String, String>,
    scope: Option<Scope>,
    login: LoginGlance,
    stated: StatedGlance,
}

#[derive(Default, Deserialize)]
struct LoginGlance {
    user: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StatedGlance {
    watched: Seen,
    taken: BTreeMap<String, Taken>,
    request: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ConditionGlance {
    r#type: String,
    status: String,
    observed_generation: Option<i64>,
}

impl Entry {
    /// `controller` is the one that serves the object's kind, if this manager runs it.
    pub fn new(
        key: &Key,
        record: Arc<Record>,
        controller: Option<&Controller>,
        wanted: &Wanted,
    ) -> Self {
        let status: Glance = record.status().unwrap_or_default();
        let generation = record.metadata.generation;
        let is = |type_: &str, wanted: &str| {
            status.conditions.iter().any(|condition| {
                let current = condition.observed_generation == generation;
                current && condition.r#type == type_ && condition.status == wanted
            })
        };
        let available = is(Condition::AVAILABLE, "True");
        let id = status.id.clone().filter(|_| available);
        let offer = id.map(|id| {
            let current = controller.map(|controller| controller.with_whole_status(&record));
            Offer::new(
                id,
                current.as_deref().unwrap_or(&record),
                wanted.of(key.kind),
            )
        });
        let is_wanted_early = wanted.of(key.kind).is_some_and(|it| it.early_id);
        let early = status.id.as_ref().filter(|_| is_wanted_early);
        let early = early.map(|id| Box::new(Offer::new(id.clone(), &record, None)));
        let settled = is(Condition::PROGRESSING, "False") && !record.is_terminating();

        let watched = |record| Self {
            record,
            offer,
            withdrawn: None,
            early,
            settled,
            links: Vec::new(),
            readings: Vec::new(),
            affected: Vec::new(),
            outdated: false,
            stake: None,
            create: None,
            login: None,
            unstored: None,
        };
        let Some(controller) = controller else {
            return watched(record.stripped().into());
        };
        let spec = controller.spec(&record).unwrap_or_default();
        let refreshed = controller
            .dependencies
            .iter()
            .filter(|dependency| dependency.refreshed);
        let affected = refreshed.flat_map(|dependency| {
            dependency
                .names(&spec)
                .into_iter()
                .map(|name| key.sibling(dependency.kind, name))
        });
        let is_managed = spec["managementPolicy"] != "unmanaged";
        let shown_id =
            || (controller.envelope == Envelope::NoId).then(|| controller.id_in(&record))?;
        let restored = || Some(Receipt::restored(key, &record.metadata)?.id.into());
        let stake = match (status.id.or_else(shown_id), &status.pending_create) {
            (Some(id), _) => Some(Stake::Id(id.into())),
            (None, Some(pending)) => Some(Stake::Search(pending.search.as_str().into())),
            (None, None) => (restored().map(Stake::Restored))
                .or_else(|| Some(Stake::Wanted(spec["adopt"]["id"].as_str()?.into()))),
        };
        let login = status.scope.as_ref().filter(|_| is_managed).map(|scope| {
            let (user, project) = (status.login.user.as_deref(), scope.project.as_deref());
            Box::new(Logins::of(user, project))
        });
        let pending = status.pending_create;
        let pending = pending.filter(|_| is_managed && matches!(stake, Some(Stake::Search(_))));
        let create = pending.map(|pending| OpenCreate {
            pending,
            scope: status.scope,
            parents: status.parent_ids,
            request: status.stated.request,
            search: OnceLock::new(),
        });
        let read = status.stated.watched.objects();
        let published = spec["publish"]["configMapName"].as_str();
        let read = read.chain(published.map(|name| (KindName::CONFIG_MAP, name, None)));
        let readings = read.map(|(kind, name, version)| (key.sibling(kind, name), version));
        // A guard that gives way is for the sources of the value that the resource has.
        let mut links = Reference::all(key, controller.dependencies, &spec);
        let taken = status.stated.taken.values();
        let used = Vec::from_iter(taken.flat_map(|it| it.references(key, controller.dependencies)));
        for link in links.iter_mut().filter(|link| link.gives_way) {
            link.guarded &= stake.is_some() && used.is_empty();
        }
        links.extend(used);
        Self {
            readings: readings.collect(),
            links,
            affected: affected.collect(),
            stake: stake.filter(|_| is_managed),
            create: create.map(Arc::new),
            login,
            ..watched(record)
        }
    }

    /// What referrers get, or last got.
    pub fn last_offer(&self) -> Option<&Offer> {
        self.offer.as_ref().or(self.withdrawn.as_deref())
    }
}
