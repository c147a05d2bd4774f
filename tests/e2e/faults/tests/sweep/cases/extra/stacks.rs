//! Heat's stacks: their outputs, hidden parameters and failures.

use orc_faults::Object;
use serde_json::{Value, json};

use crate::model::kind;
use crate::stage::{SECRET, Stage, case};

/// A template with one network, whose ID is its output.
fn network_template(mtu: u32) -> Value {
    json!({
        "heat_template_version": "2018-08-31",
        "parameters": {"name": {"type": "string"}},
        "resources": {"net": {
            "type": "OS::Neutron::Net",
            "properties": {"name": {"get_param": "name"}, "value_specs": {"mtu": mtu}},
        }},
        "outputs": {"network": {"value": {"get_resource": "net"}}},
    })
}

fn output(stack: &Object) -> String {
    stack["status"]["resource"]["outputs"][0]["value"].as_str().expect("an output").to_owned()
}

async fn network_of(stage: &Stage, stack: &Object) -> Value {
    stage.look("network", &format!("networks/{}", output(stack))).await.ok()["network"].take()
}

#[test]
fn a_stack_follows_its_spec_and_an_edit_mends_a_failed_one() {
    case(async |stage| {
        let name = stage.unique();
        let spec = json!({"name": name, "template": network_template(1400), "parameters": {"name": "first"}});
        let stack = stage.create("Stack", "stack", spec).await;
        assert_eq!(network_of(stage, &stack).await["name"], "first");
        let stack = stage.edit("Stack", "stack", json!({"parameters": {"name": "second"}})).await;
        assert_eq!(network_of(stage, &stack).await["name"], "second");

        // Heat takes this, and Neutron then refuses it.
        let before = stage.writes().len();
        stage.kube.edit(kind("Stack"), "stack", json!({"template": network_template(99999)})).await;
        let has_failed = |it: &Object| it.message().contains("UPDATE_FAILED");
        let failed = stage.kube.until(kind("Stack"), "stack", has_failed).await;
        assert!(failed["status"]["resource"]["statusReason"].to_string().contains("MTU"));
        assert_eq!(stage.writes().len() - before, 1);

        let stack = stage.edit("Stack", "stack", json!({"template": network_template(1300)})).await;
        assert_eq!(network_of(stage, &stack).await["mtu"], 1300);
        stage.remove("Stack", "stack").await;
        assert_eq!(
            stage.look("network", &format!("networks/{}", output(&stack))).await.status,
            404
        );
    });
}

#[test]
fn a_hidden_parameter_is_sent_when_it_changes_and_never_shown() {
    case(async |stage| {
        let name = stage.unique();
        let template = json!({
            "heat_template_version": "2018-08-31",
            "parameters": {"word": {"type": "string", "hidden": true}},
        });
        let spec = json!({"name": name, "template": template, "parameters": {"word": "swordfish"}});
        let id = stage.create_resynced("Stack", "stack", spec).await.id();
        stage.assert_rests("Stack", "stack").await;

        let before = stage.writes().len();
        let stack = stage.edit("Stack", "stack", json!({"parameters": {"word": "marlin"}})).await;
        stage.assert_rests("Stack", "stack").await;
        assert_eq!(stage.writes().len() - before, 1);
        // Heat masks the value in every read, so only its answer to the update can be judged.
        let sent = stage.writes().remove(before);
        assert_eq!(sent.body["parameters"]["word"], "marlin");
        assert_eq!(sent.served, Some(202));
        assert!(!stack["status"]["resource"].to_string().contains("marlin"));

        let backup = stage.lose(kind("Stack"), "stack").await;
        let export =
            ["export", "--secret", SECRET, "--cloud", "openstack-admin", "--kinds", "Stack"];
        let exported = stage.command(&export).await;
        stage.apply(&backup).await.ok();
        stage.settled("Stack", "stack").await;
        assert!(exported.stdout.contains(&id) && !exported.stdout.contains("marlin"));
    });
}
