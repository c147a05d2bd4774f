//! Runs the hooks' clean-up when an object and its resource part.

use std::sync::Arc;

use async_trait::async_trait;

use super::connect::{self, CloudTurn};
use super::status::Status;
use super::{Desired, Pass, scope};
use crate::cloud::{CloudError, Conventions, Request, Response, Scope, Service, Session};
use crate::context::Context;
use crate::engine::Mode;
use crate::error::{Error, Problem, Result};
use crate::hooks::Fate;

/// Stands for a login that has failed, or that leads elsewhere than the resource's did.
struct NoLogin {
    scope: Scope,
    cause: String,
}

/// Detaching is the way out for an object whose credentials no longer work. So there is no login
/// unless the kind has the hook, and the hook runs even if that login fails.
pub(super) async fn clean_up<'a>(
    pass: Pass<'a>,
    desired: &Desired,
    status: &mut Status,
    turn: &mut Option<CloudTurn<'a>>,
    fate: Fate,
) -> Result<()> {
    let driver = &pass.controller.driver;
    let probe = without_login(pass, desired, status, "there is no login".to_owned());
    // An object that is only observed, and goes, has never had anything done for it.
    let is_needless =
        pass.mode == Mode::Plan || (pass.mode == Mode::Observe && pass.object.is_terminating());
    if is_needless || !driver.cleans_up(&probe) {
        return Ok(());
    }
    if pass.mode == Mode::Observe {
        let message =
            "Waiting to clean up after its last resource until it is no longer only observed";
        return Err(Problem::Paused(message.to_owned()).into());
    }
    if fate == Fate::Gone && status.core.id.is_some() {
        status.added.stated.get_or_insert_default().is_gone = true;
    }
    let cx = connect::connect(pass, desired, status, turn).await;
    // With credentials that lead elsewhere, the hook would undo a stranger's things and leave ours.
    let cx = cx.and_then(|cx| {
        scope::check_id(pass, &cx, status)?;
        scope::check_view(pass, &cx, status).map(|()| cx)
    });
    let cx = match cx {
        Ok(cx) => cx,
        Err(stale @ Error(Problem::Stale)) => return Err(stale),
        Err(error) => without_login(pass, desired, status, error.to_string()),
    };
    driver.clean_up(&cx, fate).await
}

/// Cleans up for an object that stays, and has it forget its resource and its notes. Returns the
/// resource's ID.
pub(super) async fn part<'a>(
    pass: Pass<'a>,
    desired: &Desired,
    status: &mut Status,
    turn: &mut Option<CloudTurn<'a>>,
    fate: Fate,
) -> Result<Option<String>> {
    status.clear_observed();
    clean_up(pass, desired, status, turn, fate).await?;
    pass.traces.notes.reset();
    Ok(status.unbind())
}

/// A context for code that is to make no call, or is to fail at any with this `cause`.
pub(super) fn without_login(
    pass: Pass<'_>,
    desired: &Desired,
    status: &mut Status,
    cause: String,
) -> Context {
    let scope = status.core.scope.clone().unwrap_or_default();
    connect::context(pass, desired, status, Arc::new(NoLogin { scope, cause }))
}

#[async_trait]
impl Session for NoLogin {
    fn scope(&self) -> Scope {
        self.scope.clone()
    }

    fn key(&self) -> &str {
        ""
    }

    /// A client's calls have to give the cause too.
    fn conventions(&self) -> Conventions {
        Conventions::NONE.with_client()
    }

    async fn send(&self, _: &Service, _: Request) -> Result<Response, CloudError> {
        Err(CloudError::not_sent(&self.cause))
    }
}
