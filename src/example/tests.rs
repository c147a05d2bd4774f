use super::*;
use crate::stages::catalog::Catalog;
use crate::stages::model;

/// The settings, a line each, and then the notes. Each example is `name=JSON`.
fn learnt(more_settings: &str, examples: &[&str]) -> String {
    let table = format!("custom = true\nclient = 'network'\nresource = 'things'\n{more_settings}");
    let settings: KindSettings = toml::from_str(&table).unwrap();
    let identity = model::identify_listed(Catalog::builtin(), "Thing", &settings).unwrap();
    let assumed = model::assumed(Catalog::builtin(), &identity, &settings).unwrap();
    let parse = |example: &&str| {
        let (name, json) = example.split_once('=').unwrap();
        Example::parse(name.to_owned(), json)
    };
    let examples: Result<Vec<_>, _> = examples.iter().map(parse).collect();
    match examples.and_then(|examples| learn(&examples, &assumed, &settings)) {
        Ok(Learnt { settings, notes }) => {
            let lines =
                settings.iter().map(|(keys, value)| format!("{} = {value}", keys.join(".")));
            lines.chain(notes).map(|line| line + "\n").collect()
        }
        Err(problem) => problem.message,
    }
}

#[track_caller]
fn check(more_settings: &str, examples: &[&str], expected: &[&str]) -> String {
    let said = learnt(more_settings, examples);
    for line in expected {
        assert!(said.contains(line), "`{line}` is not in:\n{said}");
    }
    said
}

#[test]
fn a_request_tells_the_spec_from_what_only_replies_have() {
    let said = learnt(
        "",
        &[
            r#"a={"gadget": {"name": "x", "size": 1, "seed": "abc"}}"#,
            r#"b={"gadget": {"id": "1", "name": "x", "size": 1, "phase": "up", "links": []}}"#,
            r#"c={"items": [{"id": "2", "size": 2.5}], "items_links": []}"#,
        ],
    );
    let expected = r#"api.id-field = "id"
api.envelope = "gadget"
api.list-key = "items"
fields.description = { drop = true }
fields.name = { type = "string" }
fields.size = { type = "number", test-values = [1] }
fields.seed = { type = "string", add = ["create"], test-values = ["abc"] }
fields.phase = { type = "string", add = ["response"] }
test.always = ["size", "seed"]
`a` is read as a request
`b` is read as a reply
`c` is read as a listing
`b` has `gadget` around its resource, where `thing` was expected; requests follow the example
assumed: only the status has `phase`; taking `add` out changes that
assumed: removing `size` from a spec sends nothing; `on-remove` changes that
the examples' values of `size` and `seed` are now in orc.toml, the tests and the samples
assumed: every test has to set `size` and `seed`; `test.always` changes that
"#;
    assert_eq!(said, expected);
}

#[test]
fn a_reply_alone_gives_a_spec_without_the_servers_own_fields() {
    let reply = r#"a={"uuid": "1", "status": "UP", "updated_at": "now", "mode": "a", "port": null, "tags": [],
        "tenant_id": "p", "project_id": "p"}"#;
    let said = check(
        "",
        &[reply],
        &[
            r#"api.id-field = "uuid""#,
            r#"status = { type = "string", add = ["response"] }"#,
            r#"updated_at = { type = "string", add = ["response"] }"#,
            r#"tags = { type = "list of string", add = ["response"] }"#,
            r#"mode = { type = "string", test-values = ["a"] }"#,
            r#"port = { type = "string", test-values = [] }"#,
            "assumed: `port` and `tags` can hold text",
            "assumed: a spec can set every field",
        ],
    );
    // Neutron wraps what `openstack … show -f json` prints bare.
    assert!(!said.contains("tenant_id") && !said.contains("envelope"), "{said}");
}

#[test]
fn a_bare_request_with_a_wrapped_reply_is_noticed() {
    check(
        "",
        &[r#"a={"name": "x", "size": 1}"#, r#"b={"thing": {"id": 1, "size": 1}}"#],
        &[r#"api.envelope = "thing""#, "api.bare-requests = true"],
    );
}

#[test]
fn a_request_that_chooses_the_id_is_known_by_its_files_name() {
    check(
        "",
        &[r#"create-request.json={"id": "mine", "size": 1}"#],
        &["is read as a request", "fields.id = "],
    );
}

#[test]
fn objects_get_fields_unless_their_keys_are_free() {
    let reply = r#"a={"id": 1, "routes": [{"to": "a"}, {"via": 2}], "metadata": {"a": "b"},
        "sizes": {"1.5": 1}, "mixed": [1, "a"], "a.b": 1}"#;
    check(
        "",
        &[reply],
        &[
            r#"routes = { type = "list of object" }"#,
            r#"routes.to = { type = "string", test-values = ["a"] }"#,
            r#"routes.via = { type = "integer", test-values = [] }"#,
            r#"metadata = { type = "object", test-values = [{ a = "b" }] }"#,
            r#"sizes = { type = "object", "#,
            r#"mixed = { type = "list of any", "#,
            "no field can have the name of `a.b`",
        ],
    );
}

#[test]
fn secrets_and_ids_are_not_kept() {
    let request = r#"a={"thing": {"password": "hush1", "auth": {"user": "u", "api_key": "hush2"},
        "extra": {"db_password": "hush3"}, "url": "amqp://u:hush4@host", "peer_id": "hush5",
        "adminPass": "hush6", "user_data": "hush7", "tokens": ["hush8"], "password_hash": "hush9",
        "env": [{"name": "DB_PASSWORD", "value": "hush10"}], "note": "password=hush11",
        "link": "https://host/?token=hush12", "headers": {"Authorization": "hush13"},
        "pem": "-----BEGIN PRIVATE KEY----- hush", "handle": "hushA9fK2mQ7xL0pR4vT", "auth_type": "md5",
        "adminpassword": "hush14", "jwt": "hush15", "webhook": "https://host/hush16",
        "peers": ["8722e0e0-9cc9-4490-9660-8c9a5732fbb0"]}}"#;
    let said = check(
        "",
        &[request],
        &[
            "fields.password",
            "fields.auth.api_key",
            "fields.peers",
            r#"adminPass = { type = "string", secret = true }"#,
            r#"["md5"]"#,
        ],
    );
    assert!(!said.contains("hush") && !said.contains("8722"), "{said}");
}

#[test]
fn what_the_user_has_written_stays() {
    let settings = "api.envelope = 'mine'\nfields.size.type = 'number'\nfields.mode.rename = 'way'";
    let said = check(
        settings,
        &[r#"a={"thing": {"id": 1, "size": 1, "mode": "a"}}"#],
        &["what orc.toml says of `size` stays", r#"fields.mode.type = "string""#],
    );
    assert!(!said.contains("envelope") && !said.contains("fields.size"), "{said}");
}

#[test]
fn what_is_no_example_is_refused() {
    for (examples, message) in [
        (&["a=HTTP/1.1 200 OK"][..], "`a` is not JSON: expected value at line 1 column 1"),
        (&["a={}"], "`a` has no resource in it"),
        (&["a=[1]"], "`a` has no resource in it"),
        (&[r#"a={"things": []}"#], "`a` has no resource in it"),
        (&[r#"a={"things": [{"name": "x"}]}"#], "`a` is a list whose items have no ID"),
        (&[r#"a={"NeutronError": {"message": "no"}}"#], "`a` is an error's reply"),
        (
            &[r#"a={"thing": {"id": 1}}"#, r#"b={"other": {"id": 1}}"#],
            "`a` and `b` are of different resources: `thing` and `other`",
        ),
    ] {
        assert_eq!(learnt("", examples), message);
    }
    let wide: serde_json::Map<_, _> = (0..501).map(|n| (format!("f{n}"), 1.into())).collect();
    let example = format!("a={}", Value::from(wide));
    assert_eq!(learnt("", &[&example]), "the examples have more than 500 fields");
}

#[test]
fn a_field_gets_its_own_name_and_values_whatever_it_is_like() {
    check(
        "",
        &[r#"a={"type": "a", "@type": "b", "tags": "c,d"}"#],
        &[
            r#"@type = { type = "string", rename = "type2""#,
            r#"tags = { type = "string", test-values = ["c,d"] }"#,
        ],
    );
}
