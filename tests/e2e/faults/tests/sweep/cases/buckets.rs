//! What Swift's containers have that is not the spec's.

use serde_json::{Value, json};

use crate::model::kind;
use crate::stage::{Stage, case};

const SWIFT: &str = "object-store";

async fn send(stage: &Stage, call: &str, body: Value) {
    stage.stranger(SWIFT).call(call, body).await.ok();
}

#[test]
fn a_container_keeps_its_signing_key_and_even_a_cascade_takes_no_object() {
    case(async |stage| {
        let name = stage.unique();
        let spec = json!({"name": name, "metadata": {"Cost_Centre": "Zürich", "tier": "gold"}});
        stage.create_resynced("ObjectContainer", "it", spec).await;
        send(stage, &format!("POST {name}"), json!({"metadata": {"temp-url-key": "hunter2"}}))
            .await;
        let object = stage.edit("ObjectContainer", "it", json!({"metadata": {"tier": null}})).await;
        let held = json!({"cost-centre": "Zürich", "temp-url-key": "hunter2"});
        assert_eq!(stage.look(SWIFT, &name).await.ok()["metadata"], held);
        assert_eq!(object["status"]["resource"]["metadata"], json!({"cost-centre": "Zürich"}));
        stage.assert_rests("ObjectContainer", "it").await;

        send(stage, &format!("PUT {name}/theirs"), json!({"some": "data"})).await;
        let cascade = json!({"spec": {"managedOptions": {"cascade": true}}});
        stage.kube.patch(kind("ObjectContainer"), "it", cascade).await;
        stage.kube.delete(kind("ObjectContainer"), "it").await;
        stage.kube.says(kind("ObjectContainer"), "it", "the container is not empty").await;
        send(stage, &format!("DELETE {name}/theirs"), Value::Null).await;
        stage.kube.gone(kind("ObjectContainer"), "it").await;
        assert_eq!(stage.look(SWIFT, &name).await.status, 404);
    });
}

#[test]
fn metadata_that_swift_cannot_hold_is_refused() {
    case(async |stage| {
        for (name, metadata, why) in [
            ("twice", json!({"b_c": "1", "B-C": "2"}), "two keys that Swift stores as b-c"),
            ("key", json!({"é": "1"}), "does not fit"),
            ("value", json!({"a": "1\n2"}), "does not fit"),
        ] {
            let resource = json!({"name": stage.unique(), "metadata": metadata});
            stage.start("ObjectContainer", name, json!({"resource": resource})).await;
            stage.kube.says(kind("ObjectContainer"), name, why).await;
        }
    });
}

#[test]
fn a_strangers_container_of_the_same_name_is_not_opened_to_the_world() {
    case(async |stage| {
        let name = stage.unique();
        send(stage, &format!("PUT {name}"), Value::Null).await;
        let resource = json!({"name": name, "readACL": [".r:*"]});
        stage.start("ObjectContainer", "it", json!({"resource": resource})).await;
        stage.kube.says(kind("ObjectContainer"), "it", "did not create").await;
        stage.remove("ObjectContainer", "it").await;
        assert_eq!(stage.writes().len(), 0);
        send(stage, &format!("DELETE {name}"), Value::Null).await;
    });
}
