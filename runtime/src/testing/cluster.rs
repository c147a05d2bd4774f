//! Kubernetes objects in memory, and as much of an API server for them as a hook's test needs.

use std::future::poll_fn;
use std::net::Ipv4Addr;
use std::pin::Pin;
use std::sync::Arc;

use async_trait::async_trait;
use http::{Method, Request, Response, Uri};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::core::{ApiResource, GroupVersionKind};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::script::{Answer, Script};
use crate::cloud::tls;
use crate::cluster::{SecretData, config_map_data, secret_data};
use crate::error::Result;
use crate::kind::KindName;
use crate::watching::Shelf;

/// That of the rig's object, and of any other that names none.
const NAMESPACE: &str = "default";

/// Clones hold the same objects.
#[derive(Clone, Default)]
pub(super) struct Objects(Arc<Mutex<Vec<Value>>>);

/// What a request's path names.
struct Place<'a> {
    api_version: String,
    namespace: Option<&'a str>,
    plural: &'a str,
    name: Option<&'a str>,
}

/// An HTTP status and a message.
type Refusal = (u16, String);

impl Objects {
    pub fn add(&self, mut object: Value) {
        let texts = [
            &object["apiVersion"],
            &object["kind"],
            &object["metadata"]["name"],
        ];
        assert!(
            texts.into_iter().all(Value::is_string),
            "a Kubernetes object needs apiVersion, kind and metadata.name"
        );
        if object["metadata"]["namespace"].is_null() {
            object["metadata"]["namespace"] = NAMESPACE.into();
        }
        self.0.lock().push(object);
    }

    /// An object in the rig's namespace.
    pub fn find(&self, kind: &str, name: &str) -> Option<Value> {
        let is_it = |object: &&Value| {
            let metadata = &object["metadata"];
            object["kind"] == kind && metadata["name"] == name && metadata["namespace"] == NAMESPACE
        };
        self.0.lock().iter().find(is_it).cloned()
    }

    /// A client of a server on loopback, which lasts as long as the present Tokio runtime.
    pub fn serve(&self, script: Script) -> std::io::Result<kube::Client> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let url = Uri::try_from(format!("http://{}", listener.local_addr()?));
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let (objects, script) = (self.clone(), Arc::new(Mutex::new(script)));
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (objects, script) = (objects.clone(), script.clone());
                let service = service_fn(move |it| objects.clone().respond(script.clone(), it));
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        });
        // kube takes the process's.
        tls::cryptography();
        let mut config = kube::Config::new(url.map_err(std::io::Error::other)?);
        config.root_cert = Some(Vec::new());
        config.try_into().map_err(std::io::Error::other)
    }

    async fn respond(
        self,
        script: Arc<Mutex<Script>>,
        request: Request<Incoming>,
    ) -> Result<Response<String>, Box<dyn std::error::Error + Send + Sync>> {
        let (head, mut body) = request.into_parts();
        let mut bytes = Vec::new();
        while let Some(frame) = poll_fn(|cx| Pin::new(&mut body).poll_frame(cx)).await {
            bytes.extend(frame?.into_data().unwrap_or_default());
        }
        let body = serde_json::from_slice(&bytes).unwrap_or_default();
        let scripted = script.lock().answer(head.method.as_str(), head.uri.path());
        let result = match scripted {
            Some(Answer::Reply(body)) => Ok(body),
            Some(Answer::Refusal(code, message)) => Err((code, message)),
            Some(Answer::Lost) => return Err("the reply is lost".into()),
            None => self.carry_out(&head, body),
        };
        let (code, body) = match result {
            Ok(body) => (200, body),
            Err((code, message)) => (code, failure(code, &message)),
        };
        Ok(Response::builder().status(code).body(body.to_string())?)
    }

    fn carry_out(&self, head: &http::request::Parts, mut body: Value) -> Result<Value, Refusal> {
        let place = Place::parse(head.uri.path()).ok_or_else(|| unsupported("this path"))?;
        let objects = &mut *self.0.lock();
        let name = place.name.or(body["metadata"]["name"].as_str());
        let name = name.map(str::to_owned);
        let is_named =
            |it: &Value| place.holds(it) && it["metadata"]["name"].as_str() == name.as_deref();
        let found = objects.iter().position(is_named);
        let title = format!("{} {:?}", place.plural, name.unwrap_or_default());
        let media_type = head.headers.get(http::header::CONTENT_TYPE);
        let is_apply = media_type.is_some_and(|it| it == "application/apply-patch+yaml");
        match (&head.method, found) {
            (&Method::GET, _) if place.name.is_none() => list(objects, &place, &head.uri),
            (&Method::DELETE, _) if place.name.is_none() => {
                Err(unsupported("deleting a collection"))
            }
            (&Method::POST, Some(_)) => Err((409, format!("{title} already exists"))),
            (method, None) if method == Method::POST || is_apply => {
                body["metadata"]["namespace"] = place.namespace.unwrap_or(NAMESPACE).into();
                objects.push(body.clone());
                Ok(body)
            }
            (_, None) => Err((404, format!("{title} not found"))),
            (&Method::DELETE, Some(at)) => Ok(objects.remove(at)),
            (&Method::PATCH, _) if !body.is_object() => Err(unsupported("JSON patches")),
            (method, Some(at)) => {
                match *method {
                    Method::PATCH => merge(&mut objects[at], body),
                    Method::PUT => {
                        body["metadata"]["namespace"] = objects[at]["metadata"]["namespace"].take();
                        objects[at] = body;
                    }
                    _ => {}
                }
                Ok(objects[at].clone())
            }
        }
    }
}

#[async_trait]
impl Shelf for Objects {
    fn version(&self, kind: KindName, name: &str) -> Option<u64> {
        self.find(kind.kind, name).map(|_| 1)
    }

    async fn data(&self, kind: KindName, name: &str) -> Result<Option<Arc<SecretData>>> {
        let data = |object: Value| match kind {
            KindName::SECRET => Secret::deserialize(object).map(|mut secret| {
                let texts = secret.string_data.take().into_iter().flatten();
                let mut data = secret_data(secret);
                data.extend(texts.map(|(key, text)| (key, text.into_bytes())));
                data
            }),
            _ => ConfigMap::deserialize(object).map(config_map_data),
        };
        let data = self.find(kind.kind, name).map(data).transpose();
        let data = data.unwrap_or_else(|error| panic!("{}/{name} is invalid: {error}", kind.kind));
        Ok(data.map(Arc::new))
    }
}

impl<'a> Place<'a> {
    fn parse(path: &'a str) -> Option<Self> {
        let segments: Vec<_> = path.split('/').skip(1).collect();
        let (api_version, rest) = match &segments[..] {
            ["api", version, rest @ ..] => ((*version).to_owned(), rest),
            ["apis", group, version, rest @ ..] => (format!("{group}/{version}"), rest),
            _ => return None,
        };
        let (namespace, rest) = match rest {
            ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (Some(*namespace), rest),
            _ => (None, rest),
        };
        let (plural, name) = match *rest {
            [plural] => (plural, None),
            [plural, name] | [plural, name, "status"] => (plural, Some(name)),
            _ => return None,
        };
        Some(Self {
            api_version,
            namespace,
            plural,
            name,
        })
    }

    /// Whether `object` is in this collection.
    fn holds(&self, object: &Value) -> bool {
        let kind = GroupVersionKind::gvk("", "", object["kind"].as_str().unwrap_or_default());
        object["apiVersion"] == *self.api_version
            && ApiResource::from_gvk(&kind).plural == self.plural
            && (self.namespace).is_none_or(|namespace| object["metadata"]["namespace"] == namespace)
    }
}

fn list(objects: &[Value], place: &Place<'_>, uri: &Uri) -> Result<Value, Refusal> {
    let mut items: Vec<_> = objects.iter().filter(|it| place.holds(it)).collect();
    for (name, value) in url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()) {
        match &*name {
            "fieldSelector" | "watch" => return Err(unsupported(&name)),
            "labelSelector" if value.contains(['!', '(']) => {
                return Err(unsupported("selectors other than `key` and `key=value`"));
            }
            "labelSelector" => items.retain(|it| value.split(',').all(|term| has_label(it, term))),
            _ => {}
        }
    }
    Ok(json!({"apiVersion": place.api_version, "kind": "List", "metadata": {}, "items": items}))
}

fn has_label(object: &Value, term: &str) -> bool {
    let labels = &object["metadata"]["labels"];
    match term.split_once('=') {
        Some((key, value)) => labels[key] == value.trim_start_matches('='),
        None => term.is_empty() || labels[term].is_string(),
    }
}

/// Applies a JSON merge patch.
fn merge(target: &mut Value, patch: Value) {
    let Value::Object(changes) = patch else {
        return *target = patch;
    };
    let mut fields = target.as_object().cloned().unwrap_or_default();
    for (key, change) in changes {
        if change.is_null() {
            fields.remove(&key);
        } else {
            merge(fields.entry(key).or_insert(Value::Null), change);
        }
    }
    *target = fields.into();
}

fn unsupported(what: &str) -> Refusal {
    let remedy = "Choose the answer with Rig::reply";
    (
        400,
        format!("the test rig does not support {what}. {remedy}"),
    )
}

fn failure(code: u16, message: &str) -> Value {
    let reason = match code {
        403 => "Forbidden",
        404 => "NotFound",
        409 if message.ends_with("already exists") => "AlreadyExists",
        409 => "Conflict",
        _ => "",
    };
    json!({
        "apiVersion": "v1", "kind": "Status", "status": "Failure",
        "code": code, "reason": reason, "message": message,
    })
}
