//! What a status has to say, and has to show as ORC does.

use serde_json::json;

use crate::model::kind;
use crate::stage::case;

#[test]
fn a_volume_that_is_extended_by_hand_is_reported_until_its_size_is_ignored() {
    case(async |stage| {
        let id = stage.create_resynced("Volume", "data", json!({"size": 1})).await.id();
        let extend = json!({"os-extend": {"new_size": 2}});
        stage
            .stranger("block-storage")
            .call(&format!("POST volumes/{id}/action"), extend)
            .await
            .ok();
        let volume = stage.kube.says(kind("Volume"), "data", "size should be 1 and is 2").await;
        assert_eq!(volume.condition("Available")["status"], "True");

        let ignore = json!({"spec": {"managedOptions": {"ignoreFields": ["size"]}}});
        stage.kube.patch(kind("Volume"), "data", ignore).await;
        stage.settled("Volume", "data").await;
    });
}

#[test]
fn an_edited_import_finds_the_other_resource() {
    case(async |stage| {
        let first = stage.create("Network", "first", json!({})).await.id();
        let second = stage.create("Network", "second", json!({"name": stage.unique()})).await.id();
        stage.import("Network", "imported", &first).await;
        let import = json!({"spec": {"import": {"id": null, "filter": {"name": stage.unique()}}}});
        stage.kube.patch(kind("Network"), "imported", import).await;
        assert_eq!(stage.settled("Network", "imported").await.id(), second);
    });
}

#[test]
fn fields_that_orc_always_shows_are_there_when_the_reply_lacks_them() {
    case(async |stage| {
        let role = stage.create("Role", "role", json!({"name": stage.unique()})).await;
        assert_eq!(role["status"]["resource"]["domainID"], "");
        let network = stage.create("ShareNetwork", "network", json!({})).await;
        assert_eq!(network["status"]["resource"]["cidr"], "");

        let admin =
            json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": "admin"}}});
        stage.start("User", "admin", admin).await;
        stage.kube.put_secret("secret", json!({"value": "not-a-secret"})).await;
        let credential = json!({"name": stage.unique(), "userRef": "admin", "secretRef": "secret"});
        let credential = stage.create("ApplicationCredential", "credential", credential).await;
        assert_eq!(credential["status"]["resource"]["unrestricted"], false);
    });
}

#[test]
fn an_image_has_its_conditions_and_tags_in_orcs_order() {
    case(async |stage| {
        let content =
            json!({"diskFormat": "raw", "download": {"url": "data:text/plain;base64,AAAA"}});
        let tags = ["tag1", "tag2", "tag3", "tag4"];
        let image = stage.create("Image", "image", json!({"content": content, "tags": tags})).await;
        let conditions = image["status"]["conditions"].as_array().expect("a list");
        let types: Vec<_> = conditions.iter().map(|condition| &condition["type"]).collect();
        assert_eq!(types, ["Downloading", "Available", "Progressing"]);
        assert_eq!(image["status"]["resource"]["tags"], json!(tags));
    });
}
