//! An actuator and its hooks, behind traits that name neither. Nothing above this is generic.
//!
//! A generic function is compiled once for each kind, with its closures and all that takes them.
//! So whatever needs no type of the kind is done in a plain function.

use std::borrow::Cow;
use std::marker::PhantomData;

use async_trait::async_trait;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::actuator::{Actuator, Availability, Logins, Polling, Spec};
use crate::cloud::{CloudError, ErrorClass, ErrorRule, Sensitive};
use crate::cluster::{Record, SecretData};
use crate::context::Context;
use crate::dependency::Dependency;
use crate::error::{Error, Result};
use crate::export::{Draft, Export};
use crate::field::UNKNOWN;
use crate::hooks::{Claim, Fate, Hooks};
use crate::kind::{Envelope, Kind, KindName};
use crate::object::Untyped;
use crate::renamed::Renamed;
use crate::rest::{Change, Collection, Search};
use crate::{status_resource, updating};

/// The controller of one kind, for a [`Manager`](crate::Manager) to run.
pub struct Controller {
    pub(crate) kind: KindName,
    pub(crate) envelope: Envelope,
    pub(crate) renamed: &'static [Renamed],
    pub(crate) notes: &'static [&'static str],
    pub(crate) conditions: &'static [&'static str],
    pub(crate) watches: &'static [KindName],
    pub(crate) collection: Collection,
    pub(crate) dependencies: &'static [Dependency],
    pub(crate) has_fixed_fields: bool,
    pub(crate) asked_states: &'static [[&'static str; 3]],
    pub(crate) newest_by: Option<&'static str>,
    pub(crate) export: Option<Export>,
    pub(crate) is_shared: bool,
    pub(crate) polling: Polling,
    pub(crate) errors: &'static [ErrorRule],
    pub(crate) classify: fn(&CloudError, ErrorClass) -> ErrorClass,
    pub(crate) driver: Box<dyn Driver>,
}

impl Controller {
    /// The controller that runs the actuator `A` with the hooks `H`.
    pub fn new<A: Actuator, H: Hooks<A>>() -> Self {
        Self {
            kind: A::Kind::NAME,
            envelope: A::Kind::ENVELOPE,
            renamed: A::Kind::RENAMED,
            notes: A::Kind::NOTES,
            conditions: A::CONDITIONS,
            watches: A::WATCHES,
            collection: A::COLLECTION,
            dependencies: A::DEPENDENCIES,
            has_fixed_fields: !A::FIXED.is_empty(),
            asked_states: A::ASKED_STATES,
            newest_by: A::NEWEST_BY,
            export: A::EXPORT,
            is_shared: H::SHARED,
            polling: A::POLLING,
            errors: A::ERRORS,
            classify: H::classify,
            driver: Box::new(Typed::<A, H, ()>::new(())),
        }
    }

    /// An object's spec, in the standard envelope and with today's names.
    pub(crate) fn spec(&self, record: &Record) -> serde_json::Result<Value> {
        Ok(self.standardize(record.spec()?))
    }

    /// [`Self::spec`] of one that has been read as it is stored.
    pub(crate) fn standardize(&self, stored: Value) -> Value {
        let mut spec = self.envelope.standardize(stored);
        Renamed::in_spec(self.renamed, &mut spec);
        spec
    }

    /// The ID of an object's resource, which some kinds have only in `status.resource`.
    pub(crate) fn id_in(&self, record: &Record) -> Option<String> {
        let status: Value = self.with_current_status(record).status().ok()?;
        let id = status["id"].as_str().map(str::to_owned);
        id.or_else(|| self.driver.id_in_status(&status["resource"]))
    }

    /// The object with today's names in its status.
    pub(crate) fn with_current_status<'a>(&self, record: &'a Record) -> Cow<'a, Record> {
        if self.renamed.is_empty() {
            return Cow::Borrowed(record);
        }
        Cow::Owned(record.with_status(|status| Renamed::in_status(self.renamed, status)))
    }

    /// The object with every name in its status, as it will next be written.
    pub(crate) fn with_whole_status<'a>(&self, record: &'a Record) -> Cow<'a, Record> {
        match self.with_current_status(record) {
            Cow::Owned(current) => {
                Cow::Owned(current.with_status(|it| Renamed::repeat_in_status(self.renamed, it)))
            }
            same => same,
        }
    }

    /// The kind that is served.
    pub fn kind(&self) -> KindName {
        self.kind
    }
}

/// What can be done for a kind before there is a resource in hand.
#[async_trait]
pub(crate) trait Driver: Send + Sync {
    fn claim(&self, object: Untyped) -> Claim;
    fn id_in_status(&self, resource: &Value) -> Option<String>;
    async fn plan(&self, cx: &Context, spec: &Value) -> Result<Box<dyn Plan>>;
    /// The ID that a create would ask for, if the spec decides it.
    fn chosen_id(&self, cx: &Context, spec: &Value) -> Option<String>;
    fn import(&self, cx: &Context, filter: &Value) -> Result<Search>;
    async fn get(&self, cx: &Context, id: &str) -> Result<Box<dyn Remote>>;
    async fn list(&self, cx: &Context, search: &Search) -> Result<Vec<Box<dyn Remote>>>;
    /// Whether the hooks have a clean-up. It is not run.
    fn cleans_up(&self, cx: &Context) -> bool;
    async fn clean_up(&self, cx: &Context, fate: Fate) -> Result<()>;
}

/// A create request that has not been sent.
#[async_trait]
pub(crate) trait Plan: Send + Sync {
    fn lookalikes(&self) -> Search;
    /// The request as JSON, secrets and all.
    fn request(&self) -> Option<Value>;
    async fn send(&self, cx: &Context) -> Result<Box<dyn Remote>>;
}

/// A resource as it was just read.
#[async_trait]
pub(crate) trait Remote: Send + Sync {
    fn id(&self) -> String;
    fn availability(&self) -> Availability;
    fn status(&self) -> Result<Value>;
    fn secrets(&self) -> SecretData;
    async fn observe(&self, cx: &Context) -> Result<()>;
    async fn export(&self, cx: &Context, draft: &mut Draft) -> Result<()>;
    fn is_complete(&self, spec: &Value) -> bool;
    fn check_fixed(&self, cx: &Context, spec: &Value);
    /// The result of the update call, and then that of each step.
    async fn update(&self, cx: &Context, spec: &Value) -> Vec<Result<Change>>;
    /// The update call alone.
    async fn update_fields(&self, cx: &Context, spec: &Value) -> Result<Change>;
    fn pins_referrers(&self, cx: &Context, spec: &Value) -> bool;
    async fn unpin_referrers(&self, cx: &Context, spec: &Value) -> Result<()>;
    fn logins(&self) -> Option<Logins>;
    async fn before_delete(&self, cx: &Context) -> Result<()>;
    async fn children(&self, cx: &Context, spec: &Value) -> Result<Vec<String>>;
    async fn delete(&self, cx: &Context) -> Result<()>;
}

/// A value of one of `A`'s types, which remembers its actuator and hooks.
struct Typed<A, H, T>(T, PhantomData<fn(A, H)>);

impl<A, H, T> Typed<A, H, T> {
    fn new(value: T) -> Self {
        Self(value, PhantomData)
    }
}

fn erase<A: Actuator, H: Hooks<A>>(remote: A::Remote) -> Box<dyn Remote> {
    Box::new(Typed::<A, H, _>::new(remote))
}

#[async_trait]
impl<A: Actuator, H: Hooks<A>> Driver for Typed<A, H, ()> {
    fn claim(&self, object: Untyped) -> Claim {
        // An object that cannot be read is ours, so that its status can say what is wrong.
        object
            .typed()
            .map_or(Claim::Ours, |object| H::claim(&object))
    }

    fn id_in_status(&self, resource: &Value) -> Option<String> {
        // Being constant, the test spares every other kind the compiling of a parser.
        if const { matches!(A::Kind::ENVELOPE, Envelope::NoId) } {
            A::id_in_status(Deserialize::deserialize(resource).ok()?)
        } else {
            None
        }
    }

    async fn plan(&self, cx: &Context, spec: &Value) -> Result<Box<dyn Plan>> {
        let request = create_request::<A, H>(cx, &parse("spec.resource", spec)?).await?;
        Ok(Box::new(Typed::<A, H, _>::new(request)))
    }

    fn chosen_id(&self, cx: &Context, spec: &Value) -> Option<String> {
        let spec = parse("spec.resource", spec).ok()?;
        let body = updating::create_body::<A, H>(cx, &spec, true);
        cx.collection.id_of(&body).filter(|id| id != UNKNOWN)
    }

    fn import(&self, cx: &Context, filter: &Value) -> Result<Search> {
        H::import(cx, &parse("spec.import.filter", filter)?)
    }

    async fn get(&self, cx: &Context, id: &str) -> Result<Box<dyn Remote>> {
        H::get(cx, id).await.map(erase::<A, H>)
    }

    async fn list(&self, cx: &Context, search: &Search) -> Result<Vec<Box<dyn Remote>>> {
        let mut listed = Vec::new();
        for remote in H::list(cx, search).await? {
            listed.push(erase::<A, H>(remote));
        }
        Ok(listed)
    }

    fn cleans_up(&self, cx: &Context) -> bool {
        drop(H::clean_up(cx, Fate::Kept));
        cx.reach.lacks_clean_up.get().is_none() || A::has_belongings(cx)
    }

    async fn clean_up(&self, cx: &Context, fate: Fate) -> Result<()> {
        if fate == Fate::Gone && A::has_belongings(cx) {
            A::delete_belongings(cx).await?;
        }
        H::clean_up(cx, fate).await
    }
}

#[async_trait]
impl<A: Actuator, H: Hooks<A>> Plan for Typed<A, H, A::Create> {
    fn lookalikes(&self) -> Search {
        H::lookalikes(&self.0)
    }

    fn request(&self) -> Option<Value> {
        serde_json::to_value(&self.0).ok()
    }

    async fn send(&self, cx: &Context) -> Result<Box<dyn Remote>> {
        H::create(cx, &self.0).await.map(erase::<A, H>)
    }
}

#[async_trait]
impl<A: Actuator, H: Hooks<A>> Remote for Typed<A, H, A::Remote> {
    fn id(&self) -> String {
        A::id(&self.0)
    }

    fn availability(&self) -> Availability {
        availability::<A, H>(&self.0)
    }

    fn status(&self) -> Result<Value> {
        status_resource::of::<A>(self.0.clone())
    }

    fn secrets(&self) -> SecretData {
        secret_data(A::secrets(&self.0))
    }

    async fn observe(&self, cx: &Context) -> Result<()> {
        cx.aside(H::observe(cx, &self.0)).await
    }

    async fn export(&self, cx: &Context, draft: &mut Draft) -> Result<()> {
        H::export(cx, &self.0, draft).await
    }

    fn is_complete(&self, spec: &Value) -> bool {
        parse("spec.resource", spec).is_ok_and(|spec| H::is_complete(&spec, &self.0))
    }

    fn check_fixed(&self, cx: &Context, spec: &Value) {
        if let Ok(spec) = parse("spec.resource", spec) {
            updating::check_fixed::<A, H>(cx, &spec);
        }
    }

    async fn update(&self, cx: &Context, spec: &Value) -> Vec<Result<Change>> {
        match parse("spec.resource", spec) {
            Ok(spec) => updating::all::<A, H>(cx, &spec, &self.0).await,
            Err(error) => vec![Err(error)],
        }
    }

    async fn update_fields(&self, cx: &Context, spec: &Value) -> Result<Change> {
        updating::fields::<A, H>(cx, &parse("spec.resource", spec)?, &self.0).await
    }

    fn pins_referrers(&self, cx: &Context, spec: &Value) -> bool {
        parse("spec.resource", spec).is_ok_and(|spec| H::pins_referrers(cx, &spec, &self.0))
    }

    async fn unpin_referrers(&self, cx: &Context, spec: &Value) -> Result<()> {
        H::unpin_referrers(cx, &parse("spec.resource", spec)?, &self.0).await
    }

    fn logins(&self) -> Option<Logins> {
        H::logins(&self.0)
    }

    async fn before_delete(&self, cx: &Context) -> Result<()> {
        H::before_delete(cx, &self.0).await
    }

    async fn children(&self, cx: &Context, spec: &Value) -> Result<Vec<String>> {
        // A spec that cannot be read must not keep its object from going.
        match parse("spec.resource", spec) {
            Ok(spec) => H::children(cx, &spec, &self.0).await,
            Err(_) => Ok(Vec::new()),
        }
    }

    async fn delete(&self, cx: &Context) -> Result<()> {
        H::delete(cx, &self.0).await
    }
}

fn parse<T: DeserializeOwned>(field: &str, value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|error| invalid(field, &error))
}

fn invalid(field: &str, error: &serde_json::Error) -> Error {
    Error::terminal(format!("invalid {field}: {error}"))
}

fn secret_data(secrets: Vec<(&'static str, Option<Sensitive>)>) -> SecretData {
    secrets
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?.expose().into())))
        .collect()
}

/// The create request, as the hooks leave it.
pub(crate) async fn create_request<A: Actuator, H: Hooks<A>>(
    cx: &Context,
    spec: &Spec<A>,
) -> Result<A::Create> {
    let mut request = A::create_request(cx, spec)?;
    H::before_create(cx, spec, &mut request)?;
    A::prepare(cx, spec, &request).await?;
    let before = serde_json::to_value(&request).unwrap_or_default();
    H::prepare_create(cx, spec, &mut request).await?;
    let after = serde_json::to_value(&request).unwrap_or_default();
    cx.fields.note_prepared(A::FIXED, &before, &after);
    Ok(request)
}

/// The resource's state, as the hooks judge it.
pub(crate) fn availability<A: Actuator, H: Hooks<A>>(remote: &A::Remote) -> Availability {
    H::availability(remote, A::availability(remote))
}
