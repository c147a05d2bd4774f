//! The settings of fields that change by an action.

use crate::support::Sandbox;

const LOCKED: &str = "[kinds.Server.fields.locked]\nadd = ['spec', 'response']\ntype = 'boolean'\n\
                      [kinds.Server.fields.locked.action]\nname = 'lock'\n";
const PATH: &str = "path = 'servers/{id}/action'\n";
const BODY: &str = "body = '{\"lock\": \"{value}\"}'\n";

fn with_server(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("c/orc.toml", format!("version = 1\n[crate]\nname = 'c'\n{settings}"));
    sandbox
}

#[test]
fn a_field_of_ones_own_gets_a_call_for_each_value() {
    let calls = "values.true.body = '{\"lock\": {\"reason\": \"{.config_drive}\"}}'\n\
                 values.false = { path = '/v2.1/servers/{id}/unlock' }\n";
    let sandbox = with_server(&format!("{LOCKED}{PATH}{calls}"));
    sandbox.regenerate("").exits(0);
    let code = sandbox.read("c/src/kinds/server/actuator.rs");
    for part in [
        r##".body(r#"{"lock":{"reason":"{.configDrive}"}}"#)"##,
        r#"Operation::post("servers/{id}/unlock")"#,
        r#".only_for("false", "false")"#,
        r#"cx.field("locked").act(&LOCKED_ACTION, &remote.id, desired, &remote.locked)"#,
    ] {
        assert!(code.contains(part), "{part} in {code}");
    }
    assert!(!sandbox.read("c/config/crd/servers.yaml").contains("locked is immutable"));
}

#[test]
fn a_field_that_is_made_immutable_loses_the_catalogs_action() {
    let sandbox = with_server("[kinds.Volume.fields]\nsize.immutable = true\n");
    sandbox.regenerate("").exits(0);
    assert!(!sandbox.read("c/src/kinds/volume/actuator.rs").contains("os-extend"));
    let crd = sandbox.read("c/config/crd/volumes.yaml");
    assert!(crd.contains("size is immutable") && !crd.contains("cannot shrink"), "{crd}");
}

#[test]
fn mistakes_in_an_action_are_named() {
    for (settings, says) in [
        (format!("{PATH}body = '{{lock: null}}'"), "this is no JSON"),
        (format!("{PATH}body = '{{\"lock\": null}}'"), "would not send the field's value"),
        (format!("{PATH}body = '[\"{{value}}\", \"{{id}}\"]'"), "nothing stands for `{id}`"),
        (format!("{PATH}body = '[\"{{value}}\", \"{{.nam}}\"]'"), "`nam` is no field"),
        (format!("{BODY}path = 'servers/action'"), "does not say which resource"),
        (format!("{PATH}{BODY}verb = 'GET'"), "a `GET` changes nothing"),
        (format!("{PATH}values.true = {{}}"), "does not have just the values of `locked`"),
        (format!("{PATH}values = {{ true.state = 'A', false = {{}} }}"), "only some of `values`"),
        (format!("{PATH}values.true = {{}}"), "a call for each of `true` and `false`"),
        (format!("{PATH}{BODY}from = ['ACTVE']"), "no state in which the resource is ready"),
        (format!("{PATH}body = '{{\"lock\": {{value}}}}'"), "this is no JSON"),
        (format!("{PATH}{BODY}grows-only = true"), "`grows-only` has no effect"),
        (format!("{PATH}{BODY}allowed-by = 'name'"), "`name` is no field that is a boolean"),
        (format!("{PATH}{BODY}confirm.state = 'ACTIVE'"), "the state that waits for `confirm`"),
        (format!("{PATH}{BODY}confirm.state = 'BUILD'"), "nothing is sent in the state `BUILD`"),
    ] {
        let sandbox = with_server(&format!("{LOCKED}{settings}"));
        sandbox.run_untouched("regenerate --out c").exits(2).says(says).says("--> c/orc.toml:");
    }
    let unshown = format!("{}{PATH}{BODY}", LOCKED.replace(", 'response'", ""));
    with_server(&unshown).regenerate("").exits(2).says("no reply shows whether");
    let on_a_list = format!("[kinds.Server.fields.tags.action]\nname = 'tag'\n{PATH}{BODY}");
    with_server(&on_a_list).regenerate("").exits(2).says("`action` has no effect on `tags`");
}
