//! What the second edition makes of unions, and what any edition makes of bodies that are too large.

use serde_json::{Map, Value, json};

use super::super::document::Document;
use super::super::schema::Expander;
use crate::stages::api::{Caveat, Schema, Type};
use crate::stages::config::Edition;

fn named(name: impl std::fmt::Display) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

/// `body` as a request and as a reply.
fn expanded(edition: Edition, body: &Value, schemas: &Value) -> (Schema, Schema) {
    let text = json!({"openapi": "3.1.0", "body": body, "components": {"schemas": schemas}});
    let document = Document::parse("api.json", &text.to_string()).unwrap();
    let (mut expander, body) = (Expander::new(&document, edition), &document.root["body"]);
    (expander.request(body).unwrap().0, expander.reply(body).unwrap())
}

/// A field with this schema, in a request and in a reply.
fn field(schema: Value, schemas: &Value) -> (Schema, Schema) {
    let (sent, shown) = expanded(Edition::Second, &json!({"properties": {"it": schema}}), schemas);
    (sent.fields().unwrap()["it"].clone(), shown.fields().unwrap()["it"].clone())
}

/// Each variant's fields, as `name`, `required!` and `tag=value`.
fn variants(schema: &Schema) -> Vec<String> {
    let mut found = Vec::<Vec<String>>::new();
    for (name, field) in schema.fields().unwrap() {
        for it in &field.variants {
            found.resize(found.len().max(it.variant + 1), Vec::new());
            let values = it.values.iter().map(|value| format!("={}", value.as_str().unwrap()));
            let mark = if it.required { "!" } else { "" };
            found[it.variant].push(format!("{name}{mark}{}", String::from_iter(values)));
        }
    }
    found.iter().map(|fields| fields.join(" ")).collect()
}

fn size(schema: &Schema) -> usize {
    1 + schema.fields().map_or(0, |fields| fields.values().map(size).sum())
}

fn has_cut(schema: &Schema) -> bool {
    schema.has(Caveat::CutOff) || schema.fields().is_some_and(|it| it.values().any(has_cut))
}

fn stores(discriminator: Value, values: Value) -> Value {
    let subtype = |base, own: &str| json!({"allOf": [named(base), {"properties": {own: {"type": "string"}}, "required": [own]}]});
    json!({
        "Store": {
            "properties": {"type": {"type": "string", "enum": values}},
            "required": ["type"],
            "discriminator": discriminator,
        },
        "Bucket": subtype("Store", "bucket"),
        "Disk": subtype("Store", "path"),
        "Mirror": subtype("Disk", "twin"),
    })
}

#[test]
fn subtypes_are_variants() {
    let mapping = json!({"S3": "#/components/schemas/Bucket", "DISK": "Disk", "GONE": "Nothing"});
    let discriminator = json!({"propertyName": "type", "mapping": mapping});
    let schemas = stores(discriminator, json!(["S3", "DISK", "NONE"]));
    let (sent, shown) = field(named("Store"), &schemas);
    assert_eq!(variants(&sent), ["type!=S3 bucket!", "type!=DISK path!", "type!=NONE"]);
    assert!(shown.fields().unwrap().keys().eq(["type", "bucket", "path"]));

    let (first, _) = expanded(Edition::First, &named("Store"), &schemas);
    assert!(first.fields().unwrap().keys().eq(["type"]));
}

#[test]
fn without_a_mapping_subtypes_go_by_their_names() {
    let schemas = stores(json!("type"), json!(["Bucket", "Disk", "Mirror"]));
    let (sent, _) = field(named("Store"), &schemas);
    let expected = ["type!=Bucket bucket!", "type!=Disk path!", "type!=Mirror path! twin!"];
    assert_eq!(variants(&sent), expected);
}

#[test]
fn a_subtype_that_is_named_outright_is_only_itself() {
    let schemas = stores(json!("type"), json!(["Bucket", "Disk", "Mirror"]));
    let (sent, _) = field(named("Mirror"), &schemas);
    let fields = sent.fields().unwrap();
    assert!(fields.keys().eq(["type", "path", "twin"]));
    assert_eq!(fields["type"].limits.values, ["Mirror"]);
}

#[test]
fn arms_that_only_require_fields_are_variants() {
    let arms = json!([{"required": ["a"]}, {"required": ["b"]}]);
    let with = |choice: &str| json!({"properties": {"a": {}, "b": {}, "c": {}}, choice: arms});
    assert_eq!(variants(&field(with("oneOf"), &json!({})).0), ["a! c", "c b!"]);
    assert_eq!(variants(&field(with("anyOf"), &json!({})).0), ["a! b c", "a b! c"]);
}

#[test]
fn a_request_for_one_item_or_several_is_for_one() {
    let toy = json!({"properties": {"name": {"type": "string"}}, "required": ["name"]});
    let body = json!({"oneOf": [named("Toy"), {"type": "array", "items": named("Toy")}]});
    let (sent, _) = expanded(Edition::Second, &body, &json!({"Toy": toy}));
    assert!(matches!(sent.ty, Type::Object(fields) if fields["name"].required));
}

#[test]
fn no_form_is_lost_in_silence() {
    let of = |ty| json!({"type": ty});
    let (object, list) = (json!({"properties": {"a": {}}}), json!({"items": of("string")}));
    let digits = json!({"type": "string", "pattern": "^[0-9]+$"});
    for (a, b, is_typed, caveat) in [
        (of("integer"), of("string"), false, Some(Caveat::IntegerOrString)),
        (of("integer"), json!({"enum": ["never"]}), false, Some(Caveat::IntegerOrString)),
        (of("boolean"), json!({"enum": ["auto"]}), false, None),
        (of("integer"), object.clone(), false, Some(Caveat::IntegerOrObject)),
        (object.clone(), of("string"), true, Some(Caveat::OneForm)),
        (object, json!({"enum": [""]}), true, None),
        (of("integer"), digits, true, None),
        (list, of("string"), true, None),
    ] {
        let (sent, _) = field(json!({"anyOf": [a, b]}), &json!({}));
        assert_eq!((sent.ty != Type::Any, sent.caveat), (is_typed, caveat), "{a} or {b}");
    }
    let spelt = json!({"type": ["boolean", "string"], "enum": [true, "True", false, "0"]});
    assert_eq!(field(spelt, &json!({})).0.ty, Type::Boolean);
}

#[test]
fn a_field_keeps_the_type_that_each_variant_gives_it() {
    let with = |value| json!({"properties": {"value": value}});
    let arms = [with(json!({"type": "string"})), with(json!({"items": {"type": "string"}}))];
    let (sent, _) = field(json!({"oneOf": arms}), &json!({}));
    assert_eq!(sent.fields().unwrap()["value"].ty, Type::Any);
}

#[test]
fn an_id_or_the_whole_resource_is_the_id() {
    let schemas = json!({"Owner": {"properties": {"id": {"type": "string"}, "token": {}}}});
    let (sent, shown) = field(json!({"anyOf": [{"type": "string"}, named("Owner")]}), &schemas);
    assert_eq!((sent.ty, sent.caveat), (Type::String, Some(Caveat::OneForm)));
    assert_eq!((shown.ty, shown.caveat), (Type::String, None));
}

#[test]
fn a_field_that_is_required_but_not_described_is_kept() {
    let (sent, shown) = field(json!({"properties": {"a": {}}, "required": ["b"]}), &json!({}));
    assert_eq!(sent.fields().unwrap()["b"].caveat, Some(Caveat::Undeclared));
    assert!(shown.fields().unwrap().keys().eq(["a"]));
}

#[test]
fn many_choices_at_once_still_give_every_field() {
    let with = |name: String| json!({"properties": {name: {"type": "string"}}});
    let choice = |n| json!({"oneOf": [with(format!("a{n}")), with(format!("b{n}"))]});
    let (sent, _) = field(json!({"allOf": Vec::from_iter((0..40).map(choice))}), &json!({}));
    assert_eq!(sent.fields().unwrap().len(), 80);
}

#[test]
fn what_multiplies_or_nests_without_end_is_cut_off() {
    let links: [fn(Value) -> Value; 3] = [
        |next| json!({"properties": {"a": next, "b": next}}),
        |next| json!({"properties": {"next": next}}),
        |next| json!({"items": next}),
    ];
    for link in links {
        let mut schemas: Map<_, _> =
            (0..100).map(|n| (format!("S{n}"), link(named(format!("S{}", n + 1))))).collect();
        schemas.insert("S100".to_owned(), json!({}));
        let body = json!({"properties": {"name": {"type": "string"}, "it": named("S0")}});
        for edition in [Edition::First, Edition::Second] {
            let (sent, shown) = expanded(edition, &body, &schemas.clone().into());
            assert_eq!(sent.fields().unwrap()["name"].ty, Type::String);
            assert!(has_cut(&sent) && has_cut(&shown) && size(&sent) < 30_000);
        }
    }
}
