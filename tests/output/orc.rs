//! The CRDs take whatever Go ORC's take.
//!
//! `orc-fields.tsv` has the kind, path, type and constraints of each field of ORC's CRDs, at its commit c22784ca.

use std::collections::{BTreeMap, BTreeSet};

use orc_scaffold::catalog::Catalog;
use orc_scaffold::config::OnRemove;
use orc_scaffold::output::Files;
use serde_json::Value;

use crate::generate;

/// ORC accepts edits to these and ignores them. Here the CRD refuses them.
const NOW_IMMUTABLE: &[&str] = &["KeyPair"];

struct Field {
    kind: &'static str,
    path: &'static str,
    ty: &'static str,
    constraints: BTreeMap<&'static str, &'static str>,
}

fn table() -> Vec<Field> {
    let field = |line: &'static str| {
        let columns: Vec<_> = line.split('\t').collect();
        let words = columns.get(3).copied().unwrap_or_default().split_whitespace();
        let constraints = words.map(|word| word.split_once('=').unwrap_or((word, ""))).collect();
        Field { kind: columns[0], path: columns[1], ty: columns[2], constraints }
    };
    include_str!("orc-fields.tsv").lines().skip(1).map(field).collect()
}

/// The root of each CRD's schema, by kind.
fn schemas(files: &Files) -> BTreeMap<String, Value> {
    let crds = files.iter().filter(|(path, _)| {
        path.starts_with("config/crd/") && !path.ends_with("kustomization.yaml")
    });
    let schema = |text: &str| {
        let crd: Value = serde_saphyr::from_str(text).unwrap();
        (
            crd["spec"]["names"]["kind"].as_str().unwrap().to_owned(),
            crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"].clone(),
        )
    };
    crds.map(|(_, file)| schema(&file.text)).collect()
}

fn preset() -> BTreeMap<String, Value> {
    let entries = Catalog::builtin().preset("orc").unwrap();
    schemas(
        &generate(
            &entries.iter().map(|entry| format!("[kinds.{}]\n", entry.kind)).collect::<String>(),
        )
        .files,
    )
}

/// The schemas from the root down to a path.
fn trail<'a>(root: &'a Value, path: &str) -> Vec<&'a Value> {
    let mut trail = vec![root];
    for segment in path.split('.') {
        trail.push(&trail[trail.len() - 1]["properties"][segment.trim_end_matches("[]")]);
        if segment.ends_with("[]") {
            trail.push(&trail[trail.len() - 1]["items"]);
        }
    }
    trail
}

fn is_frozen(schema: &Value) -> bool {
    schema["x-kubernetes-validations"]
        .as_array()
        .into_iter()
        .flatten()
        .any(|rule| rule["rule"] == "self == oldSelf")
}

fn differences(field: &Field, root: &Value, all: &[Field]) -> Vec<String> {
    let trail = trail(root, field.path);
    let (parent, ours) = (trail[trail.len() - 2], trail[trail.len() - 1]);
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let ty = match text(&ours["type"]).as_str() {
        "array" => format!("list of {}", text(&ours["items"]["type"])),
        other => other.to_owned(),
    };
    if ty != field.ty {
        return vec![format!("is {ty}, not {}", field.ty)];
    }
    let theirs = |key| field.constraints.get(key).copied();
    let mut found = Vec::new();
    let mut differs = |fault: bool, what: &str| found.extend(fault.then(|| what.to_owned()));
    differs(ours.get("default").map(text).as_deref() != theirs("default"), "has another default");

    let name = field.path.rsplit('.').next().unwrap();
    let required =
        parent["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
    differs(
        required && field.path.starts_with("spec") && theirs("required").is_none(),
        "is required",
    );
    if let Some(values) = ours["enum"].as_array() {
        let values: BTreeSet<_> = values.iter().map(text).collect();
        differs(
            theirs("enum").is_none_or(|listed| listed.split('|').any(|it| !values.contains(it))),
            "has fewer values",
        );
    }
    // ORC's integers have 32 bits where it gives no bound.
    let bound = |key, absent: i32| {
        theirs(key).map_or(f64::from(absent), |number: &str| number.parse().unwrap())
    };
    differs(
        ours["minimum"].as_f64().is_some_and(|least| least > bound("minimum", 0)),
        "has a higher minimum",
    );
    differs(
        ours["maximum"].as_f64().is_some_and(|most| most < bound("maximum", i32::MAX)),
        "has a lower maximum",
    );
    differs(
        ours["maxItems"].as_f64().is_some_and(|most| most < bound("maxItems", 1)),
        "takes fewer items",
    );
    let format = ours["format"]
        .as_str()
        .filter(|format| *format != "int64" && field.path.starts_with("spec"));
    differs(format.is_some() && format != theirs("format"), "has a stricter format");

    let within = |outer: &&Field| {
        outer.kind == field.kind
            && format!("{}.", field.path.replace("[]", ""))
                .starts_with(&format!("{}.", outer.path.replace("[]", "")))
    };
    let fixed_in_orc =
        all.iter().filter(within).any(|outer| outer.constraints.contains_key("immutable"));
    let is_bare = !field.path.starts_with("spec.resource");
    differs(
        !is_bare
            && !fixed_in_orc
            && !NOW_IMMUTABLE.contains(&field.kind)
            && trail.iter().any(|it| is_frozen(it)),
        "is immutable",
    );

    let inner = ours.get("items").unwrap_or(ours);
    for name in inner["required"].as_array().into_iter().flatten().map(text) {
        let known = all.iter().any(|it| {
            it.kind == field.kind
                && it.path.replace("[]", "") == format!("{}.{name}", field.path.replace("[]", ""))
        });
        differs(!known, &format!("requires {name}, which ORC lacks"));
    }
    found
}

#[test]
fn every_field_of_orc_is_there_and_takes_the_same_values() {
    let (table, schemas) = (table(), preset());
    assert_eq!(
        BTreeSet::from_iter(table.iter().map(|field| field.kind)),
        schemas.keys().map(String::as_str).collect()
    );
    assert_eq!((schemas.len(), table.len()), (26, 721));
    let mut faults = Vec::new();
    for field in &table {
        let found = differences(field, &schemas[field.kind], &table);
        faults.extend(found.iter().map(|fault| format!("{} {} {fault}", field.kind, field.path)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_kind_scaffolded_alone_has_the_presets_shape() {
    for (kind, schema) in preset() {
        assert!(schemas(&generate(&format!("[kinds.{kind}]")).files)[&kind] == schema, "{kind}");
    }
}

#[test]
fn a_removed_field_keeps_its_last_value_where_it_does_in_orc() {
    let kept = [
        ("Endpoint", "enabled"),
        ("Network", "external"),
        ("Network", "mtu"),
        ("Network", "portSecurityEnabled"),
        ("Port", "trustedVIF"),
        ("Subnet", "allocationPools"),
        ("Subnet", "gateway"),
    ];
    for (kind, field) in kept {
        let model = generate(&format!("[kinds.{kind}]")).model;
        let inputs = &model.kinds.iter().find(|it| it.name() == kind).unwrap().inputs;
        let input = inputs.iter().find(|input| input.name.to_string() == field).unwrap();
        assert_eq!(input.update.as_ref().unwrap().on_remove, OnRemove::Keep, "{kind} {field}");
    }
}
