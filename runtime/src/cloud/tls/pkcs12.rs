//! Writes the one form of PKCS #12 that clouds ask for.
//!
//! The crates for the format bring ciphers and a second set of hashes, and this form needs neither.

use ring::{digest, hmac};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use x509_cert::der::asn1::{AnyRef, ObjectIdentifier};
use x509_cert::der::{self, Decode, Encode, Tag, TagNumber};

const DATA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.7.1");
const KEY_BAG: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.12.10.1.1");
const CERT_BAG: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.12.10.1.3");
const X509: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.22.1");
const SHA256: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.1");

/// RFC 7292's `PFX`, with nothing encrypted. OpenSSL before version 3 reads none without a MAC.
pub(super) fn encode(
    chain: &[CertificateDer],
    key: &PrivateKeyDer,
    salt: &[u8],
) -> der::Result<Vec<u8>> {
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
