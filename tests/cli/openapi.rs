//! `--openapi` and `--set`.

use serde_json::json;

use crate::support::Sandbox;

const AWKWARD: &str = include_str!("../documents/awkward.yaml");
const TOY: &str = "scaffold --kind Toy --openapi api.yaml --group shop.example.com --out shop";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("api.yaml", AWKWARD);
    sandbox
}

#[test]
fn list_and_explain_read_a_document() {
    let sandbox = sandbox();
    let listed = sandbox.run("list --openapi api.yaml --format json").exits(0).json();
    let kinds: Vec<_> = listed.as_array().unwrap().iter().map(|entry| &entry["kind"]).collect();
    assert_eq!(json!(kinds), json!(["Maker", "MakerSecret", "Toy"]));
    insta::assert_snapshot!(sandbox.run("explain Toy --openapi api.yaml").exits(0).stdout);
}

#[test]
fn the_crate_regenerates_without_the_original_document() {
    let sandbox = sandbox();
    sandbox.run(TOY).exits(0).says("it counts as available once `state` is `Ready`");
    sandbox.delete("api.yaml");
    sandbox.run("regenerate --check --out shop").exits(0);
    sandbox.run("scaffold --kind Vault --resource secrets --out shop").exits(0);
    sandbox.run("explain Vault --out shop").exits(0).says("passwordRef");
    sandbox.run("remove Vault --out shop").exits(0);
    sandbox.delete("shop/.orc/openapi");
    sandbox.run_untouched("regenerate --out shop").exits(2).says("scaffold --openapi FILE");
}

#[test]
fn a_later_version_of_the_document_is_merged_in_unless_it_breaks_objects() {
    let sandbox = sandbox();
    sandbox.run(TOY).exits(0);
    sandbox.append("shop/src/kinds/toy/actuator.rs", "// Mine.\n");
    sandbox.write(
        "api.yaml",
        AWKWARD.replace("2fa: {", "age: { type: integer }\r\n            2fa: {"),
    );
    sandbox.run("scaffold --openapi api.yaml --out shop").exits(0);
    let actuator = sandbox.read("shop/src/kinds/toy/actuator.rs");
    assert!(actuator.contains("age: spec.age") && actuator.ends_with("// Mine.\n"));
    sandbox.write("api.yaml", AWKWARD);
    sandbox.run_untouched("scaffold --openapi api.yaml --out shop").exits(2).says("--force");
}

#[test]
fn a_document_inside_the_crate_is_used_where_it_is() {
    let sandbox = sandbox();
    sandbox.write("shop/spec/api.yaml", AWKWARD);
    sandbox.run(&TOY.replace("api.yaml", "shop/spec/api.yaml")).exits(0);
    assert!(
        sandbox.read("shop/orc.toml").contains("document = \"spec/api.yaml\"")
            && !sandbox.exists("shop/.orc/openapi")
    );
    sandbox.replace("shop/spec/api.yaml", "Makes toys.", "Builds toys.");
    sandbox.run("regenerate --check --out shop").exits(1).says("Builds toys.");
}

#[test]
fn what_cannot_be_inferred_is_asked_for_by_its_setting() {
    let sandbox = sandbox();
    sandbox.replace("api.yaml", "next_cursor", "whither");
    sandbox.replace(
        "api.yaml",
        "id: { type: integer, format: int64 }",
        "number: { type: integer }",
    );
    sandbox
        .run_untouched(&format!("{TOY} --required-dependency Maker"))
        .exits(2)
        .says("`api.id-field` in [kinds.Maker]");
    let paging = "--set api.paging.style=cursor --set api.paging.parameter=cursor --set api.paging.field=meta.whither";
    let maker = format!(
        "{} --set api.id-field=number {paging} --set openapi.name=Toys",
        TOY.replace("Toy", "Maker")
    );
    sandbox.run(&maker).exits(0);
    let actuator = sandbox.read("shop/src/kinds/maker/actuator.rs");
    assert!(
        actuator.contains(r#"field: "meta.whither""#) && actuator.contains("resources in Toys.")
    );
}

#[test]
fn bad_input_is_explained_and_writes_nothing() {
    let sandbox = sandbox();
    sandbox.write(
        "remote.yaml",
        AWKWARD.replace("#/components/schemas/Place", "http://127.0.0.1:9/place.yaml"),
    );
    sandbox.write("empty.yaml", "openapi: 3.1.0");
    sandbox.write("huge.yaml", vec![b' '; (32 << 20) + 1]);
    for (from, to, message) in [
        (" --group shop.example.com", "", "an API group of its own"),
        ("api.yaml", "nowhere.yaml", "cannot read `nowhere.yaml`"),
        ("api.yaml", "http://127.0.0.1:9/api.yaml", "download the document"),
        ("Toy --openapi api.yaml", "Maker --openapi remote.yaml", "points outside the document"),
        ("api.yaml", "empty.yaml", "describes no resource"),
        ("api.yaml", "huge.yaml", "larger than 32 MiB"),
        ("Toy", "Tyo", "did you mean `Toy`"),
        ("Toy", "Toy --set nonsense", "KEY=VALUE"),
        ("Toy", "Toy --set api.id-feld=id", "id-field"),
        ("Toy", "Toy --set openapi.name=$(x)", "cannot name the API"),
    ] {
        sandbox.run_untouched(&TOY.replace(from, to)).exits(2).says(message);
    }
    sandbox.run("scaffold --kind Network --out shop").exits(0);
    sandbox.run_untouched(TOY).exits(2).says("a crate calls one API");
}

#[test]
fn nothing_in_the_crate_speaks_of_openstack() {
    let sandbox = sandbox();
    sandbox.run(TOY).exits(0);
    let is_own =
        |path: &str| !["runtime/", ".orc/", "orc.lock"].iter().any(|part| path.contains(part));
    for (path, text) in sandbox.files("shop").into_iter().filter(|(path, _)| is_own(path)) {
        assert!(
            !["openstack", "keystone", "cloudname"]
                .iter()
                .any(|word| text.to_lowercase().contains(word)),
            "{path}"
        );
    }
}
