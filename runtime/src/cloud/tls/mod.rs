//! Which servers' certificates are believed.
//!
//! Beside chains that lead to a trusted authority, a server's own certificate counts if it is among
//! the trusted ones, as it does for curl. rustls alone refuses that.

pub(crate) mod bundle;
mod identity;
mod p521;
mod pinned;
mod pkcs12;

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

pub(crate) use self::identity::{Identity, is_turned_down};

#[derive(Debug)]
struct Verifier {
    cryptography: Arc<CryptoProvider>,
    /// `None` if no authority is trusted.
    chains: Option<Arc<dyn ServerCertVerifier>>,
    /// `None` stands for the system's certificates.
    trusted: Option<Vec<CertificateDer<'static>>>,
}

/// The process's cryptography. Unless it has chosen its own, that is ring with P-521 added.
pub(crate) fn cryptography() -> Arc<CryptoProvider> {
    loop {
        if let Some(chosen) = CryptoProvider::get_default() {
            return chosen.clone();
        }
        #[allow(deprecated, reason = "ring is what the Kubernetes client uses")]
        let ring = crypto::ring::default_provider();
        // This fails only if another thread was first.
        let _ = p521::added_to(ring).install_default();
    }
}

/// Trusts what the system trusts. An image may have no certificates, and plain HTTP needs none.
pub(crate) fn trusting_system() -> Result<ClientConfig, Error> {
    let cryptography = cryptography();
    let chains = rustls_platform_verifier::Verifier::new(cryptography.clone()).ok();
    Verifier {
        chains: chains.map(|chains| Arc::new(chains) as _),
        trusted: None,
        cryptography,
    }
    .into_config()
}

/// Trusts only the certificates in `pem`. `None` if it has no usable one.
pub(super) fn trusting_only(pem: &[u8]) -> Option<ClientConfig> {
    let trusted = Vec::from_iter(CertificateDer::pem_slice_iter(without_mark(pem)).flatten());
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted.iter().filter(|it| !pinned::is_leaf(it)).cloned());
    if roots.is_empty() && !trusted.iter().any(pinned::is_leaf) {
        return None;
    }
    let cryptography = cryptography();
    let chains = WebPkiServerVerifier::builder_with_provider(roots.into(), cryptography.clone());
    let verifier = Verifier {
        chains: chains.build().ok().map(|chains| chains as _),
        trusted: Some(trusted),
        cryptography,
    };
    verifier.into_config().ok()
}

/// Without the byte order mark that some editors add.
fn without_mark(pem: &[u8]) -> &[u8] {
    pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)
}

impl Verifier {
    fn into_config(self) -> Result<ClientConfig, Error> {
        let mut config = ClientConfig::builder_with_provider(self.cryptography.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(self))
            .with_no_client_auth();
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(config)
    }

    fn trusts_itself(&self, certificate: &CertificateDer<'_>) -> bool {
        let among = |all: &[CertificateDer<'_>]| all.iter().any(|it| it[..] == certificate[..]);
        match &self.trusted {
            Some(trusted) => among(trusted),
            None => among(&rustls_native_certs::load_native_certs().certs),
        }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let chained = match &self.chains {
            Some(chains) => chains.verify_server_cert(certificate, intermediates, name, ocsp, now),
            None => Err(CertificateError::UnknownIssuer.into()),
        };
        if chained.is_err() && self.trusts_itself(certificate) {
            return pinned::check(certificate, name, now).map(|()| ServerCertVerified::assertion());
        }
        chained
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.cryptography.signature_verification_algorithms;
        match pinned::version_1_key(certificate) {
            Some(key) => pinned::verify_tls12_signature(message, &key, signature, algorithms),
            None => crypto::verify_tls12_signature(message, certificate, signature, algorithms),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.cryptography.signature_verification_algorithms;
        match pinned::version_1_key(certificate) {
            Some(key) => pinned::verify_tls13_signature(message, &key, signature, algorithms),
            None => crypto::verify_tls13_signature(message, certificate, signature, algorithms),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        let algorithms = &self.cryptography.signature_verification_algorithms;
        algorithms.supported_schemes()
    }
}
