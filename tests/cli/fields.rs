//! What becomes of a document's secrets, IDs, choices and states.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox};

const NEW: &str = "scaffold --openapi api.yaml --group keep.example.com --runtime-path rt --out c";
const CRATE: &str = "version = 1\n[crate]\nname = 'c'\ngroup = 'keep.example.com'\n";

struct Made {
    sandbox: Sandbox,
    output: Output,
}

fn scaffold(flags: &str) -> Made {
    let sandbox = Sandbox::new();
    sandbox.write("api.yaml", include_str!("../documents/fields.yaml"));
    let output = sandbox.run(&format!("{NEW} {flags}")).exits(0);
    Made { sandbox, output }
}

/// A crate that release 0.1 could have made, which has no `edition`.
fn first_edition(kind: &str) -> Made {
    let sandbox = Sandbox::new();
    sandbox.write("c/api.yaml", include_str!("../documents/fields.yaml"));
    let rest = format!("runtime-path = 'rt'\n[openapi]\ndocument = 'api.yaml'\n[kinds.{kind}]\n");
    sandbox.write("c/orc.toml", format!("{CRATE}{rest}"));
    let output = sandbox.run("regenerate --out c").exits(0);
    Made { sandbox, output }
}

impl Made {
    /// The schema of `spec.resource` or `status.resource`.
    fn schema(&self, plural: &str, part: &str) -> Value {
        let text = self.sandbox.read(&format!("c/config/crd/{plural}.yaml"));
        let crd: Value = serde_saphyr::from_str(&text).unwrap();
        let root = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        root["properties"][part]["properties"]["resource"].clone()
    }

    /// The dotted paths of its innermost fields, sorted.
    fn fields(&self, plural: &str, part: &str) -> String {
        fn walk(schema: &Value, path: &str, found: &mut Vec<String>) {
            match schema.get("items").unwrap_or(schema)["properties"].as_object() {
                Some(all) => all.iter().for_each(|(k, it)| walk(it, &format!("{path}.{k}"), found)),
                None => found.push(path[1..].to_owned()),
            }
        }
        let mut found = Vec::new();
        walk(&self.schema(plural, part), "", &mut found);
        found.sort();
        found.join(" ")
    }

    #[track_caller]
    fn has_code(&self, file: &str, pieces: &[&str]) {
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        let text = self.sandbox.read(&format!("c/src/kinds/{file}.rs"));
        for piece in pieces {
            assert!(bare(&text).contains(&bare(piece)), "no {piece} in {text}");
        }
    }
}

#[test]
fn secrets_leave_the_spec_and_the_status_for_secrets() {
    let made = scaffold("--kind SigningKey");
    assert_eq!(
        made.fields("signingkeys", "spec"),
        "keyRef keyType name outputSecretRef privatekeyRef publicKey"
    );
    assert_eq!(
        made.fields("signingkeys", "status"),
        "appliedKeyRef appliedPrivatekeyRef connection.host keyType name nextPageToken publicKey"
    );
    assert_eq!(made.schema("signingkeys", "spec")["required"], Value::Null);
    made.has_code(
        "signing_key/actuator",
        &[r#".shown_always(&[("key", "key")"#, r#"("connection.uri", remote.connection.as_ref()"#],
    );
    made.output.says("the setting `fields.key.secret` changes that");
}

#[test]
fn the_setting_that_a_note_names_undoes_it() {
    let made = scaffold(
        r#"--kind SigningKey --set fields.key.secret=false --set fields.privatekey.output-key="" --set fields.connection.drop=true --set fields.login.drop=true"#,
    );
    assert_eq!(made.fields("signingkeys", "spec"), "key keyType name privatekeyRef publicKey");
    assert!(made.fields("signingkeys", "status").contains(" key "));
}

#[test]
fn the_first_edition_keeps_its_fields_and_leaves_the_secret_ones_unfilled() {
    let made = first_edition("SigningKey");
    assert_eq!(made.fields("signingkeys", "spec"), "key keyType name privatekey publicKey");
    assert_eq!(
        made.fields("signingkeys", "status"),
        "connection.host connection.uri key keyType login name privatekey publicKey"
    );
    let unfilled = r#".unfilled(&["key", "privatekey", "connection.uri", "login"])"#;
    made.has_code("signing_key/actuator", &[unfilled]);

    let made = first_edition("Ticket");
    assert_eq!(made.fields("tickets", "spec"), "name");
    made.output.says("a create needs `owner`").says("`secret`, which is not kept");
}

#[test]
fn a_secret_that_only_a_create_shows_needs_an_output_secret() {
    let made = scaffold("--kind Ticket");
    let required = made.schema("tickets", "spec")["required"].clone();
    assert!(required.as_array().unwrap().contains(&json!("outputSecretRef")), "{required}");
    assert!(!made.fields("tickets", "status").contains("secret"));
    made.has_code(
        "ticket/actuator",
        &[r#"("secret", "secret"), ("login.password", "login.password")])"#],
    );
}

#[test]
fn an_object_with_a_secret_in_it_can_change() {
    let made = scaffold("--kind Gate");
    assert_eq!(
        made.fields("gates", "spec"),
        "attributes credentials.type credentials.valueRef hook.dryRun hook.secretRef hook.url \
         loginsRef marks.key marks.value name"
    );
    assert!(!made.schema("gates", "spec").to_string().contains("immutable"));
    made.has_code(
        "gate/actuator",
        &[
            r#".unshown(&["secret", "dry_run"]).holding(&HOOK_SECRET, "secret")"#,
            r#".unshown(&[""]).holding(&CREDENTIALS_VALUE, "value")"#,
            r#".screened(&["marks", "attributes"])"#,
            r#"cx.field("attributes").entries("#,
        ],
    );
    made.has_code("gate/wire", &["orc_runtime::form::secret_json"]);
}

#[test]
fn ids_and_links_stay_in_the_spec() {
    let made = scaffold("--kind Ticket");
    let expected = "gateID name outputSecretRef owner.id owner.type ticketID";
    assert_eq!(made.fields("tickets", "spec"), expected);
    made.output.says("`--optional-dependency Gate` makes it a reference");

    let made = scaffold("--kind Ticket --optional-dependency Gate");
    assert_eq!(made.fields("tickets", "spec"), expected.replace("gateID", "gateRef"));
}

#[test]
fn choices_and_states_are_found_inside_objects() {
    let made = scaffold("--kind Run");
    assert_eq!(made.fields("runs", "spec"), "name note state toolboxRef");
    assert_eq!(made.fields("toolboxes", "spec"), "finish innerToolboxID name");
    assert!(!made.schema("toolboxes", "spec").to_string().contains("immutable"));
    made.has_code(
        "toolbox/actuator",
        &[
            "remote.status.as_ref().and_then(|it| it.state.as_deref())",
            r#""ready" => Availability::Ready"#,
        ],
    );
}

#[test]
fn a_sample_has_both_of_two_fields_that_go_together() {
    let sandbox = Sandbox::new();
    sandbox
        .run("scaffold --kind Trust --required-dependency Project --out c --runtime-path rt")
        .exits(0);
    let sample = sandbox.read("c/config/samples/trust.yaml");
    let (_, trust) = sample.split_once("kind: Trust").unwrap();
    assert!(trust.contains("projectRef:") && trust.contains("roleRefs:"), "{sample}");
}
