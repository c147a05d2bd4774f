//! Takes over the resource that `spec.adopt.id` names.

use serde_json::Value;

use super::ledger::Ledger;
use super::references::{self, Purpose};
use super::status::Status;
use super::{Desired, Findings, Pass, foresight, readiness, remote, rivals, secrets};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cluster::Severity;
use crate::context::Context;
use crate::error::{Error, Problem, Result};
use crate::field::FieldChange;
use crate::kind::Envelope;
use crate::reference::Reference;
use crate::spelling;
use crate::stated::Stated;

/// The resource `id`, if nothing speaks against it. The caller binds it. Only reads are sent.
pub(super) async fn take_over<'a>(
    pass: Pass<'a>,
    cx: &mut Context,
    desired: &Desired,
    id: &str,
    ledger: &mut Ledger<'a>,
    findings: &mut Findings,
) -> Result<Box<dyn Remote>> {
    references::resolve(pass, cx, desired, Purpose::Adopt).await?;
    ledger.hold(rivals::take_claim_turn(pass, id).await);
    let refusal = |cause: &str| format!("cannot adopt {} resource {id}: {cause}", pass.cloud());
    if let Some(holder) = rivals::claimant(pass, cx, id) {
        // It may let go, as when an object is renamed.
        return Err(Problem::Failed(refusal(&format!("{holder} has it"))).into());
    }

    let remote = remote::read(pass, cx, &ledger.draft, id).await?;
    let Some(remote) = remote.filter(|it| it.availability() != Availability::Deleting) else {
        let cause = "it does not exist, or is outside the credentials' scope";
        return Err(Problem::Unrecoverable(refusal(cause)).into());
    };
    if remote.id() != id {
        let cause = format!("its ID is {}. Put that in adopt.id", remote.id());
        return Err(Error::terminal(refusal(&cause)));
    }
    if let Some(cause) = foreign_owner(pass, cx, desired) {
        return Err(Error::terminal(refusal(&cause)));
    }
    if let Availability::Busy(_) = remote.availability() {
        // Its fields may not be final yet.
        return Err(readiness::not_ready(pass, &ledger.draft));
    }
    if let Some(cause) = other_identity(pass, cx, desired, id).await? {
        return Err(Error::terminal(refusal(&cause)));
    }

    let mut status = ledger.draft.clone();
    assume_applied(pass, desired, &mut status).is_adopted = true;
    let found = foresight::of_update(pass, cx, desired, &*remote, &status).await?;
    if !found.mismatches.is_empty() {
        let causes = Vec::from_iter(found.mismatches.iter().map(FieldChange::as_mismatch));
        findings.foresight = Some(found);
        return Err(Error::terminal(refusal(&format!(
            "{}, which no update can mend. Correct the spec, or use managedOptions.ignoreFields",
            causes.join(", and ")
        ))));
    }
    // A read that has failed may have been the one to show a mismatch.
    let mut unread = found.gaps.into_iter().filter(|gap| gap.cloud().is_some());
    if let Some(error) = unread.next().filter(|_| found.requests.is_empty()) {
        return Err(error);
    }
    ledger.draft = status;
    let note = format!("Adopted {} resource {id}", pass.cloud());
    pass.publish(Severity::Normal, "Adopted", note);
    Ok(remote)
}

/// Starts the record of a resource that this object has not made. What no read can show, such as a
/// password, is taken to be as the spec has it.
pub(super) fn assume_applied<'a>(
    pass: Pass<'_>,
    desired: &Desired,
    status: &'a mut Status,
) -> &'a mut Stated {
    status.note_applied(pass.controller.dependencies, desired);
    let mut stated = Stated::of(&desired.json, pass.generation(), None);
    stated.secret_versions = secrets::versions(pass, desired);
    status.added.stated.insert(stated)
}

/// Fails if `spec.adopt` has come to name another resource than the object has.
pub(super) fn check_unchanged(pass: Pass<'_>, desired: &Desired, id: &str) -> Result<()> {
    match desired.adopted_id().filter(|wanted| *wanted != id) {
        None => Ok(()),
        Some(wanted) => Err(Error::terminal(format!(
            "cannot adopt {} resource {wanted}: this object has {id} already. Put that in \
             adopt.id, or use a new object",
            pass.cloud()
        ))),
    }
}

/// Why the resource that was just read is out of scope. An administrator can read any project's.
fn foreign_owner(pass: Pass<'_>, cx: &Context, desired: &Desired) -> Option<String> {
    let (owner, ours) = (cx.owner()?, cx.scope().project?);
    let is_stated = cx.fields.has_text(&owner) || !cx.references.named_in(&owner).is_empty();
    // A kind that cannot state a project has that of the object which it belongs to.
    let shows_owner = |reference: Reference| {
        let target = pass.engine.cache().record(&reference.target)?;
        let (spec, status): (Value, Value) = target.spec().ok().zip(target.status().ok())?;
        let mut values = status["resource"].as_object()?.values();
        Some(spec["managementPolicy"] != "unmanaged" && values.any(|value| *value == *owner))
    };
    let is_inherited = || {
        let references = Reference::all(pass.key, pass.controller.dependencies, &desired.json);
        cx.collection.project_field.is_none()
            && references.into_iter().filter_map(shows_owner).any(|it| it)
    };
    (owner != ours && !is_stated && !is_inherited()).then(|| {
        format!(
            "it is outside the credentials' scope. It belongs to project {owner}, and they are \
             for project {ours}"
        )
    })
}

/// Why the spec describes another resource, for a kind whose ID follows from its fields.
async fn other_identity(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    id: &str,
) -> Result<Option<String>> {
    let (driver, spec) = (&pass.controller.driver, desired.resource()?);
    if pass.controller.envelope == Envelope::NoId {
        let search = driver.plan(cx, spec).await?.lookalikes();
        let matches = cx.aside(remote::list(pass, cx, &search)).await?;
        let is_other = matches.iter().all(|found| found.id() != id);
        return Ok(is_other.then(|| "it does not join what the spec names".to_owned()));
    }
    // A name that the spec leaves out is not the object's to choose.
    let is_implied = |chosen: &String| chosen == cx.name() && !cx.fields.has_text(chosen);
    let chosen = driver.chosen_id(cx, spec).filter(|it| !is_implied(it));
    let other = chosen.filter(|chosen| !spelling::same_words(chosen, id));
    let field = cx.collection.id_field;
    Ok(other.map(|other| format!("its {field} would be {other:?} by the spec, and is immutable")))
}
