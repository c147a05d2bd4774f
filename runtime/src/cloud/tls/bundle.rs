//! The certificate of a Kubernetes TLS Secret, for a cloud that is to present it.

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::{digest, hmac};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use rustls::{Error, InconsistentKeys};
use x509_cert::der::asn1::{AnyRef, ObjectIdentifier};
use x509_cert::der::{self, Decode, Encode, Tag, TagNumber};

use super::{cryptography, without_mark};
use crate::cloud::{HandedOut, Sensitive};

const DATA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.7.1");
const KEY_BAG: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.12.10.1.1");
const CERT_BAG: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.12.10.1.3");
const X509: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.22.1");
const SHA256: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.1");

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
        let pkcs12 = pkcs12(&chain, &key, &hash.as_ref()[..8])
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

/// RFC 7292's `PFX`, with nothing encrypted. OpenSSL before version 3 reads none without a MAC.
fn pkcs12(chain: &[CertificateDer], key: &PrivateKeyDer, salt: &[u8]) -> der::Result<Vec<u8>> {
    let mut bags = vec![typed(KEY_BAG, &pkcs8(key, &chain[0])?)?];
    for certificate in chain {
        bags.push(typed(CERT_BAG, &typed(X509, &octets(certificate)?)?)?);
    }
    let safe = sequence(&[typed(DATA, &octets(&sequence(&bags)?)?)?])?;

    // Appendix B.2, for one iteration and the empty password: a block each of the purpose, the
    // salt and the password.
    let blocks = [&[3; 64][..], &salt.repeat(64 / salt.len()), &[0; 64]].concat();
    let secret = digest::digest(&digest::SHA256, &blocks);
    let mac = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_ref()), &safe);
    let algorithm = sequence(&[SHA256.to_der()?, AnyRef::NULL.to_der()?])?;
    let mac = sequence(&[algorithm, octets(mac.as_ref())?])?;
    sequence(&[
        3u8.to_der()?,
        typed(DATA, &octets(&safe)?)?,
        sequence(&[mac, octets(salt)?])?,
    ])
}

/// The older formats lack only the algorithm, which is that of the `certificate`'s public key.
fn pkcs8(key: &PrivateKeyDer, certificate: &[u8]) -> der::Result<Vec<u8>> {
    if let PrivateKeyDer::Pkcs8(key) = key {
        return Ok(key.secret_pkcs8_der().to_vec());
    }
    let certificate = x509_cert::Certificate::from_der(certificate)?;
    let public = certificate.tbs_certificate().subject_public_key_info();
    let algorithm = public.algorithm.to_der()?;
    sequence(&[0u8.to_der()?, algorithm, octets(key.secret_der())?])
}

/// A type, and a value of that type.
fn typed(kind: ObjectIdentifier, value: &[u8]) -> der::Result<Vec<u8>> {
    let explicit = Tag::ContextSpecific {
        constructed: true,
        number: TagNumber(0),
    };
    sequence(&[kind.to_der()?, AnyRef::new(explicit, value)?.to_der()?])
}

fn sequence(items: &[Vec<u8>]) -> der::Result<Vec<u8>> {
    AnyRef::new(Tag::Sequence, &items.concat())?.to_der()
}

fn octets(bytes: &[u8]) -> der::Result<Vec<u8>> {
    AnyRef::new(Tag::OctetString, bytes)?.to_der()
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
