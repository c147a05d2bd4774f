//! Takes requests over HTTP, and hands each to the part of the simulator that answers it.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use http::{Method, Request, Response};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tokio::net::TcpListener;
use url::form_urlencoded;

use super::call::{Answer, Call, Reply};
use super::cloud::Cloud;
use super::exchange::Exchange;
use super::faults::{self, Effect, Fault};
use super::login::{Login, Tokens};
use super::resource::Resource;
use super::routes::Route;
use super::{jobs, references};

/// The most that a body may have, other than an upload, which is dropped as it arrives.
const LARGEST_BODY: usize = 4 << 20;

pub(super) struct Server {
    login: Login,
    routes: Vec<Route>,
    cloud: Mutex<Cloud>,
    tokens: Mutex<Tokens>,
    faults: Mutex<Vec<Fault>>,
}

impl Server {
    pub fn new(
        login: Login,
        resources: &'static [Resource],
        delay: Duration,
        page_size: usize,
    ) -> Arc<Self> {
        let routes = |it: &'static Resource| Route::all(it, &login.root(&it.collection.service));
        Arc::new(Self {
            login,
            routes: resources.iter().flat_map(routes).collect(),
            cloud: Mutex::new(Cloud::new(resources, delay, page_size)),
            tokens: Mutex::default(),
            faults: Mutex::default(),
        })
    }

    pub async fn serve(self: Arc<Self>, listener: TcpListener) -> Infallible {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let server = self.clone();
                    // A task of its own carries a request out even if its client hangs up.
                    let service = service_fn(move |request| {
                        let work = tokio::spawn(server.clone().respond(request));
                        async { work.await? }
                    });
                    tokio::spawn(
                        http1::Builder::new().serve_connection(TokioIo::new(stream), service),
                    );
                }
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            }
        }
    }

    /// An error closes the connection.
    async fn respond(self: Arc<Self>, request: Request<Incoming>) -> io::Result<Response<String>> {
        let line = format!("{} {}", request.method(), request.uri());
        let answer = match read(request).await? {
            Ok(call) => self.answer(&call).await,
            Err(refusal) => Some(Err(refusal)),
        };
        let Some(Ok(reply) | Err(reply)) = answer else {
            tracing::info!("lost {line}");
            return Err(io::Error::other("a fault was asked for"));
        };
        let reason = if reply.status < 400 { "" } else { &reply.body };
        tracing::info!("{}  {line} {reason}", reply.status);
        let response = Response::builder().status(reply.status);
        let headers = reply.headers.into_iter();
        let response = headers.fold(response, |it, (name, value)| it.header(name, value));
        response.body(reply.body).map_err(io::Error::other)
    }

    /// Nothing if the reply is to be lost.
    pub async fn answer(&self, call: &Call) -> Option<Answer> {
        if let Some(answer) = self.control(call) {
            return Some(answer);
        }
        let asked_for = |status| Reply::error(status, "a fault was asked for");
        let effect = faults::take(&mut self.faults.lock(), call);
        match effect {
            Some(Effect::Refuse(status)) => return Some(Err(asked_for(status))),
            Some(Effect::Delay(delay)) => tokio::time::sleep(delay).await,
            _ => {}
        }
        let answer = self.carry_out(call, effect == Some(Effect::Fail));
        match effect {
            Some(Effect::LoseReply) => None,
            Some(Effect::ReplaceReply(status)) => Some(Err(asked_for(status))),
            _ => Some(answer),
        }
    }

    /// The simulator's own calls, which need no login.
    fn control(&self, call: &Call) -> Option<Answer> {
        Some(match (&call.method, call.path.as_str()) {
            (&Method::GET, "/simulator/resources") => {
                let mut cloud = self.cloud.lock();
                cloud.advance();
                Ok(Reply::ok(cloud.inventory()))
            }
            (&Method::POST, "/simulator/faults") => match Fault::deserialize(&call.body) {
                Ok(fault) => {
                    self.faults.lock().push(fault);
                    Ok(Reply::empty())
                }
                Err(error) => {
                    let message = format!("this is no fault: {error}. One is {}", faults::EXAMPLE);
                    Err(Reply::error(400, message))
                }
            },
            (&Method::DELETE, "/simulator/faults") => {
                self.faults.lock().clear();
                Ok(Reply::empty())
            }
            (_, path) if path.starts_with("/simulator/") => Err(Reply::error(
                404,
                "the simulator's own calls are GET /simulator/resources, \
                 and POST and DELETE /simulator/faults",
            )),
            _ => return None,
        })
    }

    fn carry_out(&self, call: &Call, is_doomed: bool) -> Answer {
        let (mut cloud, mut tokens) = (self.cloud.lock(), self.tokens.lock());
        cloud.advance();
        if let Some(answer) = self.login.answer(&cloud, &mut tokens, call) {
            return answer;
        }
        let caller = self.login.caller(&tokens, call)?;
        let (route, names) = Route::find(&self.routes, call)
            .ok_or_else(|| Reply::error(404, "the simulator has no such call"))?;
        let has_fallible_job = jobs::fallible(&route.operation).is_some();
        if is_doomed && !has_fallible_job && route.resource.failed_state().is_none() {
            let message = format!(
                "a fault was asked for, and a {} has no failed state",
                route.resource.kind
            );
            return Err(Reply::error(500, message));
        }
        let mut exchange = Exchange {
            cloud: &mut cloud,
            resource: route.resource,
            operation: route.operation,
            call,
            caller,
            names,
            is_doomed,
        };
        references::check_parents(exchange.cloud, route.resource, &exchange.parents())?;
        route.answer(&mut exchange)
    }
}

async fn read(request: Request<Incoming>) -> io::Result<Answer<Call>> {
    let (head, body) = request.into_parts();
    let media_type = head.headers.get("content-type");
    let is = |sort: &str| media_type.is_some_and(|it| it.as_bytes().starts_with(sort.as_bytes()));
    let (mut body, mut bytes) = (pin!(body), Vec::new());
    while let Some(frame) = poll_fn(|cx| body.as_mut().poll_frame(cx)).await {
        let data = frame.map_err(io::Error::other)?.into_data();
        if !is("application/octet-stream") {
            bytes.extend(data.unwrap_or_default());
        }
        if bytes.len() > LARGEST_BODY {
            return Ok(Err(Reply::error(413, "the body has more than 4 MiB")));
        }
    }
    let body = match serde_json::from_slice(&bytes) {
        Ok(body) => body,
        Err(_) if bytes.is_empty() => Value::Null,
        Err(_) if is("application/x-www-form-urlencoded") && !bytes.starts_with(b"{") => {
            String::from_utf8_lossy(&bytes).into()
        }
        Err(error) => {
            return Ok(Err(Reply::error(
                400,
                format!("the body is not JSON: {error}"),
            )));
        }
    };
    let query = head.uri.query().unwrap_or_default().as_bytes();
    Ok(Ok(Call {
        query: form_urlencoded::parse(query).into_owned().collect(),
        path: head.uri.path().to_owned(),
        method: head.method,
        headers: head.headers,
        body,
    }))
}
