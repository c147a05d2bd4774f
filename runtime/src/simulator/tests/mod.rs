//! The simulator, called over HTTP by the runtime's own client.

mod faults;
mod lifecycle;
mod listing;
mod logins;
mod shapes;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::net::TcpListener;

use super::server::Server;
use super::{Login, Resource, States, credentials};
use crate::cloud::{ClientOptions, CloudError, Credentials, Provider, Service, Session};
use crate::openstack::OpenStack;
use crate::plain::{Plain, Profile};
use crate::rest::{Api, Collection};

const SHOP: Service = Service {
    name: "shop",
    types: &["shop"],
    version: "v1",
};
const TOYS: Collection = Collection::new(SHOP, "toys")
    .envelope("toy")
    .list_key("toys");
const STATES: States = States::new("state", "done")
    .creating("making")
    .updating("changing")
    .deleting("going")
    .failed("broken");
const PROFILE: Profile = Profile {
    name: "Shop",
    base_path: "/api",
    key_header: None,
    headers: &[],
    query: &[],
};
const TOKEN: Login = Login::Token { base_path: "/api" };
const HOUR: Duration = Duration::from_secs(3600);
static NO_PARENTS: BTreeMap<String, String> = BTreeMap::new();

/// A simulator whose pages have two items, and a session with it.
struct Shop {
    server: Arc<Server>,
    url: String,
    session: Arc<dyn Session>,
}

impl Shop {
    /// Passing states last until [`Self::wait`].
    async fn open(resources: Vec<Resource>) -> Self {
        Self::with(TOKEN, resources).await
    }

    async fn with(login: Login, resources: Vec<Resource>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = credentials::url_of(listener.local_addr().unwrap());
        let server = Server::new(login, resources.leak(), HOUR / 60, 2);
        tokio::spawn(server.clone().serve(listener));
        let session = connect(login, login.files(&url)).await.unwrap();
        Self {
            server,
            url,
            session,
        }
    }

    fn api<'a>(&'a self, collection: &'a Collection) -> Api<'a> {
        Api::new(&*self.session, collection, &NO_PARENTS)
    }

    async fn make(&self, collection: &Collection, fields: Value) -> String {
        let made: Value = self.api(collection).create(&fields).await.unwrap();
        collection.id_of(&made).unwrap()
    }

    async fn read(&self, collection: &Collection, id: &str) -> Value {
        self.api(collection).get(id).await.unwrap()
    }

    async fn wait(&self) {
        tokio::time::pause();
        tokio::time::advance(HOUR / 59).await;
        tokio::time::resume();
    }
}

async fn connect(
    login: Login,
    files: BTreeMap<&str, String>,
) -> Result<Arc<dyn Session>, CloudError> {
    let data = files
        .into_iter()
        .map(|(key, text)| (key.into(), text.into()));
    let credentials = Credentials {
        data: data.collect(),
        cloud_name: "openstack".into(),
    };
    let options = ClientOptions::default();
    match login {
        Login::Keystone => OpenStack::new(options).connect(&credentials).await,
        _ => Plain::new(PROFILE, options).connect(&credentials).await,
    }
}

fn resource(kind: &'static str, collection: Collection) -> Resource {
    Resource::new(kind, collection, &[])
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, CloudError>, status: u16, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.status(), Some(status), "{error}");
    assert!(error.message().contains(words), "{error}");
}
