//! Searches and paging.

use orc_runtime::{CloudError, Collection, Paging, Search, Sensitive, TagMatch};
use serde_json::{Value, json};

use crate::fake::*;
use crate::server::{Reply, Server};

/// The IDs found, joined.
async fn find(
    cloud: &Cloud,
    collection: Collection,
    search: &Search,
) -> Result<String, CloudError> {
    let found: Vec<Value> = cloud.api(&collection).list(search).await?;
    Ok(found
        .iter()
        .map(|item| item["id"].as_str().unwrap())
        .collect())
}

#[tokio::test]
async fn every_criterion_is_checked_although_the_server_ignores_it() {
    let cloud = Cloud::start(|_| {
        Reply::new(200, json!({"items": [
            {"id": "a", "name": "web", "up": true, "note": null, "tags": ["x", "y"], "owners": [{"id": "1"}, {"id": "2"}]},
            {"id": "b", "name": "web-2", "up": "False", "note": "n", "tags": ["x"], "size": {"gb": 5}},
            {"id": "c", "name": "a&b c", "up": false, "ip": "2001:db8::1", "tags": ["p,q"]},
        ]}))
    })
    .await;
    let (all, xy) = (Search::new, ["y".to_owned(), "x".to_owned()]);
    for (search, query, ids) in [
        (
            all()
                .query("name", None::<&str>)
                .query_tags(TagMatch::Any, &[]),
            "",
            "abc",
        ),
        (all().query("name", "web"), "?name=web", "a"),
        (all().query("name", "a&b c"), "?name=a%26b+c", "c"),
        (all().query("up", false), "?up=false", "bc"),
        (
            all().query("up", false).check("name", "web-2"),
            "?up=false",
            "b",
        ),
        (all().query("note", ""), "", "ac"),
        (
            all().query_as("owner_id", "owners[].id", "2"),
            "?owner_id=2",
            "a",
        ),
        (all().check("size.gb", 5), "", "b"),
        (all().query("ip", "2001:DB8:0::1"), "", "c"),
        (
            all().query("ip", "2001:db8::1"),
            "?ip=2001%3Adb8%3A%3A1",
            "c",
        ),
        (all().query_tags(TagMatch::All, &xy), "?tags=x%2Cy", "a"),
        (
            all().query_tags(TagMatch::Any, &xy),
            "?tags-any=x%2Cy",
            "ab",
        ),
        (
            all().query_tags(TagMatch::NotAll, &xy),
            "?not-tags=x%2Cy",
            "bc",
        ),
        (
            all().query_tags(TagMatch::NotAny, &xy),
            "?not-tags-any=x%2Cy",
            "c",
        ),
        (all().check_tags(TagMatch::All, &xy), "", "a"),
        (
            all().query_tags(TagMatch::All, &["p,q".to_owned()]),
            "",
            "c",
        ),
        (all().query("password", Sensitive::new(PASSWORD)), "", "abc"),
    ] {
        let stored = serde_json::to_string(&search).unwrap();
        assert!(!stored.contains(PASSWORD));
        assert_eq!(serde_json::from_str::<Search>(&stored).unwrap(), search);
        assert_eq!(find(&cloud, ITEMS, &search).await.unwrap(), ids, "{stored}");
        assert_eq!(
            cloud.service.lines().pop().unwrap(),
            format!("GET /v2/items{query}")
        );
    }
}

#[tokio::test]
async fn next_links_give_the_marker_but_not_the_host_or_the_filters() {
    let elsewhere = Server::start(ok);
    let href = format!("{}/v2/items?limit=1&marker=a&name=other", elsewhere.url);
    let links = json!([{"rel": "previous", "href": "?marker=z"}, {"rel": "next", "href": href}]);
    for (key, link) in [
        ("items_links", links.clone()),
        ("links", links),
        ("links", json!({"next": href})),
        ("next", json!("/v2/items?limit=1&marker=a")),
    ] {
        let cloud = Cloud::start(move |seen| {
            let item = |id| json!({"id": id, "name": "web"});
            Reply::new(
                200,
                match seen.target.contains("marker") {
                    false => json!({"items": [item("a")], key: link}),
                    true => json!({"items": [item("a"), item("b")], "links": {"next": null}}),
                },
            )
        })
        .await;
        let search = Search::new().query("name", "web");
        assert_eq!(find(&cloud, ITEMS, &search).await.unwrap(), "ab");
        assert_eq!(
            cloud.service.lines(),
            [
                "GET /v2/items?name=web",
                "GET /v2/items?name=web&limit=1&marker=a"
            ]
        );
        assert_eq!(
            find(&cloud, ITEMS.paging(Paging::None), &search)
                .await
                .unwrap(),
            "a"
        );
    }
    assert!(elsewhere.seen().is_empty());
}

#[tokio::test]
async fn a_list_that_is_not_whole_is_an_error() {
    for (status, second_page, text) in [
        (500, json!("Oops"), "500 Internal Server Error"),
        (200, json!({"things": []}), r#"no "items" field"#),
        (200, json!({"items": {}}), "not a list"),
        (
            200,
            json!({"items": [], "truncated": true}),
            "the server truncated it",
        ),
        (
            200,
            json!({"items": [], "next": "?marker=a"}),
            "back to an earlier page",
        ),
    ] {
        let cloud = Cloud::start(move |seen| match seen.target.contains("marker") {
            false => Reply::new(200, json!({"items": [{"id": "a"}], "next": "?marker=a"})),
            true => Reply::new(status, &second_page),
        })
        .await;
        assert_fails(find(&cloud, ITEMS, &Search::new()).await, text);
    }
}

#[tokio::test]
async fn an_endless_list_is_cut_off() {
    let cloud = Cloud::start(|seen| {
        let page: u32 = seen
            .target
            .split_once('=')
            .map_or(0, |(_, page)| page.parse().unwrap());
        Reply::new(
            200,
            json!({"items": [], "next": format!("?marker={}", page + 1)}),
        )
    })
    .await;
    assert_fails(
        find(&cloud, ITEMS, &Search::new()).await,
        "more than 1000 pages",
    );
    assert_eq!(cloud.service.seen().len(), 1000);
}

#[tokio::test]
async fn a_list_may_be_bare_and_its_items_wrapped() {
    let cloud = Cloud::start(|_| Reply::new(200, json!([{"key": {"id": "a"}}, null]))).await;
    let keys = Collection::new(SHOP, "keys")
        .list_path("keys/detail")
        .list_item_envelope("key");
    assert_eq!(find(&cloud, keys, &Search::new()).await.unwrap(), "a");
    assert_eq!(cloud.service.lines(), ["GET /v2/keys/detail"]);
}
