//! Which login a Secret chooses, and what that sends.

use orc_runtime::plain::{LoginCall, Plain, Profile};
use orc_runtime::{ClientOptions, CloudError, Provider};
use serde_json::json;

use crate::fake::*;
use crate::server::{Reply, Seen, Server};

const API: Profile = Profile {
    base_path: "/v1",
    headers: &[("X-Version", "3")],
    ..PLAIN
};
const CALLS: &[LoginCall] = &[
    LoginCall::new("user", "/login/{username}", "auth.token")
        .json(r#"{"proof": {"words": ["{password}", "{ no key }"]}, "days": 1}"#)
        .header("X-Session", ""),
    LoginCall::new("role", "../sessions?for=api", "")
        .method("PUT")
        .form(&[("role", "r-{roleId}")])
        .header("Authorization", "Session "),
];
const CLIENT: [(&str, &str); 2] = [("clientId", "my:app"), ("clientSecret", PASSWORD)];

fn provider() -> Plain {
    Plain::new(API, ClientOptions::default()).login_calls(CALLS)
}

fn server() -> Server {
    Server::start(|seen| match seen.method.as_str() {
        "PUT" => Reply::new(200, "token-1\n"),
        _ => Reply::new(
            200,
            json!({"access_token": "token-1", "auth": {"token": "token-1"}}),
        ),
    })
}

/// Logs in and makes one request.
async fn call(plain: Plain, endpoint: &str, keys: &[(&str, &str)]) -> Result<(), CloudError> {
    let secret = plain_secret(&[&[("endpoint", endpoint)], keys].concat());
    ping(&*plain.connect(&secret).await?).await.map(drop)
}

async fn seen(plain: Plain, keys: &[(&str, &str)]) -> Vec<Seen> {
    let server = server();
    call(plain, &server.url, keys).await.unwrap();
    server.seen()
}

#[tokio::test]
async fn each_grant_sends_its_form() {
    let user = [("username", "me"), ("password", "a&b c\n")];
    for (keys, form, authorization) in [
        (
            [
                &CLIENT[..],
                &[("scope", "read write"), ("audience", "https://a/")],
            ]
            .concat(),
            "grant_type=client_credentials&scope=read+write&audience=https%3A%2F%2Fa%2F",
            // my%3Aapp:hunter2-secret
            "Basic bXklM0FhcHA6aHVudGVyMi1zZWNyZXQ=",
        ),
        (
            [&CLIENT[..], &[("clientAuth", "body")]].concat(),
            "grant_type=client_credentials&client_id=my%3Aapp&client_secret=hunter2-secret",
            "",
        ),
        (
            [&user[..], &[("clientId", "cli")]].concat(),
            "grant_type=password&username=me&password=a%26b+c&client_id=cli",
            "",
        ),
        (
            [&user[..], &[("login", "oauth2")]].concat(),
            "grant_type=password&username=me&password=a%26b+c",
            "",
        ),
    ] {
        let seen = seen(provider().token_url("/token"), &keys).await;
        let [login, request] = &seen[..] else {
            panic!("{seen:?}")
        };
        assert_eq!((&*login.line(), &*login.text), ("POST /token", form));
        assert_eq!(
            login.header("content-type"),
            "application/x-www-form-urlencoded"
        );
        assert_eq!(login.header("authorization"), authorization);
        assert_eq!(request.header("authorization"), "Bearer token-1");
    }
}

#[tokio::test]
async fn a_token_url_starts_at_the_server_or_the_base_path() {
    let server = server();
    let whole = format!("{}/whole", server.url);
    for (usual, own, path) in [
        ("/token", "", "/proxy/token"),
        ("token", "", "/proxy/v1/token"),
        ("../token", "", "/proxy/token"),
        (&*whole.leak(), "", "/whole"),
        ("/token", "/mine/?p=1\n", "/proxy/mine/?p=1"),
    ] {
        let keys = [CLIENT[0], CLIENT[1], ("tokenUrl", own)];
        let endpoint = format!("{}/proxy/v1", server.url);
        call(provider().token_url(usual), &endpoint, &keys)
            .await
            .unwrap();
        assert_eq!(server.seen().iter().nth_back(1).unwrap().target, path);
    }
}

#[tokio::test]
async fn credentials_go_to_another_server_only_if_the_secret_names_it() {
    let (api, issuer) = (server(), server());
    let url: &str = format!("{}/token", issuer.url).leak();
    for usual in [url, url.trim_start_matches("http:")] {
        let result = call(provider().token_url(usual), &api.url, &CLIENT).await;
        assert_fails(
            result,
            &format!("has {url}, which is not on the endpoint's server"),
        );
    }
    let redirecting = Server::start(|_| Reply::new(307, "").header("location", url));
    let result = call(provider().token_url("/token"), &redirecting.url, &CLIENT).await;
    assert_fails(result, "was not followed");
    assert!(api.seen().is_empty() && issuer.seen().is_empty());

    let keys = [CLIENT[0], CLIENT[1], ("tokenUrl", url)];
    call(provider(), &api.url, &keys).await.unwrap();
    assert_eq!(
        [issuer.lines(), api.lines()],
        [["POST /token"], ["GET /v1/items"]]
    );
}

#[tokio::test]
async fn a_login_call_is_filled_with_the_secrets_values_as_text() {
    let keys = [
        ("login", "user"),
        ("username", "a/b"),
        ("password", "\"{username}"),
    ];
    let json = seen(provider(), &keys).await;
    assert_eq!(json[0].line(), "POST /v1/login/a%2Fb");
    assert_eq!(json[0].header("x-version"), "3");
    assert_eq!(
        json[0].body,
        json!({"proof": {"words": ["\"{username}", "{ no key }"]}, "days": 1})
    );
    assert_eq!(
        (json[1].header("x-session"), json[1].header("authorization")),
        ("token-1", "")
    );

    let form = seen(provider(), &[("login", "role"), ("roleId", "a&b")]).await;
    assert_eq!(
        (&*form[0].line(), &*form[0].text),
        ("PUT /sessions?for=api", "role=r-a%26b")
    );
    assert_eq!(form[1].header("authorization"), "Session token-1");

    let moved = seen(
        provider(),
        &[("login", "role"), ("roleId", "a"), ("tokenUrl", "other")],
    )
    .await;
    assert_eq!(moved[0].line(), "PUT /v1/other");
}

#[tokio::test]
async fn some_secrets_need_no_login() {
    for (keys, authorization) in [
        (&[("login", "none")][..], ""),
        (&[("token", "t"), CLIENT[0], CLIENT[1]], "Bearer t"),
        (&[("username", "me"), ("password", "pw")], "Basic bWU6cHc="),
    ] {
        let seen = seen(provider().token_url("/token"), keys).await;
        assert_eq!(
            (seen.len(), seen[0].header("authorization")),
            (1, authorization)
        );
    }
}

#[tokio::test]
async fn a_wrong_combination_of_keys_is_named() {
    let server = server();
    let [id, secret] = CLIENT;
    let (user, password) = (("username", "me"), ("password", PASSWORD));
    for (keys, reason) in [
        (
            &[][..],
            "or \"login\" with one of \"user\", \"role\", \"oauth2\" and \"none\"",
        ),
        (&[("login", PASSWORD)], "key \"login\" is none of \"user\""),
        (
            &[("login", "none"), user],
            "does not go with the key \"username\"",
        ),
        (
            &[("login", "oauth2"), ("token", PASSWORD)],
            "does not go with the key \"token\"",
        ),
        (
            &[("login", "user"), user],
            "login \"user\": the Secret has no key \"password\"",
        ),
        (&[id], "needs the keys \"clientId\" and \"clientSecret\""),
        (
            &[id, user],
            "both of the keys \"username\" and \"password\"",
        ),
        (
            &[secret, user, password],
            "\"clientId\" beside \"clientSecret\"",
        ),
        (&[id, secret], "needs the key \"tokenUrl\""),
        (
            &[id, secret, ("clientAuth", PASSWORD)],
            "\"basic\" or \"body\"",
        ),
        (
            &[
                id,
                secret,
                ("tokenUrl", "http://me:hunter2-secret@127.0.0.1"),
            ],
            "key \"tokenUrl\": expected a URL with no user",
        ),
        (
            &[("apiKey", PASSWORD)],
            "no key \"apiKeyHeader\" or \"apiKeyQuery\"",
        ),
        (
            &[
                ("apiKey", PASSWORD),
                ("apiKeyHeader", "a"),
                ("apiKeyQuery", "b"),
            ],
            "only one of",
        ),
        (
            &[("tls.key", PASSWORD)],
            "both of the keys \"tls.crt\" and \"tls.key\"",
        ),
    ] {
        assert_fails(call(provider(), &server.url, keys).await, reason);
    }
    assert!(server.seen().is_empty());
}

#[tokio::test]
async fn a_failed_login_shows_no_secret() {
    let echo = Server::start(|seen| {
        Reply::new(
            400,
            format!("{} {}", seen.text, seen.header("authorization")),
        )
    });
    let keys = [
        CLIENT[0],
        CLIENT[1],
        ("username", "me"),
        ("password", "a&b c"),
        ("tokenUrl", "/t"),
    ];
    let words = "username=me&password=[hidden] Basic [hidden]";
    assert_fails(call(provider(), &echo.url, &keys).await, words);

    let keys = [
        ("login", "user"),
        ("username", "me"),
        ("password", PASSWORD),
    ];
    let error = assert_fails(call(provider(), &echo.url, &keys).await, "[\"[hidden]\",");
    assert!(
        error.to_string().contains("/v1/login/{username}: 400"),
        "{error}"
    );

    let elsewhere = Server::start(|_| Reply::new(200, json!({"jwt": "token-1"})));
    let result = call(provider(), &elsewhere.url, &keys).await;
    assert_fails(result, "the reply has no token in the field \"auth.token\"");
}
