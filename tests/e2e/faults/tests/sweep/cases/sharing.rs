//! What one project lets another use, as that other project sees it.

use orc_faults::{Cloud, Fault, Object, Rule};
use serde_json::{Value, json};

use super::servers::create_image;
use super::support::logged_in;
use crate::model::{kind, text};
use crate::stage::{Stage, case, case_with_manager};

const PASSWORD: &str = "a-tenants-password";

/// Runs `test` with a plain member of another project, which is imported as `theirs`. The Secret
/// `tenant` logs in as that member.
fn case_with_tenant(test: impl AsyncFnOnce(&Stage, &Cloud)) {
    case(async |stage| {
        let name = stage.unique();
        let tenant = stage.new_tenant(&name, PASSWORD).await;
        stage.put_login("tenant", &name, PASSWORD, &name).await;
        let tested = crate::attempt(async {
            import_as_tenant(stage, "Project", "theirs", &tenant.project_id).await;
            test(stage, &tenant).await;
        });
        let outcome = tested.await.and(crate::attempt(stage.clear()).await);
        stage.admin.purge_tenant(&tenant).await;
        outcome.unwrap_or_else(|why| panic!("{why}"));
    });
}

async fn import_as_tenant(stage: &Stage, of: &str, name: &str, id: &str) {
    let credentials = &logged_in("tenant", Value::Null)["cloudCredentialsRef"];
    let spec = json!({
        "cloudCredentialsRef": credentials, "managementPolicy": "unmanaged", "import": {"id": id},
    });
    stage.start(of, name, spec).await;
    stage.settled(of, name).await;
}

/// Whether the listing at `path` shows `id` to `login`.
async fn lists(stage: &Stage, login: &Cloud, service: &str, path: &str, id: &str) -> bool {
    let reply = stage.line(login, service).call(&format!("GET {path}"), Value::Null).await;
    reply.ok().to_string().contains(id)
}

#[test]
fn a_private_flavor_is_seen_for_as_long_as_its_access_lasts() {
    case_with_tenant(async |stage, tenant| {
        let flavor = |public: bool| {
            let name = format!("{}-{public}", stage.unique());
            json!({"name": name, "vcpus": 1, "ram": 64, "disk": 1, "isPublic": public})
        };
        let id = stage.create("Flavor", "private", flavor(false)).await.id();
        let is_seen = async || lists(stage, tenant, "compute", "flavors", &id).await;
        let access = |flavor: &str| json!({"flavorRef": flavor, "projectRef": "theirs"});
        assert!(!is_seen().await);
        stage.create("FlavorAccess", "access", access("private")).await;
        assert!(is_seen().await);

        // A second object neither takes it over nor takes it away.
        stage.start("FlavorAccess", "twin", json!({"resource": access("private")})).await;
        stage.kube.says(kind("FlavorAccess"), "twin", "did not create").await;
        stage.remove("FlavorAccess", "twin").await;
        assert!(is_seen().await);
        stage.remove("FlavorAccess", "access").await;
        assert!(!is_seen().await);

        stage.create("Flavor", "public", flavor(true)).await;
        stage.start("FlavorAccess", "needless", json!({"resource": access("public")})).await;
        stage.kube.says(kind("FlavorAccess"), "needless", "public flavor").await;
    });
}

#[test]
fn a_qos_association_is_not_made_by_a_plan_and_is_found_after_a_kill() {
    case_with_manager(async |stage, manager| {
        let name = json!({"name": stage.unique()});
        let qos = stage.create("VolumeQoS", "qos", name.clone()).await.id();
        let path = format!("types/{}", stage.create("VolumeType", "type", name).await.id());
        let held = async || {
            stage.look("block-storage", &path).await.ok()["volume_type"]["qos_specs_id"].take()
        };
        let credentials = &stage.settled("VolumeQoS", "qos").await["spec"]["cloudCredentialsRef"];
        let manifest = json!({
            "apiVersion": "openstack.k-orc.cloud/v1alpha1", "kind": "VolumeQoSAssociation",
            "metadata": {"name": "tie"},
            "spec": {"cloudCredentialsRef": credentials, "resource": {"qosRef": "qos", "volumeTypeRef": "type"}},
        });
        let plan = stage.plan(std::slice::from_ref(&manifest)).await;
        assert!(
            plan.status == 1 && plan.stdout.contains("/associate?vol_type_id="),
            "{}",
            plan.stdout
        );
        assert_eq!(held().await, Value::Null);

        let rule = stage.proxy.add(Rule::new("GET", "/associate$", Fault::HoldReply).times(1));
        stage.apply(&manifest).await.ok();
        rule.hit(1).await;
        manager.kill();
        rule.lift();
        manager.restart().await;
        stage.settled("VolumeQoSAssociation", "tie").await;
        assert_eq!((held().await, stage.proxy.calls("GET", "/associate$").len()), (json!(qos), 1));

        stage.remove("VolumeQoSAssociation", "tie").await;
        assert_eq!(held().await, Value::Null);
    });
}

#[test]
fn a_member_accepts_a_shared_image_with_its_own_credentials() {
    case_with_tenant(async |stage, tenant| {
        let id = create_image(stage, "image").await;
        let is_listed = async || lists(stage, tenant, "image", "images?limit=1000", &id).await;
        stage
            .create("ImageMember", "offer", json!({"imageRef": "image", "projectRef": "theirs"}))
            .await;
        import_as_tenant(stage, "Image", "offered", &id).await;
        assert!(!is_listed().await);

        let answer = logged_in("tenant", json!({"imageRef": "offered", "projectRef": "theirs"}));
        stage.start("ImageAcceptance", "answer", answer.clone()).await;
        stage.settled("ImageAcceptance", "answer").await;
        assert!(is_listed().await);
        stage.edit("ImageAcceptance", "answer", json!({"status": "rejected"})).await;
        assert!(!is_listed().await);
        stage.remove("ImageAcceptance", "answer").await;
        let member = format!("images/{id}/members/{}", tenant.project_id);
        assert_eq!(stage.look("image", &member).await.ok()["status"], "pending");

        // An answer to an offer that was withdrawn can still be deleted.
        stage.start("ImageAcceptance", "answer", answer).await;
        stage.settled("ImageAcceptance", "answer").await;
        stage.remove("ImageMember", "offer").await;
        stage.remove("ImageAcceptance", "answer").await;
    });
}

#[test]
fn a_zone_moves_to_the_project_that_has_the_key() {
    case_with_tenant(async |stage, tenant| {
        let zone =
            json!({"name": format!("{}.example.com.", stage.unique()), "email": "a@example.com"});
        let zone = json!({"resource": zone, "managedOptions": {"onDelete": "detach", "onMissing": "report"}});
        stage.start("DNSZone", "zone", zone).await;
        let id = stage.settled("DNSZone", "zone").await.id();
        let offer =
            json!({"zoneRef": "zone", "targetProjectRef": "theirs", "outputSecretRef": "key"});
        let offer = stage.create_resynced("DNSZoneTransferRequest", "offer", offer).await.id();
        import_as_tenant(stage, "DNSZoneTransferRequest", "offered", &offer).await;

        stage.kube.put_secret("guess", json!({"key": "NOTTHEKEY"})).await;
        let accept =
            |key: &str| logged_in("tenant", json!({"requestRef": "offered", "keyRef": key}));
        stage.start("DNSZoneTransferAccept", "guess", accept("guess")).await;
        stage.kube.says(kind("DNSZoneTransferAccept"), "guess", "does not match").await;
        stage.remove("DNSZoneTransferAccept", "guess").await;

        stage.start("DNSZoneTransferAccept", "accept", accept("key")).await;
        stage.settled("DNSZoneTransferAccept", "accept").await;
        let (theirs, path) = (stage.line(tenant, "dns"), format!("zones/{id}"));
        let moved = theirs.call(&format!("GET {path}"), Value::Null).await.ok();
        assert_eq!(moved["project_id"], tenant.project_id);
        let is_taken = |it: &Object| it["status"]["resource"]["status"] == "COMPLETE";
        stage.kube.until(kind("DNSZoneTransferRequest"), "offer", is_taken).await;

        let key = stage.look("dns", &format!("zones/tasks/transfer_requests/{offer}")).await.ok();
        let objects = Vec::from_iter(stage.objects().await.into_iter().map(|(_, it)| it.0));
        assert!(
            !json!([objects, stage.kube.events().await]).to_string().contains(&text(&key["key"]))
        );

        stage.clear().await;
        theirs.call(&format!("DELETE {path}"), Value::Null).await.ok();
        assert_eq!(theirs.at_rest(&path).await, None);
    });
}

#[test]
fn an_inherited_role_holds_below_its_project_and_is_apart_from_a_direct_one() {
    case(async |stage| {
        let name = json!({"name": stage.unique()});
        let top = stage.create("Project", "top", name.clone()).await.id();
        let user = stage.create("User", "user", name.clone()).await.id();
        stage.create("Role", "role", name).await;
        let keystone = stage.stranger("identity");
        let child =
            json!({"project": {"name": format!("{}-below", stage.unique()), "parent_id": top}});
        let below = text(&keystone.call("POST projects", child).await.ok()["project"]["id"]);
        let effective = format!("role_assignments?effective&user.id={user}");
        let holds_on = async || {
            let granted = stage.look("identity", &effective).await.ok().to_string();
            [&top, &below].map(|id| granted.contains(&format!(r#""project":{{"id":"{id}""#)))
        };
        let direct = json!({"roleRef": "role", "userRef": "user", "projectRef": "top"});
        let with = |inherited: bool| {
            let mut spec = direct.clone();
            spec["inherited"] = inherited.into();
            spec
        };

        stage.create_resynced("RoleAssignment", "inherited", with(true)).await;
        assert_eq!(holds_on().await, [false, true]);
        stage.create_resynced("RoleAssignment", "direct", with(false)).await;
        assert_eq!(holds_on().await, [true, true]);
        stage.assert_rests("RoleAssignment", "inherited").await;
        stage.assert_rests("RoleAssignment", "direct").await;
        for (name, filter, shown) in
            [("a", direct.clone(), Value::Null), ("b", with(true), json!(true))]
        {
            let spec = json!({"managementPolicy": "unmanaged", "import": {"filter": filter}});
            stage.start("RoleAssignment", name, spec).await;
            assert_eq!(
                stage.settled("RoleAssignment", name).await["status"]["resource"]["inherited"],
                shown
            );
        }

        let backup = stage.lose(kind("RoleAssignment"), "inherited").await;
        stage.apply(&backup).await.ok();
        stage.settled("RoleAssignment", "inherited").await;
        stage.remove("RoleAssignment", "inherited").await;
        assert_eq!(holds_on().await, [true, false]);
        keystone.call(&format!("DELETE projects/{below}"), Value::Null).await.ok();
    });
}

#[test]
fn a_share_says_what_to_mount_and_a_rules_key_goes_into_a_secret() {
    case(async |stage| {
        let name = stage.unique();
        let share = stage
            .create("Share", "share", json!({"name": name, "protocol": "NFS", "size": 1}))
            .await;
        let path = format!("GET shares/{}/export_locations", share.id());
        let members =
            stage.line(&stage.member, "shared-file-system").call(&path, Value::Null).await.ok();
        let members = members["export_locations"].as_array().unwrap();
        let preferred = members.iter().find(|it| it["preferred"] == true).unwrap();
        let import = json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": name}}});
        stage.start("Share", "imported", import).await;
        for object in [share, stage.settled("Share", "imported").await] {
            let shown = &object["status"]["resource"];
            assert_eq!(shown["exportLocation"], preferred["path"]);
            assert_eq!(shown["exportLocations"].as_array().unwrap().len(), members.len());
        }

        // The lab's backend has no cephx, so the proxy adds a key as Ceph's does, once the rule is applied.
        let with_key = Fault::edit_reply(|_, reply| {
            if reply.body["access"]["state"] == "active" {
                reply.body["access"]["access_key"] = "a-ceph-key".into();
            }
        });
        stage.proxy.add(Rule::new("GET", "/share-access-rules/", with_key));
        let rule = json!({
            "shareRef": "share", "accessType": "ip", "accessTo": "192.0.2.0/24", "outputSecretRef": "key",
        });
        let rule = stage.create("ShareAccessRule", "rule", rule).await;
        assert!(!rule.0.to_string().contains("a-ceph-key"));
        let secret =
            stage.kube.send("GET", &format!("{}/key", stage.kube.secrets()), Value::Null).await;
        assert_eq!(secret.ok()["data"]["accessKey"], "YS1jZXBoLWtleQ==");

        // The backend refuses this one after Manila has taken it.
        let refused = json!({"shareRef": "share", "accessType": "user", "accessTo": "alice"});
        stage.start("ShareAccessRule", "refused", json!({"resource": refused})).await;
        stage.kube.says(kind("ShareAccessRule"), "refused", "error").await;
    });
}
