//! How often a refused password is sent.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use futures::future::join_all;
use orc_runtime::openstack::OpenStack;
use orc_runtime::plain::Plain;
use orc_runtime::{ClientOptions, Credentials, Method, Outcome, Provider, Request};
use serde_json::json;

use crate::fake::*;
use crate::server::{Reply, Server};

const NEXT_TRY: &str = "the next try is not before 2";

fn forgetful() -> ClientOptions {
    ClientOptions {
        session_cache_size: 0,
        ..ClientOptions::default()
    }
}

/// One Secret, whose entries `a`, `b` and `c` have the same user and a project of their own name.
fn entry(keystone: &Server, name: &str) -> Credentials {
    let auth = format!(
        "auth_url: '{}', username: demo, password: {PASSWORD}",
        keystone.url
    );
    let clouds = [
        ("a", "id: default"),
        ("b", "name: Default"),
        ("c", "id: default"),
    ]
    .map(|(name, domain)| {
        format!("{name}: {{auth: {{{auth}, project_name: {name}, user_domain_{domain}}}}}")
    });
    Credentials {
        cloud_name: name.to_owned(),
        ..secret(&format!("clouds: {{{}}}", clouds.join(", ")))
    }
}

#[tokio::test]
async fn a_wrong_password_is_sent_three_times_in_ten_minutes() {
    for options in [ClientOptions::default(), forgetful()] {
        let keystone = scripted_keystone(|_| fault(401, "Who are you?"));
        let provider = OpenStack::new(options);
        let entries = ["a", "b", "c"].map(|name| entry(&keystone, name));
        let mut logins = Vec::new();
        for seconds in [0, 4, 31, 100, 400, 101] {
            wait_seconds(seconds).await;
            let objects = entries.iter().cycle().take(30);
            for result in join_all(objects.map(|it| provider.connect(it))).await {
                let error = assert_fails(result, NEXT_TRY);
                // That would hold back the pass which a changed Secret wakes.
                assert_eq!(error.retry_after(), None);
            }
            logins.push(keystone.seen().len());
        }
        assert_eq!(logins, [1, 2, 3, 3, 3, 4]);

        let mut changed = entry(&keystone, "a");
        changed.data.insert("note".to_owned(), b"unlocked".to_vec());
        assert_fails(provider.connect(&changed).await, "Who are you?");
        assert_eq!(keystone.seen().len(), 5);
    }
}

#[tokio::test]
async fn an_outage_uses_up_no_try() {
    let keystone = scripted_keystone(|login| match login {
        1..=3 => fault(503, "Down"),
        4..=6 => Reply::HangUp,
        _ => token(login, "p", &json!([])),
    });
    let provider = OpenStack::new(ClientOptions::default());
    for _ in 0..6 {
        assert_fails(provider.connect(&entry(&keystone, "a")).await, "logging in");
        wait_seconds(2).await;
    }
    provider.connect(&entry(&keystone, "a")).await.unwrap();
}

#[tokio::test]
async fn a_missing_role_is_waited_for_and_holds_up_no_other_project() {
    for options in [ClientOptions::default(), forgetful()] {
        let granted = Arc::new(AtomicBool::new(false));
        let has_role = granted.clone();
        let keystone = Server::start(move |seen| {
            match seen.body["auth"]["scope"]["project"]["name"] == "a" && !has_role.load(SeqCst) {
                true => fault(401, "Who are you?"),
                false => token(1, "p", &json!([])),
            }
        });
        let provider = OpenStack::new(options);
        for _ in 0..4 {
            assert_fails(provider.connect(&entry(&keystone, "a")).await, NEXT_TRY);
            wait_seconds(4).await;
            assert_fails(
                provider.connect(&entry(&keystone, "a")).await,
                "the user has no role there",
            );
            provider.connect(&entry(&keystone, "b")).await.unwrap();
            // Pushes the login out of the cache, and with it what is known of the role.
            for region in 0..12 {
                let other = credentials(&keystone.url, &format!("region_name: {region}"));
                provider.connect(&other).await.unwrap();
            }
        }
        granted.store(true, SeqCst);
        provider.connect(&entry(&keystone, "a")).await.unwrap();
    }
}

#[tokio::test]
async fn a_user_that_we_give_this_password_is_tried_at_once() {
    let identity = Server::start(|seen| Reply::new(201, &seen.body));
    let mut catalog = catalog(&format!("{}/v3", identity.url));
    catalog[0]["type"] = "identity".into();
    let (admins, keystone) = (keystone(catalog), scripted_keystone(|_| fault(401, "No")));
    let provider = OpenStack::new(ClientOptions::default());
    let admin = provider
        .connect(&credentials(&admins.url, ""))
        .await
        .unwrap();
    for seconds in [4, 31, 2] {
        assert_fails(provider.connect(&entry(&keystone, "a")).await, NEXT_TRY);
        wait_seconds(seconds).await;
    }
    for (name, password, logins) in [
        ("other", PASSWORD, 3),
        ("demo", "other", 3),
        ("demo", PASSWORD, 4),
    ] {
        let user = json!({"user": {"name": name, "password": password}});
        admin
            .send(&IDENTITY, Request::new(Method::POST, "users").body(user))
            .await
            .unwrap();
        assert_fails(provider.connect(&entry(&keystone, "a")).await, NEXT_TRY);
        assert_eq!(keystone.seen().len(), logins);
        wait_seconds(2).await;
    }
}

#[tokio::test]
async fn basic_authentication_has_the_same_limit() {
    let right = Arc::new(AtomicBool::new(true));
    let accepts = right.clone();
    let server = Server::start(move |seen| match accepts.load(SeqCst) {
        true => ok(seen),
        false => fault(401, &format!("Not {PASSWORD}")),
    });
    let provider = Plain::new(PLAIN, forgetful());
    let mut secret = plain_secret(&[
        ("endpoint", &server.url),
        ("username", "me"),
        ("password", PASSWORD),
    ]);
    let call = async |secret: &Credentials| ping(&*provider.connect(secret).await?).await;
    call(&secret).await.unwrap();
    right.store(false, SeqCst);
    let mut refused = Vec::new();
    for seconds in [3, 4, 31, 500] {
        wait_seconds(seconds).await;
        for result in join_all((0..30).map(|_| call(&secret))).await {
            assert_ne!(assert_fails(result, NEXT_TRY).outcome(), Outcome::Unknown);
        }
        refused.push(server.seen().len() - 1);
    }
    assert_eq!(refused, [1, 2, 3, 3]);
    right.store(true, SeqCst);
    secret.data.insert("password".to_owned(), b"next".to_vec());
    call(&secret).await.unwrap();
}

#[tokio::test]
async fn a_key_has_no_limit_and_names_no_user() {
    let server = Server::start(|_| fault(401, "No"));
    for (keys, user, calls) in [
        (&[("token", "abc")][..], None, 5),
        (&[("username", "a-key")], None, 10),
        (&[("username", "me\n"), ("password", "pw")], Some("me"), 11),
    ] {
        let secret = plain_secret(&[&[("endpoint", &*server.url)], keys].concat());
        let session = Plain::new(PLAIN, forgetful())
            .connect(&secret)
            .await
            .unwrap();
        assert_eq!(session.user(), user);
        for _ in 0..5 {
            assert_fails(ping(&*session).await, "401");
        }
        assert_eq!(server.seen().len(), calls);
    }
}
