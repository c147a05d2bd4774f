//! A cached login whose project has been deleted, while the services still take its token.

use std::sync::Arc;

use orc_runtime::openstack::OpenStack;
use orc_runtime::{ClientOptions, CloudError, Method, Provider, Request, Response, Session};
use parking_lot::Mutex;
use serde_json::json;

use crate::fake::*;
use crate::server::{Reply, Server};

struct World {
    /// The number of the project that has the Secret's name. Its tokens have the same.
    project: Arc<Mutex<Option<usize>>>,
    keystone: Server,
    service: Server,
    provider: OpenStack,
}

impl World {
    fn new() -> Self {
        let (service, project) = (Server::start(ok), Arc::new(Mutex::new(Some(1))));
        let endpoints =
            |version| json!([{"interface": "public", "url": format!("{}/{version}", service.url)}]);
        let catalog = json!([
            {"type": "shop", "endpoints": endpoints("v2")},
            {"type": "identity", "endpoints": endpoints("v3")},
        ]);
        let current = project.clone();
        let keystone = Server::start(move |seen| match (*current.lock(), &*seen.method) {
            (Some(number), "POST") => token(number, &format!("project-{number}"), &catalog),
            (Some(number), _) if seen.header("x-subject-token") == format!("token-{number}") => {
                Reply::new(200, "{}")
            }
            _ => fault(401, "Who are you?"),
        });
        Self {
            project,
            keystone,
            service,
            provider: OpenStack::new(ClientOptions::default()),
        }
    }

    async fn session(&self) -> Arc<dyn Session> {
        self.provider
            .connect(&credentials(&self.keystone.url, ""))
            .await
            .unwrap()
    }

    async fn send(&self, method: Method) -> Result<Response, CloudError> {
        self.session()
            .await
            .send(&SHOP, Request::new(method, "items"))
            .await
    }

    async fn delete_project(&self, id: &str) {
        let request = Request::new(Method::DELETE, format!("projects/{id}"));
        self.session().await.send(&IDENTITY, request).await.unwrap();
    }

    /// The token of each create.
    fn creates(&self) -> Vec<String> {
        let creates = self
            .service
            .seen()
            .into_iter()
            .filter(|it| it.method == "POST");
        creates
            .map(|it| it.header("x-auth-token").to_owned())
            .collect()
    }
}

#[tokio::test]
async fn steady_creates_cost_no_check_and_the_first_after_a_pause_costs_one() {
    let world = World::new();
    for _ in 0..5 {
        world.send(Method::POST).await.unwrap();
        world.delete_project("another").await;
        wait_seconds(5).await;
    }
    wait_seconds(60).await;
    world.send(Method::GET).await.unwrap();
    assert_eq!(world.keystone.lines(), ["POST /v3/auth/tokens"]);
    futures::future::try_join_all((0..5).map(|_| world.send(Method::POST)))
        .await
        .unwrap();
    assert_eq!(
        world.keystone.lines()[1..],
        ["GET /v3/auth/tokens?nocatalog="]
    );
}

#[tokio::test]
async fn a_project_that_someone_else_replaced_is_noticed_after_a_pause_or_a_delete() {
    for (last_call, seconds) in [(Method::GET, 11), (Method::DELETE, 0)] {
        let world = World::new();
        world.send(Method::POST).await.unwrap();
        wait_seconds(seconds).await;
        world.send(last_call).await.unwrap();
        *world.project.lock() = Some(2);
        assert_fails(world.send(Method::POST).await, "another project");
        world.send(Method::POST).await.unwrap();
        assert_eq!(world.creates(), ["token-1", "token-2"]);
    }
}

#[tokio::test]
async fn a_project_that_we_replaced_is_noticed_at_once() {
    let world = World::new();
    world.delete_project("project-1").await;
    *world.project.lock() = Some(2);
    assert_eq!(world.session().await.scope().project.unwrap(), "project-2");
}

#[tokio::test]
async fn in_a_project_that_we_deleted_things_can_be_deleted_but_not_made() {
    let world = World::new();
    world.delete_project("project-1").await;
    *world.project.lock() = None;
    world.send(Method::DELETE).await.unwrap();
    assert_fails(world.send(Method::POST).await, "Who are you?");
    assert!(world.creates().is_empty());
}

#[tokio::test]
async fn an_outage_of_keystone_holds_up_no_create() {
    let service = Server::start(ok);
    let catalog = catalog(&format!("{}/v2", service.url));
    let keystone = scripted_keystone(move |call| match call {
        1 => token(1, "p", &catalog),
        _ => fault(503, "Down"),
    });
    let session = connect(&credentials(&keystone.url, "")).await.unwrap();
    wait_seconds(60).await;
    session
        .send(&SHOP, Request::new(Method::POST, "items"))
        .await
        .unwrap();
    assert_eq!(keystone.seen().len(), 2);
}
