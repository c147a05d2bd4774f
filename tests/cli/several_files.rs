//! Documents of several files.

use serde_json::json;

use crate::support::Sandbox;

const NEW: &str =
    "scaffold --openapi api/root.yaml --group zoo.example.com --runtime-path rt --out c";

const ROOT: &str = "
openapi: 3.0.3
info: {$ref: info.json}
paths:
  /cats: {$ref: 'paths/cats.yaml#/all'}
  /cats/{id}:
    get: {$ref: paths/read%20cat.yaml}
    delete: {x-code-samples: [{$ref: samples/curl.yaml}]}
  /bowls:
    get: {}
    post: {requestBody: {$ref: '#/components/requestBodies/Bowl'}}
  /bowls/{id}:
    get: {responses: {200: {$ref: '#/components/requestBodies/Bowl'}}}
    delete: {}
components:
  schemas: {$ref: models/index.yaml}
  requestBodies:
    Bowl: {content: {application/json: {schema: {$ref: '#/components/schemas/Bowl'}}}}
";

const CATS: &str = "
all:
  get:
    parameters: [{$ref: '#/example'}]
    responses:
      200: {content: {application/json: {schema: {type: array, items: {$ref: ../models/cat.yaml}}}}}
  post: {$ref: '#/create'}
create:
  requestBody: {$ref: '#/body'}
  responses: {201: {$ref: '#/body'}}
body: {content: {application/json: {schema: {$ref: ./../models/cat.yaml}}}}
example: {$ref: ../page.yaml}
unused: {$ref: ../unused.yaml}
";

const CAT: &str = "
properties:
  id: {type: string, readOnly: true}
  name: {type: string}
  example: {$ref: 'collar.yaml#/Collar'}
";

const COLLAR: &str = "
Collar: {properties: {size: {$ref: '#/Size'}, wearer: {$ref: cat.yaml}}}
Size: {type: integer, maximum: .inf, example: 12e45678}
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in [
        ("root.yaml", ROOT),
        ("info.json", r#"{"title": "Zoo"}"#),
        ("page.yaml", "in: query\nname: page\nschema: {type: integer}"),
        ("paths/cats.yaml", CATS),
        ("paths/read cat.yaml", "responses: {200: {$ref: 'cats.yaml#/body'}}"),
        ("models/cat.yaml", CAT),
        ("models/collar.yaml", COLLAR),
        (
            "models/index.yaml",
            "Bowl: {properties: {id: {$ref: 'cat.yaml#/properties/id'}, name: {type: string}}}",
        ),
        ("samples/curl.yaml", "lang: sh"),
        ("unused.yaml", "type: string"),
    ] {
        sandbox.write(&format!("api/{path}"), text);
    }
    sandbox
}

fn recorded(sandbox: &Sandbox) -> Vec<String> {
    sandbox.files("c/.orc/openapi.d").into_keys().collect()
}

#[test]
fn references_are_followed_from_the_file_that_has_them() {
    let sandbox = sandbox();
    let cat = sandbox.run("explain Cat --openapi api/root.yaml --format json").exits(0).json();
    assert_eq!(cat["client"], "zoo");
    let spec = cat["spec"].as_array().unwrap().iter();
    let spec: Vec<_> = spec.map(|field| &field["name"]).collect();
    assert_eq!(json!(spec), json!(["name", "example", "example.size", "example.wearer"]));
    sandbox.run(&format!("{NEW} --preset all")).exits(0).says("serves Bowl, Cat.");
    assert!(sandbox.read("c/src/kinds/cat/actuator.rs").contains(r#"parameter: "page""#));
}

#[test]
fn a_clone_has_the_files_that_references_reach_and_no_others() {
    let sandbox = sandbox();
    sandbox.run(&format!("{NEW} --kind Cat")).exits(0);
    let reached = [
        ".gitignore",
        "info.json",
        "models/cat.yaml",
        "models/collar.yaml",
        "models/index.yaml",
        "page.yaml",
        "paths/cats.yaml",
        "paths/read cat.yaml",
        "root.yaml",
    ];
    assert_eq!(recorded(&sandbox), reached);
    sandbox.run_untouched(NEW).exits(0).says("up to date");
    sandbox.delete("api");
    sandbox.regenerate("--check").exits(0);
    sandbox.run("scaffold --kind Bowl --out c").exits(0);
    sandbox.run("scaffold --openapi c/.orc/openapi.d/root.yaml --out c").exits(0);
    assert_eq!(recorded(&sandbox), reached);
}

#[test]
fn a_newer_version_leaves_nothing_of_the_older() {
    let sandbox = sandbox();
    sandbox.run(&format!("{NEW} --kind Bowl")).exits(0);
    sandbox.replace("api/root.yaml", "{$ref: 'paths/cats.yaml#/all'}", "{}");
    sandbox.replace("api/root.yaml", "{$ref: paths/read%20cat.yaml}", "{}");
    sandbox.run(NEW).exits(0);
    assert_eq!(
        recorded(&sandbox),
        [".gitignore", "info.json", "models/cat.yaml", "models/index.yaml", "root.yaml"]
    );
    assert!(!sandbox.exists("c/.orc/openapi.d/paths"));

    let bowl = "{Bowl: {properties: {id: {type: string, readOnly: true}, name: {type: string}}}}";
    let whole = sandbox.read("api/root.yaml").replace("{$ref: models/index.yaml}", bowl);
    sandbox.write("one.yaml", whole.replace("{$ref: info.json}", "{title: Zoo}"));
    sandbox.run("scaffold --openapi one.yaml --out c").exits(0);
    assert!(sandbox.exists("c/.orc/openapi") && !sandbox.exists("c/.orc/openapi.d"));
    sandbox.run(NEW).exits(0);
    assert!(!sandbox.exists("c/.orc/openapi"));
    sandbox.regenerate("--check").exits(0);
}

#[test]
fn a_file_that_names_itself_keeps_its_name() {
    let sandbox = Sandbox::new();
    let document = include_str!("../documents/awkward.yaml");
    sandbox.write("api/root.yaml", document.replace("#/components", "root.yaml#/components"));
    sandbox.run(&format!("{NEW} --kind Toy")).exits(0);
    sandbox.delete("api");
    sandbox.regenerate("--check").exits(0);
}

#[test]
fn files_inside_the_crate_are_used_where_they_are() {
    let sandbox = sandbox();
    sandbox.run(&format!("{NEW} --kind Cat")).exits(0);
    std::fs::rename(sandbox.path("api"), sandbox.path("c/api")).unwrap();
    sandbox.run("scaffold --openapi c/api/root.yaml --out c").exits(0);
    assert!(!sandbox.exists("c/.orc/openapi.d"));
    sandbox.replace(
        "c/api/models/collar.yaml",
        "type: integer",
        "type: integer, description: Snug.",
    );
    sandbox.regenerate("--check").exits(1).says("Snug.");
}

#[test]
fn a_bad_reference_is_shown_in_its_own_file() {
    let sandbox = sandbox();
    sandbox.write("private.yaml", "type: string");
    sandbox.write("api/models/torn.yaml", "a: 1\nb: ]");
    let outside = sandbox.path("private.yaml").display().to_string();
    let mut cases = vec![
        ("../../private.yaml", "points outside the document's folder"),
        ("%2e%2e/..\\private.yaml", "points outside the document's folder"),
        (&outside, "points outside the document"),
        ("http://127.0.0.1:9/size.yaml", "nothing is downloaded"),
        ("size.yaml", "names a file that cannot be read"),
        ("../paths", "it is not a plain file"),
        ("#/Sise", "did you mean `Size`?"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, sandbox.path("api/link.yaml")).unwrap();
        std::os::unix::fs::symlink(sandbox.path(""), sandbox.path("api/up")).unwrap();
        cases.extend(
            ["../link.yaml", "../up/private.yaml"].map(|it| (it, "outside the document's folder")),
        );
    }
    let cat = format!("{NEW} --kind Cat --format json");
    for (reference, message) in cases {
        sandbox.write("api/models/collar.yaml", COLLAR.replace("#/Size", reference));
        let printed = sandbox.run_untouched(&cat).exits(2).says(reference).says(message).json();
        let problem = &printed["problems"][0];
        assert!(problem["file"].as_str().unwrap().ends_with("collar.yaml"), "{problem}");
        assert_eq!(problem["line"], 2, "{problem}");
    }
    sandbox.write("api/models/collar.yaml", COLLAR.replace("#/Size", "torn.yaml"));
    sandbox.run_untouched(&cat).exits(2).says("torn.yaml:2").says("cannot read this YAML");
}

#[test]
fn the_limits_hold_for_all_files_together() {
    let sandbox = sandbox();
    let list = "list --openapi api/root.yaml";
    let padding = " ".repeat(17 << 20);
    sandbox.write("api/info.json", format!("{{}}{padding}"));
    sandbox.run(list).exits(0);
    sandbox.write("api/page.yaml", format!("{{}}{padding}"));
    sandbox.run(list).exits(2).says("larger than 32 MiB, with the files that it refers to");

    let copies = format!("a: &a {}\nb: [{}]\n", "x".repeat(1 << 16), "*a, ".repeat(900));
    for path in ["info.json", "page.yaml", "models/index.yaml"] {
        sandbox.write(&format!("api/{path}"), &copies);
    }
    sandbox.run(list).exits(2).says("has aliases that multiply its size");
}
