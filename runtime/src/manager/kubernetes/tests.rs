use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use super::*;

/// For 127.0.0.1 until 9999, signed with [`KEY`]. A crate that makes one would be in every user's lock file.
const CERTIFICATE: &str = "-----BEGIN CERTIFICATE-----
MIHhMIGUoAMCAQICAQEwBQYDK2VwMA8xDTALBgNVBAMMBHRlc3QwIBcNMDAwMTAx
MDAwMDAwWhgPOTk5OTEyMzEwMDAwMDBaMA8xDTALBgNVBAMMBHRlc3QwKjAFBgMr
ZXADIQA7aie8zrakLWKjqNAqbw1zZTIVdx3iQ6Y6wEihi1naKaMTMBEwDwYDVR0R
BAgwBocEfwAAATAFBgMrZXADQQDwHHJFtOyYjzzP8VuiTOvq5gZu/fcUDiKbW0HJ
Lk4YiP2H7F1bqYE7MsgiX4tOb4GeH3uyuwr8Y5YzRaEMRjQE
-----END CERTIFICATE-----
";
/// The Ed25519 key that is all zeros, as PKCS #8.
const KEY: &str = "MC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

/// A server on loopback, and the heads of the requests that it got.
struct Listener {
    address: SocketAddr,
    heads: Arc<Mutex<Vec<String>>>,
}

impl Listener {
    fn start(
        serve: impl Fn(TcpStream, &Mutex<Vec<String>>) -> io::Result<()> + Clone + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, heads) = (listener.local_addr().unwrap(), Arc::default());
        let log = Arc::clone(&heads);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (serve, log) = (serve.clone(), Arc::clone(&log));
                thread::spawn(move || serve(stream, &log));
            }
        });
        Self { address, heads }
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.heads.lock()).concat()
    }
}

fn head(stream: impl Read) -> String {
    let lines = BufReader::new(stream).lines().map_while(io::Result::ok);
    Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n")
}

/// It tells its version. Also returns a kubeconfig for it.
fn api_server() -> (Listener, serde_json::Value) {
    let certificate = CertificateDer::from_pem_slice(CERTIFICATE.as_bytes()).unwrap();
    let key = BASE64_STANDARD.decode(KEY).unwrap().try_into().unwrap();
    let config = ServerConfig::builder_with_provider(tls::cryptography())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key);
    let config = Arc::new(config.unwrap());
    let server = Listener::start(move |stream, heads| {
        let mut stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
        let head = head(&mut stream);
        heads.lock().push(head);
        let reply = "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 2\r\n\r\n{}";
        stream.write_all(reply.as_bytes())?;
        stream.flush()
    });
    let file = json!({
        "current-context": "it",
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it", "namespace": "ns"}}],
        "users": [{"name": "it", "user": {"token": "abc"}}],
        "clusters": [{"name": "it", "cluster": {
            "server": format!("https://{}", server.address),
            "certificate-authority-data": BASE64_STANDARD.encode(CERTIFICATE),
        }}],
    });
    (server, file)
}

/// Every tunnel leads to `target`.
fn proxy_to(target: SocketAddr) -> Listener {
    Listener::start(move |mut near, heads| {
        let head = head(&near);
        heads.lock().push(head);
        let mut far = TcpStream::connect(target)?;
        near.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let (mut from, mut to) = (near.try_clone()?, far.try_clone()?);
        thread::spawn(move || io::copy(&mut from, &mut to));
        io::copy(&mut far, &mut near).map(drop)
    })
}

/// The environment belongs to the whole process, so the test runs itself again in a child.
#[tokio::test]
async fn a_kubeconfig_goes_through_the_proxy_that_it_or_the_environment_names() {
    const IN_CHILD: &str = "ORC_TEST_KUBECONFIG";
    if let Ok(file) = std::env::var(IN_CHILD) {
        tls::cryptography();
        let config = from_file(Kubeconfig::from_yaml(&file).unwrap()).await;
        let client = Client::try_from(config.unwrap()).unwrap();
        assert_eq!(client.default_namespace(), "ns");
        client.apiserver_version().await.unwrap();
        return;
    }
    let (server, file) = api_server();
    let proxy = proxy_to(server.address);
    let (url, bare) = (
        format!("http://{}", proxy.address),
        proxy.address.to_string(),
    );
    let with_user = format!("http://me:p%40ss@{bare}");
    let mut own = file.clone();
    own["clusters"][0]["cluster"]["proxy-url"] = url.clone().into();
    let (tunnel, exact) = (
        format!("CONNECT {}", server.address),
        server.address.to_string(),
    );
    for (file, variables, expected) in [
        (
            &file,
            [("HTTPS_PROXY", &*url), ("NO_PROXY", "")],
            Some(&*tunnel),
        ),
        (
            &file,
            [("https_proxy", &bare), ("no_proxy", "10.0.0.0/8")],
            Some(&tunnel),
        ),
        (
            &file,
            [("HTTPS_PROXY", &with_user), ("NO_PROXY", ",a b,")],
            Some("Basic bWU6cEBzcw=="),
        ),
        (
            &file,
            [("HTTPS_PROXY", &url), ("NO_PROXY", ".svc,127.0.0.0/8")],
            None,
        ),
        (
            &file,
            [("https_proxy", &url), ("no_proxy", ",127.0.0.1,")],
            None,
        ),
        (
            &file,
            [("HTTPS_PROXY", "not a URL"), ("NO_PROXY", &exact)],
            None,
        ),
        (&file, [("HTTP_PROXY", &url), ("ALL_PROXY", &url)], None),
        (
            &own,
            [("HTTPS_PROXY", ""), ("NO_PROXY", "*")],
            Some(&tunnel),
        ),
    ] {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.arg("a_kubeconfig_goes_through_the_proxy").env_clear();
        let output = child
            .env(IN_CHILD, file.to_string())
            .envs(variables)
            .output()
            .unwrap();
        assert!(output.status.success(), "{variables:?}: {output:?}");
        assert!(server.take().contains("Bearer abc"), "{variables:?}");
        let seen = proxy.take();
        let right = expected.map_or(seen.is_empty(), |text| seen.contains(text));
        assert!(right, "{variables:?}: {seen}");
    }
}

#[tokio::test]
async fn a_pod_uses_the_proxy_only_if_it_reaches_the_api_server() {
    let (server, file) = api_server();
    let config = without_proxy(&serde_json::from_value(file).unwrap()).unwrap();
    let refusing = Listener::start(|mut stream, heads| {
        let head = head(&stream);
        heads.lock().push(head);
        stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n")
    });
    for (proxy, works) in [(proxy_to(server.address), true), (refusing, false)] {
        let url = format!("http://{}", proxy.address).parse().unwrap();
        let client = in_cluster(config.clone(), Ok(Some(url))).await.unwrap();
        assert!(proxy.take().starts_with("CONNECT"));
        client.apiserver_version().await.unwrap();
        assert_eq!(proxy.take().starts_with("CONNECT"), works);
    }
}
