//! Checks a server's certificate that is trusted for itself, and not for who signed it.
//!
//! These are made by hand with openssl, whose defaults rustls does not take: `req -x509` marks the
//! certificate as an authority, `x509 -req` may write version 1, and both leave the server's name in
//! the common name alone.

use std::net::IpAddr;

use rustls::client::danger::HandshakeSignatureValid;
use rustls::client::verify_server_name;
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error};
use x509_cert::der::asn1::AnyRef;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::{BasicConstraints, SubjectAltName};
use x509_cert::spki::SubjectPublicKeyInfoOwned as Key;
use x509_cert::{Certificate, Version};

/// Fails unless `der` is for `name`, and valid `now`.
pub(super) fn check(
    der: &CertificateDer<'_>,
    name: &ServerName<'_>,
    now: UnixTime,
) -> Result<(), Error> {
    let certificate = Certificate::from_der(der).map_err(unreadable)?;
    let fields = certificate.tbs_certificate();
    let [not_before, not_after] = [fields.validity().not_before, fields.validity().not_after]
        .map(|time| UnixTime::since_unix_epoch(time.to_unix_duration()));
    let time = now;
    if time < not_before {
        return Err(CertificateError::NotValidYetContext { time, not_before }.into());
    }
    if time > not_after {
        return Err(CertificateError::ExpiredContext { time, not_after }.into());
    }

    let alternatives = fields.get_extension::<SubjectAltName>();
    if alternatives.map_err(unreadable)?.is_some() {
        return verify_server_name(&ParsedCertificate::try_from(der)?, name);
    }
    let common_name = fields.subject().common_name().map_err(unreadable)?;
    let presented = Vec::from_iter(common_name.map(String::from));
    if presented.iter().any(|it| stands_for(it, name)) {
        return Ok(());
    }
    let expected = name.to_owned();
    Err(CertificateError::NotValidForNameContext {
        expected,
        presented,
    }
    .into())
}

/// Whether `der` is a certificate that may not sign others.
pub(super) fn is_leaf(der: &CertificateDer<'_>) -> bool {
    Certificate::from_der(der).is_ok_and(|certificate| {
        let fields = certificate.tbs_certificate();
        match fields.get_extension::<BasicConstraints>() {
            Ok(Some((_, constraints))) => !constraints.ca,
            _ => fields.subject() != fields.issuer(),
        }
    })
}

/// The key of a certificate that is too old in form for rustls to read.
pub(super) fn version_1_key(der: &CertificateDer<'_>) -> Option<Key> {
    let certificate = Certificate::from_der(der).ok()?;
    let fields = certificate.tbs_certificate();
    (fields.version() == Version::V1).then(|| fields.subject_public_key_info().clone())
}

pub(super) fn verify_tls12_signature(
    message: &[u8],
    key: &Key,
    signed: &DigitallySignedStruct,
    algorithms: &WebPkiSupportedAlgorithms,
) -> Result<HandshakeSignatureValid, Error> {
    let key_type = key.algorithm.to_der().map_err(unreadable)?;
    let key_type = AnyRef::from_der(&key_type).map_err(unreadable)?.value();
    let bits = key.subject_public_key.raw_bytes();
    let verified = (algorithms.mapping.iter())
        .filter(|(scheme, _)| *scheme == signed.scheme)
        .flat_map(|(_, algorithms)| *algorithms)
        .filter(|it| *it.public_key_alg_id() == *key_type)
        .any(|it| (it.verify_signature(bits, message, signed.signature())).is_ok());
    (verified.then(HandshakeSignatureValid::assertion)).ok_or(CertificateError::BadSignature.into())
}

pub(super) fn verify_tls13_signature(
    message: &[u8],
    key: &Key,
    signed: &DigitallySignedStruct,
    algorithms: &WebPkiSupportedAlgorithms,
) -> Result<HandshakeSignatureValid, Error> {
    let key = key.to_der().map_err(unreadable)?;
    verify_tls13_signature_with_raw_key(message, &key.into(), signed, algorithms)
}

fn stands_for(common_name: &str, name: &ServerName<'_>) -> bool {
    if let ServerName::IpAddress(address) = name {
        return common_name.parse() == Ok(IpAddr::from(*address));
    }
    let host = name.to_str();
    let host = host.trim_end_matches('.');
    match (common_name.strip_prefix("*."), host.split_once('.')) {
        (Some(wanted), Some((_, domain))) => {
            wanted.contains('.') && wanted.eq_ignore_ascii_case(domain)
        }
        _ => common_name.eq_ignore_ascii_case(host),
    }
}

fn unreadable(_: x509_cert::der::Error) -> Error {
    CertificateError::BadEncoding.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_name_stands_for_one_host_or_one_label() {
        for (common_name, host, expected) in [
            ("Cloud.Example", "cloud.example.", true),
            ("cloud.example", "a.cloud.example", false),
            ("*.cloud.example", "a.cloud.example", true),
            ("*.cloud.example", "a.b.cloud.example", false),
            ("*.cloud.example", "cloud.example", false),
            ("*.example", "cloud.example", false),
            ("0:0::1", "::1", true),
            ("*.0.0.1", "127.0.0.1", false),
        ] {
            let name = ServerName::try_from(host).unwrap();
            assert_eq!(stands_for(common_name, &name), expected, "{common_name}");
        }
    }
}
