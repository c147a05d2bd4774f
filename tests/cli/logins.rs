//! What a document's security schemes and `[openapi]` make of the manager's logins.

use serde_json::{Value, json};

use crate::support::Sandbox;

const SCAFFOLD: &str = "scaffold --kind Toy --openapi api.json --group shop.example.com --out shop";

/// A crate from a document that has `more` at its top, and `parameters` on each path.
fn scaffolded(more: Value, parameters: Value) -> Sandbox {
    let sandbox = described(more, parameters);
    sandbox.run(SCAFFOLD).exits(0);
    sandbox
}

fn described(more: Value, parameters: Value) -> Sandbox {
    let toy = json!({"properties": {"id": {"type": "string"}, "name": {"type": "string"}}});
    let body = |schema: &Value| json!({"content": {"application/json": {"schema": schema}}});
    let replying = |schema: &Value| json!({"responses": {"200": body(schema)}});
    let mut document = json!({"openapi": "3.0.3", "info": {"title": "Shop"}, "paths": {
        "/toys": {
            "parameters": parameters,
            "get": replying(&json!({"type": "array", "items": toy})),
            "post": {"requestBody": body(&toy), "responses": {"201": body(&toy)}},
        },
        "/toys/{id}": {"parameters": parameters, "get": replying(&toy), "delete": {}},
    }});
    document.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let sandbox = Sandbox::new();
    sandbox.write("api.json", document.to_string());
    sandbox
}

fn schemes(schemes: Value) -> Value {
    let servers = json!([{"url": "https://api.shop.test/v1"}, {"url": "{base}/v1"}]);
    json!({"servers": servers, "components": {"securitySchemes": schemes}})
}

fn flows(flows: &[(&str, &str)]) -> Value {
    let flows: Value = flows.iter().map(|(name, url)| (*name, json!({"tokenUrl": url}))).collect();
    schemes(json!({"oauth": {"type": "oauth2", "flows": flows}}))
}

#[test]
fn the_token_url_is_a_path_if_it_is_on_the_apis_own_server() {
    let swagger = json!({"host": "shop.test", "securityDefinitions": {
        "oauth": {"type": "oauth2", "flow": "application", "tokenUrl": "https://shop.test/t"},
    }});
    for (document, expected) in [
        (flows(&[("password", "token")]), Some("token")),
        (flows(&[("clientCredentials", "https://api.shop.test/t")]), Some("/t")),
        (flows(&[("clientCredentials", "{base}/t")]), Some("/t")),
        (flows(&[("authorizationCode", "https://id.test/t")]), Some("https://id.test/t")),
        (flows(&[("authorizationCode", "/a"), ("password", "/b")]), Some("/b")),
        (swagger, Some("/t")),
        (flows(&[("clientCredentials", "/a"), ("password", "/b")]), None),
        (flows(&[("password", "https://id.test/{tenant}/t")]), None),
        (flows(&[("password", "https://me:pw@id.test/t")]), None),
    ] {
        let main = scaffolded(document, json!([])).read("shop/src/main.rs");
        let given = main.split_once(".token_url(\"").and_then(|(_, rest)| rest.split('"').next());
        assert_eq!(given, expected);
    }
}

#[test]
fn what_the_schemes_suggest_is_noted_until_a_setting_says() {
    let key = schemes(json!({"key": {"type": "apiKey", "in": "query", "name": "k"}}));
    let connect = schemes(json!({"id": {"type": "openIdConnect", "openIdConnectUrl": "/id"}}));
    for (document, words, setting) in [
        (flows(&[("password", "/t")]), "`/t` at the Secret's endpoint", "token-url"),
        (flows(&[("password", "https://id.test/t")]), "must repeat in `tokenUrl`", "token-url"),
        (connect, "no single URL", "token-url"),
        (key, "query parameter `k`", "key-query"),
    ] {
        let sandbox = described(document, json!([]));
        let is_noted = || {
            let output = sandbox.run(&format!("{SCAFFOLD} --format json")).exits(0).json();
            output["notices"].to_string().contains(&format!("`openapi.{setting}`"))
        };
        sandbox.run(SCAFFOLD).exits(0).says(words);
        assert!(is_noted(), "{words}");
        sandbox.replace("shop/orc.toml", "[openapi]", &format!("[openapi]\n{setting} = 'own'"));
        assert!(!is_noted(), "{words}");
        assert!(sandbox.read("shop/src/main.rs").contains("(\"own\")"));
    }
}

#[test]
fn a_key_in_the_query_is_left_to_the_secret() {
    let document = schemes(json!({"key": {"type": "apiKey", "in": "query", "name": "shop_key"}}));
    let parameter = json!({"name": "shop_key", "in": "query", "required": true});
    let sandbox = scaffolded(document, json!([parameter]));
    assert!(sandbox.read("shop/src/main.rs").contains(".key_query(\"shop_key\")"));
    assert!(sandbox.read("shop/README.md").contains("the query parameter shop"));
    for file in ["actuator", "types"] {
        assert!(!sandbox.read(&format!("shop/src/kinds/toy/{file}.rs")).contains("shop_key"));
    }
}

#[test]
fn login_calls_reach_the_manager_and_its_readme() {
    let sandbox = scaffolded(json!({}), json!([]));
    let settings = r#"
[openapi.logins.user]
path = "/login/{username}"
json = { proof = { password = "{password}" }, days = 1 }
token = "auth.token"
lifetime = "auth.seconds"
header = "X-Session"

[openapi.logins.role]
method = "PUT"
path = "../sessions"
form = { role = "{roleId}" }
token = ""
prefix = "Session"
"#;
    sandbox.append("shop/orc.toml", settings);
    sandbox.run("regenerate --out shop").exits(0);
    let readme = sandbox.read("shop/README.md");
    assert!(readme.contains("| `login` = `user`, `username`, `password` |"), "{readme}");
    insta::assert_snapshot!(sandbox.read("shop/src/main.rs"));
}

#[test]
fn wrong_settings_for_logins_are_refused() {
    let sandbox = scaffolded(json!({}), json!([]));
    let good = sandbox.read("shop/orc.toml");
    let call = |more: &str| format!("logins.a = {{ token = 't', {more} }}");
    for (setting, words) in [
        ("key-header = 'a'\nkey-query = 'b'".to_owned(), "one usual place"),
        ("key-query = ''".to_owned(), "no name of a query parameter"),
        ("token-url = 'ftp://id.test'".to_owned(), "no URL for tokens"),
        ("logins.none = { path = '/a', token = 't' }".to_owned(), "cannot name a login"),
        ("logins.a = { path = '/a' }".to_owned(), "`token`"),
        (call("path = 'https://id.test/a'"), "can name another host"),
        (call("path = '/a', json = {}, form = {}"), "one body"),
        (call("path = '/a', header = 'a b'"), "cannot be sent as a header"),
        (call("path = '/a', json = { a = ['{tls.key}'] }"), "cannot send the Secret's key"),
    ] {
        sandbox.write("shop/orc.toml", good.replace("[openapi]", &format!("[openapi]\n{setting}")));
        sandbox.run_untouched("regenerate --out shop").exits(2).says(words);
    }
}
