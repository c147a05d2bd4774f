//! The graph of a crate's kinds, in `explain` and in the crate's README.

use std::collections::BTreeSet;

use serde_json::{Map, json};

use crate::support::Sandbox;

#[test]
fn explain_and_the_readme_draw_the_same_references() {
    let sandbox = Sandbox::new();
    let dependencies = "--required-dependency Subnet --optional-dependency Port,Network \
                        --import-dependency Network,Project";
    sandbox
        .run(&format!("scaffold --kind LoadBalancer {dependencies} --out c --runtime-path rt"))
        .exits(0);

    let text = sandbox.run_untouched("explain --out c").exits(0).stdout;
    insta::assert_snapshot!(text);
    let (_, graph) = text.split_once("```mermaid").unwrap();
    assert!(sandbox.read("c/README.md").contains(graph));

    let of_kind = sandbox.run_in("c", "explain LoadBalancer").says("LoadBalancer ==> Subnet;");
    let row = of_kind.stdout.lines().find(|line| line.starts_with("Network ")).unwrap();
    assert!(row.ends_with("(in the spec)  optional, import"), "{row}");
    let json = sandbox.run_in("c", "explain LoadBalancer --format json").json();
    let subnet = json!({"kind": "Subnet", "field": "vip_subnet_id", "need": "required"});
    assert!(json["references"].as_array().unwrap().contains(&subnet));

    sandbox.run("explain").exits(2).says("no kind is given");
}

/// The titles of the graphs of the crate `c`, which must keep within Mermaid's limits, and all their words.
fn graphs(sandbox: &Sandbox) -> (Vec<String>, BTreeSet<String>) {
    let json = sandbox.run("explain --out c --format json").exits(0).json();
    let (mut titles, mut words) = (Vec::new(), BTreeSet::new());
    for graph in json["graphs"].as_array().unwrap() {
        let source = graph["mermaid"].as_str().unwrap();
        assert!(source.len() < 50_000 && source.lines().count() < 500);
        titles.push(graph["title"].as_str().unwrap().to_owned());
        words.extend(source.split([' ', ';']).map(str::to_owned));
    }
    (titles, words)
}

fn with_kinds(head: &str, kinds: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    let tables: String = kinds.iter().map(|kind| format!("[kinds.{kind}]\n")).collect();
    sandbox.write("c/orc.toml", format!("version = 1\ncrate.name = 'c'\n{head}\n{tables}"));
    sandbox
}

#[test]
fn a_large_crate_has_a_graph_for_each_service() {
    let listed = Sandbox::new().run("list --format json").json();
    let name = |kind: &serde_json::Value| kind["kind"].as_str().unwrap().to_owned();
    let kinds: Vec<_> = listed.as_array().unwrap().iter().map(name).collect();
    let (titles, words) = graphs(&with_kinds("", &kinds));
    assert!(titles.iter().any(|title| title == "compute"), "{titles:?}");
    assert!(kinds.iter().all(|kind| words.contains(kind)));
}

#[test]
fn a_large_service_has_several_graphs() {
    let toy = json!({"properties": {"id": {"type": "string"}, "name": {"type": "string"}}});
    let read = json!({"responses": {"200": {"schema": toy}}});
    let list = json!({"responses": {"200": {"schema": {"items": toy}}}});
    let body = json!([{"in": "body", "name": "body", "schema": toy}]);
    let create = json!({"parameters": body, "responses": read["responses"]});
    let mut paths = Map::new();
    for number in 100..200 {
        paths.insert(format!("/toy{number}s"), json!({"get": list, "post": create}));
        paths.insert(format!("/toy{number}s/{{id}}"), json!({"get": read, "delete": {}}));
    }
    let kinds: Vec<_> = (100..200).map(|number| format!("Toy{number}")).collect();
    let sandbox =
        with_kinds("crate.group = 'a.example.com'\nopenapi.document = 'api.json'", &kinds);
    sandbox.write("c/api.json", json!({"swagger": "2.0", "paths": paths}).to_string());
    let (titles, words) = graphs(&sandbox);
    assert_eq!(titles, ["Toy100 to Toy149", "Toy150 to Toy199"]);
    assert!(kinds.iter().all(|kind| words.contains(kind)));
}
