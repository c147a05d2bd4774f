//! What becomes of a document's unions, of its namesakes, and of kinds that are too large.

use serde_json::{Map, Value, json};

use crate::support::{Output, Sandbox};

const UNIONS: &str = include_str!("../documents/unions.yaml");

struct Made {
    sandbox: Sandbox,
    output: Output,
    slug: String,
}

fn scaffold(document: &str, kind: &str, flags: &str) -> Made {
    let sandbox = Sandbox::new();
    sandbox.write("api", document);
    let usual = "--openapi api --group a.example.com --runtime-path rt --out c";
    let output = sandbox.run(&format!("scaffold --kind {kind} {usual} {flags}"));
    Made { sandbox, output, slug: kind.to_lowercase() }
}

impl Made {
    #[track_caller]
    fn says(self, text: &str) -> Self {
        Self { output: self.output.says(text), ..self }
    }

    fn yaml(&self, path: &str) -> Value {
        serde_saphyr::from_multiple(&self.sandbox.read(path)).unwrap().pop().unwrap()
    }

    fn crd(&self) -> Value {
        assert_eq!(self.output.code, Some(0), "{}", self.output.stderr);
        self.yaml(&format!("c/config/crd/{}s.yaml", self.slug))
    }

    /// The schema of `spec.resource` or `status.resource`.
    fn schema(&self, part: &str) -> Value {
        let root = self.crd()["spec"]["versions"][0]["schema"]["openAPIV3Schema"].take();
        root["properties"][part]["properties"]["resource"].clone()
    }

    /// The `spec.resource` of a kuttl case's first object.
    fn tested(&self, case: &str) -> Value {
        let path = format!("c/tests/kuttl/{}-{case}/00-resources.yaml", self.slug);
        self.yaml(&path)["spec"]["resource"].take()
    }
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_union_has_every_field_and_a_rule_for_its_variants() {
    let made = scaffold(UNIONS, "Parcel", "").says("the CRD takes only one variant of `target`");
    let fields = &made.schema("spec")["properties"];
    assert_eq!(
        fields["target"]["x-kubernetes-validations"],
        json!([{
            "rule": "(self.type in [\"house\"] && has(self.postcode) && !has(dyn(self).bay)) || \
                     (self.type in [\"locker\"] && has(dyn(self).bay) && !has(self.postcode) && !has(self.floor))",
            "message": "must be one of these variants, with no field of another: \
                        type house and postcode; type locker and bay",
        }])
    );
    let stop = &fields["stops"]["items"];
    assert_eq!(stop["x-kubernetes-validations"], Value::Null);
    assert_eq!(
        stop["anyOf"][0],
        json!({
            "required": ["postcode"],
            "properties": {"type": {"enum": ["house"]}},
            "not": {"anyOf": [{"required": ["bay"]}]},
        })
    );
    let either = &fields["contact"]["x-kubernetes-validations"][0]["rule"];
    assert_eq!(either, "(has(self.mail)) || (has(self.phone))");
    assert_eq!(fields["stamps"]["items"], json!({"x-kubernetes-int-or-string": true}));
}

#[test]
fn tests_use_one_variant_and_settings_choose_it() {
    let full = scaffold(UNIONS, "Parcel", "").tested("create-full");
    assert_eq!(keys(&full["target"]), ["type", "postcode", "floor"]);
    assert_eq!(full["stops"][0]["type"], "house");

    let made = scaffold(UNIONS, "Parcel", r#"--set fields."target.bay".test-values=[7]"#);
    assert_eq!(made.tested("create-minimal")["target"], json!({"type": "locker", "bay": 7}));
}

#[test]
fn a_whole_body_may_be_a_union() {
    let made = scaffold(UNIONS, "Notice", "");
    let rule = made.schema("spec")["x-kubernetes-validations"][0]["rule"].to_string();
    assert!(
        rule.contains("(has(self.text) && !has(dyn(self).layout) && !has(self.copies))"),
        "{rule}"
    );
    assert_eq!(keys(&made.tested("create-minimal")), ["layout"]);
    assert_eq!(keys(&made.tested("create-full")), ["layout", "copies", "name"]);

    let exempt = scaffold(UNIONS, "Notice", "--set fields.copies.required=false");
    assert!(!exempt.schema("spec")["x-kubernetes-validations"].to_string().contains("copies"));
}

#[test]
fn namesakes_are_told_apart() {
    let made = scaffold(UNIONS, "Parcel", "").says("`is_fragile` is called `isFragile2`");
    let (spec, status) = (made.schema("spec"), made.schema("status"));
    assert_eq!(keys(&status["properties"]["votes"]["properties"]), ["plus1", "minus1"]);
    for name in ["size", "sizePlus", "isFragile", "isFragile2"] {
        assert!(
            spec["properties"][name].is_object() && status["properties"][name].is_object(),
            "{name}"
        );
    }
    scaffold(UNIONS, "Parcel", "--set fields.stamps.rename=stops").says("would both be called");
}

/// A document whose toys have an ID, a name and `fields`, among `others`.
fn toys(mut fields: Value, mut others: Value) -> String {
    fields["id"] = json!({"type": "string", "readOnly": true});
    fields["name"] = json!({"type": "string"});
    others["Toy"] = json!({"properties": fields});
    let toy = refer("Toy");
    let read = json!({"responses": {"200": {"schema": toy}}});
    let write = json!({"parameters": [{"in": "body", "name": "body", "schema": toy}], "responses": read["responses"]});
    let paths = json!({
        "/toys": {"get": {"responses": {"200": {"schema": {"items": toy}}}}, "post": write},
        "/toys/{id}": {"get": read, "patch": write, "delete": {}},
    });
    json!({"swagger": "2.0", "paths": paths, "definitions": others}).to_string()
}

fn refer(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

/// Seven schemas, each of which has a field `own` and holds all seven.
fn ring(own: &Value) -> String {
    let mut fields: Map<_, _> =
        (0..7).map(|n| (format!("m{n}"), refer(&format!("M{n}")))).collect();
    fields.insert("own".into(), own.clone());
    let all = (0..7).map(|n| (format!("M{n}"), json!({"properties": fields})));
    toys(json!({"m": refer("M0")}), all.collect())
}

/// So many texts, each with a description of 900 bytes.
fn wordy(count: usize) -> Value {
    let field = json!({"type": "string", "description": "word ".repeat(180)});
    (0..count).map(|n| (format!("field_{n}"), field.clone())).collect()
}

#[test]
fn a_ring_of_schemas_is_cut_off_and_stays_out_of_the_status() {
    for flags in ["", "--set openapi.edition=1"] {
        let made = scaffold(&ring(&json!({"type": "string"})), "Toy", flags);
        let made = made.says("untyped, to end a recursion").says("kubectl apply -k config/crd");
        assert!(made.crd().to_string().len() < 256 << 10);
        assert!(made.sandbox.read("c/.cargo/config.toml").contains("RUST_MIN_STACK"));
        assert!(made.schema("spec").to_string().contains("preserve-unknown-fields"));
        assert!(
            !flags.is_empty()
                || !made.schema("status").to_string().contains("preserve-unknown-fields")
        );
    }
}

#[test]
fn a_part_with_a_secret_is_typed_or_left_out_and_a_setting_keeps_it() {
    let mut fields = wordy(800);
    fields["code"] = json!({"type": "string", "format": "password"});
    let document = toys(json!({"big": {"properties": fields}}), json!({}));
    let made = scaffold(&document, "Toy", "").says("too large to have `big`");
    assert_eq!(keys(&made.schema("spec")["properties"]), ["name"]);
    assert_eq!(made.schema("status")["properties"]["big"], Value::Null);

    let made = scaffold(&document, "Toy", "--set fields.big.doc=Big");
    assert!(made.schema("spec")["properties"]["big"]["properties"]["codeRef"].is_object());
}

#[test]
fn long_descriptions_are_shortened_or_the_printed_command_changes() {
    let document = toys(wordy(200), json!({}));
    scaffold(&document, "Toy", "").says("descriptions are cut at 300").says("kubectl apply -k");

    let first = scaffold(&document, "Toy", "--set openapi.edition=1");
    let first = first.says("kubectl apply --server-side -k config/crd");
    assert!(first.sandbox.read("c/README.md").contains("apply --server-side -k config/default"));
}

#[test]
fn a_long_enum_is_a_plain_text_and_too_many_fields_are_refused() {
    let values: Vec<_> = (0..1001).map(|n| format!("v{n}")).collect();
    let document = toys(json!({"sort": {"type": "string", "enum": values}}), json!({}));
    let made = scaffold(&document, "Toy", "").says("does not check the values of `sort`");
    assert_eq!(made.schema("spec")["properties"]["sort"]["enum"], Value::Null);
    assert_eq!(made.tested("create-full")["sort"], "v0");

    scaffold(&toys(wordy(2000), json!({})), "Toy", "").output.exits(2).says("a kind may have 2000");
}

#[test]
fn an_id_or_an_object_is_sent_as_the_id_that_replies_show() {
    let maker = json!({"properties": {"id": {"type": "integer"}, "title": {"type": "string"}}});
    let mut document: Value =
        serde_json::from_str(&toys(json!({"maker": maker}), json!({}))).unwrap();
    let sent =
        json!({"name": {"type": "string"}, "maker": {"oneOf": [{"type": "integer"}, maker]}});
    document["paths"]["/toys"]["post"]["parameters"][0]["schema"] = json!({"properties": sent});
    document["paths"]["/toys/{id}"]["patch"] = document["paths"]["/toys"]["post"].clone();
    let made = scaffold(&document.to_string(), "Toy", "").says("show `maker` as `maker.id`");
    assert_eq!(made.schema("spec")["properties"]["maker"]["type"], "integer");
}

/// Toys that replies show with `shown`, and that only a create can write, with this `body`.
fn created_with(body: Value, shown: Value, others: Value) -> String {
    let mut document: Value = serde_json::from_str(&toys(shown, others)).unwrap();
    document["paths"]["/toys"]["post"]["parameters"][0]["schema"] = body;
    let rename = json!({"properties": {"name": {"type": "string"}}});
    document["paths"]["/toys/{id}"]["patch"]["parameters"][0]["schema"] = rename;
    document.to_string()
}

#[test]
fn a_name_or_a_number_that_comes_back_as_an_object_is_immutable() {
    let either = json!({"oneOf": [{"type": "string"}, {"type": "integer"}]});
    let body = json!({"properties": {"name": {"type": "string"}, "mould": either}});
    let shown = json!({"mould": {"properties": {"title": {"type": "string"}}}});
    let made = scaffold(&created_with(body, shown, json!({})), "Toy", "");
    let spec = made.says("replies have `mould` in another form").schema("spec");
    assert_eq!(spec["x-kubernetes-validations"][0]["message"], "mould is immutable");
}

#[test]
fn a_variant_that_makes_several_is_left_out() {
    let only = |name: &str, field: Value| json!({"required": [name], "properties": {name: field}});
    let text = json!({"type": "string"});
    let body = json!({"oneOf": [only("names", json!({"items": text})), only("name", text)]});
    let made = scaffold(&created_with(body, json!({}), json!({})), "Toy", "");
    assert_eq!(keys(&made.says("is taken to make several").schema("spec")["properties"]), ["name"]);
}

#[test]
fn properties_may_be_a_reference() {
    let shared = json!({"Shared": {"name": {"type": "string"}, "age": {"type": "integer"}}});
    let document = created_with(json!({"properties": refer("Shared")}), json!({}), shared);
    assert_eq!(keys(&scaffold(&document, "Toy", "").schema("spec")["properties"]), ["name", "age"]);
}

#[test]
fn a_required_field_without_a_schema_leaves_its_object_mutable() {
    let logs = json!({"required": ["level"], "properties": {"days": {"type": "integer"}}});
    let made = scaffold(&toys(json!({"logs": logs}), json!({})), "Toy", "");
    let spec = made.says("the document requires `logs.level` without a type").schema("spec");
    assert_eq!(spec["properties"]["logs"]["required"], json!(["level"]));
    assert!(!spec.to_string().contains("immutable"), "{spec}");
}
