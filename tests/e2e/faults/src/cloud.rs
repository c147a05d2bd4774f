//! A direct line to the cloud, by which tests judge.

use std::collections::BTreeMap;

use http::HeaderName;
use serde_json::{Value, json};
use url::Url;

use crate::message::{items, text};
use crate::{Kind, Reply, eventually};

/// A login. Members, which are nested, take [`Cloud::send`] and [`Cloud::members`].
#[derive(Clone)]
pub struct Cloud {
    /// The project of the login.
    pub project_id: String,
    /// The user of the login.
    pub user_id: String,
    client: reqwest::Client,
    token: String,
    /// The origin of each type of service.
    origins: BTreeMap<String, String>,
}

impl Cloud {
    /// Logs in with the `auth` of an entry of `clouds.yaml`.
    pub(crate) async fn log_in(client: reqwest::Client, auth: &Value) -> Self {
        let domain = json!({"id": "default"});
        let user =
            json!({"name": auth["username"], "password": auth["password"], "domain": domain});
        let body = json!({"auth": {
            "identity": {"methods": ["password"], "password": {"user": user}},
            "scope": {"project": {"name": auth["project_name"], "domain": domain}},
        }});
        let request = client.post(text(&auth["auth_url"]) + "/auth/tokens");
        let reply = Reply::fetch(request.header("content-type", "application/json"), &body).await;
        let token = reply.headers.get("x-subject-token").and_then(|it| it.to_str().ok());
        let token = token.unwrap_or_default().to_owned();
        let login = reply.ok()["token"].take();
        let origin = |service: Value| {
            let url = Url::parse(&text(&service["endpoints"][0]["url"])).expect("an endpoint");
            (text(&service["type"]), url.origin().ascii_serialization())
        };
        Self {
            project_id: text(&login["project"]["id"]),
            user_id: text(&login["user"]["id"]),
            origins: items(login, "catalog").into_iter().map(origin).collect(),
            client,
            token,
        }
    }

    /// The one service at `origin`, with no login. Callers send credentials as further headers.
    pub(crate) fn at(client: reqwest::Client, service: &str, origin: &str) -> Self {
        let (project_id, user_id, token) = Default::default();
        Self {
            project_id,
            user_id,
            client,
            token,
            origins: [(service.into(), origin.into())].into(),
        }
    }

    pub(crate) fn origins(&self) -> Vec<String> {
        self.origins.values().cloned().collect()
    }

    /// Sends any request to the service of that type. `path` starts with the version.
    pub async fn send(&self, service: &str, method: &str, path: &str, body: Value) -> Reply {
        self.send_with(service, method, path, &[], body).await
    }

    /// [`Cloud::send`] with further headers, which may replace the content type.
    pub async fn send_with(
        &self,
        service: &str,
        method: &str,
        path: &str,
        headers: &[(&str, String)],
        body: Value,
    ) -> Reply {
        let origin = self.origins.get(service).unwrap_or_else(|| panic!("the lab lacks {service}"));
        let request =
            self.client.request(method.parse().expect("a method"), format!("{origin}{path}"));
        let request =
            request.header("x-auth-token", &self.token).header("accept", "application/json");
        let header = |(name, value): &(&str, String)| {
            (
                name.parse::<HeaderName>().expect("a header's name"),
                value.parse().expect("a header's value"),
            )
        };
        let request = request.header("content-type", "application/json");
        Reply::fetch(request.headers(headers.iter().map(header).collect()), &body).await
    }

    async fn call(&self, kind: Kind, method: &str, rest: &str, fields: Value) -> Reply {
        let ((service, prefix), envelope) = (kind.home(), kind.envelope());
        let path = format!("{prefix}/{envelope}s{rest}");
        let body = if fields.is_null() { fields } else { json!({envelope: fields}) };
        self.send(service, method, &path, body).await
    }

    /// The resources of a kind in the login's project.
    pub async fn list(&self, kind: Kind) -> Vec<Value> {
        self.search(kind, &format!("project_id={}", self.project_id)).await
    }

    /// The resources that the server gives for `query`.
    pub async fn search(&self, kind: Kind, query: &str) -> Vec<Value> {
        let reply = self.call(kind, "GET", &format!("?{query}"), Value::Null).await;
        items(reply.ok(), &(kind.envelope() + "s"))
    }

    /// The members of a pool.
    pub async fn members(&self, pool_id: &str) -> Vec<Value> {
        let reply = self.call(Kind::Pool, "GET", &format!("/{pool_id}/members"), Value::Null).await;
        items(reply.ok(), "members")
    }

    /// The resource, if it exists.
    pub async fn get(&self, kind: Kind, id: &str) -> Option<Value> {
        let reply = self.call(kind, "GET", &format!("/{id}"), Value::Null).await;
        (reply.status != 404).then(|| reply.ok()[kind.envelope()].take())
    }

    /// Creates a resource as a stranger would, and returns its ID.
    pub async fn create(&self, kind: Kind, fields: Value) -> String {
        text(&self.call(kind, "POST", "", fields).await.ok()[kind.envelope()]["id"])
    }

    /// Changes a resource.
    pub async fn update(&self, kind: Kind, id: &str, fields: Value) {
        let method = if kind == Kind::Project { "PATCH" } else { "PUT" };
        self.call(kind, method, &format!("/{id}"), fields).await.ok();
    }

    /// Asks for a resource's deletion.
    pub async fn delete(&self, kind: Kind, id: &str) {
        self.call(kind, "DELETE", &format!("/{id}"), Value::Null).await.ok();
    }

    /// Waits until a resource of Octavia's has this `provisioning_status`.
    pub async fn provisioned(&self, kind: Kind, id: &str, status: &str) -> Value {
        let check = async || match self.get(kind, id).await {
            Some(resource) if resource["provisioning_status"] == status => Ok(resource),
            other => Err(format!("{other:?}")),
        };
        eventually(&format!("{kind:?} {id} to be {status}"), check).await
    }

    /// As an administrator, makes a project and a member of it, both called `name`.
    pub(crate) async fn create_tenant(&self, name: &str, password: &str) {
        let project =
            self.create(Kind::Project, json!({"name": name, "domain_id": "default"})).await;
        let user = json!({"user": {"name": name, "password": password, "domain_id": "default"}});
        let user = text(&self.send("identity", "POST", "/v3/users", user).await.ok()["user"]["id"]);
        let roles = self.send("identity", "GET", "/v3/roles?name=member", Value::Null).await.ok();
        let grant =
            format!("/v3/projects/{project}/users/{user}/roles/{}", text(&roles["roles"][0]["id"]));
        self.send("identity", "PUT", &grant, Value::Null).await.ok();
    }

    /// As an administrator, deletes `tenant`'s resources, project and user.
    pub async fn purge_tenant(&self, tenant: &Self) {
        let mine = format!("project_id={}", tenant.project_id);
        for (kind, options) in
            [(Kind::LoadBalancer, "?cascade=true"), (Kind::Port, ""), (Kind::Network, "")]
        {
            let empty = async || {
                let left = self.search(kind, &mine).await;
                for resource in &left {
                    // One that is busy refuses, and is asked again in the next round.
                    let rest = format!("/{}{options}", text(&resource["id"]));
                    self.call(kind, "DELETE", &rest, Value::Null).await;
                }
                if left.is_empty() { Ok(()) } else { Err(format!("{left:?}")) }
            };
            eventually(&format!("the test's {} to go", kind.plural()), empty).await;
        }
        let groups = format!("/v2.0/security-groups?{mine}");
        for group in
            items(self.send("network", "GET", &groups, Value::Null).await.ok(), "security_groups")
        {
            let path = format!("/v2.0/security-groups/{}", text(&group["id"]));
            self.send("network", "DELETE", &path, Value::Null).await.ok();
        }
        self.send("identity", "DELETE", &format!("/v3/users/{}", tenant.user_id), Value::Null)
            .await
            .ok();
        self.delete(Kind::Project, &tenant.project_id).await;
    }
}
