use std::collections::BTreeMap;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::cloud::{CloudError, Request, Response, Scope, Service, Session};
use crate::rest::{Api, Children, Collection, Operation, Paging};

const SHOP: Service = Service {
    name: "shop",
    types: &["shop"],
    version: "v1",
};
const TOYS: Children = Children::new(
    "toy",
    Operation::get("toys")
        .query(&[("shelf", "{id}")])
        .reply("toys[]"),
);
const SHELVES: Collection = Collection::new(SHOP, "shelves");

/// Gives its replies in order. One with a `message` is in the API's error format.
struct Script(Mutex<Vec<(u16, Value)>>, Mutex<Vec<String>>);

#[async_trait]
impl Session for Script {
    fn scope(&self) -> Scope {
        Scope::default()
    }

    fn key(&self) -> &str {
        "script"
    }

    async fn send(&self, _: &Service, request: Request) -> Result<Response, CloudError> {
        let query = request
            .query
            .iter()
            .map(|(name, value)| format!(" {name}={value}"));
        self.1
            .lock()
            .push(request.path.clone() + &query.collect::<String>());
        let (status, body) = self.0.lock().remove(0);
        let response = Response::new(status, body.to_string());
        if response.is_success() {
            return Ok(response);
        }
        Err(CloudError::from_response(
            &response,
            body["message"].as_str().map(str::to_owned),
        ))
    }
}

/// The children of the shelf `7`, and the requests that found them.
async fn children(
    listings: &'static [Children],
    replies: &[(u16, Value)],
) -> (Result<Vec<String>, CloudError>, Vec<String>) {
    let script = Script(Mutex::new(replies.to_vec()), Mutex::default());
    let (collection, parents) = (SHELVES.children(listings), BTreeMap::new());
    let found = Api::new(&script, &collection, &parents)
        .children("7", &[])
        .await;
    (found, script.1.into_inner())
}

#[tokio::test]
async fn only_the_parents_own_count_and_not_those_that_the_server_made() {
    const LISTING: Children = TOYS.only(&[("places[].shelf", "{id}")]).except(&[
        &[("sample", "true")],
        &[("type", "sign"), ("text", "{name}")],
        &[("text", "")],
    ]);
    let here = json!([{"shelf": 1}, {"shelf": 7}]);
    let toys = json!({"toys": [
        {"id": "elsewhere", "text": "a", "places": [{"shelf": 8}]},
        {"id": "sample", "text": "a", "places": here, "sample": true},
        {"id": "own-sign", "text": "top", "places": here, "type": "sign"},
        {"id": "blank", "places": here},
        {"id": "other-sign", "text": "sale", "places": here, "type": "sign"},
        {"text": "a secret", "places": here},
    ]});
    let replies = [(200, json!({"id": 7, "name": "top"})), (200, toys)];
    let (found, asked) = children(&[LISTING], &replies).await;
    assert_eq!(found.unwrap(), ["toy other-sign", "toy with no \"id\""]);
    assert_eq!(asked, ["shelves/7", "toys shelf=7"]);
}

#[tokio::test]
async fn pages_are_read_until_one_has_children_and_few_are_named() {
    const LISTING: Children = TOYS
        .except(&[&[("id", "0")]])
        .paging(Paging::Offset("skip"));
    let many: Vec<_> = (1..=50).map(|id| json!({"id": id})).collect();
    let replies = [
        (200, json!({"toys": [{"id": 0}]})),
        (200, json!({"toys": many})),
    ];
    let (found, asked) = children(&[LISTING], &replies).await;
    assert_eq!(found.unwrap()[9..], ["toy 10", "and others"]);
    assert_eq!(asked, ["toys shelf=7", "toys shelf=7 skip=1"]);
}

#[tokio::test]
async fn some_parents_have_no_children_of_their_own() {
    const LISTING: Children = TOYS.unless(&[("type", "mirror")]);
    let (found, asked) = children(&[LISTING], &[(200, json!({"id": 7, "type": "mirror"}))]).await;
    assert!(found.unwrap().is_empty());
    assert_eq!(asked, ["shelves/7"]);
}

#[tokio::test]
async fn only_a_listing_that_the_cloud_lacks_or_forbids_is_passed_over() {
    let (own, other) = (json!({"message": "no"}), json!("no"));
    for (status, body, tries, passed_over) in [
        (403, &other, 1, true),
        (404, &own, 1, true),
        (404, &other, 1, false),
        (400, &own, 1, false),
        (503, &own, 3, false),
        (200, &own, 3, false),
    ] {
        let mut replies = vec![(status, body.clone()); tries];
        replies.push((200, json!({"toys": ["a"]})));
        let (found, _) = children(&[TOYS, TOYS], &replies).await;
        let expected = passed_over.then(|| vec!["toy a".to_owned()]);
        assert_eq!(found.ok(), expected, "{status} {body}");
    }
}

#[tokio::test]
async fn a_listing_that_fails_in_passing_is_tried_again_at_once() {
    let busy = (503, json!("busy"));
    let replies = [busy.clone(), busy, (200, json!({"toys": ["a"]}))];
    let (found, requests) = children(&[TOYS], &replies).await;
    assert_eq!(found.unwrap(), ["toy a"]);
    assert_eq!(requests.len(), 3);
}
