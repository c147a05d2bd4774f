//! A REST API that ignores filters, and fails on request.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::cloud::{
    CloudError, Conventions, Credentials, Provider, Request, Response, Scope, Service, Session,
};

const LATENCY: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct FakeCloud(Mutex<State>);

#[derive(Default)]
struct State {
    /// By path.
    resources: BTreeMap<String, Value>,
    created: u32,
    calls: Vec<&'static str>,
    faults: Vec<(&'static str, Fault)>,
    next_state: Option<&'static str>,
    respell: Option<fn(&mut Value)>,
    is_protected: Option<fn(&Value) -> bool>,
    hidden: Option<&'static str>,
    owner: Option<&'static str>,
}

/// What becomes of one call.
#[derive(Clone, Copy)]
pub enum Fault {
    /// It is refused with the service's own error.
    Refuse(u16, &'static str),
    /// A web server answers in the service's place.
    Html(u16),
    /// It is refused, with a `Retry-After` of this many seconds.
    Throttle(u64),
    /// It is carried out after this many seconds, but fails at once with no reply.
    Unanswered(u64),
    /// It is held back for this many seconds, fails with no reply, and is carried out 30 s later.
    HeldBack(u64),
    /// It never arrives.
    Lost,
    /// It is carried out, and the reply takes this many seconds.
    Slow(u64),
    /// It is accepted, and has no effect.
    Ignored,
    /// A second later it is answered with a resource that exists, and makes one only if none does.
    Deduplicated,
}

struct FakeSession {
    cloud: Arc<FakeCloud>,
    name: String,
    project: String,
}

impl FakeCloud {
    /// Makes the next call of `verb` that has no fault yet fail. `LIST` is a verb of its own.
    pub fn fail(&self, verb: &'static str, fault: Fault) {
        self.0.lock().faults.push((verb, fault));
    }

    /// The state in which the next create, update or delete leaves its resource.
    pub fn next_state(&self, state: &'static str) {
        self.0.lock().next_state = Some(state);
    }

    /// Adds a widget that no controller made.
    pub fn plant(&self, name: &str) -> String {
        let widget = json!({"name": name, "peers": []});
        let widget = self.0.lock().create("project-1", "widgets", widget);
        widget["id"].as_str().unwrap().to_owned()
    }

    /// Adds a part that no controller made.
    pub fn plant_part(&self, widget: &str, part: Value) {
        let path = format!("widgets/{widget}/parts");
        self.0.lock().create("project-1", &path, part);
    }

    /// What the server does to whatever it stores.
    pub fn respell(&self, respell: fn(&mut Value)) {
        self.0.lock().respell = Some(respell);
    }

    /// Which resources it refuses to delete.
    pub fn protect(&self, is_protected: fn(&Value) -> bool) {
        self.0.lock().is_protected = Some(is_protected);
    }

    /// A field that it stores and never shows.
    pub fn hide(&self, field: &'static str) {
        self.0.lock().hidden = Some(field);
    }

    /// The project that every read names, as one by an administrator may.
    pub fn show_owner(&self, project: &'static str) {
        self.0.lock().owner = Some(project);
    }

    pub fn set(&self, id: &str, field: &str, value: impl serde::Serialize) {
        let resources = &mut self.0.lock().resources;
        resources.get_mut(&format!("widgets/{id}")).unwrap()[field] = json!(value);
    }

    pub fn remove(&self, id: &str) {
        let resources = &mut self.0.lock().resources;
        resources.remove(&format!("widgets/{id}")).unwrap();
        resources.retain(|path, _| !path.starts_with(&format!("widgets/{id}/")));
    }

    pub fn widget(&self, id: &str) -> Value {
        self.0.lock().with_parts(&format!("widgets/{id}"))
    }

    pub fn paths(&self) -> Vec<String> {
        self.0.lock().resources.keys().cloned().collect()
    }

    pub fn count(&self, verb: &str) -> usize {
        let calls = &self.0.lock().calls;
        calls.iter().filter(|call| **call == verb).count()
    }

    pub fn take_calls(&self) -> Vec<&'static str> {
        std::mem::take(&mut self.0.lock().calls)
    }
}

impl State {
    fn create(&mut self, project: &str, collection: &str, mut resource: Value) -> Value {
        self.created += 1;
        let id = format!("id-{}", self.created);
        let path = format!("{collection}/{id}");
        resource["id"] = id.into();
        resource["project"] = project.into();
        resource["state"] = self.next_state.take().unwrap_or("READY").into();
        self.respell.inspect(|respell| respell(&mut resource));
        self.resources.insert(path, resource.clone());
        resource
    }

    /// The resource at `path`, with any `parts` in the order of their creation.
    fn with_parts(&self, path: &str) -> Value {
        let (mut resource, below) = (self.resources[path].clone(), format!("{path}/"));
        self.owner
            .inspect(|owner| resource["project"] = (*owner).into());
        let all = self.resources.iter();
        let mut parts: Vec<_> = all.filter(|(path, _)| path.starts_with(&below)).collect();
        parts.sort_by_key(|(path, _)| path.len());
        if !parts.is_empty() {
            resource["parts"] = parts.into_iter().map(|(_, part)| part.clone()).collect();
        }
        resource
    }

    fn reply(&mut self, project: &str, request: Request) -> Result<Value, CloudError> {
        let mut reply = self.serve(project, request)?;
        if let (Some(field), Some(fields)) = (self.hidden, reply.as_object_mut()) {
            fields.remove(field);
        }
        Ok(reply)
    }

    fn serve(&mut self, project: &str, request: Request) -> Result<Value, CloudError> {
        let (verb, body) = (verb(&request), request.body.unwrap_or_default());
        let path = request.path.trim_end_matches("/tags");
        let visible =
            |resource: &Value| resource["project"] == project || resource["shared"] == "yes";
        if verb == "POST" {
            let mut created = self.create(project, path, body);
            created["shown_once"] = format!("secret-{}", self.created).into();
            return Ok(created);
        }
        if verb == "LIST" {
            let within = |found: &str| found.rsplit_once('/').unwrap().0 == path;
            let all = self.resources.iter();
            let listed = all.filter(|(found, resource)| within(found) && visible(resource));
            return Ok(listed.map(|(_, resource)| resource.clone()).collect());
        }
        let id = path.rsplit('/').next().unwrap();
        let resource = self.resources.get_mut(path).filter(|found| visible(found));
        let resource = resource.ok_or_else(|| refusal(404, &format!("{id} not found")))?;
        for (field, value) in body.as_object().into_iter().flatten() {
            resource[field] = value.clone();
        }
        match verb {
            "PUT" => self.respell.iter().for_each(|respell| respell(resource)),
            "DELETE" if self.is_protected.is_some_and(|it| it(resource)) => {
                return Err(refusal(403, "it is protected"));
            }
            _ => {}
        }
        match (verb, self.next_state.take_if(|_| verb != "GET")) {
            (_, Some(state)) => resource["state"] = state.into(),
            ("DELETE", None) => return Ok(self.resources.remove(path).unwrap()),
            _ => {}
        }
        Ok(self.with_parts(path))
    }
}

fn verb(request: &Request) -> &'static str {
    match request.method.as_str() {
        "GET" if request.path.ends_with('s') => "LIST",
        "GET" => "GET",
        "POST" => "POST",
        "DELETE" => "DELETE",
        _ => "PUT",
    }
}

fn refusal(status: u16, message: &str) -> CloudError {
    CloudError::from_response(&Response::new(status, message), Some(message.to_owned()))
}

#[async_trait]
impl Provider for Arc<FakeCloud> {
    fn name(&self) -> &str {
        "Cirrus"
    }

    async fn connect(&self, credentials: &Credentials) -> Result<Arc<dyn Session>, CloudError> {
        let project = String::from_utf8_lossy(&credentials.data["project"]);
        if project == "wrong" {
            return Err(CloudError::not_sent("wrong password"));
        }
        Ok(Arc::new(FakeSession {
            cloud: self.clone(),
            name: credentials.cloud_name.clone(),
            project: project.into_owned(),
        }))
    }
}

#[async_trait]
impl Session for FakeSession {
    fn scope(&self) -> Scope {
        Scope {
            endpoint: None,
            project: Some(self.project.clone()),
            region: None,
        }
    }

    fn key(&self) -> &str {
        &self.name
    }

    fn conventions(&self) -> Conventions {
        Conventions::NONE.over_quota(&["OverQuota"]).hiding_fields()
    }

    async fn send(&self, _: &Service, request: Request) -> Result<Response, CloudError> {
        if self.name == "hanging" {
            std::future::pending::<()>().await;
        }
        let fault = {
            let (verb, state) = (verb(&request), &mut *self.cloud.0.lock());
            state.calls.push(verb);
            let due = state.faults.iter().position(|(on, _)| *on == verb);
            due.map(|index| state.faults.remove(index).1)
        };
        let (cloud, project) = (self.cloud.clone(), self.project.clone());
        let serve = move || cloud.0.lock().reply(&project, request);
        let timed_out = CloudError::unknown_outcome("timed out");

        sleep(LATENCY).await;
        let reply = match fault {
            None => serve(),
            Some(Fault::Refuse(status, message)) => Err(refusal(status, message)),
            Some(Fault::Html(status)) => {
                let page = Response::new(status, "<h1>No</h1>");
                Err(CloudError::from_response(&page, None))
            }
            Some(Fault::Throttle(seconds)) => {
                let mut response = Response::new(429, "");
                response.headers.insert("retry-after", seconds.into());
                Err(CloudError::from_response(&response, None))
            }
            Some(Fault::Unanswered(seconds)) => {
                tokio::spawn(async move {
                    super::wait(seconds).await;
                    serve()
                });
                Err(timed_out)
            }
            Some(Fault::HeldBack(seconds)) => {
                super::wait(seconds).await;
                tokio::spawn(async move {
                    super::wait(30).await;
                    serve()
                });
                Err(timed_out)
            }
            Some(Fault::Lost) => Err(timed_out),
            Some(Fault::Slow(seconds)) => {
                let reply = serve();
                super::wait(seconds).await;
                reply
            }
            Some(Fault::Ignored) => Ok(json!({})),
            Some(Fault::Deduplicated) => {
                super::wait(1).await;
                let existing = self.cloud.0.lock().resources.values().next().cloned();
                existing.map_or_else(serve, Ok)
            }
        };
        Ok(Response::new(200, reply?.to_string()))
    }
}
