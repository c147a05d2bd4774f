//! The ConfigMap that `spec.publish` names, with the rights of the generated role.

use orc_faults::eventually;
use serde_json::{Value, json};

use crate::model::kind;
use crate::stage::{Stage, case};

fn path(stage: &Stage, name: &str) -> String {
    format!("/api/v1/namespaces/{}/configmaps/{name}", stage.kube.namespace)
}

/// Waits until the ConfigMap has `expected` under `key`. One that does not exist has nothing.
async fn has(stage: &Stage, name: &str, key: &str, expected: Value) {
    eventually(&format!("{key} of ConfigMap {name} to be {expected}"), async || {
        let reply = stage.kube.send("GET", &path(stage, name), Value::Null).await;
        if reply.body["data"][key] == expected { Ok(()) } else { Err(reply.body.to_string()) }
    })
    .await;
}

#[test]
fn a_ports_values_are_published_kept_current_and_taken_away() {
    case(async |stage| {
        stage.create_subnet().await;
        let at =
            |ip| json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet", "ip": ip}]});
        let publish = async |name: Option<&str>| {
            let publish = name.map(|name| json!({"configMapName": name}));
            stage.kube.patch(kind("Port"), "port", json!({"spec": {"publish": publish}})).await;
        };
        let spec = json!({"resource": at("10.2.0.10"), "publish": {"configMapName": "first"}});
        stage.start("Port", "port", spec).await;
        let id = json!(stage.settled("Port", "port").await.id());
        let made = stage.kube.send("GET", &path(stage, "first"), Value::Null).await.ok();
        assert_eq!(
            [&made["data"]["id"], &made["data"]["fixedIPs_0_ip"]],
            [&id, &json!("10.2.0.10")]
        );
        let is_a_variable =
            |key: &String| key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        assert!(made["data"].as_object().expect("data").keys().all(is_a_variable), "{made}");
        stage.edit("Port", "port", at("10.2.0.11")).await;
        has(stage, "first", "fixedIPs_ip", json!("10.2.0.11")).await;

        let calls = stage.proxy.calls("*", "").len();
        stage.kube.send("PATCH", &path(stage, "first"), json!({"data": {"id": "x"}})).await.ok();
        has(stage, "first", "id", id.clone()).await;
        stage.kube.send("DELETE", &path(stage, "first"), Value::Null).await.ok();
        has(stage, "first", "id", id.clone()).await;
        assert_eq!(stage.proxy.calls("*", "").len(), calls);

        let theirs = json!({"metadata": {"name": "second"}, "data": {"id": "theirs"}});
        stage.kube.send("POST", path(stage, "").trim_end_matches('/'), theirs).await.ok();
        publish(Some("second")).await;
        stage.kube.says(kind("Port"), "port", "does not belong to this object").await;
        has(stage, "first", "id", Value::Null).await;
        has(stage, "second", "id", json!("theirs")).await;
        stage.kube.send("DELETE", &path(stage, "second"), Value::Null).await.ok();
        has(stage, "second", "id", id.clone()).await;
        publish(None).await;
        has(stage, "second", "id", Value::Null).await;

        // Kubernetes collects it with its owner.
        publish(Some("third")).await;
        has(stage, "third", "id", id).await;
        stage.remove("Port", "port").await;
        has(stage, "third", "id", Value::Null).await;
    });
}
