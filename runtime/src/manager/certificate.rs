//! The certificate with which metrics are served.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio_rustls::TlsAcceptor;

use crate::cloud::tls;

/// Where ORC's manager looks for one.
const USUAL_FOLDER: &str = "/tmp/k8s-metrics-server/serving-certs";

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Debug)]
enum Source {
    /// Read for each connection, so that a renewal needs no restart.
    Folder(PathBuf),
    Made(Arc<CertifiedKey>),
}

/// Serves the certificate in `folder`, or else one that is made now and kept in memory.
pub(super) fn acceptor(folder: Option<&Path>) -> Result<TlsAcceptor> {
    let usual = Some(Path::new(USUAL_FOLDER)).filter(|it| it.join("tls.crt").exists());
    let source = match folder.or(usual) {
        Some(folder) => read(folder).map(|_| Source::Folder(folder.to_owned()))?,
        None => Source::Made(self_signed()?),
    };
    let config = ServerConfig::builder_with_provider(tls::cryptography())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(source));
    Ok(Arc::new(config).into())
}

impl ResolvesServerCert for Source {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        match self {
            Self::Made(certificate) => Some(certificate.clone()),
            Self::Folder(folder) => read(folder)
                .inspect_err(|error| tracing::warn!(%error, "cannot serve metrics"))
                .ok(),
        }
    }
}

fn read(folder: &Path) -> Result<Arc<CertifiedKey>> {
    let [chain, key] = ["tls.crt", "tls.key"].map(|name| folder.join(name));
    let failed = |path: &Path, error: &dyn Error| format!("{}: {error}", path.display());
    let certificates = CertificateDer::pem_file_iter(&chain).and_then(Iterator::collect);
    let certificates = certificates.map_err(|error| failed(&chain, &error))?;
    let key = PrivateKeyDer::from_pem_file(&key).map_err(|error| failed(&key, &error))?;
    let pair = CertifiedKey::from_der(certificates, key, &tls::cryptography());
    Ok(Arc::new(pair.map_err(|error| failed(folder, &error))?))
}

fn self_signed() -> Result<Arc<CertifiedKey>> {
    let made = rcgen::generate_simple_self_signed(["localhost", "127.0.0.1"].map(str::to_owned))?;
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    let chain = vec![made.cert.der().clone()];
    Ok(Arc::new(CertifiedKey::from_der(
        chain,
        key,
        &tls::cryptography(),
    )?))
}
