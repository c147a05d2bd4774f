//! Parameters that calls require.

use serde_json::{Value, json};

use super::shapes::PLAIN;
use super::{catalog, check_note, document, preview};
use crate::stages::catalog::Login;
use crate::stages::config::Edition;

/// A plain collection whose calls with these `methods` require `name`, of the type `ty`, in `place`.
fn requiring(methods: &str, place: &str, name: &str, ty: &str) -> Value {
    let mut api = document(PLAIN, json!({}));
    for path in api["paths"].as_object_mut().unwrap().values_mut() {
        let calls = path.as_object_mut().unwrap().iter_mut();
        for (_, call) in calls.filter(|(method, _)| methods.contains(*method)) {
            call["parameters"] =
                json!([{"in": place, "name": name, "required": true, "schema": {"type": ty}}]);
        }
    }
    api
}

const ALL: &str = "get post put patch delete";

#[test]
fn a_secret_that_every_call_needs_is_the_logins_key() {
    for (place, name) in [("header", "X-Shop-Token"), ("query", "authtoken")] {
        let api = requiring(ALL, place, name, "string");
        assert!(preview(&api, "Toy", "").kind.collection.parents.is_empty());
        let Login::Key { header, offered, .. } = catalog(&api, Edition::LATEST).provider.login
        else {
            panic!("a document's login is a key");
        };
        assert_eq!(header.or(offered.key_query).as_deref(), Some(name));
    }
}

#[test]
fn any_other_secret_in_a_query_is_refused() {
    let said = preview(&requiring("post", "query", "password", "string"), "Toy", "")
        .assumptions
        .join("\n");
    assert!(
        said.contains("`password`, which seems a secret") && !said.contains("openapi.query"),
        "{said}"
    );
}

#[test]
fn the_version_of_the_api_is_the_documents() {
    let mut api = requiring(ALL, "query", "api-version", "string");
    api["info"]["version"] = "2024-01-31".into();
    let toy = preview(&api, "Toy", "");
    let query = toy.kind.collection.operations().delete.unwrap().query;
    assert_eq!(query, [("api-version".to_owned(), "2024-01-31".to_owned())]);
    check_note(&toy, "`api-version` is taken to be the document's own version");
}

#[test]
fn a_listing_that_requires_its_offset_starts_at_zero_and_still_pages() {
    let mut api = requiring("get", "query", "offset", "integer");
    api["paths"]["/toys/{id}"]["get"]["parameters"] = json!([]);
    let collection = preview(&api, "Toy", "").kind.collection;
    assert_eq!(
        collection.operations().list.unwrap().query,
        [("offset".to_owned(), "0".to_owned())]
    );
    assert_eq!(format!("{:?}", collection.paging), r#"Offset { parameter: "offset" }"#);
}
