//! `manager plan`: what applying some manifests would do in the cloud.
//!
//! The objects are laid over a copy of the cluster in memory, and get the passes that a manager
//! would give them, with every write held back.

mod admit;
mod forecast;
mod made_up;
mod manifests;
mod memo;
mod order;
mod sandbox;
mod text;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use self::admit::{Admission, Admitter};
pub(crate) use self::forecast::{Action, Forecast, Plan};
pub(crate) use self::manifests::{Manifest, read};
use self::memo::Memo;
pub(crate) use self::order::Order;
use self::sandbox::{Idle, Sandbox};
use crate::adapter::Controller;
use crate::cloud::Provider;
use crate::cluster::{self, ApiServer, Feed, Key, Record, Update, Write};
use crate::engine::{Engine, Mode, Settings};
use crate::kind::KindName;
use crate::metrics::Metrics;
use crate::pass::{self, Memory, Next, Wish};
use crate::progress::Progress;
use crate::reference::Reference;

/// Makes plans for one namespace, against the cluster as it was at the start.
pub(crate) struct Planner {
    pub engine: Arc<Engine>,
    pub namespace: Arc<str>,
    /// The objects that the cluster has.
    pub stored: HashMap<Key, Record>,
    kinds: BTreeSet<KindName>,
    /// Those that could not be listed, which matters only to an object that names one.
    unlisted: HashMap<KindName, String>,
    sandbox: Arc<Sandbox>,
    admitter: Admitter,
    _scheduler: Arc<Idle>,
}

impl Planner {
    /// Lists the cluster's objects.
    pub async fn new(
        client: kube::Client,
        namespace: &str,
        controllers: Vec<Controller>,
        provider: Arc<dyn Provider>,
        settings: Settings,
    ) -> Result<Self, String> {
        let sandbox = Arc::new(Sandbox::over(ApiServer::new(client.clone(), "")));
        let settings = Settings {
            mode: Mode::Plan,
            listings: Some(Arc::default()),
            ..settings
        };
        let (provider, metrics) = (Arc::new(Memo::of(provider)), Arc::new(Metrics::new()));
        let engine = Engine::new(settings, controllers, sandbox.clone(), provider, metrics);
        let scheduler = Arc::new(Idle);
        engine.schedule_with(Arc::<Idle>::downgrade(&scheduler));

        let namespace = Arc::from(namespace);
        let lists = stream::iter(engine.kinds()).map(|kind| list(&client, kind, &namespace));
        let lists: Vec<_> = lists.buffered(engine.settings.concurrency).collect().await;
        let (mut stored, mut unlisted) = (HashMap::new(), HashMap::new());
        for (kind, listed) in engine.kinds().into_iter().zip(lists) {
            match listed {
                Err(error) if engine.is_only_offered(kind) => drop(unlisted.insert(kind, error)),
                listed => stored.extend(listed?),
            }
        }
        Ok(Self {
            kinds: engine.kinds(),
            engine,
            namespace,
            stored,
            unlisted,
            sandbox,
            admitter: Admitter::new(client),
            _scheduler: scheduler,
        })
    }

    /// What applying `manifests` would do, with a forecast for each in their order.
    pub async fn plan(&self, manifests: &[Manifest], progress: &Progress) -> Result<Plan, String> {
        let mut objects = self.stored.clone();
        let mut forecasts = Vec::from_iter(manifests.iter().map(Forecast::of));
        let mut warnings = BTreeSet::new();
        let mut admitted = Vec::new();

        progress.begin("Checking", manifests.len());
        let admissions = stream::iter(manifests).map(|manifest| async move {
            let admission = self.admit(manifest).await;
            progress.step();
            admission
        });
        let concurrency = self.engine.settings.concurrency;
        let admissions: Vec<_> = admissions.buffered(concurrency).collect().await;
        for (index, admission) in admissions.into_iter().enumerate() {
            let (key, record) = match admission? {
                Admission::Accepted(key, record) => (key, record),
                Admission::Unchecked(key, record, why) => {
                    warnings.insert(why);
                    (key, record)
                }
                Admission::Refused { message, fields } => {
                    forecasts[index].refuse(message, fields);
                    continue;
                }
                Admission::Foreign => continue,
            };
            let record = self.as_served_elsewhere(index, &key, record);
            objects.insert(key.clone(), record);
            admitted.extend((!key.kind.holds_data()).then_some((index, key)));
        }
        self.load(objects);

        progress.begin("Planning", admitted.len());
        for (index, forecast) in self.foresee_all(&admitted, progress).await {
            forecasts[index] = forecast;
        }
        let made_up = HashMap::from_iter(admitted.iter().flat_map(made_up::meanings));
        forecasts.iter_mut().for_each(|it| it.explain(&made_up));
        Ok(Plan::new(forecasts, warnings))
    }

    async fn admit(&self, manifest: &Manifest) -> Result<Admission, String> {
        let is_it = |kind: &KindName| kind.kind == manifest.kind && kind.group == manifest.group;
        let is_ours = |kind: &KindName| kind.group == manifest.group && !kind.holds_data();
        if self.kinds.iter().any(is_ours)
            && let Some(refusal) = self.admitter.check_envelope(manifest).await?
        {
            return Ok(refusal);
        }
        let Some(kind) = self.kinds.iter().copied().find(is_it) else {
            return Ok(Admission::Foreign);
        };
        match manifest.namespace().filter(|it| **it != *self.namespace) {
            Some(_) if kind.holds_data() => return Ok(Admission::Foreign),
            Some(other) => {
                return Err(format!(
                    "{}/{} is for the namespace {other}, and --namespace is {}",
                    manifest.kind, manifest.name, self.namespace
                ));
            }
            None => {}
        }
        let key = Key {
            kind,
            namespace: self.namespace.clone(),
            name: manifest.name.as_str().into(),
        };
        let stored = self.stored.get(&key);
        if kind.holds_data() {
            return self.sandbox.put(key, manifest, stored).await;
        }
        self.admitter.admit(key, manifest, stored).await
    }

    /// A new object of a kind that another manager serves is taken to become Available.
    fn as_served_elsewhere(&self, index: usize, key: &Key, record: Record) -> Record {
        if key.kind.holds_data() || self.engine.controller(key.kind).is_some() {
            return record;
        }
        if let Some(stored) = self.stored.get(key) {
            return stored.clone();
        }
        let spec: Value = record.spec().unwrap_or_default();
        let id = spec["import"]["id"]
            .as_str()
            .or(spec["adopt"]["id"].as_str());
        let made_up = made_up::status(&self.engine, key.kind, index, id);
        record.with_status(|status| *status = available(&self.engine, &record, made_up))
    }

    fn load(&self, objects: HashMap<Key, Record>) {
        let mut by_kind = HashMap::<_, Vec<_>>::new();
        for (key, record) in objects {
            by_kind.entry(key.kind).or_default().push(record);
        }
        for &kind in &self.kinds {
            let (namespace, records) = (None, by_kind.remove(&kind).unwrap_or_default());
            let update = match self.unlisted.get(&kind) {
                Some(error) => Update::Failed(error.clone()),
                None => Update::Listed(records),
            };
            self.engine.update(&Feed { kind, namespace }, update);
        }
    }

    /// Each object comes after those that it refers to.
    async fn foresee_all(
        &self,
        objects: &[(usize, Key)],
        progress: &Progress,
    ) -> HashMap<usize, Forecast> {
        let places: HashMap<_, _> = objects.iter().map(|(_, key)| key).zip(0..).collect();
        let needs = |(_, key): &(usize, Key)| {
            let targets = self.references(key).into_iter().filter(|it| !it.mutual);
            Vec::from_iter(targets.filter_map(|it| places.get(&it.target).copied()))
        };
        let Order { levels, tangled } = Order::of(&Vec::from_iter(objects.iter().map(needs)));
        let foresee_each = async |level: Vec<usize>| {
            let passes = stream::iter(level).map(|place| async move {
                let (index, key) = &objects[place];
                let forecast = self.foresee(*index, key).await;
                progress.step();
                (*index, forecast)
            });
            let passes = passes.buffered(self.engine.settings.concurrency);
            passes.collect::<Vec<_>>().await
        };
        let mut forecasts = HashMap::new();
        // Objects that name each other get a first pass in order to become Available.
        for level in levels.iter().chain([&tangled, &tangled]) {
            forecasts.extend(foresee_each(level.clone()).await);
        }
        // A mutual reference may have come before its target had an ID.
        let has_one = |(_, key): &(usize, Key)| self.references(key).iter().any(|it| it.mutual);
        let has_rings = objects.iter().any(has_one);
        for mut level in levels.into_iter().filter(|_| has_rings) {
            level.retain(|&place| forecasts[&objects[place].0].action == Action::Unknown);
            for (index, mut forecast) in foresee_each(level).await {
                forecast.adopts |= forecasts[&index].adopts;
                forecasts.insert(index, forecast);
            }
        }
        forecasts
    }

    async fn foresee(&self, index: usize, key: &Key) -> Forecast {
        let before = self.engine.cache().record(key);
        let Some((controller, before)) = self.engine.controller(key.kind).zip(before) else {
            return Forecast::elsewhere(key);
        };
        let mut memory = Memory::default();
        // An object that has lost its resource takes one pass to forget it.
        if pass::reconcile(&self.engine, controller, key, &mut memory).await
            == Next::After(Duration::ZERO)
        {
            pass::reconcile(&self.engine, controller, key, &mut memory).await;
        }
        let after = self.engine.cache().record(key);
        let Some((findings, after)) = memory.planned.zip(after) else {
            return Forecast::elsewhere(key);
        };
        let mut forecast = Forecast::of_pass(key, controller, [&before, &after], findings);
        if let Some(wish) = Wish::of(key, &after) {
            forecast.hold(wish.explain(key));
        } else if let Some(wish) = self.stored.get(key).and_then(|it| Wish::of(key, it)) {
            let note = format!("{}, unless applying removes that", wish.explain(key));
            forecast.notes.push(note);
        }
        // Its referrers are planned for the time when its own requests have been carried out.
        let status = match forecast.action {
            Action::Create => made_up::status(&self.engine, key.kind, index, None),
            Action::Change => after.status().unwrap_or_default(),
            _ => return forecast,
        };
        let write = Write::Status(&available(&self.engine, &after, status));
        drop(self.engine.write(key, &after, &write).await);
        forecast
    }

    fn references(&self, key: &Key) -> Vec<Reference> {
        let found = self
            .engine
            .controller(key.kind)
            .zip(self.engine.cache().record(key));
        let all = |(controller, record): (&Controller, Arc<Record>)| {
            let spec = controller.spec(&record).unwrap_or_default();
            Reference::all(key, controller.dependencies, &spec)
        };
        found.map(all).unwrap_or_default()
    }
}

/// The objects of `kind`. Any namespace's may have a resource, so those are listed if they may be.
async fn list(
    client: &kube::Client,
    kind: KindName,
    namespace: &Arc<str>,
) -> Result<Vec<(Key, Record)>, String> {
    let mut failure = String::new();
    let everywhere = (!kind.holds_data()).then_some(None);
    for namespace in everywhere.into_iter().chain([Some(namespace.clone())]) {
        match cluster::list(client, Feed { kind, namespace }).await {
            Ok(records) => {
                let keyed = records.into_iter().map(|it| (Key::of(kind, &it), it));
                return Ok(keyed.collect());
            }
            Err(error) => failure = error,
        }
    }
    Err(format!(
        "cannot list the {} of {namespace}: {failure}",
        kind.plural
    ))
}

/// `status` with the one condition that `object` is Available.
fn available(engine: &Engine, object: &Record, mut status: Value) -> Value {
    status["conditions"] = json!([{
        "type": "Available", "status": "True", "reason": "Success", "message": "",
        "observedGeneration": object.metadata.generation,
        "lastTransitionTime": engine.cluster.now(),
    }]);
    status
}
