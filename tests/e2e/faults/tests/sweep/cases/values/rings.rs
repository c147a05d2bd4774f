//! Security groups whose rules name each other.

use serde_json::{Value, json};

use crate::model::{kind, text};
use crate::stage::{SECRET, Stage, case};

/// A group that lets the same port in from each of `remotes`.
fn group(stage: &Stage, name: &str, remotes: &[&str]) -> Value {
    let rule = |remote: &&str| {
        let range = json!({"min": 80, "max": 80});
        json!({"direction": "ingress", "ethertype": "IPv4", "protocol": "tcp", "portRange": range, "remoteGroupRef": remote})
    };
    json!({
        "apiVersion": "openstack.k-orc.cloud/v1alpha1", "kind": "SecurityGroup", "metadata": {"name": name},
        "spec": {
            "cloudCredentialsRef": {"secretName": SECRET, "cloudName": "openstack"},
            "resource": {"name": format!("{}-{name}", stage.unique()), "rules": Value::from_iter(remotes.iter().map(rule))},
        },
    })
}

fn pair(stage: &Stage) -> [Value; 2] {
    [group(stage, "web", &["web", "db"]), group(stage, "db", &["web"])]
}

/// Applies both at once, and returns their IDs.
async fn apply(stage: &Stage, pair: &[Value; 2]) -> [String; 2] {
    for manifest in pair {
        stage.apply(manifest).await.ok();
    }
    [
        stage.settled("SecurityGroup", "web").await.id(),
        stage.settled("SecurityGroup", "db").await.id(),
    ]
}

async fn assert_names(stage: &Stage, id: &str, expected: &mut [&str]) {
    let group = stage.look("network", &format!("security-groups/{id}")).await.ok();
    let rules = group["security_group"]["security_group_rules"].as_array().expect("a list");
    let mut found = Vec::from_iter(rules.iter().map(|rule| text(&rule["remote_group_id"])));
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

async fn assert_gone(stage: &Stage, ids: &[String; 2]) {
    for (name, id) in ["web", "db"].iter().zip(ids) {
        stage.kube.gone(kind("SecurityGroup"), name).await;
        assert_eq!(stage.look("network", &format!("security-groups/{id}")).await.status, 404);
    }
}

#[test]
fn two_groups_that_name_each_other_come_and_go_together() {
    case(async |stage| {
        let plan = stage.plan(&pair(stage)).await;
        assert_eq!(plan.status, 1, "{}", plan.stdout);
        let ids @ [web, db] = &apply(stage, &pair(stage)).await;
        assert_names(stage, web, &mut [web, db]).await;
        assert_names(stage, db, &mut [web]).await;
        assert_eq!(stage.plan(&pair(stage)).await.status, 0);

        // An existing group may come to name one that is only planned.
        let plan = stage.plan(&[group(stage, "db", &["new"]), group(stage, "new", &["db"])]).await;
        assert!(
            plan.status == 1 && plan.stdout.contains("(ID of SecurityGroup/new)"),
            "{}",
            plan.stdout
        );
        stage
            .edit("SecurityGroup", "web", group(stage, "web", &["db"])["spec"]["resource"].take())
            .await;
        assert_names(stage, web, &mut [db]).await;

        let before = stage.writes().len();
        stage.kube.delete(kind("SecurityGroup"), "web").await;
        stage.kube.says(kind("SecurityGroup"), "web", "Waiting for finalizer").await;
        assert_eq!(stage.writes().len(), before);
        stage.kube.delete(kind("SecurityGroup"), "db").await;
        assert_gone(stage, ids).await;
    });
}

#[test]
fn such_groups_are_restored_and_adopted_with_no_write_and_go_with_their_namespace() {
    case(async |stage| {
        let ids = apply(stage, &pair(stage)).await;
        let lose = async || {
            let of = kind("SecurityGroup");
            [stage.lose(of, "web").await, stage.lose(of, "db").await]
        };
        let before = stage.writes().len();
        assert_eq!(apply(stage, &lose().await).await, ids);
        lose().await;
        let mut adopting = pair(stage);
        for (manifest, id) in adopting.iter_mut().zip(&ids) {
            manifest["spec"]["adopt"] = json!({"id": id});
        }
        let plan = stage.plan(&adopting).await;
        assert_eq!(plan.status, 0, "{}", plan.stdout);
        assert_eq!(apply(stage, &adopting).await, ids);
        assert_eq!(stage.writes().len(), before, "{:#?}", &stage.writes()[before..]);

        stage.create_subnet().await;
        stage
            .create("Port", "port", json!({"networkRef": "net", "securityGroupRefs": ["db"]}))
            .await;
        let namespace = format!("/api/v1/namespaces/{}", stage.kube.namespace);
        stage.kube.send("DELETE", &namespace, Value::Null).await.ok();
        assert_gone(stage, &ids).await;
    });
}
