//! One kind of a document that fails does not stop the others.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox};

const NEW: &str = "scaffold --openapi api.json --group farm.example.com --runtime-path rt --out c";

/// The collection at `path`. A create requires a name and the `ids`.
pub fn collection(path: &str, ids: &[&str]) -> Value {
    let mut schema = json!({
        "required": ([&["name"], ids].concat()),
        "properties": {"id": {"type": "string", "readOnly": true}, "name": {"type": "string"}},
    });
    ids.iter().for_each(|id| schema["properties"][id] = json!({"type": "string"}));
    let body = |schema: &Value| json!({"content": {"application/json": {"schema": schema}}});
    let (one, many) = (body(&schema), body(&json!({"type": "array", "items": schema})));
    json!({
        path: {
            "get": {"responses": {"200": many}},
            "post": {"requestBody": one, "responses": {"201": one}},
        },
        format!("{path}/{{id}}"): {"get": {"responses": {"200": one}}, "delete": {}},
    })
}

/// One that has no read and whose listing requires a parameter, so that it needs the setting `api.list-query`.
pub fn demanding(path: &str) -> Value {
    let mut paths = collection(path, &[]);
    let view =
        json!({"in": "query", "name": "view", "required": true, "schema": {"type": "string"}});
    paths[path]["get"]["parameters"] = json!([view]);
    paths[format!("{path}/{{id}}")].as_object_mut().unwrap().remove("get");
    paths
}

/// With `api.json`, which has these paths.
pub fn sandbox(collections: impl IntoIterator<Item = Value>) -> Sandbox {
    let paths = collections.into_iter().flat_map(|it| it.as_object().unwrap().clone());
    let document =
        json!({"openapi": "3.0.3", "info": {"title": "Farm"}, "paths": Value::from_iter(paths)});
    let sandbox = Sandbox::new();
    sandbox.write("api.json", document.to_string());
    sandbox
}

fn farm() -> Sandbox {
    sandbox([
        demanding("/sheds"),
        collection("/sheds/{shed}/toys", &[]),
        collection("/sheds/{shed}/toys/{toy}/wheels", &[]),
        collection("/ponds", &[]),
    ])
}

fn scaffold(sandbox: &Sandbox, flags: &str) -> Output {
    sandbox.run(&format!("{NEW} {flags}"))
}

/// The fields that `spec.resource` of a kind requires.
fn required(sandbox: &Sandbox, plural: &str) -> Value {
    let crd: Value =
        serde_saphyr::from_str(&sandbox.read(&format!("c/config/crd/{plural}.yaml"))).unwrap();
    let root = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    root["properties"]["spec"]["properties"]["resource"]["required"].clone()
}

#[test]
fn a_preset_generates_what_it_can_and_names_the_rest() {
    let sandbox = farm();
    let printed = scaffold(&sandbox, "--preset all --dry-run --format json").exits(0).json();
    assert_eq!(printed["kinds"], json!(["Pond", "Toy", "Wheel"]));
    assert_eq!(printed["problems"], json!([]));
    let [shed] = printed["skipped"].as_array().unwrap().as_slice() else { panic!("{printed}") };
    assert_eq!((&shed["kind"], &shed["resource"]), (&json!("Shed"), &json!("/sheds")));
    assert!(shed["reason"].as_str().unwrap().contains("`view`"), "{shed}");
    assert!(shed["help"].as_str().unwrap().contains("api.list-query.view"), "{shed}");

    scaffold(&sandbox, "--preset all")
        .exits(0)
        .says("left out: Shed at /sheds: ")
        .says("`api.list-query.view` in [kinds.Shed]")
        .says("Left out: 1 kind.");
    assert!(!sandbox.read("c/orc.toml").contains("[kinds.Shed"));
    assert_eq!(required(&sandbox, "wheels"), json!(["shed", "toyRef"]));
    sandbox.regenerate("--check").exits(0);
    sandbox.run_untouched("scaffold --preset all --out c").exits(0).says("left out: Shed");
}

#[test]
fn a_kind_that_is_named_beside_a_preset_is_not_left_out() {
    let sandbox = farm();
    for flags in ["--kind Shed", "--set kinds.Shed.plural=huts"] {
        scaffold(&sandbox, &format!("--preset all {flags}")).exits(2).says("api.list-query.view");
    }
    scaffold(&sandbox, "--preset all --set kinds.Shed.api.list-query.view=full").exits(0);
    assert_eq!(required(&sandbox, "toys"), json!(["shedRef"]));
}

#[test]
fn a_preset_of_which_nothing_can_be_made_is_an_error() {
    let sandbox = sandbox((0..20).map(|n| demanding(&format!("/shed{n}s"))));
    let output = sandbox.run_untouched(&format!("{NEW} --preset all")).exits(2);
    let output = output.says("none of the document's kinds").says("8 of 20 causes");
    assert_eq!(output.stderr.matches("--set api.list-query.view").count(), 8);
}

#[test]
fn many_kinds_that_need_one_setting_share_its_help() {
    let sheds = (0..40).map(|n| demanding(&format!("/shed{n}s")));
    let sandbox = sandbox(sheds.chain([collection("/ponds", &[])]));
    let output = scaffold(&sandbox, "--preset all").exits(0).says("in [kinds.KIND]");
    assert_eq!(output.stdout.matches("left out: ").count(), 40);
    assert_eq!(output.stdout.matches("help: ").count(), 1);
}

#[test]
fn a_parent_that_fails_is_a_plain_value_until_the_user_says_otherwise() {
    let sandbox = farm();
    scaffold(&sandbox, "--kind Wheel")
        .exits(0)
        .says("Toy: `shed` is a plain value, since Shed could not be generated")
        .says("serves Toy, Wheel.");
    assert_eq!(required(&sandbox, "toys"), json!(["shed"]));
    sandbox.regenerate("--check").exits(0);

    sandbox.run("scaffold --kind Shed --set api.list-query.view=full --out c").exits(0);
    assert_eq!(required(&sandbox, "toys"), json!(["shed"]));
    assert_eq!(required(&sandbox, "wheels"), json!(["shed", "toyRef"]));

    let refer = "scaffold --kind Toy --set fields.shed.refers-to=Shed --out c";
    sandbox.run_untouched(refer).exits(2).says("would break stored Toy objects");
    sandbox.run(&format!("{refer} --force")).exits(0);
    assert_eq!(required(&sandbox, "toys"), json!(["shedRef"]));
}

#[test]
fn a_dependency_that_was_asked_for_still_stops_the_run() {
    let sandbox = farm();
    for flags in ["--required-dependency Shed", "--set fields.shed.refers-to=Shed"] {
        let line = format!("{NEW} --kind Toy {flags}");
        sandbox.run_untouched(&line).exits(2).says("`api.list-query.view` in [kinds.Shed]");
    }
}

#[test]
fn a_reference_does_not_become_a_plain_value_unnoticed() {
    let sandbox = sandbox([collection("/sheds", &[]), collection("/sheds/{shed}/toys", &[])]);
    scaffold(&sandbox, "--kind Toy").exits(0);
    sandbox.write("api.json", farm().read("api.json"));
    sandbox.run_untouched(NEW).exits(2).says("`spec.resource.shedRef` is removed");
}

#[test]
fn required_references_that_form_a_cycle_are_plain_values() {
    let sandbox = sandbox([
        collection("/hens", &["egg_id", "pond_id"]),
        collection("/eggs", &["hen_id"]),
        collection("/ponds", &["duck_id"]),
        collection("/ponds/{pond}/ducks", &[]),
        collection("/foxes", &["mother_fox_id"]),
    ]);
    scaffold(&sandbox, "--preset all").exits(0).says("would be part of a cycle");
    for (plural, fields) in [
        ("hens", json!(["eggID", "pondRef"])),
        ("eggs", json!(["henID"])),
        ("ponds", json!(["duckID"])),
        ("ducks", json!(["pondRef"])),
        ("foxes", json!(["motherFoxID"])),
    ] {
        assert_eq!(required(&sandbox, plural), fields, "{plural}");
    }
    sandbox.regenerate("--check").exits(0);
}
