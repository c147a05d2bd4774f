//! Random settings for a kind. The generator refuses many, and [`crate::seed`] keeps the others.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::schema::{self, one_of};
use crate::words::{self, pick};

/// The keys below a kind's table, and the value.
pub type Setting = (Vec<String>, Value);

/// A setting for the kind that `explain --format json` describes.
pub fn random(random: &mut Rng, explained: &Value) -> Option<Setting> {
    let part = pick(random, &["spec", "spec", "spec", "status"]);
    let rows = explained[part].as_array().filter(|rows| !rows.is_empty())?;
    let row = one_of(random, rows);
    let wire = &path(&row, rows)?;
    let other = path(&one_of(random, rows), rows)?.into();
    let (keys, value) = match random.u32(..5) {
        0 => {
            let (key, value) = of_kind(random, wire, other, explained);
            (key.split('.').collect(), value)
        }
        _ => {
            let (key, value) = of_field(random, row["type"].as_str()?, other);
            (vec!["fields", wire.as_str(), key], value)
        }
    };
    Some((keys.into_iter().map(str::to_owned).collect(), value))
}

/// The dotted wire path of a row, which has only its own wire name.
fn path(row: &Value, rows: &[Value]) -> Option<String> {
    let name = row["name"].as_str()?;
    let leads_there = |outer: &&Value| {
        let rest = outer["name"].as_str().and_then(|outer| name.strip_prefix(outer));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let wires = rows.iter().filter(leads_there).map(|row| row["wire"].as_str());
    Some(wires.collect::<Option<Vec<_>>>()?.join("."))
}

fn of_kind(random: &mut Rng, wire: &str, other: Value, explained: &Value) -> (&'static str, Value) {
    let dependencies = explained["dependencies"].as_array().filter(|all| !all.is_empty());
    let dependency = dependencies.map_or(json!([]), |all| json!([one_of(random, all)["spelling"]]));
    let ty = pick(random, TYPES);
    let all = [
        ("plural", json!(pick(random, &["yes", "things", "null", "kustomization", "x-1"]))),
        ("doc", json!(words::text(random))),
        ("optional-dependencies", dependency.clone()),
        ("required-dependencies", dependency.clone()),
        ("import-dependencies", dependency),
        ("require-one-of", json!([wire, other])),
        ("exactly-one-of", json!([[wire, other]])),
        ("name-field", json!(wire)),
        ("adoption-key", json!([wire, other])),
        ("columns", json!([{ "name": "On: #1", "field": wire }])),
        (
            "notes",
            json!({ pick(random, words::FIELDS): { "type": ty, "doc": words::text(random) } }),
        ),
        ("conditions", json!({ pick(random, words::KINDS): { "doc": words::text(random) } })),
        ("states", json!({ "field": wire, "ready": ["up"], "failed": ["a \"b\""] })),
        ("errors", json!([{ "status": 400, "contains": words::text(random), "class": "busy" }])),
        ("watches", json!(["ConfigMap"])),
        ("api.id-field", json!(wire)),
        ("api.envelope", json!(pick(random, &["", "outer.inner"]))),
        ("api.beside-envelope", json!([wire])),
        ("api.update", json!(false)),
        ("api.update-repeats", json!([wire])),
        ("api.merge-patch", json!(true)),
        ("api.json-patch", json!("application/json-patch+json")),
        ("api.read-after-create", json!(true)),
        ("api.read-by-list", json!(true)),
        ("api.read-listed", json!(true)),
        ("api.list-query", json!({ "all": "yes" })),
        ("api.cascades-to", json!([wire])),
        ("api.tags", json!(pick(random, &["body", "endpoint"]))),
        ("operations.list", json!(false)),
        ("operations.read", json!(false)),
        ("operations.update", json!(false)),
        ("test.unique", json!([wire])),
        ("test.always", json!([wire])),
    ];
    all[random.usize(..all.len())].clone()
}

const TYPES: &[&str] = &[
    "string",
    "integer",
    "number",
    "boolean",
    "object",
    "any",
    "list of string",
    "list of any",
    "map of string",
    "map of integer",
];

fn of_field(random: &mut Rng, ty: &str, other: Value) -> (&'static str, Value) {
    let value = one_of(random, &schema::values());
    let mut all = vec![
        ("rename", json!(pick(random, words::NEW_NAMES))),
        ("rename", json!(pick(random, words::NEW_NAMES))),
        ("renamed-from", json!(pick(random, words::NEW_NAMES))),
        ("status-name", json!(pick(random, words::NEW_NAMES))),
        ("doc", json!(words::text(random))),
        ("type", json!(pick(random, TYPES))),
        ("drop", json!(true)),
        ("spec", json!(false)),
        ("status", json!(random.bool())),
        ("required", json!(random.bool())),
        ("immutable", json!(true)),
        ("secret", json!(random.bool())),
        ("default", value.clone()),
        ("status-default", value.clone()),
        ("test-values", json!([value])),
        ("test-values", json!([])),
        (
            "on-remove",
            one_of(
                random,
                &[json!("keep"), json!("null"), json!("empty"), json!({ "set": value })],
            ),
        ),
        ("on-change", json!(pick(random, &["ignore", "code"]))),
        ("filter", json!(pick(random, &["none", "client", "server"]))),
        ("add", json!([pick(random, &["create", "update", "response", "filter"])])),
        ("remove", json!([pick(random, &["create", "update", "response"])])),
        ("echo", json!("")),
    ];
    if ty.ends_with("string") {
        all.extend([
            ("format", json!(pick(random, words::FORMATS))),
            ("pattern", json!(pick(random, words::PATTERNS))),
            ("enum", json!([pick(random, words::CHOICES), "red", pick(random, words::CHOICES)])),
            ("min-length", json!(pick(random, &[1, 30]))),
            ("max-length", json!(pick(random, &[4, 40, i32::MAX]))),
            ("normalize", json!(pick(random, &["lowercase", "uppercase"]))),
            ("output-key", json!(pick(random, &["key", "tls.key", "a b"]))),
            ("refers-to", json!("")),
            ("refers-by", other),
            ("guard", json!(false)),
        ]);
    }
    if ty.ends_with("integer") || ty.ends_with("number") {
        all.extend([
            ("minimum", one_of(random, &[json!(-3), json!(2.5), json!(10)])),
            ("maximum", one_of(random, &[json!(0), json!(u32::MAX), json!(i64::MAX)])),
            ("enum", json!([3, 5])),
            ("format", json!(pick(random, &["int32", "int64"]))),
        ]);
    }
    if ty.contains(" of ") || ty == "object" {
        let call = |verb| json!({ "verb": verb, "path": "things/{id}/parts", "envelope": "part" });
        all.extend([
            ("form", json!(pick(random, &["name-value", "key-value", "one-item", "id-objects"]))),
            ("form", json!("name-value")),
            ("flatten", json!(true)),
            ("send-empty", json!(true)),
            ("ordered", json!(random.bool())),
            ("max-items", json!(pick(random, &[1, i32::MAX]))),
            ("items", json!({ "add": call("POST"), "remove": call("PUT") })),
        ]);
    }
    all.swap_remove(random.usize(..all.len()))
}
