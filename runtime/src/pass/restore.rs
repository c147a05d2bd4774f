//! Keeps an object's [`Receipt`], and gives a restored object its resource back by it.

use super::ledger::Ledger;
use super::status::Status;
use super::{Desired, Pass, parting, rivals, takeover};
use crate::cluster::Severity;
use crate::error::{Error, Problem, Result};
use crate::receipt::{ANNOTATION, Receipt};

/// Puts into the draft what the object's receipt says, if the status has been lost. The resource is
/// then read like any other, so all that follows a read's failure holds here too.
pub(super) async fn recall(
    pass: Pass<'_>,
    desired: &Desired,
    ledger: &mut Ledger<'_>,
) -> Result<()> {
    if ledger.draft.has_resource() {
        if is_restored(pass) {
            ledger.recall_stated(pass, desired);
            ledger
                .draft
                .added
                .stated
                .get_or_insert_default()
                .is_restored = true;
        }
        return Ok(());
    }
    let (annotation, cloud) = (pass.key.kind.annotation(ANNOTATION), pass.cloud());
    let is_going = pass.object.is_terminating();
    let receipt = match Receipt::inherited(pass.key, &pass.object.metadata) {
        Ok(Some(receipt)) => receipt,
        Err(error) if !is_going => {
            return Err(Error::transient(format!(
                "the annotation {annotation} is unreadable: {error}. Mend it, or remove it to \
                 make a new resource"
            )));
        }
        _ => return Ok(()),
    };
    let (id, namespace) = (receipt.id.clone(), receipt.namespace.clone());
    let is_elsewhere = namespace != *pass.key.namespace;
    if is_elsewhere && (!desired.is_managed() || desired.adopted_id().is_some()) {
        return Ok(());
    }

    let mut status = filled(pass, desired, ledger.draft.clone(), receipt);
    // It waits for an adoption that is under way. A later one sees the receipt.
    drop(rivals::take_claim_turn(pass, &id).await);
    let cx = parting::without_login(pass, desired, &mut status, String::new());
    let holder = rivals::holder(pass, &cx, &status).filter(|_| desired.is_managed());
    let problem = match (holder, is_elsewhere) {
        (None, false) => {
            ledger.take_back(status);
            let note = format!("Has {cloud} resource {id} again, by its annotation");
            pass.publish(Severity::Normal, "Restored", note);
            return Ok(());
        }
        // It is a copy, and the original is still there.
        (Some(_), true) => return Ok(()),
        _ if is_going => return Ok(()),
        (Some(holder), false) => format!("{holder} has it now. Remove the annotation"),
        (None, true) => format!(
            "that was in namespace {namespace}, so this may be a copy of an object that this \
             manager does not see. Only if that one is gone, change the namespace in the \
             annotation to take the resource. Or remove the annotation"
        ),
    };
    Err(Problem::Failed(format!(
        "the annotation {annotation} names {cloud} resource {id}, but {problem} to make a new one"
    ))
    .into())
}

/// Whether the object still has the receipt that it was restored with.
pub(super) fn is_restored(pass: Pass<'_>) -> bool {
    Receipt::restored(pass.key, &pass.object.metadata).is_some()
}

/// Brings the annotation into line with the draft.
pub(super) async fn keep_receipt(pass: Pass<'_>, ledger: &mut Ledger<'_>) -> Result<()> {
    let status = &ledger.draft;
    let text = match &status.core.id {
        _ if ledger.is_terminating() => return Ok(()),
        // Until the resource has been read, an old receipt may be the only note of it.
        Some(_) if status.core.resource.is_none() => return Ok(()),
        Some(id) => {
            let receipt = receipt_of(pass, id, status);
            // An import by ID finds its resource again by itself.
            let is_needed = !receipt.import["id"].is_string();
            is_needed.then(|| serde_json::to_string(&receipt).unwrap_or_default())
        }
        None if ledger.has_let_go() => None,
        None => return Ok(()),
    };
    if Receipt::text(pass.key, &pass.object.metadata) == text.as_deref() {
        return Ok(());
    }
    ledger.annotate(pass, ANNOTATION, text.as_deref()).await
}

fn receipt_of(pass: Pass<'_>, id: &str, status: &Status) -> Receipt {
    let stated = status.added.stated.as_ref();
    Receipt {
        id: id.to_owned(),
        namespace: pass.key.namespace.to_string(),
        name: pass.key.name.to_string(),
        uid: pass.object.metadata.uid.clone().unwrap_or_default(),
        parent_ids: status.core.parent_ids.clone(),
        scope: status.core.scope.clone(),
        login: status.added.login.clone(),
        borrowed: status.added.borrowed,
        adopted: stated.is_some_and(|it| it.is_adopted),
        import: stated.map(|it| it.import.clone()).unwrap_or_default(),
        hidden: stated.map(|it| it.hidden.clone()).unwrap_or_default(),
        prepared: stated.map(|it| it.prepared.clone()).unwrap_or_default(),
    }
}

fn filled(pass: Pass<'_>, desired: &Desired, mut status: Status, receipt: Receipt) -> Status {
    status.core.id = Some(receipt.id);
    status.core.parent_ids = receipt.parent_ids;
    status.core.scope = receipt.scope;
    status.added.login = receipt.login;
    status.added.borrowed = receipt.borrowed;
    let stated = takeover::assume_applied(pass, desired, &mut status);
    stated.is_adopted = receipt.adopted;
    stated.is_restored = true;
    stated.import = receipt.import;
    stated.hidden = receipt.hidden;
    stated.prepared = receipt.prepared;
    status
}
