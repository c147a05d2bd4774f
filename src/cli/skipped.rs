//! The paths of a document that gave no kind, each with the reason and with what would help.

use indexmap::IndexMap;
use serde::Serialize;

use super::terminal::{NOTE, WARNING};
use crate::problem::{Place, Problem};
use crate::stages::catalog::Catalog;
use crate::stages::model::{self, Fallbacks};

/// Of more reasons than this, each is cut to fit a line or two.
const FEW: usize = 12;

/// The characters that are then left of it.
const BRIEF: usize = 140;

/// One reason why a path gave no kind.
#[derive(Debug, Serialize)]
pub struct Skipped {
    /// The name that `list` has for it, if it is listed.
    pub kind: Option<String>,
    pub resource: String,
    pub reason: String,
    pub help: Option<String>,
}

/// The kinds of `catalog` that were offered and left out.
pub fn left_out(catalog: &Catalog, fallbacks: &Fallbacks) -> Vec<Skipped> {
    let paths: IndexMap<_, _> =
        catalog.entries().map(|entry| (entry.kind.as_str(), entry.resource.as_str())).collect();
    let kinds = fallbacks.left_out();
    let causes = kinds.flat_map(|(kind, problems)| problems.iter().map(move |it| (kind, it)));
    let skipped = causes.map(|(kind, problem)| Skipped {
        kind: Some(kind.to_owned()),
        resource: paths.get(kind).copied().unwrap_or_default().to_owned(),
        reason: match problem.place {
            Place::Text { .. } => Problem { help: None, ..problem.clone() }.to_string(),
            _ => model::cause(kind, problem).to_owned(),
        },
        help: problem.help.clone(),
    });
    skipped.collect()
}

/// A line for each, after `label`. Those that the same thing would help stand together, above it.
pub fn lines(label: &str, skipped: &[Skipped]) -> Vec<String> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for it in skipped {
        groups.entry(it.general_help()).or_default().push(it);
    }
    let most = if skipped.len() > FEW { BRIEF } else { usize::MAX };
    let mut lines = Vec::new();
    for (general, group) in &groups {
        lines.extend(group.iter().map(|it| {
            let kind = it.kind.as_ref().map(|kind| format!("{kind} at ")).unwrap_or_default();
            let (path, reason) = (one_line(&it.resource, usize::MAX), one_line(&it.reason, most));
            format!("{WARNING}{label}{WARNING:#}: {kind}{path}: {reason}")
        }));
        let help = if let [only] = group.as_slice() { &only.help } else { general };
        let help = help.iter().map(|help| one_line(help, usize::MAX));
        lines.extend(help.map(|help| format!("  {NOTE}help{NOTE:#}: {help}")));
    }
    lines
}

impl Skipped {
    /// The help, with placeholders for what is this one's own.
    fn general_help(&self) -> Option<String> {
        let help = self.help.as_ref()?;
        Some(match &self.kind {
            Some(kind) => help.replace(&format!("kinds.{kind}"), "kinds.KIND"),
            None => help.clone(),
        })
    }
}

/// A document's text must not move the cursor.
fn one_line(text: &str, most: usize) -> String {
    let kept = text.chars().take(most).map(|c| if c.is_control() { ' ' } else { c });
    kept.chain(text.chars().nth(most).map(|_| '…')).collect()
}
