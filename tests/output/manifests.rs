//! Checks on the generated YAML that neither kuttl nor a snapshot would make.

use std::collections::BTreeMap;

use orc_scaffold::catalog::Catalog;
use orc_scaffold::output::Files;
use serde_json::Value;

use crate::generate;

fn documents(text: &str) -> Vec<Value> {
    serde_saphyr::from_multiple(text).unwrap()
}

/// Fails unless `value` has the types, enum values, bounds and required fields of `schema`, and
/// no field that it lacks. An assert may leave required fields out.
fn validate(value: &Value, schema: &Value, whole: bool, at: &str) {
    if let Some(values) = schema["enum"].as_array() {
        assert!(values.contains(value), "{at}: {value} is not in the enum");
    }
    let within = |size: f64, least: &str, most: &str| {
        let fits = schema[least].as_f64().is_none_or(|n| size >= n)
            && schema[most].as_f64().is_none_or(|n| size <= n);
        assert!(fits, "{at}: {value} is out of bounds");
    };
    match (schema["type"].as_str(), value) {
        (None, _) | (Some("boolean"), Value::Bool(_)) => {}
        (Some("string"), Value::String(text)) => {
            within(text.chars().count() as f64, "minLength", "maxLength")
        }
        (Some("integer"), Value::Number(n)) if n.is_i64() => {
            within(n.as_f64().unwrap(), "minimum", "maximum")
        }
        (Some("number"), Value::Number(n)) => within(n.as_f64().unwrap(), "minimum", "maximum"),
        (Some("array"), Value::Array(items)) => {
            within(items.len() as f64, "minItems", "maxItems");
            items.iter().for_each(|item| validate(item, &schema["items"], whole, at));
        }
        (Some("object"), Value::Object(fields)) => {
            for name in schema["required"].as_array().into_iter().flatten().filter(|_| whole) {
                assert!(fields.contains_key(name.as_str().unwrap()), "{at} lacks {name}");
            }
            for (name, value) in fields {
                match schema.get("properties") {
                    Some(known) => {
                        assert!(known.get(name).is_some(), "{at} has the unknown field {name}")
                    }
                    None => validate(value, &schema["additionalProperties"], whole, at),
                }
                validate(value, &schema["properties"][name], whole, &format!("{at}.{name}"));
            }
        }
        (Some(ty), _) => panic!("{at}: {value} is no {ty}"),
    }
}

/// Returns how many objects of the crate's own kinds it checked.
fn check_manifests(files: &Files) -> usize {
    let crds = files
        .iter()
        .filter(|(path, _)| path.starts_with("config/crd/"))
        .flat_map(|(_, file)| documents(&file.text));
    let schema = |crd: Value| {
        Some((
            crd["spec"]["names"]["kind"].as_str()?.to_owned(),
            crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"].clone(),
        ))
    };
    let schemas: BTreeMap<_, _> = crds.filter_map(schema).collect();
    let is_manifest = |path: &str| {
        path.ends_with(".yaml")
            && (path.starts_with("tests/kuttl/") || path.starts_with("config/samples/"))
    };
    let mut checked = 0;
    for (path, file) in files.iter().filter(|(path, _)| is_manifest(path)) {
        let objects = documents(&file.text);
        assert_eq!(
            objects.len(),
            file.text.lines().filter(|line| *line == "---").count() + 1,
            "{path}"
        );
        for object in objects {
            let kind = object["kind"].as_str().unwrap();
            // kuttl ignores keys that it does not know, and would then check nothing.
            let known: &[&str] = match kind {
                "TestStep" => &["apiVersion", "kind", "commands", "delete"],
                "TestAssert" => &["apiVersion", "kind", "resourceRefs", "assertAll"],
                _ => &["apiVersion", "kind", "metadata", "spec", "status", "stringData"],
            };
            assert!(
                object.as_object().unwrap().keys().all(|key| known.contains(&key.as_str())),
                "{path}"
            );
            if let Some(schema) = schemas.get(kind) {
                validate(
                    &object,
                    schema,
                    !path.ends_with("-assert.yaml") && !path.ends_with("-errors.yaml"),
                    path,
                );
                checked += 1;
            }
        }
    }
    checked
}

#[test]
fn every_kind_generates_alone_with_valid_manifests() {
    let entries: Vec<_> = Catalog::builtin().entries().collect();
    assert!(entries.len() >= 13);
    for entry in entries {
        let files = generate(&format!("[kinds.{}]", entry.kind)).files;
        assert!(check_manifests(&files) > 5, "{}", entry.kind);
    }
}

#[test]
fn every_mix_of_dependencies_gives_valid_manifests() {
    let lists =
        |names: [&str; 2]| ["[]".to_owned(), format!("{:?}", &names[..1]), format!("{names:?}")];
    for required in lists(["Subnet", "Flavor"]) {
        for optional in lists(["Network", "Project"]) {
            for import in lists(["Subnet", "Port"]) {
                let settings = format!(
                    "with-dependencies = true\n[kinds.LoadBalancer]\nrequired-dependencies = {required}\n\
                     optional-dependencies = {optional}\nimport-dependencies = {import}"
                );
                assert!(check_manifests(&generate(&settings).files) > 20, "{settings}");
            }
        }
    }
}
