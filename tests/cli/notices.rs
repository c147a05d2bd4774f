//! What a run says beside the files that it wrote.

use crate::support::{Output, Sandbox};

#[test]
fn a_warning_about_the_kinds_comes_only_with_a_new_one() {
    let sandbox = Sandbox::with_crate();
    let shared = "two managers must not serve one kind";
    let again = sandbox.run("scaffold --kind Domain --out c --set polling.ready=9s").exits(0);
    assert!(!again.stdout.contains(shared), "{}", again.stdout);
    sandbox.run("scaffold --kind Flavor --out c").exits(0).says(shared);
}

#[test]
fn what_a_cluster_needs_done_is_said() {
    let sandbox = Sandbox::with_crate();
    sandbox.run("scaffold --kind Flavor --out c").exits(0);
    sandbox.run("remove Flavor --out c").exits(0).says("if a cluster has `flavors`, delete them");
    sandbox.run("scaffold --kind Domain --out c --name other").exits(0).says("Deployment of `c`");
}

#[test]
fn a_kind_whose_edited_crd_stays_is_warned_of_once() {
    let sandbox = Sandbox::with_crate();
    sandbox.run("scaffold --kind Flavor --out c").exits(0);
    let crd = "c/config/crd/flavors.yaml";
    sandbox.write(crd, &(sandbox.read(crd) + "# mine\n"));
    sandbox.run("remove Flavor --out c").exits(0).says("if a cluster has `flavors`, delete them");
    let again = sandbox.run("regenerate --out c").exits(0);
    assert!(!again.stdout.contains("if a cluster has"), "{}", again.stdout);
}

#[test]
fn a_kind_that_cannot_leave_names_its_referrer() {
    let sandbox = Sandbox::new();
    let first = "--kind LoadBalancer --optional-dependency Subnet,Port --runtime-path rt";
    sandbox.run(&format!("scaffold {first} --out c")).exits(0);
    sandbox.run("scaffold --kind Listener --out c").exits(0);
    sandbox.run_untouched("remove LoadBalancer --out c").exits(2).says("Listener refers to it");
}

#[test]
fn a_folder_inside_a_crate_leads_to_that_crate() {
    let sandbox = Sandbox::with_crate();
    let inside = |line| Output::of(sandbox.command(line).current_dir(sandbox.path("c/src")));
    inside("regenerate --out .").exits(2).says("/c` with `--out`");
    inside("scaffold --kind Flavor --out new --dry-run")
        .exits(0)
        .says("a new crate inside another");
}

#[test]
fn some_templates_can_be_exported_alone() {
    let sandbox = Sandbox::new();
    sandbox.run_untouched("templates export t actuatr").exits(2).says("did you mean `actuator`?");
    sandbox.run("templates export t actuator").exits(0);
    let names: Vec<_> = sandbox.files("t").into_keys().collect();
    assert_eq!(names, [".orc-bases", "src/kinds/[kind.module]/actuator.rs.tera"]);
}

#[test]
fn samples_follow_a_tighter_length() {
    let sandbox = Sandbox::new();
    let flags = "--runtime-path rt --set fields.description.max-length=10";
    sandbox.run(&format!("scaffold --kind Domain --out c {flags}")).exits(0);
    let case = sandbox.read("c/tests/kuttl/domain-create-full/00-resources.yaml");
    let value = case.lines().find_map(|line| line.trim().strip_prefix("description: ")).unwrap();
    assert_eq!(value.trim_matches('"').len(), 10, "{case}");
}

#[test]
fn a_crate_with_a_document_lists_its_kinds_and_tells_of_each_once() {
    let sandbox = Sandbox::new();
    sandbox.write("api.yaml", include_str!("../e2e/apis/cloudscale/openapi.yaml"));
    let flags = "--openapi api.yaml --group a.example.com --runtime-path rt --out c";
    sandbox
        .run(&format!("scaffold --kind LoadBalancer {flags}"))
        .exits(0)
        .says("note: LoadBalancer:");
    let second = sandbox.run("scaffold --kind Pool --out c").exits(0);
    assert!(!second.stdout.contains("note: LoadBalancer:"), "{}", second.stdout);
    let listed = Output::of(sandbox.command("list").current_dir(sandbox.path("c"))).exits(0);
    assert!(listed.stdout.contains("/load-balancers/pools"), "{}", listed.stdout);
}
