//! Resources that belong to a user, and those that a login depends on.

use orc_faults::{Fault, Object, Rule, eventually};
use serde_json::{Value, json};

use super::support::logged_in;
use crate::model::kind;
use crate::stage::{Stage, case};

const PASSWORD: &str = "first-password";

/// A Project, and a User who is a member of it, all called [`Stage::unique`] in the cloud. The Secret
/// `tenant` logs in as that user.
async fn make_tenant(stage: &Stage) {
    let name = stage.unique();
    stage.kube.put_secret("password", json!({"password": PASSWORD})).await;
    stage.create("Project", "project", json!({"name": name})).await;
    stage.create("User", "user", json!({"name": name, "passwordRef": "password"})).await;
    let member = json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": "member"}}});
    stage.start("Role", "member", member).await;
    let assignment = json!({"roleRef": "member", "userRef": "user", "projectRef": "project"});
    stage.create("RoleAssignment", "member", assignment).await;
    stage.put_login("tenant", &name, PASSWORD, &name).await;
}

#[test]
fn a_key_pair_is_not_confused_with_another_users() {
    case(async |stage| {
        let name = stage.unique();
        let key = |secret: &str| json!({"name": name, "outputSecretRef": secret});
        stage.put_login("login", "demo", "password", "demo").await;
        stage.start("KeyPair", "key", logged_in("login", key("private"))).await;
        stage.settled("KeyPair", "key").await;
        let (nova, path) = (stage.stranger("compute"), format!("os-keypairs/{name}"));
        let theirs = nova.call("POST os-keypairs", json!({"keypair": {"name": name}})).await.ok();
        let private = format!("{}/private", stage.kube.secrets());
        let private_key =
            async || stage.kube.send("GET", &private, Value::Null).await.ok()["data"].take();
        let (before, writes) = (private_key().await, stage.writes().len());

        stage.put_login("login", "admin", "password", "demo").await;
        stage.kube.patch(kind("KeyPair"), "key", json!({"spec": {"resyncPeriod": "2s"}})).await;
        stage.kube.says(kind("KeyPair"), "key", "is this object's").await;
        stage.kube.delete(kind("KeyPair"), "key").await;
        let is_held = |it: &Object| {
            it.condition("Progressing")["observedGeneration"] == it["metadata"]["generation"]
        };
        let held = stage.kube.until(kind("KeyPair"), "key", is_held).await;
        assert!(held.message().contains("is this object's"), "{}", held.message());
        assert_eq!((private_key().await, stage.writes().len()), (before, writes));

        stage.put_login("login", "demo", "password", "demo").await;
        stage.kube.gone(kind("KeyPair"), "key").await;
        let left = stage.look("compute", &path).await.ok();
        assert_eq!(left["keypair"]["fingerprint"], theirs["keypair"]["fingerprint"]);
        nova.call(&format!("DELETE {path}"), Value::Null).await.ok();
    });
}

#[test]
fn a_lost_key_pair_is_recovered_although_another_project_has_its_name() {
    case(async |stage| {
        make_tenant(stage).await;
        let public =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB";
        let key = json!({"name": stage.unique(), "publicKey": public});
        stage.create("KeyPair", "first", key.clone()).await;
        let timeout = Fault::edit_reply(|_, reply| reply.status = 504);
        let lost = stage.proxy.add(Rule::new("POST", "/os-keypairs$", timeout).times(1));
        stage.start("KeyPair", "second", logged_in("tenant", key)).await;
        stage.settled("KeyPair", "second").await;
        assert_eq!((lost.hits(), stage.proxy.calls("POST", "/os-keypairs$").len()), (1, 2));
        stage.remove("KeyPair", "second").await;
        assert_eq!(stage.proxy.calls("DELETE", "/os-keypairs/").len(), 1);
    });
}

#[test]
fn an_aggregates_number_is_not_used_at_another_address() {
    case(async |stage| {
        let name = stage.unique();
        stage.put_login("login", "admin", "password", "demo").await;
        stage.start("HostAggregate", "it", logged_in("login", json!({"name": name}))).await;
        let path = format!("os-aggregates/{}", stage.settled("HostAggregate", "it").await.id());

        let (_elsewhere, clouds) = stage.another_address().await;
        stage.kube.put_secret("other", json!({"clouds.yaml": clouds})).await;
        let moved = json!({"spec": {
            "cloudCredentialsRef": {"secretName": "other", "cloudName": "openstack-admin"},
            "resource": {"name": format!("{name}-new")},
        }});
        stage.kube.patch(kind("HostAggregate"), "it", moved).await;
        stage.kube.says(kind("HostAggregate"), "it", "is this object's").await;
        assert_eq!(stage.look("compute", &path).await.ok()["aggregate"]["name"], name);

        // It is the same cloud after all.
        let status = format!("{}/status", stage.kube.path(kind("HostAggregate"), "it"));
        stage.kube.send("PATCH", &status, json!({"status": {"scope": null}})).await.ok();
        stage.settled("HostAggregate", "it").await;
        assert_eq!(
            stage.look("compute", &path).await.ok()["aggregate"]["name"],
            format!("{name}-new")
        );
        stage.remove("HostAggregate", "it").await;
    });
}

#[test]
fn a_new_password_in_the_same_secret_is_sent() {
    case(async |stage| {
        make_tenant(stage).await;
        stage.kube.put_secret("password", json!({"password": "second-password"})).await;
        let user = json!({"name": stage.unique(), "domain": {"id": "default"}, "password": "second-password"});
        let login =
            json!({"auth": {"identity": {"methods": ["password"], "password": {"user": user}}}});
        eventually("Keystone to take the new password", async || {
            let reply = stage.stranger("identity").call("POST auth/tokens", login.clone()).await;
            if reply.status == 201 { Ok(()) } else { Err(reply.body.to_string()) }
        })
        .await;
        let shown = json!([stage.settled("User", "user").await.0, stage.kube.events().await]);
        assert!(!shown.to_string().contains("-password\""), "{shown}");
        assert_eq!(stage.proxy.calls("PATCH", "/users/").len(), 1);
    });
}

#[test]
fn the_assignment_that_a_namespace_logs_in_through_goes_last() {
    case(async |stage| {
        make_tenant(stage).await;
        stage.start("Network", "net", logged_in("tenant", json!({}))).await;
        let network = format!("networks/{}", stage.settled("Network", "net").await.id());
        let project = stage.settled("Project", "project").await.id();
        let slow = stage.proxy.add(Rule::new("DELETE", "/networks/", Fault::status(503)));

        let namespace = format!("/api/v1/namespaces/{}", stage.kube.namespace);
        stage.kube.send("DELETE", &namespace, Value::Null).await.ok();
        stage
            .kube
            .says(kind("RoleAssignment"), "member", "Waiting for Network/net to be deleted")
            .await;
        slow.lift();
        stage.kube.gone(kind("Project"), "project").await;
        assert_eq!(stage.look("network", &network).await.status, 404);
        assert_eq!(stage.look("identity", &format!("projects/{project}")).await.status, 404);
    });
}

#[test]
fn a_domain_that_is_being_deleted_can_still_be_disabled() {
    case(async |stage| {
        let id = stage.create("Domain", "domain", json!({"name": stage.unique()})).await.id();
        stage.kube.delete(kind("Domain"), "domain").await;
        stage.kube.says(kind("Domain"), "domain", "disable it first").await;
        stage.kube.edit(kind("Domain"), "domain", json!({"enabled": false})).await;
        stage.kube.gone(kind("Domain"), "domain").await;
        assert_eq!(stage.look("identity", &format!("domains/{id}")).await.status, 404);
    });
}
