//! Servers, to which other programs attach things.

use orc_faults::eventually;
use serde_json::{Value, json};

use crate::model::kind;
use crate::stage::{Stage, case};

/// Makes the Server `web`, and returns its path.
async fn create_server(stage: &Stage) -> String {
    let content = json!({"diskFormat": "raw", "download": {"url": "data:text/plain;base64,AAAA"}});
    stage.create("Image", "image", json!({"content": content})).await;
    stage
        .create(
            "Flavor",
            "flavor",
            json!({"name": stage.unique(), "vcpus": 1, "ram": 64, "disk": 1}),
        )
        .await;
    stage.create_subnet().await;
    let port = json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet"}]});
    stage.create("Port", "port", port).await;
    let server =
        json!({"imageRef": "image", "flavorRef": "flavor", "ports": [{"portRef": "port"}]});
    format!("servers/{}", stage.create("Server", "web", server).await.id())
}

#[test]
fn a_volume_attached_from_outside_survives_an_edit_of_the_server() {
    case(async |stage| {
        let server = create_server(stage).await;
        let volume = stage.create("Volume", "data", json!({"size": 1})).await.id();

        let nova = stage.stranger("compute");
        let read =
            async || nova.call(&format!("GET {server}"), Value::Null).await.ok()["server"].take();
        let attachment = json!({"volumeAttachment": {"volumeId": volume}});
        nova.call(&format!("POST {server}/os-volume_attachments"), attachment).await.ok();
        nova.call(&format!("POST {server}/metadata"), json!({"metadata": {"owner": "csi"}}))
            .await
            .ok();
        let is_attached = async || {
            let reply = stage
                .stranger("block-storage")
                .call(&format!("GET volumes/{volume}"), Value::Null)
                .await;
            let state = reply.ok()["volume"]["status"].take();
            if state == "in-use" { Ok(()) } else { Err(state.to_string()) }
        };
        eventually("the volume to be attached", is_attached).await;

        let before = stage.writes().len();
        stage.edit("Server", "web", json!({"tags": ["blue"]})).await;

        let after = read().await;
        assert_eq!(after["tags"], json!(["blue"]));
        assert_eq!(after["os-extended-volumes:volumes_attached"][0]["id"], volume);
        assert_eq!(after["metadata"], json!({"owner": "csi"}));
        assert_eq!(stage.writes().len() - before, 1, "only the tags are written");
    });
}

#[test]
fn a_server_that_is_resized_by_hand_is_reported() {
    case(async |stage| {
        let server = create_server(stage).await;
        let larger = json!({"name": stage.unique() + "-larger", "vcpus": 1, "ram": 128, "disk": 1});
        let larger = stage.create("Flavor", "larger", larger).await.id();
        let act = async |action| {
            stage.stranger("compute").call(&format!("POST {server}/action"), action).await
        };
        act(json!({"resize": {"flavorRef": larger}})).await.ok();
        eventually("the resize to be confirmed", async || {
            let reply = act(json!({"confirmResize": null})).await;
            if reply.status == 204 { Ok(()) } else { Err(reply.body.to_string()) }
        })
        .await;

        stage.kube.patch(kind("Server"), "web", json!({"spec": {"resyncPeriod": "2s"}})).await;
        let name = stage.unique();
        let report = format!("flavorRef should be \"{name}\" and is \"{name}-larger\"");
        stage.kube.says(kind("Server"), "web", &report).await;
    });
}
