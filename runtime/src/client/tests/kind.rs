//! Accounts, and a client for servers that keep them in memory and fail on request.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::sleep;
use url::Url;

use crate::client::{self, Calls, Connect, Error, Failure, Secret};
use crate::diff::Patch;
use crate::{
    Actuator, Availability, Collection, Context, Dependency, Fixed, Kind, KindName, Result, Search,
    Sensitive,
};

pub const ACCOUNT: KindName = KindName {
    group: "test.example",
    version: "v1",
    kind: "Account",
    plural: "accounts",
};
/// The one key that the stand-in cluster's Secrets have.
pub const KEY: &str = "project";
const BOSS: Dependency = Dependency::resource(ACCOUNT, "bossRef");
const PIN: Dependency = Dependency::resource(KindName::SECRET, "pinRef")
    .mutable()
    .unguarded()
    .applied("appliedPinRef");

thread_local! {
    /// A test's tasks all run on its thread.
    pub static SERVERS: RefCell<Servers> = RefCell::default();
}

#[derive(Default)]
pub struct Servers {
    /// By host, with their pins. Each host counts its IDs from 1.
    pub accounts: BTreeMap<String, Vec<(Remote, String)>>,
    pub calls: Vec<&'static str>,
    pub faults: Vec<(&'static str, Fault)>,
    /// Clients from before a restart are broken.
    pub restarts: u32,
}

/// What becomes of the next call of some name.
#[derive(Clone, Copy)]
pub enum Fault {
    Before(fn() -> Error),
    /// It is carried out first.
    After(fn() -> Error),
    /// It is carried out, and never answered.
    Hang,
}

pub struct Client {
    host: String,
    restarts: u32,
}

impl Client {
    pub async fn run<T>(
        &self,
        name: &'static str,
        work: impl FnOnce(&mut Vec<(Remote, String)>) -> T,
    ) -> client::Result<T> {
        sleep(Duration::from_millis(10)).await;
        let (fault, result) = SERVERS.with_borrow_mut(|servers| {
            servers.calls.push(name);
            let at = servers.faults.iter().position(|(call, _)| *call == name);
            match at.map(|at| servers.faults.remove(at).1) {
                Some(Fault::Before(error)) => Err(error()),
                fault => Ok((
                    fault,
                    work(servers.accounts.entry(self.host.clone()).or_default()),
                )),
            }
        })?;
        match fault {
            Some(Fault::After(error)) => Err(error()),
            Some(Fault::Hang) => std::future::pending().await,
            _ => Ok(result),
        }
    }
}

impl Connect for Client {
    async fn connect(secret: &Secret) -> client::Result<Self> {
        let url: Url = secret.setting(KEY)?.parse()?;
        let client = Self {
            host: url.host_str().unwrap().to_owned(),
            restarts: SERVERS.with_borrow(|servers| servers.restarts),
        };
        client.run("connect", |_| ()).await?;
        match url.password().unwrap() {
            token if token.starts_with("good") => Ok(client),
            token => Err(Error::refused(format!("{} knows no {token}", client.host))),
        }
    }

    fn server(&self) -> String {
        match self.host.as_str() {
            "nameless" => String::new(),
            "careless" => "bank://ann:good-token@careless".to_owned(),
            host => host.to_owned(),
        }
    }

    fn is_broken(&self) -> bool {
        SERVERS.with_borrow(|servers| servers.restarts != self.restarts)
    }

    fn classify(error: &Error) -> Failure {
        match error.downcast_ref().map(io::Error::kind) {
            Some(io::ErrorKind::InvalidInput) => Failure::Refused,
            _ => Failure::Unknown,
        }
    }
}

impl Calls<Account> for Client {
    async fn get(&self, id: &str) -> client::Result<Option<Remote>> {
        let all = self.run("get", |all| all.clone()).await?;
        Ok(all.into_iter().map(|it| it.0).find(|it| it.id == id))
    }

    /// It ignores the search.
    async fn list(&self, _: &Search) -> client::Result<Vec<Remote>> {
        let all = self.run("list", |all| all.clone()).await?;
        Ok(all.into_iter().map(|it| it.0).collect())
    }

    /// It replaces an account of the same name.
    async fn create(&self, request: &Create) -> client::Result<Remote> {
        self.run("create", |all| {
            let remote = Remote {
                id: (all.len() + 1).to_string(),
                name: Some(request.name.clone()),
                colour: request.colour.clone(),
                boss: request.boss.clone(),
            };
            let pin = request.pin.as_ref().map_or("", Sensitive::expose);
            all.retain(|it| it.0.name != remote.name);
            all.push((remote.clone(), pin.to_owned()));
            remote
        })
        .await
    }

    async fn update(&self, remote: &Remote, request: &Update) -> client::Result<()> {
        self.run("update", |all| {
            let found = all.iter_mut().find(|it| it.0.id == remote.id).unwrap();
            if let Patch::Set(colour) = &request.colour {
                found.0.colour = Some(colour.clone());
            }
            if let Patch::Set(pin) = &request.pin {
                found.1 = pin.expose().to_owned();
            }
        })
        .await
    }

    async fn delete(&self, remote: &Remote) -> client::Result<()> {
        let delete = |all: &mut Vec<(Remote, _)>| all.retain(|it| it.0.id != remote.id);
        self.run("delete", delete).await
    }
}

/// The kind and its actuator.
pub struct Account;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Fields {
    name: Option<String>,
    colour: Option<String>,
    boss_ref: Option<String>,
    pin_ref: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Create {
    name: String,
    colour: Option<String>,
    boss: Option<String>,
    pin: Option<Sensitive>,
}

#[derive(Debug, Default, Serialize)]
pub struct Update {
    #[serde(skip_serializing_if = "Patch::is_keep")]
    colour: Patch<String>,
    #[serde(skip_serializing_if = "Patch::is_keep")]
    pin: Patch<Sensitive>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Remote {
    pub id: String,
    pub name: Option<String>,
    pub colour: Option<String>,
    pub boss: Option<String>,
}

impl Kind for Account {
    const NAME: KindName = ACCOUNT;
    type Resource = Fields;
    type Filter = Fields;
    type Status = Value;
}

impl Actuator for Account {
    type Kind = Self;
    type Remote = Remote;
    type Create = Create;
    type Update = Update;

    const COLLECTION: Collection =
        Collection::of_client("accounts", <Client as Calls<Self>>::ALLOWS_DUPLICATES);
    const DEPENDENCIES: &'static [Dependency] = &[BOSS, PIN];
    const FIXED: &'static [Fixed] = &[Fixed::new("name", "name")];

    fn id(remote: &Remote) -> String {
        remote.id.clone()
    }

    fn create_request(cx: &Context, spec: &Fields) -> Result<Create> {
        let pin = spec.pin_ref.as_deref();
        Ok(Create {
            name: spec.name.as_deref().unwrap_or(cx.name()).to_owned(),
            colour: spec.colour.clone(),
            boss: cx.optional_id(&BOSS, spec.boss_ref.as_deref())?,
            pin: pin.map(|name| cx.secret(&PIN, name, KEY)).transpose()?,
        })
    }

    fn lookalikes(request: &Create) -> Search {
        Search::new().query("name", &request.name)
    }

    async fn create(cx: &Context, request: &Create) -> Result<Remote> {
        cx.client::<Client>().create::<Self>(request).await
    }

    async fn get(cx: &Context, id: &str) -> Result<Remote> {
        cx.client::<Client>().get::<Self>(id).await
    }

    fn update_request(cx: &Context, spec: &Fields, remote: &Remote) -> Result<Update> {
        let colour = cx.field("colour");
        Ok(Update {
            colour: colour.or_keep(spec.colour.clone(), &remote.colour),
            pin: cx.changed_secret(&PIN, spec.pin_ref.as_deref(), KEY)?,
        })
    }

    async fn update(cx: &Context, remote: &Remote, request: &Update) -> Result<()> {
        cx.client::<Client>().update::<Self>(remote, request).await
    }

    async fn delete(cx: &Context, remote: &Remote) -> Result<()> {
        cx.client::<Client>().delete::<Self>(remote).await
    }

    fn import(_: &Context, filter: &Fields) -> Result<Search> {
        Ok(Search::new().check("colour", &filter.colour))
    }

    async fn list(cx: &Context, search: &Search) -> Result<Vec<Remote>> {
        cx.client::<Client>().list::<Self>(search).await
    }

    fn availability(_: &Remote) -> Availability {
        Availability::Ready
    }

    fn status(remote: Remote) -> Value {
        json!({"name": remote.name, "colour": remote.colour})
    }
}
