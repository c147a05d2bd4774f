//! Finds out whether the installed CRD has the newer fields of a status.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::Pass;
use super::status::Status;
use crate::cluster::ClusterError;
use crate::error::{Error, Result};
use crate::field_path::FieldPath;

/// How long a CRD that lacks the fields is taken to go on lacking them.
const LACK_STANDS: Duration = Duration::from_secs(30);

/// Fails unless the installed CRD has `field`, which `feature` needs. `sample` is a value for it.
pub(super) async fn require(
    pass: Pass<'_>,
    field: &str,
    sample: Value,
    feature: &str,
) -> Result<()> {
    if has(pass, field, sample).await? {
        return Ok(());
    }
    Err(lacks(pass, field, feature))
}

/// What to report if it does not have `field`.
pub(super) fn lacks(pass: Pass<'_>, field: &str, feature: &str) -> Error {
    Error::transient(format!(
        "{feature} needs status.{field}, which the installed CRD {} lacks. Apply the CRD that was \
         generated with this manager",
        pass.key.kind.crd()
    ))
}

/// Whether it has the fields of a status that every kind has gained since release 0.1.
/// It is asked once for the kind.
pub(super) async fn has_records(pass: Pass<'_>) -> Result<bool, ClusterError> {
    let known = pass.engine.crds.lock().get(&pass.key.kind).copied();
    let stands = |(has, at): &(bool, Instant)| *has || at.elapsed() < LACK_STANDS;
    if let Some((has_them, _)) = known.flatten().filter(stands) {
        return Ok(has_them);
    }
    let has_them = has(pass, "observedGeneration", json!(1)).await?;
    let answer = Some((has_them, Instant::now()));
    pass.engine.crds.lock().insert(pass.key.kind, answer);
    Ok(has_them)
}

/// Forgets that answer, since an older CRD may have been put back.
pub(super) fn doubt(pass: Pass<'_>) {
    pass.engine.crds.lock().insert(pass.key.kind, None);
}

/// Whether the CRD has been asked about, or has refused a status.
pub(super) fn is_in_question(pass: Pass<'_>) -> bool {
    pass.engine.crds.lock().contains_key(&pass.key.kind)
}

/// Takes out of `status.resource` the fields that a `refusal` says the CRD lacks: a newer manager
/// may show more of a resource. Returns whether there were any.
pub(super) fn drop_undeclared(status: &mut Status, refusal: &str) -> bool {
    let resource = status.core.resource.as_mut();
    resource.is_some_and(|resource| drop_from(resource, refusal))
}

fn drop_from(resource: &mut Value, refusal: &str) -> bool {
    let before = resource.clone();
    for line in refusal.lines() {
        let path = line.strip_suffix(": field not declared in schema");
        if let Some((_, path)) = path.and_then(|it| it.split_once(".status.resource.")) {
            // A field of a list's items takes the list with it.
            FieldPath::new(path.split('[').next().unwrap_or(path)).remove(resource);
        }
    }
    *resource != before
}

async fn has(pass: Pass<'_>, field: &str, sample: Value) -> Result<bool, ClusterError> {
    pass.engine
        .cluster
        .has_place_for(pass.key, &json!({ field: sample }))
        .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_fields_that_a_refusal_names_are_dropped() {
        let mut resource = json!({"name": "a", "flavor": {"ram": 1}, "disks": [{"new": 1}]});
        let refusal = "failed to create typed patch object: errors:\n  \
            .status.resource.flavor: field not declared in schema\n  \
            .status.resource.disks[0].new: field not declared in schema\n  \
            .status.resource.name: expected numeric";
        assert!(drop_from(&mut resource, refusal));
        assert_eq!(resource, json!({"name": "a"}));
        assert!(!drop_from(&mut resource, refusal));
    }
}
