//! Creates whose results are lost, of the kinds whose searches are not plain.

use orc_faults::{Fault, Rule};
use serde_json::json;

use super::servers::create_ground;
use crate::model::text;
use crate::stage::{Stage, case, case_with_manager};

/// The IDs of the floating IPs whose description is the stage's own name.
async fn floating_ips(stage: &Stage) -> Vec<String> {
    let path = format!("floatingips?description={}", stage.unique());
    let listed = stage.look("network", &path).await.ok();
    let listed = listed["floatingips"].as_array().expect("a list").iter();
    let mut ids = Vec::from_iter(listed.map(|it| text(&it["id"])));
    ids.sort();
    ids
}

#[test]
fn floating_ips_go_on_while_others_are_lost_and_each_ends_with_one() {
    case_with_manager(async |stage, manager| {
        manager.kill();
        *manager = stage.cluster.manager(&["--late-create-window=10m"]).await;
        stage.import_public().await;
        let resource = json!({"floatingNetworkRef": "public", "description": stage.unique()});
        let start =
            async |name| stage.start("FloatingIP", name, json!({"resource": resource})).await;

        let mut late = Vec::new();
        for name in ["a", "b"] {
            let rule = stage.proxy.add(Rule::new("POST", "/floatingips$", Fault::Hold).times(1));
            start(name).await;
            rule.hit(1).await;
            manager.restart().await;
            late.push(rule);
        }
        start("c").await;
        let mut ids = vec![stage.settled("FloatingIP", "c").await.id()];
        assert_eq!(floating_ips(stage).await, ids);

        late.iter().for_each(|rule| rule.lift());
        for name in ["a", "b"] {
            ids.push(stage.settled("FloatingIP", name).await.id());
        }
        ids.sort();
        assert_eq!(floating_ips(stage).await, ids);
    });
}

#[test]
fn a_lost_floating_ip_is_found_by_its_port() {
    case(async |stage| {
        stage.create_subnet().await;
        stage.create_way_out().await;
        let port = json!({"networkRef": "net", "addresses": [{"subnetRef": "subnet"}]});
        let port = stage.create("Port", "port", port).await.id();
        stage.proxy.add(Rule::new("POST", "/floatingips$", Fault::LoseReply).times(1));
        let resource = json!({"floatingNetworkRef": "public", "portRef": "port", "description": stage.unique()});
        let id = stage.create("FloatingIP", "ip", resource).await.id();
        assert_eq!(floating_ips(stage).await, [id]);
        let searches = stage.proxy.calls("GET", "/floatingips$");
        assert!(searches.iter().any(|it| it.parameter("port_id") == Some(&port)), "{searches:?}");
    });
}

#[test]
fn a_lost_server_is_found_by_a_name_that_is_no_regular_expression() {
    case(async |stage| {
        create_ground(stage).await;
        // Not a Latin-1 letter: Nova keeps those in the host name, and Neutron's DNS refuses it.
        for (before, name) in ["web (1", "a|b.c*", "b\u{3b1}r [x"].into_iter().enumerate() {
            stage.proxy.add(Rule::new("POST", "/servers$", Fault::LoseReply).times(1));
            let server = json!({
                "name": format!("{} {name}", stage.unique()), "imageRef": "image",
                "flavorRef": "flavor", "networks": [{"networkRef": "net"}],
            });
            stage.create("Server", &format!("web-{before}"), server).await;
            assert_eq!(stage.proxy.calls("POST", "/servers$").len(), before + 1, "{name}");
        }
        let searches = stage.proxy.calls("GET", "/servers/detail$");
        assert!(!searches.is_empty() && searches.iter().all(|it| it.parameter("name").is_some()));
    });
}
