//! Metrics, logs and events.

use orc_faults::Kind::{Network, Subnet};
use orc_faults::{Fault, Rule, World, eventually, scenario, secs};
use serde_json::{Value, json};

/// Takes the network `net` through its life, in which three creates fail. Returns its ID.
async fn live_and_die(w: &World) -> String {
    w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::status(503)).times(3));
    w.kube.create(Network, "net", json!({})).await;
    let id = w.kube.settled(Network, "net").await.id();
    w.kube.edit(Network, "net", json!({"description": "edited"})).await;
    w.kube.settled(Network, "net").await;
    w.kube.delete(Network, "net").await;
    w.kube.gone(Network, "net").await;
    id
}

#[test]
fn metrics_count_passes_errors_and_calls_for_each_kind() {
    scenario(async |w| {
        w.cloud_proxy.add(Rule::new("POST", "/networks$", Fault::status(503)).times(2));
        w.cloud_proxy.add(Rule::new("POST", "/subnets$", Fault::Delay(secs(1))));
        let manager = w.manager(&[]).await;
        // The login counts towards the kind that needs it first.
        let spec = json!({"networkRef": "net", "cidr": "10.0.0.0/24", "ipVersion": 4});
        w.kube.create(Subnet, "sub", spec).await;
        w.kube.says(Subnet, "sub", "Network/net").await;
        w.kube.create(Network, "net", json!({})).await;
        w.kube.settled(Subnet, "sub").await;

        let (network, subnet, post) = (r#"kind="Network""#, r#"kind="Subnet""#, r#"method="POST""#);
        let (neutron, login) = (r#"service="network""#, r#"service="login""#);
        let (passes, calls) = ("orc_reconciles_total", "orc_cloud_requests_total");
        let all_calls = w.cloud_proxy.calls("*", "").len() as f64;
        let create = [subnet, neutron, post];
        let expected: [(&str, &[&str], f64); 11] = [
            (passes, &[network, r#"result="transient_error""#], 2.0),
            (passes, &[subnet, r#"result="transient_error""#], 0.0),
            (calls, &[network, neutron, post, r#"code="503""#], 2.0),
            (calls, &[network, neutron, post, r#"code="201""#], 1.0),
            (calls, &[subnet, neutron, post, r#"code="201""#], 1.0),
            (calls, &[subnet, login, post, r#"code="201""#], 1.0),
            (calls, &[network, login], 0.0),
            (calls, &[r#"kind="Port""#], 0.0),
            (calls, &[], all_calls),
            ("orc_cloud_request_duration_seconds_count", &create, 1.0),
            (
                "orc_cloud_request_duration_seconds_bucket",
                &[subnet, neutron, post, r#"le="0.64""#],
                0.0,
            ),
        ];
        for (name, labels, value) in expected {
            assert_eq!(
                manager.metric(name, labels).await,
                value,
                "{name} {labels:?} among {:#?}",
                Vec::from_iter(manager.metrics().await.lines().filter(|it| it.starts_with(name)))
            );
        }
        assert!(manager.metric("orc_cloud_request_duration_seconds_sum", &create).await >= 1.0);
        assert!(manager.metric("orc_reconcile_duration_seconds_count", &[network]).await >= 3.0);
    });
}

#[test]
fn json_logs_have_an_object_a_line_and_say_what_each_is_about() {
    scenario(async |w| {
        let mut manager = w.manager(&["--log-format=json", "--log-level=info"]).await;
        live_and_die(w).await;
        manager.terminate();
        manager.exited().await;

        let log = manager.log();
        let lines = Vec::from_iter(
            log.lines().map(|line| serde_json::from_str::<Value>(line).expect(line)),
        );
        for line in &lines {
            assert!(line["timestamp"].is_string() && line["message"].is_string(), "{line}");
            assert!(line["level"] == "INFO" || line["level"] == "WARN", "{line}");
        }
        let failure = lines.iter().find(|line| line["reason"] == "TransientError").expect(&log);
        assert!(failure["message"].as_str().unwrap().contains("503"), "{failure}");
        let about = ["kind", "namespace", "object"].map(|field| &failure["span"][field]);
        assert_eq!(about, ["Network", &w.name, "net"], "{failure}");
    });
}

#[test]
fn each_transition_is_one_event() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let id = live_and_die(w).await;
        let all_sent = async || match w.kube.events().await {
            events if events.iter().any(|event| event["reason"] == "Deleting") => Ok(events),
            events => Err(format!("{events:?}")),
        };
        let events = eventually("the last event", all_sent).await;

        let seen = Vec::from_iter(events.iter().map(|event| [&event["type"], &event["reason"]]));
        let normal = |reason| ["Normal", reason];
        let expected = [
            ["Warning", "TransientError"],
            normal("Available"),
            normal("Updated"),
            normal("Deleting"),
        ];
        assert_eq!(seen, expected);
        assert!(
            events
                .iter()
                .all(|it| it["regarding"]["kind"] == "Network" && it["regarding"]["name"] == "net")
        );
        assert!(events[0]["note"].as_str().unwrap().contains("503"));
        assert!(events[1]["note"].as_str().unwrap().contains(&id));
    });
}
