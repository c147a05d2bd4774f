//! The crate among other tools: editors, cargo, CI and scripts. `tests/ecosystem` also compiles it.

use serde_json::Value;

use crate::support::Sandbox;

#[test]
fn the_heaviest_kinds_have_at_most_250_files_and_none_of_the_runtimes_tests() {
    let sandbox = Sandbox::new();
    for (kind, dependencies) in
        [("LoadBalancer", "Subnet,Network,Port,Project"), ("Port", "Subnet")]
    {
        let flags =
            format!("--optional-dependency {dependencies} --import-dependency Project --helm");
        sandbox.run(&format!("scaffold --kind {kind} --out {kind} {flags}")).exits(0);
        let files = sandbox.files(kind);
        assert!(files.len() <= 250, "{kind} has {} files", files.len());
        assert!(
            !sandbox.files(&format!("{kind}/runtime")).values().any(|it| it.contains("#[test]"))
        );
    }
}

#[test]
fn a_new_crate_points_to_the_schema_of_its_settings() {
    let sandbox = Sandbox::with_crate();
    assert!(sandbox.read("c/orc.toml").starts_with("#:schema ./.orc/schema.json\n"));
    let printed = sandbox.run("schema").exits(0);
    assert_eq!(printed.stdout, sandbox.read("c/.orc/schema.json"));
    let schema = printed.json();
    let fields = &schema["definitions"]["FieldSettings"];
    assert_eq!(fields["additionalProperties"], false);
    assert!(fields["properties"]["renamed-from"]["description"].is_string());
}

#[test]
fn a_crate_joins_the_workspace_that_lists_it() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nexclude = ['crates/no']\n");
    for (out, is_member) in [("crates/a", true), ("crates/no", false), ("crates/b/c", false)] {
        sandbox.run(&format!("scaffold --kind Domain --out {out} --runtime-path rt")).exits(0);
        assert_eq!(sandbox.read(&format!("{out}/Cargo.toml")).contains("[workspace]"), !is_member);
        assert_eq!(sandbox.exists(&format!("{out}/Cargo.lock")), !is_member);
    }
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['./crates/no/']\n");
    sandbox.run("regenerate --out crates/no --check").exits(1);
    sandbox.run("regenerate --out crates/no").exits(0);
    assert!(sandbox.read("crates/no/orc.toml").contains("workspace-member = \"crates/no\""));
    assert!(!sandbox.read("crates/no/Cargo.toml").contains("[profile"));
    assert!(sandbox.read("crates/no/Dockerfile").contains("--file Dockerfile ../.."));
}

#[test]
fn the_workflow_tests_the_crate_and_checks_it() {
    let workflow = Sandbox::with_crate().yaml("c/.github/workflows/ci.yaml");
    let steps = workflow["jobs"]["test"]["steps"].as_array().unwrap();
    let script: String = steps.iter().filter_map(|step| step["run"].as_str()).collect();
    assert!(script.contains("cargo test --locked") && script.contains("regenerate --check"));
    assert!(workflow["on"]["push"].is_object());
}

#[test]
fn a_strict_check_also_fails_on_hand_edits_and_deleted_files() {
    let sandbox = Sandbox::with_crate();
    sandbox.append("c/src/kinds/domain/hooks.rs", "// Mine.\n");
    sandbox.write("c/src/mine.rs", "");
    sandbox.regenerate("--check --strict").exits(0);
    sandbox.replace("c/NOTES.md", "two", "mine");
    sandbox.delete("c/Dockerfile");
    sandbox.regenerate("--check").exits(0);
    let strict = "regenerate --out c --check --strict";
    sandbox
        .run_untouched(strict)
        .exits(1)
        .says("-two\n+mine\n")
        .says("deleted  Dockerfile")
        .says("2 files");
    assert_eq!(sandbox.run(&format!("{strict} --format json")).exits(1).json()["status"], "edited");
    sandbox.regenerate("--strict").exits(2).says("--check");
}

#[test]
fn a_wrong_command_line_is_reported_as_json_too() {
    let sandbox = Sandbox::new();
    let problem = |line: &str| -> Value {
        let report = sandbox.run(line).exits(2).json();
        assert_eq!(report["status"], "failed");
        report["problems"][0].clone()
    };
    let unknown = problem("regenerate --chek --format json");
    assert_eq!(unknown["place"], "--chek");
    assert!(unknown["help"].as_str().unwrap().contains("--check"));
    assert!(problem("--format=json remove")["message"].as_str().unwrap().contains("<KIND>"));
    assert_eq!(problem("-format json -kind")["place"], "--kind");
    assert_eq!(sandbox.run("regenerate --chek").exits(2).stdout, "");
}

#[test]
fn every_command_finds_the_crate_from_a_subfolder() {
    let sandbox = Sandbox::new();
    sandbox.write("shop.yaml", include_str!("../../src/catalog/shop.yaml"));
    let flags = "--openapi shop.yaml --group shop.example.com --runtime-path rt";
    sandbox.run(&format!("scaffold --kind Shelf --out c {flags}")).exits(0);
    let run = |line| sandbox.run_in("c/src/kinds", line).exits(0);
    run("list").says("/shelves");
    run("explain Shelf");
    run("scaffold --kind Rack --resource /shelves");
    assert!(sandbox.exists("c/src/kinds/rack/types.rs"));
    run("remove Rack");
    sandbox.delete("c/src/kinds/mod.rs");
    sandbox.delete("c/Dockerfile");
    run("regenerate --restore mod.rs --restore Dockerfile");
    run("regenerate --check --strict");
}

#[test]
fn a_repositorys_own_attributes_and_workflow_stay() {
    let sandbox = Sandbox::new();
    let paths = ["c/.gitattributes", "c/.github/workflows/ci.yaml"];
    paths.iter().for_each(|path| sandbox.write(path, "# Ours.\n"));
    sandbox
        .run("scaffold --kind Domain --out c --runtime-path rt")
        .exits(0)
        .says("kept  .gitattributes");
    sandbox.regenerate("--check").exits(0);
    assert_eq!(paths.map(|path| sandbox.read(path)), ["# Ours.\n"; 2]);
}
