//! Writes, for each public item, code that compiles only while the item is as it was.

mod data;
mod functions;
mod impls;
mod traits;

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustdoc_types::{Id, ItemEnum, ItemKind};

use super::library::Library;
use super::syntax::{Findings, Printer, Scope};

/// One item of the witness.
pub struct Claim {
    pub code: String,
    /// rustdoc does not say whether this holds, so it is kept only if the release compiles with it.
    pub is_guess: bool,
}

impl From<String> for Claim {
    fn from(code: String) -> Self {
        Self { code, is_guess: false }
    }
}

/// The claims about a crate, by the name of the witness's module that holds them.
pub fn claims(library: &Library, findings: &RefCell<Findings>) -> BTreeMap<String, Vec<Claim>> {
    let mut modules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (subject, export) in &library.exports {
        let printer = Printer { library, findings, subject, this: "Self", elided: None, also: &[] };
        let claims = modules.entry(module(library, export.id)).or_default();
        claims.push(format!("\nuse {subject} as _;").into());
        claims.extend(about(printer, export.id));
    }
    modules
}

fn about(printer: Printer<'_>, id: Id) -> Vec<Claim> {
    let (path, label) = (printer.subject, &label(printer));
    let Some(item) = printer.library.own(id) else {
        return match printer.library.docs.paths.get(&id).map(|summary| summary.kind) {
            Some(ItemKind::Macro) => Vec::new(),
            Some(ItemKind::Struct | ItemKind::Enum) => {
                vec![data::same(&Scope::default(), label, path, &printer.name(id))]
            }
            other => vec![printer.unsupported(("a re-export", other)).into()],
        };
    };
    let mut claims = match &item.inner {
        ItemEnum::Module(_) => Vec::new(),
        ItemEnum::Function(_) | ItemEnum::Constant { .. } => {
            functions::value(printer, &Scope::default(), label, path, item)
        }
        ItemEnum::Struct(inner) => data::structure(printer, item, inner),
        ItemEnum::Enum(inner) => data::enumeration(printer, item, inner),
        ItemEnum::TypeAlias(inner) => data::alias(printer, inner),
        ItemEnum::Trait(inner) => traits::definition(printer, inner),
        other => vec![printer.unsupported(other).into()],
    };
    claims.extend(impls::of(printer, item));
    claims
}

/// The start of the name of each function about the printer's subject.
fn label(printer: Printer<'_>) -> String {
    let path = printer.subject;
    path.split_once("::").map_or(path, |(_, rest)| rest).replace("::", "_")
}

/// Named for the top-level module that defines the item.
fn module(library: &Library, id: Id) -> String {
    let name = library.manifest.name.trim_start_matches("orc-");
    let summary = library.docs.paths.get(&id).filter(|summary| summary.crate_id == 0);
    match summary.map(|summary| (summary.kind, &summary.path[..])) {
        Some((ItemKind::Module, [_, top, ..]) | (_, [_, top, _, ..])) => format!("{name}_{top}"),
        _ => name.to_owned(),
    }
}
