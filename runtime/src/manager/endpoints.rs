//! The HTTP endpoints for probes and metrics.

use std::convert::Infallible;
use std::future::ready;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http::header::{CONTENT_TYPE, HeaderValue};
use http::{Response, StatusCode};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;

use super::Fatal;
use super::flags::Flags;
use crate::metrics::Metrics;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Answers a path, if it knows it.
type Routes = Arc<dyn Fn(&str) -> Option<Response<String>> + Send + Sync>;

pub(super) struct Endpoints {
    ready: Arc<AtomicBool>,
}

impl Endpoints {
    /// Serves until the process ends. It is not ready at first.
    pub async fn start(flags: &Flags, metrics: Arc<Metrics>) -> Result<Self, Fatal> {
        let ready = Arc::new(AtomicBool::new(false));
        let is_ready = ready.clone();
        let probes = move |path: &str| match path {
            "/healthz" => Some(page(StatusCode::OK, "ok")),
            "/readyz" if is_ready.load(Ordering::Relaxed) => Some(page(StatusCode::OK, "ok")),
            "/readyz" => Some(page(StatusCode::SERVICE_UNAVAILABLE, "not ready")),
            _ => None,
        };
        let metrics = move |path: &str| {
            let mut response = (path == "/metrics").then(|| Response::new(metrics.encode()))?;
            let format = HeaderValue::from_static(OPEN_METRICS);
            response.headers_mut().insert(CONTENT_TYPE, format);
            Some(response)
        };
        listen(&flags.health_probe_bind_address, Arc::new(probes)).await?;
        if !flags.metrics_secure {
            listen(&flags.metrics_bind_address, Arc::new(metrics)).await?;
        } else if flags.metrics_bind_address != "0" {
            tracing::warn!(
                "serving no metrics: there is no HTTPS. For plain HTTP, pass --metrics-secure=false"
            );
        }
        Ok(Self { ready })
    }

    pub fn set_ready(&self, ready: bool) {
        self.ready.store(ready, Ordering::Relaxed);
    }
}

/// Takes Go's addresses: `host:port`, `:port` for every interface, and `0` for none.
async fn listen(address: &str, routes: Routes) -> Result<(), Fatal> {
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
    tokio::spawn(accept(listener, routes));
    Ok(())
}

async fn accept(listener: TcpListener, routes: Routes) {
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            }
        };
        let routes = routes.clone();
        let service = service_fn(move |request| {
            let missing = || page(StatusCode::NOT_FOUND, "not found");
            let response = routes(request.uri().path()).unwrap_or_else(missing);
            ready(Ok::<_, Infallible>(response))
        });
        // With a timer, hyper drops clients that never finish their headers.
        let mut server = http1::Builder::new();
        server.timer(TokioTimer::new());
        tokio::spawn(server.serve_connection(TokioIo::new(stream), service));
    }
}

fn page(status: StatusCode, text: &str) -> Response<String> {
    let mut response = Response::new(format!("{text}\n"));
    *response.status_mut() = status;
    response
}
