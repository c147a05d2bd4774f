//! What no crate could keep to, and the generator therefore has to refuse or mention.

use orc_scaffold::Generator;
use serde_json::json;

#[test]
fn what_cannot_work_is_refused_as_the_users_mistake() {
    let by = "optional-dependencies = ['Project']\nfields.project_id.refers-by";
    for (settings, expected) in [
        (&format!("{by} = 'nonsense'") as &str, "of Project has no text `nonsense`"),
        ("notes.id = { type = 'string', doc = 'x' }", "`id` cannot name a note"),
        ("fields.id.output-key = 'id'", "`id` is the ID"),
        ("api.id-field = 'tags'", "`tags` cannot be the ID"),
        ("fields.status.secret = true", "`status` cannot hold the state"),
        ("states.field = 'id'", "`id` cannot hold the state"),
        ("states.field = 'updated_at'", "`updated_at` cannot hold the state"),
        ("fields.description.output-key = 'a b'", "no valid key of a Secret"),
        ("fields.description = { secret = false, output-key = 'a' }", "keeps it in the spec"),
        (
            "exactly-one-of = [['mtu', 'shared']]\nrequire-one-of = ['mtu']\nfields.shared.default = true",
            "no spec can have mtu",
        ),
        ("exactly-one-of = [['mtu', 'mtu']]", "no spec can have exactly one"),
    ] {
        let text = format!("version = 1\ncrate.name = 'demo'\n[kinds.Network]\n{settings}");
        let said = Generator::new(&text).render().expect_err(settings).to_string();
        assert!(said.contains(expected), "`{expected}` is not in:\n{said}");
    }
    let text = format!("version = 1\ncrate.name = 'demo'\n[kinds.Network]\n{by} = 'name'");
    assert!(Generator::new(&text).render().is_ok());
}

#[test]
fn what_a_call_does_otherwise_than_its_document_is_mentioned() {
    let toy = json!({"properties": {"id": {"type": "string", "readOnly": true}, "name": {"type": "string"}}});
    for (media, code, server, expected) in [
        ("application/vnd.toy+json", "200", None, "has only `application/vnd.toy+json`"),
        ("application/json", "default", None, "the `default` reply to its read"),
        ("application/json", "200", Some("https://b.example.com/x"), "a server of their own"),
    ] {
        let body = |schema: &serde_json::Value| json!({"content": {media: {"schema": schema}}});
        let servers = Vec::from_iter(server.map(|url: &str| json!({"url": url})));
        let document = json!({"openapi": "3.0.3", "servers": [{"url": "https://a.example.com"}], "paths": {
            "/toys": {
                "servers": servers,
                "get": {"responses": {code: body(&json!({"type": "array", "items": toy}))}},
                "post": {"requestBody": body(&toy), "responses": {code: body(&toy)}},
            },
            "/toys/{id}": {"servers": servers, "get": {"responses": {code: body(&toy)}}, "delete": {}},
        }});
        let dir = tempfile::tempdir().unwrap();
        crate::seed::write(&dir.path().join("api.json"), &document.to_string());
        let words = "scaffold --openapi api.json --kind Toy --group a.example.com --out toys --dry-run --format json";
        let said = crate::run(crate::seed::generator(dir.path()).args(words.split(' '))).unwrap();
        assert!(said.contains(expected), "`{expected}` is not in:\n{said}");
    }
}
