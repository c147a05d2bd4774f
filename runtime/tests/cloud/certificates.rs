//! Certificates as `openssl` makes them, mostly served by `openssl s_server`. The lab brings that program.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use orc_runtime::openstack::OpenStack;
use orc_runtime::plain::Plain;
use orc_runtime::{ClientOptions, CloudError, Credentials, Provider};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use serde_json::json;

use crate::fake::*;
use crate::server::Server;

const RSA: &str = "-newkey rsa:2048";
const P256: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-256";
const P521: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-521";
const OUR_NAME: &str = "-subj /CN=server -addext subjectAltName=IP:127.0.0.1";
const VERSIONS: [&str; 2] = ["-tls1_2", "-tls1_3"];

/// A folder that has `<name>.pem` and `<name>.key` for each certificate.
struct Folder(PathBuf);

struct OpenSsl {
    process: Child,
    url: String,
}

impl Folder {
    fn new() -> Self {
        let name = format!("certificates-{:016x}", fastrand::u64(..));
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        fs::write(path.join("names"), "subjectAltName=IP:127.0.0.1").unwrap();
        Self(path)
    }

    fn openssl(&self, line: &str) -> Command {
        let mut command = Command::new("openssl");
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    fn run(&self, line: &str) {
        let output = self.openssl(line).output().expect("openssl is installed");
        assert!(output.status.success(), "{line}: {output:?}");
    }

    fn self_signed(&self, name: &str, options: &str) {
        self.run(&format!(
            "req -x509 -nodes -keyout {name}.key -out {name}.pem {options}"
        ));
    }

    /// Its common name is our address.
    fn signed(&self, name: &str, key: &str, ca: &str, options: &str) {
        self.run(&format!(
            "req -nodes -keyout {name}.key -out csr -subj /CN=127.0.0.1 {key}"
        ));
        let issuer = format!("-CA {ca}.pem -CAkey {ca}.key -set_serial 1");
        self.run(&format!(
            "x509 -req -in csr -out {name}.pem {issuer} {options}"
        ));
    }

    fn pem(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(format!("{name}.pem"))).unwrap()
    }

    fn serve(&self, name: &str, options: &str) -> OpenSsl {
        let line = format!("s_server -accept 127.0.0.1:0 -www -cert {name}.pem -key {name}.key");
        let mut command = self.openssl(&format!("{line} {options}"));
        let command = command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = OpenSsl {
            process: command.spawn().unwrap(),
            url: String::new(),
        };
        let mut lines = BufReader::new(server.process.stdout.as_mut().unwrap()).lines();
        let url =
            lines.find_map(|line| Some(format!("https://{}", line.ok()?.strip_prefix("ACCEPT ")?)));
        server.url = url.expect("s_server listens");
        server
    }

    /// A Keystone that shows the certificate `name`, and signs with the key of `key`.
    fn keystone(
        &self,
        name: &str,
        key: &str,
        version: &'static rustls::SupportedProtocolVersion,
    ) -> Server {
        #[allow(deprecated, reason = "the client uses ring too")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let key = PrivateKeyDer::from_pem_file(self.0.join(format!("{key}.key"))).unwrap();
        let chain = vec![CertificateDer::from_pem_slice(&self.pem(name)).unwrap()];
        let key = CertifiedKey::new(chain, ring.key_provider.load_private_key(key).unwrap());
        let config = ServerConfig::builder_with_provider(ring)
            .with_protocol_versions(&[version])
            .unwrap()
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(key)));
        Server::with_tls(Some(config.into()), |_| token(1, "p", &json!([])))
    }

    /// Calls a server that has the certificate `served`, with `trusted` as the Secret's `cacert`.
    async fn call(&self, served: &str, trusted: &str, options: &str) -> Result<(), CloudError> {
        let server = self.serve(served, options);
        let mut credentials = plain_secret(&[("endpoint", &server.url), ("token", "abc")]);
        credentials
            .data
            .insert("cacert".to_owned(), self.pem(trusted));
        let provider = Plain::new(PLAIN, ClientOptions::default());
        ping(&*provider.connect(&credentials).await?)
            .await
            .map(drop)
    }

    async fn assert_accepted(&self, served: &str, trusted: &str) {
        for version in VERSIONS {
            let result = self.call(served, trusted, version).await;
            assert!(
                result.is_ok(),
                "{served} by {trusted}, {version}: {result:?}"
            );
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

impl Drop for OpenSsl {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[tokio::test]
async fn a_self_signed_certificate_is_accepted_with_its_name_in_either_place() {
    let folder = Folder::new();
    for (number, key) in [RSA, P256, P521, "-newkey ed25519"].iter().enumerate() {
        for (place, name) in [("san", OUR_NAME), ("cn", "-subj /CN=127.0.0.1")] {
            let file = format!("{place}-{number}");
            folder.self_signed(&file, &format!("{key} {name}"));
            folder.assert_accepted(&file, &file).await;
        }
    }
}

#[tokio::test]
async fn a_leaf_is_accepted_without_its_authority() {
    let folder = Folder::new();
    folder.self_signed("ca", &format!("{P256} -subj /CN=ca"));
    for (name, key, options) in [
        ("full", P256, "-extfile names"),
        ("bare", RSA, ""),
        ("bare-521", P521, ""),
    ] {
        folder.signed(name, key, "ca", options);
        folder.assert_accepted(name, name).await;
    }
}

#[tokio::test]
async fn p521_works_in_the_leaf_the_authority_and_the_key_exchange() {
    let folder = Folder::new();
    folder.self_signed("ca", &format!("{P521} -subj /CN=ca"));
    for (name, key) in [("sha256", P256), ("sha384", P521), ("sha512", P521)] {
        folder.signed(name, key, "ca", &format!("-extfile names -{name}"));
        folder.assert_accepted(name, "ca").await;
    }
    for version in VERSIONS {
        let options = format!("{version} -groups P-521");
        folder.call("sha512", "ca", &options).await.unwrap();
    }
    folder.self_signed("namesake", &format!("{P521} -subj /CN=ca"));
    assert_fails(folder.call("sha256", "namesake", "").await, "BadSignature");
}

#[tokio::test]
async fn a_wrong_name_a_past_date_and_another_certificate_are_refused() {
    let folder = Folder::new();
    for (name, options) in [
        ("ours", OUR_NAME),
        ("twin", OUR_NAME),
        ("wrong-cn", "-subj /CN=127.0.0.2"),
        (
            "wrong-san",
            "-subj /CN=127.0.0.1 -addext subjectAltName=DNS:other.test",
        ),
    ] {
        folder.self_signed(name, &format!("{P256} {options}"));
    }
    folder.signed("expired", P256, "ours", "-extfile names -days -1");
    folder.signed("leaf", P256, "ours", "-extfile names");
    folder.signed("sibling", P256, "ours", "-extfile names");
    folder.signed("child", P256, "leaf", "-extfile names");
    for (served, trusted, why) in [
        ("wrong-cn", "wrong-cn", "not valid for name"),
        ("wrong-san", "wrong-san", "not valid for name"),
        ("expired", "expired", "expired"),
        (
            "twin",
            "ours",
            "put it or its CA in the Secret's key cacert",
        ),
        ("sibling", "leaf", "UnknownIssuer"),
        ("child", "leaf", "UnknownIssuer"),
    ] {
        assert_fails(folder.call(served, trusted, "").await, why);
    }
}

#[tokio::test]
async fn a_login_trusts_the_certificate_only_from_a_server_that_has_its_key() {
    let folder = Folder::new();
    folder.self_signed("own", &format!("{P256} {OUR_NAME}"));
    folder.self_signed("other", &format!("{P256} {OUR_NAME}"));
    folder.signed("bare", P256, "other", "");
    for version in rustls::ALL_VERSIONS {
        for name in ["own", "bare"] {
            let with_ca = |keystone: &Server| -> Credentials {
                let mut credentials = credentials(&keystone.url, "");
                credentials
                    .data
                    .insert("cacert".to_owned(), folder.pem(name));
                credentials
            };
            let keystone = folder.keystone(name, name, version);
            connect(&with_ca(&keystone)).await.unwrap();
            let options = ClientOptions {
                default_ca: Some(folder.pem(name)),
                ..ClientOptions::default()
            };
            OpenStack::new(options)
                .connect(&credentials(&keystone.url, ""))
                .await
                .unwrap();

            let impostor = folder.keystone(name, "other", version);
            assert_fails(connect(&with_ca(&impostor)).await, "BadSignature");
        }
    }
}

#[tokio::test]
async fn insecure_wins_over_verify() {
    let folder = Folder::new();
    folder.self_signed("own", &format!("{P256} -subj /CN=other.test"));
    let keystone = folder.keystone("own", "own", &rustls::version::TLS13);
    for (settings, accepted) in [
        ("insecure: true", true),
        ("insecure: 'True', verify: true", true),
        ("insecure: no, verify: no", true),
        ("insecure: false", false),
    ] {
        let result = connect(&credentials(&keystone.url, settings)).await;
        assert_eq!(result.is_ok(), accepted, "{settings}");
    }
}

/// The system's certificates belong to the whole process, so the test runs itself again in a child.
#[cfg(all(feature = "download", target_os = "linux"))]
#[tokio::test]
async fn a_download_trusts_a_certificate_that_the_system_has() {
    const IN_CHILD: &str = "ORC_TEST_DOWNLOAD";
    if let Ok(url) = std::env::var(IN_CHILD) {
        let (hash, compression) = (None, None);
        let download = orc_runtime::download::Download {
            url,
            hash,
            compression,
        };
        download.open().await.map(drop).unwrap();
        return;
    }
    let folder = Folder::new();
    folder.self_signed("own", &format!("{P521} {OUR_NAME}"));
    folder.self_signed("other", &format!("{P256} {OUR_NAME}"));
    let server = folder.serve("own", "");
    for (trusted, accepted) in [("own.pem", true), ("other.pem", false)] {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .arg("a_download_trusts")
            .env_clear()
            .env(IN_CHILD, &server.url);
        let output = child
            .env("SSL_CERT_FILE", folder.0.join(trusted))
            .output()
            .unwrap();
        let refused = String::from_utf8_lossy(&output.stdout).contains("invalid peer certificate");
        assert_eq!(
            (output.status.success(), refused),
            (accepted, !accepted),
            "{output:?}"
        );
    }
}
