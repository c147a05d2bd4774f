//! What a spec may leave to the cloud, or name in another way.

use orc_faults::{Fault, Object, Rule, secs};
use serde_json::{Value, json};

use super::support::logged_in;
use crate::model::{kind, text};
use crate::stage::{SECRET, Stage, case};

/// What the API server says against an object with this spec.
async fn refusal(stage: &Stage, kind: &str, mut spec: Value) -> String {
    if kind != "RouterInterface" {
        let credentials = json!({"secretName": SECRET, "cloudName": "openstack"});
        spec = json!({"cloudCredentialsRef": credentials, "resource": spec});
    }
    let reply =
        stage.dry_run(&json!({"kind": kind, "metadata": {"name": "it"}, "spec": spec})).await;
    assert_eq!(reply.status, 422, "{}", reply.body);
    text(&reply.body["message"])
}

#[test]
fn a_subnet_from_a_pool_is_made_once_although_the_reply_is_lost() {
    case(async |stage| {
        let network = stage.create("Network", "net", json!({})).await.id();
        let pool = json!({"prefixes": ["10.70.0.0/16"], "defaultPrefixLength": 24});
        let pool = stage.create("SubnetPool", "pool", pool).await.id();
        let mut spec = json!({"name": "twin", "networkRef": "net", "ipVersion": 4});
        assert!(refusal(stage, "Subnet", spec.clone()).await.contains("cidr: Required value"));

        // It has no CIDR by which to tell its subnet from these two.
        spec["subnetPoolRef"] = "pool".into();
        let usual = stage.create("Subnet", "usual", spec.clone()).await;
        let theirs = json!({"subnet": {
            "name": "twin", "network_id": network, "ip_version": 4, "subnetpool_id": pool, "prefixlen": 28,
        }});
        let theirs = stage.stranger("network").call("POST subnets", theirs).await.ok();
        let theirs = text(&theirs["subnet"]["id"]);
        spec["prefixlen"] = 27.into();
        let lost = stage.proxy.add(Rule::new("POST", "/subnets$", Fault::LoseReply).times(1));
        let small = stage.create_resynced("Subnet", "small", spec.clone()).await;
        assert_eq!((lost.hits(), stage.proxy.calls("POST", "/subnets$").len()), (1, 2));
        for (object, length) in [(&usual, "/24"), (&small, "/27")] {
            let shown = stage.look("network", &format!("subnets/{}", object.id())).await.ok();
            let cidr = text(&shown["subnet"]["cidr"]);
            assert!(cidr.starts_with("10.70.") && cidr.ends_with(length), "{cidr}");
            assert_eq!(object["status"]["resource"]["cidr"], cidr);
        }
        stage.assert_rests("Subnet", "small").await;

        stage.start("Subnet", "taker", json!({"adopt": {"id": theirs}, "resource": spec})).await;
        stage.kube.says(kind("Subnet"), "taker", "prefixlen should be 27 and is 28").await;
        stage.stranger("network").call(&format!("DELETE subnets/{theirs}"), Value::Null).await.ok();
        spec["cidr"] = "10.70.9.0/27".into();
        assert!(refusal(stage, "Subnet", spec).await.contains("only one of cidr or prefixlen"));
    });
}

#[test]
fn a_router_takes_a_port_and_gives_it_back() {
    case(async |stage| {
        stage.create_subnet().await;
        let router = stage.create("Router", "router", json!({})).await.id();
        let address = json!([{"subnetRef": "subnet", "ip": "10.2.0.9"}]);
        let port = json!({"networkRef": "net", "addresses": address});
        let port = stage.create("Port", "port", port).await.id();
        let mut spec = json!({"type": "Subnet", "routerRef": "router", "portRef": "port"});
        assert!(
            refusal(stage, "RouterInterface", spec.clone()).await.contains("subnetRef is required")
        );

        spec["type"] = "Port".into();
        let adding = "/add_router_interface$";
        let lost = stage.proxy.add(Rule::new("PUT", adding, Fault::LoseReply).times(1));
        stage.start("RouterInterface", "link", spec).await;
        assert_eq!(stage.settled("RouterInterface", "link").await.id(), port);
        assert_eq!((lost.hits(), stage.proxy.calls("PUT", adding).len()), (1, 1));
        let of_router = format!("ports?device_id={router}");
        let ports = stage.look("network", &of_router).await.ok();
        assert_eq!(ports["ports"][0]["fixed_ips"][0]["ip_address"], "10.2.0.9");

        // Neutron deletes the port with the interface.
        stage.remove("RouterInterface", "link").await;
        assert_eq!(stage.look("network", &of_router).await.ok()["ports"], json!([]));
        let is_new = |it: &Object| it.is_settled() && it.id() != port;
        let again = stage.kube.until(kind("Port"), "port", is_new).await;
        assert_eq!(again["status"]["resource"]["fixedIPs"][0]["ip"], "10.2.0.9");
    });
}

#[test]
fn a_network_is_shared_with_all_projects_and_then_with_one() {
    case(async |stage| {
        let network = stage.create("Network", "net", json!({})).await.id();
        let project = stage.create("Project", "one", json!({"name": stage.unique()})).await.id();
        let targets = async || {
            let listed = stage.look("network", &format!("rbac-policies?object_id={network}")).await;
            let policies = listed.ok()["rbac_policies"].take();
            Vec::from_iter(policies.as_array().unwrap().iter().map(|it| text(&it["target_tenant"])))
        };
        let mut spec =
            json!({"networkRef": "net", "action": "access_as_shared", "allProjects": false});
        let said = refusal(stage, "RBACPolicy", spec.clone()).await;
        assert!(said.contains("targetProjectRef: Required value"), "{said}");

        spec["allProjects"] = true.into();
        let lost = stage.proxy.add(Rule::new("POST", "/rbac-policies$", Fault::LoseReply).times(1));
        stage.create_resynced("RBACPolicy", "all", spec.clone()).await;
        assert_eq!((lost.hits(), targets().await), (1, vec!["*".to_owned()]));
        stage.assert_rests("RBACPolicy", "all").await;

        stage
            .edit("RBACPolicy", "all", json!({"allProjects": null, "targetProjectRef": "one"}))
            .await;
        assert_eq!(targets().await, [project]);
        stage
            .edit("RBACPolicy", "all", json!({"allProjects": true, "targetProjectRef": null}))
            .await;
        assert_eq!(targets().await, ["*"]);
        spec["targetProjectRef"] = "one".into();
        assert!(refusal(stage, "RBACPolicy", spec).await.contains("only one of"));
    });
}

fn image(name: &str) -> Value {
    let download = json!({"url": "data:application/octet-stream;base64,ZGlzaw=="});
    json!({"name": name, "content": {"diskFormat": "raw", "download": download}})
}

#[test]
fn an_images_own_properties_change_and_a_strangers_stay() {
    case(async |stage| {
        let mut spec = image(&stage.unique());
        spec["properties"] = json!({"architecture": "x86_64"});
        spec["customProperties"] = json!({"hw_firmware_type": "uefi", "a/b~c": "1"});
        let path = format!("images/{}", stage.create_resynced("Image", "it", spec).await.id());
        let mut glance = stage.stranger("image");
        glance.patch_type = Some("application/openstack-images-v2.1-json-patch");
        let set = async |key: &str, value: &str| {
            let patch = json!([{"op": "add", "path": format!("/{key}"), "value": value}]);
            glance.call(&format!("PATCH {path}"), patch).await.ok();
        };
        let shown = async || {
            let image = stage.look("image", &path).await.ok();
            json!(["hw_firmware_type", "a/b~c", "architecture", "theirs"].map(|key| &image[key]))
        };
        set("theirs", "yes").await;
        assert_eq!(shown().await, json!(["uefi", "1", "x86_64", "yes"]));

        let edit = json!({"customProperties": {"hw_firmware_type": "bios", "a/b~c": null}});
        let object = stage.edit("Image", "it", edit).await;
        assert_eq!(shown().await, json!(["bios", null, "x86_64", "yes"]));
        assert_eq!(object["status"]["resource"]["customProperties"]["theirs"], "yes");
        set("hw_firmware_type", "uefi").await;
        stage.resynced("Image", "it").await;
        assert_eq!(shown().await[0], "bios");
        stage.assert_rests("Image", "it").await;

        stage.kube.edit(kind("Image"), "it", json!({"customProperties": {"owner": "me"}})).await;
        stage.kube.says(kind("Image"), "it", "cannot have \"owner\"").await;
        stage.edit("Image", "it", json!({"customProperties": null})).await;
        assert_eq!(shown().await, json!([null, null, "x86_64", "yes"]));
    });
}

#[test]
fn an_import_takes_the_newest_image_that_can_be_used() {
    case(async |stage| {
        let (name, glance) = (stage.unique(), stage.stranger("image"));
        let mut ids = Vec::new();
        for object in ["old", "new"] {
            ids.push(stage.create("Image", object, image(&name)).await.id());
            // Glance's times are whole seconds.
            tokio::time::sleep(secs(1.1)).await;
        }
        let empty = glance.call("POST images", json!({"name": name})).await.ok();

        let import =
            |filter| json!({"managementPolicy": "unmanaged", "import": {"filter": filter}});
        stage.start("Image", "any", import(json!({"name": name}))).await;
        stage.start("Image", "newest", import(json!({"name": name, "newest": true}))).await;
        stage.kube.says(kind("Image"), "any", "more than one").await;
        let found = stage.settled("Image", "newest").await.id();
        glance.call(&format!("DELETE images/{}", text(&empty["id"])), Value::Null).await.ok();
        assert_eq!(found, ids[1]);
    });
}

#[test]
fn a_tenant_gets_a_credential_and_a_network_in_one_go_and_leaves_nothing() {
    case(async |stage| {
        let name = stage.unique();
        let mut network = logged_in("tenant", json!({}));
        network["cloudCredentialsRef"]["cloudName"] = "openstack".into();
        stage.start("Network", "net", network).await;
        let login = json!({"projectRef": "project", "passwordRef": "password"});
        let credential = json!({"userRef": "user", "login": login, "outputSecretRef": "tenant"});
        let creating = "/application_credentials$";
        let lost = stage.proxy.add(Rule::new("POST", creating, Fault::LoseReply).times(1));
        stage.start("ApplicationCredential", "it", json!({"resource": credential})).await;
        stage.kube.put_secret("password", json!({"password": "the-users-password"})).await;
        let project = stage.create("Project", "project", json!({"name": name})).await.id();
        let user = json!({"name": name, "passwordRef": "password"});
        let user = stage.create("User", "user", user).await.id();
        let lack = "Waiting for the user to have a role in Project/project";
        stage.kube.says(kind("ApplicationCredential"), "it", lack).await;

        let member =
            json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": "member"}}});
        stage.start("Role", "member", member).await;
        let grant = json!({"roleRef": "member", "userRef": "user", "projectRef": "project"});
        stage.create("RoleAssignment", "member", grant).await;
        let network = format!("networks/{}", stage.settled("Network", "net").await.id());
        assert_eq!(stage.look("network", &network).await.ok()["network"]["project_id"], project);
        // The first one's secret was in the lost reply.
        let credential = stage.settled("ApplicationCredential", "it").await;
        let listed = format!("users/{user}/application_credentials");
        let listed = stage.look("identity", &listed).await.ok()["application_credentials"].take();
        assert_eq!((lost.hits(), listed.as_array().unwrap().len()), (1, 1));
        assert_eq!(listed[0]["id"], credential.id());
        let logins = stage.proxy.calls("POST", "/auth/tokens$");
        assert!(logins.iter().all(|it| it.served == Some(201)), "a login was refused");
        let secret = logins.iter().find_map(|it| {
            it.body["auth"]["identity"]["application_credential"]["secret"].as_str()
        });
        let shown = json!([credential.0, stage.kube.events().await]).to_string();
        assert!(!shown.contains(secret.unwrap()) && !shown.contains("the-users-password"));

        let namespace = format!("/api/v1/namespaces/{}", stage.kube.namespace);
        stage.kube.send("DELETE", &namespace, Value::Null).await.ok();
        for (of, name) in [("Network", "net"), ("User", "user"), ("Project", "project")] {
            stage.kube.gone(kind(of), name).await;
        }
        assert_eq!(stage.look("network", &network).await.status, 404);
        for path in [format!("users/{user}"), format!("projects/{project}")] {
            assert_eq!(stage.look("identity", &path).await.status, 404);
        }
    });
}
