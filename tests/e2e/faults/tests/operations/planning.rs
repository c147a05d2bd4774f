//! `manager plan`, and adoption as a real cloud and a real CRD see it.

use orc_faults::Kind::{Network, Port, Subnet};
use orc_faults::{Ended, Kube, World, scenario};
use serde_json::{Value, json};

fn manifest(kind: &str, name: &str, mut spec: Value) -> Value {
    spec["cloudCredentialsRef"] = json!({"secretName": Kube::SECRET, "cloudName": "openstack"});
    let api_version = "openstack.k-orc.cloud/v1alpha1";
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

async fn plan(w: &World, format: &str, manifests: &[Value]) -> Ended {
    let before = writes(w);
    let list = json!({"apiVersion": "v1", "kind": "List", "items": manifests}).to_string();
    let ended = w.command(&["plan", "-f", "-", "-o", format], &list).await;
    assert_eq!(writes(w), before);
    ended
}

fn writes(w: &World) -> usize {
    w.cloud_proxy.calls("*", "/v2").iter().filter(|call| call.method != "GET").count()
}

#[test]
fn a_plan_tells_what_is_created_changed_left_and_refused() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        w.kube.create(Network, "old", json!({"mtu": 1400, "description": "going"})).await;
        w.kube.create(Network, "same", json!({})).await;
        let id = w.kube.settled(Network, "old").await.id();
        w.kube.settled(Network, "same").await;
        let subnet = json!({"networkRef": "new", "cidr": "10.0.0.0/24", "ipVersion": 4});
        let port =
            json!({"networkRef": "new", "valueSpecs": [{"key": "password", "value": "hush"}]});
        let mut manifests = vec![
            manifest("Subnet", "new", json!({"resource": subnet})),
            manifest("Network", "new", json!({"resource": {}})),
            manifest("Port", "new", json!({"resource": port})),
            manifest("Network", "old", json!({"resource": {"mtu": 1300}})),
            manifest("Network", "same", json!({"resource": {}})),
            json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "app"}}),
        ];

        let text = plan(w, "text", &manifests).await;
        assert_eq!(text.status, 1, "{text:?}");
        for line in [
            r#""network_id":"(ID of Network/new)""#,
            "mtu: 1400 -> 1300",
            r#"description: "going" -> """#,
            &format!(
                r#"> network PUT networks/{id} {{"network":{{"description":"","mtu":1300}}}}"#
            ),
            "3 to create, 1 to change, 1 left alone, 0 refused, 1 skipped.",
        ] {
            assert!(text.stdout.contains(line), "{line}: {}", text.stdout);
        }
        assert!(!text.stdout.contains("hush"), "{}", text.stdout);
        assert_eq!(plan(w, "text", &manifests[4..]).await.status, 0);

        manifests[1]["spec"]["resource"]["mtu"] = 1.into();
        manifests[4]["spec"]["resource"]["dnsDomain"] = "example.com.".into();
        let json = plan(w, "json", &manifests).await;
        let objects = json.stdout.parse::<Value>().unwrap()["objects"].take();
        let actions = Vec::from_iter((0..6).map(|it| &objects[it]["action"]));
        assert_eq!(actions, ["unknown", "refuse", "unknown", "change", "refuse", "skip"]);
        assert!(objects[4]["notes"].to_string().contains("dnsDomain is immutable"), "{objects}");
        assert_eq!(json.status, 2);

        for (pointer, value, said) in [
            ("/kind", json!("Netwrok"), "no kind Netwrok"),
            ("/apiVersion", json!("openstack.k-orc.cloud/v9"), "no kind Network in"),
            ("/metadata", json!({"name": "same", "lables": {"a": "b"}}), "metadata.lables"),
            ("/metadata", json!({"name": "same", "namespace": "x"}), "for the namespace x"),
        ] {
            let mut mistaken = manifest("Network", "same", json!({"resource": {}}));
            *mistaken.pointer_mut(pointer).unwrap() = value;
            let ended = plan(w, "text", &[mistaken]).await;
            assert!(ended.status == 2 && format!("{ended:?}").contains(said), "{ended:?}");
        }
        manifests[5]["metadata"]["namespace"] = "other".into();
        assert_eq!(plan(w, "text", &manifests[5..]).await.status, 0);
    });
}

#[test]
fn an_adoption_keeps_the_name_and_is_refused_for_a_cause() {
    scenario(async |w| {
        let network = w.cloud.create(Network, json!({"name": "As it was"})).await;
        let subnet = json!({"network_id": network, "cidr": "10.0.0.0/24", "ip_version": 4});
        let subnet = w.cloud.create(Subnet, subnet).await;
        let port = w.cloud.create(Port, json!({"network_id": network})).await;
        let shared = json!({"shared": true, "project_id": w.new_tenant("other").await.project_id});
        let shared = w.admin.create(Network, shared).await;
        let adopting = |id: &str, resource| json!({"adopt": {"id": id}, "resource": resource});
        let wrong = json!({"networkRef": "net", "cidr": "10.9.0.0/24", "ipVersion": 4});

        let _manager = w.manager(&[]).await;
        w.kube.submit(Network, "net", json!({"spec": adopting(&network, json!({}))})).await.ok();
        let spec = adopting(&port, json!({"networkRef": "net"}));
        w.kube.submit(Port, "port", json!({"spec": spec})).await.ok();
        assert_eq!(w.kube.settled(Port, "port").await.id(), port);
        for (kind, name, spec, cause) in [
            (
                Subnet,
                "wrong",
                adopting(&subnet, wrong),
                r#"cidr should be "10.9.0.0/24" and is "10.0.0.0/24""#,
            ),
            (
                Network,
                "second",
                adopting(&network, json!({})),
                "another object, Network/net, has it",
            ),
            (
                Network,
                "shared",
                adopting(&shared, json!({})),
                "it is outside the credentials' scope",
            ),
        ] {
            let plan = plan(w, "text", &[manifest(&format!("{kind:?}"), name, spec.clone())]).await;
            assert!(plan.status == 2 && plan.stdout.contains(cause), "{plan:?}");
            w.kube.submit(kind, name, json!({"spec": spec})).await.ok();
            assert_eq!(w.kube.says(kind, name, cause).await["status"]["id"], Value::Null);
            w.kube.delete(kind, name).await;
            w.kube.gone(kind, name).await;
        }
        assert_eq!(writes(w), 0);
        assert_eq!(w.cloud.get(Network, &network).await.unwrap()["name"], "As it was");
    });
}
