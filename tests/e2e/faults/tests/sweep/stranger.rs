//! Calls to any service that do not come from the manager.

use std::collections::BTreeMap;
use std::time::Instant;

use orc_faults::{Cloud, Reply, eventually_within, secs};
use serde_json::Value;
use url::Url;

use crate::knowledge::{Request, Step};
use crate::model::text;
use crate::server::{SERVICE, Server};
use crate::stage::{Stage, patience};
use crate::swift;

/// A direct line to one service. Paths are below its versioned root.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    cloud: &'a Cloud,
    service: &'a str,
    root: &'a str,
    server: Option<&'a Server>,
    /// What a refused read says of a resource that does not exist, if it is no 404.
    pub missing: Option<&'a str>,
    pub microversion: Option<&'a str>,
    /// The media type of a PATCH, if it is not plain JSON.
    pub patch_type: Option<&'a str>,
    /// A further header of every call.
    pub header: Option<(&'static str, &'a str)>,
}

/// What stands for each `{name}` in a call.
#[derive(Clone, Default)]
pub struct Names(pub BTreeMap<String, String>);

/// Something that a stranger has made.
#[derive(Clone)]
pub struct Made {
    pub id: String,
    service: String,
    pub item: String,
    /// A text that the reply to a read of `item` has for as long as the thing is there.
    pub shows: Option<String>,
    undo: Request,
}

impl<'a> Line<'a> {
    pub fn new(cloud: &'a Cloud, service: &'a str) -> Self {
        let (root, microversion) = match service {
            "block-storage" => ("/v3", Some("3.63")),
            "compute" => ("/v2.1", Some("2.71")),
            "container-infra" => ("/v1", Some("1.10")),
            "identity" => ("/v3", None),
            "key-manager" => ("/v1", None),
            "network" => ("/v2.0", None),
            "orchestration" => ("/v1/{our-project}", None),
            "placement" => ("", Some("1.20")),
            "shared-file-system" => ("/v2", Some("2.81")),
            _ => ("/v2", None),
        };
        Self {
            cloud,
            service,
            root,
            microversion,
            server: None,
            missing: None,
            patch_type: None,
            header: None,
        }
    }

    /// A line to the one service of a server that is not OpenStack.
    pub fn to(server: &'a Server, cloud: &'a Cloud) -> Self {
        Self { root: &server.root, server: Some(server), ..Self::new(cloud, SERVICE) }
    }

    /// Sends a call such as `POST networks`. A path with a leading slash is whole.
    pub async fn call(&self, call: &str, body: Value) -> Reply {
        let (method, path) = call.split_once(' ').expect("a method and a path");
        if self.service == swift::SERVICE {
            return swift::call(self.cloud, method, path, body).await;
        }
        // Barbican's IDs are URLs, of which a path takes only the end.
        let path = match path.split_once("http://") {
            Some((_, url)) if self.service == "key-manager" => &url[url.find('/').unwrap_or(0)..],
            _ => path,
        };
        let path =
            if path.starts_with('/') { path.into() } else { format!("{}/{path}", self.root) };
        let mut path = path.replace("{our-project}", &self.cloud.project_id);
        let mut headers = Vec::from_iter(self.header.map(|(name, it)| (name, it.to_owned())));
        // Barbican follows some of its 204s with a body, which spoils the connection.
        if self.service == "key-manager" {
            headers.push(("connection", "close".to_owned()));
        }
        if let Some(version) = self.microversion {
            let name = if self.service == "block-storage" { "volume" } else { self.service };
            headers.push(("openstack-api-version", format!("{name} {version}")));
            headers.push(("x-openstack-manila-api-version", version.to_owned()));
        }
        if let Some(media_type) = self.patch_type.filter(|_| method == "PATCH") {
            headers.push(("content-type", media_type.to_owned()));
        }
        let (start, mut has_logged_in) = (Instant::now(), false);
        loop {
            let mut headers = headers.clone();
            if let Some(server) = self.server {
                headers.push(server.credential(self.cloud).await);
            }
            let reply =
                self.cloud.send_with(self.service, method, &path, &headers, body.clone()).await;
            if reply.status == 403
                && !has_logged_in
                && self.server.is_some_and(Server::forget_token)
            {
                has_logged_in = true;
                continue;
            }
            // Heat sends a call on a stack's ID on to the path that has its name too.
            let location = reply.headers.get("location").filter(|_| reply.status == 302);
            if let Some(target) = location.and_then(|it| it.to_str().ok()?.parse::<Url>().ok())
                && target.path() != path
            {
                target.path().clone_into(&mut path);
                continue;
            }
            // Octavia's word for a load balancer that is busy with an earlier change.
            let is_busy = reply.status == 409 && reply.body.to_string().contains("immutable");
            if !is_busy || start.elapsed() > patience() {
                return reply;
            }
            tokio::time::sleep(secs(0.5)).await;
        }
    }

    /// The reply to a read, once the resource is not on its way to another state. `None` if it is gone.
    pub async fn at_rest(&self, path: &str) -> Option<Value> {
        let check = async || {
            let reply = self.call(&format!("GET {path}"), Value::Null).await;
            let says_missing = |text| reply.status >= 400 && reply.body.to_string().contains(text);
            if reply.status == 404 || self.missing.is_some_and(says_missing) {
                return Ok(None);
            }
            // Magnum cannot show a cluster that it is still storing.
            if reply.status == 400 && reply.body.to_string().contains("attribute master_count") {
                return Err(reply.body.to_string());
            }
            let body = reply.ok();
            let state = find(&body, "provisioning_status").or(find(&body, "stack_status"));
            let state = state.or_else(|| {
                // Nothing takes Neutron's VPNs out of their pending states, or a member of an image.
                find(&body, "status").filter(|_| !["network", "image"].contains(&self.service))
            });
            match state.map(text).unwrap_or_default().to_lowercase().as_str() {
                "deleted" | "delete_complete" => Ok(None),
                state
                    if state.starts_with("pending")
                        || state.ends_with("ing")
                        || state.ends_with("in_progress")
                        || state == "build" =>
                {
                    Err(state.to_owned())
                }
                _ => Ok(Some(body)),
            }
        };
        eventually_within(patience(), &format!("{path} to come to rest"), check).await
    }
}

impl Names {
    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.0.insert(name.to_owned(), value.into());
    }

    pub fn fill(&self, template: &str) -> String {
        let fill =
            |text: String, (name, value): (_, &String)| text.replace(&format!("{{{name}}}"), value);
        self.0.iter().fold(template.to_owned(), fill)
    }

    pub fn request(&self, call: &str, body: &Value) -> Request {
        let body = serde_json::from_str(&self.fill(&body.to_string())).expect("JSON");
        Request { call: self.fill(call), body }
    }
}

/// Takes the steps in turn. What they make joins the stage's litter.
pub async fn perform(stage: &Stage, service: &str, steps: &[Step], mut names: Names) {
    for step in steps {
        let service = step.service.as_deref().unwrap_or(service);
        let mut line = stage.stranger(service);
        line.microversion = step.microversion.as_deref().or(line.microversion);
        let Request { call, body } = names.request(&step.call, &step.body);
        let reply = line.call(&call, body).await;
        assert!(reply.status < 300, "a stranger's {call} got {}: {}", reply.status, reply.body);
        let id =
            step.id.as_ref().map_or_else(|| find(&reply.body, "id"), |at| reply.body.pointer(at));
        let location = reply.headers.get("location").filter(|_| stage.server.is_some());
        let in_location = location.and_then(|it| it.to_str().ok()?.rsplit('/').next());
        let id = id.map(text).or(in_location.map(str::to_owned)).unwrap_or_default();
        names.set(step.name.as_deref().unwrap_or("new"), &id);
        let item = match (&step.item, call.split_once(' ')) {
            (Some(item), _) => names.fill(item),
            (None, Some(("POST", path))) if !id.is_empty() => format!("{path}/{id}"),
            (None, Some(("PUT", path))) if step.body.is_null() => path.to_owned(),
            _ => continue,
        };
        let undo = match &step.undo {
            Some(undo) => names.request(&undo.call, &undo.body),
            None => Request { call: format!("DELETE {item}"), body: Value::Null },
        };
        let shows = step.shows.as_ref().map(|shown| names.fill(shown));
        let made = Made { id, service: service.to_owned(), item, shows, undo };
        stage.litter.borrow_mut().push(made.clone());
        let is_there = async || made.read(stage).await.ok_or_else(|| "it is not there".to_owned());
        eventually_within(patience(), &format!("the result of a stranger's {call}"), is_there)
            .await;
    }
}

impl Made {
    /// What the cloud shows of it, if it is still there.
    pub async fn read(&self, stage: &Stage) -> Option<String> {
        let shown = stage.stranger(&self.service).at_rest(&self.item).await?.to_string();
        self.shows.as_ref().is_none_or(|text| shown.contains(text)).then_some(shown)
    }

    pub async fn remove(&self, stage: &Stage) {
        let Request { call, body } = &self.undo;
        let (line, mut is_sent) = (stage.stranger(&self.service), false);
        let is_gone = async || {
            if self.read(stage).await.is_none() {
                return Ok(());
            }
            if is_sent {
                return Err("it is still there".to_owned());
            }
            let reply = line.call(call, body.clone()).await;
            // Keystone goes on reading from its cache what a cascade has taken.
            if reply.status == 404 {
                return Ok(());
            }
            is_sent = reply.status < 300;
            Err(format!("{}: {}", reply.status, reply.body))
        };
        eventually_within(patience(), &format!("a stranger's {call}"), is_gone).await;
    }
}

/// The value of `key` in a reply: at the top, or inside its envelope, which may hold a list.
pub fn find<'a>(body: &'a Value, key: &str) -> Option<&'a Value> {
    let inside = |inner: &'a Value| inner.get(key).or_else(|| inner.get(0)?.get(key));
    body.get(key).or_else(|| body.as_object()?.values().find_map(inside))
}
