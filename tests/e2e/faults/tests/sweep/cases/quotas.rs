//! A project's limits in each service that has any.

use serde_json::{Value, json};

use crate::model::kind;
use crate::stage::{Stage, case};

/// A kind, its service and path, and two of its limits, each as the spec and the API spell it.
type Quota = (&'static str, &'static str, &'static str, [(&'static str, &'static str); 2]);

const QUOTAS: [Quota; 6] = [
    ("ComputeQuota", "compute", "os-quota-sets", [("cores", "cores"), ("ram", "ram")]),
    ("NetworkQuota", "network", "quotas", [("networks", "network"), ("ports", "port")]),
    (
        "VolumeQuota",
        "block-storage",
        "os-quota-sets",
        [("volumes", "volumes"), ("groups", "groups")],
    ),
    (
        "LoadBalancerQuota",
        "load-balancer",
        "lbaas/quotas",
        [("pools", "pool"), ("members", "member")],
    ),
    ("DNSQuota", "dns", "quotas", [("zones", "zones"), ("zoneRecords", "zone_records")]),
    (
        "ShareQuota",
        "shared-file-system",
        "quota-sets",
        [("gigabytes", "gigabytes"), ("shares", "shares")],
    ),
];

/// The limits at `path`, without their envelope.
async fn limits(stage: &Stage, service: &str, path: &str) -> Value {
    let mut line = stage.stranger(service);
    line.header = Some(("x-auth-all-projects", "true"));
    let reply = line.call(&format!("GET {path}"), Value::Null).await.ok();
    reply.get("quota").or(reply.get("quota_set")).unwrap_or(&reply).clone()
}

#[test]
fn a_removed_limit_and_a_deleted_quota_go_back_to_the_defaults() {
    case(async |stage| {
        let project =
            stage.create("Project", "project", json!({"name": stage.unique()})).await.id();
        for (of, service, path, [(one, wire), (other, other_wire)]) in QUOTAS {
            let path = format!("{path}/{project}");
            let now = async || limits(stage, service, &path).await;
            let defaults = now().await;

            // Some services refuse to reset what was never set.
            stage.create(of, "empty", json!({"projectRef": "project"})).await;
            stage.remove(of, "empty").await;

            stage.create(of, "quota", json!({"projectRef": "project", one: 0, other: 7})).await;
            assert_eq!([&now().await[wire], &now().await[other_wire]], [0, 7], "{of}");
            stage.edit(of, "quota", json!({one: -1})).await;
            assert_eq!(now().await[wire], -1, "{of}");
            stage.edit(of, "quota", json!({one: 3})).await;
            stage.edit(of, "quota", json!({one: null})).await;
            let shown = now().await;
            assert_eq!([&shown[wire], &shown[other_wire]], [&defaults[wire], &json!(7)], "{of}");

            stage.remove(of, "quota").await;
            assert_eq!(now().await[other_wire], defaults[other_wire], "{of}");
        }
    });
}

#[test]
fn a_limit_below_the_usage_is_reported_and_set_once_there_is_room() {
    case(async |stage| {
        let project =
            stage.create("Project", "project", json!({"name": stage.unique()})).await.id();
        stage.create("Network", "net", json!({"projectRef": "project"})).await;
        let spec = json!({"resource": {"projectRef": "project", "networks": 0}});
        stage.start("NetworkQuota", "quota", spec).await;
        stage.kube.says(kind("NetworkQuota"), "quota", "already used 1").await;

        stage.remove("Network", "net").await;
        stage.settled("NetworkQuota", "quota").await;
        assert_eq!(limits(stage, "network", &format!("quotas/{project}")).await["network"], 0);
    });
}

#[test]
fn only_the_stated_limits_of_volume_types_are_changed() {
    case(async |stage| {
        let name = stage.unique();
        let project = stage.create("Project", "project", json!({"name": name})).await.id();
        let path = format!("os-quota-sets/{project}");
        let now = async || {
            let all = limits(stage, "block-storage", &path).await;
            ["volumes", "gigabytes", "snapshots"].map(|it| all[format!("{it}_{name}")].clone())
        };
        let per_type = json!([{"name": name, "volumes": 2, "gigabytes": 20}]);
        let resource = json!({"projectRef": "project", "perType": per_type});
        stage
            .start("VolumeQuota", "quota", json!({"resource": resource, "resyncPeriod": "2s"}))
            .await;
        stage.kube.says(kind("VolumeQuota"), "quota", "Bad key").await;
        stage.create("VolumeType", "type", json!({"name": name})).await;
        let quota = stage.settled("VolumeQuota", "quota").await;
        assert_eq!(now().await, [2, 20, -1]);
        assert_eq!(quota["status"]["resource"]["perType"], per_type);

        let theirs =
            json!({"quota_set": {format!("volumes_{name}"): 9, format!("snapshots_{name}"): 5}});
        stage.stranger("block-storage").call(&format!("PUT {path}"), theirs).await.ok();
        stage.resynced("VolumeQuota", "quota").await;
        assert_eq!(now().await, [2, 20, 5]);

        stage
            .edit("VolumeQuota", "quota", json!({"perType": [{"name": name, "volumes": 3}]}))
            .await;
        assert_eq!(now().await, [3, -1, 5]);
        stage.assert_rests("VolumeQuota", "quota").await;
        stage.edit("VolumeQuota", "quota", json!({"perType": null})).await;
        assert_eq!(now().await, [-1, -1, 5]);

        // The limits of a type that has gone can still leave the spec.
        stage.edit("VolumeQuota", "quota", json!({"perType": per_type})).await;
        stage.remove("VolumeType", "type").await;
        stage.edit("VolumeQuota", "quota", json!({"perType": null})).await;
    });
}
