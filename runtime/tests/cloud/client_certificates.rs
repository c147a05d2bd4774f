//! Servers that ask who the client is.

use std::sync::Arc;

use orc_runtime::plain::Plain;
use orc_runtime::{ClientOptions, CloudError, Outcome, Provider};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use serde_json::json;

use crate::fake::*;
use crate::server::{Reply, Server};

struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    fn new(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, name);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    fn issue(&self) -> (rcgen::Certificate, KeyPair) {
        let key = KeyPair::generate().unwrap();
        let params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        (params.signed_by(&key, &self.0).unwrap(), key)
    }

    /// `tls.crt` and `tls.key`.
    fn client(&self) -> (String, String) {
        let (certificate, key) = self.issue();
        (certificate.pem(), key.serialize_pem())
    }

    /// A server that takes only this authority's clients.
    fn server(&self) -> Server {
        #[allow(deprecated, reason = "the client uses ring too")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let mut roots = RootCertStore::empty();
        roots.add(self.0.der().clone()).unwrap();
        let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), ring.clone());
        let (certificate, key) = self.issue();
        let config = ServerConfig::builder_with_provider(ring)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(clients.build().unwrap())
            .with_single_cert(vec![certificate.der().clone()], key.into());
        Server::with_tls(Some(config.unwrap().into()), |_| {
            Reply::new(200, json!({"access_token": "issued"}))
        })
    }

    async fn call(&self, server: &Server, keys: &[(&str, &str)]) -> Result<(), CloudError> {
        let trusted = self.0.pem();
        let keys = [&[("endpoint", &*server.url), ("cacert", &trusted)], keys].concat();
        let provider = Plain::new(PLAIN, ClientOptions::default());
        ping(&*provider.connect(&plain_secret(&keys)).await?)
            .await
            .map(drop)
    }
}

#[tokio::test]
async fn a_certificate_serves_alone_or_with_another_login() {
    let authority = Authority::new("ours");
    let (server, (chain, key)) = (authority.server(), authority.client());
    for (more, authorization) in [
        (&[][..], ""),
        (&[("token", "fixed")], "Bearer fixed"),
        (
            &[("clientId", "app"), ("tokenUrl", "/token")],
            "Bearer issued",
        ),
    ] {
        let keys = [&[("tls.crt", &*chain), ("tls.key", &key)], more].concat();
        authority.call(&server, &keys).await.unwrap();
        assert_eq!(
            server.seen().pop().unwrap().header("authorization"),
            authorization
        );
    }
    assert_eq!(
        server.seen()[2].text,
        "grant_type=client_credentials&client_id=app"
    );
}

#[tokio::test]
async fn a_certificate_that_is_missing_or_unfit_is_named_as_the_cause() {
    let authority = Authority::new("ours");
    let (server, (chain, key)) = (authority.server(), authority.client());
    let (foreign_chain, foreign_key) = Authority::new("theirs").client();
    for (chain, key, reason) in [
        ("", "", "may want a client certificate"),
        (
            &foreign_chain,
            &foreign_key,
            "may not accept the client certificate",
        ),
        (
            &chain,
            &foreign_key,
            "is not the key of the first certificate",
        ),
        (&key, &key, "\"tls.crt\" holds no PEM certificate"),
        (&chain, PASSWORD, "\"tls.key\" holds no PEM private key"),
    ] {
        let keys = [("login", "none"), ("tls.crt", chain), ("tls.key", key)];
        let error = assert_fails(authority.call(&server, &keys).await, reason);
        assert_eq!(error.outcome(), Outcome::NotSent);
    }
    assert!(server.seen().is_empty());
}
