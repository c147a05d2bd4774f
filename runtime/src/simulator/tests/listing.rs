//! Pages and filters.

use serde_json::json;

use super::*;
use crate::cloud::{Method, Request};
use crate::rest::{Paging, Search};

#[tokio::test]
async fn each_way_of_paging_leads_through_all_resources() {
    let cursor = |field| Paging::Cursor {
        parameter: "after",
        field,
    };
    let page = Paging::Page {
        parameter: "page",
        first: 1,
    };
    for toys in [
        TOYS,
        TOYS.list_by_id(),
        TOYS.paging(Paging::LinkHeader),
        TOYS.paging(Paging::NextLink("meta.next")),
        TOYS.paging(cursor("meta.cursor")).paging_more("meta.more"),
        TOYS.paging(cursor("[].id")),
        TOYS.paging(page),
        TOYS.paging(page).paging_pages("pages"),
        TOYS.paging(Paging::Offset("skip")).paging_total("total"),
    ] {
        let shop = Shop::open(vec![resource("Toy", toys)]).await;
        for size in 0..5 {
            shop.make(&toys, json!({"size": size})).await;
        }
        let listed: Vec<Value> = shop.api(&toys).list(&Search::new()).await.unwrap();
        assert_eq!(listed.len(), 5, "{toys:?}");
        let first = shop
            .api(&toys)
            .call(Request::new(Method::GET, "toys"))
            .await;
        let first = String::from_utf8_lossy(&first.unwrap().body).into_owned();
        assert_eq!(first.matches("size").count(), 2, "{toys:?}");
    }
}

#[tokio::test]
async fn a_list_heeds_the_filters_that_it_has_and_ignores_others() {
    let toy = resource("Toy", TOYS)
        .filters(&["name", "tags", "not-tags"])
        .seed(json!({"name": "a b", "size": 1, "tags": ["x", "y"]}));
    let shop = Shop::open(vec![toy.filter("shelf", "shelves[].id")]).await;

    shop.make(
        &TOYS,
        json!({"size": 2, "tags": ["x"], "shelves": [{"id": 7}]}),
    )
    .await;
    for (parameter, value, sizes) in [
        ("name", "a b", vec![1]),
        ("name", "a", vec![]),
        ("shelf", "7", vec![2]),
        ("tags", "x,y", vec![1]),
        ("not-tags", "x,y", vec![2]),
        ("size", "1", vec![1, 2]),
    ] {
        let request = Request::new(Method::GET, "toys").query(parameter, value);
        let reply: Value = shop.api(&TOYS).call(request).await.unwrap().json().unwrap();
        let toys = reply["toys"].as_array().unwrap().iter();
        let mut found = Vec::from_iter(toys.map(|toy| toy["size"].as_i64().unwrap()));
        found.sort();
        assert_eq!(found, sizes, "{parameter}={value}");
    }
}

#[tokio::test]
async fn only_a_seed_has_the_same_id_after_a_restart() {
    let mut runs = Vec::new();
    for _ in 0..2 {
        let shop = Shop::open(vec![resource("Toy", TOYS).seed(json!({}))]).await;
        let seeds = shop.api(&TOYS).list::<Value>(&Search::new()).await.unwrap();
        runs.push((seeds[0]["id"].clone(), shop.make(&TOYS, json!({})).await));
    }
    assert_eq!(runs[0].0, runs[1].0);
    assert_ne!(runs[0].1, runs[1].1);
}
