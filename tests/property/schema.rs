//! Random JSON Schemas.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::words::{self, one_in, pick};

/// The schema of a field. `named` are the schemas that it may refer to, its own holder among them.
pub fn field(random: &mut Rng, named: &[&str], depth: u32) -> Value {
    let inner = |random: &mut Rng| field(random, named, depth + 1);
    let mut schema = match random.u32(..if depth < 3 { 24 } else { 15 }) {
        0..=5 => string(random),
        6 | 7 => choice(random),
        8..=10 => number(random, "integer"),
        11 => number(random, "number"),
        12 => json!({ "type": "boolean" }),
        13 => json!({}),
        14 => json!({ "type": "object" }),
        15..=17 => {
            let mut list = json!({ "type": "array", "items": inner(random) });
            maybe(random, &mut list, "minItems", &[json!(0), json!(1), json!(2), json!(5)]);
            maybe(random, &mut list, "maxItems", &[json!(0), json!(1), json!(50), json!(i32::MAX)]);
            maybe(random, &mut list, "uniqueItems", &[json!(true)]);
            list
        }
        18 | 19 => object(random, named, depth + 1),
        20 => json!({ "type": "object", "additionalProperties": inner(random) }),
        21 => {
            let arm = |random: &mut Rng| match random.bool() {
                true => object(random, named, depth + 1),
                false => inner(random),
            };
            json!({ pick(random, &["oneOf", "anyOf"]): [arm(random), arm(random)] })
        }
        22 => {
            json!({ "allOf": [object(random, named, depth + 1), object(random, named, depth + 1)] })
        }
        _ => return reference(pick(random, named)),
    };
    for (keyword, times) in [("nullable", 6), ("readOnly", 10), ("writeOnly", 16)] {
        if one_in(random, times) {
            schema[keyword] = true.into();
        }
    }
    if one_in(random, 3) {
        schema["description"] = words::text(random).into();
    }
    // As in real documents, these often do not fit the schema.
    maybe(random, &mut schema, "default", &values());
    maybe(random, &mut schema, "example", &values());
    schema
}

pub fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

/// An object with a few fields, some of them required.
pub fn object(random: &mut Rng, named: &[&str], depth: u32) -> Value {
    let count = random.usize(1..if depth == 0 { 12 } else { 4 });
    let properties: Map<_, _> = (0..count)
        .map(|_| (pick(random, words::FIELDS).to_owned(), field(random, named, depth)))
        .collect();
    let required: Vec<_> = properties.keys().filter(|_| one_in(random, 3)).cloned().collect();
    json!({ "type": "object", "properties": properties, "required": required })
}

pub fn string(random: &mut Rng) -> Value {
    let mut schema = json!({ "type": "string" });
    for (keyword, all) in [("format", words::FORMATS), ("pattern", words::PATTERNS)] {
        if one_in(random, 4) {
            schema[keyword] = pick(random, all).into();
        }
    }
    maybe(
        random,
        &mut schema,
        "minLength",
        &[json!(0), json!(1), json!(8), json!(40), json!(2000)],
    );
    let most = [json!(0), json!(2), json!(16), json!(255), json!(i32::MAX), json!(u64::MAX)];
    maybe(random, &mut schema, "maxLength", &most);
    schema
}

fn choice(random: &mut Rng) -> Value {
    let count = random.usize(1..6);
    let values: Vec<_> = (0..count).map(|_| pick(random, words::CHOICES)).collect();
    json!({ "type": "string", "enum": values })
}

fn number(random: &mut Rng, ty: &str) -> Value {
    let mut schema = json!({ "type": ty });
    let least = [json!(0), json!(1), json!(-1), json!(0.5), json!(1024), json!(i64::MIN)];
    let most = [json!(0), json!(1), json!(99.5), json!(u32::MAX), json!(i64::MAX), json!(1e308)];
    maybe(random, &mut schema, "minimum", &least);
    maybe(random, &mut schema, "maximum", &most);
    maybe(random, &mut schema, "exclusiveMinimum", &[json!(true), json!(0)]);
    maybe(
        random,
        &mut schema,
        "format",
        &[json!("int32"), json!("int64"), json!("uint64"), json!("float")],
    );
    if one_in(random, 8) {
        schema["enum"] =
            one_of(random, &[json!([1, 2, 4]), json!([0, 1.5]), json!([-1, 5_000_000_000_i64])]);
    }
    schema
}

/// A value of each type.
pub fn values() -> Vec<Value> {
    let scalars =
        [json!("red"), json!(""), json!("a@b.c/d e"), json!(0), json!(7), json!(2.5), json!(true)];
    let others = [
        json!([]),
        json!(["a", "a"]),
        json!([3]),
        json!({}),
        json!({ "size": 1 }),
        json!({ "a": "b" }),
    ];
    scalars.into_iter().chain(others).collect()
}

pub fn one_of(random: &mut Rng, values: &[Value]) -> Value {
    values[random.usize(..values.len())].clone()
}

fn maybe(random: &mut Rng, schema: &mut Value, keyword: &str, values: &[Value]) {
    if one_in(random, 4) {
        schema[keyword] = one_of(random, values);
    }
}
