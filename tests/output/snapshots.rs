//! One kind's files for each sort of input. Review a change with `cargo insta review`.

use crate::generate;

#[track_caller]
fn check(name: &str, kind: &str, settings: &str) {
    let files = generate(&format!("[kinds.{kind}]\n{settings}")).files;
    let (module, slug) = (orc_scaffold::naming::snake(kind), kind.to_lowercase());
    let parts = [
        ("rust", vec![format!("src/kinds/{module}/"), format!("tests/kinds/{module}.rs")]),
        (
            "config",
            vec![
                format!("config/crd/{slug}s."),
                format!("config/samples/{slug}."),
                format!("docs/{slug}."),
                "config/rbac/manager.".into(),
            ],
        ),
        ("kuttl", vec![format!("tests/kuttl/{slug}-")]),
    ];
    for (part, prefixes) in parts {
        let mut text = String::new();
        for prefix in prefixes {
            let before = text.len();
            for (path, file) in files.iter().filter(|(path, _)| path.starts_with(&prefix)) {
                text += &format!("════ {path}\n\n{}\n", file.text);
            }
            assert!(text.len() > before, "no file starts with {prefix}");
        }
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(format!("{name}-{part}"), text);
        });
    }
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
