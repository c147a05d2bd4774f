//! When a login that brings a token is repeated, and when it is not.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures::future::join_all;
use orc_runtime::plain::Plain;
use orc_runtime::{ClientOptions, CloudError, Outcome, Provider, Session};
use serde_json::json;

use crate::fake::*;
use crate::server::{Reply, Server};

/// An API and the issuer of its tokens, which last a minute.
struct Site {
    issuer: Server,
    api: Server,
    provider: Plain,
}

impl Site {
    /// `login` gives the status of each login by its number, and `request` that of each request by
    /// the number of its token.
    fn start(login: fn(usize) -> u16, request: fn(usize) -> u16) -> Self {
        let logins = AtomicUsize::new(1);
        let issuer = Server::start(move |_| {
            let number = logins.fetch_add(1, Ordering::SeqCst);
            match login(number) {
                200 => Reply::new(
                    200,
                    json!({"access_token": format!("token-{number}"), "expires_in": 60}),
                ),
                status => Reply::new(
                    status,
                    json!({"error": format!("no item-12345 for {PASSWORD}")}),
                ),
            }
        });
        let api = Server::start(move |seen| {
            let token = seen.header("authorization");
            let number = token.rsplit('-').next().unwrap().parse().unwrap();
            Reply::new(
                request(number),
                json!({"message": format!("you sent {token}")}),
            )
        });
        let options = ClientOptions {
            session_cache_size: 1,
            ..ClientOptions::default()
        };
        let provider = Plain::new(PLAIN, options);
        Self {
            issuer,
            api,
            provider,
        }
    }

    async fn connect_as(&self, client: &str) -> Result<Arc<dyn Session>, CloudError> {
        let secret = plain_secret(&[
            ("endpoint", &self.api.url),
            ("tokenUrl", &self.issuer.url),
            ("clientId", client),
            ("clientSecret", PASSWORD),
        ]);
        self.provider.connect(&secret).await
    }

    async fn session(&self) -> Arc<dyn Session> {
        self.connect_as("app").await.unwrap()
    }

    async fn ping(&self) -> Result<(), CloudError> {
        ping(&*self.connect_as("app").await?).await.map(drop)
    }

    fn logins(&self) -> usize {
        self.issuer.seen().len()
    }

    /// The number of each request's token.
    fn tokens(&self) -> String {
        let seen = self.api.seen();
        (seen
            .iter()
            .map(|it| it.header("authorization").replace("Bearer token-", "")))
        .collect()
    }
}

#[tokio::test]
async fn all_users_of_a_secret_share_a_token_and_renew_it_halfway() {
    let site = Site::start(|_| 200, |_| 200);
    for wait in [0, 20, 11, 600] {
        wait_seconds(wait).await;
        let results = join_all((0..3).map(|_| site.ping())).await;
        assert!(results.iter().all(Result::is_ok));
    }
    assert_eq!((site.logins(), &*site.tokens()), (3, "111111222333"));
    assert_eq!(site.session().await.user(), Some("app"));
}

#[tokio::test]
async fn a_token_serves_to_its_end_while_renewals_fail() {
    let site = Site::start(|login| if login == 1 { 200 } else { 503 }, |_| 200);
    for (wait, logins) in [(0, 1), (31, 2), (2, 2), (8, 3)] {
        wait_seconds(wait).await;
        site.ping().await.unwrap();
        assert_eq!(site.logins(), logins);
    }
    wait_seconds(20).await;
    assert_fails(site.ping().await, "503");
    assert_eq!(site.tokens(), "1111");
}

#[tokio::test]
async fn a_void_token_brings_one_login_and_each_request_goes_once_more() {
    let voids: [fn(usize) -> u16; 2] = [
        |token| if token == 1 { 401 } else { 200 },
        |token| if token == 1 { 403 } else { 200 },
    ];
    for void in voids {
        let site = Site::start(|_| 200, void);
        let session = site.session().await;
        let results = join_all((0..10).map(|_| ping(&*session))).await;
        assert!(results.iter().all(Result::is_ok));
        assert_eq!((site.logins(), site.tokens().matches('2').count()), (2, 10));
    }
}

#[tokio::test]
async fn a_refusal_that_a_new_token_does_not_cure_brings_no_stream_of_logins() {
    let refusals: [fn(usize) -> u16; 2] = [|_| 401, |_| 403];
    for refusal in refusals {
        let site = Site::start(|_| 200, refusal);
        for _ in 0..4 {
            let error = assert_fails(site.ping().await, "you sent Bearer [hidden]");
            assert_eq!(error.status(), Some(refusal(0)));
        }
        assert_eq!((site.logins(), &*site.tokens()), (2, "12222"));
    }
}

#[tokio::test]
async fn a_request_that_may_have_had_an_effect_is_not_sent_again() {
    let site = Site::start(|_| 200, |_| 502);
    assert_eq!(site.ping().await.unwrap_err().outcome(), Outcome::Unknown);
    assert_eq!((site.logins(), &*site.tokens()), (1, "1"));
}

#[tokio::test]
async fn a_failed_login_says_nothing_about_a_resource() {
    let site = Site::start(|login| if login == 1 { 200 } else { 404 }, |_| 401);
    let error = assert_fails(
        ping(&*site.session().await).await,
        "no item-12345 for [hidden]",
    );
    assert_eq!((error.status(), error.outcome()), (None, Outcome::NotSent));
    assert!(!error.about("item-12345").is_gone());
}

#[tokio::test]
async fn refused_credentials_go_three_times_in_ten_minutes_unless_the_secret_changes() {
    let refusals: [fn(usize) -> u16; 3] = [|_| 400, |_| 401, |_| 204];
    for refusal in refusals {
        let site = Site::start(refusal, |_| 200);
        for _ in 0..59 {
            for result in join_all((0..3).map(|_| site.ping())).await {
                assert_fails(result, "unless the Secret changes");
            }
            wait_seconds(10).await;
        }
        assert_eq!(site.logins(), 3);
        // These push the first Secret's session out of the cache.
        for client in ["second", "third", "app"] {
            assert_fails(site.connect_as(client).await, "were refused");
        }
        assert_eq!((site.logins(), &*site.tokens()), (5, ""));
    }
}

#[tokio::test]
async fn an_outage_of_the_issuer_is_no_refusal() {
    let site = Site::start(|login| [503, 429, 404, 500, 200][login - 1], |_| 200);
    for _ in 0..4 {
        assert_fails(site.ping().await, "logging in at");
        wait_seconds(2).await;
    }
    site.ping().await.unwrap();
}
