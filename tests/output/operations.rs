//! Operations that `orc.toml` states: what they generate, and the mistakes that are refused.

use orc_scaffold::{Generator, Rendered};

const HEAD: &str = "version = 1\n[crate]\nname = \"shop\"\ngroup = \"shop.example.com\"\n";

/// A resource of Neutron that the catalog lacks. Each test adds its operations.
const TOY: &str = r#"
[kinds.Toy]
client = "network"
api.fields = { create = ["name", "size"], response = ["id", "name", "size"] }
[kinds.Toy.operations]
"#;

fn render(kinds: &str) -> Rendered {
    Generator::new(&format!("{HEAD}{kinds}")).render().unwrap_or_else(|it| panic!("{it}"))
}

fn problems(kinds: &str) -> Vec<String> {
    let found = Generator::new(&format!("{HEAD}{kinds}")).render().err();
    found.into_iter().flat_map(|problems| problems.0).map(|it| it.message).collect()
}

#[test]
fn a_stated_operation_changes_only_what_it_names() {
    let rendered = render(
        r#"[kinds.AddressScope.operations]
        delete = { verb = "POST", path = "/v2.0/address-scopes/{id}/remove", query = { force = "1" } }"#,
    );
    let actuator = &rendered.files["src/kinds/address_scope/actuator.rs"].text;
    let expected = r#"Operations::new()
    .create(Operation::post("address-scopes").request("address_scope").reply("address_scope"))
    .read(Operation::get("address-scopes/{id}").reply("address_scope"))
    .list(Operation::get("address-scopes").reply("address_scopes[]"))
    .update(Operation::put("address-scopes/{id}").request("address_scope"))
    .delete(Operation::post("address-scopes/{id}/remove").query(&[("force", "1")]));"#;
    assert!(actuator.contains(expected), "{actuator}");
}

#[test]
fn a_stated_path_outweighs_the_kinds_name() {
    let kinds = format!("{TOY}create = {{}}\nread.path = \"/v2.0/toys/{{id}}\"\nlist = {{}}");
    let rendered = render(&kinds.replace("Toy", "Router"));
    let actuator = &rendered.files["src/kinds/router/actuator.rs"].text;
    assert!(actuator.contains(r#"Operation::post("toys")"#), "{actuator}");
    assert!(!actuator.contains("routers") && !actuator.contains(".delete(Operation"), "{actuator}");
}

#[test]
fn what_the_controller_cannot_do_is_noted() {
    let rendered = render(&format!("{TOY}create = {{}}\nread.path = \"/v2.0/toys/{{id}}\""));
    let notes: Vec<_> = rendered.notices.iter().map(|notice| notice.text.as_str()).collect();
    for part in ["a create whose reply is lost cannot be found", "leaves its resource as it is"] {
        assert!(notes.iter().any(|note| note.contains(part)), "{notes:?}");
    }
}

#[test]
fn operations_that_would_call_the_wrong_thing_are_refused() {
    let usual = "create = {}\nlist = {}\nread.path = \"/v2.0/toys/{id}\"\n";
    let with_job = |rest: &str| {
        let job = format!("create.job = {{ id = \"id\", state = \"state\", {rest} }}");
        format!("read.path = \"/v2.0/toys/{{id}}\"\n{job}")
    };
    for (operations, expected) in [
        (format!("{usual}delete.path = \"/v2.0/toys\""), "this delete would reach every Toy"),
        (
            format!("{usual}delete.path = \"/toys/{{toy}}\""),
            "nothing gives the `{toy}` in this path",
        ),
        (format!("{usual}delete.path = \"/toys/{{id}}?f=1\""), "`toys/{id}?f=1` is no valid path"),
        (format!("{usual}delete.verb = \"PATCH\""), "the delete cannot be a PATCH"),
        (format!("{usual}delete.request = \"toy\""), "this `request` has no effect on the delete"),
        (format!("{usual}delete.pth = \"/x\""), "unknown setting `pth`"),
        (
            format!("{usual}delete = \"DELETE\""),
            "invalid type: string \"DELETE\", expected a table or `false`",
        ),
        (format!("{usual}read.missing = \"\""), "this `missing` has no effect on the read"),
        (
            format!("{usual}read.reply = \"a[0]\""),
            "`a[0]` is no place in a body; write one like `toy` or `data.toys[]`",
        ),
        (format!("{usual}update = {{}}"), "the update takes no field that replies show"),
        (
            format!("{usual}delete.path = \"https://example.com/toys/{{id}}\""),
            "`https://example.com/toys/{id}` is no valid path",
        ),
        (
            format!("{usual}delete.encoding = \"form\""),
            "this `encoding` has no effect on the delete",
        ),
        (
            "create = {}\nread.path = \"/projects/{project_id}/toy\"\ndelete.path = \"/toy\""
                .to_owned(),
            "this delete would not say which `{project_id}` it is for",
        ),
        (
            with_job("path = \"/jobs/{job}\", done = [\"ok\"], resource-id = \"state.toy\""),
            "`state.toy` cannot hold both the `state` and the `resource-id`",
        ),
        ("list.path = \"/v2.0/toys\"".to_owned(), "nothing creates any Toy"),
        ("create = {}\nread.path = \"/toy\"\nlist = {}".to_owned(), "a singleton has no list"),
        (
            "create.verb = \"PUT\"\nread.path = \"/toys/{id}\"".to_owned(),
            "a create has no `id` to put into this path",
        ),
        (
            with_job("path = \"/jobs/{job}\", done = [\"ok\"]"),
            "the new resource could not be found",
        ),
        (
            with_job("path = \"/jobs\", done = [\"ok\"], resource-id = \"toy\""),
            "this path has no `{job}`",
        ),
        (
            with_job("path = \"/jobs/{job}\", done = [], resource-id = \"toy\""),
            "no job would ever be done",
        ),
    ] {
        assert_eq!(problems(&format!("{TOY}{operations}")), [expected], "{operations}");
    }

    let job = with_job("path = \"/jobs/{job}\", done = [\"ok\"], resource-id = \"toy\"");
    let found = problems(&format!("{TOY}{}", job.replace("/toys/", "/projects/{job}/toys/")));
    assert!(
        found.iter().any(|it| it == "`{job}` is both the job's ID and a parent's"),
        "{found:?}"
    );
}

#[test]
fn a_setting_for_an_operation_that_the_kind_lacks_is_refused() {
    let (create, update) = ("operations.create = {}", "operations.update = {}");
    for (settings, expected) in [
        (create.to_owned(), "`api.fields.update` has no effect with no update"),
        (update.to_owned(), "`api.fields.create` has no effect with no create"),
        (
            format!("{create}\n{update}\napi.paging.style = \"link-header\""),
            "`api.paging` has no effect with no list",
        ),
        (
            format!("{create}\n{update}\napi.update = false"),
            "`api.update = false` contradicts the stated update",
        ),
    ] {
        let kinds = r#"[kinds.Banner]
            client = "network"
            api.fields = { create = ["text"], update = ["text"], response = ["text"] }
            operations.read.path = "/v2.0/banner""#;
        assert_eq!(problems(&format!("{kinds}\n{settings}")), [expected], "{settings}");
    }
}

#[test]
fn a_read_that_ends_in_a_parameter_of_no_kind_is_noted_as_a_singletons() {
    let document = "[openapi]\ndocument = \"tests/e2e/apis/shapes/openapi.yaml\"";
    let kinds = TOY.replace("client = \"network\"", "").replace("Toy", "Kite");
    let config = format!("{HEAD}{document}{kinds}create = {{}}\nread.path = \"/kites/{{kite}}\"");
    let rendered = Generator::new(&config).dir(env!("CARGO_MANIFEST_DIR")).render().unwrap();
    let is_noted = |text: &str| text.contains("a singleton, and `{kite}` to be a parent");
    assert!(rendered.notices.iter().any(|it| is_noted(&it.text)), "{:?}", rendered.notices);
}

#[test]
fn a_singletons_field_that_no_reply_shows_is_refused() {
    let kinds = r#"[kinds.Banner]
        client = "network"
        api.fields = { update = ["text", "colour"], response = ["text"] }
        operations = { read.path = "/v2.0/banner", update = {} }"#;
    assert_eq!(problems(kinds), ["`colour` would never be sent"]);
}

#[test]
fn an_actuator_template_that_ignores_the_operations_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let folder = dir.path().join("own/src/kinds/[kind.module]");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("actuator.rs.tera"), "//! {{ kind.name }}\n").unwrap();
    let config = format!("{HEAD}templates = \"own\"\n[kinds.Network]\noperations.delete = false");
    let problems = Generator::new(&config).dir(dir.path()).render().unwrap_err();
    assert!(problems.to_string().contains("does not use `operations`"), "{problems}");
}

#[test]
fn a_body_a_header_or_a_field_in_a_path_that_cannot_be_sent_is_refused() {
    for (operations, expected) in [
        (
            "create = {}\ndelete = { verb = 'POST', path = '/v2.0/go', body = '{}' }",
            "would reach every Toy",
        ),
        ("create = {}\ndelete.body = '{id}'", "this body is no JSON"),
        ("create = {}\ndelete.body = '[\"{toy}\"]'", "nothing gives the `{toy}` in this body"),
        (
            "create = {}\ndelete = { verb = 'GET', body = '{}' }",
            "`body` has no effect on the delete",
        ),
        ("create.body = '{}'", "this create would never send `name`"),
        ("create.verb = 'GET'", "this create would never send `name`"),
        ("create.path = '/v2.0/sizes/{.size}/toys'", "nothing gives the `{.size}` in this path"),
        ("create.defaults = '/v2.0/defaults'", "`defaults` has no effect on the create"),
        ("create.headers.'X Y' = 'z'", "the header `X Y` cannot be sent"),
        ("create.headers.X-Auth-Token = 'z'", "the header `X-Auth-Token` cannot be sent"),
    ] {
        let found = problems(&format!("{TOY}read.path = '/v2.0/toys/{{id}}'\n{operations}"));
        assert!(found.first().is_some_and(|it| it.contains(expected)), "{operations}: {found:?}");
    }
}
