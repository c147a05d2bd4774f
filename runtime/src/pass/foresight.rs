//! What a pass would send, found out by running the code that sends it.

use super::status::Status;
use super::{Desired, Findings, Pass, update};
use crate::actuator::Availability;
use crate::adapter::{Plan, Remote};
use crate::context::Context;
use crate::engine::Mode;
use crate::error::{Error, Problem, Result};
use crate::field::{FieldChange, Repeats};
use crate::preview::{Pretence, Withheld};

/// How the IDs start that `manager plan` makes up for new resources. They are numbers, since some
/// APIs take no others.
pub(crate) const MADE_UP_ID: &str = "90071992";

/// What it would take to make the cloud as a spec says.
#[derive(Debug, Default)]
pub(crate) struct Foresight {
    /// There is no resource, so one would be made.
    pub creates: bool,
    /// The fields that would be sent.
    pub changes: Vec<FieldChange>,
    /// Those that differ, and that no update can mend.
    pub mismatches: Vec<FieldChange>,
    pub requests: Vec<Withheld>,
    /// Why there may be more.
    pub gaps: Vec<Error>,
}

impl Foresight {
    /// Whether every field has been compared.
    pub fn is_whole(&self) -> bool {
        self.gaps.is_empty()
    }

    /// How the cloud differs, if it does.
    pub fn drift(&self, cloud: &str) -> Option<String> {
        if self.creates {
            return Some(format!("{cloud} resource does not exist"));
        }
        let fields = self.changes.iter().chain(&self.mismatches);
        let mut parts = Vec::from_iter(fields.map(|change| change.field.to_owned()));
        if parts.is_empty() {
            // Code that does not use fields shows only in its requests.
            let describe = |it: &Withheld| format!("what {} {} would send", it.method, it.path);
            parts.extend(self.requests.iter().map(describe));
        }
        parts.dedup();
        (!parts.is_empty()).then(|| format!("{cloud} resource differs in {}", parts.join(", ")))
    }
}

/// What the update steps would do to `remote`.
pub(super) async fn of_update(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    remote: &dyn Remote,
    status: &Status,
) -> Result<Foresight> {
    let (mut cx, preview) = cx.for_a_preview(Pretence::Updating);
    let waits = update::prepare(pass, &mut cx, desired, status, &Repeats::default()).await?;
    let spec = desired.resource()?;
    if !matches!(remote.availability(), Availability::Busy(_)) {
        remote.check_fixed(&cx, spec);
    }
    let results = remote.update(&cx, spec).await;
    let outcome = cx.fields.outcome(false);
    let failures = results.into_iter().filter_map(Result::err);
    Ok(Foresight {
        creates: false,
        changes: outcome.updated,
        mismatches: outcome.mismatches,
        requests: preview.take(),
        gaps: waits.into_iter().chain(failures).collect(),
    })
}

/// In place of the update steps, for a pass that only reads.
pub(super) async fn compare(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    remote: &dyn Remote,
    status: &Status,
    findings: &mut Findings,
) -> Result<()> {
    let foresight = of_update(pass, cx, desired, remote, status).await?;
    let mut differs = !foresight.requests.is_empty();
    // What no update can mend is a problem for a plan, and only drift for an observer.
    if pass.mode == Mode::Plan {
        let mismatches = foresight.mismatches.iter().map(FieldChange::beyond_mending);
        findings.problems.extend(mismatches);
    } else {
        differs |= !foresight.mismatches.is_empty();
    }
    match foresight.drift(pass.cloud()) {
        // A step may well fail at the empty reply to its write.
        Some(drift) if differs => findings.problems.push(drifted(drift)),
        _ => findings.problems.extend(foresight.gaps.iter().cloned()),
    }
    findings.foresight = Some(foresight);
    Ok(())
}

/// In place of a create, or without `plan` of anything else that would bring the resource about.
/// Returns what to report.
pub(super) async fn of_create(
    pass: Pass<'_>,
    cx: &Context,
    plan: Option<&dyn Plan>,
    findings: &mut Findings,
) -> Error {
    let (cx, preview) = cx.for_a_preview(Pretence::Creating);
    if let Some(plan) = plan {
        // It fails at its first write, or at a read of something that does not exist yet.
        drop(plan.send(&cx).await);
    }
    let foresight = findings.foresight.insert(Foresight {
        creates: true,
        requests: preview.take(),
        ..Foresight::default()
    });
    drifted(foresight.drift(pass.cloud()).unwrap_or_default())
}

/// In place of deleting `remote` for the sake of `change`, and then sending `plan`. Returns what to
/// report.
pub(super) async fn of_replacement(
    pass: Pass<'_>,
    cx: &Context,
    remote: &dyn Remote,
    plan: Option<&dyn Plan>,
    change: FieldChange,
    findings: &mut Findings,
) -> Error {
    let (cx, preview) = cx.for_a_preview(Pretence::Creating);
    drop(remote.delete(&cx).await);
    if let Some(plan) = plan {
        drop(plan.send(&cx).await);
    }
    let foresight = findings.foresight.insert(Foresight {
        changes: vec![change],
        requests: preview.take(),
        ..Foresight::default()
    });
    drifted(foresight.drift(pass.cloud()).unwrap_or_default())
}

/// Whether a call with the parents of `cx` and with `arguments` would name a resource that is only
/// planned. The cloud cannot be asked about those.
pub(super) fn is_about_the_future(pass: Pass<'_>, cx: &Context, arguments: &str) -> bool {
    let mut texts = cx.parents.values().map(String::as_str).chain([arguments]);
    pass.mode == Mode::Plan && texts.any(|text| text.contains(MADE_UP_ID))
}

fn drifted(drift: String) -> Error {
    Problem::Drifted(format!(
        "{drift}. Nothing is sent while it is only observed"
    ))
    .into()
}
