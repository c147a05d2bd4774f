//! Fields that change by an action, on Nova, Cinder and Manila.

use orc_faults::{Call, Fault, Manager, Reply, Rule, secs};
use serde_json::{Value, json};

use super::servers::{create_image, create_server};
use crate::model::kind;
use crate::stage::{Stage, case, case_with_manager};

fn is_action(call: &Call, name: &str) -> bool {
    call.is("POST", "/action$") && call.body.get(name).is_some()
}

impl Stage {
    /// How often the manager has sent the action `name`.
    fn sent(&self, name: &str) -> usize {
        self.writes().iter().filter(|call| is_action(call, name)).count()
    }

    async fn create_flavor(&self, name: &str, ram: u64) -> String {
        let own = format!("{}-{name}", self.unique());
        self.create("Flavor", name, json!({"name": own, "vcpus": 1, "ram": ram, "disk": 1}))
            .await
            .id()
    }

    /// What the API server says to an edit.
    async fn try_edit(&self, of: &str, name: &str, resource: Value) -> Reply {
        let patch = json!({"spec": {"resource": resource}});
        self.kube.send("PATCH", &self.kube.path(kind(of), name), patch).await
    }

    async fn assert_refused(&self, of: &str, name: &str, resource: Value, message: &str) {
        let reply = self.try_edit(of, name, resource).await;
        assert!(reply.status == 422 && reply.body.to_string().contains(message), "{}", reply.body);
    }

    /// Nova's own list of what has been done to the server, oldest first.
    async fn history(&self, server: &str) -> Vec<Value> {
        let reply = self.look("compute", &format!("{server}/os-instance-actions")).await.ok();
        let actions = reply["instanceActions"].as_array().unwrap().iter().rev();
        actions.map(|it| it["action"].clone()).collect()
    }

    /// Kills the manager once `fault` has met the action `name`, and starts another.
    async fn kill_at(&self, manager: &mut Manager, name: &'static str, fault: Fault) {
        let rule = Rule::new("POST", "/action$", fault).when(move |call| is_action(call, name));
        let rule = self.proxy.add(rule.times(1));
        rule.hit(1).await;
        tokio::time::sleep(secs(2)).await;
        manager.kill();
        rule.lift();
        manager.restart().await;
    }
}

#[test]
fn a_server_is_resized_and_confirmed_once_whichever_call_the_manager_dies_in() {
    case_with_manager(async |stage, manager| {
        let server = create_server(stage).await;
        let deaths = [
            ("resize", Fault::Hang),
            ("resize", Fault::HoldReply),
            ("confirmResize", Fault::Hang),
            ("confirmResize", Fault::HoldReply),
        ];
        for (round, (call, fault)) in (1..).zip(deaths) {
            let (name, ram) = (format!("size-{round}"), 64 + round);
            stage.create_flavor(&name, ram).await;
            let edit = stage.kube.edit(kind("Server"), "web", json!({"flavorRef": name}));
            tokio::join!(biased; stage.kill_at(manager, call, fault), edit);
            let object = stage.settled("Server", "web").await;
            assert_eq!(object["status"]["resource"]["flavor"]["ram"], ram);
            let found = stage.look("compute", &server).await.ok()["server"].take();
            assert_eq!(
                [&found["status"], &found["flavor"]["ram"]],
                [&json!("ACTIVE"), &json!(ram)]
            );
        }
        let each = [json!("resize"), json!("confirmResize")];
        assert_eq!(stage.history(&server).await[1..], [(); 4].map(|()| each.clone()).concat());
    });
}

#[test]
fn an_impossible_resize_is_reported_and_not_repeated() {
    case_with_manager(async |stage, manager| {
        let server = create_server(stage).await;
        // No host has this trait.
        let specs = json!([{"name": "trait:HW_CPU_X86_AVX512F", "value": "required"}]);
        stage.create_flavor("rare", 128).await;
        stage.edit("Flavor", "rare", json!({"extraSpecs": specs})).await;
        let spec = json!({"resyncPeriod": "2s", "resource": {"flavorRef": "rare"}});
        stage.kube.patch(kind("Server"), "web", json!({"spec": spec})).await;
        let object = stage.kube.says(kind("Server"), "web", "accepted, and had no effect").await;
        assert_eq!(object.reason(), "UnrecoverableError");
        assert_eq!(object.condition("Available")["status"], "True");
        manager.restart().await;
        tokio::time::sleep(secs(6)).await;
        assert_eq!(stage.sent("resize"), 1);

        stage.edit("Server", "web", json!({"flavorRef": "flavor"})).await;
        assert_eq!(stage.history(&server).await, ["create", "resize"]);
    });
}

#[test]
fn a_server_keeps_its_power_state_also_through_a_resize() {
    case(async |stage| {
        let server = create_server(stage).await;
        let state = async || stage.look("compute", &server).await.ok()["server"]["status"].take();
        stage.kube.patch(kind("Server"), "web", json!({"spec": {"resyncPeriod": "2s"}})).await;
        stage.create_flavor("larger", 128).await;
        let edit = json!({"powerState": "Stopped", "flavorRef": "larger"});
        let object = stage.edit("Server", "web", edit).await;
        assert_eq!(object["status"]["resource"]["flavor"]["ram"], 128);
        assert_eq!(state().await, "SHUTOFF");
        stage.assert_rests("Server", "web").await;

        let start = json!({"os-start": null});
        stage.stranger("compute").call(&format!("POST {server}/action"), start).await.ok();
        orc_faults::eventually("a second stop", async || match stage.sent("os-stop") {
            2 => Ok(()),
            count => Err(count.to_string()),
        })
        .await;
        stage.edit("Server", "web", json!({"powerState": "Running"})).await;
        assert_eq!(state().await, "ACTIVE");
        let history = ["create", "resize", "confirmResize", "stop", "start", "stop", "start"];
        assert_eq!(stage.history(&server).await, history);
    });
}

#[test]
fn a_server_is_rebuilt_only_when_its_spec_asks() {
    case_with_manager(async |stage, manager| {
        let server = create_server(stage).await;
        let (next, theirs) =
            (create_image(stage, "next").await, create_image(stage, "theirs").await);
        let locked = "imageRef is immutable, unless rebuildOnImageChange is true";
        stage.assert_refused("Server", "web", json!({"imageRef": "next"}), locked).await;

        let edit = json!({"imageRef": "next", "rebuildOnImageChange": true});
        let edit = stage.kube.edit(kind("Server"), "web", edit);
        tokio::join!(biased; stage.kill_at(manager, "rebuild", Fault::HoldReply), edit);
        assert_eq!(stage.settled("Server", "web").await["status"]["resource"]["imageID"], next);
        assert_eq!(stage.history(&server).await, ["create", "rebuild"]);

        let rebuild = json!({"rebuild": {"imageRef": theirs}});
        stage.stranger("compute").call(&format!("POST {server}/action"), rebuild).await.ok();
        stage.kube.edit(kind("Server"), "web", json!({"tags": ["unrelated"]})).await;
        stage.kube.says(kind("Server"), "web", "imageRef should be").await;
        stage.edit("Server", "web", json!({"imageRef": "theirs"})).await;
        assert_eq!(stage.sent("rebuild"), 1);
    });
}

#[test]
fn a_server_is_resized_to_a_flavor_that_has_taken_the_old_ones_name() {
    case(async |stage| {
        let server = create_server(stage).await;
        stage.remove("Flavor", "flavor").await;
        let heir = json!({"name": stage.unique(), "vcpus": 1, "ram": 96, "disk": 1});
        stage.create("Flavor", "heir", heir).await;
        stage.edit("Server", "web", json!({"flavorRef": "heir"})).await;
        assert_eq!(stage.look("compute", &server).await.ok()["server"]["flavor"]["ram"], 96);
    });
}

#[test]
fn a_server_outlives_its_flavors_object() {
    case(async |stage| {
        create_server(stage).await;
        stage.remove("Flavor", "flavor").await;
        stage.edit("Server", "web", json!({"tags": ["still"]})).await;
        stage.kube.edit(kind("Server"), "web", json!({"flavorRef": "late"})).await;
        stage.kube.says(kind("Server"), "web", "Waiting for Flavor/late to be created").await;
        stage.create_flavor("late", 128).await;
        assert_eq!(
            stage.settled("Server", "web").await["status"]["resource"]["flavor"]["ram"],
            128
        );
    });
}

#[test]
fn a_volume_grows_and_changes_its_type_and_metadata_in_one_edit() {
    case_with_manager(async |stage, manager| {
        let fast = stage.create("VolumeType", "fast", json!({"name": stage.unique()})).await.id();
        let pairs = |name: &str| json!([{"name": name, "value": "1"}]);
        let id =
            stage.create("Volume", "data", json!({"size": 2, "metadata": pairs("old")})).await.id();
        let theirs = json!({"metadata": {"theirs": "1"}});
        stage
            .stranger("block-storage")
            .call(&format!("POST volumes/{id}/metadata"), theirs)
            .await
            .ok();

        let edit = json!({"size": 3, "volumeTypeRef": "fast", "metadata": pairs("new")});
        let edit = stage.kube.edit(kind("Volume"), "data", edit);
        tokio::join!(biased; stage.kill_at(manager, "os-extend", Fault::HoldReply), edit);
        let object = stage.settled("Volume", "data").await;
        assert_eq!(object["status"]["resource"]["volumeTypeID"], fast);
        let found =
            stage.look("block-storage", &format!("volumes/{id}")).await.ok()["volume"].take();
        assert_eq!([&found["size"], &found["volume_type"]], [&json!(3), &json!(stage.unique())]);
        assert_eq!(found["metadata"], json!({"new": "1", "theirs": "1"}));
        assert_eq!([stage.sent("os-extend"), stage.sent("os-retype")], [1, 1]);
        stage.assert_refused("Volume", "data", json!({"size": 2}), "size cannot shrink").await;
    });
}

#[test]
fn a_growth_beyond_the_quota_can_be_taken_back() {
    case(async |stage| {
        stage.create("Volume", "data", json!({"size": 2})).await;
        stage.kube.edit(kind("Volume"), "data", json!({"size": 9_000_000})).await;
        stage.kube.says(kind("Volume"), "data", "quota").await;
        stage.assert_refused("Volume", "data", json!({"size": 1}), "size cannot shrink").await;
        let object = stage.edit("Volume", "data", json!({"size": 4})).await;
        assert_eq!(object["status"]["resource"]["size"], 4);
    });
}

#[test]
fn an_impossible_retype_is_reported_and_not_repeated() {
    case(async |stage| {
        let specs = json!([{"name": "volume_backend_name", "value": "nowhere"}]);
        let lost = json!({"name": stage.unique(), "extraSpecs": specs});
        stage.create("VolumeType", "lost", lost).await;
        stage.create_resynced("Volume", "data", json!({"size": 1})).await;
        let edit = json!({"volumeTypeRef": "lost", "migrationPolicy": "on-demand"});
        stage.kube.edit(kind("Volume"), "data", edit).await;
        stage.kube.says(kind("Volume"), "data", "the retype was accepted, and had no effect").await;
        tokio::time::sleep(secs(6)).await;
        stage.edit("Volume", "data", json!({"volumeTypeRef": null})).await;
        let sent = stage.writes().into_iter().filter(|call| is_action(call, "os-retype"));
        let policies = sent.map(|call| call.body["os-retype"]["migration_policy"].clone());
        assert_eq!(Vec::from_iter(policies), ["on-demand"]);
    });
}

#[test]
fn a_share_grows() {
    case(async |stage| {
        let id = stage.create("Share", "files", json!({"protocol": "NFS", "size": 1})).await.id();
        stage.edit("Share", "files", json!({"size": 2})).await;
        let found = stage.look("shared-file-system", &format!("shares/{id}")).await.ok();
        assert_eq!(found["share"]["size"], 2);
        stage.assert_refused("Share", "files", json!({"size": 1}), "size cannot shrink").await;
    });
}
