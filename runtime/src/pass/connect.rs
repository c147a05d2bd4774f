//! Logs in to an object's cloud, and makes the context in which its actuator runs.

use std::sync::Arc;

use serde_json::Value;

use super::status::Status;
use super::{Desired, Pass, references};
use crate::cloud::{Credentials, Session};
use crate::context::Context;
use crate::engine::{Mode, Turn, not_ready};
use crate::error::{Error, Problem, Result};
use crate::kind::KindName;
use crate::object::CredentialsRef;
use crate::preview::Pretence;
use crate::reach::Reach;

/// A place among the passes of one kind that may talk to one cloud.
pub(super) type CloudTurn<'a> = Turn<'a, (KindName, String)>;

/// Logs in with the object's credentials, and waits for a `turn` with that cloud.
///
/// `status` gains the IDs of any parents that it lacks.
pub(super) async fn connect<'a>(
    pass: Pass<'a>,
    desired: &Desired,
    status: &mut Status,
    turn: &mut Option<CloudTurn<'a>>,
) -> Result<Context> {
    let (engine, kind) = (pass.engine, pass.key.kind);
    let session = log_in(pass, desired).await?;

    let cloud = (kind, session.key().to_owned());
    // One that this pass holds already may be the only one.
    *turn = None;
    *turn = Some(engine.clouds.acquire(cloud).await);
    let latest = engine.cache().record(pass.key);
    let edited = latest.is_none_or(|latest| latest.metadata.generation != pass.generation());
    if edited || engine.is_stopped() {
        return Err(Problem::Stale.into());
    }
    Ok(context(pass, desired, status, session))
}

/// The context in which the object's code calls `session`.
pub(super) fn context(
    pass: Pass<'_>,
    desired: &Desired,
    status: &mut Status,
    session: Arc<dyn Session>,
) -> Context {
    let engine = pass.engine;
    let fixed_ids = references::fixed_ids(pass, desired);
    if status.core.id.is_some() {
        status.recall_parents(&fixed_ids);
    }
    let blank = engine.context(pass.controller, session);
    let mut cx = Context {
        fixed_ids,
        metadata: pass.object.metadata.clone(),
        notes: pass.traces.notes.clone(),
        fields: status.tracker(pass.controller, desired),
        neighbours: engine.neighbours_of(pass.key),
        parents: status.core.parent_ids.clone(),
        reach: Reach {
            spec: Arc::new(desired.json["resource"].clone()),
            resource_id: status.core.id.clone(),
            watches: pass.traces.watches.clone(),
            ..blank.reach
        },
        ..blank
    };
    if pass.mode != Mode::Act {
        cx.hold_writes(Pretence::Reading);
    }
    cx
}

async fn log_in(pass: Pass<'_>, desired: &Desired) -> Result<Arc<dyn Session>> {
    let (engine, kind) = (pass.engine, pass.key.kind);
    let lent = lent_credentials(pass, desired).await?;
    let reference = lent
        .as_ref()
        .unwrap_or(&desired.envelope.cloud_credentials_ref);
    let secret = pass.key.sibling(KindName::SECRET, &reference.secret_name);
    engine.require(&secret)?;
    // An object that has begun needs its credentials even if they cannot be kept.
    let begun = pass.object.has_finalizer(&kind.finalizer());
    if lent.is_none() && !engine.guard(kind, &secret, None).await? && !begun {
        return Err(not_ready(&secret));
    }
    let credentials = Credentials {
        data: (*engine.secret(&secret).await?).clone(),
        cloud_name: reference.cloud_name.clone(),
    };
    Ok(engine.provider.connect_for(kind, &credentials).await?)
}

/// The credentials of the object that lends them, if the kind has none of its own. That object
/// guards the Secret.
async fn lent_credentials(pass: Pass<'_>, desired: &Desired) -> Result<Option<CredentialsRef>> {
    let mut dependencies = pass.controller.dependencies.iter();
    let Some(lender) = dependencies.find(|it| it.lends_credentials) else {
        return Ok(None);
    };
    let name = lender.names(&desired.json).pop().unwrap_or_default();
    let lender = pass.key.sibling(lender.kind, name);
    pass.engine.require(&lender)?;
    let mut spec: Value = pass.engine.whole(&lender).await?.spec().unwrap_or_default();
    let lent = serde_json::from_value(spec["cloudCredentialsRef"].take());
    lent.map(Some)
        .map_err(|_| Error::transient(format!("{lender} has no credentials")))
}
