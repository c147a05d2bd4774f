use serde_json::{Value, json};

use super::{check, def, with_field};

const SENT: &str = "/resources/0/create/fields/it";
const RETURNED: &str = "/resources/0/response/it";

/// Checks rows of `[schema, expected]` in both directions. References point into `defs`.
#[track_caller]
fn check_rows(defs: &Value, rows: &Value) {
    for row in rows.as_array().unwrap() {
        let document = with_field(row[0].clone(), defs.clone());
        check(&document, &[(SENT, row[1].clone()), (RETURNED, row[1].clone())]);
    }
}

#[test]
fn plain_types() {
    check_rows(
        &json!({}),
        &json!([
            [{}, {"type": "any"}],
            [true, {"type": "any"}],
            [{"type": "file"}, {"type": "any"}],
            [{"type": "array"}, {"type": {"list": {"type": "any"}}}],
            [{"items": {"type": "number"}}, {"type": {"list": {"type": "number"}}}],
            [{"type": "object"}, {"type": {"map": {"type": "any"}}}],
            [{"additionalProperties": false}, {"type": {"object": {}}}],
            [{"additionalProperties": {"type": "string"}}, {"type": {"map": {"type": "string"}}}],
            [
                {"patternProperties": {"^a": {"type": "string"}}, "additionalProperties": false},
                {"type": {"map": {"type": "string"}}}
            ],
            [
                {"properties": {"z": {}, "a": {}}, "required": ["a", "absent"]},
                {"type": {"object": {"z": {"type": "any"}, "a": {"type": "any", "required": true}}}}
            ],
        ]),
    );
}

#[test]
fn limits_and_annotations() {
    check_rows(
        &json!({}),
        &json!([
            [
                {"type": "string", "format": "uuid", "minLength": 1, "maxLength": 9, "pattern": "a"},
                {"type": "string", "limits": {
                    "format": "uuid", "min-length": 1, "max-length": 9, "pattern": "a"
                }}
            ],
            [
                {"type": "array", "minItems": 0, "maxItems": 3},
                {"type": {"list": {"type": "any"}}, "limits": {"max-items": 3}}
            ],
            [
                {"type": "integer", "exclusiveMinimum": 0, "maximum": 10, "exclusiveMaximum": true},
                {"type": "integer", "limits": {"minimum": 1, "maximum": 9}}
            ],
            [{"type": "number", "exclusiveMinimum": 0}, {"type": "number", "limits": {"minimum": 0}}],
            [{"type": "string", "maxLength": "9", "minimum": 1}, {"type": "string"}],
            [{"readOnly": true}, {"type": "any", "read-only": true}],
            [{"writeOnly": true}, {"type": "any", "write-only": true}],
            [{"description": "Words."}, {"type": "any", "description": "Words."}],
            [{"type": "boolean", "default": false}, {"type": "boolean", "default": false}],
            [{"type": "boolean", "default": "no"}, {"type": "boolean"}],
        ]),
    );
}

#[test]
fn every_spelling_of_nullable() {
    let expected = json!({"type": "string", "nullable": true});
    check_rows(
        &json!({"Text": {"type": "string"}}),
        &json!([
            [{"type": ["null", "string"]}, expected],
            [{"type": "string", "nullable": true}, expected],
            [{"type": "string", "x-nullable": true}, expected],
            [{"allOf": [def("Text")], "nullable": true}, expected],
            [{"oneOf": [def("Text"), {"type": "null"}]}, expected],
            [{"anyOf": [def("Text"), {"enum": [null]}]}, expected],
        ]),
    );
}

#[test]
fn a_string_that_spells_another_type_is_that_type() {
    check_rows(
        &json!({}),
        &json!([
            [{"type": ["boolean", "string"], "enum": [true, "True", "on"]}, {"type": "boolean"}],
            [
                {"type": ["integer", "string"], "pattern": "^[0-9]+$", "minimum": 1},
                {"type": "integer", "limits": {"minimum": 1}}
            ],
            [{"anyOf": [{"type": "integer"}, {"const": ""}]}, {"type": "integer"}],
            [{"type": ["integer", "number", "string"]}, {"type": "number"}],
            [{"type": ["boolean", "integer", "string"]}, {"type": "any"}],
            [{"type": ["boolean", "integer"]}, {"type": "any"}],
        ]),
    );
}

#[test]
fn a_list_or_a_string_is_sent_as_a_list_but_may_come_back_as_either() {
    check(
        &with_field(json!({"type": ["array", "string"]}), json!({})),
        &[(SENT, json!({"type": {"list": {"type": "any"}}})), (RETURNED, json!({"type": "any"}))],
    );
}

#[test]
fn enums() {
    check_rows(
        &json!({}),
        &json!([
            [{"enum": ["b", "a"]}, {"type": "string", "limits": {"enum": ["b", "a"]}}],
            [{"const": 4}, {"type": "integer", "limits": {"enum": [4]}}],
            [{"enum": [1, 1.5]}, {"type": "number", "limits": {"enum": [1, 1.5]}}],
            [{"enum": ["a", null]}, {"type": "string", "nullable": true, "limits": {"enum": ["a"]}}],
            [
                {"type": ["integer", "string"], "enum": [4, 6]},
                {"type": "integer", "limits": {"enum": [4, 6]}}
            ],
            [{"type": ["integer", "string"], "enum": [4, "4", "v6"]}, {"type": "integer"}],
            [{"type": "string", "enum": ["a", 1]}, {"type": "string"}],
            [{"type": "string", "enum": ["a", "a"]}, {"type": "string", "limits": {"enum": ["a"]}}],
        ]),
    );
}

#[test]
fn a_long_one_of_keeps_its_order() {
    let arms: Vec<_> = (0..10_000).map(|n| json!({"const": n})).collect();
    let expected = json!({"type": "integer", "limits": {"enum": Vec::from_iter(0..10_000)}});
    check_rows(&json!({}), &json!([[{"oneOf": arms}, expected]]));
}

#[test]
fn all_of_takes_every_field_and_the_tightest_limits() {
    let defs = json!({
        "Named": {"properties": {"name": {"type": "string", "maxLength": 20}}},
        "Size": {"type": "number", "minimum": 1, "maximum": 9, "description": "General."},
    });
    let more = json!({"properties": {"name": {"maxLength": 5}, "age": {}}, "required": ["name"]});
    check_rows(
        &defs,
        &json!([
            [{"allOf": [def("Named"), more]}, {"type": {"object": {
                "name": {"type": "string", "required": true, "limits": {"max-length": 5}},
                "age": {"type": "any"},
            }}}],
            [
                {"$ref": "#/defs/Size", "type": "integer", "minimum": 2, "description": "Specific."},
                {"type": "integer", "description": "Specific.", "limits": {"minimum": 2, "maximum": 9}}
            ],
            [{"allOf": [{"type": "string"}, {"type": "object"}]}, {"type": "any"}],
        ]),
    );
}

#[test]
fn one_of_takes_every_field_and_the_loosest_limits() {
    let cat = json!({"properties": {"name": {}, "lives": {}}, "required": ["name", "lives"]});
    let dog = json!({"properties": {"name": {}, "breed": {}}, "required": ["name", "breed"]});
    check_rows(
        &json!({}),
        &json!([
            [{"oneOf": [cat, dog]}, {"type": {"object": {
                "name": {"type": "any", "required": true},
                "lives": {"type": "any"},
                "breed": {"type": "any"},
            }}}],
            [
                {"properties": {"a": {}, "b": {}}, "anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
                {"type": {"object": {"a": {"type": "any"}, "b": {"type": "any"}}}}
            ],
            [{"oneOf": [cat, {"type": "object"}]}, {"type": {"map": {"type": "any"}}}],
            [
                {"oneOf": [{"const": "a"}, {"enum": ["a", "b"]}]},
                {"type": "string", "limits": {"enum": ["a", "b"]}}
            ],
            [{"oneOf": [{"const": "a"}, {"type": "string"}]}, {"type": "string"}],
            [
                {"type": "string", "anyOf": [
                    {"format": "ipv4", "maxLength": 15}, {"format": "ipv6", "maxLength": 45}
                ]},
                {"type": "string", "limits": {"max-length": 45}}
            ],
            [{"type": "string", "oneOf": []}, {"type": "string"}],
            [{"anyOf": [{"type": "integer"}, {}]}, {"type": "any"}],
        ]),
    );
}

#[test]
fn recursion_is_cut_but_reuse_is_not() {
    let defs = json!({
        "Tree": {"properties": {"children": {"items": def("Tree")}}},
        "Hen": {"properties": {"egg": def("Egg")}},
        "Egg": {"properties": {"hen": {"oneOf": [def("Hen"), {"type": "null"}]}}},
        "Base": {"properties": {"id": {"type": "string"}}},
        "Outer": {"allOf": [def("Base"), {"properties": {"inner": def("Base")}}]},
        "Pet": {"oneOf": [def("Cat")]},
        "Cat": {"allOf": [def("Pet"), def("Base")]},
        "Itself": def("Itself"),
        "a/b c": {"type": "string"},
    });
    let (id, any) = (json!({"type": "string"}), json!({"type": "any"}));
    check_rows(
        &defs,
        &json!([
            [def("Tree"), {"type": {"object": {"children": {"type": {"list": any}}}}}],
            [def("Hen"), {"type": {"object": {
                "egg": {"type": {"object": {"hen": {"type": "any", "nullable": true}}}}
            }}}],
            [def("Outer"), {"type": {"object": {"id": id, "inner": {"type": {"object": {"id": id}}}}}}],
            [def("Pet"), {"type": {"object": {"id": id}}}],
            [def("Itself"), any],
            [def("a~1b%20c"), id],
        ]),
    );
}

#[test]
fn only_the_newest_microversion_counts() {
    let since = |version, ty| json!({"type": ty, "x-openstack": {"min-ver": version}});
    let arms = json!({"oneOf": [since("2.1", "string"), def("New"), since("2.9", "boolean")]});
    check(
        &with_field(arms, json!({"New": since("2.10", "integer")})),
        &[
            (SENT, json!({"type": "integer"})),
            (RETURNED, json!({"type": "integer"})),
            ("/resources/0/microversion", json!("2.10")),
        ],
    );
    let base = with_field(json!({"oneOf": [since("2.0", "string")]}), json!({}));
    check(&base, &[("/resources/0/microversion", Value::Null)]);
}
