//! Forms, addresses, sparse replies, versions and the ends of listings, as they go over HTTP.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use orc_runtime::plain::{Plain, Profile};
use orc_runtime::{
    Api, ClientOptions, CloudError, Collection, Credentials, Operation, Operations, Paging,
    Provider, Search, Service, Session,
};
use serde_json::{Value, json};

use crate::server::{Reply, Seen, Server};

const SHOP: Profile = Profile {
    name: "Shop",
    base_path: "",
    key_header: None,
    headers: &[],
    query: &[],
};
const SERVICE: Service = Service {
    name: "shop",
    types: &[],
    version: "",
};
const TOYS: Collection = Collection::new(SERVICE, "toys");
const BY_NUMBER: Paging = Paging::Page {
    parameter: "page",
    first: 1,
};

/// A server, and a session with it in which the parent `site` is `a&b`.
struct Shop {
    server: Server,
    session: Arc<dyn Session>,
    parents: BTreeMap<String, String>,
}

impl Shop {
    async fn new(answer: impl Fn(&Seen) -> Reply + Send + Sync + 'static) -> Self {
        let server = Server::start(answer);
        let data = [("endpoint", server.url.as_str()), ("token", "t0ps3cret")];
        let credentials = Credentials {
            data: data.map(|(key, it)| (key.to_owned(), it.into())).into(),
            ..Credentials::default()
        };
        let provider = Plain::new(SHOP, ClientOptions::default());
        Self {
            server,
            session: provider.connect(&credentials).await.unwrap(),
            parents: [("site".to_owned(), "a&b".to_owned())].into(),
        }
    }

    fn api<'a>(&'a self, collection: &'a Collection) -> Api<'a> {
        Api::new(&*self.session, collection, &self.parents)
    }

    async fn count(&self, collection: Collection) -> Result<usize, CloudError> {
        let found = self.api(&collection).list::<Value>(&Search::new()).await;
        found.map(|all| all.len())
    }
}

fn ok(body: Value) -> Reply {
    Reply::new(200, body)
}

#[tokio::test]
async fn a_form_goes_to_a_parent_in_the_query_and_a_location_gives_the_id() {
    const CALLS: Operations = Operations::new()
        .create(
            Operation::post("toys.json")
                .query(&[("site", "{site}")])
                .deep_form(),
        )
        .read(Operation::get("toys/{id}.json"));
    let shop = Shop::new(|seen| match seen.method.as_str() {
        "POST" => Reply::new(201, "").header("Location", "https://elsewhere/toys/7.json"),
        _ => ok(json!({"id": 7, "properties": {"id": 9, "name": "a b"}})),
    })
    .await;
    let toys = TOYS.operations(&CALLS).lift("properties");
    let fields = json!({"name": "a b", "size": {"w": 1}});
    let made: Value = shop.api(&toys).create(&fields).await.unwrap();
    assert_eq!(made, json!({"id": 7, "name": "a b"}));
    let lines = ["POST /toys.json?site=a%26b", "GET /toys/7.json"];
    assert_eq!(shop.server.lines(), lines);
    let create = &shop.server.seen()[0];
    assert_eq!(create.text, "name=a+b&size%5Bw%5D=1");
    let form = "application/x-www-form-urlencoded";
    assert_eq!(create.header("content-type"), form);
}

#[tokio::test]
async fn an_id_that_only_the_path_has_is_put_into_the_resource() {
    const READ: Operations = Operations::new().read(Operation::get("toys/{id}"));
    const BARE: Operations = READ.create(Operation::put("toys/{id}"));
    const TWICE: Operations = READ.create(Operation::put("toys/{id}").id_in_body());
    for (calls, body) in [(&BARE, ""), (&TWICE, r#"{"id":"kite"}"#)] {
        let shop = Shop::new(|seen| match seen.method.as_str() {
            "PUT" => Reply::new(204, ""),
            _ => ok(json!({"size": 1})),
        })
        .await;
        let toys = TOYS.operations(calls).replies_lack_id();
        let made: Value = shop
            .api(&toys)
            .create(&json!({"id": "kite"}))
            .await
            .unwrap();
        assert_eq!(made, json!({"id": "kite", "size": 1}));
        assert_eq!(shop.server.lines(), ["PUT /toys/kite", "GET /toys/kite"]);
        assert_eq!(shop.server.seen()[0].text, body);
    }
}

#[tokio::test]
async fn a_name_moves_into_the_path_of_a_create() {
    const CALLS: Operations = Operations::new()
        .create(Operation::post("toys/{name}"))
        .read(Operation::get("toys/{id}"));
    let shop = Shop::new(|_| ok(json!({"id": 7}))).await;
    let (toys, fields) = (TOYS.operations(&CALLS), json!({"name": "a/b", "size": 1}));
    shop.api(&toys).create::<Value>(&fields).await.unwrap();
    assert_eq!(shop.server.lines(), ["POST /toys/a%2Fb"]);
    assert_eq!(shop.server.seen()[0].body, json!({"size": 1}));
}

#[tokio::test]
async fn a_conflict_is_no_refusal_if_the_version_has_moved_on() {
    for (status, step, refusal) in [(409, 1, None), (412, 1, None), (409, 0, Some(409))] {
        let version = AtomicU32::new(4);
        let shop = Shop::new(move |seen| match seen.method.as_str() {
            "PUT" => Reply::new(status, json!({"message": "conflict"})),
            _ => ok(json!({"id": 7, "version": version.fetch_add(step, Ordering::Relaxed)})),
        })
        .await;
        let toys = TOYS.update_echoes(&[("current", "version")]);
        let sent = shop.api(&toys).update("7", &json!({"name": "a"})).await;
        assert_eq!(sent.unwrap_err().status(), refusal);
        let body = json!({"name": "a", "current": 4});
        assert_eq!(shop.server.seen()[1].body, body);
    }
}

#[tokio::test]
async fn a_query_can_hold_what_was_just_read() {
    const VERSION: &[(&str, &str)] = &[("v", "{.Version.Index}"), ("tag", "{.etag}")];
    const CALLS: Operations = Operations::new()
        .read(Operation::get("toys/{id}"))
        .update(Operation::post("toys/{id}").query(VERSION))
        .delete(Operation::delete("toys/{id}").query(VERSION));
    let shop = Shop::new(|_| ok(json!({"id": 7, "size": 1, "Version": {"Index": 12}}))).await;
    let toys = TOYS.operations(&CALLS).update_repeats(&["size"]);
    shop.api(&toys)
        .update("7", &json!({"name": "a"}))
        .await
        .unwrap();
    shop.api(&toys).delete("7").await.unwrap();
    let lines = [
        "GET /toys/7",
        "POST /toys/7?v=12",
        "GET /toys/7",
        "DELETE /toys/7?v=12",
    ];
    assert_eq!(shop.server.lines(), lines);
    assert_eq!(shop.server.seen()[1].body, json!({"name": "a", "size": 1}));
}

#[tokio::test]
async fn a_later_page_replaces_the_number_that_the_first_needs() {
    let toys = TOYS
        .list_key("toys")
        .paging(BY_NUMBER)
        .list_query(&[("page", "1")]);
    let shop = Shop::new(|seen| match seen.target.as_str() {
        "/toys?page=1" => ok(json!({"toys": [{"id": 1}]})),
        "/toys?page=2" => ok(json!({"toys": [{"id": 2}]})),
        _ => ok(json!({"toys": []})),
    })
    .await;
    assert_eq!(shop.count(toys).await.unwrap(), 2);
}

#[tokio::test]
async fn no_page_is_asked_for_after_one_that_says_it_is_the_last() {
    let toys = TOYS.list_key("toys").paging(BY_NUMBER);
    for toys in [toys.paging_more("next"), toys.paging_pages("pages")] {
        let shop = Shop::new(|seen| match seen.target.as_str() {
            "/toys" => ok(json!({"toys": [{"id": 1}], "next": 2, "pages": 2})),
            _ => ok(json!({"toys": [{"id": 2}], "next": 0, "pages": 2})),
        })
        .await;
        assert_eq!(shop.count(toys).await.unwrap(), 2);
        assert_eq!(shop.server.lines(), ["GET /toys", "GET /toys?page=2"]);
    }
}

#[tokio::test]
async fn a_404_ends_a_listing_only_if_nothing_has_promised_that_page() {
    let shop = Shop::new(|seen| match seen.target.as_str() {
        "/toys" => ok(json!({"toys": [{"id": 1}], "more": true})),
        _ => Reply::new(404, json!({"detail": "Invalid page."})),
    })
    .await;
    let toys = TOYS.list_key("toys").paging(BY_NUMBER);
    assert_eq!(shop.count(toys).await.unwrap(), 1);
    let error = shop.count(toys.paging_more("more")).await.unwrap_err();
    assert_eq!(error.status(), Some(404));
}

#[tokio::test]
async fn a_cursor_may_be_the_last_id_and_a_listing_that_is_cut_off_is_an_error() {
    let shop = Shop::new(|seen| match seen.target.as_str() {
        "/toys?after=b" => ok(json!({"data": [{"id": "c"}], "has_more": false})),
        _ => ok(json!({"data": [{"id": "a"}, {"id": "b"}], "has_more": true, "total": 3})),
    })
    .await;
    let toys = TOYS.list_key("data").paging(Paging::LinkHeader);
    let by_id = toys.paging(Paging::Cursor {
        parameter: "after",
        field: "[].id",
    });
    assert_eq!(shop.count(by_id.paging_more("has_more")).await.unwrap(), 3);
    for toys in [
        toys.paging_more("has_more"),
        toys.paging_total("total"),
        toys.paging_size(2),
    ] {
        let error = shop.count(toys).await.unwrap_err().to_string();
        assert!(error.contains("seems to have more"), "{error}");
    }
}
