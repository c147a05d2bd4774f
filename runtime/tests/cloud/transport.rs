//! TLS, proxies, redirects, limits, and what each failure says about the outcome.

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use orc_runtime::openstack::OpenStack;
use orc_runtime::{ClientOptions, Method, Outcome, Provider, Request};
use parking_lot::Mutex;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::ServerConfig;
use serde_json::json;

use crate::fake::*;
use crate::server::{Reply, Server};

#[tokio::test]
async fn a_status_tells_whether_the_work_may_have_been_done() {
    use Outcome::{Refused, Unknown};
    let cloud = Cloud::start(|seen| fault(seen.target[4..].parse().unwrap(), "Why")).await;
    for (status, outcome) in [
        (400, Refused),
        (408, Unknown),
        (409, Refused),
        (429, Refused),
        (500, Unknown),
        (501, Refused),
        (503, Unknown),
    ] {
        let result = cloud
            .session
            .send(&SHOP, Request::new(Method::POST, status.to_string()))
            .await;
        let error = assert_fails(result, &format!("POST {status}: {status} "));
        assert_eq!(
            (error.status(), error.outcome(), error.message()),
            (Some(status), outcome, "Why")
        );
    }
    assert_eq!(cloud.service.seen().len(), 7, "nothing is sent twice");
}

#[tokio::test]
async fn a_lost_or_late_reply_leaves_the_outcome_unknown() {
    let cloud = Cloud::start(|_| Reply::HangUp).await;
    assert_eq!(
        assert_fails(cloud.ping().await, "lost the connection").outcome(),
        Outcome::Unknown
    );
    assert_eq!(cloud.service.seen().len(), 1);

    let options = ClientOptions {
        request_timeout: Duration::from_secs(2),
        ..ClientOptions::default()
    };
    let cloud = Cloud::with(options, "/v2", |_| Reply::Silence).await;
    assert_eq!(
        assert_fails(cloud.ping().await, " in 2s").outcome(),
        Outcome::Unknown
    );
}

#[tokio::test]
async fn a_refused_connection_sent_nothing() {
    let not_listening = tokio::net::TcpSocket::new_v4().unwrap();
    not_listening.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", not_listening.local_addr().unwrap());
    let keystone = keystone(catalog(&format!("{url}/v2")));
    let session = connect(&credentials(&keystone.url, "")).await.unwrap();
    let error = assert_fails(ping(&*session).await, &format!("cannot connect to {url}"));
    assert_eq!(error.outcome(), Outcome::NotSent);
}

#[tokio::test]
async fn retry_after_is_read_in_both_forms() {
    for (header, wait) in [
        ("120", Some(120)),
        ("Sun, 06 Nov 1994 08:49:37 GMT", Some(0)),
        ("soon", None),
    ] {
        let cloud =
            Cloud::start(move |_| fault(429, "Slow down").header("retry-after", header)).await;
        assert_eq!(
            cloud.ping().await.unwrap_err().retry_after(),
            wait.map(Duration::from_secs)
        );
    }
}

#[tokio::test]
async fn replies_and_messages_are_capped() {
    let options = ClientOptions {
        max_reply_size: 10_000,
        ..ClientOptions::default()
    };
    let cloud = Cloud::with(options, "/v2", |_| Reply::new(200, "x".repeat(10_001))).await;
    assert_fails(cloud.ping().await, "larger than the limit of 10000 bytes");

    let cloud = Cloud::start(|_| {
        Reply::new(
            502,
            format!("<html><body><h1>Bad\n</h1>{}", "é".repeat(9000)),
        )
    })
    .await;
    let shown = assert_fails(cloud.ping().await, "502 Bad Gateway: Bad éé").to_string();
    assert!(shown.ends_with("é...") && shown.chars().count() < 1100);
}

#[tokio::test]
async fn a_redirect_takes_no_credential_to_another_server() {
    let elsewhere = Server::start(ok);
    let target = elsewhere.url.clone();
    let redirect = move |_: &_| Reply::new(307, "").header("location", &target);
    let cloud = Cloud::start(redirect).await;
    assert_fails(cloud.ping().await, "was not followed");
    assert_fails(
        connect(&credentials(&cloud.service.url, "")).await,
        "was not followed",
    );
    assert!(elsewhere.seen().is_empty());
}

#[tokio::test]
async fn a_redirect_on_the_same_server_is_followed_if_it_keeps_the_method() {
    let cloud = Cloud::start(|seen| match seen.target.as_str() {
        "/v2/items/" => ok(seen),
        "/v2/loop" => Reply::new(302, "").header("location", "loop"),
        _ => Reply::new(301, "").header("location", "/v2/items/"),
    })
    .await;
    cloud.ping().await.unwrap();
    assert_fails(cloud.api(&ITEMS).delete("1").await, "was not followed");
    assert_eq!(
        cloud.service.lines(),
        ["GET /v2/items", "GET /v2/items/", "DELETE /v2/items/1"]
    );
    assert_fails(
        cloud
            .session
            .send(&SHOP, Request::new(Method::GET, "loop"))
            .await,
        "was not followed",
    );
}

#[tokio::test]
async fn a_write_follows_a_redirect_to_the_same_item() {
    let cloud = Cloud::start(|seen| match seen.target.as_str() {
        "/v2/items/web/1" => ok(seen),
        _ => Reply::new(302, "").header("location", "/v2/items/web/1"),
    })
    .await;
    cloud.api(&ITEMS).delete("1").await.unwrap();
    assert_eq!(
        cloud.service.lines(),
        ["DELETE /v2/items/1", "DELETE /v2/items/web/1"]
    );
}

#[tokio::test]
async fn the_observer_sees_every_exchange() {
    let calls = Arc::new(Mutex::new(Vec::new()));
    let log = calls.clone();
    let options = ClientOptions {
        user_agent: "shop-controller/1".to_owned(),
        observer: Some(Arc::new(move |call| {
            log.lock()
                .push((call.service, call.method.clone(), call.status))
        })),
        ..ClientOptions::default()
    };
    let cloud = Cloud::with(options, "/v2", |_| Reply::HangUp).await;
    cloud.ping().await.unwrap_err();
    assert_eq!(
        *calls.lock(),
        [
            ("login", Method::POST, Some(201)),
            ("shop", Method::GET, None)
        ]
    );
    assert_eq!(
        cloud.service.seen()[0].header("user-agent"),
        "shop-controller/1"
    );
}

#[tokio::test]
async fn the_users_of_one_cloud_share_its_rate_limit() {
    let keystone = keystone(json!([]));
    let provider = OpenStack::new(ClientOptions {
        rate_limit: Some(4.0),
        ..ClientOptions::default()
    });
    let start = Instant::now();
    for user in 0..6 {
        provider
            .connect(&credentials(&keystone.url, &format!("region_name: {user}")))
            .await
            .unwrap();
    }
    assert!(start.elapsed() >= Duration::from_millis(500));
}

/// A new CA as PEM, and a server's settings with a certificate from it.
fn certificates() -> (Vec<u8>, Arc<ServerConfig>) {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let ca = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    let chain = vec![params.signed_by(&key, &ca).unwrap().der().clone()];
    #[allow(deprecated, reason = "the client uses ring too")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let config = ServerConfig::builder_with_provider(ring)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, key.into());
    (ca.pem().into_bytes(), Arc::new(config.unwrap()))
}

#[tokio::test]
async fn a_private_ca_comes_from_the_secret_or_the_default() {
    let ((ca, tls), (other_ca, _)) = (certificates(), certificates());
    let keystone = Server::with_tls(Some(tls), |_| token(1, "p", &json!([])));
    let log_in = async |default_ca: Option<&Vec<u8>>, cacert: Option<&[u8]>, settings| {
        let mut credentials = credentials(&keystone.url, settings);
        credentials
            .data
            .extend(cacert.map(|pem| ("cacert".to_owned(), pem.to_vec())));
        let options = ClientOptions {
            default_ca: default_ca.cloned(),
            ..ClientOptions::default()
        };
        OpenStack::new(options).connect(&credentials).await
    };

    assert_fails(log_in(None, None, "").await, "invalid peer certificate");
    assert_fails(
        log_in(Some(&ca), Some(&other_ca), "").await,
        "invalid peer certificate",
    );
    assert_fails(
        log_in(None, Some(b"not PEM"), "").await,
        "no usable PEM certificate",
    );
    assert!(keystone.seen().is_empty());

    log_in(Some(&other_ca), Some(&ca), "").await.unwrap();
    log_in(Some(&ca), None, "verify: true").await.unwrap();
    log_in(None, None, "verify: false").await.unwrap();
}

/// The environment belongs to the whole process, so the test runs itself again in a child.
#[tokio::test]
async fn proxy_variables_are_honoured() {
    const IN_CHILD: &str = "ORC_TEST_AUTH_URL";
    if let Ok(url) = std::env::var(IN_CHILD) {
        connect(&credentials(&url, "verify: false")).await.unwrap();
        return;
    }
    let log_in = |url: &str, variables: [(&str, &str); 2]| {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", "transport::proxy_variables_are_honoured"]);
        let output = child
            .env_clear()
            .env(IN_CHILD, url)
            .envs(variables)
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let (proxy, direct) = (keystone(json!([])), keystone(json!([])));
    let with_user = proxy.url.replace("http://", "me:p%40ss@");
    for no_proxy in ["", "127.0.0.1", "*", ".test, 127.0.0.0/8,"] {
        let output = log_in(
            &direct.url,
            [("HTTP_PROXY", &with_user), ("NO_PROXY", no_proxy)],
        );
        assert!(output.contains("1 passed"), "{output}");
    }
    assert_eq!(
        proxy.lines(),
        [format!("POST {}/v3/auth/tokens", direct.url)]
    );
    assert_eq!(
        proxy.seen()[0].header("proxy-authorization"),
        "Basic bWU6cEBzcw=="
    );
    assert_eq!(direct.lines(), ["POST /v3/auth/tokens"; 3]);

    let secure = Server::with_tls(Some(certificates().1), |_| token(1, "p", &json!([])));
    let proxy = Server::start(|_| Reply::new(403, ""));
    let with_user = proxy.url.replace("//", "//me:p%40ss@");
    let output = log_in(
        &secure.url,
        [("https_proxy", &with_user), ("no_proxy", "10.0.0.0/8")],
    );
    assert!(
        output.contains("through the proxy 127.0.0.1:") && !output.contains("p%40ss"),
        "{output}"
    );
    assert_eq!(proxy.lines(), [secure.url.replace("https://", "CONNECT ")]);
    assert_eq!(
        proxy.seen()[0].header("proxy-authorization"),
        "Basic bWU6cEBzcw=="
    );
    log_in(
        &secure.url,
        [("https_proxy", &with_user), ("no_proxy", "127.0.0.0/8")],
    );
    assert_eq!((proxy.seen().len(), secure.seen().len()), (1, 1));
}
