//! A Keystone with one service in its catalog.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use orc_runtime::openstack::OpenStack;
use orc_runtime::plain::Profile;
use orc_runtime::{
    Api, ClientOptions, CloudError, Collection, Credentials, Method, Provider, Request, Response,
    Service, Session,
};
use serde_json::{Value, json};

use crate::server::{Reply, Seen, Server};

pub const PASSWORD: &str = "hunter2-secret";
pub const SHOP: Service = Service {
    name: "shop",
    types: &["shop", "store"],
    version: "v2",
};
pub const IDENTITY: Service = Service {
    name: "identity",
    types: &["identity"],
    version: "v3",
};
pub const PLAIN: Profile = Profile {
    name: "Shop",
    base_path: "",
    key_header: None,
    headers: &[],
    query: &[],
};
pub const ITEMS: Collection = Collection::new(SHOP, "items")
    .envelope("item")
    .list_key("items");

static PARENTS: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| [("shelf_id".to_owned(), "shelf-1".to_owned())].into());

/// A logged-in session, and the service that it reaches.
pub struct Cloud {
    pub keystone: Server,
    pub service: Server,
    pub session: Arc<dyn Session>,
}

impl Cloud {
    pub async fn start(service: impl Fn(&Seen) -> Reply + Send + Sync + 'static) -> Self {
        Self::with(ClientOptions::default(), "/v2", service).await
    }

    /// `path` is what the catalog has after the service's host.
    pub async fn with(
        options: ClientOptions,
        path: &str,
        service: impl Fn(&Seen) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let service = Server::start(service);
        let keystone = keystone(catalog(&format!("{}{path}", service.url)));
        let session = OpenStack::new(options)
            .connect(&credentials(&keystone.url, ""))
            .await
            .unwrap();
        Self {
            keystone,
            service,
            session,
        }
    }

    pub fn api<'a>(&'a self, collection: &'a Collection) -> Api<'a> {
        Api::new(&*self.session, collection, &PARENTS)
    }

    pub async fn ping(&self) -> Result<Response, CloudError> {
        ping(&*self.session).await
    }
}

pub async fn ping(session: &dyn Session) -> Result<Response, CloudError> {
    session
        .send(&SHOP, Request::new(Method::GET, "items"))
        .await
}

/// A first login, by a provider of its own.
pub async fn connect(credentials: &Credentials) -> Result<Arc<dyn Session>, CloudError> {
    OpenStack::new(ClientOptions::default())
        .connect(credentials)
        .await
}

pub fn ok(_: &Seen) -> Reply {
    Reply::new(200, json!({"item": {"id": "item-1"}, "items": []}))
}

pub fn fault(status: u16, message: &str) -> Reply {
    Reply::new(
        status,
        json!({"error": {"code": status, "message": message}}),
    )
}

pub fn catalog(url: &str) -> Value {
    json!([{"type": "shop", "endpoints": [{"interface": "public", "region_id": "One", "url": url}]}])
}

/// Issues `token-1`, `token-2` and so on, to anyone.
pub fn keystone(catalog: Value) -> Server {
    scripted_keystone(move |login| token(login, "project-1", &catalog))
}

/// `reply` is given the number of the login, from 1.
pub fn scripted_keystone(reply: impl Fn(usize) -> Reply + Send + Sync + 'static) -> Server {
    let logins = AtomicUsize::new(1);
    Server::start(move |_| reply(logins.fetch_add(1, Ordering::SeqCst)))
}

/// It lasts an hour, by a clock that is years behind ours.
pub fn token(number: usize, project: &str, catalog: &Value) -> Reply {
    let body = json!({"token": {
        "issued_at": "2001-01-01T00:00:00.000000Z",
        "expires_at": "2001-01-01T01:00:00.000000Z",
        "project": {"id": project},
        "catalog": catalog,
    }});
    Reply::new(201, body).header("x-subject-token", &format!("token-{number}"))
}

/// `extra` is further settings of the cloud, in YAML's flow style.
pub fn credentials(auth_url: &str, extra: &str) -> Credentials {
    let auth = format!("auth_url: '{auth_url}', username: demo, password: {PASSWORD}");
    secret(&format!(
        "clouds: {{main: {{auth: {{{auth}, project_name: demo}}, {extra}}}}}"
    ))
}

pub fn secret(yaml: &str) -> Credentials {
    Credentials {
        data: [("clouds.yaml".to_owned(), yaml.into())].into(),
        cloud_name: "main".to_owned(),
    }
}

/// A Secret for the plain provider.
pub fn plain_secret(keys: &[(&str, &str)]) -> Credentials {
    let data = keys.iter().map(|&(key, value)| (key.into(), value.into()));
    Credentials {
        data: data.collect(),
        ..Credentials::default()
    }
}

/// The clock runs between calls, or it would skip ahead to their timeouts.
pub async fn wait_seconds(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}

/// Asserts that `result` is an error whose message has `text`, and no secret.
#[track_caller]
pub fn assert_fails<T>(result: Result<T, CloudError>, text: &str) -> CloudError {
    let Err(error) = result else {
        panic!("expected an error with {text:?}")
    };
    assert!(
        error.to_string().contains(text),
        "{text:?} is not in: {error}"
    );
    let all = format!("{error} {error:?} {} {}", error.message(), error.body());
    assert!(
        !all.contains(PASSWORD) && !all.contains("token-"),
        "a secret is in: {all}"
    );
    error
}
