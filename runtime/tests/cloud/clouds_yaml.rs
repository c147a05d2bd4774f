//! `clouds.yaml` as people write it.

use orc_runtime::Outcome;
use serde_json::{Value, json};

use crate::fake::{PASSWORD, assert_fails, connect, credentials, keystone, secret};

/// The `auth` of the login that `yaml` leads to. `URL` in it stands for Keystone's address.
async fn login(yaml: &str) -> Value {
    let keystone = keystone(json!([]));
    connect(&secret(&yaml.replace("URL", &keystone.url)))
        .await
        .expect(yaml);
    keystone.seen()[0].body["auth"].clone()
}

fn with_auth(lines: &str) -> String {
    let lines = lines.replace("; ", "\n      ");
    format!("clouds:\n  main:\n    auth:\n      auth_url: URL\n      {lines}\n")
}

#[tokio::test]
async fn auth_url_may_have_any_version_or_none() {
    for (path, base) in [
        ("", ""),
        ("/", ""),
        ("/v3/", ""),
        ("/v2.0", ""),
        ("/id", "/id"),
        ("/id/v3/auth/tokens", "/id"),
    ] {
        let keystone = keystone(json!([]));
        let session = connect(&credentials(&format!("{}{path}", keystone.url), ""))
            .await
            .unwrap();
        assert_eq!(keystone.lines(), [format!("POST {base}/v3/auth/tokens")]);
        assert_eq!(session.key(), format!("{}{base}/v3", keystone.url));
    }
}

#[tokio::test]
async fn users_projects_and_domains_go_by_name_or_id() {
    let named = |name, domain| json!({"name": name, "domain": domain});
    let (default, d) = (json!({"id": "default"}), json!({"name": "d"}));
    for (lines, mut user, scope) in [
        (
            "user_id: u; project_id: p; project_name: ignored",
            json!({"id": "u"}),
            json!({"project": {"id": "p"}}),
        ),
        (
            "username: u; tenant_name: p",
            named("u", &default),
            json!({"project": named("p", &default)}),
        ),
        (
            "username: u; project_name: p; domain_name: d",
            named("u", &d),
            json!({"project": named("p", &d)}),
        ),
        (
            "username: u; project_name: p; user_domain_name: d",
            named("u", &d),
            json!({"project": named("p", &d)}),
        ),
        (
            "username: u; user_domain_name: d; project_name: p; project_domain_id: default",
            named("u", &d),
            json!({"project": named("p", &default)}),
        ),
        (
            "username: u; domain_name: d; project_id: ''",
            named("u", &d),
            json!({"domain": d}),
        ),
        (
            "user_id: u; system_scope: all",
            json!({"id": "u"}),
            json!({"system": {"all": true}}),
        ),
        (
            "user_id: u; trust_id: t",
            json!({"id": "u"}),
            json!({"OS-TRUST:trust": {"id": "t"}}),
        ),
        ("user_id: u", json!({"id": "u"}), Value::Null),
    ] {
        let auth = login(&with_auth(&format!("password: x; {lines}"))).await;
        user["password"] = json!("x");
        assert_eq!(
            auth["identity"],
            json!({"methods": ["password"], "password": {"user": user}})
        );
        assert_eq!(auth["scope"], scope, "{lines}");
    }
}

#[tokio::test]
async fn an_application_credential_is_sent_without_a_scope() {
    for auth_type in ["", "    auth_type: v3applicationcredential\n"] {
        for (lines, credential) in [
            (
                "application_credential_id: c; project_name: p",
                json!({"id": "c", "secret": "s"}),
            ),
            (
                "application_credential_name: c; user_id: u",
                json!({"name": "c", "user": {"id": "u"}, "secret": "s"}),
            ),
        ] {
            let yaml = with_auth(&format!("{lines}; application_credential_secret: s")) + auth_type;
            let identity = json!({"methods": ["application_credential"], "application_credential": credential});
            assert_eq!(login(&yaml).await, json!({"identity": identity}));
        }
    }
}

#[tokio::test]
async fn a_password_stays_as_it_was_typed() {
    for password in [
        "007",
        "1e3",
        "1.10",
        "0x1F",
        "1_000",
        "yes",
        "True",
        ".inf",
        "${HOME}",
        "pä:ss",
        "123456789012345678901234567890",
    ] {
        let auth = login(&with_auth(&format!("user_id: u; password: {password}"))).await;
        assert_eq!(auth["identity"]["password"]["user"]["password"], password);
    }
}

#[tokio::test]
async fn anchors_line_endings_and_unknown_keys_are_no_obstacle() {
    let yaml = "\
---
shared: &shared
  auth_url: URL
  user_id: overridden
  password: &password 0123
cache: {expiration_time: 3600}
clouds:
  empty:
  base: &base
    auth_type: v3password
    cacert: does-not-exist.pem
    identity_api_version: 3
    regions: [{name: One, values: {networks: []}}]
  main:
    <<: *base
    auth:
      <<: *shared
      user_id: repeated
      user_id: u
      project_id: *password
";
    for yaml in [
        yaml.to_owned(),
        format!("\u{feff}{}", yaml.replace('\n', "\r\n")),
    ] {
        let auth = login(&yaml).await;
        assert_eq!(
            auth["identity"]["password"]["user"],
            json!({"id": "u", "password": "0123"})
        );
        assert_eq!(auth["scope"], json!({"project": {"id": "0123"}}));
    }
}

#[tokio::test]
async fn mistakes_are_named_and_quote_no_secret() {
    let keystone = keystone(json!([]));
    let good = with_auth(&format!("user_id: u; password: {PASSWORD}"));
    let with_userinfo = keystone.url.replace("//", &format!("//u:{PASSWORD}@"));
    for (yaml, text) in [
        (String::new(), r#"no cloud "main" (it has: none)"#),
        (
            good.replace("main", "other"),
            r#"no cloud "main" (it has: other)"#,
        ),
        (
            good.clone() + "    auth_type: v3websso",
            r#"auth_type "v3websso" is not supported"#,
        ),
        (
            good.clone() + "    interface: private",
            "use public, internal or admin",
        ),
        (good.clone() + "    verify: ca.pem", "use true or false"),
        (
            good.clone() + "    auth_type: v3applicationcredential",
            "application_credential_id",
        ),
        (good.replace("auth_url", "url"), "auth.auth_url is missing"),
        (
            good.replace("URL", "keystone"),
            "auth.auth_url: expected an http",
        ),
        (
            good.replace("URL", &with_userinfo),
            "no user name or password",
        ),
        (
            good.replace("user_id", "user"),
            "auth.username or auth.user_id is missing",
        ),
        (with_auth("user_id: u"), "auth.password is missing"),
        (
            good.replace("password: ", "password: *"),
            "invalid at line 6",
        ),
        (
            good.replace("password: ", "password: \""),
            "clouds.yaml is invalid",
        ),
        (
            good.replace("password: ", "password: a: "),
            "invalid at line 6",
        ),
        (
            format!("clouds: {{main: {{auth: {PASSWORD}}}}}"),
            "invalid at line 1",
        ),
    ] {
        let credentials = secret(&yaml.replace("URL", &keystone.url));
        assert_eq!(
            assert_fails(connect(&credentials).await, text).outcome(),
            Outcome::NotSent
        );
        assert_eq!(
            format!("{credentials:?}"),
            r#"Credentials { keys: ["clouds.yaml"], cloud_name: "main" }"#
        );
    }
    let mut misnamed = secret("");
    misnamed.data = [("clouds.yml".to_owned(), Vec::new())].into();
    assert_fails(
        connect(&misnamed).await,
        "no key clouds.yaml (it has: clouds.yml)",
    );
    assert!(keystone.seen().is_empty());
}

#[tokio::test]
async fn aliases_cannot_expand_without_bound() {
    let mut yaml = "a0: &a0 [x, x]\n".to_owned();
    for level in 1..60 {
        yaml += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    assert_fails(connect(&secret(&yaml)).await, "clouds.yaml is invalid");
}
