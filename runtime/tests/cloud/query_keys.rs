//! An API key in the query reaches the server, and nothing else.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use orc_runtime::plain::Plain;
use orc_runtime::{Api, ClientOptions, Collection, Paging, Provider, Search, Session};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::fake::*;
use crate::server::{Reply, Server};

const KEY: &str = "hush/+=";
const SENT: &str = "key=hush%2F%2B%3D";

async fn session(server: &Server, more: &[(&str, &str)]) -> Arc<dyn Session> {
    let keys = [&[("endpoint", &*server.url), ("apiKey", KEY)], more].concat();
    let provider = Plain::new(PLAIN, ClientOptions::default()).key_query("key");
    provider.connect(&plain_secret(&keys)).await.unwrap()
}

#[tokio::test]
async fn the_secret_can_choose_another_place() {
    let server = Server::start(ok);
    for more in [&[][..], &[("apiKeyQuery", "k")], &[("apiKeyHeader", "k")]] {
        ping(&*session(&server, more).await).await.unwrap();
    }
    let lines = [
        &format!("GET /items?{SENT}"),
        "GET /items?k=hush%2F%2B%3D",
        "GET /items",
    ];
    assert_eq!(server.lines(), lines);
    assert_eq!(server.seen()[2].header("k"), KEY);
}

#[tokio::test]
async fn links_lose_the_key_and_each_page_has_it_once() {
    let server = Server::start(|seen| {
        let own = format!("/items/1?{SENT}&other_key=hush%2F%2B%3Dx");
        match seen.target.contains("page=2") {
            true => Reply::new(200, json!([{"id": 2}])),
            false => Reply::new(200, json!([{"id": 1, "self": own}]))
                .header("link", &format!("</items?{SENT}&page=2>; rel=next")),
        }
    });
    let (session, parents) = (session(&server, &[]).await, BTreeMap::new());
    let items = Collection::new(SHOP, "items").paging(Paging::LinkHeader);
    let found: Vec<Value> = (Api::new(&*session, &items, &parents)
        .list(&Search::new())
        .await)
        .unwrap();
    assert_eq!(
        found[0]["self"],
        "/items/1?key=hidden&other_key=hush%2F%2B%3Dx"
    );
    assert_eq!(
        server.lines(),
        [
            format!("GET /items?{SENT}"),
            format!("GET /items?page=2&{SENT}")
        ]
    );
    let first = ping(&*session).await.unwrap();
    assert_eq!(
        first.header("link"),
        Some("</items?key=hidden&page=2>; rel=next")
    );
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
async fn no_error_or_log_line_has_the_key() {
    let log = Log::default();
    let writer = log.clone();
    let logger = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
    // A thread's own logger can miss a line that another test's thread is first to reach.
    tracing::subscriber::set_global_default(logger.with_writer(move || writer.clone()).finish())
        .unwrap();
    let servers = [
        Server::start(|seen| Reply::new(404, format!("<p>no {} or {KEY}</p>", seen.target))),
        Server::start(|_| Reply::new(401, r#"{"sent": ["hush\/+=", "hush/%2B%3D"]}"#)),
        Server::start(|seen| Reply::new(302, "").header("location", &seen.target)),
        Server::start(|_| Reply::HangUp),
    ];
    for server in servers {
        let error = ping(&*session(&server, &[]).await).await.unwrap_err();
        let all = format!("{error} {error:?} {}", error.body());
        assert!(
            !all.contains("hush") && std::error::Error::source(&error).is_none(),
            "{all}"
        );
    }
    let log = String::from_utf8(log.0.lock().clone()).unwrap();
    assert!(log.contains("cloud call") && !log.contains("hush"), "{log}");
}
