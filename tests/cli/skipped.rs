//! `list --skipped`, and the settings that make a kind of a path that gave none.

use serde_json::{Value, json};

use crate::fallbacks::{collection, demanding, sandbox};
use crate::support::{Output, Sandbox};

const NEW: &str = "scaffold --openapi api.json --group farm.example.com --runtime-path rt --out c";

/// The collection at `path`, with `call` taken from it or from its items.
fn without(path: &str, calls: &[(&str, &str)]) -> Value {
    let mut paths = collection(path, &[]);
    for (below, method) in calls {
        paths[format!("{path}{below}")].as_object_mut().unwrap().remove(*method);
    }
    paths
}

fn call(summary: &str) -> Value {
    let mut post = collection("/x", &[])["/x"]["post"].take();
    post["responses"] = json!({"200": post["responses"]["201"]});
    post["summary"] = summary.into();
    post
}

fn farm() -> Sandbox {
    let mut hens = without("/hens", &[("", "post")]);
    hens["/hens/{id}"]["put"] = call("Update a hen");
    let mut eggs = without("/eggs", &[("", "post")]);
    eggs["/lay"] = json!({"post": call("Lay an egg")});
    let mut foxes = without("/foxes", &[("", "get"), ("/{id}", "get")]);
    foxes["/den/{id}"] = json!({"get": call("A fox")});
    sandbox([
        collection("/ponds", &[]),
        collection("/{farm}/ponds", &[]),
        collection("/ponds/{pond}/oaks", &[]),
        demanding("/sheds"),
        without("/oaks", &[("/{id}", "delete")]),
        hens,
        eggs,
        foxes,
        json!({"/weather": {"get": call("The weather")}, "/dance": {"put": call("Dance")}}),
        json!({"/hay(dry)": {"get": {}}}),
    ])
}

fn skipped(sandbox: &Sandbox) -> Vec<Value> {
    let output = sandbox.run_untouched("list --skipped --openapi api.json --format json");
    output.exits(0).json().as_array().unwrap().clone()
}

/// Runs the command in the help for `path` with the `way` that it offers, and `call` for its `PATH`.
fn follow(sandbox: &Sandbox, path: &str, way: &str, call: &str) -> Output {
    let all = skipped(sandbox);
    let help = all.iter().find(|it| it["resource"] == path).unwrap()["help"].as_str().unwrap();
    assert!(help.contains(way), "{help}");
    let command = help.split('`').nth(1).unwrap().replace("NAME", "Thing");
    let flags = command.strip_prefix("scaffold").unwrap();
    sandbox.run(&format!("{NEW} {flags} {}", way.replace("PATH", call)))
}

#[test]
fn each_path_that_gives_no_kind_has_a_reason() {
    let sandbox = farm();
    let all = skipped(&sandbox);
    assert_eq!((&all[0]["kind"], &all[0]["resource"]), (&json!("Shed"), &json!("/sheds")));
    assert!(all[0]["help"].as_str().unwrap().contains("api.list-query.view"), "{}", all[0]);
    for (path, reason) in [
        ("/{farm}/ponds", "another resource again"),
        ("/oaks", "nothing deletes one"),
        ("/oaks/{id}", "nothing deletes one"),
        ("/hens/{id}", "described as an update"),
        ("/eggs", "nothing makes one"),
        ("/foxes", "nothing reads it or lists it"),
        ("/weather", "it can only be read"),
        ("/hay(dry)", "has characters"),
    ] {
        let found = all.iter().find(|it| it["resource"] == path).expect(path);
        assert!(found["kind"].is_null() && found["reason"].to_string().contains(reason), "{found}");
    }
    assert!(all.iter().all(|it| !it["resource"].as_str().unwrap().starts_with("/ponds")));

    let text = sandbox.run("list --skipped --openapi api.json").exits(0);
    text.says("needs a setting: Shed at /sheds: ")
        .says("2 paths: nothing deletes one\n  /oaks\n  /oaks/{id}\n  help: for the first, run");
    sandbox.run(&format!("{NEW} --preset all")).exits(0).says("`list --skipped` says why");
    sandbox.run("list --skipped").exits(2).says("only an OpenAPI document");
}

#[test]
fn the_help_makes_a_kind_with_the_documents_fields() {
    for (path, way, call, called) in [
        ("/{farm}/ponds", "", "", "{farm}/ponds"),
        ("/oaks/{id}", "--set operations.delete=false", "", "\"oaks"),
        ("/oaks", "--set operations.delete.path=PATH", "/felled/{id}", "felled/{id}"),
        ("/hens", "--set operations.create.verb=PUT", "", "hens/{id}"),
        ("/hens", "--set operations.create=false", "", "hens/{hen_id}"),
        ("/eggs", "--set operations.create.path=PATH", "/lay", "\"lay\""),
        ("/foxes", "--set operations.read.path=PATH", "/den/{id}", "den/{id}"),
        ("/weather", "--set operations.update.path=PATH", "/dance", "\"dance\""),
    ] {
        let sandbox = farm();
        follow(&sandbox, path, way, call).exits(0).says("serves Thing.");
        let actuator = sandbox.read("c/src/kinds/thing/actuator.rs");
        assert!(actuator.contains(called), "{path} {way}: {actuator}");
        let thing = sandbox.run("explain Thing --out c --format json").exits(0).json();
        let mut spec = thing["spec"].as_array().unwrap().iter();
        assert!(spec.any(|field| field["name"] == "name"), "{path} {way}: {thing}");
        sandbox.regenerate("--check").exits(0);
        sandbox.run_untouched("scaffold --kind Thing --out c").exits(0);
    }
}

#[test]
fn a_kind_with_no_delete_keeps_a_create_at_its_own_path() {
    let mut keys = without("/keys", &[("", "post"), ("/{id}", "delete")]);
    keys["/keys/{id}"]["put"] = call("Create a key");
    let only_updated = json!({"/sheds/{shed}/doors/{door}": {"put": call("Update a door")}});
    let sandbox = sandbox([keys, only_updated]);
    let made = follow(&sandbox, "/keys", "--set operations.delete=false", "");
    made.exits(0).says("with no delete");
    sandbox.run("explain Thing --out c").exits(0).says("PUT");
}

#[test]
fn a_create_may_take_the_name_in_its_query() {
    let mut cows = collection("/cows", &[]);
    let name =
        json!({"in": "query", "name": "name", "required": true, "schema": {"type": "string"}});
    cows["/cows"]["post"]["parameters"] = json!([name]);
    let sandbox = sandbox([cows]);
    sandbox.run(&format!("{NEW} --kind Cow")).exits(0);
    assert!(sandbox.read("c/src/kinds/cow/actuator.rs").contains("{name}"));
}

#[test]
fn what_is_taken_charge_of_is_named_by_its_id_and_never_deleted() {
    let sandbox = farm();
    let hen = format!("{NEW} --kind Hen --resource /hens --set operations.create=false");
    sandbox.run(&hen).exits(0).says("with no delete");
    let crd = sandbox.read("c/config/crd/hens.yaml");
    assert!(crd.contains("henID") && !crd.contains("henRef"), "{crd}");
}

#[test]
fn a_rescued_parent_is_referred_to_only_on_request() {
    let oaks = without("/oaks", &[("/{id}", "delete")]);
    let sandbox = sandbox([oaks, collection("/oaks/{oak}/nests", &[])]);
    sandbox.run(&format!("{NEW} --kind Nest")).exits(0);
    sandbox
        .run("scaffold --kind Oak --resource /oaks --set operations.delete=false --out c")
        .exits(0);
    assert!(!sandbox.read("c/config/crd/nests.yaml").contains("oakRef"));
    sandbox.run("scaffold --kind Nest --required-dependency Oak --force --out c").exits(0);
    assert!(sandbox.read("c/config/crd/nests.yaml").contains("oakRef"));
}

#[test]
fn a_read_below_an_item_belongs_to_its_collection() {
    let paths =
        json!({"/runs/{id}/json": {"get": call("A run")}, "/start": {"post": call("Start")}});
    let sandbox = sandbox([paths]);
    follow(&sandbox, "/runs/{id}/json", "--set operations.create.path=PATH", "/start").exits(0);
    sandbox.run("explain Thing --out c").exits(0).says("GET /runs/{id}/json");
}

#[test]
fn a_skipped_path_is_refused_with_its_help_until_a_setting_is_given() {
    let sandbox = farm();
    // `/ponds/{pond}/oaks` ends so, and is not meant.
    for command in [format!("{NEW} --kind Tree"), "explain Tree --openapi api.json".to_owned()] {
        let output = sandbox.run_untouched(&format!("{command} --resource /oaks")).exits(2);
        output.says("nothing deletes one").says("--kind Tree --resource /oaks` with");
    }
}

#[test]
fn a_crate_is_not_told_of_what_its_settings_have_rescued() {
    let sandbox = farm();
    follow(&sandbox, "/oaks", "--set operations.delete=false", "").exits(0);
    sandbox.run("scaffold --kind Shed --set api.list-query.view=2 --out c").exits(0);
    let output = Output::of(sandbox.command("list --skipped").current_dir(sandbox.path("c")));
    let text = output.exits(0).says("/eggs").stdout;
    assert!(!text.contains("/oaks") && !text.contains("Shed"), "{text}");
}

#[test]
fn a_document_that_gives_no_kind_can_be_rescued() {
    let sandbox = sandbox([without("/oaks", &[("/{id}", "delete")])]);
    sandbox.run("list --openapi api.json").exits(2).says("`list --skipped`");
    follow(&sandbox, "/oaks", "--set operations.delete=false", "").exits(0);
    sandbox.regenerate("--check").exits(0);
}

#[test]
fn a_preset_names_only_the_first_of_many_kinds_that_it_leaves_out() {
    let sheds = (0..45).map(|n| demanding(&format!("/shed{n}s")));
    let sandbox = sandbox(sheds.chain([collection("/ponds", &[])]));
    sandbox.run(&format!("{NEW} --preset all --dry-run")).exits(0).says("left out: 5 more");
    assert_eq!(skipped(&sandbox).len(), 45);
}

#[test]
fn a_path_that_cannot_be_read_stops_only_the_kinds_that_it_could_belong_to() {
    let lost = json!({"$ref": "paths/lost.json"});
    let sandbox = sandbox([
        collection("/ponds", &[]),
        collection("/oaks", &[]),
        json!({"/oaks/detail": lost, "/ponds/{pond}/fish": lost}),
    ]);
    sandbox.run_untouched(&format!("{NEW} --kind Oak")).exits(2).says("`paths/lost.json`");
    sandbox.run(&format!("{NEW} --preset all")).exits(0).says("left out: Oak at /oaks");
    assert!(sandbox.exists("c/src/kinds/pond/actuator.rs"));
    let all = skipped(&sandbox);
    let fish = all.iter().find(|it| it["resource"] == "/ponds/{pond}/fish").unwrap();
    assert_eq!(fish["reason"], "its entry is a `$ref` that cannot be followed");
}
