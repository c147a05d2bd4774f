//! The test rig, with the booths' hooks.

use k8s_openapi::api::core::v1::{ConfigMap, Node};
use kube::Api;
use kube::api::{ListParams, Patch, PatchParams};
use serde_json::json;

use super::booths::{Booth, BoothHooks, Journal, LIT, SEEN, TICKET};
use crate::testing::{Call, Rig, Sent};
use crate::{Change, ConditionStatus, Fate, Method, Outcome, Request};

fn rig() -> Rig<Booth, BoothHooks> {
    Rig::new()
}

#[tokio::test]
async fn hooks_get_config_maps_secrets_and_annotations() {
    let rig = rig().annotation("site-from", "sites");
    let waiting = rig.try_create(json!({}), json!({"id": "a"})).await;
    assert!(waiting.unwrap_err().to_string().contains("ConfigMap/sites"));
    assert!(rig.watched().contains(&"ConfigMap/sites".to_owned()));

    let rig = rig.config_map("sites", &[("value", "4")]);
    let body = json!({"name": "example-at-4", "site": 4, "colour": null});
    let calls = rig.create(json!({}), json!({"id": "a"})).await;
    assert_eq!(calls, [Call::new("POST", "widgets", body)]);

    let rig = rig
        .annotation("secret-colour", "paint")
        .secret("paint", &[("value", "red")]);
    let change = rig.try_update(json!({}), json!({"id": "a"})).await;
    assert_eq!(change.unwrap(), Change::Sent);
    let update = Sent::new("PUT", "widgets/a").body(json!({"colour": "red"}));
    assert_eq!(rig.written(), [update]);
}

#[tokio::test]
async fn notes_and_shared_values_go_in_and_come_out() {
    let rig = rig().label("shown", "").note(TICKET, 3);
    rig.try_observe(json!({"id": "a"})).await.unwrap();
    assert_eq!(rig.notes().get(SEEN).unwrap(), "by create");
    assert_eq!(rig.notes().condition(LIT), Some(ConditionStatus::True));

    rig.try_clean_up(Some("a"), Fate::Kept).await.unwrap();
    assert_eq!(rig.notes().get(SEEN), None);
    let journal = rig.context(Vec::new()).state::<Journal>();
    assert_eq!(*journal.0.lock(), ["clean_up Kept a Some(3)"]);

    let rig = rig.annotation("configured", "").share(9_u32);
    rig.update(json!({}), json!({"id": "a"})).await;
    assert_eq!(rig.notes().get(TICKET), Some(9));

    let rig = rig.annotation("condition", "Odd:Yes");
    let undeclared = rig.try_observe(json!({"id": "a"})).await.unwrap_err();
    assert!(undeclared.to_string().contains("condition Odd"));
}

#[tokio::test]
async fn scripted_answers_come_in_order_and_the_last_repeats() {
    let rig = rig()
        .refuse("POST", "records", 503, "later")
        .lose("POST", "records");
    let rig = rig.reply("POST", "records", json!(7));
    let cx = rig.context(Vec::new());
    let ask = async || cx.api().call(Request::new(Method::POST, "records")).await;
    assert_eq!(ask().await.unwrap_err().status(), Some(503));
    assert_eq!(ask().await.unwrap_err().outcome(), Outcome::Unknown);
    for _ in 0..2 {
        assert_eq!(ask().await.unwrap().body, b"7");
    }

    let rig = rig.annotation("registered", "");
    let error = rig.try_clean_up(None, Fate::Gone).await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "POST records: 503 Service Unavailable: later"
    );
    assert_eq!(
        rig.sent(),
        [Sent::new("POST", "records").service("registry")]
    );
}

#[tokio::test]
async fn the_kubernetes_client_reads_and_writes_the_rigs_objects() {
    assert!(rig().context(Vec::new()).kube().is_err());
    let node = |name, zone| {
        let metadata = json!({"name": name, "labels": {"zone": zone}});
        json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata})
    };
    let rig = rig().object(node("n1", "a")).object(node("n2", "b"));
    let rig = rig.config_map("old", &[("a", "1"), ("b", "2")]);
    let rig = rig.refuse("GET", "/api/v1/nodes/n1", 403, "no rights");
    let cx = rig.context(Vec::new());
    let client = cx.kube().unwrap();

    let nodes = Api::<Node>::all(client.clone());
    let listed = nodes.list(&ListParams::default().labels("zone=b")).await;
    assert_eq!(listed.unwrap().items, [nodes.get("n2").await.unwrap()]);
    assert!(
        nodes
            .get("n1")
            .await
            .unwrap_err()
            .to_string()
            .contains("no rights")
    );
    let unsupported = nodes.list(&ListParams::default().labels("zone!=b")).await;
    assert!(
        unsupported
            .unwrap_err()
            .to_string()
            .contains("does not support")
    );

    let maps = Api::<ConfigMap>::namespaced(client.clone(), cx.namespace());
    let patch = Patch::Merge(json!({"data": {"a": null, "c": "3"}}));
    let mut map = maps
        .patch("old", &PatchParams::default(), &patch)
        .await
        .unwrap();
    assert!(maps.create(&Default::default(), &map).await.is_err());
    map.metadata.name = Some("new".to_owned());
    maps.create(&Default::default(), &map).await.unwrap();
    maps.delete("old", &Default::default()).await.unwrap();
    assert_eq!(maps.get_opt("old").await.unwrap(), None);
    let data = json!({"b": "2", "c": "3"});
    assert_eq!(rig.stored("ConfigMap", "new").unwrap()["data"], data);

    map.metadata.name = Some("applied".to_owned());
    maps.patch("applied", &PatchParams::apply("test"), &Patch::Apply(map))
        .await
        .unwrap();
    let applied = cx.watch_config_map("applied").await.unwrap();
    assert_eq!(applied.require::<u8>("c").unwrap(), 3);
    let elsewhere = Api::<ConfigMap>::namespaced(client.clone(), "other");
    assert_eq!(elsewhere.get_opt("new").await.unwrap(), None);
}
