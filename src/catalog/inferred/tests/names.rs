use serde_json::{Value, json};

use super::{catalog, document, object};
use crate::stages::config::Edition;
use crate::stages::model;

/// A document with a plain collection at each path, whose items have the schema beside it.
fn collections(all: &[(&str, &str)]) -> Value {
    let lines = all.iter().map(|(path, it)| {
        format!("GET {path} - [{it}]\nPOST {path} NewToy {it}\nGET {path}/{{id}} - {it}\nDELETE {path}/{{id}}\n")
    });
    let schemas = all.iter().map(|(_, name)| ((*name).to_owned(), object("id name colour")));
    document(&String::from_iter(lines), Value::Object(schemas.collect()))
}

#[test]
fn kinds_have_the_names_that_a_person_would_choose() {
    let cases = [
        ("/clusters", "ClusterRead", "Cluster"),
        ("/client-scopes", "ClientScopeRepresentation", "ClientScope"),
        ("/clusters/{cluster}/nodepools", "NodePoolResponse", "NodePool"),
        ("/clusters/{cluster}/rules", "InlineObject1", "ClusterRule"),
        ("/kubernetes", "KubernetesReadReply", "Kubernetes"),
        ("/k8s/{k8sId}/tokens", "InlineObject2", "K8sToken"),
        ("/policies/password", "InlineObject3", "PasswordPolicy"),
        ("/wheels/instances", "WheelDto", "Wheel"),
        ("/orgs", "OrganizationDto", "Organization"),
        ("/shelves", "ShelfDto", "Shelf"),
        ("/series", "InlineObject4", "Series"),
        ("/news", "InlineObject5", "News"),
        ("/clusters/{cluster}/keys", "Key", "Key"),
        ("/secrets", "Secret", "ShopSecret"),
        ("/sheds/{shed}/labels", "Label", "ShedLabel"),
        ("/boats/{boat}/labels", "Label", "BoatLabel"),
        ("/series/{series}/labels", "Label", "SeriesLabel"),
    ];
    let api = collections(&cases.map(|(path, schema, _)| (path, schema)));
    let catalog = catalog(&api, Edition::LATEST);
    let found = cases.map(|(path, ..)| catalog.services()[0].entry(path).unwrap().kind.as_str());
    assert_eq!(found, cases.map(|(.., kind)| kind));
}

#[test]
fn a_name_of_the_first_edition_stays_with_its_resource() {
    let mut api = collections(&[("/clusters", "ClusterRead"), ("/sheds/{shed}/kites", "Toy")]);
    // These give no kind in the first edition, since there is no list.
    let further =
        document("POST /toys NewToy Toy\nGET /toys/{id} - Toy\nDELETE /toys/{id}", json!({}));
    for (path, item) in further["paths"].as_object().unwrap() {
        api["paths"][path] = item.clone();
    }
    for (edition, cluster, kite) in
        [(Edition::First, "ClusterRead", "Toy"), (Edition::Second, "Cluster", "Kite")]
    {
        let catalog = catalog(&api, edition);
        let name = |path| catalog.services()[0].entry(path).unwrap().kind.as_str();
        assert_eq!([name("/clusters"), name("/sheds/{shed}/kites")], [cluster, kite]);
        assert_ne!(name("/toys"), "Toy");
        let path = |kind| model::identify(&catalog, kind, None, None).unwrap().resource;
        assert_eq!([path("ClusterRead"), path("Toy")], ["/clusters", "/sheds/{shed}/kites"]);
    }
}

#[test]
fn no_two_names_differ_only_in_case() {
    let api = collections(&[("/sheds/add-ons", "AddOn"), ("/boats/addons", "Addon")]);
    let catalog = catalog(&api, Edition::LATEST);
    let names = Vec::from_iter(catalog.entries().map(|it| it.kind.to_lowercase()));
    assert_eq!(names, ["boataddon", "addon"]);
}
