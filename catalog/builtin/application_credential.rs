// It uses these fields only in a reply, if at all: project_id, secret
use std::time::Duration;

use orc_runtime::{CloudError, Context, Error, Json, Logins, Method, Request, Result, json};
use serde::Deserialize;

use super::dependencies::{LOGIN_PASSWORD, LOGIN_PROJECT};
use super::{types, wire};

const ROLE_POLL: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Assignments {
    role_assignments: Vec<Assignment>,
}

#[derive(Deserialize)]
struct Assignment {
    role: Identified,
}

#[derive(Deserialize)]
struct Users {
    users: Vec<Identified>,
}

#[derive(Deserialize)]
struct Identified {
    id: String,
}

#[derive(Deserialize)]
struct Listed {
    application_credentials: Vec<wire::Remote>,
}

/// Waits until the user has the roles. Keystone would take an earlier login for a wrong password.
pub async fn prepare(cx: &Context, spec: &types::ApplicationCredentialResourceSpec, request: &wire::Create) -> Result<()> {
    let Some(login) = spec.login.as_ref().filter(|_| !cx.is_preview()) else {
        return Ok(());
    };
    let listing = Request::new(Method::GET, "role_assignments")
        .query("user.id", user(cx)?)
        .query("scope.project.id", cx.id(&LOGIN_PROJECT, &login.project_ref)?)
        .query("effective", "true");
    let held = match cx.api().call(listing).await {
        // The login itself then has to show it.
        Err(error) if error.status() == Some(403) => return Ok(()),
        reply => reply?.json::<Assignments>()?.role_assignments,
    };
    let is_held = |role: &Json| held.iter().any(|it| role["id"] == it.role.id);
    let lack = match json!(request)["roles"].as_array().into_iter().flatten().find(|role| !is_held(role)) {
        Some(role) => format!("the role {}", role["id"].as_str().unwrap_or_default()),
        None if held.is_empty() => "a role".to_owned(),
        None => return Ok(()),
    };
    Err(Error::wait(format!("Waiting for the user to have {lack} in Project/{}", login.project_ref), ROLE_POLL))
}

/// Only this reply has the secret, so the files for the output Secret are made of it here.
pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    let mut remote: wire::Remote = match cx.spec::<types::ApplicationCredentialResourceSpec>().and_then(|spec| spec.login) {
        Some(login) => {
            let password = cx.secret(&LOGIN_PASSWORD, &login.password_ref, "password")?;
            let call = Request::new(Method::POST, cx.api().collection_path()?)
                .body(json!({ "application_credential": request }))
                .as_user(&user(cx)?, password, &cx.id(&LOGIN_PROJECT, &login.project_ref)?);
            let mut reply: Json = cx.api().call(call).await?.json()?;
            cx.api().as_read(reply["application_credential"].take())?
        }
        None => cx.api().create(request).await?,
    };
    if let Some(secret) = &remote.secret {
        let login = [("application_credential_id", remote.id.as_str()), ("application_credential_secret", secret.expose())];
        let mut files = cx.secret_for(&login);
        (remote.clouds_yaml, remote.cacert) = (files.remove("clouds.yaml"), files.remove("cacert"));
    }
    Ok(remote)
}

/// The ID in `users/<id>/application_credentials`.
fn user(cx: &Context) -> Result<String> {
    Ok(cx.api().collection_path()?.split('/').nth(1).unwrap_or_default().to_owned())
}

/// Which secret a login has used is not known, so any to the credential's project may be this one.
pub fn logins(remote: &wire::Remote) -> Logins {
    Logins::of(None, remote.project_id.as_deref())
}

/// An import by ID names no user, so the credentials of each are searched.
pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    let api = cx.api();
    if api.collection_path().is_ok() {
        return Ok(api.get(id).await?);
    }
    for user in api.call(Request::new(Method::GET, "users")).await?.json::<Users>()?.users {
        let listed: Listed = match api.call(Request::new(Method::GET, format!("users/{}/application_credentials", user.id))).await {
            // The user has just been deleted.
            Err(error) if error.status() == Some(404) => continue,
            reply => reply?.json()?,
        };
        if let Some(found) = listed.application_credentials.into_iter().find(|credential| credential.id == id) {
            return Ok(found);
        }
    }
    Err(CloudError::not_listed(id).into())
}
