//! An actuator and its hooks, behind traits that name neither. Nothing above this is generic.
//!
//! A generic function is compiled once for each kind, with its closures and all that takes them.
//! So whatever needs no type of the kind is done in a plain function.

pub(crate) mod driver;
mod remote;

use std::borrow::Cow;
use std::marker::PhantomData;

use async_trait::async_trait;
use futures::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::actuator::{Actuator, Availability, Logins, Polling};
use crate::cloud::{CloudError, ErrorClass, ErrorRule};
use crate::cluster::{Record, SecretData};
use crate::context::Context;
use crate::dependency::Dependency;
use crate::error::{Error, Result};
use crate::export::{Draft, Export};
use crate::hooks::{Claim, Fate, Hooks};
use crate::kind::{Envelope, Kind, KindName};
use crate::object::Untyped;
use crate::renamed::Renamed;
use crate::rest::{Change, Collection, Search};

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
            driver: driver::of::<A, H>(),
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

/// A hook's own future, which an `async fn` would wrap in one more for each kind.
type Call<'a> = BoxFuture<'a, Result<()>>;

/// A resource as it was just read.
#[async_trait]
pub(crate) trait Remote: Send + Sync {
    fn id(&self) -> String;
    fn availability(&self) -> Availability;
    fn status(&self) -> Result<Value>;
    fn secrets(&self) -> SecretData;
    fn observe<'a>(&'a self, cx: &'a Context) -> Call<'a>;
    fn export<'a>(&'a self, cx: &'a Context, draft: &'a mut Draft) -> Call<'a>;
    fn is_complete(&self, spec: &Value) -> bool;
    fn check_fixed(&self, cx: &Context, spec: &Value);
    /// The result of the update call, and then that of each step.
    async fn update(&self, cx: &Context, spec: &Value) -> Vec<Result<Change>>;
    /// The update call alone.
    async fn update_fields(&self, cx: &Context, spec: &Value) -> Result<Change>;
    fn pins_referrers(&self, cx: &Context, spec: &Value) -> bool;
    async fn unpin_referrers(&self, cx: &Context, spec: &Value) -> Result<()>;
    fn logins(&self) -> Option<Logins>;
    fn before_delete<'a>(&'a self, cx: &'a Context) -> Call<'a>;
    async fn children(&self, cx: &Context, spec: &Value) -> Result<Vec<String>>;
    fn delete<'a>(&'a self, cx: &'a Context) -> Call<'a>;
}

/// A value of one of `A`'s types, which remembers its actuator and hooks.
///
/// rustc compiles a tuple's methods with the module of its first type, which is the kind's own. A
/// struct's would be one unit for all kinds, and an edit to one kind would compile all of it again.
type Typed<A, H, T> = (T, PhantomData<fn(A, H)>);

fn parse<T: DeserializeOwned>(field: &str, value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|error| invalid(field, &error))
}

fn invalid(field: &str, error: &serde_json::Error) -> Error {
    Error::terminal(format!("invalid {field}: {error}"))
}
