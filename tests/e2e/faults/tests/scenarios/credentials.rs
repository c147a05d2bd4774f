//! Credentials as people write them, break them and mend them.

use orc_faults::Kind::{Network, Project};
use orc_faults::{Fault, Kube, PrivateCa, Reply, Rule, RuleHandle, World, scenario};
use serde_json::{Value, json};

use crate::support::*;

const LOGIN: &str = "/auth/tokens$";

/// Makes a network with each entry, and checks that it is in the user's project.
async fn assert_all_work(w: &World, entries: &[Value]) {
    for (number, entry) in entries.iter().enumerate() {
        let name = format!("form-{number}");
        put_entry(w, &name, entry).await;
        network_with(w, &name, &name, "openstack").await;
    }
    let mut ids = Vec::new();
    for number in 0..entries.len() {
        ids.push(w.kube.settled(Network, &format!("form-{number}")).await.id());
    }
    assert_holds(&w.cloud, Network, &Vec::from_iter(ids.iter().map(String::as_str))).await;
}

async fn set_password(w: &World, user: &str, password: &str) {
    let body = json!({"user": {"password": password}});
    w.admin.send("identity", "PATCH", &format!("/v3/users/{user}"), body).await.ok();
}

#[test]
fn keystone_accepts_each_way_to_name_a_user_and_a_project() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let usual = entry(w);
        let with = |auth| json!({"auth": merged(&usual["auth"], &auth)});
        let root = usual["auth"]["auth_url"].as_str().expect("a URL").trim_end_matches("/v3");
        let no_domains = json!({"user_domain_id": null, "project_domain_id": null});
        let domainless = merged(&usual["auth"], &no_domains);
        let domains = |fields| json!({"auth": merged(&domainless, &fields)});
        let entries = [
            with(json!({"auth_url": root})),
            with(json!({"auth_url": format!("{root}/v3/")})),
            domains(json!({"user_domain_name": "Default", "project_domain_name": "Default"})),
            domains(json!({"domain_name": "Default"})),
            json!({"auth": {
                "auth_url": root, "user_id": w.cloud.user_id, "password": w.password,
                "project_id": w.cloud.project_id,
            }}),
            merged(&usual, &json!({"interface": "internal", "region_name": "RegionOne"})),
            merged(&usual, &json!({"endpoint_type": "internalURL", "auth_type": "v3password"})),
        ];
        assert_all_work(w, &entries).await;
    });
}

#[test]
fn an_application_credential_works_by_id_by_name_and_with_access_rules() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        let path = format!("/v3/users/{}/application_credentials", w.cloud.user_id);
        let issue = async |fields| {
            let body = json!({"application_credential": fields});
            w.cloud.send("identity", "POST", &path, body).await.ok()["application_credential"]
                .take()
        };
        let rule = json!({"service": "identity", "method": "GET", "path": "/v3/projects/*"});
        let plain = issue(json!({"name": "plain"})).await;
        let narrow = issue(json!({"name": "narrow", "access_rules": [rule]})).await;
        let url = entry(w)["auth"]["auth_url"].take();
        let using = |credential: &Value, names: Value| {
            let auth =
                json!({"auth_url": url, "application_credential_secret": credential["secret"]});
            json!({"auth_type": "v3applicationcredential", "auth": merged(&auth, &names)})
        };
        let by_name = json!({
            "application_credential_name": "plain", "username": w.name, "user_domain_id": "default",
        });
        let by_id = |it: &Value| using(it, json!({"application_credential_id": it["id"]}));
        assert_all_work(w, &[by_id(&plain), using(&plain, by_name)]).await;

        // Of the lab's services, only Keystone is set up to enforce access rules.
        put_entry(w, Kube::SECRET, &by_id(&narrow)).await;
        w.kube.import(Project, "project", json!({"id": w.cloud.project_id})).await;
        assert_eq!(w.kube.settled(Project, "project").await["status"]["resource"]["name"], w.name);
    });
}

#[test]
fn a_numeric_password_works_among_anchors_crlf_and_unknown_keys() {
    scenario(async |w| {
        let tenant = w.new_tenant("digits").await;
        set_password(w, &tenant.user_id, "0012345600").await;
        let (url, name) = (entry(w)["auth"]["auth_url"].take(), format!("{}-digits", w.name));
        let lines = [
            "shared: &shared".to_owned(),
            format!("  auth_url: {url}"),
            "  user_domain_name: Default".to_owned(),
            "  project_domain_name: Default".to_owned(),
            "clouds:".to_owned(),
            "  openstack:".to_owned(),
            "    identity_api_version: 3".to_owned(),
            "    auth:".to_owned(),
            "      <<: *shared".to_owned(),
            format!("      username: {name}"),
            format!("      project_name: {name}"),
            "      password: 0012345600".to_owned(),
        ];
        w.kube.put_secret(Kube::SECRET, json!({"clouds.yaml": lines.join("\r\n")})).await;
        let _manager = w.manager(&[]).await;
        let id = make(w, Network, "net", json!({})).await;
        assert_eq!(
            w.admin.get(Network, &id).await.expect("it exists")["project_id"],
            tenant.project_id
        );
    });
}

#[test]
fn each_mistake_is_named_and_never_taken_for_gone() {
    scenario(async |w| {
        let _manager = w.manager(&[RESYNC]).await;
        let id = make(w, Network, "net", json!({})).await;
        let right = entry(w);
        let wrong_password = json!({"auth": merged(&right["auth"], &json!({"password": "wrong"}))});
        let changed = |change| json!({"openstack": merged(&right, &change)});
        for (clouds, message) in [
            (json!({"other": right}), "has no cloud \"openstack\" (it has: other)"),
            (changed(wrong_password), "401 Unauthorized"),
            (
                changed(json!({"auth_type": "v3oidcpassword"})),
                "\"v3oidcpassword\" is not supported",
            ),
            (changed(json!({"region_name": "Nowhere"})), "in region Nowhere"),
        ] {
            let text = json!({"clouds": clouds}).to_string();
            w.kube.put_secret(Kube::SECRET, json!({"clouds.yaml": text})).await;
            let object = failing(w, Network, "net", message).await;
            assert_eq!(object.condition("Available")["status"], "Unknown");
            put_entry(w, Kube::SECRET, &right).await;
            assert_eq!(id_of(&sole(w, Network, "net").await), id);
        }
        assert_eq!(writes(w).len(), 1);
    });
}

#[test]
fn a_service_that_joins_the_catalog_is_found_with_no_edit() {
    scenario(async |w| {
        let without_neutron = Fault::edit_reply(|_, reply| {
            let catalog = reply.body["token"]["catalog"].as_array_mut().expect("a catalog");
            catalog.retain(|service| service["type"] != "network");
        });
        let missing = w.cloud_proxy.add(Rule::new("POST", LOGIN, without_neutron));
        let _manager = w.manager(&[]).await;
        w.kube.create(Network, "net", json!({})).await;
        failing(w, Network, "net", "the catalog has no network service").await;
        missing.lift();
        sole(w, Network, "net").await;
    });
}

#[test]
fn a_revoked_token_and_a_rotated_password_are_survived() {
    scenario(async |w| {
        let tenant = w.new_tenant("rotated").await;
        let name = format!("{}-rotated", w.name);
        put_auth(w, json!({"username": name, "project_name": name})).await;
        let _manager = w.manager(&[RESYNC]).await;
        let network = make(w, Network, "net", json!({})).await;
        // Keystone sees a revocation at once, while Neutron goes on trusting a token that it knows.
        let project = &tenant.project_id;
        w.kube.import(Project, "project", json!({"id": project})).await;
        w.kube.settled(Project, "project").await;

        set_password(w, &tenant.user_id, "the-next-password").await;
        failing(w, Project, "project", "401 Unauthorized").await;
        assert!(served(&w.cloud_proxy, "GET", project).contains(&401));
        let next = json!({"username": name, "project_name": name, "password": "the-next-password"});
        put_auth(w, next).await;
        w.kube.settled(Project, "project").await;

        let logins = w.cloud_proxy.calls("POST", LOGIN).len();
        let spoil = Fault::edit_request(|call| {
            call.headers.insert("x-auth-token", "revoked".parse().expect("a header"));
        });
        w.cloud_proxy.add(Rule::new("PUT", &network, spoil).times(1));
        w.kube.edit(Network, "net", json!({"description": "edited"})).await;
        assert_eq!(w.kube.settled(Network, "net").await.id(), network);
        assert_eq!(served(&w.cloud_proxy, "PUT", &network), [401, 200]);
        assert!(w.cloud_proxy.calls("POST", LOGIN).len() > logins);
        let found = w.admin.search(Network, &format!("project_id={project}")).await;
        assert!(found.len() == 1 && found[0]["description"] == "edited", "{found:?}");
    });
}

#[test]
fn a_404_in_another_project_or_region_is_not_gone() {
    scenario(async |w| {
        let other = w.new_tenant("other").await;
        let _manager = w.manager(&[RESYNC]).await;
        let id = make(w, Network, "net", json!({})).await;
        let name = format!("{}-other", w.name);
        put_auth(w, json!({"username": name, "project_name": name})).await;
        failing(w, Network, "net", &format!("are for project {}", other.project_id)).await;
        assert!(served(&w.cloud_proxy, "GET", &id).contains(&404));
        assert_holds(&other, Network, &[]).await;

        // The lab has one region, so the proxy plays the second.
        let renamed = Fault::edit_reply(|_, reply| {
            let text = reply.body.to_string().replace("RegionOne", "RegionTwo");
            reply.body = serde_json::from_str(&text).expect("still JSON");
        });
        let fault = json!({"type": "NetworkNotFound", "message": format!("Network {id} could not be found.")});
        let missing = Fault::Refuse(Reply::new(404, json!({"NeutronError": fault})));
        let rules = [Rule::new("POST", LOGIN, renamed), Rule::new("*", &id, missing)];
        let rules = rules.map(|rule| w.cloud_proxy.add(rule));
        put_entry(w, Kube::SECRET, &merged(&entry(w), &json!({"region_name": "RegionTwo"}))).await;
        w.kube.delete(Network, "net").await;
        let deleting = w.kube.until(Network, "net", |it| it.message().contains("region RegionTwo"));
        assert_eq!(deleting.await.id(), id);
        assert_holds(&w.cloud, Network, &[&id]).await;

        rules.iter().for_each(RuleHandle::lift);
        put_auth(w, json!({})).await;
        w.kube.gone(Network, "net").await;
        assert_holds(&w.cloud, Network, &[]).await;
    });
}

#[test]
fn a_secret_gets_neither_anothers_token_nor_a_local_file() {
    scenario(async |w| {
        let _manager = w.manager(&[]).await;
        w.kube.create(Network, "net", json!({})).await;
        sole(w, Network, "net").await;
        let mut guess = entry(w);
        guess["auth"]["password"] = "a guess".into();
        put_entry(w, "guess", &guess).await;
        network_with(w, "guess", "guess", "openstack").await;
        failing(w, Network, "guess", "401 Unauthorized").await;

        // The login would work if the manager read this file.
        let authority = PrivateCa::generate();
        let file = w.logs.join("ca.pem");
        std::fs::write(&file, &authority.pem).expect("a file");
        let secure = w.new_cloud_proxy(Some(&authority)).await;
        let entry = &w.clouds_yaml(&secure)["clouds"]["openstack"];
        put_entry(w, "file", &merged(entry, &json!({"cacert": file}))).await;
        network_with(w, "file", "file", "openstack").await;
        failing(w, Network, "file", "cert").await;
        assert_eq!(secure.calls("*", "").len(), 0);
        sole(w, Network, "net").await;
    });
}

#[test]
fn no_redirect_or_paging_link_takes_the_token_elsewhere() {
    scenario(async |w| {
        let elsewhere = w.new_cloud_proxy(None).await;
        let url = w.clouds_yaml(&elsewhere)["clouds"]["openstack"]["auth"]["auth_url"].take();
        let url = url.as_str().expect("a URL").to_owned();
        let redirect = Reply::new(307, Value::Null).header("location", &url);
        let redirect = w.cloud_proxy.add(Rule::new("GET", "/networks$", Fault::Refuse(redirect)));
        let _manager = w.manager(&[]).await;
        w.kube.create(Network, "net", json!({})).await;
        failing(w, Network, "net", "was not followed").await;

        let link = json!([{"rel": "next", "href": format!("{url}/networks?limit=5")}]);
        let linked = Fault::edit_reply(move |_, it| it.body["networks_links"] = link.clone());
        let linked = w.cloud_proxy.add(Rule::new("GET", "/networks$", linked).times(1));
        redirect.lift();
        sole(w, Network, "net").await;
        assert_eq!((linked.hits(), elsewhere.calls("*", "").len()), (1, 0));
    });
}
