//! Booths, whose hooks do what an integration does. An annotation turns each behaviour on.

use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use super::kinds::{SERVICE, named};
use super::{World, key, summary};
use crate::cluster::Key;
use crate::{
    Actuator, Availability, Change, Collection, ConditionStatus, Context, Dependency, Error, Fate,
    Fixed, Hooks, Kind, KindName, Method, Note, Request, Result, Search, Service,
};

pub const BOOTH: KindName = named("Booth", "booths");
pub const TICKET: Note<u32> = Note::new("ticket");
pub const SEEN: Note<String> = Note::new("seen");
pub const LIT: &str = "Lit";
const REGISTRY: Service = Service {
    name: "registry",
    ..SERVICE
};

/// The kind and its actuator. A booth has a `colour`, and a `site` that is immutable.
pub struct Booth;

pub struct BoothHooks;

/// What the hooks have been asked to do, in order.
#[derive(Default)]
pub struct Journal(pub Mutex<Vec<String>>);

#[derive(Default)]
struct Tickets(AtomicU32);

impl Kind for Booth {
    const NAME: KindName = BOOTH;
    const NOTES: &'static [&'static str] = &["ticket", "seen"];
    type Resource = Value;
    type Filter = Value;
    type Status = Value;
}

impl Actuator for Booth {
    type Kind = Self;
    type Remote = Value;
    type Create = Value;
    type Update = Map<String, Value>;

    const COLLECTION: Collection = Collection::new(SERVICE, "widgets");
    const DEPENDENCIES: &'static [Dependency] = &[];
    const CONDITIONS: &'static [&'static str] = &[LIT];
    const WATCHES: &'static [KindName] = &[KindName::CONFIG_MAP];
    const FIXED: &'static [Fixed] = &[Fixed::new("site", "site")];

    plain_calls!();
    found_by_name!();

    fn create_request(cx: &Context, spec: &Value) -> Result<Value> {
        Ok(json!({"name": cx.name(), "site": spec["site"], "colour": spec["colour"]}))
    }

    async fn update(cx: &Context, remote: &Value, request: &Self::Update) -> Result<()> {
        Ok(cx.api().update(&Self::id(remote), request).await?)
    }

    fn availability(_: &Value) -> Availability {
        Availability::Ready
    }

    fn status(remote: Value) -> Value {
        json!({"name": remote["name"]})
    }
}

fn log(cx: &Context, entry: impl Into<String>) {
    cx.state::<Journal>().0.lock().push(entry.into());
}

async fn call_registry(cx: &Context) -> Result<()> {
    let request = Request::new(Method::POST, "records");
    cx.call(&REGISTRY, request).await?;
    Ok(())
}

impl Hooks<Booth> for BoothHooks {
    async fn prepare_create(cx: &Context, _: &Value, request: &mut Value) -> Result<()> {
        log(cx, "prepare_create");
        if cx.annotation("ticketed").is_some() && cx.notes().get(TICKET).is_none() {
            let issued = cx.state::<Tickets>().0.fetch_add(1, Ordering::Relaxed);
            cx.notes().set(TICKET, issued + 1);
        }
        if let Some(name) = cx.annotation("site-from") {
            let site: u8 = cx.watch_config_map(name).await?.require("value")?;
            request["site"] = site.into();
            request["name"] = format!("{}-at-{site}", cx.name()).into();
        }
        Ok(())
    }

    async fn create(cx: &Context, request: &Value) -> Result<Value> {
        let created = Booth::create(cx, request).await?;
        if cx.annotation("varnished").is_some() {
            let varnish = json!({"varnished": true});
            cx.api().update(&Booth::id(&created), &varnish).await?;
        }
        if cx.annotation("numbered").is_some() {
            cx.notes().set(TICKET, 77);
        }
        Ok(created)
    }

    async fn get(cx: &Context, id: &str) -> Result<Value> {
        let mut booth = Booth::get(cx, id).await?;
        booth["through"] = "get".into();
        Ok(booth)
    }

    fn import(cx: &Context, filter: &Value) -> Result<Search> {
        Ok(Booth::import(cx, filter)?.check("colour", cx.annotation("only")))
    }

    async fn list(cx: &Context, search: &Search) -> Result<Vec<Value>> {
        let mut booths = Booth::list(cx, search).await?;
        booths
            .iter_mut()
            .for_each(|it| it["through"] = "list".into());
        Ok(booths)
    }

    async fn observe(cx: &Context, remote: &Value) -> Result<()> {
        let notes = cx.notes();
        if cx.label("shown").is_some() {
            notes.set(
                SEEN,
                format!("by {}", remote["through"].as_str().unwrap_or("create")),
            );
            notes.set_condition(LIT, ConditionStatus::True, "On", "It is lit");
        } else {
            notes.clear(SEEN);
            notes.clear_condition(LIT);
        }
        if let Some((type_, reason)) = cx.annotation("condition").and_then(|it| it.split_once(':'))
        {
            notes.set_condition(type_, ConditionStatus::True, reason, "");
        }
        if let Some(id) = cx.annotation("neighbour") {
            Booth::get(cx, id).await?;
        }
        Ok(())
    }

    fn is_complete(spec: &Value, remote: &Value) -> bool {
        spec["staffed"].is_null() || remote["staff"].is_string()
    }

    async fn prepare_update(
        cx: &Context,
        _: &Value,
        remote: &Value,
        request: &mut Map<String, Value>,
    ) -> Result<()> {
        let source = match (cx.annotation("colour-from"), cx.annotation("secret-colour")) {
            (Some(name), _) => cx.watch_config_map(name).await?,
            (_, Some(name)) => cx.watch_secret(name).await?,
            _ => return Ok(()),
        };
        let colour = source.get("value")?.unwrap_or_else(|| "plain".to_owned());
        if remote["colour"] != colour {
            request.insert("colour".to_owned(), colour.into());
        }
        Ok(())
    }

    async fn update(cx: &Context, remote: &Value, request: &Map<String, Value>) -> Result<()> {
        log(cx, "update");
        Booth::update(cx, remote, request).await
    }

    async fn step(cx: &Context, _: &Value, _: &Value) -> Result<Change> {
        if cx.annotation("failing").is_some() {
            cx.notes().set(TICKET, 13);
            return Err(Error::transient("the step has failed"));
        }
        if cx.annotation("configured").is_some() {
            cx.notes().set(TICKET, *cx.shared::<u32>()?);
        }
        Ok(Change::None)
    }

    async fn before_delete(cx: &Context, _: &Value) -> Result<()> {
        log(cx, "before_delete");
        if let Some(name) = cx.annotation("released-by") {
            cx.watch_secret(name).await?.sensitive("value")?;
        }
        Ok(())
    }

    async fn children(_: &Context, _: &Value, remote: &Value) -> Result<Vec<String>> {
        Ok(Vec::from_iter(remote["staff"].as_str().map(str::to_owned)))
    }

    async fn delete(cx: &Context, remote: &Value) -> Result<()> {
        log(cx, "delete");
        Booth::delete(cx, remote).await
    }

    async fn clean_up(cx: &Context, fate: Fate) -> Result<()> {
        if cx.annotation("registered").is_some() {
            cx.notes().set(SEEN, "leaving".to_owned());
            call_registry(cx).await?;
        }
        let (id, ticket) = (cx.resource_id().unwrap_or("-"), cx.notes().get(TICKET));
        log(cx, format!("clean_up {fate:?} {id} {ticket:?}"));
        Ok(())
    }
}

pub fn booth() -> Key {
    key(BOOTH, "a")
}

/// Each of these is about the booth `a`.
impl World {
    pub(super) fn open_booth(&self, annotations: Value, spec: Value) {
        self.apply(&booth(), spec);
        self.annotate(annotations);
    }

    pub(super) fn annotate(&self, mut annotations: Value) {
        let (object, receipt) = (self.cluster.object(&booth()), "test.example/resource");
        if let Some(text) = object.unwrap_or_default()["metadata"]["annotations"].get(receipt) {
            annotations[receipt] = text.clone();
        }
        self.cluster
            .set_metadata(&booth(), "annotations", annotations);
    }

    pub(super) fn booth_status(&self) -> Value {
        self.cluster.object(&booth()).expect("it exists")["status"].clone()
    }

    /// Its resource.
    pub(super) fn built(&self) -> Value {
        self.cloud
            .widget(self.booth_status()["id"].as_str().expect("it has an ID"))
    }

    pub(super) fn booth_says(&self, type_: &str) -> String {
        let status = self.booth_status();
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        conditions
            .find(|it| it["type"] == type_)
            .map(summary)
            .unwrap_or_default()
    }

    #[track_caller]
    pub(super) fn assert_booth(&self, start: &str, part: &str) {
        let found = self.booth_says("Progressing");
        assert!(found.starts_with(start) && found.contains(part), "{found}");
    }

    /// The entries since the last call.
    pub(super) fn journal(&self) -> Vec<String> {
        let journal = self.engine.settings.shared.get_or_default::<Journal>();
        std::mem::take(&mut journal.0.lock())
    }

    pub(super) fn set_value(&self, kind: KindName, name: &str, value: &str) {
        self.cluster
            .apply(&key(kind, name), json!({"data": {"value": value}}));
    }
}
