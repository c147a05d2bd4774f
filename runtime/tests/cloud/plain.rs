//! The provider for any REST API, and the ways in which such APIs differ, against HTTP servers on loopback.

#[allow(dead_code, reason = "the other test binary uses the rest")]
mod server;

use std::collections::BTreeMap;
use std::sync::Arc;

use orc_runtime::plain::{Plain, Profile};
use orc_runtime::{
    Api, ClientOptions, CloudError, Collection, Credentials, Paging, Provider, Search, Service,
    Session, UpdateFormat, Verb,
};
use serde_json::{Value, json};
use server::{Reply, Seen, Server};

const SHOP: Profile = Profile {
    name: "Shop",
    base_path: "/api/v1",
    key_header: Some("X-Key"),
    headers: &[("X-Version", "3")],
    query: &[],
};
const TOYS: Collection = Collection::new(
    Service {
        name: "shop",
        types: &[],
        version: "",
    },
    "toys",
);
static NO_PARENTS: BTreeMap<String, String> = BTreeMap::new();

async fn connect(keys: &[(&str, &str)]) -> Result<Arc<dyn Session>, CloudError> {
    let data = keys
        .iter()
        .map(|(key, value)| (key.to_string(), value.as_bytes().to_vec()))
        .collect();
    Plain::new(SHOP, ClientOptions::default())
        .connect(&Credentials {
            data,
            ..Credentials::default()
        })
        .await
}

async fn shop(
    answer: impl Fn(&Seen) -> Reply + Send + Sync + 'static,
) -> (Server, Arc<dyn Session>) {
    let server = Server::start(answer);
    let session = connect(&[("endpoint", &server.url), ("token", "t0ps3cret")])
        .await
        .unwrap();
    (server, session)
}

#[tokio::test]
async fn each_sort_of_credentials_goes_into_its_header() {
    let server = Server::start(|_| Reply::new(200, json!({"id": 7})));
    for (path, keys, header, value) in [
        (
            "",
            &[("token", "abc\r\n")][..],
            "authorization",
            "Bearer abc",
        ),
        ("/api/v1/\n", &[("apiKey", "abc")], "x-key", "abc"),
        (
            "/",
            &[("apiKey", "token abc"), ("apiKeyHeader", "Authorization")],
            "authorization",
            "token abc",
        ),
        (
            "",
            &[("username", "\u{feff}me\n"), ("password", "p w\n")],
            "authorization",
            "Basic bWU6cCB3",
        ),
    ] {
        let endpoint = format!("{}{path}", server.url);
        let session = connect(&[&[("endpoint", endpoint.as_str())], keys].concat())
            .await
            .unwrap();
        Api::new(&*session, &TOYS, &NO_PARENTS)
            .get::<Value>("7")
            .await
            .unwrap();
        let seen = server.seen().pop().unwrap();
        assert_eq!(seen.header("x-version"), "3");
        assert_eq!(
            (seen.line().as_str(), seen.header(header)),
            ("GET /api/v1/toys/7", value)
        );
    }
}

#[tokio::test]
async fn a_bad_secret_is_explained_without_its_values() {
    let endpoint = ("endpoint", "http://127.0.0.1");
    for (keys, reason) in [
        (&[("token", "hush")][..], "has no key \"endpoint\""),
        (
            &[("endpoint", "http://me:hush@127.0.0.1"), ("token", "hush")],
            "no user name or password",
        ),
        (&[endpoint], "exactly one of"),
        (
            &[endpoint, ("token", "hush"), ("apiKey", "hush")],
            "exactly one of",
        ),
        (
            &[endpoint, ("apiKey", "hush"), ("apiKeyHeader", "hush hush")],
            "no name of a header",
        ),
    ] {
        let message = connect(keys).await.err().unwrap().to_string();
        assert!(
            message.contains(reason) && !message.contains("hush"),
            "{message}"
        );
    }
}

#[tokio::test]
async fn errors_have_the_servers_words_and_not_the_token() {
    for (body, words) in [
        (
            json!({"message": "no", "errors": ["t0ps3cret is wrong"], "url": "u"}),
            "no; [hidden] is wrong",
        ),
        (json!({"error": {"message": "no"}}), "no"),
        (json!({"name": "is taken"}), r#"{"name":"is taken"}"#),
    ] {
        let (_server, session) = shop(move |_| Reply::new(400, &body)).await;
        let error = Api::new(&*session, &TOYS, &NO_PARENTS)
            .delete("7")
            .await
            .unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("DELETE toys/7: 400 Bad Request: {words}")
        );
    }
}

#[tokio::test]
async fn every_style_of_paging_reads_the_whole_list() {
    let answer = |seen: &Seen| {
        let asks = |queries: &[&str]| queries.iter().any(|query| seen.target.ends_with(query));
        if asks(&["at=2", "page=2", "skip=2"]) {
            return Reply::new(200, json!({"toys": [{"id": 3}], "meta": {"cursor": ""}}));
        } else if asks(&["page=3", "skip=3"]) {
            return Reply::new(200, json!({"toys": []}));
        }
        let body = json!({"toys": [{"id": 1}, {"id": 2}], "meta": {"cursor": 2}, "@odata.next": "/elsewhere?at=2"});
        Reply::new(200, body).header("Link", r#"</x?at=9>; rel="last", </x?at=2>; rel="next""#)
    };
    for (paging, calls) in [
        (Paging::LinkHeader, 2),
        (Paging::NextLink("@odata.next"), 2),
        (
            Paging::Cursor {
                parameter: "at",
                field: "meta.cursor",
            },
            2,
        ),
        (
            Paging::Page {
                parameter: "page",
                first: 1,
            },
            3,
        ),
        (Paging::Offset("skip"), 3),
    ] {
        let (server, session) = shop(answer).await;
        let toys = TOYS.list_key("toys").paging(paging);
        let found: Vec<Value> = Api::new(&*session, &toys, &NO_PARENTS)
            .list(&Search::new())
            .await
            .unwrap();
        assert_eq!(
            json!(found),
            json!([{"id": 1}, {"id": 2}, {"id": 3}]),
            "{paging:?}"
        );
        let seen = server.seen();
        assert!(
            seen.len() == calls && seen.iter().all(|it| it.target.starts_with("/api/v1/toys")),
            "{seen:?}"
        );
    }
}

#[tokio::test]
async fn a_server_that_ignores_the_page_number_is_asked_only_twice() {
    let (server, session) = shop(|_| Reply::new(200, json!([{"id": 1}]))).await;
    let toys = TOYS.paging(Paging::Page {
        parameter: "page",
        first: 1,
    });
    let found: Vec<Value> = Api::new(&*session, &toys, &NO_PARENTS)
        .list(&Search::new())
        .await
        .unwrap();
    assert_eq!((found.len(), server.seen().len()), (1, 2));
}

#[tokio::test]
async fn a_create_that_answers_only_with_a_location_is_read_from_there() {
    let (server, session) = shop(|seen| match seen.method.as_str() {
        "POST" => Reply::new(201, "").header("Location", "/api/v1/toys/7"),
        _ => Reply::new(200, json!({"data": {"id": 7}})),
    })
    .await;
    let toys = TOYS.envelope("data").bare_requests();
    let made: Value = Api::new(&*session, &toys, &NO_PARENTS)
        .create(&json!({"name": "a"}))
        .await
        .unwrap();
    let seen = server.seen();
    assert_eq!(
        (made, &seen[0].body, seen[1].line()),
        (
            json!({"id": 7}),
            &json!({"name": "a"}),
            "GET /api/v1/toys/7".into()
        )
    );
}

#[tokio::test]
async fn a_merge_patch_removes_the_keys_that_the_spec_no_longer_has() {
    let (server, session) = shop(|_| {
        Reply::new(
            200,
            json!({"id": 7, "size": 1, "tags": {"a": "1", "b": "2"}}),
        )
    })
    .await;
    let toys = TOYS
        .update_verb(Verb::Patch)
        .update_format(UpdateFormat::MergePatch);
    Api::new(&*session, &toys, &NO_PARENTS)
        .update("7", &json!({"tags": {"a": "3"}}))
        .await
        .unwrap();
    assert_eq!(
        server.seen().pop().unwrap().body,
        json!({"tags": {"a": "3", "b": null}})
    );
}

#[tokio::test]
async fn a_list_that_says_it_is_truncated_proves_nothing_gone() {
    let (_server, session) =
        shop(|_| Reply::new(200, json!({"toys": [], "truncated": true}))).await;
    let toys = TOYS.list_key("toys");
    let lacks = Api::new(&*session, &toys, &NO_PARENTS).lacks("7").await;
    let error = lacks.unwrap_err().to_string();
    assert!(error.contains("the server truncated it"), "{error}");
}

#[tokio::test]
async fn a_search_reads_each_item_of_a_listing_of_summaries() {
    let (_server, session) = shop(|seen| match seen.target.rsplit_once("toys/") {
        Some((_, id)) => Reply::new(200, json!({"id": id, "name": format!("toy {id}")})),
        None => Reply::new(200, json!([1, 2])),
    })
    .await;
    let (toys, search) = (TOYS.read_listed(), Search::new().check("name", "toy 2"));
    let found: Vec<Value> = Api::new(&*session, &toys, &NO_PARENTS)
        .list(&search)
        .await
        .unwrap();
    assert_eq!(found, [json!({"id": "2", "name": "toy 2"})]);
}

#[tokio::test]
async fn an_update_repeats_a_reference_that_comes_back_as_an_object() {
    let (server, session) =
        shop(|_| Reply::new(200, json!({"id": 7, "size": 1, "owner": {"id": 5}}))).await;
    let toys = TOYS
        .update_repeats(&["size"])
        .update_echoes(&[("owner_id", "owner.id")]);
    Api::new(&*session, &toys, &NO_PARENTS)
        .update("7", &json!({"name": "a"}))
        .await
        .unwrap();
    assert_eq!(
        server.seen().pop().unwrap().body,
        json!({"name": "a", "size": 1, "owner_id": 5})
    );
}
