//! The certificate of a Kubernetes TLS Secret, for a cloud that is to present it.

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::digest;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use rustls::{Error, InconsistentKeys};

use super::{cryptography, pkcs12, without_mark};
use crate::cloud::{HandedOut, Sensitive};

/// A certificate, with its chain and its private key.
#[derive(Debug, Clone)]
pub struct Certificate {
    fingerprint: String,
    pkcs12: Sensitive,
}

impl Certificate {
    /// Reads the two values of a TLS Secret. The error quotes neither.
    pub(crate) fn from_pem(
        chain: &[u8],
        key: &[u8],
        secrets: &HandedOut,
    ) -> Result<Self, &'static str> {
        let (chain, key) = parse(chain, key)?;
        // A key that ring cannot load, such as one on P-521, is left for the cloud to judge.
        if let Ok(loaded) = (cryptography().key_provider).load_private_key(key.clone_key()) {
            check_pair(&CertifiedKey::new(chain.clone(), loaded))?;
        }
        let whole = Vec::from_iter(chain.iter().flat_map(|it| it.iter().copied()));
        let hash = digest::digest(&digest::SHA256, &whole);
        let pkcs12 = pkcs12::encode(&chain, &key, &hash.as_ref()[..8])
            .map_err(|_| "the first certificate in \"tls.crt\" is malformed")?;
        Ok(Self {
            fingerprint: hash.as_ref().iter().map(|it| format!("{it:02x}")).collect(),
            pkcs12: secrets.add(BASE64_STANDARD.encode(pkcs12)),
        })
    }

    /// The SHA-256 of the whole chain, in hexadecimal. The private key has no part in it.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// All of it as a PKCS #12 file with no password, in base64.
    pub fn pkcs12(&self) -> &Sensitive {
        &self.pkcs12
    }
}

/// The chain and the key in the two values of a TLS Secret.
pub(super) fn parse(
    chain: &[u8],
    key: &[u8],
) -> Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>), &'static str> {
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(without_mark(chain)).collect();
    let chain = (chain.ok().filter(|chain| !chain.is_empty()))
        .ok_or("key \"tls.crt\" holds no PEM certificate")?;
    let key = PrivateKeyDer::from_pem_slice(without_mark(key))
        .map_err(|_| "key \"tls.key\" holds no PEM private key, or an encrypted one")?;
    Ok((chain, key))
}

/// rustls cannot read a certificate of version 1, which a server may well take. So only a plain
/// mismatch fails.
pub(super) fn check_pair(pair: &CertifiedKey) -> Result<(), &'static str> {
    match pair.keys_match() {
        Err(Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => {
            Err("key \"tls.key\" is not the key of the first certificate in \"tls.crt\"")
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair() -> (String, String) {
        let made = rcgen::generate_simple_self_signed(["a.example".to_owned()]).unwrap();
        (made.cert.pem(), made.signing_key.serialize_pem())
    }

    fn read(chain: &str, key: &str) -> Result<Certificate, &'static str> {
        Certificate::from_pem(chain.as_bytes(), key.as_bytes(), &HandedOut::default())
    }

    #[test]
    fn another_chain_is_another_certificate() {
        let ((leaf, key), (issuer, _)) = (pair(), pair());
        let alone = read(&leaf, &key).unwrap();
        let respelt = read(&format!("# a comment\n{leaf}\n"), &key).unwrap();
        assert_eq!(alone.fingerprint(), respelt.fingerprint());
        assert_eq!(alone.pkcs12(), respelt.pkcs12());
        let chained = read(&(leaf + &issuer), &key).unwrap();
        assert_ne!(alone.fingerprint(), chained.fingerprint());
    }

    #[test]
    fn what_is_no_pair_is_refused() {
        let ((leaf, key), (_, other)) = (pair(), pair());
        assert!(read(&leaf, &other).unwrap_err().contains("is not the key"));
        assert!(read(&key, &key).unwrap_err().contains("no PEM certificate"));
        assert!(read(&leaf, &leaf).unwrap_err().contains("no PEM private"));
    }

    #[test]
    fn the_bundle_is_hidden_in_messages() {
        let ((leaf, key), secrets) = (pair(), HandedOut::default());
        let read = Certificate::from_pem(leaf.as_bytes(), key.as_bytes(), &secrets).unwrap();
        let message = format!("invalid: {}", read.pkcs12().expose());
        assert_eq!(secrets.hide_in(&message), "invalid: [hidden]");
    }
}
