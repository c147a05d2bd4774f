//! Small inputs that could cost much. `bench/costs.py` gives the figures.

use std::process::Command;

use serde_json::{Map, Value, json};

use crate::support::{BINARY, Output, Sandbox};

const TOY: &str = "scaffold --kind Toy --openapi api.json --group a.example.com --runtime-path rt";

/// A document whose toys have an ID, a name and these fields, each of which filters the listing.
fn toys(fields: Map<String, Value>) -> String {
    let filter = |name| json!({"name": name, "in": "query", "type": "string"});
    let filters: Vec<_> = fields.keys().map(filter).collect();
    let mut all = fields;
    all.insert("id".into(), json!({"type": "string", "readOnly": true}));
    all.insert("name".into(), json!({"type": "string"}));
    let toy = json!({"$ref": "#/definitions/Toy"});
    let read = json!({"responses": {"200": {"schema": toy}}});
    let body = json!([{"in": "body", "name": "body", "schema": toy}]);
    let write = json!({"parameters": body, "responses": read["responses"]});
    let list = json!({"parameters": filters, "responses": {"200": {"schema": {"items": toy}}}});
    let paths = json!({
        "/toys": {"get": list, "post": write},
        "/toys/{id}": {"get": read, "patch": write, "delete": {}},
    });
    json!({"swagger": "2.0", "paths": paths, "definitions": {"Toy": {"properties": all}}})
        .to_string()
}

/// The processor time that scaffolding takes. Other work on the machine hardly changes it.
fn seconds(document: &str) -> f64 {
    let sandbox = Sandbox::new();
    sandbox.write("api.json", document);
    let script = format!("\"$0\" {TOY} --out c >&2 && times");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, BINARY]).current_dir(sandbox.path(""));
    let times = Output::of(&mut shell).exits(0).stdout;
    let user = times.split_whitespace().nth(2).unwrap().trim_end_matches('s');
    let (minutes, seconds) = user.split_once('m').unwrap();
    60.0 * minutes.parse::<f64>().unwrap() + seconds.replace(',', ".").parse::<f64>().unwrap()
}

/// Quadratic cost would be near a hundred times as high.
#[track_caller]
fn assert_in_proportion(size: u32, fields: impl Fn(u32) -> Map<String, Value>) {
    let [small, large] = [size, 10 * size].map(|size| seconds(&toys(fields(size))));
    assert!(large < 20.0 * small + 0.5, "{small} s, and {large} s for ten times as much");
}

#[test]
fn many_filters_cost_in_proportion() {
    let field = |n| (format!("field_{n}"), json!({"type": "string"}));
    assert_in_proportion(120, |size| (0..size).map(field).collect());
}

#[test]
fn values_with_one_name_in_rust_cost_in_proportion() {
    assert_in_proportion(100, |size| {
        let signs: Vec<_> = (0..size).filter_map(|n| char::from_u32(0x4e00 + n)).collect();
        (0..8).map(|n| (format!("sign_{n}"), json!({"type": "string", "enum": signs}))).collect()
    });
}

#[test]
fn a_template_that_loops_without_end_is_stopped() {
    let sandbox = Sandbox::with_crate();
    let many = "{% set many = range(end=100000) %}";
    let loops = "{% for a in many %}{%- for b in many -%}{% endfor %}{% endfor %}";
    sandbox.write("t/[case.name].txt.tera", format!("{many}{loops}"));
    sandbox.run_untouched("regenerate --out c").exits(2).says("loops more than 1000000 times");

    let line = "x".repeat(1000);
    sandbox.write(
        "t/[case.name].txt.tera",
        format!("{many}{{% for a in many %}}{line}{{% endfor %}}"),
    );
    sandbox.run_untouched("regenerate --out c").exits(2).says("gives more than 64 MiB");
}

#[test]
fn counting_the_turns_of_a_loop_changes_neither_its_output_nor_its_errors() {
    let sandbox = Sandbox::with_crate();
    let raw = "{% raw %}{% for %}{% endraw %}";
    let template = format!("{{% for a in [1, 2] -%}}\n  {{{{ a }}}}{{% endfor %}}\n{raw}.\n");
    sandbox.write("t/a.txt.tera", template);
    sandbox.regenerate("").exits(0);
    assert_eq!(sandbox.read("c/a.txt"), "12\n{% for %}.\n");

    sandbox.write("t/a.txt.tera", "{% for a in [1] %}{{ nothing }}{% endfor %}");
    sandbox.regenerate("").exits(2).says("a.txt.tera:1:22");
}
