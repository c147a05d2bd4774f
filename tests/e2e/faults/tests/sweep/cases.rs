//! Single scenarios with any kinds. Each has a [`Stage`](crate::stage::Stage) and a manager of its own.
//!
//! `stage.kube` takes kinds as `model::kind("Server")`. What a case makes as a stranger, and no
//! object's delete takes, it has to remove.

use orc_faults::eventually;
use serde_json::{Value, json};

use crate::stage::case;

#[test]
fn a_volume_attached_from_outside_survives_an_edit_of_the_server() {
    case(async |stage| {
        let content =
            json!({"diskFormat": "raw", "download": {"url": "data:text/plain;base64,AAAA"}});
        stage.create("Image", "outside-volume", json!({"content": content})).await;
        stage.create("Flavor", "outside-volume", json!({"vcpus": 1, "ram": 64, "disk": 1})).await;
        stage.create("Network", "net", json!({})).await;
        let subnet = json!({"networkRef": "net", "ipVersion": 4, "cidr": "192.168.7.0/24"});
        stage.create("Subnet", "subnet", subnet).await;
        let port = json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet"}]});
        stage.create("Port", "port", port).await;
        let volume = stage.create("Volume", "data", json!({"size": 1})).await.id();
        let server = json!({"imageRef": "outside-volume", "flavorRef": "outside-volume", "ports": [{"portRef": "port"}]});
        let server = format!("servers/{}", stage.create("Server", "web", server).await.id());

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
