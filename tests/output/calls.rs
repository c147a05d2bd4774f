//! How the calls of a document's kinds are made: bodies, addresses, repeats and pages.

use orc_scaffold::{Generator, Rendered};

const DOCUMENT: &str = "tests/documents/calls.yaml";

fn render(kind: &str, settings: &str) -> Rendered {
    let config = format!(
        "version = 1\n[crate]\nname = 'shop'\ngroup = 'shop.example.com'\n\
         [openapi]\ndocument = '{DOCUMENT}'\nedition = 2\n[kinds.{kind}]\n{settings}"
    );
    let rendered = Generator::new(&config).dir(env!("CARGO_MANIFEST_DIR")).render();
    rendered.unwrap_or_else(|it| panic!("{it}"))
}

fn actuator<'a>(rendered: &'a Rendered, kind: &str) -> &'a str {
    &rendered.files[&format!("src/kinds/{}/actuator.rs", kind.to_lowercase())].text
}

#[test]
fn each_call_is_made_as_the_document_has_it() {
    for (kind, parts) in [
        (
            "Kite",
            &[
                r#".update_echoes(&[("currentVersion", "version")])"#,
                r#".paging_more("pagination.next")"#,
            ][..],
        ),
        (
            "Lock",
            &[
                r#".update_repeats(&["name", "colour"])"#,
                r#".update_resends(&[("motto", "motto"), ("password", "passwordRef")])"#,
            ],
        ),
        ("Flute", &[r#".query(&[("name", "{name}")])"#, r#".check("name", &request.name)"#]),
        ("Drum", &[r#"put("drums/{id}").id_in_body()"#, r#".update_repeats(&["name", "size"])"#]),
        ("Ball", &[".deep_form()", r#"field: "[].id""#, r#".paging_more("has_more")"#]),
        (
            "Doll",
            &[
                r#"get("dolls/{id}.json")"#,
                r#".query(&[("site_id", "{site_id}")]).form()"#,
                r#"NextLink("next_page_uri")"#,
            ],
        ),
        ("Boat", &[r#".lift("properties")"#, r#".request("properties")"#, r#"Offset("first")"#]),
    ] {
        let rendered = render(kind, "");
        let code = actuator(&rendered, kind);
        parts.iter().for_each(|part| assert!(code.contains(part), "{part} in {code}"));
    }
}

#[test]
fn a_version_stays_out_of_the_spec() {
    let rendered = render("Kite", "");
    assert!(!rendered.files["config/crd/kites.yaml"].text.contains("currentVersion"));
    assert!(
        format!("{:?}", rendered.notices)
            .contains("is taken to be the `version` that was just read")
    );
}

#[test]
fn an_update_that_cannot_be_completed_is_left_out_unless_a_hook_is_to_complete_it() {
    let rendered = render("Yoyo", "");
    assert!(!actuator(&rendered, "Yoyo").contains("update_request"));
    let notes = format!("{:?}", rendered.notices);
    assert!(
        notes.contains("an update needs `reason`") && notes.contains("`Link` header"),
        "{notes}"
    );
    assert!(
        actuator(&render("Yoyo", "fields.reason.spec = false"), "Yoyo").contains("update_request")
    );
}

#[test]
fn a_stated_repeat_that_no_reply_shows_comes_from_the_spec() {
    let rendered = render("Lock", "api.update-repeats = ['name', 'password']");
    assert!(
        actuator(&rendered, "Lock").contains(r#".update_resends(&[("password", "passwordRef")])"#)
    );
}

#[test]
fn fields_are_found_in_replies_that_wrap_and_respell_them() {
    let rendered = render("Letter", "");
    let code = actuator(&rendered, "Letter");
    for part in [
        r#".lift("spec")"#,
        r#".query(&[("depth", "1")]).reply("messages[]")"#,
        r#".check("send_to""#,
    ] {
        assert!(code.contains(part), "{part} in {code}");
    }
}

#[test]
fn a_version_in_the_query_is_the_one_that_was_read() {
    let rendered = render("Letter", "");
    let code = actuator(&rendered, "Letter");
    assert!(code.contains(r#".query(&[("version", "{.Version.index}")])"#), "{code}");
    assert!(
        code.contains(r#"delete("letters/{id}").query(&[("checksum", "{.checksum}")])"#),
        "{code}"
    );
    assert!(!rendered.files["config/samples/all.yaml"].text.contains("checksum"));

    let stated = render("Letter", "operations.update.query.version = '1'");
    let repeats = r#".update_echoes(&[("SendTo", "send_to"), ("PageCount", "page_count")])"#;
    assert!(actuator(&stated, "Letter").contains(repeats));
}
