//! Finds the lab and the manager through the environment.

use std::path::PathBuf;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::PATIENCE;
use crate::message::text;

/// What `tests/e2e/run` tells the tests.
pub(crate) struct Lab {
    pub manager: PathBuf,
    pub logs: PathBuf,
    pub api_server: String,
    pub api_token: String,
    /// Trusts the API server.
    pub client: reqwest::Client,
}

impl Lab {
    pub fn find() -> Self {
        // This fails only if another test has done it.
        let _ = cryptography().install_default();
        let kubeconfig = yaml("KUBECONFIG");
        let cluster = &kubeconfig["clusters"][0]["cluster"];
        let api_server = text(&cluster["server"]);
        assert_is_lab(&api_server);

        let pem = BASE64_STANDARD.decode(text(&cluster["certificate-authority-data"]));
        let authorities = reqwest::Certificate::from_pem_bundle(&pem.expect("base64"));
        let client = reqwest::Client::builder()
            .tls_certs_only(authorities.expect("the API server's CA"))
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            // Shorter than any server's, so that no call is lost but by a rule.
            .pool_idle_timeout(crate::secs(1))
            .read_timeout(PATIENCE * 5);
        Self {
            manager: path("ORC_MANAGER"),
            logs: path("ORC_LOGS"),
            api_server,
            api_token: text(&kubeconfig["users"][0]["user"]["token"]),
            client: client.build().expect("an HTTP client"),
        }
    }
}

/// The lab's `clouds.yaml`.
pub(crate) fn clouds() -> Value {
    yaml("OS_CLIENT_CONFIG_FILE")
}

/// The `auth` of an entry of `clouds.yaml`.
pub(crate) fn cloud_auth(entry: &str) -> Value {
    let auth = clouds()["clouds"][entry]["auth"].take();
    assert_is_lab(&text(&auth["auth_url"]));
    auth
}

pub(crate) fn assert_is_lab(url: &str) {
    assert!(url.contains("://127.0.0.1:"), "{url} is not the lab, which is on 127.0.0.1");
}

#[allow(
    deprecated,
    reason = "ring lacks post-quantum algorithms, but the runtime has built it already"
)]
pub(crate) fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

pub(crate) fn path(variable: &str) -> PathBuf {
    let value = env::var_os(variable);
    value.unwrap_or_else(|| panic!("{variable} is not set: use tests/e2e/run --faults")).into()
}

fn yaml(variable: &str) -> Value {
    let path = path(variable);
    let content = fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{}: {error}. Is the lab up?", path.display()));
    serde_saphyr::from_str(&content).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
