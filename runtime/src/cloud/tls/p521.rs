//! The curve P-521, which ring lacks.

use p521::ecdsa::signature::hazmat::PrehashVerifier;
use p521::ecdsa::{Signature, VerifyingKey};
use p521::elliptic_curve::sec1::ToSec1Point;
use p521::elliptic_curve::zeroize::Zeroizing;
use p521::{PublicKey, SecretKey};
use ring::digest;
use ring::rand::{SecureRandom, SystemRandom};
use rustls::crypto::{ActiveKeyExchange, CryptoProvider, SharedSecret, SupportedKxGroup};
use rustls::pki_types::{
    AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm, alg_id,
};
use rustls::{Error, NamedGroup, PeerMisbehaved, SignatureScheme};

/// The bytes of a scalar.
const SIZE: usize = 66;

/// An authority signs with any of these hashes. openssl's default is SHA-256.
static SIGNATURES: [(SignatureScheme, Ecdsa); 3] = [
    (
        SignatureScheme::ECDSA_NISTP256_SHA256,
        Ecdsa(&digest::SHA256, alg_id::ECDSA_SHA256),
    ),
    (
        SignatureScheme::ECDSA_NISTP384_SHA384,
        Ecdsa(&digest::SHA384, alg_id::ECDSA_SHA384),
    ),
    (
        SignatureScheme::ECDSA_NISTP521_SHA512,
        Ecdsa(&digest::SHA512, alg_id::ECDSA_SHA512),
    ),
];

#[derive(Debug)]
struct Ecdsa(&'static digest::Algorithm, AlgorithmIdentifier);

/// Under TLS 1.2, a server shows a P-521 certificate only to clients that offer this exchange.
#[derive(Debug)]
struct Ecdh;

struct Exchange {
    secret: SecretKey,
    public: Vec<u8>,
}

/// `provider`, with P-521 as its last choice. This leaks its tables, so it is for once a process.
pub(super) fn added_to(mut provider: CryptoProvider) -> CryptoProvider {
    let algorithms = &mut provider.signature_verification_algorithms;
    let (mut all, mut mapping) = (algorithms.all.to_vec(), algorithms.mapping.to_vec());
    for (scheme, ecdsa) in &SIGNATURES {
        let ecdsa: &dyn SignatureVerificationAlgorithm = ecdsa;
        all.push(ecdsa);
        // In TLS 1.2 a scheme names only the hash. TLS 1.3 uses the first of its algorithms.
        match mapping.iter_mut().find(|(known, _)| known == scheme) {
            Some((_, others)) => *others = [*others, &[ecdsa]].concat().leak(),
            None => mapping.push((*scheme, vec![ecdsa].leak())),
        }
    }
    (algorithms.all, algorithms.mapping) = (all.leak(), mapping.leak());
    provider.kx_groups.push(&Ecdh);
    provider
}

impl SignatureVerificationAlgorithm for Ecdsa {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        // The hash counts as a number, and the library wants one of about the curve's size.
        let hash = digest::digest(self.0, message);
        let mut padded = [0; digest::SHA512_OUTPUT_LEN];
        padded[digest::SHA512_OUTPUT_LEN - hash.as_ref().len()..].copy_from_slice(hash.as_ref());
        VerifyingKey::from_sec1_bytes(key)
            .and_then(|key| key.verify_prehash(&padded, &Signature::from_der(signature)?))
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.1
    }
}

impl SupportedKxGroup for Ecdh {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let mut bytes = Zeroizing::new([0; SIZE]);
        let filled = SystemRandom::new().fill(&mut *bytes);
        filled.map_err(|_| Error::FailedToGetRandomBytes)?;
        // Of all numbers with 521 bits, one in 2^260 is no key.
        bytes[0] &= 1;
        let secret = SecretKey::from_slice(&*bytes).map_err(|_| Error::FailedToGetRandomBytes)?;
        let public = secret.public_key().to_sec1_point(false).as_bytes().to_vec();
        Ok(Box::new(Exchange { secret, public }))
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}

impl ActiveKeyExchange for Exchange {
    fn complete(self: Box<Self>, peer: &[u8]) -> Result<SharedSecret, Error> {
        let uncompressed = peer.len() == self.public.len();
        let peer = (PublicKey::from_sec1_bytes(peer).ok())
            .filter(|_| uncompressed)
            .ok_or(PeerMisbehaved::InvalidKeyShare)?;
        let shared = self.secret.diffie_hellman(&peer);
        Ok(shared.raw_secret_bytes()[..].into())
    }

    fn pub_key(&self) -> &[u8] {
        &self.public
    }

    fn group(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}
