//! What a delete has to wait for, so that it takes nothing of anyone else's with it.

use std::time::Duration;

use super::{Desired, Pass};
use crate::adapter::Remote;
use crate::context::Context;
use crate::error::{Error, Poll, Result};

/// How long objects that are deleted in one go may take to be marked, one after another.
const SAME_BREATH: Duration = Duration::from_secs(5);

/// Fails while the cloud would delete someone else's resources along with `remote`.
pub(super) async fn check_children(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    remote: &dyn Remote,
) -> Result<()> {
    if desired.options.cascade == Some(true) {
        return Ok(());
    }
    let mut children = cx.api().children(&remote.id(), cx.fields.made()).await?;
    children.extend(remote.children(cx, &desired.json["resource"]).await?);
    if children.is_empty() {
        return Ok(());
    }
    Err(Error::transient(format!(
        "not deleting the {} resource, because these would be deleted with it: {}. \
         Delete them, or set managedOptions.onDelete to detach, or managedOptions.cascade to true",
        pass.cloud(),
        children.join(", ")
    )))
}

/// Fails while other objects that are being deleted log in through `remote`.
///
/// One that stays holds nothing up: taking access away is what the delete is for.
pub(super) async fn check_logins(pass: Pass<'_>, remote: &dyn Remote) -> Result<()> {
    let Some(logins) = remote.logins() else {
        return Ok(());
    };
    let users = pass.engine.users_of(pass.key, &logins);
    let Some((user, is_going)) = users.iter().max_by_key(|(key, is_going)| (*is_going, key)) else {
        return Ok(());
    };
    let began = pass.object.metadata.deletion_timestamp.as_ref();
    let is_early = began.is_some_and(|began| pass.since(began.0) < SAME_BREATH);
    if *is_going || is_early || pass.engine.cluster.is_namespace_going(pass.key).await? {
        let message =
            format!("Waiting for {user} to be deleted, since its login may depend on this");
        return Err(Error::waiting(message, Poll::Soon));
    }
    Ok(())
}
