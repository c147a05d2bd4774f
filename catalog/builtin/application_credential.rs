// These fields may be renamed: project_id
use orc_runtime::{CloudError, Context, Logins, Method, Request, Result};
use serde::Deserialize;

use super::wire;

#[derive(Deserialize)]
struct Users {
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    id: String,
}

#[derive(Deserialize)]
struct Listed {
    application_credentials: Vec<wire::Remote>,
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
