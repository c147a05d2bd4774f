//! A whole project that the `openstack` client has made.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use orc_faults::{Cloud, Ended, Object, eventually_within};
use serde_json::{Value, json};

use crate::model::{kind, text};
use crate::setting;
use crate::stage::{Stage, case, patience};

const PASSWORD: &str = "taken-over";

#[test]
fn a_project_is_taken_over_and_restored_without_a_write() {
    case(async |stage| {
        let tenant = build_project(stage).await;
        let outcome = crate::attempt(round_trip(stage)).await;
        delete_project(stage, &tenant).await;
        outcome.unwrap_or_else(|why| panic!("{why}"));
    });
}

async fn round_trip(stage: &Stage) {
    let exported = stage.command(&["export", "--secret", "tenant"]).await;
    assert_eq!(exported.status, 0, "{}", exported.stderr);
    stage.note(&exported.stderr);
    let manifests: Vec<Value> = serde_saphyr::from_str_multiple(&exported.stdout).expect("YAML");
    check_export(&manifests, &exported);

    let plan = stage.command_with(&["plan", "-f", "-"], &exported.stdout).await;
    assert!(plan.status == 0 && plan.stdout.contains("No changes."), "{}", plan.stdout);
    // As a user would, so that it is kubectl that reads the YAML.
    let mut kubectl = Command::new("kubectl");
    kubectl.args(["apply", "-f", "-"]);
    let applied = Ended::of(kubectl, &exported.stdout).await;
    stage.expect_objects(&manifests);
    assert_eq!(applied.status, 0, "{}", applied.stderr);
    let adopted = settled(stage, &manifests).await;
    assert!(stage.writes().is_empty(), "{:#?}", stage.writes());
    let again = stage.command(&["export", "--secret", "tenant"]).await;
    assert_eq!((again.status, again.stdout.as_str()), (0, ""), "{}", again.stderr);

    // Without `adopt`, only the annotation can lead to a resource. Velero goes by the alphabet.
    let mut backups = BTreeMap::new();
    for object in &adopted {
        let (of, name) = (kind(&text(&object["kind"])), object.name());
        let mut backup = stage.lose(of, &name).await;
        backup["spec"].as_object_mut().expect("a spec").remove("adopt");
        backups.insert((&of.plural, name), backup);
    }
    for backup in backups.values() {
        stage.apply(backup).await.ok();
    }
    for (before, after) in adopted.iter().zip(settled(stage, &manifests).await) {
        let shown = |it: &Object| {
            [&it["status"]["id"], &it["status"]["resource"]["floatingIP"]].map(Value::clone)
        };
        assert_eq!(shown(&after), shown(before), "{}", before.name());
    }
    assert!(stage.writes().is_empty(), "{:#?}", stage.writes());

    let mut group = named(&manifests, "SecurityGroup", "web").clone();
    let rule = json!({"direction": "ingress", "ethertype": "IPv4", "protocol": "udp", "portRange": {"min": 53, "max": 53}});
    group["spec"]["resource"]["rules"][0] = rule;
    // The group is not Available until it has the rule, which must not hide its referrers' plans.
    let port = manifests.iter().find(|it| it["spec"]["resource"]["securityGroupRefs"][0] == "web");
    let plan = stage.plan(&[group.clone(), port.expect("a port in it").clone()]).await;
    assert_eq!(plan.status, 1, "{}", plan.stdout);
    stage.assert_sends_as_planned(&group, "rules").await;
}

fn check_export(manifests: &[Value], exported: &Ended) {
    let is_import = |it: &&Value| it["spec"]["import"].is_object();
    let (imports, managed): (Vec<_>, Vec<_>) = manifests.iter().partition(is_import);
    let kinds = BTreeSet::from_iter(managed.iter().map(|it| text(&it["kind"])));
    assert!(managed.len() >= 60 && kinds.len() >= 25, "{} of {kinds:?}", managed.len());
    let title = |it: &&Value| format!("{}/{}", text(&it["kind"]), text(&it["metadata"]["name"]));
    let expected = [
        "Flavor/m1-tiny",
        "Image/blank",
        "Network/public",
        "SecurityGroup/default",
        "VolumeType/default",
    ];
    assert_eq!(Vec::from_iter(imports.iter().map(title)), expected);
    for manifest in managed.iter().filter(|it| it["kind"] != "RouterInterface") {
        assert_eq!(manifest["spec"]["managedOptions"]["onDelete"], "detach");
    }

    // Five of these are Nova's. Those of the router and of the load balancer are not among them.
    assert_eq!(managed.iter().filter(|it| it["kind"] == "Port").count(), 10);
    assert_eq!(managed.iter().filter(|it| it["spec"]["resource"]["name"] == "twin").count(), 4);
    let server = &named(manifests, "Server", "db")["spec"]["resource"];
    assert_eq!(server["bootVolume"], json!({"volumeRef": "root"}));
    assert_eq!(server["volumes"], json!([{"volumeRef": "data"}]));
    let listener = |pool| &named(manifests, "Pool", pool)["spec"]["resource"]["listenerRef"];
    assert_eq!([listener("http"), listener("api")], [&json!("http"), &Value::Null]);
    assert_eq!(server["flavorRef"], "m1-tiny");
    assert!(!exported.stdout.contains("hunter2") && !exported.stderr.contains("hunter2"));
    for said in ["metadata is not stated", "Server/old: imageRef is not known", "Left out"] {
        assert!(exported.stderr.contains(said), "{said}: {}", exported.stderr);
    }
    assert!(!exported.stderr.contains("not adopted"), "{}", exported.stderr);
}

fn named<'a>(manifests: &'a [Value], kind: &str, name: &str) -> &'a Value {
    let found = manifests.iter().find(|it| it["kind"] == kind && it["metadata"]["name"] == name);
    found.unwrap_or_else(|| panic!("there is no {kind} {name}"))
}

async fn settled(stage: &Stage, manifests: &[Value]) -> Vec<Object> {
    let mut objects = Vec::new();
    for manifest in manifests {
        objects.push(
            stage.settled(&text(&manifest["kind"]), &text(&manifest["metadata"]["name"])).await,
        );
    }
    objects
}

async fn build_project(stage: &Stage) -> Cloud {
    let name = stage.unique();
    let tenant = stage.new_tenant(&name, PASSWORD).await;
    stage.put_login("tenant", &name, PASSWORD, &name).await;
    client(stage, "project.txt").await;
    tenant
}

/// The objects delete what they have adopted, which shows that they can.
async fn delete_project(stage: &Stage, tenant: &Cloud) {
    let deleting = json!({"spec": {"managedOptions": {"onDelete": "delete", "cascade": true}}});
    for (of, object) in stage.objects().await {
        if object["spec"]["managedOptions"].is_object() {
            stage.kube.patch(of, &object.name(), deleting.clone()).await;
        }
    }
    // Those that are borrowed stay, and hold the rest up.
    let forwards = ["PortForwarding", "FloatingIP"].map(kind);
    for of in forwards {
        stage.kube.send("DELETE", &stage.kube.path(of, ""), Value::Null).await.ok();
    }
    let are_gone = async || match stage.kube.list(forwards[1]).await.len() {
        0 => Ok(()),
        left => Err(format!("{left} are left")),
    };
    eventually_within(patience(), "the floating IPs to go", are_gone).await;
    stage.edit("Router", "edge", json!({"routes": []})).await;
    client(stage, "interfaces.txt").await;
    stage.clear().await;
    stage.admin.purge_tenant(tenant).await;
}

async fn client(stage: &Stage, file: &str) {
    let (folder, name) = (setting("ORC_KNOWLEDGE"), stage.unique());
    let mut command = Command::new(setting("ORC_PYTHON"));
    command
        .args(["client.py", file].map(|it| format!("{folder}/{it}")))
        .env_remove("OS_CLOUD")
        .envs([
            ("OS_AUTH_URL", "http://127.0.0.1:15000/v3"),
            ("OS_USERNAME", &name),
            ("OS_PASSWORD", PASSWORD),
            ("OS_PROJECT_NAME", &name),
            ("OS_USER_DOMAIN_ID", "default"),
            ("OS_PROJECT_DOMAIN_ID", "default"),
        ]);
    let ended = Ended::of(command, "").await;
    assert_eq!(ended.status, 0, "{}", ended.stderr);
}
