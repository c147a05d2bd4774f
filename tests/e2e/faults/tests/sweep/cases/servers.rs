//! Servers, to which other programs attach things.

use orc_faults::eventually;
use serde_json::{Value, json};

use crate::model::{kind, text};
use crate::stage::{Stage, case};

/// Makes an Image, and returns its ID.
pub async fn create_image(stage: &Stage, name: &str) -> String {
    let content = json!({"diskFormat": "raw", "download": {"url": "data:text/plain;base64,AAAA"}});
    stage.create("Image", name, json!({"content": content})).await.id()
}

/// Makes the Image `image`, the Flavor `flavor`, the Network `net` and its Subnet.
pub async fn create_ground(stage: &Stage) {
    create_image(stage, "image").await;
    let flavor = json!({"name": stage.unique(), "vcpus": 1, "ram": 64, "disk": 1});
    stage.create("Flavor", "flavor", flavor).await;
    stage.create_subnet().await;
}

/// Makes the Server `web`, and returns its path.
pub async fn create_server(stage: &Stage) -> String {
    create_ground(stage).await;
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
        let report =
            format!("{name} (1 vCPU, 64 MiB, 1 GiB)\" and is \"{name}-larger (1 vCPU, 128");
        stage.kube.says(kind("Server"), "web", &report).await;
    });
}

#[test]
fn a_server_needs_no_object_for_its_ports_and_disks_and_leaves_none_behind() {
    case(async |stage| {
        create_ground(stage).await;
        let group = async |name| stage.create("SecurityGroup", name, json!({})).await.id();
        let (web, admin) = (group("web").await, group("admin").await);
        let port = json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet"}]});
        let named = stage.create("Port", "port", port).await.id();
        let data = stage.create("Volume", "data", json!({"size": 1})).await.id();
        let server = json!({
            "imageRef": "image", "flavorRef": "flavor", "securityGroupRefs": ["web"],
            "ports": [{"portRef": "port"}], "networks": [{"networkRef": "net", "fixedIP": "10.2.0.77"}],
            "rootVolume": {"size": 2}, "blockDevices": [{"size": 3}], "volumes": [{"volumeRef": "data"}],
        });
        let id = stage.create_resynced("Server", "web", server).await.id();
        stage.assert_rests("Server", "web").await;

        let ports = async || {
            let mut reply = stage.look("network", &format!("ports?device_id={id}")).await.ok();
            let mut ports = reply["ports"].as_array_mut().unwrap().split_off(0);
            ports.sort_by_key(|port| port["id"] == named);
            ports
        };
        let [own, other] = <[Value; 2]>::try_from(ports().await).unwrap();
        assert_eq!(own["fixed_ips"][0]["ip_address"], "10.2.0.77");
        assert_eq!(
            [&own["security_groups"], &other["security_groups"]],
            [&json!([web]), &json!([])]
        );
        let volumes = async || {
            let reply = stage.look("compute", &format!("servers/{id}")).await.ok();
            let attached = reply["server"]["os-extended-volumes:volumes_attached"].as_array();
            Vec::from_iter(attached.unwrap().iter().map(|it| text(&it["id"])))
        };
        let (mut disks, mut found) = (volumes().await, Vec::new());
        disks.retain(|disk| *disk != data);
        for disk in &disks {
            let volume = stage.look("block-storage", &format!("volumes/{disk}")).await.ok();
            found.push(format!("{} {}", volume["volume"]["size"], volume["volume"]["bootable"]));
        }
        found.sort();
        assert_eq!(found, [r#"2 "true""#, r#"3 "false""#]);

        stage.edit("Server", "web", json!({"securityGroupRefs": ["admin"]})).await;
        let groups = Vec::from_iter(ports().await.iter().map(|it| it["security_groups"].clone()));
        assert_eq!(groups, [json!([admin]), json!([])]);
        stage.edit("Server", "web", json!({"ports": null, "volumes": null})).await;
        assert_eq!(Vec::from_iter(ports().await.iter().map(|it| &it["id"])), [&own["id"]]);
        assert_eq!(volumes().await.len(), 2);

        stage.remove("Server", "web").await;
        let port = ("network", format!("ports/{}", text(&own["id"])));
        let disks = disks.iter().map(|disk| ("block-storage", format!("volumes/{disk}")));
        for (service, path) in disks.chain([port]) {
            eventually(&format!("{path} to go"), async || match stage.look(service, &path).await {
                reply if reply.status == 404 => Ok(()),
                reply => Err(reply.body.to_string()),
            })
            .await;
        }
    });
}

#[test]
fn a_server_on_a_local_disk_gets_a_further_one_and_reports_a_lost_network() {
    case(async |stage| {
        create_ground(stage).await;
        let server = json!({
            "imageRef": "image", "flavorRef": "flavor", "networks": [{"networkRef": "net"}],
            "blockDevices": [{"size": 1}],
        });
        let object = stage.create_resynced("Server", "web", server).await;
        let server = format!("servers/{}", object.id());
        let found = stage.look("compute", &server).await.ok()["server"].take();
        assert!(found["image"]["id"].is_string(), "{found}");
        assert_eq!(found["os-extended-volumes:volumes_attached"].as_array().unwrap().len(), 1);

        let port = text(&object["status"]["resource"]["interfaces"][0]["portID"]);
        let detach = format!("DELETE {server}/os-interface/{port}");
        stage.stranger("compute").call(&detach, Value::Null).await.ok();
        stage.kube.says(kind("Server"), "web", r#"networks should be ["net"]"#).await;
    });
}
