
// The tests of the examples in docs/hooks.md. They follow those that the page shows, in one file.

use orc_runtime::testing::with;
use orc_runtime::{Availability, Change, Claim, ErrorClass, Fate};

/// What the create of `spec` sends.
async fn created(rig: &Rig<NetworkActuator, CustomHooks>, spec: Json) -> Json {
    let mut calls = rig.create(spec, network()).await;
    assert_eq!(calls.len(), 1);
    calls.remove(0).body.unwrap()["network"].take()
}

#[tokio::test]
async fn a_network_with_no_description_gets_one_and_keeps_it() {
    let rig = rig();
    assert_eq!(created(&rig, json!({})).await["description"], "Network/example");
    assert_eq!(created(&rig, json!({"description": "mine"})).await["description"], "mine");

    assert_eq!(rig.update(json!({}), network()).await, []);
    rig.update(json!({}), with(network(), json!({"description": "drifted"}))).await;
    let body = json!({"network": {"description": "Network/example"}});
    assert_eq!(rig.written(), [Sent::new("PUT", "networks/net-1").body(body)]);
}

#[tokio::test]
async fn a_create_takes_the_default_mtu_if_there_is_one() {
    let rig = rig();
    assert_eq!(created(&rig, json!({})).await.get("mtu"), None);
    assert!(rig.watched().contains(&"ConfigMap/network-defaults".to_owned()));

    let rig = rig.config_map("network-defaults", &[("mtu", "1400")]);
    assert_eq!(created(&rig, json!({})).await["mtu"], 1400);
    assert_eq!(created(&rig, json!({"mtu": 1300})).await["mtu"], 1300);
}

#[tokio::test]
async fn an_mtu_that_is_no_number_stops_the_create() {
    let rig = rig().config_map("network-defaults", &[("mtu", "large")]);
    let error = rig.try_create(json!({}), network()).await.unwrap_err().to_string();
    assert!(error.starts_with(r#"key "mtu" of ConfigMap/network-defaults is invalid"#), "{error}");
    assert_eq!(rig.sent(), []);
}

#[tokio::test]
async fn a_create_has_a_qos_policy_only_if_it_is_annotated() {
    assert_eq!(created(&rig(), json!({})).await.get("qos_policy_id"), None);
    let rig = rig().annotation("example.com/qos-policy", "gold");
    assert_eq!(created(&rig, json!({})).await["qos_policy_id"], "gold");
}

#[tokio::test]
async fn a_protected_network_waits_for_its_approval() {
    let rig = rig().cluster().label("example.com/protected", "yes");
    let wait = rig.try_delete(network()).await.unwrap_err();
    assert_eq!(wait.to_string(), "Waiting for Secret/approvals to be created");
    assert_eq!(rig.sent(), []);

    let rig = rig.secret("approvals", &[("example", "ann")]);
    rig.try_delete(network()).await.unwrap();
    assert_eq!(rig.sent(), [Sent::new("DELETE", "networks/net-1")]);
}

#[tokio::test]
async fn a_project_is_asked_for_once() {
    let rig = rig().reply("GET", "projects/p-1", json!({"project": {"name": "shop"}}));
    let lookup = Sent::new("GET", "projects/p-1").service("identity");
    for sent in [vec![lookup], vec![]] {
        rig.try_observe(with(network(), json!({"project_id": "p-1"}))).await.unwrap();
        assert_eq!(rig.notes().get(notes::PROJECT_NAME).unwrap(), "shop");
        assert_eq!(rig.sent(), sent);
    }
}

#[tokio::test]
async fn a_hidden_project_has_no_name_and_a_silent_keystone_changes_nothing() {
    let named = || rig().note(notes::PROJECT_NAME, "shop".to_owned());
    let network = with(network(), json!({"project_id": "p-1"}));
    let rig = named().refuse("GET", "projects/p-1", 403, "Not yours");
    rig.try_observe(network.clone()).await.unwrap();
    assert_eq!(rig.notes().get(notes::PROJECT_NAME), None);

    let rig = named().lose("GET", "projects/p-1");
    rig.try_observe(network).await.unwrap_err();
    assert_eq!(rig.notes().get(notes::PROJECT_NAME).unwrap(), "shop");
}

#[test]
fn a_disabled_network_is_not_available() {
    let state = |up| rig().availability(json!({"id": "net-1", "status": "ACTIVE", "admin_state_up": up}));
    assert_eq!(state(true), Availability::Ready);
    assert_eq!(state(false), Availability::Pending("DISABLED".to_owned()));
}

#[test]
fn only_an_mtu_that_is_too_big_is_terminal() {
    let class = |message| rig().classify(400, message, ErrorClass::Transient);
    assert_eq!(class("Requested MTU is too big"), ErrorClass::Terminal);
    assert_eq!(class("Try later"), ErrorClass::Transient);
}

#[tokio::test]
async fn a_network_is_shared_once() {
    let finding = |policies| {
        let rig = rig().annotation("example.com/share-with", "friends");
        rig.reply("GET", "rbac-policies", json!({ "rbac_policies": policies }))
    };
    let rig = finding(json!([]));
    let calls = rig.update(json!({}), network()).await;
    assert_eq!(calls[0].body.as_ref().unwrap()["rbac_policy"]["target_tenant"], "friends");

    let rig = finding(json!([{"id": "policy-1"}]));
    assert_eq!(rig.try_update(json!({}), network()).await.unwrap(), Change::None);
    assert_eq!(rig.notes().get(notes::POLICY_ID).unwrap(), "policy-1");
    assert_eq!(rig.notes().condition(conditions::SHARED), Some(ConditionStatus::True));
}

#[tokio::test]
async fn a_network_that_has_lost_its_annotation_stops_being_shared() {
    let rig = rig().note(notes::POLICY_ID, "policy-1".to_owned());
    let rig = rig.condition(conditions::SHARED, ConditionStatus::True);
    rig.update(json!({}), network()).await;
    assert_eq!(rig.sent(), [Sent::new("DELETE", "rbac-policies/policy-1")]);
    assert_eq!(rig.notes().get(notes::POLICY_ID), None);
    assert_eq!(rig.notes().condition(conditions::SHARED), None);
}

#[tokio::test]
async fn only_a_service_on_this_network_holds_its_delete_back() {
    let service = |name: &str, network: &str| {
        let metadata = json!({"name": name, "labels": {"example.com/network": network}});
        json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata})
    };
    let rig = rig().object(service("elsewhere", "net-2"));
    rig.try_delete(network()).await.unwrap();

    let rig = rig.object(service("here", "net-1"));
    let wait = rig.try_delete(network()).await.unwrap_err();
    assert_eq!(wait.to_string(), "Waiting for Services on the network to go: 1 left");
    assert_eq!(rig.sent(), []);
}

#[tokio::test]
async fn a_detached_network_stops_being_shared() {
    let shared = || rig().note(notes::POLICY_ID, "policy-1".to_owned());
    let rig = shared();
    rig.try_clean_up(Some("net-1"), Fate::Gone).await.unwrap();
    assert_eq!(rig.sent(), []);
    rig.try_clean_up(Some("net-1"), Fate::Kept).await.unwrap();
    assert_eq!(rig.sent(), [Sent::new("DELETE", "rbac-policies/policy-1")]);

    for (status, is_done) in [(404, true), (503, false)] {
        let rig = shared().refuse("DELETE", "rbac-policies/policy-1", status, "No");
        assert_eq!(rig.try_clean_up(Some("net-1"), Fate::Kept).await.is_ok(), is_done);
    }
}

#[test]
fn a_network_of_the_fabric_is_declined() {
    let claim = |backend| rig().label("example.com/backend", backend).claim(json!({}));
    assert_eq!(claim("fabric"), Claim::ImplementedElsewhere);
    assert_eq!(claim("neutron"), Claim::Ours);
}
