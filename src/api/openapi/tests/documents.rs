use std::fmt::Write;

use serde_json::{Value, json};

use super::super::{MAX_BYTES, MAX_DEPTH, read};
use super::{check, def, with_field};

const SWAGGER: &str = r##"
swagger: 2.0
info: {title: Toys, version: 1.5}
paths:
  x-note: not a path
  /toys:
    parameters:
      - $ref: "#/parameters/Colour"
    get: {}
    post:
      parameters:
        - {in: body, name: body, schema: {$ref: "#/definitions/Toy"}}
  /toys/{id}:
    delete: {}
    get:
      parameters:
        - {in: path, name: id, type: integer, required: true}
      responses:
        404: {schema: {properties: {message: {type: string}}}}
        200: {$ref: "#/responses/Toy"}
parameters:
  Colour: {in: query, name: colour, type: string, required: true, description: Which colour.}
responses:
  Toy: {schema: {$ref: "#/definitions/Toy"}}
definitions:
  Toy:
    properties:
      id: &number {type: integer}
      size: *number
      on: {enum: [yes, no]}
"##;

#[track_caller]
fn check_refused(document: &str, expected: &str) {
    let problem = read("api.yaml", document).expect_err("the document was read").to_string();
    assert!(problem.contains(expected), "{problem}");
}

/// Definitions `0` to `count`, each made by `link` from a reference to the next.
fn chain(count: usize, link: impl Fn(Value) -> Value) -> String {
    let links = (0..count).map(|n| (n.to_string(), link(def(n + 1))));
    with_field(def(0), links.chain([(count.to_string(), json!({"type": "string"}))]).collect())
}

#[test]
fn reads_swagger_in_yaml() {
    let fields = json!({
        "id": {"type": "integer"},
        "size": {"type": "integer"},
        "on": {"type": "string", "limits": {"enum": ["yes", "no"]}},
    });
    let colour = json!({"type": "string", "required": true, "description": "Which colour."});
    check(
        SWAGGER,
        &[
            ("/title", json!("Toys")),
            ("/version", json!("1.5")),
            ("/resources/0/id-field", json!("id")),
            ("/resources/0/create/fields", fields.clone()),
            ("/resources/0/response", fields),
            ("/resources/0/filters/colour", colour),
        ],
    );
}

#[test]
fn ignores_a_byte_order_mark() {
    check("\u{feff}{\"openapi\": \"3.1.0\"}", &[("/resources", json!([]))]);
}

#[test]
fn refuses_what_is_no_openapi_document() {
    check_refused("[1]", "api.yaml has no `openapi` or `swagger` key");
    check_refused("", "api.yaml has no `openapi` or `swagger` key");
    check_refused("openapi: 4.0.0", "unknown OpenAPI version `4.0.0`");
    check_refused("{\n\"openapi\": ,\n}", "api.yaml:2: cannot read this JSON");
    check_refused("openapi: 3.1.0\npaths: ]\n", "api.yaml:2: cannot read this YAML");
}

#[test]
fn refuses_bad_references_and_shows_where_they_are() {
    let refer = |to| SWAGGER.replace("#/responses/Toy", to);
    for to in ["https://example.invalid/api.yaml#/Toy", "other.yaml#/Toy"] {
        check_refused(&refer(to), &format!("api.yaml:20: the reference `{to}` points outside"));
    }
    check_refused(
        &refer("#/definitions/To"),
        "api.yaml:20: the reference `#/definitions/To` points at nothing (did you mean `Toy`?)",
    );
    check_refused(
        &refer("#/paths/~1toys~1{id}/get/responses/200"),
        "leads only to more references",
    );
}

#[test]
fn refuses_a_document_that_is_too_large() {
    check_refused(&" ".repeat(MAX_BYTES + 1), "is larger than 32 MiB");
}

#[test]
fn refuses_a_document_that_is_too_deep() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    check_refused(&format!("{{\"x\": {}}}", nested(100)), "nests more than 64 levels");
    check_refused(&format!("{{\"x\": {}}}", nested(100_000)), "recursion limit");
    check_refused(&SWAGGER.replace("/toys:", &format!("{}:", "/a".repeat(100))), "nests more than");
    check_refused(&format!("x: {}", nested(100)), "depth");
    check_refused(&format!("x: {}", nested(100_000)), "cannot read this YAML");
    check(&format!("openapi: 3.1.0\nx: {}", nested(MAX_DEPTH - 1)), &[("/resources", json!([]))]);
}

#[test]
fn refuses_references_that_go_too_deep() {
    let links: [fn(Value) -> Value; 3] =
        [|next| next, |next| json!({"allOf": [next]}), |next| json!({"oneOf": [next]})];
    for link in links {
        check(&chain(20, link), &[("/resources/0/path", json!("/toys"))]);
        check_refused(&chain(1000, link), "nests more than 64 levels");
    }
}

#[test]
fn refuses_references_that_multiply() {
    let description = "x".repeat(1 << 16);
    let wordy = |next| json!({"description": description, "oneOf": [next, next]});
    check_refused(&chain(15, wordy), "expands to more than");
}

#[test]
fn refuses_aliases_that_multiply() {
    let mut document = "openapi: 3.1.0\na0: &a0 [x]\n".to_owned();
    for n in 1..40 {
        writeln!(document, "a{n}: &a{n} [*a{0}, *a{0}]", n - 1).unwrap();
    }
    check_refused(&document, "cannot read this YAML");
}

#[test]
fn a_value_of_the_wrong_type_anywhere_gives_an_answer_or_a_located_problem() {
    fn pointers(node: &Value, at: &str, found: &mut Vec<String>) {
        let items =
            node.as_array().into_iter().flatten().enumerate().map(|(n, v)| (n.to_string(), v));
        let entries =
            node.as_object().into_iter().flatten().map(|(k, v)| (k.replace('/', "~1"), v));
        for (step, child) in items.chain(entries) {
            let pointer = format!("{at}/{step}");
            pointers(child, &pointer, found);
            found.push(pointer);
        }
    }
    let original: Value = serde_saphyr::from_str(SWAGGER).unwrap();
    let mut all = Vec::new();
    pointers(&original, "", &mut all);
    assert!(all.len() > 50);
    for pointer in all {
        for junk in [
            json!(null),
            json!(-1),
            json!("é"),
            json!([[]]),
            json!({"$ref": "#"}),
            json!({"$ref": ""}),
        ] {
            let mut document = original.clone();
            *document.pointer_mut(&pointer).unwrap() = junk;
            if let Err(problem) = read("api.yaml", &document.to_string()) {
                assert!(problem.to_string().starts_with("api.yaml"), "{pointer}: {problem}");
            }
        }
    }
}
