//! Crates from a user's document, and a fuzzer for the whole way from a document to a crate.

use orc_scaffold::Generated;
use orc_scaffold::api::openapi;
use orc_scaffold::catalog::Catalog;
use orc_scaffold::config::Config;
use orc_scaffold::problem::{Place, Problems};
use orc_scaffold::render::engine::Templates;
use serde_json::{Value, json};

const AWKWARD: &str = include_str!("../documents/awkward.yaml");
const CLOUDSCALE: &str = include_str!("../e2e/apis/cloudscale/openapi.yaml");

/// Renders every kind of a document.
fn generate(document: &str) -> Result<Generated, Problems> {
    let catalog = Catalog::inferred(openapi::read("api", document)?, &Default::default())?;
    let kinds: String =
        catalog.entries().map(|entry| format!("[kinds.{}]\n", entry.kind)).collect();
    let head = "version = 1\n[crate]\nname = 'demo'\ngroup = 'a.example.com'\nruntime-path = 'r'\n";
    let config: Config = toml::from_str(&format!("{head}{kinds}")).unwrap();
    orc_scaffold::generate(&catalog, &config, &Templates::builtin())
}

#[test]
fn the_calls_follow_the_document() {
    let files = generate(AWKWARD).unwrap().files;
    let collection = |kind: &str| {
        let text = &files[&format!("src/kinds/{kind}/actuator.rs")].text;
        text[text.find("Collection::new").unwrap()..].split(';').next().unwrap().to_owned()
    };
    let shown = [
        ["maker", "maker_secret", "toy"].map(collection).join("\n\n"),
        files["src/main.rs"].text.clone(),
    ];
    insta::assert_snapshot!(shown.join("\n\n"));
    assert!(files["src/kinds/toy/wire.rs"].text.contains("orc_runtime::form::id_numbers"));
}

#[test]
fn a_documents_text_stays_text() {
    let files = generate(AWKWARD).unwrap().files;
    let crd: Value = serde_saphyr::from_str(&files["config/crd/makers.yaml"].text).unwrap();
    let description =
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"].as_str().unwrap();
    assert!(description.starts_with("Makes toys. */ \"# {{ 1 + 1 }} <script>"), "{description}");
    assert!(files["docs/maker.md"].text.contains("&lt;script>alert(1)&lt;/script> \\|"));
    for (path, file) in &files {
        assert!(!file.text.contains("reboot)") && !file.text.contains('\u{202e}'), "{path}");
        let is_code =
            |line: &str| line.contains("compile_error") && !line.trim_start().starts_with("//");
        assert!(!(path.ends_with(".rs") && file.text.lines().any(is_code)), "{path}");
    }
}

/// A document with toys that have an `id` and a `name`, in which the values at some pointers differ.
fn toys(changes: &[(&str, Value)]) -> String {
    let toy = json!({"properties": {"id": {"type": "integer"}, "name": {"type": "string"}}});
    let call = |request: &Value, reply: &Value| {
        let body = json!({"in": "body", "name": "body", "schema": request});
        json!({"parameters": [body], "responses": {"200": {"schema": reply}}})
    };
    let mut calls = json!({
        "list": call(&toy, &json!({"type": "array", "items": toy})),
        "create": call(&toy, &toy),
        "read": call(&toy, &toy),
        "update": call(&toy, &toy),
        "item": "/toys/{id}",
    });
    for (pointer, value) in changes {
        let pointer = pointer
            .replace("/reply", "/responses/200/schema")
            .replace("/request", "/parameters/0/schema");
        *calls.pointer_mut(&pointer).unwrap() = value.clone();
    }
    let paths = json!({
        "/toys": {"get": calls["list"], "post": calls["create"]},
        calls["item"].as_str().unwrap(): {"get": calls["read"], "put": calls["update"], "delete": {}},
    });
    json!({"swagger": "2.0", "paths": paths}).to_string()
}

#[test]
fn what_a_convention_would_get_wrong_is_asked_for() {
    let text = json!({"type": "string"});
    let required =
        |place: &str| json!([{"in": place, "name": "v", "required": true, "type": "string"}]);
    for (pointer, value, setting) in [
        ("/item", json!("/toys/{index}"), "api.id-field"),
        ("/create/parameters", required("formData"), "api.fields.create"),
        ("/create/reply/properties/id", text.clone(), "api.read-after-create"),
        ("/list/reply", json!({"properties": {"toys": text}}), "api.list-key"),
        ("/list/parameters", required("query"), "api.list-query.v"),
        ("/read/parameters", required("query"), "openapi.query.v"),
        ("/read/parameters", required("header"), "openapi.headers.v"),
        (
            "/update/request",
            json!({"required": ["pin"], "properties": {"pin": text}}),
            "api.update-repeats",
        ),
    ] {
        let problems = generate(&toys(&[(pointer, value)])).unwrap_err().0;
        assert!(
            problems[0].help.as_ref().unwrap().contains(&format!("--set {setting}=")),
            "{problems:?}"
        );
    }
}

#[test]
fn less_usual_bodies_are_understood() {
    let object = |fields: Value| json!({"properties": fields});
    let (number, text) = (json!({"type": "integer"}), json!({"type": "string"}));
    let toy = object(json!({"id": number, "name": text}));
    let wrapped = object(json!({"success": {"type": "boolean"}, "result": toy}));
    let nested = object(json!({"page": number, "data": object(json!({"toys": {"items": toy}}))}));
    let owned = object(json!({"id": number, "name": text, "owner": object(json!({"id": number}))}));
    for (changes, code) in [
        (
            vec![("/read/reply", wrapped.clone()), ("/create/reply", wrapped)],
            r#".envelope("result")"#,
        ),
        (vec![("/list/reply", nested)], r#".list_key("data.toys")"#),
        (vec![("/list/reply/items", number.clone())], ".read_listed()"),
        (
            vec![
                ("/read/reply", owned),
                ("/update/request", object(json!({"name": text, "owner": number}))),
            ],
            r#".update_echoes(&[("owner", "owner.id")])"#,
        ),
    ] {
        let files = generate(&toys(&changes)).unwrap().files;
        assert!(files["src/kinds/toy/actuator.rs"].text.contains(code), "{code}");
    }
}

/// The JSON pointer of every value in `node`.
fn pointers(node: &Value, at: String, found: &mut Vec<String>) {
    for (key, child) in node.as_object().into_iter().flatten() {
        pointers(child, format!("{at}/{}", key.replace('~', "~0").replace('/', "~1")), found);
    }
    for (index, child) in node.as_array().into_iter().flatten().enumerate() {
        pointers(child, format!("{at}/{index}"), found);
    }
    found.push(at);
}

/// Replaces a value by an odd one or by another part of the document, or renames or removes a key.
fn mutate(document: &mut Value, random: &mut fastrand::Rng) {
    const WORDS: &str = "id|name|tags|description|status|type|string|integer|array|object|required|enum|readOnly|a.b|a[]|é||_|self|Self|r#x|'|\"|{id}|{{|\n|9|makers|maker_id|Option|from|new|oneOf|items|properties|default|date-time";
    let words: Vec<_> = WORDS.split('|').collect();
    let mut all = Vec::new();
    pointers(document, String::new(), &mut all);
    let word = words[random.usize(..words.len())];
    let other = document.pointer(&all[random.usize(..all.len() - 1)]).unwrap().clone();
    let odd = [
        json!(null),
        json!(true),
        json!(-1),
        json!(1e300),
        json!(u64::MAX),
        json!([]),
        json!({}),
        json!(word),
        json!([word]),
        other,
    ];
    let odd = odd[random.usize(..odd.len())].clone();
    let node = document.pointer_mut(&all[random.usize(..all.len() - 1)]).unwrap();
    match (node.as_object_mut().filter(|fields| !fields.is_empty()), random.u8(..5)) {
        (Some(fields), action @ 0..=2) => {
            let key = fields.keys().nth(random.usize(..fields.len())).unwrap().clone();
            let value =
                if action == 0 { fields[&key].clone() } else { fields.shift_remove(&key).unwrap() };
            if action < 2 {
                fields.insert(word.to_owned(), value);
            }
        }
        (Some(fields), 3) => {
            let keywords = [
                "default",
                "enum",
                "minimum",
                "maximum",
                "minLength",
                "maxLength",
                "minItems",
                "pattern",
                "example",
                "format",
                "readOnly",
                "writeOnly",
            ];
            fields.insert(keywords[random.usize(..keywords.len())].to_owned(), odd);
        }
        _ => *node = odd,
    }
}

/// `ORC_FUZZ=FIRST..LAST` tries other seeds.
#[test]
fn a_damaged_document_gives_a_crate_or_a_problem_that_the_user_can_mend() {
    let range = std::env::var("ORC_FUZZ").unwrap_or_else(|_| "0..40".to_owned());
    let (first, last) = range.split_once("..").unwrap();
    let originals: [Value; 2] =
        [AWKWARD, CLOUDSCALE].map(|text| serde_saphyr::from_str(text).unwrap());
    let (mut crates, mut faults) = (0, Vec::new());
    for seed in first.parse::<u64>().unwrap()..last.parse().unwrap() {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut document = originals[usize::from(seed % 4 == 0)].clone();
        (0..random.u8(1..8)).for_each(|_| mutate(&mut document, &mut random));
        match std::panic::catch_unwind(|| generate(&document.to_string())) {
            Ok(Ok(_)) => crates += 1,
            Ok(Err(problems)) => {
                let is_ours = |problem: &&orc_scaffold::problem::Problem| {
                    matches!(&problem.place, Place::Text { name, .. } if name != "api")
                        || problem.message.contains("does not parse")
                };
                faults.extend(
                    problems
                        .0
                        .iter()
                        .find(is_ours)
                        .map(|problem| format!("{seed}: {}", problem.message)),
                );
            }
            Err(_) => faults.push(format!("{seed}: a panic")),
        }
    }
    assert!(faults.is_empty() && crates > 0, "{crates} crates\n{}", faults.join("\n"));
}
