//! Decides one kind by itself, without generating a crate.

use serde::Serialize;

use super::lookup::directory::Directory;
use super::resource::Subject;
use super::{Identity, Kind, Report, Requested, lower};
use crate::problem::{Problem, Problems};
use crate::stages::catalog::{Assumption, Catalog};
use crate::stages::config::{Config, KindSettings};

/// A kind as it would be generated, and the choices that are still open.
#[derive(Debug)]
pub struct Preview {
    /// The kind.
    pub kind: Kind,
    /// The dependencies that it has or could have.
    pub candidates: Vec<Candidate>,
    /// What a user's document does not say, and what is taken for granted in its place.
    pub assumptions: Vec<String>,
}

/// A field that holds the ID of a known kind.
#[derive(Debug, Clone, Serialize)]
pub struct Candidate {
    /// The kind.
    pub kind: String,
    /// The field's dotted wire path.
    pub field: String,
    /// What to give to a dependency flag: `Kind` or `Kind=wire_field`.
    pub spelling: String,
    /// Whether no create succeeds without it.
    pub required: bool,
    /// Whether it can be a required or optional dependency.
    pub create: bool,
    /// Whether it can be an import dependency.
    pub import: bool,
    /// Whether the spec has it with the settings given.
    pub bound: bool,
}

/// A kind as the catalog has it, with `settings` on top.
pub fn preview(
    catalog: &Catalog,
    identity: &Identity,
    settings: Option<&KindSettings>,
) -> Result<Preview, Problems> {
    preview_in(catalog, &Config::default(), identity, settings)
}

/// Like [`preview`], beside the other kinds of the crate that `config` describes.
pub fn preview_in(
    catalog: &Catalog,
    config: &Config,
    identity: &Identity,
    settings: Option<&KindSettings>,
) -> Result<Preview, Problems> {
    let defaults = KindSettings::default();
    let settings = settings.unwrap_or(&defaults);
    let mut requested = super::requested(catalog, &config.kinds, &mut Report::default());
    requested.retain(|other| other.identity.kind != identity.kind);
    requested.insert(0, Requested { key: &identity.kind, identity: identity.clone(), settings });
    let mut report = Report::default();
    let subject = Subject::new(catalog, identity, settings)?;
    let lower::Lowered { kind, bindings } =
        lower::lower(&subject, &Directory::new(catalog, config, &requested), &mut report);
    // What a document leaves open is best seen beside the fields.
    let mut assumptions: Vec<_> =
        subject.assumptions().filter(|it| !it.is_open).map(Assumption::describe).collect();
    assumptions.extend(lower::custom::assumptions(&subject));
    if subject.is_inferred() {
        let open =
            |problem: Problem| format!("{}; {}", problem.message, problem.help.unwrap_or_default());
        assumptions.extend(report.problems.drain(..).map(open));
    }
    if !report.problems.is_empty() {
        return Err(Problems(report.problems));
    }
    let candidates =
        bindings.slots.iter().filter(|slot| slot.writable || slot.selectable).filter_map(|slot| {
            Some(Candidate {
                kind: slot.target.as_ref()?.kind.clone(),
                field: slot.path.clone(),
                spelling: bindings.spelling(slot)?,
                required: slot.required,
                create: slot.writable,
                import: slot.selectable,
                bound: bindings.resource.contains_key(&slot.path),
            })
        });
    Ok(Preview { kind, candidates: candidates.collect(), assumptions })
}
