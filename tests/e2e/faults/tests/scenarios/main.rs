//! Faults that controllers of this kind have had, each judged by asking the cloud.

use orc_faults::{Fault, Kind::Network, Rule, scenario};
use serde_json::json;

#[test]
fn a_create_whose_reply_is_lost_makes_one_resource() {
    scenario(async |w| {
        let lost = w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::LoseReply).times(1));
        let _manager = w.manager(&[]).await;
        w.kube.create(Network, "net", json!({})).await;
        let id = w.kube.settled(Network, "net").await.id();
        assert_eq!(lost.hits(), 1);
        let networks = w.cloud.list(Network).await;
        assert_eq!(Vec::from_iter(networks.iter().map(|it| &it["id"])), [&id]);
    });
}
