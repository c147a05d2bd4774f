//! The catalog, version discovery and microversions.

use orc_runtime::{ClientOptions, Method, Outcome, Request, Service};
use serde_json::{Value, json};

use crate::fake::*;
use crate::server::{Reply, Server};

#[tokio::test]
async fn the_endpoint_is_chosen_by_interface_and_region() {
    let service = Server::start(ok);
    let endpoints = [("public", "One"), ("public", "Two"), ("internal", "Two")].map(|(interface, region)| {
        json!({"interface": interface, "region": region, "url": format!("{}/{interface}/{region}/v2", service.url)})
    });
    let keystone = keystone(json!([{"type": "store", "endpoints": endpoints}]));
    let ping_with =
        async |settings| ping(&*connect(&credentials(&keystone.url, settings)).await?).await;

    for (settings, path) in [
        ("region_name: One", "public/One"),
        ("region_name: Two", "public/Two"),
        ("region_name: Two, interface: internal", "internal/Two"),
        ("endpoint_type: internalURL", "internal/Two"),
    ] {
        ping_with(settings).await.unwrap();
        assert_eq!(
            service.lines().pop().unwrap(),
            format!("GET /{path}/v2/items")
        );
    }
    assert_fails(ping_with("").await, "set region_name to one of One, Two");
    assert_fails(
        ping_with("region_name: One, interface: internal").await,
        "no internal endpoint for shop in region One (it has: internal in region Two, public in",
    );
}

#[tokio::test]
async fn naming_the_only_region_leaves_the_scope_as_it_was() {
    let cloud = Cloud::start(ok).await;
    let named = connect(&credentials(&cloud.keystone.url, "region_name: One"))
        .await
        .unwrap();
    assert_eq!(named.scope().region.unwrap(), "One");
    assert_eq!(named.scope(), cloud.session.scope());
}

#[tokio::test]
async fn a_service_that_is_not_in_the_catalog_is_no_404() {
    let cloud = Cloud::start(ok).await;
    let dns = Service {
        name: "dns",
        types: &["dns"],
        version: "v2",
    };
    let result = cloud
        .session
        .send(&dns, Request::new(Method::GET, "zones"))
        .await;
    let error = assert_fails(result, "the catalog has no dns service (it has: shop)");
    assert_eq!((error.status(), error.outcome()), (None, Outcome::NotSent));
}

/// A cloud whose service answers `document` on any path that ends in a slash.
async fn discovering(path: &str, status: u16, document: Value) -> Cloud {
    Cloud::with(ClientOptions::default(), path, move |seen| {
        match seen.target.ends_with('/') {
            true => Reply::new(status, &document),
            false => ok(seen),
        }
    })
    .await
}

#[tokio::test]
async fn the_versioned_root_is_discovered_once_and_stays_on_the_catalogs_host() {
    let elsewhere = Server::start(ok);
    let offer = |id, path| json!({"id": id, "links": [{"rel": "self", "href": format!("{}/{path}", elsewhere.url)}]});
    let list = json!({"versions": [offer("v1.0", "v1"), offer("v2.9", "v2.9"), offer("v2.0", "inner/v2.0/")]});
    let values = json!({"versions": {"values": [offer("v2.14", "v2/")]}});
    for (path, status, document, asked, root) in [
        ("/shop", 200, list.clone(), "/shop/", "/shop/v2.0"),
        ("/", 300, values, "/", "/v2"),
        ("/v1/project", 300, list, "/", "/v2.0/project"),
        ("", 404, json!("no document"), "/", "/v2"),
    ] {
        let cloud = discovering(path, status, document).await;
        cloud.ping().await.unwrap();
        cloud.ping().await.unwrap();
        let call = format!("GET {root}/items");
        assert_eq!(
            cloud.service.lines(),
            [format!("GET {asked}"), call.clone(), call]
        );
    }
    assert!(elsewhere.seen().is_empty());
}

#[tokio::test]
async fn an_endpoint_with_the_right_version_is_used_as_it_is() {
    let cloud = Cloud::with(ClientOptions::default(), "/v2.1/project/", ok).await;
    cloud.ping().await.unwrap();
    assert_eq!(cloud.service.lines(), ["GET /v2.1/project/items"]);
}

#[tokio::test]
async fn a_guess_made_during_an_outage_is_not_kept() {
    let cloud = discovering("", 503, json!("down")).await;
    cloud.ping().await.unwrap();
    cloud.ping().await.unwrap();
    assert_eq!(
        cloud.service.lines(),
        ["GET /", "GET /v2/items", "GET /", "GET /v2/items"]
    );
}

#[tokio::test]
async fn a_missing_version_is_named() {
    let cloud = discovering("", 200, json!({"versions": [{"id": "v1.1"}]})).await;
    assert_fails(
        cloud.ping().await,
        "discovering the shop API: it has no version v2 (it has: v1.1)",
    );
}

#[tokio::test]
async fn microversions_use_each_services_headers() {
    let cloud = Cloud::start(ok).await;
    for (name, standard, nova) in [
        ("compute", "compute 2.71", "2.71"),
        ("block-storage", "volume 2.71", ""),
        ("placement", "placement 2.71", ""),
    ] {
        let collection =
            orc_runtime::Collection::new(Service { name, ..SHOP }, "items").microversion("2.71");
        cloud.api(&collection).delete("1").await.unwrap();
        let seen = cloud.service.seen().pop().unwrap();
        assert_eq!(seen.header("openstack-api-version"), standard);
        assert_eq!(seen.header("x-openstack-nova-api-version"), nova);
    }
}

/// A service whose highest microversion is 2.9, and which refuses others with `refusal`.
async fn old_cloud(refusal: Value) -> Cloud {
    Cloud::start(move |seen| match seen.header("openstack-api-version") {
        "shop 2.9" | "shop 2.3" => ok(seen),
        _ => Reply::new(406, &refusal),
    })
    .await
}

fn microversions(cloud: &Cloud) -> Vec<String> {
    let seen = cloud.service.seen();
    seen.iter()
        .map(|it| it.header("openstack-api-version").replace("shop ", ""))
        .collect()
}

#[tokio::test]
async fn an_older_cloud_gets_its_highest_microversion_if_that_will_do() {
    let nova = "Version 2.20 is not supported by the API. Minimum is 2.1 and maximum is 2.9.";
    for refusal in [
        json!({"computeFault": {"code": 406, "message": nova}}),
        json!({"errors": [{"detail": "Unacceptable version header: 2.20", "max_version": "2.9"}]}),
    ] {
        let cloud = old_cloud(refusal).await;
        cloud
            .api(&ITEMS.microversion("2.3"))
            .get::<Value>("1")
            .await
            .unwrap();
        let items = ITEMS
            .microversion("2.20")
            .oldest_microversion("2.2")
            .fields_since(&[("size", "2.9"), ("tags", "2.10")]);
        let api = cloud.api(&items);
        api.create::<Value>(&json!({"size": 1})).await.unwrap();
        api.get::<Value>("1").await.unwrap();
        assert_eq!(microversions(&cloud), ["2.3", "2.20", "2.9", "2.9"]);

        let error = assert_fails(
            api.create::<Value>(&json!({"tags": ["a"]})).await,
            r#"the field "tags" needs microversion 2.10 of the shop API, and the cloud's highest is 2.9"#,
        );
        assert_eq!(error.outcome(), Outcome::NotSent);
        let newer = ITEMS.microversion("2.20");
        assert_fails(
            cloud.api(&newer).get::<Value>("1").await,
            "this kind needs microversion 2.20",
        );
        assert_eq!(microversions(&cloud).len(), 4);
    }
}

#[tokio::test]
async fn a_cloud_that_is_too_old_is_told_the_release_and_another_406_is_passed_on() {
    const NOVA: Service = Service {
        name: "compute",
        ..SHOP
    };
    let groups = orc_runtime::Collection::new(NOVA, "groups").microversion("2.64");
    let cloud = old_cloud(json!({"errors": [{"max_version": "2.60"}]})).await;
    assert_fails(
        cloud.api(&groups).get::<Value>("1").await,
        "needs microversion 2.64 of the compute API (OpenStack Rocky or later)",
    );
    let cloud = old_cloud(json!({"error": {"message": "Only XML 1.0 is served"}})).await;
    assert_fails(
        cloud.api(&groups).get::<Value>("1").await,
        "406 Not Acceptable",
    );
    assert_eq!(cloud.service.seen().len(), 1);
}
