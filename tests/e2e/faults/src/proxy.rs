//! A reverse proxy on loopback that records calls and disturbs them by rule.

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::time::Instant;

use futures::stream;
use http::{HeaderMap, Request, Response};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::ServerConfig;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use url::{Url, form_urlencoded};

use crate::message::{decode, encode};
use crate::{Call, Fault, Reply, Rule, RuleHandle};

/// Makes hyper close the connection without a reply.
type HangUp = io::Error;
type Answer = Result<Response<UnsyncBoxBody<Bytes, HangUp>>, HangUp>;

/// Stands in front of some servers, with a port for each. URLs in replies are changed to lead back to it.
#[derive(Clone)]
pub struct Proxy(Arc<Shared>);

struct Shared {
    client: reqwest::Client,
    /// Each server's origin, and the proxy's for it.
    origins: Vec<(String, String)>,
    rules: Mutex<Vec<RuleHandle>>,
    calls: Mutex<Vec<Call>>,
}

/// A new certificate authority, and a certificate from it for 127.0.0.1.
pub struct PrivateCa {
    /// The authority's certificate.
    pub pem: String,
    acceptor: TlsAcceptor,
}

impl PrivateCa {
    /// Makes the keys and certificates.
    pub fn generate() -> Self {
        let generate = || -> Result<Self, Box<dyn Error>> {
            let mut authority = CertificateParams::default();
            authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
            authority.distinguished_name.push(DnType::CommonName, "private CA");
            let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;
            let key = KeyPair::generate()?;
            let leaf =
                CertificateParams::new(["127.0.0.1".to_owned()])?.signed_by(&key, &authority)?;
            let config = ServerConfig::builder_with_provider(crate::lab::cryptography().into())
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(vec![leaf.der().clone()], key.serialize_der().try_into()?)?;
            Ok(Self { pem: authority.pem(), acceptor: Arc::new(config).into() })
        };
        generate().expect("a private CA")
    }
}

impl Proxy {
    pub(crate) async fn start(
        client: reqwest::Client,
        servers: Vec<String>,
        tls: Option<&PrivateCa>,
    ) -> Self {
        let scheme = if tls.is_some() { "https" } else { "http" };
        let (mut origins, mut listeners) = (Vec::new(), Vec::new());
        for server in servers {
            let listener = TcpListener::bind("127.0.0.1:0").await.expect("a port on loopback");
            let address = listener.local_addr().expect("the port's number");
            origins.push((server.clone(), format!("{scheme}://{address}")));
            listeners.push((server, listener));
        }
        let (rules, calls) = Default::default();
        let proxy = Self(Arc::new(Shared { client, origins, rules, calls }));
        for (server, listener) in listeners {
            tokio::spawn(proxy.clone().accept(listener, server, tls.map(|ca| ca.acceptor.clone())));
        }
        proxy
    }

    /// Puts `rule` in force.
    pub fn add(&self, rule: Rule) -> RuleHandle {
        let handle = RuleHandle::new(rule);
        self.0.rules.lock().push(handle.clone());
        handle
    }

    /// The calls so far that [`Call::is`] `method` and `path`, in order of arrival.
    pub fn calls(&self, method: &str, path: &str) -> Vec<Call> {
        self.0.calls.lock().iter().filter(|call| call.is(method, path)).cloned().collect()
    }

    /// `text`, with each URL of a real server changed to lead through the proxy.
    pub fn reroute(&self, text: &str) -> String {
        self.0.origins.iter().fold(text.to_owned(), |text, (real, ours)| text.replace(real, ours))
    }

    /// A line for each call.
    pub(crate) fn transcript(&self, start: Instant) -> String {
        let line = |Call { at, method, path, query, served, .. }: &Call| {
            let at = at.duration_since(start).as_secs_f64();
            format!("{at:8.3} {method} {path} {query:?} served: {served:?}\n")
        };
        self.0.calls.lock().iter().map(line).collect()
    }

    async fn accept(self, listener: TcpListener, server: String, tls: Option<TlsAcceptor>) {
        while let Ok((stream, _)) = listener.accept().await {
            let (proxy, server, tls) = (self.clone(), server.clone(), tls.clone());
            stream.set_nodelay(true).ok();
            tokio::spawn(async move {
                match tls {
                    Some(tls) => proxy.serve(tls.accept(stream).await.ok()?, server).await,
                    None => proxy.serve(stream, server).await,
                }
            });
        }
    }

    async fn serve(
        self,
        stream: impl AsyncRead + AsyncWrite + Unpin,
        server: String,
    ) -> Option<()> {
        // In a task of its own, a call goes on when its client has gone, as it would on a real server.
        let service = service_fn(|request| {
            let task = tokio::spawn(self.clone().answer(request, server.clone()));
            async { task.await? }
        });
        http1::Builder::new().serve_connection(TokioIo::new(stream), service).await.ok()
    }

    async fn answer(self, request: Request<Incoming>, server: String) -> Answer {
        let mut call = read(request).await.map_err(HangUp::other)?;
        let number = {
            let mut calls = self.0.calls.lock();
            calls.push(call.clone());
            calls.len() - 1
        };
        let verdict = self.judge(&call, |fault| !matches!(fault, Fault::HoldEvents));
        match &verdict {
            Some((Fault::Refuse(reply), _)) => return respond(reply.clone()),
            Some((Fault::Disconnect, _)) => return Err(HangUp::other("disconnected by a rule")),
            Some((Fault::Hang, rule)) => {
                rule.lifted().await;
                return Err(HangUp::other("hung by a rule"));
            }
            Some((Fault::Hold, rule)) => rule.lifted().await,
            Some((Fault::Delay(delay), _)) => tokio::time::sleep(*delay).await,
            Some((Fault::EditRequest(edit), _)) => edit(&mut call),
            _ => {}
        }

        let response = self.forward(&call, &server).await.map_err(HangUp::other)?;
        self.0.calls.lock()[number].served = Some(response.status().as_u16());
        if call.parameter("watch").is_some() {
            return self.relay(call, response);
        }
        // Barbican's URLs are its IDs, and it takes none back that has another address.
        let has_ids = ["/v1/secrets", "/v1/containers"].iter().any(|it| call.path.starts_with(it));
        let edit = |text: String| match has_ids || call.path.starts_with("/v2/lbaas/listeners") {
            true => text,
            false => self.reroute(&text),
        };
        let mut reply = Reply::read(response, edit).await.map_err(HangUp::other)?;
        match &verdict {
            Some((Fault::LoseReply, _)) => return Err(HangUp::other("lost by a rule")),
            Some((Fault::HoldReply, rule)) => rule.lifted().await,
            Some((Fault::EditReply(edit), _)) => edit(&call, &mut reply),
            _ => {}
        }
        respond(reply)
    }

    fn judge(&self, call: &Call, wanted: fn(&Fault) -> bool) -> Option<(Fault, RuleHandle)> {
        let rules = self.0.rules.lock().clone();
        rules.into_iter().find_map(|rule| Some((rule.apply(call, wanted)?, rule)))
    }

    async fn forward(&self, call: &Call, server: &str) -> reqwest::Result<reqwest::Response> {
        let mut url = Url::parse(server).expect("a server's origin");
        url.set_path(&call.path);
        if !call.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&call.query);
        }
        let request = self.0.client.request(call.method.clone(), url);
        // A JSON body may be a lone string, which has to keep its quotes.
        let is_json = call.headers.get("content-type").is_some_and(|it| it == "application/json");
        let is_quoted = is_json && call.body.is_string();
        let body = if is_quoted { call.body.to_string() } else { encode(&call.body) };
        let mut headers = end_to_end(call.headers.clone());
        if call.headers.get("connection").is_some_and(|it| it == "close") {
            headers.insert("connection", http::HeaderValue::from_static("close"));
        }
        request.headers(headers).body(body).send().await
    }

    /// Passes a watch's events on as they come.
    fn relay(self, call: Call, response: reqwest::Response) -> Answer {
        let head = Response::builder().status(response.status());
        let events =
            stream::try_unfold((self, call, response), async |(proxy, call, mut response)| {
                let Some(chunk) = response.chunk().await.map_err(HangUp::other)? else {
                    return Ok(None);
                };
                while let Some((_, rule)) = proxy.judge(&call, |it| matches!(it, Fault::HoldEvents))
                {
                    rule.lifted().await;
                }
                Ok::<_, HangUp>(Some((Frame::data(chunk), (proxy, call, response))))
            });
        head.body(StreamBody::new(events).boxed_unsync()).map_err(HangUp::other)
    }
}

/// Answers calls on a port of loopback for as long as the test runs. Returns that origin.
pub async fn serve(answer: impl Fn(&Call) -> Reply + Clone + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a port on loopback");
    let origin = format!("http://{}", listener.local_addr().expect("the port's number"));
    let service = service_fn(move |request| {
        let answer = answer.clone();
        async move { respond(answer(&read(request).await.map_err(HangUp::other)?)) }
    });
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            stream.set_nodelay(true).ok();
            let stream = TokioIo::new(stream);
            tokio::spawn(http1::Builder::new().serve_connection(stream, service.clone()));
        }
    });
    origin
}

async fn read(request: Request<Incoming>) -> hyper::Result<Call> {
    let (head, body) = request.into_parts();
    let query = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
    Ok(Call {
        at: Instant::now(),
        path: head.uri.path().to_owned(),
        query: query.into_owned().collect(),
        method: head.method,
        headers: head.headers,
        body: decode(&String::from_utf8_lossy(&body.collect().await?.to_bytes())),
        served: None,
    })
}

fn respond(reply: Reply) -> Answer {
    let body = Full::from(encode(&reply.body)).map_err(HangUp::other).boxed_unsync();
    let mut response =
        Response::builder().status(reply.status).body(body).map_err(HangUp::other)?;
    *response.headers_mut() = end_to_end(reply.headers);
    Ok(response)
}

fn end_to_end(mut headers: HeaderMap) -> HeaderMap {
    for name in ["host", "connection", "content-length", "transfer-encoding", "accept-encoding"] {
        headers.remove(name);
    }
    headers
}
