//! The HTTP endpoints for probes and metrics.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use http::{Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use super::flags::Flags;
use super::gatekeeper::Gatekeeper;
use super::{Fatal, certificate};
use crate::metrics::Metrics;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Endpoints {
    ready: Arc<AtomicBool>,
}

/// What one port serves.
enum Site {
    Probes(Arc<AtomicBool>),
    Metrics(Arc<Metrics>),
    SecureMetrics(Arc<Metrics>, TlsAcceptor, Gatekeeper),
}

impl Endpoints {
    /// Serves until the process ends. It is not ready at first.
    pub async fn start(
        flags: &Flags,
        metrics: Arc<Metrics>,
        client: &kube::Client,
    ) -> Result<Self, Fatal> {
        let ready = Arc::new(AtomicBool::new(false));
        listen(
            &flags.health_probe_bind_address,
            Site::Probes(ready.clone()),
        )
        .await?;
        let site = if flags.metrics_secure {
            let acceptor = certificate::acceptor(flags.metrics_cert_path.as_deref());
            let acceptor = acceptor.map_err(|error| Fatal::Certificate(error.to_string()))?;
            Site::SecureMetrics(metrics, acceptor, Gatekeeper::new(client.clone()))
        } else {
            if flags.metrics_cert_path.is_some() {
                tracing::warn!("--metrics-cert-path has no effect without --metrics-secure");
            }
            Site::Metrics(metrics)
        };
        listen(&flags.metrics_bind_address, site).await?;
        Ok(Self { ready })
    }

    pub fn set_ready(&self, ready: bool) {
        self.ready.store(ready, Ordering::Relaxed);
    }
}

/// Takes Go's addresses: `host:port`, `:port` for every interface, and `0` for none.
async fn listen(address: &str, site: Site) -> Result<(), Fatal> {
    let hosts: &[&str] = match address {
        "0" | "" => return Ok(()),
        _ if address.starts_with(':') => &["[::]", "0.0.0.0"],
        _ => &[""],
    };
    let mut bound = TcpListener::bind(format!("{}{address}", hosts[0])).await;
    if let (Err(_), Some(fallback)) = (&bound, hosts.get(1)) {
        bound = TcpListener::bind(format!("{fallback}{address}")).await;
    }
    let address = address.to_owned();
    let listener = bound.map_err(|source| Fatal::Listen { address, source })?;
    tracing::info!(address = %listener.local_addr()?, "listening");
    tokio::spawn(accept(listener, Arc::new(site)));
    Ok(())
}

async fn accept(listener: TcpListener, site: Arc<Site>) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(site.clone().greet(stream))),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

impl Site {
    async fn greet(self: Arc<Self>, stream: TcpStream) {
        let Self::SecureMetrics(_, acceptor, _) = &*self else {
            return self.serve(stream).await;
        };
        match tokio::time::timeout(HANDSHAKE_TIMEOUT, acceptor.accept(stream)).await {
            Ok(Ok(stream)) => self.serve(stream).await,
            Ok(Err(error)) => tracing::debug!(%error, "a TLS handshake failed"),
            Err(_) => {}
        }
    }

    async fn serve(&self, stream: impl AsyncRead + AsyncWrite + Unpin) {
        let service =
            service_fn(|request| async { Ok::<_, Infallible>(self.answer(request).await) });
        // With a timer, hyper drops clients that never finish their headers.
        let mut server = http1::Builder::new();
        server.timer(TokioTimer::new());
        drop(server.serve_connection(TokioIo::new(stream), service).await);
    }

    async fn answer(&self, request: Request<Incoming>) -> Response<String> {
        match (self, request.uri().path()) {
            (Self::Probes(ready), "/readyz") if !ready.load(Ordering::Relaxed) => {
                page(StatusCode::SERVICE_UNAVAILABLE, "not ready")
            }
            (Self::Probes(_), "/healthz" | "/readyz") => page(StatusCode::OK, "ok"),
            (Self::Metrics(metrics), "/metrics") => metrics_page(metrics),
            (Self::SecureMetrics(metrics, _, gatekeeper), path @ "/metrics") => {
                let header = request.headers().get(AUTHORIZATION);
                match gatekeeper
                    .admit(header.and_then(|it| it.to_str().ok()), path)
                    .await
                {
                    Ok(()) => metrics_page(metrics),
                    Err(status) => page(status, status.canonical_reason().unwrap_or_default()),
                }
            }
            _ => page(StatusCode::NOT_FOUND, "not found"),
        }
    }
}

fn metrics_page(metrics: &Metrics) -> Response<String> {
    let mut response = Response::new(metrics.encode());
    let format = HeaderValue::from_static(OPEN_METRICS);
    response.headers_mut().insert(CONTENT_TYPE, format);
    response
}

fn page(status: StatusCode, text: &str) -> Response<String> {
    let mut response = Response::new(format!("{text}\n"));
    *response.status_mut() = status;
    response
}
