//! Settings that go into the manifests. `tests/e2e/operations` compares the chart with them.

use serde_json::{Value, json};

use crate::support::Sandbox;

const SETTINGS: &str = r#"
short-names = ["dom", "no"]
categories = ["all", "openstack"]

[crate.labels]
"example.com/team" = "yes"
tier = "007"

[[crate.rbac]]
api-groups = [""]
resources = ["pods/log"]
resource-names = ["a: b"]
verbs = ["get"]
"#;

#[test]
fn names_labels_and_rules_reach_kustomize_and_the_chart() {
    let sandbox = Sandbox::with_crate();
    sandbox.append("c/orc.toml", SETTINGS);
    sandbox.run("scaffold --out c --helm").exits(0);
    for path in ["c/config/crd/domains.yaml", "c/chart/files/crds/domains.yaml"] {
        let names = &sandbox.yaml(path)["spec"]["names"];
        assert_eq!(names["shortNames"], json!(["dom", "no"]));
        assert_eq!(names["categories"], json!(["openstack", "all"]));
    }
    let labels = json!({"example.com/team": "yes", "tier": "007"});
    assert_eq!(sandbox.yaml("c/chart/values.yaml")["labels"], labels);

    // Those for GitOps tools are patches of other people's objects.
    let files = sandbox.files("c/config").into_iter();
    let files = files.filter(|(path, _)| !path.contains("gitops/")).map(|(_, text)| text);
    let objects = files.flat_map(|text| serde_saphyr::from_multiple::<Value>(&text).unwrap());
    let objects: Vec<_> = objects.filter(|it| it["kind"] != "Kustomization").collect();
    let of_kind = |kind| objects.iter().find(|it| it["kind"] == kind).unwrap();
    let deployment = &of_kind("Deployment")["spec"];
    for object in objects.iter().chain([&deployment["template"]]) {
        assert_eq!(object["metadata"]["labels"]["tier"], "007", "{object}");
    }
    assert!(deployment["selector"]["matchLabels"]["tier"].is_null());
    let rule = json!({"apiGroups": [""], "resources": ["pods/log"], "resourceNames": ["a: b"], "verbs": ["get"]});
    assert_eq!(of_kind("ClusterRole")["rules"].as_array().unwrap().last(), Some(&rule));
    assert!(sandbox.read("c/chart/templates/role.yaml").contains("resources: [\"pods/log\"]"));
}

#[test]
fn what_a_cluster_would_refuse_is_refused_here() {
    let sandbox = Sandbox::with_crate();
    let toml = sandbox.read("c/orc.toml");
    for (from, to, message) in [
        ("\"dom\"", "\"Dom\"", "`Dom` is no valid name"),
        ("\"dom\"", "\"domains\"", "`domains` is a name of Domain already"),
        ("\"all\"", "\"a b\"", "`a b` is no valid name"),
        ("\"yes\"", "\"Team A\"", "`Team A` is no valid value for a label"),
        ("example.com/team", "a/b/c", "`a/b/c` is no valid key for a label"),
        ("example.com/team", "app.kubernetes.io/name", "set `app.kubernetes.io/name` themselves"),
        ("\"get\"", "\"wacth\"", "did you mean `watch`?"),
        ("[\"get\"]", "[]", "at least one of `verbs`"),
        ("pods/log", "Pods", "`Pods` is no lower-case plural"),
        ("a: b", "{{ x }}", "is no name of an object"),
    ] {
        sandbox.write("c/orc.toml", toml.clone() + &SETTINGS.replace(from, to));
        sandbox.run_untouched("regenerate --out c").exits(2).says(message).says("c/orc.toml:");
    }
}
