//! The certificate by which a client proves who it is.

use std::sync::Arc;

use rustls::ClientConfig;
use rustls::sign::{CertifiedKey, SingleCertAndKey};

use super::{bundle, cryptography};

/// The alerts by which servers turn down a client's certificate, or the lack of one.
const ALERTS: &[&str] = &[
    "BadCertificate",
    "CertificateExpired",
    "CertificateRequired",
    "CertificateRevoked",
    "CertificateUnknown",
    "HandshakeFailure",
    "UnknownCA",
    "UnsupportedCertificate",
];

/// A chain of certificates, and the private key of its first.
#[derive(Clone)]
pub(crate) struct Identity(Arc<SingleCertAndKey>);

impl Identity {
    /// Reads the two values of a Kubernetes TLS Secret. The error quotes neither.
    #[cfg_attr(not(feature = "plain"), expect(dead_code))]
    pub(crate) fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, &'static str> {
        let (chain, key) = bundle::parse(chain, key)?;
        let key = cryptography().key_provider.load_private_key(key).map_err(
            |_| "key \"tls.key\" is not RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519",
        )?;
        let certified = CertifiedKey::new(chain, key);
        bundle::check_pair(&certified)?;
        Ok(Self(Arc::new(certified.into())))
    }

    pub(crate) fn present_in(&self, config: &mut ClientConfig) {
        config.client_auth_cert_resolver = self.0.clone();
    }
}

/// Whether `cause` is a server's alert that may be about the client's certificate. Under TLS 1.3 it
/// comes after the request has been written, which the server then never reads.
pub(crate) fn is_turned_down(cause: &str) -> bool {
    let alert = cause.strip_prefix("received fatal alert: ");
    alert.is_some_and(|alert| ALERTS.contains(&alert))
}
