//! Finds mistakes in a kind's notes, conditions and columns.

use super::Checker;
use crate::stages::config::{KindSettings, Shown};
use crate::stages::model::resource::corrections;

/// The columns that every CRD has.
const COLUMNS: [&str; 4] = ["name", "id", "available", "message"];

/// The conditions that the runtime keeps, or that tools take to be its.
const CONDITIONS: [&str; 2] = ["Available", "Progressing"];

/// The fields directly under `status` that the runtime keeps.
const STATUS: [&str; 15] = [
    "borrowed",
    "conditions",
    "controller",
    "id",
    "jobID",
    "lastHandledReconcileAt",
    "lastSyncTime",
    "login",
    "observedGeneration",
    "parentIDs",
    "pendingCreate",
    "resource",
    "scope",
    "stated",
    "unavailable",
];

/// A status holds 32, among them those of the runtime and of builtin code.
const MOST_CONDITIONS: usize = 24;

impl Checker<'_> {
    pub(super) fn own_status(&mut self, settings: &KindSettings) {
        for name in settings.notes.iter().flatten().map(|(name, _)| name) {
            if name.is_empty() || STATUS.contains(&name.as_str()) {
                let message = format!("`{name}` cannot name a note: every status has that field");
                self.report(&["notes", name], message, "choose another name");
            }
        }
        for name in settings.conditions.keys() {
            let is_type = name.len() <= 63
                && name.starts_with(|c: char| c.is_ascii_uppercase())
                && name.chars().all(|c| c.is_ascii_alphanumeric());
            if !is_type || CONDITIONS.contains(&name.as_str()) {
                let help = "write `UpperCamelCase`, and neither `Available` nor `Progressing`";
                self.report(
                    &["conditions", name],
                    format!("`{name}` cannot name a condition"),
                    help,
                );
            }
        }
        if settings.conditions.len() > MOST_CONDITIONS {
            let help = format!("a kind can have {MOST_CONDITIONS} of its own");
            self.report(&["conditions"], "there are too many conditions".to_owned(), &help);
        }
        self.columns(settings);
    }

    fn columns(&mut self, settings: &KindSettings) {
        let kind = self.kind;
        let paths = corrections::paths(&self.subject.resource);
        let shown: Vec<_> = paths.iter().filter(|path| kind.status_path(path).is_some()).collect();
        let mut headings = Vec::from(COLUMNS.map(str::to_owned));
        for (index, column) in settings.columns.iter().flatten().enumerate() {
            let keys = ["columns", &index.to_string()];
            let heading = column.name.trim().to_lowercase();
            if heading.is_empty() || headings.contains(&heading) {
                let message = format!("`{}` cannot head a column", column.name);
                self.report(&keys, message, "give each column a name of its own");
            }
            headings.push(heading);
            let (name, table, known): (_, _, Vec<_>) = match &column.shows {
                Shown::Field(wire) => {
                    self.among(&keys, wire, &shown, "the status shows");
                    continue;
                }
                Shown::Note(name) => (name, "notes", kind.notes.keys().collect()),
                Shown::Condition(name) => (name, "conditions", kind.conditions.keys().collect()),
            };
            if !known.contains(&name) {
                let problem = self.subject.problem(&keys, format!("`{table}` has no `{name}`"));
                self.problems.push(problem.suggest(name, known));
            }
        }
    }
}
