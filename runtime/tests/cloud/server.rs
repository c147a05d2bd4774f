//! A small HTTP server that can also misbehave.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use http::{HeaderMap, HeaderName};
use parking_lot::Mutex;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::Value;

/// A request, as the server saw it.
#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    /// The path with its query.
    pub target: String,
    pub headers: HeaderMap,
    pub body: Value,
    /// The body, whether or not it is JSON.
    pub text: String,
}

impl Seen {
    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    pub fn line(&self) -> String {
        format!("{} {}", self.method, self.target)
    }
}

pub enum Reply {
    Http {
        status: u16,
        headers: String,
        body: String,
    },
    HangUp,
    /// Keeps the connection open until the client gives up.
    Silence,
}

impl Reply {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self::Http {
            status,
            headers: String::new(),
            body: body.to_string(),
        }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        if let Self::Http { headers, .. } = &mut self {
            *headers += &format!("{name}: {value}\r\n");
        }
        self
    }
}

type Handler = dyn Fn(&Seen) -> Reply + Send + Sync;

pub struct Server {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    pub fn start(handler: impl Fn(&Seen) -> Reply + Send + Sync + 'static) -> Self {
        Self::with_tls(None, handler)
    }

    pub fn with_tls(
        tls: Option<Arc<ServerConfig>>,
        handler: impl Fn(&Seen) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let seen = Arc::<Mutex<Vec<Seen>>>::default();
        let log = seen.clone();
        let handler: Arc<Handler> = Arc::new(move |request| {
            log.lock().push(request.clone());
            handler(request)
        });
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (tls, handler) = (tls.clone(), handler.clone());
                thread::spawn(move || match tls {
                    Some(tls) => serve(
                        StreamOwned::new(ServerConnection::new(tls).unwrap(), stream),
                        &*handler,
                    ),
                    None => serve(stream, &*handler),
                });
            }
        });
        Self { url, seen }
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().clone()
    }

    pub fn lines(&self) -> Vec<String> {
        self.seen().iter().map(Seen::line).collect()
    }
}

fn serve(stream: impl Read + Write, handler: &Handler) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let mut lines = stream.by_ref().lines();
    let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let mut words = first.split(' ').map(str::to_owned);
    let mut request = Seen {
        method: words.next().unwrap(),
        target: words.next().unwrap(),
        headers: HeaderMap::new(),
        body: Value::Null,
        text: String::new(),
    };
    for line in lines {
        let line = line?;
        let Some((name, value)) = line.split_once(": ") else {
            break;
        };
        request
            .headers
            .append(name.parse::<HeaderName>().unwrap(), value.parse().unwrap());
    }
    let mut body = vec![0; request.header("content-length").parse().unwrap_or(0)];
    stream.read_exact(&mut body)?;
    request.body = serde_json::from_slice(&body).unwrap_or_default();
    request.text = String::from_utf8_lossy(&body).into_owned();

    match handler(&request) {
        Reply::Http {
            status,
            headers,
            body,
        } => {
            let length = body.len();
            let head =
                format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}");
            stream
                .get_mut()
                .write_all(format!("{head}\r\n{headers}\r\n{body}").as_bytes())?;
            stream.get_mut().flush()
        }
        Reply::HangUp => Ok(()),
        Reply::Silence => stream.read_to_end(&mut Vec::new()).map(drop),
    }
}
