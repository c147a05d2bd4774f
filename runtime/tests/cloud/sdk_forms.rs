//! The forms of `clouds.yaml` that openstacksdk reads. The expected values are what its 4.27 gives.

use serde_json::{Value, json};

use crate::fake::*;
use crate::server::Server;

const USER: &str = "auth_url: URL, user_id: u, password: x";

fn main_cloud(settings: &str) -> String {
    format!("clouds:\n  main: {{{settings}}}\n")
}

/// The `auth` of the login, and the session's region.
async fn read(yaml: &str) -> (Value, Option<String>) {
    let keystone = keystone(json!([]));
    let yaml = yaml.replace("URL", &format!("'{}'", keystone.url));
    let session = connect(&secret(&yaml)).await.expect(&yaml);
    (
        keystone.seen()[0].body["auth"].clone(),
        session.scope().region,
    )
}

#[tokio::test]
async fn settings_may_stand_beside_auth_and_have_dashes() {
    let (usual, _) = read(&main_cloud(
        "auth: {auth_url: URL, username: u, password: x, user_domain_name: d, project_name: p, project_domain_id: e}",
    ))
    .await;
    let domains = "user_domain_name: d, project_domain_id: e";
    let user = "auth_url: URL, username: u, password: x";
    for settings in [
        format!("auth: {{{user}, {domains}}}, project_name: p"),
        format!("auth: {{{user}, project_name: loses}}, project_name: p, {domains}"),
        format!("auth: {{{user}, {domains}, project_name: p}}, password: loses, tenant_name: loses"),
        format!("{user}, {domains}, tenant-name: p"),
        "auth-type: password, auth: {auth-url: URL, user-name: u, password: x, user-domain-name: d, \
         project-name: p, project-domain-id: e}"
            .to_owned(),
    ] {
        assert_eq!(read(&main_cloud(&settings)).await.0, usual, "{settings}");
    }
}

#[tokio::test]
async fn the_first_region_counts_and_brings_its_values() {
    let two = "{name: Two, values: {auth: {project_id: second}}}";
    for (settings, region, project) in [
        ("regions: [One, Two]".to_owned(), Some("One"), "p"),
        (format!("regions: [{two}, One]"), Some("Two"), "second"),
        (
            "regions: [{name: 1, values: {project_id: q}}]".to_owned(),
            Some("1"),
            "q",
        ),
        ("region-name: One".to_owned(), Some("One"), "p"),
        ("region_name: 'One,Two'".to_owned(), Some("One"), "p"),
        ("region_name: [One, Two]".to_owned(), Some("One"), "p"),
        ("regions: []".to_owned(), None, "p"),
        // As with `--os-region-name Two`.
        (
            format!("region_name: Two, regions: [One, {two}]"),
            Some("Two"),
            "second",
        ),
    ] {
        let (auth, found) = read(&main_cloud(&format!(
            "auth: {{{USER}, project_id: p}}, {settings}"
        )))
        .await;
        assert_eq!(found.as_deref(), region, "{settings}");
        assert_eq!(auth["scope"]["project"]["id"], project, "{settings}");
    }
}

#[tokio::test]
async fn the_rest_of_the_file_is_no_obstacle() {
    let good = main_cloud(&format!("auth: {{{USER}}}"));
    let (usual, _) = read(&good).await;
    for rest in [
        "---\n",
        "...\n---\n# nothing\n",
        "  odd: text\n  7: [1]\n  ? [a]\n  : b\n",
        "  odd: {auth: [], verify: {a: b}, region_name: [a, b], password: !vault x, n: .inf}\n",
        "client: {force_ipv4: true}\nmetrics:\n",
    ] {
        assert_eq!(read(&format!("{good}{rest}")).await.0, usual, "{rest}");
    }
}

#[tokio::test]
async fn secure_yaml_and_a_region_fill_in_what_is_left_open() {
    let keystone = keystone(json!([]));
    let auth = format!(
        "auth_url: '{}/{{region_name}}/v3', user_id: u",
        keystone.url
    );
    let mut credentials = secret(&main_cloud(&format!("auth: {{{auth}}}, regions: [One]")));
    let secure = main_cloud("auth: {password: 007}");
    credentials
        .data
        .insert("secure.yaml".to_owned(), secure.into());
    connect(&credentials).await.unwrap();
    assert_eq!(keystone.lines(), ["POST /One/v3/auth/tokens"]);
    let user = &keystone.seen()[0].body["auth"]["identity"]["password"]["user"];
    assert_eq!(*user, json!({"id": "u", "password": "007"}));
}

#[tokio::test]
async fn one_service_may_have_settings_of_its_own() {
    let service = Server::start(ok);
    let endpoint = |interface| json!({"interface": interface, "region_id": "One", "url": format!("{}/{interface}/v2", service.url)});
    let keystone = keystone(
        json!([{"type": "shop", "endpoints": [endpoint("public"), endpoint("internal")]}]),
    );
    let call =
        async |settings: &str| ping(&*connect(&credentials(&keystone.url, settings)).await?).await;
    let elsewhere = format!(
        "store_endpoint_override: '{}/v2/%(project_id)s'",
        service.url
    );
    for (settings, path) in [
        ("shop_interface: internal", "/internal/v2/items"),
        (
            "interface: internal, shop-endpoint-type: publicURL",
            "/public/v2/items",
        ),
        (
            "shop_region_name: One, dns_region_name: Two, dns_interface: [a]",
            "/public/v2/items",
        ),
        (&elsewhere, "/v2/project-1/items"),
    ] {
        call(settings).await.unwrap();
        assert_eq!(service.seen().pop().unwrap().target, path);
    }
    assert_fails(
        call("shop_region_name: Two").await,
        "shop_region_name is not supported",
    );
    assert_fails(
        call("shop_endpoint_override: shop").await,
        "shop_endpoint_override: expected an http",
    );
}

#[tokio::test]
async fn what_cannot_be_read_is_named() {
    let keystone = keystone(json!([]));
    let with = |settings| main_cloud(&format!("auth: {{{USER}}}, {settings}"));
    let password = |value| with("").replace("password: x", &format!("password: {value}"));
    for (yaml, cause) in [
        (
            main_cloud("profile: vendor, auth: {user_id: u, password: x}"),
            "the profile \"vendor\" is not read",
        ),
        (
            main_cloud("auth: {auth_url: URL, token: t}"),
            "a token is not supported",
        ),
        (
            password(format!("!{PASSWORD} ")),
            "password must be a single value: quote it",
        ),
        (
            password(format!("{{{PASSWORD}}}")),
            "password must be a single value: quote it",
        ),
        (
            with("insecure: maybe"),
            "insecure \"maybe\" is not supported",
        ),
        (
            with("system_scope: false"),
            "system_scope \"false\" is not supported",
        ),
        (
            with("interface: [internal, public]"),
            "interface must be a single value",
        ),
        (with("regions: One"), "regions must be a list"),
        (
            with("regions: [{values: {}}]"),
            "an item of regions has no name",
        ),
        (
            with("").replace("URL", "'http://{zone}'"),
            "has a placeholder",
        ),
        (
            with("").replace("clouds:\n", ""),
            "expected YAML with settings under clouds.<name>",
        ),
        (
            format!("{0}---\n{0}", with("")),
            "has several YAML documents",
        ),
        (with("").replace("", "\0"), "is not UTF-8 text"),
        (
            format!("{}x{}", "[".repeat(100), "]".repeat(100)),
            "too deep",
        ),
    ] {
        let yaml = yaml.replace("URL", &format!("'{}'", keystone.url));
        assert_fails(connect(&secret(&yaml)).await, cause);
    }
    assert!(keystone.seen().is_empty());
}
