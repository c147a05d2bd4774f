//! Kinds' files for each sort of input. Review a change with `cargo insta review`.
//!
//! The kuttl cases have no snapshot, since `generated-example` shows them.

use orc_scaffold::Generated;
use orc_scaffold::api::openapi;
use orc_scaffold::catalog::Catalog;
use orc_scaffold::config::Config;
use orc_scaffold::render::engine::Templates;

use crate::generate;

/// Compares the files whose paths start with one of `prefixes` with the snapshot `name`.
#[track_caller]
fn check_files(name: &str, generated: &Generated, prefixes: &[String]) {
    let mut text = String::new();
    for prefix in prefixes {
        let before = text.len();
        for (path, file) in generated.files.iter().filter(|(path, _)| path.starts_with(prefix)) {
            text += &format!("════ {path}\n\n{}\n", file.text);
        }
        assert!(text.len() > before, "no file starts with {prefix}");
    }
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, text);
    });
}

#[track_caller]
fn check(name: &str, kind: &str, settings: &str) {
    let generated = generate(&format!("[kinds.{kind}]\n{settings}"));
    let (module, slug) = (orc_scaffold::naming::snake(kind), kind.to_lowercase());
    let rust = [format!("src/kinds/{module}/"), format!("tests/kinds/{module}.rs")];
    check_files(&format!("{name}-rust"), &generated, &rust);
    let config = [
        format!("config/crd/{slug}s."),
        format!("config/samples/{slug}."),
        format!("docs/{slug}."),
        "config/rbac/manager.".into(),
    ];
    check_files(&format!("{name}-config"), &generated, &config);
}

/// Checks the code that makes each module's calls and their bodies.
#[track_caller]
fn check_actuators(name: &str, generated: &Generated, modules: &[&str]) {
    let files = |module| ["actuator", "wire"].map(|file| format!("src/kinds/{module}/{file}.rs"));
    let paths: Vec<_> = modules.iter().flat_map(files).collect();
    check_files(&format!("{name}-actuators"), generated, &paths);
}

#[test]
fn no_dependency() {
    check("no-dependency", "LoadBalancerFlavorProfile", "");
}

#[test]
fn required_dependency() {
    check("required-dependency", "HealthMonitor", "required-dependencies = ['Pool']");
}

#[test]
fn optional_and_import_dependencies() {
    let settings = "optional-dependencies = ['Subnet', 'Network', 'Flavor']\nimport-dependencies = ['Subnet', 'Project']";
    check("optional-and-import-dependencies", "LoadBalancer", settings);
}

#[test]
fn nested_kind() {
    check("nested-kind", "Member", "");
}

/// A flavor's items are a map. An aggregate's are a list, which is emptied before a delete.
#[test]
fn fields_with_items() {
    let generated = generate("[kinds.Flavor]\n[kinds.HostAggregate]");
    check_actuators("items", &generated, &["flavor", "host_aggregate"]);
}

/// A load balancer has states. A member is nested in its pool.
#[test]
fn kinds_from_a_document() {
    let api = openapi::read("api", include_str!("../e2e/apis/cloudscale/openapi.yaml")).unwrap();
    let catalog = Catalog::inferred(api, &Default::default()).unwrap();
    let config: Config = toml::from_str(include_str!("../e2e/apis/cloudscale/orc.toml")).unwrap();
    let generated = orc_scaffold::generate(&catalog, &config, &Templates::builtin())
        .unwrap_or_else(|problems| panic!("{problems}"));
    check_actuators("document", &generated, &["load_balancer", "member"]);
}
