//! Logins that are refused, or whose project goes.

use orc_faults::Kind::{Network, Project};
use orc_faults::{Kube, World, scenario, secs};
use serde_json::{Value, json};

/// Writes the Secret `secret`, with some of the user's `auth` changed.
async fn put_auth(w: &World, secret: &str, key: &str, value: &str) {
    let mut clouds = w.clouds_yaml(&w.cloud_proxy);
    clouds["clouds"]["openstack"]["auth"][key] = value.into();
    w.kube.put_secret(secret, json!({"clouds.yaml": clouds.to_string()})).await;
}

async fn grant(w: &World, project: &str, role: &str) {
    let path = format!("/v3/roles?name={role}");
    let roles = w.admin.send("identity", "GET", &path, Value::Null).await.ok();
    let (user, role) = (&w.cloud.user_id, roles["roles"][0]["id"].as_str().expect("a role"));
    let path = format!("/v3/projects/{project}/users/{user}/roles/{role}");
    w.admin.send("identity", "PUT", &path, Value::Null).await.ok();
}

#[test]
fn many_objects_with_a_wrong_password_fail_three_logins_and_a_new_one_works_at_once() {
    scenario(async |w| {
        put_auth(w, Kube::SECRET, "password", "wrong").await;
        let _manager = w.manager(&["--scope-cache-max-size=0"]).await;
        let names = Vec::from_iter((0..300).map(|number| format!("net-{number}")));
        for name in &names {
            w.kube.import(Network, name, json!({"filter": {"name": "absent"}})).await;
        }
        for name in &names {
            w.kube.says(Network, name, "the next try is not before").await;
        }
        let logins = || w.cloud_proxy.calls("POST", "/auth/tokens$").len();
        let third = async || if logins() >= 3 { Ok(()) } else { Err(logins().to_string()) };
        orc_faults::eventually("the third try", third).await;
        tokio::time::sleep(secs(5)).await;
        assert_eq!(logins(), 3);

        // The objects now back off for longer than this.
        put_auth(w, Kube::SECRET, "password", &w.password).await;
        let woken = w.kube.until(Network, &names[0], |it| it.reason() == "Progressing");
        tokio::time::timeout(secs(20), woken).await.expect("the new password is tried at once");
    });
}

#[test]
fn a_project_that_is_made_again_gets_the_new_resources() {
    scenario(async |w| {
        grant(w, &w.cloud.project_id, "admin").await;
        let _manager = w.manager(&[]).await;
        let name = format!("{}-again", w.name);
        put_auth(w, "inner", "project_name", &name).await;
        for round in 0..2 {
            w.kube.create(Project, "project", json!({"name": name})).await;
            let project = w.kube.settled(Project, "project").await.id();
            let credentials = json!({"secretName": "inner", "cloudName": "openstack"});
            let spec = json!({"cloudCredentialsRef": credentials, "resource": {}});
            w.kube.submit(Network, "net", json!({"spec": spec})).await.ok();
            if round == 0 {
                w.kube.says(Network, "net", "the user has no role there").await;
            }
            grant(w, &project, "member").await;

            let id = w.kube.settled(Network, "net").await.id();
            assert_eq!(w.admin.get(Network, &id).await.expect("it exists")["project_id"], project);
            w.kube.delete(Network, "net").await;
            w.kube.gone(Network, "net").await;
            // Neutron makes one unasked.
            let path = format!("/v2.0/security-groups?project_id={project}");
            let groups = w.admin.send("network", "GET", &path, Value::Null).await.ok();
            for group in groups["security_groups"].as_array().expect("a list") {
                let path =
                    format!("/v2.0/security-groups/{}", group["id"].as_str().expect("an ID"));
                w.admin.send("network", "DELETE", &path, Value::Null).await.ok();
            }
            // The role was granted by hand.
            let cascade = json!({"spec": {"managedOptions": {"cascade": true}}});
            w.kube.patch(Project, "project", cascade).await;
            w.kube.delete(Project, "project").await;
            w.kube.gone(Project, "project").await;
        }
    });
}
