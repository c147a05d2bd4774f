//! When the client logs in, and when it does not.

use std::time::Duration;

use futures::future::join_all;
use orc_runtime::openstack::OpenStack;
use orc_runtime::{ClientOptions, Outcome, Provider};
use serde_json::json;

use crate::fake::*;
use crate::server::Server;

async fn wait_minutes(minutes: u64) {
    wait_seconds(minutes * 60).await;
}

fn tokens_seen(service: &Server) -> Vec<String> {
    service
        .seen()
        .iter()
        .map(|seen| seen.header("x-auth-token").to_owned())
        .collect()
}

#[tokio::test]
async fn concurrent_users_of_one_credential_share_one_login() {
    let keystone = keystone(json!([]));
    let (provider, credentials) = (
        OpenStack::new(ClientOptions::default()),
        credentials(&keystone.url, ""),
    );
    for session in join_all((0..20).map(|_| provider.connect(&credentials))).await {
        assert_eq!(session.unwrap().scope().project.unwrap(), "project-1");
    }
    assert_eq!(keystone.seen().len(), 1);
}

#[tokio::test]
async fn another_password_never_gets_the_cached_token() {
    let keystone = scripted_keystone(|login| match login {
        1 => token(1, "p", &json!([])),
        _ => fault(401, "Who are you?"),
    });
    let provider = OpenStack::new(ClientOptions::default());
    let yaml = |password| {
        format!(
            "clouds: {{main: {{auth: {{auth_url: '{}', user_id: u, password: {password}}}}}}}",
            keystone.url
        )
    };
    provider.connect(&secret(&yaml("right"))).await.unwrap();
    assert_fails(
        provider.connect(&secret(&yaml("wrong"))).await,
        "401 Unauthorized: Who are you?",
    );
    provider.connect(&secret(&yaml("right"))).await.unwrap();
}

#[tokio::test]
async fn the_cache_keeps_the_latest_logins() {
    for (size, logins) in [(0, 5), (1, 4), (2, 2)] {
        let keystone = keystone(json!([]));
        let provider = OpenStack::new(ClientOptions {
            session_cache_size: size,
            ..ClientOptions::default()
        });
        for region in ["a", "a", "b", "a", "b"] {
            let credentials = credentials(&keystone.url, &format!("region_name: {region}"));
            provider.connect(&credentials).await.unwrap();
        }
        assert_eq!(keystone.seen().len(), logins, "with room for {size}");
    }
}

#[tokio::test]
async fn a_failed_login_is_shared_and_says_nothing_about_a_resource() {
    let keystone = scripted_keystone(|login| match login {
        1 => fault(404, &format!("No user has {PASSWORD}")).header("retry-after", "7"),
        _ => token(login, "p", &json!([])),
    });
    let (provider, credentials) = (
        OpenStack::new(ClientOptions::default()),
        credentials(&keystone.url, ""),
    );
    for result in join_all((0..20).map(|_| provider.connect(&credentials))).await {
        let error = assert_fails(result, "/v3: 404 Not Found: No user has [hidden]");
        assert_eq!((error.status(), error.outcome()), (None, Outcome::NotSent));
        assert_eq!(error.retry_after(), Some(Duration::from_secs(7)));
    }
    assert_eq!(keystone.seen().len(), 1);
    wait_minutes(1).await;
    provider.connect(&credentials).await.unwrap();
}

#[tokio::test]
async fn a_server_that_is_not_keystone_is_called_so() {
    let other = Server::start(ok);
    assert_fails(
        connect(&credentials(&other.url, "")).await,
        "must be Keystone's address",
    );
}

#[tokio::test]
async fn a_token_is_renewed_halfway_through_its_life() {
    let cloud = Cloud::start(ok).await;
    for minutes in [29, 2, 29] {
        wait_minutes(minutes).await;
        cloud.ping().await.unwrap();
    }
    assert_eq!(
        tokens_seen(&cloud.service),
        ["token-1", "token-2", "token-2"]
    );
}

#[tokio::test]
async fn a_catalog_that_lacks_the_service_is_soon_read_again() {
    let service = Server::start(ok);
    let mended = catalog(&format!("{}/v2", service.url));
    let mut lacking = mended.clone();
    lacking[0]["type"] = "other".into();
    let keystone = scripted_keystone(move |login| match login {
        1 => token(1, "p", &lacking),
        _ => token(2, "p", &mended),
    });
    let session = connect(&credentials(&keystone.url, "")).await.unwrap();
    for _ in 0..2 {
        assert_fails(ping(&*session).await, "the catalog has no shop service");
    }
    for _ in 0..2 {
        wait_minutes(1).await;
        ping(&*session).await.unwrap();
    }
    assert_eq!(keystone.seen().len(), 2);
}

#[tokio::test]
async fn while_keystone_is_down_the_old_token_is_used_until_it_expires() {
    let service = Server::start(ok);
    let catalog = catalog(&format!("{}/v2", service.url));
    let keystone = scripted_keystone(move |login| match login {
        1 => token(1, "p", &catalog),
        _ => fault(503, "Down"),
    });
    let session = connect(&credentials(&keystone.url, "")).await.unwrap();
    wait_minutes(45).await;
    ping(&*session).await.unwrap();
    ping(&*session).await.unwrap();
    assert_eq!(keystone.seen().len(), 2);
    wait_minutes(16).await;
    assert_eq!(
        assert_fails(ping(&*session).await, "Down").outcome(),
        Outcome::NotSent
    );
}

#[tokio::test]
async fn a_revoked_token_is_replaced_once_for_everyone_and_endpoints_are_kept() {
    let cloud = Cloud::with(ClientOptions::default(), "", |seen| {
        match seen.header("x-auth-token") {
            "token-1" if seen.target != "/" => fault(401, "Revoked"),
            _ => ok(seen),
        }
    })
    .await;
    for result in join_all((0..10).map(|_| cloud.ping())).await {
        result.unwrap();
    }
    assert_eq!(cloud.keystone.seen().len(), 2);
    let mut retried = cloud.service.seen();
    retried.retain(|seen| seen.header("x-auth-token") == "token-2");
    assert_eq!(
        Vec::from_iter(retried.iter().map(|seen| &seen.target)),
        ["/v2/items"; 10]
    );
}

#[tokio::test]
async fn a_second_401_is_final() {
    let cloud =
        Cloud::start(|seen| fault(401, &format!("Bad {}", seen.header("x-auth-token")))).await;
    assert_eq!(
        assert_fails(cloud.ping().await, "Bad [hidden]").outcome(),
        Outcome::Refused
    );
    assert_eq!(tokens_seen(&cloud.service), ["token-1", "token-2"]);
}

#[tokio::test]
async fn a_session_does_not_follow_its_login_into_another_project() {
    let service = Server::start(|_| fault(401, "Revoked"));
    let catalog = catalog(&format!("{}/v2", service.url));
    let keystone =
        scripted_keystone(move |login| token(login, &format!("project-{login}"), &catalog));
    let (provider, credentials) = (
        OpenStack::new(ClientOptions::default()),
        credentials(&keystone.url, ""),
    );
    let session = provider.connect(&credentials).await.unwrap();
    assert_fails(ping(&*session).await, "another project");
    assert_eq!(tokens_seen(&service), ["token-1"]);
    let next = provider.connect(&credentials).await.unwrap();
    assert_eq!(next.scope().project.unwrap(), "project-2");
}
