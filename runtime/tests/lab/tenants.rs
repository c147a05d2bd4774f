//! Logins of a user and a project that are deleted and made again.

use orc_runtime::Method;

use super::*;

const PASSWORD: &str = "a-tenants-password";

async fn call(
    session: &dyn Session,
    service: &Service,
    method: Method,
    path: &str,
    body: Option<Value>,
) -> Value {
    let (path, query) = path.split_once('?').unwrap_or((path, ""));
    let mut request = Request::new(method, path);
    request
        .query
        .extend(url::form_urlencoded::parse(query.as_bytes()).into_owned());
    request.body = body;
    let reply = session.send(service, request).await.unwrap();
    reply.json().unwrap_or_default()
}

/// Makes a project and a member of it, and returns their IDs.
async fn make_tenant(admin: &dyn Session, name: &str) -> [String; 2] {
    let body = json!({"project": {"name": name, "domain_id": "default"}});
    let project = call(admin, &KEYSTONE, Method::POST, "projects", Some(body)).await;
    let body = json!({"user": {"name": name, "domain_id": "default", "password": PASSWORD}});
    let user = call(admin, &KEYSTONE, Method::POST, "users", Some(body)).await;
    let roles = call(admin, &KEYSTONE, Method::GET, "roles?name=member", None).await;
    let (project, user) = (id(&project["project"]), id(&user["user"]));
    let grant = format!(
        "projects/{project}/users/{user}/roles/{}",
        id(&roles["roles"][0])
    );
    call(admin, &KEYSTONE, Method::PUT, &grant, None).await;
    [project, user].map(str::to_owned)
}

async fn delete_tenant(admin: &dyn Session, [project, user]: &[String; 2]) {
    call(
        admin,
        &KEYSTONE,
        Method::DELETE,
        &format!("users/{user}"),
        None,
    )
    .await;
    call(
        admin,
        &KEYSTONE,
        Method::DELETE,
        &format!("projects/{project}"),
        None,
    )
    .await;
}

/// Makes a resource and deletes it, and returns the project that it was in.
async fn project_of_a_create(
    provider: &OpenStack,
    tenant: &Credentials,
) -> Result<Value, CloudError> {
    const SCOPES: Collection =
        collection(NEUTRON, "address-scopes", "address_scope", "address_scopes");
    let session = provider.connect(tenant).await?;
    let api = Api::new(&*session, &SCOPES, &NO_PARENTS);
    let mut made: Value = api.create(&json!({"ip_version": 4})).await?;
    api.delete(id(&made)).await?;
    Ok(made["project_id"].take())
}

#[tokio::test]
async fn nothing_is_made_in_a_deleted_project_whoever_deleted_it() {
    let provider = OpenStack::new(ClientOptions::default());
    let ours = provider
        .connect(&secret(&clouds_yaml(), "openstack-admin"))
        .await
        .unwrap();
    for (admin, noticed) in [(ours, true), (admin().await, false)] {
        let (name, url) = (unique_name(), admin.key());
        let auth = format!(
            "auth_url: '{url}', username: {name}, project_name: {name}, password: {PASSWORD}"
        );
        let tenant = secret(&format!("clouds: {{it: {{auth: {{{auth}}}}}}}"), "it");

        let first = make_tenant(&*admin, &name).await;
        // The second create follows a delete, so Keystone is asked about a token that is good.
        let before = [
            project_of_a_create(&provider, &tenant).await,
            project_of_a_create(&provider, &tenant).await,
        ];
        delete_tenant(&*admin, &first).await;
        let second = make_tenant(&*admin, &name).await;
        let at_once = project_of_a_create(&provider, &tenant).await;
        let retried = project_of_a_create(&provider, &tenant).await;
        delete_tenant(&*admin, &second).await;

        assert_eq!(before.map(Result::unwrap), [&*first[0]; 2]);
        match noticed {
            true => assert_eq!(at_once.unwrap(), second[0]),
            false => assert_eq!(at_once.unwrap_err().outcome(), Outcome::NotSent),
        }
        assert_eq!(retried.unwrap(), second[0]);
    }
}
