//! An API that grows. `tests/e2e/promotion` takes the same way on real servers.

use serde_json::json;

use crate::support::Sandbox;

const PROMOTE: &str = "scaffold --out c --set crate.api-version=v1";

#[test]
fn a_new_version_is_stored_and_the_old_one_still_served() {
    let sandbox = Sandbox::new();
    let flags = "--optional-dependency Project --import-dependency Project --runtime-path rt";
    sandbox.run(&format!("scaffold --kind AddressScope --out c {flags}")).exits(0);
    sandbox.run_untouched(PROMOTE).exits(2).says("`v1alpha1` is removed").says("`served-versions`");
    sandbox.run(&format!("{PROMOTE} --set crate.served-versions=['v1alpha1']")).exits(0);

    let versions = &sandbox.yaml("c/config/crd/addressscopes.yaml")["spec"]["versions"];
    let summary =
        |at: usize| json!([versions[at]["name"], versions[at]["served"], versions[at]["storage"]]);
    assert_eq!(
        [summary(0), summary(1)],
        [json!(["v1", true, true]), json!(["v1alpha1", true, false])]
    );
    assert_eq!(versions[0]["schema"], versions[1]["schema"]);
    assert!(sandbox.read("c/src/kinds/address_scope/types.rs").contains("version: \"v1\""));

    let uses = |version: &str| {
        let code = sandbox.read("c/src/kinds/address_scope/dependencies.rs");
        let case = sandbox.files("c/tests/kuttl").into_values().collect::<String>();
        code.contains(&format!("version: \"{version}\""))
            && case.contains(&format!("/{version}\nkind: Project\n"))
            && case.contains("/v1\nkind: AddressScope\n")
    };
    assert!(uses("v1alpha1"));
    sandbox.append(
        "c/orc.toml",
        "[external.Project]\ngroup = 'a.example.com'\napi-version = 'v2beta1'\n",
    );
    sandbox.regenerate("").exits(0);
    assert!(uses("v2beta1"));

    for version in ["1", "V1", "v1.0", "v0", "v1gamma1"] {
        let line = format!("scaffold --out c --set crate.api-version='{version}'");
        sandbox.run_untouched(&line).exits(2).says("is no API version");
    }
}

#[test]
fn a_renamed_field_needs_its_earlier_name_and_keeps_it_as_deprecated() {
    let sandbox = Sandbox::with_crate();
    sandbox.append("c/orc.toml", "fields.description.rename = 'summary'\n");
    sandbox.run_untouched("regenerate --out c").exits(2).says("`renamed-from`");
    sandbox.append("c/orc.toml", "fields.description.renamed-from = 'description'\n");
    sandbox.regenerate("").exits(0);
    let crd = sandbox.yaml("c/config/crd/domains.yaml");
    let root = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"];
    for part in ["spec", "status"] {
        let fields = &root[part]["properties"]["resource"]["properties"];
        assert_eq!(fields["description"]["description"], "Deprecated: use `summary`.");
        assert_eq!(fields["description"]["type"], fields["summary"]["type"]);
    }
    assert!(sandbox.read("c/docs/domain.md").contains("| spec | `description` | `summary` |"));

    let toml = sandbox.read("c/orc.toml");
    for (earlier, message) in [
        ("[]", "has no effect"),
        ("'summary'", "give it its new name with `rename`"),
        ("['description', 'name']", "still has a field called `name`"),
        ("'old_name'", "such as `oldName`"),
        ("'group.description'", "in another group"),
        ("'other'", "`spec.resource.description` is removed"),
    ] {
        sandbox.write(
            "c/orc.toml",
            toml.replace("from = 'description'", &format!("from = {earlier}")),
        );
        sandbox.run_untouched("regenerate --out c").exits(2).says(message);
    }
}

#[test]
fn an_override_that_would_drop_the_earlier_name_is_refused() {
    let sandbox = Sandbox::with_crate();
    sandbox.write("t/src/kinds/[kind.module]/types.rs.tera", "// From an earlier release.\n");
    sandbox.append(
        "c/orc.toml",
        "fields.description = { rename = 'a', renamed-from = 'description' }\n",
    );
    sandbox.run_untouched("regenerate --out c").exits(2).says("does not use `renamed-from`");
}

#[test]
fn a_new_rule_and_new_immutability_are_breaking_changes() {
    for (setting, message) in [
        ("fields.description.immutable = true", "`spec.resource.description` becomes immutable"),
        (
            "fields.description = { rename = 'a', renamed-from = 'description', immutable = true }",
            "`spec.resource.description` becomes immutable",
        ),
        ("rules = [{ rule = 'has(self.name)', message = 'name it' }]", "has a new rule: name it"),
        ("require-one-of = ['name', 'description']", "has a new rule: at least one of"),
    ] {
        let sandbox = Sandbox::with_crate();
        let toml = sandbox.read("c/orc.toml");
        sandbox.append("c/orc.toml", &format!("{setting}\n"));
        sandbox.run_untouched("regenerate --out c").exits(2).says(message);
        sandbox.regenerate("--force").exits(0);
        sandbox.write("c/orc.toml", toml);
        let undone = sandbox.regenerate("");
        assert_eq!(
            undone.code,
            Some(if setting.contains("rename") { 2 } else { 0 }),
            "{}",
            undone.stderr
        );
    }
}

#[test]
fn a_rule_that_only_gains_a_choice_is_not() {
    let sandbox = Sandbox::new();
    let command = "scaffold --kind LoadBalancer --out c --runtime-path rt --optional-dependency";
    for dependencies in ["Subnet,Network", "Port", "Project"] {
        sandbox.run(&format!("{command} {dependencies}")).exits(0);
    }
}

#[test]
fn a_rename_reaches_the_status_and_spares_the_catalogs_code() {
    let rename = |kind: &str, wire: &str, old: &str| {
        let sandbox = Sandbox::new();
        let command = format!("scaffold --kind {kind} --out c --runtime-path rt");
        sandbox.run(&command).exits(0);
        sandbox.run(&format!(
            "{command} --set fields.{wire}.rename=other --set fields.{wire}.renamed-from={old}"
        ))
    };
    rename("Port", "network_id", "networkRef").exits(0);
    rename("Server", "flavorRef", "flavorRef").exits(0);
    rename("ApplicationCredential", "project_id", "projectID").exits(0);
    rename("L7Policy", "position", "position").exits(2).says("relies on `position`");
    rename("Subnet", "router_id", "routerRef").exits(2).says("relies on `router_id`");
}
