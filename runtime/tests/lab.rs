//! The OpenStack client against real Keystone, Neutron and Octavia.
//!
//! With the lab up, from the root of the repository:
//!
//! ```text
//! eval "$(tests/e2e/lab/lab env)"
//! cargo test -p orc-runtime --features lab --test lab
//! ```

#[path = "lab/tenants.rs"]
mod tenants;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, resume_unwind};
use std::sync::Arc;

use futures::FutureExt;
use orc_runtime::openstack::OpenStack;
use orc_runtime::{
    Api, Change, ClientOptions, CloudError, Collection, Credentials, Outcome, Provider, Request,
    Response, Scope, Search, Service, Session, TagMatch,
};
use parking_lot::Mutex;
use serde_json::{Value, json};

const KEYSTONE: Service = Service {
    name: "identity",
    types: &["identity"],
    version: "v3",
};
const NEUTRON: Service = Service {
    name: "network",
    types: &["network"],
    version: "v2.0",
};
const OCTAVIA: Service = Service {
    name: "load-balancer",
    types: &["load-balancer"],
    version: "v2",
};

const fn collection(
    service: Service,
    path: &'static str,
    one: &'static str,
    many: &'static str,
) -> Collection {
    Collection::new(service, path).envelope(one).list_key(many)
}

const USERS: Collection = collection(KEYSTONE, "users", "user", "users");
const APPLICATION_CREDENTIALS: Collection = collection(
    KEYSTONE,
    "users/{user_id}/application_credentials",
    "application_credential",
    "application_credentials",
);
const NETWORKS: Collection = collection(NEUTRON, "networks", "network", "networks");
const LOAD_BALANCERS: Collection = collection(
    OCTAVIA,
    "lbaas/loadbalancers",
    "loadbalancer",
    "loadbalancers",
);
const MEMBERS: Collection = collection(
    OCTAVIA,
    "lbaas/pools/{pool_id}/members",
    "member",
    "members",
);
const FLAVOR_PROFILES: Collection = collection(
    OCTAVIA,
    "lbaas/flavorprofiles",
    "flavorprofile",
    "flavorprofiles",
);

const NO_SUCH_ID: &str = "00000000-0000-4000-8000-000000000001";
static NO_PARENTS: BTreeMap<String, String> = BTreeMap::new();

fn clouds_yaml() -> String {
    let path = std::env::var("OS_CLIENT_CONFIG_FILE").expect("the lab's environment is not set");
    std::fs::read_to_string(path).expect("the lab has no clouds.yaml")
}

fn secret(yaml: &str, cloud: &str) -> Credentials {
    Credentials {
        data: [("clouds.yaml".to_owned(), yaml.into())].into(),
        cloud_name: cloud.to_owned(),
    }
}

async fn connect(yaml: &str, cloud: &str) -> Result<Arc<dyn Session>, CloudError> {
    OpenStack::new(ClientOptions::default())
        .connect(&secret(yaml, cloud))
        .await
}

async fn member() -> Arc<dyn Session> {
    connect(&clouds_yaml(), "openstack").await.unwrap()
}

async fn admin() -> Arc<dyn Session> {
    connect(&clouds_yaml(), "openstack-admin").await.unwrap()
}

fn unique_name() -> String {
    format!("runtime-test-{:08x}", fastrand::u32(..))
}

fn id(resource: &Value) -> &str {
    resource["id"].as_str().unwrap()
}

/// Creates a resource from each body, runs `test`, and deletes them even if it panics.
async fn with_resources(api: Api<'_>, bodies: &[Value], test: impl AsyncFnOnce(&[Value])) {
    let mut created: Vec<Value> = Vec::new();
    let run = async {
        for body in bodies {
            created.push(api.create(body).await.unwrap());
        }
        test(&created).await;
    };
    let result = AssertUnwindSafe(run).catch_unwind().await;
    for resource in &created {
        api.delete(id(resource)).await.unwrap();
    }
    result.unwrap_or_else(|panic| resume_unwind(panic));
}

/// Asks for pages of one item, as a server with a low page limit would give unasked.
struct SmallPages {
    inner: Arc<dyn Session>,
    pages: Mutex<usize>,
}

#[async_trait::async_trait]
impl Session for SmallPages {
    fn scope(&self) -> Scope {
        self.inner.scope()
    }

    fn key(&self) -> &str {
        self.inner.key()
    }

    async fn send(&self, service: &Service, mut request: Request) -> Result<Response, CloudError> {
        if !request.query.iter().any(|(name, _)| name == "limit") {
            request = request.query("limit", "1");
        }
        *self.pages.lock() += 1;
        self.inner.send(service, request).await
    }
}

/// Creates two resources of one name and several decoys, and finds the two page by page.
async fn check_paging(session: Arc<dyn Session>, collection: Collection, template: Value) {
    let (name, decoy) = (unique_name(), unique_name());
    let bodies = [&name, &decoy, &name, &decoy, &decoy].map(|name| {
        let mut body = template.clone();
        body["name"] = json!(name);
        body
    });
    let small = SmallPages {
        inner: session.clone(),
        pages: Mutex::new(0),
    };
    with_resources(
        Api::new(&*session, &collection, &NO_PARENTS),
        &bodies,
        async |created| {
            let search = Search::new().query("name", &name);
            let found: Vec<Value> = Api::new(&small, &collection, &NO_PARENTS)
                .list(&search)
                .await
                .unwrap();
            let mut found: Vec<_> = found.iter().map(id).collect();
            let mut expected = [id(&created[0]), id(&created[2])];
            found.sort_unstable();
            expected.sort_unstable();
            assert_eq!(found, expected);
            // Without the filter, the decoys would take pages too.
            assert!((2..=3).contains(&*small.pages.lock()));
        },
    )
    .await;
}

#[tokio::test]
async fn a_password_logs_in_with_or_without_v3() {
    let session = member().await;
    assert_eq!(session.scope().region.unwrap(), "RegionOne");
    let unversioned = connect(&clouds_yaml().replace("/v3", ""), "openstack")
        .await
        .unwrap();
    assert_eq!(
        unversioned.scope().project.unwrap(),
        session.scope().project.unwrap()
    );

    let wrong = clouds_yaml().replace("password: ", "password: not-the-");
    let error = connect(&wrong, "openstack").await.err().unwrap();
    let message = "401 Unauthorized: The request you have made requires authentication.";
    assert!(error.to_string().ends_with(message), "{error}");
}

#[tokio::test]
async fn an_application_credential_logs_in_by_id_or_name() {
    let (member, admin, name) = (member().await, admin().await, unique_name());
    let demo = Search::new().query("name", "demo");
    let users: Vec<Value> = Api::new(&*admin, &USERS, &NO_PARENTS)
        .list(&demo)
        .await
        .unwrap();
    let parents = [("user_id".to_owned(), id(&users[0]).to_owned())].into();
    let api = Api::new(&*member, &APPLICATION_CREDENTIALS, &parents);
    with_resources(api, &[json!({"name": name})], async |created| {
        let (url, secret) = (member.key(), &created[0]["secret"]);
        for which in [
            format!("application_credential_id: {}", id(&created[0])),
            format!("application_credential_name: {name}, username: demo"),
        ] {
            let auth =
                format!("auth_url: '{url}', application_credential_secret: {secret}, {which}");
            let yaml = format!(
                "clouds: {{app: {{auth_type: v3applicationcredential, auth: {{{auth}}}}}}}"
            );
            let session = connect(&yaml, "app").await.unwrap();
            assert_eq!(session.scope(), member.scope());
            assert!(
                Api::new(&*session, &NETWORKS, &NO_PARENTS)
                    .lacks(NO_SUCH_ID)
                    .await
                    .unwrap()
            );
        }
    })
    .await;
}

#[tokio::test]
async fn a_network_is_updated_tagged_found_and_deleted() {
    let (session, tags) = (member().await, [unique_name(), unique_name()]);
    let api = Api::new(&*session, &NETWORKS, &NO_PARENTS);
    let mut network = String::new();
    with_resources(api, &[json!({"name": unique_name()})], async |created| {
        network = id(&created[0]).to_owned();
        api.update(&network, &json!({"description": "a & b é"}))
            .await
            .unwrap();
        assert_eq!(
            api.replace_tags(&network, &tags, &[]).await.unwrap(),
            Change::Sent
        );
        let search = Search::new()
            .query("description", "a & b é")
            .query("shared", false)
            .query_tags(TagMatch::All, &tags);
        let found: Vec<Value> = api.list(&search).await.unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(id)), [&network]);
        assert!(!api.lacks(&network).await.unwrap());

        let error = api
            .update(&network, &json!({"colour": "red"}))
            .await
            .unwrap_err();
        assert_eq!(
            (error.status(), error.outcome()),
            (Some(400), Outcome::Refused)
        );
        assert_eq!(error.message(), "Unrecognized attribute(s) 'colour'");
    })
    .await;
    assert!(api.get::<Value>(&network).await.unwrap_err().is_gone());
    assert!(api.lacks(&network).await.unwrap());
}

#[tokio::test]
async fn neutrons_pages_are_followed() {
    check_paging(member().await, NETWORKS, json!({})).await;
}

#[tokio::test]
async fn octavias_pages_keep_our_filter() {
    let profile = json!({"provider_name": "amphora", "flavor_data": "{}"});
    check_paging(admin().await, FLAVOR_PROFILES, profile).await;
}

#[tokio::test]
async fn each_service_says_which_resource_is_gone() {
    let session = admin().await;
    for collection in [USERS, NETWORKS, LOAD_BALANCERS] {
        let error = Api::new(&*session, &collection, &NO_PARENTS)
            .get::<Value>(NO_SUCH_ID)
            .await
            .unwrap_err();
        assert!(error.is_gone() && !error.message().contains('{'), "{error}");

        let wrong_path = Collection::new(*collection.service(), "wrong");
        let api = Api::new(&*session, &wrong_path, &NO_PARENTS);
        let error = api.get::<Value>(NO_SUCH_ID).await.unwrap_err();
        assert!(error.status() == Some(404) && !error.is_gone(), "{error}");
        api.lacks(NO_SUCH_ID).await.unwrap_err();
    }
}

#[tokio::test]
async fn a_member_goes_with_its_pool() {
    let session = member().await;
    let parents = [("pool_id".to_owned(), NO_SUCH_ID.to_owned())].into();
    let (api, member) = (
        Api::new(&*session, &MEMBERS, &parents),
        NO_SUCH_ID.replace('1', "2"),
    );
    assert_eq!(
        api.get::<Value>(&member).await.unwrap_err().status(),
        Some(404)
    );
    assert!(api.lacks(&member).await.unwrap());
}
