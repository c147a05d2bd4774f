//! Takes charge of a resource that is always there, and so has no create.

use super::ledger::Ledger;
use super::references::{self, Purpose};
use super::{Desired, Findings, Pass, foresight, remote, rivals};
use crate::adapter::Remote;
use crate::context::Context;
use crate::error::{Error, Poll, Result};

/// The singleton under the spec's parents, unless another object manages it. The caller binds it.
pub(super) async fn claim<'a>(
    pass: Pass<'a>,
    cx: &mut Context,
    desired: &Desired,
    ledger: &mut Ledger<'a>,
    findings: &mut Findings,
) -> Result<Box<dyn Remote>> {
    references::resolve(pass, cx, desired, Purpose::Create).await?;
    let (kind, cloud) = (pass.key.kind.kind, pass.cloud());
    let no_way = || Error::terminal(format!("{cloud} has no way to create a {kind}"));
    let id = cx.api().singleton_id()?.ok_or_else(no_way)?;
    if foresight::is_about_the_future(pass, cx, &id) {
        return Err(foresight::of_create(pass, cx, None, findings).await);
    }
    ledger.hold(rivals::take_create_turn(pass, cx, &id, None).await?);

    let Some(remote) = remote::read(pass, cx, &ledger.draft, &id).await? else {
        let message = format!("{cloud} has nothing at {id}, and no way to create it");
        return Err(Error::transient(message));
    };
    if rivals::is_taken(pass, cx, &*remote) {
        // It is not named: it may be in another tenant's namespace.
        let message = format!("Waiting for another {kind} to stop managing {cloud} resource {id}");
        return Err(Error::waiting(message, Poll::Soon));
    }
    Ok(remote)
}
