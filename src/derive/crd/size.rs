//! How large a kind's CRD is, and what that means for installing it.

use crate::parallel;
use crate::problem::Problem;
use crate::stages::model::{Kind, MAX_CRD_BYTES};

/// A plain `kubectl apply` copies the CRD into an annotation, which may have no more bytes.
const MAX_ANNOTATION: usize = 256 << 10;

/// More than a CRD has around the schemas of its kind's own fields.
const SURROUNDINGS: usize = 16 << 10;

/// The command that installs the CRDs of `kinds`, without the manifests' place.
pub fn apply_command(kinds: &[Kind]) -> &'static str {
    if parallel::map(kinds, bytes).iter().all(|bytes| *bytes <= MAX_ANNOTATION) {
        "kubectl apply"
    } else {
        "kubectl apply --server-side"
    }
}

/// The problem of a kind whose CRD no command can install.
pub fn too_large(kind: &Kind) -> Option<Problem> {
    let bytes = Some(bytes(kind)).filter(|bytes| *bytes > MAX_CRD_BYTES)?;
    let (name, size, most) = (kind.name(), bytes >> 10, MAX_CRD_BYTES >> 10);
    let message =
        format!("the CRD of {name} would have {size} KiB, and a cluster stores {most} KiB");
    Some(Problem::new(message).help("leave fields out with `fields.F.drop`").at(["kinds", name]))
}

/// The size of the CRD as Go writes it in JSON, or a little more.
fn bytes(kind: &Kind) -> usize {
    let own = (super::resource(kind), super::filter(kind), super::status(kind), super::notes(kind));
    let json = serde_json::to_vec(&own).unwrap_or_default();
    let escaped = json.iter().filter(|byte| b"<>&".contains(byte)).count();
    let ignorable: usize = kind.inputs.iter().map(|input| input.name.json.len() + 3).sum();
    (json.len() + 5 * escaped + ignorable + SURROUNDINGS) * (1 + kind.versions.further.len())
}
